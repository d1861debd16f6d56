//! Which labels are candidates, values and givens.

use super::seats::{Seat, Seats};
use super::{BitSet, Board, Element, Label, Slot, Sort, ones};
use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// What a state says of a label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mark {
    Candidate,
    Value,
    Given,
}

impl Mark {
    pub const ALL: [Mark; 3] = [Mark::Candidate, Mark::Value, Mark::Given];

    pub fn name(self) -> &'static str {
        ["candidate", "value", "given"][self as usize]
    }
}

/// Why a state cannot lead to a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contradiction {
    EmptySlot(Slot),
    /// The second label was asserted although the first, a value, excludes it.
    Clash(Label, Label),
    AssertedEliminated(Label),
    EliminatedValue(Label),
    /// The values do not meet this clue.
    BrokenClue(Element),
}

/// All that the reference evaluator asks of a state.
pub trait Marks {
    fn is(&self, mark: Mark, label: Label) -> bool;
}

impl Marks for State {
    fn is(&self, mark: Mark, label: Label) -> bool {
        State::is(self, mark, label)
    }
}

/// The methods that take a board need the one that is not mirrored.
#[derive(Debug)]
pub struct State {
    marks: [BitSet; 3],
    /// For candidates and for values, by slot: a bit for each member.
    masks: [Vec<u64>; 2],
    /// The slots that have one candidate left and no value.
    lone: BitSet,
    /// 0 until someone asks for it, and again after each change.
    revision: AtomicU64,
}

impl State {
    /// The state in which every label is a candidate.
    pub fn blank(board: &Board) -> State {
        let (labels, slots) = (board.size(Sort::Label), board.size(Sort::Slot));
        let mut lone = BitSet::empty(slots);
        (0..slots)
            .filter(|&slot| board.members(slot).len() == 1)
            .for_each(|slot| lone.insert(slot));
        let full = (0..slots).map(|slot| u64::MAX >> (64 - board.members(slot).len()));
        State {
            marks: [BitSet::full(labels), BitSet::empty(labels), BitSet::empty(labels)],
            masks: [full.collect(), vec![0; slots as usize]],
            lone,
            revision: AtomicU64::new(0),
        }
    }

    /// The state without givens that has these [masks](State::mask) of candidates and of values.
    pub fn of_masks(board: &Board, masks: [Vec<u64>; 2]) -> State {
        let (labels, geometry) = (board.size(Sort::Label), &board.layout.geometry);
        // The slots of the cells come first, and hold the labels in their order.
        let [candidates, values] = masks.each_ref().map(|masks| {
            BitSet::of_fields(&masks[..geometry.cells() as usize], geometry.numbers())
        });
        let lone_among = |(candidates, values): (&[u64], &[u64])| {
            let slots = candidates.iter().zip(values);
            slots.rfold(0, |lone, (&left, &values)| lone << 1 | u64::from(is_lone(left, values)))
        };
        let lone = masks[0].chunks(64).zip(masks[1].chunks(64)).map(lone_among);
        State {
            marks: [candidates, values, BitSet::empty(labels)],
            lone: BitSet::of_words(lone.collect()),
            masks,
            revision: AtomicU64::new(0),
        }
    }

    #[inline]
    pub fn marked(&self, mark: Mark) -> &BitSet {
        &self.marks[mark as usize]
    }

    #[inline]
    pub fn is(&self, mark: Mark, label: Label) -> bool {
        self.marked(mark).contains(label)
    }

    #[inline]
    pub fn is_open(&self, label: Label) -> bool {
        self.is(Mark::Candidate, label) && !self.is(Mark::Value, label)
    }

    /// The candidates that are not values.
    pub fn open(&self) -> BitSet {
        self.marked(Mark::Candidate).without(self.marked(Mark::Value))
    }

    pub fn is_solved(&self) -> bool {
        self.marked(Mark::Candidate) == self.marked(Mark::Value)
    }

    /// Which members of the slot bear the mark, which must not be [`Mark::Given`].
    #[inline]
    pub fn mask(&self, mark: Mark, slot: Slot) -> u64 {
        self.masks[mark as usize][slot as usize]
    }

    /// The same for all slots.
    pub fn masks(&self, mark: Mark) -> &[u64] {
        &self.masks[mark as usize]
    }

    /// The slot must have a candidate.
    #[inline]
    pub fn first_candidate(&self, board: &Board, slot: Slot) -> Label {
        board.members(slot)[self.mask(Mark::Candidate, slot).trailing_zeros() as usize]
    }

    pub fn lone_slots(&self) -> &BitSet {
        &self.lone
    }

    /// A number that only states with the same marks share, for keying caches.
    #[inline]
    pub fn revision(&self) -> u64 {
        if self.revision.load(Relaxed) == 0 {
            self.revision.store(fresh_revision(), Relaxed);
        }
        self.revision.load(Relaxed)
    }

    #[inline]
    pub fn eliminate(&mut self, board: &Board, label: Label) -> Result<(), Contradiction> {
        if !self.is(Mark::Candidate, label) {
            return Ok(());
        }
        self.eliminate_candidate(board, board.seats(), label)
    }

    #[inline(always)]
    fn eliminate_candidate(
        &mut self,
        board: &Board,
        seats: &Seats,
        label: Label,
    ) -> Result<(), Contradiction> {
        if self.is(Mark::Value, label) {
            return Err(Contradiction::EliminatedValue(label));
        }
        *self.revision.get_mut() = 0;
        self.marks[Mark::Candidate as usize].remove(label);
        // Which slots are left with one candidate cannot be foreseen, so this takes no branch.
        let ([candidates, values], mut is_emptied) = (&mut self.masks, false);
        for &Seat { slot, bit } in seats.of(label) {
            let left = candidates[slot as usize] & !bit;
            candidates[slot as usize] = left;
            is_emptied |= left == 0;
            self.lone.set(slot, is_lone(left, values[slot as usize]));
        }
        if is_emptied { Err(self.first_emptied(board, label)) } else { Ok(()) }
    }

    #[cold]
    fn first_emptied(&self, board: &Board, label: Label) -> Contradiction {
        let is_empty = |slot: &&Slot| self.mask(Mark::Candidate, **slot) == 0;
        Contradiction::EmptySlot(*board.slots_of(label).iter().find(is_empty).expect("one is"))
    }

    /// Eliminates some labels in their order, up to the first contradiction.
    #[inline]
    pub fn eliminate_all(&mut self, board: &Board, labels: &[Label]) -> Result<(), Contradiction> {
        let seats = board.seats();
        for labels in labels.chunks(64) {
            let is_live = |&label: &Label| u64::from(self.is(Mark::Candidate, label));
            let live = labels.iter().rfold(0, |live, label| live << 1 | is_live(label));
            ones(live)
                .try_for_each(|at| self.eliminate_candidate(board, seats, labels[at as usize]))?;
        }
        Ok(())
    }

    /// Makes a candidate a value. Propagating it is the business of a rule.
    #[inline]
    pub fn set_value(&mut self, board: &Board, label: Label) {
        *self.revision.get_mut() = 0;
        self.marks[Mark::Value as usize].insert(label);
        for &Seat { slot, bit } in board.seats().of(label) {
            self.masks[Mark::Value as usize][slot as usize] |= bit;
            self.lone.remove(slot);
        }
    }

    /// Makes an eliminated label a candidate again, or a value a mere candidate.
    pub(super) fn take_back(&mut self, board: &Board, mark: Mark, label: Label) {
        *self.revision.get_mut() = 0;
        self.marks[mark as usize].set(label, mark == Mark::Candidate);
        for &Seat { slot, bit } in board.seats().of(label) {
            self.masks[mark as usize][slot as usize] ^= bit;
            let [candidates, values] = self.masks.each_ref().map(|masks| masks[slot as usize]);
            self.lone.set(slot, is_lone(candidates, values));
        }
    }

    /// A copy in which the label is a candidate again, to learn whether a step depends on it.
    /// The copy is not propagated.
    pub fn with_candidate(&self, board: &Board, label: Label) -> State {
        let mut copy = self.clone();
        if !self.is(Mark::Candidate, label) {
            copy.take_back(board, Mark::Candidate, label);
        }
        copy
    }

    pub fn set_given(&mut self, label: Label) {
        *self.revision.get_mut() = 0;
        self.marks[Mark::Given as usize].insert(label);
    }
}

/// Of a slot with these masks.
#[inline(always)]
fn is_lone(candidates: u64, values: u64) -> bool {
    (candidates != 0) & (candidates & candidates.wrapping_sub(1) | values == 0)
}

/// Each thread takes its numbers in blocks, since all would wait for one counter.
fn fresh_revision() -> u64 {
    const BLOCK: u64 = 1 << 16;
    static NEXT_BLOCK: AtomicU64 = AtomicU64::new(BLOCK);
    thread_local!(static NEXT: Cell<u64> = const { Cell::new(0) });
    let revision = match NEXT.get() {
        spent if spent.is_multiple_of(BLOCK) => NEXT_BLOCK.fetch_add(BLOCK, Relaxed),
        next => next,
    };
    NEXT.set(revision + 1);
    revision
}

impl Clone for State {
    fn clone(&self) -> State {
        State {
            marks: self.marks.clone(),
            masks: self.masks.clone(),
            lone: self.lone.clone(),
            revision: AtomicU64::new(self.revision.load(Relaxed)),
        }
    }
}

impl PartialEq for State {
    fn eq(&self, other: &State) -> bool {
        self.marks == other.marks
    }
}
