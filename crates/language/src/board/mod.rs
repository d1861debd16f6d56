//! The board as data: sorts with sizes, function tables and relations, and the state on it.

mod backtrack;
mod bitset;
mod build;
mod groups;
mod layout;
mod mirror;
mod place;
mod signature;
mod state;

mod table;

pub use backtrack::{Backtrack, Checkpoint};
pub use bitset::{BitSet, ones};
pub use layout::{Geometry, Layout, Shape};
pub use mirror::{Axis, Mirror};
pub use place::Place;
pub use signature::{Family, Function, Mark, Relation, Sort};
pub use state::{Contradiction, Marks, State};
pub use table::Table;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// A member of a sort, numbered from 0.
pub type Element = u32;
/// A member of [`Sort::Label`].
pub type Label = Element;
/// A member of [`Sort::Slot`].
pub type Slot = Element;

/// One interpretation of the language's sorts, functions and relations.
///
/// The boards of one layout under different mirrors number their labels and slots alike,
/// so one [`State`] serves them all.
pub struct Board {
    pub layout: Arc<Layout>,
    pub mirror: Mirror,
    /// By sort: what each element is called.
    places: Vec<Vec<Place>>,
    /// The converse, made on first use.
    elements: OnceLock<HashMap<(Sort, Place), Element>>,
    functions: Vec<FunctionTable>,
    /// By relation: the rights of each left, and the lefts of each right.
    relations: Vec<[Table; 2]>,
    families: Vec<Range<Element>>,
    /// By label: its position in each of its slots, in the order of [`Board::slots_of`].
    positions: Table,
}

struct FunctionTable {
    /// The size of the second argument's sort; 1 for a function of one argument.
    stride: u32,
    values: Vec<Element>,
}

impl Board {
    #[inline]
    pub fn size(&self, sort: Sort) -> u32 {
        self.places[sort as usize].len() as u32
    }

    pub fn place(&self, sort: Sort, element: Element) -> Place {
        self.places[sort as usize][element as usize]
    }

    pub fn element_at(&self, sort: Sort, place: Place) -> Option<Element> {
        let of_sort = |sort| {
            (0..self.size(sort)).map(move |element| ((sort, self.place(sort, element)), element))
        };
        self.elements
            .get_or_init(|| Sort::ALL.into_iter().flat_map(of_sort).collect())
            .get(&(sort, place))
            .copied()
    }

    /// Applies a function; `second` is 0 if it takes one argument.
    #[inline]
    pub fn apply(&self, function: Function, first: Element, second: Element) -> Element {
        let table = &self.functions[function as usize];
        table.values[(first * table.stride + second) as usize]
    }

    /// False for the functions about sorts that the board lacks.
    pub fn defines(&self, function: Function) -> bool {
        !self.functions[function as usize].values.is_empty()
    }

    /// For each left argument, the right arguments related to it.
    #[inline]
    pub fn rights(&self, relation: Relation) -> &Table {
        &self.relations[relation as usize][0]
    }

    /// For each right argument, the left arguments related to it.
    #[inline]
    pub fn lefts(&self, relation: Relation) -> &Table {
        &self.relations[relation as usize][1]
    }

    pub fn family(&self, family: Family) -> Range<Element> {
        self.families[family as usize].clone()
    }

    #[inline]
    pub fn members(&self, slot: Slot) -> &[Label] {
        self.lefts(Relation::InSlot).row(slot)
    }

    #[inline]
    pub fn slots_of(&self, label: Label) -> &[Slot] {
        self.rights(Relation::InSlot).row(label)
    }

    /// The label for a number in a cell.
    pub fn label(&self, number: Element, cell: Element) -> Label {
        self.apply(Function::Label, number, cell)
    }
}
