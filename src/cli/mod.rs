//! The command line: a thin shell that reads files, calls the stages, and prints.

mod analyze;
mod arguments;
mod check;
mod collection;
mod colour;
mod compare;
mod context;
mod decode;
mod expand;
mod failure;
mod files;
mod generate;
mod list;
mod matches;
mod outcome;
mod plan;
mod profile;
mod prove;
mod puzzle;
mod query;
mod rate;
mod report;
mod results;
mod rules;
mod search;
mod show;
mod solve;
mod test;
mod test_text;
mod verify;
mod watch;

use arguments::{Arguments, Command, Format};
use clap::Parser;
use context::Context;
use failure::{Exit, Failure};
use std::io::{BufWriter, Write};
use std::process::ExitCode;

/// Formulas may nest deeply, and every stage recurses over them.
const STACK_BYTES: usize = 256 << 20;

/// Where a command's results go.
struct Output {
    format: Format,
    sink: BufWriter<std::io::Stdout>,
}

impl Output {
    fn is_json(&self) -> bool {
        self.format == Format::Json
    }

    fn text(&mut self, text: impl std::fmt::Display) -> Result<(), Failure> {
        Ok(write!(self.sink, "{text}")?)
    }

    fn flush(&mut self) -> Result<(), Failure> {
        Ok(self.sink.flush()?)
    }

    fn line(&mut self, line: impl std::fmt::Display) -> Result<(), Failure> {
        Ok(writeln!(self.sink, "{line}")?)
    }
}

/// Writes to standard error, whose being closed is no reason to stop.
fn tell(message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

/// Without a number of jobs, one thread per core.
fn pool(jobs: Option<usize>) -> Result<rayon::ThreadPool, Failure> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0));
    let pool = builder.stack_size(STACK_BYTES / 4).build();
    pool.map_err(|error| Failure::Message(format!("cannot start the threads: {error}")))
}

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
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
    let mut output = Output { format, sink: BufWriter::new(std::io::stdout()) };
    let out = &mut output;
    let result = match command {
        _ if !command.writes(format) => Err(Failure::Message(format.misuse())),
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
    let flushed = result.and_then(|exit| Ok(out.sink.flush().map(|()| exit)?));
    flushed.unwrap_or_else(|failure| failure.announce(out))
}
