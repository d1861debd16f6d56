//! The prover and `analyze` on the whole library. These need no data, but are too slow for `cargo test`.

use crate::Finding;
use crate::common::{Folder, files_in, sudolog};
use crate::mutants::mutants;
use rayon::prelude::*;
use serde_json::Value;
use std::path::Path;

/// The rules that plain Sudoku has no use for, each with the scope of its proof.
const OF_ONE_KIND: [(&str, &str); 9] = [
    ("hidden-single-elsewhere", "every board of the kind diagonal"),
    ("misfit", "every board of the kind variant"),
    ("cage-combinations", "every board of the kind killer"),
    ("clue-pointing", "every board of the kind killer"),
    ("thermometer-bounds", "this board (variant, 4×4, with its clue)"),
    ("arrow-bounds", "this board (variant, 4×4, with its clue)"),
    ("inequality-chain", "this board (futoshiki, 4×4, with its 2 clues)"),
    ("innies", "this board (killer, 4×4, with its clue)"),
    ("outies", "this board (killer, 4×4, with its 2 clues)"),
];

pub fn library(_: &Path) -> Vec<Finding> {
    let files = files_in("rules", ".rules");
    let files: Vec<&str> = files.iter().map(String::as_str).collect();
    let proofs = sudolog(&[&["prove", "--format", "json"], &files[..]].concat()).json();
    let proofs = proofs["rules"].as_array().unwrap();
    let falls_short = |proof: &&Value| {
        let (rule, scope) =
            (proof["rule"].as_str().unwrap(), proof["scope"].as_str().unwrap_or(""));
        let scope = scope.trim_end_matches(", over any lemmas that are proved");
        let deadly = [
            "unique-",
            "bug-",
            "avoidable-",
            "hidden-rectangle",
            "deadly-loop",
            "exchangeable-loop",
            "grave",
            "hidden-unique-",
        ];
        let scopes: &[&str] = match deadly.iter().any(|start| rule.starts_with(start)) {
            true => &["this board (9×9), assuming a unique solution"],
            false if let Some(own) = OF_ONE_KIND.iter().find(|own| own.0 == rule) => &[own.1],
            false => &["every board size", "every board size, every length"],
        };
        proof["verdict"] != "proved" || !proof["message"].is_null() || !scopes.contains(&scope)
    };
    let differences = proofs.iter().filter(falls_short).map(Value::to_string).collect();
    vec![Finding {
        name: "the library is proved in full".to_owned(),
        cases: proofs.len(),
        differences,
        allowed: 0,
    }]
}

pub fn counterexamples(_: &Path) -> Vec<Finding> {
    let folder = Folder::create();
    let replays = |(index, text): (usize, &String)| {
        let file = folder.file(&format!("{index}.rules"), text);
        let proof = sudolog(&["prove", "--format", "json", &file]).json()["rules"][0].clone();
        let example = Some(&proof["counterexample"]).filter(|example| !example.is_null())?;
        let [state, solution, wrong] =
            ["state", "solution", "wrong"].map(|field| example[field].as_str().unwrap());
        let matched = sudolog(&[
            "match",
            "--format",
            "json",
            "--rules",
            &file,
            example["step"]["rule"].as_str().unwrap(),
            state,
        ]);
        let candidates = sudolog(&["show", "--format", "json", state]).json();
        let holds = |label: &str| {
            ["candidates", "values"]
                .iter()
                .any(|list| candidates[list].as_array().unwrap().contains(&label.into()))
        };
        let labels: Vec<String> = solution
            .chars()
            .enumerate()
            .map(|(cell, digit)| format!("n{digit}r{}c{}", cell / 9 + 1, cell % 9 + 1))
            .collect();
        let sign = if labels.iter().any(|label| label == wrong) { '-' } else { '+' };
        let is_real = matched.conclusions().contains(&format!("{sign}{wrong}"))
            && labels.iter().all(|label| holds(label))
            && sudolog(&["search", solution]).status == 0;
        Some((!is_real).then(|| text.clone()))
    };
    let outcomes: Vec<Option<String>> =
        mutants().par_iter().enumerate().filter_map(replays).collect();
    let (cases, differences) = (outcomes.len(), outcomes.into_iter().flatten().collect());
    vec![Finding {
        name: "counter-examples to mutants replay".to_owned(),
        cases,
        differences,
        allowed: 0,
    }]
}

/// The table of `docs/studying.md`: reversible, left-extendable, composable.
const PROPERTIES: &[(&[&str], &str)] = &[
    (&["xy", "hxy-chain-rn"], "yes never yes"),
    (&["xyt", "hxyt-chain-cn"], "no never yes"),
    (&["xyz", "hxyz-chain-cn"], "yes never no"),
    (&["xyzt", "hxyzt-chain-cn"], "no never no"),
    (&["nrc", "bivalue-chain"], "yes yes yes"),
    (&["nrct", "nrcz", "nrczt"], "no yes yes"),
    (&["z-chain"], "weakly yes yes"),
    (&["whip", "braid"], "no weakly weakly"),
    (&["t-whip", "g-whip", "g-braid", "s-whip", "b-braid"], "no no no"),
];

pub fn chain_properties(_: &Path) -> Vec<Finding> {
    let types: Vec<_> = PROPERTIES
        .iter()
        .flat_map(|(names, expected)| names.iter().map(move |name| (*name, *expected)))
        .collect();
    let differs = |&(name, expected): &(&str, &str)| {
        // Enough puzzles to meet the rarest counter-example of each type.
        let count = match name {
            "b-braid" => "200",
            "whip" | "z-chain" | "nrc" | "bivalue-chain" => "40",
            _ if name.contains("xy") => "100",
            _ => "15",
        };
        let analysis = sudolog(&["analyze", "--format", "json", "--count", count, name]).json();
        let word = |index: usize| match (
            analysis["properties"][index]["answer"].as_str().unwrap(),
            &analysis["properties"][index]["tries"],
        ) {
            ("no-counterexample", tries) => {
                if tries == 0 {
                    "never"
                } else {
                    "yes"
                }
            }
            ("counterexample", _) => "no",
            (other, _) => other,
        };
        let found = [0, 2, 3].map(word).join(" ");
        (found != expected || word(1) != "by-construction").then(|| format!("{name}: {found}"))
    };
    let differences = types.iter().filter_map(differs).collect();
    vec![Finding {
        name: "properties of the chain types".to_owned(),
        cases: types.len(),
        differences,
        allowed: 0,
    }]
}
