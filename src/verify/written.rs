//! Reads one step in the nrc notation, `name: pattern ==> conclusions`, and its variants.

use crate::board::{Board, Place};
use logos::Logos;
use std::ops::Range;

/// Whether it asserts, and its label.
pub type Claim = (bool, Place);

#[derive(Default)]
pub struct Written {
    pub name: String,
    pub indices: Vec<i64>,
    /// The parts between `|` or `/`, each as the links between its dashes.
    pub segments: Vec<Vec<Link>>,
    pub conclusions: Vec<Claim>,
    /// The words after those.
    pub rest: String,
}

#[derive(Default)]
pub struct Link {
    pub text: String,
    pub groups: Vec<Group>,
    /// What stands in parentheses: a whole step, or a contradiction in words.
    pub inner: Option<String>,
}

/// What one pair of braces holds, or a run of coordinates outside any.
#[derive(Clone)]
pub struct Group {
    /// `None` is a dot.
    pub items: Vec<Option<Place>>,
    /// For braces: the coordinates attached to them.
    pub head: Option<Place>,
}

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"[\s,:]+")]
enum Token {
    /// Coordinates, a region, or a word of a remark.
    #[regex(r"[\p{L}\p{N}_@+]+(-\p{L}\p{L}+)*")]
    Word,
    /// A z- or t-candidate, which is no part of the chain.
    #[regex(r"[\p{L}\p{N}]+(\*|#[0-9]+)+")]
    Extra,
    #[token(".")]
    Dot,
    #[token("{")]
    Open,
    #[token("}")]
    Close,
    #[token("(")]
    OpenStep,
    #[regex("[-–—−]")]
    Dash,
    #[regex(r"[|/]")]
    Bar,
}

#[derive(Logos)]
#[logos(skip r"([\s,&]|and)+")]
enum ConclusionToken {
    #[regex(r"[\p{L}\p{N}_+]+\s*(=|≠|<>|!=|/=)\s*[nN]?[0-9]+")]
    Conclusion,
}

/// The first arrow that is in no parentheses.
pub fn arrow(text: &str) -> Option<Range<usize>> {
    let mut depth = 0;
    text.char_indices().find_map(|(at, character)| {
        depth += i64::from(character == '(') - i64::from(character == ')');
        let found = ["===>", "==>", "=>", "-->", "->", "→", "⇒", "⟹"]
            .into_iter()
            .find(|arrow| text[at..].starts_with(arrow));
        found.filter(|_| depth <= 0).map(|arrow| at..at + arrow.len())
    })
}

/// The name, its indices and what follows. Several words before a colon are joined by hyphens.
pub fn split_name(text: &str) -> (String, Vec<i64>, &str) {
    let in_name = |c: char| c.is_alphanumeric() || "-_".contains(c);
    let word = text.find(|c| !in_name(c)).unwrap_or(text.len());
    let words = text.find(|c| !in_name(c) && c != ' ').unwrap_or(text.len());
    let is_plain = !text[word..words].contains(|c: char| c.is_ascii_digit());
    let (name, rest) = text.split_at(if is_plain && text[words..].starts_with([':', '[', '=']) {
        words
    } else {
        word
    });
    let indexed =
        rest.strip_prefix('[').and_then(|rest| rest.split_once(']')).and_then(|(list, rest)| {
            Some((
                list.split(',').map(|index| index.trim().parse().ok()).collect::<Option<_>>()?,
                rest,
            ))
        });
    let (indices, rest) = indexed.unwrap_or((Vec::new(), rest));
    (name.split_whitespace().collect::<Vec<_>>().join("-"), indices, rest)
}

/// The conclusions with which a text begins, and the rest of it, which may only be a remark.
pub fn conclusions<'t>(board: &Board, text: &'t str) -> Result<(Vec<Claim>, &'t str), String> {
    let unreadable =
        || format!("cannot read `{}` as conclusions such as `r4c5≠6` or `r4c5=6`", text.trim());
    let (mut found, mut end) = (Vec::new(), 0);
    for (_, range) in ConclusionToken::lexer(text).spanned().take_while(|(token, _)| token.is_ok())
    {
        let parts: Vec<&str> = text[range.clone()]
            .split(|c: char| c.is_whitespace() || "=≠<>!/".contains(c))
            .collect();
        let (cells, numbers) = board
            .read_place(parts[0])
            .zip(board.read_coordinates(parts[parts.len() - 1]))
            .ok_or_else(unreadable)?;
        let each = |mask: u32| {
            crate::board::ones(mask.into()).map(|bit| 1 << bit).chain((mask == 0).then_some(0))
        };
        let asserts = !text[range.clone()].contains(['≠', '<', '!', '/']);
        for (row, column) in
            each(cells.row).flat_map(|row| each(cells.column).map(move |column| (row, column)))
        {
            found.extend(
                each(numbers.number)
                    .map(|number| (asserts, Place { number, row, column, ..cells })),
            );
        }
        end = range.end;
    }
    let rest = &text[end..];
    if rest.starts_with(char::is_alphanumeric)
        || rest.contains(['=', '≠', '<'])
        || names_a_cell(rest)
    {
        return Err(unreadable());
    }
    Ok((found, rest))
}

/// Whether something like `r4c5` stands anywhere in a text.
pub fn names_a_cell(text: &str) -> bool {
    text.as_bytes()
        .windows(4)
        .any(|four| matches!(four, [b'r' | b'R', b'0'..=b'9', b'c' | b'C', b'0'..=b'9']))
}

pub fn read(board: &Board, text: &str) -> Result<Written, String> {
    let arrow = arrow(text).ok_or("this step has no `==>` before its conclusions")?;
    let (conclusions, rest) = conclusions(board, &text[arrow.end..])?;
    let &(_, first) =
        conclusions.first().ok_or("this step has no conclusion such as `r4c5≠6` or `r4c5=6`")?;
    let before = super::names::modernised(text[..arrow.start].trim(), first);
    let (name, indices, pattern) = split_name(&before);
    Ok(Written {
        name,
        indices,
        segments: segments(board, pattern)?,
        conclusions,
        rest: rest.to_owned(),
    })
}

fn segments(board: &Board, pattern: &str) -> Result<Vec<Vec<Link>>, String> {
    let mut reader = Reader::default();
    let mut lexer = Token::lexer(pattern);
    let (mut segments, mut links, mut start, mut last_end) = (Vec::new(), Vec::new(), 0, 0);
    while let Some(token) = lexer.next() {
        let span = lexer.span();
        if reader.braces.is_none() && span.start > last_end && token != Ok(Token::Open) {
            reader.close_cluster();
        }
        match (token, &mut reader.braces) {
            (Ok(Token::Word), Some(items))
                if let Some(place) = board
                    .read_coordinates(lexer.slice())
                    .or_else(|| board.read_place(lexer.slice())) =>
            {
                items.push(Some(place))
            }
            (Ok(Token::Dot), Some(items)) => items.push(None),
            (Ok(Token::Extra), Some(_)) => {}
            (Ok(Token::Close), Some(_)) => reader.attached.extend(reader.braces.take()),
            (Ok(Token::Word), None) if let Some(place) = board.read_place(lexer.slice()) => {
                reader.head = reader.head.and(place)
            }
            (Ok(Token::Open), None) => reader.braces = Some(Vec::new()),
            (Ok(Token::Word), None) if !lexer.slice().contains(char::is_numeric) => {}
            (Ok(Token::OpenStep), None) => {
                let inner = enclosed(lexer.remainder()).ok_or("a `(` is never closed")?;
                reader.link.inner = Some(inner.to_owned());
                lexer.bump(inner.len() + 1);
            }
            (Ok(separator @ (Token::Dash | Token::Bar)), None) => {
                links.extend(std::mem::take(&mut reader).into_link(&pattern[start..span.start]));
                start = span.end;
                segments.extend((separator == Token::Bar).then(|| std::mem::take(&mut links)));
            }
            _ => {
                return Err(format!(
                    "cannot read the pattern at `{}`",
                    pattern[span.start..].chars().take(20).collect::<String>()
                ));
            }
        }
        last_end = lexer.span().end;
    }
    if reader.braces.is_some() {
        return Err("a `{` is never closed".to_owned());
    }
    links.extend(reader.into_link(&pattern[start..]));
    segments.push(links);
    Ok(segments)
}

/// What comes before the `)` that closes a `(` just passed.
fn enclosed(text: &str) -> Option<&str> {
    let mut depth = 1;
    let is_end = |character| {
        depth += i64::from(character == '(') - i64::from(character == ')');
        depth == 0
    };
    text.find(is_end).map(|end| &text[..end])
}

/// Gathers one link. Coordinates may stand before, between or after the braces that they belong to.
#[derive(Default)]
struct Reader {
    link: Link,
    head: Place,
    attached: Vec<Vec<Option<Place>>>,
    braces: Option<Vec<Option<Place>>>,
}

impl Reader {
    fn close_cluster(&mut self) {
        let head = std::mem::take(&mut self.head);
        if head != Place::default() {
            self.link.groups.push(Group { items: vec![Some(head)], head: None });
        }
        self.link
            .groups
            .extend(self.attached.drain(..).map(|items| Group { items, head: Some(head) }));
    }

    fn into_link(mut self, text: &str) -> Option<Link> {
        self.close_cluster();
        let link = Link { text: text.trim_matches([' ', ':']).to_owned(), ..self.link };
        (link.inner.is_some() || !link.groups.is_empty()).then_some(link)
    }
}
