//! An XML document, as nodes. An element's attributes, text and children are its members.

use super::{Break, Content, MAX_DEPTH, Node, Parsed};
use crate::input::place_in;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};

/// After so many, the rest is not read: each may have cost a search to the end.
const MAX_BREAKS: usize = 100;

/// Whether a line may start a document.
pub fn opens(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('<') else { return false };
    is_declared(line) || rest.starts_with(char::is_alphabetic) && line.ends_with('>')
}

/// Whether a text is XML beyond doubt.
pub fn is_declared(text: &str) -> bool {
    ["<?xml", "<opensudoku"].iter().any(|start| text.trim_start().starts_with(start))
}

struct Element {
    name: String,
    start: usize,
    members: Vec<Node>,
}

struct Tree<'a> {
    text: &'a str,
    /// The elements that are not closed yet, the innermost last.
    open: Vec<Element>,
    parsed: Parsed,
}

pub fn parse(text: &str) -> Parsed {
    let parsed = Parsed { length: text.len(), ..Parsed::default() };
    let mut tree = Tree { text, open: Vec::new(), parsed };
    let mut start = 0;
    while let Err((offset, reason)) = tree.read_from(start) {
        tree.add_break(offset, &reason);
        let after = text.ceil_char_boundary(offset.max(start) + 1);
        start = text[after..].find('<').map_or(text.len(), |tag| after + tag);
        if tree.parsed.breaks.len() == MAX_BREAKS {
            tree.add_break(start, "there are too many mistakes, so the rest is not read");
            break;
        }
    }
    if let (Some(element), []) = (tree.open.last(), &tree.parsed.breaks[..]) {
        let reason = format!("it ends before `<{}>` is closed", element.name);
        tree.add_break(text.trim_end().len(), &reason);
    }
    while !tree.open.is_empty() {
        tree.close(text.len());
    }
    tree.parsed
}

impl Tree<'_> {
    fn add_break(&mut self, offset: usize, reason: &str) {
        let message = format!("the XML is broken: {reason}");
        self.parsed.breaks.push(Break { offset, message, is_loss: true });
    }

    /// Reads to the end, or fails with the offset of a mistake and its reason.
    fn read_from(&mut self, start: usize) -> Result<(), (usize, String)> {
        let mut reader = Reader::from_str(&self.text[start..]);
        // A reader that starts after a mistake has not seen the tags before it.
        reader.config_mut().check_end_names = false;
        reader.config_mut().allow_unmatched_ends = true;
        reader.config_mut().allow_dangling_amp = true;
        loop {
            let from = start + reader.buffer_position() as usize;
            let event = reader.read_event().map_err(|error| (from, error.to_string()))?;
            let to = start + reader.buffer_position() as usize;
            match event {
                Event::Start(tag) => self.open(&tag, from).map_err(|reason| (from, reason))?,
                Event::Empty(tag) => {
                    self.open(&tag, from).map_err(|reason| (from, reason))?;
                    self.close(to);
                }
                Event::End(tag) => {
                    let name = tag.local_name();
                    let index = self.open.iter().rposition(|own| own.name == name.as_ref());
                    while index.is_some_and(|index| index < self.open.len()) {
                        self.close(to);
                    }
                }
                Event::Text(text) => self.add_text(&text),
                Event::CData(text) => self.add_text(&text),
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    fn open(&mut self, tag: &BytesStart, start: usize) -> Result<(), String> {
        if self.open.len() == MAX_DEPTH {
            return Err(format!("elements are nested more than {MAX_DEPTH} deep"));
        }
        let mut members = Vec::new();
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|_| "an attribute lacks its `=` or a quote")?;
            let written = &*attribute.value;
            // A lost quote makes one value of all up to the next tag.
            if written.contains('<') && written.contains('>') {
                return Err("an attribute lacks a quote".to_owned());
            }
            let value = escape::unescape(written).unwrap_or(written.into());
            members.push(Node {
                name: attribute.key.local_name().as_ref().to_owned(),
                place: place_in(self.text, written),
                content: Content::Text(value.into_owned()),
            });
        }
        self.open.push(Element { name: tag.local_name().as_ref().to_owned(), start, members });
        Ok(())
    }

    /// `text` is a part of the document.
    fn add_text(&mut self, text: &str) {
        let text = text.trim();
        if !text.is_empty() {
            let name = self.open.last().map(|element| element.name.clone()).unwrap_or_default();
            let place = place_in(self.text, text);
            self.add(Node { name, place, content: Content::Text(text.to_owned()) });
        }
    }

    fn close(&mut self, end: usize) {
        let Some(Element { name, start, mut members }) = self.open.pop() else { return };
        let place = start..end;
        let node = match &members[..] {
            [] => Node { name, place, content: Content::Text(String::new()) },
            [only] if only.name == name => members.remove(0),
            [first, _, ..] if members.iter().all(|member| member.name == first.name) => {
                Node { name, place, content: Content::List(members) }
            }
            _ => Node { name, place, content: Content::Object(members) },
        };
        self.add(node);
    }

    fn add(&mut self, node: Node) {
        match self.open.last_mut() {
            Some(parent) => parent.members.push(node),
            None => self.parsed.nodes.push(node),
        }
    }
}
