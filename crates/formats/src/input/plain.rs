//! Reads plain text line by line: puzzles on one line, tables of them, and 9×9 grids.

use super::grid::Row;
use super::rows::Rows;
use super::run::Run;
use super::sequence::Sequence;
use super::table::Table;
use super::{
    Form, Mistake, Reading, Record, SIDE, grid, line, lines, markup, one_line, sizes, trimmed,
};

/// Sections of an `.sdk` file whose layout is not published.
const UNREAD_SECTIONS: [&str; 4] = ["pencilmarks", "pencil marks", "colours", "colors"];

pub struct Plain {
    form: Form,
    table: Option<Table>,
    rows: Rows,
    run: Run,
    sequence: Sequence,
    section: Section,
}

/// The part of an `.sdk` file that the lines belong to.
enum Section {
    Grids,
    /// Lines such as `Level=2`.
    Properties,
    /// One whose layout is not published.
    Unread {
        heading: String,
        line: usize,
    },
    /// The same, once a warning has named it.
    Reported,
}

impl Plain {
    pub fn new(form: Form) -> Plain {
        Plain {
            form,
            table: None,
            rows: Rows::default(),
            run: Run::new(form.has_bands),
            sequence: Sequence::default(),
            section: Section::Grids,
        }
    }

    pub fn is_within_grid(&self) -> bool {
        !self.rows.is_empty()
    }

    /// Takes a line and its number, and adds the records that it completes.
    pub fn read(&mut self, number: usize, line: &str, records: &mut Vec<Record>) {
        let Some(table) = &mut self.table else { return self.read_row(number, line, records) };
        for row in table.add(number, line) {
            self.read_row(row.line, &row.text, records);
        }
    }

    /// Takes the next record, which was read elsewhere.
    pub fn add(&mut self, record: Record, records: &mut Vec<Record>) {
        self.end_grids(records);
        self.sequence.add_line(record, records);
    }

    /// Adds all that was held back. More lines may follow.
    pub fn finish(&mut self, records: &mut Vec<Record>) {
        for row in self.table.as_mut().map(Table::finish).unwrap_or_default() {
            self.read_row(row.line, &row.text, records);
        }
        self.end_grids(records);
        self.sequence.finish(records);
    }

    fn read_row(&mut self, number: usize, line: &str, records: &mut Vec<Record>) {
        if let Some(name) = markup::section(trimmed(line)) {
            self.end_grids(records);
            self.sequence.expects_values = name == "state";
            self.section = match &*name {
                "properties" => Section::Properties,
                name if UNREAD_SECTIONS.contains(&name) => {
                    Section::Unread { heading: trimmed(line).to_owned(), line: number }
                }
                _ => Section::Grids,
            };
            return;
        }
        let line = &markup::mended(line);
        let content = trimmed(line);
        if markup::is_comment(content) || markup::is_banner(content) {
            return;
        }
        match &self.section {
            Section::Properties if content.contains('=') => {}
            Section::Grids | Section::Properties => self.read_content(number, line, records),
            Section::Unread { heading, line: first } if !grid::is_void(content) => {
                self.sequence.remark(format!(
                    "the section {heading} at line {first} is passed over, up to the next \
                     section, since its layout is not published"
                ));
                self.section = Section::Reported;
            }
            Section::Unread { .. } | Section::Reported => {}
        }
    }

    /// The puzzle that a line holds whole: in the table's column, if it is a row of the table.
    fn whole_puzzle(&mut self, line: &str) -> Option<Reading> {
        match self.table.as_mut().and_then(|table| table.field(line)) {
            Some(field) => Some(in_field(&line[field.clone()], self.form).moved_by(field.start)),
            None => one_line::in_line(line, self.form, self.is_within_grid()),
        }
    }

    /// Tries what a line can be, from the most certain reading to the least.
    fn read_content(&mut self, number: usize, line: &str, records: &mut Vec<Record>) {
        let content = trimmed(line);
        let is_empty = grid::is_void(line);
        let is_rule = self.table.is_some() && content.contains('|') && grid::is_border(content);
        let whole = if is_empty || is_rule { None } else { self.whole_puzzle(line) };
        let may_be_heading =
            whole.as_ref().is_none_or(|reading| reading.puzzle.is_err()) && self.rows.is_empty();
        if may_be_heading && let Some(table) = Table::headed_by(content) {
            self.end_grids(records);
            self.table = Some(table);
        } else if let Some(reading) = whole {
            self.add(Record::new(number, line, reading), records);
        } else if let Some(row) = grid::dashes(line, number) {
            self.add_row(row, records);
        } else if grid::is_border(content) || grid::is_heading(content) {
            // It belongs to a grid, but holds no cells.
        } else if (!is_empty || self.table.is_none())
            && let Some(rows) = grid::rows(line, number, self.rows.name_due())
        {
            if rows.len() == SIDE {
                self.end_grids(records);
            }
            rows.into_iter().for_each(|row| self.add_row(row, records));
        } else if is_empty {
            if !self.rows.goes_on_after_blank_line() {
                self.end_grids(records);
                self.sequence.add_blank_line();
            }
        } else if markup::is_brackets(content) {
            // It opens or closes the list around a grid.
        } else if (self.rows.has_begun() || content.contains('|'))
            && let Some(row) = grid::flawed(line, number)
        {
            self.add_row(row, records);
        } else {
            self.add(Record::without_puzzle(number, line), records);
        }
    }

    fn add_row(&mut self, row: Row, records: &mut Vec<Record>) {
        if let Some(rows) = self.rows.add(row) {
            self.add_rows(rows, records);
        }
    }

    fn add_rows(&mut self, rows: Vec<Row>, records: &mut Vec<Record>) {
        self.run.add(rows).into_iter().for_each(|grid| self.sequence.add_grid(grid, records));
    }

    fn end_grids(&mut self, records: &mut Vec<Record>) {
        if let Some(rows) = self.rows.finish() {
            self.add_rows(rows, records);
        }
        self.run.finish().into_iter().for_each(|grid| self.sequence.add_grid(grid, records));
    }
}

/// The records of a text, without the words around them.
pub fn read_text(text: &str, form: Form) -> Vec<Record> {
    if let Some(grid) = sizes::grid(text, form.alphabet, 1) {
        return vec![grid];
    }
    let (mut reader, mut records) = (Plain::new(form), Vec::new());
    for (number, line) in (1..).zip(lines(text)) {
        reader.read_row(number, line, &mut records);
    }
    reader.finish(&mut records);
    records.retain(|record| !record.is_prose());
    records
}

/// The puzzle in a field of a table or a document, or what is wrong with it.
pub fn in_field(text: &str, form: Form) -> Reading {
    if let Some(reading) = one_line::in_field(text, form) {
        return reading;
    } else if !text.contains('\n') && grid::rows(text, 1, None).is_none() {
        return line::explain(text);
    }
    let mut records = read_text(text, form);
    let puzzle = match records.len() {
        0 => return line::explain(text),
        1 => records.remove(0).puzzle,
        _ => Err(Mistake::on(1, "this field holds several puzzles, or parts of them")),
    };
    Reading::new(0..text.len(), puzzle.map_err(|mistake| mistake.message))
}
