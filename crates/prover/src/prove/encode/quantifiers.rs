//! Every quantifier, with either sign, says "at least k" or "all but k". A range that can be
//! listed is written out. Otherwise the first gets new symbols, and the second waits for instances.

use super::{Encoder, Env, Maybe, Set, Val};
use crate::prove::circuit::Bit;
use crate::prove::domain::{Domain, Symbol};
use sudolog_language::logic::{Binder, Count, Formula, Quantifier, Range};
use sudolog_language::reference::subsets;

/// Above this many choices, a new symbol is smaller than a disjunction.
const MAX_DISJUNCTS: usize = 32;
const MAX_CHOICES: usize = 200_000;
/// A count that is met by new symbols is lowered to this.
const MAX_WITNESSES: usize = 64;

/// A formula with a sign, about the variables that some binders are still to give values.
#[derive(Clone, Copy)]
pub(super) struct Matrix<'a> {
    pub binders: &'a [Binder],
    pub body: &'a Formula,
    pub sign: bool,
}

/// If `guard` is set, the matrix holds for all of the set but `exceptions`.
#[derive(Clone)]
pub(super) struct Universal<'a> {
    pub guard: Bit,
    pub set: Set,
    pub matrix: Matrix<'a>,
    pub exceptions: usize,
    pub env: Env,
    /// Each with whether it is an exception.
    pub instances: Vec<(Symbol, Bit)>,
}

impl<'a> Matrix<'a> {
    pub fn inner(self) -> Matrix<'a> {
        Matrix { binders: &self.binders[1..], ..self }
    }
}

impl<'a, D: Domain<'a>> Encoder<'a, D> {
    pub(super) fn quantified(
        &mut self,
        quantifier: &Quantifier<Count>,
        binders: &'a [Binder],
        body: &'a Formula,
        sign: bool,
        env: &Env,
    ) -> Bit {
        // How many values give the body the sign `counted`: from `low` to `high`.
        let (counted, low, high) = match quantifier {
            Quantifier::ForAll => (false, 0, Some(0)),
            Quantifier::Exists => (true, 1, None),
            Quantifier::AtLeast(count) => (true, self.count(count, env), None),
            Quantifier::AtMost(count) => (true, 0, Some(self.count(count, env))),
            Quantifier::Exactly(count) => {
                (true, self.count(count, env), Some(self.count(count, env)))
            }
        };
        let matrix = |sign| Matrix { binders, body, sign };
        let mut reaches = |count: i64, sign| match usize::try_from(count) {
            Err(_) | Ok(0) => Bit::of(sign),
            Ok(count) if sign => self.at_least(count, matrix(counted), env),
            Ok(count) => self.all_but(count - 1, matrix(!counted), env),
        };
        let above = high.map_or(Bit::of(sign), |high| reaches(high.saturating_add(1), !sign));
        let bounds = [reaches(low, sign), above];
        self.domain.circuit().and(bounds.map(|bound| bound.signed(sign))).signed(sign)
    }

    fn at_least(&mut self, count: usize, matrix: Matrix<'a>, env: &Env) -> Bit {
        let Some(binder) = matrix.binders.first() else {
            return self.formula(matrix.body, matrix.sign, env);
        };
        if count > 1 {
            return match self.tuples(matrix, env) {
                Some(tuples) => {
                    let both = tuples
                        .into_iter()
                        .map(|(fits, holds)| self.domain.circuit().and([fits, holds]));
                    let both: Vec<Bit> = both.collect();
                    self.domain.circuit().at_least(count, &both)
                }
                None => self.witnesses(count.min(MAX_WITNESSES), matrix, env),
            };
        }
        let is_small = |choices: &Vec<_>| {
            choices.len() <= MAX_DISJUNCTS || matches!(binder.range, Range::Indices(..))
        };
        let choices = match binder.range {
            Range::Steps(trail) => Some(self.any_step(env.trail(trail))),
            _ => self.choices(binder, false, env).filter(is_small),
        };
        let choices = choices.unwrap_or_else(|| self.pick(binder, env).into_iter().collect());
        let case = |(value, fits)| {
            (fits, self.at_least(1, matrix.inner(), &env.with(binder.variable, value)))
        };
        let cases: Vec<_> = choices.into_iter().map(case).collect();
        self.domain.circuit().any_pair(cases)
    }

    /// Only single elements are told apart, so other counts come out looser.
    fn witnesses(&mut self, count: usize, matrix: Matrix<'a>, env: &Env) -> Bit {
        let [binder @ Binder { range: Range::Elements(_), .. }] = matrix.binders else {
            return self.at_least(1, matrix, env);
        };
        let (mut bits, mut picked) = (Vec::new(), Vec::new());
        for _ in 0..count {
            let Some((value, fits)) = self.pick(binder, env) else { return Bit::FALSE };
            picked.extend_from_slice(value.members());
            bits.extend([
                fits,
                self.at_least(1, matrix.inner(), &env.with(binder.variable, value)),
            ]);
        }
        bits.extend(self.first_occurrences(&picked).iter().map(|member| member.present));
        self.domain.circuit().and(bits)
    }

    pub(super) fn all_but(&mut self, exceptions: usize, matrix: Matrix<'a>, env: &Env) -> Bit {
        let Some(binder) = matrix.binders.first() else {
            return self.formula(matrix.body, matrix.sign, env);
        };
        let listed = match (&binder.range, exceptions) {
            (_, 1..) => self.tuples(matrix, env),
            (range, 0) => {
                let choices = match range {
                    Range::Steps(trail) => Some(self.known_steps(env.trail(*trail))),
                    _ => self.choices(binder, false, env),
                };
                let case = |(value, fits)| {
                    (fits, self.all_but(0, matrix.inner(), &env.with(binder.variable, value)))
                };
                choices.map(|choices| choices.into_iter().map(case).collect())
            }
        };
        if let Some(cases) = listed {
            let circuit = self.domain.circuit();
            let fails: Vec<Bit> =
                cases.into_iter().map(|(fits, holds)| circuit.and([fits, !holds])).collect();
            return !circuit.at_least(exceptions + 1, &fails);
        }
        let Range::Elements(within) = &binder.range else { return Bit::TRUE };
        let (guard, set, env) = (self.domain.circuit().fresh(), self.set(within, env), env.clone());
        self.universals.push(Universal {
            guard,
            set,
            matrix,
            exceptions,
            env,
            instances: Vec::new(),
        });
        guard
    }

    /// For each way to fill all the binders: whether it counts, and the matrix.
    fn tuples(&mut self, matrix: Matrix<'a>, env: &Env) -> Option<Vec<(Bit, Bit)>> {
        let Some(binder) = matrix.binders.first() else {
            return Some(vec![(Bit::TRUE, self.formula(matrix.body, matrix.sign, env))]);
        };
        let mut tuples = Vec::new();
        for (value, fits) in self.choices(binder, true, env)? {
            for (inner, holds) in self.tuples(matrix.inner(), &env.with(binder.variable, value))? {
                tuples.push((self.domain.circuit().and([fits, inner]), holds));
            }
        }
        Some(tuples)
    }

    /// Each value that a binder may take, with whether it does; each only once if `counted`.
    /// `None` if they cannot be listed.
    fn choices(&mut self, binder: &Binder, counted: bool, env: &Env) -> Option<Vec<(Val, Bit)>> {
        if !self.domain.circuit().can_grow() {
            return None;
        }
        let choices: Vec<(Val, Bit)> = match &binder.range {
            Range::Steps(trail) if self.has_gap(env.trail(*trail)) => return None,
            Range::Steps(trail) => self.known_steps(env.trail(*trail)),
            Range::Indices(low, high) => {
                let indices = self.count(low, env)..=self.count(high, env);
                indices.take(MAX_CHOICES).map(|index| (Val::Index(index), Bit::TRUE)).collect()
            }
            Range::Elements(within) => {
                let set = self.set(within, env);
                let choice =
                    |member: Maybe| (Val::Element(Maybe::surely(member.symbol)), member.present);
                self.members(&set, counted)?.into_iter().map(choice).collect()
            }
            Range::Subsets(size, within) => {
                let set = self.set(within, env);
                let members = self.members(&set, true)?;
                let positions = subsets((0..members.len() as u32).collect(), self.count(size, env));
                let choice = |positions: Vec<u32>| {
                    let part = positions.iter().map(|&position| members[position as usize]);
                    let fits = self.domain.circuit().and(part.clone().map(|member| member.present));
                    (
                        Val::Set(Set::Listed(
                            part.map(|member| Maybe::surely(member.symbol)).collect(),
                        )),
                        fits,
                    )
                };
                let positions: Vec<_> = positions.take(MAX_CHOICES).collect();
                (positions.len() < MAX_CHOICES)
                    .then_some(positions)?
                    .into_iter()
                    .map(choice)
                    .collect()
            }
        };
        (choices.len() < MAX_CHOICES).then_some(choices)
    }

    fn members(&mut self, set: &Set, once_each: bool) -> Option<Vec<Maybe>> {
        let symbols = match set {
            Set::Listed(members) if once_each => return Some(self.first_occurrences(members)),
            Set::Listed(members) => return Some(members.to_vec()),
            Set::All(sort) => self.domain.elements(*sort, None)?,
            Set::Members(relation, owner) => {
                self.domain.elements(relation.sorts().0, Some((*relation, owner.symbol)))?
            }
        };
        Some(
            symbols
                .into_iter()
                .map(|symbol| Maybe { symbol, present: self.is_member(symbol, set) })
                .collect(),
        )
    }

    /// The same members, but one that equals an earlier one is absent.
    pub(super) fn first_occurrences(&mut self, members: &[Maybe]) -> Vec<Maybe> {
        let first = |(index, &Maybe { symbol, present }): (usize, &Maybe)| {
            let repeats = self.is_member(symbol, &Set::Listed(members[..index].into()));
            Maybe { symbol, present: self.domain.circuit().and([present, !repeats]) }
        };
        members.iter().enumerate().map(first).collect()
    }

    /// New symbols for a binder of elements or sets, with whether they lie in its range.
    /// `None` if the range is plainly empty.
    pub(super) fn pick(&mut self, binder: &Binder, env: &Env) -> Option<(Val, Bit)> {
        let (size, within) = match &binder.range {
            Range::Elements(within) => (None, within),
            Range::Subsets(size, within) => {
                (Some(usize::try_from(self.count(size, env)).ok()?), within)
            }
            Range::Steps(_) | Range::Indices(..) => return None,
        };
        let set = self.set(within, env);
        let (mut members, mut bits) = (Vec::new(), Vec::new());
        for _ in 0..size.unwrap_or(1) {
            let sort = match &set {
                Set::All(sort) => *sort,
                Set::Members(relation, _) => relation.sorts().0,
                Set::Listed(members) => self.domain.sort(members.first()?.symbol),
            };
            let symbol = self.domain.fresh(sort).filter(|_| self.domain.circuit().can_grow())?;
            bits.push(self.is_member(symbol, &set));
            bits.push(!self.is_member(symbol, &Set::Listed(members[..].into())));
            members.push(Maybe::surely(symbol));
        }
        let value = if size.is_some() {
            Val::Set(Set::Listed(members.into()))
        } else {
            Val::Element(members[0])
        };
        Some((value, self.domain.circuit().and(bits)))
    }
}
