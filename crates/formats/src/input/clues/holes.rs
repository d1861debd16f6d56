//! A board with holes: its rows, on lines or parted by `/`, with `x` for a black square.

use crate::input::cells::Standing;
use crate::input::table::Table;
use crate::input::{Mistake, Puzzle, Record, line, lines, sequence, trimmed};
use sudolog_engine::Setup;
use sudolog_language::board::{Element, Geometry};

/// In squares.
pub const MAX_SIDE: usize = 60;
const BLACK: [&str; 4] = ["x", "X", "B", "■"];

/// A row with spaces has an entry between each two, which may list candidates.
fn entries(row: &str) -> Vec<&str> {
    let words: Vec<&str> =
        trimmed(row).split([' ', '\t', ',']).filter(|own| !own.is_empty()).collect();
    if let [packed] = words[..] { packed.split_inclusive(|_| true).collect() } else { words }
}

/// Whether the text is one row or more, rather than words.
pub fn is_rows(text: &str) -> bool {
    let is_foreign = |c: char| c.is_alphabetic() && !"xXB".contains(c);
    let is_words = line::is_prose(text) && text.contains(is_foreign);
    !is_words && !trimmed(text).is_empty()
}

/// Whether the text has a row with both black and white squares.
pub fn is_evident(text: &str) -> bool {
    text.split(['/', ';']).any(is_evident_row)
}

/// Whether it is a row of black squares only, as the first of a Kakuro is.
pub fn is_black(row: &str) -> bool {
    let entries = entries(row);
    entries.len() > 1 && entries.iter().all(|own| BLACK[..2].contains(own))
}

fn is_evident_row(row: &str) -> bool {
    let entries = entries(row);
    let is_square =
        |own: &&str| BLACK[..2].contains(own) || own.len() == 1 && ".123456789".contains(own);
    entries.iter().all(is_square)
        && entries.contains(&".")
        && entries.iter().any(|own| BLACK.contains(own))
}

/// `None` if the text is empty. `start` is the number of its first line.
pub fn read(text: &str, start: usize) -> Option<Record> {
    let is_content = |line: &str| !trimmed(line).is_empty() && Table::headed_by(line).is_none();
    let content = (start..).zip(lines(text)).filter(|(_, line)| is_content(line));
    let (rows, words): (Vec<(usize, &str)>, Vec<_>) = content.partition(|(_, line)| is_rows(line));
    let rows =
        rows.iter().flat_map(|&(number, line)| line.split('/').map(move |row| (number, row)));
    let rows = Vec::from_iter(rows.filter(|(_, row)| !trimmed(row).is_empty()));
    let Some(&(first, _)) = rows.first() else {
        return words.first().map(|&(number, line)| Record::without_puzzle(number, line));
    };
    let mut record = Record::whole(first, puzzle(&rows));
    sequence::pass_over(&mut record, words.iter().map(|own| own.0));
    Some(record)
}

/// `None` if it has more than givens.
pub fn on_one_line(Puzzle { geometry, setup, .. }: &Puzzle) -> Option<String> {
    let mut symbols = vec!['.'; geometry.cells() as usize];
    for &label in &setup.givens {
        symbols[label as usize / 9] = geometry.alphabet[label as usize % 9];
    }
    let symbol = |square: &Option<Element>| square.map_or('x', |cell| symbols[cell as usize]);
    let rows = geometry.picture.iter().map(|row| String::from_iter(row.iter().map(symbol)));
    (setup.placed.is_empty() && setup.eliminated.is_empty()).then(|| Vec::from_iter(rows).join("/"))
}

fn puzzle(rows: &[(usize, &str)]) -> Result<Puzzle, Mistake> {
    let (width, mut squares, mut setup) = (entries(rows[0].1).len(), Vec::new(), Setup::default());
    let mut first_label = 0;
    for &(line, row) in rows {
        let row = entries(row);
        if row.len() != width {
            return Err(Mistake::on(
                line,
                format!("this row has {} squares, and the first has {width}", row.len()),
            ));
        } else if width.max(rows.len()) > MAX_SIDE {
            return Err(Mistake::on(
                line,
                format!("a board has at most {MAX_SIDE} rows and columns"),
            ));
        }
        squares.push(Vec::from_iter(row.iter().map(|entry| !BLACK.contains(entry))));
        for entry in row.into_iter().filter(|entry| !BLACK.contains(entry)) {
            if let Some(stray) =
                entry.chars().find(|c| !c.is_ascii_digit() && !".+()*@<>_".contains(*c))
            {
                let message = format!(
                    "`{}` is not a square: use 1 to 9, `.` for a blank and `x` for a black one",
                    stray.escape_debug()
                );
                return Err(Mistake::on(line, message));
            }
            let labels = (first_label..).zip('1'..='9');
            let (listed, others): (Vec<_>, Vec<_>) =
                labels.partition(|(_, digit)| entry.contains(*digit));
            match (&listed[..], Standing::of(entry)) {
                ([], _) => {}
                ([(only, _)], Standing::Placed) => setup.placed.push(*only),
                ([(only, _)], Standing::Given | Standing::Unsaid) => setup.givens.push(*only),
                _ => setup.eliminated.extend(others.iter().map(|own| own.0)),
            }
            first_label += 9;
        }
    }
    if first_label == 0 {
        return Err(Mistake::on(rows[0].0, "this board has no white square"));
    }
    Ok(Puzzle::new(Geometry::with_holes(&squares), setup))
}
