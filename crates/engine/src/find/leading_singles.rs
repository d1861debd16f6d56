//! The rules shaped like a single that come first in a selection. The order in which they are
//! applied makes no difference, so they run without making steps.

use super::plan::RulePlan;
use super::{Engine, Workspace};
use crate::lanes::Closure;
use crate::plan::Rewrite;
use crate::singles::{Frame, PackedBoard};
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
    /// `in_every_slot`. The error is a slot that this empties. `None` if the state is too large.
    pub fn close_trials(
        &self,
        in_every_slot: bool,
        state: &State,
        fuel: &Fuel,
        workspace: &mut Workspace,
    ) -> Option<Result<Closure, Slot>> {
        let slots = &self.leading_singles().slot_sets[usize::from(in_every_slot)];
        workspace.lanes.close(self.board(), state, slots, fuel)
    }

    /// By label: how many candidates its trial over singles takes away, if that is fruitless.
    pub fn trial_losses(&self, state: &State, fuel: &Fuel, workspace: &mut Workspace) -> Vec<u32> {
        match self.close_trials(true, state, fuel, workspace) {
            Some(_) => workspace.lanes.losses(self.board()),
            None => vec![0; self.board().size(Sort::Label) as usize],
        }
    }

    /// Some labels that the member cannot eliminate. If it is sound by its shape, its steps are
    /// singles, so these are the labels whose trials take more rounds than it has steps.
    pub fn hopeless_targets(
        &self,
        member: usize,
        state: &State,
        workspace: &mut Workspace,
    ) -> BitSet {
        let rounds = match self.plan(member) {
            Ok(plan) if plan.is_refutation => Some(usize::MAX),
            Ok(plan) if self.is_within_trials(member) => {
                plan.calls().next().map(|call| call.length.max(1) as usize - 1)
            }
            _ => None,
        };
        let refuted = rounds.filter(|_| self.rewrites.has(Rewrite::Rounds)).and_then(|rounds| {
            let slots = &self.leading_singles().slot_sets[1];
            workspace.lanes.refuted_within(rounds, self.board(), state, slots)
        });
        match refuted {
            Some(refuted) => state.open().without(refuted),
            None => BitSet::empty(self.board().size(Sort::Label)),
        }
    }

    /// Up to `most` solutions, each as the open labels that are true in it. `None` if a short
    /// search does not settle that.
    pub fn quick_solutions(
        &self,
        most: usize,
        state: &State,
        workspace: &mut Workspace,
    ) -> Option<Vec<BitSet>> {
        if self.has_clues() {
            return None;
        }
        workspace.packed_singles.solutions(most, self.board(), state)
    }
}
