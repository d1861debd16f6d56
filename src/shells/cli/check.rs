//! `sudolog check`

use super::arguments::Files;
use super::loading::load_leniently;
use super::{Exit, Failure, Output, report, tell, tell_rendered};
use crate::workbench::faults;
use serde_json::json;

pub(super) fn run(Files { files }: Files, output: &mut Output) -> Result<Exit, Failure> {
    let (checker, unreadable) = load_leniently(&files);
    if unreadable.len() == files.len() {
        return Err(Failure::Message(unreadable.join("\nerror: ")));
    }
    let diagnostics = faults::all(&checker);
    let sources = &checker.program.sources;
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    if output.is_json() {
        let diagnostics: Vec<_> =
            diagnostics.iter().map(|diagnostic| report::json(sources, diagnostic)).collect();
        output.line(json!({ "diagnostics": diagnostics }))?;
    } else {
        if !diagnostics.is_empty() {
            tell_rendered(report::render(sources, &diagnostics).trim_end());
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
