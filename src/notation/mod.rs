//! Writes steps, labels and states as players do, in Berthier's nrc notation.

pub mod grid;
mod step;
pub mod svg;

pub use step::{binding, compose, conclusion, refutation_text, step_text};

use crate::board::{Board, Contradiction, Element, Function, Label, Mark, Sort, State};

pub fn name(board: &Board, sort: Sort, element: Element) -> String {
    board.spell(board.place(sort, element))
}

pub fn label_names(board: &Board, labels: impl IntoIterator<Item = Label>) -> Vec<String> {
    labels.into_iter().map(|label| name(board, Sort::Label, label)).collect()
}

/// The cell's name, and the digit.
fn cell_and_digit(board: &Board, label: Label) -> (String, u32) {
    (
        name(board, Sort::Cell, board.apply(Function::CellOf, label, 0)),
        board.apply(Function::NumberOf, label, 0) + 1,
    )
}

/// The state tells givens from other values.
pub fn explain(board: &Board, state: Option<&State>, contradiction: Contradiction) -> String {
    let placed = |label| conclusion(board, true, label);
    match contradiction {
        Contradiction::EmptySlot(slot) => format!(
            "{} has no candidate left ({})",
            name(board, Sort::Slot, slot),
            in_words(board, slot)
        ),
        Contradiction::Clash(first, second) => {
            let are_given = state
                .is_some_and(|state| state.is(Mark::Given, first) && state.is(Mark::Given, second));
            format!(
                "the {} {} and {} clash",
                if are_given { "givens" } else { "values" },
                placed(first),
                placed(second)
            )
        }
        Contradiction::AssertedEliminated(label) => {
            format!("{} was ruled out before it was asserted", placed(label))
        }
        Contradiction::EliminatedValue(label) => {
            format!("{} is a value, but was then ruled out", placed(label))
        }
    }
}

fn in_words(board: &Board, slot: Element) -> String {
    let place = board.place(Sort::Slot, slot);
    let units = [("row", place.row), ("column", place.column), ("block", place.block)];
    match units.into_iter().find(|(_, mask)| *mask != 0) {
        Some((unit, mask)) if place.number != 0 => {
            format!("no place for a {} in {unit} {}", place.number.ilog2() + 1, mask.ilog2() + 1)
        }
        _ if slot >= board.size(Sort::Cell) => "none of its labels can be true".to_owned(),
        _ if place.tag != 0 => "no colour fits this region".to_owned(),
        _ => "no number fits this cell".to_owned(),
    }
}
