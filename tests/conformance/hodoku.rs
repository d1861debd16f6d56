//! Bernhard Hobiger's HoDoKu regression library: states, each with one technique's conclusions.

use crate::Finding;
use crate::common::sudolog;
use rayon::prelude::*;
use std::path::Path;

/// HoDoKu's codes, what covers them, and how many cases fall outside the rule's definition.
const TECHNIQUES: &[(&[&str], &str, usize)] = &[
    (&["0002"], "hidden-single", 0),
    (&["0003"], "naked-single", 0),
    (&["0100"], "pointing", 0),
    (&["0101"], "claiming", 0),
    (&["0110", "0200"], "naked-pairs", 0),
    (&["0111", "0201"], "naked-triplets", 0),
    (&["0202"], "naked-quads", 0),
    (&["0210"], "hidden-pairs", 0),
    // These contain a hidden pair or single, which the library's subsets never do.
    (&["0211"], "hidden-triplets", 16),
    (&["0212"], "hidden-quads", 0),
    (&["0300"], "x-wing", 0),
    (&["0301"], "swordfish", 0),
    (&["0302"], "jellyfish", 0),
    (&["0310", "0320"], "finned-x-wing", 0),
    (&["0311", "0321"], "finned-swordfish", 0),
    (&["0312", "0322"], "finned-jellyfish", 0),
    (&["0400"], "skyscraper", 0),
    (&["0401"], "two-string-kite", 0),
    (&["0402"], "empty-rectangle", 0),
    (&["0600"], "unique-rectangle-1", 0),
    (&["0601"], "unique-rectangle-2", 0),
    (&["0602"], "unique-rectangle-3", 0),
    (&["0603"], "unique-rectangle-4", 0),
    (&["0610"], "bug-plus-one", 0),
    (&["0701"], "x-chain", 0),
    (&["0702"], "xy-chain", 0),
    (&["0703"], "remote-pairs", 0),
    (&["0706", "0707"], "nice-loop", 0),
    (&["0800"], "xy-wing", 0),
    (&["0801"], "xyz-wing", 0),
    (&["0803"], "w-wing", 0),
    (&["0901"], "als-xz", 0),
    (&["1101"], "sue-de-coq", 0),
];

pub fn cases(data: &Path) -> Vec<Finding> {
    let text = String::from_utf8_lossy(&std::fs::read(data.join("hodoku-reglib.txt")).unwrap())
        .into_owned();
    let finding = |&(codes, rule, allowed): &(&[&str], &str, usize)| {
        let has_code = |(_, line): &(usize, &str)| {
            line.starts_with(':')
                && line.split([':', '-']).nth(1).is_some_and(|code| codes.contains(&code))
        };
        let lines: Vec<(usize, &str)> = text.lines().enumerate().filter(has_code).collect();
        let differences = lines.par_iter().filter_map(|(index, line)| {
            Some(format!("line {}: {}", index + 1, difference_at_any_level(rule, line)?))
        });
        Finding {
            name: format!("HoDoKu {rule}"),
            cases: lines.len(),
            differences: differences.collect(),
            allowed,
        }
    };
    TECHNIQUES.iter().map(finding).collect()
}

/// To show that a target has no long loop takes seconds, so long ones are sought only if need be.
fn difference_at_any_level(rule: &str, line: &str) -> Option<String> {
    let must_not_fire = line.split(':').nth(1).is_some_and(|code| code.ends_with("-x"));
    let levels = if must_not_fire { &["18"][..] } else { &["8", "12", "18"] };
    levels.iter().try_fold(String::new(), |_, level| difference(rule, line, level))
}

fn difference(rule: &str, line: &str, level: &str) -> Option<String> {
    let fields: Vec<&str> = line.split(':').collect();
    let run = sudolog(&[
        "match",
        "--format",
        "json",
        "--assume-unique",
        "--max-level",
        level,
        rule,
        line,
    ]);
    let mut found = run.conclusions();
    if fields[1].ends_with("-x") {
        return (!found.is_empty()).then(|| format!("must not fire, but concludes {found:?}"));
    }
    // Placing a number eliminates the cell's other numbers, which is how HoDoKu lists a BUG+1.
    let placed: Vec<String> =
        found.iter().filter(|conclusion| conclusion.starts_with('+')).cloned().collect();
    for value in placed {
        found.extend(
            (1..=9)
                .map(|n| format!("-n{n}{}", &value[3..]))
                .filter(|other| other[1..] != value[1..]),
        );
    }
    let listed = |field: usize, sign: char| {
        fields[field]
            .split_whitespace()
            .map(move |nrc| format!("{sign}n{}r{}c{}", &nrc[..1], &nrc[1..2], &nrc[2..]))
    };
    let missed: Vec<String> = listed(5, '-')
        .chain(listed(6, '+'))
        .filter(|conclusion| !found.contains(conclusion))
        .collect();
    (!missed.is_empty() || run.status != 0)
        .then(|| format!("{} misses {missed:?} (exit status {})", fields[1], run.status))
}
