//! Works out a kind's axioms on the geometry of one puzzle: its blocks, then its slots and links.

mod blocks;
mod evaluate;
mod guarantees;
mod links;
mod slots;
mod small_boards;

pub use guarantees::Guarantees;
pub use small_boards::small_boards;

use crate::board::{Geometry, Layout};
use crate::logic::PuzzleKind;
use evaluate::Evaluator;

pub const MAX_LABELS: u64 = 1 << 17;

/// Fails with the reason if the kind does not fit the geometry. The clues are left to
/// [`add_clues`](crate::clues::add_clues).
pub fn lay_out(kind: &PuzzleKind, geometry: Geometry) -> Result<Layout, String> {
    let (name, cells, numbers) = (&kind.name.text, geometry.cells(), geometry.numbers());
    if u64::from(cells) * u64::from(numbers) > MAX_LABELS {
        return Err(format!(
            "{cells} regions with {numbers} colours make more than {MAX_LABELS} labels"
        ));
    } else if kind.has_grid != geometry.shape.is_some() {
        return Err(format!("this is no puzzle of the kind `{name}`; see --kind"));
    }
    let mut tags = geometry.names.clone();
    let mut evaluator = Evaluator::new(kind, blocks::with_blocks(kind, geometry)?);
    let slots = slots::slots(kind, &mut evaluator, &mut tags)?;
    let links = links::links(kind, &mut evaluator)?;
    Ok(Layout { slots, links, tags, ..evaluator.into_layout() })
}
