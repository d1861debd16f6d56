//! What an editor wants to know about a rule file. Positions are offsets in bytes.

mod completion;
mod excerpt;
mod highlight;
pub mod vocabulary;

pub use excerpt::library_excerpt;

use crate::check::{Checker, Files, Mention, Referent};
use crate::logic::Listed;
use crate::syntax::{FileId, Span, Token};
use logos::Logos;
use std::ops::Range;
use std::path::Path;

/// What a word is, for its colour or its icon.
#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Keyword,
    Sort,
    Predicate,
    Chain,
    Rule,
    Theory,
    Variable,
    Field,
    Attribute,
    Comment,
    Text,
    Numeral,
    Operator,
}

impl Class {
    fn of(referent: &Referent) -> Class {
        match referent {
            Referent::Variable(_) => Class::Variable,
            Referent::Field(_) => Class::Field,
            Referent::Predicate => Class::Predicate,
            Referent::Chain => Class::Chain,
            Referent::Listed(Listed::Rule(_)) => Class::Rule,
            Referent::Listed(Listed::Theory(_)) | Referent::Kind => Class::Theory,
        }
    }
}

/// A checked file, with whatever mistakes it has.
pub struct Analysis {
    pub checker: Checker,
    pub file: FileId,
    /// Those in the file, in order.
    mentions: Vec<Mention>,
}

pub struct Description {
    /// In the language itself.
    pub declaration: Option<String>,
    pub doc: String,
}

impl Analysis {
    /// The checker must be one [for editing](Checker::for_editing).
    pub fn of(mut checker: Checker, path: &Path, files: &dyn Files) -> Result<Analysis, String> {
        let file = checker.program.sources.next_file();
        checker.load(path, files)?;
        let mut mentions = checker.mentions();
        mentions.retain(|mention| mention.span.file == file);
        mentions.dedup_by_key(|mention| mention.span);
        Ok(Analysis { checker, file, mentions })
    }

    pub fn text(&self) -> &str {
        self.checker.program.sources.text(self.file)
    }

    /// The word that the position is in, or at the end of.
    fn word_at(&self, position: usize) -> Option<Range<usize>> {
        let tokens = Token::lexer(self.text()).spanned();
        let mut words =
            tokens.filter(|(token, _)| *token == Ok(Token::Word)).map(|(_, range)| range);
        words.find(|word| position <= word.end).filter(|word| word.start <= position)
    }

    fn mention_at(&self, start: usize) -> Option<&Mention> {
        let found = self.mentions.binary_search_by_key(&start, |mention| mention.span.start);
        found.ok().map(|index| &self.mentions[index])
    }

    pub fn definition(&self, position: usize) -> Option<Span> {
        Some(self.meaning_of(self.word_at(position)?)?.0)
    }

    /// An item that does not parse has no mentions, so there the spelling must do.
    fn meaning_of(&self, word: Range<usize>) -> Option<(Span, Referent)> {
        if let Some(mention) = self.mention_at(word.start) {
            return Some((mention.declared, mention.referent.clone()));
        }
        let (is_called, sources) =
            (self.text()[word.end..].starts_with(['(', '[']), &self.checker.program.sources);
        let mut known = self.checker.visible_definitions().into_iter();
        known.find(|(span, _)| is_called && sources.slice(*span) == &self.text()[word.clone()])
    }

    pub fn hover(&self, position: usize) -> Option<(Range<usize>, Description)> {
        let (word, text) = (self.word_at(position)?, self.text());
        let description = match self.meaning_of(word.clone()) {
            Some((declared, referent)) => self.describe(declared, &referent),
            None => {
                let mut known = vocabulary::after(&text[..word.start]);
                let (.., meaning) = known.find(|(own, ..)| *own == &text[word.clone()])?;
                Description { declaration: None, doc: meaning.to_owned() }
            }
        };
        Some((word, description))
    }

    fn describe(&self, declared: Span, referent: &Referent) -> Description {
        let program = &self.checker.program;
        let (before, rest) = program.sources.text(declared.file).split_at(declared.start);
        if let Referent::Variable(sort) | Referent::Field(sort) = referent {
            let declaration = Some(format!("{}: {sort}", program.sources.slice(declared)));
            return Description { declaration, doc: String::new() };
        }
        let keyword = before.split_whitespace().next_back().unwrap_or_default();
        let mut depth = 0;
        let header = rest.split(|c| {
            depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
            depth == 0 && "{\r\n".contains(c)
        });
        let header = header.take(1).flat_map(str::split_whitespace).take(200);
        let doc = match referent {
            Referent::Listed(Listed::Rule(rule)) => program[*rule].doc.to_string(),
            _ => doc_above(before),
        };
        Description {
            declaration: Some([keyword].into_iter().chain(header).collect::<Vec<_>>().join(" ")),
            doc,
        }
    }
}

/// The doc comment of the declaration in whose first line a text ends.
fn doc_above(text: &str) -> String {
    let above = text.lines().rev().skip(1).map(str::trim).skip_while(|line| line.starts_with('@'));
    let mut lines: Vec<&str> =
        above.map_while(|line| line.strip_prefix("///")).map(str::trim).collect();
    lines.reverse();
    lines.join("\n")
}
