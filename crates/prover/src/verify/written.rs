//! Reads one step in the nrc notation, `name: pattern ==> conclusions`, and its variants.

use super::conclusions::{Claim, arrow, conclusions};
use super::descriptions;
use super::names::{Heading, Names};
use super::phrases::{self, Phrase};
use logos::Logos;
use sudolog_language::board::{Board, Place};
use sudolog_language::logic::Ground;

#[derive(Clone, Default)]
pub struct Written {
    pub name: String,
    pub indices: Vec<i64>,
    /// The parts between `|` or `/`, each as the links between its dashes.
    pub segments: Vec<Vec<Link>>,
    /// What a step in words names of its pattern, in place of segments.
    pub mentions: Vec<Place>,
    /// The items after `because`, as they are written.
    pub grounds: Vec<String>,
    /// The instances of lemmas that earlier lines have stated.
    pub relations: Vec<Ground>,
    pub conclusions: Vec<Claim>,
    /// The words after those.
    pub rest: String,
}

#[derive(Clone, Default)]
pub struct Link {
    pub text: String,
    pub lists: Vec<PlaceList>,
    /// What stands in parentheses: a whole step, or a contradiction in words.
    pub inner: Option<String>,
}

/// What one pair of braces holds, or a run of coordinates outside any.
#[derive(Clone)]
pub struct PlaceList {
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

pub fn read(board: &Board, names: &Names, text: &str) -> Result<Written, String> {
    let arrow = arrow(text).ok_or(
        "this may be a step, but it has no `==>` before its conclusions, as in `naked-single ==> \
         r3c8=2`; if it is only a remark, begin it with `#`",
    )?;
    let mut written = read_pattern(board, names, text[..arrow.start].trim())?;
    let (conclusions, rest) = conclusions(board, &text[arrow.end..])?;
    if conclusions.is_empty() {
        return Err("this step has no conclusion such as `r4c5≠6` or `r4c5=6`".to_owned());
    }
    (written.conclusions, written.rest) = (conclusions, rest.to_owned());
    Ok(written)
}

/// Reads what stands before the arrow. The name comes first, since a rule that is not known may
/// have any notation.
pub fn read_pattern(board: &Board, names: &Names, text: &str) -> Result<Written, String> {
    let in_words = descriptions::read(board, text)?;
    if let Some(Phrase { name, mentions }) = in_words.or(phrases::read(board, text)?) {
        names.heading(&name).map_err(|name| names.unknown(&name))?;
        return Ok(Written { name, mentions, ..Written::default() });
    }
    let Heading { name, indices, rest } =
        names.heading(text).map_err(|name| names.unknown(&name))?;
    if rest.starts_with("[[") {
        return Err(format!(
            "SudoRules leaves out the inner chains of a `{name}`, which are needed"
        ));
    }
    let (pattern, grounds) = split_grounds(rest);
    Ok(Written {
        name,
        indices,
        segments: segments(board, pattern)?,
        grounds,
        ..Written::default()
    })
}

/// The parts of a text between the separators that stand in no brackets.
pub fn split_outside_brackets<'t>(text: &'t str, separator: &str) -> Vec<&'t str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, character) in text.char_indices() {
        depth += i64::from("([{".contains(character)) - i64::from(")]}".contains(character));
        if depth == 0 && at >= start && text[at..].starts_with(separator) {
            parts.push(text[start..at].trim());
            start = at + separator.len();
        }
    }
    parts.push(text[start..].trim());
    parts
}

fn split_grounds(text: &str) -> (&str, Vec<String>) {
    match split_outside_brackets(text, " because ")[..] {
        [pattern, grounds] => {
            (pattern, split_outside_brackets(grounds, ",").into_iter().map(str::to_owned).collect())
        }
        _ => (text, Vec::new()),
    }
}

impl Written {
    /// The step with `{n2 n6}{c1 c2}` as `{c1 c2}{n2 n6}`, if it has such braces. Solvers differ
    /// in their order, and the coordinates show which is which.
    pub fn with_braces_swapped(&self) -> Option<Written> {
        let (mut swapped, mut is_changed) = (self.clone(), false);
        for link in swapped.segments.iter_mut().flatten() {
            let can_swap = |pair: &[PlaceList]| {
                pair.iter().all(|list| list.head.is_some()) && pair[0].axes() != pair[1].axes()
            };
            if let Some(first) = link.lists.windows(2).position(can_swap) {
                link.lists.swap(first, first + 1);
                is_changed = true;
            }
        }
        is_changed.then_some(swapped)
    }
}

impl PlaceList {
    /// Whether its items give numbers, rows and columns.
    fn axes(&self) -> [bool; 3] {
        let all = self.items.iter().flatten().fold(Place::default(), |all, &item| all.and(item));
        [all.number != 0, all.row != 0, all.column != 0]
    }
}

pub fn segments(board: &Board, pattern: &str) -> Result<Vec<Vec<Link>>, String> {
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
                    .filter(|_| !board.layout.geometry.has_holes)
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
            (Ok(Token::OpenStep), None) if reader.link.inner.is_none() => {
                let inner = enclosed(lexer.remainder()).ok_or("a `(` is never closed")?;
                reader.link.inner = Some(inner.to_owned());
                lexer.bump(inner.len() + 1);
            }
            (Ok(separator @ (Token::Dash | Token::Bar)), None) => {
                links.extend(std::mem::take(&mut reader).into_link(&pattern[start..span.start]));
                start = span.end;
                if separator == Token::Bar {
                    segments.push(std::mem::take(&mut links));
                }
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
            self.link.lists.push(PlaceList { items: vec![Some(head)], head: None });
        }
        self.link
            .lists
            .extend(self.attached.drain(..).map(|items| PlaceList { items, head: Some(head) }));
    }

    fn into_link(mut self, text: &str) -> Option<Link> {
        self.close_cluster();
        let link = Link { text: text.trim_matches([' ', ':']).to_owned(), ..self.link };
        (link.inner.is_some() || !link.lists.is_empty()).then_some(link)
    }
}
