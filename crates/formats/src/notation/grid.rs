//! States as grids, or for a map as a list of regions.

use sudolog_language::board::{
    Board, Element, Family, Geometry, Label, Layout, Mark, Slot, Sort, State, ones,
};

/// The values of all cells on one line, with a dot for each open cell.
pub fn line(board: &Board, state: &State) -> String {
    let symbol = |slot| {
        ones(state.mask(Mark::Value, slot))
            .next()
            .map_or('.', |number| board.layout.geometry.alphabet[number as usize])
    };
    board.family(Family::Rc).map(symbol).collect()
}

/// The same for some labels, of which no two share a cell.
pub fn line_of(board: &Board, labels: &[Label]) -> String {
    let Geometry { alphabet, .. } = &board.layout.geometry;
    let mut symbols = vec!['.'; board.size(Sort::Cell) as usize];
    for &label in labels {
        symbols[label as usize / alphabet.len()] = alphabet[label as usize % alphabet.len()];
    }
    symbols.into_iter().collect()
}

/// The candidates of each cell, which read back as the same state.
pub fn pencil_marks(board: &Board, state: &State) -> String {
    picture(board, state, &|_| "")
}

/// The same with a sign at some cells, as on forums. It reads back without the signs.
pub fn picture(board: &Board, state: &State, sign: &dyn Fn(Element) -> &'static str) -> String {
    let geometry = &board.layout.geometry;
    if geometry.is_map() {
        return regions(board, state, sign);
    }
    let entries = (0..).zip(entries(board, state, Family::Rc));
    let signed =
        |(cell, entry)| format!("{}{}", sign(cell), with_standing(board, state, cell, entry));
    let entries: Vec<String> = entries.map(signed).collect();
    let grid =
        if geometry.has_holes { with_holes(geometry, &entries) } else { bordered(board, &entries) };
    let drawing = block_letters(geometry);
    let rows = drawing.chunks(geometry.numbers() as usize).map(String::from_iter);
    rows.chain(clue_lines(board)).fold(grid, |text, line| text + &line + "\n")
}

/// A puzzle with these givens, as it reads back: on one line, unless its board has holes.
pub fn puzzle_text(board: &Board, givens: &[Label]) -> String {
    let (geometry, cells) = (&board.layout.geometry, line_of(board, givens));
    if geometry.has_holes {
        let rows = with_holes(geometry, &Vec::from_iter(cells.chars().map(String::from)));
        return rows + &clue_lines(board).join("\n");
    }
    let drawing = String::from_iter(block_letters(geometry));
    [vec![format!("{cells} {drawing}").trim_end().to_owned()], clue_lines(board)]
        .concat()
        .join("; ")
}

/// By cell. It is empty where the blocks are rectangles.
pub fn block_letters(geometry: &Geometry) -> Vec<char> {
    geometry.blocks.iter().map(|&block| char::from(b'A' + block as u8)).collect()
}

/// Clues with cells make a puzzle a `variant`, unless it names another kind.
fn clue_lines(board: &Board) -> Vec<String> {
    let Layout { kind, geometry, .. } = &*board.layout;
    let is_evident = kind == "variant" && geometry.clues.iter().any(|clue| !clue.cells.is_empty());
    let named = (!is_evident && !geometry.clues.is_empty()).then(|| format!("kind {kind}"));
    named.into_iter().chain(geometry.clues.iter().map(|clue| geometry.clue_text(clue))).collect()
}

/// `entries` are by cell.
fn with_holes(geometry: &Geometry, entries: &[String]) -> String {
    let entry = |square: &Option<Element>| square.map_or("x", |cell| &entries[cell as usize]);
    let width = |column: usize| {
        geometry.picture.iter().map(|row| entry(&row[column]).len()).max().unwrap_or(1)
    };
    let line = |row: &Vec<Option<Element>>| {
        let padded =
            row.iter().enumerate().map(|(at, square)| format!("{:1$} ", entry(square), width(at)));
        format!("{}\n", String::from_iter(padded).trim_end())
    };
    geometry.picture.iter().map(line).collect()
}

fn regions(board: &Board, state: &State, sign: &dyn Fn(Element) -> &'static str) -> String {
    let geometry = &board.layout.geometry;
    let region = |cell: Slot| {
        let colours: Vec<String> = ones(state.mask(Mark::Candidate, cell))
            .map(|colour| (colour + 1).to_string())
            .collect();
        let around: Vec<&str> = geometry.neighbours[cell as usize]
            .iter()
            .map(|&other| &*geometry.names[other as usize])
            .collect();
        let line = format!(
            "{}{} = {}: {}",
            sign(cell),
            geometry.names[cell as usize],
            with_standing(board, state, cell, colours.join(" ")),
            around.join(", ")
        );
        format!("{}\n", line.trim_end())
    };
    std::iter::once(format!("colours: {}\n", geometry.numbers()))
        .chain(board.family(Family::Rc).map(region))
        .collect()
}

/// For each slot of a family, the positions that it still has, counted from 1.
pub fn entries(board: &Board, state: &State, family: Family) -> Vec<String> {
    let geometry = &board.layout.geometry;
    let symbols = if family == Family::Rc {
        geometry.alphabet.clone()
    } else {
        Geometry::digits(geometry.numbers())
    };
    let entry = |slot| {
        ones(state.mask(Mark::Candidate, slot)).map(|position| symbols[position as usize]).collect()
    };
    board.family(family).map(entry).collect()
}

/// Those entries as a grid.
pub fn space(board: &Board, state: &State, family: Family) -> String {
    bordered(board, &entries(board, state, family))
}

/// An entry with the sign that it needs to read back the same: `+5` for a value that is no given,
/// and `(5)` for a lone candidate. A solved grid has no signs.
fn with_standing(board: &Board, state: &State, cell: Slot, entry: String) -> String {
    if state.mask(Mark::Candidate, cell).count_ones() != 1 {
        return entry;
    }
    let label = state.first_candidate(board, cell);
    if state.is(Mark::Given, label) || state.is_solved() {
        entry
    } else if state.is(Mark::Value, label) {
        format!("+{entry}")
    } else {
        format!("({entry})")
    }
}

fn bordered(board: &Board, entries: &[String]) -> String {
    let side = board.size(Sort::Number) as usize;
    let blocks = if board.layout.has_bands() { board.layout.geometry.shape } else { None };
    let (height, width) = blocks
        .map_or((side, side), |shape| (shape.block_height as usize, shape.block_width as usize));
    let widths: Vec<usize> = (0..side)
        .map(|column| entries[column..].iter().step_by(side).map(String::len).max().unwrap_or(1))
        .collect();
    let dashes =
        widths.chunks(width).map(|stack| "-".repeat(stack.iter().sum::<usize>() + width + 1));
    let border = format!("+{}+\n", dashes.collect::<Vec<_>>().join("+"));
    let mut text = border.clone();
    for band in entries.chunks(side * height) {
        for row in band.chunks(side) {
            let padded: Vec<String> =
                row.iter().zip(&widths).map(|(entry, &width)| format!("{entry:width$}")).collect();
            text += &format!(
                "| {} |\n",
                padded.chunks(width).map(|stack| stack.join(" ")).collect::<Vec<_>>().join(" | ")
            );
        }
        text += &border;
    }
    text
}
