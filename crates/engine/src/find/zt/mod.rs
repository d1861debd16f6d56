//! zt-whips and zt-braids: chains whose steps are whole patterns of another theory.
//!
//! Suppose the target, in a copy of the state. A step is an instance of one of the theory's rules
//! in the state that the supposition and the earlier steps leave. It costs that rule's level, and
//! at least 1. The chain ends, at a cost of 1, where that state contradicts itself. That is a
//! zt-braid.
//!
//! In a zt-whip, each step and the end must also depend on a candidate that the step before rules
//! out. This is its *left candidate*, and it must be a different one each time. The reference
//! evaluator's `zt` has the exact definition.
//!
//! A zt-rule has an [`Engine`] of its own for its theory. `search` looks for a chain with it, depth
//! first, over copies of the state. It takes only the steps after which `bound` sees a way to the
//! end. `replay` checks and shortens a chain that is given.
//!
//! # Example
//!
//! Cells A, B and C each have the candidates 1, 2 and 3, and share a row with the target D1.
//! Supposing D1 leaves {2, 3} in each. There is no single, so a plain braid cannot begin. But if
//! the theory has the naked pair, at level 2, then A and B are a step that eliminates C2 and C3.
//! That empties C, which is the end. The length is 2 + 1 = 3.

mod bound;
mod replay;
mod search;

use super::run::Sink;
use super::{Engine, Fault, Found, Workspace};
use crate::plan::Rewrite;
use crate::race::{Agenda, Workers, race};
use search::Search;
use std::collections::HashMap;
use sudolog_language::board::{Contradiction, Label, State};
use sudolog_language::logic::{Conclusions, Fuel, Instance};

/// The work that one step counts as, besides that of finding it.
const STEP_COST: u64 = 20;
/// Below this length, the bound is cheaper than the whole trial that might spare it.
const TRIAL_FROM: u32 = 7;

/// The theory whose instances are the steps of a zt-rule.
#[derive(Clone, Copy)]
pub struct ZtTheory<'e, 'p> {
    pub engine: &'e Engine<'p>,
    pub is_whip: bool,
}

/// The workspaces for such a theory: this thread's, and its helpers'.
#[derive(Default)]
pub struct Workspaces {
    own: Worker,
    spare: Vec<Worker>,
    relaxer: bound::Relaxer,
}

#[derive(Default)]
struct Worker {
    workspace: Workspace,
    relaxed: bound::Stacks,
}

/// A supposition, and the steps by which a theory refutes it.
#[derive(Clone)]
pub struct Refutation {
    pub target: Label,
    pub steps: Vec<Found>,
    /// For each step and then the end: a candidate ruled out before it on which it depends.
    pub lefts: Vec<Option<Label>>,
    pub end: Contradiction,
}

/// For the targets tried in the state of `revision`: whether the theory, run to its end, refutes
/// them.
#[derive(Default)]
pub struct Refutable {
    revision: u64,
    by_target: HashMap<Label, bool>,
}

/// Hands the chains on to a sink, until there is a fault.
struct Targets<'s> {
    sink: &'s mut dyn Sink,
    outcome: Result<(), Fault>,
}

impl Agenda for Targets<'_> {
    type Job = Label;
    type Result = Result<Option<Refutation>, Fault>;

    fn job(&self, target: Label) -> Option<Label> {
        self.sink.wants(&Conclusions::eliminating(target)).then_some(target)
    }

    fn record(&mut self, target: Label, result: Self::Result) -> bool {
        let instance =
            || Instance { conclusions: Conclusions::eliminating(target), binding: Vec::new() };
        match result {
            Ok(found) => {
                found.is_none_or(|found| self.sink.take(instance(), Some(Box::new(found))))
            }
            Err(fault) => {
                self.outcome = Err(fault);
                false
            }
        }
    }
}

impl Engine<'_> {
    /// What an instance of the member costs as a step.
    pub fn size_of(&self, member: usize) -> u32 {
        self.member(member).level.max(1)
    }

    pub fn length_of(&self, refutation: &Refutation) -> u32 {
        1 + refutation.steps.iter().map(|step| self.size_of(step.member)).sum::<u32>()
    }

    /// Runs a member that is a zt-whip or a zt-braid, trying the targets in order.
    pub(super) fn run_zt(
        &self,
        member: usize,
        state: &State,
        fuel: &Fuel,
        workspace: &mut Workspace,
        sink: &mut dyn Sink,
    ) -> Result<(), Fault> {
        let theory = self.inner(member)?.expect("the caller made sure");
        let Workspaces { own, spare, relaxer } =
            workspace.inner.entry(self.member(member).rule).or_default();
        let workers = Workers { own, spare, make: &Worker::default, are_needed: false };
        let length = self.member(member).indices[0] as u32;
        let bound = relaxer.bound(theory.engine, state, length - 1, fuel)?;
        let makes_trials = length >= if bound.covers(length - 1) { TRIAL_FROM } else { 3 };
        let mut targets = Targets { sink, outcome: Ok(()) };
        race(&mut targets, state.open().iter(), workers, fuel, |worker, target, fuel| {
            let workspace = &mut worker.workspace;
            if makes_trials && !theory.engine.may_refute(target, state, fuel, workspace)? {
                return Ok(None);
            }
            Search::new(theory, bound, target, state, fuel, worker).find(length)
        });
        targets.outcome
    }

    /// False if the target is known to have no chain of any length. A chain is a part of a trial,
    /// so under a confluent theory that is so if the target survives a whole trial.
    fn may_refute(
        &self,
        target: Label,
        state: &State,
        fuel: &Fuel,
        workspace: &mut Workspace,
    ) -> Result<bool, Fault> {
        if !self.selection.confluent || !self.rewrites.has(Rewrite::Saturate) {
            return Ok(true);
        }
        if workspace.refutable.revision != state.revision() {
            workspace.refutable =
                Refutable { revision: state.revision(), by_target: HashMap::new() };
        } else if let Some(&known) = workspace.refutable.by_target.get(&target) {
            return Ok(known);
        }
        let (mut supposed, singles) = (state.clone(), self.leading_singles());
        let mut is_refuted = self.assert(&mut supposed, target).is_err();
        'trial: while !is_refuted && fuel.burn(STEP_COST) {
            if self.close_singles(&mut supposed, singles.slots()).is_err() {
                is_refuted = true;
                break;
            }
            for member in singles.count..self.selection.members.len() {
                if let Some(step) = self.first(member, &supposed, fuel, workspace)? {
                    is_refuted = self.apply(&mut supposed, &step.instance.conclusions).is_err();
                    continue 'trial;
                }
            }
            break;
        }
        if !fuel.is_out() {
            workspace.refutable.by_target.insert(target, is_refuted);
        }
        Ok(is_refuted)
    }
}
