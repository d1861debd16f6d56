//! `why` shows the instance, or what keeps it from being one.

use crate::common::{Folder, read, sudolog};
use serde_json::{Value, json};

fn why(arguments: &[&str]) -> (i32, Value) {
    let run = sudolog(&[&["why", "--format", "json"], arguments].concat());
    (run.status, run.json())
}

#[test]
fn a_conclusion_that_holds_gets_its_instance() {
    for rule in ["x-wing", "whip", "s-braid[..3]"] {
        let (status, answer) = why(&[rule, "examples/state.txt", "r3c9<>4"]);
        assert!(status == 0 && answer["step"]["eliminations"] == json!(["n4r3c9"]), "{answer}");
    }
    assert_eq!(why(&["x-wing", "examples/state.txt", "r3c0=4"]).0, 2);
    assert!(
        why(&["x-wing", "examples/state.txt", "r1c1!=4"]).1["message"]
            .as_str()
            .unwrap()
            .contains("already")
    );
}

#[test]
fn a_candidate_too_many_is_named_with_its_conjunct() {
    let folder = Folder::create();
    // A third 4 in row 5 spoils the x-wing.
    let spoilt = folder.file(
        "state",
        read("examples/state.txt")
            .replace("| 38 48 2 ", "| 348 48 2 ")
            .replace("| 4  56 8 ", "| 14 56 8 "),
    );
    let (status, answer) =
        why(&["--rules", "examples/x-wing.rules", "my-x-wing", &spoilt, "r3c9!=4"]);
    let [failing] = &answer["failing"].as_array().unwrap()[..] else { panic!("{answer}") };
    assert!(status == 1 && failing["text"].as_str().unwrap().starts_with("confined("), "{answer}");
    assert_eq!((&failing["extra"], &failing["missing"]), (&json!(["n4r5c4"]), &json!([])));
}

#[test]
fn a_wrong_conjunct_is_named() {
    let folder = Folder::create();
    let rules = folder.file(
        "wing.rules",
        read("examples/wing.rules").replace("    target", "    and a.row = b.row\n    target"),
    );
    let (status, answer) = why(&["--rules", &rules, "my-wing", "examples/wing.txt", "r1c3!=3"]);
    assert!(status == 1 && answer["failing"][0]["text"] == "a.row = b.row", "{answer}");
}

#[test]
fn a_chain_shows_how_far_it_gets() {
    let (status, answer) = why(&["whip[..3]", "examples/state.txt", "r7c7!=6"]);
    assert!(
        status == 1 && answer["chain"].as_str().unwrap().contains("r4c7{n6 n2} - r1c7{n2 n5}"),
        "{answer}"
    );
    assert_eq!(answer["failing"][0]["extra"], json!(["n6r1c5"]));
    let (_, answer) = why(&["whip[..3]", "examples/state.txt", "r7c7!=8"]);
    assert!(answer["note"].as_str().unwrap().contains("a solution with r7c7=8"), "{answer}");
}

#[test]
fn the_rule_is_suspected_as_well_as_the_state() {
    let folder = Folder::create();
    let wing = folder.file(
        "a.rules",
        read("examples/wing.rules").replace("    target", "    and sees(a, b)\n    target"),
    );
    let (_, answer) = why(&["--rules", &wing, "my-wing", "examples/wing.txt", "r1c3!=3"]);
    assert_eq!(answer["others"][0]["failing"].as_array().map(Vec::len), Some(1), "{answer}");
    let chain =
        folder.file("b.rules", read("examples/short-memory.rules").replace("x = r or ", ""));
    let (_, answer) = why(&["--rules", &chain, "short-memory[2]", "examples/state.txt", "r3c9!=4"]);
    assert!(answer["binding"]["r"].is_string(), "{answer}");
    let status = |options: &[&str]| {
        why(&[&["whip[..4]", "examples/hard.txt", "r3c1!=1"], options].concat()).0
    };
    assert_eq!([status(&[]), status(&["--after", "W[..3]"])], [1, 0]);
}
