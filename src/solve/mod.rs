//! Solves a puzzle by rules alone, simplest first.

mod generate;
mod solutions;
mod sweep;

pub use generate::Generator;
pub use solutions::{Solutions, count_solutions};

use crate::board::{Contradiction, Slot, State};
use crate::engine::{Engine, Fault, Found, Setup, Workspace};
use crate::logic::{Conclusions, Fuel};
use crate::plan::Rewrite;

/// After this much work, the solver makes sure that the puzzle has one solution before going on.
const PATIENCE: u64 = 3_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Solved,
    Stuck(Solutions),
    /// Stuck for good, since there are several solutions, though longer patterns were not tried.
    Abandoned,
    Contradiction(Contradiction),
    /// The rules stuck, and a search showed that no candidate of this slot leads to a solution.
    NoSolution(Slot),
    Limit,
}

pub struct Outcome {
    pub status: Status,
    /// The highest level used.
    pub rating: u32,
    /// Empty unless a path was asked for.
    pub steps: Vec<Found>,
    pub state: State,
}

pub struct Solver<'s> {
    engine: &'s Engine<'s>,
    workspace: &'s mut Workspace,
    fuel: Fuel,
    keeps_path: bool,
    state: State,
    rating: u32,
    steps: Vec<Found>,
}

enum Halt {
    Contradiction(Contradiction),
    OutOfFuel,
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

pub fn solve(
    engine: &Engine,
    workspace: &mut Workspace,
    setup: &Setup,
    budget: u64,
) -> Result<Outcome, Fault> {
    Solver::run(engine, workspace, setup, budget, true)
}

/// The same outcome as [`solve`], without the steps.
pub fn rate(
    engine: &Engine,
    workspace: &mut Workspace,
    setup: &Setup,
    budget: u64,
) -> Result<Outcome, Fault> {
    Solver::run(engine, workspace, setup, budget, false)
}

impl Solver<'_> {
    fn run(
        engine: &Engine,
        workspace: &mut Workspace,
        setup: &Setup,
        budget: u64,
        keeps_path: bool,
    ) -> Result<Outcome, Fault> {
        let (state, loaded) = engine.load(setup);
        let fuel = Fuel::new(budget.min(PATIENCE));
        let mut solver =
            Solver { engine, workspace, fuel, keeps_path, state, rating: 0, steps: Vec::new() };
        let status = match loaded {
            Ok(()) => solver.status(budget.saturating_sub(PATIENCE))?,
            Err(contradiction) => Status::Contradiction(contradiction),
        };
        Ok(Outcome { status, rating: solver.rating, steps: solver.steps, state: solver.state })
    }

    fn status(&mut self, mut reserve: u64) -> Result<Status, Fault> {
        loop {
            let is_cut_short = match self.advance() {
                Ok(()) if self.state.is_solved() => return Ok(Status::Solved),
                Ok(()) => false,
                Err(Halt::OutOfFuel) => true,
                Err(Halt::Contradiction(contradiction)) => {
                    return Ok(Status::Contradiction(contradiction));
                }
                Err(Halt::Fault(fault)) => return Err(fault),
            };
            return Ok(match count_solutions(self.engine, &self.state) {
                Solutions::None(slot) => Status::NoSolution(slot),
                Solutions::Several if is_cut_short => Status::Abandoned,
                _ if is_cut_short && reserve > 0 => {
                    self.fuel.refill(std::mem::take(&mut reserve));
                    continue;
                }
                _ if is_cut_short || self.workspace.take_overflow() => Status::Limit,
                solutions => Status::Stuck(solutions),
            });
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
        let first = if self.keeps_path { 0 } else { self.close_singles()? };
        let members = if self.state.is_solved() { 0 } else { self.engine.selection.members.len() };
        self.workspace.take_overflow();
        for member in first..members {
            let found = self.engine.first(member, &self.state, &self.fuel, self.workspace)?;
            self.check_fuel()?;
            if let Some(instance) = found {
                let applied = self.apply(member, &instance.conclusions);
                self.steps.extend(self.keeps_path.then_some(Found { member, instance }));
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
