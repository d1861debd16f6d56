//! Reads puzzles that have clues: our own `lines` after a grid, and other programs' formats.
//!
//! An importer only maps its program's names to those of `rules/clues.rules`. What a clue means is
//! declared there.

mod assembly;
mod collector;
mod f_puzzles;
pub(super) mod holes;
mod kakuro;
mod lines;
mod listings;
mod packed;
mod parts;
mod passage;
mod unequal;

pub(super) use collector::Collector;

use super::one_line::solo;
use super::{Form, Puzzle, Reading, markup, read_all, trimmed};
use sudolog_language::board::{Element, WrittenClue};

/// A kind is looked for only so far into a text.
const MAX_LINES_SNIFFED: usize = 400;

impl Puzzle {
    /// The kind that it names, or that its clues call for.
    pub fn own_kind(&self) -> Option<&str> {
        self.kind.as_deref().or(self.usual_kind)
    }

    pub(super) fn add_clue(&mut self, name: &str, integers: &[i64], cells: Vec<Vec<Element>>) {
        let (name, integers) = (name.to_owned(), integers.to_vec());
        self.geometry.clues.push(WrittenClue { name, integers, cells });
    }
}

/// The puzzle that another program has written on one line, and the library's kind for it.
fn imported(line: &str) -> Option<(Reading, &'static str)> {
    let killer = |reading: Reading| {
        let is_jigsaw = reading.puzzle.as_ref().is_ok_and(|own| !own.geometry.blocks.is_empty());
        (reading, if is_jigsaw { "variant" } else { "killer" })
    };
    (packed::read(line).map(|reading| (reading, "variant")))
        .or_else(|| unequal::read(line).map(|reading| (reading, "futoshiki")))
        .or_else(|| solo::read_killer(line).map(killer))
}

/// The kind that a text calls for, if it has clues. A word without cells may be a title, so
/// `is_type` must tell whether it names a type of clue, given whether it stands alone.
pub fn kind_of(text: &str, is_type: &dyn Fn(&str, bool) -> bool) -> Option<String> {
    // Every collection is asked, and one of plain puzzles must not pay for it.
    let can_tell = |line: &&str| {
        line.contains(|c: char| c.is_alphabetic() || c == ':') && !markup::is_comment(trimmed(line))
    };
    let telling = Vec::from_iter(super::lines(text).take(MAX_LINES_SNIFFED).filter(can_tell));
    let lines = || telling.iter().copied();
    // JSON may follow a title, or the fence of a code block.
    let document = text.find('{').map_or(text, |start| &text[start..]);
    let whole = [(f_puzzles::is_json(document), "variant"), (kakuro::is_evident(text), "kakuro")];
    let parts = || lines().flat_map(parts::split);
    // As in a column or a field of its own.
    let fields = || {
        lines().flat_map(|line| line.split(['"', '\t', ','])).filter(|own| lines::names_cells(own))
    };
    let begins_with_type =
        |part: &str| lines::heading(part).is_some_and(|(name, is_bare)| is_type(name, is_bare));
    let has_clues =
        || lines().any(lines::has_evident_clue) || parts().chain(fields()).any(begins_with_type);
    let evident = (whole.into_iter().find(|own| own.0).map(|own| own.1))
        .or_else(|| lines().find_map(imported).map(|own| own.1))
        .or_else(|| {
            has_clues().then(|| if lines().any(holes::is_evident) { "kakuro" } else { "variant" })
        });
    let named = parts().find_map(lines::kind).filter(|_| parts().any(lines::is_clue));
    named.or(evident).map(str::to_owned)
}

/// Those lines of a collection that lead up to its second puzzle, as a kind with this form reads it;
/// and the kind of the first puzzle, if it has clues and can be read.
pub fn first_puzzle(text: &str, form: Form) -> (String, Option<String>) {
    let mut records = read_all(text, form).into_iter().filter(|own| !own.is_prose());
    let (Some(first), second) = (records.next(), records.next()) else { return Default::default() };
    let second = second.map(|own| own.line).filter(|&line| line > first.line);
    let lines = super::lines(text).take(second.map_or(usize::MAX, |line| line - 1));
    let kind = first.puzzle.ok().and_then(|own| own.own_kind().map(str::to_owned));
    (Vec::from_iter(lines).join("\n"), kind)
}

/// For a kind without clues: a line that has some is refused, rather than read without them.
pub(super) fn refuse(line: &str, _: Form) -> Option<Reading> {
    // Most lines are plain puzzles, and must not pay for this.
    if !line.bytes().any(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    let whole = || (super::place_in(line, trimmed(line)), "variant");
    let (place, kind) = (imported(line).map(|(reading, kind)| (reading.place, kind)))
        .or_else(|| (line.contains([';', ':']) && lines::has_evident_clue(line)).then(whole))?;
    Some(Reading::new(place, Err(needs_kind(kind))))
}

pub(super) fn needs_kind(kind: &str) -> String {
    format!("this puzzle has clues, so it needs --kind {kind}")
}
