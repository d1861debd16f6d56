//! Says why a formula fails.

use super::{Reference, Scope};
use crate::board::{Element, Sort};
use crate::logic::*;
use crate::syntax::Span;

pub struct Blame {
    /// The innermost conjunct that fails, through the predicates called.
    pub span: Span,
    /// If that is a `forall`: the values for which it fails.
    pub values: Vec<(String, Sort, Element)>,
}

impl Reference<'_> {
    /// The formula must not hold. `variables` are those of the scope.
    pub fn blame(&self, formula: &Formula, variables: &[Variable], scope: &mut Scope) -> Blame {
        let mut values = Vec::new();
        match &formula.kind {
            FormulaKind::And(parts) => {
                if let Some(part) = parts.iter().find(|part| !self.holds(part, scope)) {
                    return self.blame(part, variables, scope);
                }
            }
            FormulaKind::Call(predicate, arguments)
                if self.program[*predicate].induction.is_none() =>
            {
                let Predicate { variables, body, .. } = &self.program[*predicate];
                let arguments =
                    arguments.iter().map(|argument| self.argument(argument, scope)).collect();
                return self.blame(
                    body,
                    variables,
                    &mut Scope::new(variables, arguments, scope.earlier),
                );
            }
            FormulaKind::Quantified(Quantifier::ForAll, binders, body) => {
                self.for_each_binding(binders, &[], scope, &mut |scope| self.holds(body, scope));
                for Binder { variable, .. } in binders {
                    let Variable { name, ty, .. } = &variables[variable.0];
                    if let (Type::Element(sort), Value::Element(element)) =
                        (ty, &scope.values[variable.0])
                    {
                        values.push((name.clone(), *sort, *element));
                    }
                }
            }
            _ => {}
        }
        Blame { span: formula.span, values }
    }
}
