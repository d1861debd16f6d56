//! The library's calls, made from outside the crate as a user's program would make them.

use crate::common::{read, sudolog};
use serde::Serialize;
use std::fmt::Display;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use sudolog::*;

const STATE: &str = "examples/state.txt";

/// The command prints the result as its text, and serialises it as its JSON.
fn assert_printed(command: &[&str], result: impl Serialize + Display) {
    assert_eq!(sudolog(command).out, result.to_string(), "{command:?}");
    assert_serialised(command, result);
}

fn assert_serialised(command: &[&str], result: impl Serialize) {
    let json = sudolog(&[command, &["--format", "json"]].concat()).json();
    assert_eq!(json, serde_json::to_value(result).unwrap(), "{command:?}");
}

fn theory(list: &str) -> Result<Rules, Error> {
    Rules::loader().theory(list).load()
}

#[test]
fn calls_on_a_puzzle_give_what_their_commands_print() -> Result<(), Error> {
    let (library, wing, state) = (Rules::loader().load()?, theory("x-wing")?, read(STATE));
    assert_printed(&["solve", STATE], library.solve(&state)?);
    assert_printed(&["match", "x-wing", STATE], wing.matches_with(&state, &Default::default())?);
    assert_printed(&["show", STATE], library.show(&state, &Default::default())?);
    let formula = "bivalue(a, 4, n)";
    assert_printed(&["query", formula, STATE], library.query(formula, &state)?);
    assert_serialised(&["search", STATE], library.search(&state, &Default::default())?);

    let mut question = why::Options::default();
    question.conclusion = Some("r7c7!=6".to_owned());
    assert_printed(&["why", "x-wing", STATE, "r7c7!=6"], wing.why(&state, &question)?);

    let map = "examples/islands.txt";
    let colouring = Rules::loader().kind("map").load()?.colour(&read(map), &Default::default())?;
    assert_printed(&["colour", map], colouring);

    let path = Input::new("path", library.solve(&state)?.to_string());
    assert!(library.verify(&state, &path)?.to_string().starts_with("valid"));
    Ok(())
}

#[test]
fn calls_on_rules_give_what_their_commands_print() -> Result<(), Error> {
    let file = "examples/x-wing.rules";
    let (loader, library) = (Rules::loader().file(file), Rules::loader().load()?);
    let rules = loader.clone().load()?;
    assert_serialised(&["check", file], loader.check()?);
    assert_printed(&["test", file], rules.test()?);
    assert_printed(&["expand", file], rules.expand()?);
    assert_printed(&["plan", file], rules.plan()?);
    assert_printed(&["prove", file], rules.prove_with(&Default::default())?);
    assert_printed(&["list"], library.list()?);
    assert_printed(&["list", "whip"], library.source("whip")?);
    assert_eq!(format(&Input::new("a.rules", "theory  t{W}"))?, "theory t { W }\n");

    let mut comparing = compare::Options::default();
    comparing.sample.puzzles = Some(Input::open(STATE)?);
    let comparison = library.compare("x-wing", "whip[..2]", &comparing)?;
    assert_printed(&["compare", "x-wing", "whip[..2]", "--puzzles", STATE], comparison);

    let mut analyzing = analyze::Options::default();
    analyzing.sample = comparing.sample;
    assert_printed(&["analyze", "S", "--puzzles", STATE], library.analyze("S", &analyzing)?);
    Ok(())
}

#[test]
fn generated_puzzles_stream_into_a_collection() -> Result<(), Error> {
    let (rules, mut options) = (theory("B")?, generate::Options::default());
    options.count = 3;
    let mut puzzles = String::new();
    rules.generate(&options, |puzzle| {
        puzzles += &puzzle.to_string();
        Ok::<_, Error>(())
    })?;
    assert_eq!(puzzles, sudolog(&["generate", "--count", "3"]).out);

    puzzles += "12345\n";
    let mut statuses = Vec::new();
    rules.collection("mine", puzzles.as_bytes(), &Default::default())?.rate(|rows| {
        statuses.extend(rows.iter().map(|row| row.status));
        Ok::<_, Error>(())
    })?;
    use rate::Status::*;
    assert_eq!(statuses, [Solved, Solved, Solved, Invalid]);
    Ok(())
}

/// Interrupts a search when it asks for the second time.
#[derive(Default)]
struct Impatient {
    warnings: Mutex<Vec<String>>,
    questions: AtomicUsize,
}

impl Observer for Impatient {
    fn warn(&self, warning: &str) {
        self.warnings.lock().unwrap().push(warning.to_owned());
    }

    fn stop(&self) -> Option<Stop> {
        (self.questions.fetch_add(1, Relaxed) > 0).then_some(Stop::Interrupt)
    }
}

#[test]
fn an_observer_hears_warnings_and_stops_a_call() -> Result<(), Error> {
    let observer = Arc::new(Impatient::default());
    let loader = Rules::loader().theory("W, bug-plus-one").observer(observer.clone());
    let resolution = loader.without("walks".parse()?).load()?.solve(&read("examples/hard.txt"))?;
    assert_eq!(resolution.status, Status::Limit);
    assert!(resolution.message.ends_with("interrupted"), "{}", resolution.message);
    assert!(observer.warnings.lock().unwrap()[0].contains("only under --assume-unique"));
    Ok(())
}

#[test]
fn rules_from_someone_else_cannot_read_the_disk() {
    let loader = Rules::loader().text("theirs.rules", "use \"examples/x-wing.rules\"");
    assert!(loader.clone().load().is_ok());
    let error = loader.without_disk().load().unwrap_err();
    assert_eq!(error.diagnostics().unwrap().iter().next().unwrap().code, "unreadable-file");
}

#[test]
fn the_deepest_formula_needs_no_more_than_a_usual_stack() {
    let condition = format!("{}open(x){}", "(not not open(x) and ".repeat(60), ")".repeat(60));
    let text = format!("@level(1) rule deep(x: Label) {{ {condition} => value(x) }}");
    let work = move || -> Result<(), Error> {
        let rules = Rules::loader().text("deep.rules", &text).load()?;
        assert!(!rules.clone().matches(&read(STATE))?.is_empty());
        let analysis =
            editor::Files::in_memory().text("deep.rules", &text).analyze("deep.rules")?;
        let innermost = text.rfind("open").unwrap();
        assert!(analysis.hover(innermost).is_some() && analysis.definition(innermost).is_some());
        assert!(!analysis.completions(innermost).words.is_empty());
        assert!(analysis.highlights().len() > 300);
        Ok(())
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap().unwrap();
}
