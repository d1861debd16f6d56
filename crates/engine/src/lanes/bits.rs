//! One bit for each of 256 lanes. Its operations compile to one vector instruction, or to a few.

use std::ops::{BitAnd, BitOr, BitOrAssign, Not};
use sudolog_language::board::ones;

pub const LANES: usize = 256;

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(32))]
pub struct Bits([u64; LANES / 64]);

impl Bits {
    pub const NONE: Bits = Bits([0; _]);

    #[inline(always)]
    pub fn all_if(condition: bool) -> Bits {
        Bits([u64::from(condition).wrapping_neg(); _])
    }

    #[inline(always)]
    pub fn has(&self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn add_if(&mut self, condition: bool, lane: usize) {
        self.0[lane / 64] |= u64::from(condition) << (lane % 64);
    }

    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for (w, word) in self.0.into_iter().enumerate() {
            ones(word).for_each(|bit| visit(w * 64 + bit as usize));
        }
    }
}

impl BitAnd for Bits {
    type Output = Bits;

    #[inline(always)]
    fn bitand(self, Bits([e, f, g, h]): Bits) -> Bits {
        let Bits([a, b, c, d]) = self;
        Bits([a & e, b & f, c & g, d & h])
    }
}

impl BitOr for Bits {
    type Output = Bits;

    #[inline(always)]
    fn bitor(self, Bits([e, f, g, h]): Bits) -> Bits {
        let Bits([a, b, c, d]) = self;
        Bits([a | e, b | f, c | g, d | h])
    }
}

impl BitOrAssign for Bits {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Bits) {
        *self = *self | other;
    }
}

impl Not for Bits {
    type Output = Bits;

    #[inline(always)]
    fn not(self) -> Bits {
        let Bits([a, b, c, d]) = self;
        Bits([!a, !b, !c, !d])
    }
}
