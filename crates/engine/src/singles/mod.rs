//! Rules shaped like a single, on a packed state: for trials over them, and to find a solution.
//!
//! A *frame* is two sets of bits: the labels that are still candidates, and those that have
//! become values.

use crate::packed::{
    Contents, Packing, RelationId, Words, add_to, by_width, crowded, drain_bits, less_one, occupied,
};
use multiversion::multiversion;
use sudolog_language::board::{BitSet, Board, Relation, Slot, State, ones};
use sudolog_language::logic::Fuel;

/// A search for a solution gives up after so many guesses, and is not begun on a wider packing.
const MAX_GUESSES: usize = 4_000;
const MAX_WIDTH: usize = 64;
/// The work that one trial counts as.
const TRIAL_COST: u64 = 4;

/// The candidates that trials take away, and the values that they add.
pub struct Closure {
    pub gone: BitSet,
    pub values: BitSet,
}

/// Trial and error of depth 1 over singles.
#[derive(Default)]
pub struct PackedTrials {
    packing: Packing,
    /// By index: the frame in which the label's last trial ended, if `tried`.
    outcomes: Words,
    tried: Vec<bool>,
}

struct Singles<'a> {
    packing: &'a Packing,
    links: &'a [u64],
    /// The guards of the slots that have a single, and of those that must not be emptied.
    slots: &'a [u64],
    ends: Words,
}

impl PackedTrials {
    /// Tries and eliminates until no trial succeeds, with the singles of `slot_sets[set]`. Fails
    /// with a slot that this empties. `None` if the state is too large.
    pub fn close(
        &mut self,
        (slot_sets, set): (&[BitSet], usize),
        board: &Board,
        state: &State,
        fuel: &Fuel,
    ) -> Option<Result<Closure, Slot>> {
        self.update(slot_sets, board, state).then_some(())?;
        let (packing, count) = (&self.packing, self.packing.element_of.len());
        self.outcomes.grow(2 * count * packing.width);
        self.tried.clear();
        self.tried.resize(count, false);
        let singles = Singles::new(packing, 1, packing.slot_set::<0>(set).0);
        let mut frame = singles.start();
        let (outcomes, tried) = (&mut self.outcomes[..], &mut self.tried[..]);
        let is_open = by_width!(packing, close(&singles, &mut frame, outcomes, tried, fuel));
        let (alive, values) = frame[..2 * packing.width].split_at_mut(packing.width);
        if !is_open {
            return Some(Err(singles.emptied(alive)));
        }
        alive.iter_mut().zip(packing.open.iter()).for_each(|(alive, open)| *alive ^= open);
        Some(Ok(Closure { gone: packing.labels_in(alive), values: packing.labels_in(values) }))
    }

    /// The open labels that are true in each of the first so many solutions. `None` if a short
    /// search does not settle that.
    pub fn solutions(
        &mut self,
        most: usize,
        slot_sets: &[BitSet],
        board: &Board,
        state: &State,
    ) -> Option<Vec<BitSet>> {
        self.update(slot_sets, board, state).then(|| solutions(&self.packing, 1, most))?
    }

    fn update(&mut self, slot_sets: &[BitSet], board: &Board, state: &State) -> bool {
        let relations = std::slice::from_ref(board.rights(Relation::Linked));
        self.packing.update(Contents { relations, slot_sets, has_groups: false }, board, state)
    }
}

/// The same on any packing that has the relation of the links.
pub fn solutions(packing: &Packing, links: RelationId, most: usize) -> Option<Vec<BitSet>> {
    let singles = Singles::new(packing, links, &packing.guards);
    (packing.width <= MAX_WIDTH).then(|| by_width!(packing, solve(&singles, most)))?
}

impl<'a> Singles<'a> {
    fn new(packing: &'a Packing, links: RelationId, slots: &'a [u64]) -> Self {
        let mut ends = Words::zeros(packing.width);
        for w in 0..packing.width {
            ends[w] = packing.guards[w] & occupied(packing.open[w], packing.bit_fields[w]);
        }
        Singles { packing, links: packing.rows(links), slots, ends }
    }

    fn start(&self) -> Words {
        let width = self.packing.width;
        let mut frame = Words::zeros(2 * width);
        frame[..width].copy_from_slice(&self.packing.open[..width]);
        frame
    }

    fn emptied(&self, alive: &[u64]) -> Slot {
        let emptied = |w: usize| self.ends[w] & !occupied(alive[w], self.packing.bit_fields[w]);
        let guard = (0..alive.len()).find_map(|w| Some(w * 64 + ones(emptied(w)).next()? as usize));
        self.packing.spots[guard.expect("a contradiction leaves a slot empty")].owner
    }

    #[inline(always)]
    fn assert<const W: usize>(&self, alive: &mut [u64], values: &mut [u64], index: usize) {
        let width = self.packing.width::<W>();
        remove(&mut alive[..width], &self.links[index * width..][..width]);
        add_to(&mut values[..width], self.packing.own::<W>(index));
    }

    /// Applies singles to a frame; false if a slot is emptied. `scratch` is as long as a frame.
    #[inline(always)]
    fn propagate<const W: usize>(&self, frame: &mut [u64], scratch: &mut [u64]) -> bool {
        let (packing, width) = (self.packing, self.packing.width::<W>());
        let (alive, values) = frame[..2 * width].split_at_mut(width);
        let (lone, seen) = scratch[..2 * width].split_at_mut(width);
        let given = [&self.ends[..width], &self.slots[..width], &packing.bit_fields[..width]];
        loop {
            match find_singles(lone, alive, values, given) {
                (true, _) => return false,
                (_, false) => return true,
                _ => seen.copy_from_slice(alive),
            }
            drain_bits(
                lone,
                #[inline(always)]
                |w, bit| {
                    self.assert::<W>(alive, values, packing.survivor(w, seen[w], bit) as usize)
                },
            );
        }
    }
}

#[inline(always)]
fn remove(set: &mut [u64], others: &[u64]) {
    set.iter_mut().zip(others).for_each(|(word, others)| *word &= !others);
}

/// Notes the slots with one candidate and no value. Says whether a slot is empty, and whether one is such.
#[inline(always)]
fn find_singles(
    lone: &mut [u64],
    alive: &[u64],
    values: &[u64],
    [ends, slots, bit_fields]: [&[u64]; 3],
) -> (bool, bool) {
    let (mut emptied, mut any) = (0, 0);
    for w in 0..lone.len() {
        emptied |= ends[w] & !occupied(alive[w], bit_fields[w]);
        lone[w] = ends[w]
            & slots[w]
            & !occupied(less_one(alive[w], bit_fields[w]) | values[w], bit_fields[w]);
        any |= lone[w];
    }
    (emptied != 0, any != 0)
}

/// Takes from `old` what `new` lacks; true if that was anything.
#[inline(always)]
fn narrow(old: &mut [u64], new: &[u64]) -> bool {
    let mut lost = 0;
    for (old, new) in old.iter_mut().zip(new) {
        lost |= *old & !new;
        *old &= new;
    }
    lost != 0
}

/// False if a slot is emptied.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn close<const W: usize>(
    singles: &Singles,
    frame: &mut [u64],
    outcomes: &mut [u64],
    tried: &mut [bool],
    fuel: &Fuel,
) -> bool {
    let (packing, width) = (singles.packing, singles.packing.width::<W>());
    let mut spare = Words::zeros(3 * width);
    let (untried, scratch) = spare.split_at_mut(width);
    let (frame, mut word) = (&mut frame[..2 * width], 0);
    while singles.propagate::<W>(frame, scratch) {
        untried.copy_from_slice(&frame[..width]);
        remove(untried, &frame[width..]);
        let refuted = loop {
            if untried[word] == 0 {
                let Some(next) = (word..width).chain(0..word).find(|&w| untried[w] != 0) else {
                    return true;
                };
                word = next;
            }
            let target = packing.index_at(word, untried[word]);
            let outcome = &mut outcomes[2 * target * width..][..2 * width];
            // A trial goes on from where it ended, and only if that has lost a candidate.
            let is_due = if std::mem::replace(&mut tried[target], true) {
                narrow(&mut outcome[..width], &frame[..width])
            } else {
                outcome.copy_from_slice(frame);
                let (alive, values) = outcome.split_at_mut(width);
                singles.assert::<W>(alive, values, target);
                true
            };
            if !fuel.burn(TRIAL_COST) {
                return true;
            } else if is_due && !singles.propagate::<W>(outcome, scratch) {
                break target;
            }
            // Supposing a label that this trial made true would reach no more than it did.
            remove(untried, &outcome[width..]);
        };
        remove(&mut frame[..width], packing.own::<W>(refuted));
    }
    false
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn solve<const W: usize>(singles: &Singles, most: usize) -> Option<Vec<BitSet>> {
    let (packing, width) = (singles.packing, singles.packing.width::<W>());
    let (mut frames, mut scratch) = (singles.start(), Words::zeros(2 * width));
    let (mut depth, mut found) = (1usize, Vec::new());
    for _ in 0..MAX_GUESSES {
        if depth == 0 || found.len() == most {
            return Some(found);
        }
        depth -= 1;
        let top = 2 * width * depth;
        if !singles.propagate::<W>(&mut frames[top..], &mut scratch) {
            continue;
        }
        let (alive, bit_fields) = (&frames[top..][..width], &packing.bit_fields[..width]);
        let undecided = |w: usize| packing.guards[w] & crowded(alive[w], bit_fields[w]);
        let pairs =
            |w: usize| undecided(w) & !crowded(less_one(alive[w], bit_fields[w]), bit_fields[w]);
        let first = |guards: u64, w: usize| ones(guards).next().map(|guard| (w, guard));
        let Some((w, guard)) = (0..width)
            .find_map(|w| first(pairs(w), w))
            .or_else(|| (0..width).find_map(|w| first(undecided(w), w)))
        else {
            found.push(packing.labels_in(alive));
            continue;
        };
        let guess = packing.survivor(w, alive[w], guard) as usize;
        frames.grow(top + 4 * width);
        let (denied, supposed) = frames[top..][..4 * width].split_at_mut(2 * width);
        supposed.copy_from_slice(denied);
        remove(&mut denied[..width], packing.own::<W>(guess));
        let (alive, values) = supposed.split_at_mut(width);
        singles.assert::<W>(alive, values, guess);
        depth += 2;
    }
    None
}
