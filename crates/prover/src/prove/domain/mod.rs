//! What formulas are about: unknown elements, an unknown state, and an unknown solution of it.

mod any_size;
mod axioms;
mod clues;
mod symmetry;
mod whole_board;

pub use any_size::{AnySize, Point};
pub use clues::is_met;
pub use whole_board::WholeBoard;

use super::circuit::{Bit, Circuit};
use sudolog_language::board::{Family, Function, Mark, Relation, Sort};

/// An element that the SAT solver has yet to choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(usize);

pub trait Domain<'f> {
    /// Whether it is one board, whose elements can be listed.
    const IS_WHOLE: bool;

    fn circuit(&mut self) -> &mut Circuit<'f>;
    fn sort(&self, symbol: Symbol) -> Sort;
    /// `None` if the sort is empty.
    fn fresh(&mut self, sort: Sort) -> Option<Symbol>;
    /// `None` if the board lacks the function.
    fn apply(&mut self, function: Function, arguments: &[Symbol]) -> Option<Symbol>;
    fn equal(&mut self, a: Symbol, b: Symbol) -> Bit;
    fn related(&mut self, relation: Relation, a: Symbol, b: Symbol) -> Bit;
    fn is(&mut self, family: Family, a: Symbol) -> Bit;
    fn marked(&mut self, mark: Mark, label: Symbol) -> Bit;
    fn fits(&mut self, label: Symbol, clue: Symbol) -> Bit;
    /// Whether the solution has the label, or one label of the group.
    fn is_true(&mut self, label_or_group: Symbol) -> Bit;
    /// Every element of a sort, or all that an owner may have; `None` if they cannot be listed.
    fn elements(&mut self, sort: Sort, owner: Option<(Relation, Symbol)>) -> Option<Vec<Symbol>>;
}
