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
    Group,
}

impl Sort {
    pub const ALL: [Sort; 9] = {
        use Sort::*;
        [Number, Row, Column, Block, Cell, Unit, Label, Slot, Group]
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
    /// The group of one label.
    Alone,
}

impl Function {
    pub const ALL: [Function; 15] = {
        use Function::*;
        [
            Cell, Label, RowOf, ColumnOf, BlockOf, NumberOf, CellOf, Rc, Rn, Cn, Bn, RowUnit,
            ColumnUnit, BlockUnit, Alone,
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
            Function::Alone => (&[Label], Group),
        }
    }
}

/// A relation of two arguments that does not depend on the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Relation {
    InSlot,
    InUnit,
    Linked,
    InGroup,
    GroupInSlot,
    GroupInGroup,
}

impl Relation {
    pub fn sorts(self) -> (Sort, Sort) {
        match self {
            Relation::InSlot => (Sort::Label, Sort::Slot),
            Relation::InUnit => (Sort::Cell, Sort::Unit),
            Relation::Linked => (Sort::Label, Sort::Label),
            Relation::InGroup => (Sort::Label, Sort::Group),
            Relation::GroupInSlot => (Sort::Group, Sort::Slot),
            Relation::GroupInGroup => (Sort::Group, Sort::Group),
        }
    }
}

/// What may follow `is`: a part of the units, the slots or the groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Family {
    Row,
    Column,
    Block,
    Rc,
    Rn,
    Cn,
    Bn,
    /// The slots that a kind has besides those.
    Extra,
    /// The groups of one label.
    Single,
}

impl Family {
    pub const ALL: [Family; 9] = {
        use Family::*;
        [Row, Column, Block, Rc, Rn, Cn, Bn, Extra, Single]
    };

    pub fn name(self) -> &'static str {
        ["Row", "Column", "Block", "rc", "rn", "cn", "bn", "extra", "single"][self as usize]
    }

    pub fn sort(self) -> Sort {
        match self {
            Family::Row | Family::Column | Family::Block => Sort::Unit,
            Family::Single => Sort::Group,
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
