//! What stands between two tokens and is kept: comments, and blank lines.

pub struct Gap<'t> {
    /// Each with the number of line breaks before it.
    pub comments: Vec<(usize, &'t str)>,
    /// After the last of them.
    pub line_breaks: usize,
    /// In bytes.
    pub length: usize,
}

/// The gap with which a text begins.
pub fn read(text: &str) -> Gap<'_> {
    let (mut comments, mut rest) = (Vec::new(), text);
    loop {
        let next = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}');
        let line_breaks = rest[..rest.len() - next.len()].matches('\n').count();
        if !next.starts_with("//") {
            return Gap { comments, line_breaks, length: text.len() - next.len() };
        }
        let comment;
        (comment, rest) = next.split_at(next.find('\n').unwrap_or(next.len()));
        comments.push((line_breaks, comment));
    }
}
