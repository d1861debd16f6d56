//! Trial and error: suppose a candidate, run the theory, and eliminate the candidate if that ends
//! in a contradiction. Nothing is learnt from a trial that does not, even if it solves the puzzle.

use super::profile::Work;
use super::{Halt, Options, Solver, Step};
use crate::board::{BitSet, Contradiction, Label, Mark, Sort, State};
use crate::engine::{Engine, Found, Workspace};
use crate::logic::{Agenda, Fuel, Lanes, race};
use crate::plan::Rewrite;
use std::collections::HashMap;

/// The work that one trial counts as, besides that of its rules.
const TRIAL_COST: u64 = 40;
/// On a board with more labels, the outcomes of all trials would take too much room.
const MAX_RESUMED_LABELS: u32 = 1 << 13;

/// What the trials of one state have in common.
struct Setting<'a> {
    engine: &'a Engine<'a>,
    options: &'a Options,
    solution: Option<&'a BitSet>,
    state: &'a State,
    depth: u32,
    /// Whether a trial cannot succeed unless trials over singles do in its place.
    is_screened: bool,
}

/// The candidates and values that a fruitless trial ended with.
#[derive(Clone)]
struct Survival {
    candidates: BitSet,
    values: BitSet,
    /// False if they come from the screen, which takes away more than the theory does.
    can_resume: bool,
}

/// Boxed, as it is rare.
type Halted = Box<(Halt, Option<Found>)>;

/// The trials that are due.
struct Docket {
    candidates: BitSet,
    /// The labels whose trial is known to be fruitless in the current state.
    settled: BitSet,
    settles_values: bool,
    /// `None` unless trials are resumed.
    survivals: Option<HashMap<Label, Survival>>,
    halted: Option<(Label, Halted)>,
}

impl Agenda for Docket {
    /// The target, and the candidates from which to go on.
    type Job = (Label, Option<BitSet>);
    type Result = Result<Survival, Halted>;

    fn job(&self, target: Label) -> Option<Self::Job> {
        match self.survivals.as_ref().and_then(|survivals| survivals.get(&target)) {
            _ if self.settled.contains(target) => None,
            Some(last) if last.candidates.is_subset(&self.candidates) => None,
            Some(last) if last.can_resume => Some((target, Some(last.candidates.clone()))),
            _ => Some((target, None)),
        }
    }

    fn record(&mut self, target: Label, result: Self::Result) -> bool {
        match result {
            Ok(survival) => {
                // Supposing a label that this trial made true would reach no more than it did.
                if self.settles_values {
                    self.settled.add_all(&survival.values);
                }
                self.survivals.as_mut().map(|survivals| survivals.insert(target, survival));
            }
            Err(halted) => self.halted = Some((target, halted)),
        }
        self.halted.is_none()
    }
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
        (target, resumed): (Label, Option<BitSet>),
        fuel: &Fuel,
    ) -> Result<Survival, Halted> {
        let (engine, mut solver) = (self.engine, self.supposing(workspace, fuel, false));
        let mut run = || {
            fuel.burn(TRIAL_COST);
            engine.assert(&mut solver.state, target)?;
            let mut closure = None;
            if let Some(kept) = &resumed {
                solver.take_away(&self.state.marked(Mark::Candidate).without(kept))?;
            } else if self.is_screened {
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
            Ok(Survival { candidates, values, can_resume: screened.is_none() })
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
        let (engine, labels) = (self.engine, self.engine.board().size(Sort::Label));
        // The safety net must see every step, and only a confluent theory has one outcome.
        let allows = |rewrite| {
            engine.selection.confluent && self.solution.is_none() && engine.rewrites.has(rewrite)
        };
        let is_sound = || (0..self.members).all(|member| engine.is_within_trials(member));
        let is_screened = depth == 1 && allows(Rewrite::PackedTrials) && is_sound();
        let mut docket = Docket {
            candidates: BitSet::default(),
            settled: BitSet::default(),
            settles_values: allows(Rewrite::Settled),
            survivals: (allows(Rewrite::Resume) && labels <= MAX_RESUMED_LABELS).then(HashMap::new),
            halted: None,
        };
        let truths = (allows(Rewrite::Solution) && !self.is_supposing && is_sound())
            .then(|| engine.quick_solution(&self.state, self.workspace));
        let truths = truths.flatten().unwrap_or_else(|| BitSet::empty(labels));
        let (mut last, mut helpers) = (None, Vec::new());
        loop {
            docket.candidates = self.state.marked(Mark::Candidate).clone();
            docket.settled = truths.clone();
            let targets = self.targets_after(last, &docket);
            let Solver { options, solution, ref state, .. } = *self;
            let setting =
                Setting { engine, options, solution, state, depth: shallower, is_screened };
            let lanes =
                Lanes { own: self.workspace, spare: &mut helpers, make: &Workspace::default };
            race(&mut docket, targets.into_iter(), lanes, self.fuel, |workspace, job, fuel| {
                setting.trial(workspace, job, fuel)
            });
            self.check_fuel()?;
            let Some((target, halted)) = docket.halted.take() else { return Ok(()) };
            let (Halt::Contradiction(end), _) = *halted else {
                self.culprit = halted.1;
                return Err(halted.0);
            };
            self.note_trial(target, depth, end)?;
            self.state.eliminate(engine.board(), target)?;
            self.close(shallower)?;
            last = Some(target);
        }
    }

    /// The open labels, from the one after the last success on, and round again.
    fn targets_after(&self, last: Option<Label>, _docket: &Docket) -> Vec<Label> {
        let mut targets: Vec<Label> = self.state.open().iter().collect();
        let before = targets.partition_point(|&target| Some(target) <= last);
        targets.rotate_left(before);
        targets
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
        let setting = Setting { engine, options, solution, state, depth: 0, is_screened: false };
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
