//! A relation stored by rows.

use super::Element;
use std::sync::Arc;

/// Above this many words, a table keeps only its sparse form.
const DENSE_WORDS: usize = 1 << 18;

/// For each key, a list of elements; also as a bitset while that is small. A clone shares them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    starts: Arc<[u32]>,
    entries: Arc<[Element]>,
    width: usize,
    dense: Arc<[u64]>,
}

impl Table {
    /// Builds a table whose entries are all below `size`.
    pub fn new<Row>(size: u32, rows: impl IntoIterator<Item = Row>) -> Self
    where
        Row: IntoIterator<Item = Element>,
    {
        let (mut starts, mut entries) = (vec![0], Vec::new());
        for row in rows {
            entries.extend(row);
            starts.push(entries.len() as u32);
        }
        Table::from_parts(size, starts, entries)
    }

    fn from_parts(size: u32, starts: Vec<u32>, entries: Vec<Element>) -> Table {
        let (keys, width) = (starts.len() - 1, size.div_ceil(64) as usize);
        let (starts, entries): (Arc<[u32]>, Arc<[Element]>) = (starts.into(), entries.into());
        let words = if keys * width <= DENSE_WORDS { keys * width } else { 0 };
        let mut dense: Arc<[u64]> = std::iter::repeat_n(0, words).collect();
        for (words, row) in
            Arc::make_mut(&mut dense).chunks_mut(width.max(1)).zip(starts.windows(2))
        {
            for &entry in &entries[row[0] as usize..row[1] as usize] {
                words[entry as usize / 64] |= 1 << (entry % 64);
            }
        }
        Table { starts, entries, width, dense }
    }

    pub fn keys(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    pub fn pairs(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn row(&self, key: Element) -> &[Element] {
        let key = key as usize;
        &self.entries[self.starts[key] as usize..self.starts[key + 1] as usize]
    }

    #[inline]
    pub fn dense_row(&self, key: Element) -> Option<&[u64]> {
        self.dense.get(key as usize * self.width..(key as usize + 1) * self.width)
    }

    #[inline]
    pub fn contains(&self, key: Element, entry: Element) -> bool {
        match self.dense_row(key) {
            Some(words) => words[entry as usize / 64] >> (entry % 64) & 1 == 1,
            None => self.row(key).contains(&entry),
        }
    }

    pub fn is_subset(&self, other: &Table) -> bool {
        (0..self.keys()).all(|key| self.row(key).iter().all(|&entry| other.contains(key, entry)))
    }

    /// The converse relation, of a table whose entries are all below `size`.
    pub fn transposed(&self, size: u32) -> Table {
        let mut starts = vec![0; size as usize + 1];
        for &entry in self.entries.iter() {
            starts[entry as usize + 1] += 1;
        }
        for row in 1..starts.len() {
            starts[row] += starts[row - 1];
        }
        let (mut next, mut entries) = (starts.clone(), vec![0; self.pairs()]);
        for key in 0..self.keys() {
            for &entry in self.row(key) {
                entries[next[entry as usize] as usize] = key;
                next[entry as usize] += 1;
            }
        }
        Table::from_parts(self.keys(), starts, entries)
    }
}
