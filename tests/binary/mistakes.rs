//! Each file in `tests/mistakes/` must fail `check`; its messages are a snapshot.

use crate::common::{Folder, files_in, read, sudolog};
use std::collections::BTreeSet;

#[test]
fn messages_are_as_reviewed() {
    for file in files_in("tests/mistakes", ".rules") {
        let run = sudolog(&["check", &file]);
        assert_eq!(run.status, 1, "{file}");
        let name = file.trim_start_matches("tests/mistakes/").trim_end_matches(".rules");
        insta::with_settings!({ snapshot_path => "../mistakes", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, format!("{}\n{}{}", read(&file), run.err, run.out));
        });
    }
}

#[test]
fn every_code_of_the_language_is_reported_and_documented() {
    let files = files_in("tests/mistakes", ".rules");
    let json = sudolog(
        &[
            &["check", "--format", "json"],
            &files.iter().map(String::as_str).collect::<Vec<_>>()[..],
        ]
        .concat(),
    )
    .json();
    let codes: BTreeSet<&str> = json["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| one["code"].as_str().unwrap())
        .collect();
    let required = "syntax or-in-action constant-in-action constant-in-condition bad-action \
                    unbound-action-variable sort-mismatch unknown-name wrong-arity duplicate-name \
                    negative-recursion bad-recursion bad-lemma bad-invariant bad-count overflow \
                    misplaced-chain recursive-predicate import-cycle unused-variable unused-predicate";
    assert_eq!(
        required.split(' ').filter(|code| !codes.contains(code)).collect::<Vec<_>>(),
        [""; 0]
    );
    let manual = read("docs/errors.md");
    assert_eq!(codes.iter().filter(|code| !manual.contains(&format!("`{code}`"))).count(), 0);
}

#[test]
fn a_diagnostic_points_at_the_or() {
    let json = sudolog(&["check", "--format", "json", "tests/mistakes/actions.rules"]).json();
    let first = &json["diagnostics"][0];
    assert_eq!(
        (first["code"].as_str(), first["severity"].as_str()),
        (Some("or-in-action"), Some("error"))
    );
    assert_eq!((first["line"].as_u64(), first["column"].as_u64()), (Some(2), Some(53)));
}

#[test]
fn no_damage_to_a_rule_file_crashes_the_checker() {
    let text = read("examples/short-memory.rules")
        + &read("examples/x-wing.rules")
        + &read("examples/inventions.rules")
        + &read("rules/loops.rules");
    let words: Vec<&str> = text
        .split_inclusive([' ', '(', ')', ',', '.', '{', '['])
        .filter(|word| *word != " ")
        .collect();
    let folder = Folder::create();
    let damaged = |at: usize| {
        let replacement = if at.is_multiple_of(3) { "" } else { words[at * 7 % words.len()] };
        folder.file(
            &format!("{at}.rules"),
            [&words[..at], &[replacement], &words[at + 1..]].concat().concat(),
        )
    };
    let files: Vec<String> = (0..words.len()).step_by(2).map(damaged).collect();
    let refused = files.chunks(4).filter(|files| {
        sudolog(&[&["check"], &files.iter().map(String::as_str).collect::<Vec<_>>()[..]].concat())
            .status
            == 1
    });
    assert!(refused.count() > files.len() / 8);
}
