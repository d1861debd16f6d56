//! Lines of HoDoKu's library: `:code:digits:grid:deleted:eliminations:placements:extra`.

use super::line::Reading;
use super::{CELLS, Flaw, SIDE, label};
use crate::engine::Setup;
use logos::Logos;
use std::ops::Range;

#[derive(Logos, PartialEq)]
enum GridToken {
    #[regex("[1-9]")]
    Given,
    #[regex(r"\+[1-9]")]
    Placed,
    #[regex("[.0]")]
    Blank,
}

#[derive(Logos, PartialEq)]
#[logos(skip r"\s+")]
enum ListToken {
    /// A digit, a row and a column.
    #[regex("[1-9]{3}", priority = 9)]
    Candidate,
    #[regex(r"\S+")]
    Other,
}

/// `None` if the line is not of this format.
pub fn read(line: &str) -> Option<Reading> {
    let start = line
        .find(|c: char| !c.is_whitespace() && c != '\u{FEFF}')
        .filter(|&start| line[start..].starts_with(':'))?;
    let colons: Vec<usize> = line.match_indices(':').map(|(at, _)| at).take(5).collect();
    let field = |index: usize| {
        Some(colons.get(index)? + 1..colons.get(index + 1).copied().unwrap_or(line.len()))
    };
    let (grid, deleted) = (field(2)?, field(3).unwrap_or(0..0));
    Some((start..line.trim_end().len(), setup(line, grid, deleted)))
}

fn setup(line: &str, grid: Range<usize>, deleted: Range<usize>) -> Result<Setup, Flaw> {
    let within = |field: &Range<usize>, token: Range<usize>| {
        field.start + token.start..line.ceil_char_boundary(field.start + token.end)
    };
    let mut setup = Setup::default();
    let mut cells = 0;
    for (token, range) in GridToken::lexer(&line[grid.clone()]).spanned() {
        let range = within(&grid, range);
        let value = || label(cells % CELLS, line.as_bytes()[range.end - 1] - b'0');
        match token {
            Ok(GridToken::Given) => setup.givens.push(value()),
            Ok(GridToken::Placed) => setup.placed.push(value()),
            Ok(GridToken::Blank) => {}
            Err(()) => {
                return Err((
                    range,
                    "a cell of a HoDoKu grid is a digit, `+` and a digit, or `.`".to_owned(),
                ));
            }
        }
        cells += 1;
    }
    if cells != CELLS {
        return Err((grid, format!("this HoDoKu grid has {cells} cells, not {CELLS}")));
    }
    for (token, range) in ListToken::lexer(&line[deleted.clone()]).spanned() {
        let range = within(&deleted, range);
        let (Ok(ListToken::Candidate), &[digit, row, column]) =
            (token, &line.as_bytes()[range.clone()])
        else {
            return Err((
                range,
                "a deleted candidate is a digit, a row and a column, as in `315`".to_owned(),
            ));
        };
        setup
            .eliminated
            .push(label(usize::from(row - b'1') * SIDE + usize::from(column - b'1'), digit - b'0'));
    }
    Ok(setup)
}
