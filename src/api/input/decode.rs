//! Turns bytes into text, in the encoding that `chardetng` finds or a byte-order mark states.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{BufRead, BufReader, Read};
use sudolog_formats::input::MAX_LINE_BYTES;

const BUFFER_BYTES: usize = 1 << 16;

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A few names are little to go on, and a Western domain tips the balance to Windows-1252.
    detector.guess(Some(b"uk"), Utf8Detection::Allow)
}

pub fn whole(bytes: &[u8]) -> String {
    text(bytes, encoding_of(bytes))
}

/// No format has a use for NUL, which pads files and each letter of unmarked UTF-16.
fn text(bytes: &[u8], encoding: &'static Encoding) -> String {
    let text = encoding.decode(bytes).0;
    if text.contains('\0') { text.replace('\0', "") } else { text.into_owned() }
}

/// Streams the lines of a source, whichever of LF, CRLF and CR ends them.
pub struct Lines<'a> {
    source: BufReader<Box<dyn Read + Send + 'a>>,
    /// Settled by the first line that is not ASCII, so that a name reads alike on every line.
    encoding: Option<&'static Encoding>,
    line: Vec<u8>,
    after_return: bool,
}

pub enum Line {
    Text(String),
    TooLong,
}

impl<'a> Lines<'a> {
    pub fn new(source: impl Read + Send + 'a) -> Self {
        let source =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        Lines {
            source: BufReader::with_capacity(BUFFER_BYTES, Box::new(source)),
            encoding: None,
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
                _ => return Ok(Some(Line::Text(self.decoded()))),
            }
        }
    }

    fn decoded(&mut self) -> String {
        if self.encoding.is_none() && !self.line.is_ascii() {
            self.encoding = Some(encoding_of(&[&self.line[..], b"\n"].concat()));
        }
        text(&self.line, self.encoding.unwrap_or(encoding_rs::UTF_8))
    }
}
