//! The formats that hold a whole puzzle on one line, or in one field of a table or a document.
//!
//! To add one, write its reader in a module of this folder, and give it a row in [`FORMATS`]; mind
//! the order of the rows. Every command then reads it: from files, from fields of CSV, JSON and
//! XML, and as an argument. A reader's [`Form`] is what the options say of the board's size.
//!
//! A reader returns `None` if the line is not of its format, so that the next row is tried. If the
//! line is of its format but damaged, it returns a [`Reading`] with a message. For `SDK=` and then
//! 81 cells, the reader and its row would be:
//!
//! ```text
//! fn read_sdk(text: &str, _: Form) -> Option<Reading> {
//!     let cells = trimmed(text).strip_prefix("SDK=")?;
//!     let puzzle = match cells.len() {
//!         CELLS => Ok(line::givens(cells.as_bytes())),
//!         count => Err(format!("this SDK line has {count} cells, not {CELLS}")),
//!     };
//!     Some(Reading::new(place_in(text, trimmed(text)), puzzle))
//! }
//!
//! Format { read: read_sdk, stands: Stands::OutsideGrids, is_game: true },
//! ```

mod hodoku;
mod opensudoku;
pub(super) mod solo;
mod sudokuwiki;

use super::{Form, Reading, clues, line, sizes};

/// The first row that recognises a text reads it. So a format with 81 cells after a prefix goes
/// above `line::read`, which finds them anywhere in a line and would take the prefix for a label.
const FORMATS: &[Format] = &[
    Format { read: opensudoku::read, stands: Stands::InFields, is_game: false },
    Format { read: clues::refuse, stands: Stands::Anywhere, is_game: true },
    Format { read: hodoku::read, stands: Stands::Anywhere, is_game: false },
    Format { read: |text, _| line::read(text), stands: Stands::Anywhere, is_game: false },
    Format { read: sudokuwiki::read, stands: Stands::OutsideGrids, is_game: true },
    Format { read: solo::read, stands: Stands::OutsideGrids, is_game: true },
    Format { read: line::read_spaced, stands: Stands::OutsideGrids, is_game: false },
    Format { read: sizes::line, stands: Stands::OutsideGrids, is_game: false },
];

struct Format {
    read: fn(&str, Form) -> Option<Reading>,
    stands: Stands,
    /// Whether a command's argument in this format is a puzzle, however few digits it has, and not
    /// the name of a missing file.
    is_game: bool,
}

/// Where a format is looked for.
#[derive(Clone, Copy, PartialEq)]
enum Stands {
    /// In any line or field. It cannot be mistaken for a row, so it even ends an unfinished grid.
    Anywhere,
    /// The same, except where the next row of a grid is due.
    OutsideGrids,
    /// Only in a field, where it may also take several lines.
    InFields,
}

fn read(text: &str, form: Form, is_tried: impl Fn(&Format) -> bool) -> Option<Reading> {
    FORMATS.iter().filter(|format| is_tried(format)).find_map(|format| (format.read)(text, form))
}

/// The puzzle on a line of plain text.
pub fn in_line(line: &str, form: Form, is_within_grid: bool) -> Option<Reading> {
    read(line, form, |format| match format.stands {
        Stands::Anywhere => true,
        Stands::OutsideGrids => !is_within_grid,
        Stands::InFields => false,
    })
}

/// The puzzle in a field of a table or a document.
pub fn in_field(text: &str, form: Form) -> Option<Reading> {
    let is_one_line = !text.contains('\n');
    read(text, form, |format| is_one_line || format.stands == Stands::InFields)
}

/// Whether a text is a game ID, a packed string or a link to one, if perhaps a damaged one.
pub fn is_game(text: &str) -> bool {
    read(text, Form::default(), |format| format.is_game).is_some()
}
