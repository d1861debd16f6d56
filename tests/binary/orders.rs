//! `generate` makes puzzles to order.

use crate::common::{sudolog, sudolog_reading};
use serde_json::Value;

fn made(options: &[&str]) -> Vec<Value> {
    let run = sudolog(&[&["generate", "--format", "json", "--count", "5"], options].concat());
    assert_eq!((run.status, run.out.lines().count()), (0, 5), "{}", run.err);
    run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn ratings(puzzles: &[Value], options: &[&str]) -> Vec<String> {
    let lines: Vec<&str> = puzzles.iter().map(|own| own["puzzle"].as_str().unwrap()).collect();
    sudolog_reading(&[&["rate", "-"], options].concat(), lines.join("\n").as_bytes()).ratings()
}

#[test]
fn each_symmetry_holds_and_leaves_one_solution() {
    type Image = fn(usize, usize) -> (usize, usize);
    let symmetries: [(&str, Image); 4] = [
        ("rotational", |row, column| (8 - row, 8 - column)),
        ("diagonal", |row, column| (column, row)),
        ("mirror", |row, column| (row, 8 - column)),
        ("quarter", |row, column| (column, 8 - row)),
    ];
    for (name, image) in symmetries {
        for made in made(&["--symmetry", name]) {
            let puzzle = made["puzzle"].as_str().unwrap();
            let is_given =
                |(row, column): (usize, usize)| puzzle.as_bytes()[9 * row + column] != b'.';
            assert!(
                (0..81).all(|at| is_given((at / 9, at % 9)) == is_given(image(at / 9, at % 9))),
                "{name}: {puzzle}"
            );
            assert_eq!(sudolog(&["search", "--all", puzzle]).out.trim(), made["solution"]);
        }
    }
}

#[test]
fn required_rules_solve_the_puzzle_and_nothing_simpler_does() {
    for (rule, rival) in [("x-wing", "basics,naked-pairs,hidden-pairs"), ("xy-wing", "S[..3]")] {
        let puzzles = made(&["--requires", rule, "--symmetry", "rotational"]);
        assert_eq!(ratings(&puzzles, &["--theory", rival]), ["unsolved"; 5]);
        assert!(
            !ratings(&puzzles, &["--theory", &format!("basics,{rule}")])
                .contains(&"unsolved".to_owned())
        );
        assert!(puzzles.iter().all(|own| own["step"]["rule"].as_str().unwrap().starts_with(rule)));
    }
    let own = ["--rules", "examples/x-wing.rules"];
    let puzzles =
        made(&[&own[..], &["--theory", "basics,my-x-wing", "--requires", "my-x-wing"]].concat());
    assert_eq!(ratings(&puzzles, &["--theory", "basics"]), ["unsolved"; 5]);
}

#[test]
fn ratings_lie_in_the_range_and_are_those_of_rate() {
    for (way, range, low, high) in
        [(["--theory", "W"], "5..6", 5.0, 6.0), (["--classify", "SE"], "3.2..4", 3.2, 4.0)]
    {
        let puzzles = made(&[&way[..], &["--rating", range]].concat());
        let rated: Vec<f64> =
            ratings(&puzzles, &way).iter().map(|own| own.parse().unwrap()).collect();
        assert!(rated.iter().all(|own| (low..=high).contains(own)), "{rated:?}");
        assert_eq!(
            Vec::from_iter(puzzles.iter().map(|own| own["rating"].as_f64().unwrap())),
            rated
        );
    }
}

#[test]
fn a_seed_gives_the_same_puzzles_on_any_number_of_threads() {
    let order = |options: &[&str]| {
        made(&[&["--requires", "skyscraper", "--symmetry", "mirror"], options].concat())
    };
    assert_eq!(order(&["--jobs", "1"]), order(&["--jobs", "3"]));
    assert_ne!(order(&["--seed", "1"]), order(&[]));
}

#[test]
fn an_order_that_cannot_be_met_ends_with_a_message() {
    for limit in [["--tries", "2"], ["--time-limit", "0.2"]] {
        let run =
            sudolog(&[&["generate", "--theory", "basics", "--rating", "5"], &limit[..]].concat());
        assert!(
            run.status == 3 && run.out.is_empty() && run.err.starts_with("limit: 0 of 1"),
            "{}",
            run.err
        );
    }
    assert!(sudolog(&["generate", "--rating", "5..3"]).err.contains("lower rating first"));
    assert!(sudolog(&["generate", "--rating", "7.0..7.4"]).err.contains("add --classify SE"));
    assert!(sudolog(&["generate", "--classify", "SE", "--rating", "4.3"]).err.contains("no value"));
}

#[test]
fn a_sheet_has_each_puzzle_and_then_its_answer() {
    let puzzles = made(&["--symmetry", "quarter"]);
    let givens: usize =
        puzzles.iter().map(|own| own["puzzle"].as_str().unwrap().replace('.', "").len()).sum();
    for format in ["html", "svg"] {
        let sheet =
            sudolog(&["generate", "--count", "5", "--symmetry", "quarter", "--format", format]).out;
        assert_eq!(sheet.matches("\"value given\"").count(), 2 * givens);
        assert_eq!(sheet.matches("\"value\"").count(), 5 * 81 - givens);
        assert_eq!(sheet.matches("No. 5, rating ").count(), 2);
    }
}
