//! The tally for one move: finds the slots that it can enter, and the ways through each.

use crate::chain::walk::{RelatedLabels, WalkClause};
use crate::exec::Trail;
use crate::packed::{Packing, less_one, occupied};
use sudolog_language::board::{Slot, ones};

pub const NO_RIGHT: u32 = u32::MAX;

/// A step, but for the choice among its possible left candidates.
#[derive(Clone, Copy)]
pub struct Choice {
    /// An index, or `NO_RIGHT`.
    pub right: u32,
    /// The position of the slot's guard.
    pub guard: u32,
    /// Bits of the guard's word.
    pub lefts: u64,
    /// Which of the moves it is.
    pub step: usize,
}

/// What the related_labels are measured from.
#[derive(Clone, Copy)]
pub struct PartialChain<'a> {
    pub packing: &'a Packing,
    pub target: usize,
    /// By relation: the labels related to any earlier `r`.
    pub folds: &'a [u64],
    pub previous: Previous<'a>,
}

#[derive(Clone, Copy)]
pub enum Previous<'a> {
    Exactly(usize),
    /// It is one of many, so nothing that an earlier step forbids counts. By relation, as the folds.
    AnyOf(&'a [u64]),
}

#[derive(Clone, Copy)]
struct Rows<'a>([&'a [u64]; 3]);

impl Rows<'_> {
    #[inline(always)]
    fn word(self, w: usize) -> u64 {
        self.0[0][w] | self.0[1][w] | self.0[2][w]
    }
}

impl<'a> PartialChain<'a> {
    #[inline(always)]
    fn rows<const W: usize>(self, related: RelatedLabels) -> Rows<'a> {
        let width = self.packing.width::<W>();
        let previous = match self.previous {
            Previous::Exactly(index) => self.packing.row::<W>(related.previous, index),
            Previous::AnyOf(sets) => &sets[related.previous * width..][..width],
        };
        Rows([
            self.packing.row::<W>(related.target, self.target),
            previous,
            &self.folds[related.earlier * width..][..width],
        ])
    }

    #[inline(always)]
    fn forbidden<const W: usize>(self, related: RelatedLabels, w: usize) -> u64 {
        match self.previous {
            _ if related == RelatedLabels::default() => 0,
            Previous::Exactly(_) => self.rows::<W>(related).word(w),
            Previous::AnyOf(_) => self.packing.row::<W>(related.target, self.target)[w],
        }
    }

    /// Adds the move's choices. It passes over a slot in `settled` while that has a survivor.
    #[inline(always)]
    pub fn scan<const W: usize>(
        self,
        step: &WalkClause,
        number: usize,
        settled: &[u64],
        choices: &mut Vec<Choice>,
    ) {
        let (packing, width) = (self.packing, self.packing.width::<W>());
        let (open, bit_fields) = (&packing.open[..width], &packing.bit_fields[..width]);
        let (entry, ruled_out, slots) = (
            self.rows::<W>(step.entry),
            self.rows::<W>(step.ruled_out),
            packing.slot_set::<W>(step.slots).0,
        );
        let settled = &settled[..width];
        let grouping = if step.grouped.is_some() {
            &packing.grouping[..width]
        } else {
            packing.row::<W>(0, 0)
        };
        // Masks rather than branches, so that the loop is done in vectors.
        let [right, left] = [step.has_right(), step.spares_left]
            .map(|may_survive| u64::from(!may_survive).wrapping_neg());
        for first in (0..width).step_by(32) {
            let (mut hits, mut any) = ([0; 32], 0u64);
            for w in first..width.min(first + 32) {
                let alive = open[w] & !ruled_out.word(w);
                let extra = less_one(alive, bit_fields[w]) | alive & right;
                let extra = less_one(extra, bit_fields[w]) | extra & left;
                let passed = occupied(extra, bit_fields[w]) & !grouping[w]
                    | settled[w] & occupied(alive, bit_fields[w]);
                hits[w - first] =
                    slots[w] & occupied(open[w] & entry.word(w), bit_fields[w]) & !passed;
                any |= u64::from(hits[w - first] != 0) << (w - first);
            }
            for at in ones(any) {
                let w = first + at as usize;
                let (entries, alive) = (
                    open[w] & entry.word(w) & !self.forbidden::<W>(step.not_left, w),
                    open[w] & !ruled_out.word(w),
                );
                let only =
                    step.only_right.map_or(u64::MAX, |related| self.rows::<W>(related).word(w));
                let rights = open[w] & only & !self.forbidden::<W>(step.not_right, w);
                for guard in ones(hits[at as usize % 32]).map(|bit| w as u32 * 64 + bit) {
                    let bit_field = packing.spots[guard as usize].bit_field;
                    let mut offer = |right, lefts| {
                        choices.extend((lefts != 0).then_some(Choice {
                            right,
                            guard,
                            lefts,
                            step: number,
                        }))
                    };
                    if !step.has_right() {
                        offer(NO_RIGHT, step.lefts(entries & bit_field, alive & bit_field));
                        continue;
                    }
                    if step.grouped.is_some() {
                        let survivors = alive & bit_field;
                        if survivors.is_power_of_two() {
                            offer(packing.index_at(w, survivors) as u32, entries & bit_field);
                        } else if survivors != 0 {
                            let holding = packing.groups[guard as usize]
                                .iter()
                                .filter(|(bits, _)| survivors & !bits == 0);
                            holding.for_each(|&(_, index)| offer(index, entries & bit_field));
                        }
                        continue;
                    }
                    for bit in ones(rights & bit_field).map(|position| 1 << position) {
                        let entries = entries
                            & bit_field
                            & if step.left_is_not_right { !bit } else { u64::MAX };
                        offer(
                            packing.index_at(w, bit) as u32,
                            step.lefts(entries, alive & bit_field & !bit),
                        );
                    }
                }
            }
        }
    }
}

impl WalkClause {
    /// The entries that can be `l`, given the survivors other than `r`.
    #[inline(always)]
    fn lefts(&self, entries: u64, others: u64) -> u64 {
        match others {
            0 => entries,
            _ if self.spares_left && others.is_power_of_two() => entries & others,
            _ => 0,
        }
    }

    /// The elements that v, l and r stand for, from a slot and indices.
    pub fn elements(packing: &Packing, slot: Slot, left: usize, right: Option<usize>) -> [u32; 3] {
        [slot, packing.element_of[left], right.map_or(0, |right| packing.element_of[right])]
    }

    pub fn write(
        &self,
        packing: &Packing,
        slot: Slot,
        left: usize,
        right: Option<usize>,
        trail: &mut Trail,
    ) {
        let words = trail.push(self.clause);
        for ((_, field), element) in
            self.fields.iter().zip(WalkClause::elements(packing, slot, left, right))
        {
            words[field.offset] = element.into();
        }
    }
}

impl Choice {
    pub fn right(&self) -> Option<usize> {
        (self.right != NO_RIGHT).then_some(self.right as usize)
    }

    pub fn slot(&self, packing: &Packing) -> Slot {
        packing.spots[self.guard as usize].owner
    }

    /// The indices of its possible left candidates.
    pub fn left_indices(self, packing: &Packing) -> impl Iterator<Item = usize> {
        ones(self.lefts).map(move |bit| packing.index_at(self.guard as usize / 64, 1 << bit))
    }
}
