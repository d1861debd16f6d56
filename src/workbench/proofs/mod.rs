//! Proves rules, each on a board that suits it.

mod report;
mod shown;

pub use report::Report;
pub use shown::Shown;

use super::context::example_layout;
use super::{Context, Failure, RuleOptions, form_of, rules};
use std::sync::Arc;
use sudolog_language::board::Layout;
use sudolog_language::kinds::{Guarantees, small_boards};
use sudolog_language::logic::{
    Entry, Interval, KindId, MAX_LEVEL, NeedsFinder, RuleId, Selection, Watch,
};
use sudolog_prover::prove::{Prover, Scope, Verdict};

/// In thousands of conflicts.
pub const USUAL_BUDGET: u32 = 500;
pub const USUAL_MAX_LEVEL: u32 = 9;

pub struct Task {
    rule: RuleId,
    kind: KindId,
    /// Bounds on its indices.
    intervals: Vec<Interval>,
    layout: Arc<Layout>,
}

pub struct Settings {
    pub budget: u32,
    pub max_level: u32,
    pub grants_assumptions: bool,
    pub lists_unneeded: bool,
    /// Whether the question is about the context's board rather than its kind.
    pub is_board_chosen: bool,
    pub watch: Option<Arc<dyn Watch>>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            budget: USUAL_BUDGET,
            max_level: USUAL_MAX_LEVEL,
            grants_assumptions: true,
            lists_unneeded: false,
            is_board_chosen: false,
            watch: None,
        }
    }
}

/// Unless the kind was chosen, a rule that Sudoku cannot run is proved for the first kind that can.
pub fn tasks(
    context: &Context,
    entries: &[Entry],
    is_kind_chosen: bool,
) -> Result<Vec<Task>, Failure> {
    if is_kind_chosen {
        let options = RuleOptions { assume_unique: true, ..RuleOptions::default() };
        rules::selection(context, &context.layout, entries, &options, 0)?;
    }
    let mut finder = NeedsFinder::new(&context.program);
    let task = |(rule, intervals)| {
        let needs = finder.of(rule);
        let kinds = if is_kind_chosen { &[] } else { &context.program.kinds[..] };
        let others = kinds.iter().enumerate().filter_map(|(id, kind)| {
            Some((KindId(id), Arc::new(example_layout(kind, form_of(kind)).ok()?)))
        });
        let mut boards = [(context.kind, context.layout.clone())].into_iter().chain(others);
        let board = boards.find(|(_, layout)| needs.lacking(layout).is_none());
        if let (None, Some(what)) = (&board, needs.lacking(&context.layout)) {
            let name = &context.program[rule].name.text;
            (context.warn)(&format!("`{name}` is passed over: it needs {what}"));
        }
        board.map(|(kind, layout)| Task { rule, kind, intervals, layout })
    };
    Ok(context.program.listed_rules(entries).into_iter().filter_map(task).collect())
}

pub fn examine<'a>(
    context: &'a Context,
    task: &Task,
    settings: Settings,
) -> Result<Report<'a>, Failure> {
    let Task { rule, kind, intervals, layout } = task;
    let (program, options) = (&context.program, &RuleOptions::default());
    let engine_on = |layout: &_| rules::engine_on(context, layout, Selection::default(), options);
    let needs = NeedsFinder::new(program).of(*rule);
    let small_boards: Vec<_> = small_boards(&program[*kind])
        .into_iter()
        .filter(|small| small.geometry != layout.geometry && needs.lacking(small).is_none())
        .map(|small| engine_on(&Arc::new(small)))
        .collect();
    let prover = Prover {
        engine: &engine_on(layout),
        guarantees: Guarantees::of_kind(&program[*kind]),
        small_boards: &small_boards,
        is_board_chosen: settings.is_board_chosen,
        conflicts: u64::from(settings.budget) * 1_000,
        max_level: settings.max_level,
        grants_assumptions: settings.grants_assumptions,
        watch: settings.watch,
    };
    let faulty = |fault| rules::faulty(prover.engine, fault);
    let verdict = prover.prove(*rule, intervals).map_err(faulty)?;
    let unneeded = match verdict {
        Verdict::Proved(Scope { reach, shortfall: None, .. }, _) if settings.lists_unneeded => {
            let conjuncts = prover.unneeded(*rule, intervals, reach).map_err(faulty)?;
            Some(conjuncts.iter().map(|conjunct| conjunct.span).collect())
        }
        _ => None,
    };
    Ok(Report {
        context,
        layout: layout.clone(),
        is_plain_sudoku: prover.guarantees.is_plain_sudoku(),
        members: program.members_of(*rule, intervals, MAX_LEVEL as u32).map_err(faulty)?,
        intervals: intervals.clone(),
        is_late: prover.watch.as_ref().is_some_and(|watch| watch.wants_to_stop()),
        rule: *rule,
        verdict,
        unneeded,
    })
}
