//! Game IDs of Simon Tatham's Solo: `PARAMETERS:GIVENS`, for a jigsaw then `,WALLS`, and for a
//! killer `,WALLS,SUMS`. The sums are written as givens are, each in a cell of its cage.
//! Among the givens, a number is a given and a letter a run of blanks.

use crate::input::cells::Cell;
use crate::input::sizes::SIDES;
use crate::input::{CELLS, Form, Puzzle, Reading, place_in, tatham};
use logos::Logos;
use sudolog_language::board::{Element, Geometry, Shape};

/// Fewer givens make a word that only happens to come to 81 cells.
const MIN_BARE_GIVENS: usize = 8;

#[derive(Logos, PartialEq)]
#[logos(skip "_")]
enum Token {
    #[regex("[1-9][0-9]*")]
    Givens,
    #[regex("[a-z]")]
    Blanks,
}

#[derive(Logos, PartialEq)]
enum Parameter {
    #[regex("[0-9]+(x[0-9]+)?")]
    Size,
    #[token("j")]
    Jigsaw,
    #[token("x")]
    Diagonal,
    #[token("k")]
    Killer,
    /// The symmetry and the difficulty that the puzzle was generated with.
    #[regex("a|r[24]|m[248]|md2|d[tbiaeu]")]
    Generator,
}

struct Parameters {
    shape: Shape,
    variants: Vec<Parameter>,
    /// Whether it has an `x` or a `j`. A bare number before a colon may be a label or a time of
    /// day.
    is_evident: bool,
}

impl Parameters {
    fn read(text: &str) -> Option<Parameters> {
        let mut lexer = Parameter::lexer(text);
        if lexer.next()? != Ok(Parameter::Size) {
            return None;
        }
        let size = lexer.slice();
        let variants = lexer.collect::<Result<Vec<_>, _>>().ok()?;
        let (block_height, block_width) = match size.split_once('x') {
            Some((height, width)) => (height.parse::<u8>().ok()?, width.parse::<u8>().ok()?),
            None if variants.contains(&Parameter::Jigsaw) => (size.parse().ok()?, 1),
            None => (size.parse().ok()?, size.parse().ok()?),
        };
        let shape = Shape { block_height: block_height.into(), block_width: block_width.into() };
        Some(Parameters { shape, variants, is_evident: text.contains(['x', 'j']) })
    }

    fn is_jigsaw(&self) -> bool {
        self.variants.contains(&Parameter::Jigsaw) || self.shape.block_width == 1
    }
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || "\";,\u{FEFF}".contains(c)
}

/// A game ID such as `3x3:1b2…`, a link to one, or the part after its colon if that is 81 cells.
pub fn read(line: &str, form: Form) -> Option<Reading> {
    line.split(is_gap).find_map(|word| {
        if tatham::without_link(word).contains([':', '#']) {
            return game(line, word, form, false);
        }
        let cells = cells(word, 9).ok().filter(|cells| cells.len() == CELLS)?;
        let givens = cells.iter().filter(|cell| cell.is_lone()).count();
        let puzzle = Puzzle::of_cells(Geometry::grid(Shape::CLASSIC), cells);
        (givens >= MIN_BARE_GIVENS).then(|| Reading::new(place_in(line, word), Ok(puzzle)))
    })
}

pub fn read_killer(line: &str) -> Option<Reading> {
    line.split(is_gap).find_map(|word| game(line, word, Form::default(), true))
}

/// The game ID that starts with a word of the line.
fn game(line: &str, word: &str, form: Form, is_killer: bool) -> Option<Reading> {
    let (mut place, id) = (place_in(line, word), tatham::without_link(word));
    let (parameters, description) = id.split_once([':', '#'])?;
    let is_seed = id[parameters.len()..].starts_with('#');
    let parameters = Parameters::read(parameters)
        .filter(|own| own.variants.contains(&Parameter::Killer) == is_killer)?;
    // In a link the commas are encoded, and so have not ended the word.
    let mut parts: Vec<&str> = description.split(',').collect();
    while parts.len() < 1 + usize::from(parameters.is_jigsaw()) + 2 * usize::from(is_killer) {
        let after = line[place.end..].strip_prefix(',').unwrap_or(&line[place.end..place.end]);
        parts.extend(after.split(is_gap).next());
        place.end = place_in(line, parts[parts.len() - 1]).end;
    }
    let puzzle = match is_seed {
        true => Err("this is a random seed of Solo; copy the game ID instead".to_owned()),
        false => puzzle(&parameters, &parts, form),
    };
    let is_meant = puzzle.is_ok() || parameters.is_evident && !parts[0].is_empty();
    is_meant.then(|| Reading::new(place, puzzle))
}

/// `parts` are those between the commas.
fn puzzle(parameters: &Parameters, parts: &[&str], form: Form) -> Result<Puzzle, String> {
    let side = parameters.shape.side();
    let [is_killer, has_diagonals] =
        [Parameter::Killer, Parameter::Diagonal].map(|own| parameters.variants.contains(&own));
    if !SIDES.contains(&side) {
        return Err("a grid has a side from 4 to 25".to_owned());
    }
    let cells = cells(parts[0], side)?;
    if cells.len() as u32 != side * side {
        return Err(format!("this game ID has {} cells, not {}", cells.len(), side * side));
    } else if has_diagonals && !form.has_diagonals && !is_killer {
        return Err(if parameters.is_jigsaw() {
            "this jigsaw has diagonals too, so it needs a --kind with both".to_owned()
        } else {
            "the `x` of this game ID means diagonals, so it needs --kind diagonal".to_owned()
        });
    }
    let geometry = if parameters.is_jigsaw() {
        Geometry { blocks: blocks(parts[1], side)?, ..Geometry::grid(Shape::of_side(side)) }
    } else {
        Geometry::grid(parameters.shape)
    };
    let mut puzzle = Puzzle::of_cells(geometry, cells);
    if is_killer {
        let walls = 1 + usize::from(parameters.is_jigsaw());
        add_cages(&mut puzzle, &pieces(parts[walls], side)?, parts[walls + 1])?;
        for name in ["falling-diagonal", "rising-diagonal"].into_iter().filter(|_| has_diagonals) {
            puzzle.add_clue(name, &[], Vec::new());
        }
    }
    Ok(puzzle)
}

/// `cages` has the cage of each cell.
fn add_cages(puzzle: &mut Puzzle, cages: &[Element], text: &str) -> Result<(), String> {
    let mut sums: Vec<Option<i64>> = Vec::new();
    for (token, range) in Token::lexer(text).spanned() {
        match (token, text.get(range).unwrap_or_default()) {
            (Ok(Token::Blanks), run) => sums.extend((b'a'..=run.as_bytes()[0]).map(|_| None)),
            (_, sum) => sums.push(Some(
                sum.parse::<u16>()
                    .map_err(|_| format!("`{}` is no sum", sum.escape_debug()))?
                    .into(),
            )),
        }
    }
    if sums.len() != cages.len() {
        return Err(format!(
            "the sums after the last comma cover {} cells, not {}",
            sums.len(),
            cages.len()
        ));
    }
    for cage in 0..=cages.iter().copied().max().unwrap_or(0) {
        let cells: Vec<Element> =
            (0..).zip(cages).filter(|(_, own)| **own == cage).map(|own| own.0).collect();
        match Vec::from_iter(cells.iter().filter_map(|&cell| sums[cell as usize]))[..] {
            [sum] => puzzle.add_clue("cage", &[sum], vec![cells]),
            _ => {
                return Err(format!(
                    "the cage at {} must have one sum",
                    puzzle.geometry.cell_name(cells[0])
                ));
            }
        }
    }
    Ok(())
}

fn cells(givens: &str, side: u32) -> Result<Vec<Cell>, String> {
    let mut cells = Vec::new();
    for (token, range) in Token::lexer(givens).spanned() {
        let text = &givens[range.start..givens.ceil_char_boundary(range.end)];
        let unknown =
            |text: &str| format!("`{}` is no number from 1 to {side}", text.escape_debug());
        if token.map_err(|()| unknown(text))? == Token::Blanks {
            let run = usize::from(text.as_bytes()[0] - b'a') + 1;
            cells.extend(std::iter::repeat_n(Cell::default(), run));
            continue;
        }
        for word in text.split_inclusive(|_| side <= 9) {
            let number = word.parse::<u32>().ok().filter(|number| (1..=side).contains(number));
            cells.push(Cell::new(1 << (number.ok_or_else(|| unknown(word))? - 1), ""));
        }
    }
    Ok(cells)
}

fn blocks(description: &str, side: u32) -> Result<Vec<Element>, String> {
    let blocks = pieces(description, side)?;
    let size = |block| blocks.iter().filter(|&&own| own == block).count();
    if (0..side).any(|block| size(block) != side as usize) {
        return Err(format!("the walls after the comma do not make {side} blocks of {side} cells"));
    }
    Ok(blocks)
}

/// The sides between cells come row by row, and then column by column. Each letter counts the open
/// sides before a wall, `_` being none; `z` is 25 and no wall. One more wall ends the list.
fn pieces(description: &str, side: u32) -> Result<Vec<Element>, String> {
    let (side, mut walls) = (side as usize, Vec::new());
    for letter in description.bytes() {
        let open = match letter {
            b'_' => 0,
            b'a'..=b'z' => usize::from(letter - b'a' + 1).min(25),
            _ => return Err("walls are written in letters and `_`".to_owned()),
        };
        walls.extend(std::iter::repeat_n(false, open));
        if letter != b'z' {
            walls.push(true);
        }
    }
    let half = side * (side - 1);
    if walls.len() != 2 * half + 1 {
        let count = walls.len().saturating_sub(1);
        return Err(format!("the walls after the comma cover {count} sides, not {}", 2 * half));
    }
    Ok(tatham::pieces(
        side,
        side,
        |row, column| walls[row * (side - 1) + column],
        |row, column| walls[half + column * (side - 1) + row],
    ))
}
