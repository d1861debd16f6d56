//! Decides which shortcuts the kernels may take for a walk, by checking their premises on the
//! tables of its relations. `docs/shortcuts.md` has the argument that rests on each premise.
//!
//! A user's chain may be unsound, and must still conclude exactly what it says. So nothing here
//! assumes that a chain is sound unless [`Relations::is_sound`] has shown it.

use super::relations::Relations;
use super::{RelatedLabels, RightsFirst, WalkClause};
use crate::packed::RelationId;
use crate::plan::{Rewrite, Rewrites};

/// The clauses for the first step, and those for later ones.
type Clauses = [Vec<WalkClause>; 2];

impl Relations<'_> {
    /// The simpler chain for the rights-first search, if the walk has one.
    pub(super) fn rights_first(
        &self,
        clauses: &Clauses,
        has_groups: bool,
        is_sound: bool,
        rewrites: Rewrites,
    ) -> Option<RightsFirst> {
        if !rewrites.has(Rewrite::RightsFirst) {
            return None;
        }
        let mut simpler = match self.ruling_out_the_same(clauses, has_groups) {
            Some(simpler) => simpler,
            None if is_sound && !has_groups => self.ruling_out_all_links(clauses)?,
            None => return None,
        };
        simpler.remembers = rewrites.has(Rewrite::Transpositions) && simpler.follows.is_some();
        Some(simpler)
    }

    /// A simpler chain that rules out just what the walk does. For that, what a step rules out must
    /// stay ruled out for the rest of the chain, and must not depend on which clause is used.
    fn ruling_out_the_same(
        &self,
        [first, later]: &Clauses,
        has_groups: bool,
    ) -> Option<RightsFirst> {
        let &WalkClause { ruled_out, slots, .. } = later.first()?;
        // At the first step there are no earlier ones, so only the target rules out labels.
        let at_first = RelatedLabels { earlier: 0, ..ruled_out };
        let only_grows = ruled_out.previous == 0
            && ruled_out.earlier != 0
            && self.is_symmetric(ruled_out.earlier)
            // By the time a group is taken, it may have only one survivor left. That label is then
            // the step, and must rule out at least what the group would have.
            && (!has_groups || self.shrinks_with_group(ruled_out.earlier))
            && first.iter().all(|clause| self.is_simple(clause, at_first, slots))
            && later.iter().all(|clause| self.is_simple(clause, ruled_out, slots));
        if !only_grows {
            return None;
        }
        let is_step_and_end =
            |clauses: &[WalkClause]| matches!(clauses, [a, b] if a.is_end != b.is_end);
        // The search does not check that its last step differs from the target. That is harmless
        // only if the target, taken as a step, would rule out nothing new.
        let target_adds_nothing = self.includes(ruled_out.target, ruled_out.earlier);
        let is_exact = !has_groups
            && target_adds_nothing
            && is_step_and_end(first)
            && is_step_and_end(later)
            && first.iter().all(|clause| self.demands_no_more(clause, true))
            && later.iter().all(|clause| self.demands_no_more(clause, false));
        Some(RightsFirst {
            ruled_out,
            slots,
            follows: if self.keeps_own_labels(ruled_out) { self.followed(later) } else { None },
            has_groups,
            is_exact,
            remembers: false,
            is_wider: false,
            narrows_by: None,
        })
    }

    /// A simpler chain that rules out all that is linked to the target or to an `r`. A sound walk
    /// without groups rules out no more than that, so it has no chain where this one has none.
    fn ruling_out_all_links(&self, clauses: &Clauses) -> Option<RightsFirst> {
        let (all, later) = (|| clauses.iter().flatten(), &clauses[1]);
        let (links, slots) = (self.links()?, later.first()?.slots);
        if !all().all(|clause| clause.slots == slots && self.is_linked(clause.entry)) {
            return None;
        }
        let by_target = RelatedLabels { target: later[0].ruled_out.target, ..Default::default() };
        let avoids_target = all().all(|clause| self.avoids_target(clause));
        Some(RightsFirst {
            ruled_out: RelatedLabels { target: links, previous: 0, earlier: links },
            slots,
            follows: if avoids_target { self.followed(later) } else { None },
            has_groups: false,
            is_exact: false,
            remembers: false,
            is_wider: true,
            narrows_by: all()
                .all(|clause| clause.ruled_out == by_target)
                .then_some(by_target.target),
        })
    }

    /// Whether all that the clause allows is also a step or an end of the simpler chain. It must
    /// enter one of `slots` by a label that is ruled out. A step must leave nothing but `r`, which
    /// is not the target, and an end must leave nothing.
    fn is_simple(&self, clause: &WalkClause, ruled_out: RelatedLabels, slots: usize) -> bool {
        clause.ruled_out == ruled_out
            && clause.slots == slots
            && !clause.left_may_survive
            && self.includes_all(ruled_out, clause.entry)
            && clause.has_right() != clause.is_end
            && self.avoids_target(clause)
    }

    /// The converse: whether the clause takes any ruled-out label as `l`, and any survivor as `r`
    /// except the target and the earlier `r`s.
    fn demands_no_more(&self, clause: &WalkClause, is_first: bool) -> bool {
        let WalkClause { ruled_out, not_right, .. } = *clause;
        let forbids_only_repeats = not_right.previous == 0
            && self.adds_identity(not_right.target, ruled_out.target)
            && (is_first || self.adds_identity(not_right.earlier, ruled_out.earlier));
        clause.entry == ruled_out
            && clause.not_left == RelatedLabels::default()
            && clause.only_right.is_none()
            && !(clause.new_left || clause.new_slot || clause.right_was_not_left)
            && clause.residue.is_none()
            && (clause.is_end || forbids_only_repeats)
    }

    /// Whether the clause forbids an `r` that is the target, or a group that holds it.
    fn avoids_target(&self, clause: &WalkClause) -> bool {
        clause.is_end
            || match clause.grouped {
                Some(grouped) => grouped.avoids_target,
                None => self.is_reflexive(clause.not_right.target),
            }
    }

    /// Whether the clause forbids an `r` that is an earlier `r`, or a group that holds one.
    fn avoids_earlier(&self, clause: &WalkClause) -> bool {
        clause.is_end
            || match clause.grouped {
                Some(grouped) => grouped.avoids_earlier,
                None => self.is_reflexive(clause.not_right.earlier),
            }
    }

    /// If every clause enters by one and the same relation to the previous `r`, and none repeats an
    /// `r`: that relation.
    fn followed(&self, later: &[WalkClause]) -> Option<RelationId> {
        let entry = RelatedLabels { previous: later.first()?.entry.previous, ..Default::default() };
        let follows =
            later.iter().all(|clause| clause.entry == entry && self.avoids_earlier(clause));
        follows.then_some(entry.previous)
    }

    /// Whether a partial chain can never rule out its own target or one of its own `r`s. A slot
    /// that holds such a label then has no other sole survivor, so the search need not enter it.
    fn keeps_own_labels(&self, ruled_out: RelatedLabels) -> bool {
        self.is_irreflexive(ruled_out.target)
            && self.is_irreflexive(ruled_out.earlier)
            && self.is_symmetric(ruled_out.target)
            && self.includes_on_labels(ruled_out.target, ruled_out.earlier)
    }

    /// Whether the walk is *sound by its shape*: each chain is a proof that its target is false.
    ///
    /// It is if every candidate of a step's slot, other than `r`, is linked to the target or to an
    /// earlier `r`. Were the target true, each `r` would then be true in turn. If an end has an
    /// `r`, that must be linked to one of them too, so that its slot has no true label.
    pub(super) fn is_sound(&self, clauses: &Clauses) -> bool {
        clauses.iter().flatten().all(|clause| {
            let denies_right = clause.grouped.is_none()
                && clause.only_right.is_some_and(|labels| self.is_linked(labels));
            self.is_linked(clause.ruled_out)
                && (!clause.left_may_survive || self.is_linked(clause.entry))
                && (!clause.is_end || !clause.has_right() || denies_right)
        })
    }

    /// The relation that is just the board's links, if the walk has it.
    pub(super) fn links(&self) -> Option<RelationId> {
        (1..self.tables.len()).find(|&id| self.is_links(id))
    }
}
