//! `sudolog prove`

use super::arguments::{Prove, Rules};
use super::context::{example_layout, form_of};
use super::outcome::step_json;
use super::test_text::test_text;
use super::{Context, Exit, Failure, Output, collection, rules, tell, watch};
use crate::board::{Function, Layout, Sort, State};
use crate::engine::{Engine, Fault, Found, Setup};
use crate::input::{self, Form};
use crate::logic::{Count, Interval, MAX_LEVEL, Member, NeedsFinder, RuleId, Selection};
use crate::notation::{conclusion, grid, label_names, step_text};
use crate::prove::{self, Counterexample, Doubt, Prover, Scope, Verdict};
use crate::syntax::Span;
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::{Value, json};

struct Report<'a> {
    context: &'a Context,
    layout: Arc<Layout>,
    rule: RuleId,
    /// Those of its members that were asked about.
    members: Vec<Member>,
    verdict: Verdict,
    /// If they were asked for, and the rule is proved in full.
    unneeded: Option<Vec<Span>>,
}

/// A rule, bounds on its indices, and the board on which to prove it.
type Task = (RuleId, Vec<Interval>, Arc<Layout>);

/// Without --kind, a rule that Sudoku cannot run is proved for the first kind that can.
fn tasks(context: &mut Context, arguments: &Prove) -> Result<Vec<Task>, Failure> {
    let mut rules: Vec<_> = context
        .loaded_rules_of(arguments.files.len())
        .into_iter()
        .map(|rule| (rule, Vec::new()))
        .collect();
    if let Some(list) = &arguments.only {
        let entries = rules::entries(context, "--only", Some(list))?;
        if arguments.kind.kind.is_some() {
            rules::selection(
                context,
                &context.layout,
                &entries,
                &Rules { assume_unique: true, ..Rules::of(Vec::new()) },
                0,
            )?;
        }
        rules = context.program.listed_rules(&entries);
    }
    let mut finder = NeedsFinder::new(&context.program);
    let task = |(rule, intervals)| {
        let (needs, kinds) = (
            finder.of(rule),
            context.program.kinds.iter().filter(|_| arguments.kind.kind.is_none()),
        );
        let others =
            kinds.filter_map(|kind| example_layout(kind, form_of(kind)).ok().map(Arc::new));
        let layout = [context.layout.clone()]
            .into_iter()
            .chain(others)
            .find(|layout| needs.lacking(layout).is_none());
        if let (None, Some(what)) = (&layout, needs.lacking(&context.layout)) {
            tell(format_args!(
                "`{}` is passed over: it needs {what}",
                context.program[rule].name.text
            ));
        }
        Some((rule, intervals, layout?))
    };
    Ok(rules.into_iter().filter_map(task).collect())
}

pub(super) fn run(arguments: Prove, output: &mut Output) -> Result<Exit, Failure> {
    let mut context =
        Context::load(&[&arguments.loaded[..], &arguments.files].concat(), &arguments.kind)?;
    arguments.on.as_deref().map(|puzzle| context.read(puzzle)).transpose()?;
    let tasks = tasks(&mut context, &arguments)?;
    if tasks.is_empty() {
        tell("warning: there is no rule to prove");
    }
    let progress = collection::progress(tasks.len(), "rules");
    let report = |task: &Task| {
        let report = examine(&context, task, &arguments);
        progress.inc(1);
        report
    };
    let reports: Result<Vec<Report>, Fault> =
        super::pool(None)?.install(|| tasks.par_iter().with_max_len(1).map(report).collect());
    progress.finish_and_clear();
    let reports = reports.map_err(|fault| Failure::of(&context.program.sources, &[*fault]))?;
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
    context: &'a Context,
    (rule, intervals, layout): &Task,
    arguments: &Prove,
) -> Result<Report<'a>, Fault> {
    let (rule, engine) =
        (*rule, &rules::engine_on(context, layout, Selection::default(), &Rules::of(Vec::new())));
    let prover = Prover {
        engine,
        conflicts: u64::from(arguments.budget) * 1_000,
        max_level: arguments.max_level,
        grants_assumptions: !arguments.no_assumptions,
        watch: watch::timer(arguments.time_limit),
    };
    let verdict = prover.prove(rule, intervals)?;
    let is_whole = matches!(verdict, Verdict::Proved(Scope { up_to: None, .. }, _));
    let unneeded =
        (arguments.unneeded && is_whole).then(|| prover.unneeded(rule, intervals)).transpose()?;
    Ok(Report {
        context,
        layout: layout.clone(),
        members: context.program.members_of(rule, intervals, MAX_LEVEL as u32)?,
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
        let (rule, layout) = (&self.context.program[self.rule], &self.layout);
        let (kind, side) = (&layout.kind, layout.terrain.numbers());
        let boards = match (reach.is_general, layout.terrain.shape) {
            (true, Some(_)) if layout.is_plain_sudoku() => "every board size".to_owned(),
            (false, Some(_)) if layout.is_plain_sudoku() => format!("this board ({side}×{side})"),
            (true, _) => format!("every board of the kind {kind}"),
            (false, Some(_)) => format!("this board ({kind}, {side}×{side})"),
            (false, None) => {
                format!("this board ({kind}, {} regions, {side} colours)", layout.terrain.cells())
            }
        };
        let is_length = rule.body.zt.is_some()
            || rule.body.pattern.chains.iter().any(|call| matches!(call.length, Count::Index(_)));
        let all =
            self.context.program.members_of(self.rule, &[], MAX_LEVEL as u32).unwrap_or_default();
        let last =
            up_to.as_ref().or(self.members.last().filter(|_| self.members.len() < all.len()));
        let from = self
            .members
            .first()
            .filter(|first| all.first().is_some_and(|lowest| lowest.indices != first.indices));
        let from = from.map(|first| format!("from {} ", first.indices[0])).unwrap_or_default();
        let lengths = match last.map(|last| (&last.indices[..], last.level)) {
            None if rule.body.calls_chains() && prove::is_endless(&all) => {
                ", every length".to_owned()
            }
            None => String::new(),
            Some(([index], _)) => {
                format!(", {} {from}up to {index}", if is_length { "lengths" } else { "indices" })
            }
            Some((_, level)) if self.members.len() == all.len() => {
                format!(", levels up to {level}")
            }
            Some((_, level)) => format!(", the indices asked for, up to level {level}"),
        };
        let assumption = match (reach.uses_witness, rule.body.keeps_one) {
            (false, _) => "",
            (true, true) => ", keeping one solution",
            (true, false) => ", assuming a unique solution",
        };
        Some(format!("{boards}{lengths}{assumption}"))
    }

    fn remark(&self) -> Option<String> {
        let program = &self.context.program;
        Some(match self.verdict {
            Verdict::Proved(Scope { up_to: Some(_), .. }, true) => {
                "beyond that it is unproved, though `solve` would use it".to_owned()
            }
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
        let engine =
            rules::engine_on(self.context, &self.layout, selection, &Rules::of(Vec::new()));
        Some(Shown {
            form: Form { shape: None, colours: None, ..self.context.form },
            engine,
            example,
            step: Found { member: 0, instance: example.instance.clone(), refutation: None },
        })
    }

    /// The file, the line and the text.
    fn conjunct(&self, span: Span) -> (&str, usize, String) {
        let sources = &self.context.program.sources;
        let words: Vec<&str> = sources.slice(span).split_whitespace().collect();
        (sources.name(span.file), sources.line_and_column(span).0, words.join(" "))
    }

    fn text(&self) -> String {
        let mut text =
            format!("{}: {}", self.context.program[self.rule].name.text, self.verdict.name());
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
            "rule": self.context.program[self.rule].name.text,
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
    form: Form,
    engine: Engine<'a>,
    example: &'a Counterexample,
    step: Found,
}

impl Shown<'_> {
    /// Pencil marks cannot tell a given from a value, nor always a value from a lone candidate.
    fn exact_line(&self) -> Option<String> {
        let (board, state) = (self.engine.board(), &self.example.state);
        let read = input::read_one(&grid::pencil_marks(board, state), self.form);
        let has_line = board.size(Sort::Row) == 9 && !self.form.draws_blocks;
        (has_line && !read.is_ok_and(|read| self.engine.load(&read.setup).0 == *state))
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
                "@"
            } else if cells.contains(&cell) {
                "*"
            } else {
                " "
            }
        };
        let mut picture = format!(
            "# In this state the rule concludes\n#     {}\n# but the state has a solution with {}:\n#     {}\n# * marks the pattern, and @ the mistake.\n",
            step_text(&self.engine, &self.step),
            conclusion(board, !asserts, *label),
            self.solution(),
        );
        let (grid, exact) = (grid::picture(board, state, &sign), self.exact_line());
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
            Some(&*self.engine.board().layout.kind).filter(|kind| *kind != "sudoku"),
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
