//! What the targets in `fuzz/` do with their bytes. None may panic, and each checks what it can.

use crate::workbench::files::Texts;
use crate::workbench::{Context, KindOptions, RuleOptions, decode, faults, report, rules};
use std::path::Path;
use std::sync::{Arc, LazyLock};
use sudolog_engine::{Matches, Workspace};
use sudolog_formats::input::{self, Form};
use sudolog_formats::notation::grid;
use sudolog_formats::picture::Scene;
use sudolog_language::check::Checker;
use sudolog_language::ide::Analysis;
use sudolog_language::logic::{Fuel, Selection};
use sudolog_language::syntax::{self, Sources};
use sudolog_prover::verify::{Names, Progress, Verifier};

const SMALL_STATE: &str = "12 1234 34 1234\n134 234 12 124\n1234 13 24 123\n24 1234 134 13";

fn context(checker: Checker, kind: &str) -> Option<Context> {
    let options = KindOptions { kind: Some(kind.to_owned()), ..KindOptions::default() };
    Context::new(checker, &options, Arc::new(|_| {})).ok()
}

/// Parses and formats a rule file.
pub fn rule_syntax(bytes: &[u8]) {
    let format = |text: &str| {
        let mut sources = Sources::default();
        let file = sources.add("input", text);
        syntax::format(&sources, file).map_err(|mistakes| report::render(&sources, &mistakes))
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
    let texts = [("input".into(), decode::whole(bytes))];
    let files = Texts { texts: &texts, reads_disk: false };
    let analysis =
        Analysis::of(Checker::for_editing(&crate::library::FILES[..3]), Path::new("input"), &files)
            .unwrap();
    let middle = analysis.text().floor_char_boundary(bytes.len() / 2);
    let _ = (analysis.highlights(), analysis.hover(middle), analysis.completions(middle));
    let Some(mut context) = context(analysis.checker, "sudoku") else { return };
    if !faults::all(&context).iter().all(|fault| !fault.is_error()) {
        return;
    }
    let setup = context.read("state", SMALL_STATE).ok().unwrap();
    let options = RuleOptions { assume_unique: true, ..RuleOptions::default() };
    let Ok(engine) = &rules::bounded_engine(&context, &rules::loaded(&context), &options, 3) else {
        return;
    };
    let state = &engine.load(&setup).0;
    let Ok(Matches { found, limit }) =
        engine.matches(state, &Fuel::new(200_000), &mut Workspace::default())
    else {
        return;
    };
    found.iter().take(3).for_each(|step| {
        drop((sudolog_formats::notation::step_text(engine, step), Scene::of(engine, state, step)))
    });
    let expected = engine.reference_matches(state, &Fuel::new(100_000));
    let has_zt = engine
        .selection
        .members
        .iter()
        .any(|member| context.program[member.rule].body.zt.is_some());
    if limit.is_none() && expected.limit.is_none() && !has_zt {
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
    crate::workbench::why::answer(question, "it").ok().map(|answer| answer.text(engine, state));
}

/// Reads a text as one puzzle and as many, and reads its printed state back.
fn read_back(bytes: &[u8], context: &Context) {
    let text = decode::whole(bytes);
    input::read_all(&text, context.form);
    let Some(puzzle) =
        context.parse("input", &text).ok().filter(|puzzle| puzzle.geometry.cells() <= 256)
    else {
        return;
    };
    let Ok(layout) = context.layout_of(&puzzle.geometry) else { return };
    let engine = rules::engine_on(context, &layout, Selection::default(), &RuleOptions::default());
    if let (state, Ok(())) = engine.load(&puzzle.setup)
        && !state.is_solved()
    {
        let printed = grid::pencil_marks(engine.board(), &state);
        let again =
            input::read_one(&printed, Form { shape: None, ..context.form }).expect(&printed);
        assert!(engine.load(&again.setup).0 == state, "{printed}");
    }
}

/// Sudoku of any size; or jigsaws, if the length is a multiple of four.
pub fn puzzles(bytes: &[u8]) {
    static CONTEXTS: LazyLock<[Context; 2]> = LazyLock::new(|| {
        ["sudoku", "jigsaw"]
            .map(|kind| context(Checker::for_editing(&crate::library::FILES[..3]), kind).unwrap())
    });
    read_back(bytes, &CONTEXTS[usize::from(bytes.len().is_multiple_of(4))]);
}

/// Maps in each format.
pub fn maps(bytes: &[u8]) {
    static CONTEXT: LazyLock<Context> = LazyLock::new(|| {
        context(Checker::for_editing(&crate::library::FILES[..3]), "map").unwrap()
    });
    read_back(bytes, &CONTEXT);
}

/// Verifies a path for `examples/state.txt`. A step that passes must keep the solution.
pub fn paths(bytes: &[u8]) {
    static CONTEXT: LazyLock<Context> =
        LazyLock::new(|| context(Checker::with_library(crate::library::FILES), "sudoku").unwrap());
    thread_local! {
        static TOOLS: (sudolog_engine::Engine<'static>, Names) =
            (rules::engine_for(&CONTEXT, Selection::default(), &RuleOptions::default()), Names::new(&CONTEXT));
    }
    TOOLS.with(|(engine, names)| {
        let setup =
            CONTEXT.parse("state", include_str!("../examples/state.txt")).ok().unwrap().setup;
        let mut progress =
            Progress { state: engine.load(&setup).0, steps: 0, rating: 0, contradiction: None };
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
