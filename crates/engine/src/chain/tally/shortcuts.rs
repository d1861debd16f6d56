//! Checks the premises of a walk's shortcuts, on the tables of its relations.
//! `docs/shortcuts.md` has the argument that rests on each. None takes the chain for sound, unless
//! [`Relations::is_sound`] has shown that.

use super::walk::{Move, Sieve};
use super::zone::{RelationId, Relations, Zone};

impl Relations<'_> {
    /// For a walk in which a label that is once excused stays excused, whatever the clause.
    pub(super) fn sieve(&self, [first, later]: &[Vec<Move>; 2], has_groups: bool) -> Option<Sieve> {
        let &Move { excuse, slots, .. } = later.first()?;
        // The first step has no earlier one that could excuse anything.
        let at_first = Zone { earlier: 0, ..excuse };
        let accumulates = excuse.previous == 0
            && excuse.earlier != 0
            && self.is_symmetric(excuse.earlier)
            && (!has_groups || self.shrinks_with_group(excuse.earlier))
            && first.iter().all(|step| self.is_elimination(step, at_first, slots))
            && later.iter().all(|step| self.is_elimination(step, excuse, slots));
        if !accumulates {
            return None;
        }
        let is_step_and_end = |moves: &[Move]| matches!(moves, [a, b] if a.is_end != b.is_end);
        // The sieve does not check that a last step differs from the target. That is harmless only
        // if the target, taken as a step, would excuse nothing new.
        let target_adds_nothing = self.includes(excuse.target, excuse.earlier);
        let is_exact = !has_groups
            && target_adds_nothing
            && is_step_and_end(first)
            && is_step_and_end(later)
            && first.iter().all(|step| self.demands_no_more(step, true))
            && later.iter().all(|step| self.demands_no_more(step, false));
        let follows = if self.spares_target(excuse) { self.followed(later) } else { None };
        let (remembers, is_wider) = (false, false);
        Some(Sieve { excuse, slots, follows, has_groups, is_exact, remembers, is_wider })
    }

    /// Whether the move enters one of these slots by an excused label, and excuses all of the slot
    /// but for an `r` other than the target. An end must excuse it all.
    fn is_elimination(&self, step: &Move, excuse: Zone, slots: usize) -> bool {
        step.excuse == excuse
            && step.slots == slots
            && !step.spares_left
            && self.zone_includes(excuse, step.entry)
            && step.has_right() != step.is_end
            && self.avoids_target(step)
    }

    /// Whether any excused label will do as `l`, and any other as `r` unless it is a repeat.
    fn demands_no_more(&self, step: &Move, is_first: bool) -> bool {
        let Move { excuse, not_right, .. } = *step;
        let forbids_only_repeats = not_right.previous == 0
            && self.adds_identity(not_right.target, excuse.target)
            && (is_first || self.adds_identity(not_right.earlier, excuse.earlier));
        (step.entry, step.not_left, step.only_right) == (excuse, Zone::default(), None)
            && !(step.new_left || step.new_slot || step.right_was_not_left)
            && step.residue.is_none()
            && (step.is_end || forbids_only_repeats)
    }

    /// For a sound walk without groups, which has no chain unless one exists that excuses all that
    /// is linked.
    pub(super) fn wider_sieve(&self, moves: &[Vec<Move>; 2], links: RelationId) -> Option<Sieve> {
        let (all, slots) = (|| moves.iter().flatten(), moves[1].first()?.slots);
        if !all().all(|step| step.slots == slots && self.is_linked(step.entry)) {
            return None;
        }
        let avoids_target = all().all(|step| self.avoids_target(step));
        Some(Sieve {
            excuse: Zone { target: links, previous: 0, earlier: links },
            slots,
            follows: if avoids_target { self.followed(&moves[1]) } else { None },
            has_groups: false,
            is_exact: false,
            remembers: false,
            is_wider: true,
        })
    }

    /// Whether the move cannot hand the target on as its `r`, or within it.
    fn avoids_target(&self, step: &Move) -> bool {
        match step.grouped {
            _ if step.is_end => true,
            Some(grouped) => grouped.avoids_target,
            None => self.is_reflexive(step.not_right.target),
        }
    }

    /// The same for an earlier `r`.
    fn avoids_earlier(&self, step: &Move) -> bool {
        match step.grouped {
            _ if step.is_end => true,
            Some(grouped) => grouped.avoids_earlier,
            None => self.is_reflexive(step.not_right.earlier),
        }
    }

    /// The relation to the previous `r` by which each move must enter, if none can repeat an `r`.
    fn followed(&self, later: &[Move]) -> Option<RelationId> {
        let entry = Zone { previous: later.first()?.entry.previous, ..Zone::default() };
        let follows = later.iter().all(|step| step.entry == entry && self.avoids_earlier(step));
        follows.then_some(entry.previous)
    }

    /// Whether neither the target nor an earlier `r` is ever excused, short of an end. A slot that
    /// holds one then has no other sole survivor.
    fn spares_target(&self, excuse: Zone) -> bool {
        self.is_irreflexive(excuse.target)
            && self.is_irreflexive(excuse.earlier)
            && self.is_symmetric(excuse.target)
            && self.includes_on_labels(excuse.target, excuse.earlier)
    }

    /// Whether the moves make a proof that the target is false: all that a step does not keep is
    /// linked to something that would be true, and so is the `r` of an end.
    pub(super) fn is_sound(&self, moves: &[Vec<Move>; 2]) -> bool {
        moves.iter().flatten().all(|step| {
            let denies_right =
                step.grouped.is_none() && step.only_right.is_some_and(|zone| self.is_linked(zone));
            self.is_linked(step.excuse)
                && (!step.spares_left || self.is_linked(step.entry))
                && (!step.is_end || !step.has_right() || denies_right)
        })
    }

    /// The relation that is just the board's links, if there is one.
    pub(super) fn links(&self) -> Option<RelationId> {
        (1..self.tables.len()).find(|&id| self.is_links(id))
    }
}
