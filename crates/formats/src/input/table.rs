//! Tables of puzzles with a heading that names their column, as in CSV.

use super::fields::{DELIMITERS, Splitter};
use super::line;
use std::ops::Range;

/// What a column or a field that holds the puzzle is called, the likeliest first.
pub const NAMES: [&str; 9] =
    ["puzzle", "puzzles", "quiz", "quizzes", "sudoku", "grid", "question", "problem", "givens"];

/// A row of more lines has a stray quote.
const MAX_ROW_LINES: usize = 100;

pub struct Table {
    splitter: Splitter,
    /// The columns that may hold the puzzle, the likeliest first.
    columns: Vec<usize>,
    width: usize,
    /// The lines of a row whose quotes are not closed yet.
    open_row: Vec<Row>,
}

pub struct Row {
    /// The number of its first line, from 1.
    pub line: usize,
    pub text: String,
}

impl Table {
    /// The table of which this is the heading, if it is one.
    pub fn headed_by(line: &str) -> Option<Table> {
        let lower_case = line.to_ascii_lowercase();
        if !NAMES.iter().any(|name| lower_case.contains(name)) {
            return None;
        }
        let table = |delimiter| {
            let mut splitter = Splitter::new(delimiter);
            let names = splitter.fields(&lower_case)?;
            let columns: Vec<usize> = NAMES
                .iter()
                .filter_map(|name| names.iter().position(|own| own.trim_matches('"') == *name))
                .collect();
            let width = names.len();
            (!columns.is_empty()).then_some(Table {
                splitter,
                columns,
                width,
                open_row: Vec::new(),
            })
        };
        DELIMITERS.into_iter().find_map(table)
    }

    /// Takes the next line, and gives the rows that it completes.
    pub fn add(&mut self, line: usize, text: &str) -> Vec<Row> {
        // A quoted field may hold line breaks, but a row holds no second puzzle.
        let is_stray_quote = self.open_row.len() == MAX_ROW_LINES
            || self.open_row.iter().any(|row| line::has_many_cells(&row.text))
                && line::has_many_cells(text);
        let mut rows = if is_stray_quote { self.finish() } else { Vec::new() };
        self.open_row.push(Row { line, text: text.to_owned() });
        let texts: Vec<&str> = self.open_row.iter().map(|row| &*row.text).collect();
        let text = texts.join("\n");
        if !text.contains('"') || self.splitter.fields(&text).is_some() {
            rows.push(Row { line: self.open_row[0].line, text });
            self.open_row.clear();
        }
        rows
    }

    /// The lines after a quote that is never closed, each as a row of its own.
    pub fn finish(&mut self) -> Vec<Row> {
        std::mem::take(&mut self.open_row)
    }

    /// The puzzle's field and the others, if it is a row of this table.
    pub fn columns_of(&mut self, row: &str) -> Option<(String, Vec<String>)> {
        let puzzle = row[self.field(row)?].to_owned();
        let fields = self.splitter.fields(row)?;
        let others = fields.iter().filter(|own| *own != puzzle).map(str::to_owned).collect();
        Some((puzzle, others))
    }

    /// Where the puzzle's field stands in a row, if that is a row of this table.
    pub fn field(&mut self, row: &str) -> Option<Range<usize>> {
        let fields = self.splitter.fields(row)?;
        if fields.len() != self.width || self.width == 1 && !row.contains('\n') {
            return None;
        }
        // Under `puzzle` there may be just its number.
        let is_number =
            |field: &str| (1..10).contains(&field.len()) && field.parse::<u32>().is_ok();
        let named = self.columns.iter().map(|&column| &fields[column]);
        let field = named.min_by_key(|field| is_number(field))?;
        let start = row.find(field)?;
        Some(start..start + field.len())
    }
}
