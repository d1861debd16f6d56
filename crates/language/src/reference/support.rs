//! The support of an instance: what its condition read of the state, and needed.
//!
//! A part that has no bearing on the result adds nothing, so the order of a rule's conjuncts does
//! not matter. Where any of several parts would explain a result, the one that reads least is taken.
//! Facts and chains are grounds, and are not looked into.
//!
//! # Example
//!
//! `forall c: Column { candidate(n, r, c) -> c in columns }` needs the number to be absent from the
//! rest of the row. It does not need the candidates within the columns. But it met them and let them
//! stand, and a player sees them as the pattern, so they count as present.

use super::witness::acting_targets;
use super::{Reference, Scope};
use crate::board::{Board, Element, Label, Mark, Marks, State};
use crate::logic::*;
use std::collections::BTreeSet;

#[derive(Clone, Default)]
pub struct Support {
    /// Open candidates.
    pub present: BTreeSet<Label>,
    /// Labels that are not candidates.
    pub absent: BTreeSet<Label>,
    pub values: BTreeSet<Label>,
}

impl Support {
    fn add(&mut self, other: Support) {
        self.present.extend(other.present);
        self.absent.extend(other.absent);
        self.values.extend(other.values);
    }

    fn size(&self) -> usize {
        self.present.len() + self.absent.len() + self.values.len()
    }
}

/// The smallest. One that is empty spares the rest.
fn least(supports: impl Iterator<Item = Support>) -> Support {
    let mut least: Option<Support> = None;
    for support in supports {
        if support.size() == 0 {
            return support;
        } else if least.as_ref().is_none_or(|least| support.size() < least.size()) {
            least = Some(support);
        }
    }
    least.unwrap_or_default()
}

impl Reference<'_> {
    /// The labels that must be gone for an instance to hold, where the state is what a supposition
    /// has left of the `real` one. That is its support, if that is enough, and else all that is gone.
    pub fn absences(
        &self,
        rule: &RuleBody,
        instance: &Instance,
        board: &Board,
        real: &State,
    ) -> Vec<Label> {
        if rule.scheme.is_none() && !rule.has_grounds {
            let (absent, mut state) = (self.support_of(rule, instance).absent, real.clone());
            absent.iter().for_each(|&label| _ = state.eliminate(board, label));
            let reference = Reference::new(self.program, self.board, &state, self.fuel);
            if reference.conclusions_of(rule, &instance.binding).is_some_and(|own| {
                instance.conclusions.iter().all(|fact| own.iter().any(|other| other == fact))
            }) {
                return absent.into_iter().collect();
            }
        }
        let labels = 0..board.size(crate::board::Sort::Label);
        labels.filter(|&label| !self.state.is(Mark::Candidate, label)).collect()
    }
}

impl<S: Marks> Reference<'_, S> {
    /// If the fuel runs out, a part of it is missing.
    pub fn support_of(&self, rule: &RuleBody, instance: &Instance) -> Support {
        let scope = &mut Scope::new(&rule.variables, instance.binding.clone(), None);
        let mut support = self.trace_pattern(&rule.pattern, scope);
        for target in acting_targets(rule, &instance.binding) {
            let Pattern { binders, conjuncts, .. } = &target.pattern;
            self.for_each_binding(binders, &[], scope, &mut |scope| {
                let mut drawn = Conclusions::default();
                self.act(target, scope, &mut drawn);
                if drawn.iter().any(|own| instance.conclusions.iter().any(|other| other == own))
                    && conjuncts.iter().all(|conjunct| self.holds(conjunct, scope))
                {
                    support.add(self.trace_pattern(&target.pattern, scope));
                }
                true
            });
        }
        support
    }

    fn trace_pattern(&self, pattern: &Pattern, scope: &mut Scope) -> Support {
        let mut support = self.trace_ranges(&pattern.binders, scope);
        pattern.conjuncts.iter().for_each(|own| support.add(self.trace(own, true, scope)));
        support
    }

    /// What gives the formula the truth value that it has.
    fn trace(&self, formula: &Formula, truth: bool, scope: &mut Scope) -> Support {
        let mut support = Support::default();
        if !self.fuel.burn(1) {
            return support;
        }
        match &formula.kind {
            FormulaKind::Marked(mark, term) => {
                let Some(label) = scope.element(self.board, term) else { return support };
                if truth && self.state.is(Mark::Value, label) {
                    support.values.insert(label);
                } else if *mark == Mark::Candidate {
                    if truth { &mut support.present } else { &mut support.absent }.insert(label);
                }
            }
            FormulaKind::Fits(label, clue) => {
                let [label, clue] = [label, clue].map(|term| scope.element(self.board, term));
                if let Some((label, clue)) = label.zip(clue).filter(|_| !truth) {
                    support.absent.extend(self.absences_for_misfit(label, clue));
                }
            }
            FormulaKind::Member(term, set) => {
                let member = scope.element(self.board, term);
                return self.trace_members(set, member.as_slice(), scope);
            }
            FormulaKind::Compare(_, left, right) => {
                self.trace_count(left, scope, &mut support);
                self.trace_count(right, scope, &mut support);
            }
            FormulaKind::Not(inner) => return self.trace(inner, !truth, scope),
            FormulaKind::And(parts) | FormulaKind::Or(parts) => {
                if truth == matches!(formula.kind, FormulaKind::And(_)) {
                    parts.iter().for_each(|part| support.add(self.trace(part, truth, scope)));
                    return support;
                }
                let mut let_stand = BTreeSet::new();
                for part in parts.iter().filter(|part| matches!(part.kind, FormulaKind::Not(_))) {
                    if truth && !self.holds(part, scope) {
                        let_stand.extend(self.trace(part, false, scope).present);
                    }
                }
                let deciding = parts.iter().filter(|part| self.holds(part, scope) == truth);
                let deciding = Vec::from_iter(deciding);
                support = least(deciding.into_iter().map(|part| self.trace(part, truth, scope)));
                support.present.extend(let_stand);
            }
            FormulaKind::Implies(premise, result) if !self.holds(premise, scope) => {
                if self.holds(result, scope) && self.trace(result, true, scope).size() == 0 {
                    return support;
                }
                // A value only puts its cell out of the premise's reach.
                return Support { values: BTreeSet::new(), ..self.trace(premise, false, scope) };
            }
            FormulaKind::Implies(premise, result) => {
                support = self.trace(premise, true, scope);
                support.add(self.trace(result, truth, scope));
            }
            FormulaKind::Iff(left, right) => {
                support = self.trace_either_way(left, scope);
                support.add(self.trace_either_way(right, scope));
            }
            FormulaKind::Quantified(quantifier, binders, body) => {
                return self.trace_quantified(quantifier, binders, body, truth, scope);
            }
            FormulaKind::Call(id, arguments) if self.program[*id].induction.is_none() => {
                let Predicate { variables, body, .. } = &self.program[*id];
                let values: Vec<_> =
                    arguments.iter().map(|own| self.argument(own, scope)).collect();
                for pair in arguments.iter().zip(&values) {
                    if let (Argument::Set(set), Value::Set(members)) = pair {
                        support.add(self.trace_members(set, members, scope));
                    }
                }
                let inner = &mut Scope::new(variables, values, scope.earlier);
                support.add(self.trace(body, truth, inner));
            }
            _ => {}
        }
        support
    }

    fn trace_either_way(&self, formula: &Formula, scope: &mut Scope) -> Support {
        let truth = self.holds(formula, scope);
        self.trace(formula, truth, scope)
    }

    fn trace_quantified(
        &self,
        quantifier: &Quantifier<Count>,
        binders: &[Binder],
        body: &Formula,
        truth: bool,
        scope: &mut Scope,
    ) -> Support {
        // Then only the values for which the body has that truth value matter.
        let is_by_example = match quantifier {
            Quantifier::Exists | Quantifier::AtLeast(_) => truth,
            Quantifier::ForAll => !truth,
            _ => false,
        };
        let mut support = Support::default();
        if binders.iter().any(|binder| matches!(binder.range, Range::Sets(_))) && !is_by_example {
            return support;
        }
        // Of elements, each example is as much a part of the pattern as the first.
        let wants_all = binders.iter().all(|binder| matches!(binder.range, Range::Elements(_)))
            || !matches!(quantifier, Quantifier::Exists | Quantifier::ForAll);
        self.for_each_binding(binders, &[], scope, &mut |scope| {
            let holds = self.holds(body, scope);
            if is_by_example && holds != truth {
                return true;
            }
            support.add(self.trace_ranges(binders, scope));
            support.add(self.trace(body, holds, scope));
            wants_all || !is_by_example
        });
        support
    }

    fn trace_count(&self, count: &Count, scope: &mut Scope, support: &mut Support) {
        match count {
            Count::Size(set) => {
                self.for_each_binding(set.binders(), &[], &mut scope.clone(), &mut |scope| {
                    if self.holds(set.condition(), scope) {
                        support.add(self.trace_ranges(set.binders(), scope));
                        support.add(self.trace(set.condition(), true, scope));
                    } else {
                        // What keeps something out of a set is no part of the pattern.
                        support.absent.extend(self.trace(set.condition(), false, scope).absent);
                    }
                    true
                });
            }
            Count::Operation(_, left, right) => {
                self.trace_count(left, scope, support);
                self.trace_count(right, scope, support);
            }
            _ => {}
        }
    }

    /// What puts the values of some variables within their ranges.
    fn trace_ranges(&self, binders: &[Binder], scope: &Scope) -> Support {
        let mut support = Support::default();
        for Binder { variable, range } in binders {
            let members = match &scope.values[variable.0] {
                Value::Element(element) => std::slice::from_ref(element),
                Value::Set(members) => members,
                _ => continue,
            };
            if let Range::Elements(set) | Range::Subsets(_, set) | Range::Sets(set) = range {
                support.add(self.trace_members(set, members, scope));
            }
        }
        support
    }

    /// What decides whether a computed set has these elements.
    fn trace_members(&self, set: &Collection, elements: &[Element], scope: &Scope) -> Support {
        let mut support = Support::default();
        if let Collection::Such(set) = set {
            let ((variable, within), scope) = (set.source(), &mut scope.clone());
            support = self.trace_members(within, elements, scope);
            for &element in elements {
                scope.values[variable.0] = Value::Element(element);
                support.add(self.trace_either_way(set.condition(), scope));
            }
        }
        support
    }
}
