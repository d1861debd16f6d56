//! The result for one entry: how it is written in each format, and how it is read back.

use crate::wording::printable;
use serde::{Deserialize, Serialize};
use std::fmt;
use sudolog_formats::input::Record;

/// The result for one entry of a collection.
// Results files have the keys in this order, and resuming compares their lines byte for byte.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// Where the entry starts, from 1.
    pub line: usize,
    /// Why it has no rating.
    pub message: Option<String>,
    /// On one line.
    pub puzzle: String,
    /// If it was solved.
    pub rating: Option<u32>,
    /// What else its line holds.
    pub rest: String,
    /// How it ended.
    pub status: Status,
    #[serde(skip)]
    was_read: bool,
}

/// How the rating of an entry ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// It has a rating.
    Solved,
    /// The puzzle has no solution, or a rule is unsound.
    Contradiction,
    /// The entry is no puzzle.
    Invalid,
    /// The budget or the time ran out.
    Limit,
    /// The rules stick.
    Unsolved,
}

/// How rows are written, one to a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The puzzle, the rating or the status, and the rest, between tabs.
    Text,
    /// An object.
    Json,
    /// For a spreadsheet, which will take no field for a formula or a number.
    Csv,
}

/// A rating, or the reason for none. Ratings sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mark {
    pub status: Status,
    pub rating: Option<u32>,
}

impl Format {
    /// What comes before the first row.
    pub fn header(self) -> &'static str {
        if self == Format::Csv { "puzzle,rating,status,rest\n" } else { "" }
    }
}

impl Status {
    const UNRATED: [Status; 4] =
        [Status::Contradiction, Status::Invalid, Status::Limit, Status::Unsolved];

    fn name(self) -> &'static str {
        match self {
            Status::Solved => "solved",
            Status::Contradiction => "contradiction",
            Status::Invalid => "invalid",
            Status::Limit => "limit",
            Status::Unsolved => "unsolved",
        }
    }
}

impl Mark {
    pub fn rated(rating: u32) -> Mark {
        Mark { status: Status::Solved, rating: Some(rating) }
    }

    pub fn unrated(status: Status) -> Mark {
        Mark { status, rating: None }
    }

    fn read(word: &str) -> Option<Mark> {
        match word.parse() {
            Ok(rating) => Some(Mark::rated(rating)),
            Err(_) => Status::UNRATED.into_iter().find(|own| own.name() == word).map(Mark::unrated),
        }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.rating {
            Some(rating) => rating.fmt(f),
            None => self.status.name().fmt(f),
        }
    }
}

impl Row {
    /// With its line break.
    pub fn to_line(&self, format: Format) -> String {
        let Row { puzzle, rest, .. } = self;
        match format {
            Format::Json => serde_json::to_string(self).expect("a row is plain data") + "\n",
            Format::Csv => {
                let rating = self.rating.map(|rating| rating.to_string()).unwrap_or_default();
                let fields = [&self.csv_puzzle(), &rating, self.status.name(), &inert(rest)];
                let mut writer = csv::Writer::from_writer(Vec::new());
                let bytes =
                    writer.write_record(fields).ok().and_then(|()| writer.into_inner().ok());
                String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
            }
            Format::Text => {
                let tab = if rest.is_empty() { "" } else { "\t" };
                printable(&format!("{}\t{}{tab}{rest}\n", puzzle.replace('\t', " "), self.mark()))
            }
        }
    }

    /// A spreadsheet would round a puzzle that looks like a number.
    fn csv_puzzle(&self) -> String {
        let is_numeral = self.was_read && self.puzzle.bytes().all(|byte| byte.is_ascii_digit());
        if !is_numeral {
            inert(&self.puzzle)
        } else if self.puzzle.contains('0') {
            self.puzzle.replace('0', ".")
        } else {
            format!("'{}", self.puzzle)
        }
    }

    pub(super) fn new(record: &Record, mark: Mark, message: Option<String>) -> Row {
        Row {
            line: record.line,
            message,
            puzzle: record.text.clone(),
            rating: mark.rating,
            rest: record.rest.clone(),
            status: mark.status,
            was_read: record.puzzle.is_ok(),
        }
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { status: self.status, rating: self.rating }
    }
}

/// A field that a spreadsheet takes for text, even if it splits fields at tabs or semicolons.
fn inert(field: &str) -> String {
    let guarded = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    printable(&field.replace('\t', " ")).split_inclusive(';').map(guarded).collect()
}

/// The mark in a line of output, if that line was written for this record.
pub(super) fn read(format: Format, record: &Record, line: &str) -> Option<Mark> {
    let stored = match format {
        Format::Json => {
            let Row { rating, status, message, .. } = serde_json::from_str(line).ok()?;
            let mark = rating.map(Mark::rated).or(Mark::read(status.name()))?;
            Row::new(record, mark, message)
        }
        Format::Csv => {
            let mut reader =
                csv::ReaderBuilder::new().has_headers(false).from_reader(line.as_bytes());
            let fields = reader.records().next()?.ok()?;
            let word = fields.iter().skip(1).find(|field| !field.is_empty())?;
            Row::new(record, Mark::read(word)?, None)
        }
        Format::Text => {
            let word = line.trim_end_matches('\n').split('\t').nth(1)?;
            Row::new(record, Mark::read(word)?, None)
        }
    };
    (stored.to_line(format) == line).then_some(stored.mark())
}
