//! Turns bytes into text: UTF-8 or UTF-16, and else Windows-1252, in which any bytes are text.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{BufRead, BufReader, Read};

/// The rest of a longer line is dropped, and the line reported.
const MAX_LINE_BYTES: usize = 1 << 16;

pub fn whole(bytes: &[u8]) -> String {
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    marked
        .or(unmarked_utf_16(bytes))
        .map_or_else(|| of_single_bytes(bytes), |encoding| encoding.decode(bytes).0.into_owned())
}

/// Without a byte-order mark, the zero half of its first character gives it away.
fn unmarked_utf_16(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [1..=255, 0, ..] => Some(UTF_16LE),
        [0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    }
}

fn of_single_bytes(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(
        |_| WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned(),
        str::to_owned,
    )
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
        let mut source = BufReader::new(source);
        // An error here comes again with the first line.
        let encoding = source.fill_buf().ok().and_then(unmarked_utf_16);
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(encoding)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(source);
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
                _ => return Ok(Some(Line::Text(of_single_bytes(&self.line)))),
            }
        }
    }
}
