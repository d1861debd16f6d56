//! `invent`

use super::Outcome;
use crate::invent::{Mining, Options, Status};
use crate::shells::cli::arguments::Invent;
use crate::shells::cli::terminal::{self, tell};
use crate::shells::cli::{Exit, Failure, Output, sources};

pub fn run(arguments: Invent, output: &mut Output) -> Outcome {
    let Invent { puzzle, conclusion, puzzles, count, seed, threads, theory, kind, picture } =
        arguments;
    if puzzles.is_some() && output.draws() {
        return Err(Failure::Message(
            "to draw mined rules, save them and run `sudolog catalogue` on the file".to_owned(),
        ));
    }
    let rules = kind.apply(theory.loader()).threads(threads.jobs()).load()?;
    let source = sources::puzzle(puzzles.as_ref().or(puzzle.as_ref()).map_or("-", String::as_str))?;
    terminal::stop_on_interrupt();
    let invention = match puzzles {
        Some(_) => rules.mine(source, &Mining { count, seed })?,
        None => rules.invent(source, &Options { conclusion, film: output.draws() })?,
    };
    match &invention.film {
        Some(film) => output.film(film, &picture)?,
        None if output.is_json() => output.json(&invention)?,
        // A message must not end up in the file to which the rules were to go.
        None if invention.rules.is_empty() => tell(&invention.message),
        None => output.text(&invention)?,
    }
    Ok(match invention.status {
        Status::Invented => Exit::Success,
        Status::Limit => Exit::Undecided,
        Status::Solved | Status::Contradiction | Status::Ambiguous => Exit::Negative,
    })
}
