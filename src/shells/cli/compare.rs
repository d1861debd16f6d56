//! `sudolog compare`, of two lists of rules.

use super::arguments::Compare;
use super::outcome::limit_text;
use super::{Exit, Failure, Output, collection, load, results, rules, tell, watch};
use rayon::prelude::*;
use serde_json::{Value, json};
use sudolog_engine::Engine;
use sudolog_formats::notation::{conclusion, grid};
use sudolog_language::board::Board;
use sudolog_language::logic::Entry;
use sudolog_prover::study::{Comparison, Contest, Coverage};

/// Listing all the chains of a state gets slow beyond this.
const USUAL_LEVEL: u32 = 6;

pub(super) fn run(arguments: Compare, output: &mut Output) -> Result<Exit, Failure> {
    let Some(second) = &arguments.second else { return results::run(arguments, output) };
    let (options, names) = (&arguments.rules, [&*arguments.first, second]);
    let mut context = load(&options.files, &Default::default())?;
    let base = rules::entries(&mut context, "--base", Some(&arguments.base))?;
    let [a, b] = names.map(|list| rules::entries(&mut context, "the list", Some(list)));
    let (a, b) = (a?, b?);
    let whole = |parts: &[&[Entry]]| rules::engine(&context, &parts.concat(), options);
    let raters = [whole(&[&base, &a])?, whole(&[&base, &b])?];
    let ends = raters.iter().map(|rater| &rater.selection).filter(|own| !own.is_endless());
    let level = options.max_level.unwrap_or(
        ends.filter_map(|own| own.members.last())
            .map(|last| last.level)
            .fold(USUAL_LEVEL, u32::max),
    );
    let bounded =
        |parts: &[&[Entry]]| rules::bounded_engine(&context, &parts.concat(), options, level);
    let contest = Contest {
        base: bounded(&[&base])?,
        guide: bounded(&[&base, &a, &b])?,
        sides: [bounded(&[&a])?, bounded(&[&b])?],
        raters,
    };
    let comparison = super::pool(None)?.install(|| {
        let puzzles = collection::puzzles(&contest.base, &arguments.puzzles, 200)?;
        let progress = collection::progress(puzzles.len(), "puzzles");
        let each = puzzles
            .par_iter()
            .inspect(|_| progress.inc(1))
            .map_init(Default::default, |workspaces, setup| {
                contest.on(setup, &watch::unattended(options), workspaces)
            });
        each.try_reduce(Comparison::default, |a, b| Ok(a.and(b)))
            .map_err(|fault| rules::faulty(&contest.base, fault))
    })?;
    for (&limit, count) in &comparison.skipped {
        tell(format_args!("warning: {count} states were left out: {}", limit_text(limit)));
    }
    match output.is_json() {
        true => output.line(json(&contest.base, &comparison, names, level))?,
        false => {
            output.text(text(contest.base.board(), &comparison, names, level, &arguments.base))?
        }
    }
    Ok(if comparison.coverage.iter().any(|side| side.wrong > 0) {
        Exit::Negative
    } else {
        Exit::Success
    })
}

fn text(
    board: &Board,
    comparison: &Comparison,
    names: [&str; 2],
    level: u32,
    base: &str,
) -> String {
    let Comparison { puzzles, states, coverage, ratings, .. } = comparison;
    let mut text = format!(
        "{puzzles} puzzles; {states} states in which `{base}` sticks; rules up to level {level}\n"
    );
    for (side, Coverage { conclusions, subsumed, as_simply, wrong, witness }) in
        coverage.iter().enumerate()
    {
        let (own, other) = (names[side], names[1 - side]);
        text += &match conclusions {
            0 => format!("\n{own} never fires\n"),
            _ => format!(
                "\n{other} reaches {subsumed} of the {conclusions} conclusions of {own} ({}%), \
                 {as_simply} at no higher level\n",
                (subsumed * 1000 / conclusions) as f64 / 10.0
            ),
        };
        text.extend((*wrong > 0).then(|| {
            format!("{own} is unsound: {wrong} more contradict the solution; see `sudolog prove`\n")
        }));
        if let Some(witness) = witness {
            let missed = conclusion(board, witness.conclusion.0, witness.conclusion.1);
            text += &format!(
                "# The simplest that it misses is {missed}:\n#     {}\n{}",
                witness.step,
                grid::pencil_marks(board, &witness.state)
            );
        }
    }
    let rating =
        |rating: Option<u32>| rating.map_or("unsolved".to_owned(), |rating| rating.to_string());
    let same: usize = ratings.iter().filter(|([a, b], _)| a == b).map(|(_, count)| count).sum();
    let neither = ratings.get(&[None, None]).unwrap_or(&0);
    text += &format!(
        "\nratings: {same} of {puzzles} are the same, among them {neither} that neither solves\n"
    );
    for (&[a, b], count) in ratings.iter().filter(|([a, b], _)| a != b) {
        text += &format!(
            "{count:8} go from {} with {} to {} with {}\n",
            rating(a),
            names[0],
            rating(b),
            names[1]
        );
    }
    text
}

fn json(engine: &Engine, comparison: &Comparison, names: [&str; 2], level: u32) -> Value {
    let side = |(name, Coverage { conclusions, subsumed, as_simply, wrong, witness }): (
        &&str,
        &Coverage,
    )| {
        let witness = witness.as_ref().map(|witness| {
            let missed = conclusion(engine.board(), witness.conclusion.0, witness.conclusion.1);
            json!({
                "step": witness.step,
                "conclusion": missed,
                "state": grid::pencil_marks(engine.board(), &witness.state),
            })
        });
        json!({
            "list": name,
            "conclusions": conclusions,
            "subsumed": subsumed,
            "as_simply": as_simply,
            "wrong": wrong,
            "witness": witness,
        })
    };
    let ratings = comparison
        .ratings
        .iter()
        .map(|([a, b], count)| json!({ "a": a, "b": b, "puzzles": count }));
    json!({
        "puzzles": comparison.puzzles,
        "states": comparison.states,
        "skipped": comparison.skipped.values().sum::<usize>(),
        "max_level": level,
        "a": side((&names[0], &comparison.coverage[0])),
        "b": side((&names[1], &comparison.coverage[1])),
        "ratings": ratings.collect::<Vec<_>>(),
    })
}
