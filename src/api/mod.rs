//! The public interface of the library.

pub mod editor;
mod loader;
mod results;

pub use loader::Loader;
pub use results::{Error, Proof, Resolution, Status, Step, Verdict};

use crate::workbench::outcome::{Described, consistent, limit_text};
use crate::workbench::rigs::Rigs;
use crate::workbench::{self, Context, Failure, STACK_BYTES, proofs, rules};
use results::{resolution, step};
use sudolog_engine::solve::{self, Options};
use sudolog_engine::{Engine, Matches, Workspace};
use sudolog_language::logic::{Entry, Fuel};

/// Checked rules, ready to run. They can be shared between threads.
pub struct Rules {
    context: Context,
    theory: Vec<Entry>,
    /// The theory if one was named, else the loaded rules.
    subject: Vec<Entry>,
    options: workbench::RuleOptions,
    is_kind_chosen: bool,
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
                Matches { found, limit: None } => Ok(found
                    .iter()
                    .map(|found| step(engine, Described::found(engine, found)))
                    .collect()),
                Matches { limit: Some(limit), .. } => Err(Failure::Message(format!(
                    "the list is not complete: {}",
                    limit_text(limit)
                ))),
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
                    rigs.equip(&mut bench, &puzzle.geometry).map_err(Failure::Message)?;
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
                    sudolog_prover::prove::Verdict::Proved(..) => Verdict::Proved,
                    sudolog_prover::prove::Verdict::Refuted(_) => Verdict::Refuted,
                    sudolog_prover::prove::Verdict::Vacuous(_) => Verdict::Vacuous,
                    sudolog_prover::prove::Verdict::Unknown(_) => Verdict::Unknown,
                },
                complete: report.verdict.is_complete(),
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
        let selection =
            rules::selection(context, &context.layout, entries, options, options.top_level())?;
        Ok(Rigs { context, selection, classification: None, options, latest: Default::default() })
    }

    fn on<T: Send>(
        &self,
        entries: &[Entry],
        puzzle: &str,
        work: impl FnOnce(&Engine, &sudolog_engine::Setup) -> Result<T, Failure> + Send,
    ) -> Result<T, Error> {
        with_deep_stack(|| {
            let (puzzle, rigs, mut bench) =
                (self.context.parse("the puzzle", puzzle)?, self.rigs(entries)?, None);
            let (rig, _) = rigs.equip(&mut bench, &puzzle.geometry).map_err(Failure::Message)?;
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

impl std::fmt::Debug for Rules {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Rules").finish_non_exhaustive()
    }
}
