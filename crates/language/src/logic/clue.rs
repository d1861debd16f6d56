//! Types of clue, as declared.
//!
//! A rule speaks of candidates. A clue's meaning speaks of the solution, in which each cell has one
//! number. So it has a core form of its own, [`Expression`].

use super::{ClueTypeId, Comparison, Coordinate, Dimension, Operator};
use crate::board::{Datum, Motif, Sort};
use crate::syntax::Span;
use crate::syntax::ast::Name;

#[derive(Clone)]
pub struct ClueType {
    pub name: Name,
    pub doc: String,
    pub span: Span,
    /// What its clues are to a rule.
    pub sort: Sort,
    /// They are its first variables.
    pub parameters: Vec<(Name, Datum)>,
    /// The value of each `let`. They are its next variables.
    pub definitions: Vec<Expression>,
    pub meaning: Expression,
    pub drawings: Vec<Drawing>,
}

#[derive(Clone)]
pub struct Drawing {
    pub motif: Motif,
    /// Each a cell, or a list of cells.
    pub cells: Vec<Expression>,
    pub colour: Option<&'static str>,
    /// With the names of parameters in braces.
    pub text: String,
}

/// An integer, a cell, a clue or a list of those. A condition is the integer 1 or 0.
#[derive(Clone)]
pub enum Expression {
    Integer(i64),
    Dimension(Dimension),
    /// By its position among those in scope.
    Variable(usize),
    /// Of a cell.
    Coordinate(Box<Expression>, Coordinate),
    /// Of a cell that was taken from a line, counted from 1.
    Position(Box<Expression>),
    /// Of another clue.
    Parameter(Box<Expression>, usize),
    /// Those that another clue names.
    CellsOf(Box<Expression>),
    First(Box<Expression>),
    Last(Box<Expression>),
    AllCells,
    AllNumbers,
    AllClues(ClueTypeId),
    /// An item that is a list gives its own items.
    List(Vec<Expression>),
    /// The value for each choice of new variables from the ranges that meets the condition.
    Each {
        ranges: Vec<Expression>,
        condition: Box<Expression>,
        value: Box<Expression>,
    },
    /// Of a list. A cell stands for its number.
    Fold(Fold, Box<Expression>),
    Operation(Operator, Box<[Expression; 2]>),
    Abs(Box<Expression>),
    Power(Box<[Expression; 2]>),
    Compare(Comparison, Box<[Expression; 2]>),
    /// Of two cells, or two clues.
    Same(Box<[Expression; 2]>),
    Not(Box<Expression>),
    And(Vec<Expression>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fold {
    Sum,
    Product,
    Min,
    Max,
    Count,
    Distinct,
    /// Of conditions.
    All,
}

impl ClueType {
    /// How a puzzle writes one, as in `cage TOTAL: CELLS…`.
    pub fn usage(&self) -> String {
        let (mut integers, mut cells, mut follows_list) = (String::new(), String::new(), false);
        for (name, datum) in &self.parameters {
            let is_list = !matches!(datum, Datum::Cell | Datum::Integer);
            let word = format!(" {}{}", name.text.to_uppercase(), if is_list { "…" } else { "" });
            if datum.is_of_cells() {
                cells.extend([if follows_list && is_list { " /" } else { "" }, &word]);
                follows_list |= is_list;
            } else {
                integers += &word;
            }
        }
        format!("{}{integers}{}{cells}", self.name.text, if cells.is_empty() { "" } else { ":" })
    }
}

impl Expression {
    pub const TRUE: Expression = Expression::Integer(1);

    pub fn negated(self) -> Expression {
        Expression::Not(Box::new(self))
    }

    pub fn or(parts: impl IntoIterator<Item = Expression>) -> Expression {
        Expression::And(parts.into_iter().map(Expression::negated).collect()).negated()
    }

    pub fn folded(self, fold: Fold) -> Expression {
        Expression::Fold(fold, Box::new(self))
    }

    pub fn operation(operator: Operator, a: Expression, b: Expression) -> Expression {
        Expression::Operation(operator, Box::new([a, b]))
    }

    pub fn compare(comparison: Comparison, a: Expression, b: Expression) -> Expression {
        Expression::Compare(comparison, Box::new([a, b]))
    }

    pub fn each(ranges: Vec<Expression>, condition: Expression, value: Expression) -> Expression {
        Expression::Each { ranges, condition: Box::new(condition), value: Box::new(value) }
    }
}
