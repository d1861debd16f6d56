//! Mistakes and warnings, each with its place in a text.

use super::excerpts::{self, Style};
use crate::Input;
use serde::Serialize;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use sudolog_language::syntax::{self, Sources, Span};

/// A list of mistakes and warnings. It displays as excerpts of the texts that they are in.
#[derive(Clone)]
pub struct Diagnostics {
    sources: Arc<Sources>,
    list: Vec<syntax::Diagnostic>,
}

/// One mistake or warning.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Its stable name, such as `sort-mismatch`. The manual's page on errors lists them.
    pub code: String,
    /// Whether it keeps the rules from running.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// What would mend it.
    pub help: Option<String>,
    /// Where it starts.
    #[serde(flatten)]
    pub place: Place,
}

/// How bad a diagnostic is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The rules cannot run.
    Error,
    /// They can.
    Warning,
}

/// A place in a text.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// The name of the text.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
}

impl Diagnostics {
    /// In the order of the texts.
    pub fn iter(&self) -> impl Iterator<Item = Diagnostic> {
        self.list.iter().map(|own| Diagnostic {
            code: own.code.name(),
            severity: Severity::of(own),
            message: own.message.clone(),
            help: own.help.clone(),
            place: Place::of(&self.sources, own.span),
        })
    }

    /// For each, in the same order: the bytes that it is about, if it is in this file.
    pub fn ranges_in(&self, file: &Input) -> impl Iterator<Item = Option<Range<usize>>> {
        self.list.iter().map(|syntax::Diagnostic { span, .. }| {
            let is_there = self.sources.name(span.file) == file.name
                && self.sources.text(span.file) == file.text;
            is_there.then_some(span.start..span.end)
        })
    }

    /// How many have that severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.list.iter().filter(|own| Severity::of(own) == severity).count()
    }

    /// Whether there is nothing to report.
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// What it displays, in a terminal's colours.
    pub fn coloured(&self) -> String {
        excerpts::of_diagnostics(&self.sources, &self.list, Style::Coloured)
    }

    pub(in crate::api) fn new(sources: &Sources, list: Vec<syntax::Diagnostic>) -> Diagnostics {
        Diagnostics { sources: Arc::new(sources.clone()), list }
    }
}

impl Severity {
    pub(in crate::api) fn of(diagnostic: &syntax::Diagnostic) -> Severity {
        if diagnostic.is_error() { Severity::Error } else { Severity::Warning }
    }
}

impl Place {
    pub(in crate::api) fn of(sources: &Sources, span: Span) -> Place {
        let (line, column) = sources.line_and_column(span);
        Place { file: sources.name(span.file).to_owned(), line, column }
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&excerpts::of_diagnostics(&self.sources, &self.list, Style::Plain))
    }
}

impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl Serialize for Diagnostics {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
