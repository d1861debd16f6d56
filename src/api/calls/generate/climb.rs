//! Makes puzzles to order. A *climb* starts from a random puzzle, and exchanges a few givens at a
//! time. It keeps each change that leaves the puzzle no further from the goal.
//!
//! Each climb has random numbers of its own, and their puzzles come out in the order of the climbs.
//! So the result does not depend on the number of threads.

use super::needs::Needs;
use super::{Options, order};
use crate::api::load::engines;
use crate::api::report::Rating;
use crate::api::run::pool;
use crate::rate::Classification;
use crate::{Error, Progress, Rules};
use rayon::prelude::*;
use std::sync::{Mutex, PoisonError};
use sudolog_engine::solve::{self, Generator, Outcome, Status};
use sudolog_engine::{Engine, Setup, Workspace};
use sudolog_language::board::Label;
use sudolog_language::logic::{Entry, Fuel, Selection};

/// A climb ends after so many changes in a row that bring it no nearer.
const PATIENCE: u32 = 150;
/// Climbs are made so many at a time for each thread.
const BATCH: u64 = 4;

/// How far a puzzle is from the goal. Nearer ones are less, and the goal is all zeros.
type Distance = (u32, u32);

/// Measures puzzles against an order.
pub struct Judge<'r> {
    rules: &'r Rules,
    options: &'r Options,
    /// For the theory, with the wanted rules.
    pub solver: Engine<'r>,
    /// For what must not solve a puzzle that requires those rules.
    rival: Option<Engine<'r>>,
    /// For a classification, if there is one.
    rater: Option<Engine<'r>>,
    /// Those that every puzzle must have.
    pub givens: Vec<Label>,
    /// For the rating that is printed.
    workspace: Mutex<Workspace>,
}

impl<'r> Judge<'r> {
    pub fn new(
        rules: &'r Rules,
        options: &'r Options,
        needs: &Needs<'r>,
        needed: &[Entry],
        givens: Vec<Label>,
    ) -> Result<Self, Error> {
        let build =
            |selection| engines::build(rules.checker(), &rules.example, selection, &rules.settings);
        // The chains of `default` can stand in for nearly any rule, so it would require none.
        let is_usual = options.requires.is_some() && rules.theory.is_none();
        let theory =
            if is_usual { vec![rules.known_entry("basics")] } else { rules.solving_theory() };
        let solver = needs.engine(needed, &theory)?;
        needs.require_user_of_lemmas(&solver)?;
        let mut rival = Selection { confluent: false, ..solver.selection.clone() };
        if is_usual {
            let level = needs.wanted.iter().map(|member| member.level).max().unwrap_or(0).max(1);
            rival = rules
                .program()
                .select(&[rules.known_entry("S")], level, false)
                .map_err(rules.faulty())?;
            rival.confluent = false;
        }
        rival.members.retain(|member| !needs.is_wanted(member));
        let rater = options.classify.map(|way| rules.for_rating(Some(way))).transpose()?;
        let rater = rater.map(|(_, selection)| build(selection));
        options
            .rating
            .iter()
            .try_for_each(|range| range.check(rater.as_ref().unwrap_or(&solver)))?;
        Ok(Judge {
            givens,
            rules,
            options,
            solver,
            rival: options.requires.is_some().then(|| build(rival)),
            rater,
            workspace: Mutex::default(),
        })
    }

    /// `None` if the puzzle need not be rated, or is not solved.
    pub fn rating_to_print(&self, setup: &Setup) -> Result<Option<Rating>, Error> {
        if !self.options.rates && self.options.rating.is_none() {
            return Ok(None);
        }
        let outcome =
            self.rate(setup, &mut self.workspace.lock().unwrap_or_else(PoisonError::into_inner))?;
        Ok((outcome.status == Status::Solved).then(|| Rating::of(&outcome)))
    }

    /// Offers the puzzle of each climb that reaches the goal to `deliver`, which says whether it takes it.
    pub fn climb_all<E: From<Error>>(
        &self,
        deliver: &mut impl FnMut(&Setup) -> Result<bool, E>,
    ) -> Result<(), E> {
        let (settings, Options { count, climbs, .. }) = (&self.rules.settings, self.options);
        let (pool, batch) = (pool(settings.threads)?, BATCH * settings.threads as u64);
        let workspaces: Vec<Mutex<[Workspace; 3]>> =
            (0..settings.threads).map(|_| Mutex::default()).collect();
        // Its watch holds the time limit, which starts again with each puzzle.
        let (mut watch, mut made, mut misses) = (settings.watch(), 0, 0);
        let mut outcome = Ok(());
        'all: for first in (0..).step_by(batch as usize).take_while(|_| *count > 0) {
            let progress = || format!("{made} of {count} puzzles made, in {first} climbs");
            settings.observer.progress(Progress::Searching(&progress));
            let climb = |serial| {
                let own = workspaces[rayon::current_thread_index().unwrap_or(0)].lock();
                self.climb(
                    serial,
                    &mut own.unwrap_or_else(PoisonError::into_inner),
                    &Fuel::watched(0, watch.clone()),
                )
            };
            let ends: Vec<_> = pool.install(|| {
                Vec::from_iter(first..first + batch)
                    .into_par_iter()
                    .with_max_len(1)
                    .map(climb)
                    .collect()
            });
            let is_stopped = Fuel::watched(0, watch.clone()).stop().is_some();
            for end in ends {
                match end
                    .map_err(E::from)
                    .and_then(|end| end.as_ref().map_or(Ok(false), &mut *deliver))
                {
                    Ok(true) => (made, misses, watch) = (made + 1, 0, settings.watch()),
                    Ok(false) => misses += 1,
                    Err(error) => outcome = Err(error),
                }
                if made == *count || misses >= *climbs || outcome.is_err() {
                    break 'all;
                }
            }
            if is_stopped {
                break;
            }
        }
        settings.observer.progress(Progress::Over);
        outcome
    }

    /// `None` if it falls short, or is stopped.
    fn climb(
        &self,
        serial: u64,
        workspaces: &mut [Workspace; 3],
        clock: &Fuel,
    ) -> Result<Option<Setup>, Error> {
        let mut generator =
            Generator::nth(&self.solver, self.options.seed, serial).keeping(&self.givens);
        let mut sketch = generator
            .sketch(&order::orbits(self.options.symmetry, &self.solver.board().layout.geometry));
        let (mut distance, mut idle) = (self.distance(&sketch.setup(), workspaces)?, 0);
        while distance != (0, 0) {
            if idle == PATIENCE || clock.stop().is_some() {
                return Ok(None);
            }
            let other = generator.neighbour(&sketch);
            let own = self.distance(&other.setup(), workspaces)?;
            idle = if own < distance { 0 } else { idle + 1 };
            if own <= distance {
                (sketch, distance) = (other, own);
            }
        }
        Ok(Some(sketch.setup()))
    }

    fn distance(
        &self,
        setup: &Setup,
        [for_rival, for_solver, for_rating]: &mut [Workspace; 3],
    ) -> Result<Distance, Error> {
        let open = |outcome: &Outcome| outcome.state.open().len();
        if let Some(rival) = &self.rival {
            let run = |engine, workspace| {
                self.checked(
                    engine,
                    solve::rate(engine, workspace, setup, &self.rules.settings.side_search()),
                )
            };
            let without = run(rival, for_rival)?;
            if !matches!(without.status, Status::Stuck(_)) {
                return Ok((u32::MAX, u32::MAX - without.rating));
            }
            let with = run(&self.solver, for_solver)?;
            if with.status != Status::Solved {
                // It counts most that the rules fire at all, and then how little they leave.
                return Ok((u32::MAX - 1 - u32::from(open(&with) < open(&without)), open(&with)));
            }
        }
        let Some(range) = self.options.rating else { return Ok((0, 0)) };
        let outcome = self.rate(setup, for_rating)?;
        let rating = Rating::of(&outcome).as_score();
        Ok(match outcome.status {
            Status::Solved if range.high.is_some_and(|high| rating > high) => (1, rating.0.0),
            Status::Solved => (range.low.0.0.saturating_sub(rating.0.0), 0),
            _ => (1, u32::MAX / 2 + open(&outcome)),
        })
    }

    /// It gives up on a puzzle that is harder than any that is wanted.
    fn rate(&self, setup: &Setup, workspace: &mut Workspace) -> Result<Outcome, Error> {
        let (engine, high) = (
            self.rater.as_ref().unwrap_or(&self.solver),
            self.options.rating.and_then(|range| range.high),
        );
        let mut run = self.rules.settings.side_search();
        match engine.selection.scale {
            Some(_) => run.max_score = high.map(|high| high.0),
            None => run.max_level = high.map(|high| Rating::Score(high).whole_part()),
        }
        self.checked(
            engine,
            Classification::rate(self.options.classify, engine, workspace, setup, &run),
        )
    }

    /// Fails if a rule has proved unsound.
    fn checked(
        &self,
        engine: &Engine,
        outcome: Result<Outcome, sudolog_engine::Fault>,
    ) -> Result<Outcome, Error> {
        match outcome.map_err(self.rules.faulty())? {
            outcome if outcome.culprit.is_some() => {
                Err(Error::new(crate::api::report::outcome::message(engine, &outcome)))
            }
            outcome => Ok(outcome),
        }
    }
}
