//! Game IDs of Simon Tatham's Unequal: `SIDE:CELL,CELL,…`.
//!
//! A cell is its given or 0, then `U`, `R`, `D` or `L` for each neighbour that is smaller. With an
//! `a` after the side, those are the neighbours that differ from it by 1, and no others do.

use crate::input::cells::Cell;
use crate::input::sizes::SIDES;
use crate::input::{Puzzle, Reading, place_in, tatham};
use sudolog_language::board::{Geometry, Shape};

pub fn read(line: &str) -> Option<Reading> {
    line.split(|c: char| c.is_whitespace() || "\";\u{FEFF}".contains(c)).find_map(|word| {
        let id = tatham::without_link(word);
        let (parameters, cells) = id.split_once(':')?;
        let options = parameters.trim_start_matches(|c: char| c.is_ascii_digit());
        let side = parameters[..parameters.len() - options.len()].parse().ok()?;
        let difficulty = options.strip_prefix('a').unwrap_or(options);
        let is_meant = (difficulty.is_empty()
            || difficulty.len() == 2 && difficulty.starts_with('d'))
            && cells.matches(',').count() >= 8
            && cells.starts_with(|c: char| c.is_ascii_digit())
            && (cells.contains(['U', 'R', 'D', 'L']) || cells.ends_with(','));
        is_meant.then(|| {
            Reading::new(place_in(line, word), puzzle(side, options.starts_with('a'), cells))
        })
    })
}

fn puzzle(side: u32, are_adjacent: bool, text: &str) -> Result<Puzzle, String> {
    let entries: Vec<&str> = text.split_terminator(',').collect();
    if !SIDES.contains(&side) {
        return Err("a grid has a side from 4 to 25".to_owned());
    } else if entries.len() as u32 != side * side {
        return Err(format!("this game ID has {} cells, not {}", entries.len(), side * side));
    }
    let mut puzzle = Puzzle::of_cells(Geometry::grid(Shape::of_side(side)), Vec::new());
    for (cell, entry) in (0..).zip(entries) {
        let (name, signs) = (
            puzzle.geometry.cell_name(cell),
            entry.trim_start_matches(|c: char| c.is_ascii_digit()),
        );
        let given =
            entry[..entry.len() - signs.len()].parse().ok().filter(|&given: &u32| given <= side);
        let given = given.ok_or_else(|| format!("{name} has no number from 0 to {side}"))?;
        puzzle.marks.push(Cell::new((1 << given) >> 1, ""));
        for sign in signs.chars() {
            let (row, column) = (cell / side, cell % side);
            let other = match sign {
                'U' => puzzle.geometry.cell_at(row.wrapping_sub(1), column),
                'D' => puzzle.geometry.cell_at(row + 1, column),
                'L' => puzzle.geometry.cell_at(row, column.wrapping_sub(1)),
                'R' => puzzle.geometry.cell_at(row, column + 1),
                _ => None,
            };
            let other = other.ok_or_else(|| {
                format!("the `{}` of {name} points at no cell", sign.escape_debug())
            })?;
            let pair = vec![vec![cell.min(other), cell.max(other)]];
            if !are_adjacent {
                puzzle.add_clue("greater", &[], vec![vec![cell, other]]);
            } else if puzzle.geometry.clues.iter().all(|clue| clue.cells != pair) {
                puzzle.add_clue("difference", &[1], pair);
            }
        }
    }
    if are_adjacent {
        puzzle.add_clue("no-other-difference", &[1], Vec::new());
    }
    Ok(puzzle)
}
