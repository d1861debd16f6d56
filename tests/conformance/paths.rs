//! Resolution paths as SudoRules prints them, and paths that show whips not to be confluent.

use crate::Finding;
use crate::common::{sudolog, sudolog_reading};
use crate::ratings::Table;
use rayon::prelude::*;
use serde_json::Value;
use std::path::Path;
use std::sync::LazyLock;
use sudolog::{Input, Rules};

/// Through the library, so that thousands of paths share one reading of its rules.
pub fn verify(puzzle: &str, path: &str) -> Value {
    static RULES: LazyLock<Rules> = LazyLock::new(|| Rules::loader().load().unwrap());
    let outcome = RULES.verify(puzzle, &Input::new("the path", path));
    outcome.map_or_else(serde_json::to_value, serde_json::to_value).unwrap()
}

/// Wrong versions of a step: one that contradicts the solution, one whose pattern has moved off
/// its conclusion, and one under a name that it does not fit.
fn tamperings(step: &str, truth: &Truth) -> Vec<String> {
    let (pattern, conclusions) = step.split_once(" ==> ").unwrap();
    let cell = format!("r{}c{}", truth.row, truth.column);
    let mut wrong = vec![
        format!("{pattern} ==> {cell}={}", truth.number % 9 + 1),
        format!("{step}, {cell}≠{}", truth.number),
    ];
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

/// How other solvers and people write that a cell loses a number.
const NOTATIONS: [&str; 14] = [
    "Skyscraper: {n} in r2c3,r8c1 (connected by r28c7) => {cell}<>{n}",
    "4.0, Skyscraper: Cell r2c3,r2c7,r8c7,r8c1 on value {n}: {cell}<>{n}",
    "({n})r1c3=r1c7-({n}=5)r8c7 => -{n}{cell}",
    "-{n}{cell}",
    "{cell}<>{n}",
    "{cell} cannot be {n}",
    "remove {n} from row {row}, column {column}",
    "{n} removed from {square}",
    "{square} != {n}",
    "({row},{column}) is not {n}",
    "[b]{cell} -{n}[/b], then singles to the end",
    "not n{n}{cell}",
    "Locked Candidates Type 1 (Pointing): {cell} &lt;&gt; {n}",
    "{cell}#{n}",
];
/// Each step is replaced in so many of those, taken in turn, since each costs a run.
const NOTATIONS_PER_STEP: usize = 2;

/// The cell of a step's first conclusion, and the number that the solution has there.
pub struct Truth {
    row: u8,
    column: u8,
    number: u8,
}

impl Truth {
    pub fn about(step: &str, solution: &str) -> Truth {
        let cell = step.split_once(" ==> ").unwrap().1.as_bytes();
        let (row, column) = (cell[1] - b'0', cell[3] - b'0');
        let number = solution.as_bytes()[usize::from((row - 1) * 9 + column - 1)] - b'0';
        Truth { row, column, number }
    }

    /// Its denial, in one of the `NOTATIONS`.
    pub fn denied(&self, notation: &str) -> String {
        let Truth { row, column, number } = self;
        notation
            .replace("{cell}", &format!("r{row}c{column}"))
            .replace("{square}", &format!("{}{column}", char::from(b'A' + row - 1)))
            .replace("{row}", &row.to_string())
            .replace("{column}", &column.to_string())
            .replace("{n}", &number.to_string())
    }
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
        let mut notations = NOTATIONS.iter().cycle();
        let mut cases = Vec::new();
        for (index, step) in lines.iter().enumerate().filter(|(_, line)| line.contains("==>")) {
            let truth = Truth::about(step, &solution);
            let mut wrong = tamperings(step, &truth);
            // Singles are all alike, so they take their two tamperings in turn.
            if !step.contains(':') {
                wrong.remove(index % 2);
            }
            let foreign = notations.by_ref().take(NOTATIONS_PER_STEP);
            wrong.extend(foreign.map(|notation| truth.denied(notation)));
            cases.extend(wrong.into_iter().map(|wrong| (index, wrong)));
        }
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
