//! The board as the lanes see it: the labels that are in doubt, and the sets of them that exclude
//! each other.

use std::ops::Range;
use sudolog_language::board::{BitSet, Board, Label, Mark, Relation, Slot, Sort, State};

/// The cliques are listed anew after so many states in a row that leave a third of the labels unused.
const PATIENCE: u32 = 4;

/// Cliques of one size and kind, whose labels lie end to end.
pub struct Run {
    pub size: usize,
    /// Whether they are slots, which need a candidate. The others are links within no slot.
    pub are_slots: bool,
    pub have_singles: bool,
    /// Their stretch of [`Cliques::members`].
    pub members: Range<usize>,
}

#[derive(Default)]
pub struct Cliques {
    /// By index.
    pub labels: Vec<Label>,
    pub runs: Vec<Run>,
    /// The labels of all cliques, as indices.
    pub members: Vec<u32>,
    /// By the place of its first label there: the slot.
    pub slots: Vec<Slot>,
    /// They serve each state that has no other candidates than these, and has these values.
    candidates: BitSet,
    values: BitSet,
    single_slots: BitSet,
    sparse_states: u32,
    /// The board's links within no slot, once they are known.
    loose_links: Option<Vec<[Label; 2]>>,
}

impl Cliques {
    /// Makes them serve a state. The board must always be the same.
    pub fn update(&mut self, board: &Board, state: &State, single_slots: &BitSet) {
        let [candidates, values] = [Mark::Candidate, Mark::Value].map(|mark| state.marked(mark));
        let open = (candidates.len() - values.len()) as usize;
        let is_sparse = open * 3 < self.labels.len() * 2;
        self.sparse_states = if is_sparse { self.sparse_states + 1 } else { 0 };
        let may_keep = self.single_slots == *single_slots && self.sparse_states <= PATIENCE;
        if may_keep && candidates.is_subset(&self.candidates) && self.values.is_subset(values) {
            return;
        }
        // The trials of one state differ little from each other, so one list soon serves them all.
        self.candidates.add_all(candidates);
        self.values = self.values.without(&self.values.without(values));
        if !may_keep || (self.candidates.len() - self.values.len()) as usize * 2 > open * 3 {
            (self.candidates, self.values) = (candidates.clone(), values.clone());
            self.single_slots = single_slots.clone();
        }
        self.sparse_states = 0;
        self.list(board);
    }

    fn list(&mut self, board: &Board) {
        let in_doubt = self.candidates.without(&self.values);
        self.labels.clear();
        self.labels.extend(in_doubt.iter());
        // By slot: its size, and then the place of its next label.
        let mut places = vec![0; board.size(Sort::Slot) as usize];
        for &label in &self.labels {
            board.slots_of(label).iter().for_each(|&slot| places[slot as usize] += 1);
        }
        // Each size has a run for the slots with singles, and one for those without.
        let run_of = |slot, size: usize| 2 * size + usize::from(self.single_slots.contains(slot));
        let mut lengths = vec![0; 2 * places.iter().max().unwrap_or(&0) + 2];
        (0..).zip(&places).for_each(|(slot, &size)| lengths[run_of(slot, size)] += size);
        self.runs.clear();
        let mut end = 0;
        for (at, next) in lengths.iter_mut().enumerate().filter(|(_, length)| **length > 0) {
            let members = end..end + *next;
            (*next, end) = (members.start, members.end);
            self.runs.push(Run {
                size: at / 2,
                are_slots: true,
                have_singles: at % 2 == 1,
                members,
            });
        }
        self.slots.resize(end, 0);
        for (slot, place) in (0..).zip(&mut places).filter(|(_, size)| **size > 0) {
            let next = &mut lengths[run_of(slot, *place)];
            *place = std::mem::replace(next, *next + *place);
            self.slots[*place] = slot;
        }
        self.members.resize(end, 0);
        for (index, &label) in (0..).zip(&self.labels) {
            for &slot in board.slots_of(label) {
                self.members[places[slot as usize]] = index;
                places[slot as usize] += 1;
            }
        }
        let links = self.loose_links.get_or_insert_with(|| loose_links(board));
        let index = |label| self.labels.partition_point(|&other| other < label) as u32;
        for link in links.iter().filter(|link| link.iter().all(|&label| in_doubt.contains(label))) {
            self.members.extend(link.map(index));
        }
        let members = end..self.members.len();
        self.runs.push(Run { size: 2, are_slots: false, have_singles: false, members });
    }
}

fn loose_links(board: &Board) -> Vec<[Label; 2]> {
    let (labels, mut links) = (board.size(Sort::Label), Vec::new());
    // By label: the last one that was found to share a slot with it.
    let mut mate = vec![Label::MAX; labels as usize];
    for label in 0..labels {
        for &slot in board.slots_of(label) {
            board.members(slot).iter().for_each(|&other| mate[other as usize] = label);
        }
        let linked = board.rights(Relation::Linked).row(label).iter();
        let loose = linked.filter(|&&other| other > label && mate[other as usize] != label);
        links.extend(loose.map(|&other| [label, other]));
    }
    links
}
