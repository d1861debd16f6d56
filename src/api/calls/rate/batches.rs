//! Streams the records of one shard of the input, in batches.

use super::Shard;
use crate::api::input::decode::{Line, Lines};
use std::collections::VecDeque;
use sudolog_formats::input::{Form, Reader, Record};

/// Batches grow to this size, so that a short file of hard puzzles is still shared out.
const MAX_BATCH: usize = 32;

pub struct Batches<'a> {
    /// `None` once the input has ended.
    source: Option<(Lines<'a>, Reader)>,
    shard: Shard,
    ready: VecDeque<Record>,
    /// How many records have been read, and how many handed out in batches.
    read: u64,
    sent: usize,
    /// What ended the input early. The records before it still count.
    pub error: Option<std::io::Error>,
}

impl<'a> Batches<'a> {
    pub fn new(lines: Lines<'a>, form: Form, shard: Shard) -> Self {
        let source = Some((lines, Reader::new(form)));
        Batches { source, shard, ready: VecDeque::new(), read: 0, sent: 0, error: None }
    }

    /// The next record, which stays the next.
    pub fn peek(&mut self) -> Option<&Record> {
        while self.ready.is_empty() && self.read_line() {}
        self.ready.front()
    }

    pub fn pass_over(&mut self) {
        self.ready.pop_front();
    }

    /// False if the input had ended.
    fn read_line(&mut self) -> bool {
        let (Some((lines, reader)), mut records) = (&mut self.source, Vec::new()) else {
            return false;
        };
        match lines.read() {
            Ok(Some(Line::Text(line))) => reader.read(&line, &mut records),
            Ok(Some(Line::TooLong)) => reader.refuse_long_line(&mut records),
            end => {
                reader.finish(&mut records);
                (self.source, self.error) = (None, end.err());
            }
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
            && self.source.as_ref().is_some_and(|(lines, _)| !lines.is_drained())
        {
            self.read_line();
        }
        self.sent += self.ready.len();
        Some(self.ready.drain(..).collect())
    }
}
