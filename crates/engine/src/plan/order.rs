//! Chooses the order in which variables are bound.
//!
//! The cost of an order is the number of loop turns that it is expected to take. Each loop runs
//! once for each binding of the loops around it, and tries the values that its conjuncts leave. A
//! beam search builds the orders one variable at a time. Of the orders that have bound the same
//! variables it keeps the cheapest, and of those the `BEAM` best.

use super::cover::Conjunct;
use super::estimate::choices;
use super::prop::*;
use super::subsets::{Membership, membership, needs};
use super::{Compiler, Rewrite, probability};

const BEAM: usize = 32;
/// Beyond this many variables, they are taken as declared.
const MAX_ORDERED: usize = 32;

/// An order of variables, and the number of bindings that they are expected to have.
pub struct Order {
    pub vars: Vec<Var>,
    pub rows: f64,
}

/// The beginning of an order.
#[derive(Clone)]
struct Partial {
    order: Vec<Var>,
    /// A bit for each variable in it.
    chosen: u64,
    rows: f64,
    cost: f64,
}

/// What a conjunct does to the loop of the last of its variables.
struct Effect {
    /// The share of the variable's values that need to be tried.
    tried: f64,
    /// The share of those that pass.
    kept: f64,
}

impl Compiler<'_> {
    pub fn order(&self, vars: &[Var], conjuncts: &[Conjunct]) -> Order {
        if vars.len() > MAX_ORDERED || !self.rewrites.has(Rewrite::Reorder) {
            return Order { vars: vars.to_vec(), rows: f64::INFINITY };
        }
        let mask = |free: &[Var]| {
            (0..)
                .zip(vars)
                .filter(|(_, var)| free.contains(var))
                .map(|(bit, _)| 1u64 << bit)
                .sum::<u64>()
        };
        let masks: Vec<u64> = conjuncts.iter().map(|conjunct| mask(&conjunct.free)).collect();
        // By variable: each conjunct that mentions it, with its effect if that variable comes last.
        let effects = |var: &Var| -> Vec<_> {
            let mentioning =
                conjuncts.iter().zip(&masks).filter(|(conjunct, _)| conjunct.free.contains(var));
            mentioning.map(|(conjunct, &mask)| (mask, self.effect(conjunct, *var))).collect()
        };
        let effects: Vec<_> = vars.iter().map(effects).collect();
        let mut beam = vec![Partial { order: Vec::new(), chosen: 0, rows: 1.0, cost: 0.0 }];
        for _ in vars {
            let mut longer = Vec::new();
            for partial in &beam {
                for (bit, &var) in
                    vars.iter().enumerate().filter(|(bit, _)| partial.chosen >> bit & 1 == 0)
                {
                    let chosen = partial.chosen | 1 << bit;
                    let (mut tried, mut kept) = (choices(&self.build, var), 1.0);
                    for (_, effect) in effects[bit].iter().filter(|(mask, _)| mask & !chosen == 0) {
                        tried *= effect.tried;
                        kept *= effect.kept;
                    }
                    let order = [&partial.order[..], &[var]].concat();
                    // Never trust a guess that nothing will be left.
                    let rows = (partial.rows * tried * kept).clamp(0.3, 1e200);
                    longer.push(Partial {
                        order,
                        chosen,
                        rows,
                        cost: partial.cost + partial.rows * (2.0 + tried),
                    });
                }
            }
            longer.sort_by(|a, b| (a.cost + a.rows).total_cmp(&(b.cost + b.rows)));
            beam.clear();
            for partial in longer {
                if beam.len() < BEAM && beam.iter().all(|other| other.chosen != partial.chosen) {
                    beam.push(partial);
                }
            }
        }
        let best = beam.swap_remove(0);
        Order { vars: best.order, rows: best.rows }
    }

    fn effect(&self, conjunct: &Conjunct, var: Var) -> Effect {
        let chance = conjunct.probability;
        if conjunct.prop.searches_for(var) {
            return Effect { tried: 1.0, kept: chance };
        }
        if let Holds::Set(sort, None) = self.build.vars[var.0] {
            // Each element that must or must not be a member halves the choices.
            let Some(Membership { conjuncts, .. }) = membership(&conjunct.prop, var) else {
                return Effect { tried: 1.0, kept: chance };
            };
            let share = probability(&self.build, &Prop::And(conjuncts));
            let settled = share * f64::from(self.build.board.size(sort));
            return Effect { tried: (-settled).exp2().max(1e-28), kept: 1.0 };
        }
        let Holds::Set(sort, Some(size)) = self.build.vars[var.0] else {
            // With a quantifier, the conjunct may become a bitset or be tested value by value. Half
            // of its effect is put down to each.
            return if conjunct.prop.has_quantifier() {
                Effect { tried: chance.sqrt(), kept: chance.sqrt() }
            } else {
                Effect { tried: chance, kept: 1.0 }
            };
        };
        if let Some(needs) = needs(&self.build, &conjunct.prop, var) {
            let share = probability(&self.build, &Prop::And(needs.hits));
            let hitters = share * f64::from(self.build.board.size(sort));
            let tried = (hitters.powi(size as i32) / choices(&self.build, var)).min(1.0);
            return Effect { tried, kept: chance.max(0.1) };
        }
        let Some(Membership { is_included, conjuncts, .. }) = membership(&conjunct.prop, var)
        else {
            return Effect { tried: 1.0, kept: chance };
        };
        let share = probability(&self.build, &Prop::And(conjuncts));
        let tried = if is_included {
            let all = f64::from(self.build.board.size(sort));
            let forced = (share * all).min(size.into());
            (f64::from(size) / all / 2.0).powf(forced)
        } else {
            (1.0 - share).max(0.01).powi(size as i32)
        };
        Effect { tried, kept: 1.0 }
    }
}
