//! The boards of a kind taken together: what holds of them all, and a few small ones.

use super::evaluate::Evaluator;
use super::{blocks, lay_out};
use crate::board::{Element, Geometry, Layout, Shape};
use crate::logic::PuzzleKind;

const SIDES: std::ops::RangeInclusive<u32> = 4..=25;

/// Jigsaws, row by row. Each has solutions, and no block of it is a rectangle.
const JIGSAWS: [&str; 2] = ["AAAB CABB CCDB CDDD", "AAABB AACBB DCCCB DDCEE DDEEE"];
/// Maps, as a number of colours and each region's earlier neighbours: a path, a triangle with a
/// tail, and a wheel.
const MAPS: [(u32, &[&[Element]]); 3] = [
    (2, &[&[], &[0], &[1], &[2]]),
    (3, &[&[], &[0], &[0, 1], &[2], &[3]]),
    (4, &[&[], &[0], &[0, 1], &[0, 2], &[0, 3], &[0, 1, 4]]),
];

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
}

impl Guarantees {
    /// For every board of a kind. They are read off its declaration, since a line that adds nothing
    /// to one board may add something to another.
    pub fn of_kind(kind: &PuzzleKind) -> Guarantees {
        let has_more_slots = kind.slots.iter().any(|family| family.usual_rank().is_none());
        Guarantees {
            has_lines: kind.has_grid,
            has_blocks: kind.blocks.is_some(),
            has_bands: always_has_bands(kind),
            has_more_slots,
            has_more_links: has_more_slots || !kind.has_grid || !kind.links.is_empty(),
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
        }
    }

    /// As a rule that is mirrored without blocks sees them: a Latin square.
    pub fn without_blocks(self) -> Guarantees {
        Guarantees { has_blocks: false, has_more_slots: false, has_more_links: false, ..self }
    }

    pub fn is_plain_sudoku(self) -> bool {
        self.has_bands && !self.has_more_links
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
        let evaluator = Evaluator { geometry: &Geometry::grid(shape), blocks: Vec::new() };
        // A shape on which the formula fails is no board of the kind.
        blocks(kind, &evaluator).ok().is_none_or(|blocks| shape.has_blocks(&blocks))
    })
}

/// Those of a few small boards that the kind fits, the smallest first.
pub fn small_boards(kind: &PuzzleKind) -> Vec<Layout> {
    let grid = |side| Geometry::grid(Shape::of_side(side));
    let geometrys: Vec<Geometry> = if !kind.has_grid {
        MAPS.into_iter().map(|(colours, earlier)| map(colours, earlier)).collect()
    } else if kind.reads_blocks() {
        let jigsaw = |drawing: &str| {
            let blocks = drawing.bytes().filter(|byte| *byte != b' ').map(|byte| byte - b'A');
            let side = drawing.split(' ').count() as u32;
            Geometry { blocks: blocks.map(Element::from).collect(), ..grid(side) }
        };
        JIGSAWS.into_iter().map(jigsaw).collect()
    } else if kind.blocks.is_some() {
        vec![grid(4), grid(6)]
    } else {
        vec![grid(4), grid(5)]
    };
    geometrys.into_iter().filter_map(|geometry| lay_out(kind, geometry).ok()).collect()
}

fn map(colours: u32, earlier: &[&[Element]]) -> Geometry {
    let mut neighbours: Vec<Vec<Element>> = earlier.iter().map(|list| list.to_vec()).collect();
    for (region, list) in (0..).zip(earlier) {
        list.iter().for_each(|&other| neighbours[other as usize].push(region));
    }
    let names = ('A'..).take(earlier.len()).map(String::from).collect();
    Geometry { alphabet: Geometry::digits(colours), names, neighbours, ..Geometry::default() }
}
