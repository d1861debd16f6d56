//! How far a formula is from holding: roughly, how much of the state would have to change.

use super::Question;
use smallvec::SmallVec;
use sudolog_language::board::{Label, Mark, Relation};
use sudolog_language::logic::*;
use sudolog_language::reference::{Reference, Scope};

/// A candidate too many or too few is the likeliest oversight.
const CANDIDATE: u32 = 2;
pub const GEOMETRY: u32 = 3;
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

pub struct Gauge<'a> {
    pub reference: &'a Reference<'a>,
    pub question: &'a Question<'a>,
    /// Distances beyond this need not be exact.
    pub bound: u32,
}

impl Gauge<'_> {
    /// To the truth value wanted; 0 exactly if the formula has it.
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
            FormulaKind::Call(predicate, arguments) => {
                let Predicate { variables, body, .. } = &program[*predicate];
                let values =
                    arguments.iter().map(|argument| scope.argument(board, argument)).collect();
                match fuel.burn(1) {
                    true => self.distance(
                        body,
                        wanted,
                        &mut Scope::new(variables, values, scope.earlier),
                    ),
                    false => Distance::of(TOO_FAR),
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
                    Distance { cost: self.cost_of_turning(*mark, label), lacks }
                }
                None => Distance::of(TOO_FAR),
            },
            FormulaKind::Member(_, Collection::Members(..)) if wanted => Distance::of(DEGENERATE),
            FormulaKind::Equal(..) | FormulaKind::Member(..) if !wanted => Distance::of(DEGENERATE),
            _ => Distance::of(GEOMETRY),
        }
    }

    fn cost_of_turning(&self, mark: Mark, label: Label) -> u32 {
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

    /// Returns whether more parts could matter.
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
                    if let (
                        [
                            Binder {
                                variable,
                                range: Range::Elements(Collection::Members(Relation::InSlot, _)),
                            },
                        ],
                        true,
                    ) = (binders, needs_all && part.cost > 0 && part.lacks.is_empty())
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
        let mut turns: [Vec<Distance>; 2] = Default::default();
        self.reference.for_each_binding(binders, &[], scope, &mut |scope| {
            let holds = self.reference.holds(body, scope);
            turns[usize::from(holds)].push(self.distance(body, !holds, scope));
            true
        });
        let count = turns[1].len() as i64;
        if (least..=most).contains(&count) == wanted {
            return Distance::default();
        }
        let mut reach = |goal: i64| {
            let (turns, needed) =
                (&mut turns[usize::from(goal < count)], goal.abs_diff(count) as usize);
            turns.sort_by_key(|turn| turn.cost);
            match turns.len() >= needed && needed > 0 {
                true => turns.drain(..needed).fold(Distance::default(), Distance::plus),
                false => Distance::of(TOO_FAR),
            }
        };
        match wanted {
            true => reach(count.max(least).min(most)),
            false => reach(least.saturating_sub(1)).or(reach(most.saturating_add(1))),
        }
    }
}
