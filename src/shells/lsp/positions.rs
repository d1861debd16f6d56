//! Converts between offsets in bytes and the protocol's positions, which count lines, and UTF-16
//! units within a line.

use gen_lsp_types::{Position, Range};

pub struct Lines<'t> {
    text: &'t str,
    starts: Vec<usize>,
}

impl<'t> Lines<'t> {
    /// A line ends with `\n`, `\r\n` or `\r`.
    pub fn of(text: &'t str) -> Self {
        let mut starts = vec![0];
        for (offset, _) in text.match_indices(['\n', '\r']) {
            if !text[offset..].starts_with("\r\n") {
                starts.push(offset + 1);
            }
        }
        Lines { text, starts }
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        Position { line: line as u32, character: width(&self.text[self.starts[line]..offset]) }
    }

    pub fn range(&self, range: &std::ops::Range<usize>) -> Range {
        Range { start: self.position(range.start), end: self.position(range.end) }
    }

    /// A position beyond the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() };
        let mut units = 0;
        for (offset, character) in self.text[start..].char_indices() {
            units += character.len_utf16();
            if units > position.character as usize || matches!(character, '\r' | '\n') {
                return start + offset;
            }
        }
        self.text.len()
    }
}

/// In UTF-16 units.
pub fn width(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}
