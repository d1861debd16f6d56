//! `invent`, `compare --prove`, and the proof of stability in `analyze`.

use crate::common::{Folder, read, sudolog, sudolog_reading};
use serde_json::Value;

fn invent(arguments: &[&str]) -> (i32, Value) {
    let run = sudolog(&[&["invent", "--format", "json"], arguments].concat());
    (run.status, run.json())
}

/// The file must be formatted, pass its tests, and be proved, all without a warning.
fn assert_ready(text: &str, options: &[&str]) {
    let folder = Folder::create();
    let file = folder.file("invention.rules", text);
    for command in [&["fmt", "--check"][..], &["check"], &["test"], &[&["prove"], options].concat()]
    {
        let run = sudolog(&[command, &[&file]].concat());
        assert_eq!((run.status, &*run.err), (0, ""), "{command:?}: {}\n{text}", run.out);
    }
}

#[test]
fn it_finds_the_known_techniques_and_names_them() {
    for (known, slots) in [("naked-pairs", 2), ("x-wing", 2), ("xy-wing", 3)] {
        let theory = format!("basics,{known}");
        let made = sudolog(&["generate", "-n", "4", "--theory", &theory, "--requires", known]).out;
        let finds = made.lines().map(|puzzle| {
            let puzzle = &puzzle[..81];
            let stuck = sudolog(&["solve", "--theory", "basics", puzzle]).out;
            let state = String::from_iter(
                stuck.split_inclusive('\n').filter(|own| own.starts_with(['+', '|'])),
            );
            let step = sudolog_reading(&["match", known, "-"], state.as_bytes()).out;
            let conclusion = step.split("==> ").nth(1).unwrap().split([',', '\n']).next().unwrap();
            let (status, answer) = invent(&["--theory", "basics", puzzle, conclusion]);
            assert_eq!((status, &answer["rules"][0]["conclusion"]), (0, &conclusion.into()));
            assert_ready(answer["text"].as_str().unwrap(), &[]);
            answer["rules"][0].clone()
        });
        // Another reason for the same conclusion may be smaller.
        let find = finds.into_iter().find(|own| own["known"] == known).expect(known);
        assert_eq!((&find["relation"], &find["slots"]), (&"equals".into(), &slots.into()));
    }
}

#[test]
fn it_prefers_a_lemma_to_a_long_chain() {
    let (_, answer) = invent(&["--theory", "basics", "examples/state.txt", "r2c9=4"]);
    let text = answer["text"].as_str().unwrap();
    assert!(text.contains("\nlemma ") && text.contains("=> value(z)"), "{answer}");
    assert_ready(text, &[]);
}

#[test]
fn it_invents_for_other_kinds() {
    for (puzzle, options) in
        [("examples/diagonal.txt", &["--kind", "diagonal"][..]), ("examples/killer.txt", &[])]
    {
        let (status, answer) = invent(&[&["--theory", "singles", puzzle], options].concat());
        assert_eq!(status, 0, "{answer}");
        assert_ready(answer["text"].as_str().unwrap(), options);
    }
}

#[test]
fn where_no_rule_can_be_had_there_is_a_message() {
    let clash = format!("11{}", ".".repeat(79));
    for (arguments, exit, status) in [
        (&[&*clash][..], 1, "contradiction"),
        (&["examples/two-solutions.txt"], 1, "ambiguous"),
        (&["examples/easy.txt"], 1, "solved"),
        (&["--theory", "basics", "examples/state.txt", "r2c9!=4"], 1, "contradiction"),
        (&["--theory", "basics", "examples/state.txt", "r1c1=1"], 1, "solved"),
        (
            &["--theory", "SW", "--max-level", "8", "--budget", "20", "examples/harder.txt"],
            3,
            "limit",
        ),
        (&["--puzzles", "examples/easy.txt"], 1, "solved"),
        (
            &["--theory", "S", "--time-limit", "0.000001", "--puzzles", "examples/collection.txt"],
            3,
            "limit",
        ),
    ] {
        let (own, answer) = invent(arguments);
        assert_eq!(
            (own, &answer["status"], &answer["text"]),
            (exit, &status.into(), &"".into()),
            "{arguments:?}"
        );
        let run = sudolog(&[&["invent"], arguments].concat());
        assert!(
            run.out.is_empty() && run.err.contains(answer["message"].as_str().unwrap()),
            "{}",
            run.err
        );
    }
}

#[test]
fn mining_is_the_same_on_any_threads_and_its_figures_are_true() {
    let folder = Folder::create();
    let puzzles = folder.file(
        "some.txt",
        String::from_iter(read("examples/collection.txt").split_inclusive('\n').take(45)),
    );
    let mine =
        |jobs| invent(&["--theory", "S", "--puzzles", &puzzles, "--count", "2", "--jobs", jobs]);
    let (status, answer) = mine("2");
    assert_eq!((status, &answer), (0, &mine("1").1));
    assert_eq!(answer["rules"].as_array().unwrap().len(), 2);
    let text = answer["text"].as_str().unwrap();
    assert_ready(text, &[]);

    let file = folder.file("mined.rules", text);
    let solved = |theory| {
        let ratings = sudolog(&["rate", "--rules", &file, "--theory", theory, &puzzles]).ratings();
        ratings.iter().filter(|own| *own != "unsolved").count() as u64
    };
    let of_mined: u64 = text.lines().next().unwrap().rsplit(' ').nth(2).unwrap().parse().unwrap();
    assert_eq!(
        solved("S,invented") - solved("S"),
        of_mined + answer["held_out"]["solved"].as_u64().unwrap()
    );
}

#[test]
fn subsumption_is_proved_or_shown_to_fail_in_a_state_that_match_reads() {
    let compare = |a, b| {
        let run = sudolog(&["compare", "--prove", "--format", "json", a, b]);
        (run.status, run.json())
    };
    let (status, answer) = compare("bivalue-chain[..4]", "whip[..4]");
    assert_eq!(
        (status, &answer["subsumed"], &answer["scope"]),
        (0, &true.into(), &"every board size".into())
    );

    let (status, answer) = compare("jellyfish", "whip[..4]");
    assert_eq!((status, &answer["subsumed"]), (1, &false.into()));
    let text = sudolog(&["compare", "--prove", "jellyfish", "whip[..4]"]).out;
    for state in [answer["state"].as_str().unwrap(), &text] {
        let steps = |list| sudolog_reading(&["match", list, "-"], state.as_bytes()).out;
        assert!(steps("jellyfish").contains(answer["conclusion"].as_str().unwrap()));
        assert_eq!(steps("whip[..4]"), "");
    }

    assert_eq!(compare("bivalue-chain[..4]", "whip[..3]").1["subsumed"], false);
    assert_eq!(compare("xy-wing", "whip").1["max_level"], 6);
    assert_eq!(compare("tridagon", "singles").0, 2);
    // A zt-whip has no flat form, so no proof can be had.
    let (status, answer) = compare("whip[1]", "s-whip[..2]");
    assert_eq!((status, &answer["subsumed"]), (3, &Value::Null));
    assert!(answer["message"].as_str().unwrap().contains("no flat form"));
}

#[test]
fn analyze_proves_stability_or_says_that_it_sampled() {
    let stable = |theory| {
        sudolog(&["analyze", "--format", "json", "-n", "3", "--theory", theory]).json()["properties"][2].clone()
    };
    assert_eq!(stable("basics")["answer"], "proved");
    let unproved = stable("singles,swordfish");
    assert_eq!(unproved["answer"], "untested");
    assert!(unproved["message"].as_str().unwrap().contains("only sampled"));
}
