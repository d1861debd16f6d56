//! Takes the place of `decode` in WebAssembly. There all text comes from JavaScript's strings, as
//! UTF-8, and the tables of other encodings would be a tenth of the download.

use super::without_nul;
use std::io::Read;

pub fn whole(bytes: &[u8]) -> String {
    without_nul(String::from_utf8_lossy(bytes).trim_start_matches('\u{FEFF}').into())
}

pub fn marked<'a>(source: impl Read + Send + 'a) -> impl Read + Send + 'a {
    source
}

#[derive(Default)]
pub struct Decoder {}

impl Decoder {
    pub fn line(&mut self, line: &[u8]) -> String {
        whole(line)
    }
}
