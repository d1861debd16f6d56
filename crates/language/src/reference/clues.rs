//! Whether a label fits a clue, and which absences keep it from fitting.

use super::Reference;
use crate::board::{Element, Label, Mark, Marks, Part, Scratch, ones};

fn both(a: &[u32], b: &[u32]) -> Vec<u32> {
    a.iter().zip(b).map(|(a, b)| a & b).collect()
}

impl<'a, S: Marks> Reference<'a, S> {
    /// One of the label's [demands](crate::board::Board::demands) that the candidates cannot meet.
    pub(super) fn misfit(&self, label: Label, clue: Element) -> Option<(&'a Part, Vec<u32>)> {
        self.board.demands(label, clue).into_iter().find(|(part, allowed)| {
            let candidates = self.board.marked_in(part, Mark::Candidate, self.state);
            !part.diagram.allows(&both(allowed, &candidates), &mut Scratch::default())
        })
    }

    /// Eliminated labels that are enough to keep it from fitting. None of them can be spared.
    pub(super) fn absences_for_misfit(&self, label: Label, clue: Element) -> Vec<Label> {
        let Some((part, allowed)) = self.misfit(label, clue) else { return Vec::new() };
        let mut numbers = both(&allowed, &self.board.marked_in(part, Mark::Candidate, self.state));
        let (side, mut needed) = (self.board.layout.geometry.numbers(), Vec::new());
        let scratch = &mut Scratch::default();
        for (position, cell) in part.cells.iter().enumerate() {
            for number in ones((allowed[position] & !numbers[position]).into()) {
                numbers[position] ^= 1 << number;
                if part.diagram.allows(&numbers, scratch) {
                    numbers[position] ^= 1 << number;
                    needed.push(cell * side + number);
                }
            }
        }
        needed
    }
}
