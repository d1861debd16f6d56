//! Colours a map, with so many colours or with the fewest. This searches.

mod moves;
mod words;

use crate::api::load::engines::Keeps;
use crate::api::report::write_steps;
use crate::api::run::with_deep_stack;
use crate::{Error, Film, Input, Rules, Status, Step};
use serde::Serialize;
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;
use sudolog_engine::colour::{self, Colourer, Outcome};
use sudolog_engine::{Engine, Setup};
use sudolog_formats::input::maps::{self, Map};
use sudolog_formats::picture;
use sudolog_language::check::Part;
use sudolog_language::logic::Entry;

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
    /// Draw [`Colouring::film`].
    pub film: bool,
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
    /// If it was asked for: the moves, or the map alone if there is no colouring.
    #[serde(skip)]
    pub film: Option<Film>,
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
            let equipper = Equipper::new(rules, &source, &map, &options.skip);
            let outcome = rules.run_colourer(&equipper, &options.skip)?;
            let mut result = Colouring::of(&map, &outcome, self.settings.colours);
            moves::tell(&equipper, &outcome, options.film, &mut result)?;
            if let (true, Some(found)) = (options.svg, &outcome.colouring) {
                result.svg = Some(picture::coloured_map(&map.picture, &map.names, &found.colours));
            }
            Ok(result)
        })
    }

    fn run_colourer(&self, equipper: &Equipper, skip: &[Move]) -> Result<Outcome, Error> {
        let map = equipper.map;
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
            equip: &|colours| equipper.equip(colours),
            faulty: &self.faulty(),
            skipped: &skip.iter().map(saving).collect::<Vec<_>>(),
            always_thinks: self.theory.is_some(),
            fuel: &self.settings.search().fuel(),
            budget: if has_limit { self.settings.budget_in_turns() } else { USUAL_BUDGET },
        };
        colourer.run(self.settings.colours)
    }
}

/// Makes the engine for a number of colours, which on a large map takes time. It keeps the last.
struct Equipper<'r> {
    rules: &'r Rules,
    source: &'r Input,
    map: &'r Map,
    theory: Vec<Entry>,
    last: RefCell<Option<Rc<Engine<'r>>>>,
}

impl<'r> Equipper<'r> {
    fn new(rules: &'r Rules, source: &'r Input, map: &'r Map, skip: &[Move]) -> Self {
        let usual = if map.names.len() > MAX_REGIONS_FOR_WHIPS { "singles" } else { "W" };
        let mut theory = rules.theory_or(usual);
        if !skip.contains(&Move::Safe) {
            theory.push(rules.known_entry("safe-colour"));
        }
        Equipper { rules, source, map, theory, last: RefCell::default() }
    }

    fn equip(&self, colours: u32) -> Result<(Rc<Engine<'r>>, Setup), Error> {
        let Equipper { rules, source, map, theory, last } = self;
        let puzzle = map.puzzle(Some(colours)).map_err(|flaw| Error::in_puzzle(source, flaw))?;
        let known = last.take().filter(|own| own.board().layout.geometry.numbers() == colours);
        let engine = match known {
            Some(engine) => engine,
            None => {
                let layout =
                    rules.layout_of(&puzzle.geometry).map_err(|own| Error::new(own.message))?;
                let mut engine = rules.engine(&layout, theory)?;
                // An unsound rule could make too many colours seem needed. The usual theory is proved.
                if rules.theory.is_some() || !rules.files().is_empty() {
                    engine = rules.proved_only(engine, Keeps::OneSolution);
                }
                Rc::new(engine)
            }
        };
        last.replace(Some(engine.clone()));
        Ok((engine, puzzle.setup))
    }
}

impl Colouring {
    /// Without its steps and its pictures.
    fn of(map: &Map, outcome: &Outcome, asked: Option<u32>) -> Colouring {
        let from_one =
            |found: &colour::Colouring| found.colours.iter().map(|own| own + 1).collect();
        let colouring: Option<Vec<u32>> = outcome.colouring.as_ref().map(from_one);
        let colours = colouring.as_ref().and_then(|all| all.iter().max().copied());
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
            steps: Vec::new(),
            svg: None,
            film: None,
        }
    }
}

impl fmt::Display for Colouring {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(colouring) = &self.colouring else { return writeln!(f, "{}", self.message) };
        write_steps(&self.steps, f)?;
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
