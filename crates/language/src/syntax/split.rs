//! Cuts a file into items by its tokens alone, so that parsing can resume after a mistake.

use super::ast::Name;
use super::{Code, Diagnostic, FileId, Span};
use logos::Logos;
use std::ops::Range;

/// How deeply brackets and operators may nest. Checked here since the parser recurses.
const MAX_NESTING: usize = 200;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[\s\u{FEFF}]+")]
pub enum Token {
    #[regex(r"//[^\r\n]*", allow_greedy = true)]
    Comment,
    #[regex(r"[\p{L}0-9](-?[\p{L}0-9_])*")]
    Word,
    #[regex(r#""[^"]*""#)]
    Text,
    #[regex(r"[({\[]")]
    Open,
    #[regex(r"[)}\]]")]
    Close,
    #[regex(r"<->|->|→|↔")]
    Arrow,
    #[regex(r"[.+*¬-]")]
    Operator,
    #[regex(r"=>|!=|==|<>|&&|\|\||[,=∧∨⇒]")]
    Separator,
    #[token("@")]
    At,
}

/// The text of one item.
pub struct Piece {
    pub span: Span,
    pub doc: String,
    pub name: Option<Name>,
}

/// All that may be a name: the words outside comments and quotes, and those in the blanks of
/// sentences.
pub fn words(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for (token, range) in Token::lexer(text).spanned() {
        match (token, text.get(range)) {
            // To the parser, `2-k` is a difference.
            (Ok(Token::Word), Some(word)) => {
                found.push(word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-'))
            }
            (Ok(Token::Text), Some(quoted)) => {
                let blanks = super::blanks(quoted).unwrap_or_default();
                found.extend(blanks.into_iter().flat_map(|blank| words(&quoted[blank])));
            }
            _ => {}
        }
    }
    found
}

pub fn into_items(text: &str, file: FileId) -> Vec<Piece> {
    items_from(text, file, 0)
}

/// Those from a byte on.
pub fn items_from(text: &str, file: FileId, start: usize) -> Vec<Piece> {
    let mut lexer = Token::lexer(text);
    lexer.bump(start);
    let tokens: Vec<_> = lexer.spanned().collect();
    let mut pieces: Vec<Piece> = Vec::new();
    let mut doc: Vec<&str> = Vec::new();
    // The keyword of the current item; none while its attributes are being read.
    let mut keyword = Some("");
    let (mut depth, mut previous) = (0usize, "");
    for (index, (token, range)) in tokens.iter().enumerate() {
        let (word, span) =
            (&text[range.clone()], Span { file, start: range.start, end: range.end });
        if *token == Ok(Token::Comment) {
            doc.extend(word.strip_prefix("///").map(|line| line.strip_prefix(' ').unwrap_or(line)));
            continue;
        }
        let mut rest = tokens[index + 1..].iter().filter(|(token, _)| *token != Ok(Token::Comment));
        let next = rest.next();
        let before = |expected| next.is_some_and(|(token, _)| *token == Ok(expected));
        let text_of = |token: Option<&(_, Range<usize>)>| token.map(|(_, at)| &text[at.clone()]);
        let may_start_predicate = depth == 0 || keyword != Some("chain") && starts_line(text, span);
        let is_keyword = match word {
            "rule" | "chain" | "theory" => {
                before(Token::Word) && (depth == 0 || starts_line(text, span))
            }
            "predicate" => may_start_predicate,
            // These two are not reserved, so they may also end an item, as in `rule a = lemma`.
            "inductive" => {
                may_start_predicate && text_of(next) == Some("predicate") && previous != "="
            }
            "lemma" => {
                let has_parameters = matches!(text_of(rest.next()), Some("(" | "["));
                depth == 0 && before(Token::Word) && text_of(next) != Some("in") && has_parameters
            }
            "clue" => {
                let has_body = matches!(text_of(rest.next()), Some("(" | "{"));
                depth == 0 && before(Token::Word) && text_of(next) != Some("in") && has_body
            }
            "scale" => depth == 0 && before(Token::Word) && text_of(rest.next()) == Some("{"),
            "kind" => before(Token::Word) && depth == 0,
            "use" | "test" => before(Token::Text),
            _ => false,
        };
        let after_item = depth == 0 && index > 0 && starts_line(text, span) && {
            pieces.last().is_some_and(|piece| text[..piece.span.end].ends_with('}'))
        };
        let is_attribute = *token == Ok(Token::At);
        let may_start = keyword.is_some_and(|keyword| keyword != "inductive");
        previous = word;
        if pieces.is_empty() || may_start && (is_keyword || is_attribute || after_item) {
            pieces.push(Piece { span, doc: String::new(), name: None });
            keyword = if is_attribute { None } else { Some("") };
            depth = 0;
        }
        let Some(piece) = pieces.last_mut() else { continue };
        piece.span.end = span.end;
        if (is_keyword || is_attribute) && piece.doc.is_empty() {
            piece.doc = doc.join("\n");
        }
        doc.clear();
        if is_keyword {
            (keyword, depth) = (Some(word), 0);
            piece.name = next.map(|(_, range)| Name {
                text: text[range.clone()].to_owned(),
                span: Span { file, start: range.start, end: range.end },
            });
        }
        match word {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    pieces
}

fn starts_line(text: &str, span: Span) -> bool {
    let before = text[..span.start].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with(['\n', '\r'])
}

pub fn check_nesting(text: &str, span: Span) -> Result<(), Box<Diagnostic>> {
    // Each arrow nests what follows it up to the closing bracket; an operator, up to a separator.
    let (mut arrows, mut operators, mut enclosing) = (0, 0, 0);
    let mut outer = Vec::new();
    for (token, range) in Token::lexer(text).spanned() {
        match (token, &text[range.clone()]) {
            (Ok(Token::Open), _) => {
                outer.push((arrows, operators, enclosing));
                (arrows, operators, enclosing) = (0, 0, enclosing + arrows + operators + 1);
            }
            (Ok(Token::Close), _) => {
                (arrows, operators, enclosing) = outer.pop().unwrap_or_default()
            }
            (Ok(Token::Arrow), _) => arrows += 1,
            (Ok(Token::Operator), _) | (_, "not") => operators += 1,
            (Ok(Token::Separator), _) | (_, "and" | "or" | ":") => operators = 0,
            _ => {}
        }
        if enclosing + arrows + operators > MAX_NESTING {
            let message = format!("this formula nests more than {MAX_NESTING} deep");
            let diagnostic = Diagnostic::new(Code::TooLarge, span.part(range), message);
            return Err(Box::new(diagnostic.help("name its parts with predicates")));
        }
    }
    Ok(())
}
