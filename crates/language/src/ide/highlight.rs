//! Classes for the tokens of a file. Those of an item that does not parse go by their spelling.

use super::{Analysis, Class, vocabulary};
use crate::syntax::Token;
use logos::Logos;
use std::ops::Range;

/// Symbols that stand for keywords, and are coloured like them.
const KEYWORD_SYMBOLS: [&str; 7] = ["∀", "∃", "∧", "∨", "¬", "∈", "∉"];
const OPERATORS: [&str; 5] = ["=>", "⇒", "=", "!=", "≠"];

pub struct Highlight {
    pub range: Range<usize>,
    pub class: Class,
}

impl Analysis {
    pub fn highlights(&self) -> Vec<Highlight> {
        let mut highlights = Vec::new();
        for (token, range) in Token::lexer(self.text()).spanned() {
            let Some(spelling) = self.text().get(range.clone()) else { continue };
            let class = match token {
                Ok(Token::Comment) => Class::Comment,
                Ok(Token::Text) => Class::Text,
                Ok(Token::At) => Class::Attribute,
                Ok(Token::Word) => self.class_of_word(&range),
                Ok(Token::Arrow) => Class::Operator,
                _ if KEYWORD_SYMBOLS.contains(&spelling) => Class::Keyword,
                _ if OPERATORS.contains(&spelling) => Class::Operator,
                _ => continue,
            };
            highlights.push(Highlight { range, class });
        }
        highlights
    }

    fn class_of_word(&self, range: &Range<usize>) -> Class {
        if let Some(mention) = self.mention_at(range.start) {
            return Class::of(&mention.referent);
        }
        let before = &self.text()[..range.start];
        let word = &self.text()[range.clone()];
        match vocabulary::find(&self.checker.program.signature, before, word) {
            Some(built_in) => built_in.class,
            None if word.starts_with(|c: char| c.is_ascii_digit()) => Class::Numeral,
            None if self.is_called(range) => Class::Predicate,
            None if before.ends_with('.') => Class::Field,
            None => Class::Variable,
        }
    }
}
