//! Unsound rules get the same exact answers as sound ones, and no count rests on an unproved rule.

use crate::common::{Folder, read, sudolog};
use std::collections::BTreeSet;

const STATE: &str = "examples/state.txt";

/// What a list concludes, after making sure that the reference evaluator says the same.
fn conclusions(rules: &str, list: &str) -> usize {
    let arguments = ["match", "--format", "json", "--rules", rules, list, STATE];
    let [planned, reference] =
        [&[][..], &["--reference"]].map(|more| sudolog(&[&arguments[..], more].concat()));
    assert_eq!((planned.status, reference.status), (0, 0), "{}", planned.err);
    assert_eq!(planned.conclusions(), reference.conclusions(), "{list}");
    planned.conclusions().len()
}

#[test]
fn a_left_candidate_may_be_a_value_if_the_rule_allows_it() {
    assert_eq!(conclusions("tests/data/faults/not-open.rules", "t[1]"), 61);
    let folder = Folder::create();
    for slip in ["not candidate(x) or value(x)", "not candidate(x) or given(x)"] {
        let text = read("tests/data/faults/not-open.rules")
            .replace("{ not open(x)", &format!("{{ {slip}"));
        assert_eq!(conclusions(&folder.file("a.rules", text), "t[1]"), 61);
    }
}

#[test]
fn the_safety_net_and_a_generated_test_both_catch_such_a_rule() {
    let file = "tests/data/faults/not-open.rules";
    let solved = sudolog(&["solve", "--rules", file, "--theory", "singles,t", "examples/hard.txt"]);
    assert!(format!("{}{}", solved.out, solved.err).contains("`t` is unsound"));
    let (folder, test) = (Folder::create(), sudolog(&["prove", "--as-test", file]).out);
    let tested = sudolog(&["test", &folder.file("a.rules", read(file) + &test)]);
    assert!(tested.out.ends_with("0 passed, 1 failed\n"), "{}", tested.out);
}

#[test]
fn a_first_step_may_cost_more_than_any_other() {
    let all = sudolog(&[
        "match",
        "--format",
        "json",
        "--rules",
        "tests/data/shapes.rules",
        "dear-start[..4]",
        STATE,
    ]);
    let alone = sudolog(&[
        "match",
        "--format",
        "json",
        "--rules",
        "tests/data/shapes.rules",
        "dear-start[4]",
        STATE,
    ]);
    assert!(!alone.conclusions().is_empty() && all.conclusions() == alone.conclusions());
}

/// What a rule of `shapes.rules` concludes, after making sure that the general search agrees.
fn by_walk(list: &str, marks: [&str; 6]) -> BTreeSet<String> {
    let state = marks.join("\n");
    let arguments =
        ["match", "--format", "json", "--rules", "tests/data/shapes.rules", list, &state];
    let [walk, general] =
        [&[][..], &["--without", "walks"]].map(|more| sudolog(&[&arguments[..], more].concat()));
    assert!(walk.conclusions() == general.conclusions() && !walk.conclusions().is_empty());
    walk.conclusions()
}

#[test]
fn a_target_is_no_step_of_its_own_chain() {
    let marks = [
        "23456 123456 12346 1456 12356 125",
        "2345 13456 123456 1246 123456 12456",
        "13456 3456 2356 146 456 1345",
        "34 123456 2356 123456 12346 12345",
        "56 246 12356 12345 3456 12345",
        "1256 1235 23456 1234 35 12",
    ];
    assert!(!by_walk("timid[2]", marks).contains("-n6r1c4"));
}

#[test]
fn a_chain_of_groups_may_pass_a_slot_that_other_steps_would_empty() {
    let marks = [
        "34 12356 1256 46 12346 1245",
        "23456 2345 145 123 35 1236",
        "123 1345 1234 123456 123456 134",
        "246 46 1236 1235 1235 12",
        "123456 246 15 1346 1456 246",
        "13456 1345 123456 123456 125 123",
    ];
    assert!(by_walk("choosy[4]", marks).contains("-n3r4c5"));
}

#[test]
fn the_net_blames_a_rule_that_destroys_all_of_several_solutions() {
    let folder = Folder::create();
    let rules = folder.file(
        "a.rules",
        "@level(1) rule any(x: Label) { open(x) target y in rc(x.cell) => not candidate(y) }",
    );
    let run = sudolog(&["solve", "--format", "json", "--rules", &rules, "1.........2....."]).json();
    assert_eq!(run["unsound"]["rule"], "any");
    assert!(run["message"].as_str().unwrap().contains("A solution of the puzzle has"));
}

#[test]
fn each_conclusion_is_printed_with_a_chain_that_supports_it() {
    for (rules, list) in [
        ("tests/data/faults/where-chain.rules", "w"),
        ("tests/data/shapes.rules", "each-target[..4]"),
    ] {
        let steps = sudolog(&["match", "--rules", rules, list, STATE]).out;
        assert!(steps.lines().count() > 3, "{steps}");
        for step in steps.lines().take(12) {
            let verified = sudolog(&["verify", "--rules", rules, STATE, step]);
            assert_eq!(verified.status, 0, "{step}\n{}{}", verified.out, verified.err);
        }
    }
    let [own, whips] = ["w", "whip[2..5]"].map(|list| {
        sudolog(&[
            "match",
            "--format",
            "json",
            "--rules",
            "tests/data/faults/where-chain.rules",
            list,
            STATE,
        ])
    });
    assert_eq!(own.conclusions(), whips.conclusions());
}

#[test]
fn a_count_is_exact_whatever_the_theory() {
    let map = ["--kind", "map", "tests/data/faults/three-regions.txt"];
    let run =
        sudolog(&[&["search", "--count", "--theory", "singles,safe-colour"], &map[..]].concat());
    assert!(run.out == "12\n" && run.err.contains("without `safe-colour`"), "{}", run.err);

    let empty = ".".repeat(16);
    for options in [
        &["--theory", "default", "--max-level", "4", "--assume-unique"][..],
        &["--theory", "singles,careless-x-wing", "--rules", "examples/unsound.rules"],
    ] {
        let run = sudolog(&[&["search", "--count", &empty], options].concat());
        assert!(run.out == "288\n" && run.err.contains("not proved"), "{}{}", run.out, run.err);
    }
    let sound = sudolog(&["search", "--count", "--theory", "S,whip", &empty]);
    assert!(sound.out == "288\n" && !sound.err.contains("warning"), "{}", sound.err);
}

#[test]
fn an_unsound_rule_cannot_raise_the_number_of_colours() {
    let folder = Folder::create();
    let text = "@level(0) rule never(x: Label) { open(x) => not candidate(x) }";
    let ring = folder.file("ring.txt", "A: B\nB: C\nC: D\nD: E\nE: A\n");
    let rules = folder.file("a.rules", text);
    let run =
        sudolog(&["colour", "--format", "json", "--rules", &rules, "--theory", "never", &ring]);
    assert!(run.json()["colours"] == 3 && run.err.contains("without `never`"), "{}", run.err);
}

#[test]
fn a_theory_that_discards_solutions_is_not_taken_for_confluent() {
    let folder = Folder::create();
    let text = "@confluent theory plain { singles }
        @confluent theory safe { singles, safe-colour }
        @confluent theory unique { singles, unique-rectangle-1 }";
    let rules = folder.file("a.rules", text);
    let is_doubted = |options: &[&str]| {
        let command = ["rate", "--classify", "te-depth", "--rules", &rules, "examples/easy.txt"];
        sudolog(&[&command, options].concat()).err.contains("may discard solutions")
    };
    assert!(!is_doubted(&["--theory", "plain"]));
    assert!(is_doubted(&["--theory", "safe"]));
    assert!(is_doubted(&["--theory", "unique", "--assume-unique"]));
}
