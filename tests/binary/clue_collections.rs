//! Files of many puzzles with clues: each must read as it does alone.

use crate::clues::f_puzzles;
use crate::common::{read, sudolog, sudolog_reading};
use serde_json::json;

const BLANK: &str = "................";

fn rated(collection: &str) -> Vec<Vec<String>> {
    let run = sudolog_reading(&["rate", "--quiet", "-"], collection.as_bytes());
    run.out.lines().map(|row| row.split('\t').map(str::to_owned).collect()).collect()
}

#[test]
fn rate_tells_puzzles_apart_and_its_rows_read_back() {
    let jigsaw = "1...............\nAAAA\nBBCC\nBBCC\nDDDD\nodd: r3c3\n".to_owned();
    let json = f_puzzles(json!({"killercage": [{"cells": ["R1C1", "R1C2"], "value": "3"}]})) + "\n";
    let gridless = "kind variant\nthermometer: r1c1..r1c9\n".to_owned();
    let files = ["killer", "kakuro", "variant"].map(|name| read(&format!("examples/{name}.txt")));
    for puzzle in files.into_iter().chain([jigsaw, json, gridless]) {
        let path = sudolog(&["solve", "--format", "json", &puzzle]).json();
        let rating =
            if path["status"] == "solved" { path["rating"].to_string() } else { "unsolved".into() };
        let rows = rated(&puzzle.repeat(2));
        assert!(rows.len() == 2 && rows[0] == rows[1] && rows[0][1] == rating, "{rows:?}");
        assert_eq!(sudolog(&["show", &rows[0][0]]).out, sudolog(&["show", &puzzle]).out);
        let again = [&rows[0][0], &rating, &rating].map(String::clone);
        assert_eq!(rated(&format!("{}\t{rating}\n", rows[0][0]).repeat(2)), [&again; 2]);
    }
}

#[test]
fn a_damaged_puzzle_spoils_none_beside_it() {
    let sound = "x./x.; run 3: r1c2 r2c2; greater: r1c2 r2c2\n";
    let rows = rated(&format!("{sound}see the forum; odd: r1c2\n{sound}"));
    assert_eq!([&rows[0][1], &rows[rows.len() - 1][1]], ["1", "1"], "{rows:?}");
    assert_eq!(rows[0], rows[rows.len() - 1]);
}

#[test]
fn a_later_puzzle_with_clues_changes_no_rating_of_a_plain_one() {
    let plain = sudolog(&["generate", "--rating", "5"]).out;
    let rows = rated(&format!("{plain}{BLANK}; odd: r1c1\n{plain}"));
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &*row[1])), ["5", "invalid", "5"]);
}

fn column(collection: &str, at: usize) -> Vec<String> {
    rated(collection).iter().map(|row| row.get(at).cloned().unwrap_or_default()).collect()
}

#[test]
fn each_clue_goes_to_its_own_puzzle() {
    let (a, b, grid) = ("odd: r1c1", "even: r2c2", "....\n....\n....\n....\n");
    for (collection, puzzles) in [
        (format!("{a}; {b}\tAnn\n{b}; {a}\tBob\n"), [format!("{a}; {b}"), format!("{b}; {a}")]),
        (format!("{BLANK}; {a}\tAnn\n{b}\n"), [a.into(), b.into()]),
        (
            format!("{grid}{a}\n\n# next\nkind killer\n{b}\n"),
            [a.into(), format!("kind killer; {b}")],
        ),
        (
            format!("{a}\nkind killer\n\n{b}\nkind killer\n"),
            [format!("kind killer; {a}"), format!("kind killer; {b}")],
        ),
        (format!("name,puzzle\nx,\"{grid}{a}\n\"\ny,\"{grid}{b}\"\n"), [a.into(), b.into()]),
        (format!("{a}\n{grid}\n{b}\n{grid}"), [a.into(), b.into()]),
        (format!("{grid}{a}\n\nanti-king\n{grid}{b}\n"), [a.into(), format!("anti-king; {b}")]),
        (format!("{grid}{a}\n\nanti-king\n\n{grid}{b}\n"), [format!("{a}; anti-king"), b.into()]),
        (format!("{BLANK}\t{a}\n{BLANK} {b}; {a}\n"), [a.into(), format!("{b}; {a}")]),
        (format!("name,puzzle,clues\nx,{BLANK},{a}\ny,{BLANK},\"{b}\"\n"), [a.into(), b.into()]),
        (
            json!([{"puzzle": BLANK, "clues": [a]}, {"puzzle": format!("{BLANK}; {b}")}])
                .to_string(),
            [a.into(), b.into()],
        ),
    ] {
        let rows = column(&collection, 0);
        let clues = rows.iter().map(|row| row.split_once("; ").map_or("", |own| own.1));
        assert_eq!(Vec::from_iter(clues), puzzles, "{collection}");
    }
}

#[test]
fn titles_and_line_numbers_stay_with_their_puzzles() {
    let puzzle = read("examples/variant.txt");
    assert_eq!(
        column(&format!("Monday\n{puzzle}\nThe next day\n{puzzle}"), 2),
        ["Monday", "The next day"]
    );
    let small = "....\n....\n....\n....\nodd: r1c1\n";
    let run = sudolog_reading(&["rate", "-"], format!("{small}{small}anti knight\n").as_bytes());
    assert!(run.err.contains("line 11 holds no puzzle"), "{}", run.err);
    let run = sudolog_reading(&["rate", "-"], "odd: r1c1; odd: r2c2\n".repeat(2).as_bytes());
    assert!(run.err.contains("lines 1 and 2 are read as one puzzle"), "{}", run.err);
}

#[test]
fn no_puzzle_is_rated_as_the_kind_of_another() {
    let [killer, kakuro] = ["killer", "kakuro"].map(|name| read(&format!("examples/{name}.txt")));
    let futoshiki = "12..21..........; kind futoshiki; greater: r3c1 r4c1\n".to_owned();
    let variant = format!("{BLANK}; odd: r1c1\n");
    let kinds = [(&killer, 0), (&variant, 0), (&kakuro, 1), (&futoshiki, 2)];
    for (first, board) in kinds {
        for (second, other_board) in kinds {
            let alone = |puzzle: &str| column(puzzle, 1).remove(0);
            let expected = if board == other_board { alone(second) } else { "invalid".to_owned() };
            assert_eq!(
                column(&format!("{first}{second}"), 1),
                [alone(first), expected],
                "{first}{second}"
            );
        }
    }
}

#[test]
fn every_format_of_the_results_reads_back() {
    let keys = json!({"killercage": [{"cells": ["R1C1", "R1C2"], "value": "3"}]});
    let link = format!(
        "https://f-puzzles.com/?load={}\t1234341221434321\n",
        lz_str::compress_to_base64(&f_puzzles(keys.clone()))
    );
    let list = format!("[{0},\n{0}]", f_puzzles(keys));
    let (killer, kakuro) = (read("examples/killer.txt"), read("examples/kakuro.txt"));
    let futoshiki = "4:0,0R,0,0,0,0,0,0,0,0,0,0,0,0,0,0,\n";
    for collection in
        [link.repeat(2), list, killer.repeat(2), kakuro.repeat(2), futoshiki.repeat(2)]
    {
        let expected = [0, 1].map(|at| column(&collection, at));
        assert!(expected[1].len() == 2 && expected[1][0] != "invalid", "{expected:?}");
        for format in ["text", "csv", "json"] {
            let rows =
                sudolog_reading(&["rate", "--format", format, "-"], collection.as_bytes()).out;
            assert_eq!([0, 1].map(|at| column(&rows, at)), expected, "{rows}");
        }
    }
}
