//! Classifies a puzzle by the trial and error that it takes.

use super::{Options, Outcome, Solutions, Solver, Status, count_solutions};
use crate::engine::{Engine, Fault, Setup, Workspace};

/// Tries each engine and depth in turn, each from where the last one stuck, and returns the
/// position of the one that solves the puzzle as its rating. Each must include the one before.
pub fn classify(
    ladder: &[(&Engine, u32)],
    workspaces: &mut [Workspace],
    setup: &Setup,
    options: &Options,
) -> Result<Outcome, Fault> {
    let (mut state, loaded) = ladder[0].0.load(setup);
    let mut status = match loaded.map(|()| count_solutions(ladder[0].0, &state)) {
        Err(contradiction) => Status::Contradiction(contradiction),
        Ok(Solutions::None(slot)) => Status::NoSolution(slot),
        Ok(solutions) => Status::Stuck(solutions),
    };
    let (mut rating, mut budget) = (0, options.budget);
    for ((rung, &(engine, depth)), workspace) in (0..).zip(ladder).zip(workspaces) {
        if !matches!(status, Status::Stuck(Solutions::One | Solutions::Unknown)) {
            break;
        }
        let mut solver = Solver::new(engine, workspace, state, options, false);
        solver.fuel.refill(budget);
        let outcome = solver.close(depth);
        status = solver.settle(outcome)?.unwrap_or(if solver.fuel.is_out() {
            solver.limit()
        } else {
            status
        });
        (rating, budget) = (rung, solver.fuel.left());
        if let Status::Contradiction(_) = status {
            let outcome = solver.into_outcome(status);
            return super::net::catch(
                engine,
                workspace,
                setup,
                &Options { trials: depth, ..options.clone() },
                outcome,
            );
        }
        state = solver.state;
    }
    Ok(Outcome { status, rating, depth: 0, guesses: 0, steps: Vec::new(), culprit: None, state })
}
