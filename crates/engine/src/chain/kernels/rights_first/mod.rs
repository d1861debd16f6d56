//! Searches walks in which what is ruled_out only grows, on their `r`s alone.
//!
//! It ignores all else that a walk demands, so finding nothing shows that there is no chain, and
//! what it finds is a chain only if the walk demands no more. It has two modes:
//!
//! - If a step may enter by any ruled_out label, the order of steps makes no difference. A label that
//!   has become the sole survivor of a slot waits in a queue. The search takes labels in queue
//!   order and never goes back, which gives every set of steps exactly one order.
//! - If a step must *follow* the one before, only the slots which that one enters count.

use super::NEVER;
use super::visited::Visited;
use crate::chain::walk::{RightsFirst, Walk};
use crate::exec::Trail;
use crate::packed::{Packing, Words, add_to, by_width, crowded, drain_bits, occupied};
use multiversion::multiversion;
use sudolog_language::board::ones;
use sudolog_language::logic::Fuel;

/// Remembering a set of steps pays only if so many more are to follow it.
const REMEMBER_BEFORE: usize = 3;

pub enum Shortest {
    /// There may be a chain of this length; [`Stacks::rights`] has its steps.
    Found(usize),
    /// There is none up to the limit.
    Longer,
    Never,
}

#[derive(Clone, Copy, Default)]
struct Survivor {
    index: u32,
    /// The position of its slot's guard.
    guard: u32,
}

#[derive(Default)]
struct Queue {
    entries: Vec<Survivor>,
    length: usize,
    /// By index: where it was queued last. Entries beyond the length no longer count.
    places: Vec<u32>,
}

#[derive(Default)]
pub struct Stacks {
    /// By depth: the labels not yet ruled_out, then the guards of the slots that can still yield one.
    frames: Words,
    /// The guards of the slots that can be emptied.
    ends: Words,
    /// The guards of the slots that the last step leaves one survivor, and of those that it thins.
    lone: Words,
    thinned: Words,
    /// All that saturation has ruled_out.
    ruled_out: Words,
    queue: Queue,
    /// By depth: the next place in the queue to try, and the length of the queue.
    cursors: Vec<(usize, usize)>,
    /// The number of steps of the chain found, its end left out.
    steps: usize,
    visited: Visited,
    /// The greatest width, number of indices and depth that there is room for.
    reserved: [usize; 3],
}

impl Queue {
    /// Adds a survivor unless it is there already, from place `from` on. This takes no branch.
    #[inline(always)]
    fn offer(&mut self, survivor: Survivor, from: usize) {
        let place = self.places[survivor.index as usize] as usize;
        let is_there = (place.wrapping_sub(from) < self.length - from)
            & (self.entries[place].index == survivor.index);
        self.entries[self.length] = survivor;
        self.places[survivor.index as usize] = if is_there { place } else { self.length } as u32;
        self.length += usize::from(!is_there);
    }
}

impl Stacks {
    pub fn search(
        &mut self,
        packing: &Packing,
        rights_first: &RightsFirst,
        target: usize,
        limit: usize,
        fuel: &Fuel,
    ) -> Shortest {
        self.reserve(packing, limit);
        by_width!(packing, search(self, packing, rights_first, target, limit, fuel))
    }

    /// A lower bound on the length: one more than the rounds it takes to empty a slot, if each
    /// round takes every step that it can. [`Stacks::queued`] then has those steps.
    pub fn saturate(
        &mut self,
        packing: &Packing,
        rights_first: &RightsFirst,
        target: usize,
    ) -> i64 {
        self.reserve(packing, 1);
        by_width!(packing, saturate(self, packing, rights_first, target))
    }

    pub fn queued(&self) -> impl Iterator<Item = usize> {
        self.queue.entries[..self.queue.length].iter().map(|survivor| survivor.index as usize)
    }

    /// The indices of the `r`s of the chain just found.
    pub fn rights(&self) -> impl Iterator<Item = u32> {
        (0..self.steps).map(|depth| self.taken(depth).index)
    }

    #[inline(always)]
    fn taken(&self, depth: usize) -> Survivor {
        self.queue.entries[self.cursors[depth].0 - 1]
    }

    #[inline]
    fn reserve(&mut self, packing: &Packing, depths: usize) {
        let needs = [packing.width, packing.element_of.len(), depths];
        if (0..3).any(|at| needs[at] > self.reserved[at]) {
            self.reserved = std::array::from_fn(|at| needs[at].max(self.reserved[at]));
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        let [width, elements, depths] = self.reserved;
        self.frames.grow(2 * (depths + 1) * width);
        self.cursors.resize(depths + 1, (0, 0));
        // A label may be queued once for each slot.
        self.queue.entries.resize(depths * elements + 32 * width + 2, Survivor::default());
        self.queue.places.resize(elements, 0);
        for words in [&mut self.ends, &mut self.lone, &mut self.thinned] {
            words.grow(width);
        }
    }

    /// Fills depth 0 with the state itself; true if the target alone empties a slot.
    #[inline(always)]
    fn begin<const W: usize>(
        &mut self,
        packing: &Packing,
        rights_first: &RightsFirst,
        target: usize,
    ) -> bool {
        let width = packing.width::<W>();
        let (open, bit_fields) = (&packing.open[..width], &packing.bit_fields[..width]);
        let (slots, bits) = packing.slot_set::<W>(rights_first.slots);
        let (alive, usable) = self.frames[..2 * width].split_at_mut(width);
        let ends = &mut self.ends[..width];
        for w in 0..width {
            alive[w] = open[w] & bits[w];
            ends[w] = slots[w] & occupied(open[w], bit_fields[w]);
            usable[w] = slots[w] & crowded(open[w], bit_fields[w]);
        }
        self.queue.length = 0;
        self.queue.offer(Survivor { index: target as u32, guard: 0 }, 0);
        self.empties::<W>(packing, 0, packing.row::<W>(rights_first.ruled_out.target, target))
    }

    /// Whether excusing these labels too would empty a slot.
    #[inline(always)]
    fn empties<const W: usize>(&self, packing: &Packing, depth: usize, ruled_out: &[u64]) -> bool {
        let width = packing.width::<W>();
        let (alive, ends) = (&self.frames[2 * depth * width..][..width], &self.ends[..width]);
        let (bit_fields, ruled_out) = (&packing.bit_fields[..width], &ruled_out[..width]);
        let mut emptied = 0;
        for w in 0..width {
            emptied |= ends[w] & !occupied(alive[w] & !ruled_out[w], bit_fields[w]);
        }
        emptied != 0
    }

    /// Fills the next depth with what is left once these labels are ruled_out too, and notes the
    /// slots that can be entered. If the next step must follow, it enters by one of `entries`, and
    /// not where the step's own label lies. False if nothing has changed.
    #[inline(always)]
    fn descend<const W: usize>(
        &mut self,
        packing: &Packing,
        depth: usize,
        ruled_out: &[u64],
        followed: Option<(&[u64], &[u64])>,
    ) -> bool {
        let width = packing.width::<W>();
        let (before, after) = self.frames[2 * depth * width..][..4 * width].split_at_mut(2 * width);
        let ((alive, usable), (left, still_usable)) =
            (before.split_at(width), after.split_at_mut(width));
        let (lone, thinned) = (&mut self.lone[..width], &mut self.thinned[..width]);
        let (open, bit_fields, ruled_out) =
            (&packing.open[..width], &packing.bit_fields[..width], &ruled_out[..width]);
        descend(
            [alive, usable, open, bit_fields, ruled_out],
            followed.map(|(entries, own)| [&entries[..width], &own[..width]]),
            left,
            still_usable,
            lone,
            thinned,
        )
    }

    /// Queues what the slots just noted yield, unless it is in the queue from place `from` on.
    /// For last steps that is not worth checking.
    #[inline(always)]
    fn enqueue<const W: usize>(
        &mut self,
        packing: &Packing,
        rights_first: &RightsFirst,
        depth: usize,
        from: usize,
        are_last: bool,
    ) {
        let width = packing.width::<W>();
        let (alive, queue) = (&self.frames[2 * depth * width..][..width], &mut self.queue);
        let survivor = |w: usize, bit| Survivor {
            index: packing.survivor(w, alive[w], bit),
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
        if !rights_first.has_groups {
            return;
        }
        let (gathered, thinned, bit_fields) =
            (&mut self.lone[..width], &self.thinned[..width], &packing.bit_fields[..width]);
        for nth in packing.beyond_groups.chunks_exact(2 * width) {
            let (slots, beyond) = nth.split_at(width);
            gather(gathered, [slots, beyond, thinned, alive, bit_fields]);
        }
        drain_bits(
            gathered,
            #[inline(always)]
            |w, bit| {
                let guard = w * 64 + bit as usize;
                let survivors = alive[w] & packing.spots[guard].bit_field;
                for &(bits, index) in &packing.groups[guard] {
                    if survivors & !bits == 0 {
                        queue.offer(Survivor { index, guard: guard as u32 }, from);
                    }
                }
            },
        );
    }

    /// Writes out the chain just found, which must be exact.
    pub fn write(
        &self,
        packing: &Packing,
        walk: &Walk,
        rights_first: &RightsFirst,
        trail: &mut Trail,
    ) {
        let mut entered =
            packing.row::<0>(rights_first.ruled_out.target, self.queue.entries[0].index as usize);
        let mut alive = packing.open.to_vec();
        for depth in 0..=self.steps {
            alive.iter_mut().zip(entered).for_each(|(alive, ruled_out)| *alive &= !ruled_out);
            let is_end = depth == self.steps;
            let (guard, right) = if is_end {
                let emptied = |w: usize| self.ends[w] & !occupied(alive[w], packing.bit_fields[w]);
                let guard = (0..packing.width)
                    .find_map(|w| ones(emptied(w)).next().map(|bit| w * 64 + bit as usize));
                (guard.expect("the search stopped at an empty slot"), None)
            } else {
                let Survivor { index, guard } = self.taken(depth);
                (guard as usize, Some(index as usize))
            };
            let (word, spot) = (guard / 64, packing.spots[guard]);
            let ruled_out = spot.bit_field & packing.open[word] & !alive[word];
            // A left candidate that the step before rules out reads best.
            let left = packing.index_at(
                word,
                if ruled_out & entered[word] == 0 { ruled_out } else { ruled_out & entered[word] },
            );
            let step = walk.moves[depth.min(1)]
                .iter()
                .find(|step| step.is_end == is_end)
                .expect("there is one of each");
            step.write(packing, spot.owner, left, right, trail);
            entered = packing.row::<0>(rights_first.ruled_out.earlier, right.unwrap_or(0));
        }
    }
}

// These loops are functions of their own so that the compiler knows that no output overlaps an
// input, which lets it use vectors.

#[inline(always)]
fn descend(
    [alive, usable, open, bit_fields, ruled_out]: [&[u64]; 5],
    followed: Option<[&[u64]; 2]>,
    left: &mut [u64],
    still_usable: &mut [u64],
    lone: &mut [u64],
    thinned: &mut [u64],
) -> bool {
    let mut changed = 0;
    if let Some([entries, own]) = followed {
        for w in 0..alive.len() {
            left[w] = alive[w] & !ruled_out[w];
            still_usable[w] = usable[w] & !occupied(own[w], bit_fields[w]);
            let entered = still_usable[w] & occupied(open[w] & entries[w], bit_fields[w]);
            thinned[w] = entered & crowded(left[w], bit_fields[w]);
            lone[w] = entered ^ thinned[w];
        }
        return true;
    }
    for w in 0..alive.len() {
        left[w] = alive[w] & !ruled_out[w];
        changed |= alive[w] & ruled_out[w];
        still_usable[w] = usable[w] & crowded(left[w], bit_fields[w]);
        lone[w] = usable[w] ^ still_usable[w];
        thinned[w] = still_usable[w] & occupied(alive[w] & ruled_out[w], bit_fields[w]);
    }
    changed != 0
}

/// Adds the thinned slots whose survivors all lie in their nth group.
#[inline(always)]
fn gather(gathered: &mut [u64], [slots, beyond, thinned, alive, bit_fields]: [&[u64]; 5]) {
    for w in 0..gathered.len() {
        gathered[w] |= slots[w] & thinned[w] & !occupied(alive[w] & beyond[w], bit_fields[w]);
    }
}

/// The frame of a chain with `depth` steps is at `depth + 1`.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn search<const W: usize>(
    stacks: &mut Stacks,
    packing: &Packing,
    rights_first: &RightsFirst,
    target: usize,
    limit: usize,
    fuel: &Fuel,
) -> Shortest {
    stacks.steps = 0;
    if stacks.begin::<W>(packing, rights_first, target) {
        return Shortest::Found(1);
    } else if limit == 1 {
        return Shortest::Longer;
    }
    let (width, labels) = (packing.width::<W>(), packing.label_count);
    let ruled_out_by = packing.rows(rights_first.ruled_out.earlier);
    let ruled_out = packing.row::<W>(rights_first.ruled_out.target, target);
    let followed = rights_first.follows.map(|_| (ruled_out, packing.own::<W>(target)));
    stacks.descend::<W>(packing, 0, ruled_out, followed);
    stacks.enqueue::<W>(packing, rights_first, 1, 0, limit == 2);
    stacks.cursors[0] = (1, stacks.queue.length);
    let remembers = rights_first.remembers
        && limit > REMEMBER_BEFORE + 3
        && stacks.visited.begin(packing.element_of.len(), limit);
    let (mut depth, mut is_cut) = (0, false);
    loop {
        let (next, end) = stacks.cursors[depth];
        if depth + 2 == limit {
            is_cut |= next < end;
            for place in next..end {
                let right = stacks.queue.entries[place].index as usize;
                if stacks.empties::<W>(packing, depth + 1, &ruled_out_by[right * width..]) {
                    (stacks.cursors[depth].0, stacks.steps) = (place + 1, depth + 1);
                    return Shortest::Found(limit);
                }
            }
        } else if next < end {
            stacks.cursors[depth].0 += 1;
            let right = stacks.queue.entries[next].index as usize;
            let ruled_out = &ruled_out_by[right * width..];
            if stacks.empties::<W>(packing, depth + 1, ruled_out) {
                stacks.steps = depth + 1;
                return Shortest::Found(depth + 2);
            } else if !fuel.burn(1) {
                return Shortest::Longer;
            }
            stacks.queue.length = end;
            let first = if let Some(entry) = rights_first.follows {
                if right >= labels && (0..depth).any(|at| stacks.taken(at).index as usize == right)
                    || remembers
                        && depth + 2 + REMEMBER_BEFORE <= limit
                        && !stacks.visited.enter(right)
                {
                    continue;
                }
                let followed = (packing.row::<W>(entry, right), packing.own::<W>(right));
                stacks.descend::<W>(packing, depth + 1, ruled_out, Some(followed));
                stacks.enqueue::<W>(packing, rights_first, depth + 2, end, depth + 3 == limit);
                end
            } else if stacks.descend::<W>(packing, depth + 1, ruled_out, None) {
                stacks.enqueue::<W>(packing, rights_first, depth + 2, 0, depth + 3 == limit);
                next + 1
            } else {
                // A step that ruled_out_by nothing new is part of no shortest chain.
                continue;
            };
            depth += 1;
            stacks.cursors[depth] = (first, stacks.queue.length);
            continue;
        }
        if depth == 0 {
            return if is_cut { Shortest::Longer } else { Shortest::Never };
        }
        depth -= 1;
        if remembers && depth + 2 + REMEMBER_BEFORE <= limit {
            let right = stacks.taken(depth).index;
            stacks.visited.toggle(right as usize);
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn saturate<const W: usize>(
    stacks: &mut Stacks,
    packing: &Packing,
    rights_first: &RightsFirst,
    target: usize,
) -> i64 {
    if stacks.begin::<W>(packing, rights_first, target) {
        return 1;
    }
    let width = packing.width::<W>();
    let mut storage = std::mem::take(&mut stacks.ruled_out);
    storage.grow(width);
    let ruled_out = &mut storage[..width];
    ruled_out.copy_from_slice(packing.row::<W>(rights_first.ruled_out.target, target));
    let mut length = 2;
    loop {
        let taken = stacks.queue.length;
        stacks.descend::<W>(packing, 0, ruled_out, None);
        stacks.enqueue::<W>(packing, rights_first, 1, 0, false);
        if stacks.queue.length == taken {
            length = NEVER;
            break;
        }
        for survivor in &stacks.queue.entries[taken..stacks.queue.length] {
            add_to(
                ruled_out,
                packing.row::<W>(rights_first.ruled_out.earlier, survivor.index as usize),
            );
        }
        if stacks.empties::<W>(packing, 1, ruled_out) {
            break;
        }
        stacks.frames.copy_within(2 * width..4 * width, 0);
        length += 1;
    }
    stacks.ruled_out = storage;
    length
}
