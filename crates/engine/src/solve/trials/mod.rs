//! Trial and error: suppose a candidate, run the theory, and eliminate the candidate if that ends
//! in a contradiction. Nothing is learnt from a trial that does not, even if it solves the puzzle.

mod agenda;

pub(super) use agenda::FruitlessTrials;

use super::net::Solution;
use super::profile::Work;
use super::{Halt, Options, Solver, Step};
use crate::find::{Engine, Workspace};
use crate::plan::Rewrite;
use crate::race::{Workers, race};
use agenda::{FruitlessTrial, Halted, Strength, TrialAgenda};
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
    /// If not 0: a trial with so many members cannot succeed unless trials over singles do in
    /// their place.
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
        (target, resumed): (Label, Option<FruitlessTrial>),
        fuel: &Fuel,
    ) -> Result<FruitlessTrial, Halted> {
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
        run().map_err(|halt| Box::new((halt, solver.culprit)))
    }
}

impl Solver<'_> {
    /// T&E(T, depth): alternates T&E(T, depth - 1) with trials of it, until no trial succeeds.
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
        let is_screened = depth == 1 && allows(Rewrite::PackedTrials) && is_sound();
        let screened_members =
            if is_screened { engine.members_within_trials(self.members + 8) } else { 0 };
        let (resumes, is_unordered) = (
            allows(Rewrite::Resume) && labels <= MAX_RESUMED_LABELS,
            allows(Rewrite::Sweep) && !self.keeps_path,
        );
        let settles_values = allows(Rewrite::Settled);
        let truths = (allows(Rewrite::Solution) && !self.is_supposing && is_sound())
            .then(|| engine.quick_solutions(1, &self.state, self.workspace)?.pop());
        let truths = truths.flatten().unwrap_or_else(|| BitSet::empty(labels));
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
                targets = match is_unordered {
                    true => agenda.by_promise(engine.board(), &self.state),
                    false => self.state.open().iter().collect(),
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
            let (Halt::Contradiction(end), _) = *halted else {
                self.culprit = halted.1;
                return Err(halted.0);
            };
            self.note_trial(target, depth, end)?;
            self.state.eliminate(engine.board(), target)?;
            // These trials find all that shallower ones would, which are worth it only after a value.
            let is_news = !is_unordered || self.state.lone_slots().len() > 0;
            self.close(if is_news { shallower } else { shallower.min(1) })?;
            // The round goes on from there.
            let done = targets.iter().position(|&other| other == target).unwrap_or(0);
            targets.rotate_left(done);
        }
        self.fruitless[shallower as usize] = agenda.fruitless.unwrap_or_default();
        Ok(())
    }

    /// Makes all trials of depth 1 on a packed state, if the theory is singles alone.
    fn close_packed(&mut self) -> Result<bool, Halt> {
        let engine = self.engine;
        if self.keeps_path
            || engine.leading_singles().0 != self.members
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
            (fits, solver.depth) = (true, solver.depth.max(gone.len().min(1)));
            Ok(gone.len().into())
        })?;
        Ok(fits)
    }

    fn take_away(&mut self, labels: &BitSet) -> Result<(), Contradiction> {
        labels.iter().try_for_each(|label| self.state.eliminate(self.engine.board(), label))
    }

    fn note_trial(&mut self, target: Label, depth: u32, end: Contradiction) -> Result<(), Halt> {
        if self.is_supposing {
            return Ok(());
        }
        self.report(&|| format!("trial and error at depth {depth}"));
        if !self.options.as_braids || !self.keeps_path {
            self.depth = self.depth.max(depth);
            self.steps.extend(self.keeps_path.then_some(Step::Trial { target, depth, end }));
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
        // Only a theory that wrongly calls itself confluent can fail to repeat its trial.
        self.depth = self.depth.max(braid.is_none().into());
        self.rating = self.rating.max(braid.as_ref().map_or(0, |braid| engine.length_of(braid)));
        self.steps.push(braid.map_or(Step::Trial { target, depth, end }, Step::Braid));
        Ok(())
    }
}
