//! Works out a row of the signature on one board.

use super::{
    Arguments, Board, Element, Elements, Function, FunctionTable, Pairs, Place, Relation, Sort,
    Table, Values,
};

impl Board {
    pub(super) fn list_elements(&self, sort: Sort) -> Vec<Place> {
        let row = &self.signature[sort];
        match row.elements {
            _ if !self.view.meets(row.requires) => Vec::new(),
            Elements::Listed(list) => list(self),
            Elements::CluesOf(id) => self.places_of_clues(id),
        }
    }

    pub(super) fn tabulate_function(&self, function: Function) -> FunctionTable {
        let row = &self.signature[function];
        let stride = match row.arguments {
            Arguments::One(_) => 1,
            Arguments::Two(_, second) => self.size(second),
        };
        let mut values = Vec::new();
        if self.view.meets(row.requires) && self.size(row.result) > 0 {
            let firsts = self.size(row.arguments.first());
            values.reserve_exact(firsts as usize * stride as usize);
            for first in 0..firsts {
                for second in 0..stride {
                    values.push(match row.value {
                        Values::By(value) => value(self, first, second),
                        Values::OfClue(id, reading) => self.read_clue((id, reading), first, second),
                    });
                }
            }
        }
        FunctionTable { stride, values }
    }

    pub(super) fn tabulate_rights(&self, relation: Relation) -> Table {
        let row = &self.signature[relation];
        match row.pairs {
            _ if !self.view.meets(row.requires) => self.table_where(relation, |_| []),
            Pairs::Rights(list) => list(self),
            Pairs::Lefts(_) | Pairs::OfClue(..) => {
                self.lefts(relation).transposed(self.size(relation.left()))
            }
            Pairs::Where(holds) => self.table_where(relation, |left| {
                let rights = match row.arguments {
                    Arguments::One(_) => left..left + 1,
                    Arguments::Two(_, right) => 0..self.size(right),
                };
                rights.filter(move |&right| holds(self, left, right))
            }),
        }
    }

    pub(super) fn tabulate_lefts(&self, relation: Relation) -> Table {
        let row = &self.signature[relation];
        match row.pairs {
            Pairs::Lefts(list) if self.view.meets(row.requires) => list(self),
            Pairs::OfClue(id, at) if self.view.meets(row.requires) => {
                self.cells_of_parameter(id, at)
            }
            _ => self.rights(relation).transposed(self.size(relation.right())),
        }
    }

    fn table_where<Rights>(&self, relation: Relation, rights: impl Fn(Element) -> Rights) -> Table
    where
        Rights: IntoIterator<Item = Element>,
    {
        Table::new(self.size(relation.right()), (0..self.size(relation.left())).map(rights))
    }
}
