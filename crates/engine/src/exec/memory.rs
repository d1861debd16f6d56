//! The registers and memo tables of one plan, on one thread.

use super::Trail;
use super::subsets::Choice;
use crate::fitting::Fitting;
use crate::plan::{At, Frame, Holds, SetRef, StepRef, Var};
use sudolog_language::board::{BitSet, Board, Element};
use sudolog_language::logic::Value;

/// Each list has an entry for every variable, but a variable uses only the list for what it holds.
pub struct Memory {
    /// Elements, sizes, and the positions of steps.
    pub elements: Vec<Element>,
    pub sets: Vec<Vec<u64>>,
    pub trails: Vec<Trail>,
    /// Room for the members that a set may take next.
    pub(super) choices: Vec<Vec<Choice>>,
    pub(super) holds: Vec<Holds>,
    /// Each row is the revision for which it was filled, then its words. Allocated on first use.
    pub(super) memos: Vec<Vec<u64>>,
    pub(super) fitting: Fitting,
}

impl Memory {
    pub fn new(frame: &Frame, board: &Board) -> Memory {
        let empty_set = |holds: &Holds| match (holds, holds.members()) {
            (_, Some(sort)) => vec![0; board.size(sort).div_ceil(64) as usize],
            (Holds::Table(words), _) => vec![0; *words],
            _ => Vec::new(),
        };
        Memory {
            elements: vec![0; frame.vars.len()],
            sets: frame.vars.iter().map(empty_set).collect(),
            trails: vec![
                Trail::default();
                frame
                    .vars
                    .iter()
                    .rposition(|holds| *holds == Holds::Trail)
                    .map_or(0, |last| last + 1)
            ],
            choices: vec![Vec::new(); frame.vars.len()],
            holds: frame.vars.clone(),
            memos: vec![Vec::new(); frame.memos],
            fitting: Fitting::new(frame.has_clue_tables),
        }
    }

    pub fn trail(&self, var: Var) -> &Trail {
        &self.trails[var.0]
    }

    /// The words of a register that holds an element or a set.
    pub fn copy_out(&self, var: Var, words: &mut [u64]) {
        match &self.sets[var.0][..] {
            [] => words[0] = self.elements[var.0].into(),
            set => words[..set.len()].copy_from_slice(set),
        }
    }

    /// Fills such a register from the start of `words`, and returns the rest.
    pub fn copy_in<'w>(&mut self, var: Var, words: &'w [u64]) -> &'w [u64] {
        let set = &mut self.sets[var.0];
        if set.is_empty() {
            self.elements[var.0] = words[0] as Element;
        }
        let width = set.len();
        set.copy_from_slice(&words[..width]);
        &words[width.max(1)..]
    }

    pub fn value(&self, var: Var, holds: Holds) -> Value {
        match holds {
            Holds::Element(_) => Value::Element(self.elements[var.0]),
            Holds::Set(..) | Holds::Instance(_) => {
                Value::Set(BitSet::from_words(&self.sets[var.0]).iter().collect())
            }
            Holds::Step(_) => Value::Step(self.elements[var.0] as usize),
            Holds::Trail | Holds::Size | Holds::Table(_) => Value::Nothing,
        }
    }

    #[inline]
    pub(super) fn position(&self, step: &StepRef) -> usize {
        let position = match step.at {
            At::First => self.trail(step.trail).len().min(1),
            At::Last => self.trail(step.trail).len(),
            At::Var(var) => self.elements[var.0] as usize,
        };
        position.saturating_sub(step.back)
    }

    #[inline]
    pub(super) fn step_words(&self, step: &StepRef) -> &[u64] {
        self.trail(step.trail).words(self.position(step))
    }

    /// The words of a set, perhaps followed by others.
    #[inline]
    pub(super) fn set_words(&self, set: &SetRef) -> &[u64] {
        match set {
            SetRef::Var(var) => &self.sets[var.0],
            SetRef::Field(step, field) => &self.step_words(step)[field.offset..],
        }
    }
}
