//! From syntax trees to core formulas: resolves names, checks sorts, and enforces what makes a
//! formula a resolution rule. It goes on after a mistake, so that one run reports them all.

mod account;
mod action;
mod amounts;
mod arithmetic;
mod binders;
mod body;
mod calls;
mod chains;
mod clue_meaning;
mod clues;
mod contents;
mod counts;
mod derived;
mod families;
mod fields;
mod formulas;
mod graph;
mod kind_lines;
mod kinds;
mod lemmas;
mod library;
mod load;
mod mentions;
mod module;
mod names;
mod pattern;
mod previous;
mod recursion;
mod rules;
mod scales;
mod schemes;
mod terms;
mod theories;

pub use library::Part;
pub use load::Files;
pub use mentions::{Mention, Referent};
pub use names::nearest;

use crate::board::Mirror;
use crate::logic::{Count, Entry, KindId, Listed, Program, Rule, RuleBody, RuleId, Test};
use crate::syntax::{self, Diagnostic, FileId};
use body::{Body, Role};
use chains::ChainSource;
use contents::Contents;
use graph::Facts;
use names::{CallForm, Module, ModuleId};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex};

/// The library and the files loaded on top of it.
#[derive(Clone, Default)]
pub struct Checker {
    pub program: Program,
    pub diagnostics: Vec<Diagnostic>,
    /// How many of the first sources are the library's.
    library_files: usize,
    /// The items of the library that have not been checked.
    unreached: Contents,
    modules: Vec<Module>,
    /// The modules named on the command line, in order.
    loaded: Vec<ModuleId>,
    by_path: HashMap<PathBuf, ModuleId>,
    /// By predicate.
    call_forms: Vec<CallForm>,
    predicate_facts: Vec<Facts>,
    /// By chain.
    chain_sources: Vec<ChainSource>,
    /// By rule: where it depends on blocks, if it does.
    block_uses: Vec<Option<syntax::Span>>,
    /// How often all names have been searched for one like an unknown name.
    suggestions: Arc<AtomicUsize>,
    /// `None` unless they are wanted.
    mentions: Option<Arc<Mutex<Vec<Mention>>>>,
}

impl Checker {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The rule that keeps states propagated, which no file can shadow.
    pub fn propagation(&self) -> RuleId {
        match self.library_name("constraint-propagation") {
            Listed::Rule(rule) => rule,
            Listed::Theory(_) => unreachable!("the library defines it as a rule"),
        }
    }

    /// It must have been reached.
    pub fn default_theory(&self) -> Listed {
        self.library_name("default")
    }

    /// The rules that the loaded files define themselves.
    pub fn loaded_rules(&self) -> Vec<RuleId> {
        self.loaded_rules_of(self.loaded.len())
    }

    /// The same for the last so many of those files.
    pub fn loaded_rules_of(&self, files: usize) -> Vec<RuleId> {
        let last = &self.loaded[self.loaded.len().saturating_sub(files)..];
        last.iter().flat_map(|module| self.modules[module.0].rules.clone()).collect()
    }

    /// Resolves a list from the command line, where the loaded files' names win.
    pub fn entries(&mut self, origin: &str, list: &str) -> Result<Vec<Entry>, Vec<Diagnostic>> {
        let file = self.program.sources.add(origin, list);
        let entries =
            syntax::parse_entries(&self.program.sources, file).map_err(|error| vec![*error])?;
        self.reach_from(file);
        let mut report = Vec::new();
        let entries = self.resolve_entries(&self.command_line_scope(), &entries, &mut report);
        if report.is_empty() { Ok(entries) } else { Err(report) }
    }

    /// Checks a query, and adds it to the program as a rule with no targets.
    /// The names of a map's regions are constants in it.
    pub fn query(&mut self, text: &str, regions: &[String]) -> Result<RuleId, Vec<Diagnostic>> {
        let file: FileId = self.program.sources.add("the query", text);
        let query =
            syntax::parse_query(&self.program.sources, file).map_err(|error| vec![*error])?;
        self.reach_from(file);
        let scope = self.command_line_scope();
        let mut body = Body { regions, ..Body::new(self, &scope, Role::Query) };
        let pattern = body.query(&query);
        let (variables, mut facts, mut report) = body.finish();
        self.absorb_calls(&mut facts);
        let body = RuleBody { variables, pattern, ..RuleBody::default() };
        report.extend(self.misplaced_chains(&facts, || body.uses()));
        report.retain(Diagnostic::is_error);
        if !report.is_empty() {
            return Err(report);
        }
        let span = self.program.sources.whole(file);
        self.program.rules.push(Rule {
            name: syntax::ast::Name { text: "the query".to_owned(), span },
            doc: Default::default(),
            span,
            body: body.into(),
            mirror: Mirror::NONE,
            fixed: Vec::new(),
            level: Count::Literal(0),
            accounts: Default::default(),
        });
        self.block_uses.push(None);
        Ok(RuleId(self.program.rules.len() - 1))
    }

    /// The rules and theories that the command line can name, in the order of their declarations.
    /// The whole library must have been reached.
    pub fn visible(&self) -> Vec<Listed> {
        assert!(self.has_reached(Part::Whole));
        let scope = self.command_line_scope();
        let mut seen = HashSet::new();
        let all = self.layers(&scope).flat_map(|layer| &layer.listed);
        let mut visible: Vec<_> =
            all.filter(|(name, _)| seen.insert(*name)).map(|(_, entry)| *entry).collect();
        visible.sort_by_key(|(_, span)| *span);
        visible.into_iter().map(|(listed, _)| listed).collect()
    }

    /// The source of every chain, kind, clue and predicate of that name which the command line can see.
    /// The name must have been reached.
    pub fn definitions(&self, name: &str) -> Vec<(&str, syntax::Span)> {
        assert!(self.has_reached(Part::Named(name)));
        let scope = self.command_line_scope();
        let chain = self
            .find_chain(&scope, name)
            .map(|chain| (&*self.program[chain].doc, self.program[chain].span));
        let predicates =
            self.layers(&scope).filter_map(|layer| layer.predicate_sources.get(name)).flatten();
        let kind = self.layers(&scope).find_map(|layer| layer.kinds.get(name));
        let kind = kind.map(|&kind| (&*self.program[kind].doc, self.program[kind].span));
        let mut clues = self.clue_types(&scope).into_iter().map(|id| &self.program[id]);
        let clue = clues.find(|own| own.name.text == name).map(|own| (&*own.doc, own.span));
        chain
            .into_iter()
            .chain(kind)
            .chain(clue)
            .chain(predicates.map(|(doc, span)| (&**doc, *span)))
            .collect()
    }

    /// What the command line means by the name of a rule or theory. It must have been reached.
    pub fn listed_named(&self, name: &str) -> Option<Listed> {
        assert!(self.has_reached(Part::Named(name)));
        self.layers(&self.command_line_scope()).find_map(|layer| Some(layer.listed.get(name)?.0))
    }

    pub fn chain_named(&mut self, name: &str) -> Option<crate::logic::ChainId> {
        self.reach(Part::Named(name));
        self.find_chain(&self.command_line_scope(), name)
    }

    pub fn kind_named(&mut self, origin: &str, name: &str) -> Result<KindId, Box<Diagnostic>> {
        self.reach(Part::Named(name));
        let file = self.program.sources.add(origin, name);
        let name =
            syntax::ast::Name { text: name.to_owned(), span: self.program.sources.whole(file) };
        self.find_kind(&self.command_line_scope(), &name)
    }

    /// The library's, whatever the loaded files define.
    pub fn sudoku(&self) -> KindId {
        self.modules[library::LIBRARY.0].kinds["sudoku"]
    }

    /// The predicates, chains, kinds and clues that the command line can see, each with its name's place.
    pub fn visible_definitions(&self) -> Vec<(syntax::Span, Referent)> {
        assert!(self.has_reached(Part::Whole));
        let (program, mut all) = (&self.program, Vec::new());
        for layer in self.layers(&self.command_line_scope()) {
            all.extend(
                layer
                    .predicates
                    .values()
                    .flatten()
                    .map(|&id| (program[id].name.span, Referent::Predicate)),
            );
            all.extend(layer.chains.values().map(|&id| (program[id].name.span, Referent::Chain)));
            all.extend(layer.kinds.values().map(|&id| (program[id].name.span, Referent::Kind)));
            all.extend(layer.clue_types.iter().map(|&id| (program[id].name.span, Referent::Clue)));
        }
        all.sort_by_key(|(span, _)| *span);
        all
    }

    /// The tests of the files named on the command line.
    pub fn loaded_tests(&self) -> impl Iterator<Item = &Test> {
        self.loaded
            .iter()
            .flat_map(|module| &self.program.tests[self.modules[module.0].tests.clone()])
    }

    pub fn has_loaded_files(&self) -> bool {
        !self.loaded.is_empty()
    }
}
