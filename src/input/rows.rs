//! Gathers rows into 9×9 grids.

use super::cells::{Cell, are_marks};
use super::grid::Row;
use super::{Mistake, Puzzle, Record, SIDE};
use crate::board::{Shape, Terrain};

/// With the void rows around and between.
const MAX_ROWS: usize = 100;

#[derive(Default)]
pub struct Rows {
    rows: Vec<Row>,
    /// A first line `1 2 … 9` that seems to number the columns.
    heading: Option<Row>,
    /// Whether a blank line followed the first row.
    is_double_spaced: bool,
    /// The first and the last line of the latest grids, as far as no line parts them.
    unbroken: Option<(usize, usize)>,
}

impl Row {
    fn counts_up(&self) -> bool {
        !self.has_label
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

    /// The index of the next row, unless those so far have no labels.
    pub fn label_due(&self) -> Option<usize> {
        match &self.rows[..] {
            [only] if only.counts_up() => Some(0),
            rows => rows.iter().all(|row| row.has_label).then_some(rows.len()),
        }
    }

    pub fn add(&mut self, row: Row) -> Option<Record> {
        self.rows.push(row);
        let starts_counting = self.heading.is_none() && self.rows[0].counts_up();
        if starts_counting
            && (self.rows.get(1).is_some_and(|next| next.has_label)
                || self.rows.len() == SIDE && self.clashes_with_first())
        {
            self.heading = Some(self.rows.remove(0));
        }
        let is_whole = self.rows.iter().filter(|row| !row.is_void).count() == SIDE;
        (is_whole || self.rows.len() > MAX_ROWS).then(|| self.finish()).flatten()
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
    pub fn add_blank_line(&mut self) -> Option<Record> {
        let (count, may_have_heading) =
            (self.rows.len(), self.rows.first().is_some_and(Row::counts_up));
        self.is_double_spaced = count == 1 || self.is_double_spaced && count > 0;
        let goes_on =
            count.is_multiple_of(3) || may_have_heading && count % 3 == 1 || self.is_double_spaced;
        (!goes_on || count >= SIDE).then(|| self.finish()).flatten()
    }

    /// The grid as it stands, unless it is only a heading, or empty rows of a spreadsheet.
    pub fn finish(&mut self) -> Option<Record> {
        let Rows { mut rows, heading, unbroken, .. } = std::mem::take(self);
        if let Some(first) = heading.filter(|_| rows.len() == SIDE - 1 && !rows[0].has_label) {
            rows.insert(0, first);
        }
        let is_nothing =
            rows.iter().all(|row| row.is_void) || matches!(&rows[..], [only] if only.counts_up());
        let rows = (!is_nothing).then(|| without_spare(rows))?;
        let joined = unbroken.filter(|(_, last)| last + 1 == rows[0].line).map(|(first, _)| first);
        self.unbroken = Some((joined.unwrap_or(rows[0].line), rows[rows.len() - 1].line));
        Some(record(&rows, joined))
    }
}

/// Drops void rows where only one choice of them leaves nine rows.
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

/// `joined` is the first line of the grids that it follows without a break.
fn record(rows: &[Row], joined: Option<usize>) -> Record {
    let (line, last) = (rows[0].line, &rows[rows.len() - 1]);
    let mistake = |line, columns, message| Mistake { line, columns, message, is_prose: false };
    let cells = rows.iter().map(|row| {
        row.cells.clone().map_err(|(columns, message)| mistake(row.line, columns, message))
    });
    let cells = cells.collect::<Result<Vec<_>, _>>().and_then(|cells| match rows.len() {
        SIDE => Ok(cells.concat()),
        count => {
            let mut message = format!(
                "this grid has {count} row{}, not {SIDE}",
                if count == 1 { "" } else { "s" }
            );
            message.extend(joined.map(|first| {
                format!(
                    "; nothing parts the grids from line {first} on, so one of those may lack a \
                     row, and then the later ones are misread"
                )
            }));
            Err(mistake(last.line, 0..last.length, message))
        }
    });
    Record {
        line,
        text: cells.as_deref().map_or(format!("(grid at line {line})"), on_one_line),
        rest: String::new(),
        puzzle: cells.map(|cells| Puzzle::of_cells(Terrain::grid(Shape::CLASSIC), cells)),
    }
}

/// As 81 cells, or as a sukaku.
pub fn on_one_line(cells: &[Cell]) -> String {
    let symbol = |numbers: u32| {
        numbers.checked_ilog2().map_or('.', |number| char::from(b'1' + number as u8))
    };
    let places = |cell: &Cell| {
        let numbers = if cell.numbers == 0 { u32::MAX } else { cell.numbers };
        (0..SIDE).map(move |bit| symbol(numbers & 1 << bit))
    };
    match are_marks(cells) {
        true => cells.iter().flat_map(places).collect(),
        false => cells.iter().map(|cell| symbol(cell.numbers)).collect(),
    }
}
