//! A game as OpenSudoku saves it: `version: N`, then for each cell its value, the player's notes
//! and whether it may be edited, each ended by `|`. Later versions have more fields of notes.

use crate::input::cells::{Cell, Standing};
use crate::input::{CELLS, Form, Puzzle, Reading};
use sudolog_language::board::{Geometry, Shape};

/// `None` if the text is not of this format.
pub fn read(text: &str, _: Form) -> Option<Reading> {
    let rest = text.trim().strip_prefix("version:")?.trim_start();
    let (version, cells) = rest.split_once(char::is_whitespace)?;
    cells.contains('|').then(|| Reading::new(0..text.len(), puzzle(version, cells)))
}

fn puzzle(version: &str, text: &str) -> Result<Puzzle, String> {
    let width = match version {
        "1" | "2" | "3" => 3,
        "4" => 4,
        "5" => 5,
        _ => return Err(format!("OpenSudoku's versions 1 to 5 are read, but not `{version}`")),
    };
    // Version 2 doubles some bars.
    let fields: Vec<&str> = text.trim().split('|').filter(|field| !field.is_empty()).collect();
    if fields.len() != CELLS * width {
        let count = fields.len();
        return Err(format!("this OpenSudoku game has {count} fields, not {}", CELLS * width));
    }
    let cell = |fields: &[&str]| match (fields[0].parse::<u32>(), fields[width - 1]) {
        (Ok(0), _) => Ok(Cell::default()),
        (Ok(value @ 1..=9), "0") => Ok(Cell::known(1 << (value - 1), Standing::Given)),
        (Ok(value @ 1..=9), "1") => Ok(Cell::known(1 << (value - 1), Standing::Placed)),
        _ => Err(format!("`{}` is not a cell of an OpenSudoku game", fields.join("|"))),
    };
    let cells = fields.chunks(width).map(cell).collect::<Result<_, _>>()?;
    let mut puzzle = Puzzle::of_cells(Geometry::grid(Shape::CLASSIC), cells);
    let mut notes = fields.chunks(width).flat_map(|fields| &fields[1..width - 1]);
    if notes.any(|note| !["-", "0"].contains(note)) {
        let remark = "the player's notes are passed over, since they need not list every candidate";
        puzzle.remarks.push(remark.to_owned());
    }
    Ok(puzzle)
}
