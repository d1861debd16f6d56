//! Holds what has been released fixed. Each folder of `tests/released/` has files that users could
//! have stored, and the options and JSON fields that they could have relied on. Never change one;
//! for a new release, copy the last and run this with `RECORD=its-name`.

use crate::common::{files_in, read, sudolog};
use serde_json::Value;
use std::collections::BTreeSet;

/// A line for each field at any depth, with its type.
fn shapes(path: &str, value: &Value, all: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(items) => {
            items.iter().for_each(|item| shapes(&format!("{path}[]"), item, all));
            "array"
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| shapes(&format!("{path}.{name}"), field, all));
            "object"
        }
    };
    all.insert(format!("{path}: {kind}"));
}

/// Runs each line of `commands.txt`, whose first word is the status and whose arguments are parted by ` | `.
fn surface(folder: &str) -> BTreeSet<String> {
    let mut all = BTreeSet::new();
    for line in read(&format!("{folder}/commands.txt")).replace("./", &format!("{folder}/")).lines()
    {
        let words: Vec<&str> = line.split(" | ").collect();
        let run = sudolog(&[&words[1..], &["--format", "json"]].concat());
        assert_eq!(run.status.to_string(), words[0], "{line}\n{}{}", run.out, run.err);
        run.out
            .lines()
            .for_each(|object| shapes(words[1], &serde_json::from_str(object).unwrap(), &mut all));
    }
    let help = sudolog(&["--help"]).out;
    for command in help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next())
    {
        let help = sudolog(&["help", command]).out;
        let options = help
            .lines()
            .filter(|line| line.trim_start().starts_with('-'))
            .flat_map(|line| line.split([' ', ',']).take(9));
        all.extend(
            options
                .filter(|word| word.len() > 1 && word.starts_with('-'))
                .map(|option| format!("{command} {option}")),
        );
    }
    all
}

#[test]
fn what_was_released_still_works() {
    for folder in files_in("tests/released", "") {
        let (found, file) = (surface(&folder), format!("{folder}/surface.txt"));
        if std::env::var("RECORD").is_ok_and(|name| folder.ends_with(&name)) {
            std::fs::write(&file, found.iter().flat_map(|line| [line, "\n"]).collect::<String>())
                .unwrap();
        }
        let promised = read(&file);
        let broken: Vec<&str> = promised.lines().filter(|line| !found.contains(*line)).collect();
        assert!(promised.lines().count() > 300 && broken.is_empty(), "{folder}: {broken:#?}");
    }
}

#[test]
fn the_library_loads_solves_matches_rates_and_proves() -> Result<(), sudolog::Error> {
    use sudolog::{Proof, Resolution, Rules, Status, Step, Verdict};
    let (state, hard) = (read("examples/state.txt"), read("examples/hard.txt"));
    let rules: Rules = Rules::loader().file("examples/x-wing.rules").load()?;
    let Step { rule, level, text, values, eliminations, .. } = rules.matches(&state)?.remove(0);
    assert_eq!(
        (&*rule, level, values, eliminations),
        ("my-x-wing", 2, vec![], vec!["n4r3c9".to_owned()])
    );
    let Resolution { status, rating, steps, solution, message, .. } = rules.solve(&state)?;
    assert!(
        status == Status::Solved
            && steps[0].text == text
            && solution.unwrap().len() == 81
            && message.ends_with(&rating.to_string())
    );

    let whips = Rules::loader().theory("W").kind("sudoku").assume_unique().budget(100);
    let rated = std::thread::scope(|threads| {
        let rules = whips.clone().load()?;
        threads
            .spawn(move || rules.rate(&[&hard, "nonsense", &format!("{:.<81}", "55")]))
            .join()
            .unwrap()
    })?;
    assert!(
        rated[0].clone()?.rating == 7
            && rated[1].is_err()
            && rated[2].clone()?.status == Status::Contradiction
    );
    assert_eq!(whips.max_level(1).load()?.solve(&state)?.status, Status::Stuck);

    let careless = Rules::loader()
        .text("careless.rules", &read("examples/unsound.rules"))
        .theory("careless-x-wing")
        .load()?;
    let Proof { rule, verdict, summary, counterexample, .. } = careless.prove()?.remove(0);
    assert!(
        verdict == Verdict::Refuted
            && summary.starts_with(&rule)
            && !careless.matches(&counterexample.unwrap())?.is_empty()
    );
    assert!(
        Rules::loader()
            .text("bad.rules", "rule")
            .load()
            .unwrap_err()
            .to_string()
            .contains("bad.rules:1")
    );
    Ok(())
}

#[test]
fn renamed_switches_keep_their_released_names() {
    let plan = |more: &[&str]| {
        let run = sudolog(&[&["plan", "braid[5]"], more].concat());
        assert_eq!(run.status, 0, "{}", run.err);
        run.out
    };
    for (released, now) in [("tally", "walks"), ("sieve", "rights-first")] {
        assert_eq!(plan(&["--without", released]), plan(&["--without", now]));
        assert_ne!(plan(&["--without", released]), plan(&[]));
    }
}
