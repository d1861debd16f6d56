//! `invent`, `mine` and `subsumed`

use crate::arguments::required;
use crate::{Arguments, Failure, Reply};
use sudolog::Rules;
use sudolog::invent::{Mining, Options};

type Outcome = Result<Reply, Failure>;

pub fn invent(rules: &Rules, mut arguments: Arguments) -> Outcome {
    let (puzzle, mut options) = (arguments.puzzle()?, Options::default());
    options.conclusion = arguments.string("conclusion")?;
    options.film = arguments.flag("film")?;
    arguments.finish()?;
    let mut invention = rules.invent(puzzle, &options)?;
    let film = invention.film.take();
    Ok(Reply::of(&invention, film))
}

pub fn mine(rules: &Rules, mut arguments: Arguments) -> Outcome {
    let puzzles = required("puzzles", arguments.input("puzzles", "the puzzles"))?;
    let mut options = Mining::default();
    options.count = arguments.number("count", 1..=100)?.unwrap_or(options.count);
    options.seed = arguments.number("seed", 0..=u64::MAX)?.unwrap_or(0);
    arguments.finish()?;
    Ok(Reply::of(&rules.mine(puzzles, &options)?, None))
}

pub fn subsumed(rules: &Rules, mut arguments: Arguments) -> Outcome {
    let (a, b) = (required("a", arguments.list("a"))?, required("b", arguments.list("b"))?);
    arguments.finish()?;
    Ok(Reply::of(&rules.subsumed(&a, &b)?, None))
}
