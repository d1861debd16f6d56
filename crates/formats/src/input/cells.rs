//! What the entries of a grid say, and the state that they make.

use super::{Puzzle, SIDE};
use sudolog_engine::Setup;
use sudolog_language::board::{Geometry, Label};

/// What a number that stands alone in its cell counts as.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Standing {
    /// The text does not say. It is a given, unless a cell that it sees lists the number among
    /// others: then it is a last candidate that has not been placed yet.
    #[default]
    Unsaid,
    Given,
    Placed,
    Candidate,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cell {
    /// The numbers that the cell lists, as bits; none for a blank.
    pub numbers: u32,
    pub standing: Standing,
}

impl Standing {
    /// Reads the signs around a number: `<5>`, `(5)`, `+5`, `*5*` or `u5`. Signs that mark a
    /// pattern may come first.
    pub fn of(token: &str) -> Standing {
        let bare = token.trim_start_matches(['*', '@', '#']);
        if bare.starts_with('<') && bare.ends_with('>') {
            Standing::Given
        } else if bare.starts_with('(') && bare.ends_with(')') {
            Standing::Candidate
        } else if bare.starts_with('+')
            || token.starts_with('*') && token.ends_with('*')
            || token.len() == 2
                && token.starts_with(['u', 'U'])
                && token.ends_with(char::is_numeric)
        {
            Standing::Placed
        } else {
            Standing::Unsaid
        }
    }
}

impl Cell {
    pub fn new(numbers: u32, token: &str) -> Cell {
        Cell::known(numbers, Standing::of(token))
    }

    /// For formats that say what a lone number is.
    pub fn known(numbers: u32, standing: Standing) -> Cell {
        let is_lone = numbers.is_power_of_two();
        Cell { numbers, standing: if is_lone { standing } else { Standing::Unsaid } }
    }

    pub fn is_lone(self) -> bool {
        self.numbers.is_power_of_two()
    }
}

/// Whether the cells are pencil marks: one of them lists several numbers, or a lone candidate.
pub fn are_marks(cells: &[Cell]) -> bool {
    cells.iter().any(|cell| cell.numbers.count_ones() > 1 || cell.standing == Standing::Candidate)
}

impl Puzzle {
    pub(super) fn of_cells(geometry: Geometry, marks: Vec<Cell>) -> Puzzle {
        Puzzle { marks, ..Puzzle::new(geometry, Setup::default()) }
    }

    /// A symbol for each cell, or a sukaku; `None` for a map, or pencil marks at another size.
    pub(super) fn on_one_line(&self) -> Option<String> {
        let symbol = |numbers: u32| {
            numbers.checked_ilog2().map_or('.', |number| self.geometry.alphabet[number as usize])
        };
        let places = |cell: &Cell| {
            let numbers = if cell.numbers == 0 { u32::MAX } else { cell.numbers };
            (0..SIDE).map(move |bit| symbol(numbers & 1 << bit))
        };
        if self.geometry.has_holes {
            super::clues::holes::on_one_line(self)
        } else if self.marks.is_empty() {
            None
        } else if !are_marks(&self.marks) {
            Some(self.marks.iter().map(|cell| symbol(cell.numbers)).collect())
        } else if self.geometry.alphabet.len() == SIDE {
            Some(self.marks.iter().flat_map(places).collect())
        } else {
            None
        }
    }

    /// Makes the setup of a puzzle that was read as cells. What a lone number counts as depends on
    /// the cells that it sees, so this must wait until the blocks are known.
    pub(super) fn settle(&mut self, has_bands: bool) {
        let Puzzle { geometry, setup, remarks, marks, is_sukaku, lone_numbers, .. } = self;
        let Some(shape) = geometry.shape else { return };
        let (side, cells) = (shape.side(), std::mem::take(marks));
        let rectangle =
            |cell: u32| (cell / side / shape.block_height, cell % side / shape.block_width);
        let sees = |a: u32, b: u32| {
            a / side == b / side
                || a % side == b % side
                || has_bands && rectangle(a) == rectangle(b)
                || !geometry.blocks.is_empty()
                    && geometry.blocks[a as usize] == geometry.blocks[b as usize]
        };
        let names_givens = cells.iter().any(|cell| cell.standing == Standing::Given);
        // Marks that a value rules out, and marks that keep a lone number from being a given.
        let (mut stale, mut doubtful) = (Vec::new(), Vec::new());
        for (index, cell) in (0..).zip(&cells).filter(|(_, cell)| cell.numbers != 0) {
            let label = |number: u32| -> Label { index * side + number };
            let lists_it = |&(other, own): &(u32, &Cell)| {
                own.numbers & cell.numbers != 0 && !own.is_lone() && sees(index, other)
            };
            let rivals: Vec<u32> = if cell.is_lone() {
                (0..).zip(&cells).filter(lists_it).map(|(other, _)| other).collect()
            } else {
                Vec::new()
            };
            let may_be_given = cell.standing == Standing::Unsaid && cell.is_lone() && !names_givens;
            let number = cell.numbers.ilog2();
            let values = match cell.standing {
                Standing::Placed => &mut setup.placed,
                Standing::Given => &mut setup.givens,
                _ if may_be_given && rivals.is_empty() => &mut setup.givens,
                _ => {
                    setup.eliminated.extend(
                        (0..side).filter(|number| cell.numbers >> number & 1 == 0).map(label),
                    );
                    if may_be_given && !*is_sukaku {
                        lone_numbers.push(label(number));
                        doubtful.push(DoubtfulGiven { lone: index, number, rival: rivals[0] });
                    }
                    continue;
                }
            };
            values.push(label(number));
            stale.extend(rivals.into_iter().map(|rival| (rival, number)));
        }
        let name = |cell: u32| format!("r{}c{}", cell / side + 1, cell % side + 1);
        stale.sort_unstable();
        stale.dedup();
        if let Some(&(first, _)) = stale.first() {
            remarks.push(format!(
                "pencil marks that a value rules out are dropped: {}, the first in {}",
                stale.len(),
                name(first)
            ));
        }
        if let Some(first) = doubtful.first() {
            let lone: Vec<String> = doubtful.iter().map(|doubt| name(doubt.lone)).collect();
            let symbol = geometry.alphabet[first.number as usize];
            remarks.push(format!(
                "{} lists {symbol}, which stands alone in {}; if that is a stray mark, erase it. \
                 Read as candidates, not as givens: {}",
                name(first.rival),
                lone[0],
                lone.join(", ")
            ));
        }
    }
}

/// A number that stands alone in a cell, though a cell that it sees lists it among others.
struct DoubtfulGiven {
    lone: u32,
    number: u32,
    rival: u32,
}
