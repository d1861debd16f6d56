//! One line of `rate`'s output, in each format: how it is written, and how it is read back.

use crate::shells::cli::arguments::Format;
use crate::shells::cli::report::printable;
use serde_json::{Value, json};
use sudolog_formats::input::Record;

pub const CSV_HEADER: &str = "puzzle,rating,status,rest\n";

/// Ratings come first, in order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Rating(u32),
    Unrated(String),
}

impl Mark {
    pub fn unrated(status: &str) -> Mark {
        Mark::Unrated(status.to_owned())
    }

    fn of(word: &str) -> Mark {
        word.parse().map_or_else(|_| Mark::unrated(word), Mark::Rating)
    }
}

impl std::fmt::Display for Mark {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Mark::Rating(rating) => rating.fmt(f),
            Mark::Unrated(status) => status.fmt(f),
        }
    }
}

/// With its line break.
pub fn write(format: Format, record: &Record, mark: &Mark, message: Option<&str>) -> String {
    let Record { line, text, rest, .. } = record;
    let (status, rating) = match mark {
        Mark::Rating(rating) => ("solved", Some(rating)),
        Mark::Unrated(status) => (&**status, None),
    };
    match format {
        Format::Json => {
            json!({
                "line": line,
                "puzzle": text,
                "status": status,
                "rating": rating,
                "message": message,
                "rest": rest,
            })
            .to_string()
                + "\n"
        }
        Format::Csv => {
            let rating = rating.map(u32::to_string).unwrap_or_default();
            let mut writer = csv::Writer::from_writer(Vec::new());
            // A spreadsheet would round a puzzle that looks like a number.
            let is_numeral =
                record.puzzle.is_ok() && text.bytes().all(|byte| byte.is_ascii_digit());
            let puzzle = match text.contains('0') {
                true if is_numeral => text.replace('0', "."),
                false if is_numeral => format!("'{text}"),
                _ => inert(text),
            };
            let written = writer.write_record([&puzzle, &rating, status, &inert(rest)]);
            let bytes = written.ok().and_then(|()| writer.into_inner().ok());
            String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
        }
        _ => {
            let tab = if rest.is_empty() { "" } else { "\t" };
            printable(&format!("{}\t{mark}{tab}{rest}", text.replace('\t', " "))) + "\n"
        }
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
pub fn read(format: Format, record: &Record, line: &str) -> Option<Mark> {
    let (mark, message) = match format {
        Format::Json => {
            let object: Value = serde_json::from_str(line).ok()?;
            let rating = object["rating"].as_u64().map(|rating| rating.to_string());
            let mark = Mark::of(rating.as_deref().or(object["status"].as_str())?);
            (mark, object["message"].as_str().map(str::to_owned))
        }
        Format::Csv => {
            let mut reader =
                csv::ReaderBuilder::new().has_headers(false).from_reader(line.as_bytes());
            let fields = reader.records().next()?.ok()?;
            (Mark::of(fields.iter().skip(1).find(|field| !field.is_empty())?), None)
        }
        _ => (Mark::of(line.trim_end_matches('\n').split('\t').nth(1)?), None),
    };
    (write(format, record, &mark, message.as_deref()) == line).then_some(mark)
}
