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
use sudolog_language::board::{Element, Mark, Slot};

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
        let mut slots = Vec::new();
        let mut labels = Vec::new();
        for row in 0..key.rows() {
            let value_of = |leaf: &Term| {
                let index = key.terms.iter().position(|(term, _)| term == leaf)?;
                let below: usize =
                    key.terms[index + 1..].iter().map(|(_, size)| *size as usize).product();
                Some((row / below % key.terms[index].1 as usize) as Element)
            };
            labels.clear();
            labels.extend(
                (0..size).map(|element| {
                    label.evaluate(board, &|leaf| value_of(leaf).unwrap_or(element))
                }),
            );
            for run in labels.chunks(length) {
                slots.push(
                    *board.slots_of(run[0]).iter().find(|&&slot| board.members(slot) == run)?,
                );
            }
        }
        Some(SlotMasks { key, slots, per_row: size as usize / length, length })
    }
}
