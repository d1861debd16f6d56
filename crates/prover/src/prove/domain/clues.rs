//! Clues on the whole board: a gate for each node of a diagram says whether a path goes on from it.

use super::WholeBoard;
use crate::prove::circuit::{Bit, Circuit};
use std::collections::HashMap;
use sudolog_language::board::{Board, Element, Label, Mark, Part, ones};

struct Paths<'p, 'f> {
    circuit: &'p mut Circuit<'f>,
    part: &'p Part,
    side: u32,
    /// Whether a path may use a number in a layer, given the layer and the label.
    usable: &'p dyn Fn(usize, Label) -> Bit,
    known: HashMap<u32, Bit>,
}

impl Paths<'_, '_> {
    fn go_on_from(&mut self, node: u32, layer: usize) -> Bit {
        if let Some(&known) = self.known.get(&node) {
            return known;
        } else if !self.circuit.can_grow() {
            return Bit::TRUE;
        }
        let (first, mut ways) = (self.part.cells[layer] * self.side, Vec::new());
        for edge in self.part.diagram.edges(node) {
            let usable =
                ones(edge.numbers.into()).map(|number| (self.usable)(layer, first + number));
            let is_usable = self.circuit.or(usable);
            if is_usable != Bit::FALSE {
                ways.push((is_usable, self.go_on_from(edge.to, layer + 1)));
            }
        }
        let goes_on = self.circuit.any_pair(ways);
        self.known.insert(node, goes_on);
        goes_on
    }
}

/// Whether some combination of the part has only usable labels.
pub fn is_met(
    circuit: &mut Circuit,
    board: &Board,
    part: &Part,
    usable: &dyn Fn(usize, Label) -> Bit,
) -> Bit {
    let (side, known) = (board.layout.geometry.numbers(), [(0, Bit::TRUE)].into());
    Paths { circuit, part, side, usable, known }.go_on_from(part.diagram.root(), 0)
}

impl WholeBoard<'_> {
    pub(super) fn label_fits(&mut self, label: Label, clue: Element) -> Bit {
        let (board, candidates) = (self.real, &self.marks[Mark::Candidate as usize]);
        let side = board.layout.geometry.numbers();
        let demand = |(part, allowed): (&Part, Vec<u32>)| {
            let usable = |layer: usize, own: Label| match allowed[layer] >> (own % side) & 1 {
                0 => Bit::FALSE,
                _ => candidates[own as usize],
            };
            is_met(&mut self.circuit, board, part, &usable)
        };
        let demands: Vec<Bit> = board.demands(label, clue).into_iter().map(demand).collect();
        self.circuit.and(demands)
    }
}
