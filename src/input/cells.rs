//! What the entries of a grid say, and the state that they make.

use super::Puzzle;
use crate::board::{Label, Terrain};
use crate::engine::Setup;

/// What a lone number is.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Standing {
    /// A given, unless a cell that it sees lists the number among others.
    #[default]
    Unsaid,
    Given,
    Placed,
    Candidate,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cell {
    /// As bits; none for a blank.
    pub numbers: u32,
    pub standing: Standing,
}

impl Standing {
    /// From the signs around the number, among which may be those that mark a pattern.
    pub fn of(token: &str) -> Standing {
        let bare = token.trim_start_matches(['*', '@', '#']);
        match () {
            _ if bare.starts_with('<') && bare.ends_with('>') => Standing::Given,
            _ if bare.starts_with('(') && bare.ends_with(')') => Standing::Candidate,
            _ if bare.starts_with('+') || token.starts_with('*') && token.ends_with('*') => {
                Standing::Placed
            }
            _ if token.len() == 2
                && token.starts_with(['u', 'U'])
                && token.ends_with(char::is_numeric) =>
            {
                Standing::Placed
            }
            _ => Standing::Unsaid,
        }
    }
}

impl Cell {
    pub fn new(numbers: u32, token: &str) -> Cell {
        Cell {
            numbers,
            standing: if numbers.is_power_of_two() {
                Standing::of(token)
            } else {
                Standing::Unsaid
            },
        }
    }

    pub fn is_lone(self) -> bool {
        self.numbers.is_power_of_two()
    }
}

/// Whether a cell has several numbers, or one that is no value.
pub fn are_marks(cells: &[Cell]) -> bool {
    cells.iter().any(|cell| cell.numbers.count_ones() > 1 || cell.standing == Standing::Candidate)
}

impl Puzzle {
    pub(super) fn of_cells(terrain: Terrain, marks: Vec<Cell>) -> Puzzle {
        Puzzle { marks, ..Puzzle::new(terrain, Setup::default()) }
    }

    /// Makes the setup, if the puzzle was read as cells.
    pub(super) fn settle(&mut self, has_bands: bool) {
        let Puzzle { terrain, setup, remarks, marks } = self;
        let Some(shape) = terrain.shape else { return };
        let (side, cells) = (shape.side(), std::mem::take(marks));
        let rectangle =
            |cell: u32| (cell / side / shape.block_height, cell % side / shape.block_width);
        let sees = |a: u32, b: u32| {
            a / side == b / side
                || a % side == b % side
                || has_bands && rectangle(a) == rectangle(b)
                || !terrain.blocks.is_empty()
                    && terrain.blocks[a as usize] == terrain.blocks[b as usize]
        };
        let names_givens = cells.iter().any(|cell| cell.standing == Standing::Given);
        let mut stale = Vec::new();
        for (index, cell) in (0..).zip(&cells).filter(|(_, cell)| cell.numbers != 0) {
            let label = |number: u32| -> Label { index * side + number };
            let lists_it = |&(other, own): &(u32, &Cell)| {
                own.numbers & cell.numbers != 0 && !own.is_lone() && sees(index, other)
            };
            let mut rivals =
                (0..).zip(&cells).filter(lists_it).map(|(other, _)| (other, cell.numbers));
            let values = match cell.standing {
                Standing::Placed => &mut setup.placed,
                Standing::Given => &mut setup.givens,
                Standing::Unsaid if cell.is_lone() && !names_givens && rivals.next().is_none() => {
                    &mut setup.givens
                }
                _ => {
                    setup.eliminated.extend(
                        (0..side).filter(|number| cell.numbers >> number & 1 == 0).map(label),
                    );
                    continue;
                }
            };
            values.push(label(cell.numbers.ilog2()));
            stale.extend(rivals);
        }
        stale.sort_unstable();
        stale.dedup();
        if let Some((first, _)) = stale.first() {
            let (count, row, column) = (stale.len(), first / side + 1, first % side + 1);
            remarks.push(format!(
                "pencil marks that a value rules out are dropped: {count}, the first in \
                 r{row}c{column}"
            ));
        }
    }
}
