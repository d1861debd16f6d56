//! `sudolog match`

use super::arguments::Match;
use super::outcome::{step_json, uniqueness_warning};
use super::{Context, Exit, Failure, Output, rules, tell, watch};
use crate::board::State;
use crate::engine::{Engine, MAX_MATCHES, Setup, Workspace};
use crate::logic::Fuel;
use crate::notation::{self, step_text};
use serde_json::json;

pub(super) fn run(arguments: Match, output: &mut Output) -> Result<Exit, Failure> {
    let options = &arguments.rules;
    let mut checker = Context::load(&options.files, &arguments.kind)?;
    let entries = rules::entries(&mut checker, "the list", Some(&arguments.list))?;
    let setup = checker.read(&arguments.puzzle)?;
    let engine = rules::engine(&checker, &entries, options)?;

    let Some(state) = consistent_state(&engine, &setup, "steps", output)? else {
        return Ok(Exit::Negative);
    };
    if options.assume_unique {
        uniqueness_warning(&engine, &setup).inspect(|warning| tell(warning));
    }
    let fuel = Fuel::watched(options.budget(), watch::attended(options, watch::all_cores()).watch);
    if arguments.reference
        && engine
            .selection
            .members
            .iter()
            .any(|member| checker.program[member.rule].body.zt.is_some())
    {
        return Err(Failure::Message("the reference evaluator checks given zt-whips and zt-braids, but does not search for them".to_owned()));
    }
    let (steps, is_complete) = if arguments.reference {
        engine.reference_matches(&state, &fuel)
    } else {
        engine
            .matches(&state, &fuel, &mut Workspace::default())
            .map_err(|fault| rules::faulty(&engine, fault))?
    };
    drop(fuel);
    if output.is_json() {
        let steps: Vec<_> = steps.iter().map(|step| step_json(&engine, step)).collect();
        output.line(json!({ "steps": steps, "complete": is_complete }))?;
    } else if steps.is_empty() && is_complete {
        tell("no instance in this state");
    } else {
        steps.iter().try_for_each(|step| output.line(step_text(&engine, step)))?;
    }
    Ok(completeness(is_complete))
}

/// The state of a puzzle. If it contradicts itself, says so with an empty `list`.
pub(super) fn consistent_state(
    engine: &Engine,
    setup: &Setup,
    list: &str,
    output: &mut Output,
) -> Result<Option<State>, Failure> {
    let (state, loaded) = engine.load(setup);
    let Err(contradiction) = loaded else { return Ok(Some(state)) };
    let message = format!(
        "contradiction: {}",
        notation::explain(engine.board(), Some(&state), contradiction)
    );
    if output.is_json() {
        output.line(json!({ list: [], "status": "contradiction", "message": message }))?;
    }
    tell(message);
    Ok(None)
}

pub(super) fn completeness(is_complete: bool) -> Exit {
    if is_complete {
        return Exit::Success;
    }
    tell(format_args!(
        "limit: the list stops at {MAX_MATCHES} results, at level 64 when the budget or the time is up, or on Ctrl-C; see --max-level and --budget"
    ));
    Exit::Undecided
}
