//! Puzzles on one line: 81 cells, or the 729 candidates of a sukaku.

use super::cells::Cell;
use super::{CELLS, Flaw, Form, Puzzle, Reading, SIDE, label, place_in, trimmed};
use logos::Logos;
use std::ops::Range;
use sudolog_engine::Setup;
use sudolog_language::board::{Geometry, Shape};

const SEPARATORS: [char; 4] = [' ', '\t', ',', ';'];

#[derive(Logos, Clone, Copy, PartialEq)]
enum Token {
    #[regex(r"[0-9.*_xX-]+")]
    Cells,
    #[regex(r"[a-wyzA-WYZ]+")]
    Letters,
}

fn runs(line: &str) -> impl Iterator<Item = Range<usize>> {
    let tokens = Token::lexer(line).spanned();
    tokens.filter(|(token, _)| *token == Ok(Token::Cells)).map(|(_, range)| range)
}

/// Takes the first run of exactly 81 or 729 cells that no letter touches. But if that run is the
/// solution of a later one, as in `solution,puzzle`, the later one is taken.
pub fn read(line: &str) -> Option<Reading> {
    let is_puzzle = |run: &Range<usize>| {
        let is_delimited = !line[..run.start].ends_with(char::is_alphabetic)
            && !line[run.end..].starts_with(char::is_alphabetic);
        [CELLS, CELLS * SIDE].contains(&run.len())
            && is_delimited
            && !super::grid::is_border(&line[run.clone()])
    };
    let mut puzzles = runs(line).filter(is_puzzle);
    let run = puzzles.next()?;
    // A damaged puzzle must not pass as the label of the solution that follows it.
    let is_damaged = |field: &str| runs(field).map(|run| run.len()).sum::<usize>() > CELLS * 3 / 4;
    if let Some(rounded) = rounded_number(&line[..run.start]) {
        return Some(rounded);
    } else if let Some(damaged) =
        line[..run.start].split(SEPARATORS).find(|field| is_damaged(field))
    {
        return Some(explain(&line[..place_in(line, damaged).end]));
    }
    let later: Vec<Range<usize>> = puzzles.collect();
    let solved = later.iter().find(|&later| solves(&line[run.clone()], &line[later.clone()]));
    let run = solved.cloned().unwrap_or(run);
    let cells = &line[run.clone()];
    let mut puzzle =
        if cells.len() == CELLS { givens(cells.as_bytes()) } else { sukaku(cells.as_bytes()) };
    if later.into_iter().any(|later| is_another_puzzle(&line[later], cells)) {
        let remark = "another puzzle on this line is taken for a label; give each its own line";
        puzzle.remarks.push(remark.to_owned());
    }
    Some(Reading::new(run, Ok(puzzle)))
}

/// Whether some cells are neither a solution, nor a drawing of blocks, nor the puzzle itself.
pub fn is_another_puzzle(cells: &str, puzzle: &str) -> bool {
    let blanks = cells.matches(['.', '0', '*', '_', '-', 'x', 'X']).count();
    blanks > cells.len().isqrt() && !digits(cells.as_bytes()).eq(digits(puzzle.as_bytes()))
}

pub fn solves(solution: &str, puzzle: &str) -> bool {
    let (solution, givens) = (solution.as_bytes(), || digits(puzzle.as_bytes()));
    digits(solution).count() == puzzle.len()
        && solution.len() == puzzle.len()
        && givens().count() < puzzle.len()
        && givens().all(|(cell, digit)| solution[cell] == b'0' + digit)
}

/// With spaces for blanks, the line must hold the 81 cells and nothing else.
pub fn read_spaced(line: &str, _: Form) -> Option<Reading> {
    let cell = |c: char| matches!(c, '1'..='9' | ' ' | '\u{A0}').then_some(c as u8);
    let cells: Vec<u8> =
        line.trim_start_matches('\u{FEFF}').chars().map(cell).collect::<Option<_>>()?;
    // Nine words would be a row of pencil marks.
    (cells.len() == CELLS && ![0, SIDE].contains(&line.split_whitespace().count()))
        .then(|| Reading::new(0..line.len(), Ok(givens(&cells))))
}

fn digits(characters: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let digits =
        characters.iter().enumerate().filter(|(_, character)| matches!(character, b'1'..=b'9'));
    digits.map(|(at, digit)| (at, digit - b'0'))
}

/// A puzzle of 81 cells, in which anything but a digit from 1 to 9 is a blank.
pub fn givens(cells: &[u8]) -> Puzzle {
    // Where the blanks are cannot be foreseen, so this takes no branch.
    let (mut givens, mut count) = (vec![0; cells.len()], 0);
    for (cell, character) in cells.iter().enumerate() {
        let number = character.wrapping_sub(b'1');
        givens[count] = label(cell, 1) + u32::from(number);
        count += usize::from(number < SIDE as u8);
    }
    givens.truncate(count);
    Puzzle::classic(Setup { givens, ..Setup::default() })
}

fn sukaku(places: &[u8]) -> Puzzle {
    let cell = |places: &[u8]| {
        Cell::new(digits(places).fold(0, |bits, (_, digit)| bits | 1 << (digit - 1)), "")
    };
    let mut puzzle =
        Puzzle::of_cells(Geometry::grid(Shape::CLASSIC), places.chunks(SIDE).map(cell).collect());
    puzzle.is_sukaku = true;
    // A cell with no candidate is a contradiction, and no blank.
    let empty = (0..CELLS).filter(|&cell| puzzle.marks[cell].numbers == 0);
    puzzle.setup.eliminated =
        empty.flat_map(|cell| (1..=SIDE as u8).map(move |digit| label(cell, digit))).collect();
    puzzle
}

/// Whether a line has a run of cells that is too long for a number in a label, and is no border.
pub fn has_many_cells(line: &str) -> bool {
    let is_ornament = |run: &str| super::grid::is_border(run) || super::markup::is_banner(run);
    runs(line).any(|run| run.len() >= 20 && !is_ornament(&line[run]))
}

/// Whether a line is words, with no trace of a puzzle in it.
pub fn is_prose(line: &str) -> bool {
    !has_many_cells(line)
        && line.chars().any(char::is_alphabetic)
        && rounded_number(line).is_none()
        && !line
            .split(SEPARATORS)
            .any(|word| word.len() == CELLS && word.chars().all(char::is_alphanumeric))
}

/// Finds a puzzle that a spreadsheet has taken for a number and rounded, as in `4.0E+80` or
/// `4,0E+80`.
fn rounded_number(line: &str) -> Option<Reading> {
    line.match_indices(['E', 'e']).find_map(|(at, _)| {
        let before = line[..at].trim_end_matches(|c: char| c.is_ascii_digit());
        let before = before
            .strip_suffix(['.', ','])
            .and_then(|rest| rest.strip_suffix(|c: char| c.is_ascii_digit()))
            .unwrap_or(before);
        let exponent =
            line[at + 1..].strip_prefix('+')?.split(|c: char| !c.is_ascii_digit()).next()?;
        let place = before.len()..place_in(line, exponent).end;
        (before.len() < at && (50..=CELLS).contains(&exponent.parse().ok()?)).then(|| {
            let message = format!(
                "a spreadsheet has turned this puzzle into the number {}, and its cells are lost; \
                 import the original again, with that column as text",
                &line[place.clone()]
            );
            Reading::new(place, Err(message))
        })
    })
}

/// Says why a line holds no puzzle.
pub fn explain(line: &str) -> Reading {
    if let Some(rounded) = rounded_number(line) {
        return rounded;
    }
    let is_long = |word: &&str| word.len() > CELLS / 3 && !is_prose(word) || word.len() >= CELLS;
    let Some(text) = line.split_whitespace().filter(is_long).max_by_key(|word| word.len()) else {
        let whole = place_in(line, trimmed(line));
        let message = "expected a puzzle: 81 cells on a line, a grid of 9 rows, a sukaku or a \
                       HoDoKu line; at another size, as many cells in each row as there are rows";
        return Reading::new(whole, Err(message.to_owned()));
    };
    let word = place_in(line, text);
    let stray = text.char_indices().find(|(_, c)| !c.is_ascii_digit() && !".*_xX-\"'".contains(*c));
    let flaw = match stray {
        Some(_)
            if text.len() > CELLS + SIDE
                && text.chars().all(|c| c == '.' || c.is_ascii_alphanumeric()) =>
        {
            Flaw::new(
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
            Flaw::new(word.start + at..word.start + at + stray.len_utf8(), message)
        }
        _ => {
            let run = runs(text)
                .find(|run| run.len() > CELLS * 3 / 4)
                .or(runs(text).max_by_key(|run| run.len()))
                .unwrap_or(0..0);
            let cells = &text[run.clone()];
            let is_numeral = cells.len() < CELLS
                && cells.bytes().all(|cell| cell.is_ascii_digit())
                && !cells.starts_with('0');
            let hint =
                if is_numeral { "; a spreadsheet may have dropped zeros at its start" } else { "" };
            let message = format!(
                "this has {} cells, but a puzzle has {CELLS} and a sukaku {}{hint}",
                run.len(),
                CELLS * SIDE
            );
            Flaw::new(word.start + run.start..word.start + run.end, message)
        }
    };
    Reading { place: word, puzzle: Err(flaw) }
}
