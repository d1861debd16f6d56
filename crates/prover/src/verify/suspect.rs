//! Tells whether a line may be a step, in any notation or in words.
//!
//! A step says something about a number in a place. So a line is suspect if it has a conclusion
//! in signs, as `r1c1<>2` and `-2r1c1` are, or if it names a place with a number or with a word
//! such as "remove". A doubt counts as a step: a remark that is taken for one costs a message,
//! but a step that is taken for a remark would go unchecked.

use super::conclusions::arrow;
use logos::Logos;
use sudolog_language::board::Board;

/// The letters of a cell's two coordinates: `r1c2`, `b1p2`, `x1y2`, and those of other languages.
const CELL_LETTERS: [[char; 2]; 8] = [
    ['r', 'c'],
    ['b', 'p'],
    ['x', 'y'],
    ['l', 'c'],
    ['z', 's'],
    ['f', 'c'],
    ['r', 'k'],
    ['w', 'k'],
];
const NUMBER_WORDS: &str = "two three four five six seven eight nine";
const AREA_WORDS: &str = "cell cells square squares corner rows columns cols blocks boxes";
const DEDUCTION_WORDS: &str = "cannot can't isn't must not no only put set place places placed \
    enter write fill go goes gets takes taken holds becomes leaves forces forced single locked pointing claiming false true";
const DEDUCTION_STEMS: [&str; 8] =
    ["remov", "eliminat", "delet", "exclud", "eras", "strik", "cross", "assign"];
/// Forums' short forms for a run of steps that is not singles alone.
const RUNS_OF_STEPS: [&str; 4] = ["btte", "bte", "lclste", "lcste"];

/// The lines in which SudoRules describes a pattern or a state, and concludes nothing, each by
/// its `wording`.
const SUDORULES_REMARKS: [&str; 20] = [
    "with z candidates",
    "with t candidates",
    "with cells",
    "with cells marked",
    "with cells target cell",
    "with cells marked target cell marked",
    "in cells",
    "in cells marked",
    "with guardians",
    "with guardians in cells marked",
    "relation between candidates",
    "there remains a relation between candidates",
    "there remains an relation between candidates",
    "at least one candidate of a previous relation between candidates has just been eliminated",
    "relation can be split into two relations with respective lists of guardians",
    "same valence for candidates via c chain",
    "has no solution no candidate for rc cell",
    "has no solution no candidate for rn cell",
    "has no solution no candidate for cn cell",
    "has no solution no candidate for bn cell",
];
/// Parts of the lines with which `solve` reports a contradiction.
const OWN_VERDICTS: [&str; 5] = [
    " clash",
    " has no candidate left",
    " was ruled out before it was asserted",
    " is a value, but was then ruled out",
    "the rules do not reach one",
];

#[derive(Logos)]
enum Token {
    #[regex(r"[\p{L}\p{N}][\p{L}\p{N}_']*")]
    Word,
    #[regex(r"[(\[][0-9][0-9]?, ?[0-9][0-9]?[)\]]")]
    Pair,
    /// One that begins no pair.
    #[regex(r"[(\[]")]
    Bracket,
    #[regex("=|:=|==")]
    Equals,
    #[regex("≠|<>|!=|/=|=/=|~=|¬=")]
    Differs,
    #[regex("[-−–+~¬]")]
    Sign,
}

/// What a word or a sign may mean in a step.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    /// A number in a place, as `2r1c1` and `r1n2` are.
    Candidate,
    Cell,
    /// `A1`, which may as well be a rating, or the name of a region.
    Square,
    Row,
    Column,
    Block,
    /// Any other place, or a word for one.
    Area,
    Number,
    Equals,
    Differs,
    Sign,
    Deduction,
    Copula,
    Preposition,
    Other,
}

pub fn may_be_step(board: &Board, text: &str) -> bool {
    let parts = parts(board, text);
    if has_conclusion(&parts) {
        return !is_own_verdict(text) && !is_state_of_region(board, text);
    }
    if is_remark(text) {
        return false;
    }
    let points_at_something = arrow(text).is_some_and(|arrow| {
        let after = self::parts(board, &text[arrow.end..]);
        names_a_cell(&after) || matches!(after[..], [Part::Sign, Part::Number, ..])
    });
    let is_run = RUNS_OF_STEPS.contains(&text.trim_matches(|c: char| !c.is_alphanumeric()));
    points_at_something || is_run || is_step_in_words(board, &parts)
}

/// Whether a line says of itself that it is no step, or is known to be none.
pub fn is_remark(text: &str) -> bool {
    is_comment(text) || is_own_verdict(text) || SUDORULES_REMARKS.contains(&&*wording(text))
}

/// Whether a line only lists labels, as in `n7r4c6 n8r8c4 and n8r9c9`.
pub fn lists_labels(board: &Board, text: &str) -> bool {
    let is_label = |word: &str| word.starts_with('n') && board.read_coordinates(word).is_some();
    text.split_whitespace().all(|word| is_label(word) || ["and", "."].contains(&word))
}

/// The words of a line in lower case, without coordinates or what else varies.
fn wording(text: &str) -> String {
    let text = text.to_lowercase();
    let varies = |word: &str| {
        word.contains(char::is_numeric) || ["", "and", "trid", "puzzle", "grid"].contains(&word)
    };
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !varies(word));
    words.collect::<Vec<_>>().join(" ")
}

/// `#3` numbers a step or a puzzle, so it begins no comment.
pub fn is_comment(text: &str) -> bool {
    match text.strip_prefix('#') {
        Some(rest) => !rest.starts_with(|c: char| c.is_ascii_digit()),
        None => text.starts_with("//") || text.starts_with(";;"),
    }
}

/// Whether there is a number or a place in the words after a rule's name.
pub fn has_particulars(board: &Board, text: &str) -> bool {
    let parts = parts(board, text);
    parts.contains(&Part::Number) || names_a_cell(&parts)
}

/// Whether what follows a step's conclusions may be more than a remark.
pub fn may_conclude_more(board: &Board, rest: &str) -> bool {
    let parts = parts(board, rest);
    // As in `r1c1≠2 or 3`, but not `r1c1≠2 (level 3)`.
    let mut words = rest.split(|c: char| !c.is_alphabetic());
    let lists_numbers = parts.contains(&Part::Number)
        && words.all(|word| ["", "n", "and", "or", "nor", "not", "also"].contains(&word));
    rest.contains(['=', '≠', '<'])
        || lists_numbers
        || names_a_cell(&parts)
        || has_conclusion(&parts)
        || is_step_in_words(board, &parts)
}

fn is_own_verdict(text: &str) -> bool {
    text.starts_with("contradiction: ")
        && OWN_VERDICTS.iter().any(|verdict| text.contains(verdict))
        && arrow(text).is_none()
        && !text.contains(['≠', '<'])
}

/// A line of a map's state, as in `Peru = 1 2: Chile, Ecuador`.
fn is_state_of_region(board: &Board, text: &str) -> bool {
    let Some((region, rest)) = text.split_once(" = ") else { return false };
    let Some((_, neighbours)) = rest.split_once(':') else { return false };
    let mut neighbours = neighbours.split(',').map(str::trim).filter(|name| !name.is_empty());
    is_region(board, region) && neighbours.all(|name| is_region(board, name))
}

fn is_region(board: &Board, word: &str) -> bool {
    board.layout.geometry.names.iter().any(|name| name == word)
}

fn names_a_cell(parts: &[Part]) -> bool {
    parts.contains(&Part::Cell) || parts.contains(&Part::Candidate)
}

fn has_conclusion(parts: &[Part]) -> bool {
    use Part::*;
    (0..parts.len()).any(|start| {
        matches!(
            parts[start..],
            [Differs, Number, ..]
                | [Cell | Square, Differs, ..]
                | [Cell | Square, Equals, Number | Candidate | Sign, ..]
                | [Sign, Number, Cell, ..]
                | [Sign, Candidate]
        )
    })
}

fn is_step_in_words(board: &Board, parts: &[Part]) -> bool {
    use Part::*;
    let has = |part| parts.contains(&part);
    let is_deduction = has(Deduction)
        || parts.windows(2).any(|two| matches!(two, [Copula | Equals, Number]))
        || parts
            .windows(3)
            .any(|three| matches!(three, [Number, Preposition, Square | Row | Column | Block]));
    // Coordinates may be bare numbers, as in `12=9` and `set(1,2,9)`.
    let is_bare = matches!(
        parts,
        [Number, Equals, Number]
            | [Number, Number, Equals, Number]
            | [Deduction, Number, Number, Number]
    );
    if has(Candidate) || is_bare {
        true
    } else if has(Cell) || has(Row) && has(Column) {
        has(Number) || has(Equals) || is_deduction
    } else if has(Square) {
        // Colours may have names, so a step on a map needs no number.
        let is_map = !board.layout.geometry.names.is_empty();
        let is_terse = has(Number) && parts.len() <= 3 && !has(Other);
        is_terse || is_deduction && (has(Number) || is_map)
    } else {
        (has(Row) || has(Column) || has(Block) || has(Area)) && has(Number) && is_deduction
    }
}

fn parts(board: &Board, text: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    // In "row 4" and "whip[4]", the 4 is no number of the puzzle.
    let mut awaits_index = false;
    let text: String = text.chars().map(plain).collect();
    for (token, range) in Token::lexer(&text).spanned() {
        let (before, word) = (&text[..range.start], &text[range]);
        let part = match token {
            Ok(Token::Word) if is_region(board, word) => Part::Square,
            // Elsewhere, "one" seldom names a number of the puzzle.
            Ok(Token::Word) if word == "one" && names_a_cell(&parts) => Part::Number,
            Ok(Token::Word) => meaning(&word.trim_end_matches('_').to_lowercase()),
            Ok(Token::Pair) => Part::Cell,
            Ok(Token::Equals) => Part::Equals,
            Ok(Token::Differs) => Part::Differs,
            Ok(Token::Sign) => Part::Sign,
            Ok(Token::Bracket) => {
                awaits_index |= word == "[" && before.ends_with(char::is_alphabetic);
                continue;
            }
            Err(()) => continue,
        };
        match (parts.last(), part) {
            (_, Part::Number) if awaits_index => {}
            (Some(Part::Row), Part::Column | Part::Square) | (Some(Part::Column), Part::Row) => {
                parts.pop();
                parts.push(Part::Cell);
            }
            _ => parts.push(part),
        }
        awaits_index = matches!(part, Part::Row | Part::Column | Part::Block)
            && !word.contains(char::is_numeric);
    }
    parts
}

/// The usual form of a full-width character, a subscript digit or a curly apostrophe.
fn plain(character: char) -> char {
    let shifted =
        |from: char, to: char| char::from(to as u8 + (character as u32 - from as u32) as u8);
    match character {
        '！'..='～' => shifted('！', '!'),
        '₀'..='₉' => shifted('₀', '0'),
        '’' => '\'',
        _ => character,
    }
}

/// Of a word in lower case.
fn meaning(word: &str) -> Part {
    let is_among = |words: &str| words.split(' ').any(|own| own == word);
    match word {
        _ if word.contains(|c: char| c.is_ascii_digit()) => meaning_of_coordinates(word),
        "row" | "r" => Part::Row,
        "column" | "col" | "c" => Part::Column,
        "block" | "box" => Part::Block,
        "is" | "be" => Part::Copula,
        "in" | "into" | "at" | "from" => Part::Preposition,
        _ if NUMBER_WORDS.split(' ').any(|own| is_one_or_many(word, own)) => Part::Number,
        _ if is_among(AREA_WORDS) => Part::Area,
        _ if is_among(DEDUCTION_WORDS) => Part::Deduction,
        _ if DEDUCTION_STEMS.iter().any(|stem| word.starts_with(stem)) => Part::Deduction,
        _ => Part::Other,
    }
}

/// As "five" and "fives" are.
fn is_one_or_many(word: &str, singular: &str) -> bool {
    word.strip_prefix(singular).is_some_and(|ending| ["", "s", "es"].contains(&ending))
}

/// Of a word such as `2r1c13`: single letters, each with its digits.
fn meaning_of_coordinates(word: &str) -> Part {
    // "The 2s" and "the 2's" speak of a number.
    let word = word.trim_end_matches(['s', '\'']);
    let mut letters = Vec::new();
    for between_digits in word.split(|c: char| c.is_ascii_digit()).filter(|run| !run.is_empty()) {
        match between_digits.parse::<char>() {
            Ok(letter) => letters.push(letter),
            Err(_) if holds_a_cell(word) => return Part::Candidate,
            Err(_) => return Part::Other,
        }
    }
    let has_number = word.starts_with(|c: char| c.is_ascii_digit()) || letters.contains(&'n');
    let is_cell = CELL_LETTERS.iter().any(|pair| pair.iter().all(|own| letters.contains(own)));
    match letters[..] {
        _ if !word.ends_with(|c: char| c.is_ascii_digit()) => Part::Other,
        _ if is_cell && (has_number || letters.len() > 2) => Part::Candidate,
        _ if is_cell => Part::Cell,
        [] | ['n'] => Part::Number,
        ['r' | 'c' | 'b', 'n'] | ['n', 'r' | 'c' | 'b'] => Part::Candidate,
        ['a'..='j'] if has_number && word.len() <= 5 => Part::Candidate,
        ['r'] if word.len() <= 3 => Part::Row,
        ['a'..='j'] if word.len() <= 3 => Part::Square,
        _ => Part::Other,
    }
}

/// Whether something like `r4c5` stands within a word, as it does after a terminal's colour code.
fn holds_a_cell(word: &str) -> bool {
    word.as_bytes().windows(4).any(|four| matches!(four, [b'r', b'0'..=b'9', b'c', b'0'..=b'9']))
}
