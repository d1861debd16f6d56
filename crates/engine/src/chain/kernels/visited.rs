//! Remembers the partial chains that led nowhere, so that another order of the same steps is not
//! searched again. The table is of fixed size and forgets on collision; it compares whole keys.

const KEY_WORDS: usize = 7;
/// With 64 bytes an entry, this caps a table at 16 MiB, which only chains of 14 and more get.
const MAX_BITS: usize = 18;

#[derive(Clone, Copy, Default, PartialEq)]
struct Entry {
    rights: [u64; KEY_WORDS],
    last: u32,
    search: u32,
}

#[derive(Default)]
pub struct Visited {
    entries: Vec<Entry>,
    bits: usize,
    current: Entry,
    hash: u64,
}

#[inline(always)]
fn scatter(index: usize) -> u64 {
    let mixed = (index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9)
}

impl Visited {
    /// Forgets all. False if there are too many possible `r`s for a key.
    pub fn begin(&mut self, rights: usize, length: usize) -> bool {
        self.bits = (length + 4).min(MAX_BITS);
        let search = self.current.search.wrapping_add(1).max(1);
        if search == 1 {
            self.entries.clear();
        }
        self.entries.resize(self.entries.len().max(1 << self.bits), Entry::default());
        (self.current, self.hash) = (Entry { search, ..Entry::default() }, 0);
        rights <= KEY_WORDS * 64
    }

    /// Adds an `r` to the current set or takes it out.
    #[inline(always)]
    pub fn toggle(&mut self, right: usize) {
        self.current.rights[right / 64] ^= 1 << (right % 64);
        self.hash ^= scatter(right);
    }

    /// Adds an `r` to the current set, and notes that set with it as the last. If it was noted
    /// before, this adds nothing and gives false.
    #[inline(always)]
    pub fn enter(&mut self, right: usize) -> bool {
        self.toggle(right);
        let is_new = !self.is_dead_end(right);
        if is_new {
            self.mark_dead_end(right)
        } else {
            self.toggle(right)
        }
        is_new
    }

    #[inline(always)]
    pub fn holds(&self, right: usize) -> bool {
        self.current.rights[right / 64] >> (right % 64) & 1 == 1
    }

    #[inline(always)]
    fn place(&self, last: usize) -> usize {
        ((self.hash ^ scatter(last).rotate_left(17)) >> (64 - self.bits)) as usize
    }

    #[inline(always)]
    pub fn is_dead_end(&self, last: usize) -> bool {
        self.entries[self.place(last)] == Entry { last: last as u32, ..self.current }
    }

    #[inline(always)]
    pub fn mark_dead_end(&mut self, last: usize) {
        let place = self.place(last);
        self.entries[place] = Entry { last: last as u32, ..self.current };
    }
}
