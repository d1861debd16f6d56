//! Puzzles with clues: their formats, their messages, and the commands on them.

use crate::common::{Folder, read, sudolog, sudolog_reading};
use serde_json::{Value, json};

const BLANK: &str = "................";

fn solutions(puzzle: &str) -> u64 {
    let run = sudolog(&["search", "--count", "--format", "json", puzzle]);
    run.json()["count"].as_u64().unwrap_or_else(|| panic!("{}", run.err))
}

fn clues_shown(puzzle: &str) -> Vec<String> {
    let run = sudolog(&["show", puzzle]);
    assert_eq!(run.status, 0, "{}", run.err);
    run.out.lines().filter(|line| !line.starts_with(['+', '|'])).map(str::to_owned).collect()
}

pub fn f_puzzles(mut keys: Value) -> String {
    keys["size"] = json!(4);
    keys["grid"] = json!(vec![vec![json!({}); 4]; 4]);
    keys.to_string()
}

/// Of the 288 small Sudokus, each ordered pair of different numbers starts 24.
#[test]
fn a_clue_on_two_cells_keeps_the_grids_of_its_pairs() {
    for (clue, pairs) in [
        ("cage 5", 4),
        ("greater", 6),
        ("thermometer", 6),
        ("difference 1", 6),
        ("ratio 2", 4),
        ("five", 4),
        ("renban", 6),
        ("nabner", 6),
        ("whisper 3", 2),
        ("little-killer 3", 2),
        ("quadruple 1", 6),
        ("modular-line", 10),
    ] {
        assert_eq!(solutions(&format!("{BLANK}; {clue}: r1c1 r1c2")), 24 * pairs, "{clue}");
    }
}

#[test]
fn a_clue_on_a_row_keeps_the_grids_of_its_permutations() {
    for (clue, rows) in [
        ("sandwich 0", 12),
        ("sandwich 5", 4),
        ("skyscraper 1", 6),
        ("skyscraper 2", 11),
        ("x-sum 1", 6),
        ("x-sum 3", 2),
        ("zipper", 8),
        ("between-line", 4),
        ("double-arrow", 8),
        ("region-sum-line", 8),
        ("lockout-line 1", 12),
    ] {
        assert_eq!(solutions(&format!("{BLANK}; {clue}: r1c1..r1c4")), 12 * rows, "{clue}");
    }
}

#[test]
fn each_example_is_solved_by_a_valid_path_and_reads_back() {
    for file in ["examples/killer.txt", "examples/variant.txt", "examples/kakuro.txt"] {
        assert_eq!(solutions(file), 1, "{file}");
        let path = sudolog(&["solve", file]);
        assert_eq!(path.status, 0, "{file}");
        assert_eq!(sudolog_reading(&["verify", file, "-"], path.out.as_bytes()).status, 0);
        let shown = sudolog(&["show", file]).out;
        assert_eq!(sudolog_reading(&["show", "-"], shown.as_bytes()).out, shown);
        let saved = format!("\u{FEFF}{}", read(file).replace('\n', " \r\n"));
        assert_eq!(sudolog_reading(&["show", "-"], saved.as_bytes()).out, shown);
    }
}

#[test]
fn a_step_that_a_clue_does_not_give_is_invalid() {
    let verify =
        |step: &str| sudolog_reading(&["verify", "examples/killer.txt", "-"], step.as_bytes());
    assert_eq!(verify("cage-combinations: cage_r3c2 ==> r3c2≠1").status, 0);
    assert_eq!(verify("cage-combinations: cage_r3c2 ==> r3c2≠3").status, 1);
}

#[test]
fn a_bad_clue_gets_a_located_message() {
    for (clue, words) in [
        ("cage 5: r1c1 r1c5", "r1c5 is no cell of this board"),
        ("cage 9: r1c1 r1c2", "no numbers meet this clue"),
        ("cgae 5: r1c1 r1c2", "cage"),
        ("cage: r1c1 r1c2", "cage TOTAL: CELLS…"),
        ("thermometer: r1c1..r2c3", "a row, a column or a diagonal"),
        ("cage 99999999999: r1c1", "too large"),
    ] {
        let run =
            sudolog_reading(&["solve", "-"], format!("{BLANK}\neven: r4c4\n{clue}\n").as_bytes());
        assert!(
            run.status > 0 && run.err.contains(words) && run.err.contains(":3:"),
            "{}",
            run.err
        );
    }
}

#[test]
fn a_clue_without_cells_counts_and_reads_back() {
    for puzzle in [format!("{BLANK}; anti-knight"), format!("{BLANK}\nanti-knight\n")] {
        assert_eq!(solutions(&puzzle), 24);
        assert_eq!(solutions(&sudolog(&["show", &puzzle]).out), 24);
        assert_eq!(solutions(sudolog(&["generate", "--on", &puzzle]).out.trim()), 1);
    }
    assert_eq!(solutions(&format!("arrow\n{BLANK}\n")), 288);
}

#[test]
fn a_mistyped_clue_is_never_dropped() {
    for slip in [
        "thermometer: r3c1-r3c3",
        "thermometer: A1 A2",
        "r2c1 > r2c2",
        "7: r3c3 r3c4",
        "cage -3: r2c1",
        "cage 3:",
    ] {
        for puzzle in
            [format!("{BLANK}; odd: r1c1; {slip}"), format!("{BLANK}\nodd: r1c1\n{slip}\n")]
        {
            assert_eq!(sudolog(&["search", &puzzle]).status, 2, "{puzzle}");
        }
    }
    for puzzle in [format!("{BLANK}; odd: r1c1; anti knight"), format!("{BLANK}; cage 3:")] {
        assert_eq!(sudolog(&["search", &puzzle]).status, 2, "{puzzle}");
    }
}

#[test]
fn a_mistake_in_json_is_shown_at_its_key() {
    for (cell, total) in [("R1C2", "99"), ("R7C7", "3")] {
        let text = f_puzzles(json!({"killercage": [{"cells": ["R1C1", cell], "value": total}]}));
        let run = sudolog(&["solve", &text.replace("\"killercage", "\n\n \"killercage")]);
        assert!(run.status > 0 && run.err.contains(":3:2"), "{}", run.err);
    }
}

#[test]
fn a_board_with_black_squares_is_a_kakuro() {
    let unnamed = read("examples/kakuro.txt").replace("kind kakuro\n", "");
    assert_eq!(sudolog(&["show", &unnamed]).out, sudolog(&["show", "examples/kakuro.txt"]).out);
}

#[test]
fn generate_keeps_the_givens_that_a_puzzle_has() {
    for options in [&[][..], &["--symmetry", "rotational"]] {
        let made = sudolog(
            &[&["generate", "-n", "5", "--on", "1....2..........; odd: r3c1"], options].concat(),
        )
        .out;
        assert_eq!(made.lines().filter(|own| own.starts_with('1') && &own[5..6] == "2").count(), 5);
    }
    assert_ne!(sudolog(&["generate", "--on", "2...............; odd: r1c1"]).status, 0);
}

#[test]
fn rows_of_unequal_length_are_not_run_together() {
    let mut rows = vec![vec![0; 9]; 9];
    rows[0].pop();
    rows[1].push(5);
    let run = sudolog_reading(&["show", "-"], json!(rows).to_string().as_bytes());
    assert!(run.status == 2 && run.err.contains("differ in length"), "{}", run.err);
}

#[test]
fn a_kind_without_clues_refuses_them() {
    let run = sudolog(&["solve", "--kind", "sudoku", "examples/killer.txt"]);
    assert!(run.status == 2 && run.err.contains("--kind"), "{}", run.err);
}

#[test]
fn other_programs_puzzles_become_our_clues() {
    let keys = json!({
        "antiking": true,
        "killercage": [{"cells": ["R1C1", "R1C2"], "value": "5"}],
        "sandwichsum": [{"cell": "R0C2", "value": "0"}],
        "ratio": [{"cells": ["R4C1", "R4C2"]}],
    });
    let mut shown = clues_shown(&f_puzzles(keys));
    shown.sort();
    let expected =
        ["anti-king", "cage 5: r1c1 r1c2", "ratio 2: r4c1 r4c2", "sandwich 0: r1c2 r2c2 r3c2 r4c2"];
    assert_eq!(shown, expected);
    assert_eq!(
        clues_shown("4:0R,0,0,0,0,0,0,0U,0,0,0,0,0,0,0,2,"),
        ["kind futoshiki", "greater: r1c1 r1c2", "greater: r2c4 r1c4"]
    );
}

#[test]
fn json_reads_the_same_in_a_fence_and_with_other_spellings_of_numbers() {
    let json = f_puzzles(json!({"killercage": [{"cells": ["R1C1", "R1C2"], "value": 5}]}));
    for text in [
        format!("```json\n{json}\n```\n"),
        json.replace(":4", ":\"4\""),
        json.replace(":5", ":5.0"),
    ] {
        assert_eq!(clues_shown(&text), ["cage 5: r1c1 r1c2"]);
    }
}

#[test]
fn a_link_holds_what_its_json_does_unless_it_is_damaged_or_huge() {
    let json = f_puzzles(json!({"odd": [{"cell": "R1C1"}]}));
    let packed = lz_str::compress_to_base64(&json);
    for start in ["https://www.f-puzzles.com/?load=", "https://sudokupad.app/fpuzzles", ""] {
        // The keys of a real link come in the editor's order.
        let json = format!("{{\"size\":4,{}", &json[1..]);
        let link = format!("{start}{}", lz_str::compress_to_base64(&json));
        assert_eq!(clues_shown(&link), ["odd: r1c1"]);
    }
    let huge = lz_str::compress_to_base64(&format!("{{\"size\":4,{}", " ".repeat(3 << 20)));
    for (text, words) in [(&packed[..30], "link"), (&huge, "unpacks to more than 2 MiB")] {
        let link = format!("https://www.f-puzzles.com/?load={text}");
        let run = sudolog_reading(&["show", "-"], link.as_bytes());
        assert!(run.status == 2 && run.err.contains(words), "{}", run.err);
    }
}

#[test]
fn what_is_not_read_is_named() {
    let keys = json!({"ruleset": "Purple cells are prime.", "circle": [{"cells": ["R1C1"]}]});
    let warnings = sudolog(&["show", &f_puzzles(keys)]).err;
    assert!(warnings.contains("Purple cells") && warnings.contains("`circle`"), "{warnings}");

    let puzzle = f_puzzles(json!({"prime": [{"cell": "R1C1"}]}));
    let run = sudolog(&["show", &puzzle]);
    assert!(run.status == 2 && run.err.contains("`prime: r1c1`"), "{}", run.err);
    let folder = Folder::create();
    let rules = folder.file("prime.rules", "clue prime(a: Cell) { a.number in {2, 3} }");
    let run = sudolog(&["search", "--count", "--format", "json", "--rules", &rules, &puzzle]);
    assert_eq!(run.json()["count"], 144);
}

#[test]
fn a_long_sum_needs_no_list_of_its_combinations() {
    let run = sudolog(&["search", "little-killer 120: r1c1..r1c9 r2c1..r2c9 r3c1..r3c6"]);
    let digits = run.out.chars().take(24).map(|own| own.to_digit(10).unwrap());
    assert_eq!(digits.sum::<u32>(), 120);
}

#[test]
fn a_wrong_rule_about_a_clue_is_refuted() {
    let folder = Folder::create();
    let text = read("examples/product.rules").replace("n > k.total", "n >= k.total");
    let run = sudolog(&["prove", "--format", "json", &folder.file("wrong.rules", &text)]);
    let example = &run.json()["rules"][0]["counterexample"];
    assert!(example["state"].as_str().unwrap().contains("times 3: r1c1 r1c2"), "{}", run.out);
}

#[test]
fn the_other_commands_take_clues_and_sizes() {
    let hint = sudolog(&["hint", "--format", "json", "examples/killer.txt"]).json();
    assert_eq!(hint["step"]["rule"], "cage-combinations");
    let made = sudolog(&["generate", "-n", "3", "--on", &format!("{BLANK}; five: r1c1 r1c2")]).out;
    assert_eq!(Vec::from_iter(made.lines().map(solutions)), [1, 1, 1]);
    let rated = sudolog_reading(&["rate", "--kind", "variant", "-"], made.as_bytes());
    assert_eq!((rated.status, rated.ratings().len()), (0, 3));
    let six = sudolog(&["generate", "--kind", "latin", "--on", &".".repeat(36)]).out;
    assert_eq!(six.trim().len(), 36);
    let sample = ["--format", "json", "--puzzles", "examples/killer.txt"];
    let compared = sudolog(&[&["compare", "whip[1]", "whip[..2]"], &sample[..]].concat()).json();
    assert_eq!(compared["a"]["conclusions"], compared["a"]["subsumed"]);
    assert_eq!(sudolog(&[&["analyze", "singles"], &sample[..]].concat()).status, 0);
}

#[test]
fn the_manual_shows_the_picture_that_is_drawn() {
    let picture = sudolog(&["show", "--format", "svg", "examples/variant.txt"]).out;
    assert_eq!(picture, read("docs/images/variant.svg"));
}

#[test]
fn clues_that_share_a_spot_are_drawn_apart() {
    let clues =
        "sandwich 5: r1c2..r4c2; x-sum 10: r1c2..r4c2; cage 7: r3c3 r3c4; cage 6: r3c3 r4c3";
    let picture = sudolog(&["show", "--format", "svg", &format!("{BLANK}; {clues}")]).out;
    let texts = picture.split("<text class=\"clue-text").skip(1);
    let spots = std::collections::BTreeSet::from_iter(texts.map(|own| own.split('>').next()));
    assert_eq!(spots.len(), 4, "{picture}");
}
