//! From syntax trees to core formulas: resolves names, checks sorts, and enforces what makes a
//! formula a resolution rule. It goes on after a mistake, so that one run reports them all.

mod action;
mod binders;
mod body;
mod calls;
mod chains;
mod derived;
mod formulas;
mod graph;
mod library;
mod load;
mod module;
mod names;
mod pattern;
mod previous;
mod rules;
mod terms;
mod theories;

pub use load::Files;

use crate::logic::{Entry, Listed, Program, RuleBody, RuleId};
use crate::syntax::{self, Diagnostic, FileId};
use body::{Body, Role};
use chains::ChainSource;
use graph::Facts;
use names::{Module, ModuleId, Signature};
use std::collections::HashMap;
use std::path::PathBuf;

/// The library and the files loaded on top of it.
#[derive(Default)]
pub struct Checker {
    pub program: Program,
    pub diagnostics: Vec<Diagnostic>,
    modules: Vec<Module>,
    /// The modules named on the command line, in order.
    loaded: Vec<ModuleId>,
    by_path: HashMap<PathBuf, ModuleId>,
    /// By predicate.
    signatures: Vec<Signature>,
    predicate_facts: Vec<Facts>,
    /// By chain.
    chain_sources: Vec<ChainSource>,
    /// By rule: where it depends on blocks, if it does.
    block_uses: Vec<Option<syntax::Span>>,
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

    pub fn default_theory(&self) -> Listed {
        self.library_name("default")
    }

    /// The rules that the loaded files define themselves.
    pub fn loaded_rules(&self) -> Vec<RuleId> {
        self.loaded.iter().flat_map(|module| self.modules[module.0].rules.clone()).collect()
    }

    /// Resolves a list from the command line, where the loaded files' names win.
    pub fn entries(&mut self, origin: &str, list: &str) -> Result<Vec<Entry>, Vec<Diagnostic>> {
        let file = self.program.sources.add(origin, list);
        let entries =
            syntax::parse_entries(&self.program.sources, file).map_err(|error| vec![*error])?;
        let mut report = Vec::new();
        let entries = self.resolve_entries(&self.command_line_scope(), &entries, &mut report);
        if report.is_empty() { Ok(entries) } else { Err(report) }
    }

    /// Checks a query, which is a rule's body with no targets.
    pub fn query(&mut self, text: &str) -> Result<RuleBody, Vec<Diagnostic>> {
        let file: FileId = self.program.sources.add("the query", text);
        let query =
            syntax::parse_query(&self.program.sources, file).map_err(|error| vec![*error])?;
        let scope = self.command_line_scope();
        let mut body = Body::new(self, &scope, Role::Query);
        let pattern = body.query(&query);
        let (variables, _, mut report) = body.finish();
        report.retain(Diagnostic::is_error);
        if report.is_empty() {
            Ok(RuleBody { variables, pattern, ..RuleBody::default() })
        } else {
            Err(report)
        }
    }
}
