//! The options that several commands share.

use crate::board::{Shape, Terrain};
use crate::logic::MAX_LEVEL;
use crate::plan::Rewrite;
use clap::{Args, value_parser};
use std::path::PathBuf;
use std::time::Duration;

#[derive(Args)]
pub struct Puzzles {
    /// A file of puzzles, or - for standard input [default: generated puzzles]
    #[arg(long = "puzzles", value_name = "FILE")]
    pub file: Option<String>,
    /// How many puzzles to generate, or to take from the file
    #[arg(long, short = 'n', value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub count: Option<u32>,
    /// The same seed gives the same results
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
}

#[derive(Args)]
pub struct Theory {
    /// Rules and theories, as in 'basics,my-rule,whip[..5]' [default: the loaded rules and `default`]
    #[arg(long = "theory", value_name = "LIST")]
    pub list: Option<String>,
    #[command(flatten)]
    pub rules: Rules,
}

#[derive(Args)]
pub struct Work {
    /// How many threads to use [default: one per core]
    #[arg(long, short, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Report each rule's calls, steps and time
    #[arg(long)]
    pub profile: bool,
}

impl Work {
    pub fn jobs(&self) -> usize {
        self.jobs.map_or_else(crate::cli::watch::all_cores, usize::from)
    }
}

/// Every `count`th entry, from `index` on, counting from 0.
#[derive(Clone, Copy)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

pub fn shard(text: &str) -> Result<Shard, String> {
    let shard = text.split_once('/').and_then(|(number, count)| {
        Some(Shard {
            index: number.parse::<u64>().ok()?.checked_sub(1)?,
            count: count.parse().ok()?,
        })
    });
    shard
        .filter(|shard| shard.index < shard.count)
        .ok_or("expected I/N with I from 1 to N, as in 2/8".to_owned())
}

#[derive(Args, Default)]
pub struct KindOptions {
    /// The kind of puzzle: latin, diagonal, anti-knight, jigsaw, map, or one of a loaded file [default: sudoku]
    #[arg(long, value_name = "NAME")]
    pub kind: Option<String>,
    /// How many colours a map has [default: as its file says, else 4]
    #[arg(long, alias = "colors", value_name = "K", value_parser = value_parser!(u32).range(1..=Terrain::MAX_NUMBERS.into()))]
    pub colours: Option<u32>,
    /// The rows and columns of a block, as in 3x2 [default: as the grid's bars show, else wider than tall]
    #[arg(long, value_name = "HxW", value_parser = shape)]
    pub blocks: Option<Shape>,
}

#[derive(Args)]
pub struct Rules {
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
    #[arg(long, value_name = "REWRITE", value_enum, hide_short_help = true)]
    pub without: Vec<Rewrite>,
}

impl Rules {
    const DEFAULT_BUDGET: u32 = 500;

    /// The given files, and the defaults for the rest.
    pub fn of(files: Vec<PathBuf>) -> Rules {
        Rules {
            files,
            max_level: None,
            assume_unique: false,
            budget: None,
            time_limit: None,
            without: Vec::new(),
        }
    }

    pub fn budget(&self) -> u64 {
        let default = if self.time_limit.is_some() { u32::MAX } else { Rules::DEFAULT_BUDGET };
        u64::from(self.budget.unwrap_or(default)) * 1_000_000
    }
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
