//! Turns a puzzle as written into a propagated state.

use super::Engine;
use crate::board::{Contradiction, Label, State};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setup {
    pub givens: Vec<Label>,
    /// Values that are not givens.
    pub placed: Vec<Label>,
    pub eliminated: Vec<Label>,
}

impl Engine<'_> {
    /// After a contradiction, the state is as far as loading got.
    pub fn load(&self, setup: &Setup) -> (State, Result<(), Contradiction>) {
        let mut state = self.blank.clone();
        let values = || setup.givens.iter().chain(&setup.placed).copied();
        setup.givens.iter().for_each(|&given| state.set_given(given));
        let outcome =
            values().try_for_each(|value| self.assert(&mut state, value)).and_then(|()| {
                setup.eliminated.iter().try_for_each(|&label| state.eliminate(self.board(), label))
            });
        // Two values that clash explain more than the slot which they happened to empty first.
        let clash = || {
            let rival = |(index, second)| {
                values()
                    .take(index)
                    .find(|&first| self.propagation.contains(first, second))
                    .map(|first| (first, second))
            };
            values()
                .enumerate()
                .find_map(rival)
                .map(|(first, second)| Contradiction::Clash(first, second))
        };
        (state, outcome.map_err(|contradiction| clash().unwrap_or(contradiction)))
    }
}
