//! The mistakes that show only once the checker is done: in planning, in kinds and in tests.
//! Planning also gives the hints on speed.

use super::kinds;
use crate::MAX_LEVEL;
use crate::api::calls::test::read_test;
use crate::api::load::{Settings, engines};
use std::collections::HashSet;
use sudolog_engine::Engine;
use sudolog_formats::input::{example_layout, form_of};
use sudolog_language::check::Checker;
use sudolog_language::logic::Selection;
use sudolog_language::syntax::{Diagnostic, Span};

/// Of a rule with indices, so many instances are planned, the simplest ones.
const INSTANCES_PLANNED: usize = 4;

/// All that `check` reports.
pub fn all(checker: &Checker) -> Vec<Diagnostic> {
    let later = if checker.has_errors() { Vec::new() } else { later_faults(checker) };
    [checker.diagnostics.clone(), later].concat()
}

/// What `plan` says of the parts of the loaded rules that cost time.
pub fn hints(checker: &Checker) -> Vec<(Span, String)> {
    let rules = if checker.has_errors() { Vec::new() } else { checker.loaded_rules() };
    let first = |rule| checker.program.members_of(rule, &[], MAX_LEVEL).ok()?.into_iter().next();
    let members = rules.into_iter().filter_map(first).collect();
    let engine = on_sudoku(checker, Selection { members, ..Selection::default() });
    let plans =
        (0..engine.selection.members.len()).flat_map(|member| engine.explain(member, false));
    let mut hints: Vec<_> = plans.flat_map(|plan| plan.hints).collect();
    hints.sort();
    hints.dedup();
    hints
}

fn on_sudoku(checker: &Checker, selection: Selection) -> Engine<'_> {
    let sudoku = &checker.program[checker.sudoku()];
    let layout =
        example_layout(checker, sudoku, form_of(sudoku)).expect("the library's kinds are right");
    engines::build(checker, &layout.into(), selection, &Settings::default())
}

fn later_faults(checker: &Checker) -> Vec<Diagnostic> {
    let program = &checker.program;
    let (mut selection, mut faults) = (Selection::default(), Vec::new());
    for rule in checker.loaded_rules() {
        match program.members_of(rule, &[], MAX_LEVEL) {
            Ok(members) => selection.members.extend(members.into_iter().take(INSTANCES_PLANNED)),
            Err(fault) => faults.push(*fault),
        }
    }
    // A derived rule that only renames another has the same plan.
    let mut seen = HashSet::new();
    selection.members.retain(|member| seen.insert(program.identity(member)));

    for kind in program.kinds.iter().filter(|kind| !checker.is_library_file(kind.span.file)) {
        faults.extend(kinds::faults(checker, kind));
    }
    let engine = on_sudoku(checker, selection);
    for member in 0..engine.selection.members.len() {
        faults.extend(engine.prepare(member).err().map(|fault| *fault));
    }
    for test in checker.loaded_tests() {
        faults.extend(read_test(checker, test).err().map(|fault| *fault));
    }
    faults.dedup_by_key(|fault| fault.span);
    faults
}
