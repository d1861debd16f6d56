//! Plans the values of a set variable.
//!
//! Conjuncts of the forms "every such x is in the set" and "no such x is in the set" give the
//! members that it must have and those that it may. The rest are added in ascending order. A
//! conjunct that can only go from true to false as members are added, such as "these cells have at
//! most 3 numbers", is tested on each partial set, which is dropped as soon as it fails.

use super::Compiler;
use super::cover::of_one;
use super::ops::*;
use super::prop::*;
use sudolog_language::board::Sort;

/// "Every x that satisfies the conjuncts is in the set", or "is not in the set".
pub struct Membership {
    pub is_included: bool,
    pub x: Var,
    pub conjuncts: Vec<Prop>,
}

/// Reads a conjunct as a [`Membership`], if it is one.
pub fn membership(prop: &Prop, set: Var) -> Option<Membership> {
    let Prop::Exists(false, block) = prop else { return None };
    let (about, rest): (Vec<_>, Vec<_>) =
        block.conjuncts.iter().cloned().partition(|conjunct| conjunct.mentions(set));
    match about[..] {
        [Prop::Atom(inside, Atom::Member(Term::Var(x), _))] if block.vars.contains(&x) => {
            Some(Membership { is_included: !inside, x, conjuncts: of_one(x, &block.vars, rest) })
        }
        _ => None,
    }
}

/// Whether adding members to the set can only move the formula towards `truth`.
fn moves_only_towards(prop: &Prop, set: Var, truth: bool) -> bool {
    let all = |truth| prop.children().iter().all(|child| moves_only_towards(child, set, truth));
    match prop {
        Prop::Atom(sign, Atom::Member(..)) => *sign == truth || !prop.mentions(set),
        Prop::And(_) | Prop::Or(_) => all(truth),
        Prop::Exists(sign, _) | Prop::Count(sign, _, _, u32::MAX) => all(truth == *sign),
        Prop::Count(sign, _, 0, _) => all(truth != *sign),
        Prop::Atom(..) | Prop::Count(..) | Prop::Chain(..) | Prop::Let(..) => !prop.mentions(set),
    }
}

impl Compiler<'_> {
    pub fn subsets(
        &mut self,
        var: Var,
        sort: Sort,
        count: Option<u32>,
        conjuncts: Vec<Prop>,
    ) -> Subsets {
        let (mut allowed, mut included, mut prunes, mut tests) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for conjunct in conjuncts {
            if let Some(Membership { is_included, x, conjuncts }) = membership(&conjunct, var) {
                if is_included {
                    included.push(self.set_op(x, &conjuncts));
                } else {
                    allowed.push(self.set_op(x, &Prop::and(conjuncts).negated().into_conjuncts()));
                }
            } else if let Prop::Atom(true, Atom::Member(term, _)) = conjunct {
                included.push(SetOp::Single(term));
            } else if moves_only_towards(&conjunct, var, false) {
                prunes.push(conjunct);
            } else {
                tests.push(conjunct);
            }
        }
        let within = Set { size: self.build.board.size(sort), op: SetOp::all(allowed) };
        let (prune, test) = self.with_bound(var, |this| (this.tests(prunes), this.tests(tests)));
        Subsets { var, count, within, including: SetOp::Or(included), prune, test }
    }
}
