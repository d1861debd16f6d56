//! Decides, from a walk's zones, which shortcuts its search may take.

use super::walk::{Move, Sieve};
use super::zone::{RelationId, Relations, Zone};

impl Relations<'_> {
    /// A sieve needs every move to excuse the same, for good, and to be entered by what is excused.
    pub(super) fn sieve(&self, [first, later]: &[Vec<Move>; 2], has_groups: bool) -> Option<Sieve> {
        let &Move { excuse, slots, .. } = later.first()?;
        let moves = || {
            let first = first.iter().map(move |step| (step, Zone { earlier: 0, ..excuse }, true));
            first.chain(later.iter().map(move |step| (step, excuse, false)))
        };
        let accumulates = moves().all(|(step, excuse, _)| {
            (step.excuse, step.slots, step.spares_left) == (excuse, slots, false)
                && self.zone_includes(excuse, step.entry)
                && step.has_right() != step.is_end
                && (step.is_end
                    || step.grouped.map_or(self.is_reflexive(step.not_right.target), |grouped| {
                        grouped.avoids_target
                    }))
        });
        if !accumulates
            || excuse.previous != 0
            || excuse.earlier == 0
            || !self.is_symmetric(excuse.earlier)
            || has_groups && !self.shrinks_with_group(excuse.earlier)
        {
            return None;
        }
        let demands_no_more = |(step, excuse, is_first): (&Move, Zone, bool)| {
            (step.entry, step.not_left, step.only_right) == (excuse, Zone::default(), None)
                && !(step.new_left || step.new_slot || step.right_was_not_left)
                && step.residue.is_none()
                && (step.is_end
                    || step.not_right.previous == 0
                        && self.adds_identity(step.not_right.target, excuse.target)
                        && (is_first || self.adds_identity(step.not_right.earlier, excuse.earlier)))
        };
        let is_pair = |moves: &[Move]| matches!(moves, [a, b] if a.is_end != b.is_end);
        Some(Sieve {
            excuse,
            slots,
            follows: self.followed(later).filter(|_| self.spares_target(excuse)),
            has_groups,
            is_exact: !has_groups
                && is_pair(first)
                && is_pair(later)
                && moves().all(demands_no_more),
            remembers: false,
            is_wider: false,
        })
    }

    /// A sound walk has no chain where none exists that excuses all that is linked.
    pub(super) fn wider_sieve(&self, moves: &[Vec<Move>; 2], links: RelationId) -> Option<Sieve> {
        let (all, slots) = (|| moves.iter().flatten(), moves[1].first()?.slots);
        let fits = |step: &Move| {
            step.slots == slots
                && step.entry.relations().into_iter().all(|id| self.implies_link(id))
        };
        let avoids_target =
            all().all(|step| step.is_end || self.is_reflexive(step.not_right.target));
        all().all(fits).then(|| Sieve {
            excuse: Zone { target: links, previous: 0, earlier: links },
            slots,
            follows: self.followed(&moves[1]).filter(|_| avoids_target),
            has_groups: false,
            is_exact: false,
            remembers: false,
            is_wider: true,
        })
    }

    /// The relation to the previous `r` by which each move must enter, if none can repeat an `r`.
    fn followed(&self, later: &[Move]) -> Option<RelationId> {
        let never_repeats = |step: &Move| {
            step.is_end
                || step.grouped.map_or(self.is_reflexive(step.not_right.earlier), |grouped| {
                    grouped.avoids_earlier
                })
        };
        let entry = Zone { previous: later.first()?.entry.previous, ..Zone::default() };
        later
            .iter()
            .all(|step| step.entry == entry && never_repeats(step))
            .then_some(entry.previous)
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
        let is_false = |zone: Zone| zone.relations().into_iter().all(|id| self.implies_link(id));
        moves.iter().flatten().all(|step| {
            is_false(step.excuse)
                && (!step.spares_left || is_false(step.entry))
                && (!step.is_end
                    || !step.has_right()
                    || step.grouped.is_none() && step.only_right.is_some_and(is_false))
        })
    }

    /// The relation that is just the board's links, if there is one.
    pub(super) fn links(&self) -> Option<RelationId> {
        (1..self.tables.len()).find(|&id| self.is_links(id))
    }
}
