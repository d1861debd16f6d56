//! Kinds of puzzle, as declared.
//!
//! Their lines are ordinary formulas and counts. The cell or the label that a line is about is its
//! variable 0, and a second one is variable 1.

use super::{Count, Formula, Listed, Predicate, PredicateId};
use crate::syntax::Span;
use crate::syntax::ast::Name;
use std::sync::Arc;

#[derive(Clone)]
pub struct PuzzleKind {
    pub name: Name,
    pub doc: String,
    pub span: Span,
    /// Whether its cells fill a square. If not, they are the regions of a map or, if it takes clues,
    /// the white squares of a board with holes.
    pub has_grid: bool,
    pub blocks: Option<Blocks>,
    /// Whether its puzzles list clues.
    pub takes_clues: bool,
    /// What takes the place of the theory `default`.
    pub theory: Option<Listed>,
    /// What its lines can call: there a `PredicateId` is a position in this list.
    pub relations: Vec<Arc<KindRelation>>,
    pub slots: Vec<SlotFamily>,
    pub links: Vec<Link>,
    /// The cells, rows and so on that its own lines single out by a numeral.
    pub numerals: Vec<Numeral>,
    /// A puzzle whose board serves when none is given.
    pub example: Option<Name>,
}

#[derive(Clone)]
pub enum Blocks {
    /// The block of a cell.
    Computed(Arc<Count>),
    /// From the puzzle.
    Read,
}

pub struct KindRelation {
    /// On two cells.
    pub predicate: Predicate,
    /// Whether it is a map's list of neighbours.
    pub is_read: bool,
    /// With the relations that it calls written out.
    pub size: usize,
}

/// The labels that meet the condition and have equal keys make one slot.
#[derive(Clone)]
pub struct SlotFamily {
    pub name: Name,
    pub keys: Arc<[Count]>,
    pub condition: Option<Arc<Formula>>,
}

#[derive(Clone)]
pub struct Link {
    /// On two labels.
    pub condition: Arc<Formula>,
    pub span: Span,
}

/// As in `x.cell = 12`.
#[derive(Clone)]
pub struct Numeral {
    pub coordinate: Coordinate,
    pub value: i64,
    pub span: Span,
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
    /// One with no lines yet.
    pub fn new(name: Name, doc: String, span: Span) -> PuzzleKind {
        PuzzleKind {
            name,
            doc,
            span,
            has_grid: false,
            blocks: None,
            takes_clues: false,
            theory: None,
            relations: Vec::new(),
            slots: Vec::new(),
            links: Vec::new(),
            numerals: Vec::new(),
            example: None,
        }
    }

    /// A later relation hides an earlier one of its name.
    pub fn relation_named(&self, name: &str) -> Option<PredicateId> {
        let is_named = |relation: &Arc<KindRelation>| relation.predicate.name.text == name;
        self.relations.iter().rposition(is_named).map(PredicateId)
    }

    pub fn reads_blocks(&self) -> bool {
        matches!(self.blocks, Some(Blocks::Read))
    }
}
