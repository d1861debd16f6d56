//! Checks that an action only asserts values and denies candidates.

use super::body::Body;
use super::pattern::conjuncts;
use crate::board::Mark;
use crate::logic::{Action, FormulaKind, Quantifier};
use crate::syntax::ast::{Connective, Expr, ExprKind};
use crate::syntax::{Code, Diagnostic};

const ALLOWED: &str = "an action is `value(…)` and `not candidate(…)`, joined by `and`";

impl Body<'_> {
    pub fn actions(&mut self, action: &Expr) -> Vec<Action> {
        conjuncts(action).into_iter().filter_map(|part| self.action(part)).collect()
    }

    fn action(&mut self, expr: &Expr) -> Option<Action> {
        // Checked as a formula first, so that the mistakes inside it are reported as well.
        let formula = match &expr.kind {
            ExprKind::Not(inner) => self.try_formula(inner).map(|inner| inner.negated()),
            _ => self.try_formula(expr),
        };
        let is_forall = matches!(
            &expr.kind,
            ExprKind::Quantified(all)
                if matches!(all.quantifier, Quantifier::ForAll)
        );
        if let Some(diagnostic) = disjunction(expr, true).filter(|_| !is_forall) {
            return self.fail(diagnostic);
        }
        let help = match formula?.kind {
            FormulaKind::Marked(Mark::Value, label) => {
                return Some(Action { asserts: true, label });
            }
            FormulaKind::Not(inner) => match inner.kind {
                FormulaKind::Marked(Mark::Candidate, label) => {
                    return Some(Action { asserts: false, label });
                }
                FormulaKind::Marked(Mark::Value, _) => {
                    "to rule a label out, write `not candidate(…)`"
                }
                _ => ALLOWED,
            },
            FormulaKind::Marked(Mark::Candidate, _) => {
                "candidates never come back; to place one, write `value(…)`"
            }
            FormulaKind::Quantified(Quantifier::ForAll, ..) => {
                "to act on many labels at once, write `target … where … => …`"
            }
            _ => ALLOWED,
        };
        let message = "an action can only assert values and deny candidates";
        self.fail(
            Diagnostic::new(Code::BadAction, expr.span, message)
                .label("this does neither")
                .help(help),
        )
    }
}

/// Finds an `or`, also one in disguise. `positive` is false under an odd number of negations.
fn disjunction(expr: &Expr, positive: bool) -> Option<Diagnostic> {
    let (span, label) = match &expr.kind {
        ExprKind::Not(inner) => return disjunction(inner, !positive),
        ExprKind::Connective(Connective::Or, or, _) if positive => (*or, "which of them is true?"),
        ExprKind::Connective(Connective::And, and, _) if !positive => {
            (*and, "`not (A and B)` means `not A or not B`")
        }
        ExprKind::Connective(Connective::Implies, arrow, _) if positive => {
            (*arrow, "`A -> B` means `not A or B`")
        }
        ExprKind::Connective(Connective::Iff, arrow, _) => {
            (*arrow, "`A <-> B` means both or neither")
        }
        ExprKind::Connective(_, _, parts) => {
            return parts.iter().find_map(|part| disjunction(part, positive));
        }
        ExprKind::Quantified(quantified) => match (&quantified.quantifier, positive) {
            (Quantifier::ForAll, true) | (Quantifier::Exists, false) => {
                return disjunction(&quantified.body, positive);
            }
            _ => (quantified.keyword, "this says \"one or another of them\""),
        },
        _ => return None,
    };
    let message = "an action cannot say `or`: a rule must reach a definite conclusion";
    let help = "conclude what holds in every case, or move the case distinction into the condition";
    Some(Diagnostic::new(Code::OrInAction, span, message).label(label).help(help))
}
