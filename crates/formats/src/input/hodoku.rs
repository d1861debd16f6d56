//! Lines of HoDoKu's library: `:code:digits:grid:deleted:eliminations:placements:extra`,
//! and their short form `grid:deleted`.

use super::{CELLS, Flaw, Puzzle, Reading, SIDE, label, place_in, trimmed};
use logos::Logos;
use std::ops::Range;
use sudolog_engine::Setup;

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
    let text = trimmed(line);
    let fields: Vec<Range<usize>> =
        text.split(':').take(6).map(|field| place_in(line, field)).collect();
    let (grid, deleted) = match text.starts_with(':') {
        true => (fields.get(3)?.clone(), fields.get(4).cloned().unwrap_or(0..0)),
        false => (fields[0].clone(), fields.get(1).cloned().unwrap_or(0..0)),
    };
    let (cells, mut list) =
        (&line[grid.clone()], ListToken::lexer(&line[deleted.clone()]).peekable());
    let is_short_form = cells.len() > CELLS * 3 / 4
        && GridToken::lexer(cells).all(|token| token.is_ok())
        && (cells.contains('+')
            || list.peek().is_some() && list.all(|token| token == Ok(ListToken::Candidate)));
    (text.starts_with(':') || is_short_form)
        .then(|| (place_in(line, text), setup(line, grid, deleted).map(Puzzle::classic)))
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
