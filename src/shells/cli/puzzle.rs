//! Reads a PUZZLE argument: the puzzle's text, a file, or standard input.

use super::files::read_text;
use super::{Context, Failure};
use sudolog_engine::Setup;
use sudolog_formats::input::{self, maps};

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

/// The puzzle's board is the one in use from then on.
pub fn read(context: &mut Context, argument: &str) -> Result<Setup, Failure> {
    let (name, text) = text(argument)?;
    context.read(name, &text)
}

/// Whether the argument is a puzzle itself, or a try at one, rather than a path.
pub fn is_text(argument: &str) -> bool {
    let cells = argument.chars().filter(|c| c.is_ascii_digit() || ".*_-".contains(*c)).count();
    !std::path::Path::new(argument).exists()
        && (cells * 2 > argument.len() && !argument.contains('/')
            || cells > 60
            || argument.contains(": ")
            || maps::is_one_line(argument)
            || input::is_game(argument)
            || argument.contains('\n'))
}
