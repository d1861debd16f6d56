//! Plans the values of a set variable: what it must contain, what it may, and when to give up.

use super::Compiler;
use super::cover::of_one;
use super::ops::*;
use super::prop::*;
use sudolog_language::board::Sort;

#[derive(Clone, Copy, PartialEq)]
pub enum Membership {
    Included,
    Excluded,
}

/// Reads a conjunct as "every x that satisfies these is in the set", or "is not".
pub fn membership(prop: &Prop, set: Var) -> Option<(Membership, Var, Vec<Prop>)> {
    let Prop::Exists(false, block) = prop else { return None };
    let (about, rest): (Vec<_>, Vec<_>) =
        block.conjuncts.iter().cloned().partition(|conjunct| conjunct.mentions(set));
    match about[..] {
        [Prop::Atom(inside, Atom::Member(Term::Var(x), _))] if block.vars.contains(&x) => Some((
            if inside { Membership::Excluded } else { Membership::Included },
            x,
            of_one(x, &block.vars, rest),
        )),
        _ => None,
    }
}

/// Whether adding members to the set can only move the formula towards `truth`.
fn moves_only_towards(prop: &Prop, set: Var, truth: bool) -> bool {
    let all = |truth| prop.children().iter().all(|child| moves_only_towards(child, set, truth));
    match prop {
        Prop::Atom(sign, _) => *sign == truth || !prop.mentions(set),
        Prop::And(_) | Prop::Or(_) => all(truth),
        Prop::Exists(sign, _) | Prop::Count(sign, _, _, u32::MAX) => all(truth == *sign),
        Prop::Count(sign, _, 0, _) => all(truth != *sign),
        Prop::Count(..) => !prop.mentions(set),
    }
}

impl Compiler<'_> {
    pub fn subsets(&mut self, var: Var, sort: Sort, count: u32, conjuncts: Vec<Prop>) -> Subsets {
        let (mut allowed, mut included, mut prunes, mut tests) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for conjunct in conjuncts {
            match (membership(&conjunct, var), conjunct) {
                (Some((Membership::Excluded, x, of)), _) => {
                    allowed.push(self.set_op(x, &Prop::and(of).negated().into_conjuncts()))
                }
                (Some((Membership::Included, x, of)), _) => included.push(self.set_op(x, &of)),
                (_, Prop::Atom(true, Atom::Member(term, _))) => included.push(SetOp::Single(term)),
                (_, conjunct) if moves_only_towards(&conjunct, var, false) => prunes.push(conjunct),
                (_, conjunct) => tests.push(conjunct),
            }
        }
        let within = Set { size: self.build.board.size(sort), op: SetOp::all(allowed) };
        let (prune, test) = self.with_bound(var, |this| (this.tests(prunes), this.tests(tests)));
        Subsets { var, count, within, including: SetOp::Or(included), prune, test }
    }
}
