//! `sudolog query`

use super::arguments::Query;
use super::matches::{completeness, consistent_state};
use super::{Exit, Failure, Output, load, puzzle, rules, tell, watch};
use serde_json::{Map, Value, json};
use sudolog_engine::{Found, Matches, Workspace};
use sudolog_formats::notation::binding;
use sudolog_language::logic::{Entry, Listed};

pub(super) fn run(
    Query { formula, puzzle, rules: options, kind }: Query,
    output: &mut Output,
) -> Result<Exit, Failure> {
    let mut context = load(&options.files, &kind)?;
    let setup = puzzle::read(&mut context, &puzzle)?;
    let regions = context.layout.geometry.names.clone();
    let query = context
        .query(&formula, &regions)
        .map_err(|diagnostics| Failure::of(&context.program.sources, &diagnostics))?;

    let entry = Entry { span: context.program[query].span, ..Entry::whole(Listed::Rule(query)) };
    let engine = rules::engine(&context, &[entry], &options)?;
    let Some(state) = consistent_state(&engine, &setup, "bindings", output)? else {
        return Ok(Exit::Negative);
    };
    let found = engine.matches(&state, &watch::fuel(&options), &mut Workspace::default());
    let Matches { found, limit } = found.map_err(|fault| rules::faulty(&engine, fault))?;
    let is_complete = limit.is_none();
    let pattern = &context.program[query].body.pattern;
    if output.is_json() {
        let object = |found: &Found| {
            binding(&engine, found)
                .into_iter()
                .map(|(name, value)| (name, Value::from(value)))
                .collect()
        };
        let bindings: Vec<Map<String, Value>> = found.iter().map(object).collect();
        output.line(
            json!({ "holds": !found.is_empty(), "bindings": bindings, "complete": is_complete }),
        )?;
    } else if pattern.binders.is_empty()
        && (pattern.chains.is_empty() || found.is_empty())
        && is_complete
    {
        output.line(!found.is_empty())?;
    } else {
        for found in &found {
            let pairs: Vec<String> = binding(&engine, found)
                .into_iter()
                .map(|(name, value)| format!("{name} = {value}"))
                .collect();
            output.line(pairs.join(", "))?;
        }
        if found.is_empty() && is_complete {
            tell(
                "no binding makes it true in this state (names such as n1, r2 and c3 are \
                 constants unless declared)",
            );
        }
    }
    Ok(completeness(limit))
}
