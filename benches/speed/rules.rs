//! What the library's rules cost, and what a user's copies of them do.

use crate::copies;
use crate::measure::{Inputs, SUDOLOG, library, measure, median, rate};

/// Every ratio is the median of so many pairs of runs.
const PAIRS: usize = 5;

/// The library's whip, with its last conjunct said by counting.
const REWORDED: &str = "
    chain counting extends whip {
        step (v: Slot, l, r: Label) {
            enters(v, l) and r in v and r != z and forall s in earlier { r != s.r }
            and not ruled-out(r) and at-most 1 x in v { not ruled-out(x) }
        }
    }
    rule counting[k in 1..](z: Label) { open(z) and counting[k](z) => not candidate(z) }";

/// How many times as long the second command takes as the first, whose output must be the same.
fn ratio([first, second]: [(&str, &[&str]); 2]) -> f64 {
    let pair = |_| {
        let [first, second] =
            [first, second].map(|(program, arguments)| measure(program, arguments));
        assert!(first.output == second.output && !first.output.is_empty(), "the outputs differ");
        second.cpu_seconds / first.cpu_seconds
    };
    median((0..PAIRS).map(pair).collect())
}

pub fn wording(inputs: &Inputs) {
    let rules = inputs.write("reworded.rules", REWORDED);
    let file = inputs.write("some", inputs.puzzles("cbg.tsv", 200));
    let [usual, reworded] = ["W[..4]", "singles,counting[..4]"]
        .map(|theory| ["rate", "--jobs", "1", "--rules", &rules, "--theory", theory, &file]);
    println!(
        "a reworded whip: {:.0} times as long",
        ratio([(SUDOLOG, &usual), (SUDOLOG, &reworded)])
    );
}

/// This build beside another, such as the last release.
pub fn baseline(inputs: &Inputs) {
    let Some(other) = &inputs.baseline else { return println!("give --baseline=PROGRAM") };
    for (table, count, options) in [
        ("cbg.tsv", 10_000, ["--theory", "singles"]),
        ("cbg.tsv", 5_000, ["--theory", "S"]),
        ("cbg.tsv", 5_000, ["--theory", "B"]),
        ("cbg.tsv", 5_000, ["--theory", "W"]),
        ("cbg.tsv", 2_000, ["--theory", "gB"]),
        ("cbg.tsv", 2_000, ["--theory", "gW"]),
        ("cbg.tsv", 400, ["--theory", "default"]),
        ("te-depth.tsv", usize::MAX, ["--classify", "te-depth"]),
        ("eleven.tsv", 8, ["--classify", "BxB"]),
    ] {
        let file = inputs.write("some", inputs.puzzles(table, count));
        let arguments = [&["rate", "--jobs", "1", &file], &options[..]].concat();
        let ratio = ratio([(other, &arguments), (SUDOLOG, &arguments)]);
        println!("{}: {ratio:.2} times as long as the baseline", options[1]);
    }
}

pub fn theories(inputs: &Inputs) {
    let all = inputs.write("all", inputs.puzzles("cbg.tsv", usize::MAX));
    for pair in [["B", "gB"], ["W", "gW"]] {
        let [plain, grouped] = pair.map(|theory| rate(&all, &["--theory", theory]).cpu_seconds);
        println!("{}, all: {plain:.2} s; {}: {:.1} times that", pair[0], pair[1], grouped / plain);
    }
    println!("default, all: {:.1} s", measure(SUDOLOG, &["rate", "--jobs", "1", &all]).cpu_seconds);
}

/// The time in a rule by `--profile`, up to level 4 or else at its lowest, beside singles alone.
pub fn copies(inputs: &Inputs) {
    let rules = inputs.write("copies.rules", copies::library());
    let time = |file: &str, name: &str, level: u64| {
        let (theory, level) = (format!("singles,{name}"), level.to_string());
        let options = ["--theory", &theory, "--max-level", &level, "--assume-unique", "--profile"];
        let run = measure(
            SUDOLOG,
            &[&["rate", "--jobs", "1", "--rules", &rules, file], &options[..]].concat(),
        );
        let rows = run.messages.lines().filter(|row| row.starts_with(name));
        (
            rows.map(|row| row.split_whitespace().nth(3).unwrap().parse::<f64>().unwrap())
                .sum::<f64>(),
            run.output,
        )
    };
    let (few, mut ratios) = (inputs.write("few", inputs.puzzles("cbg.tsv", 10)), Vec::new());
    // Propagation and singles are never called, but worked out for the board.
    // A test shows that their copies are too.
    for (name, low, _) in library().into_iter().filter(|(_, _, high)| *high > 0) {
        let (copy, level) = (format!("{}{name}", copies::PREFIX), low.max(4));
        // Enough puzzles for about 0.1 s in the rule.
        let count = (1_000.0 / time(&few, &name, level).0.max(0.5)).max(3.0) as usize;
        let file = inputs.write("some", inputs.puzzles("cbg.tsv", count));
        let pair = |_| {
            let [original, copied] = [&name, &copy].map(|name| time(&file, name, level));
            assert_eq!(original.1, copied.1, "{name}");
            copied.0 / original.0
        };
        ratios.push((median((0..PAIRS).map(pair).collect()), name));
    }
    ratios.sort_by(|a, b| b.0.total_cmp(&a.0));
    let middle = median(ratios.iter().map(|(ratio, _)| *ratio).collect());
    println!(
        "copies of {} rules, over the originals: median {middle:.2}; the extremes:",
        ratios.len()
    );
    let extremes = ratios[..5].iter().chain(&ratios[ratios.len() - 3..]);
    extremes.for_each(|(ratio, name)| println!("    {name}: {ratio:.2}"));
}
