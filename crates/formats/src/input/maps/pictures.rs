//! Maps that have a shape: drawn in letters, or a game ID of Simon Tatham's Map.

use super::{Line, Map, Mistake, Outcome};
use crate::input::tatham;

const MAX_SQUARES: usize = 1 << 22;

/// A character for each square; the same one throughout a region, and a dot for none.
pub fn letters(lines: &[Line], map: &mut Map) -> Result<(), Mistake> {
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
            ' ' => Err(Mistake::on(
                line,
                "a picture has dots for the sea, and a list has `:` before a region's neighbours",
            )),
            _ if letter.is_alphanumeric() => map
                .region(
                    &format!("{}{letter}", if letter.is_ascii_digit() { "v" } else { "" }),
                    line,
                )
                .map(Some),
            _ => Err(Mistake::on(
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
    let is_three_digits = |(_, text): &Line| {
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

/// The parts of `20x15n30:BORDERS,CLUES`.
pub struct GameId {
    pub parameters: String,
    borders: String,
    clues: String,
}

/// The game ID with which a line starts, alone or in a link.
pub fn game_id(line: &str) -> Option<GameId> {
    let id = tatham::without_link(line.split_whitespace().next()?.trim_matches('"'));
    let (parameters, rest) = id.split_once([':', '#'])?;
    let (borders, clues) = rest.split_once(',').unwrap_or((rest, ""));
    let is_size = parameters.starts_with(|c: char| c.is_ascii_digit())
        && parameters.chars().all(|c| c.is_ascii_digit() || "xndehu".contains(c));
    let is_meant =
        parameters.contains('x') || borders.starts_with(char::is_lowercase) && !clues.is_empty();
    if !is_size || !is_meant {
        return None;
    }
    Some(GameId {
        parameters: parameters.to_owned(),
        borders: borders.to_owned(),
        clues: clues.to_owned(),
    })
}

pub fn read_game_id(lines: &[Line], map: &mut Map) -> Outcome {
    let mut numbered = lines.iter().enumerate();
    let (index, id) = numbered.find_map(|(index, (_, line))| Some((index, game_id(line)?)))?;
    map.pass_over_around(lines, index..index + 1);
    Some(decode(&id, map).map_err(|message| Mistake::on(lines[index].0, message)))
}

/// The borders say of each side between two squares whether it parts two regions: first the sides
/// below squares, then those to their right. Each letter is the length of a run of equal answers.
fn decode(GameId { parameters, borders, clues }: &GameId, map: &mut Map) -> Result<(), String> {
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
    map.number_regions(count as u64, 1).map_err(|mistake| mistake.message)?;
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
