//! Reads the arrow of a step and the conclusions after it, as in `==> r4c5≠6, r4c7=2`.

use super::detect;
use logos::Logos;
use std::ops::Range;
use sudolog_language::board::{Board, Place, ones};

/// Whether it asserts, and its label.
pub type Claim = (bool, Place);

/// An arrow comes before any other that it contains.
const ARROWS: [&str; 8] = ["===>", "==>", "=>", "-->", "->", "→", "⇒", "⟹"];

#[derive(Logos)]
#[logos(skip r"([\s,&]|and)+")]
enum Token {
    #[regex(r"[\p{L}\p{N}_+]+\s*(=|≠|<>|!=|/=)\s*[nN]?[0-9]+")]
    Conclusion,
}

/// The first arrow that is in no parentheses.
pub fn arrow(text: &str) -> Option<Range<usize>> {
    let mut depth = 0;
    text.char_indices().find_map(|(at, character)| {
        depth += i64::from(character == '(') - i64::from(character == ')');
        if depth > 0 {
            return None;
        }
        let found = ARROWS.into_iter().find(|arrow| text[at..].starts_with(arrow));
        found.map(|arrow| at..at + arrow.len())
    })
}

/// The conclusions with which a text begins, and the rest of it, which may only be a remark.
pub fn conclusions<'t>(board: &Board, text: &'t str) -> Result<(Vec<Claim>, &'t str), String> {
    let (claims, rest) = leading_conclusions(board, text);
    if rest.starts_with(char::is_alphanumeric) || detect::may_conclude_more(board, rest) {
        let text = text.trim();
        return Err(format!("cannot read `{text}` as conclusions such as `r4c5≠6` or `r4c5=6`"));
    }
    Ok((claims, rest))
}

/// The same, whatever the rest is.
pub fn leading_conclusions<'t>(board: &Board, text: &'t str) -> (Vec<Claim>, &'t str) {
    let (mut claims, mut rest) = (Vec::new(), text);
    loop {
        let mut lexer = Token::lexer(rest);
        let Some(Ok(Token::Conclusion)) = lexer.next() else { break };
        // As in `r8c8≠3,5,7`.
        let (further_numbers, after) = listed_numbers(lexer.remainder());
        let Some(read) = read_conclusion(board, lexer.slice(), further_numbers) else { break };
        claims.extend(read);
        rest = after;
    }
    (claims, rest)
}

/// Splits off the `,5,7` that begins a text.
fn listed_numbers(text: &str) -> (&str, &str) {
    let length = text.find(|c: char| c != ',' && !c.is_ascii_digit()).unwrap_or(text.len());
    let list = text[..length].trim_end_matches(',');
    let after = &text[list.len()..];
    // The digits may begin the name of a region.
    if after.starts_with(char::is_alphanumeric) { ("", text) } else { (list, after) }
}

/// A claim for each cell and number, since `r1c23≠45` stands for four.
fn read_conclusion(board: &Board, text: &str, further_numbers: &str) -> Option<Vec<Claim>> {
    let mut parts = text.split(|c: char| c.is_whitespace() || "=≠<>!/".contains(c));
    let cells = board.read_place(parts.next()?)?;
    let mut numbers = board.read_coordinates(parts.next_back()?)?.number;
    for number in further_numbers.split(',').filter(|number| !number.is_empty()) {
        numbers |= board.read_coordinates(number)?.number;
    }
    let asserts = !text.contains(['≠', '<', '!', '/']);
    // A region has neither row nor column, so a mask of 0 stands for itself.
    let each = |mask: u32| ones(mask.into()).map(|bit| 1 << bit).chain((mask == 0).then_some(0));
    let mut claims = Vec::new();
    for row in each(cells.row) {
        for column in each(cells.column) {
            let claim = |number| (asserts, Place { number, row, column, ..cells });
            claims.extend(each(numbers).map(claim));
        }
    }
    Some(claims)
}
