//! Finds or counts solutions by guessing. This gives no resolution path.

use crate::api::load::OnBoard;
use crate::api::load::engines::Keeps;
use crate::api::report::outcome::limit_text;
use crate::api::run::with_deep_stack;
use crate::{Error, Input, Rules};
use serde::Serialize;
use sudolog_engine::solve::{self, Solutions};
use sudolog_engine::{Engine, MAX_MATCHES, Setup};
use sudolog_formats::notation::grid;
use sudolog_language::board::{Board, State};
use sudolog_language::logic::Limit;

/// How many solutions are wanted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Stop after so many; `u64::MAX` for all. By default: one.
    pub solutions: u64,
    /// Count them, and keep none.
    pub count_only: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { solutions: 1, count_only: false }
    }
}

/// What a search found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Search {
    /// How it ended.
    pub status: Status,
    /// The limit that ended it, in words.
    pub message: Option<String>,
    /// How many solutions it found.
    pub count: u64,
    /// Whether there are no others.
    pub complete: bool,
    /// How many guesses it made.
    pub guesses: u64,
    /// Each with a symbol for each cell.
    pub solutions: Vec<String>,
}

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// With as many solutions as were wanted, or with all that there are.
    Found,
    /// There is no solution.
    Contradiction,
    /// A limit came first.
    Limit,
}

impl Rules {
    /// Searches, pruned by the named theory, or else by `singles`.
    /// Since the solutions are kept, more than a list may hold end it in a limit.
    pub fn search(&self, puzzle: impl Into<Input>, options: &Options) -> Result<Search, Error> {
        let mut solutions = Vec::new();
        let search = self.visit_solutions(&puzzle.into(), options, &mut |board, solution| {
            if !options.count_only {
                solutions.push(grid::line(board, solution));
            }
            solutions.len() < MAX_MATCHES
        })?;
        Ok(Search { solutions, ..search })
    }

    /// The same, but each solution goes to `each` as it is found. An error of that ends the call.
    pub fn search_each<E: From<Error> + Send>(
        &self,
        puzzle: impl Into<Input>,
        options: &Options,
        mut each: impl FnMut(&str) -> Result<(), E> + Send,
    ) -> Result<Search, E> {
        let mut taken = Ok(());
        let search = self.visit_solutions(&puzzle.into(), options, &mut |board, solution| {
            if !options.count_only {
                taken = each(&grid::line(board, solution));
            }
            taken.is_ok()
        });
        taken?;
        Ok(search?)
    }

    /// `visit` says whether it has room for another solution.
    fn visit_solutions(
        &self,
        puzzle: &Input,
        options: &Options,
        visit: &mut (dyn FnMut(&Board, &State) -> bool + Send),
    ) -> Result<Search, Error> {
        if let Some(rules) = self.for_clues_of(puzzle)? {
            return rules.visit_solutions(puzzle, options, visit);
        }
        with_deep_stack(|| {
            let OnBoard { layout, setup } = self.read(puzzle)?;
            // Without rules, the engine prunes by singles and clues itself, and faster.
            let is_by_clues = self.theory.is_none() && !layout.clues.is_empty();
            let theory = if is_by_clues { Vec::new() } else { self.theory_or("singles") };
            let mut engine = self.engine(&layout, &theory)?;
            let wanted = options.solutions.max(1);
            if wanted > 1 {
                engine = self.proved_only(engine, Keeps::EverySolution);
            }
            let (run, mut count) = (self.settings.search(), 0);
            let searched = solve::search(&engine, &setup, &run, &mut |solution| {
                count += 1;
                visit(engine.board(), solution) && count < wanted
            });
            let searched = searched.map_err(self.faulty())?;
            // That a solution is found needs no proof of the rules, but that there is none does.
            if count == 0 && searched.is_complete && wanted == 1 && !is_by_clues {
                self.confirm_none(engine, &setup, &run)?;
            }
            let is_full = !searched.is_complete && count < wanted;
            let limit = searched.limit.or(is_full.then_some(Limit::Results));
            Ok(Search {
                status: match (limit, count) {
                    (Some(_), _) => Status::Limit,
                    (None, 0) => Status::Contradiction,
                    (None, _) => Status::Found,
                },
                message: limit.map(limit_text),
                count,
                complete: searched.is_complete,
                guesses: searched.guesses,
                solutions: Vec::new(),
            })
        })
    }

    /// Fails unless the rules were right to leave no solution.
    fn confirm_none<'r>(
        &'r self,
        engine: Engine<'r>,
        setup: &Setup,
        run: &solve::Options,
    ) -> Result<(), Error> {
        let (state, Ok(())) = engine.load(setup) else { return Ok(()) };
        let fault = match solve::count_watched(&engine, &state, run.watch.as_ref()) {
            Solutions::None(_) => return Ok(()),
            Solutions::One | Solutions::Several => {
                "the theory is unsound: it leaves no solution of a puzzle that has one"
            }
            Solutions::Unknown => {
                let members = engine.selection.members.len();
                if self.proved_only(engine, Keeps::OneSolution).selection.members.len() == members {
                    return Ok(());
                }
                "the theory leaves no solution, but it is not proved sound"
            }
        };
        Err(Error::new(format!("{fault}; see `sudolog prove`")))
    }
}

/// The summary, without the solutions.
impl std::fmt::Display for Search {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let rest = match &self.message {
            Some(limit) => limit,
            None if self.complete => "there are no others",
            None => "others were not looked for",
        };
        let Search { count, guesses, .. } = self;
        let noun = if *guesses == 1 { "guess" } else { "guesses" };
        write!(
            f,
            "{count} found by search with {guesses} {noun}, which is no resolution path; {rest}"
        )
    }
}
