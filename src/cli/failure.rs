//! Exit statuses, and the reasons why a command cannot run.

use super::{Output, report, tell};
use crate::syntax::{Diagnostic, Sources};
use serde_json::{Value, json};
use std::io::{ErrorKind, Write};

#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Success = 0,
    Negative = 1,
    CannotRun = 2,
    Undecided = 3,
}

pub enum Failure {
    Message(String),
    /// Rendered already, since their sources may not outlive the command.
    Diagnostics {
        summary: String,
        text: String,
        json: Vec<Value>,
    },
    Output(std::io::Error),
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Failure {
        Failure::Output(error)
    }
}

impl Failure {
    pub fn of(sources: &Sources, diagnostics: &[Diagnostic]) -> Failure {
        Failure::Diagnostics {
            summary: diagnostics
                .iter()
                .find(|diagnostic| diagnostic.is_error())
                .map(|first| first.message.clone())
                .unwrap_or_default(),
            text: report::render(sources, diagnostics),
            json: diagnostics.iter().map(|diagnostic| report::json(sources, diagnostic)).collect(),
        }
    }

    pub(super) fn announce(self, output: &mut Output) -> Exit {
        let (text, json) = match self {
            // The reader has what it wanted, as with `| head`.
            Failure::Output(error) if error.kind() == ErrorKind::BrokenPipe => {
                return Exit::Success;
            }
            Failure::Output(error) => (format!("error: cannot write the output: {error}"), None),
            Failure::Message(message) => {
                (format!("error: {message}"), Some(json!({ "error": message })))
            }
            Failure::Diagnostics { summary, text, json } => {
                (text, Some(json!({ "error": summary, "diagnostics": json })))
            }
        };
        if let Some(json) = json.filter(|_| output.is_json()) {
            let _ = output.line(json);
        }
        let _ = output.sink.flush();
        tell(text.trim_end());
        Exit::CannotRun
    }
}
