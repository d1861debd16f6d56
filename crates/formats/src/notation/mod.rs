//! Writes steps, labels and states as players do, in Berthier's nrc notation.

pub mod grid;
mod step;

pub use step::{binding, chain_text, conclusion, named_values, step_text};

use sudolog_language::board::{
    Board, Contradiction, Element, Function, Label, Mark, Place, Sort, State,
};

pub fn name(board: &Board, sort: Sort, element: Element) -> String {
    board.spell(board.place(sort, element))
}

pub fn label_names(board: &Board, labels: impl IntoIterator<Item = Label>) -> Vec<String> {
    labels.into_iter().map(|label| name(board, Sort::Label, label)).collect()
}

/// How a step writes its numbers.
#[derive(Clone, Copy)]
pub enum Symbols {
    /// From 1, as in every stored path.
    Numerals,
    /// As the puzzle does, so that a caption agrees with its picture.
    Own,
}

impl Symbols {
    fn number(self, board: &Board, number: Element) -> String {
        match self {
            Symbols::Numerals => (number + 1).to_string(),
            Symbols::Own => board.layout.geometry.number_name(number),
        }
    }

    pub fn spell(self, board: &Board, place: Place) -> String {
        board.spell_with(place, |number| self.number(board, number))
    }

    pub fn conclusion(self, board: &Board, asserts: bool, label: Label) -> String {
        let cell = name(board, Sort::Cell, board.apply(Function::CellOf, label, 0));
        let number = self.number(board, board.apply(Function::NumberOf, label, 0));
        format!("{cell}{}{number}", if asserts { '=' } else { '≠' })
    }
}

/// A contradiction in words. With the state, it can tell givens from other values.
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
            let mut shared =
                board.slots_of(first).iter().filter(|slot| board.slots_of(second).contains(slot));
            let twice = shared.find_map(|&slot| number_and_unit(board, slot));
            format!(
                "the {} {} and {} clash{}",
                if are_given { "givens" } else { "values" },
                placed(first),
                placed(second),
                twice
                    .map(|(number, unit)| format!(": two {number}s in {unit}"))
                    .unwrap_or_default()
            )
        }
        Contradiction::AssertedEliminated(label) => {
            format!("{} was ruled out before it was asserted", placed(label))
        }
        Contradiction::EliminatedValue(label) => {
            format!("{} is a value, but was then ruled out", placed(label))
        }
        Contradiction::BrokenClue(clue) => {
            format!("the values break {}", name(board, Sort::Clue, clue))
        }
    }
}

fn number_without_place(board: &Board, slot: Element) -> Option<String> {
    let (number, unit) = number_and_unit(board, slot)?;
    let article = if [8, 11, 18].contains(&number) { "an" } else { "a" };
    Some(format!("no place for {article} {number} in {unit}"))
}

/// Of an rn, cn or bn slot.
fn number_and_unit(board: &Board, slot: Element) -> Option<(u32, String)> {
    let place = board.place(Sort::Slot, slot);
    let units = [("row", place.row), ("column", place.column), ("block", place.block)];
    let (unit, mask) = units.into_iter().find(|(_, mask)| *mask != 0)?;
    Some((place.number.checked_ilog2()? + 1, format!("{unit} {}", mask.ilog2() + 1)))
}

fn in_words(board: &Board, slot: Element) -> String {
    match number_without_place(board, slot) {
        Some(words) => words,
        None if slot >= board.size(Sort::Cell) => "none of its labels can be true".to_owned(),
        None if board.layout.geometry.is_map() => "no colour fits this region".to_owned(),
        None => "no number fits this cell".to_owned(),
    }
}
