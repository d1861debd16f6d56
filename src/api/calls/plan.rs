//! Tells how rules are run, with hints where they miss a fast path.

use crate::api::load::Settings;
use crate::api::run::with_deep_stack;
use crate::wording::printable;
use crate::{Error, Place, Rules};
use serde::Serialize;
use std::collections::HashSet;
use std::fmt;
use sudolog_engine::Explanation;

/// The plans of some rules.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Plans {
    /// One for each rule, at its lowest indices.
    pub rules: Vec<Plan>,
    /// Whether the order of their steps is known to make no difference.
    pub confluent: bool,
    #[serde(skip)]
    is_named_theory: bool,
}

/// How one rule is run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Plan {
    /// With its indices.
    pub rule: String,
    /// In lines, for people to read. Their wording changes with the engine.
    pub plan: Vec<String>,
    /// What keeps it from a faster plan.
    pub hints: Vec<Hint>,
}

/// A part of a rule that costs time.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Hint {
    /// Why.
    pub message: String,
    /// Where it starts.
    #[serde(flatten)]
    pub place: Place,
    #[serde(skip)]
    quoted: String,
}

impl Rules {
    /// Plans the theory if one was named, else the own rules.
    pub fn plan(&self) -> Result<Plans, Error> {
        with_deep_stack(|| {
            let assume_unique = self.settings.assume_unique || self.example.is_plain_sudoku();
            let settings = Settings { assume_unique, ..self.settings.clone() };
            let engine = self.engine_with(&self.example, &self.subject(), &settings)?;
            let sources = &self.program().sources;
            let hint = |(span, message)| Hint {
                message,
                place: Place::of(sources, span),
                quoted: sources.quoted(span),
            };
            let (mut seen, mut rules) = (HashSet::new(), Vec::new());
            for (index, member) in engine.selection.members.iter().enumerate() {
                // The instances of a rule have much the same plan.
                if seen.insert(member.rule) {
                    let Explanation { lines, hints } =
                        engine.explain(index, true).map_err(self.faulty())?;
                    let (rule, hints) = (self.program().member_name(member), hints.into_iter());
                    rules.push(Plan { rule, plan: lines, hints: hints.map(hint).collect() });
                }
            }
            let confluent = engine.selection.confluent;
            Ok(Plans { rules, confluent, is_named_theory: self.theory.is_some() })
        })
    }
}

impl fmt::Display for Plans {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let plans: Vec<String> = self.rules.iter().map(Plan::to_string).collect();
        f.write_str(&printable(&plans.join("\n")))?;
        if self.is_named_theory && self.rules.len() > 1 && !self.confluent {
            f.write_str(
                "\nThis list is no theory declared @confluent, or has a rule that may discard \
                 solutions, so `rate` starts again from the simplest rule after each step.\n",
            )?;
        }
        Ok(())
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.rule)?;
        for line in &self.plan {
            writeln!(f, "  {line}")?;
        }
        for Hint { message, place: Place { file, line, column }, quoted } in &self.hints {
            writeln!(f, "  hint: {file}:{line}:{column}: `{quoted}`\n    {message}")?;
        }
        Ok(())
    }
}
