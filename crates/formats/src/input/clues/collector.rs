//! Reads the lines of an input, for a kind that takes clues.
//!
//! The clues are taken out, and the rest is read as any grid is. A puzzle without a grid is an empty
//! one of side 9.

use super::listings::{self, Entry};
use super::parts::Parts;
use super::passage::Passage;
use super::{f_puzzles, holes, imported, kakuro, lines, needs_kind};
use crate::input::reader::read_after;
use crate::input::table::Table;
use crate::input::{Form, Mistake, Puzzle, Record, markup, record_of, sequence, trimmed};
use crate::notation::grid::block_letters;
use sudolog_engine::Setup;
use sudolog_language::board::Geometry;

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
        } else if let Some(entry) = self.table.as_mut().and_then(|own| listings::in_row(own, line))
        {
            self.finish(records);
            self.before += 1;
            return records.push(self.listed(entry, self.before));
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
        self.close_document(records);
        let passage = std::mem::take(&mut self.passage);
        self.add_passage(passage, records);
    }

    /// Adds the puzzles that are held. If there are only words, returns the numbers of their lines.
    fn words_before(&mut self, records: &mut Vec<Record>) -> Vec<usize> {
        let mut own = Vec::new();
        self.finish(&mut own);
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
                self.finish(records);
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

    fn grids(&self, text: &str) -> Vec<Record> {
        if self.form.has_holes {
            holes::read(text, self.before + 1).into_iter().collect()
        } else {
            read_after(self.before, text, Form { takes_clues: false, ..self.form })
        }
    }

    fn add_passage(&mut self, passage: Passage, records: &mut Vec<Record>) {
        let text = String::from_iter(passage.lines.iter().flat_map(|line| [&*line.rest, "\n"]));
        let first_clue = passage.lines.iter().position(|line| !line.clues.is_empty());
        let mut own = if text.is_empty() { Vec::new() } else { self.grids(&text) };
        if let Some(line) = first_clue.map(|at| self.before + at + 1) {
            let mut grids = (0..own.len()).filter(|&at| !own[at].is_prose());
            let nearest = if passage.has_clues_first() { grids.next() } else { grids.next_back() };
            let is_kakuro = passage.lines.iter().any(|line| holes::is_evident(&line.rest));
            let is_read = |at: usize| own[at].puzzle.is_ok();
            let at = match nearest {
                _ if is_kakuro && !self.form.has_holes && !nearest.is_some_and(is_read) => {
                    own = vec![Record::refused(line, needs_kind("kakuro"))];
                    0
                }
                Some(at) => at,
                None => {
                    let mut blank = self.without_grid(line, passage.has_grid());
                    sequence::pass_over(&mut blank, own.iter().map(|words| words.line));
                    own = vec![blank];
                    0
                }
            };
            let record = self.with_clues_of(&passage, own.remove(at));
            own.insert(at, record);
        }
        self.before += passage.lines.len();
        records.append(&mut own);
    }

    fn without_grid(&self, line: usize, seems_to_have_one: bool) -> Record {
        if self.form.has_holes {
            let message = "these clues need a board: a row of `x` and `.` on each line";
            return Record::refused(line, message);
        } else if seems_to_have_one {
            let message = "what stands before these clues is no grid; a title starts with `#`";
            return Record::refused(line, message);
        }
        let mut puzzle = Puzzle::classic(Setup::default());
        if let Some(shape) = self.form.shape {
            puzzle.geometry = Geometry::grid(shape);
        }
        let text = ".".repeat(puzzle.geometry.cells() as usize);
        Record { line, text, rest: String::new(), puzzle: Ok(puzzle) }
    }

    fn with_clues_of(&self, passage: &Passage, mut record: Record) -> Record {
        let numbered = || (self.before + 1..).zip(&passage.lines);
        let label = String::from_iter(passage.lines.iter().map(|line| &*line.label));
        record.rest = trimmed(&format!("{} {label}", record.rest)).to_owned();
        let Ok(puzzle) = &mut record.puzzle else { return record };
        puzzle.kind = passage.lines.iter().rev().find_map(|line| line.kind.clone());
        let has_black = puzzle.geometry.picture.iter().flatten().any(Option::is_none);
        puzzle.usual_kind = Some(if has_black { "kakuro" } else { "variant" });
        for (line, (text, columns)) in
            numbered().flat_map(|(line, own)| own.clues.iter().map(move |clue| (line, clue)))
        {
            match lines::read(text, &puzzle.geometry) {
                Ok(clue) => puzzle.geometry.clues.push(clue),
                Err(flaw) => {
                    return Record {
                        puzzle: Err(flaw.moved_by(columns.start).on_line(line)),
                        ..record
                    };
                }
            }
            puzzle.clue_places.push((line, columns.clone()));
        }
        // Each of these lines could be a whole puzzle.
        let mut lists =
            numbered().filter(|(_, own)| own.clues.len() + usize::from(own.has_cells) > 1);
        if let Some((first, _)) = lists.next().filter(|own| own.1.has_cells || !passage.has_grid())
            && let Some((second, _)) = lists.next()
        {
            record.remark(format!(
                "lines {first} and {second} are read as one puzzle; another would begin with its \
                 grid or its `kind`"
            ));
        }
        with_clues(record)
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

/// Adds the blocks and the clues to the text of a record, so that it reads back as its puzzle.
fn with_clues(mut record: Record) -> Record {
    if let Ok(Puzzle { geometry, kind, .. }) = &record.puzzle {
        let grid = format!("{} {}", record.text, String::from_iter(block_letters(geometry)));
        let kind = kind.iter().map(|kind| format!("kind {kind}"));
        let clues = geometry.clues.iter().map(|clue| geometry.clue_text(clue));
        let parts = [grid.trim_end().to_owned()].into_iter().chain(kind).chain(clues);
        record.text = Vec::from_iter(parts).join("; ");
    }
    record
}
