//! Grids of nine rows, of values or of pencil marks, with or without borders.

use super::{CELLS, Flaw, Mistake, Puzzle, Record, SIDE, from_candidates, line};
use logos::Logos;

const ALL_DIGITS: u32 = (1 << SIDE) - 1;

#[derive(Logos, PartialEq)]
#[logos(skip r#"[\s\[\]|!¦│┃║,;`"\u{FEFF}]+"#)]
enum Token {
    #[regex(r#"[^\s\[\]|!¦│┃║,;`"\u{FEFF}]+"#)]
    Cell,
}

pub struct Row {
    line: usize,
    length: usize,
    /// The digits that each cell shows, as bits; none for a blank.
    cells: Result<Vec<u32>, Flaw>,
}

impl Row {
    pub fn flawed(text: &str, line: usize, flaw: Flaw) -> Row {
        Row { line, length: text.len(), cells: Err(flaw) }
    }
}

pub fn is_border(line: &str) -> bool {
    !line.contains(char::is_alphanumeric)
        && ["---", "===", "─", "━", "═", "```"].iter().any(|stroke| line.contains(stroke))
}

/// A token's digits, without the markers of forum posts such as `*17`, `a17` or `17-4`.
fn digits(token: &str) -> Option<u32> {
    let bits = token
        .bytes()
        .filter(|byte| matches!(byte, b'1'..=b'9'))
        .fold(0, |bits, digit| bits | 1 << (digit - b'1'));
    let is_marked =
        token.chars().filter(|c| c.is_alphabetic()).count() <= 2 && !token.contains(['.', '0']);
    (matches!(token, "." | "0" | "*" | "_" | "-" | "x" | "X") || bits != 0 && is_marked)
        .then_some(bits)
}

/// Nine fields, of which the empty ones are blanks.
fn spreadsheet_row(line: &str) -> Option<Vec<u32>> {
    let separator = [',', ';', '\t']
        .into_iter()
        .find(|&separator| line.matches(separator).count() == SIDE - 1)?;
    line.split(separator)
        .map(|field| field.trim_matches([' ', '"']))
        .map(|field| if field.is_empty() { Some(0) } else { digits(field) })
        .collect()
}

pub fn is_empty_spreadsheet_row(line: &str) -> bool {
    spreadsheet_row(line).is_some()
}

/// The cells of a line, whether spaces part them or they are packed.
fn cells(line: &str) -> Result<Vec<u32>, Flaw> {
    if let Some(cells) = spreadsheet_row(line) {
        return Ok(cells);
    }
    let tokens: Vec<_> = Token::lexer(line).spanned().map(|(_, range)| range).collect();
    let characters: usize = tokens.iter().map(|token| token.len()).sum();
    let is_packed = tokens.len() <= 3
        || characters == SIDE
        || characters == CELLS && tokens.len() < CELLS && line.contains(['.', '0']);
    let mut cells = Vec::new();
    for token in tokens {
        let characters = line[token.clone()]
            .char_indices()
            .map(|(at, c)| token.start + at..token.start + at + c.len_utf8());
        for cell in if is_packed { characters.collect() } else { vec![token.clone()] } {
            let text = &line[cell.clone()];
            cells.push(
                digits(text)
                    .ok_or_else(|| (cell, format!("`{}` is not a cell", text.escape_debug())))?,
            );
        }
    }
    Ok(cells)
}

/// One row, or all nine if the line holds them.
pub fn rows(text: &str, line: usize) -> Option<Vec<Row>> {
    let cells = cells(text).ok().filter(|cells| [SIDE, CELLS].contains(&cells.len()))?;
    Some(
        cells
            .chunks(SIDE)
            .map(|row| Row { line, length: text.len(), cells: Ok(row.to_vec()) })
            .collect(),
    )
}

/// What is wrong with a line that was meant as a row; `None` if it hardly was.
pub fn flaw(line: &str) -> Option<Flaw> {
    let is_near = line.chars().filter(|c| c.is_alphabetic()).count() < 4
        && line.split_whitespace().all(|word| word.len() < 30);
    is_near.then(|| match cells(line) {
        Ok(cells) => (0..line.len(), format!("this row has {} cells, not {SIDE}", cells.len())),
        Err(flaw) => flaw,
    })
}

pub fn record(rows: Vec<Row>) -> Record {
    let line = rows[0].line;
    let failed = |line, (columns, message): Flaw| Record {
        line,
        text: format!("(grid at line {})", rows[0].line),
        rest: String::new(),
        puzzle: Err(Mistake { line, columns, message, is_prose: false }),
    };
    let mut cells = Vec::new();
    for row in &rows {
        match &row.cells {
            Ok(own) => cells.extend(own),
            Err(flaw) => return failed(row.line, flaw.clone()),
        }
    }
    if let (Some(last), true) = (rows.last(), rows.len() != SIDE) {
        let count =
            if rows.len() == 1 { "1 row".to_owned() } else { format!("{} rows", rows.len()) };
        return failed(last.line, (0..last.length, format!("this grid has {count}, not {SIDE}")));
    }
    let character = |digits: u32| {
        if digits == 0 { '.' } else { char::from(b'1' + digits.trailing_zeros() as u8) }
    };
    let (text, setup) = if cells.iter().all(|digits: &u32| digits.count_ones() <= 1) {
        let text: String = cells.into_iter().map(character).collect();
        let setup = line::givens(text.as_bytes());
        (text, setup)
    } else {
        let cells: Vec<u32> =
            cells.into_iter().map(|digits| if digits == 0 { ALL_DIGITS } else { digits }).collect();
        let text = cells
            .iter()
            .flat_map(|digits| (0..SIDE).map(move |bit| character(digits & 1 << bit)))
            .collect();
        (text, from_candidates(&cells, SIDE as u32))
    };
    Record { line, text, rest: String::new(), puzzle: Ok(Puzzle::classic(setup)) }
}
