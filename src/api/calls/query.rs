//! Lists the values of a formula's variables that make it true in a state.

use crate::api::load::{OnBoard, state_of};
use crate::api::report::outcome::limit_text;
use crate::api::run::with_deep_stack;
use crate::{Error, Input, Rules};
use serde::Serialize;
use std::fmt;
use sudolog_engine::{Matches, Workspace};
use sudolog_formats::notation;
use sudolog_language::logic::{Entry, Listed};

/// The answer to a query.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// Whether a binding was found.
    pub holds: bool,
    /// Each makes the formula true.
    pub bindings: Vec<Binding>,
    /// False if a limit cut the list short.
    pub complete: bool,
    /// That limit, in words.
    #[serde(skip)]
    pub limit: Option<String>,
    /// Whether there is nothing to list, so that `holds` is the whole answer.
    #[serde(skip)]
    pub is_yes_or_no: bool,
}

/// What each variable stands for. In JSON it is an object.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Binding {
    /// Each variable's name and its value, in the order of their declarations.
    pub values: Vec<(String, String)>,
}

impl Rules {
    /// Asks about a puzzle's state. The formula may name constants, and need not declare its
    /// variables.
    pub fn query(&self, formula: &str, puzzle: impl Into<Input>) -> Result<Answer, Error> {
        let puzzle = puzzle.into();
        if let Some(rules) = self.for_clues_of(&puzzle)? {
            return rules.query(formula, puzzle);
        }
        with_deep_stack(|| {
            let OnBoard { layout, setup } = self.read(&puzzle)?;
            // The formula joins a copy of the rules, as a rule without an action.
            let mut rules = self.clone();
            let query = rules.checker_mut().query(formula, &layout.geometry.names);
            let query = query.map_err(|mistakes| Error::of(&rules.program().sources, mistakes))?;
            let rule = &rules.program()[query];
            let entry = Entry { span: rule.span, ..Entry::whole(Listed::Rule(query)) };

            let engine = &rules.engine(&layout, &[entry])?;
            let (state, fuel) = (state_of(engine, &setup)?, rules.settings.search().fuel());
            let Matches { found, limit } =
                engine.matches(&state, &fuel, &mut Workspace::default()).map_err(rules.faulty())?;
            let pattern = &rule.body.pattern;
            let binds_nothing =
                pattern.binders.is_empty() && (pattern.chains.is_empty() || found.is_empty());
            let binding = |found| Binding { values: notation::binding(engine, found) };
            Ok(Answer {
                holds: !found.is_empty(),
                bindings: found.iter().map(binding).collect(),
                complete: limit.is_none(),
                limit: limit.map(limit_text),
                is_yes_or_no: binds_nothing && limit.is_none(),
            })
        })
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_yes_or_no {
            return writeln!(f, "{}", self.holds);
        }
        self.bindings.iter().try_for_each(|binding| writeln!(f, "{binding}"))
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let pairs = self.values.iter().map(|(name, value)| format!("{name} = {value}"));
        f.write_str(&pairs.collect::<Vec<_>>().join(", "))
    }
}

impl Serialize for Binding {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.values.iter().map(|(name, value)| (name, value)))
    }
}
