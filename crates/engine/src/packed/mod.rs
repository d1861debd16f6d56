//! Packs the open labels of every slot into bit bit_fields.
//!
//! Each slot gets a bit for each of its open labels and, above those, a guard bit; no bit_field
//! crosses a word. A set of labels is stored as all their bits, in every slot. Adding all ones to
//! each bit_field at once then tells, by which guards get a carry, which bit_fields are not empty.

mod words;

pub use words::Words;

use multiversion::multiversion;
use smallvec::SmallVec;
use sudolog_language::board::{BitSet, Board, Element, Relation, Slot, Sort, State, Table, ones};

/// Widths are rounded up to whole vectors.
const WORDS_PER_VECTOR: usize = 4;
const MAX_WORDS: usize = 1 << 24;
/// A packing that is mostly gaps is made anew once it has served so many such states in a row.
const PATIENCE: u32 = 6;

/// Calls a function whose const parameter is the packing's width, or 0 for any other width.
macro_rules! by_width {
    ($packing:expr, $function:ident($($argument:expr),*)) => {
        match $packing.width {
            4 => $function::<4>($($argument),*),
            8 => $function::<8>($($argument),*),
            12 => $function::<12>($($argument),*),
            16 => $function::<16>($($argument),*),
            20 => $function::<20>($($argument),*),
            24 => $function::<24>($($argument),*),
            _ => $function::<0>($($argument),*),
        }
    };
}
pub(crate) use by_width;

/// The position of a relation in a packing. Number 0 is the empty relation.
pub type RelationId = usize;

/// What a packing tabulates.
#[derive(Clone, Copy)]
pub struct Contents<'a> {
    /// The relations from the second on; the first is the empty one.
    pub relations: &'a [Table],
    pub slot_sets: &'a [BitSet],
    pub has_groups: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Spot {
    /// The label's index, at a label's bit; the slot, at a guard.
    pub owner: u32,
    /// At a guard: the bits of its bit_field.
    pub bit_field: u64,
}

#[derive(Default)]
pub struct Packing {
    /// In words.
    pub width: usize,
    /// The labels that have bits. They are numbered densely, by their *index*, and if the walk has
    /// groups, those with several of these labels are numbered on.
    pub labels: BitSet,
    pub label_count: usize,
    pub element_of: Vec<Element>,
    /// By element; one past the last index for those that have none.
    pub index_of: Vec<u32>,
    /// By the position of a guard: the slot's groups, each as its bits and its index.
    pub groups: Vec<SmallVec<[(u64, u32); 4]>>,
    /// The guards of the slots that have any.
    pub grouping: Words,
    /// By n: the guards of the slots that have an nth group, and the bits outside that group.
    pub beyond_groups: Vec<u64>,
    /// By bit.
    pub spots: Vec<Spot>,
    pub guards: Words,
    /// The bits of all bit_fields.
    pub bit_fields: Words,
    /// By index, and one past the last: the label's own bits.
    own: Words,
    /// By relation, then by index.
    related: Words,
    /// By set of slots: their guards, then their bit_fields.
    slot_sets: Words,
    /// The labels that are open in the state of `revision`, as bits and as a set.
    pub open: Words,
    open_labels: BitSet,
    revision: u64,
    fits: bool,
    sparse_states: u32,
}

/// A word in which the guards of the bit_fields that are not empty are set. Its other bits mean nothing.
#[inline(always)]
pub fn occupied(word: u64, bit_fields: u64) -> u64 {
    word.wrapping_add(bit_fields)
}

/// Takes the lowest bit out of each bit_field.
#[inline(always)]
pub fn less_one(word: u64, bit_fields: u64) -> u64 {
    word & word.wrapping_add(bit_fields)
}

/// Like [`occupied`], for the bit_fields with two bits or more.
#[inline(always)]
pub fn crowded(word: u64, bit_fields: u64) -> u64 {
    occupied(less_one(word, bit_fields), bit_fields)
}

#[inline(always)]
pub fn add_to(set: &mut [u64], more: &[u64]) {
    set.iter_mut().zip(more).for_each(|(word, more)| *word |= more);
}

/// Visits the word and the position in it of each bit, and leaves none. One loop rather than two
/// halves the branches that a processor cannot foresee.
#[inline(always)]
pub fn drain_bits(words: &mut [u64], mut visit: impl FnMut(usize, u32)) {
    for (chunk, words) in words.chunks_mut(64).enumerate() {
        let mut any = (0..words.len()).fold(0, |any, w| any | u64::from(words[w] != 0) << w);
        while any != 0 {
            let w = any.trailing_zeros() as usize;
            let word = words[w];
            words[w] = word & word.wrapping_sub(1);
            any ^= u64::from(words[w] == 0) << w;
            visit(chunk * 64 + w, word.trailing_zeros());
        }
    }
}

impl Packing {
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

    /// All the rows of a relation other than the empty one.
    #[inline(always)]
    pub fn rows(&self, relation: RelationId) -> &[u64] {
        let count = self.element_of.len();
        &self.related[(1 + (relation - 1) * count) * self.width..][..count * self.width]
    }

    #[inline(always)]
    pub fn own<const W: usize>(&self, index: usize) -> &[u64] {
        &self.own[index * self.width::<W>()..][..self.width::<W>()]
    }

    /// The guards of a set of slots, and their bit_fields.
    #[inline(always)]
    pub fn slot_set<const W: usize>(&self, set: usize) -> (&[u64], &[u64]) {
        let width = self.width::<W>();
        self.slot_sets[2 * set * width..][..2 * width].split_at(width)
    }

    /// The index of the label at the lowest of these bits.
    #[inline(always)]
    pub fn index_at(&self, word: usize, bits: u64) -> usize {
        self.spots[word * 64 + bits.trailing_zeros() as usize].owner as usize
    }

    /// The index of the last label that `bits` has in the bit_field of this guard, where it has one.
    #[inline(always)]
    pub fn survivor(&self, word: usize, bits: u64, guard: u32) -> u32 {
        self.spots[word * 64 + (bits & ((1 << guard) - 1) | 1).ilog2() as usize].owner
    }

    /// The labels that have these bits.
    pub fn labels_in(&self, bits: &[u64]) -> BitSet {
        let mut labels = BitSet::empty(self.labels.words().len() as u32 * 64);
        for (w, &word) in bits.iter().enumerate() {
            ones(word).for_each(|bit| labels.insert(self.element_of[self.index_at(w, 1 << bit)]));
        }
        labels
    }

    /// Brings it up to date with the state; false if that is too large.
    #[inline]
    pub fn update(&mut self, contents: Contents, board: &Board, state: &State) -> bool {
        if self.revision != state.revision() {
            self.revision = state.revision();
            self.follow(contents, board, state.open());
        }
        self.fits
    }

    fn follow(&mut self, contents: Contents, board: &Board, open: BitSet) {
        let is_sparse = self.width > WORDS_PER_VECTOR && open.len() * 3 < self.labels.len() * 2;
        self.sparse_states = if is_sparse { self.sparse_states + 1 } else { 0 };
        if !self.fits || self.sparse_states > PATIENCE {
            self.fits = self.rebuild(contents, board, open.clone());
        } else if !open.is_subset(&self.labels) {
            // The trials of one state differ little, and one packing should come to serve them all.
            let mut both = open.clone();
            both.add_all(&self.labels);
            let is_kin = both.len() * 2 < open.len() * 3;
            self.fits = is_kin && self.rebuild(contents, board, both)
                || self.rebuild(contents, board, open.clone());
        }
        if self.fits {
            for label in open.differences(&self.open_labels) {
                let own =
                    &self.own[self.index_of[label as usize] as usize * self.width..][..self.width];
                self.open.iter_mut().zip(own).for_each(|(word, own)| *word ^= own);
            }
            self.open_labels = open;
        }
    }

    fn rebuild(&mut self, contents: Contents, board: &Board, labels: BitSet) -> bool {
        self.sparse_states = 0;
        self.number(contents.has_groups, board, labels);
        let Some(bit_fields) = self.place_fields(board) else { return false };
        let (width, count) = (self.width, self.element_of.len());
        if (contents.relations.len() + 1) * count * width > MAX_WORDS {
            return false;
        }
        self.own.reset((count + 1) * width);
        self.slot_sets.reset(2 * contents.slot_sets.len() * width);
        self.grouping.reset(width);
        self.beyond_groups.clear();
        for (position, spot) in self.spots.iter().enumerate() {
            let bit = self.bit_fields[position / 64] & 1 << (position % 64);
            self.own[if bit == 0 { count } else { spot.owner as usize } * width + position / 64] |=
                bit;
        }
        for (slot, guard) in bit_fields {
            if contents.has_groups {
                self.place_groups(board, slot, guard);
            }
            for (set, slots) in contents.slot_sets.iter().enumerate() {
                if slots.contains(slot) {
                    self.slot_sets[2 * set * width + guard / 64] |= 1 << (guard % 64);
                    self.slot_sets[(2 * set + 1) * width + guard / 64] |=
                        self.spots[guard].bit_field;
                }
            }
        }
        self.related.reset((1 + contents.relations.len() * count) * width);
        by_width!(self, tabulate(self, contents.relations));
        self.open.reset(width);
        self.open.copy_from_slice(&self.bit_fields);
        self.open_labels = self.labels.clone();
        true
    }

    fn number(&mut self, has_groups: bool, board: &Board, labels: BitSet) {
        self.element_of.clear();
        self.element_of.extend(labels.iter());
        self.label_count = self.element_of.len();
        let mut elements = board.size(Sort::Label);
        if has_groups {
            let groups = board.lefts(Relation::InGroup);
            let is_live = |&group: &Element| {
                groups.row(group).iter().filter(|&&label| labels.contains(label)).count() > 1
            };
            self.element_of.extend((elements..groups.keys()).filter(is_live));
            elements = groups.keys();
        }
        self.index_of.clear();
        self.index_of.resize(elements as usize, self.element_of.len() as u32);
        (0..).zip(&self.element_of).for_each(|(index, &at)| self.index_of[at as usize] = index);
        self.labels = labels;
    }

    /// Each slot that has labels, with the position of its guard.
    fn place_fields(&mut self, board: &Board) -> Option<Vec<(Slot, usize)>> {
        let mut bit_fields = Vec::with_capacity(board.size(Sort::Slot) as usize);
        // By slot: its size, and then the position of its next label.
        let mut places = vec![0; board.size(Sort::Slot) as usize];
        let members = || (0..).zip(&self.element_of[..self.label_count]);
        for (_, &label) in members() {
            board.slots_of(label).iter().for_each(|&slot| places[slot as usize] += 1);
        }
        let mut next: usize = 0;
        for (slot, place) in (0..).zip(&mut places).filter(|(_, size)| **size > 0) {
            let size = Some(*place).filter(|&size| size < 64)?;
            *place = if next % 64 + size < 64 { next } else { next.next_multiple_of(64) };
            next = *place + size + 1;
            bit_fields.push((slot, next - 1));
        }
        self.width = next.div_ceil(64).max(1).next_multiple_of(WORDS_PER_VECTOR);
        self.spots.resize(self.width * 64, Spot::default());
        self.guards.reset(self.width);
        self.bit_fields.reset(self.width);
        for &(slot, guard) in &bit_fields {
            let bit_field = (1 << (guard % 64)) - (1 << (places[slot as usize] % 64));
            self.spots[guard] = Spot { owner: slot, bit_field };
            self.guards[guard / 64] |= 1 << (guard % 64);
            self.bit_fields[guard / 64] |= bit_field;
        }
        for (index, &label) in members() {
            for &slot in board.slots_of(label) {
                self.spots[places[slot as usize]].owner = index;
                places[slot as usize] += 1;
            }
        }
        Some(bit_fields)
    }

    fn place_groups(&mut self, board: &Board, slot: Slot, guard: usize) {
        self.groups.resize(self.spots.len().max(self.groups.len()), SmallVec::new());
        let (word, bit_field, width) = (guard / 64, self.spots[guard].bit_field, self.width);
        let placed = |&group: &Element| {
            let index = self.index_of[group as usize];
            ((index as usize) < self.element_of.len()).then(|| {
                let members = board.lefts(Relation::InGroup).row(group).iter();
                let own =
                    |&label: &u32| self.own::<0>(self.index_of[label as usize] as usize)[word];
                (members.map(own).fold(0, |bits, own| bits | own & bit_field), index)
            })
        };
        let groups = board.lefts(Relation::GroupInSlot).row(slot);
        let several = &groups[groups.partition_point(|&group| group < board.size(Sort::Label))..];
        self.groups[guard] = several.iter().filter_map(placed).collect();
        for (nth, (bits, _)) in self.groups[guard].iter().enumerate() {
            self.beyond_groups.resize(self.beyond_groups.len().max(2 * (nth + 1) * width), 0);
            self.beyond_groups[2 * nth * width + word] |= 1 << (guard % 64);
            self.beyond_groups[(2 * nth + 1) * width + word] |= bit_field & !bits;
            self.grouping[word] |= 1 << (guard % 64);
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn tabulate<const W: usize>(packing: &mut Packing, relations: &[Table]) {
    let width = packing.width::<W>();
    let keys =
        relations.iter().flat_map(|table| packing.element_of.iter().map(|&at| table.row(at)));
    let own =
        |label: &u32| &packing.own[packing.index_of[*label as usize] as usize * width..][..width];
    for (row, related) in packing.related.chunks_exact_mut(width).skip(1).zip(keys) {
        if W == 0 {
            let present = related.iter().filter(|&&label| packing.labels.contains(label));
            present.for_each(|label| add_to(row, own(label)));
        } else {
            // An absent label has no bits, which is cheaper than asking whether it is absent.
            let mut sum = [0; W];
            for label in related {
                add_to(&mut sum, own(label));
            }
            row.copy_from_slice(&sum);
        }
    }
}
