//! Other sizes, and other kinds of puzzle.

use crate::common::{Folder, read, sudolog, sudolog_reading};

const VARIANTS: &str = "examples/windoku.rules";

/// A solved grid whose symbols stand in order, with every seventh cell blank.
fn puzzle(height: usize, width: usize, symbols: &str) -> Vec<String> {
    let side = height * width;
    let symbol = |cell: usize| {
        symbols.as_bytes()
            [(cell / side % height * width + cell / side / height + cell % side) % side]
            as char
    };
    (0..side * side)
        .map(|cell| {
            if (cell + cell / side).is_multiple_of(7) { '.' } else { symbol(cell) }.to_string()
        })
        .collect()
}

fn solution(text: &str, options: &[&str]) -> String {
    let run = sudolog_reading(
        &[&["solve", "--format", "json", "--theory", "singles", "-"], options].concat(),
        text.as_bytes(),
    );
    run.json()["solution"].as_str().unwrap_or(&run.out).to_owned()
}

#[test]
fn the_size_and_the_alphabet_come_from_the_input() {
    let (usual, letters, hexadecimal) =
        ("123456789ABCDEFGHIJKLMNOP", "ABCDEFGHIJKLMNOP", "0123456789ABCDEF");
    for (height, width, symbols) in [
        (2, 2, usual),
        (2, 3, usual),
        (3, 4, usual),
        (4, 4, letters),
        (4, 4, hexadecimal),
        (5, 5, usual),
    ] {
        let cells = puzzle(height, width, symbols);
        let solved = solution(&cells.concat(), &[]);
        assert!(
            solved.len() == cells.len()
                && solved
                    .chars()
                    .zip(&cells)
                    .all(|(own, cell)| cell == "." || *cell == own.to_string()),
            "{solved}"
        );
        let rows: Vec<String> = cells.chunks(height * width).map(|row| row.join(" ")).collect();
        assert_eq!(
            solution(&format!("A title\r\n{}", rows.join("\r\n").to_lowercase()), &[]),
            solved
        );
    }
    let cells = puzzle(4, 4, usual);
    let numbers: Vec<String> =
        cells.iter().map(|cell| u32::from_str_radix(cell, 17).unwrap_or(0).to_string()).collect();
    assert_eq!(
        solution(&numbers.chunks(16).map(|row| row.join(",") + "\n").collect::<String>(), &[]),
        solution(&cells.concat(), &[])
    );
    assert!(solution(&format!("A{}", ".".repeat(255)), &[]).contains("could be 1-G or A-P"));
    assert!(solution("..64.5....3.17...3...5......6..3...1", &[]).contains("`7` is none"));
    assert!(solution(&cells.concat()[1..], &[]).contains("255 cells"));
    assert_eq!(
        solution("1,2,,\n,4,,2\n2,,4,\n,,2,1", &[]),
        solution("[1,2,0,0]\n[0,4,0,2]\n[2,0,4,0]\n[0,0,2,1]", &[])
    );
    assert!(solution(&".".repeat(25), &[]).contains("--kind latin"));
}

#[test]
fn blocks_may_stand_upright() {
    let upright = puzzle(3, 2, "123456").concat();
    assert!(solution(&upright, &[]).contains("contradiction"));
    let shown = sudolog(&["show", "--blocks", "3x2", &upright]).out;
    assert_eq!(solution(&shown, &[]), solution(&upright, &["--blocks", "3x2"]));
    assert_eq!(solution(&shown, &[]).len(), 36);
}

#[test]
fn each_kind_is_solved_verified_and_read_back() {
    for kind in ["diagonal", "anti-knight", "jigsaw", "windoku"] {
        let (file, options) =
            (format!("examples/{kind}.txt"), ["--kind", kind, "--rules", VARIANTS]);
        let command = |words: &[&str], input: &str| {
            sudolog_reading(&[words, &options].concat(), input.as_bytes())
        };
        assert!(
            kind == "jigsaw" || sudolog(&["solve", &file]).out.contains("several solutions"),
            "{kind}"
        );
        for theory in ["default", "W", "B"] {
            let path = command(&["solve", "--theory", theory, &file], "").out;
            assert!(
                command(&["verify", &file, "-"], &path).out.ends_with("the puzzle is solved\n"),
                "{kind}, {theory}"
            );
        }
        let shown = command(&["show", &file], "").out;
        assert_eq!(command(&["show", "-"], &shown).out, shown);
        assert_eq!(command(&["search", "--count", &file], "").out, "1\n");
    }
}

#[test]
fn one_batch_may_hold_several_boards() {
    let batch = [
        read("examples/six.txt"),
        read("examples/easy.txt"),
        ".".repeat(25) + "\n",
        read("examples/six.txt"),
    ]
    .concat();
    assert_eq!(
        sudolog_reading(&["rate", "-"], batch.as_bytes()).ratings(),
        ["0", "0", "invalid", "0"]
    );
    let jigsaw = read("examples/jigsaw.txt").replace("\n\n", " ").replace('\n', "");
    let batch = format!("{jigsaw}\n{}", &jigsaw[..81]);
    let ratings = sudolog_reading(&["rate", "--kind", "jigsaw", "-"], batch.as_bytes()).ratings();
    assert!(ratings[0].parse::<u32>().is_ok() && ratings[1] == "invalid", "{ratings:?}");
}

#[test]
fn a_rule_that_needs_a_missing_sort_is_refused_by_name_and_left_out_of_theories() {
    let refused = sudolog(&["match", "--kind", "latin", "pointing", "examples/state.txt"]);
    assert!(refused.status == 2 && refused.err.contains("`pointing` needs the sort `Block`"));
    let query =
        sudolog(&["query", "--kind", "map", "candidate(n, r, c)", "examples/south-america.txt"]);
    assert!(query.status == 2 && query.err.contains("`Row` and `Column`"));
    assert_eq!(sudolog(&["query", "--kind", "map", "value(x)", "a = 2: b\n"]).out, "x = n2@a\n");
    let steps =
        sudolog(&["match", "--kind", "latin", "all", "--max-level", "2", "examples/state.txt"]).out;
    assert!(steps.contains("x-wing") && !steps.contains("block"));
}

#[test]
fn proofs_use_the_kinds_axioms_and_only_its_symmetries() {
    let folder = Folder::create();
    let rules = "
        @level(1) rule centre(v, w: Slot, x, y: Label) {
            v is extra and w is extra and v != w and x in v and x in w and y in v and y != x and \
                 open(y)
            => not candidate(y)
        }
        @level(1) rule lone(x, y: Label) {
            candidate(x) and forall z in rc(x.cell) { candidate(z) -> z = x } and linked(x, y) => \
                 not candidate(y)
        }";
    let verdicts = sudolog(&[
        "prove",
        "--format",
        "json",
        "--kind",
        "diagonal",
        &folder.file("a.rules", rules),
    ])
    .json();
    assert!(
        verdicts["rules"][0]["counterexample"]["step"]["text"].as_str().unwrap().contains("r5c5")
    );
    assert_eq!(verdicts["rules"][1]["scope"], "every board of the kind diagonal");
    let safe = sudolog(&["prove", "--kind", "map", "--only", "safe-colour"]).out;
    assert_eq!(safe, "safe-colour: proved for every board of the kind map, keeping one solution\n");
    assert_eq!(
        sudolog(&["prove", "--kind", "map", "--only", "safe-colour", "--no-assumptions"]).status,
        1
    );
    let careless = read("rules/colouring.rules")
        .replace("linked(x, y) and candidate(y)", "linked(x, y) and value(y)");
    let example =
        sudolog(&["prove", "--format", "json", "--kind", "map", &folder.file("b.rules", careless)])
            .json()["rules"][0]["counterexample"]
            .take();
    let test =
        folder.file("c.rules", format!("use \"b.rules\"\n{}", example["test"].as_str().unwrap()));
    assert!(sudolog(&["test", &test]).out.contains("reached, but must not be"));
}

#[test]
fn uniqueness_rules_stay_behind_where_they_fail() {
    let proof = sudolog(&[
        "prove",
        "--format",
        "json",
        "--kind",
        "diagonal",
        "--only",
        "unique-rectangle-1",
    ])
    .json();
    let example = &proof["rules"][0]["counterexample"];
    let matches = |kind| {
        sudolog(&[
            "match",
            "--assume-unique",
            "--kind",
            kind,
            "unique-rectangle-1",
            example["state"].as_str().unwrap(),
        ])
        .out
    };
    assert!(
        matches("sudoku")
            .contains(example["step"]["text"].as_str().unwrap().split(':').next().unwrap())
    );
    assert_eq!(matches("diagonal"), "");
    let step = example["step"]["text"].as_str().unwrap();
    assert_eq!(
        sudolog(&[
            "verify",
            "--assume-unique",
            "--kind",
            "diagonal",
            example["state"].as_str().unwrap(),
            step
        ])
        .status,
        1
    );
}

#[test]
fn a_declaration_that_fits_no_board_is_found_by_check() {
    let folder = Folder::create();
    let faults = [
        ("slot s(number) where 1 / (row - 1) = 1", "divides by zero"),
        ("slot s(row)", "more than 63 labels"),
        ("sort Block = 1", "must have the blocks"),
    ];
    for (axiom, reason) in faults {
        let run = sudolog(&[
            "check",
            &folder.file("a.rules", format!("kind odd extends sudoku {{ {axiom} }}")),
        ]);
        assert!(run.status == 1 && run.err.contains(reason), "{}", run.err);
    }
}

#[test]
fn a_condition_of_a_kind_reads_like_a_formula_of_a_rule() {
    let folder = Folder::create();
    let links = |condition: &str| {
        let text = format!("kind k extends latin {{ link x, y where {condition} }}");
        let (file, empty) = (folder.file("k.rules", text), ".".repeat(16));
        let run = sudolog(&["query", "--rules", &file, "--kind", "k", "linked(x, y)", &empty]);
        assert_eq!(run.status, 0, "{condition}: {}", run.err);
        run.out
    };
    let touching = links("abs(x.row - y.row) = 1 and abs(x.column - y.column) = 1");
    assert_ne!(touching, links("false"));
    for condition in [
        "abs\n(x.row - y.row) * abs // of the columns\n(x.column - y.column) = 1",
        "(x.row - y.row) * (x.row - y.row) = 1 and 1 + 2 * abs(x.column - y.column) - 2 - 1 = 0",
        "not (abs(x.row - y.row) = 1 -> abs(x.column - y.column) != 1)",
        "true <-> abs(x.row - y.row) * abs(x.column - y.column) = 1",
    ] {
        assert_eq!(links(condition), touching, "{condition}");
    }
}
