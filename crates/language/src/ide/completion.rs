//! The words that may be meant at a place. The item there seldom parses, so its tokens must do.

use super::{Analysis, Class, Description, vocabulary};
use crate::check::Referent;
use crate::syntax::{Token, into_items};
use logos::Logos;
use std::collections::HashSet;
use std::ops::Range;

pub struct Completion {
    pub word: String,
    pub class: Class,
    pub description: Description,
}

impl Analysis {
    /// What a completion would replace, and the choices.
    pub fn completions(&self, position: usize) -> (Range<usize>, Vec<Completion>) {
        let (text, program) = (self.text(), &self.checker.program);
        let start = text[..position]
            .trim_end_matches(|c: char| c.is_alphanumeric() || "-_".contains(c))
            .len();
        let items = into_items(text, self.file);
        let item = items
            .iter()
            .rfind(|item| item.span.start <= start)
            .map_or(0..0, |item| item.span.start..item.span.end.max(position));
        let tokens: Vec<_> = Token::lexer(&text[item.clone()]).spanned().collect();
        let words = tokens.iter().filter(|(token, range)| {
            *token == Ok(Token::Word) && item.start + range.start != start
        });
        let words: Vec<&str> = words.map(|(_, range)| &text[item.clone()][range.clone()]).collect();
        let line = text[..start].rsplit('\n').next().unwrap_or_default();

        let plain = |word: &str, class, doc: &str| Completion {
            word: word.to_owned(),
            class,
            description: Description { declaration: None, doc: doc.to_owned() },
        };
        let defined = |(span, referent): (_, Referent)| Completion {
            word: program.sources.slice(span).to_owned(),
            class: Class::of(&referent),
            description: self.describe(span, &referent),
        };
        let listed = || {
            self.checker
                .visible()
                .into_iter()
                .map(|listed| (program.listed_name(listed).span, Referent::Listed(listed)))
        };
        let mut all: Vec<Completion> =
            vocabulary::after(line).map(|(word, class, doc)| plain(word, class, doc)).collect();
        match line.trim_end().chars().next_back() {
            _ if line.contains("//") => all.clear(),
            Some('@') => {}
            Some('.') => {
                let fields = program.chains.iter().flat_map(|chain| &chain.fields);
                all.extend(
                    fields.map(|field| plain(&field.name, Class::Field, "A field of a step.")),
                );
            }
            Some(':') if !line.trim_start().starts_with("end") => {
                all.retain(|choice| choice.class == Class::Sort)
            }
            _ if words.contains(&"theory") => all = listed().map(defined).collect(),
            _ => {
                let names_rules = line.contains("expect")
                    || line.starts_with("rule") && line.contains(" =") && !line.contains('{');
                all.extend(listed().filter(|_| names_rules).map(defined));
                all.extend(self.checker.visible_definitions().into_iter().map(defined));
                let own = words.iter().filter(|word| word.starts_with(char::is_alphabetic));
                all.extend(own.map(|word| plain(word, Class::Variable, "")));
            }
        }
        let mut seen = HashSet::new();
        all.retain(|choice| seen.insert(choice.word.clone()));
        (start..position, all)
    }
}
