//! What an editor wants to know about a rule file. Positions are offsets in bytes.

mod completion;
mod excerpt;
mod highlight;
pub mod vocabulary;

pub use completion::{Completion, Completions};
pub use excerpt::library_excerpt;
pub use highlight::Highlight;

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
            Referent::Clue => Class::Sort,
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

pub struct Hover {
    pub word: Range<usize>,
    pub description: Description,
}

/// What a name stands for.
struct Meaning {
    declared: Span,
    referent: Referent,
}

/// A longer heading of a declaration is cut off.
const MAX_HEADING_WORDS: usize = 200;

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
        for (token, range) in Token::lexer(self.text()).spanned() {
            if range.start > position {
                break;
            }
            if token == Ok(Token::Word) && position <= range.end {
                return Some(range);
            }
        }
        None
    }

    fn mention_at(&self, start: usize) -> Option<&Mention> {
        let index =
            self.mentions.binary_search_by_key(&start, |mention| mention.span.start).ok()?;
        Some(&self.mentions[index])
    }

    /// Whether arguments or indices follow the word.
    fn is_called(&self, word: &Range<usize>) -> bool {
        self.text()[word.end..].starts_with(['(', '['])
    }

    pub fn definition(&self, position: usize) -> Option<Span> {
        let word = self.word_at(position)?;
        Some(self.meaning_of(&word)?.declared)
    }

    fn meaning_of(&self, word: &Range<usize>) -> Option<Meaning> {
        if let Some(mention) = self.mention_at(word.start) {
            return Some(Meaning {
                declared: mention.declared,
                referent: mention.referent.clone(),
            });
        }
        // The checker skips an item that does not parse, so there a call is looked up by name.
        if !self.is_called(word) {
            return None;
        }
        let name = &self.text()[word.clone()];
        let sources = &self.checker.program.sources;
        let mut known = self.checker.visible_definitions().into_iter();
        let (declared, referent) = known.find(|(span, _)| sources.slice(*span) == name)?;
        Some(Meaning { declared, referent })
    }

    pub fn hover(&self, position: usize) -> Option<Hover> {
        let word = self.word_at(position)?;
        let description = match self.meaning_of(&word) {
            Some(meaning) => self.describe(meaning.declared, &meaning.referent),
            None => {
                let (text, signature) = (self.text(), &self.checker.program.signature);
                let built_in =
                    vocabulary::find(signature, &text[..word.start], &text[word.clone()])?;
                Description { declaration: None, doc: built_in.meaning.to_owned() }
            }
        };
        Some(Hover { word, description })
    }

    fn describe(&self, declared: Span, referent: &Referent) -> Description {
        let program = &self.checker.program;
        if let Referent::Variable(sort) | Referent::Field(sort) = referent {
            let declaration = Some(format!("{}: {sort}", program.sources.slice(declared)));
            return Description { declaration, doc: String::new() };
        }
        let (before, from_name) = program.sources.text(declared.file).split_at(declared.start);
        let keyword = before.split_whitespace().next_back().unwrap_or_default();
        let mut words = vec![keyword];
        words.extend(heading(from_name).split_whitespace().take(MAX_HEADING_WORDS));
        let doc = match referent {
            Referent::Listed(Listed::Rule(rule)) => program[*rule].doc.to_string(),
            _ => doc_above(before),
        };
        Description { declaration: Some(words.join(" ")), doc }
    }
}

/// A declaration up to its body or the end of its line. Parameters may span several lines.
fn heading(declaration: &str) -> &str {
    let mut open_brackets = 0;
    for (offset, character) in declaration.char_indices() {
        match character {
            '(' | '[' => open_brackets += 1,
            ')' | ']' => open_brackets -= 1,
            '{' | '\r' | '\n' if open_brackets == 0 => return &declaration[..offset],
            _ => {}
        }
    }
    declaration
}

/// The doc comment of a declaration, given the file's text before the declared name.
fn doc_above(text: &str) -> String {
    let above = text.lines().rev().skip(1).map(str::trim).skip_while(|line| line.starts_with('@'));
    let mut lines: Vec<&str> =
        above.map_while(|line| line.strip_prefix("///")).map(str::trim).collect();
    lines.reverse();
    lines.join("\n")
}
