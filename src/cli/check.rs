//! `sudolog check`

use super::arguments::{Files, Rules};
use super::context::{example_layout, form_of};
use super::test::read_test;
use super::{Exit, Failure, Output, report, rules, tell};
use crate::check::Checker;
use crate::syntax::{Code, Diagnostic};
use serde_json::json;

/// Of a rule with indices, so many instances are planned, the simplest ones.
const INSTANCES_PLANNED: usize = 4;

pub(super) fn run(Files { files }: Files, output: &mut Output) -> Result<Exit, Failure> {
    let (checker, unreadable) = rules::load_leniently(&files);
    if unreadable.len() == files.len() {
        return Err(Failure::Message(unreadable.join("\nerror: ")));
    }
    let mut diagnostics = checker.diagnostics.clone();
    if !checker.has_errors() {
        diagnostics.extend(planning_faults(&checker));
    }
    let sources = &checker.program.sources;
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    if output.is_json() {
        let diagnostics: Vec<_> =
            diagnostics.iter().map(|diagnostic| report::json(sources, diagnostic)).collect();
        output.line(json!({ "diagnostics": diagnostics }))?;
    } else {
        if !diagnostics.is_empty() {
            tell(report::render(sources, &diagnostics).trim_end());
        }
        let count = |count: usize, what: &str| {
            format!("{count} {what}{}", if count == 1 { "" } else { "s" })
        };
        let rules = count(checker.loaded_rules().len(), "rule");
        output.line(format_args!(
            "{rules} checked: {}, {}",
            count(errors, "error"),
            count(diagnostics.len() - errors, "warning")
        ))?;
    }
    unreadable.iter().for_each(|message| tell(format_args!("error: {message}")));
    Ok(match errors {
        _ if !unreadable.is_empty() => Exit::CannotRun,
        0 => Exit::Success,
        _ => Exit::Negative,
    })
}

/// Finds the rules that are well formed, but too large to run, and the tests that cannot be read.
fn planning_faults(checker: &Checker) -> Vec<Diagnostic> {
    let program = &checker.program;
    let (mut selection, mut faults) = (crate::logic::Selection::default(), Vec::new());
    for rule in checker.loaded_rules() {
        match program.members_of(rule, &[], crate::logic::MAX_LEVEL as u32) {
            Ok(members) => selection.members.extend(members.into_iter().take(INSTANCES_PLANNED)),
            Err(fault) => faults.push(*fault),
        }
    }
    let layouts = program.kinds.iter().map(|kind| (kind, example_layout(kind, form_of(kind))));
    let (mut sudoku, name) = (None, program[checker.sudoku()].span);
    for (kind, layout) in layouts {
        match layout {
            Ok(layout) if kind.span == name => sudoku = Some(layout.into()),
            Ok(_) => {}
            Err(message) => faults.push(
                Diagnostic::new(Code::BadKind, kind.name.span, message)
                    .help("`check` tries a kind on its `example`, or else on a 9×9 grid"),
            ),
        }
    }
    let engine = rules::engine_on(
        checker,
        &sudoku.expect("the library's kinds are right"),
        selection,
        &Rules::of(Vec::new()),
    );
    faults.extend(
        (0..engine.selection.members.len())
            .filter_map(|member| engine.prepare(member).err())
            .map(|fault| *fault),
    );
    faults.extend(
        checker
            .loaded_tests()
            .filter_map(|test| read_test(checker, test).err())
            .map(|fault| *fault),
    );
    faults.dedup_by_key(|fault| fault.span);
    faults
}
