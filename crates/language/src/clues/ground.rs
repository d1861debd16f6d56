//! Writes the meaning of one clue out for its data. All that does not depend on the numbers of cells
//! is worked out on the way.

use super::parts::Work;
use super::residual::{FALSE, Function, Rank, Residual, Residuals, TRUE};
use crate::board::{Clue, Datum, Element, Figure, Layout};
use crate::logic::{
    ClueType, Comparison, Coordinate, Dimension, Drawing, Expression, Fold, Operator,
};
use std::rc::Rc;

type Grounded<T> = Result<T, String>;
/// Each comes with the condition under which it is in its list.
type Items = Rc<[(Residual, Value)]>;

#[derive(Clone)]
enum Value {
    Integer(Residual),
    /// With its position on its line.
    Cell(Element, usize),
    Clue(usize),
    List(Items),
}

pub struct Grounder<'g> {
    layout: &'g Layout,
    squares: Vec<(u32, u32)>,
    clues: &'g [Clue],
    clue: &'g Clue,
    /// By cell: its number, if a whole solution is being tested.
    pub known: Option<&'g [Element]>,
    pub residuals: Residuals,
    /// By rank. The clue's own come first and in its order, which keeps the diagram of a line small.
    pub cells: Vec<Element>,
    ranks: Vec<Rank>,
    variables: Vec<Value>,
    work: Work,
}

fn sure(values: impl Iterator<Item = Value>) -> Value {
    Value::List(values.map(|value| (TRUE, value)).collect())
}

impl<'g> Grounder<'g> {
    pub fn new(layout: &'g Layout, clues: &'g [Clue], clue: usize) -> Self {
        let (geometry, clue) = (&layout.geometry, &clues[clue]);
        let (mut cells, mut ranks) = (Vec::new(), vec![Rank::MAX; geometry.cells() as usize]);
        for cell in clue.named().chain(0..geometry.cells()) {
            if ranks[cell as usize] == Rank::MAX {
                ranks[cell as usize] = cells.len() as Rank;
                cells.push(cell);
            }
        }
        let (squares, residuals) = (geometry.squares(), Residuals::new(geometry.numbers()));
        let (known, variables, work) = Default::default();
        Grounder { layout, squares, clues, clue, known, residuals, cells, ranks, variables, work }
    }

    /// Its meaning, and what is drawn for it.
    pub fn clue(
        &mut self,
        declared: &ClueType,
        work: &mut Work,
    ) -> Grounded<(Residual, Vec<Figure>)> {
        self.work = *work;
        self.variables =
            (0..self.clue.data.len()).map(|at| self.parameter(self.clue, at)).collect();
        for definition in &declared.definitions {
            let value = self.value(definition)?;
            self.variables.push(value);
        }
        let meaning = self.integer(&declared.meaning)?;
        let figures = declared.drawings.iter().map(|drawing| self.figure(declared, drawing));
        let figures = figures.collect::<Grounded<_>>()?;
        *work = self.work;
        Ok((meaning, figures))
    }

    fn figure(&mut self, declared: &ClueType, drawing: &Drawing) -> Grounded<Figure> {
        let items = self.items(&Expression::List(drawing.cells.clone()))?;
        let cell = |(condition, item): &(Residual, Value)| match item {
            Value::Cell(cell, _) if *condition == TRUE => Ok(*cell),
            _ => Err("what its type draws depends on the solution".to_owned()),
        };
        let mut text = drawing.text.clone();
        for ((name, _), (_, integers)) in declared.parameters.iter().zip(&self.clue.data) {
            let integers = Vec::from_iter(integers.iter().map(i64::to_string)).join(" ");
            text = text.replace(&format!("{{{}}}", name.text), &integers);
        }
        let cells = items.iter().map(cell).collect::<Grounded<_>>()?;
        Ok(Figure { motif: drawing.motif, cells, colour: drawing.colour, text })
    }

    fn parameter(&mut self, clue: &Clue, position: usize) -> Value {
        let (datum, data) = &clue.data[position];
        let mut values = (1..).zip(data).map(|(position, &own)| match datum.is_of_cells() {
            true => Value::Cell(own as Element, position),
            false => Value::Integer(self.residuals.constant(own)),
        });
        match datum {
            Datum::Cell | Datum::Integer => values.next().expect("it has one"),
            _ => sure(values),
        }
    }

    /// A cell gives its number.
    fn number_of(&mut self, value: &Value) -> Residual {
        match (value, self.known) {
            (Value::Integer(residual), _) => *residual,
            (Value::Cell(cell, _), Some(known)) => {
                self.residuals.constant(i64::from(known[*cell as usize]) + 1)
            }
            (Value::Cell(cell, _), None) => self.residuals.number(self.ranks[*cell as usize]),
            _ => unreachable!("the checker wants an integer here"),
        }
    }

    fn integer(&mut self, expression: &Expression) -> Grounded<Residual> {
        let value = self.value(expression)?;
        Ok(self.number_of(&value))
    }

    fn both(&mut self, [a, b]: &[Expression; 2]) -> Grounded<[Residual; 2]> {
        Ok([self.integer(a)?, self.integer(b)?])
    }

    /// What is no list is its own only item.
    fn items(&mut self, expression: &Expression) -> Grounded<Items> {
        Ok(match self.value(expression)? {
            Value::List(items) => items,
            only => [(TRUE, only)].into(),
        })
    }

    /// Of a cell or a clue: which it is. Of a cell, also its position.
    fn thing(&mut self, expression: &Expression) -> Grounded<(usize, usize)> {
        match self.value(expression)? {
            Value::Cell(cell, position) => Ok((cell as usize, position)),
            Value::Clue(clue) => Ok((clue, 0)),
            _ => unreachable!("the checker wants a cell or a clue here"),
        }
    }

    fn value(&mut self, expression: &Expression) -> Grounded<Value> {
        self.work.spend(1)?;
        let (geometry, clues) = (&self.layout.geometry, self.clues);
        let constant = match expression {
            Expression::Integer(value) => *value,
            Expression::Dimension(dimension) => match (dimension, geometry.shape) {
                (Dimension::Side, _) => geometry.numbers().into(),
                (Dimension::BlockHeight, Some(shape)) => shape.block_height.into(),
                (Dimension::BlockWidth, Some(shape)) => shape.block_width.into(),
                (_, None) => return Err("this board has no blocks".to_owned()),
            },
            Expression::Variable(position) => return Ok(self.variables[*position].clone()),
            Expression::Coordinate(cell, Coordinate::Number) => {
                return self.integer(cell).map(Value::Integer);
            }
            Expression::Coordinate(cell, coordinate) => {
                let (cell, _) = self.thing(cell)?;
                1 + i64::from(match coordinate {
                    Coordinate::Row => self.squares[cell].0,
                    Coordinate::Column => self.squares[cell].1,
                    Coordinate::Block => {
                        *self.layout.blocks.get(cell).ok_or("this board has no blocks")?
                    }
                    _ => cell as Element,
                })
            }
            Expression::Position(cell) => self.thing(cell)?.1 as i64,
            Expression::Same(pair) => (self.thing(&pair[0])?.0 == self.thing(&pair[1])?.0).into(),
            Expression::Parameter(clue, position) => {
                let (clue, _) = self.thing(clue)?;
                return Ok(self.parameter(&clues[clue], *position));
            }
            Expression::CellsOf(clue) => {
                let mut cells: Vec<Element> = clues[self.thing(clue)?.0].named().collect();
                cells.sort_unstable();
                cells.dedup();
                return Ok(sure(cells.into_iter().map(|cell| Value::Cell(cell, 0))));
            }
            Expression::First(line) => return Ok(self.items(line)?[0].1.clone()),
            Expression::Last(line) => {
                return self.items(line).map(|own| own[own.len() - 1].1.clone());
            }
            Expression::AllCells => {
                return Ok(sure((0..geometry.cells()).map(|own| Value::Cell(own, 0))));
            }
            Expression::AllNumbers => {
                let numbers =
                    (1..=geometry.numbers()).map(|own| self.residuals.constant(own.into()));
                return Ok(sure(numbers.map(Value::Integer)));
            }
            Expression::AllClues(id) => {
                return Ok(sure(
                    (0..clues.len()).filter(|&at| clues[at].of == *id).map(Value::Clue),
                ));
            }
            Expression::List(parts) => {
                let lists =
                    parts.iter().map(|part| self.items(part)).collect::<Grounded<Vec<_>>>()?;
                return Ok(Value::List(lists.concat().into()));
            }
            Expression::Each { ranges, condition, value } => {
                let mut items = Vec::new();
                self.each(ranges, TRUE, [condition, value], &mut items)?;
                return Ok(Value::List(items.into()));
            }
            _ => return self.calculation(expression).map(Value::Integer),
        };
        Ok(Value::Integer(self.residuals.constant(constant)))
    }

    /// `so_far` is the condition under which the variables have their values.
    fn each(
        &mut self,
        ranges: &[Expression],
        so_far: Residual,
        [condition, value]: [&Expression; 2],
        items: &mut Vec<(Residual, Value)>,
    ) -> Grounded<()> {
        let Some((range, rest)) = ranges.split_first() else {
            let holds = self.integer(condition)?;
            if holds != FALSE {
                items.push((self.both_hold(so_far, holds), self.value(value)?));
            }
            return Ok(());
        };
        for (is_there, item) in self.items(range)?.iter() {
            self.variables.push(item.clone());
            let so_far = self.both_hold(so_far, *is_there);
            self.each(rest, so_far, [condition, value], items)?;
            self.variables.pop();
        }
        Ok(())
    }

    fn both_hold(&mut self, a: Residual, b: Residual) -> Residual {
        if a == TRUE { b } else { self.residuals.all(&[a, b]) }
    }

    fn calculation(&mut self, expression: &Expression) -> Grounded<Residual> {
        Ok(match expression {
            Expression::Fold(fold, list) => {
                let items = self.items(list)?;
                let pairs = if *fold == Fold::Distinct { items.len() } else { 1 };
                self.work.spend(items.len() * pairs)?;
                self.fold(*fold, &items)
            }
            Expression::Operation(operator, pair) => {
                let [a, b] = self.both(pair)?;
                match operator {
                    Operator::Plus => self.residuals.sum(0, &[(a, 1), (b, 1)]),
                    Operator::Minus => self.residuals.sum(0, &[(a, 1), (b, -1)]),
                    Operator::Times => self.residuals.apply(Function::Times, [a, b]),
                    Operator::Quotient => self.residuals.apply(Function::Quotient, [a, b]),
                    Operator::Remainder => self.residuals.apply(Function::Remainder, [a, b]),
                    Operator::Max => self.residuals.max(&[a, b]),
                }
            }
            Expression::Abs(inner) => {
                let inner = self.integer(inner)?;
                let opposite = self.residuals.sum(0, &[(inner, -1)]);
                self.residuals.max(&[inner, opposite])
            }
            Expression::Power(pair) => {
                let pair = self.both(pair)?;
                self.residuals.apply(Function::Power, pair)
            }
            Expression::Compare(comparison, pair) => {
                let [a, b] = self.both(pair)?;
                self.residuals.compare(*comparison, a, b)
            }
            Expression::Not(inner) => {
                let inner = self.integer(inner)?;
                self.residuals.not(inner)
            }
            Expression::And(parts) => {
                let mut all = Vec::new();
                for part in parts {
                    match self.integer(part)? {
                        FALSE => return Ok(FALSE),
                        own => all.push(own),
                    }
                }
                self.residuals.all(&all)
            }
            _ => unreachable!("`value` handles the rest"),
        })
    }

    /// The least and the greatest of no items are 0.
    fn fold(&mut self, fold: Fold, items: &[(Residual, Value)]) -> Residual {
        if fold == Fold::Count {
            return self.residuals.sum(0, &Vec::from_iter(items.iter().map(|item| (item.0, 1))));
        }
        let items: Vec<_> = items.iter().map(|(own, item)| (*own, self.number_of(item))).collect();
        let all = &mut self.residuals;
        // Each item if it is in the list, and else a value that makes no difference.
        let mut or_else = |sign: i64, neutral: i64| -> Vec<Residual> {
            let each = |&(is_there, item): &(Residual, Residual)| {
                let above = all.sum(-neutral, &[(item, sign)]);
                let above = all.apply(Function::Times, [is_there, above]);
                all.sum(neutral, &[(above, 1)])
            };
            items.iter().map(each).collect()
        };
        match fold {
            Fold::Sum | Fold::Count => {
                let terms = Vec::from_iter(or_else(1, 0).into_iter().map(|term| (term, 1)));
                all.sum(0, &terms)
            }
            Fold::Product => or_else(1, 1)
                .into_iter()
                .fold(TRUE, |own, next| all.apply(Function::Times, [own, next])),
            Fold::Min | Fold::Max if items.is_empty() => FALSE,
            Fold::Min | Fold::Max => {
                let sign = if fold == Fold::Max { 1 } else { -1 };
                let signed = or_else(sign, -(1 << 40));
                let absences = Vec::from_iter(items.iter().map(|item| all.not(item.0)));
                let (greatest, is_empty) = (all.max(&signed), all.all(&absences));
                let factors = [all.sum(0, &[(greatest, sign)]), all.not(is_empty)];
                all.apply(Function::Times, factors)
            }
            Fold::All | Fold::Distinct => {
                let mut faults = Vec::new();
                for (position, &(is_there, item)) in items.iter().enumerate() {
                    if fold == Fold::All {
                        faults.push([is_there, all.not(item), TRUE]);
                        continue;
                    }
                    for &(has_other, other) in &items[..position] {
                        faults.push([
                            is_there,
                            has_other,
                            all.compare(Comparison::Equal, other, item),
                        ]);
                    }
                }
                let avoided = |fault: &[Residual; 3]| {
                    let occurs = all.all(fault);
                    all.not(occurs)
                };
                let avoided = Vec::from_iter(faults.iter().map(avoided));
                all.all(&avoided)
            }
        }
    }
}
