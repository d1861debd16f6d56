//! Reads a PUZZLE argument: the puzzle's text, a file, or standard input.

use super::files::read_text;
use super::{Failure, tell};
use crate::input::maps::{self, Map};
use crate::input::{self, Mistake};
use crate::syntax::{Code, Diagnostic, Sources, Span};

const MAX_WARNINGS: usize = 20;

/// The name of the argument's source, and its text.
pub fn text(argument: &str) -> Result<(&str, String), Failure> {
    let (name, text) = match argument {
        "-" => ("standard input", read_text(Ok(std::io::stdin()), "standard input")),
        _ if is_text(argument) => {
            ("the puzzle", Ok(argument.replace("\r\n", "\n").replace('\r', "\n")))
        }
        path => (path, read_text(std::fs::File::open(path), path)),
    };
    Ok((name, text.map_err(Failure::Message)?))
}

pub fn refusal(name: &str, text: String, mistake: Mistake) -> Failure {
    let mut sources = Sources::default();
    let file = sources.add(name, text);
    Failure::of(&sources, &[located(&sources, sources.whole(file), mistake)])
}

pub fn warn(name: &str, map: &Map) {
    for (line, warning) in map.warnings.iter().take(MAX_WARNINGS) {
        tell(format_args!("{name}:{line}: warning: {warning}"));
    }
}

/// Whether the argument is a puzzle itself, or a try at one, rather than a path.
pub fn is_text(argument: &str) -> bool {
    let cells = argument.chars().filter(|c| c.is_ascii_digit() || ".*_-".contains(*c)).count();
    !std::path::Path::new(argument).exists()
        && (cells * 2 > argument.len() && !argument.contains('/')
            || cells > 60
            || argument.contains(": ")
            || maps::is_one_line(argument)
            || argument.contains('\n'))
}

/// Places a mistake in the text that `span` covers.
pub fn located(sources: &Sources, span: Span, mistake: Mistake) -> Diagnostic {
    let text = sources.slice(span);
    let line = input::lines(text).nth(mistake.line - 1).unwrap_or(&text[..0]);
    let start = line.as_ptr() as usize - text.as_ptr() as usize;
    let columns = if mistake.columns.is_empty() { 0..line.len() } else { mistake.columns };
    Diagnostic::new(
        Code::BadPuzzle,
        span.part(start + columns.start..start + columns.end),
        mistake.message,
    )
}
