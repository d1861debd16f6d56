//! Checks that recursion has a least solution, and that chains stand only where they help.

use super::Checker;
use super::body::Body;
use super::graph::Facts;
use crate::logic::*;
use crate::syntax::ast::{self, Name};
use crate::syntax::{Code, Diagnostic, Span};
use std::collections::HashMap;
use std::sync::Arc;

/// A call from one predicate of a group to another, each by its position in the group.
struct GroupCall<'a> {
    caller: usize,
    callee: usize,
    arguments: &'a [Argument],
    span: Span,
}

impl Body<'_> {
    /// If the predicate is inductive: what that adds to it, but for its group and its context.
    pub fn induction(
        &mut self,
        id: PredicateId,
        predicate: &ast::Predicate,
        parameters: usize,
    ) -> Option<Induction> {
        if !predicate.is_inductive {
            self.refuse_invariants(&predicate.body);
            return None;
        }
        if self.chain.is_some() {
            let message = "an inductive predicate cannot stand inside a chain";
            let help = "move it out of the chain, and pass it what it needs";
            return self.fail(
                Diagnostic::new(Code::BadRecursion, predicate.name.span, message).help(help),
            );
        }
        self.facts.has_grounds = true;
        Some(Induction {
            group: Arc::new([id]),
            arity: predicate.indices.len() + parameters,
            context: Vec::new(),
            invariants: self.invariants(&predicate.body),
        })
    }
}

fn passes(argument: &Argument, parameter: usize) -> bool {
    matches!(
        argument,
        Argument::Element(Term::Variable(own))
        | Argument::Set(Collection::Variable(own))
        | Argument::Index(Count::Index(own))
            if own.0 == parameter
    )
}

/// Follows a parameter of the group's first predicate through all the calls. If each passes it on
/// unchanged, this gives its position in each predicate; else a call that does not.
fn trace(parameter: usize, calls: &[GroupCall], size: usize) -> Result<Vec<usize>, Span> {
    let (mut positions, mut pending) = (HashMap::from([(0, parameter)]), vec![0]);
    while let Some(caller) = pending.pop() {
        let own = positions[&caller];
        for call in calls.iter().filter(|call| call.caller == caller) {
            match positions.get(&call.callee) {
                Some(&known) if call.arguments.get(known).is_some_and(|a| passes(a, own)) => {}
                Some(_) => return Err(call.span),
                None => {
                    let found = call.arguments.iter().position(|argument| passes(argument, own));
                    positions.insert(call.callee, found.ok_or(call.span)?);
                    pending.push(call.callee);
                }
            }
        }
    }
    // A call that was in error is missing from its formula.
    (0..size).map(|member| positions.get(&member).copied().ok_or_else(Span::default)).collect()
}

impl Checker {
    fn name_of(&self, callee: Callee) -> &Name {
        match callee {
            Callee::Predicate(id) => &self.program[id].name,
            Callee::Chain(id) => &self.program[id].name,
            Callee::Lemmas(_) => unreachable!("only predicates and chains are called"),
        }
    }

    /// The group is the definitions that all call each other, or one that is in no circle.
    pub(super) fn check_recursion(&mut self, group: &[Callee]) {
        let inductive = |callee: &Callee| match *callee {
            Callee::Predicate(id) if self.program[id].induction.is_some() => Some(id),
            _ => None,
        };
        if let Some(members) = group.iter().map(inductive).collect::<Option<Arc<[_]>>>() {
            return self.define_group(members);
        }
        // A chain in the circle is the worse mistake, since no `inductive` mends that.
        let culprits = group.iter().filter(|callee| inductive(callee).is_none());
        let Some(&culprit) = culprits.min_by_key(|own| !matches!(own, Callee::Chain(_))) else {
            return;
        };
        let calls = group.iter().flat_map(|&caller| self.facts(caller).callees());
        let Some((_, call)) = calls.filter(|(callee, _)| *callee == culprit).last() else { return };
        let (code, help) = match culprit {
            Callee::Chain(_) => {
                (Code::RecursiveDefinition, "a chain may call other chains, but not itself")
            }
            _ => (
                Code::RecursivePredicate,
                "a predicate is an abbreviation; for something that repeats, write `inductive \
                 predicate`, or a `chain`",
            ),
        };
        let name = self.name_of(culprit);
        let message = format!("`{}` is defined in terms of itself", name.text);
        let diagnostic = Diagnostic::new(code, call, message)
            .label("this call closes the circle")
            .related(name.span, "declared here");
        self.diagnostics.push(diagnostic.help(help));
    }

    fn define_group(&mut self, group: Arc<[PredicateId]>) {
        let (program, mut calls) = (&self.program, Vec::new());
        for (caller, &id) in group.iter().enumerate() {
            for Use { callee, arguments, polarity, span } in program[id].body.uses() {
                let is_callee = |&member: &PredicateId| callee == Callee::Predicate(member);
                let Some(position) = group.iter().position(is_callee) else { continue };
                if polarity != Polarity::Positive {
                    let diagnostic = negative_recursion(self.name_of(callee), polarity, span);
                    self.diagnostics.push(diagnostic);
                }
                calls.push(GroupCall { caller, callee: position, arguments, span });
            }
        }
        let arity = |id: PredicateId| program[id].induction.as_ref().map_or(0, |own| own.arity);
        let (mut contexts, mut changed_at) = (vec![Vec::new(); group.len()], None);
        for parameter in 0..arity(group[0]) {
            let is_new = |(position, known): (&usize, &Vec<usize>)| !known.contains(position);
            match trace(parameter, &calls, group.len()) {
                Ok(positions) if positions.iter().zip(&contexts).all(is_new) => {
                    contexts.iter_mut().zip(positions).for_each(|(known, own)| known.push(own))
                }
                Err(call)
                    if !matches!(program[group[0]].variables[parameter].ty, Type::Element(_)) =>
                {
                    changed_at = changed_at.or(Some(call).filter(|call| *call != Span::default()))
                }
                _ => {}
            }
        }
        for (&id, context) in group.iter().zip(contexts) {
            let Predicate { induction: Some(induction), variables, .. } =
                &mut self.program.predicates[id.0]
            else {
                continue;
            };
            (induction.group, induction.context) = (group.clone(), context);
            let varying = induction.varying().map(|parameter| &variables[parameter]);
            let misfits = varying.filter(|own| !matches!(own.ty, Type::Element(_)));
            self.diagnostics.extend(misfits.map(|own| changing_parameter(own, changed_at)));
        }
    }

    /// The calls among the uses that lead to a chain, where a chain could hinder the formula.
    /// The facts are those of the formula.
    pub(super) fn misplaced_chains<'a>(
        &self,
        facts: &Facts,
        uses: impl FnOnce() -> Vec<Use<'a>>,
    ) -> Vec<Diagnostic> {
        if !facts.searches || !facts.has_grounds {
            return Vec::new();
        }
        let misplaced = |Use { callee, polarity, span, .. }: Use| {
            let what = match callee {
                _ if polarity == Polarity::Positive => return None,
                Callee::Chain(_) => "a chain".to_owned(),
                Callee::Predicate(id) if self.facts(callee).searches => {
                    format!("`{}` calls a chain, which", self.program[id].name.text)
                }
                _ => return None,
            };
            let message = format!("{what} can stand only where finding it helps the condition");
            let help = "put it under `and`, `or`, `forall` or `exists`; a step shows the chains \
                        that it found, and cannot show that there is none";
            Some(
                Diagnostic::new(Code::MisplacedChain, span, message)
                    .label(hindrance(polarity))
                    .help(help),
            )
        };
        uses().into_iter().filter_map(misplaced).collect()
    }
}

fn hindrance(polarity: Polarity) -> &'static str {
    match polarity {
        Polarity::Negative => "this stands under a `not`, before a `->`, or in an upper bound",
        _ => "this stands in a `<->`, in an exact count, or in a set that is passed on",
    }
}

fn negative_recursion(callee: &Name, polarity: Polarity, span: Span) -> Diagnostic {
    let message = format!(
        "this recursive call of `{}` stands where more truth could make the body false",
        callee.text
    );
    let help = "state the opposite as an inductive predicate of its own, as `denied` is to \
                `forces`, and call that instead";
    Diagnostic::new(Code::NegativeRecursion, span, message).label(hindrance(polarity)).help(help)
}

fn changing_parameter(parameter: &Variable, call: Option<Span>) -> Diagnostic {
    let message = format!(
        "`{}` is a set or an index, so every recursive call must pass it on unchanged",
        parameter.name
    );
    let help = "an inductive predicate relates elements; for a length, or a set that grows, write \
                a `chain`";
    let diagnostic = Diagnostic::new(Code::BadRecursion, parameter.span, message).help(help);
    call.into_iter().fold(diagnostic, |own, call| own.related(call, "this call does not"))
}
