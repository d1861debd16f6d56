//! Packs the open labels of every slot into bit fields.
//!
//! Each slot gets a bit for each of its open labels and, above those, a guard bit; no field
//! crosses a word. A set of labels is stored as all their bits, in every slot. Subtracting 1 from
//! each field at once then tells, by which guards survive, which fields are not empty.

use super::Walk;
use super::zone::RelationId;
use crate::board::{BitSet, Board, Element, Label, Mark, Relation, Slot, Sort, ones};
use crate::exec::World;
use smallvec::SmallVec;

/// Widths are rounded up to whole vectors.
const WORDS_PER_VECTOR: usize = 4;
const MAX_WORDS: usize = 1 << 24;
const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
pub struct Spot {
    /// The label's index, at a label's bit; the slot, at a guard.
    pub owner: u32,
    /// At a guard: the bits of its field.
    pub field: u64,
}

#[derive(Default)]
pub struct Layout {
    /// In words.
    pub width: usize,
    /// The labels that have bits. They are numbered densely, by their *index*, and if the walk has
    /// groups, those with several of these labels are numbered on.
    pub labels: BitSet,
    pub element_of: Vec<Element>,
    /// By the position of a guard: the slot's groups, each as its bits and its index.
    pub groups: Vec<SmallVec<[(u64, u32); 4]>>,
    /// The guards of the slots that have any.
    pub grouping: Vec<u64>,
    pub index_of: Vec<u32>,
    /// By bit.
    pub spots: Vec<Spot>,
    pub guards: Vec<u64>,
    /// The lowest bit of each field.
    pub lows: Vec<u64>,
    /// By index: the label's own bits.
    own: Vec<u64>,
    /// By relation, then by index.
    related: Vec<u64>,
    /// By set of slots: their guards.
    slot_sets: Vec<u64>,
    /// The labels that are open in the state of `revision`.
    pub open: Vec<u64>,
    revision: u64,
    fits: bool,
}

/// The guards of the fields that are not empty.
#[inline(always)]
pub fn occupied(word: u64, guards: u64, lows: u64) -> u64 {
    (word | guards).wrapping_sub(lows) & guards
}

/// Takes the lowest bit out of each field.
#[inline(always)]
pub fn less_one(word: u64, guards: u64, lows: u64) -> u64 {
    word & (word | guards).wrapping_sub(lows)
}

#[inline(always)]
pub fn add_to(set: &mut [u64], more: &[u64]) {
    set.iter_mut().zip(more).for_each(|(word, more)| *word |= more);
}

impl Layout {
    /// The width, as a constant unless `W` is 0.
    #[inline(always)]
    pub fn width<const W: usize>(&self) -> usize {
        if W == 0 { self.width } else { W }
    }

    /// The labels related to the one with this index.
    #[inline(always)]
    pub fn row<const W: usize>(&self, relation: RelationId, index: usize) -> &[u64] {
        let width = self.width::<W>();
        let row =
            if relation == 0 { 0 } else { 1 + (relation - 1) * self.element_of.len() + index };
        &self.related[row * width..][..width]
    }

    #[inline(always)]
    pub fn slot_set<const W: usize>(&self, set: usize) -> &[u64] {
        &self.slot_sets[set * self.width::<W>()..][..self.width::<W>()]
    }

    /// The index of the label at the lowest of these bits.
    #[inline(always)]
    pub fn index_at(&self, word: usize, bits: u64) -> usize {
        self.spots[word * 64 + bits.trailing_zeros() as usize].owner as usize
    }

    /// Brings it up to date with the state; false if that is too large.
    #[inline]
    pub fn update(&mut self, walk: &Walk, world: World) -> bool {
        if self.revision != world.state.revision() {
            self.revision = world.state.revision();
            let open = world.state.open();
            // A layout serves later states too, but is worth making anew once it is mostly gaps.
            if !self.fits
                || !open.is_subset(&self.labels)
                || self.width > WORDS_PER_VECTOR && open.len() * 2 < self.labels.len()
            {
                self.fits = self.rebuild(walk, world, open.clone());
            }
            if self.fits {
                self.mark_open(&open);
            }
        }
        self.fits
    }

    fn mark_open(&mut self, open: &BitSet) {
        self.open.clear();
        self.open.extend(self.guards.iter().zip(&self.lows).map(|(guards, lows)| guards - lows));
        for label in self.labels.without(open).iter() {
            let own =
                &self.own[self.index_of[label as usize] as usize * self.width..][..self.width];
            self.open.iter_mut().zip(own).for_each(|(word, own)| *word &= !own);
        }
    }

    fn rebuild(&mut self, walk: &Walk, world: World, open: BitSet) -> bool {
        self.element_of.clear();
        self.element_of.extend(open.iter());
        self.index_of.clear();
        if walk.has_groups {
            let groups = world.board.lefts(Relation::InGroup);
            let is_live = |&group: &Element| {
                groups.row(group).iter().filter(|&&label| open.contains(label)).count() > 1
            };
            self.element_of.extend((world.board.size(Sort::Label)..groups.keys()).filter(is_live));
        }
        self.index_of.resize(world.board.size(Sort::Group) as usize, ABSENT);
        (0..)
            .zip(&self.element_of)
            .for_each(|(index, &label)| self.index_of[label as usize] = index);
        self.labels = open;
        let Some(fields) = self.place_fields(world) else { return false };
        let (width, count) = (self.width, self.element_of.len());
        if walk.relations.len() * count * width > MAX_WORDS {
            return false;
        }
        zeroed(&mut self.own, count * width);
        zeroed(&mut self.slot_sets, walk.slot_sets.len() * width);
        zeroed(&mut self.grouping, width);
        for (slot, guard) in fields {
            if walk.has_groups {
                self.place_groups(world.board, slot, guard);
            }
            let word = guard / 64;
            for bit in ones(self.spots[guard].field) {
                self.own[self.spots[word * 64 + bit as usize].owner as usize * width + word] |=
                    1 << bit;
            }
            for (set, slots) in walk.slot_sets.iter().enumerate() {
                self.slot_sets[set * width + word] |=
                    u64::from(slots.contains(slot)) << (guard % 64);
            }
        }
        zeroed(&mut self.related, (1 + (walk.relations.len() - 1) * count) * width);
        let keys = walk.relations[1..]
            .iter()
            .flat_map(|table| self.element_of.iter().map(move |&label| (table, label)));
        for (row, (table, label)) in self.related.chunks_exact_mut(width).skip(1).zip(keys) {
            let mut add = |other: Label| {
                add_to(row, &self.own[self.index_of[other as usize] as usize * width..][..width])
            };
            match table.dense_row(label) {
                Some(words) => (0..).zip(words.iter().zip(self.labels.words())).for_each(
                    |(at, (related, open))| {
                        ones(related & open).for_each(|bit| add(at * 64 + bit));
                    },
                ),
                None => table
                    .row(label)
                    .iter()
                    .copied()
                    .filter(|&other| self.labels.contains(other))
                    .for_each(add),
            }
        }
        true
    }

    fn place_groups(&mut self, board: &Board, slot: Slot, guard: usize) {
        self.groups.resize(self.spots.len().max(self.groups.len()), SmallVec::new());
        let several = board
            .lefts(Relation::GroupInSlot)
            .row(slot)
            .iter()
            .filter(|&&group| group >= board.size(Sort::Label));
        let placed = |&group: &Element| {
            let holds = |&bit: &u32| {
                board
                    .rights(Relation::InGroup)
                    .contains(self.element_of[self.index_at(guard / 64, 1 << bit)], group)
            };
            let index = Some(self.index_of[group as usize]).filter(|&index| index != ABSENT)?;
            Some((ones(self.spots[guard].field).filter(holds).map(|bit| 1u64 << bit).sum(), index))
        };
        self.groups[guard] = several.filter_map(placed).collect();
        self.grouping[guard / 64] |= u64::from(!self.groups[guard].is_empty()) << (guard % 64);
    }

    /// Each slot that has open labels, with the position of its guard.
    fn place_fields(&mut self, World { board, state, .. }: World) -> Option<Vec<(Slot, usize)>> {
        let mut fields = Vec::with_capacity(board.size(Sort::Slot) as usize);
        self.spots.clear();
        for slot in 0..board.size(Sort::Slot) {
            let open = state.mask(Mark::Candidate, slot) & !state.mask(Mark::Value, slot);
            let size = open.count_ones() as usize;
            if size >= 64 {
                return None;
            } else if size == 0 {
                continue;
            } else if self.spots.len() % 64 + size >= 64 {
                self.spots.resize(self.spots.len().next_multiple_of(64), Spot::default());
            }
            let field = ((1 << size) - 1) << (self.spots.len() % 64);
            let members = board.members(slot);
            self.spots.extend(ones(open).map(|position| Spot {
                owner: self.index_of[members[position as usize] as usize],
                field: 0,
            }));
            fields.push((slot, self.spots.len()));
            self.spots.push(Spot { owner: slot, field });
        }
        self.width = self.spots.len().div_ceil(64).max(1).next_multiple_of(WORDS_PER_VECTOR);
        zeroed(&mut self.guards, self.width);
        zeroed(&mut self.lows, self.width);
        for &(_, guard) in &fields {
            self.guards[guard / 64] |= 1 << (guard % 64);
            self.lows[guard / 64] |= 1 << self.spots[guard].field.trailing_zeros();
        }
        Some(fields)
    }
}

pub fn zeroed(words: &mut Vec<u64>, length: usize) {
    words.clear();
    words.resize(length, 0);
}
