//! A series of JSON values, as nodes.
//!
//! A list or an object that is broken, or too large to hold, is entered: its members are then
//! parsed one by one, as if they stood alone. So one bad entry does not lose the others.

use super::{Break, Content, MAX_DEPTH, Node, Parsed, entries};
use crate::input::{line, place_in};
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

/// A larger value is entered rather than held.
const MAX_VALUE_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Parser {
    /// How many lists and objects were entered and have not been closed.
    open: usize,
    /// Whether one was entered for its size, so that `serde_json` will not see how it ends.
    is_unchecked: bool,
    /// While inside such a value that holds solutions: how many values were open around it.
    solutions_depth: Option<usize>,
}

/// Whether a line starts a list or an object, rather than a label such as `[12]`.
pub fn opens(line: &str) -> bool {
    if !line.starts_with(['[', '{']) {
        return false;
    }
    let inside = line.trim_start_matches(['[', '{', ' ', '\t']);
    let is_json = || serde_json::from_str::<IgnoredAny>(line).err().is_none_or(|own| own.is_eof());
    inside.starts_with('"') || is_json()
}

/// Whether a text only opens a few lists.
pub fn is_bare_list(text: &str) -> bool {
    text.len() < 2 * MAX_DEPTH && text.chars().all(|c| c == '[' || c.is_whitespace())
}

impl Parser {
    /// Whether a line belongs to a value that was entered.
    pub fn goes_on_with(&self, line: &str) -> bool {
        self.open > 0 && line.starts_with(['"', ',', '[', ']', '{', '}'])
    }

    /// Stops before a value that is incomplete, unless the input has ended.
    pub fn parse(&mut self, text: &str, is_end: bool) -> Parsed {
        let mut parsed = Parsed::default();
        let mut name = None;
        let mut at = 0;
        // How many values around the latest break were entered.
        let mut depth = 0;
        loop {
            at = self.skip_punctuation(text, at);
            if name.is_none() {
                parsed.length = at;
            }
            let rest = &text[at..];
            let mut values = serde_json::Deserializer::from_str(rest).into_iter::<&RawValue>();
            let error = match values.next() {
                None => break,
                Some(Err(error)) => error,
                Some(Ok(value)) => {
                    let node = node(name.take().unwrap_or_default(), value, text, 0);
                    at = node.place.end;
                    match node.content {
                        Content::Text(key) if text[at..].trim_start().starts_with(':') => {
                            name = Some(key);
                        }
                        _ if self.solutions_depth.is_some() => {}
                        _ => parsed.nodes.push(node),
                    }
                    continue;
                }
            };
            let is_container = rest.starts_with(['[', '{']);
            let offset = at + offset_of(&error, rest);
            if error.is_eof() && !is_end {
                if rest.len() < MAX_VALUE_BYTES {
                    break;
                }
                self.is_unchecked = true;
                if name.as_deref().is_some_and(entries::names_solution) {
                    self.solutions_depth.get_or_insert(self.open);
                }
            } else {
                let skipped = if is_container { "" } else { junk(rest) };
                let is_loss = error.is_eof() || line::has_many_cells(skipped);
                parsed.add_break(text, offset, &error, is_loss);
            }
            name = None;
            depth =
                if parsed.breaks.last().is_some_and(|last| last.offset < at) { 0 } else { depth };
            if !is_container {
                at += junk(rest).len();
            } else if depth < MAX_DEPTH {
                (at, depth, self.open) = (at + 1, depth + 1, self.open + 1);
            } else {
                at = text.ceil_char_boundary(offset + 1);
            }
        }
        if is_end {
            if self.is_unchecked && self.open > 0 && parsed.breaks.is_empty() {
                let message = "the JSON breaks off before its end".to_owned();
                parsed.breaks.push(Break { offset: text.len(), message, is_loss: true });
            }
            (*self, parsed.length) = (Parser::default(), text.len());
        }
        parsed
    }

    /// Passes over what stands between the members of a value that was entered.
    fn skip_punctuation(&mut self, text: &str, at: usize) -> usize {
        let rest = text[at..].trim_start_matches(|c: char| c.is_whitespace() || ",:]}".contains(c));
        let end = text.len() - rest.len();
        self.open = self.open.saturating_sub(text[at..end].matches([']', '}']).count());
        self.solutions_depth.take_if(|depth| self.open <= *depth);
        end
    }
}

impl Parsed {
    /// Records a mistake, once for each line. Every value around it fails at the same place.
    fn add_break(&mut self, text: &str, offset: usize, error: &serde_json::Error, is_loss: bool) {
        const NEARBY: usize = 1 << 10;
        if let Some(last) = self.breaks.last_mut() {
            let between = &text[last.offset.min(offset)..last.offset.max(offset)];
            if between.len() < NEARBY && !between.contains('\n') {
                last.is_loss |= is_loss;
                last.offset = last.offset.max(offset);
                return;
            }
        }
        let reason = error.to_string();
        let message = match reason.split(" at line ").next().unwrap_or(&reason) {
            _ if error.is_eof() => "the JSON breaks off before its end".to_owned(),
            reason if reason.starts_with("control character") => {
                "the JSON has a string that is not closed on its line".to_owned()
            }
            reason => format!("the JSON is broken: {reason}"),
        };
        self.breaks.push(Break { offset, message, is_loss });
    }
}

/// The start of a text that is no value, up to where the next value may start. It is never empty.
fn junk(text: &str) -> &str {
    let first = text.ceil_char_boundary(1);
    let ends: &[char] = if text.starts_with('"') { &['\n'] } else { &['\n', ',', '{', '['] };
    text[first..].find(ends).map_or(text, |end| &text[..first + end])
}

/// Where in a text the parser gave up.
fn offset_of(error: &serde_json::Error, text: &str) -> usize {
    let earlier_lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = earlier_lines.map(str::len).sum::<usize>() + error.column();
    text.floor_char_boundary(offset.min(text.trim_end().len()).saturating_sub(1))
}

fn node(name: String, value: &RawValue, document: &str, depth: usize) -> Node {
    let text = value.get();
    let child = |(name, value)| node(name, value, document, depth + 1);
    let content = match text.as_bytes()[0] {
        b'"' => serde_json::from_str(text).map(Content::Text),
        b'[' if depth < MAX_DEPTH => serde_json::from_str::<Vec<&RawValue>>(text).map(|items| {
            Content::List(items.into_iter().map(|item| child((String::new(), item))).collect())
        }),
        b'{' if depth < MAX_DEPTH => serde_json::from_str(text)
            .map(|Members(members)| Content::Object(members.into_iter().map(child).collect())),
        _ => Ok(Content::Literal(text.to_owned())),
    };
    let content = content.unwrap_or_else(|_| Content::Literal(text.to_owned()));
    Node { name, place: place_in(document, text), content }
}

/// The members of an object, in their order and with any that repeat a name, which a map would
/// drop.
#[derive(Default)]
pub struct Members<'a>(pub Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members::default())
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut object: A) -> Result<Self, A::Error> {
        while let Some(member) = object.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
