//! What the library's theories cost.

use crate::measure::{Inputs, SUDOLOG, measure, rate, ratio};

/// This build beside another, such as the last release.
pub fn baseline(inputs: &Inputs) {
    let Some(other) = &inputs.baseline else { return println!("give --baseline=PROGRAM") };
    for (table, count, options) in [
        ("cbg.tsv", 5_000, ["--theory", "B"]),
        ("cbg.tsv", 5_000, ["--theory", "W"]),
        ("cbg.tsv", 2_000, ["--theory", "gB"]),
        ("cbg.tsv", 2_000, ["--theory", "gW"]),
        ("cbg.tsv", 2_000, ["--theory", "default"]),
        ("cbg.tsv", 12, ["--theory", "singles,s-whip"]),
        ("cbg.tsv", 12, ["--theory", "singles,w-whip"]),
        ("cbg.tsv", 12, ["--theory", "singles,b-braid"]),
    ] {
        let file = inputs.sample(table, count);
        let arguments = [&["rate", "--jobs", "1", &file], &options[..]].concat();
        let ratio = ratio([(SUDOLOG, &arguments), (other, &arguments)]);
        println!("{}: the baseline takes {ratio}", options[1]);
    }
}

pub fn run(inputs: &Inputs) {
    let all = inputs.write("all", inputs.puzzles("cbg.tsv", usize::MAX));
    for pair in [["B", "gB"], ["W", "gW"]] {
        let [plain, grouped] = pair.map(|theory| rate(&all, &["--theory", theory]).cpu_seconds);
        println!("{}, all: {plain:.2} s; {}: {:.1} times that", pair[0], pair[1], grouped / plain);
    }
    println!("default, all: {:.1} s", measure(SUDOLOG, &["rate", "--jobs", "1", &all]).cpu_seconds);
}
