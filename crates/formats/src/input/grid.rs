//! The rows of a 9×9 grid, of values or of pencil marks, with or without borders and names of rows.

use super::cells::Cell;
use super::{CELLS, Flaw, SIDE};
use logos::Logos;
use std::ops::Range;

const BARS: [char; 6] = ['|', '!', '¦', '│', '┃', '║'];
/// A cell may be marked with a letter for each pattern that it is part of.
const MAX_MARKER_LETTERS: usize = 8;

#[derive(Logos, PartialEq)]
#[logos(skip r#"[\s\[\]|!¦│┃║,;`"\u{FEFF}]+"#)]
enum Token {
    #[regex(r#"[^\s\[\]|!¦│┃║,;`"\u{FEFF}]+"#)]
    Cell,
}

pub struct Row {
    pub line: usize,
    /// The length of the line, in bytes.
    pub length: usize,
    pub cells: Result<Vec<Cell>, Flaw>,
    /// Whether the line starts with the name of the row, such as `r3` or `C`.
    pub has_name: bool,
    /// Whether it is only separators, as an unused row of a spreadsheet is too.
    pub is_void: bool,
    /// Whether it has nothing but digits and dashes, so that a dash may be its blank.
    pub fits_dashes: bool,
    /// Whether it is nine dashes, which are a border too. It then counts as void.
    pub is_dashes: bool,
}

impl Row {
    fn new(text: &str, line: usize, cells: Result<Vec<Cell>, Flaw>) -> Row {
        let is_values = cells.as_ref().is_ok_and(|cells| {
            let blanks = cells.iter().filter(|cell| !cell.is_lone()).count();
            blanks == text.matches('-').count()
        });
        Row {
            line,
            length: text.len(),
            cells,
            has_name: false,
            is_void: is_void(text),
            fits_dashes: is_values,
            is_dashes: false,
        }
    }
}

/// A line such as `---------` or `---|---|---`.
pub fn dashes(text: &str, line: usize) -> Option<Row> {
    let is_dashes = text.contains("---")
        && text.matches('-').count() == SIDE
        && text.chars().all(|c| c == '-' || c.is_whitespace() || BARS.contains(&c));
    let blanks = || Ok(vec![Cell::default(); SIDE]);
    is_dashes.then(|| Row { is_void: true, is_dashes, ..Row::new(text, line, blanks()) })
}

pub fn is_border(line: &str) -> bool {
    !line.contains(char::is_alphanumeric)
        && ["---", "===", "─", "━", "═", "——", "```"].iter().any(|stroke| line.contains(stroke))
}

pub fn is_void(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || ",;\"\u{FEFF}".contains(c))
}

fn tokens(line: &str) -> Vec<Range<usize>> {
    Token::lexer(line).spanned().map(|(_, range)| range).collect()
}

/// Whether it names the columns, as `c1 c2 …` or `A B …` does. `1 2 …` may also be a row.
pub fn is_heading(line: &str) -> bool {
    let names =
        tokens(line).into_iter().map(|token| line[token].to_lowercase()).collect::<String>();
    ["c1c2c3c4c5c6c7c8c9", "abcdefghi", "abcdefghj"].contains(&&*names)
}

/// Reads one entry, dropping the markers that forum posts add, as in `*17`, `a17`, `abc17` or
/// `17-4`.
fn cell(token: &str) -> Option<Cell> {
    // Programs use it for a blank.
    let token = if token == "-1" { "." } else { token };
    let digits = token.bytes().filter(|byte| matches!(byte, b'1'..=b'9'));
    let bits = digits.fold(0, |bits, digit| bits | 1 << (digit - b'1'));
    let letters = |text: &str| text.chars().filter(|c| c.is_alphabetic()).count();
    let between_digits = token.trim_matches(|c: char| !c.is_ascii_digit());
    let most_letters = if letters(between_digits) == 0 { MAX_MARKER_LETTERS } else { 2 };
    let is_marked = letters(token) <= most_letters && !token.contains(['.', '0']);
    (matches!(token, "" | "." | "0" | "*" | "_" | "-" | "x" | "X") || bits != 0 && is_marked)
        .then(|| Cell::new(bits, token))
}

/// Reads a row of a spreadsheet or a Markdown table, in which an empty field is a blank.
fn spreadsheet_row(line: &str) -> Option<Vec<Cell>> {
    let field = |field: &str| {
        let field = field.trim_matches(|c: char| c.is_whitespace() || "\"[]\u{FEFF}".contains(c));
        cell(field.strip_suffix(".0").filter(|digit| digit.len() == 1).unwrap_or(field))
    };
    let row = |separator| {
        let fields: Vec<&str> = line.split(separator).collect();
        let (own, spare) = fields.split_at_checked(SIDE)?;
        // Tabs also pad pencil marks, and indent.
        let may_end =
            spare.is_empty() || separator != '\t' && spare.len() == 1 && is_void(spare[0]);
        if !may_end {
            return None;
        }
        own.iter().copied().map(field).collect()
    };
    let of_markdown = || {
        let inside = line.trim().strip_prefix('|')?.strip_suffix('|')?;
        inside.split('|').map(field).collect::<Option<Vec<_>>>().filter(|cells| cells.len() == SIDE)
    };
    [',', ';', '\t'].into_iter().find_map(row).or_else(of_markdown)
}

/// Reads a row whose blanks are spaces, so that only its position tells which cell a digit is in:
/// `53  7    `, `53 | 7 |   ` or `| 5 3   |   7   |       |`.
fn spaced_row(line: &str) -> Option<Vec<Cell>> {
    let places: Vec<char> = line.chars().filter(|c| *c != '\u{FEFF}').collect();
    let inside =
        places.strip_prefix(&['|']).and_then(|rest| rest.strip_suffix(&['|'])).unwrap_or(&places);
    let symbols: Vec<char> = match inside.split(|c| BARS.contains(c)).collect::<Vec<_>>()[..] {
        [whole] if whole.len() == SIDE => whole.to_vec(),
        [a, b, c] if [a, b, c].iter().all(|stack| stack.len() == 3) => [a, b, c].concat(),
        [a, b, c]
            if [a, b, c].iter().all(|stack| {
                stack.len() == 7 && stack.iter().step_by(2).all(|gap| gap.is_whitespace())
            }) =>
        {
            [a, b, c].iter().flat_map(|stack| stack.iter().skip(1).step_by(2).copied()).collect()
        }
        _ => return None,
    };
    let one = |symbol: char| {
        if symbol.is_whitespace() {
            cell("")
        } else if symbol.is_ascii_digit() {
            cell(&symbol.to_string())
        } else {
            None
        }
    };
    symbols.into_iter().map(one).collect()
}

struct LineOfCells {
    cells: Vec<Cell>,
    /// Whether its words are single cells, or all of one length as rows are. This tells a whole
    /// grid from a puzzle that lacks a cell and has a rating of one digit after it.
    is_evenly_parted: bool,
}

/// The cells of a line, whether spaces part them or they are packed.
fn read_cells(line: &str) -> Result<LineOfCells, Flaw> {
    if let Some(cells) = spreadsheet_row(line).or_else(|| spaced_row(line)) {
        return Ok(LineOfCells { cells, is_evenly_parted: true });
    }
    let tokens = tokens(line);
    let characters: usize = tokens.iter().map(|token| token.len()).sum();
    let is_packed = tokens.len() <= 3
        || characters == SIDE
        || characters == CELLS && tokens.len() < CELLS && line.contains(['.', '0']);
    let is_evenly_parted =
        tokens.len() == CELLS || tokens.iter().all(|token| token.len() == tokens[0].len());
    // Brackets say where each row ends.
    let lists = line.split(']').map(|list| self::tokens(list).len()).filter(|&count| count > 0);
    let is_ragged =
        line.contains(']') && lists.clone().count() == SIDE && lists.clone().min() != lists.max();
    let is_evenly_parted = is_evenly_parted && !is_ragged;
    let mut cells = Vec::new();
    for token in tokens {
        let characters = line[token.clone()]
            .char_indices()
            .map(|(at, c)| token.start + at..token.start + at + c.len_utf8());
        for place in if is_packed { characters.collect() } else { vec![token.clone()] } {
            let text = &line[place.clone()];
            let Some(cell) = cell(text) else {
                return Err(Flaw::new(place, format!("`{}` is not a cell", text.escape_debug())));
            };
            cells.push(cell);
        }
    }
    Ok(LineOfCells { cells, is_evenly_parted })
}

/// The cells of a line that starts with the name of a row, and perhaps ends with it.
fn after_name(line: &str, index: usize) -> Option<Vec<Cell>> {
    let (tokens, letter) = (tokens(line), char::from(b'a' + index as u8));
    let names = [
        format!("{}", index + 1),
        format!("r{}", index + 1),
        letter.to_string(),
        if index == SIDE - 1 { "j" } else { "" }.to_owned(),
    ];
    let is_name = |token: &&Range<usize>| {
        names.contains(&line[(*token).clone()].trim_end_matches(':').to_lowercase())
    };
    let rest = &line[tokens.first().filter(is_name)?.end..];
    let rest = rest.strip_prefix([',', ';', '\t', ' ']).unwrap_or(rest);
    let shorter = tokens[1..]
        .last()
        .filter(is_name)
        .and_then(|last| rest.get(..rest.len().checked_sub(line.len() - last.start)?));
    [Some(rest), shorter]
        .into_iter()
        .flatten()
        .filter_map(|text| read_cells(text).ok())
        .map(|read| read.cells)
        .find(|cells| cells.len() == SIDE)
}

/// One row, or all nine if the line holds them. `index` says which row is due, if the line may
/// begin with its name.
pub fn rows(text: &str, line: usize, index: Option<usize>) -> Option<Vec<Row>> {
    let plain = match read_cells(text) {
        Ok(LineOfCells { cells, is_evenly_parted })
            if cells.len() == SIDE || cells.len() == CELLS && is_evenly_parted =>
        {
            Some(cells)
        }
        _ => None,
    };
    let has_name = plain.is_none();
    let cells = plain.or_else(|| after_name(text, index?))?;
    let row = |cells: &[Cell]| Row { has_name, ..Row::new(text, line, Ok(cells.to_vec())) };
    Some(cells.chunks(SIDE).map(row).collect())
}

/// A line that was meant as a row, with what is wrong with it; `None` if it looks more like words.
pub fn flawed(text: &str, line: usize) -> Option<Row> {
    let is_bare = text.chars().filter(|c| c.is_alphabetic()).count() < 4
        && text.split_whitespace().all(|word| word.len() < 30);
    let is_barred = text.contains(BARS)
        && tokens(text).into_iter().filter_map(|token| cell(&text[token])).count() >= SIDE - 1;
    if !is_bare && !is_barred {
        return None;
    }
    let flaw = match read_cells(text) {
        Ok(read) => {
            Flaw::new(0..text.len(), format!("this row has {} cells, not {SIDE}", read.cells.len()))
        }
        Err(flaw) => flaw,
    };
    Some(Row::new(text, line, Err(flaw)))
}
