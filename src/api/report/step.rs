//! One step of a path, or one instance of a rule.

use serde::Serialize;
use sudolog_engine::solve;
use sudolog_engine::{Engine, Found};
use sudolog_formats::notation::{self, compose, label_names, refutation_text, step_text};
use sudolog_language::logic::Conclusions;

/// An instance of a rule, and what it concludes. It displays as its text.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// With its indices, as in `whip[3]`.
    pub rule: String,
    /// How hard it is. A trial or a guess has no level: 0 here, and `null` in JSON.
    #[serde(skip)]
    pub level: u32,
    #[serde(rename = "level")]
    level_if_any: Option<u32>,
    /// In the nrc notation.
    pub text: String,
    /// The labels that it asserts, as in `n5r1c2`.
    pub values: Vec<String>,
    /// The labels that it eliminates.
    pub eliminations: Vec<String>,
}

impl Step {
    /// A step that concludes nothing yet.
    pub(in crate::api) fn new(rule: String, level: Option<u32>, text: String) -> Step {
        Step {
            rule,
            level: level.unwrap_or(0),
            level_if_any: level,
            text,
            values: Vec::new(),
            eliminations: Vec::new(),
        }
    }

    pub(in crate::api) fn level_if_any(&self) -> Option<u32> {
        self.level_if_any
    }

    pub(in crate::api) fn of_instance(engine: &Engine, found: &Found) -> Step {
        let member = engine.member(found.member);
        Step::new(engine.program.member_name(member), Some(member.level), step_text(engine, found))
            .concluding(engine, &found.instance.conclusions)
    }

    pub(in crate::api) fn of_path(engine: &Engine, step: &solve::Step) -> Step {
        let conclusions = step.conclusions();
        let written = |rule: &str, level: Option<u32>, pattern: &str| {
            let text = compose(engine.board(), rule, pattern, &conclusions);
            Step::new(rule.to_owned(), level, text).concluding(engine, &conclusions)
        };
        match step {
            solve::Step::Rule(found) => Step::of_instance(engine, found),
            solve::Step::Braid(braid) => {
                let prefix = if braid.lefts.iter().all(Option::is_some) { "" } else { "zt-" };
                let length = engine.length_of(braid);
                let rule = format!("{prefix}braid[{length}]");
                written(&rule, Some(length), &refutation_text(engine, braid))
            }
            solve::Step::Trial { depth, end, .. } => {
                let end = notation::explain(engine.board(), None, *end);
                written("trial", None, &format!("at depth {depth}, {end}"))
            }
            solve::Step::Guess { asserts: true, .. } => written("guess", None, "not a deduction"),
            solve::Step::Guess { .. } => {
                written("guess", None, "a search from it found no solution")
            }
        }
    }

    fn concluding(self, engine: &Engine, conclusions: &Conclusions) -> Step {
        Step {
            values: label_names(engine.board(), conclusions.values.iter().copied()),
            eliminations: label_names(engine.board(), conclusions.eliminations.iter().copied()),
            ..self
        }
    }
}

impl std::fmt::Display for Step {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}
