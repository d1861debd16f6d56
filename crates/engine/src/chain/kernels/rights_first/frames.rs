//! The passes over a frame from which the search and the lower bound are built.
//!
//! Frame 0 is the state itself, frame 1 is what the target leaves, and each step adds one.

use super::queue::Survivor;
use super::{Stacks, Start};
use crate::chain::walk::RightsFirst;
use crate::packed::{PackedGroup, Packing, crowded, drain_bits, less_one, occupied};

/// Where the next step may go, if it must follow the one being taken.
#[derive(Clone, Copy)]
pub struct Following<'a> {
    /// The labels by which it may enter a slot.
    pub entries: &'a [u64],
    /// The bits of the label being taken. No later step uses one of its slots.
    pub own: &'a [u64],
}

impl Stacks {
    /// Fills frame 0 and queues the target. True if the target alone empties a slot.
    #[inline(always)]
    pub(super) fn begin<const W: usize>(
        &mut self,
        packing: &Packing,
        simpler: &RightsFirst,
        Start { target, ruled_out }: Start,
    ) -> bool {
        let width = packing.width::<W>();
        let (open, bit_fields) = (&packing.open[..width], &packing.bit_fields[..width]);
        let slots = packing.slot_set::<W>(simpler.slots);
        let (survivors, usable) = self.frames[..2 * width].split_at_mut(width);
        let ends = &mut self.ends[..width];
        for w in 0..width {
            survivors[w] = open[w] & slots.bit_fields[w];
            ends[w] = slots.guards[w] & occupied(open[w], bit_fields[w]);
            // A step needs two open labels, `l` and `r`.
            usable[w] = slots.guards[w] & crowded(open[w], bit_fields[w]);
        }
        if let Some(relation) = simpler.narrows_by {
            let by_target = &packing.row::<W>(relation, target)[..width];
            for w in 0..width {
                let wide = crowded(less_one(open[w] & !by_target[w], bit_fields[w]), bit_fields[w]);
                (ends[w], usable[w]) = (ends[w] & !wide, usable[w] & !wide);
            }
        }
        self.queue.length = 0;
        self.queue.offer(Survivor { index: target as u32, guard: 0 }, 0);
        self.empties::<W>(packing, 0, ruled_out)
    }

    /// Whether a slot would be empty if these labels were taken out of a frame.
    #[inline(always)]
    pub(super) fn empties<const W: usize>(
        &self,
        packing: &Packing,
        frame: usize,
        ruled_out: &[u64],
    ) -> bool {
        let width = packing.width::<W>();
        let (survivors, ends) = (&self.frames[2 * frame * width..][..width], &self.ends[..width]);
        let (bit_fields, ruled_out) = (&packing.bit_fields[..width], &ruled_out[..width]);
        let mut emptied = 0;
        for w in 0..width {
            emptied |= ends[w] & !occupied(survivors[w] & !ruled_out[w], bit_fields[w]);
        }
        emptied != 0
    }

    /// Fills the next frame with this one less the labels given, which must empty no slot. Notes
    /// the slots for the next step in `lone` and `thinned`. False if steps come in any order and
    /// this one rules out nothing new.
    #[inline(always)]
    pub(super) fn descend<const W: usize>(
        &mut self,
        packing: &Packing,
        frame: usize,
        ruled_out: &[u64],
        following: Option<Following>,
    ) -> bool {
        let width = packing.width::<W>();
        let (this, next) = self.frames[2 * frame * width..][..4 * width].split_at_mut(2 * width);
        let (survivors, usable) = this.split_at(width);
        let (remaining, still_usable) = next.split_at_mut(width);
        let (lone, thinned) = (&mut self.lone[..width], &mut self.thinned[..width]);
        let (open, bit_fields) = (&packing.open[..width], &packing.bit_fields[..width]);
        let before = [survivors, usable, &ruled_out[..width], bit_fields];
        let Some(Following { entries, own }) = following else {
            return step_in_any_order(before, remaining, still_usable, lone, thinned);
        };
        let entering = [open, &entries[..width], &own[..width]];
        step_following(before, entering, remaining, still_usable, lone, thinned);
        true
    }

    /// Queues the steps in the slots that [`Stacks::descend`] has just noted for this frame, except
    /// those that are in the queue from place `from` on. If they `are_last` steps, which are only
    /// tested, it is cheaper not to look for repeats.
    #[inline(always)]
    pub(super) fn enqueue<const W: usize>(
        &mut self,
        packing: &Packing,
        simpler: &RightsFirst,
        frame: usize,
        from: usize,
        are_last: bool,
    ) {
        let width = packing.width::<W>();
        let (survivors, queue) = (&self.frames[2 * frame * width..][..width], &mut self.queue);
        let survivor = |w: usize, bit| Survivor {
            index: packing.survivor(w, survivors[w], bit),
            guard: w as u32 * 64 + bit,
        };
        if are_last {
            let (entries, mut length) = (&mut queue.entries[..], queue.length);
            drain_bits(
                &mut self.lone[..width],
                #[inline(always)]
                |w, bit| {
                    entries[length] = survivor(w, bit);
                    length += 1;
                },
            );
            queue.length = length;
        } else {
            drain_bits(
                &mut self.lone[..width],
                #[inline(always)]
                |w, bit| queue.offer(survivor(w, bit), from),
            );
        }
        if !simpler.has_groups {
            return;
        }
        // `lone` is empty by now, and is used again for the slots whose survivors lie in one group.
        let (grouped, thinned, bit_fields) =
            (&mut self.lone[..width], &self.thinned[..width], &packing.bit_fields[..width]);
        for nth in packing.beyond_groups.chunks_exact(2 * width) {
            let (slots, beyond) = nth.split_at(width);
            add_grouped(grouped, [slots, beyond, thinned, survivors, bit_fields]);
        }
        drain_bits(
            grouped,
            #[inline(always)]
            |w, bit| {
                let guard = w * 64 + bit as usize;
                let in_slot = survivors[w] & packing.spots[guard].bit_field;
                for &PackedGroup { bits, index } in &packing.groups[guard] {
                    if in_slot & !bits == 0 {
                        queue.offer(Survivor { index, guard: guard as u32 }, from);
                    }
                }
            },
        );
    }
}

// These loops are functions of their own, with a parameter for each output. That tells the compiler
// that no output overlaps an input, so that it can use vectors.

/// A slot yields its step at the moment when it comes down to one survivor, and is of no use after
/// that. Returns whether any survivor was ruled out.
#[inline(always)]
fn step_in_any_order(
    [survivors, usable, ruled_out, bit_fields]: [&[u64]; 4],
    remaining: &mut [u64],
    still_usable: &mut [u64],
    lone: &mut [u64],
    thinned: &mut [u64],
) -> bool {
    let mut changed = 0;
    for w in 0..survivors.len() {
        remaining[w] = survivors[w] & !ruled_out[w];
        changed |= survivors[w] & ruled_out[w];
        still_usable[w] = usable[w] & crowded(remaining[w], bit_fields[w]);
        lone[w] = usable[w] ^ still_usable[w];
        thinned[w] = still_usable[w] & occupied(survivors[w] & ruled_out[w], bit_fields[w]);
    }
    changed != 0
}

/// A slot yields a step whenever it is entered and has one survivor, even if it has had only that
/// one for some time.
#[inline(always)]
fn step_following(
    [survivors, usable, ruled_out, bit_fields]: [&[u64]; 4],
    [open, entries, own]: [&[u64]; 3],
    remaining: &mut [u64],
    still_usable: &mut [u64],
    lone: &mut [u64],
    thinned: &mut [u64],
) {
    for w in 0..survivors.len() {
        remaining[w] = survivors[w] & !ruled_out[w];
        still_usable[w] = usable[w] & !occupied(own[w], bit_fields[w]);
        let entered = still_usable[w] & occupied(open[w] & entries[w], bit_fields[w]);
        thinned[w] = entered & crowded(remaining[w], bit_fields[w]);
        lone[w] = entered ^ thinned[w];
    }
}

/// For one position in each slot's list of groups: adds the thinned slots whose survivors all lie
/// in that group.
#[inline(always)]
fn add_grouped(grouped: &mut [u64], [slots, beyond, thinned, survivors, bit_fields]: [&[u64]; 5]) {
    for w in 0..grouped.len() {
        grouped[w] |= slots[w] & thinned[w] & !occupied(survivors[w] & beyond[w], bit_fields[w]);
    }
}
