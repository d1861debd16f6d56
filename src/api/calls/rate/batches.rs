//! Streams the records of one shard of the input, in batches.

use super::Shard;
use crate::api::input::lines::{Line, Lines};
use std::collections::VecDeque;
use sudolog_formats::input::{Form, Reader, Record, record_of};

/// Batches grow to this size, so that a short file of hard puzzles is still shared out.
const MAX_BATCH: usize = 32;

pub enum Source<'a> {
    /// A file, in which a puzzle may take any number of lines.
    Lines(Lines<'a>, Box<Reader>),
    /// Each is one entry, whatever it holds.
    Texts(Box<dyn Iterator<Item = String> + Send + 'a>, Form),
}

pub struct Batches<'a> {
    /// `None` once the input has ended.
    source: Option<Source<'a>>,
    shard: Shard,
    ready: VecDeque<Record>,
    /// How many records have been read, and how many handed out in batches.
    read: u64,
    sent: usize,
    /// What ended the input early. The records before it still count.
    pub error: Option<std::io::Error>,
}

impl Source<'_> {
    /// Whether more can be read without waiting.
    fn has_more_at_hand(&self) -> bool {
        match self {
            Source::Lines(lines, _) => !lines.is_drained(),
            Source::Texts(texts, _) => texts.size_hint().0 > 0,
        }
    }
}

impl<'a> Batches<'a> {
    pub fn new(source: Source<'a>, shard: Shard) -> Self {
        let source = Some(source);
        Batches { source, shard, ready: VecDeque::new(), read: 0, sent: 0, error: None }
    }

    /// The next record, which stays the next.
    pub fn peek(&mut self) -> Option<&Record> {
        while self.ready.is_empty() && self.read_more() {}
        self.ready.front()
    }

    pub fn pass_over(&mut self) {
        self.ready.pop_front();
    }

    /// Reads a line or a text. False if the input had ended.
    fn read_more(&mut self) -> bool {
        let mut records = Vec::new();
        match &mut self.source {
            None => return false,
            Some(Source::Lines(lines, reader)) => match lines.read() {
                Ok(Some(Line::Text(line))) => reader.read(&line, &mut records),
                Ok(Some(Line::TooLong)) => reader.refuse_long_line(&mut records),
                end => {
                    reader.finish(&mut records);
                    (self.source, self.error) = (None, end.err());
                }
            },
            Some(Source::Texts(texts, form)) => match texts.next() {
                Some(text) => records.push(numbered(record_of(&text, *form), self.read + 1)),
                None => self.source = None,
            },
        }
        for record in records {
            if self.shard.has(self.read) {
                self.ready.push_back(record);
            }
            self.read += 1;
        }
        true
    }
}

impl Iterator for Batches<'_> {
    type Item = Vec<Record>;

    fn next(&mut self) -> Option<Vec<Record>> {
        self.peek()?;
        // A pipe's next line may be long in coming, and those at hand should not wait for it.
        while self.ready.len() <= (self.sent / 64).min(MAX_BATCH - 1)
            && self.source.as_ref().is_some_and(Source::has_more_at_hand)
        {
            self.read_more();
        }
        self.sent += self.ready.len();
        Some(self.ready.drain(..).collect())
    }
}

/// A text's position among the others takes the place of its line, in rows and in warnings.
fn numbered(mut record: Record, position: u64) -> Record {
    record.line = position as usize;
    if let Err(mistake) = &mut record.puzzle {
        mistake.line = record.line;
    }
    record
}
