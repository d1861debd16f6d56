//! Puzzles on one line: 81 cells, or the 729 candidates of a sukaku.

use super::{CELLS, Flaw, SIDE, from_candidates, label};
use crate::engine::Setup;
use logos::Logos;
use std::ops::Range;

#[derive(Logos, Clone, Copy, PartialEq)]
enum Token {
    #[regex(r"[0-9.*_xX-]+")]
    Cells,
    #[regex(r"[a-wyzA-WYZ]+")]
    Letters,
}

/// Where the puzzle stands in the line, and its state.
pub type Reading = (Range<usize>, Result<Setup, Flaw>);

fn runs(line: &str) -> impl Iterator<Item = Range<usize>> {
    Token::lexer(line)
        .spanned()
        .filter(|(token, _)| *token == Ok(Token::Cells))
        .map(|(_, range)| range)
}

/// Takes the first run of exactly the right length that no letter touches.
pub fn read(line: &str) -> Option<Reading> {
    let is_puzzle = |run: &Range<usize>| {
        let is_delimited = !line[..run.start].ends_with(char::is_alphabetic)
            && !line[run.end..].starts_with(char::is_alphabetic);
        [CELLS, CELLS * SIDE].contains(&run.len())
            && is_delimited
            && !super::grid::is_border(&line[run.clone()])
    };
    let run = runs(line).find(is_puzzle)?;
    // A damaged puzzle must not pass as the label of the solution that follows it.
    let is_damaged = |field: &str| runs(field).map(|run| run.len()).sum::<usize>() > CELLS * 3 / 4;
    if let Some(damaged) =
        line[..run.start].split([' ', '\t', ',', ';']).find(|field| is_damaged(field))
    {
        let start = damaged.as_ptr() as usize - line.as_ptr() as usize;
        return Some(explain(&line[..start + damaged.len()]));
    }
    let cells = &line.as_bytes()[run.clone()];
    Some((run, Ok(if cells.len() == CELLS { givens(cells) } else { sukaku(cells) })))
}

fn digits(characters: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    characters
        .iter()
        .enumerate()
        .filter(|(_, character)| matches!(character, b'1'..=b'9'))
        .map(|(at, digit)| (at, digit - b'0'))
}

pub fn givens(cells: &[u8]) -> Setup {
    Setup {
        givens: digits(cells).map(|(cell, digit)| label(cell, digit)).collect(),
        ..Setup::default()
    }
}

fn sukaku(places: &[u8]) -> Setup {
    let candidates = |cell: &[u8]| digits(cell).fold(0, |bits, (_, digit)| bits | 1 << (digit - 1));
    from_candidates(&places.chunks(SIDE).map(candidates).collect::<Vec<u32>>(), SIDE as u32)
}

pub fn is_prose(line: &str) -> bool {
    runs(line).all(|run| run.len() < 20) && line.chars().any(char::is_alphabetic)
}

/// Says why a line holds no puzzle.
pub fn explain(line: &str) -> Reading {
    let words = line.split([' ', '\t']).map(|word| {
        let start = word.as_ptr() as usize - line.as_ptr() as usize;
        start..start + word.len()
    });
    let whole = line.len() - line.trim_start().len()..line.trim_end().len();
    let Some(word) = words
        .filter(|word| {
            word.len() > CELLS / 3 && !is_prose(&line[word.clone()]) || word.len() >= CELLS
        })
        .max_by_key(|word| word.len())
    else {
        let message = "expected a puzzle: 81 cells on a line, a grid of 9 rows, a sukaku or a HoDoKu line; at another size, as many cells in each row as there are rows";
        return (whole.clone(), Err((whole, message.to_owned())));
    };
    let text = &line[word.clone()];
    let stray = text.char_indices().find(|(_, c)| !c.is_ascii_digit() && !".*_xX-".contains(*c));
    let flaw = match stray {
        Some(_)
            if text.len() > CELLS + SIDE
                && text.chars().all(|c| c == '.' || c.is_ascii_alphanumeric()) =>
        {
            (
                word.clone(),
                format!(
                    "this has {} cells, which is not the square of a side from 4 to 25",
                    text.len()
                ),
            )
        }
        Some((at, stray)) if !",;#".contains(stray) => {
            let message = format!(
                "`{}` is not a cell: use 1 to 9, and `.` or `0` for a blank",
                stray.escape_debug()
            );
            (word.start + at..word.start + at + stray.len_utf8(), message)
        }
        _ => {
            let run = runs(text).max_by_key(|run| run.len()).unwrap_or(0..0);
            let message = format!(
                "this has {} cells, but a puzzle has {CELLS} and a sukaku {}",
                run.len(),
                CELLS * SIDE
            );
            (word.start + run.start..word.start + run.end, message)
        }
    };
    (word, Err(flaw))
}
