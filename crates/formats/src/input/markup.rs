//! What files and forums put around puzzles: comments, sections and tags.

use super::table::Table;
use super::{CELLS, grid, line};
use std::borrow::Cow;

const TAGS: [&str; 10] = ["b", "i", "u", "s", "color", "size", "font", "code", "quote", "pre"];
const HTML_TAGS: [&str; 4] = ["<pre>", "</pre>", "<code>", "</code>"];
/// Marks of direction, joiners and soft hyphens, which come along from a web page; and the byte
/// that ends a file of DOS.
const INVISIBLE: [char; 8] =
    ['\u{200B}', '\u{200C}', '\u{200D}', '\u{200E}', '\u{200F}', '\u{2060}', '\u{AD}', '\u{1A}'];

/// Whether a line is a comment. Not every `#` begins one: it also marks a cell of a pattern,
/// numbers a puzzle as in `#12`, and heads a column of such numbers.
pub fn is_comment(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('#') else { return line.starts_with("//") };
    let after_number = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
    let is_numbered = rest.starts_with(|c: char| c.is_ascii_digit())
        && rest.len() - after_number.len() < 10
        && after_number.starts_with([' ', '\t', ',', ';', ':'])
        && line::read(after_number).is_some();
    let is_heading = rest.starts_with([',', ';', '\t']) && Table::headed_by(line).is_some();
    !is_numbered && !is_heading && grid::rows(line, 0, None).is_none()
}

/// A long line of one sign, as programs print around their name. But 81 stars are an empty grid.
pub fn is_banner(line: &str) -> bool {
    let is_all = |sign: u8| line.bytes().all(|byte| byte == sign);
    line.len() >= 20 && line.len() != CELLS && [b'*', b'_', b'~'].into_iter().any(is_all)
}

/// A line that only opens or closes the list or the call around a grid.
pub fn is_brackets(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || "[]{}(),;".contains(c)) && !grid::is_void(line)
}

/// The name in a line such as `[State]`, or a forum's `[/code]`, in lower case.
pub fn section(line: &str) -> Option<String> {
    let name = line.strip_prefix('[')?.strip_suffix(']')?;
    let is_name = name.len() > 2
        && name.chars().all(|c| c.is_ascii_alphabetic() || " /".contains(c))
        && !name.starts_with(['x', 'X']);
    is_name.then(|| name.to_lowercase())
}

/// The line without tags, the `>` of a quotation, or a call of CSP-Rules around a grid. Where a
/// word processor has turned three dots into `…`, they are put back.
pub fn mended(line: &str) -> Cow<'_, str> {
    let may_be_markup = |byte| matches!(byte, b'[' | b'(' | b')' | b'>' | 0x1A | 0x80..);
    if !line.bytes().fold(false, |any, byte| any | may_be_markup(byte)) {
        return line.into();
    }
    let mut line = without_tags(line);
    replace(&mut line, "…", "...");
    if line::has_many_cells(&line) || line.contains('"') {
        return line;
    }
    for tag in HTML_TAGS {
        replace(&mut line, tag, "");
    }
    let start = line.len() - line.trim_start().len();
    if ["(solve", "(init", "> "].iter().any(|word| line[start..].starts_with(word)) {
        let end = line[start..].find(char::is_whitespace).map_or(line.len(), |end| start + end);
        line.to_mut().replace_range(start..end, &" ".repeat(end - start));
    }
    if line.trim_end().ends_with(')') && !line.contains('(') && line.matches(')').count() == 1 {
        replace(&mut line, ")", " ");
    }
    line
}

/// Copies the line only if it changes.
fn replace(line: &mut Cow<str>, from: &str, to: &str) {
    if line.contains(from) {
        *line = line.replace(from, to).into();
    }
}

/// Without a forum's tags, and without characters that cannot be seen. Each word stays where it
/// is in the line.
pub fn without_tags(line: &str) -> Cow<'_, str> {
    if !line.contains('[') && !line.contains(INVISIBLE) {
        return line.into();
    }
    let is_tag = |inside: &str| {
        let name = inside.trim_start_matches('/').split('=').next().unwrap_or_default();
        TAGS.iter().any(|tag| tag.eq_ignore_ascii_case(name))
    };
    let word = |word: &str| {
        let mut parts = word.split('[');
        let mut plain = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            match part.split_once(']').filter(|(inside, _)| is_tag(inside)) {
                Some((_, after)) => plain += after,
                None => plain.extend(["[", part]),
            }
        }
        let removed = word.len() - plain.len();
        plain.extend(std::iter::repeat_n(' ', removed));
        plain
    };
    line.split(' ').map(word).collect::<Vec<_>>().join(" ").replace(INVISIBLE, "").into()
}
