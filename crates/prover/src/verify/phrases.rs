//! The steps that SudoRules and Berthier's first book put into words, or lay out otherwise than
//! the library's rules show them. Only the wording is known here; the rules do the checking.

use sudolog_language::board::{Board, Place};

/// A step in words: its rule, and the places that it mentions, in no fixed order.
pub struct Phrase {
    pub name: String,
    pub mentions: Vec<Place>,
}

/// Reads what stands before the arrow, if it is one of these:
///
/// - `number n6 : vertical unique rectangle type 2 in cells r6c8, r6c4, r4c8 and r4c4`
/// - `bug+1 for number n5 in cell r1c2`
/// - `row r4 interaction-with-block b5`
pub fn read(board: &Board, text: &str) -> Result<Option<Phrase>, String> {
    let text = text.to_lowercase();
    let (mut words, mut mentions) = (Vec::new(), Vec::new());
    for word in text.split(|c: char| c.is_whitespace() || ",:-".contains(c)) {
        match board.read_coordinates(word) {
            Some(place) if word.starts_with(char::is_alphabetic) => mentions.push(place),
            _ if ["", "and", "number", "horizontal", "vertical"].contains(&word) => {}
            _ => words.push(word),
        }
    }
    let name = match words[..] {
        ["unique", "rectangle", "type", number, "in", "cells"] => {
            if mentions.iter().filter(|place| place.row != 0).count() != 4 {
                return Err("a unique rectangle has four cells".to_owned());
            }
            // Type 2b is type 2 with its roof in two blocks.
            format!("unique-rectangle-{}", number.trim_end_matches('b'))
        }
        ["bug+1", "for", "in", "cell"] => "bug-plus-one".to_owned(),
        ["block", "interaction", "with", line] => format!("pointing-in-a-{line}"),
        [line, "interaction", "with", "block"] => format!("claiming-in-a-{line}"),
        _ => return Ok(None),
    };
    Ok((!mentions.is_empty()).then_some(Phrase { name, mentions }))
}

/// One side of a forcing whip, as in `n1r1c1 - partial-whip[1]: r2c2{n1 n3} -`.
struct Branch<'t> {
    start: &'t str,
    length: u32,
    /// Its links; or, if it has none, its start again.
    links: &'t str,
}

/// A forcing whip as the library shows it, if the text is one of SudoRules':
/// `forcing-whip-elim[2] based on bivalue candidates X and Y: || X - … || Y - …`.
pub fn forcing_whip(text: &str) -> Result<Option<String>, String> {
    let heading = text.strip_prefix("forcing-whip-elim[");
    let Some(text) = heading.or_else(|| text.strip_prefix("forcing-whip-assert[")) else {
        return Ok(None);
    };
    let unreadable = || "cannot read this as a forcing whip with two branches".to_owned();
    let [heading, first, second] = text.split("||").collect::<Vec<_>>()[..] else {
        return Err(unreadable());
    };
    let (length, basis) = heading.split_once(']').ok_or_else(unreadable)?;
    let mut branches =
        [branch(first).ok_or_else(unreadable)?, branch(second).ok_or_else(unreadable)?];
    branches.sort_by_key(|branch| branch.length);
    let [short, long] = branches;
    let own_length = u64::from(short.length) + u64::from(long.length) + 1;
    if length.parse() != Ok(own_length) {
        return Err(format!("the forcing whip has length {own_length}, not {length}"));
    }
    let mut candidates = basis.split([' ', ':']).filter(|word| word.contains(char::is_numeric));
    if let Some(other) = candidates.find(|&word| word != short.start && word != long.start) {
        return Err(format!("no branch of the forcing whip starts from `{other}`"));
    }
    Ok(Some(format!(
        "forcing-whip[{},{}]: {{{} {}}} | {} | {}",
        short.length, long.length, short.start, long.start, short.links, long.links
    )))
}

fn branch(text: &str) -> Option<Branch<'_>> {
    let text = text.trim().trim_end_matches([' ', '-', '–']);
    let Some((start, chain)) = text.split_once("partial-whip[") else {
        return Some(Branch { start: text, length: 0, links: text });
    };
    let start = start.trim_end_matches([' ', '-', '–']);
    let (length, links) = chain.split_once("]:")?;
    let links = if links.is_empty() { start } else { links };
    Some(Branch { start, length: length.parse().ok()?, links })
}
