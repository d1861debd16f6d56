//! What a puzzle says about its board, and what its kind makes of that.

use super::{Clue, Element, Label, Part, Place, WrittenClue};
use std::collections::HashSet;

/// The dimensions of a block, which fix those of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub block_height: u32,
    pub block_width: u32,
}

impl Shape {
    pub const CLASSIC: Shape = Shape { block_height: 3, block_width: 3 };

    /// With blocks as nearly square as can be, and no taller than wide.
    pub fn of_side(side: u32) -> Shape {
        let block_height =
            (1..=side.isqrt()).rfind(|&height| side.is_multiple_of(height)).unwrap_or(1);
        Shape { block_height, block_width: side / block_height }
    }

    pub fn side(self) -> u32 {
        self.block_height * self.block_width
    }

    /// Whether these blocks, by cell, are its rectangles.
    pub fn has_blocks(self, blocks: &[Element]) -> bool {
        blocks.iter().copied().eq(self.rectangles())
    }

    /// By cell: its block.
    pub fn rectangles(self) -> impl Iterator<Item = Element> {
        let (Shape { block_height, block_width }, side) = (self, self.side());
        let block =
            move |cell: u32| cell / side / block_height * block_height + cell % side / block_width;
        (0..side * side).map(block)
    }
}

/// What a puzzle says about its board.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Geometry {
    /// `None` for a map, or a board with holes.
    pub shape: Option<Shape>,
    /// How each number is written in a grid or a solution.
    pub alphabet: Vec<char>,
    /// What the puzzle calls its first numbers, if not by the alphabet: `12`, or `red`.
    pub number_names: Vec<String>,
    /// By cell: its block, if the puzzle draws them.
    pub blocks: Vec<Element>,
    /// By region of a map: its name, and its neighbours in order.
    pub names: Vec<String>,
    pub neighbours: Vec<Vec<Element>>,
    /// Of a map that has a shape: rows of squares, each in a region or in none.
    pub picture: Vec<Vec<Option<Element>>>,
    /// Whether each region is one square of the picture, as in Kakuro. It is then no map.
    pub has_holes: bool,
    pub clues: Vec<WrittenClue>,
}

impl Geometry {
    /// A [`Place`] has a bit for each.
    pub const MAX_NUMBERS: u32 = 32;

    pub fn grid(shape: Shape) -> Geometry {
        Geometry {
            shape: Some(shape),
            alphabet: Geometry::digits(shape.side()),
            ..Geometry::default()
        }
    }

    /// A board for the numbers 1 to 9, whose cells are the squares that are true.
    pub fn with_holes(squares: &[Vec<bool>]) -> Geometry {
        let mut geometry =
            Geometry { alphabet: Geometry::digits(9), has_holes: true, ..Geometry::default() };
        for (row, squares) in (1..).zip(squares) {
            let names = &mut geometry.names;
            let cell = |(column, &is_cell): (u32, &bool)| {
                names.extend(is_cell.then(|| format!("r{row}c{column}")));
                is_cell.then(|| names.len() as Element - 1)
            };
            geometry.picture.push((1..).zip(squares).map(cell).collect());
        }
        Geometry { neighbours: vec![Vec::new(); geometry.names.len()], ..geometry }
    }

    pub fn is_map(&self) -> bool {
        self.shape.is_none() && !self.has_holes
    }

    /// By cell: its row and its column, counted from 0. It must be no map.
    pub fn squares(&self) -> Vec<(u32, u32)> {
        let Some(side) = self.shape.map(Shape::side) else {
            let rows = (0..).zip(&self.picture);
            let all = rows
                .flat_map(|(row, own)| (0..).zip(own).map(move |(at, own)| own.map(|_| (row, at))));
            return all.flatten().collect();
        };
        (0..side * side).map(|cell| (cell / side, cell % side)).collect()
    }

    /// The converse.
    pub fn cell_at(&self, row: u32, column: u32) -> Option<Element> {
        match self.shape.map(Shape::side) {
            Some(side) => (row < side && column < side).then(|| row * side + column),
            None => *self.picture.get(row as usize)?.get(column as usize)?,
        }
    }

    pub fn cell_name(&self, cell: Element) -> String {
        match self.shape.map(Shape::side) {
            Some(side) => format!("r{}c{}", cell / side + 1, cell % side + 1),
            None => self.names[cell as usize].clone(),
        }
    }

    /// As a line of a puzzle.
    pub fn clue_text(&self, WrittenClue { name, integers, cells }: &WrittenClue) -> String {
        let group = |cells: &Vec<Element>| {
            Vec::from_iter(cells.iter().map(|&cell| self.cell_name(cell))).join(" ")
        };
        let integers: String = integers.iter().map(|integer| format!(" {integer}")).collect();
        let (colon, groups) = (if cells.is_empty() { "" } else { ": " }, cells.iter().map(group));
        format!("{name}{integers}{colon}{}", Vec::from_iter(groups).join(" / "))
    }

    /// 1 to 9, then letters.
    pub fn digits(count: u32) -> Vec<char> {
        ('1'..='9').chain('A'..='Z').take(count as usize).collect()
    }

    pub fn numbers(&self) -> u32 {
        self.alphabet.len() as u32
    }

    /// As the puzzle writes it. Unless they have names, a map's colours are numerals.
    pub fn number_name(&self, number: Element) -> String {
        match self.number_names.get(number as usize) {
            Some(name) => name.clone(),
            None if self.shape.is_none() => (number + 1).to_string(),
            None => self.alphabet[number as usize].to_string(),
        }
    }

    pub fn cells(&self) -> u32 {
        self.shape.map_or(self.names.len() as u32, |shape| shape.side().pow(2))
    }

    /// None on a grid.
    pub fn neighbours_of(&self, cell: Element) -> &[Element] {
        self.neighbours.get(cell as usize).map_or(&[], Vec::as_slice)
    }
}

/// A kind's axioms on one geometry. A label's number is its cell's times the count of numbers, plus
/// its own number's.
#[derive(Debug)]
pub struct Layout {
    pub kind: String,
    pub geometry: Geometry,
    /// By cell; empty if the kind has no blocks.
    pub blocks: Vec<Element>,
    /// The rc slots, then any rn, cn and bn slots, then the kind's own and those of the clues; each
    /// in ascending order.
    pub slots: Vec<(Place, Vec<Label>)>,
    /// Besides those within slots; both ways round.
    pub links: Vec<(Label, Label)>,
    /// What the tags of places stand for: regions, the kind's own slots, then clues.
    pub tags: Vec<String>,
    /// Whether the kind's puzzles may have any.
    pub takes_clues: bool,
    /// In the order of the geometry's.
    pub clues: Vec<Clue>,
    pub parts: Vec<Part>,
}

impl Layout {
    /// How many of the slots are rc, rn, cn or bn.
    pub fn usual_slots(&self) -> u32 {
        let families =
            1 + 2 * u32::from(self.geometry.shape.is_some()) + u32::from(!self.blocks.is_empty());
        families * self.geometry.cells()
    }

    pub fn has_own_slots(&self) -> bool {
        self.slots.len() as u32 > self.usual_slots()
    }

    /// Whether the blocks are the rectangles of the geometry's shape.
    pub fn has_bands(&self) -> bool {
        self.geometry.shape.is_some_and(|shape| shape.has_blocks(&self.blocks))
    }

    /// Whether it is Sudoku, under whatever name.
    pub fn is_plain_sudoku(&self) -> bool {
        self.has_bands() && !self.has_own_slots() && self.links.is_empty() && self.clues.is_empty()
    }

    /// Whether a permutation of the labels keeps the slots, each in its family, and the links. With
    /// clues, none is taken to.
    pub fn is_symmetry(&self, image: impl Fn(Label) -> Label) -> bool {
        let family = |slot: u32| slot.min(self.usual_slots()) / self.geometry.cells();
        let slots: HashSet<(u32, &[Label])> =
            (0..).zip(&self.slots).map(|(slot, (_, labels))| (family(slot), &labels[..])).collect();
        let is_kept = |(family, labels): &(u32, &[Label])| {
            let mut moved: Vec<Label> = labels.iter().map(|&label| image(label)).collect();
            moved.sort_unstable();
            slots.contains(&(*family, &moved[..]))
        };
        let links: HashSet<&(Label, Label)> = self.links.iter().collect();
        self.clues.is_empty()
            && slots.iter().all(is_kept)
            && self.links.iter().all(|&(x, y)| links.contains(&(image(x), image(y))))
    }
}
