//! The members of sets, and the values of integers.

use super::{Reference, Scope};
use crate::board::{Element, Marks};
use crate::logic::*;

fn stored(value: &Value) -> &[Element] {
    if let Value::Set(members) = value { members } else { &[] }
}

impl<S: Marks> Reference<'_, S> {
    /// In ascending order, each once.
    pub fn members(&self, collection: &Collection, scope: &Scope) -> Vec<Element> {
        let board = self.board;
        match collection {
            Collection::All(sort) => (0..board.size(*sort)).collect(),
            Collection::Members(relation, owner) => scope
                .element(board, owner)
                .map(|owner| board.lefts(*relation).row(owner).to_vec())
                .unwrap_or_default(),
            Collection::List(terms) => {
                let mut members: Vec<_> =
                    terms.iter().filter_map(|term| scope.element(board, term)).collect();
                members.sort_unstable();
                members.dedup();
                members
            }
            Collection::Variable(variable) => stored(&scope.values[variable.0]).to_vec(),
            Collection::Field(step, field) => stored(&scope.step(step).fields[field.0]).to_vec(),
            Collection::Such(comprehension) => {
                let mut members = self.members(comprehension.source().1, scope);
                let scope = &mut Scope { witnessed: None, ..scope.clone() };
                members.retain(|&member| self.admits(comprehension, member, scope));
                members
            }
            Collection::Solution => unreachable!("only the prover reads the solution"),
        }
    }

    pub(super) fn has_member(&self, set: &Collection, element: Element, scope: &mut Scope) -> bool {
        match set {
            // The commonest cases, without making a list.
            Collection::All(_) => true,
            Collection::Members(relation, owner) => scope
                .element(self.board, owner)
                .is_some_and(|owner| self.board.lefts(*relation).row(owner).contains(&element)),
            Collection::Such(comprehension) => {
                self.has_member(comprehension.source().1, element, scope)
                    && self.admits(
                        comprehension,
                        element,
                        &mut Scope { witnessed: None, ..scope.clone() },
                    )
            }
            _ => self.members(set, scope).contains(&element),
        }
    }

    fn admits(&self, comprehension: &Comprehension, element: Element, scope: &mut Scope) -> bool {
        scope.values[comprehension.source().0.0] = Value::Element(element);
        self.fuel.burn(1) && self.holds(comprehension.condition(), scope)
    }

    pub fn argument(&self, argument: &Argument, scope: &Scope) -> Value {
        match argument {
            Argument::Element(term) => {
                scope.element(self.board, term).map_or(Value::Nothing, Value::Element)
            }
            Argument::Set(set @ Collection::Such(_)) => {
                Value::Set(self.members(set, &Scope { polarity: Polarity::Mixed, ..scope.clone() }))
            }
            Argument::Set(set) => Value::Set(self.members(set, scope)),
            Argument::Index(count) => Value::Index(scope.count(count)),
        }
    }

    pub(super) fn compare(
        &self,
        comparison: Comparison,
        a: &Count,
        b: &Count,
        scope: &mut Scope,
    ) -> bool {
        let left = self.within(comparison.polarity(), scope, |scope| self.number(a, scope));
        let right =
            self.within(comparison.polarity().flipped(), scope, |scope| self.number(b, scope));
        comparison.holds(left, right)
    }

    /// Of any count.
    pub fn number(&self, count: &Count, scope: &mut Scope) -> i64 {
        match count {
            Count::Size(comprehension) => {
                let (scope, mut size) = (&mut Scope { witnessed: None, ..scope.clone() }, 0);
                let binders = comprehension.binders();
                self.for_each_binding(binders, &[], scope, &mut |scope| {
                    if self.holds(comprehension.condition(), scope) {
                        self.note_binding(binders, false, scope);
                        size += 1;
                    }
                    true
                });
                size
            }
            Count::Operation(operator, left, right) if count.has_size() => {
                let (of_left, of_right) = operator.polarities(left, right);
                let left = self.within(of_left, scope, |scope| self.number(left, scope));
                let right = self.within(of_right, scope, |scope| self.number(right, scope));
                operator
                    .exact(left, right)
                    .unwrap_or_else(|| self.fuel.give_up(Limit::Overflow).into())
            }
            _ => self.number_without_sizes(count, scope),
        }
    }

    fn number_without_sizes(&self, count: &Count, scope: &mut Scope) -> i64 {
        let geometry = &self.board.layout.geometry;
        let leaf = |leaf: &Count| match leaf {
            Count::Coordinate(term) => {
                scope.element(self.board, term).map_or(0, |at| i64::from(at) + 1)
            }
            Count::Dimension(dimension) => i64::from(match (dimension, geometry.shape) {
                (Dimension::Side, _) => geometry.numbers(),
                (Dimension::BlockHeight, Some(shape)) => shape.block_height,
                (Dimension::BlockWidth, Some(shape)) => shape.block_width,
                (_, None) => 1,
            }),
            index => scope.count(index),
        };
        let mut is_inexact = false;
        let value = count.calculate(&leaf, &mut is_inexact);
        scope.is_inexact |= is_inexact;
        value
    }
}
