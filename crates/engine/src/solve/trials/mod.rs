//! Trial and error: suppose a candidate, run the theory, and eliminate the candidate if that ends
//! in a contradiction. A trial that does not is *fruitless*, and concludes nothing, even if it
//! solves the puzzle.
//!
//! A trial runs a second solver on a copy of the state. At depth 2 that solver makes trials of
//! depth 1, and so on. The targets are tried in a round, which goes on from the last success until
//! none succeeds.
//!
//! Nearly all trials are fruitless. Under a confluent theory, most of them can be spared:
//!
//! - **Settled labels.** If a fruitless trial made a label true, that label's own trial would reach
//!   no more.
//! - **Resuming.** A trial is repeated only once its last outcome has lost a candidate, and then
//!   goes on from that outcome.
//! - **A solution's labels** are never refuted by rules that are sound by their shape.
//! - **The screen.** Chains that are sound by their shape eliminate only what a trial over singles
//!   refutes. So within a trial, such trials are made first, in place of the
//!   chains. If they reach no contradiction, the chains will not either.
//! - **Order.** When no path is wanted, the labels of the smallest slots are tried first.
//!
//! Trials of depth 1 over singles alone are all made at once, in [`lanes`](crate::lanes).
//!
//! # Example
//!
//! In one row, cell A has the candidates 1 and 2, B has 2 and 3, C has 1, 2 and 3, and D has 1 and
//! 4. The theory is singles. Suppose A1: that makes D4 true, leaves {2, 3} in B and C, and stops.
//! The trial is fruitless, and it settles D4. Suppose D1: that makes A2 and then B3 true, which
//! empties C. So D1 is eliminated. The trial of A1 is not repeated, since its outcome did not have
//! D1 anyway.

mod agenda;

pub(super) use agenda::FruitlessTrials;

use super::net::Solution;
use super::profile::Work;
use super::{Halt, Options, Solver, Step};
use crate::find::{Engine, Workspace};
use crate::plan::Rewrite;
use crate::race::{Workers, race};
use agenda::{FruitlessTrial, Halted, Strength, Trial, TrialAgenda};
use sudolog_language::board::{BitSet, Contradiction, Label, Mark, Sort, State};
use sudolog_language::logic::Fuel;

/// The work that one trial counts as, besides that of its rules.
const TRIAL_COST: u64 = 40;
/// On a board with more labels, the outcomes of all trials would take too much room.
const MAX_RESUMED_LABELS: u32 = 1 << 13;

/// What the trials of one state have in common.
struct Setting<'a> {
    engine: &'a Engine<'a>,
    options: &'a Options,
    solution: Option<&'a Solution>,
    state: &'a State,
    depth: u32,
    /// 0 if there is no screen. Otherwise, a trial that passes the screen is fruitless with this
    /// many members.
    screened_members: usize,
}

impl<'a> Setting<'a> {
    /// A solver for a copy of the state.
    fn supposing(
        &self,
        workspace: &'a mut Workspace,
        fuel: &'a Fuel,
        keeps_path: bool,
    ) -> Solver<'a> {
        let Setting { engine, options, solution, state, .. } = *self;
        let keeps_path = keeps_path || solution.is_some();
        let solver = Solver::new(engine, workspace, state.clone(), options, fuel, keeps_path);
        Solver { is_supposing: true, solution, ..solver }
    }

    fn trial(
        &self,
        workspace: &mut Workspace,
        Trial { target, resumed }: Trial,
        fuel: &Fuel,
    ) -> Result<FruitlessTrial, Box<Halted>> {
        let (engine, mut solver) = (self.engine, self.supposing(workspace, fuel, false));
        let mut run = || {
            fuel.burn(TRIAL_COST);
            engine.assert(&mut solver.state, target)?;
            let mut closure = None;
            if let Some(last) = &resumed {
                let candidates = self.state.marked(Mark::Candidate);
                solver.take_away(&candidates.without(&last.candidates))?;
                if last.candidates.is_subset(candidates) {
                    solver.exhausted = last.strength.members;
                }
            } else if self.screened_members > 0 {
                closure = engine.close_trials(true, &solver.state, fuel, solver.workspace);
            }
            let screened = closure.and_then(Result::ok);
            if screened.is_none() {
                solver.close(self.depth)?;
            }
            let [mut candidates, mut values] =
                [Mark::Candidate, Mark::Value].map(|mark| solver.state.marked(mark).clone());
            if let Some(closure) = &screened {
                candidates = candidates.without(&closure.gone);
                values.add_all(&closure.values);
            }
            let is_screened = screened.is_some();
            let members = if is_screened { self.screened_members } else { solver.members };
            let strength = Strength { members, depth: self.depth };
            Ok(FruitlessTrial { candidates, values, strength, is_screened })
        };
        run().map_err(|halt| Box::new(Halted { halt, culprit: solver.culprit }))
    }
}

impl Solver<'_> {
    /// Applies rules, and trials up to this depth, until neither finds anything.
    pub(super) fn close(&mut self, depth: u32) -> Result<(), Halt> {
        let Some(shallower) = depth.checked_sub(1) else { return self.advance() };
        self.close(shallower)?;
        if self.state.is_solved() || depth == 1 && self.close_packed()? {
            return Ok(());
        }
        self.fruitless.resize_with(self.fruitless.len().max(depth as usize), Default::default);
        let (engine, labels) = (self.engine, self.engine.board().size(Sort::Label));
        // The safety net must see every step, and only a confluent theory has one outcome.
        let allows = |rewrite| {
            engine.selection.confluent && self.solution.is_none() && engine.rewrites.has(rewrite)
        };
        let is_sound = || engine.members_within_trials(self.members) >= self.members;
        let is_screened =
            depth == 1 && allows(Rewrite::PackedTrials) && !engine.has_clues() && is_sound();
        // The screen does as well for the next few members, which a classification may try later.
        let screened_members =
            if is_screened { engine.members_within_trials(self.members + 8) } else { 0 };
        let resumes = allows(Rewrite::Resume) && labels <= MAX_RESUMED_LABELS;
        let is_unordered = allows(Rewrite::Sweep) && !self.keeps_path;
        let settles_values = allows(Rewrite::Settled);
        let skips_truths = allows(Rewrite::Solution) && !self.is_supposing && is_sound();
        let truths = if skips_truths { self.truths() } else { None };
        let truths = truths.unwrap_or_else(|| BitSet::empty(labels));
        let mut agenda = TrialAgenda {
            strength: Strength { members: self.members, depth: shallower },
            candidates: BitSet::default(),
            settled: BitSet::default(),
            settles_values,
            fruitless: resumes.then(|| std::mem::take(&mut self.fruitless[shallower as usize])),
            halted: None,
        };
        let (mut targets, mut helpers) = (Vec::new(), Vec::new());
        while !self.state.is_solved() {
            agenda.candidates = self.state.marked(Mark::Candidate).clone();
            agenda.settled = truths.clone();
            if targets.is_empty() {
                targets = if is_unordered {
                    let losses = engine.trial_losses(&self.state, self.fuel, self.workspace);
                    agenda.by_promise(engine.board(), &self.state, &losses)
                } else {
                    self.state.open().iter().collect()
                };
            }
            targets.retain(|&target| self.state.is_open(target));
            let Solver { options, solution, ref state, .. } = *self;
            let setting =
                Setting { engine, options, solution, state, depth: shallower, screened_members };
            let (are_needed, make) = (!helpers.is_empty(), &Workspace::default);
            let workers = Workers { own: self.workspace, spare: &mut helpers, make, are_needed };
            race(
                &mut agenda,
                targets.iter().copied(),
                workers,
                self.fuel,
                |workspace, job, fuel| setting.trial(workspace, job, fuel),
            );
            self.check_fuel()?;
            let Some((target, halted)) = agenda.halted.take() else { break };
            let Halt::Contradiction(end) = halted.halt else {
                self.culprit = halted.culprit;
                return Err(halted.halt);
            };
            self.note_trial(target, depth, end)?;
            self.state.eliminate(engine.board(), target)?;
            // Trials of this depth find all that shallower ones would. So when the order is free,
            // we go back to those of depth 2 and more only if the elimination has left a single.
            let is_news = !is_unordered || !self.state.lone_slots().is_empty();
            self.close(if is_news { shallower } else { shallower.min(1) })?;
            // The round goes on from there.
            let done = targets.iter().position(|&other| other == target).unwrap_or(0);
            targets.rotate_left(done);
        }
        self.fruitless[shallower as usize] = agenda.fruitless.unwrap_or_default();
        Ok(())
    }

    /// The labels of a solution, if one is soon found. It is kept while they are all candidates.
    fn truths(&mut self) -> Option<BitSet> {
        let candidates = self.state.marked(Mark::Candidate);
        if !self.truths.as_ref().is_some_and(|truths| truths.is_subset(candidates)) {
            self.truths = self.engine.quick_solutions(1, &self.state, self.workspace)?.pop();
        }
        self.truths.clone()
    }

    /// Makes all trials of depth 1 at once. False if that cannot be done, as when the
    /// theory has more than singles.
    fn close_packed(&mut self) -> Result<bool, Halt> {
        let engine = self.engine;
        if self.keeps_path
            || engine.has_clues()
            || engine.leading_singles().count != self.members
            || !engine.rewrites.has(Rewrite::PackedTrials)
        {
            return Ok(false);
        }
        let mut fits = false;
        self.timed(Work::PackedTrials, |solver| {
            let closure = engine.close_trials(false, &solver.state, solver.fuel, solver.workspace);
            solver.check_fuel()?;
            let Some(closure) = closure else { return Ok(0) };
            let gone = closure.map_err(Contradiction::EmptySlot)?.gone;
            solver.take_away(&gone)?;
            solver.close_singles()?;
            fits = true;
            if !gone.is_empty() {
                solver.depth = solver.depth.max(1);
            }
            Ok(gone.len().into())
        })?;
        Ok(fits)
    }

    fn take_away(&mut self, labels: &BitSet) -> Result<(), Contradiction> {
        labels.iter().try_for_each(|label| self.state.eliminate(self.engine.board(), label))
    }

    /// Records a trial that succeeded: as it is, or as a braid if that is asked for.
    fn note_trial(&mut self, target: Label, depth: u32, end: Contradiction) -> Result<(), Halt> {
        if self.is_supposing {
            return Ok(());
        }
        self.report(&|| format!("trial and error at depth {depth}"));
        if !self.options.as_braids || !self.keeps_path {
            self.depth = self.depth.max(depth);
            self.record(Step::Trial { target, depth, end });
            return Ok(());
        }
        let Solver { engine, options, solution, ref state, fuel, .. } = *self;
        let setting = Setting { engine, options, solution, state, depth: 0, screened_members: 0 };
        let mut again = setting.supposing(self.workspace, fuel, true);
        if engine.assert(&mut again.state, target).is_ok()
            && let Err(Halt::Fault(fault)) = again.advance()
        {
            return Err(fault.into());
        }
        let steps: Vec<_> = again.steps.into_iter().filter_map(Step::into_found).collect();
        let braid = engine.pruned(target, &steps, state, fuel);
        self.check_fuel()?;
        if let Some(braid) = braid {
            self.rating = self.rating.max(engine.length_of(&braid));
            self.steps.push(Step::Braid(braid));
        } else {
            // Only a theory that wrongly calls itself confluent can fail to repeat its trial.
            self.depth = self.depth.max(1);
            self.steps.push(Step::Trial { target, depth, end });
        }
        Ok(())
    }
}
