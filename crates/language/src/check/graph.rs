//! What follows from the calls between definitions: recursion, hidden constants, unused predicates.

use super::Checker;
use super::terms::constant_error;
use crate::logic::{Callee, ChainId, FieldId, Formula, FormulaKind, Lemmas, PredicateId};
use crate::syntax::ast::Name;
use crate::syntax::{Code, Diagnostic, Span};
use std::ops::Range;

/// How deeply a formula may nest once its predicates are written out. Later stages recurse.
const MAX_DEPTH: usize = 1000;
const CHAIN_DEPTH: usize = 100;
const MAX_CONSTANTS_SHOWN: usize = 20;

/// What a definition contains; after analysis, also what those that it calls contain.
#[derive(Clone, Default)]
pub struct Facts {
    pub calls: Vec<(PredicateId, Span)>,
    pub chains: Vec<(ChainId, Span)>,
    /// The calls in its invariants, which are no part of its meaning.
    pub invariant_calls: Vec<(PredicateId, Span)>,
    pub lemmas: Vec<Lemmas>,
    /// Whether it calls a chain.
    pub searches: bool,
    /// Whether it calls an inductive predicate or a nested chain, or ranges over a lemma.
    pub has_grounds: bool,
    pub has_comprehension: bool,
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
        self.add_flags(callee);
    }

    /// Adds those of another part of the same definition.
    pub fn append(&mut self, part: Facts) {
        self.add_flags(&part);
        self.calls.extend(part.calls);
        self.chains.extend(part.chains);
        self.invariant_calls.extend(part.invariant_calls);
        self.constants.extend(part.constants);
        self.blocks = self.blocks.or(part.blocks);
    }

    fn add_flags(&mut self, other: &Facts) {
        self.lemmas.extend(&other.lemmas);
        self.lemmas.sort();
        self.lemmas.dedup();
        self.searches |= other.searches;
        self.has_grounds |= other.has_grounds;
        self.has_comprehension |= other.has_comprehension;
    }

    /// The predicates and chains that it calls itself.
    pub fn callees(&self) -> impl Iterator<Item = (Callee, Span)> {
        let predicates = self.calls.iter().map(|&(id, span)| (Callee::Predicate(id), span));
        predicates.chain(self.chains.iter().map(|&(id, span)| (Callee::Chain(id), span)))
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

/// The largest groups of nodes that all lead to each other, each after those that it leads to.
/// This is Kosaraju's algorithm.
fn circles(count: usize, edges: impl Fn(usize) -> Vec<(usize, Span)>) -> Vec<Vec<usize>> {
    let mut callers = vec![Vec::new(); count];
    for node in 0..count {
        edges(node).into_iter().for_each(|(next, _)| callers[next].push(node));
    }
    let (mut groups, mut is_placed) = (Vec::new(), vec![false; count]);
    for root in postorder(0..count, edges).0.into_iter().rev() {
        let (mut group, mut pending) = (Vec::new(), vec![root]);
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut is_placed[node], true) {
                group.push(node);
                pending.extend(&callers[node]);
            }
        }
        group.sort_unstable();
        groups.extend((!group.is_empty()).then_some(group));
    }
    groups.reverse();
    groups
}

impl Checker {
    pub(super) fn facts(&self, callee: Callee) -> &Facts {
        match callee {
            Callee::Predicate(id) => &self.predicate_facts[id.0],
            Callee::Chain(id) => &self.chain_sources[id.0].facts,
            Callee::Lemmas(_) => unreachable!("a lemma is analysed as a rule is"),
        }
    }

    fn facts_mut(&mut self, callee: Callee) -> &mut Facts {
        match callee {
            Callee::Predicate(id) => &mut self.predicate_facts[id.0],
            Callee::Chain(id) => &mut self.chain_sources[id.0].facts,
            Callee::Lemmas(_) => unreachable!("a lemma is analysed as a rule is"),
        }
    }

    /// Analyses the predicates and the chains from these on, each after those that it calls.
    pub(super) fn analyse_definitions(&mut self, first_predicate: usize, first_chain: usize) {
        let predicates = (first_predicate..self.program.predicates.len()).map(PredicateId);
        let chains = (first_chain..self.program.chains.len()).map(ChainId);
        let chains_at = predicates.len();
        let nodes: Vec<Callee> =
            predicates.map(Callee::Predicate).chain(chains.map(Callee::Chain)).collect();
        let position = |(callee, span)| match callee {
            Callee::Predicate(id) => Some((id.0.checked_sub(first_predicate)?, span)),
            Callee::Chain(id) => Some((chains_at + id.0.checked_sub(first_chain)?, span)),
            Callee::Lemmas(_) => None,
        };
        let edges = |node: usize| self.facts(nodes[node]).callees().filter_map(position).collect();
        for group in circles(nodes.len(), edges) {
            let group: Vec<Callee> = group.into_iter().map(|node| nodes[node]).collect();
            self.check_recursion(&group);
            let mut shared = Facts::default();
            for &member in &group {
                let mut facts = self.facts(member).clone();
                self.absorb_calls(&mut facts);
                shared.absorb(&facts, facts.blocks.unwrap_or_default());
                *self.facts_mut(member) = facts;
            }
            for &member in &group {
                self.facts_mut(member).absorb(&shared, shared.blocks.unwrap_or_default());
                self.analyse(member);
            }
        }
        nodes.into_iter().for_each(|node| self.check_invariant_calls(node));
    }

    /// Those that it calls have been analysed.
    fn analyse(&mut self, callee: Callee) {
        let program = &self.program;
        let misplaced = self.misplaced_chains(self.facts(callee), || program.uses_of(callee));
        self.diagnostics.extend(misplaced);
        let (name, depth) = match callee {
            Callee::Predicate(id) => {
                self.predicate_facts[id.0].unguarded = self.unguarded_reads(&program[id].body);
                (&program[id].name, self.depth(&program[id].body))
            }
            Callee::Chain(id) => {
                let conjuncts = program[id].clauses.iter().flat_map(|own| &own.pattern.conjuncts);
                (&program[id].name, conjuncts.map(|own| self.depth(own)).max().unwrap_or(0))
            }
            Callee::Lemmas(_) => return,
        };
        if depth > MAX_DEPTH {
            let message = format!("written out, `{}` nests more than {MAX_DEPTH} deep", name.text);
            let diagnostic = Diagnostic::new(Code::TooLarge, name.span, message);
            self.diagnostics.push(diagnostic.help("use fewer layers of predicates"));
        }
        self.facts_mut(callee).depth = if depth > MAX_DEPTH { 0 } else { depth };
    }

    /// An invariant is what the prover knows of a definition, so it must not rest on another such.
    fn check_invariant_calls(&mut self, callee: Callee) {
        for (id, span) in self.facts(callee).invariant_calls.clone() {
            self.predicate_facts[id.0].is_called = true;
            let Facts { has_grounds, constants, .. } = &self.predicate_facts[id.0];
            if *has_grounds || !constants.is_empty() {
                let message = "an invariant can call only plain predicates, without constants";
                let diagnostic = Diagnostic::new(Code::BadInvariant, span, message);
                self.diagnostics.push(diagnostic.help("say what is `true(…)`, or a candidate"));
            }
        }
    }

    pub(super) fn absorb_calls(&mut self, facts: &mut Facts) {
        for (callee, span) in facts.callees().collect::<Vec<_>>() {
            self.facts_mut(callee).is_called = true;
            facts.absorb(self.facts(callee), span);
        }
        facts.searches |= !facts.chains.is_empty();
    }

    fn depth(&self, formula: &Formula) -> usize {
        let callee = match &formula.kind {
            FormulaKind::Call(id, _) => self.predicate_facts[id.0].depth,
            // A search takes far more of the stack than a formula does.
            FormulaKind::Chain(call, _) => {
                CHAIN_DEPTH + self.chain_sources[call.chain.0].facts.depth
            }
            _ => 0,
        };
        let sets = formula.reads().comprehensions.into_iter().map(|inner| &inner.whole);
        let parts = formula.children().into_iter().chain(sets);
        1 + parts.map(|part| self.depth(part)).fold(callee, usize::max)
    }

    /// Reports the constants that hide in what a rule calls.
    pub(super) fn analyse_rule(&mut self, rule: &Name, facts: &mut Facts) {
        self.absorb_calls(facts);
        for (callee, call) in facts.callees() {
            for constant in self.facts(callee).constants.clone() {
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
