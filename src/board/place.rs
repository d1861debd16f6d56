//! What the elements of a board are called.

use super::ones;
use std::fmt;

/// The real coordinates that an element fixes, each as a bit mask that is 0 if left free.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub number: u32,
    pub row: u32,
    pub column: u32,
    pub block: u32,
}

impl Place {
    pub fn and(self, other: Place) -> Place {
        Place {
            number: self.number | other.number,
            row: self.row | other.row,
            column: self.column | other.column,
            block: self.block | other.block,
        }
    }

    /// What is left to say inside the braces of `head{…}`.
    pub fn within(self, head: Place) -> Place {
        let unless_said = |mine: u32, said: u32| if mine == said { 0 } else { mine };
        let rest = Place {
            number: unless_said(self.number, head.number),
            row: unless_said(self.row, head.row),
            column: unless_said(self.column, head.column),
            block: unless_said(self.block, head.block),
        };
        if rest == Place::default() { self } else { rest }
    }
}

/// The nrc notation: `n5r1c2` for a label, but `r1n5` and `b1n5` for slots.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut parts =
            [('b', self.block), ('r', self.row), ('c', self.column), ('n', self.number)];
        if self.row != 0 && self.column != 0 {
            parts.rotate_right(1);
        }
        for (letter, mask) in parts.into_iter().filter(|&(_, mask)| mask != 0) {
            write!(f, "{letter}")?;
            ones(mask.into()).try_for_each(|index| write!(f, "{}", index + 1))?;
        }
        Ok(())
    }
}
