//! Reads a puzzle, and gives its state as pencil marks.

use crate::api::load::{OnBoard, engines, state_to_draw};
use crate::api::run::with_deep_stack;
use crate::{Error, Film, Input, Rules};
use serde::Serialize;
use std::collections::BTreeMap;
use sudolog_formats::notation::{grid, label_names};
use sudolog_formats::picture::clues_alone;
use sudolog_language::board::{Family, Function, Mark, Sort};

const SPACES: [(Family, &str); 4] = [
    (Family::Rc, "a line for each row, an entry for each column, listing numbers"),
    (Family::Rn, "a line for each row, an entry for each number, listing columns"),
    (Family::Cn, "a line for each column, an entry for each number, listing rows"),
    (
        Family::Bn,
        "a line for each block, an entry for each number, listing places in reading order",
    ),
];

/// How to show the state.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Display the rn, cn and bn spaces too.
    pub extended: bool,
    /// Draw [`State::film`].
    pub film: bool,
}

/// A puzzle's state, once its values have eliminated what they are linked to.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct State {
    /// Labels, as in `n5r1c2`.
    pub givens: Vec<String>,
    /// The givens, and any other labels that are known to be true.
    pub values: Vec<String>,
    /// The labels that are still open.
    pub candidates: Vec<String>,
    /// For each of `rc`, `rn`, `cn` and `bn` that the board has: what each slot still holds.
    pub spaces: BTreeMap<String, Vec<String>>,
    /// The symbol of each number, in their order.
    #[serde(skip)]
    pub symbols: String,
    /// For each cell in reading order, its block, counted from 0. Empty if there are no blocks.
    #[serde(skip)]
    pub blocks: Vec<u32>,
    /// With a film: the clues alone, as an SVG element that is as large as the grid.
    #[serde(skip)]
    pub clues: String,
    /// If it was asked for.
    #[serde(skip)]
    pub film: Option<Film>,
    #[serde(skip)]
    text: String,
}

impl Rules {
    /// The state of a puzzle.
    pub fn show(&self, puzzle: impl Into<Input>, options: &Options) -> Result<State, Error> {
        let puzzle = puzzle.into();
        if let Some(rules) = self.for_clues_of(&puzzle)? {
            return rules.show(puzzle, options);
        }
        with_deep_stack(|| {
            let OnBoard { layout, setup } = self.read(&puzzle)?;
            let engine = engines::without_rules(self.checker(), &layout);
            let (board, state) = (engine.board(), &state_to_draw(&engine, &setup, options.film)?);
            let spaces = SPACES.into_iter().filter(|(family, _)| !board.family(*family).is_empty());
            let drawn = |(family, legend): (Family, &str)| {
                format!(
                    "{} space: {legend}\n{}\n",
                    family.name(),
                    grid::space(board, state, family)
                )
            };
            let text = if options.extended && layout.geometry.shape.is_some() {
                spaces.clone().map(drawn).collect()
            } else {
                grid::pencil_marks(board, state)
            };
            let entries = |(family, _): (Family, &str)| {
                (family.name().to_owned(), grid::entries(board, state, family))
            };
            let summary = format!("{} open candidates", state.open().len());
            Ok(State {
                givens: label_names(board, state.marked(Mark::Given).iter()),
                values: label_names(board, state.marked(Mark::Value).iter()),
                candidates: label_names(board, state.open().iter()),
                spaces: spaces.map(entries).collect(),
                symbols: layout.geometry.alphabet.iter().collect(),
                blocks: (0..board.size(Sort::Cell))
                    .filter_map(|cell| board.value_of(Function::BlockOf, cell, 0))
                    .collect(),
                clues: if options.film { clues_alone(&layout) } else { String::new() },
                film: options.film.then(|| Film::still(board, state, "A state", summary)),
                text,
            })
        })
    }
}

impl std::fmt::Display for State {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}
