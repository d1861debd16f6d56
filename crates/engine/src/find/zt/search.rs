//! The depth-first search for a zt-whip or a zt-braid on one target.
//!
//! What can follow a step depends only on its conclusions. So the instances with the same cost and
//! conclusions are followed once, together. Which of them the chain has, and with which left
//! candidate, is picked when it is complete: for a whip, by a matching that makes the left
//! candidates differ.
//!
//! What can follow a partial braid depends only on the state that it leaves. So the states that
//! have been searched are remembered, and another order of the same steps is not searched again.

use super::bound::{Bound, Stacks};
use super::{Refutation, STEP_COST, Worker, ZtTheory};
use crate::chain::distinct_representatives;
use crate::find::run::Sink;
use crate::find::{Engine, Fault, Found, MAX_MATCHES, Workspace};
use std::collections::HashSet;
use sudolog_language::board::{BitSet, Contradiction, Label, Mark, Slot, Sort, State};
use sudolog_language::logic::{Conclusions, Fuel, Instance, Limit};

/// For the states that have been searched; on a 9×9 board that is about 400,000 of them.
const MAX_REMEMBERED_BYTES: usize = 100 << 20;

/// A step or an end, with a left candidate that it can have.
struct Way<T> {
    step: T,
    left: Option<Label>,
}

#[derive(PartialEq, Eq, Hash)]
struct Position {
    candidates: BitSet,
    values: BitSet,
    to_spend: u32,
}

/// Lists the instances that draw these conclusions, with each of their chains.
struct EveryChain<'a> {
    drawn: &'a Conclusions,
    found: Vec<Instance>,
}

impl Sink for EveryChain<'_> {
    fn wants(&self, conclusions: &Conclusions) -> bool {
        conclusions == self.drawn
    }

    fn wants_every_chain(&self) -> bool {
        true
    }

    fn take(&mut self, instance: Instance, _: Option<Box<Refutation>>) -> bool {
        self.found.push(instance);
        self.found.len() <= MAX_MATCHES
    }
}

pub(super) struct Search<'a> {
    engine: &'a Engine<'a>,
    is_whip: bool,
    target: Label,
    /// The state without the supposition.
    real: &'a State,
    fuel: &'a Fuel,
    workspace: &'a mut Workspace,
    bound: Bound<'a>,
    relaxed: &'a mut Stacks,
    /// By step of the current chain: the ways to draw its conclusions.
    path: Vec<Vec<Way<Found>>>,
    visited: HashSet<Position>,
}

impl<'a> Search<'a> {
    pub fn new(
        ZtTheory { engine, is_whip }: ZtTheory<'a, 'a>,
        bound: Bound<'a>,
        target: Label,
        real: &'a State,
        fuel: &'a Fuel,
        Worker { workspace, relaxed }: &'a mut Worker,
    ) -> Self {
        let (path, visited) = Default::default();
        Search { engine, is_whip, target, real, fuel, workspace, bound, relaxed, path, visited }
    }

    pub fn find(&mut self, length: u32) -> Result<Option<Refutation>, Fault> {
        let supposition = Conclusions::asserting(self.target);
        if !self.may_end(self.real, &supposition, length - 1) {
            return Ok(None);
        }
        self.after(self.real, &supposition, length - 1)
    }

    fn may_end(&mut self, before: &State, conclusions: &Conclusions, to_spend: u32) -> bool {
        self.bound.may_end(self.relaxed, before, conclusions, to_spend, self.fuel)
    }

    /// Applies conclusions, and then looks for steps that cost `to_spend` in all, and an end.
    fn after(
        &mut self,
        before: &State,
        conclusions: &Conclusions,
        to_spend: u32,
    ) -> Result<Option<Refutation>, Fault> {
        let (engine, mut state) = (self.engine, before.clone());
        let outcome = engine.apply_in_full(&mut state, conclusions);
        if !self.fuel.burn(STEP_COST) {
            return Ok(None);
        }
        match outcome {
            Err(end) if to_spend == 0 => {
                return Ok(self.complete(&state, end, &engine.ruled_out(conclusions, self.real)));
            }
            // A whip may pass an empty slot, but no clash.
            Err(Contradiction::EmptySlot(_))
                if self.is_whip && !self.clash(conclusions, &state) =>
            {
                conclusions.values.iter().for_each(|&value| state.set_value(engine.board(), value));
            }
            Ok(()) if to_spend > 0 => {}
            _ => return Ok(None),
        }
        if !self.is_whip && !self.is_new(&state, to_spend) {
            return Ok(None);
        }
        let entries =
            if self.is_whip { engine.ruled_out(conclusions, self.real) } else { Vec::new() };
        let mut steps = Vec::new();
        let list = if self.is_whip { Engine::all_bindings } else { Engine::all };
        let members = 0..engine.selection.members.len();
        for member in members.take_while(|&member| engine.size_of(member) <= to_spend) {
            steps.extend(list(engine, member, &state, self.fuel, self.workspace)?);
        }
        let order = |a: &Found, b: &Found| {
            let [a, b] =
                [a, b].map(|step| (engine.size_of(step.member), &step.instance.conclusions));
            a.cmp(&b)
        };
        steps.sort_by(order);
        for alike in steps.chunk_by(|a, b| order(a, b).is_eq()) {
            let conclusions = &alike[0].instance.conclusions;
            let to_spend = to_spend - engine.size_of(alike[0].member);
            if !self.may_end(&state, conclusions, to_spend) {
                continue;
            }
            let ways = self.ways(alike, &state, &entries)?;
            if ways.is_empty() {
                continue;
            }
            self.path.push(ways);
            let found = self.after(&state, conclusions, to_spend)?;
            self.path.pop();
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// Whether conclusions that were applied in full assert an eliminated label or rule out a value.
    /// An empty slot hides that, if it is met first.
    fn clash(&self, conclusions: &Conclusions, after: &State) -> bool {
        conclusions.values.iter().any(|&value| !after.is(Mark::Candidate, value))
            || !self.engine.ruled_out(conclusions, after).is_empty()
    }

    /// Whether this position is met for the first time. It is remembered if there is room.
    fn is_new(&mut self, state: &State, to_spend: u32) -> bool {
        let [candidates, values] =
            [Mark::Candidate, Mark::Value].map(|mark| state.marked(mark).clone());
        let bytes = size_of::<Position>() + 2 * size_of_val(candidates.words());
        let position = Position { candidates, values, to_spend };
        if self.visited.len() * bytes < MAX_REMEMBERED_BYTES {
            self.visited.insert(position)
        } else {
            !self.visited.contains(&position)
        }
    }

    /// The ways to draw the conclusions of these steps: one for each left candidate.
    fn ways(
        &mut self,
        alike: &[Found],
        state: &State,
        entries: &[Label],
    ) -> Result<Vec<Way<Found>>, Fault> {
        let (engine, mut ways, mut entries) = (self.engine, Vec::new(), entries.to_vec());
        let mut add = |this: &mut Self, step: &Found, entries: &mut Vec<Label>| {
            for left in this.lefts(step, state, entries)? {
                entries.retain(|&entry| Some(entry) != left);
                ways.push(Way { step: step.clone(), left });
            }
            Ok::<(), Fault>(())
        };
        alike.iter().try_for_each(|step| add(self, step, &mut entries))?;
        // So far each binding has one chain. Its others may depend on other candidates.
        let mut members: Vec<usize> = alike.iter().map(|step| step.member).collect();
        members.dedup();
        for member in members {
            if entries.is_empty() || engine.plan(member)?.calls().next().is_none() {
                continue;
            }
            let mut chains =
                EveryChain { drawn: &alike[0].instance.conclusions, found: Vec::new() };
            engine.run(member, state, self.fuel, self.workspace, &mut chains)?;
            if chains.found.len() > MAX_MATCHES {
                self.fuel.give_up(Limit::Memory);
            }
            for instance in chains.found {
                add(self, &engine.found(member, instance, None, state), &mut entries)?;
            }
        }
        Ok(ways)
    }

    /// The left candidates that a step can have. In a whip these are the `entries` that it depends
    /// on: with one of them put back, the step would not hold. A braid needs none, but a single
    /// gets one for the sake of its notation.
    fn lefts(
        &mut self,
        step: &Found,
        state: &State,
        entries: &[Label],
    ) -> Result<Vec<Option<Label>>, Fault> {
        let (engine, board) = (self.engine, self.engine.board());
        let slots: Vec<Slot> =
            engine.single_slots(step).filter(|&slot| state.lone_slots().contains(slot)).collect();
        if !self.is_whip {
            let gone = |&slot: &Slot| engine.latest_gone(slot, self.real, self.real, state);
            return Ok(vec![slots.first().and_then(gone)]);
        }
        let mut lefts = Vec::new();
        for &entry in entries {
            let is_needed = if slots.is_empty() {
                !self.holds(step, &state.with_candidate(board, entry))?
            } else {
                slots.iter().any(|slot| board.slots_of(entry).contains(slot))
            };
            if is_needed {
                lefts.push(Some(entry));
            }
        }
        Ok(lefts)
    }

    /// Whether a step holds in another state. A step that is itself a zt-whip or zt-braid does if
    /// its target has any chain of that length there.
    fn holds(&mut self, step: &Found, state: &State) -> Result<bool, Fault> {
        let Some(refutation) = &step.refutation else {
            return Ok(self.engine.replay(step, state, self.fuel).is_some());
        };
        let wanted = Some((false, refutation.target));
        Ok(self.engine.concluding(step.member, wanted, state, self.fuel, self.workspace)?.is_some())
    }

    /// Picks an end, and one way for each step. `entries` are the labels that the last step rules
    /// out.
    fn complete(&self, state: &State, end: Contradiction, entries: &[Label]) -> Option<Refutation> {
        let board = self.engine.board();
        let mut ends = Vec::new();
        for slot in
            (0..board.size(Sort::Slot)).filter(|&slot| state.mask(Mark::Candidate, slot) == 0)
        {
            for &entry in entries.iter().filter(|entry| board.members(slot).contains(entry)) {
                ends.push(Way { step: Contradiction::EmptySlot(slot), left: Some(entry) });
            }
        }
        if !matches!(end, Contradiction::EmptySlot(_)) {
            ends.push(Way { step: end, left: None });
        }
        let picks = if self.is_whip {
            let mut options: Vec<_> = self.path.iter().map(|ways| left_numbers(ways)).collect();
            options.push(left_numbers(&ends));
            distinct_representatives(&options)?
        } else {
            vec![0; self.path.len() + 1]
        };
        let end = ends.get(picks[self.path.len()])?;
        let picked = || self.path.iter().zip(&picks).map(|(ways, &pick)| &ways[pick]);
        Some(Refutation {
            target: self.target,
            steps: picked().map(|way| way.step.clone()).collect(),
            lefts: picked().map(|way| way.left).chain([end.left]).collect(),
            end: end.step,
        })
    }
}

/// The left candidates as items for the matching, in which having none is one more item.
fn left_numbers<T>(ways: &[Way<T>]) -> Vec<usize> {
    ways.iter().map(|way| way.left.map_or(usize::MAX, |left| left as usize)).collect()
}
