//! Terms as text, in the sorts of the real board rather than those that a mirrored rule sees.

use super::plain::Plain;
use crate::board::{
    Arguments, Axis, Family, Function, FunctionSyntax, Mirror, Relation, RelationSyntax, Signature,
    Sort,
};
use crate::logic::*;

/// The start, then each step: its clause, and what its fields stand for.
pub type Steps = Vec<(Option<usize>, Vec<Meaning>)>;

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    Nothing,
    Term(String),
    /// A cell, as the row and the column that the rule sees.
    Pair(String, String),
    /// A unit that is known to be one of the rule's rows, columns or blocks.
    Line(Family, String),
    Whole,
    Members(Relation, Box<Meaning>),
    /// With whether its items are known to differ.
    List(Vec<Meaning>, bool),
    /// A comprehension, by its position in the expander's list.
    Such(usize),
    /// A set that has a name in the output.
    Named(String),
    Solution,
    Index(i64),
    Step(usize),
    Trail(Steps),
}

#[derive(Clone, Copy)]
pub struct World<'a> {
    pub signature: &'a Signature,
    /// [`Mirror::NONE`] unless all the rule's symbols are basic.
    pub mirror: Mirror,
}

pub fn count(count: &Count, env: &[Meaning]) -> i64 {
    count.evaluate(&|variable| if let Meaning::Index(index) = env[variable.0] { index } else { 0 })
}

pub fn steps_of<'a>(trail: Trail, env: &'a [Meaning], earlier: Option<&'a Steps>) -> &'a Steps {
    match (trail, earlier) {
        (Trail::Named(variable), _) if let Meaning::Trail(steps) = &env[variable.0] => steps,
        (_, earlier) => earlier.expect("a trail is bound before it is read"),
    }
}

pub fn position(step: &Step, env: &[Meaning], earlier: Option<&Steps>) -> usize {
    let last = steps_of(step.trail, env, earlier).len() - 1;
    let position = match step.at {
        StepAt::First => last.min(1),
        StepAt::Variable(variable) if let Meaning::Step(position) = env[variable.0] => position,
        _ => last,
    };
    position.saturating_sub(step.back)
}

impl World<'_> {
    /// Whether the rule's cells are not cells of the real board.
    pub fn moves_numbers(self) -> bool {
        self.mirror.axes[0] != Axis::Number
    }

    pub fn sort(self, sort: Sort) -> Sort {
        let axes = [Sort::Number, Sort::Row, Sort::Column];
        axes.iter()
            .position(|&axis| axis == sort)
            .map_or(sort, |seen| axes[self.mirror.axes[seen] as usize])
    }

    fn field(self, owner: &str, seen: Axis) -> String {
        format!("{owner}.{}", ["number", "row", "column"][self.mirror.axes[seen as usize] as usize])
    }

    /// From the rule's number, row and column to the real ones.
    fn real(self, seen: [&str; 3]) -> [&str; 3] {
        Mirror::NONE
            .axes
            .map(|real| seen[self.mirror.axes.iter().position(|&axis| axis == real).unwrap_or(0)])
    }

    fn coordinates(self, cell: &Meaning) -> (String, String) {
        match cell {
            Meaning::Pair(row, column) => (row.clone(), column.clone()),
            _ => (
                self.field(&self.text(cell), Axis::Row),
                self.field(&self.text(cell), Axis::Column),
            ),
        }
    }

    /// Not for a pair once numbers have moved.
    pub fn text(self, meaning: &Meaning) -> String {
        match meaning {
            Meaning::Term(text) | Meaning::Line(_, text) => text.clone(),
            Meaning::Pair(row, column) => {
                let [_, row, column] = self.real(["", row, column]);
                format!("cell({row}, {column})")
            }
            _ => unreachable!("only elements have a text"),
        }
    }

    fn slot(self, free: Axis, seen: [&str; 3]) -> String {
        let [number, row, column] = self.real(seen);
        match self.mirror.axes[free as usize] {
            Axis::Number => format!("rc(cell({row}, {column}))"),
            Axis::Column => format!("rn({row}, {number})"),
            Axis::Row => format!("cn({column}, {number})"),
        }
    }

    fn call<'m>(self, name: &str, arguments: impl IntoIterator<Item = &'m Meaning>) -> String {
        let texts: Vec<String> =
            arguments.into_iter().map(|argument| self.text(argument)).collect();
        format!("{name}({})", texts.join(", "))
    }

    /// What a mirror changes has an arm of its own. The rest is written as the signature says.
    fn apply(self, function: Function, arguments: &[Meaning]) -> Meaning {
        let text = |index: usize| self.text(&arguments[index]);
        Meaning::Term(match function {
            Function::Cell => return Meaning::Pair(text(0), text(1)),
            Function::CellOf if self.moves_numbers() => {
                return Meaning::Pair(
                    self.field(&text(0), Axis::Row),
                    self.field(&text(0), Axis::Column),
                );
            }
            Function::RowUnit => return Meaning::Line(Family::Row, text(0)),
            Function::ColumnUnit => return Meaning::Line(Family::Column, text(0)),
            Function::BlockOf | Function::Bn | Function::BlockUnit if !self.mirror.blocks => {
                return Meaning::Nothing;
            }
            Function::BlockUnit => return Meaning::Line(Family::Block, text(0)),
            Function::Label if matches!(arguments[1], Meaning::Pair(..)) => {
                let (row, column) = self.coordinates(&arguments[1]);
                format!("label({})", self.real([&text(0), &row, &column]).join(", "))
            }
            Function::RowOf => self.coordinates(&arguments[0]).0,
            Function::ColumnOf => self.coordinates(&arguments[0]).1,
            Function::NumberOf => self.field(&text(0), Axis::Number),
            Function::Rc if self.moves_numbers() => {
                let (row, column) = self.coordinates(&arguments[0]);
                self.slot(Axis::Number, ["", &row, &column])
            }
            Function::Rn => self.slot(Axis::Column, [&text(1), &text(0), ""]),
            Function::Cn => self.slot(Axis::Row, [&text(1), "", &text(0)]),
            _ => match &self.signature[function].syntax {
                FunctionSyntax::Call(word) => self.call(&word.name, arguments),
                FunctionSyntax::Field(word) => format!("{}.{}", text(0), word.name),
                FunctionSyntax::Position(word) => {
                    format!("position({}, {}.{})", text(1), text(0), word.name)
                }
                FunctionSyntax::Conversion => text(0),
            },
        })
    }

    pub fn term(self, term: &Term, env: &[Meaning], earlier: Option<&Steps>) -> Meaning {
        match term {
            Term::Variable(variable) => env[variable.0].clone(),
            Term::Constant(..) => unreachable!("a rule has no constants"),
            Term::Field(step, field) => {
                steps_of(step.trail, env, earlier)[position(step, env, earlier)].1[field.0].clone()
            }
            Term::Apply(function, arguments) => {
                let arguments: Vec<Meaning> =
                    arguments.iter().map(|argument| self.term(argument, env, earlier)).collect();
                if arguments.contains(&Meaning::Nothing) {
                    Meaning::Nothing
                } else {
                    self.apply(*function, &arguments)
                }
            }
        }
    }

    /// Of two elements, or of two lists of distinct elements and of one length.
    pub fn equal(self, a: &Meaning, b: &Meaning) -> Plain {
        match (a, b) {
            (Meaning::Nothing, _) | (_, Meaning::Nothing) => Plain::FALSE,
            _ if a == b => Plain::TRUE,
            (Meaning::Line(a, _), Meaning::Line(b, _)) if a != b => Plain::FALSE,
            (Meaning::Step(_), _) => Plain::FALSE,
            (Meaning::List(items, _), Meaning::List(others, _)) if items.len() != others.len() => {
                Plain::FALSE
            }
            (Meaning::List(items, _), _) => {
                Plain::and(items.iter().map(|item| self.member(item, b)))
            }
            (Meaning::Pair(a_row, a_column), Meaning::Pair(b_row, b_column)) => {
                let equal = |a: &String, b: &String| {
                    self.equal(&Meaning::Term(a.clone()), &Meaning::Term(b.clone()))
                };
                Plain::and([equal(a_row, b_row), equal(a_column, b_column)])
            }
            _ => Plain::Infix(self.text(a), "=", self.text(b)),
        }
    }

    pub fn member(self, element: &Meaning, set: &Meaning) -> Plain {
        match set {
            _ if *element == Meaning::Nothing => Plain::FALSE,
            Meaning::Members(relation, owner) => self.related(*relation, element, owner),
            Meaning::List(items, _) => {
                Plain::or(items.iter().map(|item| self.equal(element, item)))
            }
            Meaning::Named(name) => Plain::Infix(self.text(element), "in", name.clone()),
            Meaning::Solution => Plain::Atom(self.call("true", [element])),
            Meaning::Such(_) => unreachable!("the expander writes out a comprehension"),
            _ => Plain::TRUE,
        }
    }

    pub fn related(self, relation: Relation, a: &Meaning, b: &Meaning) -> Plain {
        match (relation, a, b) {
            (_, Meaning::Nothing, _) | (_, _, Meaning::Nothing) => Plain::FALSE,
            (Relation::InUnit, _, Meaning::Line(Family::Row, row)) => {
                self.equal(&Meaning::Term(self.coordinates(a).0), &Meaning::Term(row.clone()))
            }
            (Relation::InUnit, _, Meaning::Line(Family::Column, column)) => {
                self.equal(&Meaning::Term(self.coordinates(a).1), &Meaning::Term(column.clone()))
            }
            (Relation::Linked, ..) if !self.mirror.blocks => {
                let [number, row, column] = ["number", "row", "column"].map(|field| {
                    Plain::Infix(
                        format!("{}.{field}", self.text(a)),
                        "=",
                        format!("{}.{field}", self.text(b)),
                    )
                });
                let agree = [[&row, &column], [&number, &row], [&number, &column]]
                    .map(|both| Plain::and(both.map(Plain::clone)));
                Plain::and([self.equal(a, b).negated(), Plain::or(agree)])
            }
            _ => {
                let row = &self.signature[relation];
                match (&row.syntax, row.arguments) {
                    (RelationSyntax::Call(word), Arguments::One(_)) => {
                        Plain::Atom(self.call(&word.name, [a]))
                    }
                    (RelationSyntax::Call(word), Arguments::Two(..)) => {
                        Plain::Atom(self.call(&word.name, [a, b]))
                    }
                    (RelationSyntax::Less, _) => {
                        Plain::Atom(format!("({} < {})", self.text(a), self.text(b)))
                    }
                    (RelationSyntax::InField(word), _) => {
                        Plain::Infix(self.text(a), "in", format!("{}.{}", self.text(b), word.name))
                    }
                    _ => Plain::Infix(self.text(a), "in", self.text(b)),
                }
            }
        }
    }

    pub fn is(self, family: Family, element: &Meaning) -> Plain {
        let along = |free: Axis| {
            [Family::Rc, Family::Cn, Family::Rn][self.mirror.axes[free as usize] as usize]
        };
        let real = match (family, element) {
            (_, Meaning::Nothing) => return Plain::FALSE,
            (_, Meaning::Line(own, _)) => return Plain::truth(*own == family),
            (Family::Rc, _) => along(Axis::Number),
            (Family::Rn, _) => along(Axis::Column),
            (Family::Cn, _) => along(Axis::Row),
            (Family::Row, _) if self.mirror.axes[1] == Axis::Column => Family::Column,
            (Family::Column, _) if self.mirror.axes[1] == Axis::Column => Family::Row,
            _ => family,
        };
        Plain::Atom(format!("{} is {}", self.text(element), real.name()))
    }
}
