//! Words and JSON for steps and outcomes, which several commands share.

use serde_json::{Value, json};
use sudolog_engine::solve::{self, Outcome, Solutions, Status, Step};
use sudolog_engine::{Engine, Found, MAX_MATCHES, Setup};
use sudolog_formats::notation::{self, compose, label_names, refutation_text, step_text};
use sudolog_language::board::{Label, Sort, State};
use sudolog_language::logic::{Conclusions, Limit, MAX_LEVEL};

pub struct Described {
    pub rule: String,
    /// A trial or a guess has none.
    pub level: Option<u32>,
    pub text: String,
    pub conclusions: Conclusions,
}

impl Described {
    pub fn found(engine: &Engine, found: &Found) -> Described {
        let member = engine.member(found.member);
        let (rule, conclusions) =
            (engine.program.member_name(member), found.instance.conclusions.clone());
        Described { rule, level: Some(member.level), text: step_text(engine, found), conclusions }
    }

    pub fn step(engine: &Engine, step: &Step) -> Described {
        let (rule, level, pattern) = match step {
            Step::Rule(found) => return Described::found(engine, found),
            Step::Braid(braid) => {
                let is_plain = braid.lefts.iter().all(Option::is_some);
                let length = engine.length_of(braid);
                (
                    format!("{}braid[{length}]", if is_plain { "" } else { "zt-" }),
                    Some(length),
                    refutation_text(engine, braid),
                )
            }
            Step::Trial { depth, end, .. } => (
                "trial".to_owned(),
                None,
                format!("at depth {depth}, {}", notation::explain(engine.board(), None, *end)),
            ),
            Step::Guess { asserts: true, .. } => {
                ("guess".to_owned(), None, "not a deduction".to_owned())
            }
            Step::Guess { .. } => {
                ("guess".to_owned(), None, "a search from it found no solution".to_owned())
            }
        };
        let conclusions = step.conclusions();
        Described {
            text: compose(engine.board(), &rule, &pattern, &conclusions),
            rule,
            level,
            conclusions,
        }
    }

    pub fn json(&self, engine: &Engine) -> Value {
        json!({
            "rule": self.rule,
            "level": self.level,
            "text": self.text,
            "values": label_names(engine.board(), self.conclusions.values.iter().copied()),
            "eliminations": label_names(engine.board(), self.conclusions.eliminations.iter().copied()),
        })
    }
}

pub fn step_json(engine: &Engine, found: &Found) -> Value {
    Described::found(engine, found).json(engine)
}

/// Why `--assume-unique` is unsafe, if it is. A missing candidate does not count as a clue.
pub fn uniqueness_warning(engine: &Engine, setup: &Setup) -> Option<&'static str> {
    let (state, loaded) = engine.load(&Setup { eliminated: Vec::new(), ..setup.clone() });
    (loaded.is_ok() && solve::count_solutions(engine, &state) == Solutions::Several).then_some(
        "warning: --assume-unique does not hold: the puzzle's values allow several solutions, and \
         uniqueness rules may discard them",
    )
}

pub fn status_name(status: Status) -> &'static str {
    match status {
        Status::Solved => "solved",
        Status::Stuck(_) | Status::Abandoned => "stuck",
        Status::Contradiction(_) | Status::NoSolution(_) | Status::Unsound(..) => "contradiction",
        Status::Limit(_) => "limit",
    }
}

/// Names the limit, and what lifts it.
pub fn limit_text(limit: Limit) -> String {
    match limit {
        Limit::Budget => "the work budget ran out; see --budget".to_owned(),
        Limit::Time => "the time ran out; see --time-limit".to_owned(),
        Limit::Interrupt => "interrupted".to_owned(),
        Limit::Length => format!(
            "a chain can go on beyond length {MAX_LEVEL}; forbid it to repeat a step, or use \
             --max-level"
        ),
        Limit::Results => {
            format!("a list holds at most {MAX_MATCHES} results; ask for something narrower")
        }
        Limit::Memory => "the alternatives still to be tried take more memory than a search may \
                          use; narrow the choice at each step"
            .to_owned(),
    }
}

/// The state of a puzzle, or how it contradicts itself.
pub fn consistent(engine: &Engine, setup: &Setup) -> Result<State, String> {
    match engine.load(setup) {
        (state, Ok(())) => Ok(state),
        (state, Err(end)) => {
            Err(format!("contradiction: {}", notation::explain(engine.board(), Some(&state), end)))
        }
    }
}

pub fn verdict(engine: &Engine, outcome: &Outcome) -> String {
    let Outcome { rating, depth, guesses, state, .. } = outcome;
    let reason = match outcome.status {
        Status::Solved if *guesses > 0 => {
            return "solved by guessing, which is no resolution path and does not show that the \
                    solution is the only one"
                .to_owned();
        }
        Status::Solved if *depth > 0 => {
            return format!(
                "solved with trial and error of depth {depth}, and rules up to level {rating}"
            );
        }
        Status::Solved => return format!("solved, rating {rating}"),
        Status::Contradiction(contradiction) => {
            return format!(
                "contradiction: {}",
                notation::explain(engine.board(), Some(state), contradiction)
            );
        }
        Status::NoSolution(slot) => {
            let slot = notation::name(engine.board(), Sort::Slot, slot);
            return format!(
                "contradiction: the rules do not reach one, but a search shows that no candidate \
                 of {slot} leads to a solution"
            );
        }
        Status::Unsound(asserts, label) => return unsound(engine, outcome, asserts, label),
        Status::Stuck(Solutions::Several) => "the puzzle has several solutions".to_owned(),
        Status::Abandoned => "the puzzle has several solutions, so the search for longer patterns \
                              was cut short"
            .to_owned(),
        Status::Stuck(_) => match engine.selection.members.last() {
            Some(last) if i64::from(last.level) < MAX_LEVEL => {
                format!("no rule of the theory applies, up to level {}", last.level)
            }
            _ => "no rule of the theory applies".to_owned(),
        },
        Status::Limit(limit) => limit_text(limit),
    };
    format!("{} with {} open candidates: {reason}", status_name(outcome.status), state.open().len())
}

fn unsound(engine: &Engine, outcome: &Outcome, asserts: bool, label: Label) -> String {
    let Some(step) = &outcome.culprit else { return String::new() };
    let rule = &engine.program[engine.member(step.member).rule];
    let is_last =
        matches!(outcome.steps.last(), Some(Step::Rule(last)) if last.instance == step.instance);
    format!(
        "contradiction: the rule `{}` is unsound{}. {} has {}, but {} is {}",
        rule.name.text,
        if rule.body.assumes_unique { ", or the givens alone allow several solutions" } else { "" },
        if outcome.has_other_solutions {
            "A solution of the puzzle"
        } else {
            "The puzzle's one solution"
        },
        notation::conclusion(engine.board(), !asserts, label),
        if is_last {
            format!("step {}", outcome.steps.len())
        } else {
            "a step within a trial".to_owned()
        },
        step_text(engine, step),
    )
}
