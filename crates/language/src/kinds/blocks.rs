//! Gives each cell its block. That comes first, since the other lines of a kind may read it.

use super::evaluate::Evaluator;
use crate::board::{Element, Geometry, Layout, Shape};
use crate::logic::{Blocks, PuzzleKind};

/// A layout that has its blocks, but no slots or links yet.
pub fn with_blocks(kind: &PuzzleKind, geometry: Geometry) -> Result<Layout, String> {
    let (side, cells) = (geometry.numbers(), geometry.cells());
    let mut layout = Layout {
        kind: kind.name.text.clone(),
        geometry,
        blocks: Vec::new(),
        slots: Vec::new(),
        links: Vec::new(),
        tags: Vec::new(),
        takes_clues: kind.takes_clues,
        clues: Vec::new(),
        parts: Vec::new(),
    };
    let mut blocks: Vec<i64> = Vec::new();
    match &kind.blocks {
        None => return Ok(layout),
        Some(Blocks::Read) if kind.takes_clues && layout.geometry.blocks.is_empty() => blocks
            .extend(layout.geometry.shape.into_iter().flat_map(Shape::rectangles).map(i64::from)),
        Some(Blocks::Read) => {
            blocks.extend(layout.geometry.blocks.iter().map(|&block| i64::from(block)))
        }
        Some(_) if layout.geometry.shape.is_some_and(|shape| shape.block_height == 1) => {
            return Err(format!(
                "a grid of side {side} has no rectangular blocks; try --kind latin or --kind \
                 jigsaw"
            ));
        }
        Some(Blocks::Computed(block)) => {
            let mut evaluator = Evaluator::new(kind, layout);
            let numbers = evaluator.numbers(block, &Vec::from_iter(0..cells))?;
            blocks.extend(numbers.into_iter().map(|number| number.saturating_sub(1)));
            layout = evaluator.into_layout();
        }
    }
    let size_of = |block: u32| blocks.iter().filter(|&&own| own == i64::from(block)).count();
    if (0..side).any(|block| size_of(block) != side as usize) {
        return Err(format!(
            "`{}` must have the blocks 1 to {side}, each of {side} cells",
            layout.kind
        ));
    }
    layout.blocks = blocks.into_iter().map(|block| block as Element).collect();
    Ok(layout)
}
