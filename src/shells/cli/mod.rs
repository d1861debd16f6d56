//! The command line: a thin shell that reads files, calls the stages, and prints.

mod analyze;
mod arguments;
mod check;
mod collection;
mod colour;
mod compare;
mod expand;
mod fmt;
mod generate;
mod list;
mod loading;
mod manual;
mod matches;
mod output;
mod plan;
mod profile;
mod prove;
mod puzzle;
mod query;
mod rate;
mod results;
mod search;
mod servers;
mod show;
mod solve;
mod test;
mod verify;
mod watch;
mod why;

use crate::workbench::{
    Context, Failure, STACK_BYTES, decode, files, outcome, report, rules, test_text,
};
use arguments::{Arguments, Command};
use loading::load;
use output::Output;
use std::io::{IsTerminal, Write};
use std::process::ExitCode;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Success = 0,
    Negative = 1,
    CannotRun = 2,
    Undecided = 3,
}

/// Whether a stream is a terminal whose user has not asked for plain text.
fn takes_colour(stream: impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Writes to standard error, whose being closed is no reason to stop.
fn tell(message: impl std::fmt::Display) {
    tell_rendered(report::printable(&message.to_string()));
}

/// The same for what has been made printable already, and may be in colour.
fn tell_rendered(message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

/// Without a number of jobs, one thread per core.
fn pool(jobs: Option<usize>) -> Result<rayon::ThreadPool, Failure> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0));
    let pool = builder.stack_size(STACK_BYTES / 4).build();
    pool.map_err(|error| Failure::Message(format!("cannot start the threads: {error}")))
}

/// Runs the `sudolog` command. It is there for the binary, and is no part of the API.
pub fn main() -> ExitCode {
    let arguments = Arguments::given();
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || run(arguments));
    match worker.map(|worker| worker.join()) {
        Ok(Ok(exit)) => ExitCode::from(exit as u8),
        Ok(Err(panic)) => std::panic::resume_unwind(panic),
        Err(error) => {
            tell(format_args!("error: cannot start a thread: {error}"));
            ExitCode::from(Exit::CannotRun as u8)
        }
    }
}

fn run(Arguments { format, command }: Arguments) -> Exit {
    report::use_colour(takes_colour(std::io::stderr()));
    let out = &mut Output::new(format);
    let result = match command {
        _ if !command.writes(format) => Err(Failure::Message(format.misuse())),
        _ if command.chooses_picture() && !out.draws() => {
            Err(Failure::Message("--step and --space are for --format svg and html".to_owned()))
        }
        Command::Why(arguments) => why::run(arguments, out),
        Command::Fmt(arguments) => fmt::run(arguments, out),
        Command::Lsp { .. } => servers::lsp(),
        Command::Studio(arguments) => servers::studio(arguments, out),
        Command::Completions { shell } => manual::completions(shell, out),
        Command::Man(arguments) => manual::man(arguments, out),
        Command::Plan(arguments) => plan::run(arguments, out),
        Command::Check(arguments) => check::run(arguments, out),
        Command::Solve(arguments) => solve::run(arguments, out),
        Command::Match(arguments) => matches::run(arguments, out),
        Command::Rate(arguments) => rate::run(arguments, out),
        Command::Search(arguments) => search::run(arguments, out),
        Command::Prove(arguments) => prove::run(arguments, out),
        Command::Verify(arguments) => verify::run(arguments, out),
        Command::Compare(arguments) => compare::run(arguments, out),
        Command::Analyze(arguments) => analyze::run(arguments, out),
        Command::Colour(arguments) => colour::run(arguments, out),
        Command::Test(arguments) => test::run(arguments, out),
        Command::Query(arguments) => query::run(arguments, out),
        Command::Expand(arguments) => expand::run(arguments, out),
        Command::Show(arguments) => show::run(arguments, out),
        Command::List(arguments) => list::run(arguments, out),
        Command::Generate(arguments) => generate::run(arguments, out),
    };
    let flushed = result.and_then(|exit| out.flush().map(|()| exit));
    flushed.unwrap_or_else(|failure| out.announce(failure))
}
