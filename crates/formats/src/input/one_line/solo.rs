//! Game IDs of Simon Tatham's Solo: `PARAMETERS:GIVENS`, and for a jigsaw `,WALLS`.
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

/// A game ID such as `3x3:1b2…`, a link to one, or the part after its colon if that is 81 cells.
pub fn read(line: &str, form: Form) -> Option<Reading> {
    let is_gap = |c: char| c.is_whitespace() || "\";\u{FEFF}".contains(c);
    line.split(|c| is_gap(c) || c == ',').find_map(|word| {
        let mut place = place_in(line, word);
        let id = tatham::without_link(word);
        let Some((parameters, description)) = id.split_once([':', '#']) else {
            let cells = cells(word, 9).ok().filter(|cells| cells.len() == CELLS)?;
            let givens = cells.iter().filter(|cell| cell.is_lone()).count();
            let puzzle = Puzzle::of_cells(Geometry::grid(Shape::CLASSIC), cells);
            return (givens >= MIN_BARE_GIVENS).then(|| Reading::new(place, Ok(puzzle)));
        };
        let is_seed = id[parameters.len()..].starts_with('#');
        let parameters = Parameters::read(parameters)?;
        // In a link the comma before the walls is encoded, and so has not ended the word.
        let (givens, mut walls) = description.split_once(',').unwrap_or((description, ""));
        if parameters.is_jigsaw()
            && walls.is_empty()
            && let Some(after) = line[place.end..].strip_prefix(',')
        {
            walls = after.split(|c| is_gap(c) || c == ',').next().unwrap_or(after);
            place.end = place_in(line, walls).end;
        }
        let puzzle = if is_seed {
            Err("this is a random seed of Solo; copy the game ID instead".to_owned())
        } else {
            puzzle(&parameters, givens, walls, form)
        };
        let is_meant = puzzle.is_ok() || parameters.is_evident && !givens.is_empty();
        is_meant.then(|| Reading::new(place, puzzle))
    })
}

fn puzzle(
    parameters: &Parameters,
    givens: &str,
    walls: &str,
    form: Form,
) -> Result<Puzzle, String> {
    let side = parameters.shape.side();
    if parameters.variants.contains(&Parameter::Killer) {
        return Err("this is a killer Sudoku, whose cages no kind of puzzle here has".to_owned());
    } else if !SIDES.contains(&side) {
        return Err("a grid has a side from 4 to 25".to_owned());
    }
    let cells = cells(givens, side)?;
    if cells.len() as u32 != side * side {
        return Err(format!("this game ID has {} cells, not {}", cells.len(), side * side));
    } else if parameters.variants.contains(&Parameter::Diagonal) && !form.has_diagonals {
        return Err(if parameters.is_jigsaw() {
            "this jigsaw has diagonals too, so it needs a --kind with both".to_owned()
        } else {
            "the `x` of this game ID means diagonals, so it needs --kind diagonal".to_owned()
        });
    }
    let geometry = if parameters.is_jigsaw() {
        Geometry { blocks: blocks(walls, side)?, ..Geometry::grid(Shape::of_side(side)) }
    } else {
        Geometry::grid(parameters.shape)
    };
    Ok(Puzzle::of_cells(geometry, cells))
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

/// The sides between cells come row by row, and then column by column. Each letter counts the open
/// sides before a wall, `_` being none; `z` is 25 and no wall. One more wall ends the list.
fn blocks(description: &str, side: u32) -> Result<Vec<Element>, String> {
    let (side, mut walls) = (side as usize, Vec::new());
    for letter in description.bytes() {
        let open = match letter {
            b'_' => 0,
            b'a'..=b'z' => usize::from(letter - b'a' + 1).min(25),
            _ => return Err("a jigsaw's walls are written in letters and `_`".to_owned()),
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
    let blocks = tatham::pieces(
        side,
        side,
        |row, column| walls[row * (side - 1) + column],
        |row, column| walls[half + column * (side - 1) + row],
    );
    let size = |block| blocks.iter().filter(|&&own| own == block).count();
    if (0..side as Element).any(|block| size(block) != side) {
        return Err(format!("the walls after the comma do not make {side} blocks of {side} cells"));
    }
    Ok(blocks)
}
