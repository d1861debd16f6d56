//! The arithmetic of a kind's declaration.

use crate::board::{Element, Geometry, Label};
use crate::logic::{Calculation, Coordinate, Definition};
use crate::syntax::ast::Arithmetic;

pub struct Evaluator<'a> {
    pub geometry: &'a Geometry,
    /// By cell, once they are known.
    pub blocks: Vec<Element>,
}

pub fn reads_numbers(calculation: &Calculation) -> bool {
    match calculation {
        Calculation::Coordinate(_, coordinate) => *coordinate == Coordinate::Number,
        Calculation::Abs(inner) | Calculation::Not(inner) => reads_numbers(inner),
        Calculation::Binary(_, a, b) => reads_numbers(a) || reads_numbers(b),
        _ => false,
    }
}

impl Evaluator<'_> {
    pub fn all_hold(
        &self,
        conditions: &[&Calculation],
        labels: [Label; 2],
    ) -> Result<bool, String> {
        conditions
            .iter()
            .try_fold(true, |holds, condition| Ok(holds && self.value(condition, labels)? != 0))
    }

    /// A truth value is 1 or 0.
    pub fn value(&self, calculation: &Calculation, labels: [Label; 2]) -> Result<i64, String> {
        let (numbers, shape) = (self.geometry.numbers(), self.geometry.shape);
        Ok(match calculation {
            Calculation::Literal(value) => *value,
            Calculation::Side => numbers.into(),
            Calculation::BlockHeight => shape.map_or(1, |shape| shape.block_height).into(),
            Calculation::BlockWidth => shape.map_or(1, |shape| shape.block_width).into(),
            Calculation::Abs(inner) => self.value(inner, labels)?.saturating_abs(),
            Calculation::Not(inner) => 1 - self.value(inner, labels)?,
            Calculation::Related(Definition::Computed(condition), which) => {
                self.value(condition, which.map(|which| labels[which]))?
            }
            Calculation::Related(Definition::Read, which) => {
                let [a, b] = which.map(|which| labels[which] / numbers);
                self.geometry
                    .neighbours
                    .get(a as usize)
                    .is_some_and(|around| around.binary_search(&b).is_ok())
                    .into()
            }
            Calculation::Coordinate(which, coordinate) => {
                let cell = labels[*which] / numbers;
                1 + i64::from(match coordinate {
                    Coordinate::Number => labels[*which] % numbers,
                    Coordinate::Cell => cell,
                    Coordinate::Row => cell / numbers,
                    Coordinate::Column => cell % numbers,
                    Coordinate::Block => self.blocks[cell as usize],
                })
            }
            Calculation::Binary(operator, a, b) => match (operator, self.value(a, labels)?) {
                (Arithmetic::And, 0) => 0,
                (Arithmetic::Or, 1) => 1,
                (_, a) => operate(*operator, a, self.value(b, labels)?)
                    .ok_or("the kind's declaration divides by zero, or overflows")?,
            },
        })
    }
}

/// Division rounds down, so a remainder is never negative.
fn operate(operator: Arithmetic, a: i64, b: i64) -> Option<i64> {
    match operator {
        Arithmetic::And | Arithmetic::Or => Some(b),
        Arithmetic::Equal => Some((a == b).into()),
        Arithmetic::Unequal => Some((a != b).into()),
        Arithmetic::Less => Some((a < b).into()),
        Arithmetic::AtMost => Some((a <= b).into()),
        Arithmetic::Greater => Some((a > b).into()),
        Arithmetic::AtLeast => Some((a >= b).into()),
        Arithmetic::Plus => a.checked_add(b),
        Arithmetic::Minus => a.checked_sub(b),
        Arithmetic::Times => a.checked_mul(b),
        Arithmetic::Quotient => a.checked_div_euclid(b),
        Arithmetic::Remainder => a.checked_rem_euclid(b),
    }
}
