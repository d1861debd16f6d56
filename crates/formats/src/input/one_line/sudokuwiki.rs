//! SudokuWiki's packed strings, alone or in a link. Each cell is a number of two characters.
//!
//! | Version | Base | The number |
//! |---|---|---|
//! | after `S9B` | 36 | 1 to 9 is a given, 10 to 18 a placed value, and more is 18 plus the candidates as bits |
//! | no prefix | 32 | the candidates as bits, then one more bit that is set for a given |

use crate::input::cells::{Cell, Standing};
use crate::input::{CELLS, Form, Puzzle, Reading, SIDE, place_in};
use sudolog_language::board::{Geometry, Shape};

const ALL_NUMBERS: u32 = (1 << SIDE) - 1;

pub fn read(line: &str, _: Form) -> Option<Reading> {
    let long_words = line.split(|c: char| !c.is_ascii_alphanumeric());
    long_words.filter(|word| word.len() > CELLS).find_map(|word| {
        let cells = match word.as_bytes() {
            [b'S', b'9', b'B', ..] => cells(&word[3..], 36, prefixed_cell),
            [letter @ b'A'..=b'Z', b'9', b'B', ..] => Err(format!(
                "`{}9B` marks one of SudokuWiki's variants; only its plain Sudoku, `S9B`, is read",
                char::from(*letter)
            )),
            // Digits alone would be a puzzle and its solution.
            _ if !word.contains(char::is_alphabetic) => return None,
            _ if line[..place_in(line, word).start].ends_with("bd=") => cells(word, 32, bare_cell),
            _ => Ok(cells(word, 32, bare_cell).ok()?),
        };
        let place = place_in(line, word);
        let puzzle = cells.map(|cells| Puzzle::of_cells(Geometry::grid(Shape::CLASSIC), cells));
        Some(Reading::new(place, puzzle))
    })
}

fn cells(packed: &str, base: u32, cell: fn(u32) -> Option<Cell>) -> Result<Vec<Cell>, String> {
    if packed.len() != 2 * CELLS {
        let length = packed.len();
        return Err(format!("this SudokuWiki string has {length} characters, not {}", 2 * CELLS));
    }
    let unpack = |index: usize| {
        let pair = &packed[2 * index..][..2];
        let cell = u32::from_str_radix(pair, base).ok().and_then(cell);
        cell.ok_or_else(|| format!("`{pair}` is not a cell of a SudokuWiki string"))
    };
    (0..CELLS).map(unpack).collect()
}

fn prefixed_cell(number: u32) -> Option<Cell> {
    match number {
        _ if number == 0 || number == 18 + ALL_NUMBERS => Some(Cell::default()),
        1..=9 => Some(Cell::known(1 << (number - 1), Standing::Given)),
        10..=18 => Some(Cell::known(1 << (number - 10), Standing::Placed)),
        _ if number - 18 <= ALL_NUMBERS => Some(Cell::known(number - 18, Standing::Candidate)),
        _ => None,
    }
}

fn bare_cell(number: u32) -> Option<Cell> {
    let (numbers, is_given) = (number >> 1, number & 1 == 1);
    if is_given {
        numbers.is_power_of_two().then(|| Cell::known(numbers, Standing::Given))
    } else if numbers == ALL_NUMBERS {
        Some(Cell::default())
    } else {
        Some(Cell::known(numbers, Standing::Placed))
    }
}
