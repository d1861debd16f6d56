//! The commands and their options.

mod attached;
mod commands;
mod loading;
mod players;
mod shared;

pub use commands::*;
pub use loading::{RuleOptions, all_cores, loader};
pub use players::{Generate, Hint};
pub use shared::Picture;

use clap::{Parser, Subcommand, ValueEnum};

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

impl Arguments {
    /// Those of this process. It exits with a message if they are wrong.
    pub fn given() -> Arguments {
        Arguments::parse_from(attached::spelt_out(std::env::args_os()))
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    /// For `rate`
    Csv,
    /// For `solve`, `match`, `prove`, `why`, `hint`, `invent`, `show` and `colour`: a page that steps through the results. For `rate` a chart, and for `generate` a sheet
    Html,
    /// For the same: one picture
    Svg,
}

impl Format {
    pub fn misuse(self) -> String {
        match self {
            Format::Csv => "--format csv is for `rate`".to_owned(),
            _ => "--format html and --format svg are for `solve`, `match`, `prove`, `why`, `hint`, `invent`, `show`, `colour`, `rate` and `generate`; html is also for `catalogue`".to_owned(),
        }
    }
}

impl Command {
    /// Its options for a picture, if it can draw one.
    pub fn picture(&self) -> Option<&Picture> {
        match self {
            Command::Solve(Solve { picture, .. })
            | Command::Match(Match { picture, .. })
            | Command::Prove(Prove { picture, .. })
            | Command::Why(Why { picture, .. })
            | Command::Hint(Hint { picture, .. })
            | Command::Invent(Invent { picture, .. })
            | Command::Show(Show { picture, .. })
            | Command::Colour(Colour { picture, .. }) => Some(picture),
            _ => None,
        }
    }

    pub fn writes(&self, format: Format) -> bool {
        match format {
            Format::Text | Format::Json => true,
            Format::Csv => matches!(self, Command::Rate(_)),
            Format::Html if matches!(self, Command::Catalogue(_)) => true,
            Format::Html | Format::Svg => {
                self.picture().is_some() || matches!(self, Command::Rate(_) | Command::Generate(_))
            }
        }
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Report every mistake in rule files
    #[command(after_help = "Example: sudolog check examples/x-wing.rules")]
    Check(Files),
    /// Print the simplest-first resolution path of a puzzle
    #[command(after_help = "Example: sudolog solve --theory W examples/hard.txt")]
    Solve(Solve),
    /// Name the mistakes in a player's grid, or else its easiest step
    #[command(after_help = "Example: sudolog hint --tell where examples/wing.txt")]
    Hint(Hint),
    /// List the instances of rules in a state, without applying any
    #[command(after_help = "Example: sudolog match 'subsets,whip[..3]' examples/state.txt")]
    Match(Match),
    /// Show the instance that draws a conclusion, or else the nearest miss
    #[command(after_help = "Example: sudolog why xy-wing examples/wing.txt 'r1c4!=3'")]
    Why(Why),
    /// Rate every puzzle of a file by the highest level that it needs
    #[command(after_help = "Example: sudolog rate --theory B examples/collection.txt")]
    Rate(Rate),
    /// Find or count solutions by guessing; this gives no resolution path
    #[command(after_help = "Example: sudolog search --all examples/two-solutions.txt")]
    Search(Search),
    /// Decide whether rules follow from the rules of Sudoku, or show a counter-example
    #[command(after_help = "Examples: sudolog prove examples/x-wing.rules\n          sudolog \
                            prove --only whip")]
    Prove(Prove),
    /// Check a resolution path in the nrc notation, step by step
    #[command(after_help = "Example: sudolog solve examples/hard.txt | sudolog verify \
                            examples/hard.txt -")]
    Verify(Verify),
    /// Count how much of each other's work two rules or theories do, or check another program's results
    #[command(after_help = "Examples: sudolog compare xy-wing whip\n          sudolog compare \
                            x-wing --results examples/results.txt")]
    Compare(Compare),
    /// Test the properties of a chain type or of a theory
    #[command(after_help = "Examples: sudolog analyze nrcz\n          sudolog analyze \
                            'basics,x-wing-in-rows'")]
    Analyze(Analyze),
    /// Invent a proved rule where a theory sticks, or the rules that solve most of a collection
    ///
    /// Here --time-limit holds for the whole command.
    #[command(
        after_help = "Examples: sudolog invent --theory basics examples/state.txt\n          sudolog invent \
                            --theory S --puzzles examples/collection.txt --count 2"
    )]
    Invent(Invent),
    /// Colour a map, with so many colours or with the fewest; this searches
    #[command(
        alias = "color",
        after_help = "Example: sudolog colour examples/islands.txt --svg islands.svg"
    )]
    Colour(Colour),
    /// Run the tests written in rule files
    #[command(after_help = "Example: sudolog test examples/x-wing.rules")]
    Test(Files),
    /// List the values of a formula's variables that make it true in a state
    #[command(after_help = "Example: sudolog query 'bivalue(a, 4, n)' examples/state.txt")]
    Query(Query),
    /// Print rules as plain first-order logic
    #[command(after_help = "Examples: sudolog expand examples/x-wing.rules\n          sudolog \
                            expand 'whip[3]'")]
    Expand(Expand),
    /// Print how rules are run, with hints where they miss a fast path
    #[command(after_help = "Examples: sudolog plan xy-wing\n          sudolog plan \
                            examples/short-memory.rules")]
    Plan(Plan),
    /// Print a state as pencil marks
    #[command(after_help = "Example: sudolog show --extended examples/state.txt")]
    Show(Show),
    /// List the rules and theories, or print the source of one
    #[command(after_help = "Example: sudolog list xy-wing")]
    List(List),
    /// Write a page that shows each rule with its source, an example and its proof
    #[command(after_help = "Example: sudolog catalogue --only xy-wing,firework")]
    Catalogue(Catalogue),
    /// Make minimal puzzles with one solution, at random or to order
    #[command(
        after_help = "Example: sudolog generate --requires xy-wing --symmetry rotational --count 3"
    )]
    Generate(Generate),
    /// Give rule files the one canonical layout
    #[command(after_help = "Example: sudolog fmt --check examples")]
    Fmt(Fmt),
    /// Serve a page with a rule editor beside a grid, on this machine only
    #[command(after_help = "Example: sudolog studio examples/x-wing.rules")]
    Studio(Studio),
    /// Serve an editor by the Language Server Protocol, on standard input and output
    #[command(
        after_help = "Example: sudolog lsp\nEditors start it themselves; see the folder editors/."
    )]
    Lsp {
        /// Some editors pass this; there is no other way
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a script that completes sudolog's commands and options in a shell
    #[command(after_help = "Example: sudolog completions bash")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print a manual page, in roff
    #[command(after_help = "Example: sudolog man solve")]
    Man(Man),
}
