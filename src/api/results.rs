//! What the calls return.

use crate::workbench::Failure;
use crate::workbench::outcome::{Described, verdict};
use sudolog_engine::Engine;
use sudolog_engine::solve::{self, Outcome};
use sudolog_formats::notation::{grid, label_names};

/// Why something could not run. It displays as the command line would report it.
#[derive(Clone, Debug)]
pub struct Error(pub(super) String);

/// An instance of a rule, and what it concludes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// With its indices, as in `whip[3]`.
    pub rule: String,
    /// How hard it is.
    pub level: u32,
    /// In the nrc notation.
    pub text: String,
    /// The labels that it asserts, as in `n5r1c2`.
    pub values: Vec<String>,
    /// The labels that it eliminates.
    pub eliminations: Vec<String>,
}

/// How far the rules got with a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Every cell has a value.
    Solved,
    /// No rule applies.
    Stuck,
    /// The puzzle has no solution, or a rule is unsound.
    Contradiction,
    /// The budget ran out.
    Limit,
}

/// What came of solving or rating a puzzle.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Resolution {
    /// How it ended.
    pub status: Status,
    /// The same in words, with the reason.
    pub message: String,
    /// The highest level used.
    pub rating: u32,
    /// The path. Rating leaves it empty.
    pub steps: Vec<Step>,
    /// A symbol for each cell.
    pub solution: Option<String>,
}

/// Whether a rule follows from the axioms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It does, within the scope that [`Proof::summary`] states.
    Proved,
    /// There is a counter-example.
    Refuted,
    /// It changes no state that has a solution.
    Vacuous,
    /// The prover could not tell.
    Unknown,
}

/// The result of trying to prove one rule.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proof {
    /// Its name, without indices.
    pub rule: String,
    /// The answer.
    pub verdict: Verdict,
    /// False if the question is still open for some of the rule's indices, as with a chain that is
    /// proved only up to some length.
    pub complete: bool,
    /// The answer in a line, with its scope.
    pub summary: String,
    /// A state in which the rule destroys a solution, as text that reads as a puzzle.
    pub counterexample: Option<String>,
}

pub(super) fn step(
    engine: &Engine,
    Described { rule, level, text, conclusions }: Described,
) -> Step {
    let [values, eliminations] = [conclusions.values, conclusions.eliminations]
        .map(|labels| label_names(engine.board(), labels));
    Step { rule, level: level.unwrap_or_default(), text, values, eliminations }
}

pub(super) fn resolution(engine: &Engine, outcome: &Outcome) -> Resolution {
    let status = match outcome.status {
        solve::Status::Solved => Status::Solved,
        solve::Status::Stuck(_) | solve::Status::Abandoned => Status::Stuck,
        solve::Status::Contradiction(_)
        | solve::Status::NoSolution(_)
        | solve::Status::Unsound(..) => Status::Contradiction,
        solve::Status::Limit(_) => Status::Limit,
    };
    Resolution {
        status,
        message: verdict(engine, outcome),
        rating: outcome.rating,
        steps: outcome.steps.iter().map(|own| step(engine, Described::step(engine, own))).collect(),
        solution: (status == Status::Solved).then(|| grid::line(engine.board(), &outcome.state)),
    }
}

impl Error {
    pub(super) fn of(failure: Failure) -> Error {
        Error(failure.to_string())
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
