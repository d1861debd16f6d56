//! Picks the steps out of a pasted path, joining wrapped lines and passing over all else.

use super::written::{arrow, conclusions, names_a_cell, split_name};
use crate::board::Board;

pub struct Statement {
    /// Where it starts, from 1.
    pub line: usize,
    pub text: String,
}

/// Whether the words say that singles do the rest.
pub fn is_singles_to_the_end(text: &str) -> bool {
    let text = text.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    text == "stte" || text.replace('-', " ").ends_with("singles to the end")
}

/// How SudoRules begins a trial, which it does not write as a step.
pub fn opens_a_trial(text: &str) -> bool {
    text.starts_with("GENERATING CONTEXT")
}

/// Without a list's number or bullet, a quotation's `>`, or a forum's tags.
fn unmarked(text: &str) -> String {
    let tags = ["code", "b", "i", "u", "quote"]
        .into_iter()
        .flat_map(|tag| [format!("[{tag}]"), format!("[/{tag}]")]);
    let text = tags
        .fold(text.replace("&gt;", ">").replace("&lt;", "<"), |text, tag| text.replace(&tag, ""));
    let text = text
        .trim_matches(|c: char| c.is_whitespace() || "\"`\u{FEFF}".contains(c))
        .trim_start_matches(['>', '•', ' ']);
    let numbered =
        text.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(['.', ')', ':']);
    numbered
        .filter(|_| text.starts_with(|c: char| c.is_ascii_digit()))
        .unwrap_or(text)
        .trim()
        .to_owned()
}

pub fn statements(board: &Board, path: &str, is_rule: &dyn Fn(&str) -> bool) -> Vec<Statement> {
    let mut statements: Vec<Statement> = Vec::new();
    // Whether the last piece belonged to the last statement.
    let mut is_adjacent = false;
    let pieces = (1..).zip(crate::input::lines(path)).flat_map(|(line, text)| {
        let text = unmarked(text);
        text.split(';').map(|piece| (line, piece.trim().to_owned())).collect::<Vec<_>>()
    });
    for (line, text) in pieces.filter(|(_, text)| !text.is_empty()) {
        let concludes =
            |text: &str| conclusions(board, text).is_ok_and(|(found, _)| !found.is_empty());
        let has_conclusion = arrow(&text).is_some_and(|arrow| {
            text[arrow.end..].contains(['=', '≠', '>']) || names_a_cell(&text[arrow.end..])
        });
        let (name, _, rest) = split_name(&text);
        // A state of a map has lines such as `B = 2: A`.
        let is_named =
            is_rule(&name) && !rest.starts_with("= ") && text.contains(['{', '(', '=', '≠', '⇒']);
        let last = statements.last_mut().filter(|_| is_adjacent);
        let is_own = is_singles_to_the_end(&text) && arrow(&text).is_none() || opens_a_trial(&text);
        match last {
            Some(last)
                if !is_own
                    && if arrow(&last.text).is_some() {
                        concludes(&text)
                    } else {
                        last.text.matches('(').count() > last.text.matches(')').count()
                            || !is_named && (text.contains(['{', '}']) || arrow(&text).is_some())
                    } =>
            {
                last.text = format!("{} {text}", last.text);
            }
            _ if is_own || is_named || has_conclusion => {
                statements.push(Statement { line, text });
                is_adjacent = !is_own;
            }
            _ => is_adjacent = false,
        }
    }
    statements
}
