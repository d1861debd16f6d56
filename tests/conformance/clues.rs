//! Setters' variant Sudokus, Tatham's Futoshiki and killers, and Kakuros.

use crate::Finding;
use crate::common::{sudolog, sudolog_reading};
use crate::ratings::Table;
use std::path::Path;

/// Why the default theory does not take the puzzle to its one solution, by a valid path.
fn unsolved(puzzle: &str) -> Option<String> {
    let (path, searched) = (sudolog(&["solve", puzzle]), sudolog(&["search", "--all", puzzle]));
    let verdict = sudolog_reading(&["verify", puzzle, "-"], path.out.as_bytes());
    assert_eq!(verdict.status, 0, "{puzzle}: {}", verdict.out);
    let outcome = sudolog(&["solve", "--format", "json", puzzle]).json();
    let is_right =
        outcome["solution"].as_str().is_some_and(|own| searched.out.contains(own.trim()));
    (!is_right).then(|| outcome["status"].to_string())
}

fn finding(name: &str, allowed: usize, faults: Vec<Option<String>>) -> Finding {
    let cases = faults.len();
    let numbered =
        |(number, fault): (usize, Option<String>)| Some(format!("puzzle {number}: {}", fault?));
    let differences = (1..).zip(faults).filter_map(numbered).collect();
    Finding { name: name.to_owned(), cases, differences, allowed }
}

pub fn puzzles(data: &Path) -> Vec<Finding> {
    let [variants, tatham] = ["fpuzzles.tsv", "tatham.tsv"].map(|own| Table::read(&data.join(own)));
    let differs = |(puzzle, solution): (&String, String)| {
        let found = sudolog(&["search", "--all", "--format", "json", puzzle]).json();
        let is_right = found["complete"] == true
            && found["count"] == 1
            && found["solutions"][0].as_str().is_some_and(|own| own.starts_with(&solution));
        (!is_right).then(|| found.to_string())
    };
    let loads = variants.column("load");
    let mut kakuros = Vec::from_iter(
        std::fs::read_dir(data.join("kakuro"))
            .unwrap()
            .map(|own| own.unwrap().path().display().to_string()),
    );
    kakuros.sort();
    let solved = |puzzles: &[String]| puzzles.iter().map(|own| unsolved(own)).collect();
    vec![
        finding(
            "fpuzzles.tsv searched",
            0,
            loads.iter().zip(variants.column("solution")).map(differs).collect(),
        ),
        finding("fpuzzles.tsv solved", 2, solved(&loads)),
        finding("tatham.tsv solved", 0, solved(&tatham.column("puzzle"))),
        finding("kakuro solved", 0, solved(&kakuros)),
    ]
}
