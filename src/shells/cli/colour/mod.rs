//! `sudolog colour`

mod words;

use super::arguments::{Colour, KindOptions};
use super::{Exit, Failure, Output, load, loading, puzzle, rules, watch};
use crate::workbench::{faults, files};
use sudolog_engine::colour::{Colourer, Saving};
use sudolog_formats::input::maps;
use sudolog_formats::picture;

/// A larger map gets no whips unless they are asked for, since each state would cost too much.
const MAX_REGIONS_FOR_WHIPS: usize = 200;
/// For each number of colours. A turn of this search costs more than one of a chain's.
const USUAL_BUDGET: u64 = 10_000_000;

pub(super) fn run(
    Colour { map: source, colours, svg, skip, theory }: Colour,
    output: &mut Output,
) -> Result<Exit, Failure> {
    let options = &theory.rules;
    let all = [Saving::FreeChoice, Saving::Safe, Saving::Split, Saving::Exchange];
    let skip: Vec<Saving> = skip.into_iter().map(|own| all[own as usize]).collect();
    let mut context = load(
        &options.files,
        &KindOptions { kind: Some("map".to_owned()), ..KindOptions::default() },
    )?;
    let (name, text) = puzzle::text(&source)?;
    let map = maps::read(&text)
        .and_then(|map| map.clash().map_or(Ok(map), Err))
        .map_err(|mistake| faults::refusal(name, &text, mistake))?;
    context.warn_of_map(name, &map);
    if svg.is_some() && map.picture.is_empty() {
        return Err(Failure::Message(
            "--svg needs a map with a shape: a picture in letters, or a game ID".to_owned(),
        ));
    }
    let usual = if map.names.len() > MAX_REGIONS_FOR_WHIPS { "singles" } else { "W" };
    loading::warn_if_unused(&context, &theory, usual);
    let safe = if skip.contains(&Saving::Safe) { "" } else { ", safe-colour" };
    let entries = rules::entries(
        &mut context,
        "--theory",
        Some(&format!("{}{safe}", theory.list.as_deref().unwrap_or(usual))),
    )?;
    let equip = |colours| {
        let read =
            map.puzzle(Some(colours)).map_err(|mistake| faults::refusal(name, &text, mistake))?;
        let layout = context.layout_of(&read.geometry).map_err(Failure::Message)?;
        let selection =
            rules::selection(&context, &layout, &entries, options, options.top_level())?;
        let mut engine = rules::engine_on(&context, &layout, selection, options);
        // An unsound rule could make too many colours seem needed. The usual theory is proved.
        if theory.list.is_some() || !options.files.is_empty() {
            engine = rules::proved_only(&context, engine, rules::Keeps::OneSolution, options);
        }
        Ok((engine, read.setup))
    };
    let outcome = {
        let (fuel, faulty) = (watch::fuel(options), |fault: sudolog_engine::Fault| {
            Failure::of(&context.program.sources, &[*fault])
        });
        let always_thinks = theory.list.is_some();
        Colourer {
            map: &sudolog_engine::colour::Map {
                neighbours: map.neighbours.clone(),
                allowed: map.allowed.iter().map(|own| own.map(|(colours, _)| colours)).collect(),
            },
            step_text: sudolog_formats::notation::step_text,
            equip: &equip,
            faulty: &faulty,
            skipped: &skip,
            always_thinks,
            fuel: &fuel,
            budget: if options.budget.is_none() && options.time_limit.is_none() {
                USUAL_BUDGET
            } else {
                options.budget()
            },
        }
        .run(colours)?
    };
    if let (Some(file), Some(colouring)) = (svg, &outcome.colouring) {
        let drawn = std::fs::write(
            &file,
            picture::coloured_map(&map.picture, &map.names, &colouring.colours),
        );
        drawn.map_err(|error| files::cannot_write(&file.display().to_string(), &error))?;
    }
    words::print(&map, &outcome, colours, output)
}
