//! Reads puzzles, line by line, telling the formats apart by their content.

mod grid;
mod hodoku;
mod line;

use crate::board::{Label, Shape};
use crate::engine::Setup;
use grid::Row;
use std::ops::Range;

const SIDE: usize = 9;
const CELLS: usize = SIDE * SIDE;

/// The shape of every puzzle that this module reads.
pub const SHAPE: Shape = Shape::CLASSIC;

/// One puzzle of the input, or something that stands where one should.
pub struct Record {
    /// Of its first line, from 1.
    pub line: usize,
    /// The puzzle on one line: as given, or a grid's cells in a row.
    pub text: String,
    /// What else its line holds.
    pub rest: String,
    pub setup: Result<Setup, Mistake>,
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

/// What is wrong with a line, and which of its bytes.
type Flaw = (Range<usize>, String);

#[derive(Default)]
pub struct Reader {
    line: usize,
    /// The rows of a grid that is not complete yet.
    rows: Vec<Row>,
    /// Whether a blank line followed the first of them.
    is_double_spaced: bool,
}

impl Reader {
    /// Takes the next line, without its ending, and adds the records that it completes.
    pub fn read(&mut self, line: &str, records: &mut Vec<Record>) {
        self.line += 1;
        let content = line.trim_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}');
        if content.is_empty() && !grid::is_empty_spreadsheet_row(line) {
            // A blank line may part the bands of a grid, or all its rows; elsewhere it ends the grid.
            self.is_double_spaced =
                self.rows.len() == 1 || self.is_double_spaced && !self.rows.is_empty();
            if !self.rows.len().is_multiple_of(3) && !self.is_double_spaced {
                self.finish(records);
            }
            return;
        }
        if content.starts_with('#') && self.rows.is_empty() || content.starts_with("//") {
            return;
        }
        let whole = hodoku::read(line).or_else(|| line::read(line));
        if whole.is_none() {
            if grid::is_border(content) || self.rows.is_empty() && is_header(content) {
                return;
            }
            if let Some(rows) = grid::rows(line, self.line) {
                if rows.len() == SIDE {
                    self.finish(records);
                }
                self.rows.extend(rows);
                records.extend(
                    (self.rows.len() == SIDE).then(|| grid::record(std::mem::take(&mut self.rows))),
                );
                return;
            }
        }
        let in_grid = whole.is_none() && !self.rows.is_empty();
        if let Some(flaw) =
            grid::flaw(line).filter(|_| whole.is_none() && (in_grid || content.contains('|')))
        {
            self.rows.push(Row::flawed(line, self.line, flaw));
            records.extend(
                (self.rows.len() == SIDE).then(|| grid::record(std::mem::take(&mut self.rows))),
            );
            return;
        }
        self.finish(records);
        let is_prose = whole.is_none() && line::is_prose(line);
        let (place, setup) = whole.unwrap_or_else(|| line::explain(line));
        let rest = [&line[..place.start], &line[place.end..]]
            .map(|part| part.trim_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}'));
        records.push(Record {
            line: self.line,
            text: line[place].to_owned(),
            rest: if rest.contains(&"") { rest.concat() } else { rest.join(" ") },
            setup: setup.map_err(|(columns, message)| Mistake {
                line: self.line,
                columns,
                message,
                is_prose,
            }),
        });
    }

    /// Takes the place of `read` for a line that could not be had.
    pub fn refuse(&mut self, message: &str, records: &mut Vec<Record>) {
        self.line += 1;
        self.finish(records);
        let mistake = Mistake {
            line: self.line,
            columns: 0..0,
            message: message.to_owned(),
            is_prose: false,
        };
        records.push(Record {
            line: self.line,
            text: format!("(line {})", self.line),
            rest: String::new(),
            setup: Err(mistake),
        });
    }

    /// Adds the grid that the input left unfinished, if any.
    pub fn finish(&mut self, records: &mut Vec<Record>) {
        if !self.rows.is_empty() {
            records.push(grid::record(std::mem::take(&mut self.rows)));
        }
    }
}

/// The lines of a text, whichever of LF, CRLF and CR ends them.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// The one puzzle in a text. Words around it, such as a title, are passed over.
pub fn read_one(text: &str) -> Result<Setup, Mistake> {
    let (mut reader, mut records) = (Reader::default(), Vec::new());
    lines(text).for_each(|line| reader.read(line, &mut records));
    reader.finish(&mut records);
    let is_prose = |record: &Record| record.setup.as_ref().is_err_and(|mistake| mistake.is_prose);
    if !records.iter().all(is_prose) {
        records.retain(|record| !is_prose(record));
    }
    let at = |line, message: &str| Mistake {
        line,
        columns: 0..0,
        message: message.to_owned(),
        is_prose: false,
    };
    if let Some(mistake) = records.iter().find_map(|record| record.setup.as_ref().err()) {
        return Err(mistake.clone());
    }
    match records.len() {
        0 => Err(at(1, "there is no puzzle here")),
        1 => records.remove(0).setup,
        _ => Err(at(
            records[1].line,
            "a second puzzle starts here, but this command takes one; `rate` takes many",
        )),
    }
}

/// The heading of a table of puzzles.
fn is_header(line: &str) -> bool {
    let names_puzzles = |field: &str| {
        ["puzzle", "puzzles", "quizzes", "sudoku", "grid"]
            .contains(&field.trim_matches([' ', '"']).to_lowercase().as_str())
    };
    line.split([',', ';', '\t']).any(names_puzzles)
}

fn label(cell: usize, digit: u8) -> Label {
    (cell * SIDE) as Label + Label::from(digit - 1)
}

/// A state from the candidates of each cell, as bits from digit 1 up. A lone candidate is a value
/// unless a cell that it sees still has that digit; then it is left as a naked single.
fn from_candidates(cells: &[u16]) -> Setup {
    let block = |cell: usize| (cell / SIDE / 3, cell % SIDE / 3);
    let sees = |a: usize, b: usize| {
        a != b && (a / SIDE == b / SIDE || a % SIDE == b % SIDE || block(a) == block(b))
    };
    let mut setup = Setup::default();
    for (cell, &digits) in cells.iter().enumerate() {
        let has_rival = || {
            (0..CELLS).any(|other| {
                sees(cell, other) && cells[other] & digits != 0 && cells[other] != digits
            })
        };
        if digits.is_power_of_two() && !has_rival() {
            setup.givens.push(label(cell, digits.trailing_zeros() as u8 + 1));
        } else {
            setup.eliminated.extend(
                (1..=SIDE as u8)
                    .filter(|digit| digits >> (digit - 1) & 1 == 0)
                    .map(|digit| label(cell, digit)),
            );
        }
    }
    setup
}
