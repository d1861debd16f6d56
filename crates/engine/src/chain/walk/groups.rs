//! Reads the conjuncts about an `r` that is a group. These are the ones understood, as in `g-whip`:
//!
//! ```text
//! r in v
//! z not in r
//! forall s in earlier { s.r not in r }
//! exists x in r { not ruled-out(x) }
//! r is single or at-least 2 x in r { not ruled-out(x) }
//! ```

use super::clause::{Parts, RIGHT, SLOT, assuming_open};
use super::recognise::Reader;
use super::{RelatedLabels, WalkClause};
use crate::plan::*;
use sudolog_language::board::{Family, Mark, Relation};

impl Reader<'_, '_> {
    /// Notes what the conjunct says. False if it must be tested as written.
    pub(super) fn read_group(
        &mut self,
        conjunct: &Prop,
        clause: &mut WalkClause,
        parts: &mut Parts,
    ) -> bool {
        let [v, r] = [SLOT, RIGHT].map(|role| Term::Var(clause.var(role)));
        let Some(grouped) = &mut clause.grouped else { return false };
        let in_slot = Atom::Related(Relation::GroupInSlot, r.clone(), v);
        let holds_target = Atom::Related(Relation::InGroup, Term::Var(self.target), r.clone());
        let is_single = Prop::Atom(true, Atom::Is(Family::Single, r.clone()));
        match conjunct {
            Prop::Atom(true, atom) if *atom == in_slot => parts.right.is_in_slot = true,
            Prop::Atom(false, atom) if *atom == holds_target => grouped.avoids_target = true,
            Prop::Exists(false, block) if self.holds_earlier_right(block, &r) => {
                grouped.avoids_earlier = true
            }
            Prop::Exists(true, block) if parts.one_outside.is_none() => {
                parts.one_outside = self.read_outside(block, r);
                return parts.one_outside.is_some();
            }
            Prop::Or(either) if parts.two_outside.is_none() && either.contains(&is_single) => {
                if let [Prop::Count(true, block, 2, u32::MAX), _]
                | [_, Prop::Count(true, block, 2, u32::MAX)] = &either[..]
                {
                    parts.two_outside = self.read_outside(block, r);
                }
                return parts.two_outside.is_some();
            }
            _ => return false,
        }
        true
    }

    /// Whether the block says "s is an earlier step whose `r` lies in the group".
    fn holds_earlier_right(&self, block: &Block, group: &Term) -> bool {
        let earlier = StepRef { trail: self.trail, at: At::Var(block.vars[0]), back: 0 };
        let right = Term::Field(earlier, self.roles.right);
        let atoms = [
            Atom::MadeBy(earlier, u64::MAX),
            Atom::Related(Relation::GroupInGroup, right, group.clone()),
        ];
        block.conjuncts == atoms.map(|atom| Prop::Atom(true, atom))
    }

    /// If the block says "x is a candidate in the group, and is none of these labels": those
    /// labels.
    fn read_outside(&mut self, block: &Block, group: Term) -> Option<RelatedLabels> {
        let [x] = block.vars[..] else { return None };
        let in_group = Prop::Atom(true, Atom::Related(Relation::InGroup, Term::Var(x), group));
        let is_candidate = Prop::Atom(true, Atom::Marked(Mark::Candidate, Term::Var(x)));
        let others = block.conjuncts.iter().filter(|conjunct| **conjunct != in_group);
        let pieces = others.map(|conjunct| assuming_open(conjunct, x).negated());
        let labels = self.relations.tabulate(pieces.collect(), x);
        if block.conjuncts.contains(&in_group) && block.conjuncts.contains(&is_candidate) {
            labels
        } else {
            None
        }
    }
}
