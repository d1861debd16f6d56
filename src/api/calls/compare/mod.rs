//! Counts how much of each other's work two lists of rules do, proves that one does it all, or
//! checks another program's results.

mod cases;
mod results;
mod subsumption;

pub use results::{Agreement, StateResult};
pub use subsumption::Subsumption;

use super::sample::Drawn;
use crate::api::load::Settings;
use crate::api::report::outcome::limit_text;
use crate::api::run::{Counter, pool, with_deep_stack};
use crate::{Error, Input, Rules, Sample};
use rayon::prelude::*;
use serde::Serialize;
use std::fmt;
use std::sync::Arc;
use sudolog_formats::notation::{conclusion, grid};
use sudolog_language::board::{Board, Layout, Mirror};
use sudolog_language::check::Checker;
use sudolog_language::logic::Entry;
use sudolog_prover::study::{self, Contest};

/// Listing all the chains of a state gets slow beyond this.
const USUAL_LEVEL: u32 = 6;
const USUAL_PUZZLES: u32 = 200;

/// Where to compare.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The rules that both sides start from. By default: `singles`.
    pub base: String,
    /// The puzzles.
    pub sample: Sample,
}

impl Default for Options {
    fn default() -> Options {
        Options { base: "singles".to_owned(), sample: Sample::default() }
    }
}

/// How two lists compare, in the states in which the base sticks.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// How many were tried.
    pub puzzles: usize,
    /// How many were compared.
    pub states: usize,
    /// How many states were left out because a search met a limit.
    pub skipped: usize,
    /// The highest level of the rules that were matched.
    pub max_level: u32,
    /// The first list.
    pub a: Side,
    /// The second.
    pub b: Side,
    /// How many puzzles get each pair of ratings.
    pub ratings: Vec<Ratings>,
    #[serde(skip)]
    base: String,
}

/// What becomes of one list's conclusions, each counted once per puzzle.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Side {
    /// As it was given.
    pub list: String,
    /// How many it draws.
    pub conclusions: usize,
    /// How many of them the other side reaches in the same state.
    pub subsumed: usize,
    /// And at no higher level.
    pub as_simply: usize,
    /// How many more contradict the puzzle's one solution.
    pub wrong: usize,
    /// The simplest that the other side misses.
    pub witness: Option<Witness>,
}

/// A conclusion that only one side draws.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Witness {
    /// As in `r1c2≠3`.
    pub conclusion: String,
    /// The step that draws it, in the nrc notation.
    pub step: String,
    /// As pencil marks.
    pub state: String,
}

/// A pair of ratings, where `None` is unsolved.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Ratings {
    /// With the base and the first list.
    pub a: Option<u32>,
    /// With the base and the second.
    pub b: Option<u32>,
    /// How many get that pair.
    pub puzzles: usize,
}

impl Rules {
    /// Compares two lists of rules and theories, such as `xy-wing` and `whip[..3]`.
    pub fn compare(&self, a: &str, b: &str, options: &Options) -> Result<Comparison, Error> {
        if let Some(rules) = self.for_clues_in(&options.sample)? {
            return rules.compare(a, b, options);
        }
        with_deep_stack(|| {
            let mut rules = self.clone();
            let base = rules.resolve(&Input::new("--base", &options.base))?;
            let first = rules.resolve(&Input::new("the list", a))?;
            let second = rules.resolve(&Input::new("the list", b))?;
            let lists = [&base[..], &first, &second];
            // The lists are checked once, and not again on each board.
            let (_, max_level) = rules.contest(&rules.example, lists, None, &rules.settings)?;
            let found = pool(self.settings.threads)?
                .install(|| rules.hold(lists, max_level, &options.sample))?;
            for (&limit, count) in &found.skipped {
                self.warn(&format!("warning: {count} states were left out: {}", limit_text(limit)));
            }
            let ratings = found.ratings.iter().map(|(&[a, b], &puzzles)| Ratings { a, b, puzzles });
            Ok(Comparison {
                puzzles: found.puzzles,
                states: found.states,
                skipped: found.skipped.values().sum(),
                max_level,
                a: Side::of(rules.checker(), a, &found.coverage[0]),
                b: Side::of(rules.checker(), b, &found.coverage[1]),
                ratings: ratings.collect(),
                base: options.base.clone(),
            })
        })
    }

    /// The engines of a comparison, and the level up to which they match.
    fn contest(
        &self,
        layout: &Arc<Layout>,
        [base, a, b]: [&[Entry]; 3],
        level: Option<u32>,
        settings: &Settings,
    ) -> Result<(Contest<'_>, u32), Error> {
        let whole = |side: &[Entry]| self.engine_with(layout, &[base, side].concat(), settings);
        let raters = [whole(a)?, whole(b)?];
        let finite = raters.iter().map(|rater| &rater.selection).filter(|own| !own.is_endless());
        let tops = finite.filter_map(|own| own.members.last()).map(|last| last.level);
        let level = level.or(settings.max_level).unwrap_or(tops.fold(USUAL_LEVEL, u32::max));
        let settings = Settings { max_level: Some(level), ..settings.clone() };
        let bounded = |entries: &[Entry]| self.engine_with(layout, entries, &settings);
        let contest = Contest {
            base: bounded(base)?,
            guide: bounded(&[base, a, b].concat())?,
            sides: [bounded(a)?, bounded(b)?],
            raters,
        };
        Ok((contest, level))
    }

    /// The lists are the base and the two sides.
    fn hold(
        &self,
        lists: [&[Entry]; 3],
        level: u32,
        sample: &Sample,
    ) -> Result<study::Comparison, Error> {
        let boards = self.draw(sample, USUAL_PUZZLES)?;
        let count = boards.iter().map(|(_, puzzles)| puzzles.len()).sum();
        let counter = Counter::new(&*self.settings.observer, count, "puzzles");
        let mut quiet = self.clone();
        quiet.settings = self.settings.for_side_work();
        let on_board = |(layout, puzzles): &Drawn| {
            let (contest, _) = quiet.contest(layout, lists, Some(level), &quiet.settings)?;
            let each = puzzles.par_iter().map_init(Default::default, |workspaces, setup| {
                self.go_on()?;
                counter.add_one();
                contest.on(setup, &self.settings.side_search(), workspaces).map_err(self.faulty())
            });
            each.try_reduce(study::Comparison::default, |a, b| Ok(a.and(b)))
        };
        boards.par_iter().map(on_board).try_reduce(study::Comparison::default, |a, b| Ok(a.and(b)))
    }
}

impl Side {
    fn of(checker: &Checker, list: &str, coverage: &study::Coverage) -> Side {
        let study::Coverage { conclusions, subsumed, as_simply, wrong, .. } = *coverage;
        let witness = coverage.witness.as_ref().map(|witness| {
            let board = &Board::new(
                checker.program.signature.clone(),
                witness.layout.clone(),
                Mirror::NONE,
            );
            Witness {
                conclusion: conclusion(board, witness.conclusion.0, witness.conclusion.1),
                step: witness.step.clone(),
                state: grid::pencil_marks(board, &witness.state),
            }
        });
        Side { list: list.to_owned(), conclusions, subsumed, as_simply, wrong, witness }
    }

    fn write(&self, other: &str, f: &mut fmt::Formatter) -> fmt::Result {
        let Side { list, conclusions, subsumed, as_simply, wrong, witness } = self;
        match (subsumed * 1000).checked_div(*conclusions) {
            None => writeln!(f, "\n{list} never fires")?,
            Some(per_thousand) => writeln!(
                f,
                "\n{other} reaches {subsumed} of the {conclusions} conclusions of {list} ({}%), \
                 {as_simply} at no higher level",
                per_thousand as f64 / 10.0
            )?,
        }
        if *wrong > 0 {
            let advice = "see `sudolog prove`";
            writeln!(f, "{list} is unsound: {wrong} more contradict the solution; {advice}")?;
        }
        if let Some(Witness { conclusion, step, state }) = witness {
            write!(f, "# The simplest that it misses is {conclusion}:\n#     {step}\n{state}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Comparison { puzzles, states, max_level, a, b, ratings, base, .. } = self;
        writeln!(
            f,
            "{puzzles} puzzles; {states} states in which `{base}` sticks; rules up to level \
             {max_level}"
        )?;
        a.write(&b.list, f)?;
        b.write(&a.list, f)?;
        let (equal, different): (Vec<&Ratings>, _) = ratings.iter().partition(|own| own.a == own.b);
        let same: usize = equal.iter().map(|own| own.puzzles).sum();
        let neither = equal.iter().find(|own| own.a.is_none()).map_or(0, |own| own.puzzles);
        writeln!(
            f,
            "\nratings: {same} of {puzzles} are the same, among them {neither} that neither solves"
        )?;
        let word =
            |rating: Option<u32>| rating.map_or("unsolved".to_owned(), |own| own.to_string());
        for pair in different {
            let (count, from, to) = (pair.puzzles, word(pair.a), word(pair.b));
            writeln!(f, "{count:8} go from {from} with {} to {to} with {}", a.list, b.list)?;
        }
        Ok(())
    }
}
