//! `sudolog test`

use super::arguments::{Files, RuleOptions};
use super::outcome::limit_text;
use super::report::printable;
use super::{Context, Exit, Failure, Output, load, rules};
use crate::workbench::faults::read_test;
use serde_json::json;
use std::collections::BTreeSet;
use sudolog_engine::{Engine, Matches, Workspace};
use sudolog_formats::notation::{self, conclusion, grid, step_text};
use sudolog_language::board::{Label, State};
use sudolog_language::logic::{Expectation, Fuel, MAX_LEVEL, Test};
use sudolog_language::syntax::Span;

type Conclusion = (bool, Label);

/// One way in which a test failed.
struct Miss {
    span: Span,
    message: String,
    /// The steps that matter, and the grid.
    details: String,
}

pub(super) fn run(Files { files }: Files, output: &mut Output) -> Result<Exit, Failure> {
    let context = load(&files, &Default::default())?;
    let sources = &context.program.sources;
    let place =
        |span: Span| format!("{}:{}", sources.name(span.file), sources.line_and_column(span).0);
    let (mut results, mut failed) = (Vec::new(), 0);
    for test in context.loaded_tests() {
        let misses = run_test(&context, test)?;
        failed += usize::from(!misses.is_empty());
        let failures: Vec<_> = misses
            .iter()
            .map(|miss| {
                json!({
                    "line": sources.line_and_column(miss.span).0,
                    "message": miss.message,
                })
            })
            .collect();
        let (file, line) =
            (sources.name(test.title.span.file), sources.line_and_column(test.title.span).0);
        results.push(json!({
            "name": test.title.text,
            "file": file,
            "line": line,
            "passed": misses.is_empty(),
            "failures": failures,
        }));
        if !output.is_json() {
            output.line(printable(&format!(
                "{} {}",
                if misses.is_empty() { "ok    " } else { "FAILED" },
                test.title.text
            )))?;
            for Miss { span, message, details } in misses {
                output.line(format_args!("  {}: {message}", place(span)))?;
                details.lines().try_for_each(|line| output.line(format_args!("    {line}")))?;
            }
        }
    }
    let passed = results.len() - failed;
    if output.is_json() {
        output.line(json!({ "tests": results, "passed": passed, "failed": failed }))?;
    } else if results.is_empty() {
        output.line("no tests in these files")?;
    } else {
        output.line(format_args!("{passed} passed, {failed} failed"))?;
    }
    Ok(if failed == 0 { Exit::Success } else { Exit::Negative })
}

fn run_test(context: &Context, test: &Test) -> Result<Vec<Miss>, Failure> {
    let mut options = RuleOptions { assume_unique: true, ..RuleOptions::default() };
    let (layout, setup, expected) = match read_test(context, test) {
        Ok(read) => read,
        Err(mistake) => {
            return Ok(vec![Miss {
                span: mistake.span,
                message: mistake.message,
                details: String::new(),
            }]);
        }
    };
    let loader = rules::engine_on(context, &layout, Default::default(), &options);
    let (state, loaded) = loader.load(&setup);
    if let Err(contradiction) = loaded {
        let message = format!(
            "the state contradicts itself: {}",
            notation::explain(loader.board(), Some(&state), contradiction)
        );
        return Ok(vec![Miss { span: test.state.span, message, details: String::new() }]);
    }
    let mut misses = Vec::new();
    for (expectation, expected) in test.expectations.iter().zip(expected) {
        let listed = context.program.listed_rules(&expectation.entries);
        options.assume_unique =
            listed.iter().all(|(rule, _)| !context.program[*rule].body.keeps_one);
        let selection =
            rules::selection(context, &layout, &expectation.entries, &options, MAX_LEVEL as u32)?;
        misses.extend(compare(
            &rules::engine_on(context, &layout, selection, &options),
            &state,
            expectation,
            &expected,
            options.budget(),
        )?);
    }
    Ok(misses)
}

fn compare(
    engine: &Engine,
    state: &State,
    expectation: &Expectation,
    expected: &BTreeSet<Conclusion>,
    budget: u64,
) -> Result<Option<Miss>, Failure> {
    let found = engine.matches(state, &Fuel::new(budget), &mut Workspace::default());
    let Matches { found: steps, limit } = found.map_err(|fault| rules::faulty(engine, fault))?;
    let reached: BTreeSet<Conclusion> =
        steps.iter().flat_map(|step| step.instance.conclusions.iter()).collect();
    let mut problems = Vec::new();
    let mut list = |what: &str, conclusions: BTreeSet<Conclusion>| {
        let texts: Vec<String> = conclusions
            .into_iter()
            .map(|(asserts, label)| conclusion(engine.board(), asserts, label))
            .collect();
        problems.extend((!texts.is_empty()).then(|| format!("{what}: {}", texts.join(", "))));
    };
    match expectation.never {
        true => list("reached, but must not be", expected & &reached),
        false => list("not reached", expected - &reached),
    }
    if expectation.exact {
        list("reached, but not expected", &reached - expected);
    }
    if let Some(limit) = limit
        && (expectation.exact || expectation.never || !problems.is_empty())
    {
        problems.push(format!("the search was cut short: {}", limit_text(limit)));
    }
    let shown: String = steps.iter().take(10).map(|step| step_text(engine, step) + "\n").collect();
    let details = if shown.is_empty() { "no instance in this state\n".to_owned() } else { shown }
        + &grid::pencil_marks(engine.board(), state);
    Ok((!problems.is_empty()).then(|| Miss {
        span: expectation.span,
        message: problems.join("; "),
        details,
    }))
}
