//! Whole numbers, and their arithmetic.

use super::{Comparison, Operator, Term, VarId};

/// In a rule it is made of literals and indices. Only a kind may also read the board.
#[derive(Clone, Debug)]
pub enum Count {
    Literal(i64),
    Index(VarId),
    /// Which number, row, column, block or cell a term is, counted from 1.
    Coordinate(Term),
    Dimension(Dimension),
    Abs(Box<Count>),
    Operation(Operator, Box<Count>, Box<Count>),
}

#[derive(Clone, Copy, Debug)]
pub enum Dimension {
    /// How many numbers there are.
    Side,
    BlockHeight,
    BlockWidth,
}

impl Count {
    /// For a count in a rule, where a result that overflows may as well be the largest number.
    pub fn evaluate(&self, index: &impl Fn(VarId) -> i64) -> i64 {
        let leaf = |leaf: &Count| match leaf {
            Count::Index(variable) => index(*variable),
            _ => unreachable!("the checker lets only kinds read coordinates and dimensions"),
        };
        self.calculate(&leaf, &mut false)
    }

    /// `leaf` gives the values of indices, coordinates and dimensions. If an operation overflows
    /// or divides by zero, this sets `is_inexact` and goes on.
    pub fn calculate(&self, leaf: &impl Fn(&Count) -> i64, is_inexact: &mut bool) -> i64 {
        match self {
            Count::Literal(value) => *value,
            Count::Index(_) | Count::Coordinate(_) | Count::Dimension(_) => leaf(self),
            Count::Abs(inner) => inner.calculate(leaf, is_inexact).saturating_abs(),
            Count::Operation(operator, left, right) => {
                let left = left.calculate(leaf, is_inexact);
                let right = right.calculate(leaf, is_inexact);
                operator.exact(left, right).unwrap_or_else(|| {
                    *is_inexact = true;
                    operator.nearest(left, right)
                })
            }
        }
    }
}

impl Operator {
    fn exact(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Operator::Plus => a.checked_add(b),
            Operator::Minus => a.checked_sub(b),
            Operator::Times => a.checked_mul(b),
            Operator::Quotient => a.checked_div_euclid(b),
            Operator::Remainder => a.checked_rem_euclid(b),
        }
    }

    fn nearest(self, a: i64, b: i64) -> i64 {
        match self {
            Operator::Plus => a.saturating_add(b),
            Operator::Minus => a.saturating_sub(b),
            Operator::Times => a.saturating_mul(b),
            Operator::Quotient | Operator::Remainder => 0,
        }
    }
}

impl Comparison {
    pub fn holds(self, a: i64, b: i64) -> bool {
        match self {
            Comparison::Equal => a == b,
            Comparison::NotEqual => a != b,
            Comparison::Less => a < b,
            Comparison::AtMost => a <= b,
            Comparison::Greater => a > b,
            Comparison::AtLeast => a >= b,
        }
    }
}
