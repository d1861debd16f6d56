//! Invents rules where a theory sticks.
//!
//! The inventor's crate finds reasons and words them. Here each wording is put on `trial`: loaded,
//! run and proved. `known` then looks for it in the library, and `file` writes what has passed.
//! `single` does that for one puzzle, and `mine` for a collection.

mod file;
mod known;
mod mine;
mod single;
mod trial;

use crate::api::load::Settings;
use crate::{Film, Observer, Progress, Rules, Stop};
use serde::Serialize;
use std::sync::Arc;
use web_time::Instant;

/// What to invent a rule for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// As in `r4c5!=6`. By default: the elimination that has the smallest reason.
    pub conclusion: Option<String>,
    /// Draw [`Invention::film`].
    pub film: bool,
}

/// How to mine a collection.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mining {
    /// How many rules are wanted. By default: 1.
    pub count: u32,
    /// It decides which puzzles are set aside. The same seed gives the same rules.
    pub seed: u64,
}

impl Default for Mining {
    fn default() -> Mining {
        Mining { count: 1, seed: 0 }
    }
}

/// A rule file with proved rules, or the reason why there is none.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Invention {
    /// In a word.
    pub status: Status,
    /// In a sentence.
    pub message: String,
    /// The file, formatted. Empty if there is no rule.
    pub text: String,
    /// Its rules, without their lemmas and mirrors.
    pub rules: Vec<Find>,
    /// For a collection: what the rules solve of the puzzles that were set aside.
    pub held_out: Option<HeldOut>,
    /// Of the rule in the stuck state, if it was asked for.
    #[serde(skip)]
    pub film: Option<Film>,
}

/// How an invention ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// There are as many rules as were asked for.
    Invented,
    /// The theory needs no other rule.
    Solved,
    /// The puzzle has no solution, or the conclusion is wrong.
    Contradiction,
    /// The puzzle has several solutions.
    Ambiguous,
    /// The search ended with fewer rules than were asked for, or none.
    Limit,
}

/// One invented rule.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Find {
    /// Its name in the file.
    pub rule: String,
    /// How many slots it reasons about, with the cells of its lemma.
    pub slots: usize,
    /// The state in which it was found, as pencil marks.
    pub state: String,
    /// What it concludes there, as in `r1c2≠3`.
    pub conclusion: String,
    /// The boards for which it is proved.
    pub scope: String,
    /// The rule or theory of the library that is nearest to it.
    pub known: Option<String>,
    /// How it stands to that.
    pub relation: Option<Relation>,
}

/// How an invented rule stands to one of the library. All but the last are proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Relation {
    /// They draw the same conclusions in every state.
    Equals,
    /// The library's draws all that it does.
    FallsUnder,
    /// It draws all that the library's does.
    Extends,
    /// The library's does the same in the example.
    Overlaps,
}

/// The puzzles that the theory leaves, and that had no part in the mining.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct HeldOut {
    /// How many there are.
    pub puzzles: usize,
    /// How many of them the theory solves with the rules.
    pub solved: usize,
}

impl Invention {
    fn without_rule(status: Status, message: impl Into<String>) -> Invention {
        let (text, rules, held_out, film) = Default::default();
        Invention { status, message: message.into(), text, rules, held_out, film }
    }
}

/// The file or, if there is none, the message.
impl std::fmt::Display for Invention {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        if self.rules.is_empty() {
            writeln!(f, "{}", self.message)
        } else {
            f.write_str(&self.text)
        }
    }
}

/// Stops a whole call at one time.
struct Deadline(Arc<dyn Observer>, Option<Instant>);

impl Observer for Deadline {
    fn warn(&self, warning: &str) {
        self.0.warn(warning);
    }

    fn stop(&self) -> Option<Stop> {
        self.0.stop().or(self.1.is_some_and(|end| Instant::now() >= end).then_some(Stop::Time))
    }

    fn progress(&self, progress: Progress) {
        self.0.progress(progress);
    }
}

impl Rules {
    /// A copy whose time limit starts now, and holds for all that it does.
    fn with_deadline(&self) -> Rules {
        let end = self.settings.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        let mut rules = self.observed_by(Arc::new(Deadline(self.settings.observer.clone(), end)));
        rules.settings = Settings { time_limit: None, ..rules.settings };
        rules
    }

    /// Why the search was stopped, if it was.
    fn stop_text(&self) -> Option<&'static str> {
        self.settings.observer.stop().map(|stop| match stop {
            Stop::Time => "the time ran out; see --time-limit",
            Stop::Interrupt => "the search was interrupted",
        })
    }
}
