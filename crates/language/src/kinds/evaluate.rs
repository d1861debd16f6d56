//! Runs the reference evaluator on the lines of a kind.

use crate::board::{Board, Element, Label, Layout, Mark, Marks, Mirror};
use crate::logic::{Count, Formula, Fuel, Program, PuzzleKind, Value};
use crate::reference::{Reference, Scope};
use std::sync::Arc;

pub struct Evaluator {
    /// It has the kind's relations as its predicates, and nothing else.
    program: Program,
    /// It has no slots or links yet, and the checker lets no line ask for them.
    board: Board,
    scope: Scope<'static>,
    fuel: Fuel,
}

struct NoState;

impl Marks for NoState {
    fn is(&self, _: Mark, _: Label) -> bool {
        unreachable!("the checker lets no line of a kind read the state")
    }
}

impl Evaluator {
    pub fn new(kind: &PuzzleKind, layout: Layout) -> Evaluator {
        let predicates = kind.relations.iter().map(|relation| relation.predicate.clone());
        let program = Program { predicates: predicates.collect(), ..Program::default() };
        Evaluator {
            board: Board::new(program.signature.clone(), Arc::new(layout), Mirror::NONE),
            program,
            scope: Scope::of_values(vec![Value::Nothing; 2]),
            fuel: Fuel::new(u64::MAX),
        }
    }

    pub fn layout(&self) -> &Layout {
        &self.board.layout
    }

    pub fn into_layout(self) -> Layout {
        Arc::into_inner(self.board.layout).expect("only this board has had it")
    }

    /// Stops at the first that fails, which may thus guard a division in a later one.
    pub fn all_hold(
        &mut self,
        conditions: &[&Formula],
        [a, b]: [Element; 2],
    ) -> Result<bool, String> {
        self.scope.values[0] = Value::Element(a);
        self.scope.values[1] = Value::Element(b);
        let Evaluator { program, board, scope, fuel } = self;
        let reference = Reference::new(program, board, &NoState, fuel);
        let holds = conditions.iter().all(|condition| reference.holds(condition, scope));
        drop(reference);
        self.if_exact(holds)
    }

    /// Its value for each subject.
    pub fn numbers(&mut self, count: &Count, subjects: &[Element]) -> Result<Vec<i64>, String> {
        let Evaluator { program, board, scope, fuel } = self;
        let reference = Reference::new(program, board, &NoState, fuel);
        let value = |&subject: &Element| {
            scope.values[0] = Value::Element(subject);
            reference.number(count, scope)
        };
        let values = subjects.iter().map(value).collect();
        drop(reference);
        self.if_exact(values)
    }

    fn if_exact<T>(&self, value: T) -> Result<T, String> {
        if self.scope.is_inexact {
            return Err("the kind's declaration divides by zero, or overflows".to_owned());
        }
        Ok(value)
    }
}
