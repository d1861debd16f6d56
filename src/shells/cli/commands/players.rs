//! The commands for players and setters.

use super::Outcome;
use super::puzzles::unless_contradiction;
use crate::shells::cli::arguments::{Format, Generate, Hint};
use crate::shells::cli::terminal::{self, tell};
use crate::shells::cli::{Exit, Output, sources};
use crate::{Error, Input, generate, hint};

pub fn hint(
    Hint { puzzle, state, tell, theory, kind, picture }: Hint,
    output: &mut Output,
) -> Outcome {
    let (rules, puzzle) = (kind.apply(theory.loader()).load()?, sources::puzzle(&puzzle)?);
    let grid = |argument: String| match sources::puzzle(&argument)? {
        grid if sources::is_puzzle_itself(&argument) => {
            Ok::<_, Error>(Input::new("your grid", grid.text))
        }
        grid => Ok(grid),
    };
    let state = state.map(grid).transpose()?;
    terminal::attend();
    let hint = match rules
        .hint(puzzle, &hint::Options { state, tell: tell.into(), film: output.draws() })
    {
        Ok(hint) => hint,
        Err(error) => return unless_contradiction(error, "mistakes", &picture, output),
    };
    match &hint.film {
        Some(film) => output.film(film, &picture)?,
        None => output.result(&hint)?,
    }
    Ok(match hint.status {
        _ if !hint.complete => Exit::Undecided,
        hint::Status::Step | hint::Status::Solved => Exit::Success,
        hint::Status::Mistake | hint::Status::Stuck => Exit::Negative,
    })
}

pub fn generate(arguments: Generate, output: &mut Output) -> Outcome {
    let Generate {
        count,
        on,
        kind,
        seed,
        symmetry,
        rating,
        classify,
        requires,
        needs,
        as_test,
        tries,
        threads,
        theory,
    } = arguments;
    let (rules, usual) =
        (kind.apply(theory.loader()).threads(threads.jobs()).load()?, generate::Options::default());
    let options = generate::Options {
        count,
        on: on.as_deref().map(sources::puzzle).transpose()?,
        seed,
        needs,
        tries: tries.unwrap_or(usual.tries),
        symmetry: symmetry.map(Into::into),
        rating,
        classify: classify.map(Into::into),
        requires,
        climbs: tries.unwrap_or(usual.climbs),
        rates: output.format != Format::Text,
        as_test,
        film: false,
    };
    if options.is_order() {
        terminal::attend();
    } else {
        terminal::exit_between_lines();
    }
    let mut sheet = Vec::new();
    let made = rules.generate(&options, |puzzle| {
        if output.draws() {
            sheet.push(puzzle);
            return Ok(());
        }
        output.result(&puzzle)?;
        terminal::uninterrupted(|| output.flush())
    })?;
    match output.format {
        Format::Html if made > 0 => output.text(generate::sheet_html(&sheet))?,
        Format::Svg if made > 0 => output.text(generate::sheet_svg(&sheet))?,
        _ => {}
    }
    if made == count {
        return Ok(Exit::Success);
    } else if options.is_order() {
        tell(format_args!(
            "limit: {made} of {count} puzzles were made before the tries or the time ran out; raise \
             --tries or --time-limit, ask for less, or give a --theory with fewer rules that can stand in"
        ));
    } else {
        tell(format_args!(
            "limit: none of {} puzzles needed it; raise --tries, or give a weaker --theory such as \
             `basics`",
            options.tries
        ));
    }
    Ok(Exit::Undecided)
}
