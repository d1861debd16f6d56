//! Makes sense of what follows what: titles and footers, and several grids that are one puzzle.

use super::Record;
use super::cells::{Cell, Standing, are_marks};
use super::titles::{self, Gap, Side};

/// More lines of words in a row are no title.
const MAX_TITLE_LINES: usize = 100;

#[derive(Default)]
pub struct Sequence {
    /// The last grids, to which the next may belong: givens, then perhaps values, then pencil
    /// marks.
    grids: Vec<Record>,
    /// Later grids, which wait until it is known whose label the words between them are.
    waiting: Vec<Waiting>,
    side: Option<Side>,
    /// The words since the last puzzle.
    gap: Gap,
    /// For the next puzzle.
    remarks: Vec<String>,
    has_begun: bool,
    /// Whether the next grid is known to hold the values placed in the last one.
    pub expects_values: bool,
}

struct Waiting {
    before: Gap,
    grid: Record,
    is_values: bool,
}

fn cells(record: &Record) -> &[Cell] {
    record.puzzle.as_ref().map_or(&[], |puzzle| &puzzle.marks)
}

/// Whether the later grid keeps every value of the earlier.
fn follows(earlier: &Record, later: &Record) -> bool {
    let mut pairs = cells(earlier).iter().zip(cells(later));
    pairs.len() > 0
        && !are_marks(cells(earlier))
        && pairs.all(|(old, new)| old.numbers == 0 || old.numbers == new.numbers)
}

/// Adds a remark that names lines of words.
pub fn pass_over(record: &mut Record, lines: impl IntoIterator<Item = usize>) {
    let mut lines = lines.into_iter();
    let Some(first) = lines.next() else { return };
    record.remark(match 1 + lines.count() {
        1 => format!("line {first} holds no puzzle, and is passed over"),
        count => format!("{count} lines from line {first} on hold no puzzle, and are passed over"),
    });
}

fn numbers(words: &[Record]) -> impl Iterator<Item = usize> {
    words.iter().map(|words| words.line)
}

fn add_label(grid: &mut Record, words: &[Record]) {
    for line in words {
        grid.rest = format!("{} {} {}", grid.rest, line.text, line.rest).trim().to_owned();
    }
}

impl Sequence {
    /// Takes the record of a single line: a puzzle, a damaged one, or words.
    pub fn add_line(&mut self, mut record: Record, records: &mut Vec<Record>) {
        if record.is_prose() && self.gap.words.len() < MAX_TITLE_LINES {
            self.gap.ends_with_blank = false;
            return self.gap.words.push(record);
        }
        if !std::mem::replace(&mut self.has_begun, true) && record.puzzle.is_ok() {
            pass_over(&mut record, numbers(&std::mem::take(&mut self.gap.words)));
        }
        self.remarks.drain(..).for_each(|remark| record.remark(remark));
        self.finish(records);
        records.push(record);
    }

    pub fn add_blank_line(&mut self) {
        self.gap.starts_with_blank |= self.gap.words.is_empty();
        self.gap.ends_with_blank = true;
        if !self.gap.words.is_empty() {
            self.gap.first_paragraph.get_or_insert(self.gap.words.len());
        }
    }

    /// Adds a remark to the last grid, or else to the next puzzle.
    pub fn remark(&mut self, remark: String) {
        let waiting = self.waiting.last_mut().map(|waiting| &mut waiting.grid);
        match waiting.or(self.grids.last_mut()) {
            Some(grid) => grid.remark(remark),
            None => self.remarks.push(remark),
        }
    }

    pub fn add_grid(&mut self, mut grid: Record, records: &mut Vec<Record>) {
        self.has_begun = true;
        self.remarks.drain(..).for_each(|remark| grid.remark(remark));
        let is_values = std::mem::take(&mut self.expects_values) && !cells(&grid).is_empty();
        self.waiting.push(Waiting { before: std::mem::take(&mut self.gap), grid, is_values });
        self.release(false, records);
    }

    /// Gives the waiting grids their labels, once it is known whether labels stand above or below.
    fn release(&mut self, is_end: bool, records: &mut Vec<Record>) {
        if self.side.is_none() {
            let gaps: Vec<&Gap> = self.waiting.iter().map(|waiting| &waiting.before).collect();
            self.side = titles::side(&gaps, is_end.then_some(&self.gap));
        }
        let Some(side) = self.side else { return };
        for Waiting { before, mut grid, is_values } in std::mem::take(&mut self.waiting) {
            let title_lines = usize::from(side != Side::Below);
            let (others, title) =
                before.words.split_at(before.words.len().saturating_sub(title_lines));
            add_label(&mut grid, title);
            let caption_lines = match side {
                Side::Below if !self.grids.is_empty() => others.len(),
                Side::Both if !self.grids.is_empty() => {
                    before.first_paragraph.unwrap_or(others.len()).min(others.len())
                }
                _ => 0,
            };
            let (caption, others) = others.split_at(caption_lines);
            self.grids.last_mut().into_iter().for_each(|last| add_label(last, caption));
            pass_over(&mut grid, numbers(others));
            self.stack(grid, is_values, records);
        }
    }

    /// Puts a grid on those before it if it shows the same puzzle further on. Else they are
    /// complete.
    fn stack(&mut self, record: Record, is_values: bool, records: &mut Vec<Record>) {
        let is_continued =
            self.grids.last().is_some_and(|last| is_values || follows(last, &record));
        let kept = if is_continued { self.grids.len().min(2) } else { 0 };
        records.extend(self.grids.drain(..self.grids.len() - kept));
        let is_last = is_values || are_marks(cells(&record));
        self.grids.push(record);
        if is_continued && is_last {
            self.merge();
        }
    }

    /// Merges the stacked grids into the first, whose values are the givens.
    fn merge(&mut self) {
        let later = self.grids.split_off(1);
        let Record { text, rest, puzzle: Ok(puzzle), .. } = &mut self.grids[0] else { return };
        for (index, cell) in puzzle.marks.iter_mut().enumerate() {
            let entries = later.iter().map(|grid| (cells(grid)[index], are_marks(cells(grid))));
            *cell = match entries.into_iter().find(|(entry, _)| entry.numbers != 0) {
                _ if cell.is_lone() => Cell { standing: Standing::Given, ..*cell },
                Some((value, false)) => Cell { standing: Standing::Placed, ..value },
                Some((marks, true)) => marks,
                None => *cell,
            };
        }
        *text = puzzle.on_one_line().unwrap_or_default();
        for grid in later {
            if self.side != Some(Side::Above) {
                *rest = format!("{rest} {}", grid.rest).trim().to_owned();
            }
            puzzle.remarks.extend(grid.puzzle.into_iter().flat_map(|later| later.remarks));
        }
    }

    /// Words after a grid are its caption or a footer. After a puzzle on one line, they stand where
    /// another should.
    pub fn finish(&mut self, records: &mut Vec<Record>) {
        self.release(true, records);
        let words = std::mem::take(&mut self.gap).words;
        match (self.grids.last_mut(), self.side.take()) {
            (None, _) => records.extend(words),
            (Some(last), Some(Side::Below | Side::Both)) => add_label(last, &words),
            (Some(last), _) => pass_over(last, numbers(&words)),
        }
        records.append(&mut self.grids);
    }
}
