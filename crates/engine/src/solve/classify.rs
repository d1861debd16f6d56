//! Classifies a puzzle by the trial and error that it takes.

use super::{Options, Outcome, Solutions, Solver, Status, count_watched, net};
use crate::find::{Engine, Fault, Setup, Workspace};

/// Trials up to a depth, over the theory up to a level.
#[derive(Clone, Copy)]
pub struct Rung {
    pub depth: u32,
    pub max_level: Option<u32>,
}

/// Tries each rung in turn, each from where the last one got stuck. The rating is the position of
/// the rung that solves the puzzle. Each rung must find all that the one before does.
pub fn classify(
    engine: &Engine,
    ladder: impl Iterator<Item = Rung>,
    workspace: &mut Workspace,
    setup: &Setup,
    options: &Options,
) -> Result<Outcome, Fault> {
    let (mut state, loaded) = engine.load(setup);
    let mut truths = None;
    let counted = loaded.map(|()| match engine.quick_solutions(2, &state, workspace).as_deref() {
        Some([only]) => {
            truths = Some(only.clone());
            Solutions::One
        }
        Some([_, _]) => Solutions::Several,
        _ => count_watched(engine, &state, options.watch.as_ref()),
    });
    let mut status = match counted {
        Err(contradiction) => Status::Contradiction(contradiction),
        Ok(Solutions::None(slot)) => Status::NoSolution(slot),
        Ok(solutions) => Status::Stuck(solutions),
    };
    let (mut rating, mut fruitless, fuel) = (0, Vec::new(), options.fuel());
    for (position, Rung { depth, max_level }) in (0..).zip(ladder) {
        if !matches!(status, Status::Stuck(Solutions::One | Solutions::Unknown)) {
            break;
        }
        let options = Options { trials: depth, max_level, ..options.clone() };
        let mut solver = Solver::new(engine, workspace, state, &options, &fuel, false);
        (solver.fruitless, solver.truths) = (fruitless, truths);
        let outcome = solver.close(depth);
        status =
            solver.settle(outcome)?.unwrap_or(if fuel.is_out() { solver.limit() } else { status });
        rating = position;
        if let Status::Contradiction(_) = status {
            let outcome = solver.into_outcome(status);
            return net::catch(engine, workspace, setup, &options, outcome);
        }
        (state, fruitless, truths) = (solver.state, solver.fruitless, solver.truths);
    }
    let solver = Solver::new(engine, workspace, state, options, &fuel, false);
    Ok(Outcome { rating, ..solver.into_outcome(status) })
}
