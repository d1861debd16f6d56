//! Finds solutions of a packed state by singles and guesses, or gives up soon.
//!
//! The frames still to be searched are on a stack. Once the top one has no singles left, a label is
//! picked from a slot with two candidates, if there is such a slot. The frame is then replaced by
//! two: one without that label, and on top of it one in which the label is a value.

use super::{LINKS, PackedSingles, Singles};
use crate::packed::{Packing, RelationId, Words, by_width, crowded, less_one, remove};
use multiversion::multiversion;
use sudolog_language::board::{BitSet, Board, State, ones};

/// The search gives up after so many guesses, and is not begun on a packing of more words.
const MAX_GUESSES: usize = 4_000;
const MAX_WIDTH: usize = 64;

impl PackedSingles {
    /// Like [`solutions`], for a state that is not yet packed.
    pub fn solutions(&mut self, most: usize, board: &Board, state: &State) -> Option<Vec<BitSet>> {
        if !self.update(board, state) {
            return None;
        }
        solutions(&self.packing, LINKS, most)
    }
}

/// Up to `most` solutions, each as the open labels that are true in it. `None` if the search gave
/// up.
pub fn solutions(packing: &Packing, links: RelationId, most: usize) -> Option<Vec<BitSet>> {
    if packing.width > MAX_WIDTH {
        return None;
    }
    let singles = Singles::new(packing, links, &packing.guards);
    by_width!(packing, solve(&singles, most))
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
        if !singles.close::<W>(&mut frames[top..], &mut scratch) {
            continue;
        }
        let (candidates, bit_fields) = (&frames[top..][..width], &packing.bit_fields[..width]);
        let undecided = |w: usize| packing.guards[w] & crowded(candidates[w], bit_fields[w]);
        let pairs = |w: usize| {
            undecided(w) & !crowded(less_one(candidates[w], bit_fields[w]), bit_fields[w])
        };
        let first = |guards: u64, w: usize| ones(guards).next().map(|guard| (w, guard));
        let Some((w, guard)) = (0..width)
            .find_map(|w| first(pairs(w), w))
            .or_else(|| (0..width).find_map(|w| first(undecided(w), w)))
        else {
            found.push(packing.labels_in(candidates));
            continue;
        };
        let guess = packing.survivor(w, candidates[w], guard) as usize;
        frames.grow(top + 4 * width);
        let (denied, supposed) = frames[top..][..4 * width].split_at_mut(2 * width);
        supposed.copy_from_slice(denied);
        remove(&mut denied[..width], packing.own::<W>(guess));
        let (candidates, values) = supposed.split_at_mut(width);
        singles.assert::<W>(candidates, values, guess);
        depth += 2;
    }
    None
}
