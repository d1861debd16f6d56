//! Seeded property tests that need the stages' insides, and 4×4 boards to keep them quick.
//! Set `SEEDS` to a larger number for a longer run, or to a range such as `200..400`.

mod agreement;
mod clues;
#[path = "../common/copies.rs"]
mod copies;
mod exhaustive;
mod explanations;
mod grounds;
mod inclusion;
mod inventor;
mod library;
#[path = "../../src/library.rs"]
mod library_files;
#[path = "../common/mutants.rs"]
mod mutants;
mod mutation;
mod nets;
mod proofs;
mod random_rules;
#[path = "../common/wordings/mod.rs"]
mod reworder;
mod shortcuts;
mod signature;
mod start;
mod trials;
mod wordings;
mod zt;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use sudolog_engine::plan::{Rewrite, Rewrites};
use sudolog_engine::solve::Generator;
use sudolog_engine::{Engine, Found, Matches, Setup, Workspace};
use sudolog_language::board::{Geometry, Label, Layout, Mark, Shape, State};
use sudolog_language::check::{Checker, Files};
use sudolog_language::logic::{Conclusions, Fuel, Selection};

const SMALL: Shape = Shape { block_height: 2, block_width: 2 };
const SIX: Shape = Shape { block_height: 2, block_width: 3 };

fn library_checker() -> Checker {
    Checker::with_library(library_files::FILES)
}

fn seeds(usual: u64) -> std::ops::Range<u64> {
    let Ok(seeds) = std::env::var("SEEDS") else { return 0..usual };
    let (first, end) = seeds.split_once("..").unwrap_or(("0", &seeds));
    first.parse().unwrap()..end.parse().unwrap()
}

struct Text<'a>(&'a str);

impl Files for Text<'_> {
    fn read(&self, path: &Path) -> Result<(PathBuf, String), String> {
        Ok((path.to_owned(), self.0.to_owned()))
    }
}

/// Loads a text that must have no errors.
fn load(checker: &mut Checker, name: &str, text: &str) {
    checker.load(Path::new(name), &Text(text)).unwrap();
    let error = checker.diagnostics.iter().find(|diagnostic| diagnostic.is_error());
    assert!(
        error.is_none(),
        "{error:?}\nat `{}` in\n{text}",
        checker.program.sources.slice(error.unwrap().span)
    );
}

fn select(checker: &mut Checker, list: &str, max_level: u32) -> Selection {
    let entries = checker.entries("the list", list).unwrap();
    checker.program.select(&entries, max_level, true).unwrap()
}

fn engine<'c>(
    checker: &'c Checker,
    selection: &Selection,
    shape: Shape,
    off: &[Rewrite],
) -> Engine<'c> {
    let layout =
        sudolog_language::kinds::lay_out(&checker.program[checker.sudoku()], Geometry::grid(shape));
    engine_on(checker, selection, &layout.unwrap().into(), off)
}

fn engine_on<'c>(
    checker: &'c Checker,
    selection: &Selection,
    layout: &Arc<Layout>,
    off: &[Rewrite],
) -> Engine<'c> {
    let (program, rewrites) = (&checker.program, Rewrites::without(off));
    Engine::new(program, checker.propagation(), selection.clone(), layout.clone(), rewrites)
}

/// A propagated state with a few givens and many false candidates gone, and a solution of it.
fn random_state(engine: &Engine, seed: u64) -> (State, Vec<Label>) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let solution = Generator::new(engine, seed).solution();
    let (given, eliminated) = (random.random_range(0.0..0.25), random.random_range(0.1..0.55));
    let mut setup = Setup::default();
    for label in engine.load(&setup).0.marked(Mark::Candidate).iter() {
        match solution.contains(&label) {
            true if random.random_bool(given) => setup.givens.push(label),
            true if random.random_bool(0.03) => setup.placed.push(label),
            false if random.random_bool(eliminated) => setup.eliminated.push(label),
            _ => {}
        }
    }
    (engine.load(&setup).0, solution)
}

/// Each member's steps, or a lemma's guardians; for a chain rule, each conclusion with the member that reaches it first.
fn summary(engine: &Engine, found: Vec<Found>) -> BTreeSet<(usize, Conclusions)> {
    let mut seen = BTreeSet::new();
    let mut summary = BTreeSet::new();
    for Found { member, instance, .. } in found {
        let rule = engine.member(member).rule;
        if let Some(guardians) = engine.program[rule].body.guardians(&instance.binding) {
            summary.insert((
                member,
                Conclusions { values: guardians.to_vec(), eliminations: Vec::new() },
            ));
            continue;
        } else if !engine.program[rule].body.is_listed_by_conclusion() {
            summary.insert((member, instance.conclusions));
            continue;
        }
        for (asserts, label) in
            instance.conclusions.iter().filter(|conclusion| seen.insert((rule, *conclusion)))
        {
            let (values, eliminations) =
                if asserts { (vec![label], vec![]) } else { (vec![], vec![label]) };
            summary.insert((member, Conclusions { values, eliminations }));
        }
    }
    summary
}

/// `None` if it takes more than the fuel.
fn planned(engine: &Engine, state: &State, workspace: &mut Workspace) -> Option<Vec<Found>> {
    complete(engine.matches(state, &Fuel::new(20_000_000), workspace).unwrap())
}

fn complete(Matches { found, limit }: Matches) -> Option<Vec<Found>> {
    limit.is_none().then_some(found)
}

fn concluded(found: &[Found]) -> BTreeSet<(bool, Label)> {
    found.iter().flat_map(|step| step.instance.conclusions.iter()).collect()
}
