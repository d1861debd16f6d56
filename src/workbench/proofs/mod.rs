//! Proves rules, each on a board that suits it.

mod report;
mod shown;

pub use report::Report;
pub use shown::Shown;

use super::context::{example_layout, form_of};
use super::{Context, Failure, RuleOptions, rules};
use crate::board::Layout;
use crate::logic::{Entry, Interval, MAX_LEVEL, NeedsFinder, RuleId, Selection, Watch};
use crate::prove::{Prover, Scope, Verdict};
use std::sync::Arc;

/// In thousands of conflicts.
pub const USUAL_BUDGET: u32 = 500;
pub const USUAL_MAX_LEVEL: u32 = 9;

pub struct Task {
    rule: RuleId,
    /// Bounds on its indices.
    intervals: Vec<Interval>,
    layout: Arc<Layout>,
}

pub struct Settings {
    pub budget: u32,
    pub max_level: u32,
    pub grants_assumptions: bool,
    pub lists_unneeded: bool,
    pub watch: Option<Arc<dyn Watch>>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            budget: USUAL_BUDGET,
            max_level: USUAL_MAX_LEVEL,
            grants_assumptions: true,
            lists_unneeded: false,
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
        let kinds = context.program.kinds.iter().filter(|_| !is_kind_chosen);
        let others =
            kinds.filter_map(|kind| example_layout(kind, form_of(kind)).ok().map(Arc::new));
        let mut layouts = [context.layout.clone()].into_iter().chain(others);
        let layout = layouts.find(|layout| needs.lacking(layout).is_none());
        if let (None, Some(what)) = (&layout, needs.lacking(&context.layout)) {
            let name = &context.program[rule].name.text;
            (context.warn)(&format!("`{name}` is passed over: it needs {what}"));
        }
        Some(Task { rule, intervals, layout: layout? })
    };
    Ok(context.program.listed_rules(entries).into_iter().filter_map(task).collect())
}

pub fn examine<'a>(
    context: &'a Context,
    task: &Task,
    settings: Settings,
) -> Result<Report<'a>, Failure> {
    let Task { rule, intervals, layout } = task;
    let engine = &rules::engine_on(context, layout, Selection::default(), &RuleOptions::default());
    let faulty = |fault| rules::faulty(engine, fault);
    let prover = Prover {
        engine,
        conflicts: u64::from(settings.budget) * 1_000,
        max_level: settings.max_level,
        grants_assumptions: settings.grants_assumptions,
        watch: settings.watch,
    };
    let verdict = prover.prove(*rule, intervals).map_err(faulty)?;
    let is_whole = matches!(verdict, Verdict::Proved(Scope { up_to: None, .. }, _));
    let unneeded = (settings.lists_unneeded && is_whole).then(|| prover.unneeded(*rule, intervals));
    let unneeded = unneeded.transpose().map_err(faulty)?;
    Ok(Report {
        context,
        layout: layout.clone(),
        members: context.program.members_of(*rule, intervals, MAX_LEVEL as u32).map_err(faulty)?,
        rule: *rule,
        verdict,
        unneeded: unneeded.map(|all| all.iter().map(|conjunct| conjunct.span).collect()),
    })
}
