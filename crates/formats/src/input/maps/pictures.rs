//! Maps that have a shape: drawn in letters, or a game ID of Simon Tatham's Map.

use super::{Flaw, Map};
use crate::input::tatham;

const MAX_SQUARES: usize = 1 << 22;

/// A character for each square; the same one throughout a region, and a dot for none.
pub fn letters(lines: &[(usize, &str)], map: &mut Map) -> Result<(), Flaw> {
    let indent = lines
        .iter()
        .map(|(_, text)| text.len() - text.trim_start_matches([' ', '\t']).len())
        .min()
        .unwrap_or(0);
    let is_spaced =
        lines.iter().all(|(_, text)| text.split_whitespace().all(|word| word.chars().count() == 1));
    for &(line, text) in lines {
        let square = |letter: char| match letter {
            '.' | '~' => Ok(None),
            ' ' => Err((
                line,
                "a picture has dots for the sea, and a list has `:` before a region's neighbours"
                    .to_owned(),
            )),
            _ if letter.is_alphanumeric() => map
                .region(
                    &format!("{}{letter}", if letter.is_ascii_digit() { "v" } else { "" }),
                    line,
                )
                .map(Some),
            _ => Err((
                line,
                format!(
                    "`{}` is no letter of a picture, and this is no other kind of map",
                    letter.escape_debug()
                ),
            )),
        };
        let row = text[indent..]
            .trim_end()
            .chars()
            .step_by(1 + usize::from(is_spaced))
            .map(square)
            .collect::<Result<_, _>>()?;
        map.picture.push(row);
    }
    // A column of names would pass for a picture too.
    if let Some(index) = map.picture.iter().position(|row| row.len() != map.picture[0].len()) {
        map.warn(lines[index].0, "this is read as a picture, but its rows differ in length");
    }
    let is_three_digits = |(_, text): &(usize, &str)| {
        text.split_whitespace().count() == 3
            && !text.contains(|c: char| c.is_alphabetic() || c == '.')
    };
    if let [(line, _), ..] = lines
        && lines.iter().all(is_three_digits)
    {
        let warning = "this is read as a picture; for borders with weights, use commas and the heading `from,to,weight`";
        map.warn(*line, warning);
    }
    join_touching(map);
    Ok(())
}

/// Regions are neighbours if they share a side of a square, not just a corner.
fn join_touching(map: &mut Map) {
    let at = |row: usize, column: usize| map.picture.get(row)?.get(column).copied()?;
    let squares = map
        .picture
        .iter()
        .enumerate()
        .flat_map(|(row, squares)| (0..squares.len()).map(move |column| (row, column)));
    let sides = squares.flat_map(|(row, column)| {
        [at(row + 1, column), at(row, column + 1)].map(|other| at(row, column).zip(other))
    });
    for (a, b) in sides.flatten().filter(|(a, b)| a != b).collect::<Vec<_>>() {
        map.join(a, b, 0);
    }
}

/// The parameters, the borders and the clues of `20x15n30:BORDERS,CLUES`, or of a link to it.
pub fn game_id(line: &str) -> Option<[String; 3]> {
    let id = tatham::without_link(line.split_whitespace().next()?.trim_matches('"'));
    let (parameters, rest) = id.split_once([':', '#'])?;
    let (borders, clues) = rest.split_once(',').unwrap_or((rest, ""));
    let is_size = parameters.starts_with(|c: char| c.is_ascii_digit())
        && parameters.chars().all(|c| c.is_ascii_digit() || "xndehu".contains(c));
    (is_size
        && (parameters.contains('x')
            || borders.starts_with(char::is_lowercase) && !clues.is_empty()))
    .then(|| [parameters, borders, clues].map(str::to_owned))
}

pub fn tatham([parameters, borders, clues]: &[String; 3], map: &mut Map) -> Result<(), String> {
    let number =
        |text: &str| text.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok();
    let after = |letter| parameters.split_once(letter).and_then(|(_, rest)| number(rest));
    let width = number(parameters).unwrap_or(0);
    let height = after('x').unwrap_or(width);
    if !(1..=MAX_SQUARES).contains(&width.saturating_mul(height)) {
        return Err(format!("a map has from 1 to {MAX_SQUARES} squares"));
    } else if clues.is_empty() || !borders.chars().all(|c| c.is_ascii_lowercase()) {
        return Err("expected a game ID with borders, a comma and clues; a random seed cannot be \
                    read"
            .to_owned());
    }
    let (mut bits, mut bit) = (Vec::new(), false);
    for run in borders.bytes() {
        bits.extend(std::iter::repeat_n(bit, usize::from(run - b'a' + 1).min(25)));
        bit ^= run != b'z';
    }
    let (below, beside) = (width * (height - 1), (width - 1) * height);
    if bits.len() != 1 + below + beside {
        return Err(format!(
            "the borders describe {} sides, but a map of {width}×{height} has {}",
            bits.len().saturating_sub(1),
            below + beside
        ));
    }
    let regions = tatham::pieces(
        width,
        height,
        |row, column| bits[1 + below + column * height + row],
        |row, column| bits[1 + row * width + column],
    );
    let count = regions.iter().max().map_or(0, |last| *last as usize + 1);
    let stated = after('n').unwrap_or(width * height / 8);
    if count != stated {
        return Err(format!("the borders make {count} regions, not {stated}"));
    }
    map.number_regions(count as u64, 1).map_err(|(_, message)| message)?;
    map.colours = Some(4);
    map.picture =
        regions.chunks(width).map(|row| row.iter().copied().map(Some).collect()).collect();
    join_touching(map);
    map.allowed.clear();
    for clue in clues.bytes() {
        match clue {
            b'0'..=b'3' => map.allowed.push(Some((1 << (clue - b'0'), 1))),
            b'a'..=b'z' => {
                map.allowed.extend(std::iter::repeat_n(None, usize::from(clue - b'a' + 1)))
            }
            _ => {
                return Err(
                    "a clue is a colour from 0 to 3, or a letter that skips regions".to_owned()
                );
            }
        }
    }
    if map.allowed.len() == count {
        Ok(())
    } else {
        Err(format!("the clues cover {} regions, not {count}", map.allowed.len()))
    }
}
