//! What files and forums put around puzzles: comments, sections and tags.

use super::table::Table;
use super::{grid, line};
use std::borrow::Cow;

const TAGS: [&str; 5] = ["b", "i", "u", "s", "color"];

/// `#` also marks a pattern's cell, numbers a puzzle, and heads a column of such numbers.
pub fn is_comment(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('#') else { return line.starts_with("//") };
    let after_number = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = (1..10).contains(&(rest.len() - after_number.len()))
        && after_number.starts_with([' ', '\t', ',', ';', ':'])
        && line::read(after_number).is_some();
    let is_heading = rest.starts_with([',', ';', '\t']) && Table::headed_by(line).is_some();
    !is_numbered && !is_heading && grid::rows(line, 0, None).is_none()
}

/// The name in a line such as `[State]`, or a forum's `[/code]`, in lower case.
pub fn section(line: &str) -> Option<String> {
    let name = line.strip_prefix('[')?.strip_suffix(']')?;
    let is_name = name.len() > 2
        && name.chars().all(|c| c.is_ascii_alphabetic() || " /".contains(c))
        && !name.starts_with(['x', 'X']);
    is_name.then(|| name.to_lowercase())
}

/// Without a forum's tags for emphasis, and with the three blanks that a word processor made `…`.
/// Each word stays where it is in the line.
pub fn mended(line: &str) -> Cow<'_, str> {
    if !line.contains(['…', '[']) {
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
        plain.clone() + &" ".repeat(word.len() - plain.len())
    };
    line.split(' ').map(word).collect::<Vec<_>>().join(" ").replace('…', "...").into()
}
