//! No rule names a number, a row or a column, and these can be permuted. So if there is a
//! counter-example, there is one whose variables use them in order: the lowest unused one first,
//! within the lowest unused band or stack.

use super::{Symbol, WholeBoard};
use crate::board::Place;
use crate::prove::circuit::Bit;

impl WholeBoard<'_> {
    /// The symbols must be chosen once for the whole formula, not under a quantifier.
    pub fn break_symmetry(&mut self, symbols: &[Symbol]) {
        let shape = self.real.shape;
        self.order_first_uses(symbols, shape.side(), |place| place.number);
        self.order_first_uses(symbols, shape.block_height, |place| place.row);
        self.order_first_uses(symbols, shape.block_width, |place| place.column);
    }

    fn order_first_uses(&mut self, symbols: &[Symbol], band: u32, axis: fn(Place) -> u32) {
        let (side, band) = (self.real.shape.side() as usize, band as usize);
        let mut used = vec![Bit::FALSE; side];
        for symbol in symbols {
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
