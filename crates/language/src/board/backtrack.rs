//! Takes a state back to where it was before a guess.
//!
//! A copy of the state for each pending guess would take memory quadratic in the size of a map.
//! This keeps one copy of the marks, and a list of the labels that each guess has changed.

use super::{BitSet, Board, Label, Mark, State};

/// The state may only lose candidates and gain values between the calls.
pub struct Backtrack {
    /// The candidates and the values at the latest checkpoint.
    marks: [BitSet; 2],
    /// The labels whose mark has changed up to then, oldest first.
    changes: Vec<(Mark, Label)>,
}

#[derive(Clone, Copy)]
pub struct Checkpoint(usize);

const MARKS: [Mark; 2] = [Mark::Candidate, Mark::Value];

impl Backtrack {
    pub fn new(state: &State) -> Backtrack {
        Backtrack { marks: MARKS.map(|mark| state.marked(mark).clone()), changes: Vec::new() }
    }

    pub fn checkpoint(&mut self, state: &State) -> Checkpoint {
        for (mark, known) in MARKS.into_iter().zip(&mut self.marks) {
            let now = state.marked(mark);
            self.changes.extend(known.differences(now).map(|label| (mark, label)));
            known.copy_from(now);
        }
        Checkpoint(self.changes.len())
    }

    /// Later checkpoints are void from then on.
    pub fn rewind(&mut self, board: &Board, state: &mut State, to: Checkpoint) {
        self.checkpoint(state);
        for (mark, label) in self.changes.drain(to.0..) {
            state.take_back(board, mark, label);
            self.marks[mark as usize].set(label, mark == Mark::Candidate);
        }
    }
}
