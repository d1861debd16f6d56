//! Tables of puzzles with a heading that names their column, as in CSV.

use std::ops::Range;

const NAMES: [&str; 9] =
    ["puzzle", "puzzles", "quiz", "quizzes", "sudoku", "grid", "question", "problem", "givens"];

#[derive(Clone, Copy)]
pub struct Table {
    delimiter: u8,
    column: usize,
    width: usize,
}

fn fields(line: &str, delimiter: u8) -> csv::StringRecord {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .has_headers(false)
        .delimiter(delimiter)
        .trim(csv::Trim::All)
        .buffer_capacity(line.len() + 1);
    builder.from_reader(line.as_bytes()).records().next().and_then(Result::ok).unwrap_or_default()
}

impl Table {
    /// The table of which this is the heading, if it is one.
    pub fn headed_by(line: &str) -> Option<Table> {
        let table = |delimiter| {
            let names = fields(line, delimiter);
            let column = NAMES.iter().find_map(|name| {
                names.iter().position(|own| own.trim_matches('"').eq_ignore_ascii_case(name))
            })?;
            Some(Table { delimiter, column, width: names.len() })
        };
        [b',', b';', b'\t', b'|'].into_iter().find_map(table)
    }

    /// Where the puzzle's field stands in a line, if that is a row of the table.
    pub fn field(self, line: &str) -> Option<Range<usize>> {
        let row = Some(self.width)
            .filter(|width| *width > 1)
            .map(|_| fields(line, self.delimiter))
            .filter(|row| row.len() == self.width)?;
        let start = line.find(&row[self.column])?;
        Some(start..start + row[self.column].len())
    }
}
