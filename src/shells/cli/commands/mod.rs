//! One function for each command, grouped by what the command is about.

mod fmt;
mod invent;
mod manual;
mod players;
mod proofs;
mod puzzles;
mod rate;
mod rule_files;
mod servers;

use super::arguments::Command;
use super::{Exit, Failure, Output};

type Outcome = Result<Exit, Failure>;

pub(super) fn run(command: Command, output: &mut Output) -> Outcome {
    if !command.writes(output.format) {
        return Err(Failure::Message(output.format.misuse()));
    } else if command.picture().is_some_and(|own| own.step.is_some() || own.space.is_some())
        && !output.draws()
    {
        return Err(Failure::Message(
            "--step and --space are for --format svg and html".to_owned(),
        ));
    }
    match command {
        Command::Solve(arguments) => puzzles::solve(arguments, output),
        Command::Match(arguments) => puzzles::matches(arguments, output),
        Command::Why(arguments) => puzzles::why(arguments, output),
        Command::Query(arguments) => puzzles::query(arguments, output),
        Command::Show(arguments) => puzzles::show(arguments, output),
        Command::Search(arguments) => puzzles::search(arguments, output),
        Command::Colour(arguments) => puzzles::colour(arguments, output),
        Command::Generate(arguments) => players::generate(arguments, output),
        Command::Hint(arguments) => players::hint(arguments, output),
        Command::Rate(arguments) => rate::run(arguments, output),
        Command::Check(arguments) => rule_files::check(arguments, output),
        Command::Test(arguments) => rule_files::test(arguments, output),
        Command::List(arguments) => rule_files::list(arguments, output),
        Command::Catalogue(arguments) => rule_files::catalogue(arguments, output),
        Command::Expand(arguments) => rule_files::expand(arguments, output),
        Command::Plan(arguments) => rule_files::plan(arguments, output),
        Command::Fmt(arguments) => fmt::run(arguments, output),
        Command::Prove(arguments) => proofs::prove(arguments, output),
        Command::Verify(arguments) => proofs::verify(arguments, output),
        Command::Compare(arguments) => proofs::compare(arguments, output),
        Command::Analyze(arguments) => proofs::analyze(arguments, output),
        Command::Invent(arguments) => invent::run(arguments, output),
        Command::Lsp { .. } => servers::lsp(),
        Command::Studio(arguments) => servers::studio(arguments, output),
        Command::Completions { shell } => manual::completions(shell, output),
        Command::Man(arguments) => manual::man(arguments, output),
    }
}

/// Success, unless the answer is "no".
fn negative_if(is_negative: bool) -> Exit {
    if is_negative { Exit::Negative } else { Exit::Success }
}
