//! Maps, Latin squares and large Sudokus with their W ratings, and graphs with their chromatic numbers.

use crate::Finding;
use crate::common::sudolog;
use crate::ratings::Table;
use std::path::Path;

pub fn ratings(data: &Path) -> Vec<Finding> {
    let finding = |(file, kind): (&str, &str)| {
        let table = Table::read(&data.join(file));
        let rated =
            sudolog(&["rate", "--kind", kind, "--theory", "W", data.join(file).to_str().unwrap()])
                .ratings();
        let cases: Vec<_> = table
            .column("puzzle")
            .into_iter()
            .zip(table.column("W").into_iter().zip(table.column("solution")))
            .collect();
        let differs =
            |(index, (puzzle, (rating, solution))): (usize, &(String, (String, String)))| {
                let solved = sudolog(&[
                    "solve", "--format", "json", "--kind", kind, "--theory", "W", puzzle,
                ]);
                let is_valid = crate::common::sudolog_reading(
                    &["verify", "--kind", kind, puzzle, "-"],
                    solved.out.as_bytes(),
                )
                .status
                    == 0;
                let agrees = rated.get(index) == Some(rating)
                    && solved.json()["rating"].as_u64() == rating.parse().ok()
                    && solved.json()["solution"] == **solution;
                (!agrees || !is_valid).then(|| format!("puzzle {}", index + 1))
            };
        Finding {
            name: file.to_owned(),
            cases: cases.len(),
            differences: cases.iter().enumerate().filter_map(differs).collect(),
            allowed: 0,
        }
    };
    [("maps.tsv", "map"), ("latin.tsv", "latin"), ("16x16.tsv", "sudoku")].map(finding).into()
}

const CHROMATIC: [(&str, u32); 9] = [
    ("myciel3", 4),
    ("myciel4", 5),
    ("queen5_5", 5),
    ("miles250", 8),
    ("games120", 9),
    ("jean", 10),
    ("huck", 11),
    ("anna", 11),
    ("david", 11),
];

pub fn graphs(data: &Path) -> Vec<Finding> {
    let differs = |(name, colours): (&str, u32)| {
        let file = data.join(format!("dimacs/{name}.col"));
        let outcome = sudolog(&["colour", "--format", "json", file.to_str().unwrap()]).json();
        let colour = |word: &str| &outcome["colouring"][word.parse::<usize>().unwrap() - 1];
        let is_proper = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["e", a, b] => colour(a) != colour(b),
            _ => true,
        };
        let agrees = outcome["colours"] == colours
            && outcome["minimal"] == true
            && std::fs::read_to_string(&file).unwrap().lines().all(is_proper);
        (!agrees).then(|| format!("{name}: {}", outcome["message"]))
    };
    let differences = CHROMATIC.into_iter().filter_map(differs).collect();
    vec![Finding {
        name: "chromatic numbers".to_owned(),
        cases: CHROMATIC.len(),
        differences,
        allowed: 0,
    }]
}
