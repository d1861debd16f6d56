//! Renders diagnostics, as annotated source or as JSON.

use crate::syntax::{Diagnostic, Sources, Span};
use ariadne::{Color, Config, IndexType, Label, Report, ReportKind};
use serde_json::{Value, json};
use std::io::IsTerminal;

const MAX_RENDERED: usize = 200;
/// A longer line is not quoted.
const MAX_LINE: usize = 1_000;

pub fn render(sources: &Sources, diagnostics: &[Diagnostic]) -> String {
    let has_colour = std::io::stderr().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let shown = &diagnostics[..diagnostics.len().min(MAX_RENDERED)];
    let mut files: Vec<_> = shown.iter().flat_map(spans).map(|span| span.file).collect();
    files.sort();
    files.dedup();
    let mut cache = ariadne::sources(
        files
            .into_iter()
            .map(|file| (sources.name(file).to_owned(), printable(sources.text(file)))),
    );
    let place = |span: Span| (sources.name(span.file).to_owned(), span.start..span.end);
    let mut text = Vec::new();
    for diagnostic in shown {
        let (kind, colour) = if diagnostic.is_error() {
            (ReportKind::Error, Color::Red)
        } else {
            (ReportKind::Warning, Color::Yellow)
        };
        if spans(diagnostic).any(|span| is_on_long_line(sources, span)) {
            let ((line, column), file) =
                (sources.line_and_column(diagnostic.span), sources.name(diagnostic.span.file));
            text.extend(
                format!(
                    "[{}] {kind}: {}\n  at {file}:{line}:{column}\n",
                    diagnostic.code.name(),
                    diagnostic.message
                )
                .bytes(),
            );
            continue;
        }
        // In the order of the file, so that one excerpt shows them all.
        let order = |span: Span| {
            if span.file == diagnostic.span.file { span.start as i32 } else { i32::MAX }
        };
        let main = Label::new(place(diagnostic.span))
            .with_message(diagnostic.label.as_deref().unwrap_or("here"))
            .with_color(colour)
            .with_order(order(diagnostic.span));
        let related = diagnostic.related.iter().map(|(span, label)| {
            Label::new(place(*span))
                .with_message(label)
                .with_color(Color::Blue)
                .with_order(order(*span))
        });
        let mut report = Report::build(kind, place(diagnostic.span))
            .with_config(Config::new().with_index_type(IndexType::Byte).with_color(has_colour))
            .with_code(diagnostic.code.name())
            .with_message(&diagnostic.message)
            .with_label(main)
            .with_labels(related);
        report.with_helps(&diagnostic.help);
        report.finish().write(&mut cache, &mut text).expect("writing to memory succeeds");
    }
    if diagnostics.len() > shown.len() {
        text.extend(
            format!(
                "… and {} more; `--format json` lists them all\n",
                diagnostics.len() - shown.len()
            )
            .bytes(),
        );
    }
    String::from_utf8_lossy(&text).into_owned()
}

pub fn json(sources: &Sources, diagnostic: &Diagnostic) -> Value {
    let (line, column) = sources.line_and_column(diagnostic.span);
    json!({
        "code": diagnostic.code.name(),
        "severity": if diagnostic.is_error() { "error" } else { "warning" },
        "message": diagnostic.message,
        "help": diagnostic.help,
        "file": sources.name(diagnostic.span.file),
        "line": line,
        "column": column,
    })
}

fn spans(diagnostic: &Diagnostic) -> impl Iterator<Item = Span> {
    std::iter::once(diagnostic.span).chain(diagnostic.related.iter().map(|(span, _)| *span))
}

fn is_on_long_line(sources: &Sources, span: Span) -> bool {
    let text = sources.text(span.file);
    let start = text[..span.start].rfind('\n').unwrap_or(0);
    let end = text[span.end..].find('\n').map_or(text.len(), |newline| span.end + newline);
    text.is_empty() || text[start..end].lines().any(|line| line.len() > MAX_LINE)
}

/// Keeps control characters from the terminal, and every other character at its byte offset.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_control() && !"\n\r\t".contains(c), "?")
        .replace(|c: char| c.is_control() && !c.is_ascii(), "¿")
}
