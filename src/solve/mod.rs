//! Solves a puzzle by rules, simplest first; on request also by trial and error, or by guessing.

mod classify;
mod generate;
mod net;
mod search;
mod solutions;
mod sweep;
mod trials;

pub use classify::classify;
pub use generate::Generator;
pub use search::search;
pub use solutions::{Solutions, another_solution, count_solutions};

use crate::board::{BitSet, Contradiction, Label, Slot, State};
use crate::engine::{Engine, Fault, Found, Refutation, Setup, Workspace};
use crate::logic::{Conclusions, Fuel, Watch};
use crate::plan::Rewrite;
use std::sync::Arc;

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
    pub watch: Option<Arc<dyn Watch>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Solved,
    Stuck(Solutions),
    /// Stuck for good, since there are several solutions, though longer patterns were not tried.
    Abandoned,
    Contradiction(Contradiction),
    /// A search showed that no candidate of this slot leads to a solution.
    NoSolution(Slot),
    /// A step drew this conclusion, which contradicts the puzzle's one solution.
    Unsound(bool, Label),
    Limit(Limit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Budget,
    Length,
    Stopped,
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
    /// The greatest depth of a trial used.
    pub depth: u32,
    pub guesses: u64,
    /// Empty unless a path was asked for.
    pub steps: Vec<Step>,
    /// The step that was unsound. The state is that before it, unless it was made within a trial.
    pub culprit: Option<Found>,
    pub state: State,
}

struct Solver<'s> {
    engine: &'s Engine<'s>,
    workspace: &'s mut Workspace,
    options: &'s Options,
    fuel: Fuel,
    keeps_path: bool,
    /// Whether the state is that of a trial.
    is_supposing: bool,
    state: State,
    rating: u32,
    depth: u32,
    guesses: u64,
    steps: Vec<Step>,
    /// The true labels, if every step is to be held against them.
    solution: Option<BitSet>,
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
}

impl Step {
    pub fn into_found(self) -> Option<Found> {
        if let Step::Rule(found) = self { Some(found) } else { None }
    }

    pub fn conclusions(&self) -> Conclusions {
        match *self {
            Step::Rule(ref found) => found.instance.conclusions.clone(),
            Step::Guess { label, asserts: true } => {
                Conclusions { values: vec![label], eliminations: Vec::new() }
            }
            Step::Braid(Refutation { target: label, .. })
            | Step::Trial { target: label, .. }
            | Step::Guess { label, .. } => {
                Conclusions { values: Vec::new(), eliminations: vec![label] }
            }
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
    let (state, loaded) = engine.load(setup);
    let mut solver = Solver::new(engine, workspace, state, options, keeps_path);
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
        keeps_path: bool,
    ) -> Self {
        let fuel = Fuel::watched(options.budget.min(PATIENCE), options.watch.clone());
        Solver {
            engine,
            workspace,
            options,
            fuel,
            keeps_path,
            is_supposing: false,
            state,
            rating: 0,
            depth: 0,
            guesses: 0,
            steps: Vec::new(),
            solution: None,
            culprit: None,
        }
    }

    fn into_outcome(self, status: Status) -> Outcome {
        let Solver { rating, depth, guesses, steps, culprit, state, .. } = self;
        Outcome { status, rating, depth, guesses, steps, culprit, state }
    }

    fn status(&mut self) -> Result<Status, Fault> {
        let mut reserve = self.options.budget.saturating_sub(PATIENCE);
        loop {
            let outcome = self.close(self.options.trials);
            if let Some(status) = self.settle(outcome)? {
                return Ok(status);
            }
            let is_cut_short = self.fuel.is_out();
            return Ok(match count_solutions(self.engine, &self.state) {
                Solutions::None(slot) => Status::NoSolution(slot),
                solutions
                    if is_cut_short
                        && solutions != Solutions::Several
                        && reserve > 0
                        && !self.fuel.was_stopped() =>
                {
                    self.fuel.refill(std::mem::take(&mut reserve));
                    continue;
                }
                _ if self.options.guess => {
                    self.fuel.refill(self.fuel.left() + reserve);
                    let outcome = self.guess();
                    self.settle(outcome)?.unwrap_or(self.limit())
                }
                Solutions::Several if is_cut_short => Status::Abandoned,
                _ if is_cut_short => self.limit(),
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
        Status::Limit(if self.fuel.was_stopped() { Limit::Stopped } else { Limit::Budget })
    }

    fn report(&self, activity: &dyn Fn() -> String) {
        if !self.is_supposing {
            self.fuel
                .report(&|| format!("{} open candidates, {}", self.state.open().len(), activity()));
        }
    }

    /// Applies rules until none applies.
    fn advance(&mut self) -> Result<(), Halt> {
        if !self.keeps_path
            && self.engine.selection.confluent
            && self.engine.rewrites.has(Rewrite::Sweep)
        {
            return self.sweep();
        }
        while self.step()? {}
        Ok(())
    }

    /// Applies the first instance of the first member that has one.
    fn step(&mut self) -> Result<bool, Halt> {
        let engine = self.engine;
        let first = if self.keeps_path { 0 } else { self.close_singles()? };
        let members = if self.state.is_solved() { 0 } else { engine.selection.members.len() };
        self.workspace.take_overflow();
        for member in first..members {
            self.report(&|| {
                format!("trying {}", engine.program.member_name(engine.member(member)))
            });
            let found = engine.first(member, &self.state, &self.fuel, self.workspace)?;
            self.check_fuel()?;
            if let Some(found) = found {
                self.watch_step(&found)?;
                let applied = self.apply(member, &found.instance.conclusions);
                self.steps.extend(self.keeps_path.then_some(Step::Rule(found)));
                return applied.map(|()| true);
            }
        }
        Ok(false)
    }

    /// Runs the members that are singles and come before all others, in whatever order, since
    /// that makes no difference to the state reached. Returns how many they are.
    fn close_singles(&mut self) -> Result<usize, Halt> {
        let (count, slots) = self.engine.leading_singles();
        if self.engine.close_singles(&mut self.state, slots)? {
            self.rating = self.rating.max(self.engine.member(0).level);
        }
        Ok(*count)
    }

    fn apply(&mut self, member: usize, conclusions: &Conclusions) -> Result<(), Halt> {
        self.rating = self.rating.max(self.engine.member(member).level);
        Ok(self.engine.apply(&mut self.state, conclusions)?)
    }

    fn check_fuel(&self) -> Result<(), Halt> {
        if self.fuel.is_out() { Err(Halt::OutOfFuel) } else { Ok(()) }
    }
}
