//! Lists the labels whose marks a formula can depend on.
//!
//! A formula changes its truth only if one of its `candidate`, `value` or `given` atoms does, and
//! only for a binding under which that atom matters. It does not matter if a conjunct beside it is
//! false in every state. So each such atom is listed with the static conjuncts around it.
//!
//! In `cells: 2 of r` and `forall a in cells { candidate(n, a) }`, the atom is about `label(n, a)`,
//! and matters only if `a in cells`. That implies `a in r`, which is what is listed, since it needs
//! no set.

use super::prop::*;
use super::subsets::{Membership, membership};
use super::{Builder, PlanError};

/// A label that is read, and what its variables then satisfy. None of that mentions a set.
pub struct Read {
    pub label: Term,
    pub guards: Vec<Prop>,
}

struct Lister<'l, 'b> {
    build: &'l mut Builder<'b>,
    /// The static conjuncts around the present place.
    around: Vec<Prop>,
    reads: Vec<Read>,
}

/// The formula must have nothing [nested](super::Nested) in it. `None` if it asks what fits a clue.
pub fn reads(build: &mut Builder, prop: &Prop) -> Option<Vec<Read>> {
    if prop.any_atom(&mut |atom| matches!(atom, Atom::Fits(..))) {
        return None;
    }
    build.attempt(|build| {
        let mut lister = Lister { build, around: Vec::new(), reads: Vec::new() };
        lister.list(prop).map(|()| lister.reads)
    })
}

impl Lister<'_, '_> {
    fn list(&mut self, prop: &Prop) -> Result<(), PlanError> {
        self.build.spend()?;
        if let Prop::Atom(_, Atom::Marked(_, label)) = prop {
            let mut guards = Vec::new();
            for conjunct in self.around.clone() {
                self.add_guards(conjunct, &mut guards)?;
            }
            self.reads.push(Read { label: label.clone(), guards });
        }
        let (fixed, others): (Vec<&Prop>, Vec<_>) =
            prop.children().iter().partition(|child| child.is_static());
        let outer = self.around.len();
        if !matches!(prop, Prop::Let(..)) {
            // A part of an `or` matters if the others are false.
            let sign = !matches!(prop, Prop::Or(_));
            self.around
                .extend(fixed.iter().flat_map(|&own| own.clone().signed(sign).into_conjuncts()));
        }
        others.into_iter().try_for_each(|child| self.list(child))?;
        self.around.truncate(outer);
        Ok(())
    }

    /// Adds what a conjunct implies about elements alone.
    fn add_guards(&mut self, conjunct: Prop, guards: &mut Vec<Prop>) -> Result<(), PlanError> {
        self.build.spend()?;
        let is_element = |var: &Var| matches!(self.build.vars[var.0], Holds::Element(_));
        if conjunct.free_vars().iter().all(is_element) {
            guards.push(conjunct);
        } else if let Prop::Atom(true, Atom::Member(term, SetRef::Var(set))) = conjunct {
            let ranges: Vec<_> =
                self.around.iter().filter_map(|own| membership(own, set)).collect();
            for Membership { x, conjuncts, .. } in ranges.into_iter().filter(|own| !own.is_included)
            {
                let mut substitution = vec![(Term::Var(x), term.clone())];
                let outside = self.build.substitute(&Prop::and(conjuncts), &mut substitution)?;
                for implied in outside.negated().into_conjuncts() {
                    self.add_guards(implied, guards)?;
                }
            }
        }
        Ok(())
    }
}
