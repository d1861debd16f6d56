//! Checks that `previous.f` is read at the first step only if `start` gives it a value.

use super::Checker;
use crate::logic::*;
use crate::syntax::{Code, Diagnostic, Span};

impl Checker {
    pub(super) fn check_previous(&mut self, id: ChainId) {
        let chain = &self.program[id];
        for clause in &chain.clauses {
            let whole = FormulaKind::And(clause.pattern.conjuncts.clone()).at(chain.name.span);
            let whole = FormulaKind::Quantified(
                Quantifier::Exists,
                clause.pattern.binders.clone(),
                Box::new(whole),
            );
            for (field, span) in self.unguarded_reads(&whole.at(chain.name.span)) {
                if chain.start.iter().all(|(started, _)| *started != field) {
                    let name = &chain.fields[field.0].name;
                    let message = format!("`previous.{name}` has no value at the first step");
                    let help =
                        format!("add `start {name} = …` to the chain, or guard it: `first or …`");
                    self.diagnostics
                        .push(Diagnostic::new(Code::NoPreviousStep, span, message).help(help));
                }
            }
        }
    }

    /// The fields of `previous` that can affect the formula's truth when `first` holds.
    pub(super) fn unguarded_reads(&self, formula: &Formula) -> Vec<(FieldId, Span)> {
        if truth_at_first(formula).is_some() && !matches!(formula.kind, FormulaKind::Quantified(..))
            || ranges_over_earlier(formula)
        {
            return Vec::new();
        }
        let is_previous =
            |step: &Step| step.trail == Trail::Earlier && !matches!(step.at, StepAt::Variable(_));
        let Reads { fields, comprehensions, .. } = formula.reads();
        let own = fields.into_iter().filter(|(step, _)| is_previous(step));
        let mut reads: Vec<_> = own.map(|(_, field)| (field, formula.span)).collect();
        reads.extend(comprehensions.iter().flat_map(|inner| self.unguarded_reads(&inner.whole)));
        if let FormulaKind::Call(callee, _) = &formula.kind {
            reads.extend(&self.predicate_facts[callee.0].unguarded);
        }
        reads.extend(formula.children().into_iter().flat_map(|child| self.unguarded_reads(child)));
        reads.sort();
        reads.dedup();
        reads
    }
}

fn ranges_over_earlier(formula: &Formula) -> bool {
    matches!(&formula.kind, FormulaKind::Quantified(_, binders, _)
        if binders.iter().any(|binder| matches!(binder.range, Range::Steps(Trail::Earlier))))
}

/// The formula's truth at the first step, if that alone settles it.
fn truth_at_first(formula: &Formula) -> Option<bool> {
    match &formula.kind {
        FormulaKind::First => Some(true),
        FormulaKind::MadeBy(Step { trail: Trail::Earlier, .. }, _) => Some(false),
        FormulaKind::Not(inner) => truth_at_first(inner).map(|truth| !truth),
        FormulaKind::And(parts) => {
            parts.iter().any(|part| truth_at_first(part) == Some(false)).then_some(false)
        }
        FormulaKind::Or(parts) => {
            parts.iter().any(|part| truth_at_first(part) == Some(true)).then_some(true)
        }
        FormulaKind::Implies(left, right) => (truth_at_first(left) == Some(false)
            || truth_at_first(right) == Some(true))
        .then_some(true),
        FormulaKind::Quantified(Quantifier::ForAll, ..) if ranges_over_earlier(formula) => {
            Some(true)
        }
        FormulaKind::Quantified(Quantifier::Exists, ..) if ranges_over_earlier(formula) => {
            Some(false)
        }
        _ => None,
    }
}
