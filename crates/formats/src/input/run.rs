//! Cuts a run of rows, with no blank line or words in it, into grids.
//!
//! Counting to nine would misread every grid after one that lacks a row. But nine rows taken from
//! two different grids nearly always repeat a value in a column or a block. So each way to cut the
//! run gets a cost, and the cheapest way is found by dynamic programming. A piece of nine rows
//! costs 0, or 2 if it repeats a value. A piece of eight or ten rows costs 3, and any other 4.
//!
//! Take 26 rows, which were three grids until the first lost a row. Cut as 9 + 9 + 8, the first two
//! pieces mix grids, so the cost is 2 + 2 + 3. Cut as 8 + 9 + 9, it is 3 + 0 + 0. So the first grid
//! is reported as damaged, and the other two are read.

use super::grid::Row;
use super::{Mistake, Record, SIDE, rows};
use std::collections::BTreeSet;

/// The most rows that one damaged grid is taken to have.
const MAX_HEIGHT: usize = SIDE + 2;
/// So many rows are weighed for each cut.
const LOOKAHEAD: usize = 8 * SIDE;

pub struct Run {
    has_bands: bool,
    rows: Vec<Row>,
}

impl Run {
    pub fn new(has_bands: bool) -> Run {
        Run { has_bands, rows: Vec::new() }
    }

    /// Takes rows that were counted off as a grid, and gives the grids that are now certain.
    pub fn add(&mut self, rows: Vec<Row>) -> Vec<Record> {
        // Names of rows say where a grid starts; empty rows leave too little to judge by.
        if rows.iter().any(|row| row.has_name || row.is_void) {
            let mut grids = self.finish();
            grids.push(rows::record(&rows));
            return grids;
        }
        self.rows.extend(rows);
        let mut grids = Vec::new();
        while self.rows.len() >= LOOKAHEAD {
            grids.push(self.cut(false));
        }
        grids
    }

    pub fn finish(&mut self) -> Vec<Record> {
        let mut grids = Vec::new();
        while !self.rows.is_empty() {
            grids.push(self.cut(true));
        }
        grids
    }

    /// Takes the first grid off.
    fn cut(&mut self, is_end: bool) -> Record {
        let height = self.first_height(is_end);
        let mut grid = rows::record(&self.rows[..height]);
        self.rows.drain(..height);
        if let Err(Mistake { message, .. }) = &mut grid.puzzle
            && height > MAX_HEIGHT
        {
            *message += &format!(
                "; nothing parts the grids from line {} on, and which of them is damaged cannot \
                 be told",
                grid.line
            );
        }
        grid
    }

    /// The rows up to the first cut that all the cheapest ways share.
    fn first_height(&self, is_end: bool) -> usize {
        let count = self.rows.len();
        if count <= SIDE || (0..count).step_by(SIDE).all(|start| self.is_grid_at(start)) {
            return count.min(SIDE);
        }
        // While more rows may follow, the last few cost nothing.
        let last = if is_end { count } else { count - (SIDE - 1) };
        let ends = |start: usize| start + 1..=count.min(start + MAX_HEIGHT);
        let mut cheapest = vec![0; count + 1];
        for start in (0..last).rev() {
            let costs = ends(start).map(|end| self.cost(start, end) + cheapest[end]);
            cheapest[start] = costs.min().unwrap_or(0);
        }
        let mut cuts = BTreeSet::from([0]);
        while let Some(start) = cuts.pop_first() {
            if start > 0 && cuts.is_empty() || start >= last {
                return start;
            }
            let is_cheapest =
                |&end: &usize| self.cost(start, end) + cheapest[end] == cheapest[start];
            cuts.extend(ends(start).filter(is_cheapest));
        }
        count
    }

    /// How unlikely it is that some rows are one grid.
    fn cost(&self, start: usize, end: usize) -> u32 {
        match (end - start).abs_diff(SIDE) {
            0 if self.is_grid_at(start) => 0,
            0 => 2,
            1 => 3,
            _ => 4,
        }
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
