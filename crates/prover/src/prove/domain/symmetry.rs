//! No rule names a number, a row or a column, and these can be permuted. So if there is a
//! counter-example, there is one whose variables use them in order: the lowest unused one first,
//! within the lowest unused band or stack. A kind may have fewer symmetries, so each is checked.
//!
//! This holds only of the signature's basic symbols. Another may well tell row 1 from row 2, so a
//! formula that uses one gets no such shortcut.

use super::{Domain, Symbol, WholeBoard};
use crate::prove::circuit::Bit;
use sudolog_language::board::{Place, Sort};

type Axis = fn(Place) -> u32;

impl WholeBoard<'_> {
    /// The formula must be complete. The symbols must be chosen once for all of it, not under a
    /// quantifier.
    pub fn break_symmetry(&mut self, symbols: &[Symbol]) {
        if !self.is_all_basic {
            return;
        }
        let layout = &self.real.layout;
        let side = layout.geometry.numbers();
        // The place of a kind's own slot need not show the number that all its labels have.
        let is_placed =
            |symbol: &&Symbol| self.sort(**symbol) != Sort::Slot || !layout.has_own_slots();
        let symbols: Vec<Symbol> = symbols.iter().filter(is_placed).copied().collect();
        // Each with the size of its bands, and its weight in the number of a label.
        let mut axes: Vec<(Axis, u32, u32)> = vec![(|place| place.number, side, 1)];
        if let Some(shape) = layout.geometry.shape {
            axes.push((|place| place.row, shape.block_height, side * side));
            axes.push((|place| place.column, shape.block_width, side));
        }
        for (axis, band, weight) in axes {
            let can_precede = |line: u32| {
                let run = if line.is_multiple_of(band) { band } else { 1 };
                layout.is_symmetry(|label| match label / weight % side {
                    own if (line - run..line).contains(&own) => label + run * weight,
                    own if (line..line + run).contains(&own) => label - run * weight,
                    _ => label,
                })
            };
            if self.circuit.can_grow() && (layout.is_plain_sudoku() || (1..side).all(can_precede)) {
                self.order_first_uses(&symbols, band, axis);
            }
        }
    }

    fn order_first_uses(&mut self, symbols: &[Symbol], band: u32, axis: Axis) {
        let (side, band) = (self.real.layout.geometry.numbers() as usize, band as usize);
        let mut used = vec![Bit::FALSE; side];
        for symbol in symbols {
            if !self.circuit.can_grow() {
                return;
            }
            let (sort, options) = self.symbols[symbol.0].clone();
            let before = used.clone();
            for line in 0..side {
                let on_line = options
                    .iter()
                    .filter(|(element, _)| axis(self.seen.place(sort, *element)) == 1 << line);
                let uses = self.circuit.or(on_line.map(|(_, selector)| *selector));
                if line > 0 {
                    let preceding = if line % band == 0 { line - band } else { line - 1 };
                    self.circuit.require([!uses, before[preceding]]);
                }
                used[line] = self.circuit.or([before[line], uses]);
            }
        }
    }
}
