//! What the library's rules cost, and what a user's copies of them do.

use crate::copies;
use crate::measure::{Inputs, SUDOLOG, library, measure, median, milliseconds, rate};

pub fn theories(inputs: &Inputs) {
    let all = inputs.write("all", inputs.puzzles("cbg.tsv", usize::MAX));
    for pair in [["B", "gB"], ["W", "gW"]] {
        let [plain, grouped] = pair.map(|theory| rate(&all, &["--theory", theory]).cpu_seconds);
        println!("{}, all: {plain:.2} s; {}: {:.1} times that", pair[0], pair[1], grouped / plain);
    }
    println!("default, all: {:.1} s", measure(SUDOLOG, &["rate", "--jobs", "1", &all]).cpu_seconds);
    println!("solve of an easy puzzle: {:.0} ms", milliseconds(&["solve", "examples/easy.txt"]));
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
        // Enough puzzles for about 0.2 s in the rule.
        let count = (2_000.0 / time(&few, &name, level).0.max(0.5)).max(3.0) as usize;
        let file = inputs.write("some", inputs.puzzles("cbg.tsv", count));
        let pair = |_| {
            let [original, copied] = [&name, &copy].map(|name| time(&file, name, level));
            assert_eq!(original.1, copied.1, "{name}");
            copied.0 / original.0
        };
        // One pair settles it if the two are close; else the median of eleven more does.
        let first = pair(0);
        let ratio =
            if (0.9..1.1).contains(&first) { first } else { median((0..11).map(pair).collect()) };
        ratios.push((ratio, name));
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
