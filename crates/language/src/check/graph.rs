//! What follows from the calls between definitions: recursion, hidden constants, unused predicates.

use super::Checker;
use super::terms::constant_error;
use crate::logic::{ChainId, FieldId, Formula, FormulaKind, PredicateId};
use crate::syntax::ast::Name;
use crate::syntax::{Code, Diagnostic, Span};
use std::ops::Range;

/// How deeply a formula may nest once its predicates are written out. Later stages recurse.
const MAX_DEPTH: usize = 1000;
const MAX_CONSTANTS_SHOWN: usize = 20;

/// What a definition contains; after analysis, also what those that it calls contain.
#[derive(Clone, Default)]
pub struct Facts {
    pub calls: Vec<(PredicateId, Span)>,
    pub chains: Vec<(ChainId, Span)>,
    pub constants: Vec<Span>,
    pub blocks: Option<Span>,
    pub depth: usize,
    /// The fields of `previous` that it reads even if there is no earlier step.
    pub unguarded: Vec<(FieldId, Span)>,
    pub is_called: bool,
}

impl Facts {
    pub fn absorb(&mut self, callee: &Facts, call: Span) {
        self.constants.extend(&callee.constants);
        self.constants.sort();
        self.constants.dedup();
        self.constants.truncate(MAX_CONSTANTS_SHOWN);
        self.blocks = self.blocks.or(callee.blocks.map(|_| call));
    }
}

/// The nodes with each after those it leads to, and the edges that close a circle.
/// Edges that leave `nodes` are ignored.
pub fn postorder(
    nodes: Range<usize>,
    edges: impl Fn(usize) -> Vec<(usize, Span)>,
) -> (Vec<usize>, Vec<(usize, Span)>) {
    let (mut order, mut circles) = (Vec::new(), Vec::new());
    let mut finished: Vec<Option<bool>> = vec![None; nodes.end];
    for root in nodes.clone() {
        if finished[root].is_some() {
            continue;
        }
        finished[root] = Some(false);
        let mut path = vec![(root, edges(root).into_iter())];
        while let Some((node, rest)) = path.last_mut() {
            match rest.find(|(next, _)| nodes.contains(next) && finished[*next] != Some(true)) {
                Some((next, span)) if finished[next].is_some() => circles.push((next, span)),
                Some((next, _)) => {
                    finished[next] = Some(false);
                    path.push((next, edges(next).into_iter()));
                }
                None => {
                    finished[*node] = Some(true);
                    order.push(*node);
                    path.pop();
                }
            }
        }
    }
    (order, circles)
}

impl Checker {
    pub(super) fn analyse_predicates(&mut self, first: usize) {
        let calls = |caller: usize| {
            self.predicate_facts[caller].calls.iter().map(|&(id, span)| (id.0, span)).collect()
        };
        let (order, circles) = postorder(first..self.predicate_facts.len(), calls);
        for (predicate, span) in circles {
            let name = &self.program.predicates[predicate].name;
            let diagnostic = Diagnostic::new(
                Code::RecursivePredicate,
                span,
                format!("`{}` is defined in terms of itself", name.text),
            )
            .label("this call closes the circle")
            .related(name.span, "declared here")
            .help("a predicate is an abbreviation; for something that repeats, write a `chain`");
            self.diagnostics.push(diagnostic);
        }
        for id in order {
            let mut facts = self.predicate_facts[id].clone();
            self.absorb_calls(&mut facts);
            let predicate = &self.program.predicates[id];
            facts.unguarded = self.unguarded_reads(&predicate.body);
            facts.depth = self.depth(&predicate.body);
            if facts.depth > MAX_DEPTH {
                let message = format!(
                    "written out, `{}` nests more than {MAX_DEPTH} deep",
                    predicate.name.text
                );
                self.diagnostics.push(
                    Diagnostic::new(Code::TooLarge, predicate.name.span, message)
                        .help("use fewer layers of predicates"),
                );
                facts.depth = 0;
            }
            self.predicate_facts[id] = facts;
        }
    }

    pub(super) fn absorb_calls(&mut self, facts: &mut Facts) {
        for (callee, span) in facts.calls.clone() {
            self.predicate_facts[callee.0].is_called = true;
            facts.absorb(&self.predicate_facts[callee.0], span);
        }
    }

    fn depth(&self, formula: &Formula) -> usize {
        match &formula.kind {
            FormulaKind::Call(callee, _) => 1 + self.predicate_facts[callee.0].depth,
            _ => {
                1 + formula.children().into_iter().map(|child| self.depth(child)).max().unwrap_or(0)
            }
        }
    }

    /// Reports the constants that hide in what a rule calls.
    pub(super) fn analyse_rule(&mut self, rule: &Name, facts: &mut Facts) {
        self.absorb_calls(facts);
        let predicates = facts.calls.iter().map(|&(id, span)| (&self.predicate_facts[id.0], span));
        let chains = facts.chains.iter().map(|&(id, span)| (&self.chain_sources[id.0].facts, span));
        for (callee, call) in predicates.chain(chains) {
            facts.blocks = facts.blocks.or(callee.blocks.map(|_| call));
            for &constant in &callee.constants {
                let text = self.program.sources.slice(constant);
                let diagnostic =
                    constant_error(Code::ConstantInCondition, "a condition", text, constant);
                self.diagnostics.push(diagnostic.related(
                    call,
                    format!("the rule `{}` reaches it through this call", rule.text),
                ));
            }
        }
    }

    /// An unused predicate in a derived chain was probably meant to replace one.
    fn advice_on_unused(&self, id: PredicateId) -> String {
        let Some(chain) = self.chain_sources.iter().find(|chain| chain.own_locals.contains(&id))
        else {
            return "call it from a rule, or remove it".to_owned();
        };
        let inherited =
            chain.locals.values().flatten().filter(|local| !chain.own_locals.contains(local));
        let mut forms: Vec<String> = inherited
            .map(|local| {
                self.describe_call(&self.program[*local].name.text, &self.call_forms[local.0])
            })
            .collect();
        forms.sort();
        match forms.is_empty() {
            true => "call it from a clause, or remove it".to_owned(),
            false => format!("it replaces nothing: the chain inherits {}", forms.join(", ")),
        }
    }

    /// Only the files named on the command line are judged; others may serve many.
    pub(super) fn warn_of_unused_predicates(&mut self) {
        self.diagnostics.retain(|diagnostic| diagnostic.code != Code::UnusedPredicate);
        let sites = self.program.predicates.iter().zip(&self.predicate_facts);
        let called: std::collections::HashSet<Span> =
            sites.filter(|(_, facts)| facts.is_called).map(|(p, _)| p.name.span).collect();
        for module in &self.loaded {
            let module = &self.modules[module.0];
            if !module.broken.is_empty() {
                continue;
            }
            let locals =
                module.chains.values().flat_map(|chain| &self.chain_sources[chain.0].own_locals);
            for &id in module.predicates.values().flatten().chain(locals) {
                let name = &self.program[id].name;
                if !called.contains(&name.span) {
                    let warning = Diagnostic::new(
                        Code::UnusedPredicate,
                        name.span,
                        format!("`{}` is never called", name.text),
                    );
                    self.diagnostics.push(warning.help(self.advice_on_unused(id)));
                }
            }
        }
    }
}
