//! Trial and error of depth 1 over singles, on the packed state.
//!
//! Each open label in turn is made a value in a copy of the frame, and singles are applied. If that
//! empties a slot, the label is eliminated and a new round begins. It ends when no trial succeeds.
//! The two savings of `solve::trials` apply here too: a label that a fruitless trial made true is
//! not tried in that round, and a trial that is repeated goes on from where it last ended.

use super::{LINKS, PackedSingles, Singles};
use crate::packed::{Words, by_width, remove};
use multiversion::multiversion;
use sudolog_language::board::{BitSet, Board, Slot, State};
use sudolog_language::logic::Fuel;

/// The work that one trial counts as.
const TRIAL_COST: u64 = 4;

/// The candidates that trials take away, and the values that they add.
pub struct Closure {
    pub gone: BitSet,
    pub values: BitSet,
}

/// Both are by the index of a label.
#[derive(Default)]
pub(super) struct Outcomes {
    /// The frame in which its last trial ended, if it has been tried.
    frames: Words,
    tried: Vec<bool>,
}

impl PackedSingles {
    /// Makes trials until none succeeds, with the singles of the slots in `slot_sets[set]`. The
    /// error is a slot that this empties. `None` if the state is too large to be packed.
    pub fn close_trials(
        &mut self,
        slot_sets: &[BitSet],
        set: usize,
        board: &Board,
        state: &State,
        fuel: &Fuel,
    ) -> Option<Result<Closure, Slot>> {
        if !self.update(slot_sets, board, state) {
            return None;
        }
        let (packing, count) = (&self.packing, self.packing.element_of.len());
        let Outcomes { frames, tried } = &mut self.outcomes;
        frames.grow(2 * count * packing.width);
        tried.clear();
        tried.resize(count, false);
        let singles = Singles::new(packing, LINKS, packing.slot_set::<0>(set).guards);
        let mut frame = singles.start();
        let is_consistent = by_width!(packing, try_all(&singles, &mut frame, frames, tried, fuel));
        let (candidates, values) = frame[..2 * packing.width].split_at_mut(packing.width);
        if !is_consistent {
            let guard = packing.first_empty(&singles.open_slots, candidates);
            let guard = guard.expect("a contradiction leaves a slot empty");
            return Some(Err(packing.spots[guard].owner));
        }
        let gone = candidates;
        gone.iter_mut().zip(packing.open.iter()).for_each(|(word, open)| *word ^= open);
        Some(Ok(Closure { gone: packing.labels_in(gone), values: packing.labels_in(values) }))
    }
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

/// False if the eliminations empty a slot of the frame itself.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn try_all<const W: usize>(
    singles: &Singles,
    frame: &mut [u64],
    outcomes: &mut [u64],
    tried: &mut [bool],
    fuel: &Fuel,
) -> bool {
    let (packing, width) = (singles.packing, singles.packing.width::<W>());
    let mut spare = Words::zeros(3 * width);
    let (untried, scratch) = spare.split_at_mut(width);
    // Each round begins at the word in which the last one had its success.
    let (frame, mut word) = (&mut frame[..2 * width], 0);
    while singles.close::<W>(frame, scratch) {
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
            // A repeated trial can reach something new only if its outcome has lost a candidate.
            let is_due = if std::mem::replace(&mut tried[target], true) {
                narrow(&mut outcome[..width], &frame[..width])
            } else {
                outcome.copy_from_slice(frame);
                let (candidates, values) = outcome.split_at_mut(width);
                singles.assert::<W>(candidates, values, target);
                true
            };
            if !fuel.burn(TRIAL_COST) {
                return true;
            } else if is_due && !singles.close::<W>(outcome, scratch) {
                break target;
            }
            // Supposing a label that this trial made true would reach no more than it did.
            remove(untried, &outcome[width..]);
        };
        remove(&mut frame[..width], packing.own::<W>(refuted));
    }
    false
}
