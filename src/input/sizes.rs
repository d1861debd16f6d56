//! Grids of any side but 9, from 4 to 25, and the drawing of a jigsaw's blocks.

use super::cells::{Cell, are_marks};
use super::{Mistake, Puzzle, Reading, place_in};
use crate::board::{Element, Shape, Terrain};
use std::ops::Range;

pub const SIDES: Range<u32> = 4..26;
const BLANKS: [char; 4] = ['.', '*', '_', '-'];

fn side_of(cells: usize) -> Option<u32> {
    Some(cells.isqrt() as u32)
        .filter(|side| SIDES.contains(side) && (side * side) as usize == cells)
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = Range<usize>> {
    text.split(|c: char| c.is_whitespace() || ",;\"\u{FEFF}".contains(c))
        .map(|word| place_in(text, word))
}

/// `first` is the first symbol of the alphabet if that is known, as below.
pub fn line(line: &str, first: Option<char>) -> Option<Reading> {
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
        (is_meant || text.chars().all(is_cell))
            .then(|| (word, text.split_inclusive(|_| true).collect(), side))
    };
    let list = || {
        let side = side_of(line.split([',', ';', ' ', '\t']).count()).filter(|&side| side > 9)?;
        Some((0..line.len(), entries(line, (side * side) as usize)?, side))
    };
    let (place, cells, side): (_, Vec<&str>, _) = words(line).find_map(word).or_else(list)?;
    Some((
        place.clone(),
        puzzle(&cells, Shape::of_side(side), first).map_err(|(_, message)| (place, message)),
    ))
}

/// The entries of a line, if it has that many.
fn entries(row: &str, count: usize) -> Option<Vec<&str>> {
    let tokens = row.split(|c: char| c.is_whitespace() || "|!¦│,;[]\"\u{FEFF}".contains(c));
    let tokens: Vec<&str> = tokens.filter(|token| !token.is_empty()).collect();
    let fields = row.split([',', ';', '\t']).map(|field| super::trimmed(field).trim_matches('"'));
    let packed = tokens.iter().flat_map(|token| token.split_inclusive(|_| true)).collect();
    let is_words =
        tokens.iter().any(|token| token.len() > 3 && token.chars().all(char::is_alphabetic))
            && !row.contains(['.', '|'])
            && count < 9;
    let readings: [Vec<&str>; 3] = [tokens, fields.collect(), packed];
    readings.into_iter().find(|entries| entries.len() == count).filter(|_| !is_words)
}

/// The line of its first row, and the puzzle; `None` if the text is not one such grid, with words around it.
pub fn grid(text: &str, first: Option<char>) -> Option<(usize, Result<Puzzle, Mistake>)> {
    let is_content = |(_, line): &(usize, &str)| {
        let line = super::trimmed(line);
        !line.is_empty() && !line.starts_with(['#', '/']) && !super::grid::is_border(line)
    };
    let content: Vec<(usize, &str)> = (1..).zip(super::lines(text)).filter(is_content).collect();
    let of_side = |side: u32| {
        let is_row = |(_, line): &(usize, &str)| entries(line, side as usize).is_some();
        let start = content.windows(side as usize).rposition(|rows| rows.iter().all(is_row))?;
        let (rows, mut around) = (
            &content[start..start + side as usize],
            content[..start].iter().chain(&content[start + side as usize..]),
        );
        let is_idle = |line: &str| super::line::is_prose(line) || super::grid::is_void(line);
        around.all(|(_, line)| is_idle(line)).then_some((side, rows))
    };
    let (side, rows) = SIDES.rev().filter(|&side| side != 9).find_map(of_side)?;
    let cells: Vec<&str> =
        rows.iter().filter_map(|(_, row)| entries(row, side as usize)).flatten().collect();
    // Bars tell which way the blocks lie.
    let stacks = rows[0]
        .1
        .split(['|', '!', '¦', '│'])
        .filter(|stack| !super::trimmed(stack).is_empty())
        .count() as u32;
    let drawn = (1 < stacks && stacks < side && side.is_multiple_of(stacks))
        .then(|| Shape { block_height: stacks, block_width: side / stacks });
    let puzzle = puzzle(&cells, drawn.unwrap_or(Shape::of_side(side)), first);
    Some((
        rows[0].0,
        puzzle.map_err(|(cell, message)| Mistake::on(rows[cell / side as usize].0, message)),
    ))
}

/// A grid of values as one word.
pub fn on_one_line(Puzzle { terrain, marks, .. }: &Puzzle) -> Option<String> {
    let symbol = |cell: &Cell| {
        cell.numbers.checked_ilog2().map_or('.', |number| terrain.alphabet[number as usize])
    };
    (!marks.is_empty() && !are_marks(marks)).then(|| marks.iter().map(symbol).collect())
}

/// Fails with the index of a cell.
fn puzzle(entries: &[&str], shape: Shape, first: Option<char>) -> Result<Puzzle, (usize, String)> {
    let (side, mut terrain) = (shape.side(), Terrain::grid(shape));
    let as_number =
        |entry: &&str| match entry.len() <= 1 && !entry.starts_with(char::is_alphanumeric) {
            true => Some(0),
            false => entry.parse().ok().filter(|&number| number <= side),
        };
    let numbers: Option<Vec<u32>> = entries.iter().map(as_number).collect();
    let masks: Vec<u32> = match numbers
        .filter(|_| side > 9 && entries.iter().any(|entry| entry.len() > 1))
    {
        Some(numbers) => numbers.into_iter().map(|number| (1 << number) >> 1).collect(),
        None => {
            terrain.alphabet = alphabet(entries, side, first).map_err(|message| (0, message))?;
            let mask = |(index, entry): (usize, &&str)| {
                symbols(entry, &terrain.alphabet).map_err(|message| (index, message))
            };
            entries.iter().enumerate().map(mask).collect::<Result<_, _>>()?
        }
    };
    Ok(Puzzle::of_cells(
        terrain,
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

/// A solution has as many of each symbol too, but hardly any beside its like.
pub fn is_drawing(blocks: &[Element]) -> bool {
    blocks.windows(2).filter(|pair| pair[0] == pair[1]).count() > blocks.len().isqrt()
}

/// Takes the drawing of the blocks off the end of a text: a symbol for each cell, in one word or a
/// line per row. Blocks are numbered as they first appear.
pub fn split_blocks(text: &str) -> Option<(String, Vec<Element>)> {
    let numbered = |symbols: Vec<char>| {
        let (side, mut seen) = (side_of(symbols.len())? as usize, Vec::new());
        symbols.iter().for_each(|symbol| seen.extend((!seen.contains(symbol)).then_some(*symbol)));
        let is_even =
            seen.iter().all(|symbol| symbols.iter().filter(|&own| own == symbol).count() == side);
        is_even.then(|| {
            symbols
                .iter()
                .filter_map(|symbol| Some(seen.iter().position(|own| own == symbol)? as Element))
                .collect::<Vec<_>>()
        })
    };
    let in_one_word = words(text).rev().find_map(|word| {
        Some((
            [&text[..word.start], &text[word.end..]].concat(),
            numbered(text[word].chars().collect())?,
        ))
    });
    in_one_word.or_else(|| {
        let lines: Vec<&str> = text.trim_end().lines().collect();
        let side = lines.last()?.matches(char::is_alphanumeric).count();
        let (before, drawing) = lines.split_at(lines.len().checked_sub(side)?);
        Some((
            before.join("\n"),
            numbered(drawing.concat().chars().filter(|c| c.is_alphanumeric()).collect())?,
        ))
    })
}
