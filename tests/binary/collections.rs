//! `rate` on large collections: shards, resuming, the summary, CSV and the profile.

use crate::common::{Folder, read, sudolog, sudolog_reading};

const COLLECTION: &str = "examples/collection.txt";

fn rate(options: &[&str]) -> crate::common::Run {
    sudolog(&[&["rate", "--theory", "B"], options].concat())
}

#[test]
fn shards_share_out_every_entry_once() {
    let whole = rate(&[COLLECTION]).out;
    let shards = ["1/3", "2/3", "3/3"].map(|shard| rate(&["--shard", shard, COLLECTION]).out);
    let mut lines = shards.each_ref().map(|shard| shard.lines());
    let merged: Vec<&str> = (0..).map_while(|at| lines[at % 3].next()).collect();
    assert_eq!(merged, whole.lines().collect::<Vec<_>>());
    assert_eq!((merged.len(), rate(&["--shard", "0/3", COLLECTION]).status), (100, 2));
}

#[test]
fn a_file_cut_anywhere_is_resumed_without_loss_or_repetition() {
    let folder = Folder::create();
    let puzzles: Vec<String> =
        read(COLLECTION).lines().skip(1).take(6).map(|line| format!("{line} é, \"x\"\n")).collect();
    let input = folder.file(
        "in.txt",
        [&puzzles[..3].concat(), "123\n", &puzzles[0], &puzzles[3..].concat()].concat(),
    );
    for format in ["text", "json", "csv"] {
        let whole = rate(&["--format", format, &input]);
        let ends = whole.out.match_indices('\n').map(|(at, _)| at + 1).step_by(3);
        let in_character = whole.out.find('é').unwrap() + 1;
        for cut in
            [0, 5, in_character, whole.out.len() - 1, whole.out.len()].into_iter().chain(ends)
        {
            let output = folder.file(format, &whole.out.as_bytes()[..cut]);
            let run = rate(&["--format", format, "--resume", "--output", &output, &input]);
            assert_eq!(
                std::fs::read_to_string(&output).unwrap(),
                whole.out,
                "{format}, {cut}: {}",
                run.err
            );
            assert!(
                run.status == 1 && run.err.ends_with("8\n1 of 8 entries could not be read\n"),
                "{}",
                run.err
            );
        }
    }
}

#[test]
fn another_file_is_never_overwritten() {
    let folder = Folder::create();
    let results = rate(&[COLLECTION]).out;
    let others = [
        "notes".to_owned(),
        read(COLLECTION),
        results[results.find('\n').unwrap() + 1..].to_owned(),
        results.repeat(2),
    ];
    for (content, resume) in
        others.iter().map(|other| (other, "--resume")).chain([(&results, "--quiet")])
    {
        let output = folder.file("out", content);
        let run = rate(&[resume, "--output", &output, COLLECTION]);
        assert!(
            run.status == 2 && std::fs::read_to_string(&output).unwrap() == *content,
            "{}",
            run.err
        );
    }
}

#[test]
fn a_puzzle_out_of_time_does_not_hold_up_the_rest() {
    let input = [read("examples/harder.txt"), read("examples/easy.txt")].concat();
    let arguments = ["rate", "--theory", "singles,w-whip", "--time-limit", "0.2", "-"];
    assert_eq!(sudolog_reading(&arguments, input.as_bytes()).ratings(), ["limit", "0"]);
}

#[test]
fn no_label_becomes_a_formula_or_reaches_the_terminal_raw() {
    let easy = read("examples/easy.txt")[..81].to_owned();
    let labels = ["=1+1", "+1", "-1", "@SUM(A1)", "a;=2", "\"=3\"", "\u{1b}[2J", "\u{9b}2J"];
    let input: String = labels
        .iter()
        .map(|label| format!("{easy} {label}\n"))
        .chain(["=cmd|x\n".to_owned()])
        .collect();
    let [csv, text] = ["csv", "text"]
        .map(|format| sudolog_reading(&["rate", "--format", format, "-"], input.as_bytes()));
    let rows: Vec<_> =
        csv::Reader::from_reader(csv.out.as_bytes()).records().map(Result::unwrap).collect();
    assert_eq!((rows.len(), &rows[0][3]), (labels.len() + 1, "'=1+1"));
    for part in rows.iter().flatten().flat_map(|field| field.split(';')) {
        assert!(!part.trim_start_matches('"').starts_with(['=', '+', '-', '@']), "{part}");
    }
    assert!(![csv.out, csv.err, text.out, text.err].concat().contains(['\u{1b}', '\u{9b}']));
}

#[test]
fn the_profile_counts_the_steps_of_the_path() {
    let solved = sudolog(&["solve", "--profile", "--format", "json", "examples/hard.txt"]).json();
    let (rows, steps) =
        (solved["profile"].as_array().unwrap(), solved["steps"].as_array().unwrap());
    for row in rows {
        let count = steps.iter().filter(|step| step["rule"] == row["rule"]).count();
        assert!(row["steps"] == count && row["calls"].as_u64().unwrap() as usize >= count, "{row}");
    }
    assert_eq!(
        rows.iter().map(|row| row["steps"].as_u64().unwrap()).sum::<u64>(),
        steps.len() as u64
    );
    assert!(rate(&["--profile", COLLECTION]).err.contains("\nbraid[3] "));
}

#[test]
fn a_plan_points_at_the_line_that_costs_a_fast_path() {
    let folder = Folder::create();
    let hints = |demand: &str| {
        let text = format!(
            "chain c extends whip {{\n always {{ {demand} }}\n}}\nrule c[k in 1..](z: Label) {{ \
             open(z) and c[k](z) => not candidate(z) }}"
        );
        let plan = sudolog(&["plan", "--format", "json", &folder.file("c.rules", text)]).json();
        plan["rules"][0]["hints"]
            .as_array()
            .unwrap()
            .iter()
            .map(|hint| hint["line"].as_u64().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (hints("not v is bn"), hints("at-most 3 x in v { candidate(x) }")),
        (vec![], vec![2])
    );
    let plan = |text: String| sudolog(&["plan", &folder.file("m.rules", text)]).out;
    let forgetful = crate::common::read("examples/short-memory.rules");
    assert!(plan(forgetful.clone()).contains("a walk from slot to slot"));
    assert!(plan(forgetful.replace(" and candidate(l)", "")).contains("searched breadth first"));
    let careless = "chain c extends whip {
        predicate enters(v: Slot, l: Label) { l in v and linked(l, previous.r) }
    }
    rule c[k in 1..](z: Label) { open(z) and c[k](z) => not candidate(z) }";
    assert!(plan(careless.to_owned()).contains("`l in v and candidate(l)`"));
    let bracketed =
        "chain c extends whip { always { first or (v is rc <-> not previous.v is rc) } }
    rule c[k in 1..](z: Label) { open(z) and c[k](z) => not candidate(z) }";
    assert!(plan(bracketed.to_owned()).contains("`first or (v is rc <-> not previous.v is rc)`"));
    let odd_end = "chain c extends whip { end (crowd: Unit) { not exists a in crowd { open(a) } } }
    rule c[k in 1..](z: Label) { open(z) and c[k](z) => not candidate(z) }";
    assert!(plan(odd_end.to_owned()).contains("m.rules:1:29: `crowd`"));
    let broad = "@level(1) rule r(x, y: Label) {
        linked(x, y) and open(x)
        and exists cells: 3 of Cell {
            forall a, b in cells { a = b or candidate(x.number, a) and value(y.number, b) or sees(a, x.cell) and given(y.number, b) }
        }
        => not candidate(x)
    }";
    assert!(plan(broad.to_owned()).contains("m.rules:3:13: `exists cells"));
}
