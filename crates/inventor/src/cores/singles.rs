//! Supposes a conclusion wrong, and takes the singles that follow until slots run empty.
//!
//! Each single remembers the slots that it rests on. Those that rest on the fewest are taken first,
//! as in Dijkstra's search for shortest paths.

use super::{Conclusion, Core, Crowd, Stuck};
use std::collections::BTreeSet;
use std::rc::Rc;
use sudolog_language::board::{Label, Slot, Sort};

/// Stands for the guardians of a crowd among the slots.
const GUARDIANS: Slot = Slot::MAX;
/// For one conclusion.
const MAX_CORES: usize = 6;

/// In ascending order.
type Slots = Rc<[Slot]>;

struct Search<'s> {
    stuck: &'s Stuck<'s>,
    guardians: &'s [Label],
    /// By label: what shows it false.
    denials: Vec<Option<Slots>>,
    /// The singles to take, and the slots that are empty, each after the size of its reason.
    singles: BTreeSet<(usize, Label, Slots)>,
    ends: BTreeSet<(usize, Slots)>,
}

impl Search<'_> {
    fn deny(&mut self, mut labels: Vec<Label>, reason: &Slots) {
        labels.retain(|&label| self.denials[label as usize].is_none());
        let mut touched = BTreeSet::new();
        for &label in &labels {
            self.denials[label as usize] = Some(reason.clone());
            touched.extend(self.stuck.board.slots_of(label));
            touched.extend(self.guardians.contains(&label).then_some(GUARDIANS));
        }
        touched.into_iter().for_each(|slot| self.inspect(slot));
    }

    fn inspect(&mut self, slot: Slot) {
        let labels: Vec<Label> = match slot {
            GUARDIANS => self.guardians.to_vec(),
            _ => self.stuck.candidates(slot).collect(),
        };
        let denial = |label: &Label| self.denials[*label as usize].as_deref();
        let mut left = labels.iter().filter(|label| denial(label).is_none());
        let (single, None) = (left.next(), left.next()) else { return };
        let reason: BTreeSet<&Slot> =
            labels.iter().filter_map(denial).flatten().chain([&slot]).collect();
        let reason: Slots = reason.into_iter().copied().collect();
        match single {
            Some(&single) => self.singles.insert((reason.len(), single, reason)),
            None => self.ends.insert((reason.len(), reason)),
        };
    }
}

impl Stuck<'_> {
    /// The smallest cores that are found, and those with one slot more. With a crowd, they use it.
    pub(super) fn by_singles(
        &self,
        conclusion: Conclusion,
        crowd: Option<&Crowd>,
        most: usize,
    ) -> Vec<Core> {
        let (guardians, denials) = (
            crowd.map_or(&[][..], |own| &own.guardians),
            vec![None; self.board.size(Sort::Label) as usize],
        );
        let mut search = Search {
            stuck: self,
            guardians,
            denials,
            singles: BTreeSet::new(),
            ends: BTreeSet::new(),
        };
        let bound =
            |search: &Search| search.ends.first().map_or(most, |(size, _)| most.min(size + 1));
        search.deny(self.denied_by(conclusion), &Slots::from([]));
        while let Some((size, single, reason)) = search.singles.pop_first()
            && size < bound(&search)
        {
            search.deny(self.rivals(single).collect(), &reason);
        }
        let bound = bound(&search);
        let ends = search.ends.iter().filter(|(size, slots)| {
            *size <= bound && slots.contains(&GUARDIANS) == crowd.is_some()
        });
        let core = |(_, slots): &(usize, Slots)| Core {
            conclusion,
            slots: slots.iter().copied().filter(|&slot| slot != GUARDIANS).collect(),
            crowd: crowd.cloned(),
        };
        ends.take(MAX_CORES).map(core).collect()
    }
}
