//! Quotes the lines of a text that a message is about, with the places underlined.

use crate::wording::printable;
use ariadne::{Color, Config, IndexType, Label, Report, ReportKind};
use std::ops::Range;
use sudolog_language::syntax::{Diagnostic, Sources, Span};

const MAX_RENDERED: usize = 200;
/// A longer line is not quoted.
const MAX_LINE: usize = 1_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Plain,
    Coloured,
}

/// A remark on some places in the sources.
struct Excerpt<'a> {
    kind: ReportKind<'a>,
    colour: Color,
    code: Option<String>,
    message: &'a str,
    /// The first is the main one.
    labels: Vec<(Span, &'a str)>,
    help: Option<&'a String>,
}

pub fn of_diagnostics(sources: &Sources, diagnostics: &[Diagnostic], style: Style) -> String {
    let excerpts = diagnostics.iter().take(MAX_RENDERED).map(|diagnostic| {
        let (kind, colour) = if diagnostic.is_error() {
            (ReportKind::Error, Color::Red)
        } else {
            (ReportKind::Warning, Color::Yellow)
        };
        let main = (diagnostic.span, diagnostic.label.as_deref().unwrap_or("here"));
        let related = diagnostic.related.iter().map(|(span, label)| (*span, &**label));
        Excerpt {
            kind,
            colour,
            code: Some(diagnostic.code.name()),
            message: &diagnostic.message,
            labels: [main].into_iter().chain(related).collect(),
            help: diagnostic.help.as_ref(),
        }
    });
    let mut text = quote(sources, excerpts.collect(), style);
    if diagnostics.len() > MAX_RENDERED {
        let more = diagnostics.len() - MAX_RENDERED;
        text += &format!("… and {more} more; `--format json` lists them all");
    }
    text.trim_end().to_owned()
}

/// Underlines places that are no mistakes. There must be at least one.
pub fn underline(
    sources: &Sources,
    heading: &str,
    message: &str,
    labels: Vec<(Span, &str)>,
    style: Style,
) -> String {
    // A custom kind would be coloured even where nothing else is.
    let (kind, colour) = (ReportKind::Advice, Color::Red);
    let excerpt = Excerpt { kind, colour, code: None, message, labels, help: None };
    quote(sources, vec![excerpt], style).replacen("Advice", heading, 1)
}

fn quote(sources: &Sources, excerpts: Vec<Excerpt>, style: Style) -> String {
    let labels = excerpts.iter().flat_map(|excerpt| &excerpt.labels);
    let files: std::collections::BTreeSet<_> = labels.map(|(span, _)| span.file).collect();
    let name = |file| printable(sources.name(file));
    let mut cache =
        ariadne::sources(files.into_iter().map(|file| (name(file), printable(sources.text(file)))));
    let place = |span: Span| -> (String, Range<usize>) { (name(span.file), span.start..span.end) };
    let config =
        Config::new().with_index_type(IndexType::Byte).with_color(style == Style::Coloured);
    let mut text = Vec::new();
    for Excerpt { kind, colour, code, message, labels, help } in excerpts {
        let (main, message) = (labels[0].0, printable(message));
        if labels.iter().any(|(span, _)| is_on_long_line(sources, *span)) {
            let ((line, column), file) = (sources.line_and_column(main), name(main.file));
            let code = code.map(|code| format!("[{code}] ")).unwrap_or_default();
            text.extend(format!("{code}{kind}: {message}\n  at {file}:{line}:{column}\n").bytes());
            continue;
        }
        let label = |&(span, label): &(Span, &str)| {
            // In the order of the file, so that one excerpt shows them all.
            Label::new(place(span))
                .with_message(printable(label))
                .with_color(if span == main { colour } else { Color::Blue })
                .with_order(if span.file == main.file { span.start as i32 } else { i32::MAX })
        };
        let mut report = Report::build(kind, place(main))
            .with_config(config)
            .with_message(message)
            .with_labels(labels.iter().map(label));
        if let Some(code) = code {
            report = report.with_code(code);
        }
        report.with_helps(help.map(|help| printable(help)));
        report.finish().write(&mut cache, &mut text).expect("writing to memory succeeds");
    }
    String::from_utf8_lossy(&text).into_owned()
}

fn is_on_long_line(sources: &Sources, span: Span) -> bool {
    let text = sources.text(span.file);
    let start = text[..span.start].rfind('\n').unwrap_or(0);
    let end = text[span.end..].find('\n').map_or(text.len(), |newline| span.end + newline);
    text.is_empty() || text[start..end].lines().any(|line| line.len() > MAX_LINE)
}
