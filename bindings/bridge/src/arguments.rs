//! The arguments of one call. Each is taken once, by its name. Null stands for the default.

use crate::Failure;
use serde::Deserialize;
use serde_json::{Map, Value};
use std::ops::RangeInclusive;
use std::str::FromStr;
use sudolog::{Error, Input};

pub struct Arguments {
    left: Map<String, Value>,
    /// All that were asked for, to list them beside one that is unknown.
    known: Vec<&'static str>,
}

/// A text, with or without the name of its file.
#[derive(Deserialize)]
#[serde(untagged)]
enum Text {
    Bare(String),
    Named { name: String, text: String },
}

type Taken<T> = Result<Option<T>, Failure>;

impl Arguments {
    pub fn from_json(json: &str) -> Result<Arguments, Failure> {
        let left = serde_json::from_str(json)
            .map_err(|error| Failure::new(format!("cannot read the arguments: {error}")))?;
        Ok(Arguments { left, known: Vec::new() })
    }

    /// Call it when all are taken, and before the work starts.
    pub fn finish(&self) -> Result<(), Failure> {
        let Some(name) = self.left.keys().next() else { return Ok(()) };
        let known = if self.known.is_empty() { "none".into() } else { self.known.join(", ") };
        Err(Failure::new(format!("there is no option `{name}` here; this call takes: {known}")))
    }

    /// `read` gives `None` for a value that is not as `expected` says.
    pub fn take<T>(
        &mut self,
        name: &'static str,
        expected: &str,
        read: impl FnOnce(&Value) -> Option<T>,
    ) -> Taken<T> {
        self.known.push(name);
        let Some(value) = self.left.remove(name).filter(|value| !value.is_null()) else {
            return Ok(None);
        };
        let wrong =
            || Failure::new(format!("`{name}` must be {expected}, not {:.60}", value.to_string()));
        read(&value).map(Some).ok_or_else(wrong)
    }

    pub fn flag(&mut self, name: &'static str) -> Result<bool, Failure> {
        Ok(self.take(name, "true or false", Value::as_bool)?.unwrap_or(false))
    }

    pub fn string(&mut self, name: &'static str) -> Taken<String> {
        self.take(name, "a string", |value| value.as_str().map(str::to_owned))
    }

    /// One string, or a list of them.
    pub fn strings(&mut self, name: &'static str) -> Result<Vec<String>, Failure> {
        let read = |value: &Value| match value {
            Value::String(one) => Some(vec![one.clone()]),
            _ => Vec::deserialize(value).ok(),
        };
        Ok(self.take(name, "a string or a list of strings", read)?.unwrap_or_default())
    }

    /// Rules and theories, as in "basics,whip[..5]" or ["basics", "whip[..5]"].
    pub fn list(&mut self, name: &'static str) -> Taken<String> {
        let is_given = self.left.get(name).is_some_and(|value| !value.is_null());
        let names = self.strings(name)?;
        Ok(is_given.then(|| names.join(",")))
    }

    pub fn number<T: TryFrom<u64>>(
        &mut self,
        name: &'static str,
        range: RangeInclusive<u64>,
    ) -> Taken<T> {
        let expected = match (range.start(), range.end()) {
            (low, &u64::MAX) => format!("a whole number from {low}"),
            (low, high) => format!("a whole number from {low} to {high}"),
        };
        let read =
            |value: &Value| value.as_u64().filter(|own| range.contains(own))?.try_into().ok();
        self.take(name, &expected, read)
    }

    /// One of some words, each with its meaning.
    pub fn choice<T: Copy>(&mut self, name: &'static str, words: &[(&str, T)]) -> Taken<T> {
        let all: Vec<String> = words.iter().map(|(word, _)| format!("\"{word}\"")).collect();
        let read = |value: &Value| Some(words.iter().find(|(word, _)| value == word)?.1);
        self.take(name, &format!("one of {}", all.join(", ")), read)
    }

    /// What the library parses from a string. A number stands for its digits.
    pub fn parsed<T: FromStr<Err = Error>>(&mut self, name: &'static str) -> Taken<T> {
        let text = self.take(name, "a string", |value| match value {
            Value::Number(number) => Some(number.to_string()),
            _ => value.as_str().map(str::to_owned),
        })?;
        let parsed = text.map(|text| text.parse()).transpose();
        parsed.map_err(|error| Failure::new(format!("`{name}`: {error}")))
    }

    /// A puzzle, a path or a rule file. If it has no name, messages use the `usual` one.
    pub fn input(&mut self, name: &'static str, usual: &str) -> Taken<Input> {
        let (name, text) = match self.take(name, "a text", |value| Text::deserialize(value).ok())? {
            None => return Ok(None),
            Some(Text::Bare(text)) => (usual.to_owned(), text),
            Some(Text::Named { name, text }) => (name, text),
        };
        // As a file is read, since the string may still have that file's line endings and marks.
        Ok(Some(Input::read(&name, text.as_bytes())?))
    }

    pub fn puzzle(&mut self) -> Result<Input, Failure> {
        required("puzzle", self.input("puzzle", "the puzzle"))
    }
}

pub fn required<T>(name: &str, taken: Taken<T>) -> Result<T, Failure> {
    taken?.ok_or_else(|| Failure::new(format!("`{name}` is missing")))
}
