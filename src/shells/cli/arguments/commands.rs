//! The arguments of each command.

use super::loading::{KindOptions, RuleOptions, Theory, seconds};
use super::shared::{Classification, Picture, Puzzles, Threads, Work};
use crate::rate::Shard;
use crate::solve::MAX_DEPTH;
use crate::{MAX_COLOURS, MAX_LEVEL, colour, prove};
use clap::{Args, ValueEnum, value_parser};
use std::path::PathBuf;
use std::time::Duration;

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
    /// When the rules stick, use trial and error over the theory, which then defaults to `singles`
    #[arg(long, value_name = "DEPTH", value_parser = value_parser!(u32).range(1..=MAX_DEPTH.into()))]
    pub trials: Option<u32>,
    /// Use trials of depth 1, and print each as the zt-braid that justifies it
    #[arg(long)]
    pub as_braids: bool,
    /// When all else sticks, guess; the result is then no resolution path
    #[arg(long)]
    pub guess: bool,
    /// Look for a path with as few steps above level 1 as can be found within the budget
    #[arg(long, conflicts_with_all = ["trials", "as_braids", "guess"])]
    pub fewest_steps: bool,
    #[command(flatten)]
    pub work: Work,
    #[command(flatten)]
    pub theory: Theory,
    #[command(flatten)]
    pub kind: KindOptions,
    #[command(flatten)]
    pub picture: Picture,
    /// Say below each step why it holds
    #[arg(long)]
    pub explain: bool,
}

#[derive(Args)]
pub struct Search {
    /// The puzzle's text, a file, or - for standard input
    #[arg(allow_hyphen_values = true)]
    pub puzzle: String,
    /// Stop after so many solutions [default: 1]
    #[arg(long, short = 'n', value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub solutions: Option<u64>,
    /// Find every solution
    #[arg(long, conflicts_with = "solutions")]
    pub all: bool,
    /// Print only how many there are
    #[arg(long)]
    pub count: bool,
    #[command(flatten)]
    pub theory: Theory,
    #[command(flatten)]
    pub kind: KindOptions,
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
    pub rules: RuleOptions,
    #[command(flatten)]
    pub kind: KindOptions,
    #[command(flatten)]
    pub picture: Picture,
    /// Say below each step why it holds
    #[arg(long)]
    pub explain: bool,
}

#[derive(Args)]
pub struct Rate {
    /// A file of puzzles, or - for standard input
    pub file: String,
    /// Write the results to this file, which must be new unless --resume is given
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Go on from where an interrupted run left the output file
    #[arg(long, requires = "output")]
    pub resume: bool,
    /// Rate only every Nth entry, starting with the Ith
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    pub shard: Shard,
    /// Also write a page with a chart of the ratings
    #[arg(long, value_name = "FILE")]
    pub plot: Option<PathBuf>,
    /// Print no summary
    #[arg(long, short)]
    pub quiet: bool,
    #[command(flatten)]
    pub work: Work,
    /// Rate in another way than by the highest level
    #[arg(long, value_enum, ignore_case = true)]
    pub classify: Option<Classification>,
    #[command(flatten)]
    pub theory: Theory,
    #[command(flatten)]
    pub kind: KindOptions,
}

#[derive(Args)]
pub struct Prove {
    /// Rule files
    #[arg(required_unless_present = "only", value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Prove these rules and theories, of the files or of the library [default: the files' rules]
    #[arg(long, value_name = "LIST")]
    pub only: Option<String>,
    /// Load a rule file without proving its rules; may be repeated
    #[arg(long = "rules", value_name = "FILE")]
    pub loaded: Vec<PathBuf>,
    /// Ask about this puzzle's board [default: every board, else the kind's example or 9×9]
    #[arg(long, value_name = "PUZZLE", allow_hyphen_values = true)]
    pub on: Option<String>,
    /// List the conjuncts that each proof can do without
    #[arg(long)]
    pub unneeded: bool,
    /// Write each proof's SAT queries (DIMACS) and their refutations (DRAT) into a new or empty folder
    #[arg(long, value_name = "DIR")]
    pub certificates: Option<PathBuf>,
    /// Print only the counter-examples, each as an in-file test that the mended rule must pass
    #[arg(long, conflicts_with = "unneeded")]
    pub as_test: bool,
    /// Grant each rule its @assumes or @keeps, as is done by default
    #[arg(long, hide_short_help = true)]
    assume_unique: bool,
    /// Disregard @assumes and @keeps, to see what goes wrong without them
    #[arg(long, conflicts_with = "assume_unique")]
    pub no_assumptions: bool,
    /// The level at which to stop with an unbounded rule that induction does not settle
    #[arg(
        long,
        value_name = "N",
        default_value_t = prove::Options::default().max_level,
        value_parser = value_parser!(u32).range(..=i64::from(MAX_LEVEL))
    )]
    pub max_level: u32,
    /// The work allowed per rule, in thousands of the SAT solver's conflicts
    #[arg(
        long,
        value_name = "THOUSANDS",
        default_value_t = prove::Options::default().budget,
        value_parser = value_parser!(u32).range(1..)
    )]
    pub budget: u32,
    /// The time allowed per rule
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    #[command(flatten)]
    pub threads: Threads,
    #[command(flatten)]
    pub kind: KindOptions,
    #[command(flatten)]
    pub picture: Picture,
}

#[derive(Args)]
pub struct Verify {
    /// The puzzle's text, a file, or - for standard input
    #[arg(allow_hyphen_values = true)]
    pub puzzle: String,
    /// The path, as text or as the JSON of `solve`: a file, - for standard input, or its text
    pub path: String,
    /// Load a rule file; may be repeated
    #[arg(long = "rules", value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Admit the rules that hold only for puzzles with one solution
    #[arg(long)]
    pub assume_unique: bool,
    #[command(flatten)]
    pub kind: KindOptions,
}

#[derive(Args)]
pub struct Compare {
    /// Rules and theories, as in 'x-wing,whip[..3]'
    #[arg(value_name = "A")]
    pub first: String,
    /// The same, for the other side
    #[arg(value_name = "B", required_unless_present = "results")]
    pub second: Option<String>,
    /// The rules that both sides start from
    #[arg(long, value_name = "LIST", default_value = "singles")]
    pub base: String,
    /// In place of B: a file of states, each with the conclusions that another program drew
    #[arg(long, value_name = "FILE", conflicts_with_all = ["second", "base", "file", "count"])]
    pub results: Option<String>,
    /// Decide with the prover whether B draws every conclusion of A, in every state. --budget is then in thousands of conflicts
    #[arg(long, requires = "second", conflicts_with_all = ["base", "file", "count"])]
    pub prove: bool,
    /// Demand that those be all of A's conclusions, too
    #[arg(long, conflicts_with = "second")]
    pub exact: bool,
    #[command(flatten)]
    pub puzzles: Puzzles,
    #[command(flatten)]
    pub rules: RuleOptions,
    #[command(flatten)]
    pub kind: KindOptions,
}

#[derive(Args)]
pub struct Invent {
    /// The puzzle, a file, or - for standard input
    #[arg(required_unless_present = "puzzles")]
    pub puzzle: Option<String>,
    /// What the rule is to conclude, as in 'r4c5!=6' [default: what has the smallest reason]
    pub conclusion: Option<String>,
    /// In place of PUZZLE: a collection to mine
    #[arg(long, value_name = "FILE", conflicts_with = "puzzle")]
    pub puzzles: Option<String>,
    /// How many rules to mine
    #[arg(long, short = 'n', value_name = "N", default_value_t = 1, conflicts_with = "puzzle", value_parser = value_parser!(u32).range(1..=100))]
    pub count: u32,
    /// It decides which puzzles are set aside. The same seed gives the same rules
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub threads: Threads,
    #[command(flatten)]
    pub theory: Theory,
    #[command(flatten)]
    pub kind: KindOptions,
    #[command(flatten)]
    pub picture: Picture,
}

#[derive(Args)]
pub struct Analyze {
    /// A chain type, a rule made of one, or a list of rules and theories
    #[arg(required_unless_present = "theory")]
    pub name: Option<String>,
    /// Take this list as a theory, even if it names a chain
    #[arg(long, value_name = "LIST", conflicts_with = "name")]
    pub theory: Option<String>,
    /// How many random orders to try on each puzzle, for confluence
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(1..))]
    pub orders: u32,
    #[command(flatten)]
    pub puzzles: Puzzles,
    #[command(flatten)]
    pub rules: RuleOptions,
    #[command(flatten)]
    pub kind: KindOptions,
}

#[derive(Args)]
pub struct Colour {
    /// A file, - for standard input, or a map's text
    pub map: String,
    /// Use so many colours at most [default: the fewest]
    #[arg(
        long,
        alias = "colors",
        value_name = "K",
        value_parser = value_parser!(u32).range(1..=i64::from(MAX_COLOURS))
    )]
    pub colours: Option<u32>,
    /// Draw the result into this file, if the map has a shape
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    /// Do without a kind of move, to see what it saves; may be repeated
    #[arg(long, value_name = "MOVE", value_enum)]
    pub skip: Vec<Saving>,
    #[command(flatten)]
    pub theory: Theory,
    #[command(flatten)]
    pub picture: Picture,
    /// Say below each step why it holds
    #[arg(long)]
    pub explain: bool,
}

#[derive(Args)]
pub struct Query {
    /// A formula, which may name constants and need not declare its variables
    pub formula: String,
    /// The puzzle's text, a file, or - for standard input
    #[arg(allow_hyphen_values = true)]
    pub puzzle: String,
    #[command(flatten)]
    pub rules: RuleOptions,
    #[command(flatten)]
    pub kind: KindOptions,
}

#[derive(Args)]
pub struct Expand {
    /// A rule file; for a library rule, leave it out
    pub file: String,
    /// Rules and theories, as in 'whip[3]' [default: the file's rules]
    pub rule: Option<String>,
}

#[derive(Args)]
pub struct Plan {
    /// Rules and theories, as in 'x-wing,whip[3]'; or a rule file, for its rules
    pub list: String,
    #[command(flatten)]
    pub rules: RuleOptions,
    #[command(flatten)]
    pub kind: KindOptions,
}

#[derive(Args)]
pub struct Show {
    /// The puzzle's text, a file, or - for standard input
    #[arg(allow_hyphen_values = true)]
    pub puzzle: String,
    /// Print the rn, cn and bn spaces too
    #[arg(long)]
    pub extended: bool,
    /// Load a rule file, for its kinds; may be repeated
    #[arg(long = "rules", value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub kind: KindOptions,
    #[command(flatten)]
    pub picture: Picture,
}

#[derive(Args)]
pub struct List {
    /// A rule, theory, chain or predicate
    pub name: Option<String>,
    /// Load a rule file; may be repeated
    #[arg(long = "rules", value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Catalogue {
    /// Rule files [default: the library]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Show these rules and theories, of the files or of the library [default: the files' rules]
    #[arg(long, value_name = "LIST")]
    pub only: Option<String>,
    #[command(flatten)]
    pub threads: Threads,
}

#[derive(Args)]
pub struct Why {
    /// A rule, or rules and theories, as in 'whip[..5]'
    #[arg(value_name = "RULE")]
    pub list: String,
    /// The puzzle's text, a file, or - for standard input
    #[arg(allow_hyphen_values = true)]
    pub puzzle: String,
    /// What it should conclude, as in 'r4c5!=6' or 'r4c5=6' [default: anything]
    pub conclusion: Option<String>,
    /// First apply these rules and theories until they stick, as in 'basics'
    #[arg(long, value_name = "LIST")]
    pub after: Option<String>,
    #[command(flatten)]
    pub rules: RuleOptions,
    #[command(flatten)]
    pub kind: KindOptions,
    #[command(flatten)]
    pub picture: Picture,
}

#[derive(Args)]
pub struct Fmt {
    /// Rule files, folders that hold them, or - to filter standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Change nothing, and fail if a file is not in that layout
    #[arg(long)]
    pub check: bool,
}

#[derive(Args)]
pub struct Studio {
    /// Rule files to open; it reads no others, and writes none
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The port to listen on; 0 picks a free one [default: 8181, or a free one if that is taken]
    #[arg(long)]
    pub port: Option<u16>,
    /// The time allowed for each run
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    pub time_limit: Duration,
}

#[derive(Args)]
pub struct Man {
    /// The command whose page to print [default: the page of sudolog itself]
    pub command: Option<String>,
    /// Write all the pages into this folder
    #[arg(long, value_name = "FOLDER", conflicts_with = "command")]
    pub into: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Saving {
    FreeChoice,
    Safe,
    Split,
    Exchange,
}

impl From<Saving> for colour::Move {
    fn from(saving: Saving) -> Self {
        match saving {
            Saving::FreeChoice => Self::FreeChoice,
            Saving::Safe => Self::Safe,
            Saving::Split => Self::Split,
            Saving::Exchange => Self::Exchange,
        }
    }
}
