//! Decides whether rules follow from the axioms of their kind of puzzle.

mod certificates;
mod counterexample;
mod words;

pub use counterexample::Counterexample;

use super::examples::Example;
use super::test::read_test;
use crate::api::load::{Settings, engines};
use crate::api::run::{Counter, pool, with_deep_stack};
use crate::wording::printable;
use crate::{Error, Input, MAX_LEVEL, Place, Rules};
use certificates::Destination;
use rayon::prelude::*;
use serde::Serialize;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use sudolog_engine::solve::{Solutions, count_watched};
use sudolog_formats::input::{example_layout, form_of};
use sudolog_language::board::Layout;
use sudolog_language::check::Part;
use sudolog_language::kinds::{Guarantees, small_boards};
use sudolog_language::logic::{Entry, Interval, KindId, Listed, Needs, NeedsFinder, RuleId, Test};
use sudolog_language::syntax::Span;
use sudolog_prover::prove::{self, Prover, Scope};
use words::Finding;

/// What to prove, and how hard to try.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Ask about this puzzle's board. By default: every board, else the kind's example or 9×9.
    pub on: Option<Input>,
    /// The work allowed per rule, in thousands of the SAT solver's conflicts.
    pub budget: u32,
    /// The level at which to stop with an unbounded rule that induction does not settle.
    pub max_level: u32,
    /// Disregard `@assumes` and `@keeps`, to see what goes wrong without them.
    pub no_assumptions: bool,
    /// Find [`Proof::unneeded`].
    pub unneeded: bool,
    /// Draw [`Counterexample::film`].
    pub film: bool,
    /// Write [`Proof::certificates`] into this folder, which must be new or empty.
    pub certificates: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            on: None,
            budget: 500,
            max_level: 9,
            no_assumptions: false,
            unneeded: false,
            film: false,
            certificates: None,
        }
    }
}

/// The results for some rules.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Proofs {
    /// In the order of the list.
    pub rules: Vec<Proof>,
}

/// The result of trying to prove one rule.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Proof {
    /// Its name, without indices.
    pub rule: String,
    /// The answer.
    pub verdict: Verdict,
    /// False if the question is still open for some of the rule's indices, as with a chain that is
    /// proved only up to some length.
    pub complete: bool,
    /// The boards and the indices for which it is proved, or vacuous.
    pub scope: Option<String>,
    /// What else there is to say, such as why the prover could not tell.
    pub message: Option<String>,
    /// All those in a line.
    #[serde(skip)]
    pub summary: String,
    /// A state in which the rule destroys a solution, as text that reads as a puzzle.
    #[serde(skip)]
    pub counterexample: Option<String>,
    /// The same in its parts. In JSON, this is `counterexample`.
    #[serde(rename = "counterexample")]
    pub refutation: Option<Counterexample>,
    /// The conjuncts that the proof can do without, if they were asked for and it is complete.
    pub unneeded: Option<Vec<Conjunct>>,
    /// If certificates were asked for: the `NAME` of each `NAME.cnf` and `NAME.drat` that was
    /// written. Only a rule that is proved has any.
    pub certificates: Option<Vec<String>>,
}

/// Whether a rule follows from the axioms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// It does, within [`Proof::scope`].
    Proved,
    /// There is a counter-example.
    Refuted,
    /// It changes no state that has a solution.
    Vacuous,
    /// The prover could not tell.
    Unknown,
}

/// A part of a rule's condition.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Conjunct {
    /// Where it is written.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// On one line.
    pub text: String,
}

/// One rule, and the board to prove it on.
struct Question {
    rule: RuleId,
    /// Bounds on its indices.
    intervals: Vec<Interval>,
    kind: KindId,
    layout: Arc<Layout>,
}

impl Rules {
    /// Tries to prove each rule: of the theory if one was named, else the own rules.
    pub fn prove(&self) -> Result<Vec<Proof>, Error> {
        Ok(self.prove_with(&Options::default())?.rules)
    }

    /// The same, with options.
    pub fn prove_with(&self, options: &Options) -> Result<Proofs, Error> {
        self.prove_listed(&self.subject(), options)
    }

    pub(super) fn prove_listed(
        &self,
        entries: &[Entry],
        options: &Options,
    ) -> Result<Proofs, Error> {
        if let Some(rules) =
            options.on.as_ref().map(|on| self.for_clues_of(on)).transpose()?.flatten()
        {
            return rules.prove_listed(entries, options);
        }
        with_deep_stack(|| {
            let asked = match &options.on {
                Some(puzzle) => self.read(puzzle)?.layout,
                None => self.example.clone(),
            };
            // Any lemma may serve in an example, and a test shows that a library rule fires.
            let is_in_library = |(id, _): &(RuleId, _)| {
                self.checker().is_library_file(self.program()[*id].span.file)
            };
            let needs_tests = self.program().listed_rules(entries).iter().any(is_in_library);
            let parts = &["kind", "lemma", "test"].map(Part::Every)[..2 + usize::from(needs_tests)];
            let known = self.knowing(parts);
            let questions = known.questions(entries, &asked, options.on.is_some())?;
            let names = questions.iter().map(|own| known.program()[own.rule].name.text.as_str());
            let destinations = match &options.certificates {
                Some(folder) => certificates::prepare(folder, names)?,
                None => Vec::new(),
            };
            let counter = Counter::new(&*self.settings.observer, questions.len(), "rules");
            let memory = prove::Memory::default();
            let answer = |(index, question)| {
                let proof =
                    known.answer(question, &asked, options, &memory, destinations.get(index));
                counter.add_one();
                proof
            };
            let answers = questions.par_iter().enumerate().with_max_len(1).map(answer);
            let rules: Result<_, _> = pool(self.settings.threads)?.install(|| answers.collect());
            Ok(Proofs { rules: rules? })
        })
    }

    /// Unless a kind was named, a rule that Sudoku cannot run is proved for the first kind that can.
    /// Unless a board was, a rule about clues is proved on that of a test which has them.
    fn questions(
        &self,
        entries: &[Entry],
        asked: &Arc<Layout>,
        is_chosen: bool,
    ) -> Result<Vec<Question>, Error> {
        let program = self.program();
        let mut other_kinds = self.checker().kinds();
        if self.settings.kind.is_some() {
            // This fails if a listed rule does not fit the kind.
            let lenient =
                Settings { assume_unique: true, max_level: Some(0), ..Settings::default() };
            self.select(asked, entries, &lenient)?;
            other_kinds.clear();
        }
        let (mut finder, mut questions) = (NeedsFinder::new(program), Vec::new());
        for (rule, intervals) in program.listed_rules(entries) {
            let needs = finder.of(rule);
            if needs.clues
                && !is_chosen
                && let Some((kind, layout)) = self.board_of_test(rule, needs)
            {
                questions.push(Question { rule, intervals, kind, layout });
                continue;
            }
            let Some(what) = needs.lacking(asked) else {
                questions.push(Question {
                    rule,
                    intervals,
                    kind: self.kind,
                    layout: asked.clone(),
                });
                continue;
            };
            let mut examples = other_kinds.iter().filter_map(|&id| {
                let kind = &program[id];
                Some((id, Arc::new(example_layout(self.checker(), kind, form_of(kind)).ok()?)))
            });
            match examples.find(|(_, layout)| needs.lacking(layout).is_none()) {
                Some((kind, layout)) => questions.push(Question { rule, intervals, kind, layout }),
                None => {
                    let name = &program[rule].name.text;
                    if needs.clues && !self.checker().is_library_file(program[rule].span.file) {
                        return Err(Error::new(format!(
                            "to prove `{name}`, a board with its clues is needed: give --on PUZZLE, or write a test of it"
                        )));
                    }
                    self.warn(&format!("`{name}` is passed over: it needs {what}"));
                }
            }
        }
        Ok(questions)
    }

    /// Of the first test that names the rule and suits it; else of the first of its file that suits it.
    fn board_of_test(&self, rule: RuleId, needs: Needs) -> Option<(KindId, Arc<Layout>)> {
        let program = self.program();
        let names_it = |test: &Test| {
            let mut entries = test.expectations.iter().flat_map(|own| &own.entries);
            entries.any(|entry| entry.listed == Listed::Rule(rule))
        };
        let is_beside = |test: &&Test| test.title.span.file == program[rule].span.file;
        let mut tests = program
            .tests
            .iter()
            .filter(|test| names_it(test))
            .chain(program.tests.iter().filter(is_beside));
        tests.find_map(|test| {
            let kind =
                test.kind.filter(|&kind| self.settings.kind.is_none() || kind == self.kind)?;
            let layout = read_test(self.checker(), test).ok()?.puzzle.layout;
            needs.lacking(&layout).is_none().then_some((kind, layout))
        })
    }

    fn answer(
        &self,
        question: &Question,
        asked: &Layout,
        options: &Options,
        memory: &prove::Memory,
        destination: Option<&Destination>,
    ) -> Result<Proof, Error> {
        let (Question { rule, intervals, kind, layout }, program) = (question, self.program());
        let needs = NeedsFinder::new(program).of(*rule);
        let small_boards: Vec<_> = small_boards(&program[*kind])
            .into_iter()
            .filter(|small| small.geometry != layout.geometry && needs.lacking(small).is_none())
            .map(|small| engines::without_rules(self.checker(), &Arc::new(small)))
            .collect();
        let prover = Prover {
            engine: &engines::without_rules(self.checker(), layout),
            guarantees: Guarantees::of_kind(&program[*kind]),
            small_boards: &small_boards,
            is_board_chosen: options.on.is_some() || self.settings.blocks.is_some(),
            conflicts: u64::from(options.budget) * 1_000,
            max_level: options.max_level.min(MAX_LEVEL),
            grants_assumptions: !options.no_assumptions,
            is_known_to_fire: self.fires_in_a_test(question),
            watch: self.settings.watch(),
            memory: Some(memory),
        };
        let (verdict, evidence) = match destination {
            Some(_) => prover.certify(*rule, intervals).map_err(self.faulty())?,
            None => (prover.prove(*rule, intervals).map_err(self.faulty())?, Vec::new()),
        };
        let mut unneeded = None;
        if options.unneeded
            && let prove::Verdict::Proved(Scope { reach, shortfall: None, .. }, _) = verdict
        {
            let conjuncts = prover.unneeded(*rule, intervals, reach).map_err(self.faulty())?;
            unneeded = Some(conjuncts.iter().map(|own| self.conjunct(own.span)).collect());
        }
        let finding = Finding {
            program,
            question,
            asked,
            is_plain_sudoku: prover.guarantees.is_plain_sudoku(),
            members: program.members_of(*rule, intervals, MAX_LEVEL).map_err(self.faulty())?,
            is_late: prover.watch.as_ref().is_some_and(|watch| watch.wants_to_stop()),
            lists_unneeded: unneeded.is_some(),
            dropped_invariants: prover.dropped_invariants(*rule, intervals),
            verdict: &verdict,
        };
        let refutation = match &verdict {
            prove::Verdict::Refuted(example) => Some(self.counterexample(example, options.film)),
            _ => None,
        };
        Ok(Proof {
            rule: program[*rule].name.text.clone(),
            verdict: match verdict {
                prove::Verdict::Proved(..) => Verdict::Proved,
                prove::Verdict::Refuted(_) => Verdict::Refuted,
                prove::Verdict::Vacuous(_) => Verdict::Vacuous,
                prove::Verdict::Unknown(_) => Verdict::Unknown,
            },
            complete: verdict.is_complete(),
            scope: finding.scope(),
            message: finding.remark(),
            summary: finding.summary(),
            counterexample: refutation.as_ref().map(Counterexample::to_string),
            refutation,
            unneeded,
            certificates: destination.map(|own| own.write(&evidence)).transpose()?,
        })
    }

    /// Whether it does so on the board in question, in a state that has a solution.
    fn fires_in_a_test(&self, Question { rule, intervals, layout, .. }: &Question) -> bool {
        let example = intervals.is_empty().then(|| self.example_of(*rule)).flatten();
        example.is_some_and(|Example { engine, state, .. }| {
            let watch = self.settings.watch();
            let (own, solutions) =
                (&engine.board().layout, count_watched(&engine, &state, watch.as_ref()));
            (&own.kind, &own.geometry) == (&layout.kind, &layout.geometry)
                && matches!(solutions, Solutions::One | Solutions::Several)
        })
    }

    fn conjunct(&self, span: Span) -> Conjunct {
        let Place { file, line, .. } = Place::of(&self.program().sources, span);
        Conjunct { file, line, text: self.program().sources.quoted(span) }
    }
}

impl fmt::Display for Proofs {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.rules.iter().try_for_each(|proof| proof.fmt(f))
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut report =
            format!("{}\n{}", self.summary, self.counterexample.as_deref().unwrap_or(""));
        if self.unneeded.as_ref().is_some_and(Vec::is_empty) {
            report += "    no conjunct could be left out\n";
        }
        for Conjunct { file, line, text } in self.unneeded.iter().flatten() {
            report += &format!("    not needed, at {file}:{line}: {text}\n");
        }
        if let (Verdict::Proved, Some(names)) = (self.verdict, &self.certificates) {
            report += &format!("    certificates written: {}\n", names.len());
        }
        f.write_str(&printable(&report))
    }
}
