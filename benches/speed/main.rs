//! Measures speed and memory; `docs/performance.md` holds the results.
//! Run it as `cargo bench --bench speed -- DATA_FOLDER [SHC.jar] [--baseline=PROGRAM]
//! [--solver=PROGRAM] [--skfr=PROGRAM] [--tdoku=PROGRAM] [--python=PROGRAM] [PART…]`, on Linux
//! with GNU time.

mod bindings;
mod chains;
mod clues;
mod explainer;
mod frontier;
mod inventor;
#[path = "../../src/library.rs"]
mod library_files;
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
mod players;
mod proofs;
#[path = "../../tests/common/wordings/mod.rs"]
mod reworder;
mod scaling;
#[path = "../../tests/common/slips.rs"]
mod slips;
mod start;
mod theories;
mod why;
mod wordings;

use measure::Inputs;

type Part = (&'static str, fn(&Inputs));

const PARTS: &[Part] = &[
    ("classifier", peers::classifier),
    ("solver", peers::solver),
    ("solutions", peers::solutions),
    ("explainer", explainer::usual),
    ("hardest", explainer::hardest),
    ("players", players::run),
    ("theories", theories::run),
    ("baseline", theories::baseline),
    ("start", start::run),
    ("wordings", wordings::generated),
    ("authors", wordings::by_authors),
    ("chains", chains::bounded_memory),
    ("net", chains::net),
    ("tridagons", frontier::tridagons),
    ("patterns", frontier::patterns),
    ("threads", scaling::threads),
    ("memory", scaling::memory),
    ("growth", scaling::growth),
    ("limits", limits::run),
    ("proofs", proofs::run),
    ("why", why::run),
    ("maps", maps::run),
    ("clues", clues::run),
    ("invent", inventor::single),
    ("mine", inventor::mining),
    ("bindings", bindings::run),
];

fn main() {
    let mut arguments: Vec<String> =
        std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let jar = arguments.extract_if(.., |argument| argument.ends_with(".jar")).next();
    let mut option = |name: &str| {
        let argument = arguments.extract_if(.., |argument| argument.starts_with(name)).next();
        argument.map(|argument| argument[name.len()..].to_owned())
    };
    let (baseline, solver) = (option("--baseline="), option("--solver="));
    let (skfr, tdoku, python) = (option("--skfr="), option("--tdoku="), option("--python="));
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
        solver,
        skfr,
        tdoku,
        python,
        folder: tempfile::tempdir().unwrap(),
    };
    for (name, run) in
        PARTS.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|own| own == name))
    {
        println!("== {name}");
        run(&inputs);
    }
}
