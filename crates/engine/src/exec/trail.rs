//! The steps of a chain while it is being searched.

use crate::plan::{FieldTable, START};
use sudolog_language::board::{BitSet, Board};
use sudolog_language::logic::{Chain, History, PastStep, Type, Value};

/// The start is at position 0, and the steps follow, each in `stride` words.
#[derive(Clone, Debug, Default)]
pub struct Trail {
    pub arguments: Vec<u64>,
    stride: usize,
    words: Vec<u64>,
    clauses: Vec<u8>,
}

impl Trail {
    /// Leaves only the start, with its words still to be filled.
    pub fn restart(&mut self, arguments: &[u64], stride: usize) {
        self.arguments.clear();
        self.arguments.extend_from_slice(arguments);
        self.stride = stride;
        self.words.clear();
        self.clauses.clear();
        self.push(START);
    }

    /// Adds a step, and returns its words for filling.
    #[inline]
    pub fn push(&mut self, clause: u8) -> &mut [u64] {
        self.clauses.push(clause);
        let start = self.words.len();
        self.words.resize(start + self.stride, 0);
        &mut self.words[start..]
    }

    /// Keeps so many steps.
    #[inline]
    pub fn truncate(&mut self, steps: usize) {
        self.clauses.truncate(steps + 1);
        self.words.truncate((steps + 1) * self.stride);
    }

    pub fn copy_from(&mut self, other: &Trail) {
        self.arguments.clone_from(&other.arguments);
        self.stride = other.stride;
        self.words.clone_from(&other.words);
        self.clauses.clone_from(&other.clauses);
    }

    /// The number of steps.
    #[inline]
    pub fn len(&self) -> usize {
        self.clauses.len() - 1
    }

    #[inline]
    pub fn clause(&self, position: usize) -> u8 {
        self.clauses[position]
    }

    #[inline]
    pub fn words(&self, position: usize) -> &[u64] {
        &self.words[position * self.stride..][..self.stride]
    }

    /// The words of the last step.
    pub fn last_mut(&mut self) -> &mut [u64] {
        let start = self.words.len() - self.stride;
        &mut self.words[start..]
    }

    pub fn history(&self, chain: &Chain, board: &Board) -> History {
        let read = |words: &mut &[u64], ty: Type| {
            let width =
                if let Type::Set(sort) = ty { board.size(sort).div_ceil(64) as usize } else { 1 };
            let (own, rest) = words.split_at(width);
            *words = rest;
            if let Type::Set(_) = ty {
                Value::Set(BitSet::from_words(own).iter().collect())
            } else {
                Value::Element(own[0] as u32)
            }
        };
        let table = FieldTable::new(chain, board);
        let step = |position| {
            let (clause, mut words) = (self.clause(position), self.words(position));
            let fields = chain.fields.iter().zip(&table.fields).map(|(field, place)| {
                let value = read(&mut words, field.ty);
                if place.filled_by >> clause & 1 == 1 { value } else { Value::Nothing }
            });
            PastStep {
                clause: (clause != START).then_some(clause.into()),
                fields: fields.collect(),
            }
        };
        let mut words = &self.arguments[..];
        History {
            arguments: chain
                .parameters
                .iter()
                .map(|parameter| read(&mut words, parameter.ty))
                .collect(),
            steps: (0..=self.len()).map(step).collect(),
        }
    }
}
