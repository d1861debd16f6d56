//! The lines that list clues, such as `cage 15: r1c1 r1c2` and `anti-knight`.

use crate::input::Flaw;
use logos::Logos;
use sudolog_language::board::{Element, Geometry, WrittenClue};

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"[\s,\u{FEFF}]+")]
#[logos(skip(r"(#|//).*", allow_greedy = true))]
enum Token {
    #[regex(r"([rR][0-9]+[cC][0-9]+)+", priority = 10)]
    Cells,
    #[regex(r"\p{L}(-?[\p{L}0-9_])*")]
    Name,
    #[regex("[0-9]+")]
    Integer,
    #[token(":")]
    Colon,
    #[token("/")]
    Slash,
    #[token("..")]
    #[token("…")]
    Dots,
}

/// The name in a line such as `kind killer`.
pub fn kind(line: &str) -> Option<&str> {
    let mut tokens = Token::lexer(line).spanned().filter(|(token, _)| *token != Ok(Token::Colon));
    match [tokens.next()?, tokens.next()?] {
        [(_, first), (Ok(Token::Name), name)]
            if line.get(first.clone()) == Some("kind") && tokens.next().is_none() =>
        {
            Some(&line[name])
        }
        _ => None,
    }
}

/// The first word, if only integers stand between it and a colon, a cell or the end; and whether it
/// stands alone.
pub fn heading(text: &str) -> Option<(&str, bool)> {
    let mut lexer = Token::lexer(text);
    let name = (lexer.next() == Some(Ok(Token::Name))).then(|| lexer.slice())?;
    let is_bare = lexer.clone().next().is_none();
    let after = lexer.find(|token| !matches!(token, Ok(Token::Integer) | Err(())));
    matches!(after, None | Some(Ok(Token::Colon | Token::Cells))).then_some((name, is_bare))
}

/// Whether the line has clues whatever their types are: it names a kind, or a part is a word with
/// cells.
pub fn has_evident_clue(line: &str) -> bool {
    line.split(';').any(|part| {
        let mut tokens = Token::lexer(part);
        let is_data = |token| !matches!(token, Err(()) | Ok(Token::Name));
        line.contains(';') && kind(part).is_some()
            || tokens.next() == Some(Ok(Token::Name))
                && tokens.clone().all(is_data)
                && tokens.any(|token| token == Ok(Token::Cells))
    })
}

/// Whether it can be no title once a puzzle's clues have begun, although it is no clue either.
pub fn is_slip(text: &str) -> bool {
    let has_data =
        text.split_once(':').is_some_and(|(_, data)| data.contains(|c: char| c.is_ascii_digit()));
    has_data && heading(text).is_some_and(|(name, _)| name.starts_with(char::is_lowercase))
        || names_cells(text)
}

pub fn names_cells(text: &str) -> bool {
    Token::lexer(text).any(|token| token == Ok(Token::Cells))
}

/// Parts a puzzle on one line from the columns after it, as a row of `rate` has them.
pub fn without_label(line: &str) -> (&str, &str) {
    let Some((_, last)) = line.rsplit_once(';') else { return (line, "") };
    match last.trim_start().split_once('\t') {
        Some((_, label)) if !names_cells(label) => (&line[..line.len() - label.len() - 1], label),
        _ => (line, ""),
    }
}

/// Whether it is meant as a clue, rather than as a title or as a row of a grid or of its blocks.
pub fn is_clue(text: &str) -> bool {
    let mut lexer = Token::lexer(text);
    if lexer.next() != Some(Ok(Token::Name)) {
        return false;
    }
    let (name, rest) = (lexer.slice(), Vec::from_iter(lexer));
    let repeats = name.as_bytes().windows(2).filter(|pair| pair[0] == pair[1]).count();
    let is_word =
        name.len() > 2 && name.chars().all(char::is_lowercase) && 4 * repeats < name.len();
    let integers = rest.iter().take_while(|token| **token == Ok(Token::Integer)).count();
    let is_bare = matches!(rest[integers..], [] | [Ok(Token::Colon)]);
    let has_heading = integers > 0 && rest.get(integers) == Some(&Ok(Token::Colon));
    rest.contains(&Ok(Token::Cells)) || (is_word || name.contains('-')) && (is_bare || has_heading)
}

pub fn read(text: &str, geometry: &Geometry) -> Result<WrittenClue, Flaw> {
    let mut tokens = Token::lexer(text).spanned();
    let name = tokens.next().map_or("", |(_, range)| &text[range]).to_owned();
    let (mut integers, mut groups, mut dots) = (Vec::new(), vec![Vec::new()], None);
    for (token, range) in tokens {
        let word = &text[range.start..text.ceil_char_boundary(range.end)];
        let flaw = |message: String| Flaw::new(range.clone(), message);
        let has_cells = !groups[0].is_empty();
        let group = groups.last_mut().expect("there is one from the start");
        match token {
            Ok(Token::Integer) if !has_cells => {
                let integer =
                    word.parse::<i32>().map_err(|_| flaw(format!("{word} is too large")))?;
                integers.push(integer.into());
            }
            Ok(Token::Colon) if !has_cells => {}
            Ok(Token::Slash) if !group.is_empty() && dots.is_none() => groups.push(Vec::new()),
            Ok(Token::Dots) if !group.is_empty() && dots.is_none() => dots = Some(range.clone()),
            Ok(Token::Cells) => {
                for cell in word.split(['r', 'R']).skip(1) {
                    let cell = cell_named(cell, geometry).ok_or_else(|| {
                        flaw(format!("r{} is no cell of this board", cell.to_lowercase()))
                    })?;
                    match dots.take() {
                        Some(dots) => {
                            extend_to(group, cell, geometry).map_err(|own| Flaw::new(dots, own))?
                        }
                        None => group.push(cell),
                    }
                }
            }
            _ => {
                return Err(flaw(format!(
                    "`{}` is not expected here; a clue reads like `cage 15: r1c1 r1c2`, and a title starts with `#`",
                    word.escape_debug()
                )));
            }
        }
    }
    if let Some(dots) = dots {
        return Err(Flaw::new(dots, "a cell must follow these dots"));
    }
    groups.retain(|group| !group.is_empty());
    Ok(WrittenClue { name, integers, cells: groups })
}

/// From what follows the `r`, as in `12c3`.
pub fn cell_named(text: &str, geometry: &Geometry) -> Option<Element> {
    let (row, column) = text.split_once(['c', 'C'])?;
    let [row, column] = [row, column].map(|own| own.parse::<u32>().ok()?.checked_sub(1));
    geometry.cell_at(row?, column?)
}

/// Adds the cells on the straight way from the group's last one.
fn extend_to(
    group: &mut Vec<Element>,
    end: Element,
    geometry: &Geometry,
) -> Result<(), &'static str> {
    let squares = geometry.squares();
    let [from, to] = [group[group.len() - 1], end].map(|cell| squares[cell as usize]);
    let (down, across) = (to.0 as i32 - from.0 as i32, to.1 as i32 - from.1 as i32);
    if down != 0 && across != 0 && down.abs() != across.abs() {
        return Err("dots join two cells of a row, a column or a diagonal");
    }
    for step in 1..=down.abs().max(across.abs()) {
        let (row, column) = (
            from.0.wrapping_add_signed(step * down.signum()),
            from.1.wrapping_add_signed(step * across.signum()),
        );
        group.push(
            geometry.cell_at(row, column).ok_or("there is a black square between these cells")?,
        );
    }
    Ok(())
}
