//! The clues of one puzzle.

use super::{Board, Diagram, Element, Label, Mark, Marks, Relation, Scratch};
use crate::logic::ClueTypeId;
use std::ops::Range;

/// A rule can compute with a clue's integers only up to this.
pub const MAX_INTEGER: i64 = 1_000;

/// A clue as a puzzle lists it, as in `clone: r1c1 r1c2 / r5c5 r5c6`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenClue {
    pub name: String,
    pub integers: Vec<i64>,
    /// The groups between the slashes.
    pub cells: Vec<Vec<Element>>,
}

/// What a parameter of a clue holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Datum {
    Cell,
    /// Cells in order, which may repeat.
    Line,
    Cells,
    Integer,
    Integers,
}

impl Datum {
    pub fn is_of_cells(self) -> bool {
        matches!(self, Datum::Cell | Datum::Line | Datum::Cells)
    }
}

#[derive(Debug)]
pub struct Clue {
    pub of: ClueTypeId,
    /// As a [`Place`](super::Place) has it.
    pub tag: u32,
    /// By parameter: its cells or its integers.
    pub data: Vec<(Datum, Vec<i64>)>,
    /// Those that it names or its meaning reads, in ascending order.
    pub cells: Vec<Element>,
    /// Among the layout's. It is met if they all are.
    pub parts: Range<usize>,
    /// Each cell of each part, with the part and the cell's position there, in ascending order.
    pub seats: Vec<(Element, usize, usize)>,
    pub figures: Vec<Figure>,
}

/// Some cells, and the combinations of numbers that a clue allows in them.
#[derive(Debug)]
pub struct Part {
    pub cells: Vec<Element>,
    pub diagram: Diagram,
}

/// One thing that is drawn for a clue.
#[derive(Clone, Debug)]
pub struct Figure {
    pub motif: Motif,
    pub cells: Vec<Element>,
    pub colour: Option<&'static str>,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Motif {
    Shade,
    Line,
    Disc,
    Square,
    Thread,
    Arrow,
    Ring,
    Diamond,
    Pill,
    Outline,
    Dot,
    Sign,
    Outside,
}

impl Motif {
    /// With their names, from the lowest layer of a picture to the highest.
    pub const ALL: [(&'static str, Motif); 13] = [
        ("shade", Motif::Shade),
        ("line", Motif::Line),
        ("disc", Motif::Disc),
        ("square", Motif::Square),
        ("thread", Motif::Thread),
        ("arrow", Motif::Arrow),
        ("ring", Motif::Ring),
        ("diamond", Motif::Diamond),
        ("pill", Motif::Pill),
        ("outline", Motif::Outline),
        ("dot", Motif::Dot),
        ("sign", Motif::Sign),
        ("outside", Motif::Outside),
    ];

    pub const COLOURS: [&'static str; 12] = [
        "grey", "black", "white", "red", "orange", "yellow", "green", "teal", "blue", "purple",
        "pink", "brown",
    ];
}

impl Clue {
    pub fn integers(&self) -> impl Iterator<Item = i64> {
        self.data.iter().filter(|(datum, _)| *datum == Datum::Integer).map(|(_, own)| own[0])
    }

    /// The cells of its parameters, in order.
    pub fn named(&self) -> impl Iterator<Item = Element> {
        let of_cells = self.data.iter().filter(|(datum, _)| datum.is_of_cells());
        of_cells.flat_map(|(_, cells)| cells).map(|&cell| cell as Element)
    }

    pub fn has_large_integer(&self) -> bool {
        self.integers().any(|integer| integer > MAX_INTEGER)
    }

    /// The parts that have the cell, each with the cell's position there.
    pub fn seats_of(&self, cell: Element) -> impl Iterator<Item = (usize, usize)> {
        let first = self.seats.partition_point(|seat| seat.0 < cell);
        let seats = self.seats[first..].iter().take_while(move |seat| seat.0 == cell);
        seats.map(|&(_, part, position)| (part, position))
    }
}

impl Board {
    /// What `fits(x, k)` asks: each part that bears on the label, with the numbers that the label
    /// leaves to each of its cells. The label fits if candidates among those can meet every one.
    pub fn demands(&self, label: Label, clue: Element) -> Vec<(&Part, Vec<u32>)> {
        let (layout, side) = (&self.layout, self.layout.geometry.numbers());
        let (clue, all) = (&layout.clues[clue as usize], u32::MAX >> (32 - side));
        if clue.cells.binary_search(&(label / side)).is_ok() {
            let with_label = |(part, position): (usize, usize)| {
                let mut numbers = vec![all; layout.parts[part].cells.len()];
                numbers[position] = 1 << (label % side);
                (&layout.parts[part], numbers)
            };
            return clue.seats_of(label / side).map(with_label).collect();
        }
        let unlinked = |&cell: &Element| self.unlinked(label, cell, all);
        let parts = layout.parts[clue.parts.clone()].iter();
        parts.map(|part| (part, part.cells.iter().map(unlinked).collect())).collect()
    }

    /// Those of some numbers, as bits, that the label is not linked to in a cell.
    pub fn unlinked(&self, label: Label, cell: Element, numbers: u32) -> u32 {
        let (links, first) = (self.rights(Relation::Linked), cell * self.layout.geometry.numbers());
        let linked = super::ones(numbers.into()).filter(|&own| links.contains(label, first + own));
        linked.fold(numbers, |left, own| left & !(1 << own))
    }

    /// The numbers that bear a mark in each cell of a part, as bits.
    pub fn marked_in(&self, part: &Part, mark: Mark, state: &impl Marks) -> Vec<u32> {
        let side = self.layout.geometry.numbers();
        let bit = |cell, number| u32::from(state.is(mark, cell * side + number)) << number;
        part.cells.iter().map(|&cell| (0..side).map(|number| bit(cell, number)).sum()).collect()
    }

    /// The first clue that the candidates cannot meet.
    pub fn broken_clue(&self, state: &impl Marks) -> Option<Element> {
        let scratch = &mut Scratch::default();
        let mut is_met = |part: &Part| {
            part.diagram.allows(&self.marked_in(part, Mark::Candidate, state), scratch)
        };
        let is_broken =
            |clue: &Clue| !self.layout.parts[clue.parts.clone()].iter().all(&mut is_met);
        self.layout.clues.iter().position(is_broken).map(|clue| clue as Element)
    }
}
