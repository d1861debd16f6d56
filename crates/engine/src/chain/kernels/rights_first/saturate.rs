//! A lower bound on the length of the simpler chain, and so of the walk's.
//!
//! Each round takes all the steps that there are, at once. A real chain takes one at a time, so its
//! kth step has been taken here by round k. If the first slot is emptied in round k, a chain
//! therefore needs at least k steps and an end. If a round finds no new step, there is no chain.
//!
//! In the kernels' example, round 1 takes A2. Round 2 takes both B3 and C3, which empties B and C.
//! So no chain on D1 is shorter than 3.

use super::{Stacks, Start};
use crate::chain::kernels::NEVER;
use crate::chain::walk::RightsFirst;
use crate::packed::{Packing, add_to};
use multiversion::multiversion;

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn saturate<const W: usize>(
    stacks: &mut Stacks,
    packing: &Packing,
    simpler: &RightsFirst,
    target: usize,
) -> i64 {
    let by_target = packing.row::<W>(simpler.ruled_out.target, target);
    if stacks.begin::<W>(packing, simpler, Start { target, ruled_out: by_target }) {
        return 1;
    }
    let width = packing.width::<W>();
    let mut storage = std::mem::take(&mut stacks.ruled_out);
    storage.grow(width);
    let ruled_out = &mut storage[..width];
    ruled_out.copy_from_slice(by_target);
    let mut length = 2;
    loop {
        let taken = stacks.queue.length;
        stacks.descend::<W>(packing, 0, ruled_out, None);
        stacks.enqueue::<W>(packing, simpler, 1, 0, false);
        if stacks.queue.length == taken {
            length = NEVER;
            break;
        }
        for survivor in &stacks.queue.entries[taken..stacks.queue.length] {
            add_to(ruled_out, packing.row::<W>(simpler.ruled_out.earlier, survivor.index as usize));
        }
        if stacks.empties::<W>(packing, 1, ruled_out) {
            break;
        }
        // Nothing is ever taken back, so frame 1 becomes frame 0.
        stacks.frames.copy_within(2 * width..4 * width, 0);
        length += 1;
    }
    stacks.ruled_out = storage;
    length
}
