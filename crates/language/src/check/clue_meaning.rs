//! Checks the formula that says what a clue means. It stops at the first mistake.

use super::arithmetic::{coordinate_named, dimension_named};
use super::kinds::{Checked, mistake};
use super::names::{ModuleId, duplicate, unknown};
use super::{Checker, Referent};
use crate::board::Datum;
use crate::logic::{ClueTypeId, Comparison, Coordinate, Expression, Fold, Operator, Quantifier};
use crate::syntax::ast::{self, Call, Connective, CountKind, Domain, Expr, ExprKind, Name};
use crate::syntax::{Code, Span};

const FOLDS: [(&str, Fold); 6] = [
    ("sum", Fold::Sum),
    ("product", Fold::Product),
    ("min", Fold::Min),
    ("max", Fold::Max),
    ("count", Fold::Count),
    ("distinct", Fold::Distinct),
];
const OTHER_CALLS: [&str; 4] = ["abs", "power", "next", "adjacent"];

/// What an expression gives.
#[derive(Clone, Copy, PartialEq)]
pub enum Ty {
    One(Item),
    Many(Item),
    /// The cells of a whole line, which has two ends.
    Line,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    Integer,
    Condition,
    Cell {
        is_on_line: bool,
    },
    Clue(ClueTypeId),
    /// Values for several variables, which can only be counted.
    Combination,
}

const INTEGER: Ty = Ty::One(Item::Integer);
const CONDITION: Ty = Ty::One(Item::Condition);
const ANY_CELL: Item = Item::Cell { is_on_line: false };
const LINE_CELL: Item = Item::Cell { is_on_line: true };

type Inferred = Checked<(Expression, Ty)>;

impl Ty {
    pub fn of(datum: Datum) -> Ty {
        match datum {
            Datum::Cell => Ty::One(ANY_CELL),
            Datum::Line => Ty::Line,
            Datum::Cells => Ty::Many(ANY_CELL),
            Datum::Integer => INTEGER,
            Datum::Integers => Ty::Many(Item::Integer),
        }
    }

    fn item(self) -> Item {
        match self {
            Ty::One(item) | Ty::Many(item) => item,
            Ty::Line => LINE_CELL,
        }
    }

    fn has_cells(self) -> bool {
        matches!(self.item(), Item::Cell { .. })
    }

    fn in_words(self) -> &'static str {
        match self {
            Ty::One(Item::Integer) => "an integer",
            Ty::One(Item::Condition) => "a condition",
            Ty::One(Item::Cell { .. }) => "a cell",
            Ty::One(_) => "a clue",
            Ty::Line => "a line",
            Ty::Many(Item::Cell { .. }) => "a set of cells",
            Ty::Many(Item::Integer) => "a list of integers",
            Ty::Many(_) => "a set",
        }
    }
}

pub struct MeaningChecker<'c> {
    checker: &'c Checker,
    scope: &'c [ModuleId],
    variables: Vec<(Name, Ty)>,
}

fn abs(value: Expression) -> Expression {
    Expression::Abs(Box::new(value))
}

impl<'c> MeaningChecker<'c> {
    pub fn new(checker: &'c Checker, scope: &'c [ModuleId]) -> Self {
        MeaningChecker { checker, scope, variables: Vec::new() }
    }

    pub fn declare(&mut self, name: &Name, ty: Ty) -> Checked<()> {
        if let Some((first, _)) = self.variables.iter().find(|(own, _)| own.text == name.text) {
            return Err(Box::new(duplicate(name, first.span)));
        }
        self.variables.push((name.clone(), ty));
        self.name(name).map(drop)
    }

    fn mismatch<T>(&self, span: Span, wanted: &str, found: Ty) -> Checked<T> {
        let text = self.checker.program.sources.slice(span);
        let help = match (wanted, found) {
            ("an integer", Ty::One(Item::Cell { .. })) => format!("its number is `{text}.number`"),
            ("an integer", _) if found.has_cells() => {
                format!("write `sum({text})` or `count({text})`")
            }
            ("a condition", INTEGER) => "compare it with something".to_owned(),
            ("a cell of a line", _) => {
                "only a variable that ranges over a `line of Cell` has a position".to_owned()
            }
            _ => format!("put {wanted} here"),
        };
        let message = format!("expected {wanted}, but `{text}` is {}", found.in_words());
        mistake(Code::SortMismatch, span, &message, &help)
    }

    fn expect(&mut self, expr: &Expr, wanted: &str, fits: impl Fn(Ty) -> bool) -> Inferred {
        let (expression, ty) = self.infer(expr)?;
        if fits(ty) { Ok((expression, ty)) } else { self.mismatch(expr.span, wanted, ty) }
    }

    pub fn condition(&mut self, expr: &Expr) -> Checked<Expression> {
        Ok(self.expect(expr, "a condition", |ty| ty == CONDITION)?.0)
    }

    fn integer(&mut self, expr: &Expr) -> Checked<Expression> {
        Ok(self.expect(expr, "an integer", |ty| ty == INTEGER)?.0)
    }

    /// One cell, or several.
    pub fn cells(&mut self, expr: &Expr) -> Checked<Expression> {
        Ok(self.expect(expr, "cells", Ty::has_cells)?.0)
    }

    /// A clue gives the cells that it names.
    fn range(&mut self, expr: &Expr) -> Checked<(Expression, Item)> {
        match self.infer(expr)? {
            (clue, Ty::One(Item::Clue(_))) => Ok((Expression::CellsOf(Box::new(clue)), ANY_CELL)),
            (_, ty @ (Ty::One(_) | Ty::Many(Item::Combination))) => {
                self.mismatch(expr.span, "a set, a line or a list", ty)
            }
            (list, ty) => Ok((list, ty.item())),
        }
    }

    pub fn infer(&mut self, expr: &Expr) -> Inferred {
        let condition = match &expr.kind {
            ExprKind::Name(text) => {
                return self.name(&Name { text: text.clone(), span: expr.span });
            }
            ExprKind::Numeral(value) => return Ok((self.numeral(*value, expr.span)?, INTEGER)),
            ExprKind::Field(owner, field) => return self.field(owner, field),
            ExprKind::Call(call) => return self.call(call, expr.span),
            ExprKind::List(items) => {
                let (first, ty) = self.expect(&items[0], "a cell or an integer", |ty| {
                    matches!(ty, Ty::One(Item::Integer | Item::Cell { .. }))
                })?;
                let mut all = vec![first];
                for item in &items[1..] {
                    all.push(if ty == INTEGER { self.integer(item)? } else { self.cells(item)? });
                }
                return Ok((
                    Expression::List(all),
                    Ty::Many(if ty == INTEGER { ty.item() } else { ANY_CELL }),
                ));
            }
            ExprKind::Comprehension(binders, condition) => {
                let first = self.variables.len();
                return self.over(binders, |own, ranges| {
                    let item = if ranges.len() == 1 {
                        own.variables[first].1.item()
                    } else {
                        Item::Combination
                    };
                    let each = Expression::each(
                        ranges,
                        own.condition(condition)?,
                        Expression::Variable(first),
                    );
                    Ok((each, Ty::Many(item)))
                });
            }
            ExprKind::Total(binders, term) => {
                return self.over(binders, |own, ranges| {
                    let each = Expression::each(ranges, Expression::TRUE, own.integer(term)?);
                    Ok((each.folded(Fold::Sum), INTEGER))
                });
            }
            ExprKind::Arithmetic(first, rest) => {
                let mut total = self.integer(first)?;
                for (operator, operand) in rest {
                    total = Expression::operation(*operator, total, self.integer(operand)?);
                }
                return Ok((total, INTEGER));
            }
            ExprKind::Quantified(quantified) if quantified.indices.is_empty() => {
                return self.quantified(quantified);
            }
            ExprKind::Compare(comparison, left, right) => {
                self.comparison(*comparison, left, right)?
            }
            ExprKind::In { is_negated, member, holder } => {
                let is_in = self.membership(member, holder)?;
                if *is_negated { is_in.negated() } else { is_in }
            }
            ExprKind::Not(inner) => self.condition(inner)?.negated(),
            ExprKind::Connective(connective, _, parts) => {
                let mut parts =
                    parts.iter().map(|part| self.condition(part)).collect::<Checked<Vec<_>>>()?;
                match connective {
                    Connective::And => Expression::And(parts),
                    Connective::Or => Expression::or(parts),
                    Connective::Implies => {
                        Expression::or([parts.remove(0).negated(), parts.remove(0)])
                    }
                    Connective::Iff => {
                        Expression::compare(Comparison::Equal, parts.remove(0), parts.remove(0))
                    }
                }
            }
            _ => {
                let help = "a clue speaks of the numbers in its cells, as in `a.number < b.number`";
                return mistake(
                    Code::BadClue,
                    expr.span,
                    "this belongs in a rule, not in a clue",
                    help,
                );
            }
        };
        Ok((condition, CONDITION))
    }

    fn numeral(&self, value: i64, span: Span) -> Checked<Expression> {
        if value >= i32::MAX.into() {
            let message = format!("a numeral must be less than {}", i32::MAX);
            return mistake(Code::Overflow, span, &message, "write it as a product");
        }
        Ok(Expression::Integer(value))
    }

    fn name(&self, name: &Name) -> Inferred {
        if let Some(at) = self.variables.iter().position(|(own, _)| own.text == name.text) {
            let (declared, ty) = &self.variables[at];
            let sort = || ty.in_words().split_once(' ').map_or("", |own| own.1).to_owned();
            self.checker.mention(name.span, declared.span, || Referent::Variable(sort()));
            return Ok((Expression::Variable(at), *ty));
        }
        match (&*name.text, dimension_named(&name.text)) {
            (_, Some(dimension)) => Ok((Expression::Dimension(dimension), INTEGER)),
            ("true" | "false", _) => {
                Ok((Expression::Integer((name.text == "true").into()), CONDITION))
            }
            ("Cell", _) => Ok((Expression::AllCells, Ty::Many(ANY_CELL))),
            _ => {
                let known = self.variables.iter().map(|(own, _)| &*own.text);
                let mut diagnostic = unknown("variable", name, known.chain(["side"]));
                if name.text.contains('-') {
                    diagnostic = diagnostic
                        .help("a name may hold hyphens, so subtraction needs spaces: `k - 1`");
                }
                Err(Box::new(diagnostic))
            }
        }
    }

    fn field(&mut self, owner: &Expr, field: &Name) -> Inferred {
        let (inner, ty) = self.infer(owner)?;
        let inner = Box::new(inner);
        let known = match (ty, &*field.text) {
            (Ty::Line, "first") => return Ok((Expression::First(inner), Ty::One(LINE_CELL))),
            (Ty::Line, "last") => return Ok((Expression::Last(inner), Ty::One(LINE_CELL))),
            (Ty::Line, _) => vec!["first", "last"],
            (Ty::One(LINE_CELL), "position") => return Ok((Expression::Position(inner), INTEGER)),
            (Ty::One(ANY_CELL), "position") => {
                return self.mismatch(owner.span, "a cell of a line", ty);
            }
            (Ty::One(Item::Cell { .. }), name) => match coordinate_named(name) {
                Some(coordinate) => {
                    return Ok((Expression::Coordinate(inner, coordinate), INTEGER));
                }
                None => vec!["number", "row", "column", "block", "position"],
            },
            (Ty::One(Item::Clue(id)), name) => {
                let parameters = &self.checker.program[id].parameters;
                match parameters.iter().position(|(own, _)| own.text == name) {
                    Some(at) => {
                        return Ok((Expression::Parameter(inner, at), Ty::of(parameters[at].1)));
                    }
                    None => parameters.iter().map(|(own, _)| &*own.text).collect(),
                }
            }
            _ => return self.mismatch(owner.span, "a cell, a line or a clue", ty),
        };
        let message = format!("{} has no field `{}`", ty.in_words(), field.text);
        mistake(
            Code::UnknownName,
            field.span,
            &message,
            &format!("it has `{}`", known.join("`, `")),
        )
    }

    /// Declares variables for as long as `inside` runs, which gets their ranges.
    fn over(
        &mut self,
        binders: &[ast::Binder],
        inside: impl FnOnce(&mut Self, Vec<Expression>) -> Inferred,
    ) -> Inferred {
        let (outer, mut ranges) = (self.variables.len(), Vec::new());
        for ast::Binder { names, domain } in binders {
            for name in names {
                let (range, item) = match domain {
                    Domain::In(list) => self.range(list)?,
                    Domain::Sort(sort) => self.sort(sort)?,
                    Domain::Subsets(size, _) => {
                        let help = "write a set as `{a in cells | …}`";
                        return mistake(
                            Code::BadClue,
                            size.span,
                            "a clue has no variables for sets",
                            help,
                        );
                    }
                };
                self.declare(name, Ty::One(item))?;
                ranges.push(range);
            }
        }
        let result = inside(self, ranges);
        self.variables.truncate(outer);
        result
    }

    fn sort(&self, name: &Name) -> Checked<(Expression, Item)> {
        match (&*name.text, self.checker.find_clue_type(self.scope, name)) {
            ("Cell", _) => Ok((Expression::AllCells, ANY_CELL)),
            ("Number", _) => Ok((Expression::AllNumbers, Item::Integer)),
            (_, Some(id)) => Ok((Expression::AllClues(id), Item::Clue(id))),
            _ => {
                let help = "in a clue, a variable ranges over `Cell`, `Number`, a type of clue, or with `in` over a parameter";
                Err(Box::new(unknown("sort", name, []).help(help)))
            }
        }
    }

    fn quantified(&mut self, quantified: &ast::Quantified) -> Inferred {
        let (comparison, bound) = match &quantified.quantifier {
            Quantifier::Exactly(count) => (Comparison::Equal, self.count(count)?),
            Quantifier::AtLeast(count) => (Comparison::AtLeast, self.count(count)?),
            Quantifier::AtMost(count) => (Comparison::AtMost, self.count(count)?),
            Quantifier::ForAll | Quantifier::Exists => (Comparison::Equal, Expression::TRUE),
        };
        self.over(&quantified.binders, |own, ranges| {
            let body = own.condition(&quantified.body)?;
            let each = |value| Expression::each(ranges, Expression::TRUE, value);
            let whole = match quantified.quantifier {
                Quantifier::ForAll => each(body).folded(Fold::All),
                Quantifier::Exists => each(body.negated()).folded(Fold::All).negated(),
                _ => Expression::compare(comparison, each(body).folded(Fold::Sum), bound),
            };
            Ok((whole, CONDITION))
        })
    }

    fn count(&mut self, count: &ast::Count) -> Checked<Expression> {
        match &count.kind {
            CountKind::Numeral(value) => self.numeral(*value, count.span),
            CountKind::Name(name) => {
                self.integer(&Expr { kind: ExprKind::Name(name.clone()), span: count.span })
            }
            CountKind::Operation(operator, a, b) => {
                Ok(Expression::operation(*operator, self.count(a)?, self.count(b)?))
            }
        }
    }

    fn comparison(
        &mut self,
        comparison: Comparison,
        left: &Expr,
        right: &Expr,
    ) -> Checked<Expression> {
        let ((a, first), (b, second)) = (self.infer(left)?, self.infer(right)?);
        let are_things = matches!(
            (first, second),
            (Ty::One(Item::Cell { .. }), Ty::One(Item::Cell { .. }))
                | (Ty::One(Item::Clue(_)), Ty::One(Item::Clue(_)))
        );
        match comparison {
            Comparison::Equal if are_things => Ok(Expression::Same(Box::new([a, b]))),
            Comparison::NotEqual if are_things => Ok(Expression::Same(Box::new([a, b])).negated()),
            _ if first != INTEGER => self.mismatch(left.span, "an integer", first),
            _ if second != INTEGER => self.mismatch(right.span, "an integer", second),
            _ => Ok(Expression::compare(comparison, a, b)),
        }
    }

    fn membership(&mut self, member: &Expr, holder: &Expr) -> Checked<Expression> {
        let ((list, item), other) =
            (self.range(holder)?, Expression::Variable(self.variables.len()));
        // The list's own variable is in scope when the member is worked out.
        self.variables.push((Name { text: String::new(), span: holder.span }, Ty::One(item)));
        let is_it = match item {
            Item::Integer => Expression::compare(Comparison::Equal, self.integer(member)?, other),
            _ => {
                let fits = |ty: Ty| {
                    ty == Ty::One(item)
                        || matches!((ty, item), (Ty::One(Item::Cell { .. }), Item::Cell { .. }))
                };
                Expression::Same(Box::new([
                    self.expect(member, Ty::One(item).in_words(), fits)?.0,
                    other,
                ]))
            }
        };
        self.variables.pop();
        Ok(Expression::each(vec![list], Expression::TRUE, is_it.negated())
            .folded(Fold::All)
            .negated())
    }

    fn call(&mut self, call: &Call, span: Span) -> Inferred {
        let name = &*call.name.text;
        let fold = FOLDS.iter().find(|(own, _)| *own == name).map(|own| own.1);
        let minus = |a, b| Expression::operation(Operator::Minus, a, b);
        let is_one = |value| {
            (Expression::compare(Comparison::Equal, value, Expression::Integer(1)), CONDITION)
        };
        Ok(match (fold, name, &call.arguments[..]) {
            (Some(Fold::Count), _, [list]) if call.indices.is_empty() => {
                let list =
                    self.expect(list, "a set, a line or a list", |ty| !matches!(ty, Ty::One(_)))?.0;
                (list.folded(Fold::Count), INTEGER)
            }
            (Some(fold), _, [_, ..]) if fold != Fold::Count && call.indices.is_empty() => {
                let has_numbers = |ty: Ty| ty.has_cells() || ty.item() == Item::Integer;
                let items = call
                    .arguments
                    .iter()
                    .map(|own| Ok(self.expect(own, "cells or integers", has_numbers)?.0));
                let whole = Expression::List(items.collect::<Checked<_>>()?).folded(fold);
                (whole, if fold == Fold::Distinct { CONDITION } else { INTEGER })
            }
            (_, "abs", [inner]) => (abs(self.integer(inner)?), INTEGER),
            (_, "power", [a, b]) => {
                (Expression::Power(Box::new([self.integer(a)?, self.integer(b)?])), INTEGER)
            }
            (_, "next", [a, b]) => {
                let mut position = |cell| {
                    let (cell, _) =
                        self.expect(cell, "a cell of a line", |ty| ty == Ty::One(LINE_CELL))?;
                    Checked::Ok(Expression::Position(Box::new(cell)))
                };
                let first = position(a)?;
                is_one(minus(position(b)?, first))
            }
            (_, "adjacent", [a, b]) => {
                let mut cell =
                    |own| self.expect(own, "a cell", |ty| matches!(ty, Ty::One(Item::Cell { .. })));
                let cells = [cell(a)?.0, cell(b)?.0];
                let [down, across] = [Coordinate::Row, Coordinate::Column].map(|coordinate| {
                    let [a, b] =
                        cells.clone().map(|own| Expression::Coordinate(Box::new(own), coordinate));
                    abs(minus(a, b))
                });
                is_one(Expression::operation(Operator::Plus, down, across))
            }
            _ if fold.is_some() || OTHER_CALLS.contains(&name) => {
                let help = "write `count(cells)`, `sum(cells)`, `abs(n)`, `power(n, m)`, `next(a, b)` or `adjacent(a, b)`";
                return mistake(
                    Code::WrongArity,
                    span,
                    &format!("`{name}` does not take these arguments"),
                    help,
                );
            }
            _ => {
                let known = [&FOLDS.map(|own| own.0)[..], &OTHER_CALLS].concat().join("`, `");
                let message = format!("a clue cannot call `{name}`");
                let help =
                    format!("the number of a cell is `a.number`, and a clue can call `{known}`");
                return mistake(Code::UnknownName, call.name.span, &message, &help);
            }
        })
    }
}
