//! Evaluates set expressions.

use super::Machine;
use super::bits::Bits;
use crate::plan::{Memo, SetOp};
use sudolog_language::board::{Element, Table};

impl Machine<'_> {
    pub(super) fn set<B: Bits>(&mut self, op: &SetOp, size: u32) -> B {
        let (board, state) = (self.world.board, self.world.state);
        match op {
            SetOp::Single(term) => listed(size, [self.term(term)]),
            SetOp::Range(range) => listed(size, range.clone()),
            SetOp::Lefts(relation, right) => {
                table_row(board.lefts(*relation), self.term(right), size)
            }
            SetOp::Rights(relation, left) => {
                table_row(board.rights(*relation), self.term(left), size)
            }
            SetOp::Marked(mark) => B::load(size, state.marked(*mark).words()),
            SetOp::Stored(set) => B::load(size, self.memory.set_words(set)),
            SetOp::SlotMasks(mark, masks) => {
                let mut set = B::empty(size);
                let slots = &masks.slots[self.row(&masks.key) * masks.per_row..][..masks.per_row];
                for (index, &slot) in slots.iter().enumerate() {
                    let (mask, at) = (state.mask(*mark, slot), index * masks.length);
                    set.words_mut()[at / 64] |= mask << (at % 64);
                    if at % 64 + masks.length > 64 {
                        set.words_mut()[at / 64 + 1] |= mask >> (64 - at % 64);
                    }
                }
                set
            }
            SetOp::If(test) => {
                if self.test(test) {
                    B::full(size)
                } else {
                    B::empty(size)
                }
            }
            SetOp::Not(inner) => {
                let mut set = B::full(size);
                set.combine(&self.set(inner, size), |all, excluded| all & !excluded);
                set
            }
            SetOp::And(parts) => self.intersection(parts, size),
            SetOp::Or(parts) => {
                let mut set = B::empty(size);
                parts.iter().for_each(|part| set.combine(&self.set(part, size), |a, b| a | b));
                set
            }
            SetOp::Union(domain, inner) => {
                let mut set = B::empty(size);
                self.for_each(domain, &mut |this| {
                    set.combine(&this.set(inner, size), |a, b| a | b);
                    true
                });
                set
            }
            SetOp::Filter(source, var, test) => {
                let mut kept = B::empty(size);
                self.set::<B>(source, size).all(|element| {
                    self.memory.elements[var.0] = element;
                    if self.test(test) {
                        kept.toggle(element);
                    }
                    self.world.fuel.burn(1)
                });
                kept
            }
            SetOp::Facts(lookup) => self.with_row(lookup, |row| B::load(size, row)),
            SetOp::Memo(memo, inner) => self.remembered(memo, size, |this| this.set(inner, size)),
        }
    }

    #[inline]
    fn intersection<B: Bits>(&mut self, parts: &[SetOp], size: u32) -> B {
        let mut set = B::full(size);
        self.world.fuel.burn(1 + set.words().len() as u64 / 4);
        for part in parts {
            match part {
                SetOp::Not(inner) => set.combine(&self.set(inner, size), |a, b| a & !b),
                _ => set.combine(&self.set(part, size), |a, b| a & b),
            }
            if set.has_none() {
                break;
            }
        }
        set
    }

    #[inline]
    pub(super) fn remembered<B: Bits>(
        &mut self,
        memo: &Memo,
        size: u32,
        compute: impl FnOnce(&mut Self) -> B,
    ) -> B {
        let stride = 1 + size.div_ceil(64) as usize;
        let start = self.row(&memo.key) * stride;
        let stamp = if memo.is_static { u64::MAX } else { self.revision };
        if let Some(row) = self.memory.memos[memo.table].get(start..start + stride)
            && row[0] == stamp
        {
            return B::load(size, &row[1..]);
        }
        let fuel = self.world.fuel;
        let before = fuel.left();
        let result = compute(self);
        if fuel.is_out() {
            return result;
        }
        if memo.is_static {
            // This row outlives the puzzle, so its work is refunded. Otherwise a puzzle's cost
            // would depend on which puzzles this thread saw before.
            fuel.refill(before);
        }
        let table = &mut self.memory.memos[memo.table];
        if table.is_empty() {
            *table = vec![0; memo.key.rows() * stride];
        }
        table[start] = stamp;
        table[start + 1..start + stride].copy_from_slice(result.words());
        result
    }
}

#[inline]
fn listed<B: Bits>(size: u32, elements: impl IntoIterator<Item = Element>) -> B {
    let mut set = B::empty(size);
    elements.into_iter().for_each(|element| set.toggle(element));
    set
}

#[inline]
fn table_row<B: Bits>(table: &Table, key: Element, size: u32) -> B {
    match table.dense_row(key) {
        Some(words) => B::load(size, words),
        None => listed(size, table.row(key).iter().copied()),
    }
}
