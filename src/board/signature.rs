//! The sorts, functions and relations that every board interprets.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Sort {
    Number,
    Row,
    Column,
    Block,
    Cell,
    Unit,
    Label,
    Slot,
}

impl Sort {
    pub const ALL: [Sort; 8] = {
        use Sort::*;
        [Number, Row, Column, Block, Cell, Unit, Label, Slot]
    };

    pub fn named(name: &str) -> Option<Sort> {
        Sort::ALL.into_iter().find(|sort| sort.to_string() == name)
    }
}

impl fmt::Display for Sort {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{self:?}")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Function {
    Cell,
    Label,
    RowOf,
    ColumnOf,
    BlockOf,
    NumberOf,
    CellOf,
    Rc,
    Rn,
    Cn,
    Bn,
    RowUnit,
    ColumnUnit,
    BlockUnit,
}

impl Function {
    pub const ALL: [Function; 14] = {
        use Function::*;
        [
            Cell, Label, RowOf, ColumnOf, BlockOf, NumberOf, CellOf, Rc, Rn, Cn, Bn, RowUnit,
            ColumnUnit, BlockUnit,
        ]
    };

    /// The sorts of the arguments, and of the result.
    pub fn sorts(self) -> (&'static [Sort], Sort) {
        use Sort::*;
        match self {
            Function::Cell => (&[Row, Column], Cell),
            Function::Label => (&[Number, Cell], Label),
            Function::RowOf => (&[Cell], Row),
            Function::ColumnOf => (&[Cell], Column),
            Function::BlockOf => (&[Cell], Block),
            Function::NumberOf => (&[Label], Number),
            Function::CellOf => (&[Label], Cell),
            Function::Rc => (&[Cell], Slot),
            Function::Rn => (&[Row, Number], Slot),
            Function::Cn => (&[Column, Number], Slot),
            Function::Bn => (&[Block, Number], Slot),
            Function::RowUnit => (&[Row], Unit),
            Function::ColumnUnit => (&[Column], Unit),
            Function::BlockUnit => (&[Block], Unit),
        }
    }
}

/// A relation of two arguments that does not depend on the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Relation {
    InSlot,
    InUnit,
    Linked,
}

impl Relation {
    pub fn sorts(self) -> (Sort, Sort) {
        match self {
            Relation::InSlot => (Sort::Label, Sort::Slot),
            Relation::InUnit => (Sort::Cell, Sort::Unit),
            Relation::Linked => (Sort::Label, Sort::Label),
        }
    }
}

/// What may follow `is`: a part of the units or of the slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Family {
    Row,
    Column,
    Block,
    Rc,
    Rn,
    Cn,
    Bn,
}

impl Family {
    pub const ALL: [Family; 7] = {
        use Family::*;
        [Row, Column, Block, Rc, Rn, Cn, Bn]
    };

    pub fn name(self) -> &'static str {
        ["Row", "Column", "Block", "rc", "rn", "cn", "bn"][self as usize]
    }

    pub fn sort(self) -> Sort {
        match self {
            Family::Row | Family::Column | Family::Block => Sort::Unit,
            _ => Sort::Slot,
        }
    }
}

/// What a state says of a label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mark {
    Candidate,
    Value,
    Given,
}

impl Mark {
    pub const ALL: [Mark; 3] = [Mark::Candidate, Mark::Value, Mark::Given];

    pub fn name(self) -> &'static str {
        ["candidate", "value", "given"][self as usize]
    }
}
