//! Guesses how often a formula holds in a typical state, as if its parts were independent.

use super::Builder;
use super::prop::*;
use sudolog_language::board::{Mark, Sort};

const TYPICAL_STEPS: f64 = 4.0;
const TYPICAL_INSTANCES: f64 = 8.0;

/// How many values a variable has.
pub fn choices(build: &Builder, var: Var) -> f64 {
    match build.vars[var.0] {
        Holds::Element(sort) => build.board.size(sort).into(),
        Holds::Set(sort, None) => f64::from(build.board.size(sort)).exp2().min(1e30),
        Holds::Set(sort, Some(size)) => {
            let all = f64::from(build.board.size(sort));
            (0..size)
                .map(|taken| (all - f64::from(taken)) / f64::from(taken + 1))
                .product::<f64>()
                .min(1e30)
        }
        Holds::Instance(_) => TYPICAL_INSTANCES,
        Holds::Step(_) | Holds::Trail | Holds::Size | Holds::Table(_) => TYPICAL_STEPS,
    }
}

pub fn probability(build: &Builder, prop: &Prop) -> f64 {
    let all = |parts: &[Prop]| parts.iter().map(|part| probability(build, part)).product::<f64>();
    let expected = |block: &Block| {
        block.vars.iter().map(|&var| choices(build, var)).product::<f64>() * all(&block.conjuncts)
    };
    let (sign, positive) = match prop {
        Prop::Atom(sign, atom) => (*sign, atom_probability(build, atom)),
        Prop::And(parts) => (true, all(parts)),
        Prop::Or(parts) => {
            (false, parts.iter().map(|part| 1.0 - probability(build, part)).product())
        }
        // Rules are written about patterns that do occur, however unlikely they look.
        Prop::Exists(sign, block) => (!*sign, (-expected(block)).exp().max(0.02)),
        Prop::Count(sign, block, min, max) => {
            (*sign, poisson(expected(block), *min, *max).clamp(0.02, 0.98))
        }
        Prop::Chain(sign, _) => (*sign, 0.1),
        Prop::Let(_, parts) => (true, probability(build, &parts[1])),
    };
    if sign { positive } else { 1.0 - positive }
}

/// How many bindings the quantifiers of a formula have, in its deepest nest of them.
pub fn breadth(build: &Builder, prop: &Prop) -> f64 {
    let inner = prop.children().iter().map(|child| breadth(build, child)).fold(1.0, f64::max);
    let (Prop::Exists(_, block) | Prop::Count(_, block, ..)) = prop else { return inner };
    let plain = block.conjuncts.iter().filter(|conjunct| !conjunct.has_quantifier());
    let share: f64 = plain.map(|conjunct| probability(build, conjunct)).product();
    let bindings: f64 = block.vars.iter().map(|&var| choices(build, var)).product();
    inner * (bindings * share).max(1.0)
}

fn atom_probability(build: &Builder, atom: &Atom) -> f64 {
    let size = |sort: Sort| f64::from(build.board.size(sort).max(1));
    match atom {
        Atom::Equal(term, _) => 1.0 / size(term.sort(&build.vars)),
        Atom::Related(relation, ..) => {
            let (left, right) = (relation.left(), relation.right());
            build.board.rights(*relation).pairs() as f64 / size(left) / size(right)
        }
        Atom::Is(family, _) => build.board.family(*family).len() as f64 / size(family.sort()),
        Atom::Marked(Mark::Candidate, _) => 0.27,
        Atom::Marked(..) => 0.05,
        // Few candidates fail it, but to ask is costly, so it is made to look like no filter.
        Atom::Fits(..) => 0.5,
        Atom::Member(_, SetRef::Var(set))
            if let Holds::Set(sort, Some(count)) = build.vars[set.0] =>
        {
            f64::from(count) / size(sort)
        }
        Atom::Member(_, SetRef::Var(set)) if matches!(build.vars[set.0], Holds::Instance(_)) => {
            0.005
        }
        Atom::Member(..) => 0.15,
        Atom::MadeBy(_, u64::MAX) | Atom::Instance(_) => 1.0,
        Atom::Fact(Facts::Table { is_new: true, .. }, _) => 0.005,
        Atom::Fact(..) | Atom::Chain(..) | Atom::Compare(..) => 0.2,
        Atom::MadeBy(..) | Atom::SameStep(..) | Atom::InOrder(..) => 0.5,
    }
}

fn poisson(mean: f64, min: u32, max: u32) -> f64 {
    let below = |limit: u32| -> f64 {
        let terms = (0..limit.min(100)).scan((-mean).exp(), |term, count| {
            Some(std::mem::replace(term, *term * mean / f64::from(count + 1)))
        });
        terms.sum()
    };
    let chance = if max == u32::MAX { 1.0 } else { below(max + 1) } - below(min);
    if chance.is_nan() { 0.5 } else { chance }
}
