//! `verify`

use crate::common::{sudolog, sudolog_reading};

const HARD: &str = "examples/hard.txt";
const STATE: &str = "examples/state.txt";

/// `valid`, or the line and the message.
fn verify(puzzle: &str, path: &str, options: &[&str]) -> String {
    let run = sudolog_reading(
        &[&["verify", "--format", "json", puzzle, "-"], options].concat(),
        path.as_bytes(),
    );
    let json = run.json();
    assert_eq!(run.status == 0, json["valid"] == true);
    match json["error"]["message"].as_str() {
        Some(message) => format!("{}: {message}", json["error"]["line"]),
        None if json["steps"] == 0 => "empty".to_owned(),
        None => if json["solved"] == true { "solved" } else { "valid" }.to_owned(),
    }
}

#[test]
fn our_own_paths_are_valid_in_text_and_json() {
    let ways: [&[&str]; 5] = [
        &[],
        &["--theory", "gB"],
        &["--as-braids"],
        &["--as-braids", "--theory", "S"],
        &["--as-braids", "--theory", "B[..2]"],
    ];
    for (options, format) in
        ways.iter().flat_map(|options| ["text", "json"].map(|format| (options, format)))
    {
        let path = sudolog(&[&["solve", HARD, "--format", format], *options].concat()).out;
        assert_eq!(verify(HARD, &path, &[]), "solved", "{options:?} {format}");
    }
}

#[test]
fn a_users_rules_are_checked_too() {
    let rules = ["--rules", "examples/x-wing.rules"];
    let path = sudolog(&[&["solve", STATE], &rules[..]].concat()).out;
    assert_eq!(verify(STATE, &path, &rules), "solved");
    assert!(verify(STATE, &path, &[]).starts_with("1: no rule is named `my-x-wing`"));
}

#[test]
fn the_notation_has_variants() {
    let variants = [
        "whip[2]: r2n4{c9 c5} - r5n4{c5 .} ==> r3c9≠4",
        "whip[2] r2n4{c9 c5} – r5n4{c5 .} => r3c9 <> 4",
        "> 12. [b]whip[2][/b]: r2n4{c9 c5} -\r\n  r5n4{c5 .}\r\n ==>\r\n r3c9≠n4",
        "z-chain-rn[2]: r2n4{c9 c5} - r5n4{c5 c9} ==> r3c9≠4\n    with z-candidates = n4r5c9",
        "whip[2]: r2n4{c9 c5} - r5n4{c5 . c9*} ==> r3c9≠4",
        "biv-chain-rn[2]: r2n4{c9 c5} - r5n4{c5 c9} ==> r3c9≠4",
        "nrc2-chain n4r2{c9 c5} - n4r5{c5 c9} ==> r3c9 ≠ 4",
        "nrczt3-chain: n4r2{c9 c5} - n4{r5c5 r6c6} - n4{r6c7 r5c9} ==> r3c9≠4",
        "hxy-rn2-chain: {c9 c5}r2n4 - {c5 c9}r5n4 ==> r3c9≠4",
        "X-Wing: n4{r5 r2}{c9 c5} ==> r3c9≠4 (and nothing else)",
    ];
    for path in variants {
        assert_eq!(verify(STATE, path, &[]), "valid", "{path}");
    }
    let path = sudolog(&["solve", STATE]).out;
    let steps: Vec<&str> = path.lines().collect();
    let hard = &steps[..=steps.iter().rposition(|line| line.contains('{')).unwrap()];
    assert_eq!(verify(STATE, &format!("{}; stte", hard.join("; ")), &[]), "solved");
    let early = verify(STATE, &format!("{}\nsingles to the end", hard[0]), &[]);
    assert!(early.starts_with("2: singles do not finish"));
}

#[test]
fn the_given_pattern_is_checked_and_no_other() {
    let wrong = [
        ("whip[2]: r2n4{c9 c5} - r6n4{c6 .} ==> r3c9≠4", "`linked(l, previous.r)` fails"),
        ("whip[3]: r2n4{c9 c5} - r5n4{c5 .} ==> r3c9≠4", "has length 2, not 3"),
        ("whip[2] ==> r3c9≠4", "has length 0"),
        ("x-wing ==> r3c9≠4", "gives no pattern"),
        ("x-wing: n4{r2 r6}{c5 c9} ==> r3c9≠4", "fails for"),
        ("x-wing: n4{r2 r5}{c5 c9} ==> r3c9≠4, r3c9≠5", "does not lead to r3c9≠5"),
        ("x-wing: n4{r2 r5}{c5 c9} ==> r1c1≠2", "changes nothing"),
        ("x-wing: n4{r2 r5}{c5 c9} ==> r3c9≠4, r0c9≠5", "cannot read"),
        ("x-wing: n4{r2 r5}{c5 c9} ==> r3c9≠4 (easy), r3c9≠5", "cannot read"),
        ("x-wing: n4{r2 r5}{c5 c9} -> r3c9<>4, -5r3c9", "cannot read"),
        ("x-wing: n4{r2 r5}{c5 c9 ==> r3c9≠4", "never closed"),
        ("x-wing: n4{r2 r5}{c5 c9} r3c9≠4", "no `==>`"),
        ("z-chain-rc[2]: r2n4{c9 c5} - r5n4{c5 .} ==> r3c9≠4", "rc space"),
        ("bug-plus-one ==> r3c9=5", "--assume-unique"),
        ("zt-braid[2]: r2n4{c9 c5} - r6n4{c6 .} ==> r3c9≠4", "nothing rules out"),
        ("zt-braid[2]: r2n4{c9 c5} - (absurd) ==> r2c9≠2", "no contradiction"),
        (
            "s-whip[3]: (whip[2]: r2n4{c9 c5} - r5n4{c5 .} ==> r3c9≠4) - r1c4{n2 .} ==> r1c5≠6",
            "not in this chain's theory",
        ),
        ("trial: at depth 1, it fails ==> r3c9≠4", "not a rule"),
        ("guess: not a deduction ==> r3c9=5", "not a rule"),
    ];
    for (step, reason) in wrong {
        let message = verify(STATE, &format!("A title\n\n{step}\n"), &[]);
        assert!(message.starts_with("3: ") && message.contains(reason), "{step}\n{message}");
    }
}

#[test]
fn the_fields_of_json_must_agree_with_the_text() {
    let mut path = sudolog(&["solve", "--format", "json", STATE]).json();
    path["steps"][1]["eliminations"][0] = "n5r3c9".into();
    let text = serde_json::to_string_pretty(&path).unwrap();
    let line = text
        .lines()
        .position(|line| line.contains(path["steps"][1]["text"].as_str().unwrap()))
        .unwrap()
        + 1;
    assert_eq!(
        verify(STATE, &text, &[]),
        format!("{line}: the step's `eliminations` are not those of its text")
    );
}
