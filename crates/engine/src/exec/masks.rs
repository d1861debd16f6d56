//! Code for the sets that are read straight from the masks of slots.

use super::bits::Bits;
use super::terms::{Coder, with_row};
use super::{Code, Machine};
use crate::plan::{Domain, SetOp, SlotMasks, Term};
use sudolog_language::board::{Mark, Slot, State};

/// One slot's labels that have a mark, perhaps without its value.
#[derive(Clone, Copy)]
struct Reading {
    mark: Mark,
    /// All ones to leave the value out.
    less_value: u64,
}

impl Reading {
    fn of(op: &SetOp) -> Option<(Reading, &SlotMasks)> {
        match op {
            SetOp::SlotMasks(mark, masks) if masks.per_row == 1 => {
                Some((Reading { mark: *mark, less_value: 0 }, masks))
            }
            SetOp::And(parts) => {
                let [marked, SetOp::Not(value)] = &parts[..] else { return None };
                let (SetOp::SlotMasks(Mark::Value, values), (reading, masks)) =
                    (&**value, Reading::of(marked)?)
                else {
                    return None;
                };
                let is_same = masks.slots == values.slots && masks.key.terms == values.key.terms;
                is_same.then_some((Reading { less_value: u64::MAX, ..reading }, masks))
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn read(self, state: &State, slot: Slot) -> u64 {
        state.mask(self.mark, slot) & !(state.mask(Mark::Value, slot) & self.less_value)
    }
}

#[inline(always)]
fn as_set<B: Bits>(size: u32, mask: u64) -> B {
    let mut set = B::empty(size);
    set.words_mut()[0] = mask;
    set
}

impl Coder<'_> {
    /// One piece of code for a slot's open labels, or for a union of masks. `None` for other sets.
    pub(super) fn of_masks<B: Bits>(self, op: &SetOp, size: u32) -> Option<Code<B>> {
        let (domain, inner) = match op {
            SetOp::And(_) => (None, op),
            SetOp::Union(domain, inner) if matches!(**domain, Domain::Elements(..)) => {
                (Some(domain), &**inner)
            }
            _ => return None,
        };
        let (reading, masks) = Reading::of(inner)?;
        let slots = masks.slots.clone();
        let Some(domain) = domain else {
            return Some(with_row!(self, &masks.key, row => Box::new(move |machine| {
                as_set(size, reading.read(machine.world.state, slots[row(machine)]))
            })));
        };
        let domain = self.domain(domain);
        Some(with_row!(self, &masks.key, row => Box::new(move |machine| {
            let mut union = 0;
            domain.for_each(machine, |machine| {
                union |= reading.read(machine.world.state, slots[row(machine)]);
                true
            });
            as_set(size, union)
        })))
    }

    pub(super) fn slot_masks<B: Bits>(self, mark: Mark, masks: &SlotMasks, size: u32) -> Code<B> {
        let (slots, per_row, length) = (masks.slots.clone(), masks.per_row, masks.length);
        if per_row == 1 {
            return with_row!(self, &masks.key, row => Box::new(move |machine| {
                as_set(size, machine.world.state.mask(mark, slots[row(machine)]))
            }));
        }
        let row = self.row(&masks.key);
        Box::new(move |machine| {
            let (mut set, masks) = (B::empty(size), machine.world.state.masks(mark));
            for (index, &slot) in slots[row(machine) * per_row..][..per_row].iter().enumerate() {
                set.add_field(masks[slot as usize], index * length, length);
            }
            set
        })
    }
}
