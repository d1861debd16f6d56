//! The options that several commands share.

use crate::workbench::RuleOptions;
use clap::{Args, value_parser};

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
    /// Rules and theories, as in 'basics,my-rule,whip[..5]' [default: for trials and `search`, `singles`; else the loaded rules and `default`]
    #[arg(long = "theory", value_name = "LIST")]
    pub list: Option<String>,
    #[command(flatten)]
    pub rules: RuleOptions,
}

#[derive(Args)]
pub struct Threads {
    /// How many threads to use [default: one per core]
    #[arg(long, short, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Threads {
    pub fn jobs(&self) -> usize {
        self.jobs.map_or_else(crate::shells::cli::watch::all_cores, usize::from)
    }
}

#[derive(Args)]
pub struct Work {
    #[command(flatten)]
    threads: Threads,
    /// Report each rule's calls, steps and time
    #[arg(long)]
    pub profile: bool,
}

impl Work {
    pub fn jobs(&self) -> usize {
        self.threads.jobs()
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

#[derive(Args)]
pub struct Picture {
    /// The step to draw as SVG, or to open a page at [default for SVG: the hardest]
    #[arg(long, value_name = "N")]
    pub step: Option<usize>,
    /// The space to draw it in [default: rc]
    #[arg(long, value_parser = ["rc", "rn", "cn", "bn"])]
    pub space: Option<String>,
}
