//! The lines of one puzzle with clues, and where the next puzzle begins.

use super::parts::{Parts, count_cells};

/// A longer text without clues is passed on at the next chance.
const MAX_LINES_WITHOUT_CLUES: usize = 200;

#[derive(Default)]
pub struct Passage {
    pub lines: Vec<Parts>,
    /// The first and the last of the lines that have cells, clues or a kind.
    grid: Option<(usize, usize)>,
    clues: Option<(usize, usize)>,
    kind: Option<(usize, usize)>,
    has_label: bool,
}

impl Passage {
    pub fn push(&mut self, line: Parts) {
        let at = self.lines.len();
        for (span, is_in) in [
            (&mut self.grid, line.has_cells),
            (&mut self.clues, !line.clues.is_empty()),
            (&mut self.kind, line.kind.is_some()),
        ] {
            if is_in {
                *span = Some((span.map_or(at, |own| own.0), at));
            }
        }
        self.has_label |= !line.label.is_empty();
        self.lines.push(line);
    }

    pub fn has_grid(&self) -> bool {
        self.grid.is_some()
    }

    /// Whether all its clues stand above its grid.
    pub fn has_clues_first(&self) -> bool {
        self.clues.zip(self.grid).is_some_and(|(clues, grid)| clues.1 < grid.0)
    }

    /// If this line belongs to another puzzle, takes out the lines of the finished one. The title
    /// of the next stays.
    pub fn end_before(&mut self, next: &Parts) -> Option<Passage> {
        let end = self.is_ended_by(next).then(|| self.end(next))?;
        let mut finished = std::mem::take(&mut self.lines);
        *self = Passage::of(finished.split_off(end));
        Some(Passage::of(finished))
    }

    fn of(lines: Vec<Parts>) -> Passage {
        let mut passage = Passage::default();
        lines.into_iter().for_each(|line| passage.push(line));
        passage
    }

    fn is_ended_by(&self, next: &Parts) -> bool {
        let is_after_gap = self.lines.last().is_some_and(|own| own.is_blank() || own.is_words());
        let is_whole_puzzle = next.has_cells && !next.clues.is_empty() || !next.label.is_empty();
        let Some((_, last_clue)) = self.clues else {
            let is_long = self.lines.len() > MAX_LINES_WITHOUT_CLUES;
            let is_break =
                count_cells(&next.rest) > 60 || self.lines.last().is_some_and(Parts::is_blank);
            return self.has_grid() && next.has_cells && (is_whole_puzzle || is_long && is_break);
        };
        let has_kind_last = self.kind.is_some_and(|(first, _)| first > last_clue);
        if is_whole_puzzle {
            self.has_grid() || self.kind.is_some() || self.has_label || !next.has_cells
        } else if next.has_cells {
            self.has_label || self.grid.is_some_and(|(_, last)| last <= last_clue)
        } else if next.kind.is_some() {
            self.has_label || self.kind.is_some() || is_after_gap
        } else if !next.clues.is_empty() {
            self.has_label || is_after_gap && (has_kind_last || self.has_clues_first())
        } else {
            false
        }
    }

    /// How many lines the finished puzzle has.
    fn end(&self, next: &Parts) -> usize {
        let (lines, Some((first_clue, _))) = (&self.lines, self.clues) else {
            return self.lines.len();
        };
        // A paragraph such as `Anti-Knight`, right above a grid, goes with that grid.
        let is_general = |line: &&Parts| {
            line.is_about_clues()
                && !line.has_cells
                && line.clues.iter().all(|(text, _)| !super::lines::names_cells(text))
        };
        let heading = lines.len() - lines.iter().rev().take_while(is_general).count();
        let is_heading = next.has_cells && first_clue < heading && lines[heading - 1].is_blank();
        let own = if is_heading { &lines[..heading] } else { lines };
        // A drawing of blocks may follow the clues.
        let is_own = |line: &Parts| {
            line.is_about_clues()
                || line.has_cells
                || !line.is_words() && line.rest.contains(char::is_alphabetic)
        };
        own.iter().rposition(is_own).map_or(own.len(), |last| last + 1)
    }
}
