//! `sudolog prove`

use super::arguments::{Prove, Rules};
use super::outcome::step_json;
use super::test_text::test_text;
use super::{Exit, Failure, Output, collection, rules, tell, watch};
use crate::board::{Function, State};
use crate::check::Checker;
use crate::engine::{Engine, Fault, Found, Setup};
use crate::input;
use crate::logic::{MAX_LEVEL, RuleId, Selection};
use crate::notation::{conclusion, grid, label_names, step_text};
use crate::prove::{self, Counterexample, Doubt, Prover, Reach, Scope, Verdict};
use crate::syntax::Span;

use rayon::prelude::*;
use serde_json::{Value, json};

struct Report<'a> {
    checker: &'a Checker,
    rule: RuleId,
    verdict: Verdict,
    /// If they were asked for, and the rule is proved in full.
    unneeded: Option<Vec<Span>>,
}

pub(super) fn run(arguments: Prove, output: &mut Output) -> Result<Exit, Failure> {
    let mut checker = rules::load(&arguments.files)?;
    let mut ids = checker.loaded_rules();
    if let Some(list) = &arguments.only {
        let entries = rules::entries(&mut checker, "--only", Some(list))?;
        ids = checker.program.listed_rules(&entries).into_iter().map(|(rule, _)| rule).collect();
        let mut seen = std::collections::HashSet::new();
        ids.retain(|rule| seen.insert(*rule));
    }
    if ids.is_empty() {
        tell("warning: there is no rule to prove");
    }
    let engine = rules::engine_for(&checker, Selection::default(), &Rules::of(Vec::new()));
    let progress = collection::progress(ids.len(), "rules");
    let report = |&rule: &RuleId| {
        let report = examine(&checker, &engine, rule, &arguments);
        progress.inc(1);
        report
    };
    let reports: Result<Vec<Report>, Fault> =
        super::pool(None)?.install(|| ids.par_iter().with_max_len(1).map(report).collect());
    progress.finish_and_clear();
    let reports = reports.map_err(|fault| rules::faulty(&engine, fault))?;
    if output.is_json() {
        output.line(json!({ "rules": reports.iter().map(Report::json).collect::<Vec<_>>() }))?;
    } else if arguments.as_test {
        reports
            .iter()
            .filter_map(|report| Some(report.shown()?.test()))
            .try_for_each(|test| output.line(test))?;
    } else {
        reports.iter().try_for_each(|report| output.text(report.text()))?;
    }
    let has = |name| reports.iter().any(|report| report.verdict.name() == name);
    Ok(match (has("refuted") || has("vacuous"), has("unknown")) {
        (true, _) => Exit::Negative,
        (_, true) => Exit::Undecided,
        _ => Exit::Success,
    })
}

fn examine<'a>(
    checker: &'a Checker,
    engine: &Engine,
    rule: RuleId,
    arguments: &Prove,
) -> Result<Report<'a>, Fault> {
    let prover = Prover {
        engine,
        conflicts: u64::from(arguments.budget) * 1_000,
        max_level: arguments.max_level,
        grants_assumptions: !arguments.no_assumptions,
        watch: watch::timer(arguments.time_limit),
    };
    let verdict = prover.prove(rule)?;
    let is_whole = matches!(verdict, Verdict::Proved(Scope { up_to: None, .. }, _));
    let unneeded = (arguments.unneeded && is_whole).then(|| prover.unneeded(rule)).transpose()?;
    Ok(Report {
        checker,
        rule,
        verdict,
        unneeded: unneeded.map(|all| all.iter().map(|conjunct| conjunct.span).collect()),
    })
}

impl Report<'_> {
    fn scope(&self) -> Option<String> {
        let (Verdict::Proved(Scope { reach, up_to }, _) | Verdict::Vacuous(Scope { reach, up_to })) =
            &self.verdict
        else {
            return None;
        };
        let (rule, side) = (&self.checker.program[self.rule], input::SHAPE.side());
        let is_long =
            rule.body.calls_chains() && !rule.body.indices.is_empty() && rule.fixed.is_empty();
        let members = self.checker.program.members_of(self.rule, &[], MAX_LEVEL as u32);
        let is_endless = members.is_ok_and(|members| prove::is_endless(&members));
        let boards = if *reach == Reach::EverySize {
            "every board size".to_owned()
        } else {
            format!("this board ({side}×{side})")
        };
        let lengths = match up_to.as_ref().map(|last| (&last.indices[..], last.level)) {
            None if is_long && is_endless => ", every length".to_owned(),
            None => String::new(),
            Some(([index], _)) => {
                format!(", {} up to {index}", if is_long { "lengths" } else { "indices" })
            }
            Some((_, level)) => format!(", levels up to {level}"),
        };
        let assumption = match reach {
            Reach::ThisBoardAssuming if rule.body.keeps_one => ", keeping one solution",
            Reach::ThisBoardAssuming => ", assuming a unique solution",
            _ => "",
        };
        Some(format!("{boards}{lengths}{assumption}"))
    }

    fn remark(&self) -> Option<String> {
        let program = &self.checker.program;
        Some(match self.verdict {
            Verdict::Proved(_, true) | Verdict::Refuted(_) => return None,
            Verdict::Proved(_, false) => "no state was found in which it fires".to_owned(),
            Verdict::Vacuous(_) => "it never changes a state that has a solution".to_owned(),
            Verdict::Unknown(Doubt::Budget) => {
                "the budget or the time ran out; see --budget".to_owned()
            }
            Verdict::Unknown(Doubt::Step(step)) => format!(
                "its steps may be `{}`, which is not proved to keep every solution",
                program[step].name.text
            ),
            Verdict::Unknown(Doubt::Witness) if program[self.rule].body.witness.is_some() => {
                "it can discard a solution, and its `witness` does not always give another"
                    .to_owned()
            }
            Verdict::Unknown(Doubt::Witness) => {
                "it can discard a solution; give it a `witness` that shows another".to_owned()
            }
        })
    }

    fn shown(&self) -> Option<Shown<'_>> {
        let Verdict::Refuted(example) = &self.verdict else { return None };
        let selection = Selection { members: vec![example.member.clone()], ..Selection::default() };
        let engine = rules::engine_for(self.checker, selection, &Rules::of(Vec::new()));
        Some(Shown {
            engine,
            example,
            step: Found { member: 0, instance: example.instance.clone(), refutation: None },
        })
    }

    /// The file, the line and the text.
    fn conjunct(&self, span: Span) -> (&str, usize, String) {
        let sources = &self.checker.program.sources;
        let words: Vec<&str> = sources.slice(span).split_whitespace().collect();
        (sources.name(span.file), sources.line_and_column(span).0, words.join(" "))
    }

    fn text(&self) -> String {
        let mut text =
            format!("{}: {}", self.checker.program[self.rule].name.text, self.verdict.name());
        text.extend(self.scope().map(|scope| format!(" for {scope}")));
        text.extend(self.remark().map(|remark| format!(": {remark}")));
        text.push('\n');
        text.extend(self.shown().map(|shown| shown.picture()));
        if self.unneeded.as_ref().is_some_and(Vec::is_empty) {
            text += "    no conjunct could be left out\n";
        }
        for (file, line, conjunct) in
            self.unneeded.iter().flatten().map(|span| self.conjunct(*span))
        {
            text += &format!("    not needed, at {file}:{line}: {conjunct}\n");
        }
        super::report::printable(&text)
    }

    fn json(&self) -> Value {
        let conjunct = |span: &Span| {
            let (file, line, text) = self.conjunct(*span);
            json!({ "file": file, "line": line, "text": text })
        };
        json!({
            "rule": self.checker.program[self.rule].name.text,
            "verdict": self.verdict.name(),
            "scope": self.scope(),
            "message": self.remark(),
            "counterexample": self.shown().map(|shown| shown.json()),
            "unneeded": self.unneeded.as_ref().map(|spans| spans.iter().map(conjunct).collect::<Vec<_>>()),
        })
    }
}

/// A counter-example, with an engine that can print its step.
struct Shown<'a> {
    engine: Engine<'a>,
    example: &'a Counterexample,
    step: Found,
}

impl Shown<'_> {
    /// Pencil marks cannot tell a given from a value, nor always a value from a lone candidate.
    fn exact_line(&self) -> Option<String> {
        let (board, state) = (self.engine.board(), &self.example.state);
        let read = input::read_one(&grid::pencil_marks(board, state));
        (!read.is_ok_and(|setup| self.engine.load(&setup).0 == *state))
            .then(|| grid::hodoku_line(board, state))
    }

    fn state(&self) -> String {
        self.exact_line()
            .unwrap_or_else(|| grid::pencil_marks(self.engine.board(), &self.example.state))
    }

    fn solution(&self) -> String {
        let solved: State = self
            .engine
            .load(&Setup { givens: self.example.solution.iter().collect(), ..Setup::default() })
            .0;
        grid::line(self.engine.board(), &solved)
    }

    /// All but the state is in comments, so that the whole can be pasted as a puzzle.
    fn picture(&self) -> String {
        let (board, Counterexample { state, cells, wrong: (asserts, label), .. }) =
            (self.engine.board(), self.example);
        let wrong_cell = board.apply(Function::CellOf, *label, 0);
        let sign = |cell| {
            if cell == wrong_cell {
                '@'
            } else if cells.contains(&cell) {
                '*'
            } else {
                ' '
            }
        };
        let mut picture = format!(
            "# In this state the rule concludes\n#     {}\n# but the state has a solution with {}:\n#     {}\n# * marks the pattern, and @ the mistake.\n",
            step_text(&self.engine, &self.step),
            conclusion(board, !asserts, *label),
            self.solution(),
        );
        let (grid, exact) = (grid::marked(board, state, sign), self.exact_line());
        picture.extend(
            grid.lines().map(|row| format!("{}{row}\n", if exact.is_some() { "# " } else { "" })),
        );
        picture.extend(exact.map(|line| line + "\n"));
        picture
    }

    fn test(&self) -> String {
        let name = self.engine.program.member_name(&self.example.member);
        let wrong = conclusion(self.engine.board(), self.example.wrong.0, self.example.wrong.1);
        test_text(
            &format!("{name} keeps the solution"),
            &self.state(),
            &format!("{name} => never {wrong}"),
        )
    }

    fn json(&self) -> Value {
        json!({
            "state": self.state(),
            "solution": self.solution(),
            "step": step_json(&self.engine, &self.step),
            "wrong": label_names(self.engine.board(), [self.example.wrong.1])[0],
            "test": self.test(),
        })
    }
}
