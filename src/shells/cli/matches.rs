//! `sudolog match`

use super::arguments::Match;
use super::outcome::{consistent, limit_text, step_json, uniqueness_warning};
use super::{Exit, Failure, Output, load, puzzle, rules, tell, watch};
use crate::workbench::films;
use serde_json::json;
use sudolog_engine::{Engine, Matches, Setup, Workspace};
use sudolog_formats::notation::step_text;
use sudolog_language::board::State;
use sudolog_language::logic::Limit;

pub(super) fn run(arguments: Match, output: &mut Output) -> Result<Exit, Failure> {
    let options = &arguments.rules;
    let mut context = load(&options.files, &arguments.kind)?;
    let entries = rules::entries(&mut context, "the list", Some(&arguments.list))?;
    let setup = puzzle::read(&mut context, &arguments.puzzle)?;
    let engine = rules::engine(&context, &entries, options)?;

    let Some(state) = consistent_state(&engine, &setup, "steps", output)? else {
        return Ok(Exit::Negative);
    };
    if options.assume_unique {
        uniqueness_warning(&engine, &setup).inspect(|warning| tell(warning));
    }
    let fuel = watch::fuel(options);
    if arguments.reference
        && engine
            .selection
            .members
            .iter()
            .any(|member| context.program[member.rule].body.zt.is_some())
    {
        return Err(Failure::Message(
            "the reference evaluator checks given zt-whips and zt-braids, but does not search for \
             them"
                .to_owned(),
        ));
    }
    let Matches { found: steps, limit } = if arguments.reference {
        engine.reference_matches(&state, &fuel)
    } else {
        engine
            .matches(&state, &fuel, &mut Workspace::default())
            .map_err(|fault| rules::faulty(&engine, fault))?
    };
    drop(fuel);
    if output.is_json() {
        let steps: Vec<_> = steps.iter().map(|step| step_json(&engine, step)).collect();
        output.line(json!({ "steps": steps, "complete": limit.is_none() }))?;
    } else if output.draws() {
        let film = films::matches(&engine, &state, &arguments.list, &steps, limit);
        output.film(&film, &arguments.picture)?;
    } else if steps.is_empty() && limit.is_none() {
        tell("no instance in this state");
    } else {
        steps.iter().try_for_each(|step| output.line(step_text(&engine, step)))?;
    }
    Ok(completeness(limit))
}

/// The state of a puzzle. If it contradicts itself, says so with an empty `list`.
pub(super) fn consistent_state(
    engine: &Engine,
    setup: &Setup,
    list: &str,
    output: &mut Output,
) -> Result<Option<State>, Failure> {
    let message = match consistent(engine, setup) {
        Ok(state) => return Ok(Some(state)),
        Err(message) => message,
    };
    if output.is_json() {
        output.line(json!({ list: [], "status": "contradiction", "message": message }))?;
    }
    tell(message);
    Ok(None)
}

pub(super) fn completeness(limit: Option<Limit>) -> Exit {
    let Some(limit) = limit else { return Exit::Success };
    tell(format_args!("limit: the list is not complete: {}", limit_text(limit)));
    Exit::Undecided
}
