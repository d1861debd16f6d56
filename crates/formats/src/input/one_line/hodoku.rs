//! Lines of HoDoKu's library: `:code:digits:grid:deleted:eliminations:placements:extra`,
//! and their short form `grid:deleted`.

use crate::input::{CELLS, Flaw, Form, Puzzle, Reading, SIDE, label, place_in, trimmed};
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
pub fn read(line: &str, _: Form) -> Option<Reading> {
    let text = trimmed(line);
    let fields: Vec<Range<usize>> =
        text.split(':').take(6).map(|field| place_in(line, field)).collect();
    let is_long_form = text.starts_with(':');
    let grid_field = if is_long_form { 3 } else { 0 };
    let grid = fields.get(grid_field)?.clone();
    let deleted = fields.get(grid_field + 1).cloned().unwrap_or(0..0);
    if !is_long_form && !is_short_form(&line[grid.clone()], &line[deleted.clone()]) {
        return None;
    }
    let puzzle = setup(line, grid, deleted).map(Puzzle::classic);
    Some(Reading { place: place_in(line, text), puzzle })
}

/// It differs from 81 plain cells with a label by a `+` among the cells, or a list of candidates.
fn is_short_form(cells: &str, deleted: &str) -> bool {
    let mut list = ListToken::lexer(deleted).peekable();
    cells.len() > CELLS * 3 / 4
        && (cells.contains('+')
            || list.peek().is_some() && list.all(|token| token == Ok(ListToken::Candidate)))
        && GridToken::lexer(cells).all(|token| token.is_ok())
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
                return Err(Flaw::new(
                    range,
                    "a cell of a HoDoKu grid is a digit, `+` and a digit, or `.`",
                ));
            }
        }
        cells += 1;
    }
    if cells != CELLS {
        return Err(Flaw::new(grid, format!("this HoDoKu grid has {cells} cells, not {CELLS}")));
    }
    for (token, range) in ListToken::lexer(&line[deleted.clone()]).spanned() {
        let range = within(&deleted, range);
        let (Ok(ListToken::Candidate), &[digit, row, column]) =
            (token, &line.as_bytes()[range.clone()])
        else {
            return Err(Flaw::new(
                range,
                "a deleted candidate is a digit, a row and a column, as in `315`",
            ));
        };
        setup
            .eliminated
            .push(label(usize::from(row - b'1') * SIDE + usize::from(column - b'1'), digit - b'0'));
    }
    Ok(setup)
}
