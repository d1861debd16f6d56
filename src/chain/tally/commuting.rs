//! Searches chains whose steps commute, by enumerating each set of steps once.
//!
//! A label that has become the sole survivor of a slot waits in a queue. The search takes labels
//! in queue order and never goes back, which gives every set exactly one order.

use super::layout::{Layout, less_one, occupied};
use super::walk::{Commuting, Walk};
use super::{NEVER, by_width};
use crate::board::ones;
use crate::exec::Trail;
use crate::logic::Fuel;
use multiversion::multiversion;

#[derive(Clone, Copy, Default)]
struct Survivor {
    index: u32,
    /// The position of its slot's guard.
    guard: u32,
}

#[derive(Default)]
pub struct Stacks {
    /// By depth: the labels not yet excused, and the guards of the slots that can still yield one.
    alive: Vec<u64>,
    crowded: Vec<u64>,
    /// The guards of the slots that can be emptied.
    ends: Vec<u64>,
    queue: Vec<Survivor>,
    /// By index: whether the label is in the queue, or is the target.
    queued: Vec<bool>,
    /// By depth: the next place in the queue to try, and the length of the queue.
    cursors: Vec<(usize, usize)>,
    /// The number of steps of the chain found, its end left out.
    steps: usize,
}

impl Stacks {
    /// The length of some chain that is no longer than `limit`.
    pub fn search(
        &mut self,
        layout: &Layout,
        shape: &Commuting,
        target: usize,
        limit: usize,
        fuel: &Fuel,
    ) -> Option<usize> {
        self.reserve(layout, limit);
        by_width!(layout, search(self, layout, shape, target, limit, fuel))
    }

    /// A lower bound on the length: one more than the rounds it takes to empty a slot, if each
    /// round takes every step that it can.
    pub fn saturate(&mut self, layout: &Layout, shape: &Commuting, target: usize) -> i64 {
        self.reserve(layout, 1);
        by_width!(layout, saturate(self, layout, shape, target))
    }

    fn reserve(&mut self, layout: &Layout, depths: usize) {
        let words = (depths + 1) * layout.width;
        if self.alive.len() < words || self.cursors.len() <= depths {
            self.alive.resize(words.max(self.alive.len()), 0);
            self.crowded.resize(self.alive.len(), 0);
            self.cursors.resize(depths + 1, (0, 0));
        }
        self.ends.resize(layout.width, 0);
        self.shorten_queue(0);
        self.queued.resize(self.queued.len().max(layout.element_of.len()), false);
    }

    #[inline(always)]
    fn shorten_queue(&mut self, length: usize) {
        self.queue
            .drain(length..)
            .for_each(|survivor| self.queued[survivor.index as usize] = false);
    }

    /// Fills depth 0 with what the target leaves; true if that empties a slot.
    #[inline(always)]
    fn begin<const W: usize>(&mut self, layout: &Layout, shape: &Commuting, target: usize) -> bool {
        let width = layout.width::<W>();
        let (open, guards, lows) =
            (&layout.open[..width], &layout.guards[..width], &layout.lows[..width]);
        let (excused, slots) =
            (layout.row::<W>(shape.excuse.target, target), layout.slot_set::<W>(shape.slots));
        let (alive, crowded, ends) =
            (&mut self.alive[..width], &mut self.crowded[..width], &mut self.ends[..width]);
        let mut emptied = 0;
        for w in 0..width {
            alive[w] = open[w] & !excused[w];
            ends[w] = slots[w] & occupied(open[w], guards[w], lows[w]);
            crowded[w] =
                slots[w] & occupied(less_one(open[w], guards[w], lows[w]), guards[w], lows[w]);
            emptied |= ends[w] & !occupied(alive[w], guards[w], lows[w]);
        }
        self.queue.push(Survivor { index: target as u32, guard: 0 });
        self.queued[target] = true;
        emptied != 0
    }

    /// Whether excusing these labels too would empty a slot.
    #[inline(always)]
    fn empties<const W: usize>(&self, layout: &Layout, depth: usize, excused: &[u64]) -> bool {
        let width = layout.width::<W>();
        let (alive, ends) = (&self.alive[depth * width..][..width], &self.ends[..width]);
        let (guards, lows, excused) =
            (&layout.guards[..width], &layout.lows[..width], &excused[..width]);
        (0..width).fold(0, |emptied, w| {
            emptied | ends[w] & !occupied(alive[w] & !excused[w], guards[w], lows[w])
        }) != 0
    }

    /// Fills the next depth with what is left once these labels are excused too.
    #[inline(always)]
    fn descend<const W: usize>(&mut self, layout: &Layout, depth: usize, excused: &[u64]) {
        let width = layout.width::<W>();
        let (alive, next) = self.alive[depth * width..][..2 * width].split_at_mut(width);
        (0..width).for_each(|w| next[w] = alive[w] & !excused[w]);
        let (crowded, next) = self.crowded[depth * width..][..2 * width].split_at_mut(width);
        next.copy_from_slice(crowded);
    }

    /// Queues the survivors of the slots that are no longer crowded. No slot may be empty.
    #[inline(always)]
    fn tally<const W: usize>(&mut self, layout: &Layout, depth: usize) {
        let width = layout.width::<W>();
        let (alive, crowded) =
            (&self.alive[depth * width..][..width], &mut self.crowded[depth * width..][..width]);
        let (guards, lows) = (&layout.guards[..width], &layout.lows[..width]);
        for (chunk, crowded) in crowded.chunks_mut(32).enumerate() {
            let (mut thinned, mut any) = ([0; 32], 0u64);
            for (at, crowded) in crowded.iter_mut().enumerate() {
                let w = chunk * 32 + at;
                thinned[at] = *crowded
                    & !occupied(less_one(alive[w], guards[w], lows[w]), guards[w], lows[w]);
                *crowded ^= thinned[at];
                any |= u64::from(thinned[at] != 0) << at;
            }
            for at in ones(any) {
                let w = chunk * 32 + at as usize;
                for bit in ones(thinned[at as usize % 32]) {
                    let survivor = (alive[w] & ((1 << bit) - 1)).ilog2();
                    let index = layout.spots[w * 64 + survivor as usize].owner;
                    if !std::mem::replace(&mut self.queued[index as usize], true) {
                        self.queue.push(Survivor { index, guard: w as u32 * 64 + bit });
                    }
                }
            }
        }
    }

    /// Queues the groups that hold all the survivors of a slot which has just lost some.
    #[inline(always)]
    fn tally_groups<const W: usize>(&mut self, layout: &Layout, depth: usize) {
        let width = layout.width::<W>();
        let (alive, crowded) =
            (&self.alive[depth * width..][..width], &self.crowded[depth * width..][..width]);
        let before = if depth == 0 {
            &layout.open[..width]
        } else {
            &self.alive[(depth - 1) * width..][..width]
        };
        for w in 0..width {
            let thinned = occupied(before[w] ^ alive[w], layout.guards[w], layout.lows[w]);
            for guard in
                ones(thinned & crowded[w] & layout.grouping[w]).map(|bit| w * 64 + bit as usize)
            {
                let survivors = alive[w] & layout.spots[guard].field;
                for &(bits, index) in &layout.groups[guard] {
                    if survivors & !bits == 0
                        && !std::mem::replace(&mut self.queued[index as usize], true)
                    {
                        self.queue.push(Survivor { index, guard: guard as u32 });
                    }
                }
            }
        }
    }

    /// Writes out the chain just found.
    pub fn write(&self, layout: &Layout, walk: &Walk, shape: &Commuting, trail: &mut Trail) {
        let mut entered = layout.row::<0>(shape.excuse.target, self.queue[0].index as usize);
        for depth in 0..=self.steps {
            let alive = &self.alive[depth * layout.width..][..layout.width];
            let is_end = depth == self.steps;
            let (guard, right) = if is_end {
                let emptied =
                    |w: usize| self.ends[w] & !occupied(alive[w], layout.guards[w], layout.lows[w]);
                let guard = (0..layout.width)
                    .find_map(|w| ones(emptied(w)).next().map(|bit| w * 64 + bit as usize));
                (guard.expect("the search stopped at an empty slot"), None)
            } else {
                let Survivor { index, guard } = self.queue[self.cursors[depth].0 - 1];
                (guard as usize, Some(index as usize))
            };
            let (word, spot) = (guard / 64, layout.spots[guard]);
            let excused = spot.field & layout.open[word] & !alive[word];
            // A left candidate that the step before rules out reads best.
            let left = layout.index_at(
                word,
                if excused & entered[word] == 0 { excused } else { excused & entered[word] },
            );
            let step = walk.moves[depth.min(1)]
                .iter()
                .find(|step| step.is_end == is_end)
                .expect("there is one of each");
            step.write(layout, spot.owner, left, right, trail);
            entered = layout.row::<0>(shape.excuse.earlier, right.unwrap_or(0));
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn search<const W: usize>(
    stacks: &mut Stacks,
    layout: &Layout,
    shape: &Commuting,
    target: usize,
    limit: usize,
    fuel: &Fuel,
) -> Option<usize> {
    stacks.steps = 0;
    if stacks.begin::<W>(layout, shape, target) {
        return Some(1);
    } else if limit == 1 {
        return None;
    }
    stacks.tally::<W>(layout, 0);
    if shape.is_only_a_bound {
        stacks.tally_groups::<W>(layout, 0);
    }
    stacks.cursors[0] = (1, stacks.queue.len());
    let mut depth = 0;
    loop {
        let (next, end) = stacks.cursors[depth];
        if next == end {
            depth = depth.checked_sub(1)?;
            stacks.shorten_queue(stacks.cursors[depth].1);
            continue;
        }
        stacks.cursors[depth].0 += 1;
        let excused = layout.row::<W>(shape.excuse.earlier, stacks.queue[next].index as usize);
        if stacks.empties::<W>(layout, depth, excused) {
            stacks.descend::<W>(layout, depth, excused);
            stacks.steps = depth + 1;
            return Some(depth + 2);
        }
        if depth + 2 < limit {
            if !fuel.burn(1) {
                return None;
            }
            stacks.descend::<W>(layout, depth, excused);
            depth += 1;
            stacks.tally::<W>(layout, depth);
            if shape.is_only_a_bound {
                stacks.tally_groups::<W>(layout, depth);
            }
            stacks.cursors[depth] = (next + 1, stacks.queue.len());
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn saturate<const W: usize>(
    stacks: &mut Stacks,
    layout: &Layout,
    shape: &Commuting,
    target: usize,
) -> i64 {
    let width = layout.width::<W>();
    let mut emptied = stacks.begin::<W>(layout, shape, target);
    let mut length = 1;
    while !emptied {
        let taken = stacks.queue.len();
        stacks.tally::<W>(layout, 0);
        if shape.is_only_a_bound {
            stacks.tally_groups::<W>(layout, 0);
        }
        if stacks.queue.len() == taken {
            return NEVER;
        }
        for survivor in &stacks.queue[taken..] {
            let excused = layout.row::<W>(shape.excuse.earlier, survivor.index as usize);
            stacks.alive[..width]
                .iter_mut()
                .zip(excused)
                .for_each(|(alive, excused)| *alive &= !excused);
        }
        emptied = stacks.empties::<W>(layout, 0, layout.row::<W>(0, 0));
        length += 1;
    }
    length
}
