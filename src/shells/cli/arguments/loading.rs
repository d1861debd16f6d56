//! The options that make a [`Loader`].

use crate::shells::cli::terminal::Terminal;
use crate::{Alphabet, Blocks, Input, Loader, MAX_COLOURS, MAX_LEVEL, Rules, Shortcut};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

#[derive(Args, Default)]
pub struct KindOptions {
    /// The kind of puzzle: latin, diagonal, anti-knight, jigsaw, variant, killer, futoshiki, kakuro, map, or one of a loaded file [default: sudoku, unless the puzzle has clues]
    #[arg(long, value_name = "NAME")]
    pub kind: Option<String>,
    /// How many colours a map has [default: as its file says, else 4]
    #[arg(
        long,
        alias = "colors",
        value_name = "K",
        value_parser = value_parser!(u32).range(1..=i64::from(MAX_COLOURS))
    )]
    pub colours: Option<u32>,
    /// The rows and columns of a block, as in 3x2 [default: as the grid's bars show, else wider than tall]
    #[arg(long, value_name = "HxW")]
    pub blocks: Option<Blocks>,
    /// The symbols of a grid above side 9, as in 1-G, 0-F or A-P [default: as the puzzle shows]
    #[arg(long, value_name = "SYMBOLS")]
    pub alphabet: Option<Alphabet>,
}

#[derive(Args, Default)]
pub struct RuleOptions {
    /// Load a rule file; may be repeated
    #[arg(long = "rules", value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Use no rule above this level
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=i64::from(MAX_LEVEL)))]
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
    #[arg(long, value_name = "REWRITE", value_parser = shortcut(), hide_short_help = true)]
    pub without: Vec<Shortcut>,
}

#[derive(Args)]
pub struct Theory {
    /// Rules and theories, as in 'basics,my-rule,whip[..5]' [default: for trials and `search`, `singles`; else the loaded rules and `default`]
    #[arg(long = "theory", value_name = "LIST")]
    pub list: Option<String>,
    #[command(flatten)]
    pub rules: RuleOptions,
}

/// For these rule files, on all cores, with warnings and progress on the terminal.
pub fn loader(files: &[PathBuf]) -> Loader {
    let loader = Rules::loader().threads(all_cores()).observer(Arc::new(Terminal));
    files.iter().fold(loader, Loader::file)
}

pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Passes an option on, if it was given.
fn pass<T>(loader: Loader, option: Option<T>, set: impl FnOnce(Loader, T) -> Loader) -> Loader {
    match option {
        Some(value) => set(loader, value),
        None => loader,
    }
}

impl KindOptions {
    pub fn apply(&self, mut loader: Loader) -> Loader {
        loader = pass(loader, self.kind.as_deref(), Loader::kind);
        loader = pass(loader, self.colours, Loader::colours);
        loader = pass(loader, self.blocks, Loader::blocks);
        pass(loader, self.alphabet, Loader::alphabet)
    }
}

impl RuleOptions {
    pub fn loader(&self) -> Loader {
        let mut loader = self.without.iter().copied().fold(loader(&self.files), Loader::without);
        loader = pass(loader, self.max_level, Loader::max_level);
        loader = pass(loader, self.budget, Loader::budget);
        loader = pass(loader, self.time_limit, Loader::time_limit);
        if self.assume_unique { loader.assume_unique() } else { loader }
    }
}

impl Theory {
    pub fn loader(&self) -> Loader {
        let list = self.list.as_ref().map(|list| Input::new("--theory", list));
        pass(self.rules.loader(), list, Loader::theory_from)
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse().map(Duration::try_from_secs_f64) {
        Ok(Ok(duration)) if !duration.is_zero() => Ok(duration),
        _ => Err("expected a number of seconds above 0"),
    }
}

fn shortcut() -> impl TypedValueParser<Value = Shortcut> {
    let value = |own: Shortcut| {
        PossibleValue::new(own.name()).aliases(own.aliases()).help(own.description())
    };
    PossibleValuesParser::new(Shortcut::all().map(value)).try_map(|name| name.parse::<Shortcut>())
}
