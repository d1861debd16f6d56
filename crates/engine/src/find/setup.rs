//! Turns a puzzle as written into a propagated state.

use super::Engine;
use crate::plan::Rewrite;
use crate::singles::{Frame, PackedBoard};
use sudolog_language::board::{BitSet, Board, Contradiction, Label, Mark, Sort, State};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setup {
    pub givens: Vec<Label>,
    /// Values that are not givens.
    pub placed: Vec<Label>,
    pub eliminated: Vec<Label>,
}

impl Setup {
    /// One that loads as this state.
    pub fn of(board: &Board, state: &State) -> Setup {
        let [candidates, values, givens] = Mark::ALL.map(|mark| state.marked(mark));
        let eliminated = BitSet::full(board.size(Sort::Label)).without(candidates).iter().collect();
        Setup {
            givens: givens.iter().collect(),
            placed: values.without(givens).iter().collect(),
            eliminated,
        }
    }

    pub fn mapped(&self, image: impl Fn(Label) -> Label) -> Setup {
        let all = |labels: &[Label]| labels.iter().map(|&label| image(label)).collect();
        Setup {
            givens: all(&self.givens),
            placed: all(&self.placed),
            eliminated: all(&self.eliminated),
        }
    }
}

impl Engine<'_> {
    /// Builds it if need be, which costs as much as loading some dozens of puzzles without it.
    pub(crate) fn packed_board(&self) -> Option<&PackedBoard> {
        let is_wanted = self.rewrites.has(Rewrite::PackedBoard) && !self.has_clues();
        let build = || PackedBoard::new(self.board(), &self.propagation);
        if is_wanted { self.packed_board.get_or_init(build).as_ref() } else { None }
    }

    /// The state after the leading singles, and whether there was one. `None` if that is better
    /// left to [`Engine::load`] and [`Engine::close_singles`], as a contradiction is.
    pub fn load_with_singles(&self, setup: &Setup) -> Option<(State, bool)> {
        let packed = self.packed_board()?;
        self.load_packed(packed, setup, self.leading_singles().guards(packed))
    }

    fn load_packed(
        &self,
        packed: &PackedBoard,
        setup: &Setup,
        guards: &Frame,
    ) -> Option<(State, bool)> {
        if !setup.eliminated.is_empty() {
            return None;
        }
        let (mut state, has_singles) =
            packed.load(self.board(), [&setup.givens, &setup.placed], guards)?;
        setup.givens.iter().for_each(|&given| state.set_given(given));
        Some((state, has_singles))
    }

    /// The state with all its values, even those that clash, so that it can be drawn.
    pub fn load_regardless(&self, setup: &Setup) -> State {
        let (board, mut state) = (self.board(), self.blank.clone());
        let values = || setup.givens.iter().chain(&setup.placed).copied();
        values().for_each(|value| state.set_value(board, value));
        setup.givens.iter().for_each(|&given| state.set_given(given));
        let excluded = values().flat_map(|value| self.propagation.row(value));
        for &label in excluded.chain(&setup.eliminated) {
            if !state.is(Mark::Value, label) {
                let _ = state.eliminate(board, label);
            }
        }
        state
    }

    /// After a contradiction, the state is as far as loading got.
    pub fn load(&self, setup: &Setup) -> (State, Result<(), Contradiction>) {
        if let Some(Some(packed)) = self.packed_board.get()
            && let Some((state, _)) = self.load_packed(packed, setup, &Frame::EMPTY)
        {
            return (state, Ok(()));
        }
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
