//! Decides with the prover whether one list of rules draws every conclusion of another.

use super::USUAL_LEVEL;
use crate::api::load::{Settings, engines};
use crate::api::report::outcome::limit_text;
use crate::api::run::with_deep_stack;
use crate::{Error, Input, Rules, prove};
use serde::Serialize;
use std::fmt;
use std::sync::Arc;
use sudolog_engine::Workspace;
use sudolog_formats::notation::{conclusion, grid, step_text};
use sudolog_language::check::Part;
use sudolog_language::kinds::{Guarantees, small_boards};
use sudolog_language::logic::{Entry, Fuel, Limit};
use sudolog_prover::prove::{Escape, Flattened, Inclusion, Prover};

const SAMPLE_PUZZLES: u64 = 40;

/// Whether the second list draws every conclusion of the first, in every state that has a solution.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Subsumption {
    /// `None` if the prover could not tell.
    pub subsumed: Option<bool>,
    /// The answer in a sentence.
    pub message: String,
    /// If it does: the boards for which that is proved.
    pub scope: Option<String>,
    /// The level at which a list without a highest level was cut off.
    pub max_level: Option<u32>,
    /// If it does not: a state that shows it, as pencil marks.
    pub state: Option<String>,
    /// What only the first list concludes there, as in `r1c2≠3`.
    pub conclusion: Option<String>,
    /// The step that draws it, in the nrc notation.
    pub step: Option<String>,
}

impl Rules {
    /// Decides whether the list `b` draws every conclusion of the list `a`.
    pub fn subsumed(&self, a: &str, b: &str) -> Result<Subsumption, Error> {
        if self.form.takes_clues {
            return Err(Error::new(
                "--prove takes no kind with clues, since each puzzle has its own",
            ));
        }
        with_deep_stack(|| {
            let mut rules = self.clone();
            let mut resolve = |list| rules.resolve(&Input::new("the list", list));
            let lists = [resolve(a)?, resolve(b)?];
            let select = |entries: &Vec<Entry>| {
                rules.engine(&rules.example, entries).map(|own| own.selection)
            };
            let mut sides = [select(&lists[0])?, select(&lists[1])?];
            let finite =
                sides.iter().filter(|own| !own.is_endless()).filter_map(|own| own.members.last());
            let level = self
                .settings
                .max_level
                .unwrap_or(finite.map(|last| last.level).fold(USUAL_LEVEL, u32::max));
            let max_level = self
                .settings
                .max_level
                .or(sides.iter().any(|own| own.is_endless()).then_some(level));
            sides.iter_mut().for_each(|own| own.members.retain(|member| member.level <= level));
            if sides[0].members.iter().all(|own| rules.program()[own.rule].body.is_lemma()) {
                return Err(Error::new(format!(
                    "`{a}` has no rule that runs with these options and draws a conclusion; a lemma needs a rule that uses it"
                )));
            }
            rules.checker_mut().reach(Part::Named("singles"));
            let samples = Vec::from_iter(rules.stuck_states(&[], 0, SAMPLE_PUZZLES));
            let [narrow, wide] = sides.map(|own| Flattened::add(rules.checker_mut(), &own.members));
            let budget =
                u64::from(self.settings.budget.unwrap_or(prove::Options::default().budget)) * 1_000;
            let (answer, is_late) = rules.ask_prover(budget, |prover| {
                let answer = prover.includes(&wide, &narrow, &samples);
                (
                    answer,
                    prover.watch.as_ref().filter(|own| own.wants_to_stop()).map(|own| own.cause()),
                )
            });
            let levels = max_level
                .map_or(String::new(), |level| format!(", with the rules up to level {level}"));
            let plain = |subsumed, message| Subsumption {
                subsumed,
                message,
                scope: None,
                max_level,
                state: None,
                conclusion: None,
                step: None,
            };
            Ok(match answer.map_err(rules.faulty())? {
                Inclusion::Proved { is_general } => {
                    let scope = rules.scope_text(is_general);
                    let message = format!("{b} subsumes {a}{levels}: proved for {scope}");
                    Subsumption { scope: Some(scope), ..plain(Some(true), message) }
                }
                Inclusion::Refuted(escape) => rules.with_escape(
                    plain(Some(false), format!("{b} does not subsume {a}{levels}")),
                    &narrow,
                    &escape,
                )?,
                Inclusion::Unknown(member) => {
                    let name = |member| rules.program().member_name(member);
                    let formless =
                        narrow.first_without_flat_form().or(wide.first_without_flat_form());
                    let reason = match formless.filter(|_| is_late.is_none()) {
                        Some(other) => {
                            format!("{} has no flat form, which a proof needs", name(other))
                        }
                        None => limit_text(is_late.unwrap_or(Limit::Budget)),
                    };
                    let name = name(&member);
                    plain(None, format!("unknown whether {b} subsumes {name}{levels}: {reason}"))
                }
            })
        })
    }

    fn with_escape(
        &self,
        answer: Subsumption,
        narrow: &Flattened,
        escape: &Escape,
    ) -> Result<Subsumption, Error> {
        let engine = engines::without_rules(self.checker(), &self.example)
            .with_members(narrow.members.clone());
        let (Escape { state, conclusion: wanted }, fuel) = (escape, &Fuel::new(u64::MAX));
        let workspace = &mut Workspace::default();
        let found = (0..engine.selection.members.len()).find_map(|own| {
            engine.concluding(own, Some(*wanted), state, fuel, workspace).transpose()
        });
        let found = found.transpose().map_err(self.faulty())?;
        Ok(Subsumption {
            state: Some(grid::pencil_marks(engine.board(), state)),
            conclusion: Some(conclusion(engine.board(), wanted.0, wanted.1)),
            step: found.map(|own| step_text(&engine, &own)),
            ..answer
        })
    }

    /// Lends a prover for the kind's boards, with a budget of so many conflicts.
    pub(in crate::api) fn ask_prover<T>(
        &self,
        conflicts: u64,
        ask: impl FnOnce(&Prover) -> T,
    ) -> T {
        // Its engines see few states, and none of those is typical.
        let settings = Settings::untuned();
        let on =
            |layout: &Arc<_>| engines::build(self.checker(), layout, Default::default(), &settings);
        let (kind, cells) = (&self.program()[self.kind], self.example.geometry.cells());
        let smaller = small_boards(kind).into_iter().filter(|own| own.geometry.cells() < cells);
        ask(&Prover {
            guarantees: Guarantees::of_kind(kind),
            small_boards: &Vec::from_iter(smaller.map(|own| on(&own.into()))),
            conflicts,
            ..Prover::for_board(&on(&self.example), self.settings.watch())
        })
    }

    /// The boards that such a prover has covered.
    pub(in crate::api) fn scope_text(&self, is_general: bool) -> String {
        let (kind, side) = (&self.example.kind, self.example.geometry.numbers());
        match (is_general, self.example.is_plain_sudoku()) {
            (true, _) if kind == "sudoku" => "every board size".to_owned(),
            (true, _) => format!("every board of the kind {kind}"),
            (false, true) => format!("this board ({side}×{side})"),
            (false, false) => format!("one board of the kind {kind}"),
        }
    }
}

impl fmt::Display for Subsumption {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Some(state), Some(conclusion)) = (&self.state, &self.conclusion) else {
            return writeln!(f, "{}", self.message);
        };
        // As comments, so that all of it reads as a puzzle.
        writeln!(f, "# {}. In this state it misses {conclusion}:", self.message)?;
        self.step.iter().try_for_each(|step| writeln!(f, "#     {step}"))?;
        f.write_str(state)
    }
}
