//! Lists the instances of rules in a state, without applying any.

use crate::api::load::{OnBoard, state_to_draw};
use crate::api::report::outcome::limit_text;
use crate::api::report::{drawn, write_steps};
use crate::api::run::with_deep_stack;
use crate::wording::counted;
use crate::{Error, Film, Input, Rules, Step};
use serde::Serialize;
use sudolog_engine::{Engine, Workspace};
use sudolog_formats::picture::Recorder;
use sudolog_language::board::State;

const MAX_DRAWN: usize = 500;

/// How to look for the instances.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Use the reference evaluator, which is very slow, instead of the planned engine.
    pub reference: bool,
    /// Draw [`Matches::film`].
    pub film: bool,
}

/// The instances in a state.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Matches {
    /// The simplest first.
    pub steps: Vec<Step>,
    /// False if a limit cut the list short.
    pub complete: bool,
    /// That limit, in words.
    #[serde(skip)]
    pub limit: Option<String>,
    /// The highest level of the rules that were tried.
    #[serde(skip)]
    pub max_level: Option<u32>,
    /// If it was asked for.
    #[serde(skip)]
    pub film: Option<Film>,
}

impl Rules {
    /// The instances in a puzzle's state: of the theory if one was named, else of the own rules.
    /// A list that a limit cuts short is an error.
    pub fn matches(&self, puzzle: &str) -> Result<Vec<Step>, Error> {
        let Matches { steps, limit, .. } = self.matches_with(puzzle, &Options::default())?;
        match limit {
            None => Ok(steps),
            Some(limit) => Err(Error::new(format!("the list is not complete: {limit}"))),
        }
    }

    /// The same with options, which also gives a list that is cut short.
    pub fn matches_with(
        &self,
        puzzle: impl Into<Input>,
        options: &Options,
    ) -> Result<Matches, Error> {
        let puzzle = puzzle.into();
        if let Some(rules) = self.for_clues_of(&puzzle)? {
            return rules.matches_with(puzzle, options);
        }
        with_deep_stack(|| {
            let OnBoard { layout, setup } = self.read(&puzzle)?;
            let engine = &self.engine(&layout, &self.subject())?;
            let state = &state_to_draw(engine, &setup, options.film)?;
            let warning = self.warn_unless_unique(engine, &setup);
            if engine.selection.members.is_empty() && self.settings.max_level.is_some() {
                let reason = self.chosen()?.into_iter().find_map(|rule| rule.left_out);
                reason.iter().for_each(|reason| self.warn(&format!("warning: {reason}")));
            }
            let fuel = &self.settings.search().fuel();
            let list = if options.reference {
                for member in 0..engine.selection.members.len() {
                    engine.theory_of(member).map_err(self.faulty())?;
                }
                engine.reference_matches(state, fuel)
            } else {
                engine.matches(state, fuel, &mut Workspace::default()).map_err(self.faulty())?
            };
            Ok(Matches {
                steps: list
                    .found
                    .iter()
                    .map(|found| Step::of_instance(engine, state, found))
                    .collect(),
                complete: list.limit.is_none(),
                limit: list.limit.map(limit_text),
                max_level: engine.selection.members.last().map(|last| last.level),
                film: options.film.then(|| {
                    film(engine, state, &self.subject_name(), &list).with_warning(warning)
                }),
            })
        })
    }
}

fn film(engine: &Engine, state: &State, subject: &str, list: &sudolog_engine::Matches) -> Film {
    let mut summary = match list.found.len() {
        0 => "no instance in this state".to_owned(),
        count if count > MAX_DRAWN => format!("the first {MAX_DRAWN} of {count} instances"),
        count => counted(count, "instance"),
    };
    if let Some(limit) = list.limit {
        summary += &format!("; the search was cut short: {}", limit_text(limit));
    }
    let title = format!("Instances of {subject}");
    if list.found.is_empty() {
        return Film::still(engine.board(), state, &title, summary);
    }
    let mut recorder = Recorder::new(engine.board());
    for step in list.found.iter().take(MAX_DRAWN) {
        let (text, scene) = drawn(engine, state, step);
        recorder.add(state, text, Some(engine.member(step.member).level), scene);
    }
    Film::of(recorder, &title, summary)
}

impl std::fmt::Display for Matches {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write_steps(&self.steps, f)
    }
}
