//! Chooses the order in which variables are bound, by a beam search on estimated loop turns.

use super::cover::Conjunct;
use super::estimate::choices;
use super::prop::*;
use super::subsets::{Membership, membership};
use super::{Compiler, Rewrite, probability};

const BEAM: usize = 32;
/// Beyond this many variables, they are taken as declared.
const MAX_ORDERED: usize = 32;

#[derive(Clone)]
struct Partial {
    order: Vec<Var>,
    chosen: u64,
    rows: f64,
    cost: f64,
}

impl Compiler<'_> {
    /// The order, and the number of bindings to expect.
    pub fn order(&self, vars: &[Var], conjuncts: &[Conjunct]) -> (Vec<Var>, f64) {
        if vars.len() > MAX_ORDERED || !self.rewrites.has(Rewrite::Reorder) {
            return (vars.to_vec(), f64::INFINITY);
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
                    for (_, (narrowing, filtering)) in
                        effects[bit].iter().filter(|(mask, _)| mask & !chosen == 0)
                    {
                        tried *= narrowing;
                        kept *= filtering;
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
        (best.order, best.rows)
    }

    /// The share of the variable's values that need trying, and the share of those that pass.
    fn effect(&self, conjunct: &Conjunct, var: Var) -> (f64, f64) {
        let chance = conjunct.probability;
        let Holds::Set(sort, Some(size)) = self.build.vars[var.0] else {
            return if conjunct.prop.has_quantifier() {
                (chance.sqrt(), chance.sqrt())
            } else {
                (chance, 1.0)
            };
        };
        match membership(&conjunct.prop, var) {
            Some((Membership::Excluded, _, of)) => {
                ((1.0 - probability(&self.build, &Prop::And(of))).max(0.01).powi(size as i32), 1.0)
            }
            Some((Membership::Included, _, of)) => {
                let all = f64::from(self.build.board.size(sort));
                let forced = (probability(&self.build, &Prop::And(of)) * all).min(size.into());
                ((f64::from(size) / all / 2.0).powf(forced), 1.0)
            }
            None => (1.0, chance),
        }
    }
}
