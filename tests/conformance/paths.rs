//! Resolution paths as SudoRules prints them, and paths that show whips not to be confluent.

use crate::Finding;
use crate::common::{sudolog, sudolog_reading};
use crate::ratings::Table;
use rayon::prelude::*;
use serde_json::Value;
use std::path::Path;

fn verify(puzzle: &str, path: &str) -> Value {
    sudolog_reading(&["verify", "--format", "json", puzzle, "-"], path.as_bytes()).json()
}

/// Wrong versions of a step: one that contradicts the solution, one whose pattern has moved off
/// its conclusion, and one under a name that it does not fit.
fn tamperings(step: &str, solution: &str) -> Vec<String> {
    let (pattern, conclusions) = step.split_once(" ==> ").unwrap();
    let coordinate = |at: usize| usize::from(conclusions.as_bytes()[at] - b'1');
    let (cell, digit) =
        (&conclusions[..4], solution.as_bytes()[coordinate(1) * 9 + coordinate(3)] - b'0');
    let mut wrong =
        vec![format!("{pattern} ==> {cell}={}", digit % 9 + 1), format!("{step}, {cell}≠{digit}")];
    if let Some((name, links)) = pattern.split_once(": ") {
        let next = |c: char| {
            c.to_digit(10).and_then(|digit| char::from_digit(digit % 9 + 1, 10)).unwrap_or(c)
        };
        wrong.push(format!(
            "{name}: {} ==> {conclusions}",
            links.chars().map(next).collect::<String>()
        ));
        wrong.push(format!("naked-single: {links} ==> {conclusions}"));
        wrong.extend(
            links.split_once(" - ").map(|(_, rest)| format!("{name}: {rest} ==> {conclusions}")),
        );
    }
    wrong
}

pub fn sudorules(data: &Path) -> Vec<Finding> {
    let mut accepted = Finding {
        name: "SudoRules' paths are valid".to_owned(),
        cases: 0,
        differences: Vec::new(),
        allowed: 0,
    };
    let mut rejected = Finding {
        name: "tampered paths fail at the right line".to_owned(),
        cases: 0,
        differences: Vec::new(),
        allowed: 0,
    };
    for entry in std::fs::read_dir(data.join("paths")).unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let lines: Vec<&str> = text.lines().collect();
        let (puzzle, outcome) = (lines[0], verify(lines[0], &text));
        accepted.cases += 1;
        accepted.differences.extend(
            (outcome["solved"] != true || outcome["steps"] != text.matches("==>").count())
                .then(|| outcome.to_string()),
        );
        let solution = sudolog(&["search", puzzle]).out;
        // Singles are all alike, so a few of them will do.
        let steps = lines
            .iter()
            .enumerate()
            .filter(|(index, line)| line.contains("==>") && (line.contains(':') || index % 8 == 0));
        let cases: Vec<_> = steps
            .flat_map(|(index, step)| {
                tamperings(step, &solution).into_iter().map(move |wrong| (index, wrong))
            })
            .collect();
        let escapes = |(index, wrong): &(usize, String)| {
            let outcome = verify(
                puzzle,
                &[&lines[..*index], &[wrong.as_str()], &lines[index + 1..]].concat().join("\n"),
            );
            (outcome["valid"] != false || outcome["error"]["line"] != index + 1)
                .then(|| format!("{wrong}: {outcome}"))
        };
        rejected.cases += cases.len();
        rejected.differences.extend(cases.par_iter().filter_map(escapes).collect::<Vec<_>>());
    }
    vec![accepted, rejected]
}

pub fn confluence(data: &Path) -> Vec<Finding> {
    let table = Table::read(&data.join("cbg.tsv"));
    let rated = table.column("puzzle").into_iter().zip(table.column("W"));
    let hard: Vec<String> = rated
        .filter(|(_, rating)| rating.parse::<u32>().unwrap() >= 5)
        .map(|(puzzle, _)| puzzle)
        .collect();
    let confluent = |theory| {
        sudolog_reading(
            &["analyze", "--format", "json", theory, "--puzzles", "-"],
            hard.join("\n").as_bytes(),
        )
        .json()["properties"][0]
            .take()
    };
    let (whips, braids) = (confluent("W"), confluent("B"));
    let example = &whips["counterexample"];
    let follow = |path: &Value| {
        let steps: Vec<&str> = path.as_array()?.iter().filter_map(Value::as_str).collect();
        Some(verify(example["state"].as_str()?, &steps.join("\n"))["valid"] == true)
    };
    let checks = [
        (
            "both paths under W are valid",
            [0, 1].iter().all(|&index| follow(&example["paths"][index]) == Some(true)),
        ),
        (
            "B has no counter-example",
            braids["answer"] == "no-counterexample" && braids["tries"] == 4 * hard.len(),
        ),
    ];
    let differences = checks
        .iter()
        .filter(|(_, holds)| !holds)
        .map(|(what, _)| format!("not so: {what}"))
        .collect();
    vec![Finding { name: "confluence".to_owned(), cases: checks.len(), differences, allowed: 0 }]
}
