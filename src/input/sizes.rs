//! Grids of any side but 9, from 4 to 25, and the drawing of a jigsaw's blocks.

use super::{Puzzle, from_candidates};
use crate::board::{Element, Shape, Terrain};
use crate::engine::Setup;
use std::ops::Range;

const SIDES: Range<u32> = 4..26;
const BLANKS: [char; 4] = ['.', '*', '_', '-'];

fn side_of(cells: usize) -> Option<u32> {
    Some(cells.isqrt() as u32)
        .filter(|side| SIDES.contains(side) && (side * side) as usize == cells)
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = Range<usize>> {
    let place = move |word: &str| word.as_ptr() as usize - text.as_ptr() as usize;
    text.split(|c: char| c.is_whitespace() || ",;\"\u{FEFF}".contains(c))
        .map(move |word| place(word)..place(word) + word.len())
}

/// Where a puzzle stands in a line, and the puzzle or what is wrong with it.
pub fn line(line: &str) -> Option<(Range<usize>, Result<Puzzle, String>)> {
    words(line).find_map(|word| {
        let text = &line[word.clone()];
        let side = side_of(text.len()).filter(|&side| side != 9)?;
        let is_cell =
            |c: char| BLANKS[..3].contains(&c) || c.is_digit(if side > 9 { 36 } else { side + 1 });
        let cells: Vec<&str> = text.split_inclusive(|_| true).collect();
        // With blanks in it, it was meant as a puzzle even if a digit is too high.
        let is_meant = text.contains('.') && text.chars().all(|c| c == '.' || c.is_ascii_digit());
        (is_meant || text.chars().all(is_cell))
            .then(|| (word, puzzle(&cells, Shape::of_side(side))))
    })
}

/// The line of its first row, and the puzzle or what is wrong with it; `None` if it is no such grid.
pub fn grid(text: &str) -> Option<(usize, Result<Puzzle, String>)> {
    let is_row = |(_, line): &(usize, &str)| {
        let words = line
            .split_whitespace()
            .filter(|word| word.len() > 2 && word.chars().all(char::is_lowercase));
        !line.trim().is_empty()
            && !line.trim_start().starts_with('#')
            && !super::grid::is_border(line)
            && words.count() == 0
            && !line.contains(':')
    };
    let rows: Vec<(usize, &str)> =
        (1..).zip(super::lines(text)).filter(is_row).take(SIDES.end as usize).collect();
    let side = side_of(rows.len().pow(2)).filter(|&side| side != 9)?;
    let mut cells = Vec::new();
    for (_, row) in &rows {
        let tokens: Vec<&str> = row
            .split(|c: char| c.is_whitespace() || "|!│,;[]".contains(c))
            .filter(|token| !token.is_empty())
            .collect();
        let fields: Vec<&str> = row
            .split([',', ';', '\t'])
            .map(|field| if field.trim().is_empty() { "." } else { field.trim() })
            .collect();
        let own = if tokens.len() < rows.len() && fields.len() == rows.len() {
            fields
        } else if tokens.len() == rows.len() {
            tokens
        } else {
            tokens.iter().flat_map(|token| token.split_inclusive(|_| true)).collect()
        };
        cells.extend((own.len() == rows.len()).then_some(own)?);
    }
    // Bars tell which way the blocks lie.
    let stacks =
        rows[0].1.split(['|', '!', '│']).filter(|stack| !stack.trim().is_empty()).count() as u32;
    let drawn = (1 < stacks && stacks < side && side.is_multiple_of(stacks))
        .then(|| Shape { block_height: stacks, block_width: side / stacks });
    Some((rows[0].0, puzzle(&cells, drawn.unwrap_or(Shape::of_side(side)))))
}

fn puzzle(cells: &[&str], shape: Shape) -> Result<Puzzle, String> {
    let (side, mut terrain) = (shape.side(), Terrain::grid(shape));
    let as_number = |cell: &&str| {
        if cell.len() == 1 && cell.starts_with(BLANKS) {
            Some(0)
        } else {
            cell.parse().ok().filter(|&number| number <= side)
        }
    };
    let numbers: Option<Vec<u32>> = cells.iter().map(as_number).collect();
    let masks: Vec<u32> =
        match numbers.filter(|_| side > 9 && cells.iter().any(|cell| cell.len() > 1)) {
            Some(numbers) => numbers.into_iter().map(|number| (1 << number) >> 1).collect(),
            None => {
                terrain.alphabet = alphabet(&cells.concat().to_uppercase(), side)?;
                cells
                    .iter()
                    .map(|cell| symbols(cell, &terrain.alphabet))
                    .collect::<Result<Vec<u32>, _>>()?
            }
        };
    let setup = if masks.iter().all(|numbers| numbers.count_ones() <= 1) {
        let givens = (0..)
            .zip(masks)
            .filter_map(|(cell, number)| Some(cell * side + number.checked_ilog2()?));
        Setup { givens: givens.collect(), ..Setup::default() }
    } else {
        let blank_as_all = |numbers| if numbers == 0 { u32::MAX } else { numbers };
        from_candidates(&masks.into_iter().map(blank_as_all).collect::<Vec<_>>(), side)
    };
    Ok(Puzzle { setup, terrain })
}

/// The numbers that a cell lists, as bits.
fn symbols(cell: &str, alphabet: &[char]) -> Result<u32, String> {
    let bit =
        |symbol: char| match alphabet.iter().position(|&own| own == symbol.to_ascii_uppercase()) {
            Some(position) => Ok(1 << position),
            None if BLANKS.contains(&symbol) || "0@#".contains(symbol) => Ok(0),
            None => Err(format!(
                "`{}` is none of this grid's symbols, {} to {}",
                symbol.escape_debug(),
                alphabet[0],
                alphabet[alphabet.len() - 1]
            )),
        };
    cell.chars().try_fold(0, |bits, symbol| Ok(bits | bit(symbol)?))
}

fn alphabet(text: &str, side: u32) -> Result<Vec<char>, String> {
    let from_one = Terrain::digits(side);
    let (last, has_digits) =
        (from_one[side as usize - 1], text.contains(|c| ('1'..='9').contains(&c)));
    let zeros = text.matches('0').count();
    if side <= 9 || !text.contains(char::is_alphanumeric) {
        Ok(from_one)
    } else if !has_digits && text.contains(|c: char| c.is_ascii_uppercase() && c > last) {
        Ok(('A'..='Z').take(side as usize).collect())
    } else if zeros > 0 && zeros <= side as usize && !text.contains(last) {
        Ok(['0'].into_iter().chain(from_one).take(side as usize).collect())
    } else if has_digits {
        // Whether or not 0 is a symbol too, renaming the numbers changes no deduction.
        Ok(from_one)
    } else {
        Err(format!(
            "with no digit and no letter after {last}, `A` could be 1 or 10; write one clue so that it shows which"
        ))
    }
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
