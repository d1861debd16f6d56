//! The texts that were loaded, and places in them.

use std::borrow::Cow;
use std::sync::OnceLock;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    pub fn contains(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }

    /// A part of this span, in bytes from its start.
    pub fn part(self, range: std::ops::Range<usize>) -> Span {
        Span { file: self.file, start: self.start + range.start, end: self.start + range.end }
    }
}

#[derive(Clone, Default)]
pub struct Sources {
    files: Vec<File>,
}

#[derive(Clone)]
struct File {
    name: String,
    text: Cow<'static, str>,
    /// Where each line but the first starts; found on first use.
    lines: OnceLock<Vec<usize>>,
}

impl Sources {
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<String>) -> FileId {
        self.push(name.into(), Cow::Owned(text.into()))
    }

    /// The same without a copy of the text.
    pub fn add_static(&mut self, name: &str, text: &'static str) -> FileId {
        self.push(name.to_owned(), Cow::Borrowed(text))
    }

    fn push(&mut self, name: String, text: Cow<'static, str>) -> FileId {
        self.files.push(File { name, text, lines: OnceLock::new() });
        FileId(self.files.len() as u32 - 1)
    }

    /// The one that will be added next.
    pub fn next_file(&self) -> FileId {
        FileId(self.files.len() as u32)
    }

    pub fn name(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].name
    }

    pub fn text(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].text
    }

    pub fn whole(&self, file: FileId) -> Span {
        Span { file, start: 0, end: self.text(file).len() }
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text(span.file)[span.start..span.end]
    }

    /// The same on one line.
    pub fn quoted(&self, span: Span) -> String {
        let text = self.slice(span).split_whitespace().collect::<Vec<_>>().join(" ");
        // A span leaves out the bracket at either end of `(a or b) and (c or d)`.
        let (mut depth, mut least) = (0isize, 0);
        for bracket in text.matches(['(', ')']) {
            depth += if bracket == "(" { 1 } else { -1 };
            least = least.min(depth);
        }
        ["(".repeat(least.unsigned_abs()), text, ")".repeat(depth.abs_diff(least))].concat()
    }

    /// Where a span starts; both count from 1, and the column counts characters.
    pub fn line_and_column(&self, span: Span) -> (usize, usize) {
        let File { text, lines, .. } = &self.files[span.file.0 as usize];
        let starts = lines.get_or_init(|| text.match_indices('\n').map(|(at, _)| at + 1).collect());
        let before = &starts[..starts.partition_point(|&start| start <= span.start)];
        (
            before.len() + 1,
            text[before.last().copied().unwrap_or(0)..span.start].chars().count() + 1,
        )
    }
}
