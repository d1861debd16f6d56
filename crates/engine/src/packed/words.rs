//! Storage for sets of bits, aligned so that no vector straddles two cache lines.

use bytemuck::{Pod, Zeroable};

const WORDS_PER_LINE: usize = 8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u64; WORDS_PER_LINE]);

/// Its length is rounded up to whole lines.
#[derive(Default)]
pub struct Words(Vec<Line>);

impl Words {
    pub fn zeros(length: usize) -> Words {
        let mut words = Words::default();
        words.grow(length);
        words
    }

    /// Makes it at least so long, and all zeros.
    pub fn reset(&mut self, length: usize) {
        self.0.clear();
        self.grow(length);
    }

    /// Makes it at least so long, and keeps what it holds.
    #[inline]
    pub fn grow(&mut self, length: usize) {
        if self.len() < length {
            self.0.resize(length.div_ceil(WORDS_PER_LINE), Line::zeroed());
        }
    }
}

impl std::ops::Deref for Words {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        bytemuck::must_cast_slice(&self.0)
    }
}

impl std::ops::DerefMut for Words {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        bytemuck::must_cast_slice_mut(&mut self.0)
    }
}
