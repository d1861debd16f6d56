//! Makes a whole chain of the right candidates that were found, if the walk demands no more.

use super::Stacks;
use crate::chain::kernels::scan::PackedStep;
use crate::chain::walk::{RightsFirst, Walk};
use crate::exec::Machine;
use crate::packed::{Packing, remove};
use crate::plan::Var;

impl Stacks {
    /// Takes the steps again, picks a left candidate for each, and adds them to the trail.
    pub fn write(
        &self,
        packing: &Packing,
        walk: &Walk,
        simpler: &RightsFirst,
        machine: &mut Machine,
        trail: Var,
    ) {
        let target = self.queue.entries[0].index as usize;
        let mut by_previous = packing.row::<0>(simpler.ruled_out.target, target);
        let mut survivors = packing.open.to_vec();
        for depth in 0..=self.steps {
            remove(&mut survivors, by_previous);
            let is_end = depth == self.steps;
            let (guard, right) = if is_end {
                let guard = packing.first_empty(&self.ends, &survivors);
                (guard.expect("the search stopped at an empty slot"), None)
            } else {
                let step = self.taken(depth);
                (step.guard as usize, Some(step.index as usize))
            };
            let (word, spot) = (guard / 64, packing.spots[guard]);
            let ruled_out = spot.bit_field & packing.open[word] & !survivors[word];
            // Any of these will do, but one that the step before rules out is easiest to follow.
            let recent = ruled_out & by_previous[word];
            let left = packing.index_at(word, if recent == 0 { ruled_out } else { recent });
            let clause = walk.clauses_at(depth).iter().find(|clause| clause.is_end == is_end);
            let clause = clause.expect("an exact walk has one step and one end");
            PackedStep { slot: spot.owner, left, right }.write(clause, packing, machine, trail);
            by_previous = packing.row::<0>(simpler.ruled_out.earlier, right.unwrap_or(0));
        }
    }
}
