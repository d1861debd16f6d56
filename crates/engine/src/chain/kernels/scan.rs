//! Lists the steps that one clause of a walk allows after a partial chain. The ordered search and
//! the lower bound are both built on this.
//!
//! A scan has two passes. The first goes over whole words, and keeps the slots that can be entered
//! and have few enough survivors. The second visits only those slots, and checks the demands on `l`
//! and `r`.
//!
//! In the kernels' example, after the target D1 and the step A2, a whip may enter by A1, B2 or C2.
//! The first pass keeps A, B and C, since each has one survivor. The second drops A, because its
//! survivor A2 is an earlier `r`. That leaves two [`Choice`]s: `B{2 3}` and `C{2 3}`.

use crate::chain::walk::{RelatedLabels, WalkClause};
use crate::exec::Machine;
use crate::packed::{Packing, less_one, occupied};
use crate::plan::Var;
use sudolog_language::board::{Element, Slot, ones};

const NO_RIGHT: u32 = u32::MAX;

/// A step or an end whose left candidate is still to be picked.
#[derive(Clone, Copy)]
pub struct Choice {
    /// The index of `r`, or `NO_RIGHT`.
    pub right: u32,
    /// The position of the slot's guard.
    pub guard: u32,
    /// The labels that can be `l`, as bits of the guard's word.
    pub lefts: u64,
    /// The position of its clause in [`Walk::clauses_at`](crate::chain::walk::Walk::clauses_at).
    pub clause: usize,
}

/// A step or an end, with `l` and `r` as indices.
#[derive(Clone, Copy)]
pub struct PackedStep {
    pub slot: Slot,
    pub left: usize,
    pub right: Option<usize>,
}

/// All that a clause needs to know of the steps before it.
#[derive(Clone, Copy)]
pub struct PartialChain<'a> {
    pub packing: &'a Packing,
    pub target: usize,
    /// By relation: the labels related to any earlier `r`.
    pub folds: &'a [u64],
    pub previous: Previous<'a>,
}

#[derive(Clone, Copy)]
pub enum Previous<'a> {
    /// The index of the previous `r`.
    Exactly(usize),
    /// For the lower bound, which follows many chains at once. By relation: the labels related to
    /// any `r` that may be the previous one. What an earlier step forbids is then ignored, since
    /// that step need not be part of the same chain.
    AnyOf(&'a [u64]),
}

/// A [`RelatedLabels`] as three packed sets, whose union it is.
#[derive(Clone, Copy)]
struct Rows<'a>([&'a [u64]; 3]);

impl Rows<'_> {
    #[inline(always)]
    fn word(self, w: usize) -> u64 {
        self.0[0][w] | self.0[1][w] | self.0[2][w]
    }
}

impl<'a> PartialChain<'a> {
    #[inline(always)]
    fn rows<const W: usize>(self, labels: RelatedLabels) -> Rows<'a> {
        let width = self.packing.width::<W>();
        let previous = match self.previous {
            Previous::Exactly(index) => self.packing.row::<W>(labels.previous, index),
            Previous::AnyOf(sets) => &sets[labels.previous * width..][..width],
        };
        Rows([
            self.packing.row::<W>(labels.target, self.target),
            previous,
            &self.folds[labels.earlier * width..][..width],
        ])
    }

    /// One word of a set that the clause forbids.
    #[inline(always)]
    fn forbidden<const W: usize>(self, labels: RelatedLabels, w: usize) -> u64 {
        match self.previous {
            _ if labels == RelatedLabels::default() => 0,
            Previous::Exactly(_) => self.rows::<W>(labels).word(w),
            Previous::AnyOf(_) => self.packing.row::<W>(labels.target, self.target)[w],
        }
    }

    /// Adds the choices of the clause at this position. A slot whose guard is in `taken` is skipped
    /// for as long as it has a survivor.
    #[inline(always)]
    pub fn scan<const W: usize>(
        self,
        clause: &WalkClause,
        position: usize,
        taken: &[u64],
        choices: &mut Vec<Choice>,
    ) {
        let (packing, width) = (self.packing, self.packing.width::<W>());
        let (open, bit_fields) = (&packing.open[..width], &packing.bit_fields[..width]);
        let (entry, ruled_out) = (self.rows::<W>(clause.entry), self.rows::<W>(clause.ruled_out));
        let (slots, taken) = (packing.slot_set::<W>(clause.slots).guards, &taken[..width]);
        let grouping = if clause.grouped.is_some() {
            &packing.grouping[..width]
        } else {
            packing.nothing::<W>()
        };
        // All ones if `r`, or `l`, is not allowed to survive. With masks in place of branches, the
        // first pass can be done in vectors.
        let [no_right, no_left] = [clause.has_right(), clause.left_may_survive]
            .map(|may_survive| u64::from(!may_survive).wrapping_neg());
        for first in (0..width).step_by(32) {
            let (mut kept, mut words_kept) = ([0; 32], 0u64);
            for w in first..width.min(first + 32) {
                let survivors = open[w] & !ruled_out.word(w);
                // Take out one survivor for each that is allowed. Any that remain are too many,
                // unless they may lie in one group.
                let excess = less_one(survivors, bit_fields[w]) | survivors & no_right;
                let excess = less_one(excess, bit_fields[w]) | excess & no_left;
                let skipped = occupied(excess, bit_fields[w]) & !grouping[w]
                    | taken[w] & occupied(survivors, bit_fields[w]);
                kept[w - first] =
                    slots[w] & occupied(open[w] & entry.word(w), bit_fields[w]) & !skipped;
                words_kept |= u64::from(kept[w - first] != 0) << (w - first);
            }
            for at in ones(words_kept) {
                let w = first + at as usize;
                let entries = open[w] & entry.word(w) & !self.forbidden::<W>(clause.not_left, w);
                let survivors = open[w] & !ruled_out.word(w);
                let only = clause.only_right.map_or(u64::MAX, |only| self.rows::<W>(only).word(w));
                let rights = open[w] & only & !self.forbidden::<W>(clause.not_right, w);
                for guard in ones(kept[at as usize % 32]).map(|bit| w as u32 * 64 + bit) {
                    let bit_field = packing.spots[guard as usize].bit_field;
                    let (entries, survivors) = (entries & bit_field, survivors & bit_field);
                    let mut offer = |right, lefts| {
                        if lefts != 0 {
                            choices.push(Choice { right, guard, lefts, clause: position });
                        }
                    };
                    if !clause.has_right() {
                        offer(NO_RIGHT, possible_lefts(clause, entries, survivors));
                    } else if clause.grouped.is_none() {
                        for right in ones(rights & bit_field).map(|bit| 1 << bit) {
                            let entries =
                                if clause.left_is_not_right { entries & !right } else { entries };
                            let lefts = possible_lefts(clause, entries, survivors & !right);
                            offer(packing.index_at(w, right) as u32, lefts);
                        }
                    } else if survivors.is_power_of_two() {
                        offer(packing.index_at(w, survivors) as u32, entries);
                    } else if survivors != 0 {
                        for group in &packing.groups[guard as usize] {
                            if survivors & !group.bits == 0 {
                                offer(group.index, entries);
                            }
                        }
                    }
                }
            }
        }
    }
}

/// The entries of a slot that can be `l`, given its survivors other than `r`. There must be none of
/// those, or else just `l` itself.
#[inline(always)]
fn possible_lefts(clause: &WalkClause, entries: u64, others: u64) -> u64 {
    if others == 0 {
        entries
    } else if clause.left_may_survive && others.is_power_of_two() {
        entries & others
    } else {
        0
    }
}

impl Choice {
    /// The step that it makes with each of its possible left candidates.
    #[inline]
    pub fn steps(self, packing: &Packing) -> impl Iterator<Item = PackedStep> {
        let (slot, word) = (packing.spots[self.guard as usize].owner, self.guard as usize / 64);
        let right = (self.right != NO_RIGHT).then_some(self.right as usize);
        ones(self.lefts).map(move |bit| PackedStep {
            slot,
            left: packing.index_at(word, 1 << bit),
            right,
        })
    }
}

impl PackedStep {
    /// `v`, `l` and `r` as the board numbers them.
    #[inline]
    pub fn elements(self, packing: &Packing) -> [Element; 3] {
        let right = self.right.map_or(0, |right| packing.element_of[right]);
        [self.slot, packing.element_of[self.left], right]
    }

    #[inline]
    pub fn write(self, clause: &WalkClause, packing: &Packing, machine: &mut Machine, trail: Var) {
        let words = machine.memory.trails[trail.0].push(clause.number);
        for ((_, field), element) in clause.fields.iter().zip(self.elements(packing)) {
            words[field.offset] = element.into();
        }
        for (field, term) in &clause.derived {
            let value = machine.term(term);
            machine.memory.trails[trail.0].last_mut()[field.offset] = value.into();
        }
    }
}
