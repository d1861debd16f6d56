//! The calls that work on one puzzle.

use crate::arguments::required;
use crate::{Arguments, Failure, Reply};
use sudolog::hint::Stage;
use sudolog::{Rules, colour, hint, matches, search, show, solve, why};

type Outcome = Result<Reply, Failure>;

pub fn solve(rules: &Rules, mut arguments: Arguments) -> Outcome {
    let (puzzle, mut options) = (arguments.puzzle()?, solve::Options::default());
    options.trials = arguments.number("trials", 0..=solve::MAX_DEPTH.into())?.unwrap_or(0);
    options.as_braids = arguments.flag("as_braids")?;
    options.guess = arguments.flag("guess")?;
    options.fewest_steps = arguments.flag("fewest_steps")?;
    options.profile = arguments.flag("profile")?;
    options.film = arguments.flag("film")?;
    arguments.finish()?;
    let mut path = rules.solve_with(puzzle, &options)?;
    let film = path.film.take();
    Ok(Reply::of(&path, film))
}

pub fn matches(rules: &Rules, mut arguments: Arguments) -> Outcome {
    let (puzzle, mut options) = (arguments.puzzle()?, matches::Options::default());
    options.reference = arguments.flag("reference")?;
    options.film = arguments.flag("film")?;
    arguments.finish()?;
    super::rules::require_subject(rules)?;
    let mut found = rules.matches_with(puzzle, &options)?;
    let film = found.film.take();
    Ok(Reply::of(&found, film))
}

pub fn why(rules: &Rules, mut arguments: Arguments) -> Outcome {
    let (puzzle, mut options) = (arguments.puzzle()?, why::Options::default());
    options.conclusion = arguments.string("conclusion")?;
    options.after = arguments.list("after")?;
    options.film = arguments.flag("film")?;
    arguments.finish()?;
    super::rules::require_subject(rules)?;
    let mut answer = rules.why(puzzle, &options)?;
    let film = answer.film.take();
    Ok(Reply::of(&answer, film))
}

pub fn hint(rules: &Rules, mut arguments: Arguments) -> Outcome {
    let stages = [("technique", Stage::Technique), ("where", Stage::Where), ("step", Stage::Step)];
    let (puzzle, mut options) = (arguments.puzzle()?, hint::Options::default());
    options.state = arguments.input("state", "your grid")?;
    options.tell = arguments.choice("tell", &stages)?.unwrap_or_default();
    options.film = arguments.flag("film")?;
    arguments.finish()?;
    let mut hint = rules.hint(puzzle, &options)?;
    let film = hint.film.take();
    Ok(Reply::of(&hint, film))
}

pub fn verify(rules: &Rules, mut arguments: Arguments) -> Outcome {
    let puzzle = arguments.puzzle()?;
    let path = required("path", arguments.input("path", "the path"))?;
    arguments.finish()?;
    Ok(Reply::of(&rules.verify(puzzle, &path)?, None))
}

pub fn search(rules: &Rules, mut arguments: Arguments) -> Outcome {
    let (puzzle, mut options) = (arguments.puzzle()?, search::Options::default());
    let most = arguments.number("solutions", 1..=u64::MAX)?;
    let wants_all = arguments.flag("all")?;
    options.count_only = arguments.flag("count")?;
    options.solutions = most.unwrap_or(if wants_all || options.count_only { u64::MAX } else { 1 });
    arguments.finish()?;
    let found = rules.search(puzzle, &options)?;
    let reply = Reply::of(&found, None);
    Ok(Reply { text: [&found.solutions[..], &[reply.text]].concat().join("\n"), ..reply })
}

pub fn query(rules: &Rules, mut arguments: Arguments) -> Outcome {
    let formula = required("formula", arguments.string("formula"))?;
    let puzzle = arguments.puzzle()?;
    arguments.finish()?;
    Ok(Reply::of(&rules.query(&formula, puzzle)?, None))
}

pub fn show(rules: &Rules, mut arguments: Arguments) -> Outcome {
    let (puzzle, mut options) = (arguments.puzzle()?, show::Options::default());
    options.extended = arguments.flag("extended")?;
    options.film = arguments.flag("film")?;
    arguments.finish()?;
    let mut state = rules.show(puzzle, &options)?;
    let film = state.film.take();
    Ok(Reply::of(&state, film))
}

pub fn colour(rules: &Rules, mut arguments: Arguments) -> Outcome {
    let map = required("map", arguments.input("map", "the map"))?;
    let mut options = colour::Options::default();
    options.film = arguments.flag("film")?;
    arguments.finish()?;
    let mut colouring = rules.colour(map, &options)?;
    let film = colouring.film.take();
    Ok(Reply::of(&colouring, film))
}
