//! `sudolog search`

use super::arguments::Search;
use super::{Exit, Failure, Output, load, loading, puzzle, rules, tell, watch};
use crate::notation::grid;
use crate::solve::{self, Solutions};
use serde_json::json;

/// Text is streamed, but JSON is one object that must fit in memory.
const MAX_SOLUTIONS_IN_JSON: usize = 100_000;

pub(super) fn run(
    Search { puzzle, solutions, all, count, theory, kind }: Search,
    output: &mut Output,
) -> Result<Exit, Failure> {
    let mut context = load(&theory.rules.files, &kind)?;
    let entries =
        rules::entries(&mut context, "--theory", theory.list.as_deref().or(Some("singles")))?;
    let setup = puzzle::read(&mut context, &puzzle)?;
    let engine = rules::engine(&context, &entries, &theory.rules)?;

    loading::warn_if_unused(&context, &theory, "singles");
    let wanted = solutions.unwrap_or(if all || count { u64::MAX } else { 1 });
    let (mut found, mut kept, mut written) = (0, Vec::new(), Ok(()));
    let searched = solve::search(
        &engine,
        &setup,
        &watch::attended(&theory.rules, watch::all_cores()),
        &mut |solution| {
            found += 1;
            if !count && output.is_json() {
                kept.push(grid::line(engine.board(), solution));
            } else if !count {
                written = output.line(grid::line(engine.board(), solution));
            }
            written.is_ok() && found < wanted && kept.len() < MAX_SOLUTIONS_IN_JSON
        },
    );
    let searched = written.and(searched.map_err(|fault| rules::faulty(&engine, fault)))?;
    let (state, loaded) = engine.load(&setup);
    if found == 0
        && searched.is_complete
        && loaded.is_ok()
        && matches!(solve::count_solutions(&engine, &state), Solutions::One | Solutions::Several)
    {
        return Err(Failure::Message(
            "the theory is unsound: it leaves no solution of a puzzle that has one; see `sudolog \
             prove`"
                .to_owned(),
        ));
    }
    let (status, exit) = match found {
        _ if searched.met_limit || !searched.is_complete && found < wanted => {
            ("limit", Exit::Undecided)
        }
        0 => ("contradiction", Exit::Negative),
        _ => ("found", Exit::Success),
    };
    if output.is_json() {
        let (complete, guesses) = (searched.is_complete, searched.guesses);
        output.line(json!({
            "status": status,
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
    let rest = match exit {
        Exit::Undecided => "a limit ended the search",
        _ if searched.is_complete => "there are no others",
        _ => "others were not looked for",
    };
    tell(format_args!(
        "{found} found by search with {} guess{}, which is no resolution path; {rest}",
        searched.guesses,
        if searched.guesses == 1 { "" } else { "es" }
    ));
    Ok(exit)
}
