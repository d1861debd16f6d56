//! Says which of the rules that a call is about can run, and why the others cannot.

use crate::api::load::MAX_LEVEL;
use crate::api::run::with_deep_stack;
use crate::{Error, Rules};
use serde::Serialize;
use sudolog_language::logic::NeedsFinder;

/// A rule of the theory if one was named, else one of the own rules.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Chosen {
    /// Without indices.
    pub name: String,
    /// The lowest that it has.
    pub level: u32,
    /// If the options or the kind leave it out: why, as a message.
    pub left_out: Option<String>,
}

impl Rules {
    /// The rules that calls such as [`Rules::matches`] are about.
    pub fn chosen(&self) -> Result<Vec<Chosen>, Error> {
        with_deep_stack(|| {
            let (program, settings) = (self.program(), &self.settings);
            let (mut needs, top) =
                (NeedsFinder::new(program), settings.max_level.unwrap_or(MAX_LEVEL));
            let chosen = |(id, intervals): (_, Vec<_>)| {
                let (rule, level) = (&program[id], program.first_member(id, &intervals, 0)?.level);
                let reason = if let Some(what) = needs.of(id).lacking_in_kind(&self.example)
                    // A puzzle with clues would pick its own kind.
                    && (settings.kind.is_some() || !needs.of(id).clues)
                {
                    Some(format!("it needs {what}, which the kind `{}` lacks", self.example.kind))
                } else if rule.body.assumes_unique && !settings.assume_unique {
                    Some(
                        "it holds only for puzzles with one solution; see --assume-unique"
                            .to_owned(),
                    )
                } else if rule.body.keeps_one && settings.assume_unique {
                    Some(
                        "it may discard solutions, so it never runs with --assume-unique"
                            .to_owned(),
                    )
                } else {
                    (level > top)
                        .then(|| format!("its level is {level}, above {top}; see --max-level"))
                };
                let name = rule.name.text.clone();
                let left_out = reason.map(|reason| format!("`{name}` is left out: {reason}"));
                Some(Chosen { name, level, left_out })
            };
            Ok(program.listed_rules(&self.subject()).into_iter().filter_map(chosen).collect())
        })
    }

    /// Whether the kind is one of maps, which [`Rules::colour`] takes.
    pub fn is_for_maps(&self) -> bool {
        self.form.is_map
    }
}
