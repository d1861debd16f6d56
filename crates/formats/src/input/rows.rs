//! Gathers rows into 9×9 grids.

use super::grid::Row;
use super::{Mistake, Puzzle, Record, SIDE};
use sudolog_language::board::{Geometry, Shape};

/// The most rows that are gathered for one grid, counting the void ones around and between them.
const MAX_ROWS: usize = 100;

#[derive(Default)]
pub struct Rows {
    rows: Vec<Row>,
    /// A first line `1 2 … 9` that seems to number the columns.
    heading: Option<Row>,
    /// Whether a blank line followed the first row.
    is_double_spaced: bool,
}

impl Row {
    /// Whether it is `1 2 … 9`, which may be a row or may number the columns.
    fn counts_up(&self) -> bool {
        !self.has_name
            && self
                .cells
                .as_ref()
                .is_ok_and(|cells| (0..).zip(cells).all(|(index, cell)| cell.numbers == 1 << index))
    }
}

impl Rows {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Whether there is more than lines that may be a border.
    pub fn has_begun(&self) -> bool {
        self.rows.iter().any(|row| !row.is_dashes)
    }

    /// The index of the next row, if that may begin with its name: all rows so far must have one.
    pub fn name_due(&self) -> Option<usize> {
        let rows: Vec<&Row> = self.rows.iter().filter(|row| !row.is_dashes).collect();
        match rows[..] {
            [only] if only.counts_up() => Some(0),
            _ => rows.iter().all(|row| row.has_name).then_some(rows.len()),
        }
    }

    /// Takes the next row, and gives the rows of a grid once they are enough.
    pub fn add(&mut self, row: Row) -> Option<Vec<Row>> {
        // Nine dashes can be a row only where a dash is the blank.
        let rules_out_dashes = |row: &Row| !row.fits_dashes || row.has_name;
        if row.is_dashes && self.rows.iter().any(rules_out_dashes) {
            return None;
        } else if rules_out_dashes(&row) {
            self.rows.retain(|row| !row.is_dashes);
        }
        self.rows.push(row);
        let starts_counting = self.heading.is_none() && self.rows[0].counts_up();
        if starts_counting
            && (self.rows.get(1).is_some_and(|next| next.has_name)
                || self.rows.len() == SIDE && self.clashes_with_first())
        {
            self.heading = Some(self.rows.remove(0));
        }
        let is_whole = self.rows.iter().filter(|row| !row.is_void).count() == SIDE
            || self.rows.len() == SIDE && self.has_empty_row_of_dashes();
        if is_whole || self.rows.len() > MAX_ROWS { self.finish() } else { None }
    }

    /// Whether dashes stand within a band, but not between all rows as borders would.
    fn has_empty_row_of_dashes(&self) -> bool {
        let places: Vec<usize> =
            (0..self.rows.len()).filter(|&index| self.rows[index].is_dashes).collect();
        let is_within_band = |(earlier, place): (usize, &usize)| (place - earlier) % 3 != 0;
        places.len() < 4 && !places.contains(&0) && places.iter().enumerate().any(is_within_band)
    }

    /// Whether another row has a number that a first row of 1 to 9 would rule out.
    fn clashes_with_first(&self) -> bool {
        let ruled_out = |row: usize, column: usize| {
            if row < 3 { 0b111 << (column / 3 * 3) } else { 1 << column }
        };
        self.rows.iter().enumerate().skip(1).any(|(index, row)| {
            row.cells
                .iter()
                .flatten()
                .enumerate()
                .any(|(column, cell)| cell.numbers & ruled_out(index, column) != 0)
        })
    }

    /// A blank line may part the bands of a grid, or all its rows; elsewhere it ends the grid.
    pub fn goes_on_after_blank_line(&mut self) -> bool {
        let count = self.rows.len();
        let is_after_band =
            |count: usize| count.is_multiple_of(3) || count % 3 == 1 && self.rows[0].counts_up();
        let is_parting = is_after_band(count)
            || is_after_band(self.rows.iter().filter(|row| !row.is_dashes).count());
        self.is_double_spaced = count == 1 || self.is_double_spaced && count > 0;
        (is_parting || self.is_double_spaced) && (1..SIDE).contains(&count)
    }

    /// The rows as they stand, unless they are only a heading, or empty rows of a spreadsheet.
    pub fn finish(&mut self) -> Option<Vec<Row>> {
        let Rows { mut rows, heading, .. } = std::mem::take(self);
        // If a row is missing, the supposed heading was the first row after all.
        if let Some(first) = heading
            && rows.len() == SIDE - 1
            && !rows[0].has_name
        {
            rows.insert(0, first);
        }
        if rows.iter().filter(|row| !row.is_dashes).count() == SIDE {
            rows.retain(|row| !row.is_dashes);
        }
        let is_nothing =
            rows.iter().all(|row| row.is_void) || matches!(&rows[..], [only] if only.counts_up());
        (!is_nothing).then(|| without_spare(rows))
    }
}

/// Drops void rows, such as the `,,,,,,,,` of a spreadsheet, where only one choice of them leaves
/// nine rows. Any that stay are rows of blanks.
fn without_spare(mut rows: Vec<Row>) -> Vec<Row> {
    let sizes: Vec<usize> =
        rows.split(|row| row.is_void).map(<[Row]>::len).filter(|size| *size > 0).collect();
    let first = rows.iter().position(|row| !row.is_void).unwrap_or(0);
    let end = rows.iter().rposition(|row| !row.is_void).map_or(0, |last| last + 1);
    match rows.len().checked_sub(SIDE) {
        _ if sizes == [3, 3, 3] || sizes == [1; SIDE] => rows.retain(|row| !row.is_void),
        _ if end - first == SIDE => rows = rows.drain(first..end).collect(),
        Some(spare) if end == rows.len() && spare <= first => drop(rows.drain(..spare)),
        Some(_) if first == 0 && end <= SIDE => rows.truncate(SIDE),
        _ => {}
    }
    rows
}

/// The grid of those rows, or what is wrong with it.
pub fn record(rows: &[Row]) -> Record {
    let line = rows[0].line;
    let puzzle = puzzle(rows);
    let text = puzzle.as_ref().ok().and_then(Puzzle::on_one_line);
    let text = text.unwrap_or_else(|| format!("(grid at line {line})"));
    Record { line, text, rest: String::new(), puzzle }
}

fn puzzle(rows: &[Row]) -> Result<Puzzle, Mistake> {
    let mut cells = Vec::new();
    for row in rows {
        cells.extend(row.cells.clone().map_err(|flaw| flaw.on_line(row.line))?);
    }
    let (count, last) = (rows.len(), &rows[rows.len() - 1]);
    if count != SIDE {
        let message =
            format!("this grid has {count} row{}, not {SIDE}", if count == 1 { "" } else { "s" });
        return Err(Mistake { columns: 0..last.length, ..Mistake::on(last.line, message) });
    }
    Ok(Puzzle::of_cells(Geometry::grid(Shape::CLASSIC), cells))
}
