//! Sets of elements, of any width.

use super::Element;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BitSet {
    words: Vec<u64>,
}

impl BitSet {
    pub fn empty(size: u32) -> Self {
        BitSet { words: vec![0; size.div_ceil(64) as usize] }
    }

    pub fn full(size: u32) -> Self {
        let word = |index: u32| u64::MAX >> (64 - (size - index * 64).min(64));
        BitSet { words: (0..size.div_ceil(64)).map(word).collect() }
    }

    pub fn from_words(words: &[u64]) -> Self {
        BitSet { words: words.to_vec() }
    }

    pub(super) fn of_words(words: Vec<u64>) -> Self {
        BitSet { words }
    }

    /// Lays fields of so many bits, fewer than 64, end to end.
    pub(super) fn of_fields(fields: &[u64], bits: u32) -> Self {
        let mut words = Vec::with_capacity((fields.len() * bits as usize).div_ceil(64));
        let (mut word, mut used) = (0, 0);
        for &field in fields {
            word |= field << used;
            used += bits;
            if used >= 64 {
                words.push(word);
                used -= 64;
                word = field >> (bits - used);
            }
        }
        words.extend((used > 0).then_some(word));
        BitSet { words }
    }

    #[inline]
    pub fn contains(&self, element: Element) -> bool {
        self.words[element as usize / 64] >> (element % 64) & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, element: Element) {
        self.words[element as usize / 64] |= 1 << (element % 64);
    }

    #[inline]
    pub fn remove(&mut self, element: Element) {
        self.words[element as usize / 64] &= !(1 << (element % 64));
    }

    #[inline]
    pub fn set(&mut self, element: Element, is_member: bool) {
        let word = &mut self.words[element as usize / 64];
        *word = *word & !(1 << (element % 64)) | u64::from(is_member) << (element % 64);
    }

    pub fn copy_from(&mut self, other: &BitSet) {
        self.words.copy_from_slice(&other.words);
    }

    pub fn add_all(&mut self, other: &BitSet) {
        self.words.iter_mut().zip(&other.words).for_each(|(mine, theirs)| *mine |= theirs);
    }

    pub fn len(&self) -> u32 {
        self.words.iter().map(|word| word.count_ones()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    pub fn is_subset(&self, other: &BitSet) -> bool {
        self.words.iter().zip(&other.words).all(|(mine, theirs)| mine & !theirs == 0)
    }

    pub fn without(&self, other: &BitSet) -> BitSet {
        let words = self.words.iter().zip(&other.words).map(|(mine, theirs)| mine & !theirs);
        BitSet { words: words.collect() }
    }

    /// The members of both, whose sizes may differ.
    pub fn shared<'a>(&'a self, other: &'a BitSet) -> impl Iterator<Item = Element> + 'a {
        members(self.words.iter().zip(&other.words).map(|(mine, theirs)| mine & theirs))
    }

    /// The members of just one of the two.
    pub fn differences<'a>(&'a self, other: &'a BitSet) -> impl Iterator<Item = Element> + 'a {
        members(self.words.iter().zip(&other.words).map(|(mine, theirs)| mine ^ theirs))
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    pub fn iter(&self) -> impl Iterator<Item = Element> + '_ {
        members(self.words.iter().copied())
    }
}

fn members(words: impl Iterator<Item = u64>) -> impl Iterator<Item = Element> {
    (0..).zip(words).flat_map(|(index, word)| ones(word).map(move |bit| index * 64 + bit))
}

/// The positions of a word's set bits, lowest first.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros());
        word &= word.wrapping_sub(1);
        lowest
    })
}
