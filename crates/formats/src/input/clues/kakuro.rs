//! Kakuro as CSP-Rules writes it: `(solve SIZE ROWS // COLUMNS //)`.
//!
//! The first row and the first column are black, and get no line. Each other line ends in `/`, and
//! has `.` for a white square, `B` for a black one, or the sum of the run that follows.

use super::holes::MAX_SIDE;
use crate::input::{Mistake, Puzzle, lines, place_in, trimmed};
use sudolog_engine::Setup;
use sudolog_language::board::Geometry;

/// With the number of its line, and that line.
#[derive(Clone, Copy)]
struct Word<'t> {
    text: &'t str,
    line: (usize, &'t str),
}

impl Word<'_> {
    fn mistake<T>(self, message: impl Into<String>) -> Result<T, Mistake> {
        Err(Mistake {
            columns: place_in(self.line.1, self.text),
            ..Mistake::on(self.line.0, message)
        })
    }
}

pub fn is_evident(text: &str) -> bool {
    lines(text).any(|line| trimmed(line).starts_with("(solve")) && text.matches("//").count() >= 2
}

pub fn read(text: &str) -> Result<Puzzle, Mistake> {
    let words = (1..).zip(lines(text)).flat_map(|line| {
        let content = line.1.split(';').next().unwrap_or_default();
        let words = content.split(|c: char| c.is_whitespace() || "()\u{FEFF}".contains(c));
        words.filter(|text| !text.is_empty()).map(move |text| Word { text, line })
    });
    let words: Vec<Word> = words.collect();
    let heading = words[words.len().min(2) - 1];
    let Some(size) = heading.text.parse().ok().filter(|size| (2..=MAX_SIDE).contains(size)) else {
        return heading.mistake(format!("a size from 2 to {MAX_SIDE} must follow `(solve`"));
    };
    let halves: Vec<&[Word]> =
        words[2..].split(|word| word.text == "//").filter(|own| !own.is_empty()).collect();
    let [rows, columns] = halves[..] else {
        return heading.mistake("a Kakuro has its rows, then `//`, then its columns and `//`");
    };
    let (rows, columns) = (table(rows, size)?, table(columns, size)?);
    let is_white =
        |table: &[&[Word]], line: usize, at: usize| line > 0 && table[line - 1][at].text == ".";
    let squares: Vec<Vec<bool>> =
        (0..size).map(|row| (0..size).map(|at| is_white(&rows, row, at)).collect()).collect();
    let mut puzzle = Puzzle::new(Geometry::with_holes(&squares), Setup::default());
    for (is_across, table) in [(true, rows), (false, columns)] {
        for (line, words) in (1..).zip(table) {
            let cell = |puzzle: &Puzzle, at: u32| {
                if is_across {
                    puzzle.geometry.cell_at(line, at)
                } else {
                    puzzle.geometry.cell_at(at, line)
                }
            };
            for (at, word) in (0..).zip(words) {
                let run: Vec<u32> = (at + 1..).map_while(|next| cell(&puzzle, next)).collect();
                if (word.text == ".") != cell(&puzzle, at).is_some() || at == 0 && word.text == "."
                {
                    return word.mistake(
                        "the rows and the columns disagree on whether this square is white",
                    );
                }
                match (word.text, word.text.parse::<u16>()) {
                    (".", _) => continue,
                    ("B" | "b", _) if run.is_empty() => continue,
                    ("B" | "b", _) => puzzle.add_clue("region", &[], vec![run]),
                    (_, Ok(_)) if run.is_empty() => {
                        return word.mistake("no white square follows this sum");
                    }
                    (_, Ok(sum)) => puzzle.add_clue("run", &[sum.into()], vec![run]),
                    _ => return word.mistake("expected `.`, `B` or a sum"),
                }
                puzzle.clue_places.push((word.line.0, place_in(word.line.1, word.text)));
            }
        }
    }
    Ok(puzzle)
}

fn table<'w, 't>(words: &'w [Word<'t>], size: usize) -> Result<Vec<&'w [Word<'t>]>, Mistake> {
    let lines: Vec<&[Word]> =
        words.split(|word| word.text == "/").filter(|own| !own.is_empty()).collect();
    if let Some(line) = lines.iter().find(|line| line.len() != size) {
        return line[0].mistake(format!("this line has {} squares, not {size}", line.len()));
    } else if lines.len() != size - 1 {
        return words[0].mistake(format!(
            "{} lines start here, but the size calls for {}",
            lines.len(),
            size - 1
        ));
    }
    Ok(lines)
}
