//! The safety net. If a puzzle has one solution, a step that contradicts it always ends in a
//! contradiction. Only then is the path made again, watched, so sound rules pay nothing for it.

use super::{
    Halt, Options, Outcome, PATIENCE, Solutions, Solver, Status, another_solution, count_solutions,
};
use crate::board::{BitSet, Mark};
use crate::engine::{Engine, Fault, Found, Setup, Workspace};

/// The outcome as it is, or else one that stops at the first wrong step.
pub(super) fn catch(
    engine: &Engine,
    workspace: &mut Workspace,
    setup: &Setup,
    options: &Options,
    outcome: Outcome,
) -> Result<Outcome, Fault> {
    if !matches!(outcome.status, Status::Contradiction(_) | Status::NoSolution(_)) {
        return Ok(outcome);
    }
    let (state, loaded) = engine.load(setup);
    if loaded.is_err() || count_solutions(engine, &state) != Solutions::One {
        return Ok(outcome);
    }
    let solution = another_solution(engine, &state, &BitSet::default());
    let fuel = options.fuel_up_to(PATIENCE);
    let mut solver = Solver::new(engine, workspace, state, options, &fuel, true);
    solver.solution = solution.as_ref();
    let status = solver.status()?;
    Ok(if matches!(status, Status::Unsound(..)) { solver.into_outcome(status) } else { outcome })
}

impl Solver<'_> {
    /// Halts if the step contradicts the solution, in a state that does not.
    pub(super) fn watch_step(&mut self, found: &Found) -> Result<(), Halt> {
        let Some(solution) =
            self.solution.filter(|solution| solution.is_subset(self.state.marked(Mark::Candidate)))
        else {
            return Ok(());
        };
        let Some((asserts, label)) = found
            .instance
            .conclusions
            .iter()
            .find(|&(asserts, label)| solution.contains(label) != asserts)
        else {
            return Ok(());
        };
        self.culprit = Some(found.clone());
        self.steps.push(super::Step::Rule(found.clone()));
        Err(Halt::Unsound(asserts, label))
    }
}
