//! What the targets in `fuzz/` do with their bytes. None may panic, and each checks what it can.

use crate::api::calls::check::faults;
use crate::api::input::{RuleFiles, decode};
use crate::api::load::{Files, OnBoard, Settings, engines};
use crate::{Error, Input, Rules};
use std::path::Path;
use std::sync::LazyLock;
use sudolog_engine::{Matches, Workspace};
use sudolog_formats::input::{self, Form};
use sudolog_formats::notation::grid;
use sudolog_language::check::Checker;
use sudolog_language::ide::Analysis;
use sudolog_language::logic::Fuel;
use sudolog_language::syntax::{self, Sources};
use sudolog_prover::verify::{Names, Progress, Verifier};

const SMALL_STATE: &str = "12 1234 34 1234\n134 234 12 124\n1234 13 24 123\n24 1234 134 13";

/// The files of the library that other rules need; the rest would slow each run.
fn small_library() -> Checker {
    let for_kinds = ("theories.rules", "theory for-clues { singles }");
    Checker::for_editing(&[&crate::library::FILES[..4], &[for_kinds]].concat())
}

fn rules_of(checker: Checker, kind: &str) -> Option<Rules> {
    let settings = Settings {
        kind: Some(kind.to_owned()),
        assume_unique: true,
        max_level: Some(3),
        ..Settings::default()
    };
    let files = Files {
        own_rules: checker.loaded_rules(),
        paths: Vec::new(),
        own_names: Vec::new(),
        read: Vec::new(),
        unreadable: Vec::new(),
        checker,
    };
    Rules::new(files, None, settings).ok()
}

/// Parses and formats a rule file.
pub fn rule_syntax(bytes: &[u8]) {
    let format = |text: &str| {
        let mut sources = Sources::default();
        let file = sources.add("input", text);
        syntax::format(&sources, file).map_err(|mistakes| Error::of(&sources, mistakes).to_string())
    };
    let text = decode::whole(bytes);
    match format(&text) {
        Ok(once) => assert_eq!(format(&once).as_ref(), Ok(&once)),
        Err(message) => {
            assert!(!message.contains("cannot be laid out") || text.contains('\u{FFFF}'))
        }
    }
}

/// Checks a rule file, plans its rules and runs them, against the reference evaluator.
pub fn rule_runs(bytes: &[u8]) {
    let texts = [Input::new("input", decode::whole(bytes))];
    let files = RuleFiles::new(&texts, false);
    let analysis = Analysis::of(small_library(), Path::new("input"), &files).unwrap();
    let middle = analysis.text().floor_char_boundary(bytes.len() / 2);
    let _ = (analysis.highlights(), analysis.hover(middle), analysis.completions(middle));
    let Some(rules) = rules_of(analysis.checker, "sudoku") else { return };
    if faults::all(rules.checker()).iter().any(|fault| fault.is_error()) {
        return;
    }
    let OnBoard { layout, setup } = rules.read(&SMALL_STATE.into()).unwrap();
    let Ok(engine) = &rules.engine(&layout, &rules.subject()) else { return };
    let state = &engine.load(&setup).0;
    let Ok(Matches { found, limit }) =
        engine.matches(state, &Fuel::new(200_000), &mut Workspace::default())
    else {
        return;
    };
    found.iter().take(3).for_each(|step| drop(super::report::drawn(engine, state, step)));
    let expected = engine.reference_matches(state, &Fuel::new(100_000));
    // As a step of a zt-whip, a chain rule offers one of its chains, and the two may pick different ones.
    let (program, used) = (engine.program, engine.selection.rules(engine.program));
    let bodies = || used.iter().map(|&rule| &program[rule].body);
    let may_differ = bodies().any(|body| {
        body.scheme.is_some_and(|zt| program[zt].form == sudolog_language::logic::SchemeForm::Whip)
    }) && bodies().any(|body| body.chain_calls().next().is_some());
    if limit.is_none() && expected.limit.is_none() && !may_differ {
        let [found, expected] = [found, expected.found].map(|steps| {
            steps
                .iter()
                .flat_map(|step| step.instance.conclusions.iter())
                .collect::<std::collections::BTreeSet<_>>()
        });
        assert_eq!(found, expected);
    }
    let fuel = Fuel::new(100_000);
    let question = sudolog_prover::why::Question::new(engine, state, Some((false, 4)), &fuel);
    let _ = rules.answer_to(question);
}

/// Reads a text as one puzzle and as many, and reads its printed state back.
fn read_back(bytes: &[u8], rules: &Rules) {
    let text = decode::whole(bytes);
    input::read_all(&text, rules.form);
    let Some(puzzle) =
        rules.parse(&Input::from(&text)).ok().filter(|puzzle| puzzle.geometry.cells() <= 256)
    else {
        return;
    };
    let Ok(layout) = rules.layout_of(&puzzle.geometry) else { return };
    let engine = engines::without_rules(rules.checker(), &layout);
    if let (state, Ok(())) = engine.load(&puzzle.setup)
        && !state.is_solved()
    {
        let printed = grid::pencil_marks(engine.board(), &state);
        let again = input::read_one(&printed, Form { shape: None, ..rules.form }).expect(&printed);
        assert!(engine.load(&again.setup).0 == state, "{printed}");
    }
}

/// Sudoku of any size; or jigsaws, if the length is a multiple of four.
pub fn puzzles(bytes: &[u8]) {
    static RULES: LazyLock<[Rules; 2]> =
        LazyLock::new(|| ["sudoku", "jigsaw"].map(|kind| rules_of(small_library(), kind).unwrap()));
    read_back(bytes, &RULES[usize::from(bytes.len().is_multiple_of(4))]);
}

/// Maps in each format.
pub fn maps(bytes: &[u8]) {
    static RULES: LazyLock<Rules> = LazyLock::new(|| rules_of(small_library(), "map").unwrap());
    read_back(bytes, &RULES);
}

/// Verifies a path for `examples/state.txt`. A step that passes must keep the solution.
pub fn paths(bytes: &[u8]) {
    static RULES: LazyLock<Rules> =
        LazyLock::new(|| rules_of(Checker::with_library(crate::library::FILES), "sudoku").unwrap());
    thread_local! {
        static TOOLS: (sudolog_engine::Engine<'static>, Names) =
            (engines::without_rules(RULES.checker(), &RULES.example), Names::new(RULES.checker()));
    }
    TOOLS.with(|(engine, names)| {
        let setup = RULES.parse(&include_str!("../../examples/state.txt").into()).unwrap().setup;
        let mut progress = Progress::new(engine.load(&setup).0);
        let fuel = Fuel::new(200_000);
        let verifier = Verifier::new(names, engine, true, &fuel);
        for statement in verifier.statements(&decode::whole(bytes)) {
            let _ = verifier.advance(&statement.text, &mut progress);
        }
        assert_eq!(
            sudolog_engine::solve::count_solutions(engine, &progress.state),
            sudolog_engine::solve::Solutions::One
        );
    })
}

/// The examples, and an input for each kind of fault that has been found.
#[test]
fn known_inputs_pass_every_target() {
    let files = ["examples", "fuzz/cases"]
        .into_iter()
        .flat_map(|folder| std::fs::read_dir(folder).into_iter().flatten());
    let inputs: Vec<Vec<u8>> =
        files.map(|file| std::fs::read(file.unwrap().path()).unwrap()).collect();
    assert!(inputs.len() > 20);
    for target in [rule_syntax, rule_runs, puzzles, maps, paths] {
        inputs.iter().for_each(|input| target(input));
    }
}
