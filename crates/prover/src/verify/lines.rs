//! Picks the steps out of a pasted path and joins their wrapped lines. It passes over a line only
//! if that cannot be a step.

use super::conclusions::{arrow, leading_conclusions};
use super::names::Names;
use super::{descriptions, detect};
use sudolog_language::board::Board;

/// Each line that is joined reads the step again.
const MAX_WRAPPED_LINES: usize = 2_000;

/// A step, or what may be one.
pub struct Statement {
    /// Where it starts, from 1.
    pub line: usize,
    pub text: String,
}

/// A line, or a part of one between semicolons.
struct Fragment {
    line: usize,
    indent: usize,
    text: String,
}

/// Whether the words say that singles do the rest.
pub fn is_singles_to_the_end(text: &str) -> bool {
    let text = text.to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric());
    let words: Vec<&str> =
        words.filter(|word| !["", "and", "then", "the"].contains(word)).collect();
    matches!(words[..], ["stte" | "ste"] | [.., "singles", "to", "end" | "finish"])
}

/// How SudoRules begins a trial, which it does not write as a step.
pub fn opens_a_trial(text: &str) -> bool {
    text.starts_with("GENERATING CONTEXT") || text.starts_with("FORCING") && text.contains("-T&E(")
}

pub fn statements(board: &Board, names: &Names, path: &str) -> Vec<Statement> {
    let mut steps: Vec<Fragment> = Vec::new();
    // Whether the last fragment belonged to the last step.
    let mut is_adjacent = false;
    // The last fragment that was passed over, which may turn out to name the next step.
    let mut heading: Option<Fragment> = None;
    // Whether the last fragment was a remark that announces a list.
    let mut awaits_list = false;
    let geometry = &board.layout.geometry;
    // A state that is printed after a path ends with these.
    let clues: Vec<String> = geometry.clues.iter().map(|clue| geometry.clue_text(clue)).collect();
    for fragment in fragments(path).into_iter().filter(|own| !clues.contains(&own.text)) {
        if is_adjacent
            && let Some(step) = steps.last_mut()
            && descriptions::opens(&step.text)
            && fragment.line <= step.line + MAX_WRAPPED_LINES
            && let Some(text) = descriptions::addition(board, &step.text, &fragment.text)
        {
            step.append(&Fragment { text, ..fragment });
            continue;
        }
        if std::mem::take(&mut awaits_list) && detect::lists_labels(board, &fragment.text) {
            continue;
        }
        if is_adjacent
            && let Some(step) = steps.last_mut()
            && continues(board, names, step, &fragment)
        {
            step.append(&fragment);
        } else if stands_alone(&fragment.text) {
            steps.push(fragment);
            (is_adjacent, heading) = (false, None);
        } else if may_be_step(board, names, &fragment.text) {
            match heading.take() {
                Some(mut heading) if is_heading_of(names, &heading.text, &fragment.text) => {
                    heading.append(&fragment);
                    steps.push(heading);
                }
                _ => steps.push(fragment),
            }
            is_adjacent = true;
        } else {
            is_adjacent = false;
            if detect::is_remark(&fragment.text) {
                awaits_list = fragment.text.ends_with("guardians:");
            } else {
                heading = Some(fragment);
            }
        }
    }
    steps.into_iter().map(|Fragment { line, text, .. }| Statement { line, text }).collect()
}

impl Fragment {
    fn append(&mut self, next: &Fragment) {
        self.text.push(' ');
        self.text.push_str(&next.text);
    }
}

fn fragments(path: &str) -> Vec<Fragment> {
    let mut fragments = Vec::new();
    for (line, written) in (1..).zip(sudolog_formats::input::lines(path)) {
        let indent = written.chars().take_while(|&c| c.is_whitespace() || c == '>').count();
        let text = unmarked(written);
        let parts: Vec<&str> =
            if detect::is_comment(&text) { vec![&text] } else { text.split(';').collect() };
        for part in parts.into_iter().map(str::trim).filter(|part| !part.is_empty()) {
            fragments.push(Fragment { line, indent, text: part.to_owned() });
        }
    }
    fragments
}

/// Without a list's number or bullet, a quotation's `>`, or a forum's tags.
fn unmarked(text: &str) -> String {
    let mut text = text.to_owned();
    for (entity, character) in [("&gt;", ">"), ("&lt;", "<"), ("&ne;", "≠"), ("&nbsp;", " ")] {
        text = text.replace(entity, character);
    }
    for tag in ["code", "b", "i", "u", "quote"] {
        text = text.replace(&format!("[{tag}]"), "").replace(&format!("[/{tag}]"), "");
    }
    let text = text
        .trim_matches(|c: char| c.is_whitespace() || "\"`\u{FEFF}".contains(c))
        .trim_start_matches(['>', '•', ' ']);
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = after_digits.len() < text.len();
    match after_digits.strip_prefix(['.', ')', ':']).map(str::trim) {
        // The number of `4.0, Skyscraper` or of `2: r1c1` is part of what the line says.
        Some(item) if is_numbered && !begins_with_coordinates(item) => item.to_owned(),
        _ => text.to_owned(),
    }
}

fn begins_with_coordinates(text: &str) -> bool {
    text.chars().take(2).any(|c| c.is_ascii_digit()) && arrow(text).is_none()
}

/// Whether it is a whole statement without an arrow.
fn stands_alone(text: &str) -> bool {
    opens_a_trial(text) || is_singles_to_the_end(text) && arrow(text).is_none()
}

pub fn may_be_step(board: &Board, names: &Names, text: &str) -> bool {
    // As in `X-wing on 4`. Theories such as `W` and `all` begin too many other lines.
    let cites_rule = names.heading(text).is_ok_and(|heading| {
        let is_technique = heading.name.len() > 3 && heading.name != "default";
        is_technique && detect::has_particulars(board, heading.rest) || arrow(text).is_some()
    });
    cites_rule
        || descriptions::opens(text) && !detect::is_comment(text)
        || detect::may_be_step(board, text)
}

fn is_heading_of(names: &Names, heading: &str, text: &str) -> bool {
    let begins_with_arrow = arrow(text).is_some_and(|arrow| arrow.start == 0);
    match names.heading(heading) {
        Ok(heading) if heading.rest.trim_matches([' ', ':']).is_empty() => {
            begins_with_arrow || text.contains('{') && names.heading(text).is_err()
        }
        _ => heading.ends_with(':') && (begins_with_arrow || text.starts_with("||")),
    }
}

/// Whether a fragment is more of the step before it.
fn continues(board: &Board, names: &Names, step: &Fragment, next: &Fragment) -> bool {
    if next.line > step.line + MAX_WRAPPED_LINES || stands_alone(&next.text) {
        return false;
    }
    let Some(arrow_of_step) = arrow(&step.text) else {
        if descriptions::opens(&step.text) {
            return false;
        }
        let is_inside_link = step.text.matches('(').count() > step.text.matches(')').count();
        let is_pattern = next.text.contains(['{', '}']) || next.text.starts_with("||");
        let is_named = names.heading(&next.text).is_ok();
        return is_inside_link || !is_named && (is_pattern || arrow(&next.text).is_some());
    };
    // A bare conclusion is a step of its own, unless the layout shows that the list goes on.
    let (claims, rest) = leading_conclusions(board, &step.text[arrow_of_step.end..]);
    let goes_on = claims.is_empty()
        || !rest.is_empty()
        || next.line == step.line
        || next.indent > step.indent
        || next.text.starts_with(',');
    goes_on && !leading_conclusions(board, &format!("{rest} {}", next.text)).0.is_empty()
}
