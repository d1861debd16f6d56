//! Finds every core of a given size, also those whose refutation needs cases.
//!
//! Take some slots, and one way to fill them. If the solution's labels could fill all other slots
//! beside that, no larger set would be a core. So a core must add a slot whose true label clashes
//! with the filling, and there are few of those.

use super::{Conclusion, Core, Stuck};
use sudolog_language::board::{Label, Relation, Slot};
use sudolog_language::logic::Fuel;

/// The fuel that one set of slots burns.
const SET: u64 = 10;

struct Search<'s> {
    stuck: &'s Stuck<'s>,
    fuel: &'s Fuel,
    conclusion: Conclusion,
    denied: Vec<Label>,
    chosen: Vec<Slot>,
    /// The chosen slots, and those whose cores have been listed already.
    barred: Vec<Slot>,
    found: Vec<Core>,
}

impl Search<'_> {
    /// Fills the chosen slots that the filling has not reached, with true labels if it can.
    fn fill(&self, filling: &mut Vec<Label>) -> bool {
        let Some(&slot) = self.chosen.get(filling.len()) else { return true };
        let (Stuck { board, solution, .. }, all) = (self.stuck, self.stuck.candidates(slot));
        let true_one = all.clone().filter(|&label| solution.contains(label));
        true_one.chain(all.filter(|&label| !solution.contains(label))).any(|label| {
            let clashes = |&other: &Label| board.rights(Relation::Linked).contains(label, other);
            if self.denied.contains(&label) || filling.iter().any(clashes) {
                return false;
            }
            filling.push(label);
            let is_filled = self.fill(filling);
            filling.truncate(filling.len() - usize::from(!is_filled));
            is_filled
        })
    }

    fn grow(&mut self, room: usize) {
        let (stuck, mut filling) = (self.stuck, Vec::new());
        if !self.fill(&mut filling) {
            let (conclusion, slots) = (self.conclusion, self.chosen.clone());
            return self.found.push(Core { conclusion, slots, crowd: None });
        } else if !self.fuel.burn(SET) || room == 0 {
            return;
        }
        let clashing =
            filling.into_iter().flat_map(|label| stuck.rivals(label)).chain(self.denied.clone());
        let lost = clashing.filter(|&label| stuck.solution.contains(label));
        let barred = self.barred.len();
        for &slot in lost.flat_map(|label| stuck.board.slots_of(label)) {
            if !self.barred.contains(&slot) {
                self.barred.push(slot);
                self.chosen.push(slot);
                self.grow(room - 1);
                self.chosen.pop();
            }
        }
        self.barred.truncate(barred);
    }
}

impl Stuck<'_> {
    pub(super) fn of_size(&self, wanted: &[Conclusion], size: usize, fuel: &Fuel) -> Vec<Core> {
        let for_one = |&conclusion: &Conclusion| {
            let ((chosen, barred, found), denied) =
                (Default::default(), self.denied_by(conclusion));
            let mut search =
                Search { stuck: self, fuel, conclusion, denied, chosen, barred, found };
            search.grow(size);
            search.found
        };
        wanted.iter().flat_map(for_one).collect()
    }
}
