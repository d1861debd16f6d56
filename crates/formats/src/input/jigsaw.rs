//! The drawing of a jigsaw's blocks, which follows its puzzle: a symbol for each cell, the same
//! throughout a block, in one word or with a line for each row.

use super::sizes::{side_of, words};
use sudolog_language::board::Element;

pub struct Drawing {
    /// For each cell, its block. Blocks are numbered as they first appear.
    pub blocks: Vec<Element>,
    /// The text without the drawing.
    pub rest: String,
}

/// Finds the last word that can be a drawing; failing that, tries the last lines.
pub fn find(text: &str) -> Option<Drawing> {
    for word in words(text).rev() {
        if let Some(blocks) = numbered(text[word.clone()].chars().collect()) {
            return Some(Drawing {
                blocks,
                rest: [&text[..word.start], &text[word.end..]].concat(),
            });
        }
    }
    let lines: Vec<&str> = text.trim_end().lines().collect();
    let side = lines.last()?.matches(char::is_alphanumeric).count();
    let (before, rows) = lines.split_at(lines.len().checked_sub(side)?);
    let blocks = numbered(rows.concat().chars().filter(|c| c.is_alphanumeric()).collect())?;
    Some(Drawing { blocks, rest: before.join("\n") })
}

/// `None` unless the symbols fill a grid, and each occurs as often as the grid has rows.
fn numbered(symbols: Vec<char>) -> Option<Vec<Element>> {
    let side = side_of(symbols.len())?;
    let (mut seen, mut sizes, mut blocks) = (Vec::new(), Vec::new(), Vec::new());
    for symbol in symbols {
        let block = seen.iter().position(|&own| own == symbol).unwrap_or(seen.len());
        if block == seen.len() {
            seen.push(symbol);
            sizes.push(0);
        }
        sizes[block] += 1;
        blocks.push(block as Element);
    }
    sizes.iter().all(|&size| size == side).then_some(blocks)
}

/// Tells a drawing from a solution, which has as many of each symbol too. In a solution, hardly
/// any symbol stands next to the same one.
pub fn is_evident(blocks: &[Element]) -> bool {
    repeats(blocks.iter()) > blocks.len().isqrt()
}

/// A quick test that every line passes which holds an evident drawing for a grid of this side.
pub fn may_be_in(line: &str, side: u32) -> bool {
    line.len() >= (side * side) as usize && repeats(line.chars()) > side as usize
}

/// How many of the symbols equal the one before.
fn repeats<T: PartialEq>(symbols: impl Iterator<Item = T> + Clone) -> usize {
    symbols.clone().zip(symbols.skip(1)).filter(|(a, b)| a == b).count()
}
