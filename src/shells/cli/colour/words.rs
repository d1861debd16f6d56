//! A colouring and its moves, as text and as JSON.

use crate::shells::cli::{Exit, Failure, Output};
use crate::workbench::outcome::limit_text;
use serde_json::{Value, json};
use sudolog_engine::colour::{Colouring, Move, Outcome, Reason};
use sudolog_formats::input::maps::Map;
use sudolog_language::board::{Element, Geometry, Label};

const MAX_NAMES_SHOWN: usize = 40;

pub(super) fn print(
    map: &Map,
    Outcome { colouring, needed: (needed, reason), trials, limit }: &Outcome,
    asked: Option<u32>,
    output: &mut Output,
) -> Result<Exit, Failure> {
    let used = colouring
        .as_ref()
        .and_then(|colouring| colouring.colours.iter().max())
        .map(|last| last + 1);
    let (why, tried) = (
        explain(map, *needed, reason),
        format!("{trials} trial{}", if *trials == 1 { "" } else { "s" }),
    );
    let most = format!("a map can have at most {} colours", Geometry::MAX_NUMBERS);
    let obstacle = limit.map_or(most, limit_text);
    let (status, exit, message) = match (used, asked) {
        (Some(1), _) => ("solved", Exit::Success, "coloured with 1 colour".to_owned()),
        (Some(used), _) if used == *needed => (
            "solved",
            Exit::Success,
            format!("coloured with {used} colours, in {tried}; fewer will not do, since {why}"),
        ),
        (Some(used), _) => (
            "solved",
            Exit::Success,
            format!(
                "coloured with {used} colours, in {tried}; that fewer will not do is not \
                 established{}, but {needed} are needed, since {why}",
                if limit.is_some() { format!(" ({obstacle})") } else { String::new() }
            ),
        ),
        (None, _)
            if *needed > Geometry::MAX_NUMBERS
                && matches!(reason, Reason::Search)
                && map.allowed.iter().any(Option::is_some) =>
        {
            (
                "contradiction",
                Exit::Negative,
                "cannot be coloured, since the colours given and allowed leave no way".to_owned(),
            )
        }
        (None, Some(asked)) if asked < *needed => (
            "contradiction",
            Exit::Negative,
            format!("cannot be coloured with {asked}, since {why}"),
        ),
        (None, _) => (
            "limit",
            Exit::Undecided,
            format!(
                "no colouring was found in {tried} ({obstacle}); {needed} are needed, since {why}"
            ),
        ),
    };
    let steps = colouring
        .iter()
        .flat_map(|colouring| colouring.moves.iter().map(|step| describe(map, colouring, step)));
    if output.is_json() {
        let colouring = colouring
            .as_ref()
            .map(|colouring| colouring.colours.iter().map(|colour| colour + 1).collect::<Vec<_>>());
        output.line(json!({
            "status": status, "message": message, "colours": used,
            "minimal": used == Some(*needed), "needed": needed,
            "regions": map.names, "colouring": colouring, "trials": trials, "steps": steps.collect::<Vec<_>>(),
        }))?;
        return Ok(exit);
    }
    for step in steps {
        output.line(step["text"].as_str().unwrap_or_default())?;
    }
    output.line(format_args!("{}{message}", if colouring.is_some() { "\n" } else { "" }))?;
    for (colouring, colour) in colouring
        .iter()
        .flat_map(|colouring| (0..used.unwrap_or(0)).map(move |colour| (colouring, colour)))
    {
        let regions = map.names.iter().zip(&colouring.colours).filter(|(_, own)| **own == colour);
        output.line(
            format!(
                "{}: {}",
                colour + 1,
                regions.map(|(name, _)| &**name).collect::<Vec<_>>().join(" ")
            )
            .trim_end(),
        )?;
    }
    Ok(exit)
}

fn listed(map: &Map, regions: &[Element]) -> String {
    let names = regions.iter().take(MAX_NAMES_SHOWN).map(|&region| &*map.names[region as usize]);
    names.chain((regions.len() > MAX_NAMES_SHOWN).then_some("…")).collect::<Vec<_>>().join(", ")
}

fn explain(map: &Map, needed: u32, reason: &Reason) -> String {
    match reason {
        Reason::MutualNeighbours(group) if group.len() == 1 => "there is a region".to_owned(),
        Reason::MutualNeighbours(group) => format!("{} are mutual neighbours", listed(map, group)),
        Reason::OddRing(ring) => {
            format!("{} form a ring of {}, an odd number", listed(map, ring), ring.len())
        }
        Reason::Given(region) => format!("{} is given colour {needed}", listed(map, &[*region])),
        Reason::Search => format!("a search with {} was exhausted", needed - 1),
    }
}

/// As a step in JSON.
fn describe(map: &Map, Colouring { palette, .. }: &Colouring, step: &Move) -> Value {
    let none = Vec::new;
    let (rule, remark, values, eliminations) = match step {
        Move::Rule { rule, conclusions, .. } => {
            (&**rule, String::new(), conclusions.values.clone(), conclusions.eliminations.clone())
        }
        Move::FreeChoice(labels) => {
            ("free-choice", "unused colours are interchangeable".to_owned(), labels.clone(), none())
        }
        Move::Split(sizes) => (
            "split",
            format!(
                "the rest falls into {} pieces, of {} to {} regions",
                sizes.len(),
                sizes[0],
                sizes[sizes.len() - 1]
            ),
            none(),
            none(),
        ),
        Move::Guess(label) => ("guess", "not a deduction".to_owned(), vec![*label], none()),
        Move::DeadEnd(labels) => {
            ("guess", "a search from it found no colouring".to_owned(), none(), labels.clone())
        }
        Move::InOrder(region, colour) => (
            "in-order",
            "no neighbour has this colour yet".to_owned(),
            vec![region * palette + colour],
            none(),
        ),
        Move::Exchange([a, b], chain) => (
            "exchange",
            format!("colours {} and {} change places in {}", a + 1, b + 1, listed(map, chain)),
            none(),
            none(),
        ),
    };
    let parts = |label: &Label| (&map.names[(label / palette) as usize], label % palette + 1);
    let signed = |(labels, sign): (&Vec<Label>, char)| {
        labels
            .iter()
            .map(parts)
            .map(|(name, colour)| format!("{name}{sign}{colour}"))
            .collect::<Vec<_>>()
    };
    let conclusions = [(&values, '='), (&eliminations, '≠')].map(signed).concat().join(", ");
    let (level, text) = match step {
        Move::Rule { level, text, .. } => (Some(level), text.clone()),
        _ => (
            None,
            format!(
                "{rule}: {remark}{}{conclusions}",
                if conclusions.is_empty() { "" } else { " ==> " }
            ),
        ),
    };
    let names = |labels: &[Label]| {
        labels
            .iter()
            .map(parts)
            .map(|(name, colour)| format!("n{colour}@{name}"))
            .collect::<Vec<_>>()
    };
    json!({
        "rule": rule,
        "level": level,
        "text": text,
        "values": names(&values),
        "eliminations": names(&eliminations),
    })
}
