//! Whether another program's conclusions are those of some rules.

use super::cases::{self, Case};
use crate::api::report::outcome::limit_text;
use crate::api::run::with_deep_stack;
use crate::wording::printable;
use crate::{Error, Input, Rules};
use serde::Serialize;
use std::fmt;
use sudolog_engine::{Engine, Workspace};
use sudolog_formats::notation::{conclusion, explain};
use sudolog_language::board::Label;
use sudolog_prover::study::reached;

/// How another program's results agree with some rules.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Agreement {
    /// In how many states they do.
    pub agreeing: usize,
    /// One for each state.
    pub states: Vec<StateResult>,
    #[serde(skip)]
    file: String,
    #[serde(skip)]
    list: String,
}

/// The same for one state.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct StateResult {
    /// Where the state starts, from 1.
    pub line: usize,
    /// Whether they agree.
    pub agrees: bool,
    /// The conclusions that are claimed, but are not the rules'.
    pub foreign: Vec<String>,
    /// The rules' conclusions that are not claimed.
    pub missed: Vec<String>,
    /// Why the state could not be compared.
    pub error: Option<String>,
    /// Whether that was because of a limit.
    #[serde(skip)]
    pub is_undecided: bool,
    /// What to call the missed conclusions, if they count as a disagreement.
    #[serde(skip)]
    missed_as: Option<&'static str>,
}

impl Rules {
    /// Checks results against the theory if one was named, else the own rules. The results are
    /// states, each followed by `==>` and conclusions, or lines of HoDoKu's regression library.
    /// If `exact`, they must also be all of the rules' conclusions.
    pub fn compare_results(&self, results: &Input, exact: bool) -> Result<Agreement, Error> {
        with_deep_stack(|| {
            let (engine, name) = (&self.engine(&self.example, &self.subject())?, &results.name);
            let cases = cases::read(self, engine.board(), results);
            if cases.is_empty() {
                let advice = "write each as `STATE ==> r1c2≠3, …`";
                return Err(Error::new(format!("there is no state in `{name}`; {advice}")));
            } else if !exact && cases.iter().all(Case::claims_nothing) {
                let advice = "write them after an arrow, as in `==> r1c2≠3`";
                return Err(Error::new(format!("there is no conclusion in `{name}`; {advice}")));
            }
            let workspace = &mut Workspace::default();
            let judged = cases.iter().map(|case| self.judge(engine, workspace, case, exact));
            let states = judged.collect::<Result<Vec<StateResult>, Error>>()?;
            let agreeing = states.iter().filter(|state| state.agrees).count();
            Ok(Agreement { agreeing, states, file: name.clone(), list: self.subject_name() })
        })
    }

    fn judge(
        &self,
        engine: &Engine,
        workspace: &mut Workspace,
        Case { line, setup, claims, must_not_fire }: &Case,
        exact: bool,
    ) -> Result<StateResult, Error> {
        let blank = || StateResult { line: *line, ..StateResult::default() };
        let failed = |error: String| StateResult { error: Some(error), ..blank() };
        let state = match setup.as_ref().map(|setup| engine.load(setup)) {
            Ok((state, Ok(()))) => state,
            Ok((state, Err(end))) => {
                let end = explain(engine.board(), Some(&state), end);
                return Ok(failed(format!("the state contradicts itself: {end}")));
            }
            Err(message) => return Ok(failed(message.clone())),
        };
        let run = self.settings.side_search();
        let own = match reached(engine, workspace, &state, &run).map_err(self.faulty())? {
            Ok(own) => own,
            Err(limit) => {
                return Ok(StateResult { is_undecided: true, ..failed(limit_text(limit)) });
            }
        };
        let text = |&(asserts, label): &(bool, Label)| conclusion(engine.board(), asserts, label);
        let foreign: Vec<_> =
            claims.iter().filter(|claim| !own.contains_key(claim)).map(text).collect();
        let missed: Vec<_> = own.keys().filter(|own| !claims.contains(own)).map(text).collect();
        let missed_as = if missed.is_empty() {
            None
        } else if *must_not_fire {
            Some("must not fire, but concludes")
        } else {
            exact.then_some("missed")
        };
        let agrees = foreign.is_empty() && missed_as.is_none();
        Ok(StateResult { agrees, foreign, missed, missed_as, ..blank() })
    }
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for state in self.states.iter().filter(|state| !state.agrees) {
            let mut problems: Vec<String> = state.error.iter().cloned().collect();
            if !state.foreign.is_empty() {
                problems.push(format!("not the rule's: {}", state.foreign.join(", ")));
            }
            if let Some(missed_as) = state.missed_as {
                problems.push(format!("{missed_as}: {}", state.missed.join(", ")));
            }
            let report = format!("{}:{}: {}", self.file, state.line, problems.join("; "));
            writeln!(f, "{}", printable(&report))?;
        }
        writeln!(f, "{} of {} states agree with {}", self.agreeing, self.states.len(), self.list)
    }
}
