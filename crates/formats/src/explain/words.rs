//! Cells, numbers and units as a player names them, in the puzzle's own symbols.

use crate::notation::Symbols;
use sudolog_language::board::{Axis, Board, Contradiction, Label, Mirror, Place, Slot, Sort};
use sudolog_language::logic::Conclusions;

/// Its board is the real one.
#[derive(Clone, Copy)]
pub struct Words<'a>(pub &'a Board);

/// `a`, `a and b`, or `a, b and c`.
pub fn listed(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    let Some(last) = items.pop() else { return "none".to_owned() };
    // A comma sets a list of lists apart from its members.
    let is_nested = items
        .iter()
        .chain([&last])
        .any(|item| [" and ", " or "].iter().any(|word| item.contains(word)));
    match (items.is_empty(), is_nested) {
        (true, _) => last,
        (_, true) => format!("{}, {conjunction} {last}", items.join(", ")),
        _ => format!("{} {conjunction} {last}", items.join(", ")),
    }
}

/// The same for whole statements, which a comma sets apart.
pub fn clauses(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    if let [_, .., last] = &mut items[..] {
        last.insert_str(0, &format!("{conjunction} "));
    }
    items.join(", ")
}

/// Joins a reason to what follows from it.
pub fn concluding(reason: &str, result: &str) -> String {
    let joint = match reason.chars().next_back() {
        Some('.' | '!' | '?') => " So",
        Some(':' | ',' | ';') => "",
        _ => ", so",
    };
    format!("{reason}{joint} {result}.")
}

pub fn numeral(count: i64) -> String {
    let words = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
    let word = usize::try_from(count).ok().and_then(|count| words.get(count));
    word.map_or_else(|| count.to_string(), |&word| word.to_owned())
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// An author's text, with the words for rows, columns and numbers exchanged as the mirror does.
pub fn mirrored(text: &str, mirror: Mirror) -> String {
    const NAMES: [&str; 3] = ["number", "row", "column"];
    let image = |word: &str| {
        let lower = word.to_lowercase();
        let stem = lower.strip_suffix('s').unwrap_or(&lower);
        let other = match NAMES.iter().position(|name| *name == stem) {
            Some(axis) => NAMES[mirror.axes[axis] as usize],
            None if stem == "cell" && mirror.axes[0] != Axis::Number => "slot",
            None => return word.to_owned(),
        };
        let other = format!("{other}{}", &lower[stem.len()..]);
        if word.starts_with(char::is_uppercase) { capitalised(&other) } else { other }
    };
    let pieces = text.split_inclusive(|c: char| !c.is_alphabetic());
    pieces
        .map(|piece| {
            let word = piece.trim_end_matches(|c: char| !c.is_alphabetic());
            image(word) + &piece[word.len()..]
        })
        .collect()
}

/// For a number that a mirror has turned into a line, which brings its own noun. Takes "the" or
/// "the row" off the text before it.
pub fn without_article(before: &mut String, line: String) -> String {
    for words in [&["row", "rows", "column", "columns"][..], &["the", "a"]] {
        let last = before.trim_end().rsplit(' ').next().unwrap_or_default();
        if words.contains(&&*last.to_lowercase()) {
            before.truncate(before.trim_end().len() - last.len());
        }
    }
    line
}

/// For lines that a mirror has turned into numbers, which would lose their noun.
pub fn as_numbers(before: &str, numbers: String, is_plural: bool) -> String {
    let has_noun = before.trim_end().trim_end_matches('s').ends_with("number");
    if has_noun { numbers } else { format!("number{} {numbers}", if is_plural { "s" } else { "" }) }
}

/// Turns a last "a" into "an" before a symbol such as 8 or H.
pub fn fit_article(before: &mut String, next: &str) {
    let symbol = next.split([' ', ',']).next().unwrap_or_default();
    let starts_with_vowel =
        ["8", "11", "18"].contains(&symbol) || symbol.len() == 1 && "AEFHILMNORSX".contains(symbol);
    if starts_with_vowel && before.ends_with(" a ") {
        before.insert(before.len() - 1, 'n');
    }
}

/// The items by a key, in the order in which the keys first come.
fn grouped<K: PartialEq, T>(items: impl IntoIterator<Item = (K, T)>) -> Vec<(K, Vec<T>)> {
    let mut groups: Vec<(K, Vec<T>)> = Vec::new();
    for (key, item) in items {
        match groups.iter_mut().find(|(other, _)| *other == key) {
            Some((_, group)) => group.push(item),
            None => groups.push((key, vec![item])),
        }
    }
    groups
}

/// Such as `("row", 4)`.
fn line_or_block(place: Place) -> Option<(&'static str, u32)> {
    let units = [("row", place.row), ("column", place.column), ("block", place.block)];
    units.into_iter().find(|(_, mask)| *mask != 0).map(|(word, mask)| (word, mask.ilog2() + 1))
}

/// What several places in a list have in common, and is said once.
#[derive(PartialEq)]
enum Heading {
    Number(String),
    Units(&'static str),
    None(Place),
}

impl Words<'_> {
    fn is_map(self) -> bool {
        self.0.layout.geometry.is_map()
    }

    fn has_cell(self, place: Place) -> bool {
        let regions = self.0.layout.geometry.names.len() as u32;
        place.row != 0 && place.column != 0 || (1..=regions).contains(&place.tag)
    }

    fn place(self, label: Label) -> Place {
        self.0.place(Sort::Label, label)
    }

    /// `5`, `B`, `red` or `colour 2`.
    pub fn number(self, place: Place) -> String {
        let name = self.0.layout.geometry.number_name(place.number.trailing_zeros());
        let is_bare = self.is_map() && name.starts_with(|c: char| c.is_ascii_digit());
        if is_bare { format!("colour {name}") } else { name }
    }

    fn the_number(self, place: Place) -> String {
        if self.is_map() { self.number(place) } else { format!("the {}", self.number(place)) }
    }

    fn cell(self, place: Place) -> String {
        Symbols::Own.spell(self.0, Place { number: 0, ..place })
    }

    /// `the cage at r1c1`, for a tag that has a cell in it.
    fn clue(self, place: Place) -> Option<String> {
        let name = self.cell(place);
        let is_cell = |word: &&str| {
            word.starts_with('r') && word[1..].starts_with(|c: char| c.is_ascii_digit())
        };
        let cell = name.split('_').rfind(is_cell)?;
        let (sort, serial) = name.rsplit_once(&format!("_{cell}"))?;
        let serial = serial.strip_prefix('_').map_or(String::new(), |own| format!(" (no. {own})"));
        Some(format!("the {} at {cell}{serial}", sort.replace('_', " ")))
    }

    /// `row 4`, or `the diagonal`.
    fn unit(self, place: Place) -> String {
        match line_or_block(place) {
            Some((word, index)) => format!("{word} {index}"),
            None if let Some(name) = self.clue(place) => name,
            None => {
                let name = self.cell(place).replace('_', " ");
                match name.trim_end_matches(|c: char| c.is_ascii_digit()) {
                    family if family == name => format!("the {name}"),
                    family => format!("{family} {}", &name[family.len()..]),
                }
            }
        }
    }

    /// Makes a text fit to begin a sentence. The names of cells stay as they are.
    pub fn opening(self, text: &str) -> String {
        let first = text.split([' ', ',']).next().unwrap_or_default();
        let is_name = first.contains(|c: char| c.is_ascii_digit())
            || self.0.layout.geometry.names.iter().any(|name| name == first);
        if is_name { text.to_owned() } else { capitalised(text) }
    }

    /// `rows 4, 8 and 9`, `r1c2 or r1c3`, `the 5 in r1c2`, `the 3 of row 7`.
    pub fn things(self, places: impl IntoIterator<Item = Place>, conjunction: &str) -> String {
        let item = |place: Place| match (self.has_cell(place), place.number != 0) {
            (true, true) => (Heading::Number(self.the_number(place)), self.cell(place)),
            (true, false) => (Heading::None(place), self.cell(place)),
            (false, true) if (Place { number: 0, ..place }) == Place::default() => {
                (Heading::None(place), self.number(place))
            }
            (false, true) => {
                let name = format!("{} of {}", self.the_number(place), self.unit(place));
                (Heading::None(place), name)
            }
            (false, false) => match line_or_block(place) {
                Some((word, index)) => (Heading::Units(word), index.to_string()),
                None => (Heading::None(place), self.unit(place)),
            },
        };
        let group = |(heading, mut names): (Heading, Vec<String>)| {
            names.dedup();
            let ending = if names.len() > 1 && conjunction == "and" { "s" } else { "" };
            let names = listed(names, conjunction);
            match heading {
                Heading::Number(number) => format!("{number} in {names}"),
                Heading::Units(word) => format!("{word}{ending} {names}"),
                Heading::None(_) => names,
            }
        };
        listed(grouped(places.into_iter().map(item)).into_iter().map(group), conjunction)
    }

    pub fn labels(self, labels: &[Label], conjunction: &str) -> String {
        self.things(labels.iter().map(|&label| self.place(label)), conjunction)
    }

    pub fn slot(self, slot: Slot) -> String {
        self.things([self.0.place(Sort::Slot, slot)], "and")
    }

    pub fn is_cell(self, slot: Slot) -> bool {
        self.has_cell(self.0.place(Sort::Slot, slot))
    }

    /// What tells some labels of a slot apart: their numbers, or else their cells.
    pub fn within(self, slot: Slot, labels: &[Label], conjunction: &str) -> String {
        let head = self.0.place(Sort::Slot, slot);
        let rest = |&label: &Label| match (self.has_cell(head), head.number != 0) {
            (true, _) => Place { number: self.place(label).number, ..Place::default() },
            (_, true) => Place { number: 0, ..self.place(label) },
            _ => self.place(label),
        };
        self.things(labels.iter().map(rest), conjunction)
    }

    /// That one of the labels is true: `r1c2 is 5`, or `r1c2 or r1c3 is 5`.
    pub fn one_of(self, labels: &[Label], verb: &str) -> String {
        let places = labels.iter().map(|&label| self.place(label));
        let pairs = places.map(|place| (self.cell(place), self.number(place)));
        let (by_cell, by_number) = (grouped(pairs.clone()), grouped(pairs.map(|(a, b)| (b, a))));
        if by_cell.len() < by_number.len() {
            let each = |(cell, numbers)| format!("{cell} {verb} {}", listed(numbers, "or"));
            return clauses(by_cell.into_iter().map(each), "or");
        }
        let each = |(number, cells)| format!("{} {verb} {number}", listed(cells, "or"));
        clauses(by_number.into_iter().map(each), "or")
    }

    /// That all of them are false: `r1c2 and r1c3 cannot be 4 or 5`.
    pub fn none_of(self, labels: &[Label]) -> Vec<String> {
        let places = labels.iter().map(|&label| self.place(label));
        let by_cell = grouped(places.map(|place| (self.cell(place), self.number(place))));
        let by_numbers = grouped(by_cell.into_iter().map(|(cell, numbers)| (numbers, cell)));
        let each = |(numbers, cells)| {
            format!("{} cannot be {}", listed(cells, "and"), listed(numbers, "or"))
        };
        by_numbers.into_iter().map(each).collect()
    }

    pub fn conclusions(self, Conclusions { values, eliminations }: &Conclusions) -> String {
        let placed = values.iter().map(|&label| self.one_of(&[label], "is"));
        clauses(placed.chain(self.none_of(eliminations)), "and")
    }

    pub fn contradiction(self, contradiction: Contradiction) -> String {
        match contradiction {
            Contradiction::EmptySlot(slot) if self.is_cell(slot) => {
                format!("{} has no candidate left", self.slot(slot))
            }
            Contradiction::EmptySlot(slot) => format!("{} has no place left", self.slot(slot)),
            Contradiction::Clash(a, b) => {
                format!("{} clashes with {}", self.labels(&[a], "and"), self.labels(&[b], "and"))
            }
            Contradiction::AssertedEliminated(label) | Contradiction::EliminatedValue(label) => {
                format!("{} is both true and false", self.labels(&[label], "and"))
            }
            Contradiction::BrokenClue(clue) => {
                format!("the values break {}", self.unit(self.0.place(Sort::Clue, clue)))
            }
        }
    }
}
