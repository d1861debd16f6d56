//! Where the time went, by rule.

use serde::Serialize;
use std::sync::Arc;
use sudolog_engine::solve;

/// The use of each rule, the slowest first. It displays as a table.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
#[non_exhaustive]
pub struct Profile {
    /// One for each rule that was tried.
    pub rules: Vec<Usage>,
}

/// The use of one rule.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Usage {
    /// With its indices.
    pub rule: String,
    /// How often it was tried.
    pub calls: u64,
    /// How many steps it made.
    pub steps: u64,
    /// The time that it took, on all threads together.
    pub seconds: f64,
}

impl Profile {
    /// What the engine records into.
    pub(in crate::api) fn recorder() -> Arc<solve::Profile> {
        let start = web_time::Instant::now();
        Arc::new(solve::Profile::new(move || start.elapsed()))
    }

    pub(in crate::api) fn of(recorder: &solve::Profile) -> Profile {
        let usage = |(rule, solve::Usage { calls, steps, time })| Usage {
            rule,
            calls,
            steps,
            seconds: time.as_secs_f64(),
        };
        Profile { rules: recorder.rows().into_iter().map(usage).collect() }
    }
}

impl std::fmt::Display for Profile {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let widths = self.rules.iter().map(|usage| usage.rule.chars().count());
        let wide = widths.fold("rule".len(), usize::max);
        let total: f64 = self.rules.iter().map(|usage| usage.seconds).sum();
        write!(f, "{:wide$} {:>10} {:>10} {:>10}", "rule", "calls", "steps", "ms")?;
        for Usage { rule, calls, steps, seconds } in &self.rules {
            let milliseconds = 1000.0 * seconds;
            let share = 100.0 * seconds / total.max(f64::MIN_POSITIVE);
            write!(f, "\n{rule:wide$} {calls:10} {steps:10} {milliseconds:10.1} {share:5.1}%")?;
        }
        Ok(())
    }
}
