//! The fields of one row of a table, as the `csv` crate reads them.

use csv::{Position, Reader, ReaderBuilder, StringRecord};
use std::io::{Cursor, SeekFrom};

pub const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// One reader serves every row, since making one costs more than rating an easy puzzle.
pub struct Splitter(Reader<Cursor<Vec<u8>>>);

impl Splitter {
    pub fn new(delimiter: u8) -> Splitter {
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(delimiter).trim(csv::Trim::All);
        Splitter(builder.from_reader(Cursor::default()))
    }

    /// `None` if a quoted field is still open at the end of the text.
    pub fn fields(&mut self, row: &str) -> Option<StringRecord> {
        // Two line breaks are appended. A complete row ends at the first, so the reader gets past
        // it only if a quoted field is still open.
        let bytes = self.0.get_mut().get_mut();
        bytes.clear();
        bytes.extend_from_slice(row.as_bytes());
        bytes.extend_from_slice(b"\n\n");
        let mut fields = StringRecord::new();
        self.0.seek_raw(SeekFrom::Start(0), Position::new()).ok()?;
        let has_fields = self.0.read_record(&mut fields).ok()?;
        let is_open = has_fields && self.0.position().byte() as usize > row.len() + 1;
        (!is_open).then_some(fields)
    }
}
