//! Colours a map, with so many colours or with the fewest. This searches.

mod words;

use crate::api::load::engines::Keeps;
use crate::api::run::with_deep_stack;
use crate::{Error, Input, Rules, Status, Step};
use serde::Serialize;
use std::fmt;
use sudolog_engine::colour::{self, Colourer, Outcome};
use sudolog_formats::input::maps::{self, Map};
use sudolog_formats::{notation, picture};
use sudolog_language::check::Part;

/// A larger map gets no whips unless they are asked for, since each state would cost too much.
const MAX_REGIONS_FOR_WHIPS: usize = 200;
/// For each number of colours. A turn of this search costs more than one of a chain's.
const USUAL_BUDGET: u64 = 10_000_000;

/// How to search, and what to record.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Do without these moves, to see what they save.
    pub skip: Vec<Move>,
    /// Draw [`Colouring::svg`]. The map must have a shape.
    pub svg: bool,
}

/// A move that spares trials.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Move {
    /// Choose freely among the colours that are not used yet.
    FreeChoice,
    /// Give a region a colour that none of its neighbours can take.
    Safe,
    /// Colour the pieces of the rest one by one.
    Split,
    /// Exchange two colours along a Kempe chain.
    Exchange,
}

/// What came of colouring a map.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Colouring {
    /// Solved, a contradiction if the colours do not suffice, or a limit.
    pub status: Status,
    /// The same in words, with the reason.
    pub message: String,
    /// How many colours were used.
    pub colours: Option<u32>,
    /// Whether no fewer will do.
    pub minimal: bool,
    /// How many are known to be needed.
    pub needed: u32,
    /// Their names.
    pub regions: Vec<String>,
    /// The colour of each region, from 1.
    pub colouring: Option<Vec<u32>>,
    /// How many guesses were tried.
    pub trials: u64,
    /// The moves that led to the colouring.
    pub steps: Vec<Step>,
    /// If it was asked for, and there is a colouring.
    #[serde(skip)]
    pub svg: Option<String>,
}

impl Rules {
    /// The rules must be loaded for the kind `map`. If they were given a number of colours, no more
    /// are used. The search is pruned by the named theory, or else by whips.
    pub fn colour(&self, map: impl Into<Input>, options: &Options) -> Result<Colouring, Error> {
        let source = map.into();
        if !self.form.is_map {
            return Err(Error::new("to colour a map, load the rules for the kind `map`"));
        }
        with_deep_stack(|| {
            let map = maps::read(&source.text).map_err(|flaw| Error::in_puzzle(&source, flaw))?;
            if let Some(clash) = map.clash() {
                return Err(Error::in_puzzle(&source, clash));
            }
            self.warn_of_map(&source.name, &map);
            if options.svg && map.picture.is_empty() {
                let message = "--svg needs a map with a shape: a picture in letters, or a game ID";
                return Err(Error::new(message));
            }
            let rules = self.knowing(&["singles", "W", "safe-colour"].map(Part::Named));
            let outcome = rules.run_colourer(&source, &map, &options.skip)?;
            let mut result = Colouring::of(&map, &outcome, self.settings.colours);
            if let (true, Some(found)) = (options.svg, &outcome.colouring) {
                result.svg = Some(picture::coloured_map(&map.picture, &map.names, &found.colours));
            }
            Ok(result)
        })
    }

    fn run_colourer(&self, source: &Input, map: &Map, skip: &[Move]) -> Result<Outcome, Error> {
        let usual = if map.names.len() > MAX_REGIONS_FOR_WHIPS { "singles" } else { "W" };
        let mut theory = self.theory_or(usual);
        if !skip.contains(&Move::Safe) {
            theory.push(self.known_entry("safe-colour"));
        }
        let equip = |colours| {
            let puzzle =
                map.puzzle(Some(colours)).map_err(|flaw| Error::in_puzzle(source, flaw))?;
            let layout = self.layout_of(&puzzle.geometry).map_err(Error::new)?;
            let mut engine = self.engine(&layout, &theory)?;
            // An unsound rule could make too many colours seem needed. The usual theory is proved.
            if self.theory.is_some() || !self.files().is_empty() {
                engine = self.proved_only(engine, Keeps::OneSolution);
            }
            Ok((engine, puzzle.setup))
        };
        let saving = |own: &Move| match own {
            Move::FreeChoice => colour::Saving::FreeChoice,
            Move::Safe => colour::Saving::Safe,
            Move::Split => colour::Saving::Split,
            Move::Exchange => colour::Saving::Exchange,
        };
        let has_limit = self.settings.budget.is_some() || self.settings.time_limit.is_some();
        let colourer = Colourer {
            map: &colour::Map {
                neighbours: map.neighbours.clone(),
                allowed: map.allowed.iter().map(|own| own.map(|(colours, _)| colours)).collect(),
            },
            step_text: notation::step_text,
            equip: &equip,
            faulty: &self.faulty(),
            skipped: &skip.iter().map(saving).collect::<Vec<_>>(),
            always_thinks: self.theory.is_some(),
            fuel: &self.settings.search().fuel(),
            budget: if has_limit { self.settings.budget_in_turns() } else { USUAL_BUDGET },
        };
        colourer.run(self.settings.colours)
    }
}

impl Colouring {
    fn of(map: &Map, outcome: &Outcome, asked: Option<u32>) -> Colouring {
        let (mut colouring, mut steps) = (None::<Vec<u32>>, Vec::new());
        if let Some(found) = &outcome.colouring {
            colouring = Some(found.colours.iter().map(|colour| colour + 1).collect());
            steps.extend(found.moves.iter().map(|made| words::step(map, found.palette, made)));
        }
        let colours = colouring.iter().flatten().copied().max();
        let (status, message) = words::ending(map, outcome, colours, asked);
        let needed = outcome.needed.0;
        Colouring {
            status,
            message,
            colours,
            minimal: colours == Some(needed),
            needed,
            regions: map.names.clone(),
            colouring,
            trials: outcome.trials,
            steps,
            svg: None,
        }
    }
}

impl fmt::Display for Colouring {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(colouring) = &self.colouring else { return writeln!(f, "{}", self.message) };
        self.steps.iter().try_for_each(|step| writeln!(f, "{step}"))?;
        writeln!(f, "\n{}", self.message)?;
        for colour in 1..=self.colours.unwrap_or(0) {
            write!(f, "{colour}:")?;
            for (region, _) in self.regions.iter().zip(colouring).filter(|(_, own)| **own == colour)
            {
                write!(f, " {region}")?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
