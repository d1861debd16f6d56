//! Tells whether a line may be a step, in any notation or in words.
//!
//! A step says something about a number in a place. So a line may be one if it has a conclusion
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
const OWN_VERDICTS: [&str; 6] = [
    "the values break",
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
enum Meaning {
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
    let meanings = meanings(board, text);
    if has_conclusion(&meanings) {
        return !is_own_verdict(text) && !is_state_of_region(board, text);
    }
    if is_remark(text) {
        return false;
    }
    let points_at_something = arrow(text).is_some_and(|arrow| {
        let after = self::meanings(board, &text[arrow.end..]);
        names_a_cell(&after) || matches!(after[..], [Meaning::Sign, Meaning::Number, ..])
    });
    let is_run = RUNS_OF_STEPS.contains(&text.trim_matches(|c: char| !c.is_alphanumeric()));
    points_at_something || is_run || is_step_in_words(board, &meanings)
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
pub fn wording(text: &str) -> String {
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
    let meanings = meanings(board, text);
    meanings.contains(&Meaning::Number) || names_a_cell(&meanings)
}

/// Whether what follows a step's conclusions may be more than a remark.
pub fn may_conclude_more(board: &Board, rest: &str) -> bool {
    let meanings = meanings(board, rest);
    // As in `r1c1≠2 or 3`, but not `r1c1≠2 (level 3)`.
    let mut words = rest.split(|c: char| !c.is_alphabetic());
    let lists_numbers = meanings.contains(&Meaning::Number)
        && words.all(|word| ["", "n", "and", "or", "nor", "not", "also"].contains(&word));
    rest.contains(['=', '≠', '<'])
        || lists_numbers
        || names_a_cell(&meanings)
        || has_conclusion(&meanings)
        || is_step_in_words(board, &meanings)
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

fn names_a_cell(meanings: &[Meaning]) -> bool {
    meanings.contains(&Meaning::Cell) || meanings.contains(&Meaning::Candidate)
}

fn has_conclusion(meanings: &[Meaning]) -> bool {
    use Meaning::*;
    (0..meanings.len()).any(|start| {
        matches!(
            meanings[start..],
            [Differs, Number, ..]
                | [Cell | Square, Differs, ..]
                | [Cell | Square, Equals, Number | Candidate | Sign, ..]
                | [Sign, Number, Cell, ..]
                | [Sign, Candidate]
        )
    })
}

fn is_step_in_words(board: &Board, meanings: &[Meaning]) -> bool {
    use Meaning::*;
    let has = |part| meanings.contains(&part);
    let is_deduction = has(Deduction)
        || meanings.windows(2).any(|two| matches!(two, [Copula | Equals, Number]))
        || meanings
            .windows(3)
            .any(|three| matches!(three, [Number, Preposition, Square | Row | Column | Block]));
    // Coordinates may be bare numbers, as in `12=9` and `set(1,2,9)`.
    let is_bare = matches!(
        meanings,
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
        let is_terse = has(Number) && meanings.len() <= 3 && !has(Other);
        is_terse || is_deduction && (has(Number) || is_map)
    } else {
        (has(Row) || has(Column) || has(Block) || has(Area)) && has(Number) && is_deduction
    }
}

fn meanings(board: &Board, text: &str) -> Vec<Meaning> {
    let mut meanings = Vec::new();
    // In "row 4" and "whip[4]", the 4 is no number of the puzzle.
    let mut awaits_index = false;
    let text: String = text.chars().map(plain).collect();
    for (token, range) in Token::lexer(&text).spanned() {
        let (before, word) = (&text[..range.start], &text[range]);
        let part = match token {
            Ok(Token::Word) if is_region(board, word) => Meaning::Square,
            // Elsewhere, "one" seldom names a number of the puzzle.
            Ok(Token::Word) if word == "one" && names_a_cell(&meanings) => Meaning::Number,
            Ok(Token::Word) => meaning(&word.trim_end_matches('_').to_lowercase()),
            Ok(Token::Pair) => Meaning::Cell,
            Ok(Token::Equals) => Meaning::Equals,
            Ok(Token::Differs) => Meaning::Differs,
            Ok(Token::Sign) => Meaning::Sign,
            Ok(Token::Bracket) => {
                awaits_index |= word == "[" && before.ends_with(char::is_alphabetic);
                continue;
            }
            Err(()) => continue,
        };
        match (meanings.last(), part) {
            (_, Meaning::Number) if awaits_index => {}
            (Some(Meaning::Row), Meaning::Column | Meaning::Square)
            | (Some(Meaning::Column), Meaning::Row) => {
                meanings.pop();
                meanings.push(Meaning::Cell);
            }
            _ => meanings.push(part),
        }
        awaits_index = matches!(part, Meaning::Row | Meaning::Column | Meaning::Block)
            && !word.contains(char::is_numeric);
    }
    meanings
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

/// What a word in lower case may mean.
fn meaning(word: &str) -> Meaning {
    let is_among = |words: &str| words.split(' ').any(|own| own == word);
    match word {
        _ if word.contains(|c: char| c.is_ascii_digit()) => meaning_of_coordinates(word),
        "row" | "r" => Meaning::Row,
        "column" | "col" | "c" => Meaning::Column,
        "block" | "box" => Meaning::Block,
        "is" | "be" => Meaning::Copula,
        "in" | "into" | "at" | "from" => Meaning::Preposition,
        _ if NUMBER_WORDS.split(' ').any(|own| is_one_or_many(word, own)) => Meaning::Number,
        _ if is_among(AREA_WORDS) => Meaning::Area,
        _ if is_among(DEDUCTION_WORDS) => Meaning::Deduction,
        _ if DEDUCTION_STEMS.iter().any(|stem| word.starts_with(stem)) => Meaning::Deduction,
        _ => Meaning::Other,
    }
}

/// Whether a word is the singular or its plural, as "five" and "fives" are.
fn is_one_or_many(word: &str, singular: &str) -> bool {
    word.strip_prefix(singular).is_some_and(|ending| ["", "s", "es"].contains(&ending))
}

/// The same for a word such as `2r1c13`: single letters, each with its digits.
fn meaning_of_coordinates(word: &str) -> Meaning {
    // "The 2s" and "the 2's" speak of a number.
    let word = word.trim_end_matches(['s', '\'']);
    let mut letters = Vec::new();
    for between_digits in word.split(|c: char| c.is_ascii_digit()).filter(|run| !run.is_empty()) {
        match between_digits.parse::<char>() {
            Ok(letter) => letters.push(letter),
            Err(_) if holds_a_cell(word) => return Meaning::Candidate,
            Err(_) => return Meaning::Other,
        }
    }
    let has_number = word.starts_with(|c: char| c.is_ascii_digit()) || letters.contains(&'n');
    let is_cell = CELL_LETTERS.iter().any(|pair| pair.iter().all(|own| letters.contains(own)));
    match letters[..] {
        _ if !word.ends_with(|c: char| c.is_ascii_digit()) => Meaning::Other,
        _ if is_cell && (has_number || letters.len() > 2) => Meaning::Candidate,
        _ if is_cell => Meaning::Cell,
        [] | ['n'] => Meaning::Number,
        ['r' | 'c' | 'b', 'n'] | ['n', 'r' | 'c' | 'b'] => Meaning::Candidate,
        ['a'..='j'] if has_number && word.len() <= 5 => Meaning::Candidate,
        ['r'] if word.len() <= 3 => Meaning::Row,
        ['a'..='j'] if word.len() <= 3 => Meaning::Square,
        _ => Meaning::Other,
    }
}

/// Whether something like `r4c5` stands within a word, as it does after a terminal's colour code.
fn holds_a_cell(word: &str) -> bool {
    word.as_bytes().windows(4).any(|four| matches!(four, [b'r', b'0'..=b'9', b'c', b'0'..=b'9']))
}
