//! The rules shaped like a single that come first in a selection. The order in which they are
//! applied makes no difference, so they run without making steps.

use super::plan::RulePlan;
use super::{Engine, Workspace};
use crate::singles::{Closure, Frame, PackedBoard};
use std::sync::OnceLock;
use sudolog_language::board::{BitSet, Contradiction, Slot, Sort, State};
use sudolog_language::logic::Fuel;

pub struct LeadingSingles {
    /// How many of the first members are singles of one level.
    pub count: usize,
    /// The slots that they cover, and all slots.
    slot_sets: [BitSet; 2],
    guards: OnceLock<Frame>,
}

impl LeadingSingles {
    /// The slots that they cover.
    pub fn slots(&self) -> &BitSet {
        &self.slot_sets[0]
    }

    /// The same, as their guards.
    pub(super) fn guards(&self, packed: &PackedBoard) -> &Frame {
        self.guards.get_or_init(|| packed.guards_of(self.slots()))
    }
}

impl Engine<'_> {
    pub fn leading_singles(&self) -> &LeadingSingles {
        self.leading_singles.get_or_init(|| {
            let slots = self.board().size(Sort::Slot);
            let (mut count, mut covered) = (0, BitSet::empty(slots));
            for member in (0..self.plans.len())
                .take_while(|&member| self.member(member).level == self.member(0).level)
            {
                let Ok(RulePlan { single: Some(single), .. }) = self.plan(member) else { break };
                single.slots.iter().for_each(|slot| covered.insert(slot));
                count += 1;
            }
            LeadingSingles {
                count,
                slot_sets: [covered, BitSet::full(slots)],
                guards: OnceLock::new(),
            }
        })
    }

    /// Asserts the last candidate of any of these slots until none is left; true if there was one.
    pub fn close_singles(&self, state: &mut State, slots: &BitSet) -> Result<bool, Contradiction> {
        let next = |state: &State| state.lone_slots().shared(slots).next();
        let mut any = false;
        while let Some(slot) = next(state) {
            self.assert(state, state.first_candidate(self.board(), slot))?;
            any = true;
        }
        Ok(any)
    }

    /// Makes trials of depth 1 until none succeeds. Their theory is the leading singles, or singles
    /// `in_every_slot`. The error is a slot that this empties. `None` if the state is too large to
    /// be packed.
    pub fn close_trials(
        &self,
        in_every_slot: bool,
        state: &State,
        fuel: &Fuel,
        workspace: &mut Workspace,
    ) -> Option<Result<Closure, Slot>> {
        let (slot_sets, set) = (&self.leading_singles().slot_sets, usize::from(in_every_slot));
        workspace.packed_singles.close_trials(slot_sets, set, self.board(), state, fuel)
    }

    /// Up to `most` solutions, each as the open labels that are true in it. `None` if a short
    /// search does not settle that.
    pub fn quick_solutions(
        &self,
        most: usize,
        state: &State,
        workspace: &mut Workspace,
    ) -> Option<Vec<BitSet>> {
        workspace.packed_singles.solutions(
            most,
            &self.leading_singles().slot_sets,
            self.board(),
            state,
        )
    }
}
