//! The values of terms.

use crate::board::{Board, Element};
use crate::logic::*;

/// The values of one definition's variables.
#[derive(Clone)]
pub struct Scope<'a> {
    pub values: Vec<Value>,
    /// Inside a chain: the steps so far.
    pub earlier: Option<&'a History>,
    /// Set once a number has overflowed or been divided by zero.
    pub is_inexact: bool,
    /// Of the formula at hand, within the whole condition.
    pub(super) polarity: Polarity,
    /// If these are the variables of a step's own rule, whose witnesses the step names.
    pub(super) witnessed: Option<&'a [Variable]>,
}

impl<'a> Scope<'a> {
    /// `values` are those of the first variables.
    pub fn new(
        variables: &[Variable],
        mut values: Vec<Value>,
        earlier: Option<&'a History>,
    ) -> Self {
        values.resize(variables.len(), Value::Nothing);
        Scope { earlier, ..Scope::of_values(values) }
    }

    pub fn of_values(values: Vec<Value>) -> Self {
        let polarity = Polarity::Positive;
        Scope { values, earlier: None, is_inexact: false, polarity, witnessed: None }
    }

    /// For the rule of a step, which may name the witnesses of its `exists`.
    pub fn of_step_by(rule: &'a RuleBody, values: Vec<Value>) -> Self {
        Scope { witnessed: Some(&rule.variables), ..Scope::new(&rule.variables, values, None) }
    }

    /// As it was when a clause made a step, but for the clause's indices.
    pub fn of_step(clause: &Clause, earlier: &'a History, step: &PastStep) -> Self {
        let mut scope = Scope::new(&clause.variables, earlier.arguments.clone(), Some(earlier));
        for (field, binder) in clause.fields.iter().zip(&clause.pattern.binders) {
            scope.values[binder.variable.0] = step.fields[field.0].clone();
        }
        scope
    }

    pub fn element(&self, board: &Board, term: &Term) -> Option<Element> {
        let value = match term {
            Term::Variable(variable) => &self.values[variable.0],
            Term::Field(step, field) => &self.step(step).fields[field.0],
            Term::Constant(sort, element, _) => {
                return if *element < board.size(*sort) { Some(*element) } else { None };
            }
            Term::Apply(function, arguments) => {
                let first = self.element(board, &arguments[0])?;
                let second =
                    arguments.get(1).map_or(Some(0), |second| self.element(board, second))?;
                return board.value_of(*function, first, second);
            }
        };
        match value {
            Value::Element(element) => Some(*element),
            _ => None,
        }
    }

    /// Of a count that reads only indices.
    pub fn count(&self, count: &Count) -> i64 {
        count.evaluate(&|variable| match self.values[variable.0] {
            Value::Index(index) => index,
            _ => 0,
        })
    }

    pub fn history(&self, trail: Trail) -> &History {
        match trail {
            Trail::Named(variable) => match &self.values[variable.0] {
                Value::Trail(history) => history,
                _ => unreachable!("a trail is bound before it is read"),
            },
            Trail::Earlier => {
                self.earlier.expect("the checker allows `earlier` only inside chains")
            }
        }
    }

    /// The start is at 0, and is its own `previous`.
    pub fn position(&self, step: &Step) -> usize {
        let last = self.history(step.trail).steps.len() - 1;
        let position = match step.at {
            StepAt::First => last.min(1),
            StepAt::Last => last,
            StepAt::Variable(variable) => match self.values[variable.0] {
                Value::Step(position) => position,
                _ => 0,
            },
        };
        position.saturating_sub(step.back)
    }

    pub fn step(&self, step: &Step) -> &PastStep {
        &self.history(step.trail).steps[self.position(step)]
    }
}
