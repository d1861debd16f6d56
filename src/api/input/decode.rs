//! Turns bytes into text, in the encoding that `chardetng` finds or a byte-order mark states.

use super::without_nul;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::Read;

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A few names are little to go on, and a Western domain tips the balance to Windows-1252.
    detector.guess(Some(b"uk"), Utf8Detection::Allow)
}

pub fn whole(bytes: &[u8]) -> String {
    without_nul(encoding_of(bytes).decode(bytes).0)
}

/// A source with a byte-order mark becomes UTF-8, so that its line ends can be found.
pub fn marked<'a>(source: impl Read + Send + 'a) -> impl Read + Send + 'a {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// For the lines of one source.
#[derive(Default)]
pub struct Decoder {
    /// Settled by the first line that is not ASCII, so that a name reads alike on every line.
    encoding: Option<&'static Encoding>,
}

impl Decoder {
    pub fn line(&mut self, line: &[u8]) -> String {
        if self.encoding.is_none() && !line.is_ascii() {
            self.encoding = Some(encoding_of(&[line, b"\n"].concat()));
        }
        without_nul(self.encoding.unwrap_or(encoding_rs::UTF_8).decode(line).0)
    }
}
