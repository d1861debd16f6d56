//! Sets held by value. The executor is compiled once for each of a few common widths.

use smallvec::SmallVec;
use sudolog_language::board::{Element, ones};

pub type Wide = SmallVec<[u64; 16]>;

/// Evaluates an expression with `$bits` naming the type for sets of so many elements.
macro_rules! with_bits {
    ($size:expr, $bits:ident => $body:expr) => {
        match $size.div_ceil(64) {
            1 => {
                type $bits = [u64; 1];
                $body
            }
            2 => {
                type $bits = [u64; 2];
                $body
            }
            12 => {
                type $bits = [u64; 12];
                $body
            }
            _ => {
                type $bits = $crate::exec::bits::Wide;
                $body
            }
        }
    };
}
pub(super) use with_bits;

pub trait Bits: Clone {
    fn empty(size: u32) -> Self;
    fn words(&self) -> &[u64];
    fn words_mut(&mut self) -> &mut [u64];

    #[inline]
    fn full(size: u32) -> Self {
        let mut set = Self::empty(size);
        set.words_mut().fill(u64::MAX);
        if let Some(last) = set.words_mut().last_mut() {
            *last >>= size.wrapping_neg() % 64;
        }
        set
    }

    /// `words` may run on beyond the set.
    #[inline]
    fn load(size: u32, words: &[u64]) -> Self {
        let mut set = Self::empty(size);
        let width = set.words().len();
        set.words_mut().copy_from_slice(&words[..width]);
        set
    }

    #[inline]
    fn combine(&mut self, other: &Self, operation: impl Fn(u64, u64) -> u64) {
        self.words_mut()
            .iter_mut()
            .zip(other.words())
            .for_each(|(mine, &theirs)| *mine = operation(*mine, theirs));
    }

    #[inline]
    fn toggle(&mut self, element: Element) {
        self.words_mut()[element as usize / 64] ^= 1 << (element % 64);
    }

    #[inline]
    fn has_none(&self) -> bool {
        self.words().iter().fold(0, |all, word| all | word) == 0
    }

    #[inline]
    fn count(&self) -> u32 {
        self.words().iter().map(|word| word.count_ones()).sum()
    }

    #[inline]
    fn all(&self, mut visit: impl FnMut(Element) -> bool) -> bool {
        (0..).zip(self.words()).all(|(index, &word)| ones(word).all(|bit| visit(index * 64 + bit)))
    }
}

impl<const WIDTH: usize> Bits for [u64; WIDTH] {
    fn empty(_: u32) -> Self {
        [0; WIDTH]
    }

    fn words(&self) -> &[u64] {
        self
    }

    fn words_mut(&mut self) -> &mut [u64] {
        self
    }
}

impl Bits for Wide {
    fn empty(size: u32) -> Self {
        SmallVec::from_elem(0, size.div_ceil(64) as usize)
    }

    fn words(&self) -> &[u64] {
        self
    }

    fn words_mut(&mut self) -> &mut [u64] {
        self
    }
}
