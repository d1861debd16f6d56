//! `sudolog prove`

use super::arguments::{Format, Prove};
use super::{Exit, Failure, Output, collection, load, puzzle, rules, tell};
use crate::workbench::proofs::{self, Report, Settings};
use crate::workbench::{films, timer};
use rayon::prelude::*;
use serde_json::json;
use sudolog_prover::prove::Verdict;

pub(super) fn run(arguments: Prove, output: &mut Output) -> Result<Exit, Failure> {
    let mut context = load(&[&arguments.loaded[..], &arguments.files].concat(), &arguments.kind)?;
    arguments.on.as_deref().map(|board| puzzle::read(&mut context, board)).transpose()?;
    let entries = match &arguments.only {
        Some(list) => rules::entries(&mut context, "--only", Some(list))?,
        None => rules::loaded_from(&context, arguments.files.len()),
    };
    let tasks = proofs::tasks(&context, &entries, arguments.kind.kind.is_some())?;
    if tasks.is_empty() {
        tell("warning: there is no rule to prove");
    }
    let is_board_chosen = arguments.on.is_some() || arguments.kind.blocks.is_some();
    let progress = collection::progress(tasks.len(), "rules");
    let report = |task| {
        let settings = Settings {
            budget: arguments.budget,
            max_level: arguments.max_level,
            grants_assumptions: !arguments.no_assumptions,
            lists_unneeded: arguments.unneeded,
            is_board_chosen,
            watch: timer(arguments.time_limit),
        };
        let report = proofs::examine(&context, task, settings);
        progress.inc(1);
        report
    };
    let reports: Result<Vec<Report>, Failure> = super::pool(Some(arguments.threads.jobs()))?
        .install(|| tasks.par_iter().with_max_len(1).map(report).collect());
    progress.finish_and_clear();
    let reports = reports?;
    let mut refutations = reports.iter().filter_map(Report::shown);
    match output.format {
        Format::Json => {
            output.line(json!({ "rules": reports.iter().map(Report::json).collect::<Vec<_>>() }))?
        }
        Format::Html | Format::Svg => {
            reports.iter().for_each(|report| tell(report.summary()));
            match refutations.next() {
                Some(shown) => output.film(&films::counterexample(&shown), &arguments.picture)?,
                None => tell("there is no counter-example to draw"),
            }
        }
        _ if arguments.as_test => refutations.try_for_each(|shown| output.line(shown.test()))?,
        _ => reports.iter().try_for_each(|report| output.text(report.text()))?,
    }
    let mut verdicts = reports.iter().map(|report| &report.verdict);
    Ok(if verdicts.clone().any(|own| matches!(own, Verdict::Refuted(_) | Verdict::Vacuous(_))) {
        Exit::Negative
    } else if verdicts.all(Verdict::is_complete) {
        Exit::Success
    } else {
        Exit::Undecided
    })
}
