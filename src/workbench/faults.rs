//! The mistakes that show only once the checker is done: in puzzles, in tests, and in planning.

use super::context::{example_layout, form_of};
use super::{Failure, RuleOptions, kind_faults, rules};
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use sudolog_engine::Setup;
use sudolog_formats::input::{self, Mistake, Puzzle};
use sudolog_language::board::{Board, Label, Layout, Mirror, Sort};
use sudolog_language::check::Checker;
use sudolog_language::kinds::lay_out;
use sudolog_language::logic::Test;
use sudolog_language::syntax::{Code, Diagnostic, Sources, Span};

/// Of a rule with indices, so many instances are planned, the simplest ones.
const INSTANCES_PLANNED: usize = 4;

/// A test's board and state, and the conclusions of each expectation.
type Reading = (Arc<Layout>, Setup, Vec<BTreeSet<(bool, Label)>>);

/// All that `check` reports.
pub fn all(checker: &Checker) -> Vec<Diagnostic> {
    let later = if checker.has_errors() { Vec::new() } else { planning_faults(checker) };
    [checker.diagnostics.clone(), later].concat()
}

/// Finds the rules that are well formed, but too large to run, and the tests that cannot be read.
fn planning_faults(checker: &Checker) -> Vec<Diagnostic> {
    let program = &checker.program;
    let (mut selection, mut faults) = (sudolog_language::logic::Selection::default(), Vec::new());
    for rule in checker.loaded_rules() {
        match program.members_of(rule, &[], sudolog_language::logic::MAX_LEVEL as u32) {
            Ok(members) => selection.members.extend(members.into_iter().take(INSTANCES_PLANNED)),
            Err(fault) => faults.push(*fault),
        }
    }
    // A derived rule that only renames another has the same plan.
    let mut seen = HashSet::new();
    selection.members.retain(|member| seen.insert(program.identity(member)));
    let own_kinds = program.kinds.iter().filter(|kind| !checker.is_library_file(kind.span.file));
    faults.extend(own_kinds.flat_map(|kind| kind_faults::of(checker, kind)));
    let sudoku = &program[checker.sudoku()];
    let layout = example_layout(sudoku, form_of(sudoku)).expect("the library's kinds are right");
    let engine = rules::engine_on(checker, &layout.into(), selection, &RuleOptions::default());
    faults.extend(
        (0..engine.selection.members.len())
            .filter_map(|member| engine.prepare(member).err())
            .map(|fault| *fault),
    );
    faults.extend(
        checker
            .loaded_tests()
            .filter_map(|test| read_test(checker, test).err())
            .map(|fault| *fault),
    );
    faults.dedup_by_key(|fault| fault.span);
    faults
}

/// The state and the expected conclusions of a test.
pub fn read_test(checker: &Checker, test: &Test) -> Result<Reading, Box<Diagnostic>> {
    let sources = &checker.program.sources;
    let kind = &checker.program[test.kind.unwrap_or(checker.sudoku())];
    let locate = |mistake| located(sources, test.state.span, mistake);
    let Puzzle { geometry, setup, .. } =
        input::read_one(&test.state.text, form_of(kind)).map_err(locate)?;
    let layout =
        Arc::new(lay_out(kind, geometry).map_err(|message| locate(Mistake::on(1, message)))?);
    let board = &Board::new(checker.program.signature.clone(), layout.clone(), Mirror::NONE);
    let read = |written: &sudolog_language::syntax::ast::Conclusion| {
        let cell = (0..board.size(Sort::Cell)).find(|&cell| {
            Some(board.place(Sort::Cell, cell)) == board.read_place(&written.cell.text)
        });
        match cell.filter(|_| (1..=board.size(Sort::Number).into()).contains(&written.number)) {
            Some(cell) => Ok((written.asserts, board.label(written.number as u32 - 1, cell))),
            None => {
                let diagnostic = Diagnostic::new(
                    Code::BadPuzzle,
                    written.cell.span,
                    "this conclusion is not about a cell and a number of the grid",
                );
                Err(Box::new(diagnostic.help("write it like `r1c2 != 5` or `r1c2 = 5`")))
            }
        }
    };
    let expected = test
        .expectations
        .iter()
        .map(|expectation| expectation.conclusions.iter().map(read).collect());
    Ok((layout, setup, expected.collect::<Result<_, _>>()?))
}

pub fn refusal(name: &str, text: &str, mistake: Mistake) -> Failure {
    let mut sources = Sources::default();
    let file = sources.add(name, text);
    Failure::of(&sources, &[located(&sources, sources.whole(file), mistake)])
}

/// Places a mistake in the text that `span` covers.
fn located(sources: &Sources, span: Span, mistake: Mistake) -> Diagnostic {
    let text = sources.slice(span);
    let line = input::lines(text).nth(mistake.line - 1).unwrap_or(&text[..0]);
    let start = line.as_ptr() as usize - text.as_ptr() as usize;
    let columns = if mistake.columns.is_empty() { 0..line.len() } else { mistake.columns };
    Diagnostic::new(
        Code::BadPuzzle,
        span.part(
            start + line.floor_char_boundary(columns.start)
                ..start + line.ceil_char_boundary(columns.end),
        ),
        mistake.message,
    )
}
