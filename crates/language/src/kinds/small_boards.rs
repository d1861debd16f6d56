//! A few small boards of a kind, on which a counter-example is quick to find.

use super::lay_out;
use crate::board::{Element, Geometry, Layout, Shape};
use crate::logic::PuzzleKind;

/// Jigsaws, row by row. Each has solutions, and no block of it is a rectangle.
const JIGSAWS: [&str; 2] = ["AAAB CABB CCDB CDDD", "AAABB AACBB DCCCB DDCEE DDEEE"];
/// Maps, as a number of colours and each region's earlier neighbours: a path, a triangle with a
/// tail, and a wheel.
const MAPS: [(u32, &[&[Element]]); 3] = [
    (2, &[&[], &[0], &[1], &[2]]),
    (3, &[&[], &[0], &[0, 1], &[2], &[3]]),
    (4, &[&[], &[0], &[0, 1], &[0, 2], &[0, 3], &[0, 1, 4]]),
];

/// Those of a few small boards that the kind fits, the smallest first.
pub fn small_boards(kind: &PuzzleKind) -> Vec<Layout> {
    let grid = |side| Geometry::grid(Shape::of_side(side));
    let geometries: Vec<Geometry> = if !kind.has_grid && kind.takes_clues {
        Vec::new()
    } else if !kind.has_grid {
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
    geometries.into_iter().filter_map(|geometry| lay_out(kind, geometry).ok()).collect()
}

fn map(colours: u32, earlier: &[&[Element]]) -> Geometry {
    let mut neighbours: Vec<Vec<Element>> = earlier.iter().map(|list| list.to_vec()).collect();
    for (region, list) in (0..).zip(earlier) {
        list.iter().for_each(|&other| neighbours[other as usize].push(region));
    }
    let names = ('A'..).take(earlier.len()).map(String::from).collect();
    Geometry { alphabet: Geometry::digits(colours), names, neighbours, ..Geometry::default() }
}
