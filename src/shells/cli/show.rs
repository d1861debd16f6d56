//! `sudolog show`

use super::arguments::{RuleOptions, Show};
use super::matches::consistent_state;
use super::{Exit, Failure, Output, load, puzzle, rules};
use serde_json::{Map, json};
use sudolog_formats::notation::{grid, label_names};
use sudolog_language::board::{Family, Mark};

const SPACES: [(Family, &str); 4] = [
    (Family::Rc, "a line for each row, an entry for each column, listing numbers"),
    (Family::Rn, "a line for each row, an entry for each number, listing columns"),
    (Family::Cn, "a line for each column, an entry for each number, listing rows"),
    (
        Family::Bn,
        "a line for each block, an entry for each number, listing places in reading order",
    ),
];

pub(super) fn run(
    Show { puzzle, extended, files, kind }: Show,
    output: &mut Output,
) -> Result<Exit, Failure> {
    let mut context = load(&files, &kind)?;
    let setup = puzzle::read(&mut context, &puzzle)?;
    let engine = rules::engine(&context, &[], &RuleOptions::default())?;
    let Some(state) = consistent_state(&engine, &setup, "candidates", output)? else {
        return Ok(Exit::Negative);
    };
    let board = engine.board();
    let spaces = SPACES.into_iter().filter(|(family, _)| !board.family(*family).is_empty());
    if output.is_json() {
        let spaces: Map<_, _> = spaces
            .map(|(family, _)| {
                (family.name().to_owned(), json!(grid::entries(board, &state, family)))
            })
            .collect();
        output.line(json!({
            "givens": label_names(board, state.marked(Mark::Given).iter()),
            "values": label_names(board, state.marked(Mark::Value).iter()),
            "candidates": label_names(board, state.open().iter()),
            "spaces": spaces,
        }))?;
    } else if extended && board.layout.geometry.shape.is_some() {
        for (family, legend) in spaces {
            output.line(format_args!(
                "{} space: {legend}\n{}",
                family.name(),
                grid::space(board, &state, family)
            ))?;
        }
    } else {
        output.text(grid::pencil_marks(board, &state))?;
    }
    Ok(Exit::Success)
}
