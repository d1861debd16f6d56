//! Puzzles as people write them.

mod cells;
mod documents;
mod fields;
mod grid;
mod hodoku;
mod kinds;
mod labels;
mod line;
pub mod maps;
mod markup;
mod opensudoku;
mod plain;
mod reader;
mod record;
mod rows;
mod run;
mod sequence;
mod sizes;
mod solo;
mod sudokuwiki;
mod table;
mod tatham;

pub use kinds::{example_layout, form_of};
pub use reader::{Reader, read_all, read_one};
pub use record::Record;

use std::ops::Range;
use sudolog_engine::Setup;
use sudolog_language::board::{Geometry, Label, Shape};

/// A whole collection may stand on one line, as JSON.
pub const MAX_LINE_BYTES: usize = 16 << 20;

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
    /// Whether each number goes once on both long diagonals.
    pub has_diagonals: bool,
    /// The first symbol of a grid above side 9, if it is not to be told from the content.
    pub alphabet: Option<char>,
}

pub struct Puzzle {
    pub geometry: Geometry,
    pub setup: Setup,
    /// What was passed over or dropped in reading it.
    pub remarks: Vec<String>,
    /// Pencil marks, of which `setup` is made once the blocks are known.
    marks: Vec<cells::Cell>,
    /// Whether a program wrote those, so that none is there by oversight.
    is_sukaku: bool,
}

impl Puzzle {
    fn new(geometry: Geometry, setup: Setup) -> Puzzle {
        Puzzle { geometry, setup, remarks: Vec::new(), marks: Vec::new(), is_sukaku: false }
    }

    fn classic(setup: Setup) -> Puzzle {
        Puzzle::new(Geometry::grid(Shape::CLASSIC), setup)
    }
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

/// Where a puzzle stands in a line, and the puzzle or what is wrong with it.
type Reading = (Range<usize>, Result<Puzzle, Flaw>);

/// The lines of a text, whichever of LF, CRLF and CR ends them.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// Whether a text is a game ID, a packed string or a link to one, if perhaps a damaged one.
pub fn is_game(text: &str) -> bool {
    solo::read(text, Form::default()).is_some() || sudokuwiki::read(text).is_some()
}

fn label(cell: usize, digit: u8) -> Label {
    (cell * SIDE) as Label + Label::from(digit - 1)
}

/// Where a part of a line stands in it.
fn place_in(line: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr() as usize - line.as_ptr() as usize;
    start..start + part.len()
}

fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}')
}
