//! Where the time goes, by rule.

use super::{Halt, Solver};
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

/// Shared by all the puzzles and threads of a run.
pub struct Profile {
    /// Gives the time since some fixed moment.
    clock: Box<dyn Fn() -> Duration + Send + Sync>,
    by_rule: Mutex<BTreeMap<String, Usage>>,
}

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
    pub fn new(clock: impl Fn() -> Duration + Send + Sync + 'static) -> Profile {
        Profile { clock: Box::new(clock), by_rule: Mutex::default() }
    }

    /// By the name of a rule, the slowest first.
    pub fn rows(&self) -> Vec<(String, Usage)> {
        let mut rows: Vec<_> =
            self.by_rule.lock().into_iter().flat_map(|rows| rows.clone()).collect();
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
        let start = self.options.profile.as_ref().map(|profile| (profile, (profile.clock)()));
        let steps = run(self);
        if let Some((profile, start)) = start {
            let (time, engine) = ((profile.clock)() - start, self.engine);
            let name = match work {
                Work::Member(member) => engine.program.member_name(engine.member(member)),
                Work::PackedTrials => "trials over singles".to_owned(),
            };
            if let Ok(mut rows) = profile.by_rule.lock() {
                let usage = rows.entry(name).or_default();
                usage.calls += 1;
                usage.steps += steps.as_ref().map_or(0, |steps| *steps);
                usage.time += time;
            }
        }
        steps
    }
}
