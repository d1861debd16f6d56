//! What each file defines, and how a name is looked up through the files in scope.

use super::Checker;
use super::library::LIBRARY;
use crate::logic::{ChainId, ClueTypeId, KindId, Listed, PredicateId, RuleId, Type};
use crate::syntax::ast::Name;
use crate::syntax::{Code, Diagnostic, Span};
use std::collections::{HashMap, HashSet};

const MAX_SUGGESTIONS: usize = 500;
const SPELLING: &str = "check the spelling, or declare it";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModuleId(pub usize);

/// The names of one file. Rules and theories share one table; predicates and chains another.
#[derive(Clone, Default)]
pub struct Module {
    /// Where names are looked up: itself first, the library last.
    pub scope: Vec<ModuleId>,
    pub predicates: HashMap<String, Vec<PredicateId>>,
    pub chains: HashMap<String, ChainId>,
    pub kinds: HashMap<String, KindId>,
    pub clue_types: Vec<ClueTypeId>,
    /// The lemmas, as sorts. They are also listed, as rules are.
    pub lemmas: HashMap<String, (RuleId, Span)>,
    pub listed: HashMap<String, (Listed, Span)>,
    /// The doc comment and the text of each predicate.
    pub predicate_sources: HashMap<String, Vec<(String, Span)>>,
    pub rules: Vec<RuleId>,
    pub tests: std::ops::Range<usize>,
    /// Names of items that did not parse.
    pub broken: HashSet<String>,
}

/// What a call must pass.
#[derive(Clone, PartialEq)]
pub struct CallForm {
    pub indices: usize,
    /// `None` where the declaration was in error.
    pub parameters: Vec<Option<Type>>,
}

impl Checker {
    /// The scope in which a module, and all that it sees, shadows `below`.
    pub(super) fn layered(&self, module: ModuleId, mut below: Vec<ModuleId>) -> Vec<ModuleId> {
        let mut scope = self.modules[module.0].scope.clone();
        scope.retain(|layer| *layer == module || !below.contains(layer));
        below.retain(|layer| *layer != module);
        scope.append(&mut below);
        scope
    }

    pub(super) fn command_line_scope(&self) -> Vec<ModuleId> {
        self.loaded.iter().fold(vec![LIBRARY], |below, &module| self.layered(module, below))
    }

    pub(super) fn layers<'a>(&'a self, scope: &[ModuleId]) -> impl Iterator<Item = &'a Module> {
        scope.iter().map(|module| &self.modules[module.0])
    }

    /// `Err(None)` if the name is that of an item whose mistake has been reported already.
    pub(super) fn find_listed(
        &self,
        scope: &[ModuleId],
        name: &Name,
    ) -> Result<Listed, Option<Box<Diagnostic>>> {
        for layer in self.layers(scope) {
            if let Some(&(listed, declared)) = layer.listed.get(&name.text) {
                self.mention(name.span, declared, || super::Referent::Listed(listed));
                return Ok(listed);
            } else if layer.broken.contains(&name.text) {
                return Err(None);
            }
        }
        let known = self.layers(scope).flat_map(|layer| layer.listed.keys().map(String::as_str));
        let known = known.chain(self.unreached.names(&["rule", "lemma", "theory", "scale"]));
        let mut diagnostic = unknown("rule or theory", name, self.to_suggest(known));
        if diagnostic.help.as_deref() == Some(SPELLING) {
            diagnostic = diagnostic.help(
                "`sudolog list` shows the library's names; load your own with `use` or --rules \
                 FILE",
            );
        }
        if self.find_chain(scope, &name.text).is_some() {
            diagnostic = diagnostic.help(format!(
                "`{0}` is a chain, which needs a rule: `rule {0}[k in 1..](z: Label) {{ open(z) \
                 and {0}[k](z) => not candidate(z) }}`",
                name.text
            ));
        }
        Err(Some(Box::new(diagnostic)))
    }

    /// The chain of that name, unless a nearer predicate shadows it.
    pub(super) fn find_chain(&self, scope: &[ModuleId], name: &str) -> Option<ChainId> {
        let mentions = |layer: &&Module| {
            layer.chains.contains_key(name)
                || layer.predicates.contains_key(name)
                || layer.broken.contains(name)
        };
        self.layers(scope).find(mentions)?.chains.get(name).copied()
    }

    /// The names among which to look for a suggestion. In the end there are none, since a file
    /// full of unknown names would take quadratic time.
    pub(super) fn to_suggest<'a>(
        &self,
        known: impl Iterator<Item = &'a str>,
    ) -> impl Iterator<Item = &'a str> {
        let count = self.suggestions.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        known.take(if count < MAX_SUGGESTIONS { usize::MAX } else { 0 })
    }

    pub(super) fn is_broken(&self, scope: &[ModuleId], name: &str) -> bool {
        self.layers(scope).any(|layer| layer.broken.contains(name))
    }
}

pub fn unknown<'a>(
    what: &str,
    name: &Name,
    known: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    let message = format!("there is no {what} named `{}`", name.text);
    let help = match nearest(&name.text, known) {
        Some(near) => format!("did you mean `{near}`?"),
        None => SPELLING.to_owned(),
    };
    Diagnostic::new(Code::UnknownName, name.span, message).help(help)
}

pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let tolerance = (name.chars().count() / 3).clamp(usize::from(name.len() > 1), 4);
    let distance = |other: &str| {
        let other = other.to_lowercase();
        let close = other.len().abs_diff(name.len()) <= 2 * tolerance && name.len() < 100;
        let edits = if close { strsim::osa_distance(&name, &other) } else { usize::MAX };
        if name.len() > 3 && other.starts_with(&name) { edits.min(tolerance) } else { edits }
    };
    let letters = |text: &str| text.to_lowercase().replace('-', "");
    let scored = known
        .into_iter()
        .map(|other| (if letters(other) == letters(&name) { 0 } else { distance(other) }, other));
    scored.min().filter(|&(distance, _)| distance <= tolerance).map(|(_, other)| other)
}

pub fn duplicate(name: &Name, first: Span) -> Diagnostic {
    Diagnostic::new(Code::DuplicateName, name.span, format!("`{}` is declared twice", name.text))
        .label("declared again here")
        .related(first, "first declared here")
        .help("rename one of them")
}
