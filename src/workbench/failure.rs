//! The reasons why something cannot run.

use super::report;
use serde_json::{Value, json};
use sudolog_language::syntax::{Diagnostic, Sources};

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

    pub fn json(&self) -> Value {
        match self {
            Failure::Diagnostics { summary, json, .. } => {
                json!({ "error": summary, "diagnostics": json })
            }
            _ => json!({ "error": self.to_string() }),
        }
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Failure::Message(message) => f.write_str(message),
            Failure::Diagnostics { text, .. } => f.write_str(text.trim_end()),
            Failure::Output(error) => {
                write!(f, "cannot write the output: {}", super::files::reason(error))
            }
        }
    }
}
