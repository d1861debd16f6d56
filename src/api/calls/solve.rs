//! Finds the simplest-first resolution path of a puzzle.

use crate::api::load::OnBoard;
use crate::api::report::outcome;
use crate::api::run::with_deep_stack;
use crate::{Error, Film, Input, Profile, Rules, Status, Step};
use serde::Serialize;
use std::fmt;
use sudolog_engine::solve::{self, Outcome, Solutions};
use sudolog_engine::{Engine, Setup, Workspace};
use sudolog_formats::notation::{grid, label_names};
use sudolog_formats::picture::{Recorder, Scene};

/// The greatest depth of trial and error. No known 9×9 puzzle needs more than 3.
pub const MAX_DEPTH: u32 = 5;

/// What to do when the rules stick, and what to record.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The depth of trial and error over the theory, which then defaults to `singles`; 0 for none.
    pub trials: u32,
    /// Use trials of depth 1, and give each as the zt-braid that justifies it.
    pub as_braids: bool,
    /// When all else sticks, guess. The result is then no resolution path.
    pub guess: bool,
    /// Record [`Resolution::profile`].
    pub profile: bool,
    /// Draw [`Resolution::film`].
    pub film: bool,
}

/// What came of solving or rating a puzzle.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Resolution {
    /// How it ended.
    pub status: Status,
    /// The same in words, with the reason.
    pub message: String,
    /// The highest level used.
    pub rating: u32,
    /// The greatest depth of a trial used.
    pub depth: u32,
    /// How many guesses were made.
    pub guesses: u64,
    /// The path. Rating leaves it empty.
    pub steps: Vec<Step>,
    /// The step that contradicts a solution of the puzzle, if one does.
    pub unsound: Option<Step>,
    /// A symbol for each cell.
    pub solution: Option<String>,
    /// The candidates that are still open at the end. Rating leaves it empty.
    pub candidates: Vec<String>,
    /// If it was asked for.
    pub profile: Option<Profile>,
    /// If it was asked for.
    #[serde(skip)]
    pub film: Option<Film>,
    /// The state at the end, where it is worth printing.
    #[serde(skip)]
    pencil_marks: String,
}

impl Rules {
    /// The simplest-first path of a puzzle, given as text in any of the formats.
    pub fn solve(&self, puzzle: &str) -> Result<Resolution, Error> {
        self.solve_with(puzzle, &Options::default())
    }

    /// The same, with options.
    pub fn solve_with(
        &self,
        puzzle: impl Into<Input>,
        options: &Options,
    ) -> Result<Resolution, Error> {
        let (puzzle, trials) = (puzzle.into(), options.depth()?);
        with_deep_stack(|| {
            let OnBoard { layout, setup } = self.read(&puzzle)?;
            let engine = &if trials > 0 {
                self.engine(&layout, &self.theory_or("singles"))?
            } else if !options.profile
                && let Some(engine) = self.engine_of_singles(&layout, &setup)
            {
                engine
            } else {
                self.engine(&layout, &self.solving_theory())?
            };
            self.warn_unless_unique(engine, &setup);
            if trials > 0 {
                self.warn_unless_confluent(&engine.selection);
            }
            let run = solve::Options {
                trials,
                as_braids: options.as_braids,
                guess: options.guess,
                profile: options.profile.then(Profile::recorder),
                ..self.settings.search()
            };
            let outcome = solve::solve(engine, &mut Workspace::default(), &setup, &run)
                .map_err(self.faulty())?;
            let mut resolution = Resolution::with_path(engine, &outcome, trials);
            resolution.profile = run.profile.as_deref().map(Profile::of);
            if options.film {
                resolution.film = Some(film(engine, &setup, &outcome, &resolution.message));
            }
            Ok(resolution)
        })
    }
}

impl Options {
    /// The depth of the trials.
    fn depth(&self) -> Result<u32, Error> {
        if self.trials > MAX_DEPTH {
            Err(Error::new(format!("trials go to depth {MAX_DEPTH} at most")))
        } else if self.as_braids && self.trials > 1 {
            Err(Error::new(
                "--as-braids takes trials of depth 1; for a puzzle of depth 2, make them over \
                 braids, as with --theory 'B[..6]'",
            ))
        } else {
            Ok(if self.as_braids { 1 } else { self.trials })
        }
    }
}

impl Resolution {
    /// All that rating a puzzle tells.
    pub(super) fn of(engine: &Engine, outcome: &Outcome) -> Resolution {
        let status = Status::of(outcome);
        Resolution {
            status,
            message: outcome::message(engine, outcome),
            rating: outcome.rating,
            depth: outcome.depth,
            guesses: outcome.guesses,
            steps: outcome.steps.iter().map(|step| Step::of_path(engine, step)).collect(),
            unsound: outcome.culprit.as_ref().map(|step| Step::of_instance(engine, step)),
            solution: (status == Status::Solved)
                .then(|| grid::line(engine.board(), &outcome.state)),
            candidates: Vec::new(),
            profile: None,
            film: None,
            pencil_marks: String::new(),
        }
    }

    fn with_path(engine: &Engine, outcome: &Outcome, trials: u32) -> Resolution {
        let mut resolution = Resolution::of(engine, outcome);
        resolution.candidates = label_names(engine.board(), outcome.state.open().iter());
        if !matches!(outcome.status, solve::Status::Contradiction(_)) {
            resolution.pencil_marks = grid::pencil_marks(engine.board(), &outcome.state);
        }
        let has_braids = outcome.steps.iter().any(|step| matches!(step, solve::Step::Braid(_)));
        if outcome.status == solve::Status::Solved && has_braids {
            resolution.message += " at most, since braids made from trials are seldom the shortest";
        } else if outcome.status == solve::Status::Stuck(Solutions::One) && trials > 0 {
            resolution.message += &format!(", nor does any trial of depth {trials}");
        }
        resolution
    }
}

/// Each step in the state before it, and then the state at the end.
pub(super) fn film(engine: &Engine, setup: &Setup, outcome: &Outcome, message: &str) -> Film {
    let (mut recorder, mut state) = (Recorder::new(engine.board()), engine.load(setup).0);
    for step in &outcome.steps {
        let written = Step::of_path(engine, step);
        let (level, scene) = (written.level_if_any(), Scene::of_step(engine, &state, step));
        recorder.add(&state, written.text, level, scene);
        // Only the last step can end in a contradiction.
        let _ = engine.apply(&mut state, &step.conclusions());
    }
    recorder.add(&state, message.to_owned(), None, Scene::default());
    Film::of(recorder, "A resolution path", message.to_owned())
}

impl fmt::Display for Resolution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for step in &self.steps {
            writeln!(f, "{step}")?;
        }
        if !self.steps.is_empty() {
            writeln!(f)?;
        }
        write!(f, "{}\n{}", self.message, self.pencil_marks)?;
        self.solution.iter().try_for_each(|solution| writeln!(f, "{solution}"))
    }
}
