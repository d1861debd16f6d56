//! The command line. It turns arguments into a call of the library, prints the result, and chooses
//! the exit status.

mod arguments;
mod commands;
mod output;
mod sources;
mod terminal;

use crate::wording::reason;
use arguments::Arguments;
use output::Output;
use std::process::ExitCode;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Success = 0,
    Negative = 1,
    CannotRun = 2,
    Undecided = 3,
}

/// Why a command cannot run.
enum Failure {
    Call(crate::Error),
    Message(String),
    Output(std::io::Error),
}

/// Runs the `sudolog` command. It is there for the binary, and is no part of the API.
pub fn main() -> ExitCode {
    let Arguments { format, command } = Arguments::given();
    let output = &mut Output::new(format);
    let result = commands::run(command, output).and_then(|exit| output.flush().map(|()| exit));
    ExitCode::from(result.unwrap_or_else(|failure| output.announce(failure)) as u8)
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Failure {
        Failure::Call(error)
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Failure {
        Failure::Output(error)
    }
}

impl Failure {
    fn diagnostics(&self) -> Option<&crate::Diagnostics> {
        match self {
            Failure::Call(error) => error.diagnostics(),
            _ => None,
        }
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Failure::Call(error) => error.fmt(f),
            Failure::Message(message) => f.write_str(message),
            Failure::Output(error) => write!(f, "cannot write the output: {}", reason(error)),
        }
    }
}

/// In the form of the library's errors.
impl serde::Serialize for Failure {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Failure::Call(error) => error.serialize(serializer),
            _ => serializer.collect_map([("error", self.to_string())]),
        }
    }
}
