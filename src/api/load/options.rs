//! The options that hold for every call of some rules.

use crate::api::run::{Muffled, Silence};
use crate::{Error, Observer};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;
use sudolog_engine::plan::Rewrite;
use sudolog_language::board::{Geometry, Shape};

/// No rule has a higher level, and no chain is longer.
pub const MAX_LEVEL: u32 = sudolog_language::logic::MAX_LEVEL as u32;
/// No map has more colours.
pub const MAX_COLOURS: u32 = Geometry::MAX_NUMBERS;

/// What a [`Loader`](crate::Loader) was told, apart from its files and its theory.
#[derive(Clone)]
pub struct Settings {
    pub kind: Option<String>,
    pub colours: Option<u32>,
    pub blocks: Option<Blocks>,
    pub alphabet: Option<Alphabet>,
    pub max_level: Option<u32>,
    pub assume_unique: bool,
    /// In millions of turns.
    pub budget: Option<u32>,
    pub time_limit: Option<Duration>,
    pub without: Vec<Shortcut>,
    /// At least 1.
    pub threads: usize,
    pub observer: Arc<dyn Observer>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            kind: None,
            colours: None,
            blocks: None,
            alphabet: None,
            max_level: None,
            assume_unique: false,
            budget: None,
            time_limit: None,
            without: Vec::new(),
            threads: 1,
            observer: Arc::new(Silence),
        }
    }
}

impl Settings {
    pub const USUAL_BUDGET: u32 = 500;

    pub fn top_level(&self) -> u32 {
        self.max_level.unwrap_or(MAX_LEVEL)
    }

    /// A time limit takes the place of the usual budget.
    pub fn budget_in_turns(&self) -> u64 {
        let usual = if self.time_limit.is_some() { u32::MAX } else { Settings::USUAL_BUDGET };
        u64::from(self.budget.unwrap_or(usual)) * 1_000_000
    }

    /// For work on rules that the user did not write, whose warnings and progress would confuse.
    pub fn for_side_work(&self) -> Settings {
        Settings { observer: Arc::new(Muffled(self.observer.clone())), threads: 1, ..self.clone() }
    }

    /// The defaults, but each rule keeps its first plan.
    pub fn untuned() -> Settings {
        Settings { without: vec![Shortcut(Rewrite::Tuning)], ..Settings::default() }
    }

    /// The same observer and threads, with every option at its default.
    pub fn without_options(&self) -> Settings {
        Settings { observer: self.observer.clone(), threads: self.threads, ..Settings::default() }
    }
}

/// The rows and columns of a block. It is parsed from a text such as `3x2`, and displays as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blocks(pub(super) Shape);

impl FromStr for Blocks {
    type Err = Error;

    fn from_str(text: &str) -> Result<Blocks, Error> {
        let size = |text: &str| text.parse().ok().filter(|size| (2..=12).contains(size));
        if let Some((height, width)) = text.split_once(['x', '×'])
            && let (Some(block_height), Some(block_width)) = (size(height), size(width))
            && block_height * block_width <= 25
        {
            return Ok(Blocks(Shape { block_height, block_width }));
        }
        Err(Error::new("expected rows and columns such as 3x2, for a grid of side 25 at most"))
    }
}

impl std::fmt::Display for Blocks {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}x{}", self.0.block_height, self.0.block_width)
    }
}

/// The symbols of a grid above side 9. It is parsed from a text such as `1-G`, `0-F` or `A-P`.
/// Only the first symbol counts, since the side gives the rest, and it displays as that symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alphabet(pub(super) char);

impl FromStr for Alphabet {
    type Err = Error;

    fn from_str(text: &str) -> Result<Alphabet, Error> {
        match text.to_uppercase().chars().next() {
            Some(first @ ('0' | '1' | 'A')) => Ok(Alphabet(first)),
            _ => Err(Error::new("expected symbols from 1, 0 or A, as in 1-G, 0-F or A-P")),
        }
    }
}

impl std::fmt::Display for Alphabet {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

/// An optimisation that can be switched off. It is parsed from any of its names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortcut(pub(super) Rewrite);

impl Shortcut {
    /// Every one that this release has.
    pub fn all() -> impl Iterator<Item = Shortcut> {
        Rewrite::ALL.iter().copied().map(Shortcut)
    }

    /// As `--without` takes it.
    pub fn name(self) -> &'static str {
        self.0.names()[0]
    }

    /// Its other names, from earlier releases.
    pub fn aliases(self) -> &'static [&'static str] {
        &self.0.names()[1..]
    }

    /// What it does, in a line.
    pub fn description(self) -> &'static str {
        self.0.description()
    }
}

impl FromStr for Shortcut {
    type Err = Error;

    fn from_str(name: &str) -> Result<Shortcut, Error> {
        let found = Shortcut::all().find(|own| own.0.names().contains(&name));
        found.ok_or_else(|| Error::new(format!("there is no optimisation named `{name}`")))
    }
}
