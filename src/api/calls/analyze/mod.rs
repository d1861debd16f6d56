//! Tests the properties of a chain type or of a theory. A test can refute one, but never prove it.
//! Only a theory's stability is put to the prover.

mod experiments;
mod stability;

use crate::api::run::{pool, with_deep_stack};
use crate::{Error, Rules, Sample};
use serde::Serialize;
use std::fmt;
use sudolog_formats::notation::grid;
use sudolog_language::board::Board;
use sudolog_language::check::Part;
use sudolog_prover::study;

/// How to test.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Take the name as a theory, even if it is that of a chain.
    pub as_theory: bool,
    /// How many random orders to try on each puzzle, for confluence. By default: 4.
    pub orders: u32,
    /// The puzzles.
    pub sample: Sample,
}

impl Default for Options {
    fn default() -> Options {
        Options { as_theory: false, orders: 4, sample: Sample::default() }
    }
}

/// The properties of a chain type or a theory.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The level at which an unbounded theory was cut off.
    pub max_level: Option<u32>,
    /// Each that applies to it.
    pub properties: Vec<Property>,
}

/// One property, and whether it holds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Property {
    /// Its name, as in `confluent`.
    pub property: String,
    /// In a word.
    pub answer: Answer,
    /// In full.
    pub message: String,
    /// How often it was tried, if no try refuted it.
    pub tries: Option<usize>,
    /// A state in which it fails.
    pub counterexample: Option<Counterexample>,
}

/// Whether a property holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Answer {
    /// It follows from how the chain is written.
    ByConstruction,
    /// It held in every try.
    NoCounterexample,
    /// It fails.
    Counterexample,
    /// It fails, but only where a shorter chain has the same target.
    Weakly,
    /// The test does not apply, or no proof was found.
    Untested,
    /// The prover has shown it.
    Proved,
}

/// A state in which a property fails.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Counterexample {
    /// How it fails.
    pub explanation: String,
    /// As pencil marks.
    pub state: String,
    /// For confluence: two paths from that state, in the nrc notation.
    pub paths: Vec<Vec<String>>,
    #[serde(skip)]
    explanation_lines: Vec<String>,
}

impl Rules {
    /// The name is that of a chain type, of a rule made of one, or a list of rules and theories.
    pub fn analyze(&self, name: &str, options: &Options) -> Result<Analysis, Error> {
        if let Some(rules) = self.for_clues_in(&options.sample)? {
            return rules.analyze(name, options);
        }
        with_deep_stack(|| {
            let mut rules = self.clone();
            rules.checker_mut().reach(Part::Whole);
            let subject = experiments::subject(&mut rules, name, options.as_theory)?;
            let pool = pool(self.settings.threads)?;
            let analysis = pool.install(|| experiments::run(&rules, &subject, options))?;
            self.go_on().map(|()| analysis)
        })
    }
}

impl Property {
    fn of(board: &Board, study::Property { name, answer }: study::Property) -> Property {
        let plain = |answer, message| Property {
            property: name.to_owned(),
            answer,
            message,
            tries: None,
            counterexample: None,
        };
        let shown = |study::Example { explanation, state, paths }| {
            Some(Counterexample {
                explanation: explanation.join(" "),
                state: grid::pencil_marks(board, &state),
                paths,
                explanation_lines: explanation,
            })
        };
        match answer {
            study::Answer::ByConstruction(reason) => {
                plain(Answer::ByConstruction, format!("holds by construction: {reason}"))
            }
            study::Answer::Untested(reason) => {
                plain(Answer::Untested, format!("not tested: {reason}"))
            }
            study::Answer::NoCounterexample { tries } => {
                let aside = if tries == 0 { ": the case never arose" } else { "" };
                let message = format!("no counter-example in {tries} tries{aside}");
                Property { tries: Some(tries), ..plain(Answer::NoCounterexample, message) }
            }
            study::Answer::Counterexample(example) => {
                let message = "no; here is a counter-example".to_owned();
                Property {
                    counterexample: shown(example),
                    ..plain(Answer::Counterexample, message)
                }
            }
            study::Answer::Weakly { tries, failures, example } => {
                let message = format!(
                    "weakly: {failures} of {tries} tries fail, but then a shorter chain always has \
                     the same target"
                );
                let (tries, counterexample) = (Some(tries), shown(example));
                Property { tries, counterexample, ..plain(Answer::Weakly, message) }
            }
        }
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(level) = self.max_level {
            writeln!(f, "with the rules up to level {level}; see --max-level")?;
        }
        for Property { property, message, counterexample, .. } in &self.properties {
            writeln!(f, "{property}: {message}")?;
            let Some(example) = counterexample else { continue };
            example.explanation_lines.iter().try_for_each(|line| writeln!(f, "# {line}"))?;
            if !example.paths.is_empty() {
                writeln!(f, "# --format json lists both.")?;
            }
            f.write_str(&example.state)?;
        }
        Ok(())
    }
}
