//! Works out what the clues of one puzzle mean, from the declarations of their types.
//!
//! Each clue passes through these steps:
//!
//! 1. `data` gives the parameters their cells and integers.
//! 2. `ground` writes the meaning out for those, as a `residual`: a formula whose only unknowns are
//!    the numbers of cells.
//! 3. `parts` splits that at its `and`s where it must, and makes a decision diagram of each part.
//! 4. `consequences` reads links and slots off the diagrams, for the rules that know no clues.
//!
//! # Example
//!
//! `cage 4: r1c1 r2c1` becomes "r1c1 ≠ r2c1, and r1c1 + r2c1 = 4". Its diagram has the paths 1, 3
//! and 3, 1. Each has a 1 once, so the cage's two 1s make a slot, as do its two 3s.

mod consequences;
mod data;
mod ground;
mod parts;
mod residual;

use crate::board::{Board, Clue, Element, Layout, Mirror, Part};
use crate::logic::{ClueTypeId, Program};
use consequences::Consequences;
use ground::Grounder;
use std::sync::Arc;

const MAX_CLUES: usize = 2_000;

/// Why a puzzle's board cannot be laid out.
#[derive(Debug)]
pub struct Refusal {
    pub message: String,
    /// The position of the clue that is to blame, if one is.
    pub clue: Option<usize>,
}

impl From<String> for Refusal {
    fn from(message: String) -> Refusal {
        Refusal { message, clue: None }
    }
}

/// Adds the geometry's clues to a layout. Of the `types` with one name, the first is meant.
pub fn add_clues(
    program: &Program,
    types: &[ClueTypeId],
    layout: Layout,
) -> Result<Layout, Refusal> {
    if layout.geometry.clues.is_empty() {
        return Ok(layout);
    } else if layout.geometry.clues.len() > MAX_CLUES {
        let message = format!("a puzzle has at most {MAX_CLUES} clues");
        return Err(Refusal { message, clue: Some(MAX_CLUES) });
    }
    let board = Board::new(program.signature.clone(), Arc::new(layout), Mirror::NONE);
    let geometry = &board.layout.geometry;
    let blaming = |clue: usize| {
        move |reason: String| {
            let text = geometry.clue_text(&geometry.clues[clue]);
            let end = text.floor_char_boundary(60);
            let more = if end < text.len() { "…" } else { "" };
            Refusal { message: format!("`{}{more}`: {reason}", &text[..end]), clue: Some(clue) }
        }
    };
    let mut clues = Vec::new();
    for (position, written) in geometry.clues.iter().enumerate() {
        clues.push(data::bound(program, types, written).map_err(blaming(position))?);
    }
    let (mut parts, mut consequences) = (Vec::new(), Consequences::new(&board));
    let mut work = parts::Work::default();
    for position in 0..clues.len() {
        let declared = &program[clues[position].of];
        let mut grounder = Grounder::new(&board.layout, &clues, position);
        let (meaning, figures) = grounder.clue(declared, &mut work).map_err(blaming(position))?;
        let own = parts::of(&board, grounder, meaning, &mut work).map_err(blaming(position))?;
        let clue = &mut clues[position];
        let first = clue.named().next();
        clue.tag = consequences.add(&declared.name.text, first, &own);
        clue.figures = figures;
        add_parts(clue, own, &mut parts);
    }
    let (slots, links, tags) = consequences.finish();
    let mut layout = Arc::into_inner(board.layout).expect("only this board has had it");
    layout.slots.extend(slots);
    layout.links.extend(links);
    Ok(Layout { tags, clues, parts, ..layout })
}

fn add_parts(clue: &mut Clue, own: Vec<Part>, all: &mut Vec<Part>) {
    clue.parts = all.len()..all.len() + own.len();
    for (part, Part { cells, .. }) in clue.parts.clone().zip(&own) {
        clue.seats.extend(cells.iter().enumerate().map(|(position, &cell)| (cell, part, position)));
    }
    clue.seats.sort_unstable();
    clue.cells.extend(clue.seats.iter().map(|seat| seat.0));
    clue.cells.sort_unstable();
    clue.cells.dedup();
    all.extend(own);
}

/// Whether these numbers, by cell and counted from 0, meet a clue. This asks its declaration, and
/// not its diagrams.
pub fn is_met(program: &Program, layout: &Layout, clue: usize, numbers: &[Element]) -> bool {
    let mut grounder = Grounder::new(layout, &layout.clues, clue);
    grounder.known = Some(numbers);
    let meaning = grounder.clue(&program[layout.clues[clue].of], &mut parts::Work::default());
    meaning.is_ok_and(|(meaning, _)| meaning == residual::TRUE)
}
