//! Checks a resolution path in the nrc notation, step by step.

use crate::api::load::{OnBoard, engines};
use crate::api::report::outcome::limit_text;
use crate::api::run::with_deep_stack;
use crate::wording::{counted, printable};
use crate::{Error, Input, Rules};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fmt;
use sudolog_engine::Engine;
use sudolog_formats::notation::{self, label_names};
use sudolog_language::board::Contradiction;
use sudolog_language::check::Part;
use sudolog_language::logic::Fuel;
use sudolog_prover::verify::{Names, Progress, Rejection, Statement, Verifier};

/// For one step.
const FUEL: u64 = 200_000_000;
const TOO_MUCH_WORK: &str =
    "this step is too much work to check; let its rule show more of its variables";

/// What came of checking a path.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// Whether every step was accepted.
    pub valid: bool,
    /// Whether those steps solve the puzzle.
    pub solved: bool,
    /// How many steps were accepted.
    pub steps: usize,
    /// The highest level among them.
    pub rating: i64,
    /// The first step that was not.
    pub error: Option<Refusal>,
    #[serde(skip)]
    path_name: String,
    /// Where the accepted steps lead, in words.
    #[serde(skip)]
    ending: String,
}

/// A step that was not accepted.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Refusal {
    /// In the path's text, from 1.
    pub line: usize,
    /// From 1.
    pub step: usize,
    /// As it is written.
    pub text: String,
    /// Why, in a word.
    pub verdict: Verdict,
    /// Why, in full.
    pub message: String,
}

/// Why a step was not accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// It is no instance of its rule in that state.
    Invalid,
    /// Its notation or its rule is unknown.
    Unread,
    /// A limit came first.
    Undecided,
}

/// The part of `solve`'s JSON that is checked.
#[derive(Deserialize)]
struct JsonPath {
    steps: Vec<JsonStep>,
}

#[derive(Deserialize)]
struct JsonStep {
    text: String,
    rule: Option<String>,
    values: Option<BTreeSet<String>>,
    eliminations: Option<BTreeSet<String>>,
}

struct WrittenStep {
    statement: Statement,
    json: Option<JsonStep>,
}

impl Rules {
    /// Checks a path, given as text or as the JSON of `solve`. It may use any loaded rule.
    pub fn verify(&self, puzzle: impl Into<Input>, path: &Input) -> Result<Verification, Error> {
        let puzzle = puzzle.into();
        if let Some(rules) = self.for_clues_of(&puzzle)? {
            return rules.verify(puzzle, path);
        }
        with_deep_stack(|| {
            let OnBoard { layout, setup } = self.read(&puzzle)?;
            let checker = self.knowing(&[Part::Whole]).checker();
            let engine = &engines::without_rules(checker, &layout);
            self.warn_unless_unique(engine, &setup);
            let (fuel, names) = (Fuel::watched(FUEL, self.settings.watch()), Names::new(checker));
            let verifier = &Verifier::new(&names, engine, self.settings.assume_unique, &fuel);
            let steps = read_steps(verifier, path)?;
            if steps.is_empty() {
                self.warn(&format!(
                    "warning: there is no step in `{}`; a step looks like `naked-single ==> r3c8=2`",
                    path.name
                ));
            }

            let (state, loaded) = engine.load(&setup);
            let mut progress = Progress::new(state);
            progress.contradiction = loaded.err();
            let mut error = None;
            for (step, WrittenStep { statement, json }) in (1..).zip(steps) {
                fuel.refill(FUEL);
                let fields = json.map_or(Ok(()), |json| agrees(engine, verifier, &json));
                let checked = fields
                    .map_err(Rejection::Invalid)
                    .and_then(|()| verifier.advance(&statement.text, &mut progress));
                let (verdict, message) = match checked {
                    Ok(()) => continue,
                    Err(_) if fuel.is_out() => (Verdict::Undecided, undecided(&fuel)),
                    Err(Rejection::Unread(message)) => (Verdict::Unread, message),
                    Err(Rejection::Invalid(message)) => (Verdict::Invalid, message),
                };
                let Statement { line, text } = statement;
                error = Some(Refusal { line, step, text, verdict, message });
                break;
            }
            if progress.contradiction.is_none() && progress.state.is_solved() {
                progress.contradiction =
                    engine.board().broken_clue(&progress.state).map(Contradiction::BrokenClue);
            }
            let valid = error.is_none();
            Ok(Verification {
                valid,
                solved: valid && progress.contradiction.is_none() && progress.state.is_solved(),
                steps: progress.steps,
                rating: progress.rating,
                error,
                path_name: path.name.clone(),
                ending: ending(engine, &progress),
            })
        })
    }
}

fn read_steps(
    verifier: &Verifier,
    Input { name, text }: &Input,
) -> Result<Vec<WrittenStep>, Error> {
    if !(text.trim_start().starts_with('{') && text.contains("\"steps\"")) {
        let statements = verifier.statements(text).into_iter();
        return Ok(statements.map(|statement| WrittenStep { statement, json: None }).collect());
    }
    let path: JsonPath = serde_json::from_str(text)
        .map_err(|error| Error::new(format!("`{name}` is not a path in JSON: {error}")))?;
    // A step is placed on the line of its `text`.
    let numbered = (1..).zip(text.lines());
    let mut lines = numbered.flat_map(|(line, text)| text.matches("\"text\"").map(move |_| line));
    let written = |json: JsonStep| WrittenStep {
        statement: Statement { line: lines.next().unwrap_or(1), text: json.text.clone() },
        json: Some(json),
    };
    Ok(path.steps.into_iter().map(written).collect())
}

/// A program may read a step's fields rather than its text, so they must say the same.
fn agrees(engine: &Engine, verifier: &Verifier, step: &JsonStep) -> Result<(), String> {
    let claims = verifier.claims(&step.text)?;
    let fields = [("values", &step.values, true), ("eliminations", &step.eliminations, false)];
    for (field, listed, asserts) in fields {
        let labels = claims.iter().filter(|claim| claim.0 == asserts).map(|claim| claim.1);
        let of_text: BTreeSet<String> = label_names(engine.board(), labels).into_iter().collect();
        if listed.as_ref().is_some_and(|listed| *listed != of_text) {
            return Err(format!("the step's `{field}` are not those of its text"));
        }
    }
    let rule_of_text = step.text.split([':', ' ']).next();
    if step.rule.is_some() && step.rule.as_deref() != rule_of_text {
        return Err("the step's `rule` is not that of its text".to_owned());
    }
    Ok(())
}

fn undecided(fuel: &Fuel) -> String {
    fuel.stop().map_or(TOO_MUCH_WORK.to_owned(), limit_text)
}

fn ending(engine: &Engine, Progress { state, contradiction, .. }: &Progress) -> String {
    match contradiction {
        Some(end) => format!(
            "ending in a contradiction: {}",
            notation::explain(engine.board(), Some(state), *end)
        ),
        None if state.is_solved() => "and the puzzle is solved".to_owned(),
        None => format!("leaving {} open candidates", state.open().len()),
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Verification { rating, path_name, ending, .. } = self;
        let Some(Refusal { line, step, text, verdict, message }) = &self.error else {
            let steps = counted(self.steps, "step");
            return writeln!(f, "valid: {steps} up to level {rating}, {ending}");
        };
        let verdict = match verdict {
            Verdict::Invalid => "invalid",
            Verdict::Unread => "unread",
            Verdict::Undecided => "undecided",
        };
        let report = format!("{verdict} at step {step}, {path_name}:{line}: {message}\n    {text}");
        writeln!(f, "{}", printable(&report))
    }
}
