//! Splits a stream of bytes into lines of text.

use super::decode::{self, Decoder};
use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};
use sudolog_formats::input::MAX_LINE_BYTES;

const BUFFER_BYTES: usize = 1 << 16;
const OPENING_BYTES: usize = 1 << 14;
/// In bytes.
const SHORTEST_PUZZLE: usize = 16;

/// Streams the lines of a source, whichever of LF, CRLF and CR ends them.
pub struct Lines<'a> {
    source: BufReader<Box<dyn Read + Send + 'a>>,
    decoder: Decoder,
    line: Vec<u8>,
    after_return: bool,
    /// What `opening` has read ahead.
    ahead: VecDeque<std::io::Result<Option<Line>>>,
}

pub enum Line {
    Text(String),
    TooLong,
}

impl<'a> Lines<'a> {
    pub fn new(source: impl Read + Send + 'a) -> Self {
        Lines {
            source: BufReader::with_capacity(BUFFER_BYTES, Box::new(decode::marked(source))),
            decoder: Decoder::default(),
            line: Vec::new(),
            after_return: false,
            ahead: VecDeque::new(),
        }
    }

    /// Whether the next line may have to be waited for.
    pub fn is_drained(&self) -> bool {
        self.ahead.is_empty() && self.source.buffer().len() <= 1
    }

    /// The first lines, as far as they are at hand. They are still to be read afterwards.
    pub fn opening(&mut self) -> String {
        let mut text = String::new();
        while text.len() < SHORTEST_PUZZLE
            || text.len() < OPENING_BYTES && self.source.buffer().len() > 1
        {
            let next = self.read_source();
            self.ahead.push_back(next);
            let Some(Ok(Some(Line::Text(line)))) = self.ahead.back() else { break };
            text.extend([line, "\n"]);
        }
        text
    }

    pub fn read(&mut self) -> std::io::Result<Option<Line>> {
        self.ahead.pop_front().unwrap_or_else(|| self.read_source())
    }

    fn read_source(&mut self) -> std::io::Result<Option<Line>> {
        self.line.clear();
        loop {
            let available = self.source.fill_buf()?;
            // Unmarked UTF-16 has a NUL between CR and LF.
            if self.after_return && available.first() == Some(&0) {
                self.source.consume(1);
                continue;
            }
            if std::mem::take(&mut self.after_return) && available.first() == Some(&b'\n') {
                self.source.consume(1);
                continue;
            }
            let end = available.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let taken = end.unwrap_or(available.len());
            if self.line.len() <= MAX_LINE_BYTES {
                self.line.extend_from_slice(&available[..taken]);
            }
            self.after_return = end.is_some_and(|end| available[end] == b'\r');
            self.source.consume(taken + usize::from(end.is_some()));
            match (end, taken) {
                (None, 0) if self.line.is_empty() => return Ok(None),
                (None, 1..) => {}
                _ if self.line.len() > MAX_LINE_BYTES => return Ok(Some(Line::TooLong)),
                _ => return Ok(Some(Line::Text(self.decoder.line(&self.line)))),
            }
        }
    }
}
