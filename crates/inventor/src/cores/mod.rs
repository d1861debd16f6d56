//! An *unsatisfiable core* is a set of slots whose candidates cannot fill them all, once a
//! conclusion is supposed wrong. There are three searches for small ones.
//!
//! | Search | Finds | Is |
//! |---|---|---|
//! | `singles` | cores that singles refute, of any size | quick, and near the least size |
//! | `exact` | every core of a given size | slow beyond four slots |
//! | `crowds` | cells that cannot live on a few numbers, which make a lemma | for where the others fail |

mod crowds;
mod exact;
mod singles;

pub use crowds::Crowd;

use sudolog_language::board::{BitSet, Board, Label, Mark, Relation, Slot, State};
use sudolog_language::logic::Fuel;

/// Whether it asserts, and its label.
pub type Conclusion = (bool, Label);

const MAX_EXACT: usize = 4;
const MAX_EXACT_FOR_ONE: usize = 6;
/// A rule with more slots takes too long to match.
const MAX_SLOTS: usize = 8;

/// A state in which a theory sticks.
pub struct Stuck<'s> {
    pub board: &'s Board,
    pub state: &'s State,
    /// The true labels of its one solution.
    pub solution: &'s BitSet,
}

#[derive(Clone)]
pub struct Core {
    pub conclusion: Conclusion,
    pub slots: Vec<Slot>,
    /// Its guardians serve as one more slot.
    pub crowd: Option<Crowd>,
}

impl Core {
    /// How hard it is to take in. The cells of a lemma are all alike, so each counts for less.
    pub fn weight(&self) -> usize {
        3 * self.slots.len() + self.crowd.as_ref().map_or(0, |crowd| crowd.cells.len())
    }
}

impl Stuck<'_> {
    /// Each true elimination that is still to be made.
    pub fn eliminations(&self) -> Vec<Conclusion> {
        self.state.open().without(self.solution).iter().map(|label| (false, label)).collect()
    }

    /// The cores that singles refute, with at most so many slots.
    pub fn quick_cores(&self, wanted: &[Conclusion], most: usize) -> Vec<Core> {
        wanted.iter().flat_map(|&conclusion| self.by_singles(conclusion, None, most)).collect()
    }

    /// By all the searches, the lightest first. Each of the slow ones gets as much fuel as is left.
    pub fn cores(&self, wanted: &[Conclusion], fuel: &Fuel) -> Vec<Core> {
        let mut cores = self.quick_cores(wanted, MAX_SLOTS);
        let least = cores.iter().map(|core| core.slots.len()).min().unwrap_or(usize::MAX);
        // At the same size, another core may read better. From four slots on, that is too slow.
        let smaller = if least < MAX_EXACT { least } else { least - 1 };
        let largest = smaller.min(if wanted.len() == 1 { MAX_EXACT_FOR_ONE } else { MAX_EXACT });
        let own = &fuel.sibling(fuel.left());
        let exact =
            (1..=largest).map(|size| self.of_size(wanted, size, own)).find(|own| !own.is_empty());
        if exact.as_ref().map_or(least, |own| own[0].slots.len()) > MAX_EXACT {
            cores.extend(self.through_crowds(wanted, &fuel.sibling(fuel.left())));
        }
        cores.extend(exact.into_iter().flatten());
        cores.sort_by_key(Core::weight);
        cores
    }

    pub(crate) fn candidates(&self, slot: Slot) -> impl Iterator<Item = Label> + Clone {
        let members = self.board.members(slot).iter().copied();
        members.filter(|&label| self.state.is(Mark::Candidate, label))
    }

    fn rivals(&self, label: Label) -> impl Iterator<Item = Label> {
        let linked = self.board.rights(Relation::Linked).row(label).iter().copied();
        linked.filter(|&other| self.state.is_open(other))
    }

    /// What is false at once if the conclusion is wrong.
    fn denied_by(&self, (asserts, label): Conclusion) -> Vec<Label> {
        if asserts { vec![label] } else { self.rivals(label).collect() }
    }
}
