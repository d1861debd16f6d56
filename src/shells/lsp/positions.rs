//! The protocol's positions, which count UTF-16 units within lines, and its URIs.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};
use std::ops::Range;
use std::path::{Path, PathBuf};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b':');

pub struct Lines<'t> {
    text: &'t str,
    starts: Vec<usize>,
}

impl<'t> Lines<'t> {
    pub fn of(text: &'t str) -> Self {
        let ends =
            text.match_indices(['\n', '\r']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
        Lines { text, starts: [0].into_iter().chain(ends.map(|(at, _)| at + 1)).collect() }
    }

    pub fn line_and_character(&self, offset: usize) -> (usize, usize) {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        (line, self.text[self.starts[line]..offset].encode_utf16().count())
    }

    pub fn range(&self, range: Range<usize>) -> Value {
        let [start, end] = [range.start, range.end].map(|offset| {
            let (line, character) = self.line_and_character(offset);
            json!({ "line": line, "character": character })
        });
        json!({ "start": start, "end": end })
    }

    /// A position beyond the end of its line, or of the text, means that end.
    pub fn offset(&self, position: &Value) -> Option<usize> {
        let (line, mut units) = (position["line"].as_u64()?, position["character"].as_u64()?);
        let Some(&start) = self.starts.get(line as usize) else { return Some(self.text.len()) };
        let mut characters = self.text[start..].char_indices();
        let found = characters.find(|&(_, character)| {
            let left = units
                .checked_sub(character.len_utf16() as u64)
                .filter(|_| !"\r\n".contains(character));
            left.map(|left| units = left).is_none()
        });
        Some(found.map_or(self.text.len(), |(at, _)| start + at))
    }
}

/// A document that is no file of this machine gets a path that names none.
pub fn path_of(uri: &str) -> PathBuf {
    let Some(path) = local_path(uri) else { return uri.replace('/', "-").into() };
    let path = percent_decode_str(path).decode_utf8_lossy();
    let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
    path[usize::from(has_drive)..].into()
}

/// The `/path` of `file:/path`, `file:///path` or `file://localhost/path`, still escaped.
fn local_path(uri: &str) -> Option<&str> {
    let (scheme, rest) = uri.split_once(':')?;
    if !scheme.eq_ignore_ascii_case("file") {
        return None;
    }
    let Some(host_and_path) = rest.strip_prefix("//") else { return Some(rest) };
    let (host, path) = host_and_path.split_at(host_and_path.find('/')?);
    if host.is_empty() || host.eq_ignore_ascii_case("localhost") {
        Some(path)
    } else if cfg!(windows) {
        // A share, as in `//server/folder`.
        Some(rest)
    } else {
        None
    }
}

pub fn uri_of(path: &Path) -> String {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED))
}
