//! Operations on the words of a packing. The parent module has an example.

/// Sets the guard of each bit field that is not empty. The other bits of the result mean nothing.
#[inline(always)]
pub fn occupied(word: u64, bit_fields: u64) -> u64 {
    word.wrapping_add(bit_fields)
}

/// Takes the lowest bit out of each bit field.
#[inline(always)]
pub fn less_one(word: u64, bit_fields: u64) -> u64 {
    word & word.wrapping_add(bit_fields)
}

/// Like [`occupied`], for the bit fields with two bits or more.
#[inline(always)]
pub fn crowded(word: u64, bit_fields: u64) -> u64 {
    occupied(less_one(word, bit_fields), bit_fields)
}

#[inline(always)]
pub fn add_to(set: &mut [u64], more: &[u64]) {
    set.iter_mut().zip(more).for_each(|(word, more)| *word |= more);
}

#[inline(always)]
pub fn remove(set: &mut [u64], others: &[u64]) {
    set.iter_mut().zip(others).for_each(|(word, others)| *word &= !others);
}

/// Visits each set bit, as the number of its word and its position there, and clears it.
///
/// This is one loop, not a loop over bits inside a loop over words, which halves the branches that
/// the processor cannot predict.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[expect(clippy::unusual_byte_groupings, reason = "the digits are grouped by slot")]
    fn the_example_of_the_packed_state() {
        let (bit_fields, survivors) = (0b0111_011_011, 0b0110_011_010);
        assert_eq!(occupied(survivors, bit_fields), 0b1101_110_101);
        assert_eq!(less_one(survivors, bit_fields), 0b0100_010_000);
        assert_eq!(crowded(survivors, bit_fields), 0b1011_101_011);
    }
}
