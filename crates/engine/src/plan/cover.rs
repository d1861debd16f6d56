//! Conjuncts with what the planner needs to know of them, and the ones that they imply.
//!
//! "Every x with P is among these k" implies "at most k x have P". That can be tested before
//! "these" are chosen, which is what finds bivalue cells and subsets without trying every choice.

use super::prop::*;
use super::simplify::equated;
use super::{Compiler, Rewrite, probability};

#[derive(Clone)]
pub struct Conjunct {
    pub prop: Prop,
    pub free: Vec<Var>,
    pub probability: f64,
    /// If it only follows from another conjunct: the variables of that one.
    pub implied_by: Option<Vec<Var>>,
}

impl Conjunct {
    pub fn mentions_any(&self, vars: &[Var]) -> bool {
        self.free.iter().any(|var| vars.contains(var))
    }

    /// Whether it is worth testing while these variables are still unbound. An implied conjunct is
    /// not, once the one that implies it can be tested.
    pub fn is_useful(&self, unbound: &[Var]) -> bool {
        self.implied_by.as_ref().is_none_or(|origin| origin.iter().any(|var| unbound.contains(var)))
    }
}

impl Compiler<'_> {
    pub fn conjuncts(&mut self, unbound: &[Var], props: &[Prop]) -> Vec<Conjunct> {
        let mut conjuncts = Vec::new();
        for prop in props {
            let free = prop.free_vars();
            if self.rewrites.has(Rewrite::Covers)
                && let Some(bound) = self.cover(prop)
            {
                let implied = self.conjunct(bound, Some(free.clone()));
                if free.iter().any(|var| unbound.contains(var) && !implied.free.contains(var)) {
                    conjuncts.push(implied);
                }
            }
            conjuncts.push(self.conjunct(prop.clone(), None));
        }
        conjuncts
    }

    fn conjunct(&self, prop: Prop, implied_by: Option<Vec<Var>>) -> Conjunct {
        Conjunct {
            free: prop.free_vars(),
            probability: probability(&self.build, &prop),
            prop,
            implied_by,
        }
    }

    /// The bound on a count that the formula implies, if any.
    fn cover(&self, prop: &Prop) -> Option<Prop> {
        let Prop::Exists(false, block) = prop else { return None };
        block.vars.iter().find_map(|&x| {
            // How many values of x the conjunct excepts.
            let room = |conjunct: &Prop| match conjunct {
                Prop::Atom(false, Atom::Member(member, SetRef::Var(set)))
                    if *member == Term::Var(x) && !block.vars.contains(set) =>
                {
                    if let Holds::Set(_, size) = self.build.vars[set.0] { size } else { None }
                }
                Prop::Atom(false, atom)
                    if equated(atom, x).is_some_and(|other| !other.mentions_any(&block.vars)) =>
                {
                    Some(1)
                }
                _ => None,
            };
            let capacity: u32 = block.conjuncts.iter().filter_map(room).sum();
            let rest: Vec<Prop> = block
                .conjuncts
                .iter()
                .filter(|conjunct| room(conjunct).is_none())
                .cloned()
                .collect();
            if capacity == 0 || rest.iter().all(Prop::is_static) {
                return None;
            }
            Some(Prop::Count(
                true,
                Block { vars: vec![x], conjuncts: of_one(x, &block.vars, rest) },
                0,
                capacity,
            ))
        })
    }
}

/// What a block says of one of its variables, with the others quantified.
pub fn of_one(x: Var, vars: &[Var], conjuncts: Vec<Prop>) -> Vec<Prop> {
    let others: Vec<Var> = vars.iter().copied().filter(|&var| var != x).collect();
    let (inner, mut own): (Vec<_>, Vec<_>) =
        conjuncts.into_iter().partition(|conjunct| conjunct.mentions_any(&others));
    if !others.is_empty() {
        own.push(Prop::Exists(true, Block { vars: others, conjuncts: inner }));
    }
    own
}
