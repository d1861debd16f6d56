//! A property and its answer, as text and as JSON.

use serde_json::{Value, json};
use sudolog_formats::notation::grid;
use sudolog_language::board::Board;
use sudolog_prover::study::{Answer, Example, Property};

fn summary(answer: &Answer) -> (String, Option<usize>, Option<&Example>) {
    match answer {
        Answer::ByConstruction(reason) => (format!("holds by construction: {reason}"), None, None),
        Answer::Untested(reason) => (format!("not tested: {reason}"), None, None),
        Answer::NoCounterexample { tries: 0 } => {
            ("no counter-example in 0 tries: the case never arose".to_owned(), Some(0), None)
        }
        Answer::NoCounterexample { tries } => {
            (format!("no counter-example in {tries} tries"), Some(*tries), None)
        }
        Answer::Counterexample(example) => {
            ("no; here is a counter-example".to_owned(), None, Some(example))
        }
        Answer::Weakly { tries, failures, example } => (
            format!(
                "weakly: {failures} of {tries} tries fail, but then a shorter chain always has \
                 the same target"
            ),
            Some(*tries),
            Some(example),
        ),
    }
}

pub fn text(board: &Board, Property { name, answer }: &Property) -> String {
    let (message, _, example) = summary(answer);
    let mut text = format!("{name}: {message}\n");
    if let Some(Example { explanation, state, paths }) = example {
        text.extend(explanation.iter().map(|line| format!("# {line}\n")));
        text += &if paths.is_empty() {
            grid::pencil_marks(board, state)
        } else {
            format!("# --format json lists both.\n{}", grid::pencil_marks(board, state))
        };
    }
    text
}

pub fn json(board: &Board, Property { name, answer }: &Property) -> Value {
    let (message, tries, example) = summary(answer);
    let example = example.map(|Example { explanation, state, paths }| {
        json!({
            "explanation": explanation.join(" "),
            "state": grid::pencil_marks(board, state),
            "paths": paths,
        })
    });
    json!({
        "property": name,
        "answer": answer.name(),
        "message": message,
        "tries": tries,
        "counterexample": example,
    })
}
