//! Makes minimal puzzles with one solution, at random or to order.

mod climb;
mod needs;
mod order;

pub use order::{RatingRange, Symmetry};

use crate::api::report::Rating;
use crate::api::run::with_deep_stack;
use crate::rate::Classification;
use crate::{Error, Film, Input, Rules, Score, Step};
use climb::Judge;
use needs::Needs;
use serde::Serialize;
use std::sync::Arc;
use sudolog_engine::solve::{Generator, only_solution};
use sudolog_engine::{Engine, Setup, Workspace};
use sudolog_formats::notation::grid;
use sudolog_formats::picture::{self, Printed};
use sudolog_language::board::{Board, Label, Layout, Mirror};
use sudolog_language::check::Part;

/// Which puzzles to make.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How many. By default: one.
    pub count: u64,
    /// Add givens to this puzzle, keeping its own, its board and its clues. By default: to the board
    /// of the kind's example, or else 9×9.
    pub on: Option<Input>,
    /// The same seed gives the same puzzles.
    pub seed: u64,
    /// Keep only puzzles whose path uses a rule of this list, which joins the theory if need be.
    pub needs: Option<String>,
    /// Give up after so many puzzles in a row that do not. By default: 5,000.
    pub tries: u64,
    /// That of the givens' cells.
    pub symmetry: Option<Symmetry>,
    /// Make only puzzles with such a rating.
    pub rating: Option<RatingRange>,
    /// Rate in this way, rather than by the theory.
    pub classify: Option<Classification>,
    /// Make only puzzles that the theory solves with these rules, and does not without them.
    pub requires: Option<String>,
    /// With a symmetry, a rating or required rules, each puzzle is changed step by step towards the
    /// goal. Give up after so many such climbs in a row that fall short. By default: 500.
    pub climbs: u64,
    /// Work out [`Puzzle::rating`] even if no rating is asked for.
    pub rates: bool,
    /// With `needs` or `requires`: write [`Puzzle::test`].
    pub as_test: bool,
    /// With `needs` or `requires`: draw [`Puzzle::film`].
    pub film: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            count: 1,
            on: None,
            seed: 0,
            needs: None,
            tries: 5000,
            symmetry: None,
            rating: None,
            classify: None,
            requires: None,
            climbs: 500,
            rates: false,
            as_test: false,
            film: false,
        }
    }
}

impl Options {
    /// Whether it asks for a symmetry, a rating or required rules, so that puzzles are made by climbs.
    pub fn is_order(&self) -> bool {
        self.symmetry.is_some() || self.rating.is_some() || self.requires.is_some()
    }

    fn wanted(&self) -> Option<&String> {
        self.requires.as_ref().or(self.needs.as_ref())
    }
}

/// A puzzle that was made. It displays as its test, if it has one.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Puzzle {
    /// On one line, with any blocks and clues.
    pub puzzle: String,
    /// A symbol for each cell.
    pub solution: String,
    /// If it was rated, and the theory solves it: a level, or a value on a scale.
    #[serde(skip)]
    pub rating: Option<Score>,
    #[serde(rename = "rating")]
    printed_rating: Option<Rating>,
    /// The first step of its path by a rule that was needed.
    pub step: Option<Step>,
    /// An in-file test of that step, if it was asked for.
    pub test: Option<String>,
    /// How many steps come before that one.
    #[serde(skip)]
    pub steps_before: usize,
    /// Of its path, if it was asked for.
    #[serde(skip)]
    pub film: Option<Film>,
    #[serde(skip)]
    sheet: Option<Arc<Sheet>>,
}

/// What it takes to draw a puzzle and its answer.
#[derive(Debug)]
struct Sheet {
    layout: Arc<Layout>,
    givens: Vec<Label>,
    solution: Vec<Label>,
}

impl Rules {
    /// Hands each puzzle to `each` as it is made, and returns how many there were. That is fewer
    /// than were asked for if the tries or the time run out, or the observer stops it.
    pub fn generate<E: From<Error> + Send>(
        &self,
        options: &Options,
        mut each: impl FnMut(Puzzle) -> Result<(), E> + Send,
    ) -> Result<u64, E> {
        if let Some(rules) =
            options.on.as_ref().map(|on| self.for_clues_of(on)).transpose()?.flatten()
        {
            return rules.generate(options, each);
        }
        let refusal = match options {
            Options { symmetry: Some(_), .. } if self.form.has_holes => {
                "--symmetry is for square grids"
            }
            Options { needs: Some(_), requires: Some(_), .. } => {
                "give --needs or --requires, and not both"
            }
            Options { classify: Some(Classification::Solutions), .. } => {
                "every puzzle that is made has one solution"
            }
            _ => "",
        };
        if !refusal.is_empty() {
            return Err(Error::new(refusal).into());
        }
        with_deep_stack(|| {
            let board = options.on.as_ref().map(|on| self.read(on)).transpose()?;
            let givens = board
                .as_ref()
                .map_or(Vec::new(), |own| [&own.setup.givens[..], &own.setup.placed].concat());
            let mut rules = self.on_board(board.map_or(self.example.clone(), |board| board.layout));
            rules.require_fillable(
                "--on PUZZLE",
                self.form.takes_clues && options.on.is_none(),
                &givens,
            )?;
            let option = if options.requires.is_some() { "--requires" } else { "--needs" };
            let needed = options.wanted().map(|list| rules.resolve(&Input::new(option, list)));
            let needed = needed.transpose()?.unwrap_or_default();
            rules.settings.assume_unique |= options.classify == Some(Classification::Se);
            let parts = if options.classify.is_some() {
                &[Part::Named("SE"), Part::Named("B")][..]
            } else {
                &[]
            };
            let rules = rules.knowing(&[parts, &[Part::Named("S")]].concat());
            let needs = Needs::new(rules, &needed, options)?;
            let judge = Judge::new(rules, options, &needs, &needed, givens)?;
            let (mut workspace, mut made) = (Workspace::default(), 0);
            let mut deliver = |setup: &Setup| -> Result<bool, E> {
                let Some(puzzle) = needs.examine(&judge.solver, &mut workspace, setup, made + 1)?
                else {
                    return Ok(false);
                };
                let rating = judge.rating_to_print(setup)?;
                each(puzzle.filled_in(&judge.solver, setup, rating))?;
                made += 1;
                Ok(true)
            };
            if options.is_order() {
                judge.climb_all(&mut deliver)?;
            } else {
                rules.draw_all(
                    Generator::new(&judge.solver, options.seed).keeping(&judge.givens),
                    options,
                    &mut deliver,
                )?;
            }
            Ok(made)
        })
    }

    /// Offers random puzzles to `deliver`, which says whether it takes them.
    fn draw_all<E>(
        &self,
        mut generator: Generator,
        options: &Options,
        deliver: &mut impl FnMut(&Setup) -> Result<bool, E>,
    ) -> Result<(), E> {
        let (mut made, mut misses) = (0, 0);
        while made < options.count
            && misses < options.tries.max(1)
            && self.settings.observer.stop().is_none()
        {
            (made, misses) =
                if deliver(&generator.puzzle())? { (made + 1, 0) } else { (made, misses + 1) };
        }
        Ok(())
    }
}

impl Puzzle {
    fn filled_in(self, engine: &Engine, setup: &Setup, rating: Option<Rating>) -> Puzzle {
        let solution = only_solution(engine, setup, None).unwrap_or_default();
        Puzzle {
            puzzle: grid::puzzle_text(engine.board(), &setup.givens),
            solution: grid::line_of(engine.board(), &solution),
            rating: rating.map(Rating::as_score),
            printed_rating: rating,
            sheet: Some(Arc::new(Sheet {
                layout: engine.board().layout.clone(),
                givens: setup.givens.clone(),
                solution,
            })),
            ..self
        }
    }
}

/// A page to print, with the puzzles and after them their answers.
pub fn sheet_html(puzzles: &[Puzzle]) -> String {
    picture::sheet_page(&printed(puzzles))
}

/// The same as one picture.
pub fn sheet_svg(puzzles: &[Puzzle]) -> String {
    picture::sheet_picture(&printed(puzzles))
}

fn printed(puzzles: &[Puzzle]) -> Vec<Printed> {
    let caption = |serial: usize| {
        let rating = puzzles[serial].printed_rating.map(|rating| format!(", rating {rating}"));
        format!("No. {}{}", serial + 1, rating.unwrap_or_default())
    };
    let each = puzzles.iter().enumerate();
    let printed = |(serial, own): (usize, &Puzzle)| {
        let Sheet { layout, givens, solution } = own.sheet.as_deref()?;
        let board = Board::new(Arc::default(), layout.clone(), Mirror::NONE);
        Some(Printed::new(caption(serial), &board, givens, solution))
    };
    each.filter_map(printed).collect()
}

impl std::fmt::Display for Puzzle {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        writeln!(f, "{}", self.test.as_ref().unwrap_or(&self.puzzle))
    }
}
