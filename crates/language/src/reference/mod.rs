//! The reference evaluator: the meaning of the language, written to be obvious rather than fast.
//! The planned engine must agree with it on every rule and state. It also works out the lines of
//! kinds, on a board that has no slots yet.
//!
//! - This file, `terms`, `sets` and `clues` evaluate formulas; `search` finds instances and chains.
//! - `definitions` gives inductive predicates and lemmas their meaning.
//! - `witness` checks a given instance, `grounds` the derivations and chains that it rests on, and
//!   `blame` says why a formula fails. `support` says which candidates an instance rests on.
//! - `zt` and `net` give the rules that are made over a theory their meaning.

mod blame;
mod clues;
mod definitions;
mod grounds;
mod net;
mod search;
mod sets;
mod support;
mod terms;
mod witness;
mod zt;

pub use definitions::{ChainRequest, Finder};
pub use search::subsets;
pub use support::Support;
pub use terms::Scope;
pub use zt::MemberReference;

use crate::board::{Board, Marks, State};
use crate::logic::*;
use definitions::Known;
use grounds::Inquest;
use std::cell::OnceCell;
use std::rc::Rc;

pub struct Reference<'a, S = State> {
    pub program: &'a Program,
    /// As the rule's mirror shows it.
    pub board: &'a Board,
    pub state: &'a S,
    pub fuel: &'a Fuel,
    /// The members of the theory, whose lemmas make up the sort `Lemma`.
    theory: &'a [Member],
    finder: Option<Rc<dyn Finder + 'a>>,
    /// Made on first use, since most formulas need none of it.
    known: OnceCell<Rc<Known>>,
    /// Set while the grounds of a step are traced or checked.
    inquest: Option<Inquest<'a>>,
    /// Whether every chain of a call is listed, even if nothing reads its steps.
    lists_chains: bool,
}

impl<'a, S: Marks> Reference<'a, S> {
    pub fn new(program: &'a Program, board: &'a Board, state: &'a S, fuel: &'a Fuel) -> Self {
        let (theory, (finder, known, inquest)) = (&[], Default::default());
        Reference {
            program,
            board,
            state,
            fuel,
            theory,
            finder,
            known,
            inquest,
            lists_chains: false,
        }
    }

    pub fn in_theory(self, theory: &'a [Member]) -> Self {
        Reference { theory, ..self }
    }

    /// Leaves the searches for derivations, nested chains and instances of lemmas to a faster
    /// evaluator. The result then explains a step, but no longer checks that evaluator.
    pub fn with_finder(self, finder: Rc<dyn Finder + 'a>) -> Self {
        Reference { finder: Some(finder), ..self }
    }

    pub fn holds(&self, formula: &Formula, scope: &mut Scope) -> bool {
        let Some(inquest) = &self.inquest else { return self.evaluate(formula, scope) };
        let noted = inquest.noted();
        let holds = self.evaluate(formula, scope);
        // What a part met on its way is of no use if the part did not help the whole.
        if holds != (scope.polarity == Polarity::Positive) {
            inquest.forget_since(noted);
        }
        holds
    }

    /// Evaluates a part that has some polarity within the present formula.
    fn within<T>(
        &self,
        part: Polarity,
        scope: &mut Scope,
        evaluate: impl FnOnce(&mut Scope) -> T,
    ) -> T {
        let outer = scope.polarity;
        scope.polarity = outer.then(part);
        let result = evaluate(scope);
        scope.polarity = outer;
        result
    }

    fn evaluate(&self, formula: &Formula, scope: &mut Scope) -> bool {
        let board = self.board;
        let element = |term| scope.element(board, term);
        let pair = |a, b| element(a).zip(element(b));
        let part = |formula, polarity, scope: &mut Scope| {
            self.within(polarity, scope, |scope| self.holds(formula, scope))
        };
        match &formula.kind {
            FormulaKind::Equal(a, b) => pair(a, b).is_some_and(|(a, b)| a == b),
            FormulaKind::Related(relation, a, b) => {
                pair(a, b).is_some_and(|(a, b)| board.rights(*relation).row(a).contains(&b))
            }
            FormulaKind::Is(family, a) => {
                element(a).is_some_and(|a| board.family(*family).contains(&a))
            }
            FormulaKind::Marked(mark, a) => element(a).is_some_and(|a| self.state.is(*mark, a)),
            FormulaKind::Fits(a, b) => pair(a, b).is_some_and(|(a, b)| self.misfit(a, b).is_none()),
            FormulaKind::Member(a, set) => {
                element(a).is_some_and(|a| self.has_member(set, a, scope))
            }
            FormulaKind::Compare(comparison, a, b) => self.compare(*comparison, a, b, scope),
            FormulaKind::First => scope.history(Trail::Earlier).steps.len() == 1,
            FormulaKind::MadeBy(step, clauses) => {
                scope.step(step).clause.is_some_and(|clause| clauses >> clause & 1 == 1)
            }
            FormulaKind::SameStep(a, b) => scope.position(a) == scope.position(b),
            FormulaKind::Not(inner) => !part(inner, Polarity::Negative, scope),
            FormulaKind::And(parts) => parts.iter().all(|part| self.holds(part, scope)),
            FormulaKind::Or(parts) => parts.iter().any(|part| self.holds(part, scope)),
            FormulaKind::Implies(a, b) => {
                !part(a, Polarity::Negative, scope) || self.holds(b, scope)
            }
            FormulaKind::Iff(a, b) => {
                part(a, Polarity::Mixed, scope) == part(b, Polarity::Mixed, scope)
            }
            FormulaKind::Quantified(quantifier, binders, body) => {
                self.quantified(quantifier, binders, body, scope)
            }
            FormulaKind::Chain(call, rest) => {
                self.has_chain(call, scope, &mut |scope| self.holds(rest, scope))
            }
            FormulaKind::Call(id, arguments) => {
                let predicate = &self.program[*id];
                let mut values = Vec::with_capacity(predicate.variables.len());
                values.extend(arguments.iter().map(|argument| self.argument(argument, scope)));
                if predicate.induction.is_some() {
                    return !values.contains(&Value::Nothing)
                        && self.is_fact(*id, values, scope.polarity);
                }
                let mut inner = Scope::new(&predicate.variables, values, scope.earlier);
                inner.polarity = scope.polarity;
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
        let (of_range, of_body) = quantifier.polarities();
        let (body_polarity, mut holding, mut failing) = (scope.polarity.then(of_body), 0, 0);
        let is_witnessed =
            matches!(quantifier, Quantifier::Exists) && scope.polarity == Polarity::Positive;
        // Of `exists x, y { A(x) and B(x, y) }`, no y need be tried for an x that fails A.
        let mut early = Vec::new();
        if let (Quantifier::Exists, [_, .., last]) = (&quantifier, binders) {
            early.extend(body.conjuncts().into_iter().filter(|own| !own.mentions(last.variable)));
        }
        if let (Quantifier::Exists, [.., last @ Binder { range: Range::Sets(_), .. }]) =
            (&quantifier, binders)
        {
            let is_of_members = |own: &&Formula| search::is_of_all_members(own, last.variable);
            early.extend(body.conjuncts().into_iter().find(is_of_members));
        }
        if matches!(quantifier, Quantifier::Exists) && self.finder.is_some() {
            early.extend(
                body.conjuncts().into_iter().filter(|own| search::relation_in(own).is_some()),
            );
        }
        self.within(of_range, scope, |scope| {
            self.for_each_binding(binders, &early, scope, &mut |scope| {
                let range_polarity = std::mem::replace(&mut scope.polarity, body_polarity);
                let holds = (!is_witnessed || self.may_be_witness(binders, scope))
                    && self.holds(body, scope);
                scope.polarity = range_polarity;
                // A value in the range of a `forall` matters if it fails, and else if it holds.
                if holds != matches!(quantifier, Quantifier::ForAll) {
                    self.note_binding(binders, is_witnessed, scope);
                }
                *if holds { &mut holding } else { &mut failing } += 1;
                match quantifier {
                    Quantifier::ForAll => failing == 0,
                    Quantifier::Exists => holding == 0,
                    _ => true,
                }
            })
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
