//! What formulas hold in place of rows. A handle carries its sorts, so that the sort of a term is
//! known without the table.

use super::built_in::FAMILIES;
use super::{FamilyRow, FunctionRow, RelationRow, SortRow};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Sort(u16);

/// A function of one or two arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Function {
    index: u16,
    result: Sort,
}

/// A relation of two arguments that does not depend on the state. A predicate of one argument
/// relates that argument to itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Relation {
    index: u16,
    left: Sort,
    right: Sort,
}

/// What may follow `is`: a part of the units, the slots or the groups. All are built in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Family(u16);

impl Sort {
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl Function {
    #[inline]
    pub fn index(self) -> usize {
        self.index.into()
    }

    pub fn result(self) -> Sort {
        self.result
    }
}

impl Relation {
    #[inline]
    pub fn index(self) -> usize {
        self.index.into()
    }

    pub fn left(self) -> Sort {
        self.left
    }

    pub fn right(self) -> Sort {
        self.right
    }
}

impl Family {
    pub fn all() -> impl Iterator<Item = Family> {
        FAMILIES.iter().enumerate().map(|(index, row)| row.handle(index))
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn row(self) -> &'static FamilyRow {
        &FAMILIES[self.index()]
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub fn sort(self) -> Sort {
        self.row().sort
    }
}

const fn narrow(index: usize) -> u16 {
    assert!(index <= u16::MAX as usize, "the signature has too many rows");
    index as u16
}

impl SortRow {
    pub(super) const fn handle(&self, index: usize) -> Sort {
        Sort(narrow(index))
    }
}

impl FunctionRow {
    pub(super) const fn handle(&self, index: usize) -> Function {
        Function { index: narrow(index), result: self.result }
    }
}

impl RelationRow {
    pub(super) const fn handle(&self, index: usize) -> Relation {
        Relation {
            index: narrow(index),
            left: self.arguments.first(),
            right: self.arguments.last(),
        }
    }
}

impl FamilyRow {
    pub(super) const fn handle(&self, index: usize) -> Family {
        Family(narrow(index))
    }
}
