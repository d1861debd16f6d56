//! The options that say which rules run, on what kind of puzzle, and for how long.

use clap::{Args, value_parser};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};
use sudolog_engine::plan::Rewrite;
use sudolog_language::board::{Geometry, Shape};
use sudolog_language::logic::{MAX_LEVEL, Watch};

#[derive(Args, Default)]
pub struct KindOptions {
    /// The kind of puzzle: latin, diagonal, anti-knight, jigsaw, map, or one of a loaded file [default: sudoku]
    #[arg(long, value_name = "NAME")]
    pub kind: Option<String>,
    /// How many colours a map has [default: as its file says, else 4]
    #[arg(
        long,
        alias = "colors",
        value_name = "K",
        value_parser = value_parser!(u32).range(1..=Geometry::MAX_NUMBERS.into())
    )]
    pub colours: Option<u32>,
    /// The rows and columns of a block, as in 3x2 [default: as the grid's bars show, else wider than tall]
    #[arg(long, value_name = "HxW", value_parser = shape)]
    pub blocks: Option<Shape>,
    /// The symbols of a grid above side 9, as in 1-G, 0-F or A-P [default: as the puzzle shows]
    #[arg(long, value_name = "SYMBOLS", value_parser = alphabet)]
    pub alphabet: Option<char>,
}

#[derive(Args, Default)]
pub struct RuleOptions {
    /// Load a rule file; may be repeated
    #[arg(long = "rules", value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Use no rule above this level
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=MAX_LEVEL))]
    pub max_level: Option<u32>,
    /// Admit the rules that hold only for puzzles with one solution
    #[arg(long)]
    pub assume_unique: bool,
    /// The work allowed per puzzle, in millions of search steps [default: 500]
    #[arg(long, value_name = "MILLIONS", value_parser = value_parser!(u32).range(1..))]
    pub budget: Option<u32>,
    /// The time allowed per puzzle, in place of the default budget
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Switch off an optimisation; may be repeated
    #[arg(long, value_name = "REWRITE", value_parser = rewrite(), hide_short_help = true)]
    pub without: Vec<Rewrite>,
}

impl RuleOptions {
    const DEFAULT_BUDGET: u32 = 500;

    pub fn top_level(&self) -> u32 {
        self.max_level.unwrap_or(MAX_LEVEL as u32)
    }

    pub fn budget(&self) -> u64 {
        let default =
            if self.time_limit.is_some() { u32::MAX } else { RuleOptions::DEFAULT_BUDGET };
        u64::from(self.budget.unwrap_or(default)) * 1_000_000
    }
}

struct Deadline(Instant);

impl Watch for Deadline {
    fn wants_to_stop(&self) -> bool {
        Instant::now() >= self.0
    }
}

/// A watch whose time starts now.
pub fn timer(limit: Option<Duration>) -> Option<Arc<dyn Watch>> {
    Some(Arc::new(Deadline(Instant::now().checked_add(limit?)?)))
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or("expected a number of seconds above 0".to_owned())
}

fn shape(text: &str) -> Result<Shape, String> {
    let size = |text: &str| text.parse().ok().filter(|size| (2..=12).contains(size));
    let shape = text.split_once(['x', '×']).and_then(|(height, width)| {
        Some(Shape { block_height: size(height)?, block_width: size(width)? })
    });
    shape
        .filter(|shape| shape.side() <= 25)
        .ok_or("expected rows and columns such as 3x2, for a grid of side 25 at most".to_owned())
}

/// Only the first symbol counts, since the side gives the rest.
fn alphabet(text: &str) -> Result<char, String> {
    let first = text.to_uppercase().chars().next().filter(|first| "01A".contains(*first));
    first.ok_or("expected symbols from 1, 0 or A, as in 1-G, 0-F or A-P".to_owned())
}

fn rewrite() -> impl clap::builder::TypedValueParser<Value = Rewrite> {
    use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
    let value = |own: &Rewrite| {
        PossibleValue::new(own.names()[0]).aliases(&own.names()[1..]).help(own.description())
    };
    let named = |name: String| {
        Rewrite::ALL.iter().copied().find(|own| own.names().contains(&&*name)).ok_or("unknown")
    };
    PossibleValuesParser::new(Rewrite::ALL.iter().map(value)).try_map(named)
}
