//! Makes sense of what follows what: titles and footers, and several grids that are one puzzle.

use super::cells::{Cell, Standing, are_marks};
use super::{Record, rows};

/// More lines of words in a row are no title.
const MAX_TITLE_LINES: usize = 100;

#[derive(Default)]
pub struct Sequence {
    /// The last grids, to which the next may belong: givens, then perhaps values, then pencil marks.
    grids: Vec<Record>,
    /// The lines of words since the last puzzle.
    words: Vec<Record>,
    has_begun: bool,
    /// Whether the next grid is known to hold the values placed in the last one.
    pub expects_values: bool,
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

fn remark(record: &mut Record, passed_over: &[Record]) {
    if let (Ok(puzzle), [first, ..]) = (&mut record.puzzle, passed_over) {
        puzzle.remarks.push(match passed_over.len() {
            1 => format!("line {} holds no puzzle, and is passed over", first.line),
            count => format!(
                "{count} lines from line {} on hold no puzzle, and are passed over",
                first.line
            ),
        });
    }
}

impl Sequence {
    /// For what stood on one line.
    pub fn add_line(&mut self, mut record: Record, records: &mut Vec<Record>) {
        if record.puzzle.as_ref().is_err_and(|mistake| mistake.is_prose)
            && self.words.len() < MAX_TITLE_LINES
        {
            return self.words.push(record);
        }
        if !std::mem::replace(&mut self.has_begun, true) && record.puzzle.is_ok() {
            remark(&mut record, &std::mem::take(&mut self.words));
        }
        self.finish(records);
        records.push(record);
    }

    pub fn add_grid(&mut self, mut record: Record, records: &mut Vec<Record>) {
        self.has_begun = true;
        if let Some(title) = self.words.pop() {
            record.rest = format!("{} {}", title.text, title.rest).trim().to_owned();
        }
        let above = std::mem::take(&mut self.words);
        remark(&mut record, &above);
        let is_values = std::mem::take(&mut self.expects_values) && !cells(&record).is_empty();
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

    /// Into the first, whose values are the givens.
    fn merge(&mut self) {
        let later = self.grids.split_off(1);
        let Record { text, puzzle: Ok(puzzle), .. } = &mut self.grids[0] else { return };
        for (index, cell) in puzzle.marks.iter_mut().enumerate() {
            let entries = later.iter().map(|grid| (cells(grid)[index], are_marks(cells(grid))));
            *cell = match entries.into_iter().find(|(entry, _)| entry.numbers != 0) {
                _ if cell.is_lone() => Cell { standing: Standing::Given, ..*cell },
                Some((value, false)) => Cell { standing: Standing::Placed, ..value },
                Some((marks, true)) => marks,
                None => *cell,
            };
        }
        *text = rows::on_one_line(&puzzle.marks);
    }

    /// Words after a grid are its footer. After a puzzle on one line, they stand where another should.
    pub fn finish(&mut self, records: &mut Vec<Record>) {
        if let Some(last) = self.grids.last_mut() {
            remark(last, &std::mem::take(&mut self.words));
        }
        records.append(&mut self.grids);
        records.append(&mut self.words);
    }
}
