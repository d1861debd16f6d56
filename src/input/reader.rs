//! Reads puzzles line by line, telling the formats apart by their content.

use super::rows::Rows;
use super::sequence::Sequence;
use super::table::Table;
use super::{
    Form, Mistake, Reading, Record, SIDE, grid, hodoku, line, lines, maps, markup, sizes, solo,
    trimmed,
};
use std::borrow::Cow;

/// An input may be one grid of another size, or a jigsaw, only if it is this short.
const MAX_GRID_LINES: usize = 200;
const MAX_MAP_BYTES: usize = 16 << 20;
/// Of a row of a table that goes on over several lines.
const MAX_ROW_BYTES: usize = 4 << 10;

pub struct Reader {
    form: Form,
    /// The lines so far, while they may yet be one puzzle that can only be read whole.
    opening: Option<(String, usize)>,
    /// The blocks of a jigsaw that was read whole.
    blocks: Vec<u32>,
    line: usize,
    table: Option<Table>,
    /// A row of it whose quotes are not closed yet, with its first line.
    open_row: Option<(usize, String)>,
    rows: Rows,
    sequence: Sequence,
    /// Whether the lines are those of a section of an `.sdk` file that holds no grid.
    is_skipping: bool,
}

impl Reader {
    pub fn new(form: Form) -> Reader {
        let (blocks, line, table, rows, sequence, is_skipping) = Default::default();
        Reader {
            form,
            opening: Some(Default::default()),
            blocks,
            line,
            table,
            open_row: None,
            rows,
            sequence,
            is_skipping,
        }
    }

    /// Takes the next line, without its ending, and adds the records that it completes.
    pub fn read(&mut self, line: &str, records: &mut Vec<Record>) {
        let (first, form) = (records.len(), self.form);
        match &mut self.opening {
            None => self.read_line(line, records),
            Some((text, count)) => {
                *count += 1;
                text.extend([line, "\n"]);
                let is_collection = match form.is_map {
                    true => {
                        maps::is_one_line(line) && (!line.contains("(solve") || line.contains(')'))
                            || text.len() > MAX_MAP_BYTES
                    }
                    false => {
                        *count > MAX_GRID_LINES || !form.draws_blocks && line::read(line).is_some()
                    }
                };
                if is_collection {
                    self.read_opening(records);
                }
            }
        }
        records[first..].iter_mut().for_each(|record| self.complete(record));
    }

    /// Takes the place of `read` for a line that could not be had.
    pub fn refuse(&mut self, message: &str, records: &mut Vec<Record>) {
        self.finish(records);
        self.line += 1;
        let (line, puzzle) = (self.line, Err(Mistake::on(self.line, message)));
        records.push(Record { line, text: format!("(line {line})"), rest: String::new(), puzzle });
    }

    /// Adds all that was held back. More lines may follow.
    pub fn finish(&mut self, records: &mut Vec<Record>) {
        let first = records.len();
        match self.read_whole() {
            Some(record) => records.push(record),
            None => self.read_opening(records),
        }
        self.close_row(records);
        self.end_grid(records);
        self.sequence.finish(records);
        records[first..].iter_mut().for_each(|record| self.complete(record));
    }

    /// The opening as one map, or one grid of another size. A jigsaw's drawing is taken off it.
    fn read_whole(&mut self) -> Option<Record> {
        let (text, count) = self.opening.as_mut().filter(|(text, _)| !trimmed(text).is_empty())?;
        let has_many = lines(text).filter(|line| line::read(line).is_some()).nth(1).is_some();
        let drawn = (!self.form.is_map && !has_many).then(|| sizes::split_blocks(text)).flatten();
        if let Some((rest, blocks)) =
            drawn.filter(|(_, blocks)| self.form.draws_blocks || sizes::is_drawing(blocks))
        {
            (*text, self.blocks) = (rest, blocks);
        }
        let (line, puzzle) = match self.form.is_map {
            true => (1, maps::read(text).and_then(|map| map.puzzle(self.form.colours))),
            false => sizes::grid(text, self.form.alphabet)?,
        };
        let shown = puzzle
            .as_ref()
            .ok()
            .and_then(sizes::on_one_line)
            .unwrap_or(format!("(from line {line})"));
        (self.line, self.opening) = (*count, None);
        Some(Record { line, text: shown, rest: String::new(), puzzle })
    }

    fn read_opening(&mut self, records: &mut Vec<Record>) {
        let (text, _) = self.opening.take().unwrap_or_default();
        text.split_terminator('\n').for_each(|line| self.read_line(line, records));
    }

    fn read_line(&mut self, line: &str, records: &mut Vec<Record>) {
        self.line += 1;
        // A quoted field of a table may hold line breaks, but no second puzzle.
        let may_go_on = |start: &str| {
            start.len() < MAX_ROW_BYTES
                && (line::is_prose(start) || line::is_prose(line) || trimmed(line).is_empty())
        };
        let row = match self.open_row.take_if(|(_, start)| may_go_on(start)) {
            Some((first, start)) => (first, Cow::from(format!("{start} {line}"))),
            None => {
                self.close_row(records);
                (self.line, line.into())
            }
        };
        if self.table.is_some() && row.1.matches('"').count() % 2 == 1 {
            self.open_row = Some((row.0, row.1.into_owned()));
        } else {
            self.read_row(row.0, &row.1, records);
        }
    }

    fn close_row(&mut self, records: &mut Vec<Record>) {
        if let Some((first, text)) = self.open_row.take() {
            self.read_row(first, &text, records);
        }
    }

    fn read_row(&mut self, number: usize, line: &str, records: &mut Vec<Record>) {
        let latest = std::mem::replace(&mut self.line, number);
        let line = &markup::mended(line);
        let content = trimmed(line);
        if markup::is_comment(content) {
        } else if self.form.is_map {
            self.read_map(content, records)
        } else if let Some(name) = markup::section(content) {
            self.end_grid(records);
            self.is_skipping = ["pencilmarks", "pencil marks", "colours", "colors", "properties"]
                .contains(&&*name);
            self.sequence.expects_values = name == "state";
        } else if !self.is_skipping {
            self.read_grid(line, records)
        }
        self.line = latest;
    }

    fn read_map(&mut self, content: &str, records: &mut Vec<Record>) {
        let (text, rest) = content.split_once('\t').unwrap_or((content, ""));
        if text.is_empty() || Table::headed_by(text).is_some() {
            return;
        }
        let puzzle = match maps::is_one_line(text) {
            true => maps::read(text).and_then(|map| map.puzzle(self.form.colours)),
            false => Err(Mistake {
                is_prose: true,
                ..Mistake::on(1, "expected a map on one line: a CSP-Rules `(solve …)` or a game ID")
            }),
        };
        let puzzle = puzzle.map_err(|mistake| Mistake { line: self.line, ..mistake });
        self.sequence.add_line(
            Record { line: self.line, text: text.to_owned(), rest: rest.to_owned(), puzzle },
            records,
        );
    }

    /// A puzzle that a line holds whole.
    fn on_one_line(&self, line: &str) -> Option<Reading> {
        let others = || {
            solo::read(line)
                .or_else(|| line::read_spaced(line))
                .or_else(|| sizes::line(line, self.form.alphabet))
        };
        hodoku::read(line)
            .or_else(|| line::read(line))
            .or_else(|| self.rows.is_empty().then(others).flatten())
    }

    /// The same from the table's column, if the line is a row of it.
    fn in_table(&self, line: &str) -> Option<Reading> {
        let field = self.table.as_ref()?.field(line)?;
        let text = &line[field.clone()];
        let (place, puzzle) = self.on_one_line(text).unwrap_or_else(|| line::explain(text));
        let moved =
            |range: std::ops::Range<usize>| field.start + range.start..field.start + range.end;
        Some((moved(place), puzzle.map_err(|(columns, message)| (moved(columns), message))))
    }

    fn read_grid(&mut self, line: &str, records: &mut Vec<Record>) {
        let content = trimmed(line);
        let is_empty = grid::is_void(line);
        let whole =
            (!is_empty).then(|| self.in_table(line).or_else(|| self.on_one_line(line))).flatten();
        let is_heading =
            whole.as_ref().is_none_or(|(_, puzzle)| puzzle.is_err()) && self.rows.is_empty();
        if let Some(table) = (is_heading && content.contains(char::is_alphabetic))
            .then(|| Table::headed_by(content))
            .flatten()
        {
            self.table = Some(table);
        } else if let Some(reading) = whole {
            self.add_line(line, reading, false, records);
        } else if grid::is_border(content) || grid::is_heading(content) {
        } else if let Some(rows) = grid::rows(line, self.line, self.rows.label_due())
            .filter(|_| !is_empty || self.table.is_none())
        {
            if rows.len() == SIDE {
                self.end_grid(records);
            }
            let grid = rows.into_iter().filter_map(|row| self.rows.add(row)).last();
            self.add_grid(grid, records);
        } else if is_empty {
            let grid = self.rows.add_blank_line();
            self.add_grid(grid, records);
        } else if let Some(row) =
            grid::flawed(line, self.line).filter(|_| !self.rows.is_empty() || content.contains('|'))
        {
            let grid = self.rows.add(row);
            self.add_grid(grid, records);
        } else {
            self.add_line(line, line::explain(line), line::is_prose(line), records);
        }
    }

    fn add_line(
        &mut self,
        line: &str,
        (place, puzzle): Reading,
        is_prose: bool,
        records: &mut Vec<Record>,
    ) {
        self.end_grid(records);
        let rest = [&line[..place.start], &line[place.end..]].map(trimmed);
        let record = Record {
            line: self.line,
            text: line[place].replace(
                [' ', '\u{A0}'],
                if puzzle.is_ok() && !line.contains(':') { "." } else { " " },
            ),
            rest: if rest.contains(&"") { rest.concat() } else { rest.join(" ") },
            puzzle: puzzle.map_err(|(columns, message)| Mistake {
                line: self.line,
                columns,
                message,
                is_prose,
            }),
        };
        self.sequence.add_line(record, records);
    }

    fn add_grid(&mut self, grid: Option<Record>, records: &mut Vec<Record>) {
        grid.into_iter().for_each(|grid| self.sequence.add_grid(grid, records));
    }

    fn end_grid(&mut self, records: &mut Vec<Record>) {
        let grid = (!self.rows.is_empty()).then(|| self.rows.finish()).flatten();
        self.add_grid(grid, records);
    }

    /// Adds what the form says to a grid.
    fn complete(&self, Record { line, rest, puzzle: outcome, .. }: &mut Record) {
        let (Ok(puzzle), Form { draws_blocks, shape, is_map: false, .. }) =
            (&mut *outcome, self.form)
        else {
            return;
        };
        let side = puzzle.terrain.numbers();
        let blocks =
            sizes::split_blocks(rest).map_or_else(|| self.blocks.clone(), |(_, blocks)| blocks);
        let has_blocks = blocks.len() as u32 == side * side;
        if draws_blocks && !has_blocks {
            let message = format!(
                "the puzzle must be followed by its blocks: a letter for each cell, {side} of each"
            );
            *outcome = Err(Mistake::on(*line, message));
        } else if !draws_blocks && has_blocks && sizes::is_drawing(&blocks) {
            let message = "a drawing of blocks follows this puzzle, so it needs --kind jigsaw";
            *outcome = Err(Mistake::on(*line, message));
        } else if shape.is_some_and(|shape| shape.side() != side) {
            *outcome =
                Err(Mistake::on(*line, format!("those blocks do not fit a grid of side {side}")));
        } else {
            puzzle.terrain.blocks = if draws_blocks { blocks } else { Vec::new() };
            puzzle.terrain.shape = shape.or(puzzle.terrain.shape);
            puzzle.settle(self.form.has_bands);
        }
    }
}

pub fn read_all(text: &str, form: Form) -> Vec<Record> {
    let (mut reader, mut records) = (Reader::new(form), Vec::new());
    lines(text).for_each(|line| reader.read(line, &mut records));
    reader.finish(&mut records);
    records
}

/// The one puzzle in a text. Words around it, such as a title, are passed over.
pub fn read_one(text: &str, form: Form) -> Result<super::Puzzle, Mistake> {
    if form.is_map {
        return maps::read(text)?.puzzle(form.colours);
    }
    let mut records = read_all(text, form);
    let is_prose = |record: &Record| record.puzzle.as_ref().is_err_and(|mistake| mistake.is_prose);
    if !records.iter().all(is_prose) {
        records.retain(|record| !is_prose(record));
    }
    if let Some(mistake) = records.iter().find_map(|record| record.puzzle.as_ref().err()) {
        let hint = if maps::is_evident(text) {
            "; this looks like a map, which needs --kind map"
        } else {
            ""
        };
        return Err(Mistake { message: format!("{}{hint}", mistake.message), ..mistake.clone() });
    }
    match records.len() {
        0 => Err(Mistake::on(1, "there is no puzzle here")),
        1 => records.remove(0).puzzle,
        _ => Err(Mistake::on(
            records[1].line,
            "a second puzzle starts here, but this command takes one; `rate` takes many",
        )),
    }
}
