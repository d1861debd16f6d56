//! Prunes and steers a search for solutions.
//!
//! Without clues, that is singles and the slot with the fewest candidates. With clues, the cells of
//! a cage may have many candidates and yet be where every branch fails. So each dead end adds to the
//! weight of the slots that it involved, and the search takes the slot with the fewest candidates
//! for its weight (Boussemart, Hemery, Lecoutre and Sais, "Boosting systematic search by weighting
//! constraints").

use super::solutions::narrowest_slot;
use crate::find::Engine;
use crate::fitting::Fitting;
use crate::plan::Rewrite;
use sudolog_language::board::{BitSet, Contradiction, Mark, Slot, Sort, State, ones};

pub struct Guide<'g> {
    engine: &'g Engine<'g>,
    slots: BitSet,
    fitting: Fitting,
    /// By slot.
    weights: Vec<u64>,
}

impl<'g> Guide<'g> {
    pub fn new(engine: &'g Engine<'g>) -> Self {
        let (slots, parts) = (engine.board().size(Sort::Slot), &engine.board().layout.parts);
        let mut weights = vec![1; if parts.is_empty() { 0 } else { slots as usize }];
        parts.iter().flat_map(|part| &part.cells).for_each(|&cell| weights[cell as usize] += 1);
        let fitting = Fitting::new(engine.rewrites.has(Rewrite::ClueTables));
        Guide { engine, slots: BitSet::full(slots), fitting, weights }
    }

    /// Goes on from the outcome of a change. False at a dead end.
    pub fn close(&mut self, state: &mut State, outcome: Result<(), Contradiction>) -> bool {
        let (board, Err(end)) = (self.engine.board(), outcome.and_then(|()| self.prune(state)))
        else {
            return true;
        };
        match end {
            _ if self.weights.is_empty() => {}
            Contradiction::EmptySlot(slot) => self.weights[slot as usize] += 1,
            Contradiction::BrokenClue(part) => {
                let cells = &board.layout.parts[part as usize].cells;
                cells.iter().for_each(|&cell| self.weights[cell as usize] += 1);
            }
            _ => {}
        }
        false
    }

    /// A broken clue is given by the position of its part.
    fn prune(&mut self, state: &mut State) -> Result<(), Contradiction> {
        let (board, mut has_changed) = (self.engine.board(), true);
        let side = board.layout.geometry.numbers();
        while std::mem::take(&mut has_changed) {
            self.engine.close_singles(state, &self.slots)?;
            for (position, part) in board.layout.parts.iter().enumerate() {
                let known = self.fitting.of(board, state, position);
                if known.fitting[0] == 0 {
                    return Err(Contradiction::BrokenClue(position as u32));
                }
                for ((cell, candidates), fitting) in
                    part.cells.iter().zip(&known.candidates).zip(&known.fitting)
                {
                    for number in ones((candidates & !fitting).into()) {
                        state.eliminate(board, cell * side + number)?;
                        has_changed = true;
                    }
                }
            }
        }
        Ok(())
    }

    /// `None` if the state is solved.
    pub fn slot(&self, state: &State) -> Option<Slot> {
        if self.weights.is_empty() {
            return narrowest_slot(self.engine, state);
        }
        let open = (0..).zip(&self.weights).filter(|&(slot, _)| state.mask(Mark::Value, slot) == 0);
        let sized = open.map(|(slot, &weight)| {
            (slot, u64::from(state.mask(Mark::Candidate, slot).count_ones()), weight)
        });
        sized.min_by(|a, b| (a.1 * b.2).cmp(&(b.1 * a.2))).map(|best| best.0)
    }
}
