//! What the elements of a board are called.

use super::{Board, ones};

/// The real coordinates that an element fixes, each as a bit mask that is 0 if left free.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub number: u32,
    pub row: u32,
    pub column: u32,
    pub block: u32,
    /// A region, a clue, or a slot of the kind's own: 1 more than a position in the layout's tags.
    pub tag: u32,
    /// 1 more than an element of the sort `Integer`.
    pub integer: u32,
}

impl Place {
    pub fn and(self, other: Place) -> Place {
        Place {
            number: self.number | other.number,
            row: self.row | other.row,
            column: self.column | other.column,
            block: self.block | other.block,
            tag: if self.tag == 0 { other.tag } else { self.tag },
            integer: self.integer.max(other.integer),
        }
    }

    /// What is left to say inside the braces of `head{…}`.
    pub fn within(self, head: Place) -> Place {
        let unless_said = |mine: u32, said: u32| if mine == said { 0 } else { mine };
        let rest = Place {
            number: unless_said(self.number, head.number),
            row: unless_said(self.row, head.row),
            column: unless_said(self.column, head.column),
            block: unless_said(self.block, head.block),
            tag: unless_said(self.tag, head.tag),
            integer: self.integer,
        };
        if rest == Place::default() { self } else { rest }
    }
}

impl Board {
    /// Whether every coordinate is one digit, so that `c456` can be three columns.
    fn has_short_names(&self) -> bool {
        self.layout.geometry.numbers() <= 9
    }

    /// The nrc notation: `n5r1c2` for a label, but `r1n5` and `b1n5` for slots. A tag comes last,
    /// as in `n2@Spain`.
    pub fn spell(&self, place: Place) -> String {
        self.spell_with(place, |number| (number + 1).to_string())
    }

    /// The same, with other names for the numbers.
    pub fn spell_with(&self, place: Place, number_name: impl Fn(u32) -> String) -> String {
        let mut parts =
            [('b', place.block), ('r', place.row), ('c', place.column), ('n', place.number)];
        if place.row != 0 && place.column != 0 {
            parts.rotate_right(1);
        }
        let mut text = place.integer.checked_sub(1).map_or(String::new(), |own| own.to_string());
        for (letter, mask) in parts.into_iter().filter(|&(_, mask)| mask != 0) {
            let name =
                |index| if letter == 'n' { number_name(index) } else { (index + 1).to_string() };
            let indices: Vec<String> = ones(mask.into()).map(name).collect();
            // `n` would run into a word such as `red`.
            if indices[0].len() <= 2 {
                text.push(letter);
            }
            text += &indices.join(if self.has_short_names() { "" } else { "+" });
        }
        if let Some(tag) = place.tag.checked_sub(1) {
            text += &format!(
                "{}{}",
                if text.is_empty() { "" } else { "@" },
                self.layout.tags[tag as usize]
            );
        }
        text
    }

    /// The converse, in any order and letter case. Bare digits are a number.
    pub fn read_place(&self, text: &str) -> Option<Place> {
        let tagged = |name: &str| {
            let tag = self.layout.tags.iter().position(|tag| tag == name)?;
            Some(Place { tag: tag as u32 + 1, ..Place::default() })
        };
        match text.split_once('@') {
            Some((coordinates, name)) => {
                Some(self.read_coordinates(coordinates)?.and(tagged(name)?))
            }
            None => tagged(text).or_else(|| self.read_coordinates(text)),
        }
    }

    pub fn read_coordinates(&self, text: &str) -> Option<Place> {
        let (mut place, text) = (Place::default(), text.to_lowercase());
        let mut rest = &text[..];
        while !rest.is_empty() {
            let digits = rest.strip_prefix(['n', 'r', 'c', 'b']).unwrap_or(rest);
            let mask = match rest.as_bytes()[0] {
                b'r' => &mut place.row,
                b'c' => &mut place.column,
                b'b' => &mut place.block,
                _ => &mut place.number,
            };
            let list;
            (list, rest) = digits.split_at(
                digits.find(|c: char| !c.is_ascii_digit() && c != '+').unwrap_or(digits.len()),
            );
            let indices: Vec<&str> = if self.has_short_names() {
                list.split_inclusive(|_| true).collect()
            } else {
                list.split('+').collect()
            };
            for index in (!list.is_empty()).then_some(indices)? {
                *mask |= 1u32.checked_shl(index.parse::<u32>().ok()?.checked_sub(1)?)?;
            }
        }
        (place != Place::default()).then_some(place)
    }
}
