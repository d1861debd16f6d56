//! Puzzles with clues as the entries of JSON or of a table, such as `rate` writes.

use super::{f_puzzles, kind_of, lines, parts};
use crate::input::table::{NAMES, Table};
use crate::input::trimmed;
use serde_json::Value;

/// What the fields that name a puzzle are called.
const LABELS: [&str; 4] = ["name", "title", "id", "rest"];

pub struct Entry {
    /// The puzzle, in any format.
    pub text: String,
    pub label: String,
}

/// `None` unless it is JSON with entries, of which some has clues.
pub fn in_json(text: &str) -> Option<Vec<Entry>> {
    let mut entries = Vec::new();
    let json = serde_json::from_str(trimmed(text)).ok().filter(|own| !f_puzzles::is_puzzle(own))?;
    add_entries(&json, &mut entries);
    entries.iter().any(|entry| kind_of(&entry.text, &|_, _| true).is_some()).then_some(entries)
}

fn add_entries(value: &Value, entries: &mut Vec<Entry>) {
    match value {
        Value::String(text) => entries.push(Entry { text: text.clone(), label: String::new() }),
        Value::Array(items) => items.iter().for_each(|item| add_entries(item, entries)),
        Value::Object(_) if f_puzzles::is_puzzle(value) => {
            entries.push(Entry { text: value.to_string(), label: label_of(value) });
        }
        Value::Object(fields) => match NAMES.iter().find_map(|name| value[name].as_str()) {
            Some(puzzle) => {
                let clues =
                    value["clues"].as_array().into_iter().flatten().chain([&value["clues"]]);
                let text =
                    Vec::from_iter([puzzle].into_iter().chain(clues.filter_map(Value::as_str)));
                entries.push(Entry { text: text.join("\n"), label: label_of(value) });
            }
            None => {
                let nested = fields.values().filter(|own| !own.is_string());
                nested.for_each(|own| add_entries(own, entries));
            }
        },
        _ => {}
    }
}

fn label_of(object: &Value) -> String {
    Vec::from_iter(LABELS.iter().filter_map(|name| object[name].as_str())).join(" ")
}

/// `None` unless it is a row of the table with clues in its puzzle's column, or in another.
pub fn in_row(table: &mut Table, row: &str) -> Option<Entry> {
    let (puzzle, others) = table.columns_of(row)?;
    let has_clues = |field: &String| parts::split(field).any(lines::has_evident_clue);
    let (clues, labels): (Vec<String>, Vec<String>) = others.into_iter().partition(has_clues);
    let text = [vec![puzzle], clues].concat().join("; ");
    let label = trimmed(&labels.join(" ")).to_owned();
    kind_of(&text, &|_, _| true).map(|_| Entry { text, label })
}
