//! Applies rules one step at a time, the simplest first.

use super::profile::Work;
use super::{Halt, Options, Solver, Step};
use crate::find::{Engine, Fault, Found, Workspace};
use crate::plan::Rewrite;
use sudolog_language::board::{Contradiction, Label, State};
use sudolog_language::logic::{Conclusions, Fuel, Score};

/// The step that a path takes in this state, and on a scale its value. `None` if there is none, or
/// the fuel runs out.
pub fn next_step(
    engine: &Engine,
    workspace: &mut Workspace,
    state: &State,
    fuel: &Fuel,
) -> Result<Option<(Found, Option<Score>)>, Fault> {
    let options = Options::default();
    let mut solver = Solver::new(engine, workspace, state.clone(), &options, fuel, true);
    let outcome = match engine.selection.scale {
        Some(_) => solver.step_on_scale(&engine.graded_entries()),
        None => solver.step(),
    };
    if let Err(Halt::Fault(fault)) = outcome {
        return Err(fault);
    }
    let found = solver.steps.into_iter().next().and_then(Step::into_found);
    Ok(found.map(|found| (found, solver.scores.map(|scores| scores.first))))
}

impl Solver<'_> {
    /// Applies rules until none applies. Whatever they are, a full grid must meet the clues.
    pub(super) fn advance(&mut self) -> Result<(), Halt> {
        self.apply_rules()?;
        if self.engine.has_clues()
            && self.state.is_solved()
            && let Some(clue) = self.engine.board().broken_clue(&self.state)
        {
            return Err(Contradiction::BrokenClue(clue).into());
        }
        Ok(())
    }

    fn apply_rules(&mut self) -> Result<(), Halt> {
        if self.engine.selection.scale.is_some() {
            return self.advance_on_scale();
        } else if !self.keeps_path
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
        let members = if self.state.is_solved() { 0 } else { self.members };
        self.workspace.take_overflow();
        for member in first..members {
            self.report(&|| {
                format!("trying {}", engine.program.member_name(engine.member(member)))
            });
            if self.timed(Work::Member(member), |solver| solver.take_first(member))? > 0 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Applies the first instance of a member. Returns the number of steps made, 0 or 1.
    fn take_first(&mut self, member: usize) -> Result<u64, Halt> {
        let (engine, fuel) = (self.engine, self.fuel);
        if !self.keeps_path
            && let Some(targets) =
                engine.chain_targets(member, &self.state, fuel, self.workspace)?
        {
            let state = &self.state;
            let targets = targets.without(&engine.hopeless_targets(member, state, self.workspace));
            let found = engine.first_with_chain(
                member,
                targets.iter(),
                false,
                state,
                fuel,
                self.workspace,
            )?;
            self.check_fuel()?;
            return found.map_or(Ok(0), |target| self.eliminate(member, target).map(|()| 1));
        }
        let found = engine.first(member, &self.state, fuel, self.workspace)?;
        self.check_fuel()?;
        let Some(found) = found else { return Ok(0) };
        self.watch_step(&found)?;
        let applied = self.apply(member, &found.instance.conclusions);
        self.record(Step::Rule(found));
        applied.map(|()| 1)
    }

    /// Runs the members that are singles and come before all others. Returns how many they are.
    pub(super) fn close_singles(&mut self) -> Result<usize, Halt> {
        let singles = self.engine.leading_singles();
        let (count, slots) = (singles.count, singles.slots());
        if count <= self.members && self.engine.close_singles(&mut self.state, slots)? {
            self.rating = self.rating.max(self.engine.member(0).level);
        }
        Ok(count.min(self.members))
    }

    pub(super) fn apply(&mut self, member: usize, conclusions: &Conclusions) -> Result<(), Halt> {
        self.rating = self.rating.max(self.engine.member(member).level);
        Ok(self.engine.apply(&mut self.state, conclusions)?)
    }

    pub(super) fn eliminate(&mut self, member: usize, target: Label) -> Result<(), Halt> {
        self.rating = self.rating.max(self.engine.member(member).level);
        Ok(self.state.eliminate(self.engine.board(), target)?)
    }

    /// Adds a step to the path, if one is kept.
    #[inline]
    pub(super) fn record(&mut self, step: Step) {
        if self.keeps_path {
            self.steps.push(step);
        }
    }

    pub(super) fn check_fuel(&self) -> Result<(), Halt> {
        if self.fuel.is_out() { Err(Halt::OutOfFuel) } else { Ok(()) }
    }
}
