//! Solves a puzzle by rules, simplest first; on request also by trial and error, or by guessing.
//!
//! - `steps` applies one instance at a time. `sweep` is faster, for a rating under a confluent
//!   theory. `scale` takes the steps in the order of a scale instead.
//! - `trials` adds trial and error, and `classify` finds how much of it a puzzle takes.
//! - `search` guesses, with the rules to prune. `solutions` counts solutions without rules, and
//!   `guide` steers that.
//! - `fewest` looks for a short path.
//! - `net` finds the step to blame if rules end in a contradiction.
//! - `generate` makes puzzles, and `profile` times the rules.

mod classify;
mod fewest;
mod generate;
mod guide;
mod net;
mod profile;
mod scale;
mod search;
mod solutions;
mod steps;
mod sweep;
mod trials;

pub use classify::{Rung, classify};
pub use fewest::{Fewest, fewest_steps};
pub use generate::{Generator, Sketch};
pub use profile::{Profile, Usage};
pub use scale::Scores;
pub use search::search;
pub use solutions::{Solutions, another_solution, count_solutions, count_watched, only_solution};
pub use steps::next_step;

use crate::find::{Engine, Fault, Found, Refutation, Setup, Workspace};
use std::sync::Arc;
use sudolog_language::board::{BitSet, Contradiction, Label, Slot, State};
use sudolog_language::logic::{Conclusions, Fuel, Limit, Member, Score, Watch};

/// After this much work, the solver makes sure that the puzzle has one solution before going on.
const PATIENCE: u64 = 3_000_000;

#[derive(Clone, Default)]
pub struct Options {
    pub budget: u64,
    /// The greatest depth of trial and error; 0 for none.
    pub trials: u32,
    /// Whether to turn each trial, of depth 1, into the zt-braid that justifies it.
    pub as_braids: bool,
    pub guess: bool,
    /// Leaves out the members above this level.
    pub max_level: Option<u32>,
    /// On a scale: gives up rather than take a step of a higher value.
    pub max_score: Option<Score>,
    pub watch: Option<Arc<dyn Watch>>,
    pub profile: Option<Arc<Profile>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Solved,
    Stuck(Solutions),
    /// The puzzle has several solutions, so no rules can solve it. Longer patterns were not tried.
    Abandoned,
    Contradiction(Contradiction),
    /// A search showed that no candidate of this slot leads to a solution.
    NoSolution(Slot),
    /// A step drew this conclusion, which contradicts a solution of the puzzle.
    Unsound(bool, Label),
    Limit(Limit),
}

pub enum Step {
    Rule(Found),
    /// A zt-braid over the theory, made from a trial.
    Braid(Refutation),
    Trial {
        target: Label,
        depth: u32,
        end: Contradiction,
    },
    /// A guess that led to the solution, or the denial of one that led nowhere.
    Guess {
        label: Label,
        asserts: bool,
    },
}

pub struct Outcome {
    pub status: Status,
    /// The highest level of a rule used.
    pub rating: u32,
    /// On a scale, unless the path has trials or guesses.
    pub scores: Option<Scores>,
    /// The greatest depth of a trial used.
    pub depth: u32,
    pub guesses: u64,
    /// Empty unless a path was asked for.
    pub steps: Vec<Step>,
    /// The step that was unsound, which keeps the state in which it was found.
    pub culprit: Option<Found>,
    /// Set with a culprit, if the solution that it contradicts is one of several.
    pub has_other_solutions: bool,
    pub state: State,
}

struct Solver<'s> {
    engine: &'s Engine<'s>,
    workspace: &'s mut Workspace,
    options: &'s Options,
    fuel: &'s Fuel,
    /// How many of the selection's members are in use.
    members: usize,
    /// The first so many members are known to find nothing in the state that the solver starts
    /// from.
    exhausted: usize,
    /// How earlier trials ended, by the depth of the trials that they had inside them.
    fruitless: Vec<trials::FruitlessTrials>,
    /// The labels of a solution that were open when it was found, for trials to skip.
    truths: Option<BitSet>,
    keeps_path: bool,
    /// Whether the state is that of a trial.
    is_supposing: bool,
    state: State,
    rating: u32,
    scores: Option<Scores>,
    depth: u32,
    guesses: u64,
    steps: Vec<Step>,
    /// The true labels, if every step is to be held against them.
    solution: Option<&'s net::Solution>,
    culprit: Option<Found>,
}

enum Halt {
    Contradiction(Contradiction),
    OutOfFuel,
    Unsound(bool, Label),
    Fault(Fault),
}

impl From<Contradiction> for Halt {
    fn from(contradiction: Contradiction) -> Halt {
        Halt::Contradiction(contradiction)
    }
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Halt {
        Halt::Fault(fault)
    }
}

impl Options {
    pub fn within(budget: u64) -> Options {
        Options { budget, ..Options::default() }
    }

    pub fn fuel(&self) -> Fuel {
        self.fuel_up_to(u64::MAX)
    }

    fn fuel_up_to(&self, most: u64) -> Fuel {
        Fuel::watched(self.budget.min(most), self.watch.clone())
    }
}

impl Step {
    pub fn into_found(self) -> Option<Found> {
        if let Step::Rule(found) = self { Some(found) } else { None }
    }

    pub fn conclusions(&self) -> Conclusions {
        match *self {
            Step::Rule(ref found) => found.instance.conclusions.clone(),
            Step::Guess { label, asserts: true } => Conclusions::asserting(label),
            Step::Braid(Refutation { target: label, .. })
            | Step::Trial { target: label, .. }
            | Step::Guess { label, .. } => Conclusions::eliminating(label),
        }
    }
}

pub fn solve(
    engine: &Engine,
    workspace: &mut Workspace,
    setup: &Setup,
    options: &Options,
) -> Result<Outcome, Fault> {
    run(engine, workspace, setup, options, true)
}

/// The same outcome as [`solve`], without the steps.
pub fn rate(
    engine: &Engine,
    workspace: &mut Workspace,
    setup: &Setup,
    options: &Options,
) -> Result<Outcome, Fault> {
    run(engine, workspace, setup, options, false)
}

fn run(
    engine: &Engine,
    workspace: &mut Workspace,
    setup: &Setup,
    options: &Options,
    keeps_path: bool,
) -> Result<Outcome, Fault> {
    let level = engine.selection.members.first().map_or(0, |first| first.level);
    let starts_with_singles = !keeps_path
        && engine.selection.scale.is_none()
        && options.max_level.is_none_or(|most| level <= most);
    let closed = if starts_with_singles { engine.load_with_singles(setup) } else { None };
    let ((state, loaded), rating) = match closed {
        Some((state, has_singles)) => ((state, Ok(())), if has_singles { level } else { 0 }),
        None => (engine.load(setup), 0),
    };
    let fuel = options.fuel_up_to(PATIENCE);
    let mut solver = Solver::new(engine, workspace, state, options, &fuel, keeps_path);
    solver.rating = rating;
    let status = match loaded {
        Ok(()) => solver.status()?,
        Err(contradiction) => Status::Contradiction(contradiction),
    };
    let outcome = solver.into_outcome(status);
    net::catch(engine, workspace, setup, options, outcome)
}

impl<'s> Solver<'s> {
    fn new(
        engine: &'s Engine,
        workspace: &'s mut Workspace,
        state: State,
        options: &'s Options,
        fuel: &'s Fuel,
        keeps_path: bool,
    ) -> Self {
        let is_used = |member: &Member| options.max_level.is_none_or(|most| member.level <= most);
        Solver {
            members: engine.selection.members.partition_point(is_used),
            engine,
            workspace,
            options,
            fuel,
            keeps_path,
            exhausted: 0,
            fruitless: Vec::new(),
            truths: None,
            is_supposing: false,
            state,
            rating: 0,
            scores: engine.selection.scale.map(|_| Scores::default()),
            depth: 0,
            guesses: 0,
            steps: Vec::new(),
            solution: None,
            culprit: None,
        }
    }

    fn into_outcome(self, status: Status) -> Outcome {
        let Solver { rating, scores, depth, guesses, steps, culprit, state, .. } = self;
        Outcome {
            status,
            rating,
            scores: scores.filter(|_| depth == 0 && guesses == 0),
            depth,
            guesses,
            steps,
            culprit,
            has_other_solutions: false,
            state,
        }
    }

    /// Solves the puzzle as far as it can. The fuel starts with only `PATIENCE` of the budget.
    fn status(&mut self) -> Result<Status, Fault> {
        let mut reserve = self.options.budget.saturating_sub(PATIENCE);
        loop {
            let outcome = self.close(self.options.trials);
            if let Some(status) = self.settle(outcome)? {
                return Ok(status);
            }
            let limit = self.fuel.limit();
            return Ok(match count_watched(self.engine, &self.state, self.fuel.watch()) {
                Solutions::None(slot) => Status::NoSolution(slot),
                Solutions::One | Solutions::Unknown
                    if limit == Some(Limit::Budget) && reserve > 0 =>
                {
                    self.fuel.refill(std::mem::take(&mut reserve));
                    continue;
                }
                _ if self.options.guess => {
                    self.fuel.refill(self.fuel.left() + reserve);
                    let outcome = self.guess();
                    self.settle(outcome)?.unwrap_or(self.limit())
                }
                Solutions::Several if limit.is_some() => Status::Abandoned,
                _ if limit.is_some() => self.limit(),
                solutions if solutions != Solutions::Several && self.workspace.take_overflow() => {
                    Status::Limit(Limit::Length)
                }
                solutions => Status::Stuck(solutions),
            });
        }
    }

    /// The status, if the puzzle is solved or contradicts itself.
    fn settle(&self, outcome: Result<(), Halt>) -> Result<Option<Status>, Fault> {
        match outcome {
            Ok(()) => Ok(self.state.is_solved().then_some(Status::Solved)),
            Err(Halt::OutOfFuel) => Ok(None),
            Err(Halt::Unsound(asserts, label)) => Ok(Some(Status::Unsound(asserts, label))),
            Err(Halt::Contradiction(contradiction)) => {
                Ok(Some(Status::Contradiction(contradiction)))
            }
            Err(Halt::Fault(fault)) => Err(fault),
        }
    }

    fn limit(&self) -> Status {
        Status::Limit(self.fuel.limit().unwrap_or(Limit::Budget))
    }

    fn report(&self, activity: &dyn Fn() -> String) {
        if !self.is_supposing {
            self.fuel
                .report(&|| format!("{} open candidates, {}", self.state.open().len(), activity()));
        }
    }
}
