//! `sudolog prove`

mod picture;
mod report;

use super::arguments::{Prove, Rules};
use super::context::{example_layout, form_of};
use super::{Context, Exit, Failure, Output, collection, rules, tell, watch};
use crate::board::Layout;
use crate::engine::Fault;
use crate::logic::{Interval, MAX_LEVEL, NeedsFinder, RuleId, Selection};
use crate::prove::{Prover, Scope, Verdict};
use rayon::prelude::*;
use report::Report;
use serde_json::json;
use std::sync::Arc;

/// A rule, bounds on its indices, and the board on which to prove it.
type Task = (RuleId, Vec<Interval>, Arc<Layout>);

/// Without --kind, a rule that Sudoku cannot run is proved for the first kind that can.
fn tasks(context: &mut Context, arguments: &Prove) -> Result<Vec<Task>, Failure> {
    let mut rules: Vec<_> = context
        .loaded_rules_of(arguments.files.len())
        .into_iter()
        .map(|rule| (rule, Vec::new()))
        .collect();
    if let Some(list) = &arguments.only {
        let entries = rules::entries(context, "--only", Some(list))?;
        if arguments.kind.kind.is_some() {
            rules::selection(
                context,
                &context.layout,
                &entries,
                &Rules { assume_unique: true, ..Rules::of(Vec::new()) },
                0,
            )?;
        }
        rules = context.program.listed_rules(&entries);
    }
    let mut finder = NeedsFinder::new(&context.program);
    let task = |(rule, intervals)| {
        let (needs, kinds) = (
            finder.of(rule),
            context.program.kinds.iter().filter(|_| arguments.kind.kind.is_none()),
        );
        let others =
            kinds.filter_map(|kind| example_layout(kind, form_of(kind)).ok().map(Arc::new));
        let layout = [context.layout.clone()]
            .into_iter()
            .chain(others)
            .find(|layout| needs.lacking(layout).is_none());
        if let (None, Some(what)) = (&layout, needs.lacking(&context.layout)) {
            tell(format_args!(
                "`{}` is passed over: it needs {what}",
                context.program[rule].name.text
            ));
        }
        Some((rule, intervals, layout?))
    };
    Ok(rules.into_iter().filter_map(task).collect())
}

pub(super) fn run(arguments: Prove, output: &mut Output) -> Result<Exit, Failure> {
    let mut context =
        Context::load(&[&arguments.loaded[..], &arguments.files].concat(), &arguments.kind)?;
    arguments.on.as_deref().map(|puzzle| context.read(puzzle)).transpose()?;
    let tasks = tasks(&mut context, &arguments)?;
    if tasks.is_empty() {
        tell("warning: there is no rule to prove");
    }
    let progress = collection::progress(tasks.len(), "rules");
    let report = |task: &Task| {
        let report = examine(&context, task, &arguments);
        progress.inc(1);
        report
    };
    let reports: Result<Vec<Report>, Fault> =
        super::pool(None)?.install(|| tasks.par_iter().with_max_len(1).map(report).collect());
    progress.finish_and_clear();
    let reports = reports.map_err(|fault| Failure::of(&context.program.sources, &[*fault]))?;
    if output.is_json() {
        output.line(json!({ "rules": reports.iter().map(Report::json).collect::<Vec<_>>() }))?;
    } else if arguments.as_test {
        reports
            .iter()
            .filter_map(|report| Some(report.shown()?.test()))
            .try_for_each(|test| output.line(test))?;
    } else {
        reports.iter().try_for_each(|report| output.text(report.text()))?;
    }
    let has = |name| reports.iter().any(|report| report.verdict.name() == name);
    Ok(match (has("refuted") || has("vacuous"), has("unknown")) {
        (true, _) => Exit::Negative,
        (_, true) => Exit::Undecided,
        _ => Exit::Success,
    })
}

fn examine<'a>(
    context: &'a Context,
    (rule, intervals, layout): &Task,
    arguments: &Prove,
) -> Result<Report<'a>, Fault> {
    let (rule, engine) =
        (*rule, &rules::engine_on(context, layout, Selection::default(), &Rules::of(Vec::new())));
    let prover = Prover {
        engine,
        conflicts: u64::from(arguments.budget) * 1_000,
        max_level: arguments.max_level,
        grants_assumptions: !arguments.no_assumptions,
        watch: watch::timer(arguments.time_limit),
    };
    let verdict = prover.prove(rule, intervals)?;
    let is_whole = matches!(verdict, Verdict::Proved(Scope { up_to: None, .. }, _));
    let unneeded =
        (arguments.unneeded && is_whole).then(|| prover.unneeded(rule, intervals)).transpose()?;
    Ok(Report {
        context,
        layout: layout.clone(),
        members: context.program.members_of(rule, intervals, MAX_LEVEL as u32)?,
        rule,
        verdict,
        unneeded: unneeded.map(|all| all.iter().map(|conjunct| conjunct.span).collect()),
    })
}
