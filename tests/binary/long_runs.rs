//! Trials, guesses, and searches that are cut short.

use crate::common::sudolog;

fn rules_used(arguments: &[&str]) -> (i32, Vec<String>) {
    let run = sudolog(&[&["solve", "--format", "json"], arguments].concat());
    let name = |step: &serde_json::Value| {
        step["rule"].as_str().unwrap().split('[').next().unwrap().to_owned()
    };
    (run.status, run.json()["steps"].as_array().unwrap().iter().map(name).collect())
}

#[test]
fn techniques_run_only_on_request_and_are_marked() {
    let uses = |arguments: &[&str], rule: &str| {
        let (status, rules) = rules_used(arguments);
        (status, rules.iter().any(|used| used == rule))
    };
    assert_eq!(uses(&["--theory", "singles", "examples/hard.txt"], "trial"), (1, false));
    assert_eq!(uses(&["--trials", "1", "examples/hard.txt"], "trial"), (0, true));
    assert_eq!(uses(&["--as-braids", "examples/hard.txt"], "trial"), (0, false));
    assert_eq!(uses(&["--as-braids", "--theory", "S", "examples/hard.txt"], "zt-braid"), (0, true));
    assert_eq!(uses(&["--trials", "2", "examples/two-solutions.txt"], "guess"), (1, false));
    assert_eq!(uses(&["--guess", "examples/two-solutions.txt"], "guess"), (0, true));
}

#[test]
fn trials_over_a_theory_not_declared_confluent_get_a_warning() {
    let warns = |theory| {
        sudolog(&["solve", "--trials", "1", "--theory", theory, "examples/easy.txt"])
            .err
            .contains("@confluent")
    };
    assert!(warns("W") && !warns("S"));
}

#[test]
fn search_counts() {
    let count = |puzzle: &str| {
        let run = sudolog(&["search", "--count", puzzle]);
        (run.status, run.out.trim().to_owned())
    };
    assert_eq!(count("examples/two-solutions.txt"), (0, "2".to_owned()));
    assert_eq!(count("examples/hard.txt"), (0, "1".to_owned()));
    assert_eq!(count(&format!("{:.<81}", "55")), (1, "0".to_owned()));
}

#[test]
fn a_users_rule_can_be_a_step_of_a_braid() {
    let run = sudolog(&[
        "match",
        "--rules",
        "examples/over-my-rule.rules",
        "my-braid[..4]",
        "examples/hard.txt",
    ]);
    assert!(run.status == 0 && run.out.contains("(my-"), "{}", run.out);
}

/// A theory and a puzzle with a few quick steps, and then a search that takes far longer than any test.
const ENDLESS: [&str; 8] = [
    "solve",
    "--format",
    "json",
    "--without",
    "saturate",
    "--theory",
    "singles,braid[40]",
    "examples/hard.txt",
];

#[test]
fn a_time_limit_keeps_the_steps_so_far() {
    let run = sudolog(&[&ENDLESS[..], &["--without", "walks", "--time-limit", "1"]].concat());
    assert_eq!((run.status, run.json()["status"].as_str()), (3, Some("limit")));
    assert!(!run.json()["steps"].as_array().unwrap().is_empty());
}

#[test]
#[cfg(unix)]
fn ctrl_c_keeps_the_solutions_so_far() {
    use std::io::Read;
    use std::process::{Command, Stdio};
    let mut search = Command::new(env!("CARGO_BIN_EXE_sudolog"));
    let mut search = search
        .args(["search", "--all", &".".repeat(81)])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let (mut output, mut first, mut rest) = (search.stdout.take().unwrap(), [0; 82], String::new());
    output.read_exact(&mut first).unwrap();
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", search.id())])
            .status()
            .unwrap()
            .success()
    );
    output.read_to_string(&mut rest).unwrap();
    assert_eq!(search.wait().unwrap().code(), Some(3));
    assert!(rest.ends_with('\n') && rest.lines().all(|line| line.len() == 81));
}
