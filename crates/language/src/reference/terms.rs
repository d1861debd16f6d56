//! The values of terms.

use crate::board::{Board, Element};
use crate::logic::*;

/// The values of one definition's variables.
pub struct Scope<'a> {
    pub values: Vec<Value>,
    /// Inside a chain: the steps so far.
    pub earlier: Option<&'a History>,
    /// Set once a [number](Scope::number) has overflowed or been divided by zero.
    pub is_inexact: bool,
}

impl<'a> Scope<'a> {
    /// `values` are those of the first variables.
    pub fn new(
        variables: &[Variable],
        mut values: Vec<Value>,
        earlier: Option<&'a History>,
    ) -> Self {
        values.resize(variables.len(), Value::Nothing);
        Scope { values, earlier, is_inexact: false }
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

    /// In ascending order, each once.
    pub fn members(&self, board: &Board, collection: &Collection) -> Vec<Element> {
        let stored = |value: &Value| match value {
            Value::Set(members) => members.clone(),
            _ => Vec::new(),
        };
        match collection {
            Collection::All(sort) => (0..board.size(*sort)).collect(),
            Collection::Members(relation, owner) => self
                .element(board, owner)
                .map(|owner| board.lefts(*relation).row(owner).to_vec())
                .unwrap_or_default(),
            Collection::List(terms) => {
                let mut members: Vec<_> =
                    terms.iter().filter_map(|term| self.element(board, term)).collect();
                members.sort_unstable();
                members.dedup();
                members
            }
            Collection::Variable(variable) => stored(&self.values[variable.0]),
            Collection::Field(step, field) => stored(&self.step(step).fields[field.0]),
        }
    }

    pub fn has_member(&self, board: &Board, collection: &Collection, element: Element) -> bool {
        match collection {
            // The commonest case, without making a list.
            Collection::Members(relation, owner) => self
                .element(board, owner)
                .is_some_and(|owner| board.lefts(*relation).row(owner).contains(&element)),
            _ => self.members(board, collection).contains(&element),
        }
    }

    /// Of a count that does not read the board.
    pub fn count(&self, count: &Count) -> i64 {
        count.evaluate(&|variable| match self.values[variable.0] {
            Value::Index(index) => index,
            _ => 0,
        })
    }

    /// Of any count.
    pub fn number(&mut self, board: &Board, count: &Count) -> i64 {
        let geometry = &board.layout.geometry;
        let leaf = |leaf: &Count| match leaf {
            Count::Coordinate(term) => self.element(board, term).map_or(0, |at| i64::from(at) + 1),
            Count::Dimension(dimension) => i64::from(match (dimension, geometry.shape) {
                (Dimension::Side, _) => geometry.numbers(),
                (Dimension::BlockHeight, Some(shape)) => shape.block_height,
                (Dimension::BlockWidth, Some(shape)) => shape.block_width,
                (_, None) => 1,
            }),
            index => self.count(index),
        };
        let mut is_inexact = false;
        let value = count.calculate(&leaf, &mut is_inexact);
        self.is_inexact |= is_inexact;
        value
    }

    pub fn argument(&self, board: &Board, argument: &Argument) -> Value {
        match argument {
            Argument::Element(term) => {
                self.element(board, term).map_or(Value::Nothing, Value::Element)
            }
            Argument::Set(collection) => Value::Set(self.members(board, collection)),
            Argument::Index(count) => Value::Index(self.count(count)),
        }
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
