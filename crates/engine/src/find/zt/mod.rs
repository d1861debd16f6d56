//! zt-whips and zt-braids over any theory.
//!
//! Suppose the target. A step is an instance of one of the theory's rules in the state that the
//! supposition and the earlier steps leave, and costs that rule's level, or 1 at least. The chain
//! ends, at a cost of 1, where that state contradicts itself. In a zt-whip each step, and the end,
//! must also depend on a candidate that the step before rules out, a different one each time.

mod replay;

use super::run::Sink;
use super::{Engine, Fault, Found, Workspace};
use crate::chain::distinct_representatives;
use crate::plan::Rewrite;
use crate::race::{Agenda, Workers, race};
use std::collections::{HashMap, HashSet};
use sudolog_language::board::{BitSet, Contradiction, Label, Mark, Slot, Sort, State};
use sudolog_language::logic::{Conclusions, Fuel, Instance};

/// For the states that led nowhere; on a 9×9 board that is about 400,000 of them.
const MAX_REMEMBERED_BYTES: usize = 100 << 20;

/// A supposition, and the steps by which a theory refutes it.
#[derive(Clone)]
pub struct Refutation {
    pub target: Label,
    pub steps: Vec<Found>,
    /// For each step and then the end: a candidate ruled out before it on which it depends.
    pub lefts: Vec<Option<Label>>,
    pub end: Contradiction,
}

/// What is known of the targets of one state.
#[derive(Default)]
pub struct Prospects {
    revision: u64,
    /// Whether the whole theory, run to its end, refutes the target.
    refutable: HashMap<Label, bool>,
}

/// Hands the chains on to a sink, until there is a fault.
struct Targets<'s>(&'s mut dyn Sink, Result<(), Fault>);

impl Agenda for Targets<'_> {
    type Job = Label;
    type Result = Result<Option<Refutation>, Fault>;

    fn job(&self, target: Label) -> Option<Label> {
        self.0.wants(&Conclusions::eliminating(target)).then_some(target)
    }

    fn record(&mut self, target: Label, result: Self::Result) -> bool {
        let instance =
            || Instance { conclusions: Conclusions::eliminating(target), binding: Vec::new() };
        match result {
            Ok(found) => found.is_none_or(|found| self.0.take(instance(), Some(Box::new(found)))),
            Err(fault) => {
                self.1 = Err(fault);
                false
            }
        }
    }
}

struct Search<'a> {
    engine: &'a Engine<'a>,
    real: &'a State,
    fuel: &'a Fuel,
    workspace: &'a mut Workspace,
    is_whip: bool,
    /// By step: the instances with its conclusions, each with a left candidate that it can have.
    path: Vec<Vec<(Found, Option<Label>)>>,
    /// Candidates and values, with the cost still to spend, from which no braid was found.
    barren: HashSet<(BitSet, BitSet, u32)>,
}

impl Engine<'_> {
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
        let (inner, is_whip) = self.inner(member)?.expect("the caller made sure");
        let workers = workspace.inner.entry(self.member(member).rule).or_default();
        let (own, spare) = (&mut workers.0, &mut workers.1);
        let workers = Workers { own, spare, make: &Workspace::default, are_needed: false };
        let (length, mut targets) = (self.member(member).indices[0] as u32, Targets(sink, Ok(())));
        race(&mut targets, state.open().iter(), workers, fuel, |workspace, target, fuel| {
            if length > 2 && !inner.may_refute(target, state, fuel, workspace)? {
                return Ok(None);
            }
            let (path, barren) = Default::default();
            let mut search =
                Search { engine: inner, real: state, fuel, workspace, is_whip, path, barren };
            let supposition = Conclusions::asserting(target);
            search.after(state, &supposition, target, length - 1)
        });
        targets.1
    }

    /// Under a confluent theory, a target that survives a trial has no chain of any length.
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
        if workspace.prospects.revision != state.revision() {
            workspace.prospects =
                Prospects { revision: state.revision(), refutable: HashMap::new() };
        } else if let Some(&known) = workspace.prospects.refutable.get(&target) {
            return Ok(known);
        }
        let (mut supposed, (singles, slots)) = (state.clone(), self.leading_singles());
        let mut outcome = self.assert(&mut supposed, target);
        'closing: while outcome.is_ok() && fuel.burn(20) {
            outcome = self.close_singles(&mut supposed, slots).map(|_| ());
            for member in (singles..self.selection.members.len()).filter(|_| outcome.is_ok()) {
                if let Some(step) = self.first(member, &supposed, fuel, workspace)? {
                    outcome = self.apply(&mut supposed, &step.instance.conclusions);
                    continue 'closing;
                }
            }
            break;
        }
        workspace
            .prospects
            .refutable
            .extend((!fuel.is_out()).then_some((target, outcome.is_err())));
        Ok(outcome.is_err())
    }
}

impl Search<'_> {
    /// Applies conclusions, then looks for the rest of a chain with `left` still to spend on steps.
    fn after(
        &mut self,
        before: &State,
        conclusions: &Conclusions,
        target: Label,
        left: u32,
    ) -> Result<Option<Refutation>, Fault> {
        let (engine, mut state) = (self.engine, before.clone());
        let outcome = engine.apply_in_full(&mut state, conclusions);
        let ruled_out = || engine.ruled_out(conclusions, self.real);
        match outcome {
            _ if !self.fuel.burn(20) => return Ok(None),
            Err(end) if left == 0 => return Ok(self.complete(target, &state, end, &ruled_out())),
            // A whip may have to pass an empty slot that it cannot enter.
            Err(Contradiction::EmptySlot(_)) if self.is_whip => {}
            Ok(()) if left > 0 => {}
            _ => return Ok(None),
        }
        let key = (state.marked(Mark::Candidate).clone(), state.marked(Mark::Value).clone(), left);
        let bytes = size_of_val(&key) + 2 * size_of_val(key.0.words());
        let has_room = self.barren.len() * bytes < MAX_REMEMBERED_BYTES;
        if !self.is_whip && (self.barren.contains(&key) || has_room && !self.barren.insert(key)) {
            return Ok(None);
        }
        let entries = if self.is_whip { ruled_out() } else { Vec::new() };
        let mut steps = Vec::new();
        for member in
            (0..engine.selection.members.len()).take_while(|&member| engine.size_of(member) <= left)
        {
            steps.extend(engine.all(member, &state, self.fuel, self.workspace)?);
        }
        let key = |step: &Found| (engine.size_of(step.member), step.instance.conclusions.clone());
        steps.sort_by_key(key);
        for alike in steps.chunk_by(|a, b| key(a) == key(b)) {
            let ways: Vec<_> = alike
                .iter()
                .flat_map(|step| {
                    self.lefts(step, &state, &entries).into_iter().map(|left| (step.clone(), left))
                })
                .collect();
            if !ways.is_empty() {
                self.path.push(ways);
                let found = self.after(
                    &state,
                    &alike[0].instance.conclusions,
                    target,
                    left - engine.size_of(alike[0].member),
                )?;
                self.path.pop();
                if found.is_some() {
                    return Ok(found);
                }
            }
        }
        Ok(None)
    }

    /// For a whip: the entries without whose being ruled out the step would not hold.
    fn lefts(&self, step: &Found, state: &State, entries: &[Label]) -> Vec<Option<Label>> {
        let (engine, board) = (self.engine, self.engine.board());
        let slots: Vec<Slot> =
            engine.single_slots(step).filter(|&slot| state.lone_slots().contains(slot)).collect();
        if !self.is_whip {
            return vec![
                slots
                    .first()
                    .and_then(|&slot| engine.latest_gone(slot, self.real, self.real, state)),
            ];
        }
        let is_needed = |&entry: &Label| match slots[..] {
            [] => engine.replay(step, &state.with_candidate(entry), self.fuel).is_none(),
            _ => slots.iter().any(|slot| board.slots_of(entry).contains(slot)),
        };
        entries.iter().copied().filter(is_needed).map(Some).collect()
    }

    fn complete(
        &self,
        target: Label,
        state: &State,
        end: Contradiction,
        entries: &[Label],
    ) -> Option<Refutation> {
        let board = self.engine.board();
        let emptied =
            (0..board.size(Sort::Slot)).filter(|&slot| state.mask(Mark::Candidate, slot) == 0);
        let enter = |slot| {
            entries
                .iter()
                .filter(move |entry| board.members(slot).contains(entry))
                .map(move |&entry| (Contradiction::EmptySlot(slot), Some(entry)))
        };
        let mut ends: Vec<_> = emptied.flat_map(enter).collect();
        ends.extend((!matches!(end, Contradiction::EmptySlot(_))).then_some((end, None)));
        let number = |left: &Option<Label>| left.map_or(usize::MAX, |left| left as usize);
        let mut options: Vec<Vec<usize>> = self
            .path
            .iter()
            .map(|ways| ways.iter().map(|(_, left)| number(left)).collect())
            .collect();
        options.push(ends.iter().map(|(_, left)| number(left)).collect());
        let picks =
            if self.is_whip { distinct_representatives(&options)? } else { vec![0; options.len()] };
        let (steps, mut lefts): (Vec<_>, Vec<_>) =
            self.path.iter().zip(&picks).map(|(ways, &pick)| ways[pick].clone()).unzip();
        let &(end, left) = ends.get(picks[steps.len()])?;
        lefts.push(left);
        Some(Refutation { target, steps, lefts, end })
    }
}
