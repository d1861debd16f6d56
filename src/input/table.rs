//! Tables of puzzles with a heading that names their column, as in CSV.

use std::ops::Range;

const NAMES: [&str; 9] =
    ["puzzle", "puzzles", "quiz", "quizzes", "sudoku", "grid", "question", "problem", "givens"];

pub struct Table {
    delimiter: u8,
    /// Those that may hold the puzzle, the likeliest first.
    columns: Vec<usize>,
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
            let columns: Vec<usize> = NAMES
                .iter()
                .filter_map(|name| {
                    names.iter().position(|own| own.trim_matches('"').eq_ignore_ascii_case(name))
                })
                .collect();
            (!columns.is_empty()).then_some(Table { delimiter, columns, width: names.len() })
        };
        [b',', b';', b'\t', b'|'].into_iter().find_map(table)
    }

    /// Where the puzzle's field stands in a line, if that is a row of the table.
    pub fn field(&self, line: &str) -> Option<Range<usize>> {
        let row = Some(self.width)
            .filter(|width| *width > 1)
            .map(|_| fields(line, self.delimiter))
            .filter(|row| row.len() == self.width)?;
        // Under `puzzle` there may be just its number.
        let is_number =
            |field: &str| (1..10).contains(&field.len()) && field.parse::<u32>().is_ok();
        let fields = self.columns.iter().map(|&column| &row[column]);
        let field = fields.min_by_key(|field| is_number(field))?;
        let start = line.find(field)?;
        Some(start..start + field.len())
    }
}
