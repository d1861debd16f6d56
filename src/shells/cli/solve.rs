//! `sudolog solve`

use super::arguments::Solve;
use super::outcome::{Described, status_name, step_json, uniqueness_warning, verdict};
use super::{Exit, Failure, Output, load, loading, profile, puzzle, rules, tell, watch};
use crate::workbench::films;
use serde_json::json;
use sudolog_engine::Workspace;
use sudolog_engine::solve::{self, Options, Solutions, Status, Step};
use sudolog_formats::notation::{grid, label_names};

pub(super) fn run(
    Solve { puzzle, trials, as_braids, guess, work, theory, kind, picture }: Solve,
    output: &mut Output,
) -> Result<Exit, Failure> {
    let trials = trials.unwrap_or(as_braids.into());
    if as_braids && trials > 1 {
        let message = "--as-braids takes trials of depth 1; for a puzzle of depth 2, make them \
                       over braids, as with --theory 'B[..6]'";
        return Err(Failure::Message(message.to_owned()));
    }
    let mut context = load(&theory.rules.files, &kind)?;
    let list = theory.list.as_deref().or((trials > 0).then_some("singles"));
    let entries = rules::entries(&mut context, "--theory", list)?;
    let setup = puzzle::read(&mut context, &puzzle)?;
    let engine = rules::engine(&context, &entries, &theory.rules)?;

    if theory.rules.assume_unique {
        uniqueness_warning(&engine, &setup).inspect(|warning| tell(warning));
    }
    if trials > 0 {
        loading::warn_if_unused(&context, &theory, "singles");
        loading::warn_unless_confluent(&engine.selection);
    }
    let usage = work.profile.then(profile::start);
    let outcome = {
        let attended = watch::attended(&theory.rules, work.jobs());
        let options = Options { trials, as_braids, guess, profile: usage.clone(), ..attended };
        solve::solve(&engine, &mut Workspace::default(), &setup, &options)
            .map_err(|fault| rules::faulty(&engine, fault))?
    };
    let (board, is_solved) = (engine.board(), outcome.status == Status::Solved);
    let message = verdict(&engine, &outcome)
        + &match outcome.status {
            Status::Solved if outcome.steps.iter().any(|step| matches!(step, Step::Braid(_))) => {
                " at most, since braids made from trials are seldom the shortest".to_owned()
            }
            Status::Stuck(Solutions::One) if trials > 0 => {
                format!(", nor does any trial of depth {trials}")
            }
            _ => String::new(),
        };
    let steps: Vec<Described> =
        outcome.steps.iter().map(|step| Described::step(&engine, step)).collect();
    if output.is_json() {
        output.line(json!({
            "status": status_name(outcome.status),
            "message": message,
            "rating": outcome.rating,
            "depth": outcome.depth,
            "guesses": outcome.guesses,
            "steps": steps.iter().map(|step| step.json(&engine)).collect::<Vec<_>>(),
            "unsound": outcome.culprit.as_ref().map(|step| step_json(&engine, step)),
            "solution": is_solved.then(|| grid::line(board, &outcome.state)),
            "candidates": label_names(board, outcome.state.open().iter()),
            "profile": usage.as_deref().map(profile::json),
        }))?;
    } else if output.draws() {
        output.film(&films::path(&engine, &setup, &outcome, message), &picture)?;
    } else {
        steps.iter().try_for_each(|step| output.line(&step.text))?;
        output.line(format_args!("{}{}", if steps.is_empty() { "" } else { "\n" }, message))?;
        if !matches!(outcome.status, Status::Contradiction(_)) {
            output.text(grid::pencil_marks(board, &outcome.state))?;
        }
        if is_solved {
            output.line(grid::line(board, &outcome.state))?;
        }
    }
    if let Some(usage) = usage.filter(|_| !output.is_json()) {
        output.flush()?;
        tell(profile::table(&usage));
    }
    Ok(match outcome.status {
        Status::Solved => Exit::Success,
        Status::Limit(_) => Exit::Undecided,
        _ => Exit::Negative,
    })
}
