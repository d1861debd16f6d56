//! `prove --certificates`. A checker that is not ours runs in `.ci/certificates`.

use crate::common::{Folder, Run, sudolog};
use std::collections::HashSet;
use std::fs;
use std::path::Path;

const SINGLE: &str = "(x: Label) { exists v: Slot { x in v and forall y in v { candidate(y) -> y \
                      = x } } => value(x) }";

fn certify(folder: &Path, arguments: &[&str]) -> Run {
    let options = ["prove", "--format", "json", "--certificates", folder.to_str().unwrap()];
    sudolog(&[&options, arguments].concat())
}

/// The certificates of each rule, which must be just the files in the folder.
fn names(run: &Run, folder: &Path) -> Vec<Vec<String>> {
    let of_rule = |rule: &serde_json::Value| serde_json::from_value(rule["certificates"].clone());
    let json = run.json();
    let names: Vec<Vec<String>> =
        json["rules"].as_array().unwrap().iter().map(|rule| of_rule(rule).unwrap()).collect();
    let files: Vec<_> = (names.iter().flatten())
        .flat_map(|name| ["cnf", "drat"].map(|extension| format!("{name}.{extension}")))
        .collect();
    assert!(files.iter().all(|file| folder.join(file).is_file()), "{files:?}");
    assert_eq!(folder.read_dir().unwrap().count(), files.len());
    names
}

fn clauses(text: &str) -> Vec<Vec<i32>> {
    let clause = |line: &str| {
        let literals = line.strip_suffix('0').unwrap().split_whitespace();
        literals.map(|literal| literal.parse().unwrap()).collect()
    };
    text.lines().filter(|line| !line.starts_with(['c', 'p', 'd'])).map(clause).collect()
}

/// Whether unit propagation meets a conflict once the lemma is denied.
fn follows(known: &[Vec<i32>], lemma: &[i32]) -> bool {
    let mut denied: HashSet<i32> = lemma.iter().copied().collect();
    loop {
        let before = denied.len();
        for clause in known {
            let mut left = clause.iter().filter(|literal| !denied.contains(literal));
            let Some(&first) = left.next() else { return true };
            if left.all(|&other| other == first) {
                denied.insert(-first);
            }
        }
        if denied.len() == before {
            return false;
        }
    }
}

fn refutes(formula: &[Vec<i32>], proof: &[Vec<i32>]) -> bool {
    let all = [formula, proof].concat();
    proof.last().is_some_and(Vec::is_empty)
        && (formula.len()..all.len()).all(|next| follows(&all[..next], &all[next]))
}

#[test]
fn each_certificate_refutes_its_formula() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = &scratch.path().join("new/folder");
    let run = certify(folder, &["--only", "whip,xy-wing,unique-rectangle-1", "--blocks", "2x2"]);
    let names = names(&run, folder).concat();
    let expected = [
        "whip_1_whip-invariants",
        "whip_2_whip-invariants",
        "whip_3_whip-induction",
        "whip_4_whip-induction",
        "xy-wing_1_xy-wing-every-board",
        "unique-rectangle-1_1_unique-rectangle-1-this-board",
    ];
    assert_eq!(names, expected);
    let mut needs_lemmas = false;
    for name in names {
        let [cnf, drat] = ["cnf", "drat"]
            .map(|extension| fs::read_to_string(folder.join(format!("{name}.{extension}"))))
            .map(Result::unwrap);
        let (formula, lines) = (clauses(&cnf), cnf.lines().collect::<Vec<_>>());
        let variables = formula.iter().flatten().map(|literal| literal.abs()).max().unwrap();
        let rule = name.split('_').next().unwrap();
        assert!(lines[0].starts_with("c ") && lines[0].contains(&format!("`{rule}`")), "{name}");
        assert_eq!(lines[1], format!("p cnf {variables} {}", formula.len()));
        assert!(refutes(&formula, &clauses(&drat)), "{name}");
        needs_lemmas |= !refutes(&formula, &[Vec::new()]);
    }
    assert!(needs_lemmas);
}

#[test]
fn only_what_a_proof_rests_on_is_written() {
    let (scratch, sources) = (tempfile::tempdir().unwrap(), Folder::create());
    let rules = format!(
        "rule sound{SINGLE}
        rule half-sound(x: Label) {{
            value(x)
            target y: Label where linked(x, y) => not candidate(y)
            target z: Label where open(z) => not candidate(z)
        }}
        rule idle(x: Label) {{ value(x) and not candidate(x) => not candidate(x) }}
        rule over = zt-braid(sound)"
    );
    let run = certify(scratch.path(), &[&sources.file("a.rules", rules), "--unneeded"]);
    let expected: [&[&str]; 4] =
        [&["sound_1_sound-every-board"], &[], &[], &["over_1_sound-every-board"]];
    assert_eq!(names(&run, scratch.path()), expected);
    assert_eq!(run.status, 1);
}

#[test]
fn names_differ_even_where_case_and_length_are_lost() {
    let (scratch, sources) = (tempfile::tempdir().unwrap(), Folder::create());
    let long = "é".repeat(200);
    let rules = ["one", "oNe", &format!("{long}a"), &format!("{long}b")]
        .map(|name| format!("rule {name}{SINGLE}\n"));
    let run = certify(scratch.path(), &[&sources.file("a.rules", rules.concat())]);
    let names = names(&run, scratch.path()).concat();
    assert_eq!(names.iter().map(|name| name.to_lowercase()).collect::<HashSet<_>>().len(), 4);
}

#[test]
fn a_bad_folder_is_refused_and_left_as_it_is() {
    let folder = Folder::create();
    let file = folder.file("xy-wing_1_xy-wing-every-board.cnf", "mine");
    let file = Path::new(&file);
    for (path, reason) in [
        (file, "is not a folder"),
        (Path::new("-"), "is not a folder"),
        (file.parent().unwrap(), "is not empty"),
        (&file.join("below"), "cannot write"),
    ] {
        let run = certify(path, &["--only", "xy-wing"]);
        assert_eq!(run.status, 2);
        assert!((run.out + &run.err).contains(reason), "{path:?}");
    }
    assert_eq!(fs::read_to_string(file).unwrap(), "mine");
    assert_eq!(file.parent().unwrap().read_dir().unwrap().count(), 1);
}
