//! States as grids.

use crate::board::{Board, Element, Family, Mark, Sort, State, ones};

/// The values of all cells on one line, with a dot for each open cell.
pub fn line(board: &Board, state: &State) -> String {
    let digit = |slot| {
        ones(state.mask(Mark::Value, slot))
            .next()
            .map_or('.', |position| char::from(b'1' + position as u8))
    };
    board.family(Family::Rc).map(digit).collect()
}

/// The candidates of each cell, which reads back as the same candidates.
pub fn pencil_marks(board: &Board, state: &State) -> String {
    space(board, state, Family::Rc)
}

/// For each slot of a family, the positions that it still has, counted from 1.
pub fn entries(board: &Board, state: &State, family: Family) -> Vec<String> {
    let entry = |slot| {
        ones(state.mask(Mark::Candidate, slot)).map(|position| (position + 1).to_string()).collect()
    };
    board.family(family).map(entry).collect()
}

/// Those entries as a grid.
pub fn space(board: &Board, state: &State, family: Family) -> String {
    bordered(board, &entries(board, state, family))
}

/// Pencil marks with a sign before some cells, as on forums. They read back without the signs.
pub fn marked(board: &Board, state: &State, sign: impl Fn(Element) -> char) -> String {
    let entries = (0..).zip(entries(board, state, Family::Rc));
    bordered(
        board,
        &entries.map(|(cell, entry)| format!("{}{entry}", sign(cell))).collect::<Vec<_>>(),
    )
}

/// A line of HoDoKu's library, which also tells givens, other values and lone candidates apart.
pub fn hodoku_line(board: &Board, state: &State) -> String {
    let mut cells = String::new();
    let mut deleted = Vec::new();
    for (slot, digit) in board.family(Family::Rc).zip(line(board, state).chars()) {
        let labels = board.members(slot);
        let is_placed = digit != '.' && !labels.iter().any(|&label| state.is(Mark::Given, label));
        cells.extend(is_placed.then_some('+').into_iter().chain([digit]));
        let gone =
            labels.iter().filter(|&&label| digit == '.' && !state.is(Mark::Candidate, label));
        deleted.extend(
            gone.map(|&label| super::name(board, Sort::Label, label).replace(['n', 'r', 'c'], "")),
        );
    }
    format!(":0000:x:{cells}:{}::", deleted.join(" "))
}

fn bordered(board: &Board, entries: &[String]) -> String {
    let side = board.shape.side() as usize;
    let (height, width) = (board.shape.block_height as usize, board.shape.block_width as usize);
    let widths: Vec<usize> = (0..side)
        .map(|column| entries[column..].iter().step_by(side).map(String::len).max().unwrap_or(1))
        .collect();
    let dashes =
        widths.chunks(width).map(|stack| "-".repeat(stack.iter().sum::<usize>() + width + 1));
    let border = format!("+{}+\n", dashes.collect::<Vec<_>>().join("+"));
    let mut text = border.clone();
    for band in entries.chunks(side * height) {
        for row in band.chunks(side) {
            let padded: Vec<String> =
                row.iter().zip(&widths).map(|(entry, &width)| format!("{entry:width$}")).collect();
            text += &format!(
                "| {} |\n",
                padded.chunks(width).map(|stack| stack.join(" ")).collect::<Vec<_>>().join(" | ")
            );
        }
        text += &border;
    }
    text
}
