//! One line of a text with clues, taken apart.

use super::{holes, lines};
use crate::input::{Form, line, place_in, trimmed};
use std::ops::Range;

#[derive(Default)]
pub struct Parts {
    /// What is left for the reader of grids.
    pub rest: String,
    /// Each with its bytes in the line.
    pub clues: Vec<(String, Range<usize>)>,
    pub kind: Option<String>,
    /// The columns after a puzzle on one line.
    pub label: String,
    /// Whether the rest is a grid, or a row of one.
    pub has_cells: bool,
}

impl Parts {
    /// The line is no comment.
    pub fn of(line: &str, form: Form) -> Parts {
        let uncommented = line.split_once(" #").map_or(line, |(own, _)| own);
        let (puzzle, label) = lines::without_label(uncommented);
        let (mut parts, mut rest) = (Parts::default(), Vec::new());
        for part in split(puzzle).filter(|part| !trimmed(part).is_empty()) {
            if let Some(kind) = lines::kind(part) {
                parts.kind = Some(kind.to_owned());
            } else if lines::is_clue(part) || lines::is_slip(part) || !parts.clues.is_empty() {
                // Whatever follows a clue on its line must be one too.
                parts.clues.push((trimmed(part).to_owned(), place_in(line, trimmed(part))));
            } else {
                rest.push(part);
            }
        }
        if parts.is_about_clues() {
            // What stands before clues on their line is a grid, however damaged.
            let label = trimmed(label).to_owned();
            return Parts { has_cells: !rest.is_empty(), rest: rest.join(";"), label, ..parts };
        }
        Parts::without_clues(line, form)
    }

    pub fn without_clues(line: &str, form: Form) -> Parts {
        let has_cells = holes::is_evident(line)
            || holes::is_black(line)
            || if form.has_holes { holes::is_rows(line) } else { has_cells(line) };
        Parts { rest: line.to_owned(), has_cells, ..Parts::default() }
    }

    pub fn is_about_clues(&self) -> bool {
        !self.clues.is_empty() || self.kind.is_some()
    }

    /// A comment counts as blank.
    pub fn is_blank(&self) -> bool {
        !self.is_about_clues() && trimmed(&self.rest).is_empty()
    }

    /// Unlike a title, a row of a drawing of blocks is one word in one case, or single letters.
    pub fn is_words(&self) -> bool {
        let has = |test: fn(char) -> bool| self.rest.contains(test);
        let is_mixed = has(char::is_lowercase)
            && (has(char::is_uppercase) || has(char::is_numeric))
            || self.rest.split_whitespace().filter(|word| word.len() > 3).count() > 1;
        !self.has_cells && line::is_prose(&self.rest) && is_mixed
    }
}

/// At each `;`, and between a whole grid and a clue that follows it in another column.
pub fn split(line: &str) -> impl Iterator<Item = &str> {
    line.split(';')
        .flat_map(|part| {
            let halves = part
                .trim_start()
                .split_once([' ', '\t', ','])
                .filter(|(grid, clue)| is_mostly_cells(grid, 16) && lines::has_evident_clue(clue));
            halves.map_or([Some(part), None], |(grid, clue)| [Some(grid), Some(clue)])
        })
        .flatten()
}

pub fn count_cells(text: &str) -> usize {
    text.chars().filter(|c| c.is_ascii_digit() || *c == '.').count()
}

fn is_mostly_cells(text: &str, least: usize) -> bool {
    count_cells(text) >= least.max(text.matches(char::is_alphabetic).count() + 1)
}

/// Whether a line is a row of a grid, or has a whole grid beside a name or its blocks.
fn has_cells(line: &str) -> bool {
    is_mostly_cells(line, 4) || line.split_whitespace().any(|word| is_mostly_cells(word, 16))
}
