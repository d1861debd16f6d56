//! Takes the lines of an input, and hands them to the reader of their format.

use super::clues::{self, Collector};
use super::documents::Documents;
use super::plain::Plain;
use super::table::Table;
use super::{
    Form, Mistake, Puzzle, Record, jigsaw, line, lines, maps, markup, sequence, sizes, trimmed,
};

/// An input may be one grid of another size, or a jigsaw, only if it is this short.
const MAX_GRID_LINES: usize = 200;
const MAX_GRID_BYTES: usize = 1 << 20;
const MAX_MAP_BYTES: usize = 16 << 20;
/// Only a map or a document has longer lines.
const MAX_PLAIN_LINE_BYTES: usize = 1 << 16;
const TOO_LONG: &str = "this line is far too long to hold a puzzle";

/// The first lines of an input, held back while they may yet be one puzzle that is read whole.
#[derive(Default)]
struct Opening {
    text: String,
    count: usize,
}

/// Turns lines into records. A record may come out some lines after its own, since what follows a
/// puzzle can belong to it.
pub struct Reader {
    form: Form,
    /// `None` once the input is known to be a collection.
    opening: Option<Opening>,
    /// The blocks of a jigsaw that was read whole.
    blocks: Vec<u32>,
    /// The number of the last line that was passed on.
    line: usize,
    /// For a kind that takes clues. It then gets all lines.
    collector: Option<Collector>,
    documents: Documents,
    plain: Plain,
}

impl Reader {
    pub fn new(form: Form) -> Reader {
        Reader {
            form,
            opening: Some(Default::default()),
            blocks: Vec::new(),
            line: 0,
            collector: form.takes_clues.then(|| Collector::new(form)),
            documents: Documents::new(form),
            plain: Plain::new(form),
        }
    }

    /// Takes the next line, without its ending, and adds the records that it completes.
    pub fn read(&mut self, line: &str, records: &mut Vec<Record>) {
        if let Some(collector) = &mut self.collector {
            return collector.read(line, records);
        }
        let (first, form) = (records.len(), self.form);
        match &mut self.opening {
            None => self.read_line(line, records),
            Some(Opening { text, count }) => {
                *count += 1;
                text.extend([line, "\n"]);
                let is_collection = if form.is_map {
                    maps::is_one_line(line) && (!line.contains("(solve") || line.contains(')'))
                        || text.len() > MAX_MAP_BYTES
                } else {
                    *count > MAX_GRID_LINES
                        || text.len() > MAX_GRID_BYTES
                        || !form.draws_blocks && !form.may_draw_blocks && line::read(line).is_some()
                };
                if is_collection {
                    self.read_opening(records);
                }
            }
        }
        records[first..].iter_mut().for_each(|record| self.complete(record));
    }

    /// Takes the place of `read` for a line of more than [`super::MAX_LINE_BYTES`].
    pub fn refuse_long_line(&mut self, records: &mut Vec<Record>) {
        self.finish(records);
        self.line += 1;
        let message = format!(
            "{TOO_LONG}; break JSON or XML into lines of at most {} MiB",
            super::MAX_LINE_BYTES >> 20
        );
        records.push(Record::refused(self.line, message));
    }

    /// Adds all that was held back. More lines may follow.
    pub fn finish(&mut self, records: &mut Vec<Record>) {
        if let Some(collector) = &mut self.collector {
            return collector.finish(records);
        }
        let first = records.len();
        match self.read_whole() {
            Some(record) => records.push(record),
            None => self.read_opening(records),
        }
        self.documents.finish(&mut self.plain, records);
        self.plain.finish(records);
        records[first..].iter_mut().for_each(|record| self.complete(record));
    }

    /// The opening as one map, or one grid of another size. A jigsaw's drawing is taken off it.
    fn read_whole(&mut self) -> Option<Record> {
        let Opening { text, count } = self.opening.as_mut()?;
        if trimmed(text).is_empty() {
            return None;
        }
        let has_many = lines(text).filter(|line| line::read(line).is_some()).nth(1).is_some();
        if !self.form.is_map
            && !has_many
            && let Some(drawing) = jigsaw::find(text)
            && (self.form.draws_blocks || jigsaw::is_evident(&drawing.blocks))
        {
            (*text, self.blocks) = (drawing.rest, drawing.blocks);
        }
        let record = if self.form.is_map {
            Record::whole(1, maps::puzzle(text, 1, self.form.colours))
        } else {
            let grid = sizes::grid(text, self.form.alphabet, self.line + 1)?;
            let kind = clues::kind_of(text, &|_, _| false);
            kind.map_or(grid, |kind| Record::refused(self.line + 1, clues::needs_kind(&kind)))
        };
        (self.line, self.opening) = (self.line + *count, None);
        Some(record)
    }

    /// Gives up on reading the opening whole, and reads it line by line.
    fn read_opening(&mut self, records: &mut Vec<Record>) {
        let Opening { text, .. } = self.opening.take().unwrap_or_default();
        text.split_terminator('\n').for_each(|line| self.read_line(line, records));
    }

    fn read_line(&mut self, line: &str, records: &mut Vec<Record>) {
        self.line += 1;
        if self.form.is_map {
            self.read_map(trimmed(&markup::without_tags(line)), records);
        } else if self.documents.take(self.line, line, &mut self.plain, records) {
            // The line is part of JSON or XML.
        } else if line.len() > MAX_PLAIN_LINE_BYTES {
            self.plain.add(Record::refused(self.line, TOO_LONG), records);
        } else {
            self.plain.read(self.line, line, records);
        }
    }

    fn read_map(&mut self, content: &str, records: &mut Vec<Record>) {
        let (text, rest) = content.split_once('\t').unwrap_or((content, ""));
        if text.is_empty() || markup::is_comment(content) || Table::headed_by(text).is_some() {
            return;
        }
        let puzzle = if maps::is_one_line(text) {
            maps::puzzle(text, self.line, self.form.colours)
        } else {
            let message = "expected a map on one line: a CSP-Rules `(solve …)` or a game ID";
            Err(Mistake { is_prose: true, ..Mistake::on(self.line, message) })
        };
        let (text, rest) = (text.to_owned(), rest.to_owned());
        self.plain.add(Record { line: self.line, text, rest, puzzle }, records);
    }

    /// The blocks that are drawn in a puzzle's label, or else at the end of the input.
    fn blocks_after(&self, label: &str, side: u32) -> Vec<u32> {
        let is_expected = self.form.draws_blocks || !self.blocks.is_empty();
        // Otherwise a drawing is sought only to refuse it, and most labels are ratings or
        // solutions.
        if !is_expected && !jigsaw::may_be_in(label, side) {
            return Vec::new();
        }
        jigsaw::find(label).map_or_else(|| self.blocks.clone(), |drawing| drawing.blocks)
    }

    /// Gives a grid the blocks that the form calls for and makes its setup, or refuses it if it
    /// does not fit the form.
    fn complete(&self, Record { line, rest, puzzle: outcome, .. }: &mut Record) {
        let (Ok(puzzle), Form { draws_blocks, shape, is_map: false, .. }) =
            (&mut *outcome, self.form)
        else {
            return;
        };
        let side = puzzle.geometry.numbers();
        let has_own_blocks = !puzzle.geometry.blocks.is_empty();
        let blocks = if has_own_blocks {
            std::mem::take(&mut puzzle.geometry.blocks)
        } else {
            self.blocks_after(rest, side)
        };
        let has_blocks = blocks.len() as u32 == side * side;
        let is_drawn = has_blocks && (has_own_blocks || jigsaw::is_evident(&blocks));
        let draws_blocks = draws_blocks || self.form.may_draw_blocks && is_drawn;
        if draws_blocks && !has_blocks {
            let message = format!(
                "the puzzle must be followed by its blocks: a letter for each cell, {side} of each"
            );
            *outcome = Err(Mistake::on(*line, message));
        } else if !draws_blocks && is_drawn {
            let message = "a drawing of blocks follows this puzzle, so it needs --kind jigsaw";
            *outcome = Err(Mistake::on(*line, message));
        } else if shape.is_some_and(|shape| shape.side() != side) {
            *outcome =
                Err(Mistake::on(*line, format!("those blocks do not fit a grid of side {side}")));
        } else {
            puzzle.geometry.blocks = if draws_blocks { blocks } else { Vec::new() };
            puzzle.geometry.shape = shape.or(puzzle.geometry.shape);
            puzzle.settle(self.form.has_bands && !draws_blocks);
        }
    }
}

pub fn read_all(text: &str, form: Form) -> Vec<Record> {
    read_after(0, text, form)
}

/// The same for a text that has so many lines before it.
pub(super) fn read_after(before: usize, text: &str, form: Form) -> Vec<Record> {
    let (mut reader, mut records) = (Reader { line: before, ..Reader::new(form) }, Vec::new());
    lines(text).for_each(|line| reader.read(line, &mut records));
    reader.finish(&mut records);
    records
}

/// The one puzzle in a text. Words around it, such as a title, are passed over with a remark.
pub fn read_one(text: &str, form: Form) -> Result<Puzzle, Mistake> {
    record_of(text, form).puzzle
}

/// The same, with the puzzle on one line and its label.
pub fn record_of(text: &str, form: Form) -> Record {
    if form.is_map {
        let record = Record::whole(1, maps::puzzle(text, 1, form.colours));
        return Record { text: Vec::from_iter(lines(trimmed(text))).join("; "), ..record };
    }
    if !form.takes_clues
        && let Some(kind) = clues::kind_of(text, &|_, _| false)
    {
        return Record::refused(1, clues::needs_kind(&kind));
    }
    let (mut words, mut records): (Vec<_>, Vec<_>) =
        read_all(text, form).into_iter().partition(Record::is_prose);
    let suspects = if records.is_empty() { &mut words } else { &mut records };
    if let Some(position) = suspects.iter().position(|record| record.puzzle.is_err()) {
        let mut record = suspects.swap_remove(position);
        if let Err(mistake) = &mut record.puzzle
            && maps::is_evident(text)
        {
            mistake.message += "; this looks like a map, which needs --kind map";
        }
        return record;
    }
    let second =
        "a second puzzle starts here, where just one is expected; `rate` takes a file of many";
    match records.len() {
        0 => Record { text: String::new(), ..Record::refused(1, "there is no puzzle here") },
        1 => {
            sequence::pass_over(&mut records[0], words.iter().map(|words| words.line));
            records.remove(0)
        }
        _ => Record { puzzle: Err(Mistake::on(records[1].line, second)), ..records.remove(0) },
    }
}
