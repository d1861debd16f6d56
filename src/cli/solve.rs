//! `sudolog solve`

use super::arguments::Solve;
use super::{Exit, Failure, Output, puzzle, rules, tell};
use crate::board::Sort;
use crate::engine::{Engine, Found, Setup, Workspace};
use crate::notation::{self, grid, label_names, step_text};
use crate::solve::{self, Outcome, Solutions, Status};
use serde_json::{Value, json};

pub(super) fn run(Solve { puzzle, theory }: Solve, output: &mut Output) -> Result<Exit, Failure> {
    let mut checker = rules::load(&theory.rules.files)?;
    let entries = rules::entries(&mut checker, "--theory", theory.list.as_deref())?;
    let engine = rules::engine(&checker, &entries, &theory.rules)?;
    let setup = puzzle::read(&puzzle)?;
    if theory.rules.assume_unique {
        uniqueness_warning(&engine, &setup).inspect(|warning| tell(warning));
    }
    let outcome = solve::solve(&engine, &mut Workspace::default(), &setup, theory.rules.budget());
    let outcome = outcome.map_err(|fault| rules::faulty(&engine, fault))?;
    let (board, is_solved) = (engine.board(), outcome.status == Status::Solved);
    if output.is_json() {
        output.line(json!({
            "status": status_name(outcome.status),
            "message": verdict(&engine, &outcome),
            "rating": outcome.rating,
            "steps": outcome.steps.iter().map(|step| step_json(&engine, step)).collect::<Vec<_>>(),
            "solution": is_solved.then(|| grid::line(board, &outcome.state)),
            "candidates": label_names(board, outcome.state.open().iter()),
        }))?;
    } else {
        outcome.steps.iter().try_for_each(|step| output.line(step_text(&engine, step)))?;
        output.line(format_args!(
            "{}{}",
            if outcome.steps.is_empty() { "" } else { "\n" },
            verdict(&engine, &outcome)
        ))?;
        if !matches!(outcome.status, Status::Contradiction(_)) {
            output.text(grid::pencil_marks(board, &outcome.state))?;
        }
        if is_solved {
            output.line(grid::line(board, &outcome.state))?;
        }
    }
    Ok(match outcome.status {
        Status::Solved => Exit::Success,
        Status::Limit => Exit::Undecided,
        _ => Exit::Negative,
    })
}

/// Why `--assume-unique` is unsafe, if it is. A missing candidate does not count as a clue.
pub fn uniqueness_warning(engine: &Engine, setup: &Setup) -> Option<&'static str> {
    let (state, loaded) = engine.load(&Setup { eliminated: Vec::new(), ..setup.clone() });
    (loaded.is_ok() && solve::count_solutions(engine, &state) == Solutions::Several).then_some(
        "warning: --assume-unique does not hold: the puzzle's values allow several solutions, \
         and uniqueness rules may discard them",
    )
}

pub fn step_json(engine: &Engine, step: &Found) -> Value {
    let (member, conclusions) = (engine.member(step.member), &step.instance.conclusions);
    json!({
        "rule": engine.program.member_name(member),
        "level": member.level,
        "text": step_text(engine, step),
        "values": label_names(engine.board(), conclusions.values.iter().copied()),
        "eliminations": label_names(engine.board(), conclusions.eliminations.iter().copied()),
    })
}

pub fn status_name(status: Status) -> &'static str {
    match status {
        Status::Solved => "solved",
        Status::Stuck(_) | Status::Abandoned => "stuck",
        Status::Contradiction(_) | Status::NoSolution(_) => "contradiction",
        Status::Limit => "limit",
    }
}

pub fn verdict(engine: &Engine, Outcome { status, rating, state, .. }: &Outcome) -> String {
    let open = state.open().len();
    match *status {
        Status::Solved => format!("solved, rating {rating}"),
        Status::Stuck(Solutions::Several) => {
            format!("stuck with {open} open candidates: the puzzle has several solutions")
        }
        Status::Abandoned => format!(
            "stuck with {open} open candidates: the puzzle has several solutions, so the search for longer patterns was cut short"
        ),
        Status::Stuck(_) => {
            format!("stuck with {open} open candidates: no rule of the theory applies")
        }
        Status::Contradiction(contradiction) => {
            format!("contradiction: {}", notation::explain(engine.board(), state, contradiction))
        }
        Status::NoSolution(slot) => {
            let slot = notation::name(engine.board(), Sort::Slot, slot);
            format!(
                "contradiction: the rules stop here, but a search shows that no candidate of {slot} leads to a solution"
            )
        }
        Status::Limit => format!(
            "limit: stopped with {open} open candidates, at the work budget (see --budget) or at level 64"
        ),
    }
}
