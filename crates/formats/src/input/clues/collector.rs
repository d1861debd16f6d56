//! Gathers the lines of one puzzle with clues, for a kind that takes them.
//!
//! The clues are taken out, and the rest is read as any grid is. In a collection, a puzzle ends where
//! another grid follows its clues, or where a kind is named again.
//! A puzzle without a grid is an empty one of side 9.

use super::{f_puzzles, holes, imported, kakuro, lines, needs_kind};
use crate::input::{Form, Mistake, Puzzle, Record, markup, place_in, read_all, sequence, trimmed};
use crate::notation::grid::block_letters;
use std::ops::Range;
use sudolog_engine::Setup;
use sudolog_language::board::Geometry;

/// A longer text without clues is passed on at the next chance.
const MAX_HELD_LINES: usize = 200;
const MAX_DOCUMENT_BYTES: usize = 16 << 20;

pub struct Collector {
    form: Form,
    /// How many lines came before the held ones, and how many those are.
    before: usize,
    held: usize,
    /// The held lines, without their clues.
    text: String,
    /// Each with its line's number, and its bytes there.
    clues: Vec<(String, usize, Range<usize>)>,
    kind: Option<String>,
    label: String,
    has_grid: bool,
    /// In JSON or in CSP-Rules' format: how many brackets are open.
    depth: i64,
}

impl Collector {
    pub fn new(form: Form) -> Collector {
        let (before, held, text, clues, kind, label, has_grid, depth) = Default::default();
        Collector { form, before, held, text, clues, kind, label, has_grid, depth }
    }

    pub fn read(&mut self, line: &str, records: &mut Vec<Record>) {
        let content = trimmed(line);
        if self.depth > 0 || content.starts_with('{') || content.starts_with("(solve") {
            return self.read_document(line, records);
        }
        let line = &*markup::without_tags(line);
        if markup::is_comment(content) {
            return self.hold("");
        } else if let Some((reading, kind)) = imported(line) {
            let words = self.words_before(records);
            self.before += 1;
            let mut record = self.fitted(Record::new(self.before, line, reading), kind);
            sequence::pass_over(&mut record, words);
            return records.push(record);
        }
        let uncommented = line.split_once(" #").map_or(line, |(own, _)| own);
        let (uncommented, label) = lines::without_label(uncommented);
        let (mut own, mut rest) = (Vec::<&str>::new(), Vec::new());
        for part in uncommented.split(';') {
            // Whatever follows a clue on its line must be one too.
            let is_clue =
                lines::is_clue(part) || lines::is_slip(part) || lines::kind(part).is_some();
            let is_after_clue =
                own.iter().any(|own| lines::is_clue(own) && lines::kind(own).is_none());
            if is_clue || is_after_clue && !trimmed(part).is_empty() {
                own.push(part)
            } else {
                rest.push(part)
            }
        }
        let rest = if own.is_empty() { line.to_owned() } else { rest.join(";") };
        // What stands before clues on their line is a grid, however damaged, and spoils no other.
        let is_grid = !own.is_empty() && !trimmed(&rest).is_empty()
            || if self.form.has_holes { holes::is_rows(&rest) } else { has_cells(&rest) };
        let is_due = !self.clues.is_empty()
            || self.held > MAX_HELD_LINES
                && (count_cells(&rest) > 60 || self.text.ends_with("\n\n"));
        let names_kind_again =
            self.kind.is_some() && own.iter().any(|own| lines::kind(own).is_some());
        if (is_grid && self.has_grid || names_kind_again) && is_due {
            self.finish(records);
        }
        if !own.is_empty() {
            self.label += trimmed(label);
        }
        self.has_grid |= is_grid;
        self.hold(&rest);
        for part in own {
            match lines::kind(part) {
                Some(kind) => self.kind = Some(kind.to_owned()),
                None => self.clues.push((
                    trimmed(part).to_owned(),
                    self.before + self.held,
                    place_in(line, trimmed(part)),
                )),
            }
        }
    }

    fn hold(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
        self.held += 1;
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
        if self.depth == 0 {
            self.finish(records);
        }
        let mut is_quoted = false;
        for piece in line.replace("\\\\", "").replace("\\\"", "").split('"') {
            let count = |brackets: [char; 2]| {
                if is_quoted { 0 } else { piece.matches(brackets).count() as i64 }
            };
            self.depth += count(['{', '(']) - count(['}', ')']);
            is_quoted = !is_quoted;
        }
        self.hold(line);
        if self.depth <= 0 || self.text.len() > MAX_DOCUMENT_BYTES {
            self.finish(records);
        }
    }

    /// Adds all that was held back. More lines may follow.
    pub fn finish(&mut self, records: &mut Vec<Record>) {
        let next = Collector { before: self.before + self.held, ..Collector::new(self.form) };
        let mut held = std::mem::replace(self, next);
        let mut own = held.grids();
        for record in &mut own {
            record.line += held.before;
            match &mut record.puzzle {
                Ok(puzzle) => {
                    puzzle.clue_places.iter_mut().for_each(|place| place.0 += held.before)
                }
                Err(mistake) => mistake.line += held.before,
            }
        }
        if !held.clues.is_empty() {
            let last = own.iter().rposition(|record| !record.is_prose());
            let last = last.unwrap_or_else(|| {
                let mut blank = held.blank();
                sequence::pass_over(&mut blank, own.drain(..).map(|words| words.line));
                own.push(blank);
                0
            });
            let record = held.with_own_clues(own.remove(last));
            own.insert(last, record);
        }
        records.append(&mut own);
    }

    /// Their lines are counted from the first that is held.
    fn grids(&self) -> Vec<Record> {
        let (text, form) = (&self.text, self.form);
        if f_puzzles::is_json(text) {
            vec![self.fitted(with_clues(Record::whole(1, f_puzzles::read(text))), "variant")]
        } else if trimmed(text).starts_with("(solve") {
            vec![self.fitted(with_clues(Record::whole(1, kakuro::read(text))), "kakuro")]
        } else if form.has_holes {
            holes::read(text).into_iter().collect()
        } else {
            read_all(text, Form { takes_clues: false, ..form })
        }
    }

    fn blank(&self) -> Record {
        let line = self.clues[0].1;
        if self.form.has_holes {
            return Record::refused(
                line,
                "these clues need a board: a row of `x` and `.` on each line",
            );
        }
        let mut puzzle = Puzzle::classic(Setup::default());
        if let Some(shape) = self.form.shape {
            puzzle.geometry = Geometry::grid(shape);
        }
        Record {
            line,
            text: ".".repeat(puzzle.geometry.cells() as usize),
            rest: String::new(),
            puzzle: Ok(puzzle),
        }
    }

    fn with_own_clues(&mut self, mut record: Record) -> Record {
        record.rest = trimmed(&format!("{} {}", record.rest, self.label)).to_owned();
        let Ok(puzzle) = &mut record.puzzle else { return record };
        puzzle.kind = self.kind.take();
        for (text, line, columns) in self.clues.drain(..) {
            match lines::read(&text, &puzzle.geometry) {
                Ok(clue) => {
                    puzzle.geometry.clues.push(clue);
                    puzzle.clue_places.push((line, columns));
                }
                Err(flaw) => {
                    record.puzzle = Err(flaw.moved_by(columns.start).on_line(line));
                    return record;
                }
            }
        }
        with_clues(record)
    }

    /// Makes the setup of an imported puzzle, or refuses it if it does not fit the form.
    fn fitted(&self, mut record: Record, kind: &str) -> Record {
        let (Ok(puzzle), form) = (&mut record.puzzle, self.form) else { return record };
        let has_blocks = form.has_bands || form.may_draw_blocks;
        let fits = match kind {
            "kakuro" => form.has_holes,
            "futoshiki" => !form.has_holes && !has_blocks,
            _ => has_blocks && (form.may_draw_blocks || puzzle.geometry.blocks.is_empty()),
        };
        puzzle.clue_places.resize(puzzle.geometry.clues.len(), (record.line, 0..0));
        puzzle.settle(has_blocks && puzzle.geometry.blocks.is_empty());
        if !fits {
            record.puzzle = Err(Mistake::on(record.line, needs_kind(kind)));
        }
        record
    }
}

fn count_cells(text: &str) -> usize {
    text.chars().filter(|c| c.is_ascii_digit() || *c == '.').count()
}

/// Whether a line is a row of a grid, or has a whole grid beside a name or its blocks.
fn has_cells(line: &str) -> bool {
    let is_mostly_cells = |text: &str, least: usize| {
        count_cells(text) >= least.max(text.matches(char::is_alphabetic).count() + 1)
    };
    is_mostly_cells(line, 4) || line.split_whitespace().any(|word| is_mostly_cells(word, 16))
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
