//! `sudolog verify`

use super::arguments::{RuleOptions, Verify};
use super::outcome::uniqueness_warning;
use super::report::printable;
use super::{Exit, Failure, Output, load, puzzle, rules, tell};
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeSet;
use sudolog_engine::Engine;
use sudolog_formats::notation::{self, label_names};
use sudolog_language::logic::{Fuel, Selection};
use sudolog_prover::verify::{Names, Progress, Rejection, Statement, Verifier};

/// For one step.
const FUEL: u64 = 200_000_000;
const TOO_MUCH_WORK: &str =
    "this step is too much work to check; let its rule show more of its variables";

#[derive(Deserialize)]
struct JsonPath {
    steps: Vec<JsonStep>,
}

#[derive(Deserialize)]
struct JsonStep {
    text: String,
    rule: Option<String>,
    values: Option<BTreeSet<String>>,
    eliminations: Option<BTreeSet<String>>,
}

/// The first step that is not accepted.
struct Fault<'a> {
    /// Counted from 1.
    step: usize,
    statement: &'a Statement,
    /// `invalid`, `unread` or `undecided`.
    verdict: &'static str,
    message: String,
}

pub(super) fn run(
    Verify { puzzle, path, files, assume_unique, kind }: Verify,
    output: &mut Output,
) -> Result<Exit, Failure> {
    if puzzle == "-" && path == "-" {
        return Err(Failure::Message(
            "the puzzle and the path cannot both come from standard input".to_owned(),
        ));
    }
    let mut context = load(&files, &kind)?;
    let setup = puzzle::read(&mut context, &puzzle)?;
    let engine = rules::engine_for(&context, Selection::default(), &RuleOptions::default());

    let (name, text) = read_path(&path)?;
    if assume_unique {
        uniqueness_warning(&engine, &setup).inspect(|warning| tell(warning));
    }
    let fuel = Fuel::new(FUEL);
    let names = Names::new(&context);
    let verifier = Verifier::new(&names, &engine, assume_unique, &fuel);
    let steps = match text.trim_start().starts_with('{') && text.contains("\"steps\"") {
        true => json_steps(&text).map_err(|error| {
            Failure::Message(format!("`{name}` is not a path in JSON: {error}"))
        })?,
        false => {
            verifier.statements(&text).into_iter().map(|statement| (statement, None)).collect()
        }
    };
    if steps.is_empty() {
        tell(format_args!(
            "warning: there is no step in `{name}`; a step looks like `naked-single ==> r3c8=2`"
        ));
    }
    let (state, loaded) = engine.load(&setup);
    let mut progress = Progress { state, steps: 0, rating: 0, contradiction: loaded.err() };
    let error = (1..).zip(&steps).find_map(|(step, (statement, fields))| {
        fuel.refill(FUEL);
        let agrees = fields.as_ref().map_or(Ok(()), |fields| agrees(&engine, &verifier, fields));
        let checked = match agrees {
            Ok(()) => verifier.advance(&statement.text, &mut progress),
            Err(message) => Err(Rejection::Invalid(message)),
        };
        let (verdict, message) = match checked.err()? {
            _ if fuel.is_out() => ("undecided", TOO_MUCH_WORK.to_owned()),
            Rejection::Unread(message) => ("unread", message),
            Rejection::Invalid(message) => ("invalid", message),
        };
        Some(Fault { step, statement, verdict, message })
    });
    let is_solved =
        error.is_none() && progress.contradiction.is_none() && progress.state.is_solved();
    if output.is_json() {
        let error = error.as_ref().map(|fault| {
            json!({
                "line": fault.statement.line,
                "step": fault.step,
                "text": fault.statement.text,
                "verdict": fault.verdict,
                "message": fault.message,
            })
        });
        output.line(json!({
            "valid": error.is_none(),
            "solved": is_solved,
            "steps": progress.steps,
            "rating": progress.rating,
            "error": error,
        }))?;
    } else if let Some(Fault { step, statement, verdict, message }) = &error {
        let Statement { line, text } = statement;
        output.line(printable(&format!(
            "{verdict} at step {step}, {name}:{line}: {message}\n    {text}"
        )))?;
    } else {
        output.line(format_args!(
            "valid: {} step{} up to level {}, {}",
            progress.steps,
            if progress.steps == 1 { "" } else { "s" },
            progress.rating,
            ending(&engine, &progress)
        ))?;
    }
    Ok(match error {
        None => Exit::Success,
        Some(_) if fuel.is_out() => Exit::Undecided,
        Some(_) => Exit::Negative,
    })
}

/// Its name and its text.
fn read_path(argument: &str) -> Result<(&str, String), Failure> {
    let (name, text) = match argument {
        "-" => ("standard input", super::files::read_text(Ok(std::io::stdin()), "standard input")),
        _ if argument.contains("=>") && !std::path::Path::new(argument).exists() => {
            ("the path", Ok(argument.to_owned()))
        }
        file => (file, super::files::read_text(std::fs::File::open(file), file)),
    };
    Ok((name, text.map_err(Failure::Message)?))
}

fn json_steps(text: &str) -> serde_json::Result<Vec<(Statement, Option<JsonStep>)>> {
    let lines = (1..)
        .zip(text.lines())
        .flat_map(|(line, text)| text.matches("\"text\"").map(move |_| line));
    let steps = serde_json::from_str::<JsonPath>(text)?
        .steps
        .into_iter()
        .zip(lines.chain(std::iter::repeat(1)));
    Ok(steps
        .map(|(step, line)| (Statement { line, text: step.text.clone() }, Some(step)))
        .collect())
}

/// A program may read a step's fields rather than its text, so they must say the same.
fn agrees(engine: &Engine, verifier: &Verifier, step: &JsonStep) -> Result<(), String> {
    let claims = verifier.claims(&step.text)?;
    for (field, listed, asserts) in
        [("values", &step.values, true), ("eliminations", &step.eliminations, false)]
    {
        let labels = claims.iter().filter(|claim| claim.0 == asserts).map(|claim| claim.1);
        if listed.as_ref().is_some_and(|listed| {
            *listed != label_names(engine.board(), labels).into_iter().collect()
        }) {
            return Err(format!("the step's `{field}` are not those of its text"));
        }
    }
    match step.rule.as_deref().is_none_or(|rule| step.text.split([':', ' ']).next() == Some(rule)) {
        true => Ok(()),
        false => Err("the step's `rule` is not that of its text".to_owned()),
    }
}

fn ending(engine: &Engine, Progress { state, contradiction, .. }: &Progress) -> String {
    match contradiction {
        Some(end) => format!(
            "ending in a contradiction: {}",
            notation::explain(engine.board(), Some(state), *end)
        ),
        None if state.is_solved() => "and the puzzle is solved".to_owned(),
        None => format!("leaving {} open candidates", state.open().len()),
    }
}
