//! Compares sudolog with published ratings and test cases.
//! Run it as `cargo test --release --test conformance -- DATA_FOLDER [PART]`.

mod classifications;
mod clues;
#[path = "../common/mod.rs"]
mod common;
mod frontier;
mod hodoku;
mod kinds;
mod machines;
#[path = "../common/mutants.rs"]
mod mutants;
mod paths;
mod proofs;
mod ratings;

use rayon::prelude::*;
use std::path::Path;
use std::process::ExitCode;

/// How one comparison came out.
pub struct Finding {
    name: String,
    cases: usize,
    differences: Vec<String>,
    allowed: usize,
}

/// Prints a finding in one piece, and returns whether it passes.
fn report(Finding { name, cases, differences, allowed }: Finding) -> bool {
    let is_ok = cases > 0 && differences.len() <= allowed;
    let shown = String::from_iter(differences.iter().take(12).map(|own| format!("\n    {own}")));
    println!(
        "test {name}: {} of {cases} agree, {allowed} may differ ... {}{shown}",
        cases - differences.len(),
        if is_ok { "ok" } else { "FAILED" }
    );
    is_ok
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let Some(data) = arguments.first().map(Path::new).filter(|data| data.join("cbg.tsv").exists())
    else {
        eprintln!("give the folder that holds cbg.tsv, theories.tsv and hodoku-reglib.txt");
        return ExitCode::from(2);
    };
    type Part = fn(&Path) -> Vec<Finding>;
    let parts: &[(&str, Part)] = &[
        ("cbg", ratings::collection),
        ("copies", ratings::copies),
        ("theories", ratings::families),
        ("hodoku", hodoku::cases),
        ("trials", ratings::trials),
        ("explainer", classifications::explainer),
        ("hardest", classifications::hardest),
        ("classifications", classifications::others),
        ("depth-2", ratings::path_of_depth_two),
        ("parallel", machines::gnu_parallel),
        ("portable", machines::old_processor),
        ("kinds", kinds::ratings),
        ("clues", clues::puzzles),
        ("graphs", kinds::graphs),
        ("paths", paths::sudorules),
        ("tridagons", frontier::tridagons),
        ("inventions", frontier::inventions),
        ("exocets", frontier::exocets),
        ("frontier-paths", frontier::paths),
        ("confluence", paths::confluence),
        ("proofs", proofs::library),
        ("mutants", proofs::counterexamples),
        ("properties", proofs::chain_properties),
    ];
    // Side by side, since several parts keep only one core busy.
    let chosen = parts.par_iter().with_max_len(1);
    let chosen = chosen.filter(|(name, _)| arguments.get(1).is_none_or(|only| only == name));
    let verdicts: Vec<bool> = chosen.flat_map_iter(|(_, part)| part(data)).map(report).collect();
    let passed = verdicts.iter().filter(|&&is_ok| is_ok).count();
    let failed = verdicts.len() - passed;
    println!(
        "test result: {}. {passed} passed; {failed} failed",
        if failed == 0 { "ok" } else { "FAILED" }
    );
    ExitCode::from(u8::from(failed > 0 || passed == 0))
}
