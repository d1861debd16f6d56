//! `sudolog search`

use super::arguments::Search;
use super::outcome::limit_text;
use super::rules::Keeps;
use super::{Exit, Failure, Output, load, loading, puzzle, rules, tell, watch};
use crate::workbench::{Context, RuleOptions};
use serde_json::json;
use sudolog_engine::solve::{self, Options, Solutions};
use sudolog_engine::{Engine, MAX_MATCHES, Setup};
use sudolog_formats::notation::grid;
use sudolog_language::logic::Limit;

pub(super) fn run(
    Search { puzzle, solutions, all, count, theory, kind }: Search,
    output: &mut Output,
) -> Result<Exit, Failure> {
    let mut context = load(&theory.rules.files, &kind)?;
    let entries =
        rules::entries(&mut context, "--theory", theory.list.as_deref().or(Some("singles")))?;
    let setup = puzzle::read(&mut context, &puzzle)?;
    let mut engine = rules::engine(&context, &entries, &theory.rules)?;

    loading::warn_if_unused(&context, &theory, "singles");
    let wanted = solutions.unwrap_or(if all || count { u64::MAX } else { 1 });
    if wanted > 1 {
        engine = rules::proved_only(&context, engine, Keeps::EverySolution, &theory.rules);
    }
    let options = watch::attended(&theory.rules, watch::all_cores());
    let (mut found, mut kept, mut written) = (0, Vec::new(), Ok(()));
    let searched = solve::search(&engine, &setup, &options, &mut |solution| {
        found += 1;
        if !count && output.is_json() {
            kept.push(grid::line(engine.board(), solution));
        } else if !count {
            written = output.line(grid::line(engine.board(), solution));
        }
        // Text is streamed, but JSON is one object that must fit in memory.
        written.is_ok() && found < wanted && kept.len() < MAX_MATCHES
    });
    let searched = written.and(searched.map_err(|fault| rules::faulty(&engine, fault)))?;
    // That a solution is found needs no proof of the rules, but that there is none does.
    if found == 0 && searched.is_complete && wanted == 1 {
        confirm_none(&context, engine, &setup, &theory.rules, &options)?;
    }
    drop(options);
    let is_full = !searched.is_complete && found < wanted;
    let limit = searched.limit.or(is_full.then_some(Limit::Results));
    let (status, exit) = match found {
        _ if limit.is_some() => ("limit", Exit::Undecided),
        0 => ("contradiction", Exit::Negative),
        _ => ("found", Exit::Success),
    };
    if output.is_json() {
        let (complete, guesses) = (searched.is_complete, searched.guesses);
        output.line(json!({
            "status": status,
            "message": limit.map(limit_text),
            "count": found,
            "complete": complete,
            "guesses": guesses,
            "solutions": kept,
        }))?;
        return Ok(exit);
    } else if count {
        output
            .line(format_args!("{}{found}", if searched.is_complete { "" } else { "at least " }))?;
    }
    std::io::Write::flush(&mut output.sink)?;
    let rest = match limit {
        Some(limit) => limit_text(limit),
        None if searched.is_complete => "there are no others".to_owned(),
        None => "others were not looked for".to_owned(),
    };
    tell(format_args!(
        "{found} found by search with {} guess{}, which is no resolution path; {rest}",
        searched.guesses,
        if searched.guesses == 1 { "" } else { "es" }
    ));
    Ok(exit)
}

/// Fails unless the rules were right to leave no solution.
fn confirm_none<'c>(
    context: &'c Context,
    engine: Engine<'c>,
    setup: &Setup,
    rule_options: &RuleOptions,
    options: &Options,
) -> Result<(), Failure> {
    let (state, Ok(())) = engine.load(setup) else { return Ok(()) };
    let fault = match solve::count_watched(&engine, &state, options.watch.as_ref()) {
        Solutions::None(_) => return Ok(()),
        Solutions::One | Solutions::Several => {
            "the theory is unsound: it leaves no solution of a puzzle that has one"
        }
        Solutions::Unknown => {
            let members = engine.selection.members.len();
            let proved = rules::proved_only(context, engine, Keeps::OneSolution, rule_options);
            if proved.selection.members.len() == members {
                return Ok(());
            }
            "the theory leaves no solution, but it is not proved sound"
        }
    };
    Err(Failure::Message(format!("{fault}; see `sudolog prove`")))
}
