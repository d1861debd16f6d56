//! How far a formula is from holding: roughly, how much would have to change.
//!
//! An atom that is as wanted costs nothing, and a wrong one costs by how likely an oversight it is;
//! see the constants below. Where all parts are needed, as in `and` and `forall`, their costs add
//! up. Where one will do, as in `or` and `exists`, the best is taken: the cheapest of those that
//! blame a candidate, if any does. A counting quantifier flips its cheapest bindings until the
//! count is right.
//!
//! Take `forall n: Number { candidate(n, cell) -> n in {x, y} }` with `x` = 5 and `y` = 9, in a
//! cell that has 5, 6 and 9. Only `n` = 6 fails. It would hold if the 6 were no candidate, at a
//! cost of 2, or if it were among `x` and `y`, at a cost of 3. So the distance is 2, and the
//! [`Lack`] is that this 6 should not be a candidate.

use super::Question;
use smallvec::SmallVec;
use sudolog_language::board::{Label, Mark, Relation};
use sudolog_language::logic::*;
use sudolog_language::reference::{Reference, Scope};

/// A candidate too many or too few is the likeliest oversight.
const CANDIDATE: u32 = 2;
/// Two things do not lie as they should, such as cells that do not see each other.
pub const GEOMETRY: u32 = 3;
/// A value or a given would have to change, or a candidate in a slot that has its value.
const VALUE: u32 = 5;
/// A pattern whose parts coincide is seldom the one meant.
const DEGENERATE: u32 = 7;
const TOO_FAR: u32 = 1_000;

/// A mark that a label should have, or should not.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lack {
    /// `None` if no mark would help: a `forall` just fails for the label.
    pub mark: Option<Mark>,
    pub is_wanted: bool,
    pub label: Label,
}

#[derive(Default)]
pub struct Distance {
    pub cost: u32,
    pub lacks: SmallVec<[Lack; 4]>,
}

impl Distance {
    fn of(cost: u32) -> Distance {
        Distance { cost, lacks: SmallVec::new() }
    }

    fn plus(mut self, other: Distance) -> Distance {
        self.cost = (self.cost + other.cost).min(TOO_FAR);
        self.lacks.extend(other.lacks);
        self
    }

    fn or(self, other: Distance) -> Distance {
        // Of two ways to mend it, one that names candidates explains more.
        let key = |own: &Distance| (own.cost > 0, own.lacks.is_empty(), own.cost);
        if key(&other) < key(&self) { other } else { self }
    }
}

/// Measures distances in one state.
pub struct Metric<'a> {
    pub reference: &'a Reference<'a>,
    pub question: &'a Question<'a>,
    /// Distances beyond this need not be exact.
    pub bound: u32,
}

impl Metric<'_> {
    /// The distance to the truth value that is `wanted`; 0 exactly if the formula has it.
    pub fn distance(&self, formula: &Formula, wanted: bool, scope: &mut Scope) -> Distance {
        let Reference { program, board, fuel, .. } = self.reference;
        match &formula.kind {
            FormulaKind::Not(inner) => self.distance(inner, !wanted, scope),
            FormulaKind::And(parts) => {
                self.combined(parts.iter().map(|part| (part, wanted)), wanted, scope)
            }
            FormulaKind::Or(parts) => {
                self.combined(parts.iter().map(|part| (part, wanted)), !wanted, scope)
            }
            FormulaKind::Implies(a, b) => {
                self.combined([(&**a, !wanted), (&**b, wanted)], !wanted, scope)
            }
            FormulaKind::Iff(a, b) => {
                let first = self.combined([(&**a, true), (&**b, wanted)], true, scope);
                first.or(self.combined([(&**a, false), (&**b, !wanted)], true, scope))
            }
            FormulaKind::Call(predicate, arguments) if program[*predicate].induction.is_none() => {
                let Predicate { variables, body, .. } = &program[*predicate];
                let values = arguments
                    .iter()
                    .map(|argument| self.reference.argument(argument, scope))
                    .collect();
                if fuel.burn(1) {
                    self.distance(body, wanted, &mut Scope::new(variables, values, scope.earlier))
                } else {
                    Distance::of(TOO_FAR)
                }
            }
            FormulaKind::Quantified(quantifier, binders, body) => {
                self.quantified(quantifier, binders, body, wanted, scope)
            }
            _ if self.reference.holds(formula, scope) == wanted => Distance::default(),
            FormulaKind::Marked(mark, term) => match scope.element(board, term) {
                Some(label) => {
                    let lacks = SmallVec::from_elem(
                        Lack { mark: Some(*mark), is_wanted: wanted, label },
                        1,
                    );
                    Distance { cost: self.cost_of_flipping(*mark, label), lacks }
                }
                None => Distance::of(TOO_FAR),
            },
            FormulaKind::Member(_, Collection::Members(..)) if wanted => Distance::of(DEGENERATE),
            FormulaKind::Equal(..) | FormulaKind::Member(..) if !wanted => Distance::of(DEGENERATE),
            _ => Distance::of(GEOMETRY),
        }
    }

    fn cost_of_flipping(&self, mark: Mark, label: Label) -> u32 {
        let Reference { board, state, .. } = self.reference;
        let is_settled =
            board.slots_of(label).iter().any(|&slot| state.mask(Mark::Value, slot) != 0);
        match mark {
            _ if self.question.trusts_state => TOO_FAR,
            _ if self.question.wanted.is_some_and(|(_, target)| target == label) => TOO_FAR,
            Mark::Candidate if !is_settled => CANDIDATE,
            _ => VALUE,
        }
    }

    /// For all the parts to be as wanted, or else for one of them.
    fn combined<'f>(
        &self,
        parts: impl IntoIterator<Item = (&'f Formula, bool)>,
        needs_all: bool,
        scope: &mut Scope,
    ) -> Distance {
        let mut total = Distance::of(if needs_all { 0 } else { TOO_FAR });
        for (part, wanted) in parts {
            if !self.add(&mut total, self.distance(part, wanted, scope), needs_all) {
                break;
            }
        }
        total
    }

    /// Adds a part to the total, and returns whether further parts could matter.
    fn add(&self, total: &mut Distance, part: Distance, needs_all: bool) -> bool {
        let so_far = std::mem::take(total);
        *total = if needs_all { so_far.plus(part) } else { so_far.or(part) };
        if needs_all { total.cost <= self.bound } else { total.cost > 0 }
    }

    fn quantified(
        &self,
        quantifier: &Quantifier<Count>,
        binders: &[Binder],
        body: &Formula,
        wanted: bool,
        scope: &mut Scope,
    ) -> Distance {
        let (least, most) = match quantifier.map(|count| scope.count(count)) {
            Quantifier::Exactly(count) => (count, count),
            Quantifier::AtLeast(count) => (count, i64::MAX - 1),
            Quantifier::AtMost(count) => (i64::MIN + 1, count),
            plain => {
                let needs_all = matches!(plain, Quantifier::ForAll) == wanted;
                let mut total = Distance::of(if needs_all { 0 } else { TOO_FAR });
                self.reference.for_each_binding(binders, &[], scope, &mut |scope| {
                    let mut part = self.distance(body, wanted, scope);
                    // If no mark is to blame, at least name the label for which a `forall` fails.
                    if needs_all
                        && part.cost > 0
                        && part.lacks.is_empty()
                        && let [Binder { variable, range }] = binders
                        && let Range::Elements(Collection::Members(Relation::InSlot, _)) = range
                        && let Value::Element(label) = scope.values[variable.0]
                    {
                        part.lacks.push(Lack { mark: None, is_wanted: false, label });
                    }
                    self.add(&mut total, part, needs_all)
                });
                return total;
            }
        };
        // For the bindings that fail and for those that hold: how far each is from the opposite.
        let mut flips: [Vec<Distance>; 2] = Default::default();
        self.reference.for_each_binding(binders, &[], scope, &mut |scope| {
            let holds = self.reference.holds(body, scope);
            flips[usize::from(holds)].push(self.distance(body, !holds, scope));
            true
        });
        let count = flips[1].len() as i64;
        if (least..=most).contains(&count) == wanted {
            return Distance::default();
        }
        let mut reach = |wanted_count: i64| {
            let (flips, needed) = (
                &mut flips[usize::from(wanted_count < count)],
                wanted_count.abs_diff(count) as usize,
            );
            flips.sort_by_key(|flip| flip.cost);
            if flips.len() >= needed && needed > 0 {
                flips.drain(..needed).fold(Distance::default(), Distance::plus)
            } else {
                Distance::of(TOO_FAR)
            }
        };
        if wanted {
            reach(count.max(least).min(most))
        } else {
            reach(least.saturating_sub(1)).or(reach(most.saturating_add(1)))
        }
    }
}
