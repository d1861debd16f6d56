//! Puzzles in every format, as people save them, and as they get damaged.

use crate::common::{Folder, read, sudolog, sudolog_reading};
use crate::solving::easy;
use serde_json::Value;

pub fn state(options: &[&str], text: &[u8]) -> Value {
    let run = sudolog_reading(&[&["show", "--format", "json", "-"], options].concat(), text);
    assert_eq!(run.status, 0, "{}\n{}", String::from_utf8_lossy(text), run.err);
    run.json()
}

pub fn rows(puzzle: &str) -> Vec<String> {
    puzzle
        .as_bytes()
        .chunks(puzzle.len().isqrt())
        .map(|row| String::from_utf8_lossy(row).into_owned())
        .collect()
}

pub fn spread(puzzle: &str, gap: &str) -> Vec<String> {
    rows(puzzle)
        .iter()
        .map(|row| row.chars().map(String::from).collect::<Vec<_>>().join(gap))
        .collect()
}

pub fn barred(puzzle: &str) -> String {
    let rows: Vec<String> = rows(puzzle)
        .iter()
        .map(|row| format!("|{}|{}|{}|", &row[..3], &row[3..6], &row[6..]))
        .collect();
    let bands: Vec<String> = rows.chunks(3).map(|band| band.join("\n")).collect();
    format!("*-----------*\n{}\n*-----------*\n", bands.join("\n|---+---+---|\n"))
}

pub fn solo(puzzle: &str) -> String {
    let runs = puzzle.as_bytes().chunk_by(|a, b| *a == b'.' && *b == b'.');
    runs.map(|run| char::from(if run[0] == b'.' { b'a' + run.len() as u8 - 1 } else { run[0] }))
        .collect()
}

/// The easy puzzle in each format.
fn forms() -> Vec<String> {
    let (easy, zeros) = (easy(), easy().replace('.', "0"));
    let (marks, solution) =
        (sudolog(&["show", &easy]).out, sudolog(&["search", &easy]).out.trim().to_owned());
    let entries = state(&[], easy.as_bytes())["spaces"]["rc"].as_array().unwrap().clone();
    let entries = entries.iter().map(|entry| entry.as_str().unwrap());
    let sukaku = entries
        .flat_map(|cell| ('1'..='9').map(|digit| if cell.contains(digit) { digit } else { '.' }));
    let labelled = |names: &str| -> String {
        names
            .split(' ')
            .zip(spread(&easy, " "))
            .map(|(name, row)| format!("{name} | {row} |\n"))
            .collect()
    };
    vec![
        format!("{zeros} ED=7.1/1.2/1.2"),
        format!("0123456789ab {zeros}  2.5\n"),
        format!("3,0,17,2,{easy},name,9\n"),
        easy.replace('.', " "),
        easy.replace("...", "…"),
        easy.replace('.', "x"),
        format!("My puzzle\n\n{easy}\n"),
        format!("quizzes,solutions\n{zeros},{solution}\n"),
        format!("id;Solution;Puzzle\n;;\n\"7; b\";{solution};\"{easy}\"\n"),
        format!("{{\"solution\": \"{solution}\", \"board\": \"{easy}\"}}"),
        format!("#,solution,puzzle\n#1,{solution},{easy}\n"),
        format!("# {solution}\n#{solution}\n#12 {easy}\n"),
        format!("Puzzle,Grid,Rating\n1,{easy},3\n"),
        format!("name,puzzle,note\n\"two\nlines\",{easy},\"and\n\nmore\"\n"),
        rows(&easy).join(" "),
        marks.replace(" 1 ", " [color=red][b]1[/b][/color] "),
        format!("Grid 01\n{}\n", rows(&zeros).join("\n")),
        format!("#Asomeone\n#B01-02-2020\n{}\n", rows(&easy).join("\n")),
        format!("[Properties]\nLevel=2\n[Puzzle]\n{}\n[Colours]\n1 2\n", rows(&easy).join("\n")),
        format!("{}\nI0519\nE3456\n", barred(&easy)),
        format!("{}\n\n{marks}", barred(&easy)),
        barred(&easy.replace('.', " ")),
        barred(&easy.replace('.', "-")),
        format!("{}\n", spread(&easy, "\t").join("\n").replace('.', "")),
        format!(",,,,,,,,\n{}\n,,,,,,,,\n", spread(&easy, ",").join("\n").replace('.', "")),
        format!("{};\n", spread(&easy, ";").join(";\n").replace('.', "").replace('1', "1.0")),
        format!("1 2 3 4 5 6 7 8 9\n{}\n", spread(&easy, " ").join("\n")),
        format!("    1 2 3 4 5 6 7 8 9\n{}", labelled("1 2 3 4 5 6 7 8 9")),
        format!("    1 2 3 4 5 6 7 8 9\n{}Solver 2.2\n", labelled("A B C D E F G H J")),
        format!("c1 c2 c3 c4 c5 c6 c7 c8 c9\n{}", labelled("r1 r2 r3 r4 r5 r6 r7 r8 r9")),
        format!(":0000:x:{easy}:::"),
        format!("3x3:{}", solo(&easy)),
        solo(&easy),
        format!("[code]\n{}[/code]\n", marks.replace("| ", "|*")),
        marks.replace('\n', " ").replace(['+', '-'], ""),
        marks,
        sukaku.collect(),
    ]
}

#[test]
fn every_format_gives_the_same_state_and_rating() {
    let expected = state(&[], easy().as_bytes());
    for form in forms() {
        assert_eq!(state(&[], form.as_bytes())["spaces"], expected["spaces"], "{form}");
        let rated = sudolog_reading(&["rate", "--theory", "singles", "-"], form.as_bytes());
        assert_eq!(
            (rated.status, rated.ratings()),
            (0, vec!["0".to_owned()]),
            "{form}\n{}",
            rated.err
        );
    }
}

#[test]
fn saving_changes_nothing() {
    let utf_16 = |text: &str, order: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(order).collect::<Vec<u8>>()
    };
    let samples = [
        ("sudoku", read("examples/state.txt")),
        ("sudoku", format!("Größe 6\n{}", spread(read("examples/six.txt").trim(), " ").join("\n"))),
        ("jigsaw", read("examples/jigsaw.txt")),
        ("map", read("examples/south-america.txt")),
    ];
    for (kind, text) in samples {
        let (options, unbreakable) = (["--kind", kind], text.replace(' ', "\u{A0}"));
        let rating = |bytes: &[u8]| {
            sudolog_reading(&["rate", "--kind", kind, "--theory", "singles", "-"], bytes).ratings()
        };
        let expected = (state(&options, text.as_bytes()), rating(text.as_bytes()));
        assert!(expected.1.len() == 1 && expected.1[0] != "invalid", "{text}");
        for bytes in [
            format!("\u{FEFF}{}", text.replace('\n', " \r\n")).into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            utf_16(&format!("\u{FEFF}{text}"), u16::to_be_bytes),
            utf_16(&text, u16::to_le_bytes),
            unbreakable.chars().map(|character| character as u8).collect(),
            unbreakable.into_bytes(),
        ] {
            assert_eq!(
                (state(&options, &bytes), rating(&bytes)),
                expected,
                "{}",
                String::from_utf8_lossy(&bytes)
            );
        }
    }
}

#[test]
fn givens_are_told_from_placed_values() {
    let (easy, solution) = (easy(), sudolog(&["search", &easy()]).out);
    let blank = easy.find('.').unwrap();
    let with = |value: &str| {
        format!("{}{value}{}{}", &easy[..blank], &solution[blank..=blank], &easy[blank + 1..])
    };
    let expected = state(&[], format!(":0000:x:{}:::", with("+")).as_bytes());
    assert_eq!(
        expected["values"].as_array().unwrap().len(),
        expected["givens"].as_array().unwrap().len() + 1
    );
    let marks = sudolog(&["show", &format!(":0000:x:{}:::", with("+"))]).out;
    let entries = marks.split_whitespace().filter(|word| word.contains(char::is_numeric));
    let bracketed = entries.zip(easy.chars()).map(|(entry, given)| match entry.strip_prefix('+') {
        Some(value) => format!("*{value}* "),
        None if given != '.' => format!("<{entry}> "),
        None => format!("{entry} "),
    });
    for form in [
        format!("{}:", with("+")),
        format!("[Puzzle]\n{}\n[State]\n{}\n", rows(&easy).join("\n"), rows(&with("")).join("\n")),
        format!("{}\n{}\n{}", barred(&easy), barred(&with("")), marks.replace(" +", " ")),
        marks.replace(" +", " u"),
        bracketed.collect(),
    ] {
        assert_eq!(state(&[], form.as_bytes()), expected, "{form}");
    }
    let deleted =
        expected["candidates"].as_array().unwrap().iter().map(|label| label.as_str().unwrap());
    let deleted = deleted.map(|label| label.replace(['n', 'r', 'c'], "")).next_back().unwrap();
    let [short, long] = [format!("{easy}:{deleted}"), format!(":0000:x:{easy}:{deleted}::")]
        .map(|form| state(&[], form.as_bytes()));
    assert!(short == long && short != state(&[], easy.as_bytes()));
}

#[test]
fn a_printed_state_reads_back_the_same() {
    let lone = format!(":0000:x:{}:{} {}::", ".".repeat(81), "211 311 411 511 611 711 811 911", {
        let peers = (2..=9).flat_map(|index| [format!("11{index}"), format!("1{index}1")]);
        peers.chain(["122", "123", "132", "133"].map(String::from)).collect::<Vec<_>>().join(" ")
    });
    let hexadoku = format!("{:.<256}", "0123456789ABCDE");
    for (kind, puzzle, sign) in [
        ("sudoku", lone, "(1)"),
        ("sudoku", read("examples/hard.txt"), "| 3 "),
        ("sudoku", hexadoku, "| 0 "),
        ("sudoku", format!("{:.<256}", "PONA"), "| P "),
        ("jigsaw", read("examples/jigsaw.txt"), "AAB"),
        ("diagonal", read("examples/diagonal.txt"), "|"),
        ("map", "a = 1: b\nb = +2: c\nc = (3): d\nd = 1 2:".to_owned(), "b = +2"),
    ] {
        let printed = sudolog_reading(&["show", "--kind", kind, "-"], puzzle.as_bytes()).out;
        assert!(printed.contains(sign), "{printed}");
        assert_eq!(
            state(&["--kind", kind], printed.as_bytes()),
            state(&["--kind", kind], puzzle.as_bytes())
        );
    }
    let arguments = ["solve", "--theory", "singles", "examples/hard.txt"];
    let printed = sudolog(&arguments).out;
    let read_back = state(&[], &printed.as_bytes()[printed.find("+--").unwrap()..]);
    assert_eq!(
        read_back["candidates"],
        sudolog(&[&arguments[..], &["--format", "json"]].concat()).json()["candidates"]
    );
    assert_eq!(read_back["givens"], state(&[], read("examples/hard.txt").as_bytes())["givens"]);
}

#[test]
fn what_is_dropped_or_wrong_is_said() {
    let stale = read("examples/state.txt")
        .replacen("| 1  7", "| <1> <7>", 1)
        .replacen("| 23 56", "| 123 56", 1);
    assert!(
        sudolog_reading(&["show", "-"], stale.as_bytes())
            .err
            .contains("dropped: 1, the first in r1c4")
    );
    let twice = format!("{:.<81}", format!("{}5...5", ".".repeat(18)));
    assert!(sudolog(&["solve", &twice]).out.contains("two 5s in row 3"));
    let solution =
        |alphabet| sudolog(&["search", "--alphabet", alphabet, &format!("{:.<256}", "12A")]).out;
    assert!(solution("1-G").contains('G') && solution("0-F").contains('0'));
    assert_eq!(
        sudolog(&["search", "--alphabet", "0-F", &format!("{:-<256}", "12A")]).out,
        solution("0-F")
    );
    let mixed = format!("Title\n{0}\nno puzzle\n{0}\n", easy());
    let run = sudolog_reading(&["rate", "-"], mixed.as_bytes());
    assert!(run.ratings() == ["0", "invalid", "0"] && run.err.contains("line 1 holds no puzzle"));
}

#[test]
fn rule_files_may_be_saved_anyhow_and_use_symbols() {
    let rule = "/// Zwölf ☃\n@level(0) rule last(v: Slot, x ∈ v) {\n open(x) ∧ ¬∃ y ∈ v { y ≠ x ∧ \
                candidate(y) } ∧ ∀ y ∈ v { (value(y) → y = x) ↔ (true ∨ false) }\n ⇒ value(x)\n}\n";
    let (folder, crlf) = (Folder::create(), format!("\u{FEFF}{}", rule.replace('\n', "\r\n")));
    for bytes in
        [crlf.clone().into_bytes(), crlf.encode_utf16().flat_map(u16::to_le_bytes).collect()]
    {
        let run = sudolog(&[
            "solve",
            "--rules",
            &folder.file("last.rules", bytes),
            "--theory",
            "last",
            &easy(),
        ]);
        assert_eq!(run.status, 0, "{}", run.err);
    }
}

#[test]
fn a_damaged_puzzle_is_located() {
    let cases = [
        (easy().replacen('.', "?", 1), "`?` is not a cell"),
        (read("examples/hard.txt").replacen("| 3 . . |", "| 3 . |", 1), "this row has 8 cells"),
        (format!(":0000:x:{}:31::", easy()), "a deleted candidate is"),
        (format!("{0}\n{0}", easy()), "a second puzzle"),
        (String::new(), "there is no puzzle"),
        (easy()[1..].to_owned(), "this has 80 cells"),
        (format!("{},4", &easy()[1..]), "this has 80 cells"),
        (easy().replace('.', "o"), "`o` is not a cell"),
        (read("examples/state.txt").replacen("|\n", "| <- a pair\n", 1), "`<-` is not a cell"),
        (vec![rows(&easy()); 2].concat()[1..].join("\n"), "this grid has 8 rows"),
        (read("examples/jigsaw.txt"), "--kind jigsaw"),
        (format!("4.0E+80,{}", "123456789".repeat(9)), "a spreadsheet has turned this puzzle"),
        ("4,00571E+78".to_owned(), "a spreadsheet has turned this puzzle"),
        ("4".repeat(79), "dropped zeros"),
        (format!("{:.<256}", "12A"), "could be 1-G or 0-F"),
        (format!("{:.<256}", "AB"), "could be 1-G or A-P"),
        ("3x3:1b2zzz".to_owned(), "has 82 cells"),
        ("p edge 2 1\ne 1 2".to_owned(), "--kind map"),
    ];
    for (text, words) in cases {
        let run = sudolog_reading(&["solve", "-"], text.as_bytes());
        assert!(
            run.status == 2 && run.err.contains(words) && run.err.contains("standard input:"),
            "{}",
            run.err
        );
    }
}

#[test]
fn a_damaged_puzzle_spoils_neither_its_line_nor_its_neighbours() {
    let easy = easy();
    let rows: Vec<&str> = (0..9).map(|row| &easy[row * 9..][..9]).collect();
    let solution = sudolog(&["search", &easy]).out;
    let banded =
        rows.chunks(3).map(|band| band.join("\n")).collect::<Vec<_>>().join("\n---------\n");
    let input = format!("{},{solution}{}\n\n{banded}\n", &easy[1..], rows[..8].join("\n"));
    assert_eq!(
        sudolog_reading(&["rate", "-"], input.as_bytes()).ratings(),
        ["invalid", "invalid", "0"]
    );
    let stray_quote = format!("puzzle,note\n{easy},5\" tall\n{easy},\"open\n{},x\n", &easy[1..]);
    assert_eq!(
        sudolog_reading(&["rate", "-"], stray_quote.as_bytes()).ratings(),
        ["0", "0", "invalid"]
    );
}

#[test]
fn a_map_may_have_a_title_and_a_heading() {
    let regions = |text: &str| {
        sudolog_reading(&["colour", "--format", "json", "-"], text.as_bytes()).json()["regions"]
            .take()
    };
    for text in [
        "sep=;\nExported: May\nFrom;To\na;b\n;\n\"b\";c\n",
        "Three regions\na: b # by sea\nb: c\nc:\n",
        "```\na b\nb c\n```\n",
    ] {
        assert_eq!(regions(text), serde_json::json!(["a", "b", "c"]), "{text}");
    }
}
