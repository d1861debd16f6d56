//! Grids of any side but 9, from 4 to 25.

use super::cells::Cell;
use super::{Form, Mistake, Puzzle, Reading, Record, markup, place_in, sequence, trimmed};
use std::ops::Range;
use sudolog_language::board::{Geometry, Shape};

pub const SIDES: Range<u32> = 4..26;
const BLANKS: [char; 4] = ['.', '*', '_', '-'];

/// The side of a grid of so many cells, if there is such a grid.
pub fn side_of(cells: usize) -> Option<u32> {
    Some(cells.isqrt() as u32)
        .filter(|side| SIDES.contains(side) && (side * side) as usize == cells)
}

pub fn words(text: &str) -> impl DoubleEndedIterator<Item = Range<usize>> {
    text.split(|c: char| c.is_whitespace() || ",;\"\u{FEFF}".contains(c))
        .map(|word| place_in(text, word))
}

/// The cells of a grid that is written on one line.
struct Found<'a> {
    place: Range<usize>,
    cells: Vec<&'a str>,
    side: u32,
}

/// Reads a grid on one line: a word with a symbol for each cell, or else a list of cells.
pub fn line(line: &str, form: Form) -> Option<Reading> {
    let word = |word: Range<usize>| {
        let text = &line[word.clone()];
        let side = side_of(text.len()).filter(|&side| side != 9)?;
        // Else it could be a border, or a date.
        let takes_dashes = side > 9 && text.contains(char::is_alphanumeric);
        let is_cell = |c: char| {
            BLANKS.contains(&c) && (c != '-' || takes_dashes)
                || c.is_digit(if side > 9 { 36 } else { side + 1 })
        };
        // With blanks in it, it was meant as a puzzle even if a digit is too high.
        let is_meant = text.contains('.') && text.chars().all(|c| c == '.' || c.is_ascii_digit());
        (is_meant || text.chars().all(is_cell)).then(|| Found {
            place: word,
            cells: text.split_inclusive(|_| true).collect(),
            side,
        })
    };
    let list = || {
        let cells = [tokens(line), fields(line)].into_iter().find(|cells| {
            // A row of a 16×16 or 25×25 grid must not pass for a whole smaller one.
            let is_values = || cells.iter().all(|cell| cell.len() <= 1);
            side_of(cells.len())
                .is_some_and(|side| side > 9 || (6..9).contains(&side) && is_values())
        })?;
        let side = side_of(cells.len())?;
        Some(Found { place: place_in(line, line.trim_matches([' ', '\u{FEFF}'])), cells, side })
    };
    let Found { place, cells, side } = words(line).find_map(word).or_else(list)?;
    let puzzle = puzzle(&cells, Shape::of_side(side), form.alphabet);
    Some(Reading::new(place, puzzle.map_err(|bad| bad.message)))
}

/// The words of a line, between any spaces, bars, commas and brackets.
fn tokens(line: &str) -> Vec<&str> {
    let tokens = line.split(|c: char| c.is_whitespace() || "|!¦│,;[]\"\u{FEFF}".contains(c));
    tokens.filter(|token| !token.is_empty()).collect()
}

/// The same from a spreadsheet, where a blank is an empty field.
fn fields(line: &str) -> Vec<&str> {
    line.split([',', ';', '\t']).map(|field| trimmed(field).trim_matches('"')).collect()
}

/// The entries of a line, if it has that many.
fn entries(row: &str, count: usize) -> Option<Vec<&str>> {
    let tokens = tokens(row);
    let packed = tokens.iter().flat_map(|token| token.split_inclusive(|_| true)).collect();
    let is_words =
        tokens.iter().any(|token| token.len() > 3 && token.chars().all(char::is_alphabetic))
            && !row.contains(['.', '|'])
            && count < 9;
    if is_words {
        return None;
    }
    let readings: [Vec<&str>; 3] = [tokens, fields(row), packed];
    readings.into_iter().find(|entries| entries.len() == count)
}

/// A line's number and its text.
type Line<'a> = (usize, &'a str);

struct GridLines<'a> {
    rows: Vec<Line<'a>>,
    /// The numbers of the lines of words around them.
    words: Vec<usize>,
}

/// `None` unless the lines are one grid of that side, with nothing but words around it.
fn find_rows<'a>(content: &[Line<'a>], side: usize) -> Option<GridLines<'a>> {
    let is_row = |(_, line): &Line| entries(line, side).is_some();
    let start = content.windows(side).rposition(|rows| rows.iter().all(is_row))?;
    let mut words = Vec::new();
    for &(number, line) in content[..start].iter().chain(&content[start + side..]) {
        if super::line::is_prose(line) {
            words.push(number);
        } else if !super::grid::is_void(line) && !markup::is_banner(trimmed(line)) {
            return None;
        }
    }
    Some(GridLines { rows: content[start..start + side].to_vec(), words })
}

/// Reads a text that is one grid with a line for each row, and perhaps words around it. `first` is
/// the first symbol of the alphabet, if the user has named it. `start` is the number of its first
/// line.
pub fn grid(text: &str, first: Option<char>, start: usize) -> Option<Record> {
    let lines: Vec<_> = super::lines(text).map(markup::mended).collect();
    let content = |takes_dashes: bool| -> Vec<Line> {
        let is_content = |(_, line): &Line| {
            let line = trimmed(line);
            let is_dashes = takes_dashes && line.chars().all(|c| "-| ".contains(c));
            !line.is_empty()
                && !line.starts_with(['#', '/'])
                && !markup::is_brackets(line)
                && (is_dashes || !super::grid::is_border(line))
        };
        (start..).zip(lines.iter().map(|line| &**line)).filter(is_content).collect()
    };
    // Where a dash is the blank, an empty row looks like a border.
    let has_dash_blanks =
        content(false).iter().any(|(_, line)| line.contains('-')) && !text.contains('.');
    let readings = [content(false), if has_dash_blanks { content(true) } else { Vec::new() }];
    let sides = || SIDES.rev().filter(|&side| side != 9);
    let GridLines { rows, words } = readings
        .iter()
        .find_map(|content| sides().find_map(|side| find_rows(content, side as usize)))?;
    let mut table: Vec<Vec<&str>> =
        rows.iter().filter_map(|(_, row)| entries(row, rows.len())).collect();
    let names = usize::from(has_numbered_edges(&table));
    let (rows, side) = (&rows[names..], (rows.len() - names) as u32);
    let cells: Vec<&str> =
        table.drain(names..).flat_map(|row| row.into_iter().skip(names)).collect();
    // Bars tell which way the blocks lie.
    let stacks =
        rows[0].1.split(['|', '!', '¦', '│']).filter(|stack| !trimmed(stack).is_empty()).count()
            as u32;
    let drawn = (1 < stacks && stacks < side && side.is_multiple_of(stacks))
        .then(|| Shape { block_height: stacks, block_width: side / stacks });
    let puzzle = puzzle(&cells, drawn.unwrap_or(Shape::of_side(side)), first);
    let puzzle = puzzle
        .map_err(|BadCell { index, message }| Mistake::on(rows[index / side as usize].0, message));
    let mut record = Record::whole(rows[0].0, puzzle);
    sequence::pass_over(&mut record, words);
    Some(record)
}

/// Whether the first row and column only number the others, from 0 or 1, as a spreadsheet's may.
fn has_numbered_edges(table: &[Vec<&str>]) -> bool {
    let is_edge = |(at, number): (usize, usize)| {
        table[0][at] == table[at][0] && table[0][at].parse() == Ok(number)
    };
    table[0][0].is_empty()
        && table.len() > SIDES.start as usize
        && [0, 1].into_iter().any(|first| (1..table.len()).zip(first..).all(is_edge))
}

struct BadCell {
    /// In reading order.
    index: usize,
    message: String,
}

/// The entries are numbers such as `12` if all of them can be, and else symbols of an alphabet.
fn puzzle(entries: &[&str], shape: Shape, first: Option<char>) -> Result<Puzzle, BadCell> {
    let (side, mut geometry) = (shape.side(), Geometry::grid(shape));
    let as_number = |entry: &&str| {
        if entry.len() <= 1 && !entry.starts_with(char::is_alphanumeric) {
            Some(0)
        } else {
            entry.parse().ok().filter(|&number| number <= side)
        }
    };
    let may_be_numbers = side > 9 && entries.iter().any(|entry| entry.len() > 1);
    let masks: Vec<u32> = match entries.iter().map(as_number).collect::<Option<Vec<u32>>>() {
        Some(numbers) if may_be_numbers => {
            geometry.number_names = (1..=side).map(|number| number.to_string()).collect();
            numbers.into_iter().map(|number| (1 << number) >> 1).collect()
        }
        _ => {
            geometry.alphabet =
                alphabet(entries, side, first).map_err(|message| BadCell { index: 0, message })?;
            let mask = |(index, entry): (usize, &&str)| {
                symbols(entry, &geometry.alphabet).map_err(|message| BadCell { index, message })
            };
            entries.iter().enumerate().map(mask).collect::<Result<_, _>>()?
        }
    };
    Ok(Puzzle::of_cells(
        geometry,
        masks.into_iter().zip(entries).map(|(mask, entry)| Cell::new(mask, entry)).collect(),
    ))
}

/// The numbers that a cell lists, as bits.
fn symbols(entry: &str, alphabet: &[char]) -> Result<u32, String> {
    let bit =
        |symbol: char| match alphabet.iter().position(|&own| own == symbol.to_ascii_uppercase()) {
            Some(position) => Ok(1 << position),
            None if BLANKS.contains(&symbol) || "0@#+()<>xX".contains(symbol) => Ok(0),
            None => Err(format!(
                "`{}` is none of this grid's symbols, {} to {}",
                symbol.escape_debug(),
                alphabet[0],
                alphabet[alphabet.len() - 1]
            )),
        };
    entry.chars().try_fold(0, |bits, symbol| Ok(bits | bit(symbol)?))
}

/// The symbols of the grid. Above side 9 they may start from 0, 1 or A. Unless `first` says which,
/// that is told from the symbols in use, and a grid that fits two alphabets is refused.
fn alphabet(entries: &[&str], side: u32, first: Option<char>) -> Result<Vec<char>, String> {
    let starting = |first: char| {
        ('0'..='9')
            .chain('A'..='Z')
            .skip_while(|&symbol| symbol != first)
            .take(side as usize)
            .collect::<Vec<char>>()
    };
    let (text, last) = (entries.concat().to_uppercase(), starting('1')[side as usize - 1]);
    let has_digits = text.contains(|c: char| ('1'..='9').contains(&c));
    let has_blanks =
        entries.iter().any(|entry| entry.len() <= 1 && !entry.starts_with(char::is_alphanumeric));
    let zeros = text.matches('0').count();
    let zero_is_symbol = has_blanks
        || zeros == side as usize
        || entries.iter().any(|entry| entry.len() > 1 && entry.contains('0'));
    let first = match first {
        _ if side <= 9 => '1',
        Some(first) => first,
        None if !text.contains(char::is_alphanumeric) => '1',
        None if !has_digits
            && text.contains(|c: char| c.is_ascii_uppercase() && c > last && c != 'X') =>
        {
            'A'
        }
        None if has_digits && text.contains(last) => '1',
        None if zeros > 0 && zero_is_symbol => '0',
        None if has_digits && zeros > side as usize => '1',
        None => {
            let range = |first| format!("{first}-{}", starting(first)[side as usize - 1]);
            let other = range(if has_digits { '0' } else { 'A' });
            return Err(format!(
                "these symbols could be {} or {other}; say which with --alphabet",
                range('1')
            ));
        }
    };
    Ok(starting(first))
}
