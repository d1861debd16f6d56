//! Mines a collection for the rules that together solve most of it.
//!
//! Each round adds one rule. It words the small cores of every state that is still stuck, takes the
//! shapes that turn up in the most states, runs each, and keeps the one that solves most for its
//! size.

use super::file::Draft;
use super::single::solution_of;
use super::trial::Trial;
use super::{HeldOut, Invention, Mining, Status};
use crate::api::load::engines;
use crate::api::report::outcome::message;
use crate::api::run::{Counter, pool, with_deep_stack};
use crate::wording::counted;
use crate::{Error, Input, Rules, Sample};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use sudolog_engine::solve;
use sudolog_engine::{Engine, Setup, Workspace};
use sudolog_inventor::{Stuck, Wording, wordings};
use sudolog_language::board::{BitSet, State};
use sudolog_language::check::Part;
use sudolog_language::logic::{Entry, Fuel};

const MAX_SLOTS: usize = 6;
/// One stuck puzzle in so many is set aside.
const SET_ASIDE: usize = 5;
const MAX_MINED: usize = 2_000;
/// How many shapes are run in a round.
const CONTENDERS: usize = 32;
/// In turns for a state, on average. A rule that takes more would be too slow to rate with.
const MAX_TURNS: u64 = 400_000;
/// Added to a rule's slots, so that size counts for less than what it solves.
const BASE_SIZE: usize = 4;

/// A puzzle that is still stuck.
#[derive(Clone)]
struct Seam {
    state: State,
    solution: BitSet,
}

struct Mine<'r> {
    rules: &'r Rules,
    theory: Vec<Entry>,
    mined: Vec<Seam>,
    aside: Vec<Seam>,
    chosen: Vec<Draft>,
    /// The shapes that are chosen, or can never be.
    spent: HashSet<u64>,
}

/// What one more rule does.
struct Gain {
    solved: usize,
    eliminated: u32,
}

impl Rules {
    /// Invents the rules that together solve most of the puzzles that the theory leaves. If the call
    /// is stopped, or its time limit ends, it gives those that it has.
    pub fn mine(&self, puzzles: impl Into<Input>, options: &Mining) -> Result<Invention, Error> {
        let sample = Sample { puzzles: Some(puzzles.into()), ..Sample::default() };
        if let Some((rules, puzzles)) = self.for_clues_in(&sample)?.zip(sample.puzzles.clone()) {
            return rules.mine(puzzles, options);
        }
        with_deep_stack(|| {
            pool(self.settings.threads)?.install(|| {
                let (layout, puzzles) = self.draw_on_one_board(&sample, 0)?;
                let rules = self.with_deadline().on_board(layout);
                let rules = rules.knowing(&[Part::Whole]);
                let (theory, (chosen, spent)) = (rules.solving_theory(), Default::default());
                let mut mined = rules.seams(&theory, &puzzles)?;
                if mined.is_empty() && rules.stop_text().is_none() {
                    let message = "the theory leaves no puzzle stuck; to invent rules, name a weaker one, such as `S`, in --theory";
                    return Ok(Invention::without_rule(Status::Solved, message));
                }
                mined.shuffle(&mut ChaCha8Rng::seed_from_u64(options.seed));
                let aside = mined.split_off((mined.len() - mined.len() / SET_ASIDE).min(MAX_MINED));
                Mine { rules, theory, mined, aside, chosen, spent }.run(options.count as usize)
            })
        })
    }

    fn seams(&self, theory: &[Entry], puzzles: &[Setup]) -> Result<Vec<Seam>, Error> {
        let engine = &self.engine(&self.example, theory)?;
        let counter = Counter::new(&*self.settings.observer, puzzles.len(), "puzzles");
        let start = |setup: &Setup| {
            let (state, loaded) = engine.load(setup);
            Some(Seam {
                state,
                solution: loaded.ok().and_then(|()| solution_of(self, engine, setup).ok())?,
            })
        };
        let starts: Vec<Seam> = puzzles.par_iter().filter_map(start).collect();
        if starts.len() < puzzles.len() && self.stop_text().is_none() {
            let count = counted(puzzles.len() - starts.len(), "puzzle");
            self.warn(&format!("warning: {count} left out, for having no solution or several"));
        }
        self.advance_all(engine, &starts, &|| counter.add_one())
    }

    /// `None` if the engine solves it.
    fn advance(
        &self,
        engine: &Engine,
        seam: &Seam,
        workspace: &mut Workspace,
    ) -> Result<Option<Seam>, Error> {
        let setup = Setup::of(engine.board(), &seam.state);
        let outcome = solve::rate(engine, workspace, &setup, &self.settings.side_search())
            .map_err(self.faulty())?;
        let state = match outcome.status {
            solve::Status::Solved => return Ok(None),
            solve::Status::Stuck(_) | solve::Status::Limit(_) => outcome.state,
            _ => return Err(Error::new(message(engine, &outcome))),
        };
        Ok(Some(Seam { state, solution: seam.solution.clone() }))
    }

    /// Those that stay stuck.
    fn advance_all(
        &self,
        engine: &Engine,
        seams: &[Seam],
        count: &(dyn Fn() + Sync),
    ) -> Result<Vec<Seam>, Error> {
        let each = seams.par_iter().map_init(Workspace::default, |workspace, seam| {
            count();
            if self.stop_text().is_some() {
                Some(Ok(seam.clone()))
            } else {
                self.advance(engine, seam, workspace).transpose()
            }
        });
        each.flatten().collect()
    }
}

impl Mine<'_> {
    fn run(mut self, count: usize) -> Result<Invention, Error> {
        let (rules, mined, puzzles) = (self.rules, self.mined.len(), self.aside.len());
        while self.chosen.len() < count && !self.mined.is_empty() && self.add_rule()? {}
        let shortfall = (self.chosen.len() < count).then(|| match rules.stop_text() {
            Some(reason) => reason.to_owned(),
            None if self.mined.is_empty() => {
                "those solve all the puzzles that were mined".to_owned()
            }
            None => format!(
                "no other rule of at most {MAX_SLOTS} slots was found that is quick to match"
            ),
        });
        if let (Some(reason), []) = (&shortfall, &self.chosen[..]) {
            return Ok(Invention::without_rule(
                Status::Limit,
                format!("no rule was invented: {}", reason.replace("other ", "")),
            ));
        }
        let held_out = HeldOut { puzzles, solved: puzzles - self.aside.len() };
        let mut lines = vec![format!(
            "{}, mined from {}. The theory now solves {} of those.",
            counted(self.chosen.len(), "rule"),
            counted(mined, "stuck puzzle"),
            mined - self.mined.len()
        )];
        lines.push(match puzzles {
            0 => {
                "There were too few to set any aside, so that figure says little of other puzzles."
                    .to_owned()
            }
            _ => format!(
                "Of {puzzles} other stuck puzzles, which were set aside, it now solves {}.",
                held_out.solved
            ),
        });
        lines.extend(
            shortfall.iter().map(|reason| format!("{count} were asked for, but {reason}.")),
        );
        Ok(Invention {
            status: if shortfall.is_none() || self.mined.is_empty() {
                Status::Invented
            } else {
                Status::Limit
            },
            message: lines.join(" "),
            text: rules.file_text(&lines.join("\n"), &self.chosen, Some("invented"))?,
            rules: self.chosen.into_iter().map(|own| own.find).collect(),
            held_out: Some(held_out),
            film: None,
        })
    }

    /// False if there is none, or the call is stopped.
    fn add_rule(&mut self) -> Result<bool, Error> {
        let (rules, contenders) = (self.rules, self.contenders());
        let things = format!("shapes for rule {}", self.chosen.len() + 1);
        let counter = Counter::new(&*rules.settings.observer, contenders.len(), &things);
        let gains = contenders
            .par_iter()
            .with_max_len(1)
            .map(|draft| self.gain(draft).inspect(|_| counter.add_one()));
        let gains: Vec<Option<Gain>> = gains.collect::<Result<_, _>>()?;
        let mut ranked = Vec::new();
        for (draft, gain) in contenders.into_iter().zip(gains) {
            match gain {
                Some(Gain { solved, eliminated }) => ranked.push((
                    1_000 * solved / (BASE_SIZE + draft.wording.slots),
                    eliminated,
                    draft,
                )),
                None => _ = self.spent.insert(draft.wording.shape),
            }
        }
        ranked.sort_by_key(|(worth, eliminated, _)| std::cmp::Reverse((*worth, *eliminated)));
        for (_, _, mut draft) in
            ranked.into_iter().take_while(|own| own.1 > 0 && rules.stop_text().is_none())
        {
            self.spent.insert(draft.wording.shape);
            let alone = Trial::new(rules, std::slice::from_ref(&draft))?;
            if draft.prove(&alone)? {
                let drafts = [&self.chosen[..], &[draft]].concat();
                let trial = Trial::new(rules, &drafts)?;
                let engine = &trial.engine_beside(&self.theory)?;
                let [mined, aside] = [&self.mined, &self.aside]
                    .map(|own| trial.rules.advance_all(engine, own, &|| ()));
                // A figure from a run that was cut short would be wrong.
                if rules.stop_text().is_some() {
                    break;
                }
                (self.chosen, self.mined, self.aside) = (drafts, mined?, aside?);
                return self
                    .chosen
                    .last_mut()
                    .map_or(Ok(()), |own| own.look_up(&alone))
                    .map(|()| true);
            }
        }
        Ok(false)
    }

    /// The shapes that turn up in the most states for their size, each with its first example.
    fn contenders(&self) -> Vec<Draft> {
        let (rules, engine) =
            (self.rules, engines::without_rules(self.rules.checker(), &self.rules.example));
        let (board, counter) = (
            engine.board(),
            Counter::new(&*rules.settings.observer, self.mined.len(), "stuck states"),
        );
        let in_state = |Seam { state, solution }: &Seam| {
            let (stuck, mut seen) = (Stuck { board, state, solution }, HashSet::new());
            let wanted =
                if rules.stop_text().is_none() { stuck.eliminations() } else { Vec::new() };
            let mut all = Vec::from_iter(
                stuck
                    .quick_cores(&wanted, MAX_SLOTS)
                    .iter()
                    .flat_map(|core| wordings(&stuck, core)),
            );
            all.retain(|own| !self.spent.contains(&own.shape) && seen.insert(own.shape));
            counter.add_one();
            all
        };
        let found: Vec<Vec<Wording>> = self.mined.par_iter().map(in_state).collect();
        let (mut counts, mut shapes) = (HashMap::<u64, usize>::new(), Vec::new());
        for (seam, all) in self.mined.iter().zip(found) {
            for wording in all {
                let count = counts.entry(wording.shape).or_default();
                *count += 1;
                shapes.extend((*count == 1).then_some((wording, &seam.state)));
            }
        }
        shapes.sort_by_key(|(own, _)| {
            std::cmp::Reverse(1_000 * counts[&own.shape] / (own.slots + own.clutter))
        });
        let name = format!("invention-{}", self.chosen.len() + 1);
        shapes
            .into_iter()
            .take(CONTENDERS)
            .map(|(wording, state)| rules.draft(&name, wording, board, state))
            .collect()
    }

    /// `None` if the rule is too slow.
    fn gain(&self, draft: &Draft) -> Result<Option<Gain>, Error> {
        if self.rules.stop_text().is_some() {
            return Ok(None);
        }
        let alone = Trial::new(self.rules, std::slice::from_ref(draft))?;
        let (engine, workspace, mut firing) =
            (alone.engine()?, &mut Workspace::default(), Vec::new());
        // A slow rule is found out early, and a few slow states are forgiven.
        let fuel = Fuel::watched(10 * MAX_TURNS, self.rules.settings.watch());
        for seam in &self.mined {
            let all =
                engine.matches(&seam.state, &fuel, workspace).map_err(alone.rules.faulty())?;
            if all.limit.is_some() {
                return Ok(None);
            }
            firing.extend((!all.found.is_empty()).then_some(seam));
            fuel.refill(fuel.left() + MAX_TURNS);
        }
        let trial =
            Trial::new(self.rules, &[&self.chosen[..], std::slice::from_ref(draft)].concat())?;
        let (engine, workspace) = (trial.engine_beside(&self.theory)?, &mut Workspace::default());
        let mut gain = Gain { solved: 0, eliminated: 0 };
        for seam in firing {
            let after = trial.rules.advance(&engine, seam, workspace)?;
            gain.solved += usize::from(after.is_none());
            gain.eliminated +=
                seam.state.open().len() - after.map_or(0, |own| own.state.open().len());
        }
        Ok(Some(gain))
    }
}
