//! Where the time goes, by rule.

use super::{Halt, Solver};
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Shared by all the puzzles and threads of a run.
#[derive(Default)]
pub struct Profile(Mutex<BTreeMap<String, Usage>>);

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub calls: u64,
    pub steps: u64,
    pub time: Duration,
}

pub(super) enum Work {
    Member(usize),
    PackedTrials,
}

impl Profile {
    /// By the name of a rule, the slowest first.
    pub fn rows(&self) -> Vec<(String, Usage)> {
        let mut rows: Vec<_> = self.0.lock().into_iter().flat_map(|rows| rows.clone()).collect();
        rows.sort_by_key(|(_, usage)| std::cmp::Reverse(usage.time));
        rows
    }
}

impl Solver<'_> {
    /// Does work that returns how many steps it made.
    #[inline]
    pub(super) fn timed(
        &mut self,
        work: Work,
        run: impl FnOnce(&mut Self) -> Result<u64, Halt>,
    ) -> Result<u64, Halt> {
        let start = self.options.profile.as_ref().map(|profile| (profile, Instant::now()));
        let steps = run(self);
        if let Some((profile, start)) = start {
            let (time, engine) = (start.elapsed(), self.engine);
            let name = match work {
                Work::Member(member) => engine.program.member_name(engine.member(member)),
                Work::PackedTrials => "trials over singles".to_owned(),
            };
            if let Ok(mut rows) = profile.0.lock() {
                let usage = rows.entry(name).or_default();
                usage.calls += 1;
                usage.steps += steps.as_ref().map_or(0, |steps| *steps);
                usage.time += time;
            }
        }
        steps
    }
}
