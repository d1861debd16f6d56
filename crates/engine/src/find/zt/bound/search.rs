//! The depth-first search for a relaxed chain.
//!
//! A relaxed step stays possible when more is ruled out, so each set of steps is tried in one order
//! only. Steps are queued when they become possible, and a step may be followed only by those after
//! it. Singles have a queue of their own, which counts as coming first.

use super::table::{Table, fill_row};
use crate::packed::{Words, by_width, crowded, occupied};
use multiversion::multiversion;
use sudolog_language::board::{Mark, State, ones};
use sudolog_language::logic::{Conclusions, Fuel};

const NOT_QUEUED: u8 = u8::MAX;

#[derive(Clone, Copy)]
struct Queued {
    row: u32,
    cost: u8,
    /// What the row cost before it was queued here.
    former_cost: u8,
}

/// Where a search stands.
#[derive(Clone, Copy)]
struct Node {
    /// The number of its frame, which holds the survivors.
    depth: usize,
    to_spend: u32,
    /// By queue: the first place that may still be tried.
    singles: usize,
    /// `None` within a chain that is a step, which has only singles.
    others: Option<usize>,
}

#[derive(Default)]
pub struct Stacks {
    frames: Words,
    singles: Vec<Queued>,
    others: Vec<Queued>,
    /// By row: the least cost with which it is queued.
    costs: Vec<u8>,
    /// What frame 0 and the queues were filled for: the revision of a state, and the edition of a
    /// table.
    entered: (u64, u64),
}

/// What it does to a frame to rule out a row.
#[derive(PartialEq)]
enum Effect {
    Nothing,
    Thins,
    Empties,
}

impl Stacks {
    /// Whether the conclusions, and then relaxed steps that cost up to `to_spend`, empty a slot.
    pub fn can_end(
        &mut self,
        (table, edition): (&Table, u64),
        state: &State,
        drawn: &Conclusions,
        to_spend: u32,
        fuel: &Fuel,
    ) -> bool {
        let width = table.packing.width;
        // A chain that is a step supposes its target, which takes one more frame.
        self.frames.grow((to_spend as usize + 3) * width);
        if self.entered != (state.revision(), edition) {
            self.entered = (state.revision(), edition);
            self.enter(table, state);
        }
        let mut row = smallvec::SmallVec::<[u64; 32]>::from_elem(0, width);
        fill_row(&mut row, &table.packing, state, drawn);
        let node = Node { depth: 0, to_spend, singles: 0, others: Some(0) };
        self.effect::<0>(table, 0, &row) == Effect::Empties
            || to_spend > 0
                && by_width!(table.packing, can_end_after(self, table, &row, node, fuel))
    }

    /// Fills frame 0, and queues the singles and patterns that the state has already.
    fn enter(&mut self, table: &Table, state: &State) {
        let (packing, width) = (&table.packing, table.packing.width);
        table.pack(state.marked(Mark::Candidate), &mut self.frames[..width]);
        self.singles.clear();
        self.others.clear();
        self.costs.clear();
        self.costs.resize(table.row_of(table.patterns.len()) as usize, NOT_QUEUED);
        let is_news = |this: &Self, row: u32| {
            table
                .row::<0>(row as usize)
                .iter()
                .zip(&*this.frames)
                .any(|(row, live)| row & live != 0)
        };
        for w in 0..width {
            let (survivors, bit_fields) = (self.frames[w], packing.bit_fields[w]);
            let lone = occupied(survivors, bit_fields) & !crowded(survivors, bit_fields);
            for row in
                ones(table.single_slots[w] & lone).map(|bit| packing.survivor(w, survivors, bit))
            {
                if is_news(self, row) {
                    offer(&mut self.singles, &mut self.costs, row, 1);
                }
            }
        }
        for &pattern in &table.patterns {
            let row = table.row_of(pattern.pattern as usize);
            if table.is_triggered(pattern, &self.frames) && is_news(self, row) {
                offer(&mut self.others, &mut self.costs, row, pattern.cost as u8);
            }
        }
    }

    #[inline(always)]
    fn effect<const W: usize>(&self, table: &Table, depth: usize, row: &[u64]) -> Effect {
        let (packing, width) = (&table.packing, table.packing.width::<W>());
        let (survivors, row) = (&self.frames[depth * width..][..width], &row[..width]);
        let (guards, bit_fields) = (&packing.guards[..width], &packing.bit_fields[..width]);
        let (mut emptied, mut lost) = (0, 0);
        for w in 0..width {
            emptied |= guards[w] & !occupied(survivors[w] & !row[w], bit_fields[w]);
            lost |= survivors[w] & row[w];
        }
        match (emptied, lost) {
            (0, 0) => Effect::Nothing,
            (0, _) => Effect::Thins,
            _ => Effect::Empties,
        }
    }

    /// Fills the next frame, and queues the singles that are new in it.
    #[inline(always)]
    fn descend<const W: usize>(&mut self, table: &Table, depth: usize, row: &[u64]) {
        let (packing, width) = (&table.packing, table.packing.width::<W>());
        let (before, after) = self.frames[depth * width..][..2 * width].split_at_mut(width);
        let (slots, bit_fields) = (&table.single_slots[..width], &packing.bit_fields[..width]);
        for_each_bit(
            width,
            #[inline(always)]
            |w| {
                let left = before[w] & !row[..width][w];
                slots[w] & crowded(before[w], bit_fields[w]) & !crowded(left, bit_fields[w])
            },
            #[inline(always)]
            |w, bit| {
                let label = packing.survivor(w, before[w] & !row[w], bit);
                offer(&mut self.singles, &mut self.costs, label, 1);
            },
        );
        for w in 0..width {
            after[w] = before[w] & !row[..width][w];
        }
    }

    /// Queues the patterns that the step from the frame before this node's has triggered.
    #[inline(always)]
    fn add_patterns<const W: usize>(&mut self, table: &Table, node: Node) {
        let width = table.packing.width::<W>();
        let (before, after) = self.frames[(node.depth - 1) * width..][..2 * width].split_at(width);
        let first_bits = &table.first_bits[..width];
        for_each_bit(
            width,
            #[inline(always)]
            |w| first_bits[w] & before[w] & !after[w],
            #[inline(always)]
            |w, bit| {
                for &watcher in &table.watchers[table.packing.index_at(w, 1 << bit)] {
                    if u32::from(watcher.cost) > node.to_spend {
                        break;
                    } else if table.is_triggered(watcher, after) {
                        let row = table.row_of(watcher.pattern as usize);
                        offer(&mut self.others, &mut self.costs, row, watcher.cost as u8);
                    }
                }
            },
        );
    }

    /// Queues the elimination of each survivor that has a shorter chain than it had before. No
    /// chain is the last step, since singles would do in its place.
    #[inline(always)]
    fn add_chains<const W: usize>(&mut self, table: &Table, node: Node, fuel: &Fuel) {
        let (packing, width) = (&table.packing, table.packing.width::<W>());
        let longest = table.longest_chain.min(node.to_spend - 1);
        // Below the first frames, the chains without a step are queued, but for the last slots thinned.
        if longest == 1 && node.depth > 1 {
            return self.add_ends::<W>(table, node.depth);
        }
        fuel.burn(packing.label_count as u64 / 8);
        for w in 0..width {
            for bit in ones(table.first_bits[w] & self.frames[node.depth * width + w]) {
                let target = packing.index_at(w, 1 << bit);
                let (links, row) = (table.row::<W>(target), packing.label_count + target);
                let has_chain = |this: &mut Self, length: u32| {
                    let inner = Node { to_spend: length - 1, singles: 0, others: None, ..node };
                    can_end_after::<W>(this, table, links, inner, fuel)
                };
                let longest = longest.min(u32::from(self.costs[row]) - 1);
                let length = match self.effect::<W>(table, node.depth, links) {
                    Effect::Empties => Some(1),
                    _ => (2..longest + 1).find(|&length| has_chain(self, length)),
                };
                if let Some(length) = length {
                    offer(&mut self.others, &mut self.costs, row as u32, length as u8);
                }
            }
        }
    }

    /// Queues the elimination of each label that would empty a slot which the last step has thinned.
    #[inline(always)]
    fn add_ends<const W: usize>(&mut self, table: &Table, depth: usize) {
        let (packing, width) = (&table.packing, table.packing.width::<W>());
        let (before, after) = self.frames[(depth - 1) * width..][..3 * width].split_at_mut(width);
        let (after, targets) = after.split_at_mut(width);
        let (guards, bit_fields) = (&packing.guards[..width], &packing.bit_fields[..width]);
        let first_bits = &table.first_bits[..width];
        for_each_bit(
            width,
            #[inline(always)]
            |w| guards[w] & occupied(before[w] & !after[w], bit_fields[w]),
            #[inline(always)]
            |w, bit| {
                targets.copy_from_slice(after);
                for survivor in ones(after[w] & packing.spots[w * 64 + bit as usize].bit_field) {
                    let links = table.row::<W>(packing.index_at(w, 1 << survivor));
                    (0..width).for_each(|w| targets[w] &= links[w]);
                }
                for_each_bit(
                    width,
                    #[inline(always)]
                    |w| targets[w] & first_bits[w],
                    #[inline(always)]
                    |w, bit| {
                        let row = packing.label_count + packing.index_at(w, 1 << bit);
                        offer(&mut self.others, &mut self.costs, row as u32, 1);
                    },
                );
            },
        );
    }

    /// Whether this step ends a chain, or can be followed by some that do.
    #[inline(always)]
    fn can_end_by<const W: usize>(
        &mut self,
        table: &Table,
        step: Queued,
        node: Node,
        fuel: &Fuel,
    ) -> bool {
        let Some(to_spend) = node.to_spend.checked_sub(step.cost.into()) else { return false };
        let row = table.row::<W>(step.row as usize);
        match self.effect::<W>(table, node.depth, row) {
            Effect::Thins if to_spend > 0 => {
                can_end_after::<W>(self, table, row, Node { to_spend, ..node }, fuel)
            }
            effect => effect == Effect::Empties,
        }
    }
}

/// Visits the bits of a packed set, whose words are worked out first, and so in vectors.
#[inline(always)]
fn for_each_bit(width: usize, word: impl Fn(usize) -> u64, mut visit: impl FnMut(usize, u32)) {
    for first in (0..width).step_by(24) {
        let (mut words, count) = ([0; 24], (width - first).min(24));
        for (at, own) in words[..count].iter_mut().enumerate() {
            *own = word(first + at);
        }
        crate::packed::drain_bits(
            &mut words[..count],
            #[inline(always)]
            |at, bit| visit(first + at, bit),
        );
    }
}

/// Queues a row, unless it is there at this cost or less.
#[inline(always)]
fn offer(queue: &mut Vec<Queued>, costs: &mut [u8], row: u32, cost: u8) {
    let former_cost = costs[row as usize];
    if cost < former_cost {
        costs[row as usize] = cost;
        queue.push(Queued { row, cost, former_cost });
    }
}

#[inline(always)]
fn truncate(queue: &mut Vec<Queued>, costs: &mut [u8], length: usize) {
    for step in queue[length..].iter().rev() {
        costs[step.row as usize] = step.former_cost;
    }
    queue.truncate(length);
}

/// Rules out a row, which must empty no slot, and tries the steps that may follow.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn can_end_after<const W: usize>(
    stacks: &mut Stacks,
    table: &Table,
    row: &[u64],
    node: Node,
    fuel: &Fuel,
) -> bool {
    if !fuel.burn(1) {
        return false;
    }
    let lengths = (stacks.singles.len(), stacks.others.len());
    stacks.descend::<W>(table, node.depth, row);
    let node = Node { depth: node.depth + 1, ..node };
    if node.others.is_some() && !table.patterns.is_empty() {
        stacks.add_patterns::<W>(table, node);
    }
    if node.others.is_some() && table.longest_chain > 0 && node.to_spend > 1 {
        stacks.add_chains::<W>(table, node, fuel);
    }
    let (singles, others) = (stacks.singles.len(), stacks.others.len());
    let ends = 'steps: {
        for at in node.singles..singles {
            let next = Node { singles: at + 1, ..node };
            if stacks.can_end_by::<W>(table, stacks.singles[at], next, fuel) {
                break 'steps true;
            }
        }
        for at in node.others.unwrap_or(others)..others {
            let next = Node { singles, others: Some(at + 1), ..node };
            if stacks.can_end_by::<W>(table, stacks.others[at], next, fuel) {
                break 'steps true;
            }
        }
        false
    };
    truncate(&mut stacks.singles, &mut stacks.costs, lengths.0);
    truncate(&mut stacks.others, &mut stacks.costs, lengths.1);
    ends
}
