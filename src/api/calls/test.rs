//! Runs the tests that are written in rule files.

use crate::api::load::{OnBoard, Settings, engines, locate};
use crate::api::report::outcome::limit_text;
use crate::api::run::with_deep_stack;
use crate::wording::printable;
use crate::{Error, Place, Rules};
use serde::Serialize;
use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;
use sudolog_engine::{Engine, Found, Matches, Workspace};
use sudolog_formats::input::{self, form_of};
use sudolog_formats::notation::{self, conclusion, grid, step_text};
use sudolog_language::board::{Board, Label, Layout, Mirror, Sort, State};
use sudolog_language::check::Checker;
use sudolog_language::logic::{self, Expectation, Member};
use sudolog_language::syntax::{Code, Diagnostic, Span, ast};

const MAX_STEPS_SHOWN: usize = 10;

/// The results of all the tests.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tests {
    /// In the order of the files.
    pub tests: Vec<Test>,
    /// How many passed.
    pub passed: usize,
    /// How many did not.
    pub failed: usize,
}

/// The result of one test.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Test {
    /// Its title.
    pub name: String,
    /// Where it is written.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// Whether it has no failures.
    pub passed: bool,
    /// One for each expectation that was not met, or one for a state that cannot be read.
    pub failures: Vec<Failure>,
}

/// One way in which a test failed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// In the test's file.
    pub line: usize,
    /// What went wrong.
    pub message: String,
    /// The steps that were found, and the grid.
    #[serde(skip)]
    details: String,
}

/// Each asserts a label, or else eliminates it.
type Conclusions = BTreeSet<(bool, Label)>;

/// The state of a test, and the conclusions that each of its expectations lists.
pub(super) struct ReadTest {
    pub puzzle: OnBoard,
    listed: Vec<Conclusions>,
}

impl Rules {
    /// Runs the tests of the loaded files. Each says itself which rules and which kind it is about.
    pub fn test(&self) -> Result<Tests, Error> {
        with_deep_stack(|| {
            let mut tests = Vec::new();
            for test in self.checker().loaded_tests() {
                let failures = self.failures(test)?;
                let Place { file, line, .. } = Place::of(&self.program().sources, test.title.span);
                let (name, passed) = (test.title.text.clone(), failures.is_empty());
                tests.push(Test { name, file, line, passed, failures });
            }
            let passed = tests.iter().filter(|test| test.passed).count();
            Ok(Tests { passed, failed: tests.len() - passed, tests })
        })
    }

    fn failures(&self, test: &logic::Test) -> Result<Vec<Failure>, Error> {
        let ReadTest { puzzle, listed } = match read_test(self.checker(), test) {
            Ok(read) => read,
            Err(mistake) => return Ok(vec![self.failure(mistake.span, mistake.message)]),
        };
        let bare = engines::without_rules(self.checker(), &puzzle.layout);
        let (state, loaded) = bare.load(&puzzle.setup);
        if let Err(end) = loaded {
            let end = notation::explain(bare.board(), Some(&state), end);
            let message = format!("the state contradicts itself: {end}");
            return Ok(vec![self.failure(test.state.span, message)]);
        }
        let mut failures = Vec::new();
        for (expectation, listed) in test.expectations.iter().zip(listed) {
            let engine = self.engine_for(expectation, &puzzle.layout)?;
            failures.extend(self.unmet(&engine, &state, expectation, &listed)?);
        }
        Ok(failures)
    }

    pub(super) fn engine_for(
        &self,
        expectation: &Expectation,
        layout: &Arc<Layout>,
    ) -> Result<Engine<'_>, Error> {
        // A rule that keeps only one solution does not run together with uniqueness rules.
        let rules = self.program().listed_rules(&expectation.entries);
        let assume_unique = rules.iter().all(|(id, _)| !self.program()[*id].body.keeps_one);
        let settings = Settings { assume_unique, max_level: None, ..self.settings.clone() };
        self.engine_with(layout, &expectation.entries, &settings)
    }

    fn unmet(
        &self,
        engine: &Engine,
        state: &State,
        expectation: &Expectation,
        listed: &Conclusions,
    ) -> Result<Option<Failure>, Error> {
        let fuel = self.settings.side_search().fuel();
        let Matches { found: steps, limit } =
            engine.matches(state, &fuel, &mut Workspace::default()).map_err(self.faulty())?;
        let reached: Conclusions =
            steps.iter().flat_map(|step| step.instance.conclusions.iter()).collect();
        let body = |member: &Member| &self.program()[member.rule].body;
        let is_of_lemmas = engine.selection.members.iter().all(|member| body(member).is_lemma());
        let mut problems = Vec::new();
        let mut report = |what: &str, conclusions: Conclusions| {
            let text = |(asserts, label)| conclusion(engine.board(), asserts, label);
            let texts: Vec<String> = conclusions.into_iter().map(text).collect();
            if !texts.is_empty() {
                problems.push(format!("{what}: {}", texts.join(", ")));
            }
        };
        if is_of_lemmas && !engine.selection.members.is_empty() {
            problems.extend(unmet_by_lemmas(engine, &steps, expectation, listed));
        } else {
            if expectation.never {
                report("reached, but must not be", listed & &reached);
            } else {
                report("not reached", listed - &reached);
            }
            if expectation.exact {
                report("reached, but not expected", &reached - listed);
            }
        }
        if let Some(limit) = limit
            && (expectation.exact || expectation.never || !problems.is_empty())
        {
            problems.push(format!("the search was cut short: {}", limit_text(limit)));
        }
        if problems.is_empty() {
            return Ok(None);
        }
        let mut details: String =
            steps.iter().take(MAX_STEPS_SHOWN).map(|step| step_text(engine, step) + "\n").collect();
        if steps.is_empty() {
            details += "no instance in this state\n";
        }
        details += &grid::pencil_marks(engine.board(), state);
        Ok(Some(Failure { details, ..self.failure(expectation.span, problems.join("; ")) }))
    }

    fn failure(&self, span: Span, message: String) -> Failure {
        let line = Place::of(&self.program().sources, span).line;
        Failure { line, message, details: String::new() }
    }
}

/// Where only lemmas are listed, the conclusions are the guardians of one instance.
fn unmet_by_lemmas(
    engine: &Engine,
    steps: &[Found],
    expectation: &Expectation,
    listed: &Conclusions,
) -> Option<String> {
    let is_listed = |step: &&Found| {
        let guardians =
            engine.program[engine.member(step.member).rule].body.guardians(&step.instance.binding);
        guardians.unwrap_or_default().iter().map(|&label| (true, label)).eq(listed.iter().copied())
    };
    let fitting = if listed.is_empty() { 0 } else { steps.iter().filter(is_listed).count() };
    let problem = match (expectation.never, fitting) {
        (true, 1..) => "an instance has just these guardians, but none must",
        (false, 0) if !listed.is_empty() => "no instance has just these guardians",
        _ if expectation.exact && fitting < steps.len() => {
            "there are instances that were not expected"
        }
        _ => return None,
    };
    Some(problem.to_owned())
}

pub(super) fn read_test(
    checker: &Checker,
    test: &logic::Test,
) -> Result<ReadTest, Box<Diagnostic>> {
    let kind = &checker.program[test.kind.unwrap_or(checker.sudoku())];
    let located = |mistake| locate(&checker.program.sources, test.state.span, mistake);
    let read = input::read_one(&test.state.text, form_of(kind)).map_err(located)?;
    let layout = checker
        .lay_out_test(test, read.geometry.clone())
        .map_err(|own| located(read.mistake(own)))?;
    let puzzle = OnBoard { layout: Arc::new(layout), setup: read.setup };
    let board = &Board::new(checker.program.signature.clone(), puzzle.layout.clone(), Mirror::NONE);
    let mut listed = Vec::new();
    for expectation in &test.expectations {
        let read = |own: &ast::Conclusion| Ok((own.asserts, read_label(board, own)?));
        listed.push(expectation.conclusions.iter().map(read).collect::<Result<_, Box<_>>>()?);
    }
    Ok(ReadTest { puzzle, listed })
}

fn read_label(board: &Board, written: &ast::Conclusion) -> Result<Label, Box<Diagnostic>> {
    let place = board.read_place(&written.cell.text);
    let cell =
        (0..board.size(Sort::Cell)).find(|&cell| Some(board.place(Sort::Cell, cell)) == place);
    match cell {
        Some(cell) if (1..=board.size(Sort::Number).into()).contains(&written.number) => {
            Ok(board.label(written.number as u32 - 1, cell))
        }
        _ => {
            let message = "this conclusion is not about a cell and a number of the grid";
            let mistake = Diagnostic::new(Code::BadPuzzle, written.cell.span, message);
            Err(Box::new(mistake.help("write it like `r1c2 != 5` or `r1c2 = 5`")))
        }
    }
}

impl fmt::Display for Tests {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.tests.is_empty() {
            return writeln!(f, "no tests in these files");
        }
        for Test { name, file, passed, failures, .. } in &self.tests {
            writeln!(f, "{} {}", if *passed { "ok    " } else { "FAILED" }, printable(name))?;
            for Failure { line, message, details } in failures {
                writeln!(f, "  {file}:{line}: {message}")?;
                details.lines().try_for_each(|line| writeln!(f, "    {line}"))?;
            }
        }
        writeln!(f, "{} passed, {} failed", self.passed, self.failed)
    }
}
