//! Measures speed and memory; `docs/performance.md` holds the results.
//! Run it as `cargo bench --bench speed -- DATA_FOLDER [SHC.jar] [--baseline=PROGRAM]
//! [--singles-peer=PROGRAM] [PART…]`, on Linux with GNU time.

#[path = "../../tests/common/copies.rs"]
mod copies;
mod limits;
mod maps;
mod measure;
#[path = "../../tests/common/mutants.rs"]
mod mutants;
#[path = "../../tests/common/oversized.rs"]
mod oversized;
mod peers;
#[path = "../../tests/common/planar.rs"]
mod planar;
mod proofs;
mod rules;
mod scaling;
mod start;

use measure::Inputs;

type Part = (&'static str, fn(&Inputs));

const PARTS: &[Part] = &[
    ("peers", peers::run),
    ("start", start::run),
    ("theories", rules::theories),
    ("copies", rules::copies),
    ("wording", rules::wording),
    ("baseline", rules::baseline),
    ("threads", scaling::threads),
    ("memory", scaling::memory),
    ("growth", scaling::growth),
    ("limits", limits::run),
    ("proofs", proofs::run),
    ("maps", maps::run),
];

fn main() {
    let mut arguments: Vec<String> =
        std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let jar = arguments.extract_if(.., |argument| argument.ends_with(".jar")).next();
    let mut option = |name: &str| {
        let argument = arguments.extract_if(.., |argument| argument.starts_with(name)).next();
        argument.map(|argument| argument[name.len()..].to_owned())
    };
    let (baseline, singles_peer) = (option("--baseline="), option("--singles-peer="));
    let is_part = |name: &String| PARTS.iter().any(|(part, _)| part == name);
    let Some((data, chosen)) =
        arguments.split_first().filter(|(_, chosen)| chosen.iter().all(is_part))
    else {
        let names: Vec<&str> = PARTS.iter().map(|(name, _)| *name).collect();
        return eprintln!(
            "give the folder that holds cbg.tsv, perhaps the path of SHC.jar, and perhaps some \
             of: {}",
            names.join(" ")
        );
    };
    let inputs = Inputs {
        data: data.into(),
        jar,
        baseline,
        singles_peer,
        folder: tempfile::tempdir().unwrap(),
    };
    for (name, run) in
        PARTS.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|own| own == name))
    {
        println!("== {name}");
        run(&inputs);
    }
}
