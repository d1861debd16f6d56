//! Puzzles as people write them.

mod grid;
mod hodoku;
mod line;
pub mod maps;
mod reader;
mod sizes;

pub use reader::{Reader, read_one};

use crate::board::{Label, Shape, Terrain};
use crate::engine::Setup;
use std::ops::Range;

const SIDE: usize = 9;
const CELLS: usize = SIDE * SIDE;

/// What a kind of puzzle, and the options, say about the input.
#[derive(Clone, Copy, Default)]
pub struct Form {
    pub is_map: bool,
    pub colours: Option<u32>,
    /// Whether a drawing of the blocks follows each puzzle.
    pub draws_blocks: bool,
    /// Whether the blocks are rectangles, and of what shape if not the usual one.
    pub has_bands: bool,
    pub shape: Option<Shape>,
}

pub struct Puzzle {
    pub terrain: Terrain,
    pub setup: Setup,
}

impl Puzzle {
    fn classic(setup: Setup) -> Puzzle {
        Puzzle { terrain: Terrain::grid(Shape::CLASSIC), setup }
    }
}

/// One puzzle of the input, or something that stands where one should.
pub struct Record {
    /// Of its first line, from 1.
    pub line: usize,
    /// The puzzle on one line: as given, or a grid's cells in a row.
    pub text: String,
    /// What else its line holds.
    pub rest: String,
    pub puzzle: Result<Puzzle, Mistake>,
}

#[derive(Clone, Debug)]
pub struct Mistake {
    pub line: usize,
    /// In bytes.
    pub columns: Range<usize>,
    pub message: String,
    /// Whether the line looks like words rather than like a damaged puzzle.
    pub is_prose: bool,
}

impl Mistake {
    /// About a whole line.
    pub fn on(line: usize, message: impl Into<String>) -> Mistake {
        Mistake { line, columns: 0..0, message: message.into(), is_prose: false }
    }
}

/// What is wrong with a line, and which of its bytes.
type Flaw = (Range<usize>, String);

/// The lines of a text, whichever of LF, CRLF and CR ends them.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

fn label(cell: usize, digit: u8) -> Label {
    (cell * SIDE) as Label + Label::from(digit - 1)
}

/// A state from the candidates of each cell, as bits from number 1 up.
fn from_candidates(cells: &[u32], side: u32) -> Setup {
    let lacks = |label: &Label| cells[(label / side) as usize] >> (label % side) & 1 == 0;
    Setup { eliminated: (0..side.pow(3)).filter(lacks).collect(), ..Setup::default() }
}
