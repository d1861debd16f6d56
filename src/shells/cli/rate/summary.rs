//! How many puzzles got each rating.

use super::row::Mark;
use std::collections::BTreeMap;

const LONGEST_BAR: u64 = 40;

#[derive(Default)]
pub struct Summary(BTreeMap<Mark, u64>);

impl Summary {
    pub fn count(&mut self, mark: Mark) {
        *self.0.entry(mark).or_default() += 1;
    }

    pub fn total(&self) -> u64 {
        self.0.values().sum()
    }

    pub fn invalid(&self) -> u64 {
        self.0.get(&Mark::unrated("invalid")).copied().unwrap_or(0)
    }

    pub fn histogram(&self) -> String {
        let (total, most) = (self.total(), self.0.values().copied().max().unwrap_or(1));
        let wide =
            self.0.keys().map(|mark| mark.to_string().len()).fold("rating".len(), usize::max);
        let digits = total.to_string().len().max("puzzles".len());
        let row = |(mark, &count): (&Mark, &u64)| {
            let bar = "#".repeat((count * LONGEST_BAR).div_ceil(most) as usize);
            let share = 100.0 * count as f64 / total as f64;
            format!("{:>wide$}  {count:digits$}  {share:5.1}%  {bar}\n", mark.to_string())
        };
        let rows: String = self.0.iter().map(row).collect();
        format!(
            "{:>wide$}  {:>digits$}\n{rows}{:>wide$}  {total:digits$}",
            "rating", "puzzles", "all"
        )
    }
}
