//! A counter-example as a picture, as a test and as JSON.

use crate::board::{Function, Sort, State};
use crate::cli::outcome::step_json;
use crate::cli::test_text::test_text;
use crate::engine::{Engine, Found, Setup};
use crate::input::{self, Form};
use crate::notation::{conclusion, grid, label_names, step_text};
use crate::prove::Counterexample;
use serde_json::{Value, json};

/// A counter-example, with an engine that can print its step.
pub struct Shown<'a> {
    pub form: Form,
    pub engine: Engine<'a>,
    pub example: &'a Counterexample,
    pub step: Found,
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
