//! Finds the simplest-first resolution path of a puzzle.

use crate::api::load::OnBoard;
use crate::api::report::{Rating, outcome, write_steps};
use crate::api::run::with_deep_stack;
use crate::{Error, Film, Input, Profile, Rules, Score, Scores, Status, Step};
use serde::Serialize;
use std::fmt;
use sudolog_engine::solve::{self, Fewest, Outcome, Solutions};
use sudolog_engine::{Engine, Setup, Workspace};
use sudolog_formats::explain::{Scene, scene_of_step};
use sudolog_formats::notation::{Symbols, grid, label_names};
use sudolog_formats::picture::Recorder;
use sudolog_language::board::State;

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
    /// Look for a path with as few steps above level 1 as can be found within the budget.
    pub fewest_steps: bool,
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
    /// The highest level used. On a scale, the JSON has the highest score in its place.
    #[serde(skip)]
    pub rating: u32,
    #[serde(rename = "rating")]
    printed_rating: Rating,
    /// If the theory is a scale.
    #[serde(flatten)]
    pub scores: Option<Scores>,
    /// If the fewest steps were asked for: whether no path is shorter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fewest: Option<bool>,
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
        if let Some(rules) = self.for_clues_of(&puzzle)? {
            return rules.solve_with(puzzle, options);
        }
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
            let warning = self.warn_unless_unique(engine, &setup);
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
            let workspace = &mut Workspace::default();
            let solved = if !options.fewest_steps {
                solve::solve(engine, workspace, &setup, &run).map(|outcome| (outcome, None))
            } else if engine.selection.scale.is_none() {
                solve::fewest_steps(engine, workspace, &setup, &run)
            } else {
                return Err(Error::new(
                    "a scale fixes the order of its steps; give --fewest-steps a theory",
                ));
            };
            let (outcome, fewest) = solved.map_err(self.faulty())?;
            let mut resolution = Resolution::with_path(engine, &setup, &outcome, trials);
            resolution.fewest = options.fewest_steps.then_some(false);
            fewest.into_iter().for_each(|fewest| resolution.note_fewest(fewest));
            resolution.profile = run.profile.as_deref().map(Profile::of);
            if options.film {
                resolution.film =
                    Some(film(engine, &setup, &outcome, &resolution.message).with_warning(warning));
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
        } else if self.fewest_steps && (self.trials > 0 || self.as_braids || self.guess) {
            Err(Error::new("--fewest-steps takes rules alone, without trials or guesses"))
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
            printed_rating: Rating::of(outcome),
            scores: outcome.scores.as_ref().map(Scores::of),
            fewest: None,
            depth: outcome.depth,
            guesses: outcome.guesses,
            steps: Vec::new(),
            unsound: outcome
                .culprit
                .as_ref()
                .map(|step| Step::of_instance(engine, engine.state_of(step), step)),
            solution: (status == Status::Solved)
                .then(|| grid::line(engine.board(), &outcome.state)),
            candidates: Vec::new(),
            profile: None,
            film: None,
            pencil_marks: String::new(),
        }
    }

    fn with_path(engine: &Engine, setup: &Setup, outcome: &Outcome, trials: u32) -> Resolution {
        let mut resolution = Resolution::of(engine, outcome);
        replay(engine, setup, outcome, |state, step| {
            resolution.steps.push(Step::of_path(engine, state, step))
        });
        let scores = outcome.scores.iter().flat_map(|scores| &scores.steps);
        resolution
            .steps
            .iter_mut()
            .zip(scores)
            .for_each(|(step, &own)| step.score = Some(Score::of(own)));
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

    fn note_fewest(&mut self, Fewest { steps, top_level, limit }: Fewest) {
        let is_shortest = steps <= 1 || limit.is_none() && top_level.is_none();
        let verdict = match (limit, top_level) {
            _ if is_shortest => "no path that takes the easy steps first has fewer".to_owned(),
            (Some(limit), _) => {
                format!("there may be a shorter path, but {}", outcome::limit_text(limit))
            }
            (_, level) => format!(
                "a shorter path would need rules above level {}; see --max-level",
                level.unwrap_or_default()
            ),
        };
        let plural = if steps == 1 { "" } else { "s" };
        self.message += &format!(" on this path, in {steps} step{plural} above level 1; {verdict}");
        self.fewest = Some(is_shortest);
    }
}

/// Visits each step with the state before it, and returns the state at the end.
fn replay(
    engine: &Engine,
    setup: &Setup,
    outcome: &Outcome,
    mut visit: impl FnMut(&State, &solve::Step),
) -> State {
    let mut state = engine.load(setup).0;
    for step in &outcome.steps {
        visit(&state, step);
        // Only the last step can end in a contradiction.
        let _ = engine.apply_in_full(&mut state, &step.conclusions());
    }
    state
}

/// Each step in the state before it, and then the state at the end.
pub(super) fn film(engine: &Engine, setup: &Setup, outcome: &Outcome, message: &str) -> Film {
    if let (_, Err(fault)) = engine.load(setup) {
        let mut film = Film::of_fault(engine, setup, fault);
        film.set_summary(message.to_owned());
        return film;
    }
    let mut recorder = Recorder::new(engine.board());
    let mut scores = outcome.scores.iter().flat_map(|scores| &scores.steps);
    let end = replay(engine, setup, outcome, |state, step| {
        let level = match step {
            solve::Step::Rule(found) => Some(engine.member(found.member).level),
            _ => Step::of_path(engine, state, step).level_if_any(),
        };
        let score = scores.next().map(|score| format!("  # score {score}"));
        let text = Symbols::Own.step(engine, step) + &score.unwrap_or_default();
        recorder.add(state, text, level, scene_of_step(engine, state, step));
    });
    let scene = match outcome.status {
        solve::Status::Contradiction(fault) => Scene::of_contradiction(engine.board(), fault),
        _ => Scene::default(),
    };
    recorder.add(&end, message.to_owned(), None, scene);
    Film::of(recorder, "A resolution path", message.to_owned())
}

impl fmt::Display for Resolution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_steps(&self.steps, f)?;
        if !self.steps.is_empty() {
            writeln!(f)?;
        }
        write!(f, "{}\n{}", self.message, self.pencil_marks)?;
        self.solution.iter().try_for_each(|solution| writeln!(f, "{solution}"))
    }
}
