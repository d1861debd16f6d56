//! An adjacency matrix: a row of 0s and 1s for each region.

use super::{Line, Map, Outcome};

/// `None` unless the lines are such a matrix, square and symmetric with an empty diagonal.
fn find(lines: &[Line]) -> Option<Vec<Vec<bool>>> {
    let row = |(_, text): &Line| {
        let entries = text.split([' ', ',', ';', '\t']).filter(|entry| !entry.is_empty());
        let row = entries.map(|entry| ["0", "1"].contains(&entry).then_some(entry == "1"));
        row.collect::<Option<Vec<bool>>>().filter(|row| row.len() == lines.len())
    };
    let rows: Vec<Vec<bool>> = lines.iter().map(row).collect::<Option<_>>()?;
    let fits = |a: usize| !rows[a][a] && (0..a).all(|b| rows[a][b] == rows[b][a]);
    (rows.len() > 2 && (0..rows.len()).all(fits)).then_some(rows)
}

pub fn read(lines: &[Line], map: &mut Map) -> Outcome {
    let rows = find(lines)?;
    let line = lines[0].0;
    if let Err(mistake) = map.number_regions(rows.len() as u64, line) {
        return Some(Err(mistake));
    }
    for (a, row) in (0..).zip(&rows) {
        (0..a).filter(|&b| row[b as usize]).for_each(|b| map.join(a, b, line));
    }
    Some(Ok(()))
}
