//! Shows the instance that draws a conclusion, or else the slip in the rule and the nearest miss.

mod fixes;
mod reasons;
mod scene;
mod words;

use super::query::Binding;
use crate::api::load::{OnBoard, engines, state_to_draw};
use crate::api::report::excerpts::Style;
use crate::api::report::outcome;
use crate::api::run::with_deep_stack;
use crate::{Error, Film, Input, Place, Rules, Status, Step};
use serde::Serialize;
use std::ops::Range;
use sudolog_engine::{Setup, Workspace, solve};
use sudolog_language::board::{Board, Label, Layout, Sort};
use sudolog_language::logic::{Selection, Value};
use sudolog_language::syntax::Span;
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
    /// Draw [`Answer::film`].
    pub film: bool,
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
    /// Changes to the loaded files, after each of which they do. The likeliest comes first.
    pub fixes: Vec<Fix>,
    /// If it was asked for: the instance, or else each miss.
    #[serde(skip)]
    pub film: Option<Film>,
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

/// A small change to a rule file, after which a rule draws the conclusion and is not refuted.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fix {
    /// Where the text to be replaced starts.
    #[serde(flatten)]
    pub place: Place,
    /// Where it stands in the file's text.
    #[serde(skip)]
    pub bytes: Range<usize>,
    /// That text. It is empty if something is only added.
    pub old: String,
    /// What to write instead.
    pub new: String,
    /// The step that the rule then makes, in the nrc notation.
    pub step: String,
    /// Whether the changed rule is proved, as far as [`Fix::proof`] says.
    #[serde(rename = "proved")]
    pub is_proved: bool,
    /// What `prove` says of the changed rule, on a small budget.
    pub proof: String,
    #[serde(skip)]
    span: Span,
    /// The name of the member that makes the step, and the values of the variables of its header.
    #[serde(skip)]
    instance: (String, Vec<(String, Value)>),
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
        if let Some(rules) = self.for_clues_of(&puzzle)? {
            return rules.why(puzzle, options);
        }
        with_deep_stack(|| {
            let mut puzzle = self.read(&puzzle)?;
            if let Some(list) = &options.after {
                puzzle.setup = self.clone().after(list, &puzzle)?;
            }
            let selection = self.within_reach(&puzzle.layout)?;
            let engine = &engines::build(self.checker(), &puzzle.layout, selection, &self.settings);
            let wanted =
                options.conclusion.as_ref().map(|text| read_conclusion(engine.board(), text));
            let (wanted, state) =
                (wanted.transpose()?, &state_to_draw(engine, &puzzle.setup, options.film)?);
            let fuel = &self.settings.search().fuel();
            let question = Question::new(engine, state, wanted, fuel);
            let reasons = reasons::find(self, question, || self.fixes(question))?;
            let film = options.film.then(|| reasons.film(engine, state, wanted));
            Ok(Answer { film, ..Answer::of(question, reasons) })
        })
    }

    /// Without fixes.
    #[cfg(any(test, fuzzing))]
    pub(in crate::api) fn answer_to(&self, question: Question) -> Result<Answer, Error> {
        let reasons = reasons::find(self, question, || Ok(Vec::new()))?;
        Ok(Answer::of(question, reasons))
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
            let reason = self.chosen()?.into_iter().find_map(|rule| rule.left_out);
            let (list, reason) = (self.subject_name(), reason.map(|own| format!(": {own}")));
            let reason = reason.unwrap_or_default();
            return Err(Error::new(format!(
                "no rule of `{list}` can run with these options{reason}"
            )));
        };
        if self.settings.max_level.is_none() && selection.is_endless() {
            selection.members.retain(|member| member.level <= USUAL_MAX_LEVEL.max(lowest));
        }
        Ok(selection)
    }
}

/// One conclusion, written as in a path: whether it asserts, and its label.
/// The number may be one of the puzzle's own letters or colours. A numeral counts from 1, as in steps.
pub(super) fn read_conclusion(board: &Board, text: &str) -> Result<(bool, Label), Error> {
    let symbol = text.rsplit(['=', '≠']).next().unwrap_or_default();
    let is_meant = |&number: &u32| {
        board.layout.geometry.number_name(number).eq_ignore_ascii_case(symbol.trim())
    };
    let number = (0..board.size(Sort::Number)).find(is_meant);
    let in_numerals = match number.filter(|_| symbol.trim().parse::<u32>().is_err()) {
        Some(number) => format!("{}{}", &text[..text.len() - symbol.len()], number + 1),
        None => text.to_owned(),
    };
    if let Ok((claims, _)) = verify::conclusions(board, in_numerals.trim())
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
    fn of(Question { engine, state, .. }: Question, reasons: reasons::Reasons) -> Answer {
        let mut misses = reasons.findings.iter().map(|finding| finding.as_miss(engine));
        Answer {
            concludes: reasons.concludes,
            message: reasons.headline.clone(),
            note: reasons.note.clone(),
            step: reasons.step.as_ref().map(|step| Step::of_instance(engine, state, step)),
            chain: reasons.chain.clone(),
            fixes: reasons.fixes.clone(),
            film: None,
            nearest: misses.next().unwrap_or_default(),
            others: misses.collect(),
            has_singles: !state.lone_slots().is_empty(),
            plain: reasons.text(engine, state, Style::Plain),
            coloured: reasons.text(engine, state, Style::Coloured),
        }
    }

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
