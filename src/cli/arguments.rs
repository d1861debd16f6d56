//! The commands and their options.

use crate::logic::MAX_LEVEL;
use crate::plan::Rewrite;
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use std::path::PathBuf;

/// Write Sudoku techniques as rules of logic, then check them and run them on real puzzles.
#[derive(Parser)]
#[command(name = "sudolog", version)]
pub struct Arguments {
    /// How results are written
    #[arg(long, global = true, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Subcommand)]
pub enum Command {
    /// Report every mistake in rule files
    #[command(after_help = "Example: sudolog check examples/x-wing.rules")]
    Check(Files),
    /// Print the simplest-first resolution path of a puzzle
    #[command(after_help = "Example: sudolog solve --theory W examples/hard.txt")]
    Solve(Solve),
    /// List the instances of rules in a state, without applying any
    #[command(after_help = "Example: sudolog match 'subsets,whip[..3]' examples/state.txt")]
    Match(Match),
    /// Rate every puzzle of a file by the highest level that it needs
    #[command(after_help = "Example: sudolog rate --theory B examples/collection.txt")]
    Rate(Rate),
}

#[derive(Args)]
pub struct Files {
    /// Rule files
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Solve {
    /// The puzzle's text, a file, or - for standard input
    #[arg(allow_hyphen_values = true)]
    pub puzzle: String,
    #[command(flatten)]
    pub theory: Theory,
}

#[derive(Args)]
pub struct Match {
    /// Rules and theories, as in 'x-wing,whip[..3]'
    pub list: String,
    /// The puzzle's text, a file, or - for standard input
    #[arg(allow_hyphen_values = true)]
    pub puzzle: String,
    /// Use the reference evaluator, which is very slow, instead of the planned engine
    #[arg(long)]
    pub reference: bool,
    #[command(flatten)]
    pub rules: Rules,
}

#[derive(Args)]
pub struct Rate {
    /// A file of puzzles, or - for standard input
    #[arg(allow_hyphen_values = true)]
    pub file: String,
    /// How many threads to use [default: one per core]
    #[arg(long, short, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    #[command(flatten)]
    pub theory: Theory,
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
    /// The work allowed per puzzle, in millions of search steps
    #[arg(long, value_name = "MILLIONS", default_value_t = Rules::DEFAULT_BUDGET, value_parser = value_parser!(u32).range(1..))]
    budget: u32,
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
            budget: Rules::DEFAULT_BUDGET,
            without: Vec::new(),
        }
    }

    pub fn budget(&self) -> u64 {
        u64::from(self.budget) * 1_000_000
    }
}
