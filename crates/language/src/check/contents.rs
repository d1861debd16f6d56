//! The table of contents of a library: where each item stands, found without parsing any.
//!
//! In a file that `fmt` has laid out, the only lines that begin with a letter are those that
//! declare an item. Its doc comment and its attributes begin their lines too.

use super::library::Part;
use crate::syntax::{FileId, Span};
use memchr::memchr_iter;
use std::collections::HashMap;

/// By name.
#[derive(Clone, Default)]
pub struct Contents(HashMap<&'static str, Vec<Item>>);

#[derive(Clone)]
struct Item {
    keyword: &'static str,
    /// From its doc comment up to the next item.
    place: Span,
}

impl Contents {
    pub fn add_file(&mut self, file: FileId, text: &'static str) {
        let mut declared: Vec<(usize, &str)> = Vec::new();
        // Where the next item's doc comment or attributes start, if they have.
        let mut opening = None;
        for line in [0].into_iter().chain(memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1)) {
            match text.as_bytes()[line..] {
                [b'a'..=b'z', ..] => declared.push((opening.take().unwrap_or(line), &text[line..])),
                [b'@', ..] | [b'/', b'/', b'/', ..] => opening = opening.or(Some(line)),
                _ => {}
            }
        }
        let mut end = text.len();
        for (start, rest) in declared.into_iter().rev() {
            let (keyword, name) = declaration(rest);
            let place = Span { file, start, end: std::mem::replace(&mut end, start) };
            self.0.entry(name).or_default().push(Item { keyword, place });
        }
    }

    pub fn has(&self, part: Part) -> bool {
        match part {
            Part::Named(name) => self.0.contains_key(name),
            Part::Every(keyword) => self.names(&[keyword]).next().is_some(),
            Part::Whole => !self.0.is_empty(),
        }
    }

    /// Takes these items out, with their namesakes, and says where they stand.
    pub fn take(&mut self, part: Part) -> Vec<Span> {
        let items: Vec<Item> = match part {
            Part::Named(name) => self.0.remove(name).unwrap_or_default(),
            Part::Every(keyword) => {
                let taken = self.0.extract_if(|_, items| is_among(items, &[keyword]));
                taken.flat_map(|(_, items)| items).collect()
            }
            Part::Whole => self.0.drain().flat_map(|(_, items)| items).collect(),
        };
        items.into_iter().map(|item| item.place).collect()
    }

    /// The items that this keyword declares, each with its name, in no order.
    pub fn places<'a>(&'a self, keyword: &'a str) -> impl Iterator<Item = (Span, &'a str)> {
        let all = self.0.iter().flat_map(|(name, items)| items.iter().map(move |own| (own, *name)));
        all.filter(move |(item, _)| item.keyword == keyword).map(|(item, name)| (item.place, name))
    }

    /// Those that these keywords declare, in no order.
    pub fn names<'a>(&'a self, keywords: &'a [&str]) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(|(_, items)| is_among(items, keywords)).map(|(name, _)| *name)
    }
}

fn is_among(items: &[Item], keywords: &[&str]) -> bool {
    items.iter().any(|item| keywords.contains(&item.keyword))
}

/// The keyword and the name at the start of a text. A test's name is the first word of its title,
/// with the opening quote, so that no word of a rule reaches it.
fn declaration(text: &str) -> (&str, &str) {
    let text = text.strip_prefix("inductive ").unwrap_or(text);
    let (keyword, rest) = text.split_once(' ').unwrap_or((text, ""));
    (keyword, rest.split([' ', '(', '[', '\r', '\n']).next().unwrap_or(rest).trim_end_matches('"'))
}
