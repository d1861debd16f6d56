//! Classes for the tokens of a file. Those of an item that does not parse go by their spelling.

use super::{Analysis, Class, vocabulary};
use crate::syntax::Token;
use logos::Logos;
use std::ops::Range;

impl Analysis {
    pub fn highlights(&self) -> Vec<(Range<usize>, Class)> {
        let text = self.text();
        let classify = |(token, range): (Result<Token, ()>, Range<usize>)| {
            let word = text.get(range.clone())?;
            let class = match token {
                Ok(Token::Comment) => Class::Comment,
                Ok(Token::Text) => Class::Text,
                Ok(Token::At) => Class::Attribute,
                Ok(Token::Word) => self.class_of_word(range.clone()),
                Ok(Token::Arrow) => Class::Operator,
                _ if ["∀", "∃", "∧", "∨", "¬", "∈", "∉"].contains(&word) => {
                    Class::Keyword
                }
                _ if ["=>", "⇒", "=", "!=", "≠"].contains(&word) => Class::Operator,
                _ => return None,
            };
            Some((range, class))
        };
        Token::lexer(text).spanned().filter_map(classify).collect()
    }

    fn class_of_word(&self, range: Range<usize>) -> Class {
        let (before, word, after) =
            (&self.text()[..range.start], &self.text()[range.clone()], &self.text()[range.end..]);
        if let Some(mention) = self.mention_at(range.start) {
            return Class::of(&mention.referent);
        }
        match vocabulary::after(before).find(|(own, ..)| *own == word) {
            Some((_, class, _)) => class,
            None if word.starts_with(|c: char| c.is_ascii_digit()) => Class::Numeral,
            None if after.starts_with(['(', '[']) => Class::Predicate,
            None if before.ends_with('.') => Class::Field,
            None => Class::Variable,
        }
    }
}
