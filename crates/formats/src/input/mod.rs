//! Reads puzzles as people write them. No option or file name says which format a text has: that is
//! told from the content, and one text may mix several formats.
//!
//! **To add a format** that holds a puzzle on one line, write its reader and add a row to the table
//! in `one_line/mod.rs`. For a format of maps, the table is in `maps/mod.rs`.
//!
//! # How formats are told apart
//!
//! A [`Reader`] is fed one line at a time, so that a collection of any size can be streamed. It
//! offers the input to these readers in turn, and the first that recognises it takes it:
//!
//! 1. The whole input as one puzzle. The opening lines are held back until they prove to be a
//!    collection. If the input ends first, they may be one map (`maps`) or one grid of a side other
//!    than 9 (`sizes`), or end in a drawing of blocks (`jigsaw`).
//! 2. JSON and XML (`documents`), from a line that opens such a value until the value ends.
//! 3. A puzzle on one line (`one_line`). After the heading of a CSV file (`table`), only the
//!    puzzle's column is tried.
//! 4. A row of a 9×9 grid (`grid`). `rows` counts these off in nines, and `run` corrects the count
//!    where a grid lacks a row.
//! 5. Anything else is words, or else a damaged puzzle (`line::explain`).
//!
//! Comments and a forum's tags are removed before step 3 (`markup`). Last, `sequence` decides which
//! puzzle the words belong to, and joins grids that are views of one puzzle.
//!
//! For a kind that takes clues, all lines pass through `clues` first, which hands on the grids.
//!
//! # Vocabulary
//!
//! - A *record* is one puzzle of the input, or the mistake that stands in its place.
//! - A record's *label* is the text that goes with it, such as a title or a rating. It has nothing
//!   to do with a `Label`, which is a number in a cell.
//! - A *remark* is a warning about something that was passed over.
//!
//! # Example
//!
//! ```text
//! # From the forum            a comment, which is dropped
//! Monday                      words, which are held until it is known what follows
//! 53..7....                   nine cells, so a row; `rows` waits for eight more
//! 6..195...
//! (seven more rows)           the first record: this grid, with the label `Monday`
//! :0000:x:53..7.(…):212:      the second record: a line of HoDoKu's library
//! ```

mod cells;
mod clues;
mod documents;
mod fields;
mod grid;
mod jigsaw;
mod kinds;
mod line;
pub mod maps;
mod markup;
mod one_line;
mod plain;
mod reader;
mod record;
mod rows;
mod run;
mod sequence;
mod sizes;
mod table;
mod tatham;
mod titles;

pub use clues::{first_puzzle, kind_of};
pub use kinds::{example_layout, form_of};
pub use one_line::is_game;
pub use reader::{Reader, read_all, read_one, record_of};
pub use record::Record;

use std::ops::Range;
use sudolog_engine::Setup;
use sudolog_language::board::{Geometry, Label, Shape};
use sudolog_language::clues::Refusal;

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
    /// Whether one may, in place of rectangles.
    pub may_draw_blocks: bool,
    pub takes_clues: bool,
    /// Whether a puzzle has picked the kind, rather than the user.
    pub is_picked: bool,
    /// Whether the board has black squares, as in Kakuro.
    pub has_holes: bool,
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
    /// Numbers that stand alone in their cells, and were read as candidates since a mark in sight
    /// lists them too.
    pub lone_numbers: Vec<Label>,
    /// The kind that its text names.
    pub kind: Option<String>,
    /// The kind that its clues or its format call for, if it names none.
    usual_kind: Option<&'static str>,
    /// By clue: its line and its bytes there.
    pub clue_places: Vec<(usize, Range<usize>)>,
    /// The cells as written. `settle` makes `setup` of them, once the blocks are known.
    marks: Vec<cells::Cell>,
    /// A sukaku is written by a program, so no warning suggests that one of its marks is a slip.
    is_sukaku: bool,
}

impl Puzzle {
    fn new(geometry: Geometry, setup: Setup) -> Puzzle {
        let (remarks, lone_numbers, kind, clue_places, marks) = Default::default();
        Puzzle {
            geometry,
            setup,
            remarks,
            lone_numbers,
            kind,
            usual_kind: None,
            clue_places,
            marks,
            is_sukaku: false,
        }
    }

    /// At the clue that is to blame, if its place is known.
    pub fn mistake(&self, Refusal { message, clue }: Refusal) -> Mistake {
        let (line, columns) =
            clue.and_then(|clue| self.clue_places.get(clue).cloned()).unwrap_or((1, 0..0));
        Mistake { columns, ..Mistake::on(line, message) }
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
#[derive(Clone)]
struct Flaw {
    columns: Range<usize>,
    message: String,
}

impl Flaw {
    fn new(columns: Range<usize>, message: impl Into<String>) -> Flaw {
        Flaw { columns, message: message.into() }
    }

    /// For one in a part of a line that starts at `offset`: the same within the whole line.
    fn moved_by(self, offset: usize) -> Flaw {
        Flaw { columns: offset + self.columns.start..offset + self.columns.end, ..self }
    }

    fn on_line(self, line: usize) -> Mistake {
        Mistake { columns: self.columns, ..Mistake::on(line, self.message) }
    }
}

/// What a reader made of a line that it recognised.
struct Reading {
    /// The bytes that the puzzle takes. The rest of the line is its label.
    place: Range<usize>,
    puzzle: Result<Puzzle, Flaw>,
}

impl Reading {
    /// If the puzzle is damaged, the message points at all of it.
    fn new(place: Range<usize>, puzzle: Result<Puzzle, String>) -> Reading {
        Reading { puzzle: puzzle.map_err(|message| Flaw::new(place.clone(), message)), place }
    }

    /// For a reading of a part of a line that starts at `offset`: the same within the whole line.
    fn moved_by(self, offset: usize) -> Reading {
        let place = offset + self.place.start..offset + self.place.end;
        Reading { place, puzzle: self.puzzle.map_err(|flaw| flaw.moved_by(offset)) }
    }
}

/// The lines of a text, whichever of LF, CRLF and CR ends them.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// The label of a digit from 1 to 9 in a cell of the 9×9 grid.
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
