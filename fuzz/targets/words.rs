//! Mutates whole words most of the time, since few changes of single bytes get past a parser.

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let text = String::from_utf8_lossy(&bytes[..size]).into_owned();
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'-' || !byte.is_ascii();
    let mut parts: Vec<&[u8]> = text.as_bytes().chunk_by(|a, b| is_word(a) == is_word(b)).collect();
    let words: Vec<usize> = (0..parts.len()).filter(|&index| is_word(&parts[index][0])).collect();
    let mixed = u64::from(seed).wrapping_mul(0x9E37_79B9_7F4A_7C15) as usize;
    if words.is_empty() || seed.is_multiple_of(4) {
        return libfuzzer_sys::fuzzer_mutate(bytes, size, most);
    }
    let to = words[(mixed >> 16) % words.len()];
    // A word of about the same length is likely to play the same part.
    let mut others = words.iter().cycle().skip((mixed >> 40) % words.len()).take(words.len());
    let is_like = |&&other: &&usize| {
        parts[other] != parts[to]
            && (seed % 4 == 1 || parts[other].len().abs_diff(parts[to].len()) < 2)
    };
    parts[to] = parts[*others.find(is_like).unwrap_or(&to)];
    let mutated = parts.concat();
    let length = mutated.len().min(most);
    bytes[..length].copy_from_slice(&mutated[..length]);
    length
});
