//! The laws about how many elements have a property P.
//!
//! | Wording | Normal form |
//! |---|---|
//! | some x and y differ, and both have P | at least 2 have P |
//! | some x has P, and no other y has | exactly 1 has P |
//! | at most k have P, where the facts name k different ones that have | none but those has P |

use super::{Normal, Normaliser};
use crate::plan::PlanError;
use crate::plan::prop::*;
use crate::plan::{Builder, equated};

fn differ(a: Term, b: Term) -> Prop {
    Builder::atom(Atom::Equal(a, b)).negated()
}

/// The other conjuncts, if one says that x is not y.
fn without_difference(conjuncts: &[Prop], x: Var, y: Var) -> Option<Vec<Prop>> {
    let says_so = |conjunct: &Prop| matches!(conjunct, Prop::Atom(false, atom) if equated(atom, x) == Some(&Term::Var(y)));
    let position = conjuncts.iter().position(says_so)?;
    Some([&conjuncts[..position], &conjuncts[position + 1..]].concat())
}

impl Normaliser<'_, '_> {
    /// The count that an `exists` stands for, if it is one in other words.
    pub(super) fn as_count(&mut self, block: &Block) -> Result<Option<Prop>, PlanError> {
        let Block { vars, conjuncts } = block;
        if let [x, y] = vars[..]
            && let Some(rest) = without_difference(conjuncts, x, y)
        {
            let (of_x, of_y): (Vec<_>, Vec<_>) = rest.into_iter().partition(|own| own.mentions(x));
            if self.is_same_property((x, &of_x), (y, &of_y)) {
                return self.build.count(vec![x], Prop::and(of_x), 2, i64::MAX).map(Some);
            }
        }
        let [x] = vars[..] else { return Ok(None) };
        for (position, conjunct) in conjuncts.iter().enumerate() {
            if let Prop::Exists(false, others) = conjunct
                && let [y] = others.vars[..]
                && let Some(of_y) = without_difference(&others.conjuncts, y, x)
            {
                let of_x = [&conjuncts[..position], &conjuncts[position + 1..]].concat();
                if self.is_same_property((x, &of_x), (y, &of_y)) {
                    return self.build.count(vec![x], Prop::and(of_x), 1, 1).map(Some);
                }
            }
        }
        Ok(None)
    }

    fn is_same_property(&mut self, (x, of_x): (Var, &[Prop]), (y, of_y): (Var, &[Prop])) -> bool {
        let vars = &self.build.vars;
        matches!(vars[x.0], Holds::Element(_))
            && vars[x.0] == vars[y.0]
            && !of_x.iter().any(|conjunct| conjunct.mentions(y))
            && !of_y.iter().any(|conjunct| conjunct.mentions(x))
            && self.forms.renamed(vars, of_x, &[]) == self.forms.renamed(vars, of_y, &[(y, x)])
    }

    /// That the block has so many solutions. `sign` is false if that is going to be negated.
    pub(super) fn count(&mut self, block: Block, sign: bool, min: u32, max: u32) -> Normal {
        let Block { vars, mut conjuncts } = self.without_equated(block)?;
        let is_bounded = max != u32::MAX;
        let (mut min, mut max) = (i64::from(min), if is_bounded { max.into() } else { i64::MAX });
        if is_bounded || !sign {
            let known =
                self.known_solutions(&Block { vars: vars.clone(), conjuncts: conjuncts.clone() })?;
            let count = known.len() as i64;
            // Take them out only if what is left of the count is a plain `exists`.
            if count > 0 && count >= if is_bounded { max } else { min - 1 } {
                conjuncts.extend(known.into_iter().map(|term| differ(Term::Var(vars[0]), term)));
                (min, max) = (min - count, max - count);
            }
        }
        self.build.count(vars, Prop::and(conjuncts), min, max)
    }

    /// A variable that must equal a term adds nothing to the number of solutions.
    fn without_equated(&mut self, mut block: Block) -> Result<Block, PlanError> {
        for var in block.vars.clone() {
            let value = block.conjuncts.iter().find_map(|conjunct| match conjunct {
                Prop::Atom(true, atom) => equated(atom, var).cloned(),
                _ => None,
            });
            if let Some(value) = value.filter(|_| block.vars.len() > 1) {
                let body = Prop::And(block.conjuncts);
                let body = self.build.substitute(&body, &mut vec![(Term::Var(var), value)])?;
                block.conjuncts = body.into_conjuncts();
                block.vars.retain(|&other| other != var);
            }
        }
        Ok(block)
    }

    /// For a block of one variable: terms that satisfy it and all differ, by the facts.
    pub(super) fn known_solutions(&mut self, block: &Block) -> Result<Vec<Term>, PlanError> {
        let mut known: Vec<Term> = Vec::new();
        let [x] = block.vars[..] else { return Ok(known) };
        for term in self.terms.clone() {
            if self.build.vars[x.0] != Holds::Element(term.sort(&self.build.vars)) {
                continue;
            }
            let mut demands = known.iter().map(|other| differ(other.clone(), term.clone()));
            let mut is_known = demands.all(|demand| self.is_fact(&demand));
            for conjunct in &block.conjuncts {
                if is_known {
                    let mut substitution = vec![(Term::Var(x), term.clone())];
                    let demand = self.build.substitute(conjunct, &mut substitution)?;
                    is_known = self.is_fact(&demand);
                }
            }
            known.extend(is_known.then_some(term));
        }
        Ok(known)
    }

    fn is_fact(&mut self, prop: &Prop) -> bool {
        let form = self.form(prop, true);
        self.facts.contains(&form)
            || match prop {
                Prop::And(parts) => parts.iter().all(|part| self.is_fact(part)),
                Prop::Or(parts) => parts.iter().any(|part| self.is_fact(part)),
                Prop::Atom(true, atom) => self.holds_everywhere(atom),
                _ => false,
            }
    }

    /// Whether an atom about one variable holds of all its values, as `a in a.block` does.
    fn holds_everywhere(&self, atom: &Atom) -> bool {
        let (Atom::Related(relation, a, b), mut leaves) = (atom, Vec::new()) else { return false };
        [a, b].into_iter().for_each(|term| term.collect_leaves(&mut leaves));
        let ([leaf], board) = (&leaves[..], self.build.board) else { return false };
        (0..board.size(leaf.sort(&self.build.vars))).all(|value| {
            board
                .rights(*relation)
                .contains(a.evaluate(board, &|_| value), b.evaluate(board, &|_| value))
        })
    }
}
