//! Shows the instance that draws a conclusion, or else the nearest miss.

mod reasons;
mod words;

use super::query::Binding;
use crate::api::load::{OnBoard, engines, state_of};
use crate::api::report::excerpts::Style;
use crate::api::report::outcome;
use crate::api::run::with_deep_stack;
use crate::{Error, Input, Place, Rules, Status, Step};
use serde::Serialize;
use sudolog_engine::{Setup, Workspace, solve};
use sudolog_language::board::{Board, Label, Layout, Sort};
use sudolog_language::logic::Selection;
use sudolog_prover::verify;
use sudolog_prover::why::Question;

/// Chains are followed so far unless a level is given.
const USUAL_MAX_LEVEL: u32 = 12;

/// What to ask.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// What the rules should conclude, as in `r4c5!=6` or `r4c5=6`. By default: anything.
    pub conclusion: Option<String>,
    /// First apply this list of rules and theories until it sticks.
    pub after: Option<String>,
}

/// Why some rules draw a conclusion, or do not.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// Whether they do; `None` if a limit came first.
    pub concludes: Option<bool>,
    /// The answer in a line.
    pub message: String,
    /// Set if no sound rule could draw it.
    pub note: Option<String>,
    /// The instance that does.
    pub step: Option<Step>,
    /// The longest partial chain, or the steps that follow from supposing the target.
    pub chain: Option<String>,
    /// The nearest miss; or the instance, in which nothing fails.
    #[serde(flatten)]
    pub nearest: Miss,
    /// The next nearest.
    pub others: Vec<Miss>,
    /// Whether singles still apply in the state, which may be why the rules do not.
    #[serde(skip)]
    pub has_singles: bool,
    #[serde(skip)]
    plain: String,
    #[serde(skip)]
    coloured: String,
}

/// Values for a rule's variables that nearly make an instance.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Miss {
    /// Those values.
    pub binding: Binding,
    /// The conjuncts that are false for them.
    pub failing: Vec<Conjunct>,
}

/// A part of a rule's condition that is false.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Conjunct {
    /// Where it starts.
    #[serde(flatten)]
    pub place: Place,
    /// As it is written.
    pub text: String,
    /// Why it is false.
    pub message: String,
    /// The labels that would have to go for it to hold.
    pub extra: Vec<String>,
    /// The labels that would have to be there.
    pub missing: Vec<String>,
}

impl Rules {
    /// Asks about the theory if one was named, else about the own rules.
    pub fn why(&self, puzzle: impl Into<Input>, options: &Options) -> Result<Answer, Error> {
        let puzzle = puzzle.into();
        with_deep_stack(|| {
            let mut puzzle = self.read(&puzzle)?;
            if let Some(list) = &options.after {
                puzzle.setup = self.clone().after(list, &puzzle)?;
            }
            let selection = self.within_reach(&puzzle.layout)?;
            let engine = &engines::build(self.checker(), &puzzle.layout, selection, &self.settings);
            let wanted =
                options.conclusion.as_ref().map(|text| read_conclusion(engine.board(), text));
            let (wanted, state) = (wanted.transpose()?, &state_of(engine, &puzzle.setup)?);
            let fuel = &self.settings.search().fuel();
            self.answer_to(Question::new(engine, state, wanted, fuel))
        })
    }

    pub(in crate::api) fn answer_to(&self, question: Question) -> Result<Answer, Error> {
        let Question { engine, state, .. } = question;
        let reasons = reasons::find(question, &self.subject_name()).map_err(self.faulty())?;
        let mut misses = reasons.findings.iter().map(|finding| finding.as_miss(engine));
        Ok(Answer {
            concludes: reasons.concludes,
            message: reasons.headline.clone(),
            note: reasons.note.clone(),
            step: reasons.step.as_ref().map(|step| Step::of_instance(engine, step)),
            chain: reasons.chain.clone(),
            nearest: misses.next().unwrap_or_default(),
            others: misses.collect(),
            has_singles: !state.lone_slots().is_empty(),
            plain: reasons.text(engine, state, Style::Plain),
            coloured: reasons.text(engine, state, Style::Coloured),
        })
    }

    /// The state in which a list of rules leaves the puzzle.
    fn after(mut self, list: &str, OnBoard { layout, setup }: &OnBoard) -> Result<Setup, Error> {
        let entries = self.resolve(&Input::new("--after", list))?;
        let engine = &self.engine(layout, &entries)?;
        let run = self.settings.side_search();
        let outcome =
            solve::rate(engine, &mut Workspace::default(), setup, &run).map_err(self.faulty())?;
        match Status::of(&outcome) {
            Status::Solved | Status::Stuck => Ok(Setup::of(engine.board(), &outcome.state)),
            _ => Err(Error::new(format!("--after ends in {}", outcome::message(engine, &outcome)))),
        }
    }

    /// The rules that are asked about, without the longest chains.
    fn within_reach(&self, layout: &Layout) -> Result<Selection, Error> {
        let mut selection = self.select(layout, &self.subject(), &self.settings)?;
        let Some(lowest) = selection.members.first().map(|first| first.level) else {
            let list = self.subject_name();
            return Err(Error::new(format!("no rule of `{list}` can run with these options")));
        };
        if self.settings.max_level.is_none() && selection.is_endless() {
            selection.members.retain(|member| member.level <= USUAL_MAX_LEVEL.max(lowest));
        }
        Ok(selection)
    }
}

/// One conclusion, written as in a path: whether it asserts, and its label.
fn read_conclusion(board: &Board, text: &str) -> Result<(bool, Label), Error> {
    if let Ok((claims, _)) = verify::conclusions(board, text.trim())
        && let [(asserts, place)] = claims[..]
        && let Some(label) = board.element_at(Sort::Label, place)
    {
        return Ok((asserts, label));
    }
    Err(Error::new(format!(
        "`{text}` is not one conclusion about this puzzle; write it like 'r4c5≠6', 'r4c5!=6' or \
         'r4c5=6'"
    )))
}

impl Answer {
    /// What it displays, in a terminal's colours.
    pub fn coloured(&self) -> String {
        self.coloured.clone()
    }
}

impl std::fmt::Display for Answer {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.plain)
    }
}
