//! Remembers the partial chains that led nowhere: a transposition table, as in a chess program.
//!
//! The steps p, q, s rule out the same labels as q, p, s, and the next step must follow s in both.
//! So if the first order was a dead end, the second need not be searched. The key is the set of
//! `r`s, and the last of them. A walk that does not read the previous `r` gives 0 for the last.
//!
//! The hash of a set is the XOR of a number for each member, so one XOR adds a member or takes it
//! out. An entry overwrites any other in its place, but whole keys are compared. A collision
//! therefore costs time, and never a chain.

const KEY_WORDS: usize = 7;
/// With 64 bytes an entry, this caps a table at 16 MiB, which only chains of 14 and more get.
const MAX_BITS: usize = 18;

#[derive(Clone, Copy, Default, PartialEq)]
struct Entry {
    rights: [u64; KEY_WORDS],
    last: u32,
    /// Which search it belongs to. A new number forgets all entries without clearing them.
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
    /// Starts a search for chains of this length, with so many possible `r`s. False if those are
    /// too many for a key.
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

    /// For a search that stops at its first chain, so that any set which it meets twice was a dead
    /// end. If the current set with this `r` as its last is new, notes it and adds the `r`. If not,
    /// gives false.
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

    /// Whether the current set has this `r`.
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
