//! Keeps one solution of the state, whose labels a sound walk cannot eliminate.
//!
//! Any solution will do, so the puzzle need not have just one. It serves for as long as all its
//! labels are candidates, which under sound rules is the whole path.

use crate::packed::{Packing, RelationId};
use crate::singles::solutions;
use sudolog_language::board::{BitSet, Label, Mark, State};

/// The states within a trial seldom have a solution. So after this many failures in a row, only one
/// state in every `RETRY_EVERY` is searched.
const PATIENCE: u32 = 4;
const RETRY_EVERY: u32 = 16;

#[derive(Default)]
pub struct KnownSolution {
    /// Of the state that was last looked at; 0 if there was none.
    revision: u64,
    is_found: bool,
    /// The true labels if one is found; otherwise the candidates among which none was found.
    labels: BitSet,
    /// How many states in a row have gone without one.
    failures: u32,
}

impl KnownSolution {
    /// Whether a solution of the state is known, and has this label.
    #[inline]
    pub fn contains(
        &mut self,
        packing: &Packing,
        links: RelationId,
        state: &State,
        label: Label,
    ) -> bool {
        if self.revision != state.revision() {
            self.update(packing, links, state);
        }
        self.is_found && self.labels.contains(label)
    }

    fn update(&mut self, packing: &Packing, links: RelationId, state: &State) {
        let candidates = state.marked(Mark::Candidate);
        let still_holds = if self.is_found {
            self.labels.is_subset(candidates)
        } else {
            self.revision != 0 && candidates.is_subset(&self.labels)
        };
        self.revision = state.revision();
        if still_holds {
            return;
        }
        let mut found = None;
        if self.failures < PATIENCE || self.failures.is_multiple_of(RETRY_EVERY) {
            found = solutions(packing, links, 1).and_then(|mut all| all.pop());
        }
        self.is_found = found.is_some();
        self.failures = if self.is_found { 0 } else { self.failures.wrapping_add(1) };
        self.labels = found.unwrap_or_else(|| candidates.clone());
        self.labels.add_all(state.marked(Mark::Value));
    }
}
