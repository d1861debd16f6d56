//! Reads sets such as "the numbers that are candidates in this cell" straight from the state.
//!
//! The state keeps a mask of candidates for each slot. As n runs through the numbers, `label(n, c)`
//! runs through the labels of c's slot in order, so the n with `candidate(n, c)` are just that
//! slot's mask. A term may also run through several whole slots, one after another. The set is then
//! their masks, end to end. The planner finds this out by evaluating the term for every value of
//! its variables.

use super::Builder;
use super::ops::Key;
use super::prop::{Term, Var};
use sudolog_language::board::{Label, Mark, Slot};

const MAX_LABELS_TRACED: usize = 1 << 17;

#[derive(Debug)]
pub struct SlotMasks {
    /// The term's other variables.
    pub key: Key,
    /// For each row of the key, `per_row` slots of `length` members.
    pub slots: Vec<Slot>,
    pub per_row: usize,
    pub length: usize,
}

impl SlotMasks {
    pub fn find(build: &Builder, mark: Mark, label: &Term, x: Var) -> Option<SlotMasks> {
        let board = build.board;
        let mut leaves = Vec::new();
        label.collect_leaves(&mut leaves);
        leaves.retain(|leaf| *leaf != Term::Var(x));
        let key = Key::of(leaves, build);
        let size = board.size(Term::Var(x).sort(&build.vars));
        let length = board.members(0).len();
        if mark == Mark::Given || key.rows().saturating_mul(size as usize) > MAX_LABELS_TRACED {
            return None;
        }
        let with_x = Key { terms: [&key.terms[..], &[(Term::Var(x), size)]].concat() };
        let labels = label.tabulate(board, &with_x);
        let runs = labels.chunks(size.max(1) as usize).flat_map(|row| row.chunks(length));
        let slot_of = |run: &[Label]| {
            board.slots_of(run[0]).iter().copied().find(|&slot| board.members(slot) == run)
        };
        let slots = runs.map(slot_of).collect::<Option<_>>()?;
        Some(SlotMasks { key, slots, per_row: size as usize / length, length })
    }
}
