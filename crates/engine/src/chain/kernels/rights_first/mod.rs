//! The rights-first search: looks for a chain's right candidates, and leaves all else for later.
//!
//! Most of a walk's demands concern its left candidates, and they seldom decide whether a chain
//! exists. So this searches for a simpler chain, in which
//!
//! - a step is any slot that has lost a candidate and has one survivor, which is its `r`;
//! - the end is any slot that has no survivor.
//!
//! Every chain of the walk is such a chain, unless one of its steps empties a slot early, and then
//! its beginning is. So if this search finds nothing, there is no chain. What it does find is a
//! chain of the walk only if the walk demands no more.
//!
//! The search is depth first. For each depth it keeps a *frame*, with the survivors as a packed
//! set. To take a step is to copy the frame without the labels that `r` rules out. The same pass
//! shows which slots now have one survivor, and those survivors are put in a *queue* of steps to
//! try. Before a step is taken, a cheaper pass tests whether it would empty a slot. For the last
//! step that is all there is to do.
//!
//! Which steps may come next depends on the walk.
//!
//! - **In any order**, as in a braid, where a step may enter by any label that is ruled out. What a
//!   set of steps rules out does not depend on their order, so each set is tried only once. If
//!   the queue is p, q, then p may be followed by q, but q not by p. The steps that a step makes
//!   possible join the end of the queue, and so may follow it. A step that rules out nothing new is dropped.
//! - **Following**, as in a whip, where a step must enter by a label linked to the previous `r`.
//!   Each step then starts a fresh stretch of the queue, with the sole survivors of only those
//!   slots that it can enter. Long searches also remember the sets of steps that led nowhere, in
//!   `visited`.
//!
//! # Example
//!
//! Cells A = {1, 2}, B = {2, 3} and C = {1, 2, 3} share a row with the target D1. We look for a
//! whip of length 3, which is two steps and an end.
//!
//! ```text
//! frame   after   A       B       C         queue
//!   0             1 2     2 3     1 2 3     D1
//!   1     D1      2       2 3     2 3       D1 | A2
//!   2     A2      2       3       3         D1 | A2 | B3 C3
//! ```
//!
//! D1 is linked to A1 and C1, so A and C can be entered, but only A has a sole survivor. A2 empties
//! no slot, so it is taken. It enters B and C, which both have a sole survivor. These are last
//! steps, so they are only tested. B3 rules out C3, which empties C. The right candidates are A2
//! and B3.

mod frames;
mod queue;
mod saturate;
mod search;
mod write;

use super::visited::Visited;
use crate::chain::walk::RightsFirst;
use crate::packed::{Packing, Words, by_width};
use queue::{Queue, Survivor};
use saturate::saturate;
use search::search;
use sudolog_language::logic::Fuel;

/// What a search shows of the shortest simpler chain.
pub enum Shortest {
    /// There is one of this length. [`Stacks::rights`] has its steps.
    AtMost(usize),
    /// There is none up to the limit.
    BeyondLimit,
    /// There is none of any length.
    Never,
}

/// The index of the target, and the labels that are ruled out before the first step.
#[derive(Clone, Copy)]
pub struct Start<'a> {
    pub target: usize,
    pub ruled_out: &'a [u64],
}

/// The stretch of the queue that is still to be tried at one depth.
#[derive(Clone, Copy, Default)]
struct Cursor {
    next: usize,
    end: usize,
}

/// The largest search that the stacks have room for.
#[derive(Clone, Copy, Default)]
struct Room {
    width: usize,
    indices: usize,
    depths: usize,
}

#[derive(Default)]
pub struct Stacks {
    /// Each frame is two packed sets: the survivors, and the guards of the *usable* slots, which
    /// may still yield a step.
    frames: Words,
    /// The guards of the slots that can be the end.
    ends: Words,
    /// The guards of the slots that the latest step enters: `lone` if they are left with one
    /// survivor, `thinned` if with more. The survivors of those may still lie in one group.
    lone: Words,
    thinned: Words,
    /// For `saturate`: all that its rounds have ruled out.
    ruled_out: Words,
    queue: Queue,
    /// By the number of steps taken.
    cursors: Vec<Cursor>,
    /// The number of steps of the chain found, not counting its end.
    steps: usize,
    visited: Visited,
    room: Room,
}

impl Stacks {
    /// Looks for a simpler chain of length `limit` or less.
    pub fn search(
        &mut self,
        packing: &Packing,
        simpler: &RightsFirst,
        start: Start,
        limit: usize,
        fuel: &Fuel,
    ) -> Shortest {
        self.reserve(packing, limit);
        by_width!(packing, search(self, packing, simpler, start, limit, fuel))
    }

    /// A lower bound on the length of a chain.
    pub fn saturate(&mut self, packing: &Packing, simpler: &RightsFirst, target: usize) -> i64 {
        self.reserve(packing, 1);
        by_width!(packing, saturate(self, packing, simpler, target))
    }

    /// After [`Stacks::saturate`]: the indices of the target and of all the steps that it took.
    pub fn queued(&self) -> impl Iterator<Item = usize> {
        self.queue.entries[..self.queue.length].iter().map(|survivor| survivor.index as usize)
    }

    /// The indices of the `r`s of the chain just found.
    pub fn rights(&self) -> impl Iterator<Item = u32> {
        (0..self.steps).map(|depth| self.taken(depth).index)
    }

    /// The step of the current chain that has so many steps before it.
    #[inline(always)]
    fn taken(&self, depth: usize) -> Survivor {
        self.queue.entries[self.cursors[depth].next - 1]
    }

    #[inline]
    fn reserve(&mut self, packing: &Packing, depths: usize) {
        let (width, indices) = (packing.width, packing.element_of.len());
        if width > self.room.width || indices > self.room.indices || depths > self.room.depths {
            self.grow(Room { width, indices, depths });
        }
    }

    #[cold]
    fn grow(&mut self, needed: Room) {
        let width = needed.width.max(self.room.width);
        let indices = needed.indices.max(self.room.indices);
        let depths = needed.depths.max(self.room.depths);
        self.room = Room { width, indices, depths };
        self.frames.grow(2 * (depths + 1) * width);
        self.cursors.resize(depths + 1, Cursor::default());
        // Each depth queues an index at most once, but the last may queue it once for each of its
        // slots. A word has up to 32 slots.
        self.queue.entries.resize(depths * indices + 32 * width + 2, Survivor::default());
        self.queue.places.resize(indices, 0);
        for words in [&mut self.ends, &mut self.lone, &mut self.thinned] {
            words.grow(width);
        }
    }
}
