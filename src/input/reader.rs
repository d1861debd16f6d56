//! Reads puzzles line by line, telling the formats apart by their content.

use super::grid::{self, Row};
use super::{Form, Mistake, Puzzle, Record, SIDE, hodoku, line, lines, maps, sizes};
use std::ops::Range;

pub struct Reader {
    form: Form,
    /// The blocks of a jigsaw that was read whole.
    blocks: Vec<u32>,
    line: usize,
    /// The rows of a grid that is not complete yet.
    rows: Vec<Row>,
    /// Whether a blank line followed the first of them.
    is_double_spaced: bool,
}

impl Reader {
    pub fn new(form: Form) -> Reader {
        Reader { form, blocks: Vec::new(), line: 0, rows: Vec::new(), is_double_spaced: false }
    }

    /// Takes the next line, without its ending, and adds the records that it completes.
    pub fn read(&mut self, line: &str, records: &mut Vec<Record>) {
        self.line += 1;
        let first = records.len();
        if self.form.is_map {
            self.read_map(line, records)
        } else {
            self.read_grid(line, records)
        }
        records[first..].iter_mut().for_each(|record| self.complete(record));
    }

    fn read_map(&mut self, line: &str, records: &mut Vec<Record>) {
        let (text, rest) = line.trim().split_once('\t').unwrap_or((line.trim(), ""));
        if text.is_empty() || text.starts_with('#') || is_header(text) {
            return;
        }
        let puzzle = match maps::is_one_line(text) {
            true => maps::read(text).and_then(|map| map.puzzle(self.form.colours)),
            false => Err(Mistake::on(
                1,
                "expected a map on one line: a CSP-Rules `(solve …)` or a game ID",
            )),
        };
        let puzzle = puzzle.map_err(|mistake| Mistake { line: self.line, ..mistake });
        records.push(Record {
            line: self.line,
            text: text.to_owned(),
            rest: rest.to_owned(),
            puzzle,
        });
    }

    /// Adds what the form says to a grid.
    fn complete(&self, Record { line, text, rest, puzzle: outcome }: &mut Record) {
        let (Ok(puzzle), Form { draws_blocks, shape, .. }) = (&mut *outcome, self.form) else {
            return;
        };
        if draws_blocks {
            puzzle.terrain.blocks =
                sizes::split_blocks(rest).map_or_else(|| self.blocks.clone(), |(_, blocks)| blocks);
        }
        let side = puzzle.terrain.numbers();
        if draws_blocks && puzzle.terrain.blocks.len() as u32 != side * side {
            *outcome = Err(Mistake::on(
                *line,
                format!(
                    "the puzzle must be followed by its blocks: a letter for each cell, {side} of each"
                ),
            ));
        } else if shape.is_some_and(|shape| shape.side() != side) {
            *outcome =
                Err(Mistake::on(*line, format!("those blocks do not fit a grid of side {side}")));
        } else if !self.form.is_map {
            puzzle.terrain.shape = shape.or(puzzle.terrain.shape);
            if !text.starts_with(':') {
                place_lone_candidates(puzzle, self.form.has_bands);
            }
        }
    }

    fn read_grid(&mut self, line: &str, records: &mut Vec<Record>) {
        let content = line.trim_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}');
        if content.is_empty() && !grid::is_empty_spreadsheet_row(line) {
            // A blank line may part the bands of a grid, or all its rows; elsewhere it ends the grid.
            self.is_double_spaced =
                self.rows.len() == 1 || self.is_double_spaced && !self.rows.is_empty();
            if !self.rows.len().is_multiple_of(3) && !self.is_double_spaced {
                self.flush(records);
            }
            return;
        }
        if content.starts_with('#') && self.rows.is_empty() || content.starts_with("//") {
            return;
        }
        let classic = |(place, setup): line::Reading| (place, setup.map(Puzzle::classic));
        let sized = |(place, puzzle): (Range<usize>, Result<Puzzle, String>)| {
            (place.clone(), puzzle.map_err(|message| (place, message)))
        };
        let whole = hodoku::read(line)
            .or_else(|| line::read(line))
            .map(classic)
            .or_else(|| sizes::line(line).filter(|_| self.rows.is_empty()).map(sized));
        if whole.is_none() {
            if grid::is_border(content) || self.rows.is_empty() && is_header(content) {
                return;
            }
            if let Some(rows) = grid::rows(line, self.line) {
                if rows.len() == SIDE {
                    self.flush(records);
                }
                self.rows.extend(rows);
                records.extend(
                    (self.rows.len() == SIDE).then(|| grid::record(std::mem::take(&mut self.rows))),
                );
                return;
            }
        }
        let in_grid = whole.is_none() && !self.rows.is_empty();
        if let Some(flaw) =
            grid::flaw(line).filter(|_| whole.is_none() && (in_grid || content.contains('|')))
        {
            self.rows.push(Row::flawed(line, self.line, flaw));
            records.extend(
                (self.rows.len() == SIDE).then(|| grid::record(std::mem::take(&mut self.rows))),
            );
            return;
        }
        self.flush(records);
        let is_prose = whole.is_none() && line::is_prose(line);
        let (place, setup) = whole.unwrap_or_else(|| classic(line::explain(line)));
        let rest = [&line[..place.start], &line[place.end..]]
            .map(|part| part.trim_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}'));
        records.push(Record {
            line: self.line,
            text: line[place].to_owned(),
            rest: if rest.contains(&"") { rest.concat() } else { rest.join(" ") },
            puzzle: setup.map_err(|(columns, message)| Mistake {
                line: self.line,
                columns,
                message,
                is_prose,
            }),
        });
    }

    /// Takes the place of `read` for a line that could not be had.
    pub fn refuse(&mut self, message: &str, records: &mut Vec<Record>) {
        self.line += 1;
        self.finish(records);
        records.push(Record {
            line: self.line,
            text: format!("(line {})", self.line),
            rest: String::new(),
            puzzle: Err(Mistake::on(self.line, message)),
        });
    }

    /// Adds the grid that the input left unfinished, if any.
    pub fn finish(&mut self, records: &mut Vec<Record>) {
        let first = records.len();
        self.flush(records);
        records[first..].iter_mut().for_each(|record| self.complete(record));
    }

    fn flush(&mut self, records: &mut Vec<Record>) {
        if !self.rows.is_empty() {
            records.push(grid::record(std::mem::take(&mut self.rows)));
        }
    }
}

/// The one puzzle in a text. Words around it, such as a title, are passed over.
pub fn read_one(text: &str, form: Form) -> Result<Puzzle, Mistake> {
    if form.is_map {
        return maps::read(text)?.puzzle(form.colours);
    }
    let (text, blocks) = form
        .draws_blocks
        .then(|| sizes::split_blocks(text))
        .flatten()
        .unwrap_or((text.to_owned(), Vec::new()));
    let (mut reader, mut records) = (Reader { blocks, ..Reader::new(form) }, Vec::new());
    if let Some((line, puzzle)) = sizes::grid(&text) {
        let puzzle = puzzle.map_err(|message| Mistake::on(line, message));
        records.push(Record { line, text: String::new(), rest: String::new(), puzzle });
        reader.complete(&mut records[0]);
    } else {
        lines(&text).for_each(|line| reader.read(line, &mut records));
        reader.finish(&mut records);
    }
    let is_prose = |record: &Record| record.puzzle.as_ref().is_err_and(|mistake| mistake.is_prose);
    if !records.iter().all(is_prose) {
        records.retain(|record| !is_prose(record));
    }
    if let Some(mistake) = records.iter().find_map(|record| record.puzzle.as_ref().err()) {
        return Err(mistake.clone());
    }
    match records.len() {
        0 => Err(Mistake::on(1, "there is no puzzle here")),
        1 => records.remove(0).puzzle,
        _ => Err(Mistake::on(
            records[1].line,
            "a second puzzle starts here, but this command takes one; `rate` takes many",
        )),
    }
}

/// The heading of a table of puzzles.
fn is_header(line: &str) -> bool {
    let names_puzzles = |field: &str| {
        ["puzzle", "puzzles", "quizzes", "sudoku", "grid"]
            .contains(&field.trim_matches([' ', '"']).to_lowercase().as_str())
    };
    line.split([',', ';', '\t']).any(names_puzzles)
}

/// Among pencil marks a lone candidate is a given, unless a cell that it sees still has that
/// number; then it is left as a naked single.
fn place_lone_candidates(Puzzle { terrain, setup }: &mut Puzzle, has_bands: bool) {
    let (Some(shape), false) = (terrain.shape, setup.eliminated.is_empty()) else { return };
    let side = shape.side();
    let mut cells = vec![(1u32 << side) - 1; (side * side) as usize];
    setup
        .eliminated
        .iter()
        .for_each(|label| cells[(label / side) as usize] &= !(1 << (label % side)));
    let rectangle = |cell: u32| (cell / side / shape.block_height, cell % side / shape.block_width);
    let sees = |a: u32, b: u32| {
        a / side == b / side
            || a % side == b % side
            || has_bands && rectangle(a) == rectangle(b)
            || !terrain.blocks.is_empty()
                && terrain.blocks[a as usize] == terrain.blocks[b as usize]
    };
    for (cell, &numbers) in (0..).zip(&cells).filter(|(_, numbers)| numbers.is_power_of_two()) {
        if !(0..)
            .zip(&cells)
            .any(|(other, &own)| own & numbers != 0 && own != numbers && sees(cell, other))
        {
            setup.givens.push(cell * side + numbers.ilog2());
            setup.eliminated.retain(|label| label / side != cell);
        }
    }
}
