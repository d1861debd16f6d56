//! `sudolog why`

use super::arguments::Why;
use super::matches::consistent_state;
use super::outcome::verdict;
use super::{Exit, Failure, Output, load, puzzle, report, rules, takes_colour, tell, watch};
use crate::workbench::why;
use sudolog_engine::solve::{self, Status};
use sudolog_engine::{Setup, Workspace};
use sudolog_prover::why::Question;

pub(super) fn run(arguments: Why, output: &mut Output) -> Result<Exit, Failure> {
    let Why { list, puzzle, conclusion, after, rules: options, kind } = arguments;
    let mut context = load(&options.files, &kind)?;
    let entries = rules::entries(&mut context, "the rule", Some(&list))?;
    let first = after.as_deref().map(|list| rules::entries(&mut context, "--after", Some(list)));
    let (first, mut setup) = (first.transpose()?, puzzle::read(&mut context, &puzzle)?);
    if let Some(entries) = &first {
        let engine = rules::engine(&context, entries, &options)?;
        let outcome =
            solve::rate(&engine, &mut Workspace::default(), &setup, &watch::unattended(&options));
        let outcome = outcome.map_err(|fault| rules::faulty(&engine, fault))?;
        if !matches!(outcome.status, Status::Solved | Status::Stuck(_) | Status::Abandoned) {
            return Err(Failure::Message(format!(
                "--after ends in {}",
                verdict(&engine, &outcome)
            )));
        }
        setup = Setup::of(engine.board(), &outcome.state);
    }
    let whole =
        rules::selection(&context, &context.layout, &entries, &options, options.top_level())?;
    let lowest = whole.members.first().map(|first| first.level).ok_or_else(|| {
        Failure::Message(format!("no rule of `{list}` can run with these options"))
    })?;
    let is_endless = options.max_level.is_none() && whole.is_endless();
    let mut selection = whole;
    selection
        .members
        .retain(|member| !is_endless || member.level <= why::USUAL_MAX_LEVEL.max(lowest));
    let engine = &rules::engine_for(&context, selection, &options);
    let wanted = conclusion.map(|text| why::read_conclusion(engine.board(), &text)).transpose()?;
    let Some(state) = &consistent_state(engine, &setup, "failing", output)? else {
        return Ok(Exit::Negative);
    };
    let answer = {
        let fuel = &watch::fuel(&options);
        why::answer(Question::new(engine, state, wanted, fuel), &list)?
    };
    report::use_colour(takes_colour(std::io::stdout()));
    match output.is_json() {
        true => output.line(answer.json(engine))?,
        false => output.text(answer.text(engine, state))?,
    }
    if answer.concludes == Some(false) && first.is_none() && !state.lone_slots().is_empty() {
        output.flush()?;
        tell("note: this is about the state as given, in which singles apply; see --after");
    }
    Ok(match answer.concludes {
        Some(true) => Exit::Success,
        Some(false) => Exit::Negative,
        None => Exit::Undecided,
    })
}
