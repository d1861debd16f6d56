//! Renders diagnostics, as annotated source or as JSON.

use ariadne::{Color, Config, IndexType, Label, Report, ReportKind};
use serde_json::{Value, json};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use sudolog_language::syntax::{Diagnostic, Sources, Span};

const MAX_RENDERED: usize = 200;
/// A longer line is not quoted.
const MAX_LINE: usize = 1_000;

static HAS_COLOUR: AtomicBool = AtomicBool::new(false);

pub fn use_colour(has_colour: bool) {
    HAS_COLOUR.store(has_colour, Relaxed);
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

pub fn render(sources: &Sources, diagnostics: &[Diagnostic]) -> String {
    let excerpts = diagnostics.iter().take(MAX_RENDERED).map(|diagnostic| {
        let (kind, colour) = match diagnostic.is_error() {
            true => (ReportKind::Error, Color::Red),
            false => (ReportKind::Warning, Color::Yellow),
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
    let more = diagnostics.len().checked_sub(MAX_RENDERED).filter(|more| *more > 0);
    let more = more.map(|more| format!("… and {more} more; `--format json` lists them all\n"));
    quote(sources, excerpts.collect()) + &more.unwrap_or_default()
}

/// Underlines places that are no mistakes. There must be at least one.
pub fn underline(
    sources: &Sources,
    heading: &str,
    message: &str,
    labels: Vec<(Span, &str)>,
) -> String {
    // A custom kind would be coloured even where nothing else is.
    let (kind, colour) = (ReportKind::Advice, Color::Red);
    let excerpt = Excerpt { kind, colour, code: None, message, labels, help: None };
    quote(sources, vec![excerpt]).replacen("Advice", heading, 1)
}

fn quote(sources: &Sources, excerpts: Vec<Excerpt>) -> String {
    let labels = excerpts.iter().flat_map(|excerpt| &excerpt.labels);
    let files: std::collections::BTreeSet<_> = labels.map(|(span, _)| span.file).collect();
    let name = |file| printable(sources.name(file));
    let mut cache =
        ariadne::sources(files.into_iter().map(|file| (name(file), printable(sources.text(file)))));
    let place = |span: Span| -> (String, Range<usize>) { (name(span.file), span.start..span.end) };
    let config =
        Config::new().with_index_type(IndexType::Byte).with_color(HAS_COLOUR.load(Relaxed));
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
