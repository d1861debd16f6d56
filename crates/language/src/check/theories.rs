//! Checks theories and tests, which are both lists of rules.

use super::Checker;
use super::graph::postorder;
use super::names::ModuleId;
use super::rules::attribute;
use crate::logic::{Entry, Expectation, Listed, Test, Theory, TheoryId};
use crate::syntax::ast::{self, Item, ItemKind};
use crate::syntax::{Code, Diagnostic};

impl Checker {
    pub(super) fn declare_theory(&mut self, theory: &ast::Theory, item: &Item) -> TheoryId {
        self.program.theories.push(Theory {
            name: theory.name.clone(),
            doc: item.doc.clone(),
            span: item.span,
            entries: Vec::new(),
            confluent: attribute(item, "confluent").is_some(),
            scale: None,
        });
        TheoryId(self.program.theories.len() - 1)
    }

    /// `first` is the first of the theories that the items declared.
    pub(super) fn define_theories_and_tests(
        &mut self,
        scope: &[ModuleId],
        first: TheoryId,
        items: Vec<Item>,
    ) {
        let mut report = Vec::new();
        let (mut next, mut scales) = (first.0, Vec::new());
        for item in items {
            match item.kind {
                ItemKind::Theory(ast::Theory { scale: Some(scale), .. }) => {
                    self.define_scale(scope, TheoryId(next), &scale, &mut report);
                    scales.push(TheoryId(next));
                    next += 1;
                }
                ItemKind::Theory(theory) => {
                    self.program.theories[next].entries =
                        self.resolve_entries(scope, &theory.entries, &mut report);
                    next += 1;
                }
                ItemKind::Test(test) => {
                    let resolve =
                        |ast::Expectation { entries, exact, never, conclusions, span }| {
                            Expectation {
                                entries: self.resolve_entries(scope, &entries, &mut report),
                                exact,
                                never,
                                conclusions,
                                span,
                            }
                        };
                    let expectations = test.expectations.into_iter().map(resolve).collect();
                    let kind = test.kind.and_then(|name| {
                        self.find_kind(scope, &name).map_err(|error| report.push(*error)).ok()
                    });
                    let clue_types = self.clue_types(scope);
                    self.program.tests.push(Test {
                        title: test.title,
                        kind,
                        clue_types,
                        state: test.state,
                        expectations,
                    });
                }
                _ => {}
            }
        }
        report.extend(scales.into_iter().flat_map(|id| self.unmeasured(id)));
        let inner = |theory: usize| {
            let inner = |entry: &Entry| match entry.listed {
                Listed::Theory(inner) => Some((inner.0, entry.span)),
                Listed::Rule(_) => None,
            };
            self.program.theories[theory].entries.iter().filter_map(inner).collect()
        };
        for (theory, span) in postorder(first.0..next, inner).1 {
            let message =
                format!("the theory `{}` lists itself", self.program.theories[theory].name.text);
            report.push(
                Diagnostic::new(Code::RecursiveDefinition, span, message)
                    .help("to extend a library theory, give yours another name"),
            );
        }
        self.diagnostics.append(&mut report);
    }

    pub(super) fn resolve_entries(
        &self,
        scope: &[ModuleId],
        entries: &[ast::Entry],
        report: &mut Vec<Diagnostic>,
    ) -> Vec<Entry> {
        let mut resolved = Vec::new();
        for entry in entries {
            match self.find_listed(scope, &entry.name) {
                Ok(listed) => {
                    if let Listed::Rule(rule) = listed {
                        report.extend(self.misfit_indices(
                            rule,
                            &entry.intervals,
                            entry.span,
                            false,
                        ));
                    }
                    resolved.push(Entry {
                        listed,
                        intervals: entry.intervals.clone(),
                        span: entry.span,
                    });
                }
                Err(diagnostic) => report.extend(diagnostic.map(|diagnostic| *diagnostic)),
            }
        }
        resolved
    }
}
