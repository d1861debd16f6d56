//! Keeps track of which trials are due, and in what order to make them.

use crate::find::Found;
use crate::race::Agenda;
use crate::solve::Halt;
use std::collections::HashMap;
use sudolog_language::board::{BitSet, Board, Label, Mark, State};

/// What a trial runs: so many members of the theory, and trials up to a depth.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::solve) struct Strength {
    pub members: usize,
    pub depth: u32,
}

/// The candidates and values that a fruitless trial ended with.
#[derive(Clone)]
pub(in crate::solve) struct FruitlessTrial {
    pub candidates: BitSet,
    pub values: BitSet,
    pub strength: Strength,
    /// Whether they come from the screen, which takes away more than the theory does.
    pub is_screened: bool,
}

/// By target. They stay of use while the state only loses candidates and the trials only gain in strength.
pub(in crate::solve) type FruitlessTrials = HashMap<Label, FruitlessTrial>;

/// Why a trial ended early, and the step to blame if one was unsound.
pub(super) type Halted = Box<(Halt, Option<Found>)>;

pub(super) struct TrialAgenda {
    pub strength: Strength,
    pub candidates: BitSet,
    /// The labels whose trial is known to be fruitless in the current state.
    pub settled: BitSet,
    pub settles_values: bool,
    /// `None` unless trials are resumed.
    pub fruitless: Option<FruitlessTrials>,
    pub halted: Option<(Label, Halted)>,
}

impl Agenda for TrialAgenda {
    /// The target, and the outcome from which to go on.
    type Job = (Label, Option<FruitlessTrial>);
    type Result = Result<FruitlessTrial, Halted>;

    fn job(&self, target: Label) -> Option<Self::Job> {
        let Strength { members, depth } = self.strength;
        let stands = |last: &FruitlessTrial| {
            last.strength.members >= members
                && last.strength.depth >= depth
                && last.candidates.is_subset(&self.candidates)
        };
        match self.last(target) {
            _ if self.settled.contains(target) => None,
            Some(last) if stands(last) => None,
            last => Some((target, last.filter(|last| !last.is_screened).cloned())),
        }
    }

    fn record(&mut self, target: Label, result: Self::Result) -> bool {
        match result {
            Ok(trial) => {
                // Supposing a label that this trial made true would reach no more than it did.
                if self.settles_values {
                    self.settled.add_all(&trial.values);
                }
                self.fruitless.as_mut().map(|fruitless| fruitless.insert(target, trial));
            }
            Err(halted) => self.halted = Some((target, halted)),
        }
        self.halted.is_none()
    }
}

impl TrialAgenda {
    fn last(&self, target: Label) -> Option<&FruitlessTrial> {
        self.fruitless.as_ref()?.get(&target)
    }

    /// The open labels, first those whose loss would bring a slot nearest to a value, and of those
    /// the ones whose last trial came nearest to a contradiction.
    pub fn by_promise(&self, board: &Board, state: &State) -> Vec<Label> {
        let mut targets: Vec<Label> = state.open().iter().collect();
        targets.sort_by_cached_key(|&target| {
            let sizes = board
                .slots_of(target)
                .iter()
                .map(|&slot| state.mask(Mark::Candidate, slot).count_ones());
            let last = self.last(target).filter(|last| !last.is_screened);
            (sizes.min(), last.map_or(u32::MAX, |last| last.candidates.len()))
        });
        targets
    }
}
