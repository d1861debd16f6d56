//! How many puzzles got each rating.

use super::Status;
use super::row::Mark;
use crate::Profile;
use serde::Serialize;
use std::fmt;

const LONGEST_BAR: u64 = 40;

/// How many entries got each rating, with those of a resumed file. It displays as a histogram.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The ratings in order, and then the entries that have none.
    pub counts: Vec<Count>,
    /// If it was asked for.
    pub profile: Option<Profile>,
}

/// How many entries ended alike.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Count {
    /// How they ended.
    pub status: Status,
    /// If they were solved.
    pub rating: Option<u32>,
    /// How many they are.
    pub entries: u64,
}

impl Summary {
    /// How many entries there were.
    pub fn total(&self) -> u64 {
        self.counts.iter().map(|count| count.entries).sum()
    }

    /// How many of them ended so.
    pub fn with_status(&self, status: Status) -> u64 {
        self.counts.iter().filter(|count| count.status == status).map(|count| count.entries).sum()
    }

    pub(super) fn count(&mut self, mark: Mark) {
        let Mark { status, rating } = mark;
        match self.counts.binary_search_by_key(&mark, Count::mark) {
            Ok(position) => self.counts[position].entries += 1,
            Err(position) => self.counts.insert(position, Count { status, rating, entries: 1 }),
        }
    }
}

impl Count {
    fn mark(&self) -> Mark {
        Mark { status: self.status, rating: self.rating }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let total = self.total();
        let most = self.counts.iter().map(|count| count.entries).max().unwrap_or(1);
        let widths = self.counts.iter().map(|count| count.mark().to_string().len());
        let wide = widths.fold("rating".len(), usize::max);
        let digits = total.to_string().len().max("puzzles".len());
        writeln!(f, "{:>wide$}  {:>digits$}", "rating", "puzzles")?;
        for count @ Count { entries, .. } in &self.counts {
            let bar = "#".repeat((entries * LONGEST_BAR).div_ceil(most) as usize);
            let share = 100.0 * *entries as f64 / total as f64;
            writeln!(f, "{:>wide$}  {entries:digits$}  {share:5.1}%  {bar}", count.mark())?;
        }
        write!(f, "{:>wide$}  {total:digits$}", "all")
    }
}
