//! The signature: the sorts, functions, relations and families that formulas can speak of.
//!
//! Each is a row of a table. The row says how it is written, what it takes, and how a board works
//! it out. The checker, the editors' vocabulary, `expand` and [`Board`](super::Board) all read the
//! rows, so a new symbol is one new row in `built_in.rs`. Formulas hold only small handles, such
//! as [`Relation::Linked`], which index the table.

mod basic;
mod built_in;
mod handles;
mod rows;

pub use handles::{Family, Function, Relation, Sort};
pub use rows::*;

use std::ops::Index;

/// It starts with the built-in rows, and can grow. A handle stays valid as it does.
#[derive(Clone)]
pub struct Signature {
    sorts: Vec<SortRow>,
    functions: Vec<FunctionRow>,
    relations: Vec<RelationRow>,
}

impl Default for Signature {
    fn default() -> Signature {
        Signature {
            sorts: built_in::SORTS.to_vec(),
            functions: built_in::FUNCTIONS.to_vec(),
            relations: built_in::RELATIONS.to_vec(),
        }
    }
}

impl Signature {
    pub fn add_sort(&mut self, row: SortRow) -> Sort {
        let sort = row.handle(self.sorts.len());
        self.sorts.push(row);
        sort
    }

    pub fn add_function(&mut self, row: FunctionRow) -> Function {
        let function = row.handle(self.functions.len());
        self.functions.push(row);
        function
    }

    pub fn add_relation(&mut self, row: RelationRow) -> Relation {
        let relation = row.handle(self.relations.len());
        self.relations.push(row);
        relation
    }

    pub fn sorts(&self) -> impl Iterator<Item = Sort> {
        self.sorts.iter().enumerate().map(|(index, row)| row.handle(index))
    }

    pub fn functions(&self) -> impl Iterator<Item = Function> {
        self.functions.iter().enumerate().map(|(index, row)| row.handle(index))
    }

    pub fn relations(&self) -> impl Iterator<Item = Relation> {
        self.relations.iter().enumerate().map(|(index, row)| row.handle(index))
    }

    pub fn sort_name(&self, sort: Sort) -> &str {
        &self[sort].word.name
    }

    /// The sorts that every file sees. A type of clue is seen only where its file is.
    pub fn common_sorts(&self) -> impl Iterator<Item = Sort> {
        self.sorts().filter(|&sort| matches!(self[sort].elements, Elements::Listed(_)))
    }

    pub fn sort_named(&self, name: &str) -> Option<Sort> {
        self.common_sorts().find(|&sort| self.sort_name(sort) == name)
    }

    /// The functions that are written as calls, such as `rc(a)`.
    pub fn called_functions(&self) -> impl Iterator<Item = (Function, &Word)> {
        self.functions().filter_map(|function| match &self[function].syntax {
            FunctionSyntax::Call(word) => Some((function, word)),
            _ => None,
        })
    }

    /// The functions that are written as fields, such as `a.row`.
    pub fn fields(&self) -> impl Iterator<Item = (Function, &Word)> {
        self.functions().filter_map(|function| match &self[function].syntax {
            FunctionSyntax::Field(word) => Some((function, word)),
            _ => None,
        })
    }

    /// The relations that are written as calls, such as `linked(x, y)`.
    pub fn predicates(&self) -> impl Iterator<Item = (Relation, &Word)> {
        self.relations().filter_map(|relation| match &self[relation].syntax {
            RelationSyntax::Call(word) => Some((relation, word)),
            _ => None,
        })
    }

    /// The function by which a term of one sort can stand for another, as a row does for a unit.
    pub fn conversion(&self, from: Sort, to: Sort) -> Option<Function> {
        self.functions().find(|&function| {
            let row = &self[function];
            matches!(row.syntax, FunctionSyntax::Conversion)
                && row.arguments.first() == from
                && row.result == to
        })
    }

    /// Whether a term of the sort can stand where another is wanted.
    pub fn fits(&self, sort: Sort, wanted: Sort) -> bool {
        sort == wanted || self.conversion(sort, wanted).is_some()
    }

    /// The sort in which to compare two terms; the first one's if there is none.
    pub fn wider(&self, a: Sort, b: Sort) -> Sort {
        if a == b {
            return a;
        }
        self.sorts().find(|&sort| self.fits(a, sort) && self.fits(b, sort)).unwrap_or(a)
    }

    /// The relations that are written `a in b`.
    pub fn memberships(&self) -> impl Iterator<Item = Relation> {
        self.relations().filter(|&relation| matches!(self[relation].syntax, RelationSyntax::In))
    }

    /// What `x in holder` ranges over when it declares `x`: the first membership that fits.
    pub fn members_of(&self, holder: Sort) -> Option<Relation> {
        self.memberships().find(|relation| self.fits(holder, relation.right()))
    }
}

impl Index<Sort> for Signature {
    type Output = SortRow;

    fn index(&self, sort: Sort) -> &SortRow {
        &self.sorts[sort.index()]
    }
}

impl Index<Function> for Signature {
    type Output = FunctionRow;

    fn index(&self, function: Function) -> &FunctionRow {
        &self.functions[function.index()]
    }
}

impl Index<Relation> for Signature {
    type Output = RelationRow;

    fn index(&self, relation: Relation) -> &RelationRow {
        &self.relations[relation.index()]
    }
}
