//! Strings of Simon Tatham's Solo: a number is a given, and a letter a run of blanks.

use super::cells::Cell;
use super::{CELLS, Puzzle, Reading, place_in};
use crate::board::{Shape, Terrain};
use logos::Logos;

#[derive(Logos, PartialEq)]
#[logos(skip "_")]
enum Token {
    #[regex("[1-9][0-9]*")]
    Givens,
    #[regex("[a-z]")]
    Blanks,
}

/// A game ID such as `3x3:1b2…`, or the part after its colon if that comes to 81 cells.
pub fn read(line: &str) -> Option<Reading> {
    line.split(|c: char| c.is_whitespace() || "\",;\u{FEFF}".contains(c)).find_map(|word| {
        let place = place_in(line, word);
        let Some((size, description)) = word.split_once(':') else {
            let cells = cells(word, 9).filter(|cells| {
                cells.len() == CELLS && cells.iter().filter(|cell| cell.is_lone()).count() >= 8
            })?;
            return Some((place, Ok(Puzzle::of_cells(Terrain::grid(Shape::CLASSIC), cells))));
        };
        let (across, rest) = size.split_once('x')?;
        let variant = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let side = across
            .parse::<u32>()
            .ok()?
            .checked_mul(rest[..rest.len() - variant.len()].parse().ok()?)?;
        let cells = cells(description, side).filter(|cells| cells.len() > 9)?;
        let puzzle = match cells.len() as u32 {
            _ if !variant.is_empty() => Err(format!(
                "`{variant}` marks a variant of Solo; for `x`, take it out and add --kind diagonal"
            )),
            _ if !super::sizes::SIDES.contains(&side) => {
                Err("a grid has a side from 4 to 25".to_owned())
            }
            count if count != side * side => {
                Err(format!("this game ID has {count} cells, not {}", side * side))
            }
            _ => Ok(Puzzle::of_cells(Terrain::grid(Shape::of_side(side)), cells)),
        };
        Some((place.clone(), puzzle.map_err(|message| (place, message))))
    })
}

fn cells(description: &str, side: u32) -> Option<Vec<Cell>> {
    let mut cells = Vec::new();
    for (token, range) in Token::lexer(description).spanned() {
        let text = description.get(range)?;
        if token.ok()? == Token::Blanks {
            cells.extend(std::iter::repeat_n(
                Cell::default(),
                usize::from(text.as_bytes()[0] - b'a') + 1,
            ));
            continue;
        }
        for number in text.split_inclusive(|_| side <= 9) {
            let number =
                number.parse::<u32>().ok().filter(|number| (1..=side.min(25)).contains(number))?;
            cells.push(Cell::new(1 << (number - 1), ""));
        }
    }
    Some(cells)
}
