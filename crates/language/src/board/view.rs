//! How a board numbers its elements, and how a mirrored rule sees them.
//!
//! Labels and slots keep their real numbers under every mirror. Numbers, rows, columns and cells
//! are the rule's own: under `Row <-> Column` its row 2 is the real column 2.

use super::{Axis, Element, Label, Layout, Mirror, Place, Requires, Slot};
use std::ops::Range;

pub struct View {
    /// What the rule's numbers, rows and columns stand for on the real board.
    axes: [Axis; 3],
    /// How many numbers there are; a map's cells count as rows of that length.
    pub side: u32,
    /// How many rows there are, and how many columns; 0 for a map.
    pub lines: u32,
    pub blocks: u32,
    pub cells: u32,
    pub slots: u32,
    /// How many of the slots are rc, rn, cn or bn.
    pub usual_slots: u32,
    has_clues: bool,
}

/// A number, a row and a column.
type Triple = [Element; 3];

impl View {
    pub fn new(layout: &Layout, mirror: Mirror) -> View {
        let side = layout.geometry.numbers();
        // Without its blocks a grid is a Latin square, whatever else its kind adds.
        let slots = if mirror.blocks { layout.slots.len() as u32 } else { 3 * side * side };
        View {
            axes: mirror.axes,
            side,
            lines: if layout.geometry.shape.is_some() { side } else { 0 },
            blocks: if mirror.blocks && !layout.blocks.is_empty() { side } else { 0 },
            cells: layout.geometry.cells(),
            slots,
            usual_slots: layout.usual_slots().min(slots),
            has_clues: mirror.blocks && !layout.clues.is_empty(),
        }
    }

    pub fn meets(&self, requires: Requires) -> bool {
        match requires {
            Requires::Nothing => true,
            Requires::Grid => self.lines > 0,
            Requires::Blocks => self.blocks > 0,
            Requires::Clues | Requires::CluesOf(_) => self.has_clues,
        }
    }

    fn real(&self, seen: Triple) -> Triple {
        let mut real = [0; 3];
        for (axis, coordinate) in self.axes.into_iter().zip(seen) {
            real[axis as usize] = coordinate;
        }
        real
    }

    fn seen(&self, label: Label) -> Triple {
        let cell = label / self.side;
        let real = [label % self.side, cell / self.side, cell % self.side];
        self.axes.map(|axis| real[axis as usize])
    }

    pub fn label(&self, number: Element, cell: Element) -> Label {
        let [number, row, column] = self.real([number, cell / self.side, cell % self.side]);
        (row * self.side + column) * self.side + number
    }

    pub fn number_of(&self, label: Label) -> Element {
        self.seen(label)[0]
    }

    pub fn cell_of(&self, label: Label) -> Element {
        let [_, row, column] = self.seen(label);
        row * self.side + column
    }

    /// The mirror must not move numbers.
    pub fn real_cell(&self, cell: Element) -> Element {
        self.label(0, cell) / self.side
    }

    pub fn slot_of_cell(&self, cell: Element) -> Slot {
        self.slot_along(Axis::Number, [0, cell / self.side, cell % self.side])
    }

    /// The slot through a point along which one of the rule's axes varies.
    pub fn slot_along(&self, free: Axis, point: Triple) -> Slot {
        let [number, row, column] = self.real(point);
        let (major, minor) = match self.axes[free as usize] {
            Axis::Number => (row, column),
            Axis::Column => (row, number),
            Axis::Row => (column, number),
        };
        self.slots_along(free).start + major * self.side + minor
    }

    /// All such slots. The real rc slots come first, then rn, cn and bn.
    pub fn slots_along(&self, free: Axis) -> Range<Slot> {
        let square = self.lines * self.lines;
        match self.axes[free as usize] {
            Axis::Number => 0..self.cells,
            Axis::Column => square..2 * square,
            Axis::Row => 2 * square..3 * square,
        }
    }

    pub fn slot_in_block(&self, block: Element, number: Element) -> Slot {
        self.slots_in_blocks().start + block * self.side + number
    }

    pub fn slots_in_blocks(&self) -> Range<Slot> {
        3 * self.lines * self.lines..(3 * self.lines + self.blocks) * self.lines
    }

    /// Of the rule's numbers, rows or columns.
    pub fn places_along(&self, axis: Axis) -> Vec<Place> {
        self.real_places(self.axes[axis as usize])
    }

    fn real_places(&self, axis: Axis) -> Vec<Place> {
        let place = |index: u32| match axis {
            Axis::Number => Place { number: 1 << index, ..Place::default() },
            Axis::Row => Place { row: 1 << index, ..Place::default() },
            Axis::Column => Place { column: 1 << index, ..Place::default() },
        };
        let count = if axis == Axis::Number { self.side } else { self.lines };
        (0..count).map(place).collect()
    }

    pub fn places_of_blocks(&self) -> Vec<Place> {
        (0..self.blocks).map(|index| Place { block: 1 << index, ..Place::default() }).collect()
    }

    pub fn places_of_units(&self) -> Vec<Place> {
        [self.places_along(Axis::Row), self.places_along(Axis::Column), self.places_of_blocks()]
            .concat()
    }

    pub fn places_of_cells(&self) -> Vec<Place> {
        self.cells_in(self.axes[1], self.axes[2])
    }

    pub fn places_of_labels(&self) -> Vec<Place> {
        product(&self.cells_in(Axis::Row, Axis::Column), &self.real_places(Axis::Number))
    }

    /// Where two real axes cross, or else the regions of a map.
    fn cells_in(&self, down: Axis, across: Axis) -> Vec<Place> {
        if self.lines == 0 {
            return (1..=self.cells).map(|tag| Place { tag, ..Place::default() }).collect();
        }
        product(&self.real_places(down), &self.real_places(across))
    }
}

fn product(majors: &[Place], minors: &[Place]) -> Vec<Place> {
    let mut places = Vec::with_capacity(majors.len() * minors.len());
    for major in majors {
        places.extend(minors.iter().map(|&minor| major.and(minor)));
    }
    places
}
