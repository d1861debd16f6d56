//! The one layout of a rule file. Only white space and trailing commas change.

mod gaps;
mod printer;

use super::split::{self, Token};
use super::{Code, Diagnostic, FileId, Grammar, Rule, Sources, Span};
use logos::Logos;
use pest::Parser;
use printer::Printer;

const WIDTH: usize = 100;
/// Stands for a line break inside a string while lines are laid out.
const KEPT_BREAK: &str = "\u{FFFF}";

/// The file's text in that layout, with the line ending and the byte-order mark that it had.
pub fn format(sources: &Sources, file: FileId) -> Result<String, Vec<Diagnostic>> {
    let (original, mut mistakes) = (sources.text(file), Vec::new());
    super::parse_file(sources, file, &mut mistakes);
    if !mistakes.is_empty() {
        return Err(mistakes);
    }
    let text = original.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
    let Some(formatted) = lay_out(&text).filter(|formatted| essence(formatted) == essence(&text))
    else {
        let message = "this file cannot be laid out without changing it";
        let diagnostic = Diagnostic::new(Code::Syntax, Span { file, start: 0, end: 0 }, message);
        return Err(vec![
            diagnostic.help("look for the character U+FFFF in a string or a comment"),
        ]);
    };
    let mark = if original.starts_with('\u{FEFF}') { "\u{FEFF}" } else { "" };
    let has_returns = original.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
    Ok(mark.to_owned() + &formatted.replace('\n', if has_returns { "\r\n" } else { "\n" }))
}

fn lay_out(text: &str) -> Option<String> {
    let arena = pretty::Arena::new();
    let mut printer = Printer::new(&arena, text);
    let mut document = printer.nothing();
    for piece in split::into_items(text, FileId::default()) {
        let parts = Grammar::parse(Rule::item, &text[piece.span.start..piece.span.end]).ok()?;
        document += printer.item(parts, piece.span.start);
    }
    let laid_out = (document + printer.last_comments()).pretty(WIDTH).to_string();
    let lines: String = laid_out.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    Some(lines.replace(KEPT_BREAK, "\n"))
}

/// What must not change: the comments and words in order, and each item's doc and parse tree.
fn essence(text: &str) -> impl PartialEq {
    let tokens = Token::lexer(text)
        .spanned()
        .filter(|(token, _)| matches!(token, Ok(Token::Comment | Token::Word | Token::Text)));
    let item = |piece: split::Piece| {
        let tree = Grammar::parse(Rule::item, &text[piece.span.start..piece.span.end]).ok();
        let rules: Option<Vec<Rule>> = tree.map(|tree| {
            tree.flatten().map(|pair| pair.as_rule()).filter(|rule| *rule != Rule::comma).collect()
        });
        (piece.doc.split_whitespace().collect::<String>(), rules)
    };
    (
        tokens.map(|(_, range)| text[range].trim_end()).collect::<Vec<_>>(),
        split::into_items(text, FileId::default()).into_iter().map(item).collect::<Vec<_>>(),
    )
}
