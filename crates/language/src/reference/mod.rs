//! The reference evaluator: the meaning of the language, written to be obvious rather than fast.
//! The planned engine must agree with it on every rule and state. It also works out the lines of
//! kinds, on a board that has no slots yet.

mod blame;
mod search;
mod terms;
mod witness;
mod zt;

pub use search::subsets;
pub use terms::Scope;
pub use zt::MemberReference;

use crate::board::{Board, Marks, State};
use crate::logic::*;

pub struct Reference<'a, S = State> {
    pub program: &'a Program,
    /// As the rule's mirror shows it.
    pub board: &'a Board,
    pub state: &'a S,
    pub fuel: &'a Fuel,
}

impl<S: Marks> Reference<'_, S> {
    pub fn holds(&self, formula: &Formula, scope: &mut Scope) -> bool {
        let board = self.board;
        let element = |term| scope.element(board, term);
        let pair = |a, b| element(a).zip(element(b));
        match &formula.kind {
            FormulaKind::Equal(a, b) => pair(a, b).is_some_and(|(a, b)| a == b),
            FormulaKind::Related(relation, a, b) => {
                pair(a, b).is_some_and(|(a, b)| board.rights(*relation).row(a).contains(&b))
            }
            FormulaKind::Is(family, a) => {
                element(a).is_some_and(|a| board.family(*family).contains(&a))
            }
            FormulaKind::Marked(mark, a) => element(a).is_some_and(|a| self.state.is(*mark, a)),
            FormulaKind::Member(a, set) => {
                element(a).is_some_and(|a| scope.has_member(board, set, a))
            }
            FormulaKind::Compare(comparison, a, b) => {
                comparison.holds(scope.number(board, a), scope.number(board, b))
            }
            FormulaKind::First => scope.history(Trail::Earlier).steps.len() == 1,
            FormulaKind::MadeBy(step, clauses) => {
                scope.step(step).clause.is_some_and(|clause| clauses >> clause & 1 == 1)
            }
            FormulaKind::SameStep(a, b) => scope.position(a) == scope.position(b),
            FormulaKind::Not(inner) => !self.holds(inner, scope),
            FormulaKind::And(parts) => parts.iter().all(|part| self.holds(part, scope)),
            FormulaKind::Or(parts) => parts.iter().any(|part| self.holds(part, scope)),
            FormulaKind::Implies(a, b) => !self.holds(a, scope) || self.holds(b, scope),
            FormulaKind::Iff(a, b) => self.holds(a, scope) == self.holds(b, scope),
            FormulaKind::Quantified(quantifier, binders, body) => {
                self.quantified(quantifier, binders, body, scope)
            }
            FormulaKind::Call(predicate, arguments) => {
                let predicate = &self.program[*predicate];
                let mut values = Vec::with_capacity(predicate.variables.len());
                values.extend(arguments.iter().map(|argument| scope.argument(board, argument)));
                let mut inner = Scope::new(&predicate.variables, values, scope.earlier);
                let holds = self.fuel.burn(1) && self.holds(&predicate.body, &mut inner);
                scope.is_inexact |= inner.is_inexact;
                holds
            }
        }
    }

    fn quantified(
        &self,
        quantifier: &Quantifier<Count>,
        binders: &[Binder],
        body: &Formula,
        scope: &mut Scope,
    ) -> bool {
        let quantifier = quantifier.map(|count| scope.count(count));
        let (mut holding, mut failing) = (0, 0);
        self.for_each_binding(binders, &[], scope, &mut |scope| {
            *if self.holds(body, scope) { &mut holding } else { &mut failing } += 1;
            match quantifier {
                Quantifier::ForAll => failing == 0,
                Quantifier::Exists => holding == 0,
                _ => true,
            }
        });
        match quantifier {
            Quantifier::ForAll => failing == 0,
            Quantifier::Exists => holding > 0,
            Quantifier::Exactly(count) => holding == count,
            Quantifier::AtLeast(count) => holding >= count,
            Quantifier::AtMost(count) => holding <= count,
        }
    }
}
