//! The jobs for players: a hint, and the ratings of a collection.

use super::{Answer, Failure, Job, chosen};
use crate::hint::{self, Stage};
use crate::rate::{self, Classification, Format};
use crate::{Input, Rules, show};
use serde::Serialize;

/// What the page needs to lay out a grid to play on.
#[derive(Serialize)]
pub struct Board {
    symbols: String,
    blocks: Vec<u32>,
    /// As in `n5r1c2`.
    givens: Vec<String>,
    /// By cell: the symbols that it starts with.
    candidates: Vec<String>,
    /// An SVG element to lay under the grid.
    clues: String,
}

impl Board {
    /// `None` unless the cells form a whole square.
    pub fn of(state: show::State) -> Option<Board> {
        let show::State { symbols, blocks, givens, clues, mut spaces, .. } = state;
        let candidates = spaces.remove("rc").filter(|_| spaces.contains_key("rn"))?;
        Some(Board { symbols, blocks, givens, candidates, clues })
    }
}

/// The field Rules, or else the file's rules and `default`.
fn rules(job: &Job) -> Result<Rules, Failure> {
    Ok(job.load(job.loader(), chosen(&job.order.list))?)
}

pub fn hint(job: &Job) -> Result<Answer, Failure> {
    let tell = [Stage::Technique, Stage::Where, Stage::Step][job.order.stage.min(2)];
    let state = chosen(&job.order.grid).map(|grid| Input::new("your grid", grid));
    let options = hint::Options { state, tell, film: tell == Stage::Step };
    let hint::Hint { status, message, cells, film, .. } =
        rules(job)?.hint(&job.order.puzzle, &options)?;
    let cells = if tell == Stage::Technique { Vec::new() } else { cells };
    Ok(Answer::Hint { status, message, cells, film: film.filter(|_| status == hint::Status::Step) })
}

pub fn rate(job: &Job) -> Result<Answer, Failure> {
    let classify = chosen(&job.order.classify).map(str::parse::<Classification>).transpose()?;
    let (rules, options, mut rows) =
        (rules(job)?, rate::Options { classify, ..Default::default() }, String::new());
    let summary = rules
        .collection("the collection", job.order.collection.as_bytes(), &options)?
        .rate(|rated| {
            rows.extend(rated.iter().map(|row| row.to_line(Format::Text)));
            Ok::<_, Failure>(())
        })?;
    if summary.total() == 0 {
        return Err(Failure::new("paste some puzzles to rate, such as one on each line"));
    }
    Ok(Answer::Ratings { chart: summary.svg(), summary: summary.to_string(), rows })
}
