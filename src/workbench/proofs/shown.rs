//! A counter-example as a picture, as a test and as JSON.

use crate::workbench::outcome::step_json;
use crate::workbench::test_text::test_text;
use serde_json::{Value, json};
use sudolog_engine::{Engine, Found, Setup};
use sudolog_formats::notation::{conclusion, grid, label_names, step_text};
use sudolog_language::board::{Function, State};
use sudolog_prover::prove::Counterexample;

/// A counter-example, with an engine that can print its step.
pub struct Shown<'a> {
    pub engine: Engine<'a>,
    pub example: &'a Counterexample,
    pub step: Found,
}

impl Shown<'_> {
    pub fn state(&self) -> String {
        grid::pencil_marks(self.engine.board(), &self.example.state)
    }

    pub fn solution(&self) -> String {
        let solved: State = self
            .engine
            .load(&Setup { givens: self.example.solution.iter().collect(), ..Setup::default() })
            .0;
        grid::line(self.engine.board(), &solved)
    }

    /// All but the state is in comments, so that the whole can be pasted as a puzzle.
    pub fn picture(&self) -> String {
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
        let picture = format!(
            "# In this state the rule concludes\n#     {}\n# but the state has a solution with \
             {}:\n#     {}\n# * marks the pattern, and @ the mistake.\n",
            step_text(&self.engine, &self.step),
            conclusion(board, !asserts, *label),
            self.solution(),
        );
        picture + &grid::picture(board, state, &sign)
    }

    pub fn test(&self) -> String {
        let name = self.engine.program.member_name(&self.example.member);
        let wrong = conclusion(self.engine.board(), self.example.wrong.0, self.example.wrong.1);
        test_text(
            &format!("{name} keeps the solution"),
            Some(&*self.engine.board().layout.kind).filter(|kind| *kind != "sudoku"),
            &self.state(),
            &format!("{name} => never {wrong}"),
        )
    }

    pub fn json(&self) -> Value {
        json!({
            "state": self.state(),
            "solution": self.solution(),
            "step": step_json(&self.engine, &self.step),
            "wrong": label_names(self.engine.board(), [self.example.wrong.1])[0],
            "test": self.test(),
        })
    }
}
