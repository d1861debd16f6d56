//! Invents a rule for one puzzle.

use super::super::why::read_conclusion;
use super::file::Draft;
use super::trial::Trial;
use super::{Invention, Options, Status};
use crate::api::load::{OnBoard, state_of};
use crate::api::report::outcome::{limit_text, message};
use crate::api::report::{Film, drawn};
use crate::api::run::with_deep_stack;
use crate::{Error, Input, Rules};
use std::collections::HashSet;
use sudolog_engine::solve::{self, Solutions, only_solution};
use sudolog_engine::{Engine, Setup, Workspace};
use sudolog_formats::picture::Recorder;
use sudolog_inventor::{Conclusion, Stuck, wordings};
use sudolog_language::board::{BitSet, Sort, State};
use sudolog_language::check::Part;
use sudolog_language::logic::{Fuel, Limit};

/// How many of the lightest cores are worded, and how many of the wordings get a trial.
const MAX_CORES: usize = 300;
const MAX_TRIALS: usize = 8;
/// The part of the budget that each slow search for cores gets.
const SHARE: u64 = 5;

/// The true labels of a puzzle that has one solution.
pub fn solution_of(rules: &Rules, engine: &Engine, setup: &Setup) -> Result<BitSet, Solutions> {
    let mut solution = BitSet::empty(engine.board().size(Sort::Label));
    only_solution(engine, setup, rules.settings.watch().as_ref())?
        .into_iter()
        .for_each(|own| solution.insert(own));
    Ok(solution)
}

impl Rules {
    /// Runs the theory until it sticks, and invents a proved rule that fires there.
    /// The time limit holds for the whole call.
    pub fn invent(&self, puzzle: impl Into<Input>, options: &Options) -> Result<Invention, Error> {
        let puzzle = puzzle.into();
        if let Some(rules) = self.for_clues_of(&puzzle)? {
            return rules.invent(puzzle, options);
        }
        with_deep_stack(|| {
            let OnBoard { layout, setup } = self.read(&puzzle)?;
            let rules = &self.with_deadline().on_board(layout);
            let engine = &rules.engine(&rules.example, &rules.solving_theory())?;
            let board = engine.board();
            let wanted =
                options.conclusion.as_ref().map(|own| read_conclusion(board, own)).transpose()?;
            let (state, solution) = match rules.run_until_stuck(engine, &setup)? {
                Ok(stuck) => stuck,
                Err(refusal) => return Ok(refusal),
            };
            if let Some(((asserts, label), text)) = wanted.zip(options.conclusion.as_ref()) {
                if solution.contains(label) != asserts {
                    return Ok(Invention::without_rule(
                        Status::Contradiction,
                        format!("{text} contradicts the puzzle's solution"),
                    ));
                } else if !state.is_open(label) {
                    return Ok(Invention::without_rule(
                        Status::Solved,
                        format!("{text} already holds where the theory sticks"),
                    ));
                }
            }
            let stuck = Stuck { board, state: &state, solution: &solution };
            let wanted = wanted.map_or_else(|| stuck.eliminations(), |own| vec![own]);
            rules.invent_at(&stuck, &wanted, options.film)
        })
    }

    /// The state and its solution, or why no rule can be invented.
    fn run_until_stuck(
        &self,
        engine: &Engine,
        setup: &Setup,
    ) -> Result<Result<(State, BitSet), Invention>, Error> {
        let refuse = |status, message: &str| Ok(Err(Invention::without_rule(status, message)));
        if let Err(contradiction) = state_of(engine, setup) {
            return refuse(Status::Contradiction, &contradiction.to_string());
        }
        let solution = match solution_of(self, engine, setup) {
            Ok(solution) => solution,
            Err(Solutions::None(_)) => {
                return refuse(Status::Contradiction, "the puzzle has no solution");
            }
            Err(Solutions::Several) => {
                return refuse(
                    Status::Ambiguous,
                    "the puzzle has several solutions, so no rule can solve it",
                );
            }
            Err(_) => {
                return refuse(
                    Status::Limit,
                    "the puzzle's solutions could not be counted in time",
                );
            }
        };
        let outcome =
            solve::rate(engine, &mut Workspace::default(), setup, &self.settings.side_search());
        let outcome = outcome.map_err(self.faulty())?;
        match outcome.status {
            solve::Status::Stuck(_) => {}
            solve::Status::Limit(limit @ (Limit::Budget | Limit::Length)) => {
                self.warn(&format!(
                    "warning: the theory may not be stuck yet: {}",
                    limit_text(limit)
                ));
            }
            solve::Status::Solved => {
                return refuse(
                    Status::Solved,
                    "the theory solves this puzzle; to invent a rule, name a weaker one, such as `basics`, in --theory",
                );
            }
            solve::Status::Limit(_) => return refuse(Status::Limit, &message(engine, &outcome)),
            _ => return refuse(Status::Contradiction, &message(engine, &outcome)),
        }
        Ok(Ok((outcome.state, solution)))
    }

    fn invent_at(
        &self,
        stuck: &Stuck,
        wanted: &[Conclusion],
        draws: bool,
    ) -> Result<Invention, Error> {
        let turns = self.settings.budget_in_turns();
        let cores = stuck.cores(wanted, &Fuel::watched(turns / SHARE, self.settings.watch()));
        let lightest = cores.iter().take(MAX_CORES);
        let mut all =
            Vec::from_iter(lightest.flat_map(|core| {
                wordings(stuck, core).into_iter().map(|own| (core.weight(), own))
            }));
        all.sort_by_key(|(weight, own)| (*weight, own.clutter));
        let (rules, mut shapes) = (self.knowing(&[Part::Whole]), HashSet::new());
        all.retain(|(_, own)| shapes.insert(own.shape));
        for (_, wording) in
            all.into_iter().take(MAX_TRIALS).take_while(|_| self.stop_text().is_none())
        {
            let mut draft = rules.draft("invention", wording, stuck.board, stuck.state);
            let trial = Trial::new(rules, std::slice::from_ref(&draft))?;
            if trial.fires(&draft, turns)? && draft.prove(&trial)? {
                draft.look_up(&trial)?;
                return Ok(Invention {
                    status: Status::Invented,
                    message: draft.standing().replace("\n//", ""),
                    text: rules.file_text("", std::slice::from_ref(&draft), None)?,
                    held_out: None,
                    film: if draws { film(&trial, &draft)? } else { None },
                    rules: vec![draft.find],
                });
            }
        }
        let reason =
            self.stop_text().unwrap_or("no reason was found that is small enough for a rule");
        Ok(Invention::without_rule(Status::Limit, format!("no rule was invented: {reason}")))
    }
}

fn film(trial: &Trial, Draft { wording, state, find, .. }: &Draft) -> Result<Option<Film>, Error> {
    let (engine, fuel) = (&trial.engine()?, &Fuel::new(u64::MAX));
    let all =
        engine.matches(state, fuel, &mut Workspace::default()).map_err(trial.rules.faulty())?;
    let found = all
        .found
        .iter()
        .find(|own| own.instance.conclusions.iter().any(|own| own == wording.conclusion));
    Ok(found.map(|found| {
        let (mut recorder, (caption, scene)) =
            (Recorder::new(engine.board()), drawn(engine, state, found));
        recorder.add(state, caption, Some(engine.member(found.member).level), scene);
        Film::of(recorder, "An invented rule", format!("`{}` where the theory sticks", find.rule))
    }))
}
