//! The depth-first search for a zt-whip or a zt-braid on one target.
//!
//! What can follow a step depends only on its conclusions. So the instances with the same cost and
//! conclusions are followed once, together. Which of them the chain has, and with which left
//! candidate, is picked when it is complete: for a whip, by a matching that makes the left
//! candidates differ.
//!
//! What can follow a partial braid depends only on the state that it leaves. So the states that
//! have been searched are remembered, and another order of the same steps is not searched again.

use super::{Refutation, STEP_COST, ZtTheory};
use crate::chain::distinct_representatives;
use crate::find::{Engine, Fault, Found, Workspace};
use std::collections::HashSet;
use sudolog_language::board::{BitSet, Contradiction, Label, Mark, Slot, Sort, State};
use sudolog_language::logic::{Conclusions, Fuel};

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

pub struct Search<'a> {
    engine: &'a Engine<'a>,
    is_whip: bool,
    target: Label,
    /// The state without the supposition.
    real: &'a State,
    fuel: &'a Fuel,
    workspace: &'a mut Workspace,
    /// By step of the current chain: the ways to draw its conclusions.
    path: Vec<Vec<Way<Found>>>,
    visited: HashSet<Position>,
}

impl<'a> Search<'a> {
    pub fn new(
        ZtTheory { engine, is_whip }: ZtTheory<'a, 'a>,
        target: Label,
        real: &'a State,
        fuel: &'a Fuel,
        workspace: &'a mut Workspace,
    ) -> Self {
        let (path, visited) = Default::default();
        Search { engine, is_whip, target, real, fuel, workspace, path, visited }
    }

    pub fn find(&mut self, length: u32) -> Result<Option<Refutation>, Fault> {
        self.after(self.real, &Conclusions::asserting(self.target), length - 1)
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
        let key = |step: &Found| (engine.size_of(step.member), step.instance.conclusions.clone());
        steps.sort_by_key(key);
        for alike in steps.chunk_by(|a, b| key(a) == key(b)) {
            let mut ways = Vec::new();
            for step in alike {
                let lefts = self.lefts(step, &state, &entries)?.into_iter();
                ways.extend(lefts.map(|left| Way { step: step.clone(), left }));
            }
            if ways.is_empty() {
                continue;
            }
            self.path.push(ways);
            let cost = engine.size_of(alike[0].member);
            let found = self.after(&state, &alike[0].instance.conclusions, to_spend - cost)?;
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
