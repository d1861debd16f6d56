//! Encodes comparisons of integers that have the sizes of sets in them.
//!
//! A linear comparison is one or two sums that must be at least 0. With one size, such a sum is a
//! counting quantifier. With more, the members of all the sets are counted together, if they can be
//! listed. If they cannot, the sum is put aside as an [`Inequality`] for `pigeonholes`.

use super::quantifiers::Matrix;
use super::{Counting, Encoder, Env, Set};
use crate::prove::circuit::Bit;
use crate::prove::domain::Domain;
use std::collections::BTreeMap;
use sudolog_language::logic::{
    Binder, Comparison, Comprehension, Count, Linear, Quantifier, Range,
};

/// A bit is counted as often as its weight says. Above this total, the claim is not encoded.
const MAX_WEIGHT: i64 = 100_000;

/// If `guard` is set, the sum is at least 0.
#[derive(Clone)]
pub(super) struct Inequality<'a> {
    pub guard: Bit,
    pub sum: Linear<'a>,
    pub env: Env,
}

fn matrix(set: &Comprehension, sign: bool) -> Matrix<'_> {
    Matrix { binders: set.binders(), body: set.condition(), sign }
}

impl<'a, D: Domain<'a>> Encoder<'a, D> {
    pub(super) fn compare(
        &mut self,
        comparison: Comparison,
        a: &'a Count,
        b: &'a Count,
        env: &Env,
    ) -> Bit {
        let this = std::cell::RefCell::new(&mut *self);
        let sums = comparison
            .inequalities(a, b, &|index| this.borrow_mut().count(&Count::Index(index), env));
        let Some(sums) = sums else { return self.compare_values(comparison, a, b, env) };
        let bits: Vec<Bit> = sums.into_iter().map(|sum| self.reaches_zero(sum, env)).collect();
        let circuit = self.domain.circuit();
        if comparison == Comparison::NotEqual { circuit.or(bits) } else { circuit.and(bits) }
    }

    fn reaches_zero(&mut self, sum: Linear<'a>, env: &Env) -> Bit {
        // To encode one set in vain would leave quantifiers behind, which all want their instances.
        let mut binders = sum.sizes.iter().flat_map(|(_, set)| set.binders());
        let (mut weighted, mut is_listed) =
            (Vec::new(), D::IS_WHOLE || binders.all(|own| self.may_be_listed(own, env)));
        for &(factor, set) in &sum.sizes[..if is_listed { sum.sizes.len() } else { 0 }] {
            // What lowers the sum is claimed to be absent, so that each claim only helps it.
            let tuples = self.tuples(matrix(set, factor > 0), env);
            is_listed &= tuples.is_some();
            for (fits, has_sign) in tuples.into_iter().flatten() {
                weighted
                    .push((factor, self.domain.circuit().and([fits, has_sign.signed(factor > 0)])));
            }
        }
        if is_listed {
            return self.weighs_enough(sum.constant, &weighted);
        }
        let bound = sum
            .sizes_that_reach_zero()
            .filter(|_| matches!(self.context.counting, Counting::ByQuantifiers(_)));
        let by_quantifier = bound.map_or(Bit::TRUE, |(set, least, most)| {
            let bound = match most {
                i64::MAX => Quantifier::AtLeast(Count::Literal(least)),
                _ => Quantifier::AtMost(Count::Literal(most)),
            };
            self.quantified(&bound, set.binders(), set.condition(), true, env)
        });
        let guard = self.domain.circuit().fresh();
        self.inequalities.push(Inequality { guard, sum, env: env.clone() });
        self.domain.circuit().and([guard, by_quantifier])
    }

    /// On a board of any size.
    fn may_be_listed(&mut self, binder: &'a Binder, env: &Env) -> bool {
        let (Range::Elements(within) | Range::Subsets(_, within) | Range::Sets(within)) =
            &binder.range
        else {
            return true;
        };
        let mut set = self.set(within, env);
        while let Set::Implicit(position) = set {
            set = self.implicit[position].within.clone();
        }
        matches!(set, Set::Listed(_))
    }

    /// Whether the constant and the weights of the bits that are set add up to at least 0.
    pub(super) fn weighs_enough(&mut self, constant: i64, weighted: &[(i64, Bit)]) -> Bit {
        // A negative weight is the same as a positive one for the opposite bit, and a lower sum.
        let (mut least, mut total, mut bits) = (i128::from(constant), 0i128, Vec::new());
        for &(weight, bit) in weighted {
            match bit {
                Bit::FALSE => continue,
                Bit::TRUE => least += i128::from(weight),
                _ => {
                    least += i128::from(weight.min(0));
                    total += i128::from(weight).abs();
                    if total > MAX_WEIGHT.into() {
                        return Bit::TRUE;
                    }
                    bits.extend((0..weight.abs()).map(|_| bit.signed(weight > 0)));
                }
            }
        }
        let circuit = self.domain.circuit();
        match -least {
            ..=0 => Bit::TRUE,
            needed if needed > total => Bit::FALSE,
            // The counter grows with its bound, so count whichever side has the lower one.
            needed if 2 * needed > total + 1 => {
                let opposite: Vec<Bit> = bits.into_iter().map(|bit| !bit).collect();
                !circuit.at_least((total - needed + 1) as usize, &opposite)
            }
            needed => circuit.at_least(needed as usize, &bits),
        }
    }

    /// For a product of sizes: goes through the values that the two sides can have.
    fn compare_values(
        &mut self,
        comparison: Comparison,
        a: &'a Count,
        b: &'a Count,
        env: &Env,
    ) -> Bit {
        let (Some(a), Some(b)) = (self.values(a, env), self.values(b, env)) else {
            return Bit::TRUE;
        };
        let mut pairs = Vec::new();
        for (&left, &is_left) in &a {
            let fitting = b.iter().filter(|(right, _)| comparison.holds(left, **right));
            pairs.push((is_left, self.domain.circuit().or(fitting.map(|(_, is_right)| *is_right))));
        }
        self.domain.circuit().any_pair(pairs)
    }

    /// Each value, with whether the integer has it. `None` if they cannot be listed.
    fn values(&mut self, integer: &'a Count, env: &Env) -> Option<BTreeMap<i64, Bit>> {
        let mut values = BTreeMap::new();
        match integer {
            Count::Size(set) => {
                let (holding, failing) =
                    (self.tuples(matrix(set, true), env)?, self.tuples(matrix(set, false), env)?);
                values.insert(0, Bit::TRUE);
                for ((fits, holds), (_, fails)) in holding.into_iter().zip(failing) {
                    let has = [fits, self.either(holds, fails)];
                    let has = self.domain.circuit().and(has);
                    values =
                        self.combined(&values, &[(0, !has), (1, has)].into(), i64::checked_add)?;
                }
            }
            Count::Operation(operator, a, b) => {
                let (a, b) = (self.values(a, env)?, self.values(b, env)?);
                values = self.combined(&a, &b, |a, b| operator.exact(a, b))?;
            }
            _ => drop(values.insert(self.count(integer, env), Bit::TRUE)),
        }
        Some(values)
    }

    fn combined(
        &mut self,
        a: &BTreeMap<i64, Bit>,
        b: &BTreeMap<i64, Bit>,
        operation: impl Fn(i64, i64) -> Option<i64>,
    ) -> Option<BTreeMap<i64, Bit>> {
        let (circuit, mut values) = (self.domain.circuit(), BTreeMap::new());
        for (&left, &is_left) in a {
            for (&right, &is_right) in b {
                let both = circuit.and([is_left, is_right]);
                if !circuit.can_grow() {
                    return None;
                } else if both != Bit::FALSE {
                    let known = values.entry(operation(left, right)?).or_insert(Bit::FALSE);
                    *known = circuit.or([*known, both]);
                }
            }
        }
        Some(values)
    }
}
