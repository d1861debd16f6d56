//! Kinds of puzzle, as declared.

use crate::syntax::Span;
use crate::syntax::ast::{Arithmetic, Name};
use std::sync::Arc;

#[derive(Clone)]
pub struct PuzzleKind {
    pub name: Name,
    pub doc: String,
    pub span: Span,
    /// Whether its cells lie in rows and columns; else they are the regions of a map.
    pub has_grid: bool,
    pub blocks: Option<Definition>,
    pub relations: Vec<(String, Definition)>,
    pub slots: Vec<SlotFamily>,
    pub links: Vec<Link>,
    /// The cells, rows and so on that its own lines single out by a numeral.
    pub numerals: Vec<Numeral>,
    /// A puzzle whose board serves when none is given.
    pub example: Option<Name>,
}

#[derive(Clone)]
pub enum Definition {
    Computed(Arc<Calculation>),
    /// From the puzzle.
    Read,
}

/// The labels that meet the condition and have equal keys make one slot.
#[derive(Clone)]
pub struct SlotFamily {
    pub name: Name,
    pub keys: Vec<Arc<Calculation>>,
    pub condition: Option<Arc<Calculation>>,
}

#[derive(Clone)]
pub struct Link {
    /// On two labels.
    pub condition: Arc<Calculation>,
    pub span: Span,
}

/// As in `x.cell = 12`.
#[derive(Clone)]
pub struct Numeral {
    pub coordinate: Coordinate,
    pub value: i64,
    pub span: Span,
}

/// A whole number or a truth value, about one label or two.
pub enum Calculation {
    Literal(i64),
    /// Of the first label or the second, counted from 1.
    Coordinate(usize, Coordinate),
    Side,
    BlockHeight,
    BlockWidth,
    Abs(Arc<Calculation>),
    Not(Arc<Calculation>),
    Binary(Arithmetic, Arc<Calculation>, Arc<Calculation>),
    /// A relation between the cells of those two labels.
    Related(Definition, [usize; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coordinate {
    Number,
    Cell,
    Row,
    Column,
    Block,
}

impl SlotFamily {
    /// Its place among the families that rules can name, if it is one of them.
    pub fn usual_rank(&self) -> Option<usize> {
        ["rc", "rn", "cn", "bn"].iter().position(|name| *name == self.name.text)
    }
}

impl PuzzleKind {
    pub fn reads_blocks(&self) -> bool {
        matches!(self.blocks, Some(Definition::Read))
    }
}

impl Calculation {
    /// With its relations written out; once past `limit`, it stops counting.
    pub fn size(&self, limit: usize) -> usize {
        let mut pending = vec![self];
        let mut size = 0;
        while let Some(next) = pending.pop().filter(|_| size <= limit) {
            size += 1;
            match next {
                Calculation::Abs(inner)
                | Calculation::Not(inner)
                | Calculation::Related(Definition::Computed(inner), _) => pending.push(inner),
                Calculation::Binary(_, a, b) => pending.extend([&**a, b]),
                _ => {}
            }
        }
        size
    }
}
