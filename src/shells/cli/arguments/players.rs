//! The arguments of the commands for players and setters.

use super::loading::{KindOptions, Theory};
use super::shared::{Classification, Picture, Threads};
use crate::generate::{self, RatingRange};
use crate::hint;
use clap::{Args, ValueEnum};

#[derive(Args)]
pub struct Hint {
    /// The givens: the puzzle's text, a file, or - for standard input
    #[arg(allow_hyphen_values = true)]
    pub puzzle: String,
    /// Your grid, with or without pencil marks [default: the puzzle as it is]
    pub state: Option<String>,
    /// How much to give away
    #[arg(long, value_enum, default_value_t = Stage::Step)]
    pub tell: Stage,
    #[command(flatten)]
    pub theory: Theory,
    #[command(flatten)]
    pub kind: KindOptions,
    #[command(flatten)]
    pub picture: Picture,
}

#[derive(Args)]
pub struct Generate {
    /// How many puzzles to print
    #[arg(long, short = 'n', default_value_t = 1)]
    pub count: u64,
    /// Add givens to this puzzle, keeping its own, its board and its clues
    #[arg(long, value_name = "PUZZLE")]
    pub on: Option<String>,
    /// The same seed gives the same puzzles
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// The symmetry of the cells that have givens
    #[arg(long, value_enum)]
    pub symmetry: Option<Symmetry>,
    /// Make only puzzles with such a rating, under --theory or --classify
    #[arg(long, value_name = "A..B")]
    pub rating: Option<RatingRange>,
    /// Rate in another way than by the highest level
    #[arg(long, value_enum, ignore_case = true)]
    pub classify: Option<Classification>,
    /// Make only puzzles that the theory, by default `basics`, solves with these rules and not without
    #[arg(long, value_name = "LIST", group = "wanted")]
    pub requires: Option<String>,
    /// Keep only puzzles whose path uses one of these rules, which join the theory if it lacks them
    #[arg(long, value_name = "LIST", group = "wanted")]
    pub needs: Option<String>,
    /// Print an in-file test, of the state in which the rule is first used
    #[arg(long, requires = "wanted")]
    pub as_test: bool,
    /// Give up after so many failures in a row [default: 5000 puzzles, or 500 climbs towards an order]
    #[arg(long, value_name = "N")]
    pub tries: Option<u64>,
    #[command(flatten)]
    pub threads: Threads,
    #[command(flatten)]
    pub theory: Theory,
    #[command(flatten)]
    pub kind: KindOptions,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Stage {
    /// Which technique to look for, or that there is a mistake
    Technique,
    /// Also the cells to look at
    Where,
    /// The whole step, or what each mistake is
    Step,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Symmetry {
    /// A half turn
    Rotational,
    /// A flip about the diagonal from the top left
    Diagonal,
    /// A flip from left to right
    Mirror,
    /// A quarter turn
    Quarter,
}

impl From<Stage> for hint::Stage {
    fn from(stage: Stage) -> Self {
        match stage {
            Stage::Technique => Self::Technique,
            Stage::Where => Self::Where,
            Stage::Step => Self::Step,
        }
    }
}

impl From<Symmetry> for generate::Symmetry {
    fn from(symmetry: Symmetry) -> Self {
        match symmetry {
            Symmetry::Rotational => Self::Rotational,
            Symmetry::Diagonal => Self::Diagonal,
            Symmetry::Mirror => Self::Mirror,
            Symmetry::Quarter => Self::Quarter,
        }
    }
}
