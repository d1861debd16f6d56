//! A row that is added to the signature works in every stage, with no other code for it.

use super::agreement::expanded;
use super::random_rules::Writer;
use super::*;
use rayon::prelude::*;
use sudolog_language::board::Arguments::{One, Two};
use sudolog_language::board::{
    Axis, Board, Elements, Function, FunctionRow, FunctionSyntax, Mirror, Pairs, Place,
    RelationRow, RelationSyntax, Requires, Sort, SortRow, Values, Word,
};
use sudolog_language::expand::expand;
use sudolog_language::ide::Analysis;
use sudolog_language::syntax::Code;
use sudolog_prover::prove::{Prover, Verdict};

/// Each of these rows tells cells apart that Sudoku treats alike.
fn extended(mut checker: Checker) -> Checker {
    let signature = Arc::make_mut(&mut checker.program.signature);
    let call = |name, arguments, test| RelationRow {
        syntax: RelationSyntax::Call(Word::new(name, "A row of this test.")),
        arguments,
        requires: Requires::Grid,
        reads_blocks: false,
        pairs: Pairs::Where(test),
    };
    signature.add_relation(call("chequered", Two(Sort::Cell, Sort::Cell), |board, a, b| {
        let parity = |cell| (board.row_of(cell) + board.column_of(cell)) % 2;
        parity(a) == parity(b)
    }));
    signature.add_relation(call("at-bottom", One(Sort::Cell), |board, cell, _| {
        board.row_of(cell) + 1 == board.size(Sort::Row)
    }));
    signature.add_relation(call("precedes", Two(Sort::Label, Sort::Label), |board, x, y| {
        let cell = |label| board.apply(Function::CellOf, label, 0);
        cell(x) < cell(y) && cell(y) <= cell(x) + 5
    }));
    // Many cells have one result.
    signature.add_function(FunctionRow {
        syntax: FunctionSyntax::Field(Word::new("row-end", "The last cell of its row.")),
        arguments: One(Sort::Cell),
        result: Sort::Cell,
        requires: Requires::Grid,
        reads_blocks: false,
        value: Values::By(|board, cell, _| (board.row_of(cell) + 1) * board.size(Sort::Column) - 1),
    });
    // Unlike a unit, it need not hold every number.
    let diagonal = signature.add_sort(SortRow {
        word: Word::new("Diagonal", "The main diagonal."),
        requires: Requires::Grid,
        reads_blocks: false,
        elements: Elements::Listed(|_| vec![Place::default()]),
    });
    let holds_cells = |holder, test| RelationRow {
        syntax: RelationSyntax::In,
        ..call("", Two(Sort::Cell, holder), test)
    };
    signature.add_relation(holds_cells(diagonal, |board, cell, _| {
        board.row_of(cell) == board.column_of(cell)
    }));
    // The same cells, held by a basic sort.
    signature.add_relation(holds_cells(Sort::Number, |board, cell, _| {
        board.row_of(cell) == board.column_of(cell)
    }));
    checker
}

/// The text's rule `r`.
fn with_rule(text: &str) -> (Checker, Selection) {
    let mut checker = extended(library_checker());
    load(&mut checker, "r.rules", text);
    let selection = select(&mut checker, "r", 64);
    (checker, selection)
}

fn eliminating(condition: &str) -> String {
    format!("@level(1) rule r(x: Label) {{ open(x) and {condition} => not candidate(x) }}\n")
}

#[test]
fn the_checker_knows_it() {
    for (condition, code, words) in [
        ("chequered(x, x.cell)", Code::SortMismatch, "write `x.cell`"),
        ("chequered(x.cell)", Code::WrongArity, "write `chequered(Cell, Cell)`"),
        ("chekered(x.cell, x.cell)", Code::UnknownName, "did you mean `chequered`?"),
        ("x.row-start = x.cell", Code::UnknownName, "`row-end`"),
        ("exists d: Diagonl { true }", Code::UnknownName, "did you mean `Diagonal`?"),
    ] {
        let mut checker = extended(library_checker());
        checker.load(Path::new("r.rules"), &Text(&eliminating(condition))).unwrap();
        let [mistake] = &checker.diagnostics[..] else { panic!("{:?}", checker.diagnostics) };
        assert_eq!(mistake.code, code, "{condition}");
        assert!(mistake.help.as_ref().unwrap().contains(words), "{mistake:?}");
    }
}

#[test]
fn editors_offer_it_and_describe_it() {
    let text = eliminating("chequered(x.cell, x.row-end)");
    let checker = extended(Checker::for_editing(library_files::FILES));
    let analysis = Analysis::of(checker, Path::new("r.rules"), &Text(&text)).unwrap();
    for (word, doc) in
        [("chequered", "A row of this test."), ("row-end", "The last cell of its row.")]
    {
        let position = text.find(word).unwrap() + 3;
        assert!(analysis.completions(position).choices.iter().any(|choice| choice.word == word));
        assert_eq!(analysis.hover(position).unwrap().description.doc, doc);
    }
}

#[test]
fn a_rule_is_left_out_where_the_board_lacks_what_the_row_requires() {
    let (mut checker, selection) = with_rule(&eliminating("at-bottom(x.cell)"));
    let map = checker.kind_named("the test", "map").unwrap();
    let layout = sudolog_language::kinds::small_boards(&checker.program[map]).remove(0);
    assert!(engine_on(&checker, &selection, &layout.into(), &[]).selection.members.is_empty());
}

#[test]
fn a_mirrored_rule_sees_its_mirror_image() {
    for (mirror, axis) in [
        ("", Axis::Row),
        ("with Row <-> Column", Axis::Column),
        ("with Row <-> Number", Axis::Number),
    ] {
        let base = eliminating("at-bottom(x.cell)").replace("rule r", "rule base");
        let (checker, selection) = with_rule(&format!("{base}rule r = base {mirror}"));
        let engine = engine(&checker, &selection, SMALL, &[]);
        let (board, state): (&Board, _) = (engine.board(), engine.load(&Setup::default()).0);
        let is_last = |&label: &Label| {
            let place = board.place(Sort::Label, label);
            [place.number, place.row, place.column][axis as usize] == 1 << 3
        };
        let expected: BTreeSet<_> = (0..64).filter(is_last).map(|label| (false, label)).collect();
        let by_reference = complete(engine.reference_matches(&state, &Fuel::new(u64::MAX)));
        assert_eq!(concluded(&by_reference.unwrap()), expected, "{mirror}");
        let by_plan = planned(&engine, &state, &mut Workspace::default());
        assert_eq!(concluded(&by_plan.unwrap()), expected, "{mirror}");

        // To write `at-bottom` for its mirror image would be wrong.
        let plain = expand(&checker.program, &selection.members[0], &mut Default::default());
        if checker.program[selection.members[0].rule].mirror == Mirror::NONE {
            assert!(plain.unwrap().contains("at-bottom(x.cell)"));
        } else {
            assert_eq!(plain.unwrap_err().code, Code::BadMirror);
        }
    }
}

/// Checks that the engine and the expanded rule conclude what the reference evaluator does, and
/// that the conclusions of a proved rule are true. Returns whether it fired, and the verdict.
fn through_every_stage(text: &str, name: &str, seed: u64) -> (bool, Verdict) {
    let mut checker = extended(library_checker());
    load(&mut checker, "r.rules", text);
    let selection = select(&mut checker, name, 64);
    let plain = expanded(&mut checker, &selection, "plain.rules");
    let usual = engine(&checker, &selection, SMALL, &[]);
    let prover = Prover { conflicts: 30_000, max_level: 3, ..Prover::for_board(&usual, None) };
    let verdict = prover.prove(selection.members[0].rule, &[]).unwrap();
    let is_sound = verdict.is_complete() && !matches!(verdict, Verdict::Refuted(_));
    let mut fired = false;
    for (state, solution) in (0..4).map(|offset| random_state(&usual, seed * 4 + offset)) {
        let Some(expected) = complete(usual.reference_matches(&state, &Fuel::new(2_000_000)))
        else {
            break;
        };
        let expected = concluded(&expected);
        fired |= !expected.is_empty();
        for selection in [Some(&selection), plain.as_ref()].into_iter().flatten() {
            let engine = engine(&checker, selection, SMALL, &[]);
            let fuel = Fuel::new(1_000_000);
            if let Ok(Matches { found, limit: None }) =
                engine.matches(&state, &fuel, &mut Workspace::default())
            {
                assert_eq!(concluded(&found), expected, "seed {seed}:\n{text}");
            }
        }
        let is_right = |&(asserts, label): &(bool, Label)| solution.contains(&label) == asserts;
        assert!(!is_sound || expected.iter().all(is_right), "seed {seed}:\n{text}");
    }
    (fired, verdict)
}

#[test]
fn the_prover_refutes_what_is_wrong() {
    let on_diagonal = "forall a in holder { a = x.cell or not candidate(x.number, a) } \
                       and x.cell in holder => value(x)";
    for text in [
        // These err only where symmetry breaking would not look.
        eliminating("at-bottom(x.cell)"),
        eliminating("x.cell = x.row-end"),
        // These would be sound if the relation were always true, or never.
        eliminating("exists a: Cell { not chequered(a, x.cell) }"),
        eliminating("exists a: Cell { chequered(a, x.cell) }"),
        // This would be sound if the function were one to one.
        eliminating("exists a: Cell { a != x.cell and a.row-end = x.row-end }"),
        // These would be sound if whatever holds cells were a unit.
        format!("@level(1) rule r(x: Label, holder: Diagonal) {{ open(x) and {on_diagonal} }}"),
        format!("@level(1) rule r(x: Label, holder: Number) {{ open(x) and {on_diagonal} }}"),
    ] {
        let fired_somewhere = (0..3).fold(false, |so_far, seed| {
            let (fired, verdict) = through_every_stage(&text, "r", seed);
            assert_eq!(verdict.name(), "refuted", "{text}");
            so_far || fired
        });
        assert!(fired_somewhere, "{text}");
    }
}

#[test]
fn a_proof_covers_every_board_only_if_it_needs_no_meaning() {
    let single = "forall y in rc(x.cell) { y = x or not candidate(y) }";
    for (condition, is_general) in [
        (format!("at-bottom(x.cell) and {single}"), true),
        (
            format!(
                "({single} or exists a: Cell {{ a = x.cell and at-bottom(a) and not at-bottom(x.cell) }})"
            ),
            true,
        ),
        (format!("({single} or not chequered(x.cell, x.cell))"), false),
        (format!("({single} or x.row-end.row != x.row)"), false),
    ] {
        let text = format!("@level(1) rule r(x: Label) {{ open(x) and {condition} => value(x) }}");
        let (_, Verdict::Proved(scope, ..)) = through_every_stage(&text, "r", 0) else {
            panic!("not proved: {text}");
        };
        assert_eq!(scope.reach.is_general, is_general, "{text}");
    }
}

#[test]
fn random_rules_may_use_it_in_place_of_linked() {
    let fires = |&seed: &u64| {
        let mut writer = Writer::new(seed);
        let text = if seed % 5 == 0 { writer.walk() } else { writer.flat_rule() };
        let changed = text.replace(" linked(", " precedes(").replace("(linked(", "(precedes(");
        changed != text && through_every_stage(&changed, "random", seed).0
    };
    let fired = seeds(80).into_par_iter().filter(fires).count();
    assert!(fired >= 10, "only {fired} rules fired, which proves little");
}
