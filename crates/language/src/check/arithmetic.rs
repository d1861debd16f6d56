//! Checks arithmetic on coordinates, which only the lines of a kind may do.

use super::body::Body;
use super::names::unknown;
use super::terms::Typed;
use crate::board::Sort;
use crate::logic::*;
use crate::syntax::ast::{Call, Expr, ExprKind, Name};
use crate::syntax::{Code, Diagnostic, Span};

const COORDINATES: [(&str, Coordinate); 5] = [
    ("number", Coordinate::Number),
    ("cell", Coordinate::Cell),
    ("row", Coordinate::Row),
    ("column", Coordinate::Column),
    ("block", Coordinate::Block),
];

const DIMENSIONS: [(&str, Dimension); 3] = [
    ("side", Dimension::Side),
    ("height", Dimension::BlockHeight),
    ("width", Dimension::BlockWidth),
];

pub fn coordinate_named(name: &str) -> Option<Coordinate> {
    COORDINATES.iter().find(|(own, _)| *own == name).map(|(_, coordinate)| *coordinate)
}

pub fn dimension_named(name: &str) -> Option<Dimension> {
    DIMENSIONS.iter().find(|(own, _)| *own == name).map(|(_, dimension)| *dimension)
}

/// Whether it is written as a number, rather than as a condition.
pub fn is_number(kind: &PuzzleKind, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Call(call) => is_abs(kind, call),
        ExprKind::Name(_)
        | ExprKind::Numeral(_)
        | ExprKind::Field(..)
        | ExprKind::Arithmetic(..) => true,
        _ => false,
    }
}

/// A kind may have a relation of that name.
fn is_abs(kind: &PuzzleKind, call: &Call) -> bool {
    call.name.text == "abs"
        && call.indices.is_empty()
        && call.arguments.len() == 1
        && kind.relation_named("abs").is_none()
}

impl Body<'_> {
    pub fn number(&mut self, kind: &PuzzleKind, expr: &Expr) -> Option<Count> {
        match &expr.kind {
            ExprKind::Numeral(value) => Some(Count::Literal(*value)),
            ExprKind::Arithmetic(first, rest) => {
                let mut total = self.number(kind, first)?;
                for (operator, operand) in rest {
                    let operand = self.number(kind, operand)?;
                    total = Count::Operation(*operator, Box::new(total), Box::new(operand));
                }
                Some(total)
            }
            ExprKind::Call(call) if is_abs(kind, call) => {
                Some(Count::Abs(Box::new(self.number(kind, &call.arguments[0])?)))
            }
            ExprKind::Name(name) => match dimension_named(name) {
                Some(Dimension::Side) => Some(Count::Dimension(Dimension::Side)),
                Some(dimension) if kind.has_grid => Some(Count::Dimension(dimension)),
                Some(_) => self.fail(absent(name, self.span_to_report(expr))),
                None => {
                    let field = Name { text: name.clone(), span: expr.span };
                    self.coordinate(kind, None, &field, self.span_to_report(expr))
                }
            },
            ExprKind::Field(owner, field) => self.coordinate(kind, Some(owner), field, expr.span),
            _ => {
                self.try_formula(expr)?;
                let message = "expected a number, but this is a condition";
                let diagnostic = Diagnostic::new(Code::SortMismatch, expr.span, message);
                self.fail(diagnostic.help("a slot's condition goes after `where`"))
            }
        }
    }

    /// A mistake in a number that ends in a plain name is underlined up to the next token.
    pub fn span_to_report(&self, number: &Expr) -> Span {
        let last = match &number.kind {
            ExprKind::Arithmetic(_, rest) if let Some((_, last)) = rest.last() => last,
            _ => number,
        };
        if !matches!(last.kind, ExprKind::Name(_)) {
            return number.span;
        }
        let text = self.checker.program.sources.text(number.span.file);
        Span { end: text.len() - text[number.span.end..].trim_start().len(), ..number.span }
    }

    /// `x.row`, or plain `row` in a line that is about one label or cell.
    fn coordinate(
        &mut self,
        kind: &PuzzleKind,
        owner: Option<&Expr>,
        field: &Name,
        span: Span,
    ) -> Option<Count> {
        let Some(coordinate) = coordinate_named(&field.text) else {
            let known = COORDINATES.map(|(name, _)| name).into_iter();
            let known = known.chain(DIMENSIONS.map(|(name, _)| name));
            return self.fail(unknown("coordinate", field, known));
        };
        let subject = match (owner, self.names.first()) {
            (Some(owner), _) => self.subject(owner)?,
            (None, None) => self.variable(VarId(0), span)?,
            (None, Some((first, _))) => {
                let (message, name) = (format!("whose `{}`?", field.text), &field.text);
                let help = format!("write `{}.{name}`", first.text);
                return self.fail(Diagnostic::new(Code::UnknownName, span, message).help(help));
            }
        };
        let is_declared = match coordinate {
            Coordinate::Number | Coordinate::Cell => true,
            Coordinate::Row | Coordinate::Column => kind.has_grid,
            Coordinate::Block => kind.blocks.is_some(),
        };
        let found = match subject {
            Typed::Term(_, Sort::Cell) if coordinate == Coordinate::Cell => Some(subject),
            Typed::Term(term, sort) if is_declared => self.field_of_element(term, sort, field),
            _ => None,
        };
        match found {
            Some(Typed::Term(term, _)) => Some(Count::Coordinate(term)),
            _ => self.fail(absent(&field.text, span)),
        }
    }
}

fn absent(name: &str, span: Span) -> Diagnostic {
    let help =
        "declare a sort before its first use; a block or a relation cannot depend on numbers";
    Diagnostic::new(Code::SortMismatch, span, format!("there is no `{name}` here")).help(help)
}
