//! What holds of all the boards of a kind.

use super::blocks::with_blocks;
use crate::board::{Geometry, Layout, Shape};
use crate::logic::PuzzleKind;

const SIDES: std::ops::RangeInclusive<u32> = 4..=25;

/// What a proof may take for granted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guarantees {
    pub has_lines: bool,
    pub has_blocks: bool,
    /// Whether the blocks are rectangles that line up.
    pub has_bands: bool,
    /// Whether there may be slots besides rc, rn, cn and bn.
    pub has_more_slots: bool,
    /// Whether labels that share none of those four may be linked.
    pub has_more_links: bool,
    /// Whether a solution may have to meet more than its slots and links say.
    pub has_clues: bool,
}

impl Guarantees {
    /// For every board of a kind. They are read off its declaration, since a line that adds nothing
    /// to one board may add something to another.
    pub fn of_kind(kind: &PuzzleKind) -> Guarantees {
        let has_more_slots =
            kind.takes_clues || kind.slots.iter().any(|family| family.usual_rank().is_none());
        Guarantees {
            has_lines: kind.has_grid,
            has_blocks: kind.blocks.is_some(),
            has_bands: always_has_bands(kind),
            has_more_slots,
            has_more_links: has_more_slots || !kind.has_grid || !kind.links.is_empty(),
            has_clues: kind.takes_clues,
        }
    }

    /// For one board only.
    pub fn of_board(layout: &Layout) -> Guarantees {
        let (has_lines, has_more_slots) = (layout.geometry.shape.is_some(), layout.has_own_slots());
        Guarantees {
            has_lines,
            has_blocks: !layout.blocks.is_empty(),
            has_bands: layout.has_bands(),
            has_more_slots,
            has_more_links: has_more_slots || !has_lines || !layout.links.is_empty(),
            has_clues: !layout.clues.is_empty(),
        }
    }

    /// As a rule that is mirrored without blocks sees them: a Latin square.
    pub fn without_blocks(self) -> Guarantees {
        Guarantees { has_blocks: false, has_more_slots: false, has_more_links: false, ..self }
    }

    pub fn is_plain_sudoku(self) -> bool {
        self.has_bands && !self.has_more_links && !self.has_clues
    }
}

/// Tries the kind's formula for blocks on every shape that a grid can have.
fn always_has_bands(kind: &PuzzleKind) -> bool {
    if kind.blocks.is_none() || kind.reads_blocks() {
        return false;
    }
    let shapes_of = |side: u32| {
        let heights = (2..side).filter(move |&height| side.is_multiple_of(height));
        heights.map(move |block_height| Shape { block_height, block_width: side / block_height })
    };
    SIDES.flat_map(shapes_of).all(|shape| {
        match with_blocks(kind, Geometry::grid(shape)) {
            Ok(layout) => layout.has_bands(),
            // A shape on which the formula fails is no board of the kind.
            Err(_) => true,
        }
    })
}
