//! Works out the rows of the signature that are about clues.

use super::{Board, Clue, Element, MAX_INTEGER, Place, Reading, Sort, Table};
use crate::logic::ClueTypeId;

fn place(clue: &Clue) -> Place {
    Place { tag: clue.tag, ..Place::default() }
}

pub fn places(board: &Board) -> Vec<Place> {
    board.layout.clues.iter().map(place).collect()
}

/// From 0 up to the greatest that a clue has, or a position on one of its lines.
pub fn integers(board: &Board) -> Vec<Place> {
    let clues = board.layout.clues.iter();
    let lengths = clues.clone().flat_map(|clue| &clue.data).map(|(_, own)| own.len() as i64);
    let given = clues.flat_map(Clue::integers).filter(|&own| own <= MAX_INTEGER);
    let greatest = given.chain(lengths).max().unwrap_or(0) as u32;
    (0..=greatest).map(|integer| Place { integer: integer + 1, ..Place::default() }).collect()
}

pub fn cells(board: &Board) -> Table {
    board.table_of_cells(board.layout.clues.iter().map(|clue| clue.cells.clone()))
}

impl Board {
    /// Each with its position among all clues.
    fn clues_of(&self, id: ClueTypeId) -> impl Iterator<Item = (Element, &Clue)> {
        (0..).zip(&self.layout.clues).filter(move |(_, clue)| clue.of == id)
    }

    pub(super) fn places_of_clues(&self, id: ClueTypeId) -> Vec<Place> {
        self.clues_of(id).map(|(_, clue)| place(clue)).collect()
    }

    pub(super) fn read_clue(
        &self,
        (id, reading): (ClueTypeId, Reading),
        clue: Element,
        cell: Element,
    ) -> Element {
        let (among_all, Clue { data, .. }) =
            self.clues_of(id).nth(clue as usize).expect("it is of that sort");
        // Rows and columns are all that a mirror with clues can exchange, and that undoes itself.
        let seen = |cell: i64| self.view.real_cell(cell as Element);
        match reading {
            Reading::Itself => among_all,
            Reading::First(at) => seen(data[at].1[0]),
            Reading::Last(at) => seen(data[at].1[data[at].1.len() - 1]),
            // A rule that would meet a larger one is left out.
            Reading::Integer(at) => {
                data[at].1[0].min(i64::from(self.size(Sort::Integer)) - 1) as Element
            }
            Reading::Length(at) => data[at].1.len() as Element,
            Reading::Position(at) => data[at]
                .1
                .iter()
                .position(|&own| seen(own) == cell)
                .map_or(0, |own| own as Element + 1),
        }
    }

    pub(super) fn cells_of_parameter(&self, id: ClueTypeId, parameter: usize) -> Table {
        let cells =
            |clue: &Clue| clue.data[parameter].1.iter().map(|&own| own as Element).collect();
        self.table_of_cells(self.clues_of(id).map(|(_, clue)| cells(clue)))
    }

    fn table_of_cells(&self, rows: impl Iterator<Item = Vec<Element>>) -> Table {
        let seen = |mut cells: Vec<Element>| {
            cells.iter_mut().for_each(|cell| *cell = self.view.real_cell(*cell));
            cells.sort_unstable();
            cells.dedup();
            cells
        };
        Table::new(self.size(Sort::Cell), rows.map(seen))
    }
}
