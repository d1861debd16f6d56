//! Checks the premises of a walk's shortcuts, on the tables of its relations.
//! `docs/shortcuts.md` has the argument that rests on each. None takes the chain for sound, unless
//! [`Relations::is_sound`] has shown that.

use super::relations::{RelatedLabels, Relations};
use super::{RightsFirst, WalkClause};
use crate::packed::RelationId;

impl Relations<'_> {
    /// For a walk in which a label that is once ruled_out stays ruled_out, whatever the clause.
    pub fn rights_first(
        &self,
        [first, later]: &[Vec<WalkClause>; 2],
        has_groups: bool,
    ) -> Option<RightsFirst> {
        let &WalkClause { ruled_out, slots, .. } = later.first()?;
        // The first step has no earlier one that could ruled_out anything.
        let at_first = RelatedLabels { earlier: 0, ..ruled_out };
        let accumulates = ruled_out.previous == 0
            && ruled_out.earlier != 0
            && self.is_symmetric(ruled_out.earlier)
            && (!has_groups || self.shrinks_with_group(ruled_out.earlier))
            && first.iter().all(|step| self.is_elimination(step, at_first, slots))
            && later.iter().all(|step| self.is_elimination(step, ruled_out, slots));
        if !accumulates {
            return None;
        }
        let is_step_and_end =
            |moves: &[WalkClause]| matches!(moves, [a, b] if a.is_end != b.is_end);
        // The rights_first does not check that a last step differs from the target. That is harmless only
        // if the target, taken as a step, would ruled_out nothing new.
        let target_adds_nothing = self.includes(ruled_out.target, ruled_out.earlier);
        let is_exact = !has_groups
            && target_adds_nothing
            && is_step_and_end(first)
            && is_step_and_end(later)
            && first.iter().all(|step| self.demands_no_more(step, true))
            && later.iter().all(|step| self.demands_no_more(step, false));
        let follows = if self.spares_target(ruled_out) { self.followed(later) } else { None };
        let (remembers, is_wider) = (false, false);
        Some(RightsFirst { ruled_out, slots, follows, has_groups, is_exact, remembers, is_wider })
    }

    /// Whether the move enters one of these slots by an ruled_out label, and ruled_out_by all of the slot
    /// but for an `r` other than the target. An end must ruled_out it all.
    fn is_elimination(&self, step: &WalkClause, ruled_out: RelatedLabels, slots: usize) -> bool {
        step.ruled_out == ruled_out
            && step.slots == slots
            && !step.spares_left
            && self.includes_all(ruled_out, step.entry)
            && step.has_right() != step.is_end
            && self.avoids_target(step)
    }

    /// Whether any ruled_out label will do as `l`, and any other as `r` unless it is a repeat.
    fn demands_no_more(&self, step: &WalkClause, is_first: bool) -> bool {
        let WalkClause { ruled_out, not_right, .. } = *step;
        let forbids_only_repeats = not_right.previous == 0
            && self.adds_identity(not_right.target, ruled_out.target)
            && (is_first || self.adds_identity(not_right.earlier, ruled_out.earlier));
        (step.entry, step.not_left, step.only_right) == (ruled_out, RelatedLabels::default(), None)
            && !(step.new_left || step.new_slot || step.right_was_not_left)
            && step.residue.is_none()
            && (step.is_end || forbids_only_repeats)
    }

    /// For a sound walk without groups, which has no chain unless one exists that ruled_out_by all that
    /// is linked.
    pub fn wider_rights_first(
        &self,
        moves: &[Vec<WalkClause>; 2],
        links: RelationId,
    ) -> Option<RightsFirst> {
        let (all, slots) = (|| moves.iter().flatten(), moves[1].first()?.slots);
        if !all().all(|step| step.slots == slots && self.is_linked(step.entry)) {
            return None;
        }
        let avoids_target = all().all(|step| self.avoids_target(step));
        Some(RightsFirst {
            ruled_out: RelatedLabels { target: links, previous: 0, earlier: links },
            slots,
            follows: if avoids_target { self.followed(&moves[1]) } else { None },
            has_groups: false,
            is_exact: false,
            remembers: false,
            is_wider: true,
        })
    }

    /// Whether the move cannot hand the target on as its `r`, or within it.
    fn avoids_target(&self, step: &WalkClause) -> bool {
        match step.grouped {
            _ if step.is_end => true,
            Some(grouped) => grouped.avoids_target,
            None => self.is_reflexive(step.not_right.target),
        }
    }

    /// The same for an earlier `r`.
    fn avoids_earlier(&self, step: &WalkClause) -> bool {
        match step.grouped {
            _ if step.is_end => true,
            Some(grouped) => grouped.avoids_earlier,
            None => self.is_reflexive(step.not_right.earlier),
        }
    }

    /// The relation to the previous `r` by which each move must enter, if none can repeat an `r`.
    fn followed(&self, later: &[WalkClause]) -> Option<RelationId> {
        let entry =
            RelatedLabels { previous: later.first()?.entry.previous, ..RelatedLabels::default() };
        let follows = later.iter().all(|step| step.entry == entry && self.avoids_earlier(step));
        follows.then_some(entry.previous)
    }

    /// Whether neither the target nor an earlier `r` is ever ruled_out, short of an end. A slot that
    /// holds one then has no other sole survivor.
    fn spares_target(&self, ruled_out: RelatedLabels) -> bool {
        self.is_irreflexive(ruled_out.target)
            && self.is_irreflexive(ruled_out.earlier)
            && self.is_symmetric(ruled_out.target)
            && self.includes_on_labels(ruled_out.target, ruled_out.earlier)
    }

    /// Whether the moves make a proof that the target is false: all that a step does not keep is
    /// linked to something that would be true, and so is the `r` of an end.
    pub fn is_sound(&self, moves: &[Vec<WalkClause>; 2]) -> bool {
        moves.iter().flatten().all(|step| {
            let denies_right = step.grouped.is_none()
                && step.only_right.is_some_and(|related| self.is_linked(related));
            self.is_linked(step.ruled_out)
                && (!step.spares_left || self.is_linked(step.entry))
                && (!step.is_end || !step.has_right() || denies_right)
        })
    }

    /// The relation that is just the board's links, if there is one.
    pub fn links(&self) -> Option<RelationId> {
        (1..self.tables.len()).find(|&id| self.is_links(id))
    }
}
