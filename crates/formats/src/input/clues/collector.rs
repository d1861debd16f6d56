//! Reads the lines of an input, for a kind that takes clues.
//!
//! Other programs' puzzles, JSON and the rows of a table are read as they come. All other lines are
//! gathered in a [`Passage`] until their puzzle ends.

use super::assembly::{self, with_clues};
use super::listings::{self, Entry};
use super::parts::Parts;
use super::passage::Passage;
use super::{f_puzzles, imported, kakuro, needs_kind};
use crate::input::table::Table;
use crate::input::{Form, Mistake, Record, markup, record_of, sequence, trimmed};

const MAX_DOCUMENT_BYTES: usize = 16 << 20;

pub struct Collector {
    form: Form,
    /// How many lines came before the held ones.
    before: usize,
    passage: Passage,
    /// It follows the passage.
    document: Option<Document>,
    table: Option<Table>,
}

/// JSON, or a call of CSP-Rules.
#[derive(Default)]
struct Document {
    text: String,
    /// How many brackets are open.
    depth: i64,
}

impl Collector {
    pub fn new(form: Form) -> Collector {
        Collector { form, before: 0, passage: Passage::default(), document: None, table: None }
    }

    pub fn read(&mut self, line: &str, records: &mut Vec<Record>) {
        match &mut self.table {
            Some(table) => {
                table.add(0, line).iter().for_each(|row| self.read_row(&row.text, records))
            }
            None => self.read_line(line, records),
        }
    }

    /// A quoted field may hold line breaks.
    fn read_row(&mut self, row: &str, records: &mut Vec<Record>) {
        let is_own_format = !markup::is_comment(trimmed(row)) && imported(row).is_none();
        let table = self.table.as_mut().filter(|_| is_own_format && self.document.is_none());
        match table.and_then(|table| listings::in_row(table, row)) {
            Some(entry) => {
                self.add_held(records);
                records.push(self.listed(entry, self.before + 1));
                self.before += row.split('\n').count();
            }
            None => row.split('\n').for_each(|line| self.read_line(line, records)),
        }
    }

    fn read_line(&mut self, line: &str, records: &mut Vec<Record>) {
        if self.document.is_some() || opens_document(trimmed(line)) {
            return self.read_document(line, records);
        }
        let line = &*markup::without_tags(line);
        if markup::is_comment(trimmed(line)) {
            return self.passage.push(Parts::default());
        } else if let Some((reading, kind)) = imported(line) {
            let words = self.words_before(records);
            self.before += 1;
            let mut record = self.fitted(Record::new(self.before, line, reading), kind);
            sequence::pass_over(&mut record, words);
            return records.push(record);
        }
        match Table::headed_by(line) {
            Some(table) => {
                self.table = Some(table);
                self.hold(Parts { rest: line.to_owned(), ..Parts::default() }, records);
            }
            None => self.hold(Parts::of(line, self.form), records),
        }
    }

    fn hold(&mut self, line: Parts, records: &mut Vec<Record>) {
        if let Some(finished) = self.passage.end_before(&line) {
            self.add_passage(finished, records);
        }
        self.passage.push(line);
    }

    /// Adds all that was held back. More lines may follow.
    pub fn finish(&mut self, records: &mut Vec<Record>) {
        let unclosed = self.table.as_mut().map(Table::finish).unwrap_or_default();
        unclosed.iter().for_each(|row| self.read_line(&row.text, records));
        self.close_document(records);
        self.add_held(records);
    }

    fn add_held(&mut self, records: &mut Vec<Record>) {
        let passage = std::mem::take(&mut self.passage);
        self.add_passage(passage, records);
    }

    /// Adds the puzzles that are held. If there are only words, returns the numbers of their lines.
    fn words_before(&mut self, records: &mut Vec<Record>) -> Vec<usize> {
        let mut own = Vec::new();
        self.add_held(&mut own);
        if own.iter().all(Record::is_prose) {
            return own.iter().map(|words| words.line).collect();
        }
        records.append(&mut own);
        Vec::new()
    }

    fn read_document(&mut self, line: &str, records: &mut Vec<Record>) {
        let document = self.document.get_or_insert_default();
        for unquoted in line.replace("\\\\", "").replace("\\\"", "").split('"').step_by(2) {
            let count = |brackets: [char; 3]| unquoted.matches(brackets).count() as i64;
            document.depth += count(['{', '(', '[']) - count(['}', ')', ']']);
        }
        document.text.extend([line, "\n"]);
        if document.depth <= 0 || document.text.len() > MAX_DOCUMENT_BYTES {
            self.close_document(records);
        }
    }

    fn close_document(&mut self, records: &mut Vec<Record>) {
        let Some(Document { text, .. }) = self.document.take() else { return };
        match self.in_document(&text, self.before + self.passage.lines.len()) {
            Some(own) => {
                self.add_held(records);
                self.before += text.lines().count();
                records.extend(own);
            }
            // It may be a grid, whose clues follow.
            None => text
                .lines()
                .for_each(|line| self.hold(Parts::without_clues(line, self.form), records)),
        }
    }

    /// `None` if it has no clues. `before` is the number of lines before it.
    fn in_document(&self, text: &str, before: usize) -> Option<Vec<Record>> {
        let (mut puzzle, kind) = if let Some(entries) = listings::in_json(text) {
            return Some(entries.into_iter().map(|own| self.listed(own, before + 1)).collect());
        } else if f_puzzles::is_json(text) {
            (f_puzzles::read(text), "variant")
        } else if trimmed(text).starts_with("(solve") {
            (kakuro::read(text), "kakuro")
        } else {
            return None;
        };
        match &mut puzzle {
            Ok(puzzle) => puzzle.clue_places.iter_mut().for_each(|place| place.0 += before),
            Err(mistake) => mistake.line += before,
        }
        Some(vec![self.fitted(with_clues(Record::whole(before + 1, puzzle)), kind)])
    }

    /// Its mistakes are placed on this line.
    fn listed(&self, Entry { text, label }: Entry, line: usize) -> Record {
        let mut record = Record { line, rest: label, ..record_of(&text, self.form) };
        match &mut record.puzzle {
            Ok(puzzle) => puzzle.clue_places.fill((line, 0..0)),
            Err(mistake) => *mistake = Mistake::on(line, std::mem::take(&mut mistake.message)),
        }
        record
    }

    fn add_passage(&mut self, passage: Passage, records: &mut Vec<Record>) {
        records.extend(assembly::records_of(&passage, self.before, self.form));
        self.before += passage.lines.len();
    }

    /// Makes the setup of an imported puzzle, or refuses it if it does not fit the form.
    fn fitted(&self, mut record: Record, kind: &'static str) -> Record {
        let (Ok(puzzle), form) = (&mut record.puzzle, self.form) else { return record };
        let has_blocks = form.has_bands || form.may_draw_blocks;
        let fits = match kind {
            "kakuro" => form.has_holes,
            "futoshiki" => !form.has_holes && !has_blocks,
            _ => has_blocks && (form.may_draw_blocks || puzzle.geometry.blocks.is_empty()),
        };
        puzzle.usual_kind = Some(kind);
        puzzle.clue_places.resize(puzzle.geometry.clues.len(), (record.line, 0..0));
        puzzle.settle(has_blocks && puzzle.geometry.blocks.is_empty());
        if !fits {
            record.puzzle = Err(Mistake::on(record.line, needs_kind(kind)));
        }
        record
    }
}

/// A bracket may also open a forum's tag, or a row of a grid.
fn opens_document(line: &str) -> bool {
    let is_list = |rest: &str| rest.is_empty() || rest.starts_with(['{', '"']);
    line.starts_with('{')
        || line.starts_with("(solve")
        || line.strip_prefix('[').is_some_and(|rest| is_list(rest.trim_start()))
}
