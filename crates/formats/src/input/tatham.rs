//! What the game IDs of Simon Tatham's puzzles have in common.

use percent_encoding::percent_decode_str;
use std::borrow::Cow;
use sudolog_language::board::Element;

/// The game ID in a link such as `https://…/solo.html#3x3%3A1b2…`; any other word as it is.
pub fn without_link(word: &str) -> Cow<'_, str> {
    match word.split_once(".html#") {
        Some((_, id)) => percent_decode_str(id).decode_utf8_lossy(),
        None => word.into(),
    }
}

/// For each square in reading order, the piece that it lies in. Pieces are numbered as they first
/// appear. The two tests take a row and a column, and tell whether a wall stands on that side.
pub fn pieces(
    width: usize,
    height: usize,
    has_wall_right: impl Fn(usize, usize) -> bool,
    has_wall_below: impl Fn(usize, usize) -> bool,
) -> Vec<Element> {
    let mut pieces = vec![None; width * height];
    let mut count = 0;
    for first in 0..pieces.len() {
        if pieces[first].is_some() {
            continue;
        }
        let mut pending = vec![first];
        while let Some(square) = pending.pop() {
            if pieces[square].replace(count).is_some() {
                continue;
            }
            let (row, column) = (square / width, square % width);
            if row + 1 < height && !has_wall_below(row, column) {
                pending.push(square + width);
            }
            if row > 0 && !has_wall_below(row - 1, column) {
                pending.push(square - width);
            }
            if column + 1 < width && !has_wall_right(row, column) {
                pending.push(square + 1);
            }
            if column > 0 && !has_wall_right(row, column - 1) {
                pending.push(square - 1);
            }
        }
        count += 1;
    }
    pieces.into_iter().flatten().collect()
}
