//! JSON and XML. Either is parsed into a tree of nodes, in which `entries` finds the puzzles.

mod entries;
mod json;
mod xml;

pub use json::Members;

use super::plain::Plain;
use super::{Form, Record, grid, lines, record, trimmed};
use entries::Entry;
use std::ops::Range;

/// XML is held whole. Beyond this, it is taken to break off.
const MAX_XML_BYTES: usize = 256 << 20;
/// A longer line is no grid in brackets.
const MAX_GRID_BYTES: usize = 1000;
const MAX_SHORT_BYTES: usize = 64 << 10;
/// Deeper nodes are taken as text, so that no document overflows the stack.
const MAX_DEPTH: usize = 32;

/// A value of JSON, or an element or attribute of XML.
struct Node {
    /// Empty for an item of a JSON list.
    name: String,
    /// In the document, in bytes.
    place: Range<usize>,
    content: Content,
}

enum Content {
    Text(String),
    /// A number, `true`, `false` or `null`, as written.
    Literal(String),
    List(Vec<Node>),
    Object(Vec<Node>),
}

/// A mistake in the syntax.
struct Break {
    offset: usize,
    message: String,
    /// Whether a puzzle may have been lost by it.
    is_loss: bool,
}

/// What was made of the start of a document.
#[derive(Default)]
struct Parsed {
    nodes: Vec<Node>,
    breaks: Vec<Break>,
    /// How many bytes that accounts for.
    length: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Json,
    Xml,
}

pub struct Documents {
    form: Form,
    /// The lines that are not parsed yet, their syntax, and the number of the first.
    held: String,
    syntax: Syntax,
    first_line: usize,
    /// JSON that is incomplete is tried again once it has doubled, which keeps the work linear.
    next_try: usize,
    json: json::Parser,
}

impl Documents {
    pub fn new(form: Form) -> Documents {
        let (held, json) = Default::default();
        Documents { form, held, syntax: Syntax::Json, first_line: 1, next_try: 0, json }
    }

    /// Takes a line if it is part of a document. Records pass through `plain`, to keep their order.
    pub fn take(
        &mut self,
        number: usize,
        line: &str,
        plain: &mut Plain,
        records: &mut Vec<Record>,
    ) -> bool {
        let content = trimmed(line);
        let grid_rows = || match content.len() {
            0..MAX_GRID_BYTES if content.starts_with('[') => {
                grid::rows(content, number, None).map_or(0, |rows| rows.len())
            }
            _ => 0,
        };
        if self.held.is_empty() {
            let opens_json = json::opens(content) && !plain.is_within_grid() && grid_rows() == 0;
            if opens_json || self.json.goes_on_with(content) {
                self.syntax = Syntax::Json;
            } else if xml::opens(content) {
                self.syntax = Syntax::Xml;
            } else {
                return false;
            }
            self.first_line = number;
        } else if json::is_bare_list(&self.held) && grid_rows() == 1 {
            // Rows in brackets are as often Python as JSON, and `plain` reads both.
            self.held.clear();
            self.next_try = 0;
            return false;
        }
        if line.is_ascii() {
            self.held.extend([line, "\n"])
        } else {
            self.held.extend([&line.replace(['\u{FEFF}', '\u{A0}'], " "), "\n"])
        }
        // A short value is tried as soon as it seems to end, so that text may follow it.
        let may_end = line.starts_with([']', '}']) && self.held.len() < MAX_SHORT_BYTES;
        match self.syntax {
            Syntax::Json if may_end || self.held.len() >= self.next_try => {
                self.parse(false, plain, records)
            }
            Syntax::Xml if self.held.len() > MAX_XML_BYTES => self.parse(true, plain, records),
            _ => {}
        }
        true
    }

    pub fn finish(&mut self, plain: &mut Plain, records: &mut Vec<Record>) {
        self.parse(true, plain, records);
    }

    fn parse(&mut self, is_end: bool, plain: &mut Plain, records: &mut Vec<Record>) {
        let Parsed { nodes, breaks, length } = match self.syntax {
            Syntax::Json => self.json.parse(&self.held, is_end),
            Syntax::Xml => xml::parse(&self.held),
        };
        let entries = entries::find(&nodes, &self.held, self.form);
        let has_puzzle = entries.iter().any(|entry| entry.record.puzzle.is_ok());
        if self.syntax == Syntax::Xml
            && !xml::is_declared(&self.held)
            && (!has_puzzle || !breaks.is_empty())
        {
            // It was only a title in angle brackets, or a piece of a web page.
            for (number, line) in (self.first_line..).zip(lines(&self.held)) {
                plain.read(number, line, records);
            }
        } else {
            self.located(entries, breaks).into_iter().for_each(|own| plain.add(own, records));
        }
        self.first_line += self.held[..length].matches('\n').count();
        self.held.drain(..length);
        self.next_try = 2 * self.held.len();
    }

    /// Gives each entry its line and its label. A break is a record too, unless nothing was lost.
    fn located(&self, mut entries: Vec<Entry>, breaks: Vec<Break>) -> Vec<Record> {
        let line_starts: Vec<usize> =
            [0].into_iter().chain(self.held.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let index_of_line = |offset| line_starts.partition_point(|&start| start <= offset) - 1;
        let first_puzzle = entries.iter().position(|entry| entry.record.puzzle.is_ok());
        for Break { offset, message, is_loss } in breaks {
            let line = self.first_line + index_of_line(offset);
            match first_puzzle {
                Some(first) if !is_loss => {
                    entries[first].record.remark(format!("at line {line}, {message}"));
                }
                _ => entries.push(Entry::new(offset..offset, Record::refused(line, message))),
            }
        }
        entries.sort_by_key(|entry| entry.place.start);
        let locate = |Entry { place, label, mut record }: Entry| {
            let index = index_of_line(place.start);
            record.line = self.first_line + index;
            let in_label = place.start - label.start..place.end - label.start;
            if in_label.len() < label.len() {
                record.rest = record::without(&self.held[label], in_label);
            }
            if let Err(mistake) = &mut record.puzzle {
                mistake.line = record.line;
                mistake.columns = place.start - line_starts[index]..place.end - line_starts[index];
            }
            record
        };
        entries.into_iter().map(locate).collect()
    }
}
