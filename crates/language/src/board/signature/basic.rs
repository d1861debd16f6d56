//! The basic symbols: those that the rest of the program has its own knowledge of.
//!
//! The prover has axioms for them, `expand` can write their mirror images, and every symmetry of a
//! layout keeps them. Nothing of the sort is assumed of any other row, so a new row is safe as long
//! as it is *not* listed here.

use super::{Family, Function, Relation, Sort};

impl Sort {
    pub fn is_basic(self) -> bool {
        self.is_coordinate()
            || matches!(self, Sort::Cell | Sort::Unit | Sort::Label | Sort::Slot | Sort::Group)
    }

    /// Whether a numeral can name one of its elements.
    pub fn is_coordinate(self) -> bool {
        matches!(self, Sort::Number | Sort::Row | Sort::Column | Sort::Block)
    }
}

impl Function {
    pub fn is_basic(self) -> bool {
        self.is_constructor()
            || matches!(
                self,
                Function::RowOf
                    | Function::ColumnOf
                    | Function::BlockOf
                    | Function::NumberOf
                    | Function::CellOf
            )
    }

    /// Whether it is basic, and its result tells what its arguments were.
    pub fn is_constructor(self) -> bool {
        matches!(
            self,
            Function::Cell
                | Function::Label
                | Function::Rc
                | Function::Rn
                | Function::Cn
                | Function::Bn
                | Function::RowUnit
                | Function::ColumnUnit
                | Function::BlockUnit
                | Function::Alone
        )
    }
}

impl Relation {
    pub fn is_basic(self) -> bool {
        matches!(
            self,
            Relation::InSlot
                | Relation::InUnit
                | Relation::Linked
                | Relation::InGroup
                | Relation::GroupInSlot
                | Relation::GroupInGroup
        )
    }
}

impl Family {
    pub fn is_basic(self) -> bool {
        matches!(
            self,
            Family::Row
                | Family::Column
                | Family::Block
                | Family::Rc
                | Family::Rn
                | Family::Cn
                | Family::Bn
                | Family::Extra
                | Family::Single
        )
    }
}
