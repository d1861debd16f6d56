//! The *window* of a chain: the fields of its last few steps that later clauses can still read.
//!
//! A clause that says `previous.r` and `previous.previous.r` has a window of two `r`s. If it reads
//! nothing else of the steps before it, two partial chains with the same window have the same
//! future, however they got there.

use crate::exec::Trail;
use crate::plan::{At, Atom, Field, Prop, SetRef, StepRef, Term, Var};
use sudolog_language::board::Board;

/// How much of a trail a formula reads. Each case includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Recall {
    Nothing,
    /// Only steps that `previous` reaches.
    Recent,
    Any,
}

/// One word of a window: a word of the step so many places before the last. Without an offset, it
/// is the number of that step's clause.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    back: usize,
    offset: Option<usize>,
}

#[derive(Default)]
pub struct Window {
    /// In order. Whatever is kept of a step is also kept of the steps after it.
    places: Vec<Place>,
}

/// Visits each reading of a step of this trail: of one of its fields, or else of its clause.
pub fn for_each_read(prop: &Prop, trail: Var, visit: &mut impl FnMut(StepRef, Option<Field>)) {
    prop.any_atom(&mut |atom| {
        let mut leaves = Vec::new();
        atom.terms().for_each(|term| term.collect_leaves(&mut leaves));
        let fields = leaves.into_iter().filter_map(|leaf| match leaf {
            Term::Field(step, field) => Some((step, Some(field))),
            _ => None,
        });
        let whole = match *atom {
            Atom::Member(_, SetRef::Field(step, field)) => vec![(step, Some(field))],
            Atom::MadeBy(step, _) => vec![(step, None)],
            // Whether two steps are the same depends on how far away the start is.
            Atom::SameStep(a, b) => {
                [a, b].map(|step| (StepRef { at: At::First, ..step }, None)).into()
            }
            _ => Vec::new(),
        };
        let reads = fields.chain(whole).filter(|(step, _)| step.trail == trail);
        reads.for_each(|(step, field)| visit(step, field));
        false
    });
}

pub fn recall(prop: &Prop, trail: Var) -> Recall {
    let mut recall = Recall::Nothing;
    for_each_read(prop, trail, &mut |step, _| {
        recall = recall.max(if step.at == At::Last { Recall::Recent } else { Recall::Any })
    });
    recall
}

impl Window {
    /// Adds what a formula reads through `previous`, if it is tested `ahead` steps from now.
    pub fn include(&mut self, prop: &Prop, trail: Var, ahead: usize, board: &Board) {
        for_each_read(prop, trail, &mut |step, field| {
            let width = |own: Field| if own.is_set { board.size(own.sort).div_ceil(64) } else { 1 };
            let words =
                |own: Field| (own.offset..own.offset + width(own) as usize).map(Some).collect();
            for offset in field.map_or(vec![None], words) {
                self.places.extend((0..step.back + 1 - ahead).map(|back| Place { back, offset }));
            }
        });
        self.places.sort_unstable();
        self.places.dedup();
    }

    pub fn has_one_step(&self) -> bool {
        self.places.iter().all(|place| place.back == 0)
    }

    /// Appends the words of a trail's window.
    #[inline]
    pub fn read(&self, trail: &Trail, words: &mut Vec<u64>) {
        words.extend(self.places.iter().map(|&Place { back, offset }| {
            let position = trail.len().saturating_sub(back);
            offset.map_or(trail.clause(position).into(), |offset| trail.words(position)[offset])
        }));
    }

    /// Appends the words of the window that follows `before` when a step is taken.
    #[inline]
    pub fn shift(&self, before: &[u64], clause: u8, step: &[u64], words: &mut Vec<u64>) {
        words.extend(self.places.iter().map(|&Place { back, offset }| match back.checked_sub(1) {
            None => offset.map_or(clause.into(), |offset| step[offset]),
            Some(back) => before[self.places.partition_point(|&own| own < Place { back, offset })],
        }));
    }

    /// Replaces the steps of a trail by some that have this window.
    #[inline]
    pub fn write(&self, words: &[u64], trail: &mut Trail) {
        trail.truncate(0);
        let mut end = self.places.len();
        for places in self.places.chunk_by(|a, b| a.back == b.back).rev() {
            let words = &words[end - places.len()..end];
            let step = trail.push(if places[0].offset.is_none() { words[0] as u8 } else { 0 });
            for (place, &word) in places.iter().zip(words) {
                place.offset.into_iter().for_each(|offset| step[offset] = word);
            }
            end -= places.len();
        }
    }
}
