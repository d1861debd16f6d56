//! All the trials over singles of one state, made at once.
//!
//! Each open label has a *lane*, in which it is supposed to be true. For every label there are two
//! bit vectors: the lanes in which it is a candidate, and those in which it is a value. So a few
//! vector operations apply the singles of one slot in 256 trials. Lane 0 supposes nothing, and holds
//! the state itself. A state with more open labels takes several *blocks* of lanes.
//!
//! This serves two ends.
//!
//! - [`Lanes::close`] is trial and error of depth 1 over singles.
//! - [`Lanes::refuted_within`] lists the only targets on which a short chain need be looked for.
//!
//! # Example
//!
//! Cell A has the candidates 1 and 2. The lanes suppose A1, and a 1 and a 3 elsewhere in its row.
//!
//! ```text
//!                          A1  1   3
//! A1 is a candidate        1   0   1
//! A2 is a candidate        0   1   1
//! both are                 0   0   1
//! A2 is the last one       0   1   0     so it is a value in the second lane
//! ```

mod bits;
mod cliques;
mod pass;

use bits::{Bits, LANES};
use cliques::Cliques;
use pass::{Marks, pass};
use sudolog_language::board::{BitSet, Board, Mark, Slot, Sort, State, ones};
use sudolog_language::logic::Fuel;

/// 128 MiB.
const MAX_MARKS: usize = 1 << 21;
/// With more open labels, rounds for all of them cost more than the searches that they spare.
const MAX_LABELS_FOR_ROUNDS: u32 = 1_000;
/// A pass counts as one unit of work for so many labels.
const LABELS_PER_FUEL: usize = 4;

/// The candidates that trials take away, and the values that they add.
pub struct Closure {
    pub gone: BitSet,
    pub values: BitSet,
}

/// What one thread keeps between calls, which must all be for one board.
#[derive(Default)]
pub struct Lanes {
    cliques: Cliques,
    /// By block, then by the index of a label. The label with index i is supposed in lane i + 1.
    marks: Vec<Marks>,
    /// By block: the lanes of the open labels that have not been refuted.
    live: Vec<Bits>,
    /// For the state of `revision`, by the number of rounds: the labels that they refute.
    refuted: Vec<BitSet>,
    revision: u64,
}

impl Lanes {
    /// Supposes each open label in its lane. False if there are too many, or none.
    fn begin(&mut self, board: &Board, state: &State, single_slots: &BitSet) -> bool {
        self.revision = 0;
        self.cliques.update(board, state, single_slots);
        let labels = &self.cliques.labels;
        let blocks = labels.len() / LANES + 1;
        if labels.is_empty() || blocks * labels.len() > MAX_MARKS {
            return false;
        }
        self.marks.clear();
        self.marks.extend(labels.iter().map(|&label| Marks {
            candidate: Bits::all_if(state.is(Mark::Candidate, label)),
            value: Bits::all_if(state.is(Mark::Value, label)),
        }));
        (1..blocks).for_each(|_| self.marks.extend_from_within(..labels.len()));
        self.live.clear();
        self.live.resize(blocks, Bits::NONE);
        for (index, &label) in labels.iter().enumerate() {
            let (block, lane) = ((index + 1) / LANES, (index + 1) % LANES);
            let is_open = state.is(Mark::Candidate, label) & !state.is(Mark::Value, label);
            self.marks[block * labels.len() + index].value.add_if(is_open, lane);
            self.live[block].add_if(is_open, lane);
        }
        true
    }

    /// Makes trials until none succeeds, with the singles of these slots. The error is a slot that
    /// this empties. `None` if the state is too large.
    pub fn close(
        &mut self,
        board: &Board,
        state: &State,
        single_slots: &BitSet,
        fuel: &Fuel,
    ) -> Option<Result<Closure, Slot>> {
        if !self.begin(board, state, single_slots) {
            return None;
        }
        let (labels, count) = (&self.cliques.labels, self.cliques.labels.len());
        self.live[0].add_if(true, 0);
        let (mut block, mut idle) = (0, 0);
        while idle < self.live.len() && fuel.burn((count / LABELS_PER_FUEL) as u64) {
            let passed =
                pass::<true, true>(&self.cliques, &mut self.marks[block * count..][..count]);
            let refuted = passed.refuted & self.live[block];
            if block == 0 && refuted.has(0) {
                return Some(Err(self.emptied(board)));
            }
            self.live[block] = self.live[block] & !refuted;
            refuted.for_each(|lane| {
                let of_label = self.marks.iter_mut().skip(block * LANES + lane - 1).step_by(count);
                of_label.for_each(|marks| *marks = Marks::default());
            });
            if refuted != Bits::NONE {
                idle = 0;
            } else if passed.changed & self.live[block] == Bits::NONE {
                (block, idle) = ((block + 1) % self.live.len(), idle + 1);
            }
        }
        let size = board.size(Sort::Label);
        let mut closure = Closure { gone: BitSet::empty(size), values: BitSet::empty(size) };
        for (labels, marks) in labels.chunks(64).zip(self.marks[..count].chunks(64)) {
            let is_decided = |own: &Marks| own.value.has(0) | !own.candidate.has(0);
            let decided = marks.iter().rfold(0, |bits, own| bits << 1 | u64::from(is_decided(own)));
            for at in ones(decided).map(|at| at as usize).filter(|&at| state.is_open(labels[at])) {
                let Closure { gone, values } = &mut closure;
                if marks[at].value.has(0) { values } else { gone }.insert(labels[at]);
            }
        }
        Some(Ok(closure))
    }

    /// After [`Lanes::close`], by label: how many more candidates its trial takes away than lane 0
    /// has lost. That is 0 unless the trial was fruitless.
    pub fn losses(&self, board: &Board) -> Vec<u32> {
        let (labels, mut losses) =
            (&self.cliques.labels, vec![0; board.size(Sort::Label) as usize]);
        for (block, marks) in self.marks.chunks_exact(labels.len()).enumerate() {
            let mut by_lane = [0; LANES];
            for (own, _) in marks.iter().zip(&self.marks).filter(|(_, real)| real.candidate.has(0))
            {
                (self.live[block] & !own.candidate).for_each(|lane| by_lane[lane] += 1);
            }
            for lane in usize::from(block == 0)..LANES.min(labels.len() + 1 - block * LANES) {
                losses[labels[block * LANES + lane - 1] as usize] = by_lane[lane];
            }
        }
        losses
    }

    /// After a contradiction in lane 0: a slot that is empty once the values are propagated.
    fn emptied(&self, board: &Board) -> Slot {
        let Cliques { labels, runs, members, slots, .. } = &self.cliques;
        let marks = |index: &u32| &self.marks[*index as usize];
        let mut cliques = runs.iter().flat_map(|run| {
            run.members
                .clone()
                .step_by(run.size)
                .map(move |at| (run, at, &members[at..][..run.size]))
        });
        let emptied = cliques.find_map(|(run, at, clique)| {
            if run.are_slots && !clique.iter().any(|index| marks(index).candidate.has(0)) {
                return Some(slots[at]);
            }
            let second_value = clique.iter().filter(|index| marks(index).value.has(0)).nth(1)?;
            Some(board.slots_of(labels[*second_value as usize])[0])
        });
        emptied.expect("a pass has met one")
    }

    /// The open labels whose trials meet a contradiction within so many rounds. A round takes all
    /// the singles that there are at its start. `None` if the state is too large.
    pub fn refuted_within(
        &mut self,
        rounds: usize,
        board: &Board,
        state: &State,
        all_slots: &BitSet,
    ) -> Option<&BitSet> {
        if self.revision != state.revision() {
            self.refuted.clear();
            if state.open().len() > MAX_LABELS_FOR_ROUNDS || !self.begin(board, state, all_slots) {
                return None;
            }
            self.revision = state.revision();
        }
        let (labels, count) = (&self.cliques.labels, self.cliques.labels.len());
        while self.refuted.len() <= rounds && self.live.iter().any(|&live| live != Bits::NONE) {
            let mut refuted = self
                .refuted
                .last()
                .cloned()
                .unwrap_or_else(|| BitSet::empty(board.size(Sort::Label)));
            for (block, marks) in self.marks.chunks_exact_mut(count).enumerate() {
                let propagated = pass::<false, true>(&self.cliques, marks);
                let found = (propagated.refuted
                    | pass::<true, false>(&self.cliques, marks).refuted)
                    & self.live[block];
                found.for_each(|lane| refuted.insert(labels[block * LANES + lane - 1]));
                // Once a round has eliminated nothing in a lane, no later one will.
                let goes_on = propagated.changed | Bits::all_if(self.refuted.is_empty());
                self.live[block] = self.live[block] & !found & goes_on;
            }
            self.refuted.push(refuted);
        }
        self.refuted.get(rounds).or(self.refuted.last())
    }
}
