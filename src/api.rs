//! The public interface of the library.

use crate::check::Checker;
use crate::engine::{Engine, Workspace};
use crate::logic::{Entry, Fuel, MAX_LEVEL};
use crate::notation::{grid, label_names};
use crate::solve::{self, Options, Outcome};
use crate::workbench::files::Texts;
use crate::workbench::outcome::{Described, consistent, verdict};
use crate::workbench::rigs::Rigs;
use crate::workbench::{self, Context, Failure, KindOptions, STACK_BYTES, proofs, rules};
use std::path::PathBuf;
use std::sync::Arc;

/// Chooses what [`Rules`] are to hold. Each method is like the option of that name.
#[derive(Clone, Debug, Default)]
pub struct Loader {
    paths: Vec<PathBuf>,
    texts: Vec<(PathBuf, String)>,
    theory: Option<String>,
    kind: Option<String>,
    max_level: Option<u32>,
    assume_unique: bool,
    budget: Option<u32>,
}

/// Checked rules, ready to run. They can be shared between threads.
pub struct Rules {
    context: Context,
    theory: Vec<Entry>,
    /// The theory if one was named, else the loaded rules.
    subject: Vec<Entry>,
    options: workbench::Rules,
    is_kind_chosen: bool,
}

/// Why something could not run. It displays as the command line would report it.
#[derive(Clone, Debug)]
pub struct Error(String);

/// An instance of a rule, and what it concludes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// With its indices, as in `whip[3]`.
    pub rule: String,
    /// How hard it is.
    pub level: u32,
    /// In the nrc notation.
    pub text: String,
    /// The labels that it asserts, as in `n5r1c2`.
    pub values: Vec<String>,
    /// The labels that it eliminates.
    pub eliminations: Vec<String>,
}

/// How far the rules got with a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Every cell has a value.
    Solved,
    /// No rule applies.
    Stuck,
    /// The puzzle has no solution, or a rule is unsound.
    Contradiction,
    /// The budget ran out.
    Limit,
}

/// What came of solving or rating a puzzle.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Resolution {
    /// How it ended.
    pub status: Status,
    /// The same in words, with the reason.
    pub message: String,
    /// The highest level used.
    pub rating: u32,
    /// The path. Rating leaves it empty.
    pub steps: Vec<Step>,
    /// A symbol for each cell.
    pub solution: Option<String>,
}

/// Whether a rule follows from the axioms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It does, within the scope that [`Proof::summary`] states.
    Proved,
    /// There is a counter-example.
    Refuted,
    /// It changes no state that has a solution.
    Vacuous,
    /// The prover could not tell.
    Unknown,
}

/// The result of trying to prove one rule.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proof {
    /// Its name, without indices.
    pub rule: String,
    /// The answer.
    pub verdict: Verdict,
    /// The answer in a line, with its scope.
    pub summary: String,
    /// A state in which the rule destroys a solution, as text that reads as a puzzle.
    pub counterexample: Option<String>,
}

impl Loader {
    /// Adds a rule file.
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.paths.push(path.into());
        self
    }

    /// Adds a text, as if a file of that name held it.
    pub fn text(mut self, name: &str, text: &str) -> Self {
        self.texts.push((name.into(), text.to_owned()));
        self.file(name)
    }

    /// The rules to use, as in `basics,whip[..5]`. By default: the loaded rules, then `default`.
    pub fn theory(self, list: &str) -> Self {
        Loader { theory: Some(list.to_owned()), ..self }
    }

    /// The kind of puzzle, if it is not Sudoku.
    pub fn kind(self, name: &str) -> Self {
        Loader { kind: Some(name.to_owned()), ..self }
    }

    /// Leaves out the rules above this level.
    pub fn max_level(self, level: u32) -> Self {
        Loader { max_level: Some(level.min(MAX_LEVEL as u32)), ..self }
    }

    /// Admits the rules that hold only for puzzles with one solution.
    pub fn assume_unique(self) -> Self {
        Loader { assume_unique: true, ..self }
    }

    /// The work allowed per puzzle, in millions of search steps.
    pub fn budget(self, millions: u32) -> Self {
        Loader { budget: Some(millions), ..self }
    }

    /// Reads and checks the rules. Warnings are dropped.
    pub fn load(self) -> Result<Rules, Error> {
        let Loader { paths, texts, theory, kind, max_level, assume_unique, budget } = self;
        with_deep_stack(move || {
            let (mut checker, files) =
                (Checker::with_library(), Texts { texts: &texts, reads_disk: true });
            paths
                .iter()
                .try_for_each(|path| checker.load(path, &files))
                .map_err(Failure::Message)?;
            let kind = KindOptions { kind, ..KindOptions::default() };
            let mut context = Context::new(checker, &kind, Arc::new(|_| {}))?;
            let entries = rules::entries(&mut context, "the theory", theory.as_deref())?;
            Ok(Rules {
                subject: theory.map_or_else(|| rules::loaded(&context), |_| entries.clone()),
                context,
                theory: entries,
                options: workbench::Rules {
                    max_level,
                    assume_unique,
                    budget,
                    ..Default::default()
                },
                is_kind_chosen: kind.kind.is_some(),
            })
        })
    }
}

impl Rules {
    /// Starts from the built-in library.
    pub fn loader() -> Loader {
        Loader::default()
    }

    /// The simplest-first path of a puzzle, given as text in any of the formats.
    pub fn solve(&self, puzzle: &str) -> Result<Resolution, Error> {
        self.on(&self.theory, puzzle, |engine, setup| {
            let outcome = solve::solve(
                engine,
                &mut Workspace::default(),
                setup,
                &Options::within(self.options.budget()),
            );
            Ok(resolution(engine, &outcome.map_err(|fault| rules::faulty(engine, fault))?))
        })
    }

    /// The instances in a puzzle's state: of the theory if one was named, else of the loaded rules.
    /// A list that a limit cuts short is an error.
    pub fn matches(&self, puzzle: &str) -> Result<Vec<Step>, Error> {
        self.on(&self.subject, puzzle, |engine, setup| {
            let state = consistent(engine, setup).map_err(Failure::Message)?;
            let found = engine.matches(
                &state,
                &Fuel::new(self.options.budget()),
                &mut Workspace::default(),
            );
            match found.map_err(|fault| rules::faulty(engine, fault))? {
                (steps, true) => Ok(steps
                    .iter()
                    .map(|found| step(engine, Described::found(engine, found)))
                    .collect()),
                _ => Err(Failure::Message(
                    "a limit cut the list short; lower the level, or raise the budget".to_owned(),
                )),
            }
        })
    }

    /// Rates puzzles in order, on one thread. This is much faster than solving each, since it
    /// keeps no path and plans the rules once.
    pub fn rate<P: AsRef<str> + Sync>(
        &self,
        puzzles: &[P],
    ) -> Result<Vec<Result<Resolution, Error>>, Error> {
        with_deep_stack(|| {
            let (rigs, mut bench) = (self.rigs(&self.theory)?, None);
            let mut rate = |text: &P| {
                let puzzle = self.context.parse("the puzzle", text.as_ref())?;
                let (rig, workspace) =
                    rigs.equip(&mut bench, &puzzle.terrain).map_err(Failure::Message)?;
                let outcome =
                    rig.rate(workspace, &puzzle.setup, &Options::within(self.options.budget()));
                Ok(resolution(
                    &rig.engine,
                    &outcome.map_err(|fault| rules::faulty(&rig.engine, fault))?,
                ))
            };
            Ok(puzzles.iter().map(|text| rate(text).map_err(Error::of)).collect())
        })
    }

    /// Tries to prove each rule: of the theory if one was named, else of the loaded files.
    pub fn prove(&self) -> Result<Vec<Proof>, Error> {
        let proof = |task| {
            let report = proofs::examine(&self.context, task, proofs::Settings::default())?;
            Ok(Proof {
                rule: self.context.program[report.rule].name.text.clone(),
                verdict: match report.verdict {
                    crate::prove::Verdict::Proved(..) => Verdict::Proved,
                    crate::prove::Verdict::Refuted(_) => Verdict::Refuted,
                    crate::prove::Verdict::Vacuous(_) => Verdict::Vacuous,
                    crate::prove::Verdict::Unknown(_) => Verdict::Unknown,
                },
                summary: report.summary(),
                counterexample: report.shown().map(|shown| shown.picture()),
            })
        };
        let tasks =
            with_deep_stack(|| proofs::tasks(&self.context, &self.subject, self.is_kind_chosen))?;
        with_deep_stack(|| tasks.iter().map(proof).collect())
    }

    fn rigs(&self, entries: &[Entry]) -> Result<Rigs<'_>, Failure> {
        let Rules { context, options, .. } = self;
        let selection = rules::selection(
            context,
            &context.layout,
            entries,
            options,
            options.max_level.unwrap_or(MAX_LEVEL as u32),
        )?;
        Ok(Rigs { context, selection, classification: None, options, latest: Default::default() })
    }

    fn on<T: Send>(
        &self,
        entries: &[Entry],
        puzzle: &str,
        work: impl FnOnce(&Engine, &crate::engine::Setup) -> Result<T, Failure> + Send,
    ) -> Result<T, Error> {
        with_deep_stack(|| {
            let (puzzle, rigs, mut bench) =
                (self.context.parse("the puzzle", puzzle)?, self.rigs(entries)?, None);
            let (rig, _) = rigs.equip(&mut bench, &puzzle.terrain).map_err(Failure::Message)?;
            work(&rig.engine, &puzzle.setup)
        })
    }
}

/// The caller's stack may be too small for a deeply nested formula.
fn with_deep_stack<T: Send>(work: impl FnOnce() -> Result<T, Failure> + Send) -> Result<T, Error> {
    std::thread::scope(|threads| {
        let thread =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(threads, work);
        let thread = thread.map_err(|error| Error(format!("cannot start a thread: {error}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(Error::of)
    })
}

fn step(engine: &Engine, Described { rule, level, text, conclusions }: Described) -> Step {
    let [values, eliminations] = [conclusions.values, conclusions.eliminations]
        .map(|labels| label_names(engine.board(), labels));
    Step { rule, level: level.unwrap_or_default(), text, values, eliminations }
}

fn resolution(engine: &Engine, outcome: &Outcome) -> Resolution {
    let status = match outcome.status {
        solve::Status::Solved => Status::Solved,
        solve::Status::Stuck(_) | solve::Status::Abandoned => Status::Stuck,
        solve::Status::Contradiction(_)
        | solve::Status::NoSolution(_)
        | solve::Status::Unsound(..) => Status::Contradiction,
        solve::Status::Limit(_) => Status::Limit,
    };
    Resolution {
        status,
        message: verdict(engine, outcome),
        rating: outcome.rating,
        steps: outcome.steps.iter().map(|own| step(engine, Described::step(engine, own))).collect(),
        solution: (status == Status::Solved).then(|| grid::line(engine.board(), &outcome.state)),
    }
}

impl Error {
    fn of(failure: Failure) -> Error {
        Error(failure.to_string())
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

impl std::fmt::Debug for Rules {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Rules").finish_non_exhaustive()
    }
}
