//! The hardest puzzles: Berthier's levels and paths with tridagons, and exocets.

use crate::Finding;
use crate::common::{Folder, sudolog};
use crate::paths::{Truth, verify};
use crate::ratings::{Table, rate};
use rayon::prelude::*;
use std::path::Path;

pub fn tridagons(data: &Path) -> Vec<Finding> {
    let table = Table::read(&data.join("tridagon.tsv"));
    let rows = table.column("puzzle").into_iter().zip(table.column("level"));
    let (puzzles, levels): (Vec<String>, Vec<u32>) =
        rows.filter_map(|(puzzle, level)| Some((puzzle, level.parse::<u32>().ok()?))).unzip();
    let finding = |(theory, allowed)| {
        let ratings = rate(&["--theory", theory, "--max-level", "8"], &puzzles);
        let is_higher = |(at, level): (usize, &u32)| {
            let is_solved = ratings[at].parse().is_ok_and(|own: u32| own <= *level);
            (!is_solved).then(|| format!("{}: level {level}, found {}", puzzles[at], ratings[at]))
        };
        Finding {
            name: format!("{theory} solves at the published level or lower"),
            cases: levels.len(),
            differences: levels.iter().enumerate().filter_map(is_higher).collect(),
            allowed,
        }
    };
    // The published levels come from a solver that also splits OR-relations.
    [("TridW", 19), ("TridW,split-tridagon", 0)].map(finding).into()
}

pub fn exocets(data: &Path) -> Vec<Finding> {
    let puzzles = &Table::read(&data.join("hardest.tsv")).column("puzzle")[..100];
    let has_exocet = |puzzle: &&String| {
        let found = sudolog(&["match", "--format", "json", "junior-exocet", puzzle]);
        assert_eq!(found.json()["complete"], true);
        !found.conclusions().is_empty()
    };
    let count = puzzles.par_iter().filter(has_exocet).count();
    vec![Finding {
        name: format!("about a quarter of the hardest have a junior exocet ({count} of 100)"),
        cases: 1,
        differences: Vec::from_iter((!(20..=30).contains(&count)).then(|| count.to_string())),
        allowed: 0,
    }]
}

/// Wrong versions of a line: a step that also denies the solution, a step that concludes only that,
/// and a tridagon without one of its guardians.
fn falsified(line: &str, solution: &str) -> Vec<String> {
    if line.starts_with("with ") && line.contains("guardians: ") {
        return vec![line.trim_end().rsplit_once(' ').unwrap().0.to_owned()];
    }
    let Some((pattern, _)) = line.split_once(" ==> ").filter(|_| !line.contains("single")) else {
        return Vec::new();
    };
    let denial = Truth::about(line, solution).denied("{cell}≠{n}");
    vec![format!("{line}, {denial}"), format!("{pattern} ==> {denial}")]
}

pub fn paths(data: &Path) -> Vec<Finding> {
    let finding = |name: &str| Finding {
        name: name.to_owned(),
        cases: 0,
        differences: Vec::new(),
        allowed: 0,
    };
    let mut accepted = finding("the paths with tridagons and oddagons are valid");
    let mut rejected = finding("each of those fails at a line that is made false");
    for entry in std::fs::read_dir(data.join("frontier-paths")).unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let lines: Vec<&str> = text.lines().collect();
        let (puzzle, outcome) = (lines[0], verify(lines[0], &text));
        let is_whole = outcome["valid"] == true
            && outcome["steps"] == text.matches("==>").count()
            && outcome["solved"] == text.contains(" IS SOLVED");
        accepted.cases += 1;
        accepted.differences.extend((!is_whole).then(|| outcome.to_string()));
        let solution = sudolog(&["search", puzzle]).out;
        let wrong = |(at, line)| falsified(line, &solution).into_iter().map(move |own| (at, own));
        let cases: Vec<(usize, String)> =
            lines.iter().copied().enumerate().flat_map(wrong).collect();
        let escapes = |(at, wrong): &(usize, String)| {
            let outcome = verify(puzzle, &[&lines[..*at], &[wrong.as_str()]].concat().join("\n"));
            // A step of several lines is reported at its first.
            let line = outcome["error"]["line"].as_u64().unwrap_or(0) as usize;
            let is_caught = outcome["error"]["verdict"] == "invalid" && line + 5 > *at;
            (!is_caught).then(|| format!("{wrong}: {outcome}"))
        };
        assert!(!cases.is_empty());
        rejected.cases += cases.len();
        rejected.differences.extend(cases.par_iter().filter_map(escapes).collect::<Vec<_>>());
    }
    vec![accepted, rejected]
}

/// On every tenth of the puzzles that a tridagon of level 3 solves.
pub fn inventions(data: &Path) -> Vec<Finding> {
    let table = Table::read(&data.join("tridagon.tsv"));
    let rows = table.column("puzzle").into_iter().zip(table.column("level"));
    let puzzles =
        Vec::from_iter(rows.filter(|(_, level)| level == "3").map(|own| own.0).step_by(10));
    let fails = |puzzle: &String| {
        let (folder, run) =
            (Folder::create(), sudolog(&["invent", "--theory", "SW", "--max-level", "8", puzzle]));
        let file = folder.file("invention.rules", &run.out);
        let passes = |command| sudolog(&[command, &file]).status == 0;
        (run.status != 0 || !passes("test") || !passes("prove")).then(|| puzzle.clone())
    };
    let differences = puzzles.iter().filter_map(fails).collect();
    vec![Finding { name: "inventions".to_owned(), cases: puzzles.len(), differences, allowed: 0 }]
}
