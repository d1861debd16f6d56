//! Cuts a run of rows, with no blank line or words in it, into grids.
//!
//! Counting to nine would misread every grid after one that lacks a row. Nine rows of two
//! different grids nearly always repeat a value, so a cut is made where the grids after it do not.

use super::grid::Row;
use super::{Mistake, Record, SIDE, rows};

/// The numbers of rows that a damaged grid is taken to have, the likeliest first.
const DAMAGED_HEIGHTS: [usize; 5] = [8, 10, 7, 11, 6];
/// Enough rows for a damaged grid and two more.
const LOOKAHEAD: usize = 4 * SIDE;

pub struct Run {
    has_bands: bool,
    rows: Vec<Row>,
    /// The line of the first grid that repeats a value, though no better cut was found.
    doubtful: Option<usize>,
}

impl Run {
    pub fn new(has_bands: bool) -> Run {
        Run { has_bands, rows: Vec::new(), doubtful: None }
    }

    /// Takes rows that were counted off as a grid, and gives the grids that are now certain.
    pub fn add(&mut self, rows: Vec<Row>) -> Vec<Record> {
        // Labels say where a grid starts; empty rows leave too little to judge by.
        if rows.iter().any(|row| row.has_label || row.is_void) {
            let mut grids = self.finish();
            grids.push(rows::record(&rows));
            return grids;
        }
        self.rows.extend(rows);
        let mut grids = Vec::new();
        while self.rows.len() >= LOOKAHEAD {
            grids.push(self.cut());
        }
        grids
    }

    pub fn finish(&mut self) -> Vec<Record> {
        let mut grids = Vec::new();
        while !self.rows.is_empty() {
            grids.push(self.cut());
        }
        self.doubtful = None;
        grids
    }

    /// Takes the first grid off.
    fn cut(&mut self) -> Record {
        let height = self.first_height();
        if height == SIDE && !self.is_grid_at(0) {
            self.doubtful.get_or_insert(self.rows[0].line);
        }
        let mut grid = rows::record(&self.rows[..height]);
        self.rows.drain(..height);
        if let Err(Mistake { message, .. }) = &mut grid.puzzle {
            if height > SIDE + 2 {
                *message += &format!("; one of two grids from line {} on lacks a row", grid.line);
            } else if let Some(first) = self.doubtful.filter(|_| height < SIDE) {
                *message += &format!(
                    "; nothing parts the grids from line {first} on, so one of those may lack a \
                     row, and then the later ones are misread"
                );
            }
        }
        grid
    }

    fn first_height(&self) -> usize {
        if self.rows.len() <= SIDE || self.do_grids_follow(SIDE) {
            return self.rows.len().min(SIDE);
        }
        let is_sound = self.is_grid_at(0);
        match DAMAGED_HEIGHTS.into_iter().find(|&height| self.do_grids_follow(height)) {
            // The rows in between fit both grids, so neither is known.
            Some(height) if height < SIDE && is_sound => height + SIDE,
            Some(height) => height,
            None if is_sound || self.is_grid_at(SIDE) => SIDE,
            None => {
                DAMAGED_HEIGHTS.into_iter().find(|&height| self.is_grid_at(height)).unwrap_or(SIDE)
            }
        }
    }

    /// Whether two sound grids start at a row, or as many as the run has left.
    fn do_grids_follow(&self, start: usize) -> bool {
        let is_grid_or_end = |start| start == self.rows.len() || self.is_grid_at(start);
        start == self.rows.len() || self.is_grid_at(start) && is_grid_or_end(start + SIDE)
    }

    /// Whether nine rows start there, and repeat no value in a column or a block.
    fn is_grid_at(&self, start: usize) -> bool {
        let Some(rows) = self.rows.get(start..start + SIDE) else { return false };
        let (mut columns, mut blocks) = ([0; SIDE], [0; SIDE]);
        for (index, row) in rows.iter().enumerate() {
            let cells = row.cells.iter().flatten().enumerate();
            for (column, cell) in cells.filter(|(_, cell)| cell.is_lone()) {
                let block = index / 3 * 3 + column / 3;
                let seen = columns[column] | if self.has_bands { blocks[block] } else { 0 };
                if seen & cell.numbers != 0 {
                    return false;
                }
                columns[column] |= cell.numbers;
                blocks[block] |= cell.numbers;
            }
        }
        true
    }
}
