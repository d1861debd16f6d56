//! The board as data: sorts with sizes, function tables and relations, and the state on it.

mod backtrack;
mod bitset;
mod clue;
mod clue_rows;
mod diagram;
mod groups;
mod layout;
mod mirror;
mod place;
mod relations;
mod seats;
mod signature;
mod state;
mod table;
mod tabulate;
mod view;

pub use backtrack::{Backtrack, Checkpoint};
pub use bitset::{BitSet, ones};
pub use clue::{Clue, Datum, Figure, MAX_INTEGER, Motif, Part, WrittenClue};
pub use diagram::{Diagram, Edge, Scratch};
pub use layout::{Geometry, Layout, Shape};
pub use mirror::{Axis, Mirror};
pub use place::Place;
pub use signature::*;
pub use state::{Contradiction, Mark, Marks, State};
pub use table::Table;
pub use view::View;

use seats::Seats;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// A member of a sort, numbered from 0.
pub type Element = u32;
/// A member of [`Sort::Label`].
pub type Label = Element;
/// A member of [`Sort::Slot`].
pub type Slot = Element;

/// One interpretation of a signature's sorts, functions and relations.
///
/// Each table is made on first use, so a row that no rule asks for costs nothing. The boards of
/// one layout under different mirrors number their labels and slots alike, so one [`State`] serves
/// them all.
pub struct Board {
    pub signature: Arc<Signature>,
    pub layout: Arc<Layout>,
    pub mirror: Mirror,
    view: View,
    sorts: Vec<SortTables>,
    functions: Vec<OnceLock<FunctionTable>>,
    relations: Vec<RelationTables>,
    families: Vec<Range<Element>>,
    seats: OnceLock<Seats>,
}

#[derive(Default)]
struct SortTables {
    /// What each element is called.
    places: OnceLock<Vec<Place>>,
    /// The converse.
    elements: OnceLock<HashMap<Place, Element>>,
}

struct FunctionTable {
    /// The size of the second argument's sort; 1 for a function of one argument.
    stride: u32,
    values: Vec<Element>,
}

#[derive(Default)]
struct RelationTables {
    rights: OnceLock<Table>,
    lefts: OnceLock<Table>,
}

impl Board {
    pub fn new(signature: Arc<Signature>, layout: Arc<Layout>, mirror: Mirror) -> Board {
        let view = View::new(&layout, mirror);
        Board {
            sorts: signature.sorts().map(|_| SortTables::default()).collect(),
            functions: signature.functions().map(|_| OnceLock::new()).collect(),
            relations: signature.relations().map(|_| RelationTables::default()).collect(),
            families: Family::all().map(|family| (family.row().elements)(&view)).collect(),
            seats: OnceLock::new(),
            signature,
            layout,
            mirror,
            view,
        }
    }

    #[inline]
    fn places(&self, sort: Sort) -> &[Place] {
        self.sorts[sort.index()].places.get_or_init(|| self.list_elements(sort))
    }

    #[inline]
    pub fn size(&self, sort: Sort) -> u32 {
        self.places(sort).len() as u32
    }

    pub fn place(&self, sort: Sort, element: Element) -> Place {
        self.places(sort)[element as usize]
    }

    pub fn element_at(&self, sort: Sort, place: Place) -> Option<Element> {
        let by_place = || self.places(sort).iter().copied().zip(0..).collect();
        self.sorts[sort.index()].elements.get_or_init(by_place).get(&place).copied()
    }

    #[inline]
    fn function(&self, function: Function) -> &FunctionTable {
        self.functions[function.index()].get_or_init(|| self.tabulate_function(function))
    }

    /// Applies a function; `second` is 0 if it takes one argument.
    #[inline]
    pub fn apply(&self, function: Function, first: Element, second: Element) -> Element {
        let table = self.function(function);
        table.values[(first * table.stride + second) as usize]
    }

    /// The same, but `None` unless the board [defines](Board::defines) the function.
    #[inline]
    pub fn value_of(&self, function: Function, first: Element, second: Element) -> Option<Element> {
        let table = self.function(function);
        table.values.get((first * table.stride + second) as usize).copied()
    }

    /// False for the functions about sorts that the board lacks.
    #[inline]
    pub fn defines(&self, function: Function) -> bool {
        !self.function(function).values.is_empty()
    }

    /// For each left argument, the right arguments related to it.
    #[inline]
    pub fn rights(&self, relation: Relation) -> &Table {
        self.relations[relation.index()].rights.get_or_init(|| self.tabulate_rights(relation))
    }

    /// For each right argument, the left arguments related to it.
    #[inline]
    pub fn lefts(&self, relation: Relation) -> &Table {
        self.relations[relation.index()].lefts.get_or_init(|| self.tabulate_lefts(relation))
    }

    pub fn family(&self, family: Family) -> Range<Element> {
        self.families[family.index()].clone()
    }

    /// Those of the layout that the mirror leaves.
    fn slots(&self) -> &[(Place, Vec<Label>)] {
        &self.layout.slots[..self.view.slots as usize]
    }

    #[inline]
    pub fn members(&self, slot: Slot) -> &[Label] {
        self.lefts(Relation::InSlot).row(slot)
    }

    #[inline]
    pub fn slots_of(&self, label: Label) -> &[Slot] {
        self.rights(Relation::InSlot).row(label)
    }

    #[inline]
    fn seats(&self) -> &Seats {
        self.seats.get_or_init(|| Seats::new(self))
    }

    /// The label for a number in a cell.
    pub fn label(&self, number: Element, cell: Element) -> Label {
        self.apply(Function::Label, number, cell)
    }

    /// The board must be a grid.
    pub fn row_of(&self, cell: Element) -> Element {
        self.apply(Function::RowOf, cell, 0)
    }

    /// The board must be a grid.
    pub fn column_of(&self, cell: Element) -> Element {
        self.apply(Function::ColumnOf, cell, 0)
    }
}
