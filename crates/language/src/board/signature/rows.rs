//! What a row of the signature says.
//!
//! A row's code gets the board as the rule's mirror shows it. So a relation that compares rows
//! compares columns in a rule `with Row <-> Column`, and needs no word about mirrors.

use super::Sort;
use crate::board::{Board, Element, Place, Table, View};
use crate::logic::ClueTypeId;
use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone)]
pub struct SortRow {
    pub word: Word,
    pub requires: Requires,
    /// Whether it changes when the blocks are taken away. A rule that uses it must then say
    /// `without blocks` before its numbers change places with rows or columns.
    pub reads_blocks: bool,
    pub elements: Elements,
}

/// What each element of a sort is called.
#[derive(Clone, Copy)]
pub enum Elements {
    Listed(fn(&Board) -> Vec<Place>),
    CluesOf(ClueTypeId),
}

#[derive(Clone)]
pub struct FunctionRow {
    pub syntax: FunctionSyntax,
    pub arguments: Arguments,
    pub result: Sort,
    pub requires: Requires,
    /// As for a [sort](SortRow::reads_blocks).
    pub reads_blocks: bool,
    pub value: Values,
}

#[derive(Clone, Copy)]
pub enum Values {
    /// The second element is 0 if the function takes one argument.
    By(fn(&Board, Element, Element) -> Element),
    /// The first argument is a clue of this type.
    OfClue(ClueTypeId, Reading),
}

/// What a function reads of a clue, with the position of a parameter.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// As an element of the sort `Clue`.
    Itself,
    First(usize),
    Last(usize),
    Integer(usize),
    /// Of a line, on which a cell counts as often as it is passed.
    Length(usize),
    /// Where the second argument first stands on the line; 0 if nowhere.
    Position(usize),
}

#[derive(Clone)]
pub struct RelationRow {
    pub syntax: RelationSyntax,
    pub arguments: Arguments,
    pub requires: Requires,
    /// As for a [sort](SortRow::reads_blocks).
    pub reads_blocks: bool,
    pub pairs: Pairs,
}

pub struct FamilyRow {
    pub name: &'static str,
    pub sort: Sort,
    /// As for a [sort](SortRow::reads_blocks).
    pub reads_blocks: bool,
    pub elements: fn(&View) -> Range<Element>,
}

/// A name in the language, and what an editor says about it.
#[derive(Clone)]
pub struct Word {
    pub name: Cow<'static, str>,
    pub doc: Cow<'static, str>,
}

impl Word {
    pub const fn new(name: &'static str, doc: &'static str) -> Word {
        Word { name: Cow::Borrowed(name), doc: Cow::Borrowed(doc) }
    }
}

#[derive(Clone)]
pub enum FunctionSyntax {
    /// `name(a)` or `name(a, b)`.
    Call(Word),
    /// `a.name`.
    Field(Word),
    /// `position(b, a.name)`.
    Position(Word),
    /// Not written: the argument stands for the result. No two arguments may have one result.
    Conversion,
}

#[derive(Clone)]
pub enum RelationSyntax {
    /// `name(a)` or `name(a, b)`.
    Call(Word),
    /// `a in b`.
    In,
    /// `a in b.name`.
    InField(Word),
    /// `a < b`.
    Less,
    /// Rules cannot say it.
    Hidden,
}

#[derive(Clone, Copy)]
pub enum Arguments {
    One(Sort),
    Two(Sort, Sort),
}

impl Arguments {
    pub const fn first(self) -> Sort {
        match self {
            Arguments::One(first) | Arguments::Two(first, _) => first,
        }
    }

    pub const fn last(self) -> Sort {
        match self {
            Arguments::One(last) | Arguments::Two(_, last) => last,
        }
    }

    pub fn to_vec(self) -> Vec<Sort> {
        match self {
            Arguments::One(only) => vec![only],
            Arguments::Two(first, second) => vec![first, second],
        }
    }
}

/// What a board must have before a row's code is run on it. On any other board the sort or the
/// relation is empty, the function has no value, and rules that use them are left out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Requires {
    Nothing,
    /// Rows and columns, which a map lacks.
    Grid,
    /// A grid with blocks.
    Blocks,
    Clues,
    CluesOf(ClueTypeId),
}

/// How a board finds the pairs of a relation. It does so once, when a rule first asks.
#[derive(Clone, Copy)]
pub enum Pairs {
    /// Tries every pair, which is slow for labels on a large board. A predicate of one argument
    /// gets that argument twice.
    Where(fn(&Board, Element, Element) -> bool),
    /// For each left argument, the right ones in ascending order.
    Rights(fn(&Board) -> Table),
    /// For each right argument, the left ones in ascending order.
    Lefts(fn(&Board) -> Table),
    /// For each clue of a type, the cells of the parameter at this position.
    OfClue(ClueTypeId, usize),
}
