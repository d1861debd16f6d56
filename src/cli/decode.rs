//! Turns bytes into text: UTF-8, or UTF-16 if a byte-order mark says so.
//! A byte that is neither becomes U+FFFD, which is harmless in a comment or a label.

use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{BufRead, BufReader, Read};

/// The rest of a longer line is dropped, and the line reported.
const MAX_LINE_BYTES: usize = 1 << 16;

pub fn whole(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// Streams the lines of a source, whichever of LF, CRLF and CR ends them.
pub struct Lines<'a> {
    source: BufReader<Box<dyn Read + 'a>>,
    line: Vec<u8>,
    after_return: bool,
}

pub enum Line {
    Text(String),
    TooLong,
}

impl<'a> Lines<'a> {
    pub fn new(source: impl Read + 'a) -> Self {
        let decoded =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        Lines {
            source: BufReader::with_capacity(MAX_LINE_BYTES, Box::new(decoded)),
            line: Vec::new(),
            after_return: false,
        }
    }

    /// Whether the next line may have to be waited for.
    pub fn is_drained(&self) -> bool {
        self.source.buffer().len() <= 1
    }

    pub fn read(&mut self) -> std::io::Result<Option<Line>> {
        self.line.clear();
        loop {
            let available = self.source.fill_buf()?;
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
                _ => return Ok(Some(Line::Text(String::from_utf8_lossy(&self.line).into_owned()))),
            }
        }
    }
}
