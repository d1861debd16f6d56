//! The table of `--profile`.

use serde_json::{Value, json};
use sudolog_engine::solve::{Profile, Usage};

pub fn table(profile: &Profile) -> String {
    let rows = profile.rows();
    let wide = rows.iter().map(|(name, _)| name.chars().count()).fold("rule".len(), usize::max);
    let total: f64 = rows.iter().map(|(_, usage)| usage.time.as_secs_f64()).sum();
    let row = |(name, Usage { calls, steps, time }): &(String, Usage)| {
        let (seconds, total) = (time.as_secs_f64(), total.max(f64::MIN_POSITIVE));
        let (milliseconds, share) = (1000.0 * seconds, 100.0 * seconds / total);
        format!("\n{name:wide$} {calls:10} {steps:10} {milliseconds:10.1} {share:5.1}%")
    };
    let header = format!("{:wide$} {:>10} {:>10} {:>10}", "rule", "calls", "steps", "ms");
    header + &rows.iter().map(row).collect::<String>()
}

pub fn json(profile: &Profile) -> Value {
    let row = |(rule, Usage { calls, steps, time }): (String, Usage)| {
        json!({
            "rule": rule,
            "calls": calls,
            "steps": steps,
            "seconds": time.as_secs_f64(),
        })
    };
    profile.rows().into_iter().map(row).collect()
}

pub fn start() -> std::sync::Arc<Profile> {
    let start = std::time::Instant::now();
    Profile::new(move || start.elapsed()).into()
}
