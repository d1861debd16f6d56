//! Records what each name in the text stands for, when an editor asks.

use super::Checker;
use super::body::{Body, Meaning};
use crate::logic::{Listed, Type};
use crate::syntax::Span;

#[derive(Clone, PartialEq)]
pub enum Referent {
    /// With its sort, in words.
    Variable(String),
    Field(String),
    Predicate,
    Chain,
    Listed(Listed),
    Kind,
    Clue,
}

#[derive(Clone)]
pub struct Mention {
    pub span: Span,
    /// The name in the declaration.
    pub declared: Span,
    pub referent: Referent,
}

impl Checker {
    /// All that were recorded, and each declaration of an item as a mention of itself.
    pub fn mentions(&self) -> Vec<Mention> {
        let (program, own) =
            (&self.program, |span, referent| Mention { span, declared: span, referent });
        let mut all = self
            .mentions
            .as_ref()
            .and_then(|all| Some(all.lock().ok()?.clone()))
            .unwrap_or_default();
        all.extend(program.predicates.iter().map(|item| own(item.name.span, Referent::Predicate)));
        all.extend(program.chains.iter().map(|item| own(item.name.span, Referent::Chain)));
        all.extend(program.kinds.iter().map(|item| own(item.name.span, Referent::Kind)));
        all.extend(program.clue_types.iter().map(|item| own(item.name.span, Referent::Clue)));
        let listed = self.modules.iter().flat_map(|module| module.listed.values());
        all.extend(listed.map(|&(listed, span)| own(span, Referent::Listed(listed))));
        all.sort_by_key(|mention| mention.span);
        all
    }

    pub(super) fn mention(&self, span: Span, declared: Span, referent: impl FnOnce() -> Referent) {
        if let Some(Ok(mut all)) = self.mentions.as_ref().map(|all| all.lock()) {
            all.push(Mention { span, declared, referent: referent() });
        }
    }

    pub(super) fn type_in_words(&self, ty: Type) -> String {
        let signature = &self.program.signature;
        match ty {
            Type::Element(sort) => signature.sort_name(sort).to_owned(),
            Type::Set(sort) => format!("set of {}", signature.sort_name(sort)),
            Type::Index => "index".to_owned(),
            Type::Step(chain, _) => format!("step of {}", self.program[chain].name.text),
            Type::Trail(chain) => format!("steps of {}", self.program[chain].name.text),
        }
    }
}

impl Body<'_> {
    pub fn mention_variable(&self, name: &str, span: Span) {
        let mut names = self.names.iter().rev().take_while(|_| self.checker.mentions.is_some());
        let Some((declared, meaning)) = names.find(|(other, _)| other.text == name) else { return };
        self.checker.mention(span, declared.span, || {
            Referent::Variable(match meaning {
                Meaning::Variable(variable) => {
                    self.checker.type_in_words(self.variables[variable.0].ty)
                }
                Meaning::Alias(typed, _) => {
                    self.describe(typed).trim_start_matches("a ").to_owned()
                }
                Meaning::Unknown => "?".to_owned(),
            })
        });
    }
}
