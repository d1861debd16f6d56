//! The result for one entry: how it is written in each format, and how it is read back.

use crate::Scores;
use crate::api::report::Rating;
use crate::wording::printable;
use serde::{Deserialize, Serialize};
use std::fmt;
use sudolog_formats::input::Record;

/// The result for one entry of a collection.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "JsonRow", from = "JsonRow")]
#[non_exhaustive]
pub struct Row {
    /// Where the entry starts, from 1.
    pub line: usize,
    /// Why it has no rating.
    pub message: Option<String>,
    /// On one line.
    pub puzzle: String,
    /// If it was solved. On a scale, this is the whole part of the score, and the JSON has all of it.
    pub rating: Option<u32>,
    /// If it was solved on a scale.
    pub scores: Option<Scores>,
    /// If solutions were counted, and there is just one.
    pub solution: Option<String>,
    /// What else its line holds.
    pub rest: String,
    /// How it ended.
    pub status: Status,
    pub(super) was_read: bool,
    pub(super) extras: Extras,
}

/// Results files have the keys in this order, and resuming compares their lines byte for byte.
#[derive(Serialize, Deserialize)]
struct JsonRow {
    line: usize,
    #[serde(flatten)]
    scores: Option<Scores>,
    message: Option<String>,
    puzzle: String,
    rating: Option<Rating>,
    rest: String,
    /// `Some(None)` is written as null.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    solution: Option<Option<String>>,
    status: Status,
}

/// What the rows of a run have besides their ratings. It comes last on a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Extras {
    Nothing,
    Scores,
    Solution,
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
    pub rating: Option<Rating>,
}

impl Format {
    /// What comes before the first row.
    pub fn header(self) -> &'static str {
        Extras::Nothing.header(self)
    }
}

impl Extras {
    pub fn header(self, format: Format) -> &'static str {
        match self {
            _ if format != Format::Csv => "",
            Extras::Nothing => "puzzle,rating,status,rest\n",
            Extras::Scores => "puzzle,rating,status,rest,EP,ED\n",
            Extras::Solution => "puzzle,rating,status,rest,solution\n",
        }
    }
}

impl From<Row> for JsonRow {
    fn from(row: Row) -> JsonRow {
        let rating = row.mark().rating;
        let Row { line, message, puzzle, scores, solution, rest, status, extras, .. } = row;
        let solution = (extras == Extras::Solution).then_some(solution);
        JsonRow { scores, line, message, puzzle, rating, rest, solution, status }
    }
}

impl From<JsonRow> for Row {
    fn from(
        JsonRow { scores, line, message, puzzle, rating, rest, solution, status }: JsonRow,
    ) -> Row {
        let extras = match (&solution, scores) {
            (Some(_), _) => Extras::Solution,
            (_, Some(_)) => Extras::Scores,
            _ => Extras::Nothing,
        };
        let (rating, solution) = (rating.map(Rating::whole_part), solution.flatten());
        Row {
            line,
            message,
            puzzle,
            rating,
            scores,
            solution,
            rest,
            status,
            was_read: false,
            extras,
        }
    }
}

impl Status {
    const UNRATED: [Status; 4] =
        [Status::Contradiction, Status::Invalid, Status::Limit, Status::Unsolved];

    /// As the JSON has it.
    pub fn name(self) -> &'static str {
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
    pub fn rated(rating: Rating) -> Mark {
        Mark { status: Status::Solved, rating: Some(rating) }
    }

    pub fn unrated(status: Status) -> Mark {
        Mark { status, rating: None }
    }

    fn read(word: &str) -> Option<Mark> {
        match Rating::read(word) {
            Some(rating) => Some(Mark::rated(rating)),
            None => Status::UNRATED.into_iter().find(|own| own.name() == word).map(Mark::unrated),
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
                let rating =
                    self.mark().rating.map(|rating| rating.to_string()).unwrap_or_default();
                let mut fields =
                    vec![self.csv_puzzle(), rating, self.status.name().to_owned(), inert(rest)];
                fields.extend(self.csv_extras());
                let mut writer = csv::Writer::from_writer(Vec::new());
                let bytes =
                    writer.write_record(fields).ok().and_then(|()| writer.into_inner().ok());
                String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
            }
            Format::Text => {
                let (mark, scores) =
                    (self.mark().to_string(), self.scores.map(|own| own.to_string()));
                let mut line = puzzle.replace('\t', " ");
                for field in [Some(&mark), Some(rest), scores.as_ref(), self.solution.as_ref()]
                    .into_iter()
                    .flatten()
                {
                    line.extend(["\t", field].into_iter().filter(|_| !field.is_empty()));
                }
                printable(&(line + "\n"))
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

    fn csv_extras(&self) -> Vec<String> {
        match (self.extras, self.scores) {
            (Extras::Nothing, _) => Vec::new(),
            (Extras::Scores, Some(Scores { ep, ed, .. })) => vec![ep.to_string(), ed.to_string()],
            (Extras::Scores, None) => vec![String::new(); 2],
            (Extras::Solution, _) => {
                vec![self.solution.iter().map(|own| format!("'{own}")).collect()]
            }
        }
    }

    pub(super) fn new(record: &Record, mark: Mark, extras: Extras) -> Row {
        Row {
            line: record.line,
            message: None,
            puzzle: record.text.clone(),
            rating: mark.rating.map(Rating::whole_part),
            scores: None,
            solution: None,
            rest: record.rest.clone(),
            status: mark.status,
            was_read: record.puzzle.is_ok(),
            extras,
        }
    }

    pub(super) fn mark(&self) -> Mark {
        let score = self.scores.map(|scores| Rating::Score(scores.er));
        Mark { status: self.status, rating: score.or(self.rating.map(Rating::Level)) }
    }

    /// Takes its scores or its solution from the last fields of its line.
    fn with_extras(self, mark: Mark, fields: &[&str]) -> Option<Row> {
        Some(match (self.extras, mark.rating, fields) {
            (Extras::Scores, Some(Rating::Score(er)), [.., ep, ed]) => Row {
                scores: Some(Scores { er, ep: ep.parse().ok()?, ed: ed.parse().ok()? }),
                ..self
            },
            (Extras::Solution, Some(Rating::Level(1)), [.., solution]) => {
                Row { solution: Some(solution.trim_start_matches('\'').to_owned()), ..self }
            }
            _ => self,
        })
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
pub(super) fn read(format: Format, extras: Extras, record: &Record, line: &str) -> Option<Mark> {
    let stored = match format {
        Format::Json => {
            let row: Row = serde_json::from_str(line).ok()?;
            let mark = row.mark().rating.map(Mark::rated).or(Mark::read(row.status.name()))?;
            let Row { message, scores, solution, .. } = row;
            Row { message, scores, solution, ..Row::new(record, mark, extras) }
        }
        Format::Csv => {
            let mut reader =
                csv::ReaderBuilder::new().has_headers(false).from_reader(line.as_bytes());
            let fields = reader.records().next()?.ok()?;
            let mark = Mark::read(fields.iter().skip(1).find(|field| !field.is_empty())?)?;
            Row::new(record, mark, extras).with_extras(mark, &Vec::from_iter(&fields))?
        }
        Format::Text => {
            let line = line.trim_end_matches('\n');
            let mark = Mark::read(line.split('\t').nth(1)?)?;
            Row::new(record, mark, extras)
                .with_extras(mark, &Vec::from_iter(line.split(['\t', '/'])))?
        }
    };
    (stored.to_line(format) == line).then_some(stored.mark())
}
