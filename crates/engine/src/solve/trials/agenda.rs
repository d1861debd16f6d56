//! Keeps track of which trials are due, and in what order to make them.

use crate::find::Found;
use crate::race::Agenda;
use crate::solve::Halt;
use std::collections::HashMap;
use sudolog_language::board::{BitSet, Board, Label, Mark, State};

/// One candidate fewer in its smallest slot makes a label as promising as so many more losses.
const LOSSES_PER_CANDIDATE: i64 = 10;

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
    /// Whether they come from the screen. That takes away more than the theory does, so the trial
    /// cannot be resumed from them.
    pub is_screened: bool,
}

/// By target. They stay of use while the state only loses candidates and the trials only gain in
/// strength.
pub(in crate::solve) type FruitlessTrials = HashMap<Label, FruitlessTrial>;

/// Why a trial ended early, and the step to blame if one was unsound.
pub(super) struct Halted {
    pub halt: Halt,
    pub culprit: Option<Found>,
}

/// A trial that is due.
pub(super) struct Trial {
    pub target: Label,
    /// The outcome from which it can go on.
    pub resumed: Option<FruitlessTrial>,
}

pub(super) struct TrialAgenda {
    pub strength: Strength,
    /// Those of the current state.
    pub candidates: BitSet,
    /// The labels whose trial is known to be fruitless in the current state.
    pub settled: BitSet,
    /// Whether a fruitless trial settles the labels that it made true.
    pub settles_values: bool,
    /// `None` unless trials are resumed.
    pub fruitless: Option<FruitlessTrials>,
    /// The target whose trial ended the round, by a contradiction or otherwise.
    pub halted: Option<(Label, Box<Halted>)>,
}

impl Agenda for TrialAgenda {
    type Job = Trial;
    type Result = Result<FruitlessTrial, Box<Halted>>;

    fn job(&self, target: Label) -> Option<Self::Job> {
        let Strength { members, depth } = self.strength;
        if self.settled.contains(target) {
            return None;
        }
        // The last trial was at least as strong, and its outcome has lost no candidate since.
        let stands = |last: &FruitlessTrial| {
            last.strength.members >= members
                && last.strength.depth >= depth
                && last.candidates.is_subset(&self.candidates)
        };
        let last = self.last(target);
        if last.is_some_and(stands) {
            return None;
        }
        Some(Trial { target, resumed: last.filter(|last| !last.is_screened).cloned() })
    }

    fn record(&mut self, target: Label, result: Self::Result) -> bool {
        match result {
            Ok(trial) => {
                // Supposing a label that this trial made true would reach no more than it did.
                if self.settles_values {
                    self.settled.add_all(&trial.values);
                }
                if let Some(fruitless) = &mut self.fruitless {
                    fruitless.insert(target, trial);
                }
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

    /// The open labels, the most promising first. A label of a small slot is promising, since to
    /// eliminate it may give a value. So is one whose last trial took many candidates away.
    /// `losses` has that number for trials over singles, which serve if there was no other.
    pub fn by_promise(&self, board: &Board, state: &State, losses: &[u32]) -> Vec<Label> {
        let mut targets: Vec<Label> = state.open().iter().collect();
        targets.sort_by_cached_key(|&target| {
            let sizes = board
                .slots_of(target)
                .iter()
                .map(|&slot| state.mask(Mark::Candidate, slot).count_ones());
            let last = self.last(target).filter(|last| !last.is_screened);
            let size = i64::from(sizes.min().unwrap_or(0));
            let by_last =
                |last: &FruitlessTrial| self.candidates.len().saturating_sub(last.candidates.len());
            let lost = last.map_or(losses[target as usize], by_last);
            size * LOSSES_PER_CANDIDATE - i64::from(lost)
        });
        targets
    }
}
