//! Checks comprehensions, and the integers that a rule makes from their sizes.

use super::body::{Body, Meaning};
use super::terms::Typed;
use crate::logic::*;
use crate::syntax::ast::{self, Call, Expr, ExprKind, Name};
use crate::syntax::{Code, Diagnostic, Span};
use std::sync::Arc;

/// `let` shares a set or an integer among its uses, so that a few lines could otherwise make a
/// formula of any size.
const MAX_SIZE: usize = 5_000;
const MAX_OPERATIONS: usize = 200;
/// The parser reads every larger numeral as this one.
const TOO_LARGE: i64 = i32::MAX as i64;

fn operations(count: &Count) -> usize {
    match count {
        Count::Operation(_, left, right) => 1 + operations(left) + operations(right),
        _ => 0,
    }
}

impl Body<'_> {
    pub fn comprehension(
        &mut self,
        binders: &[ast::Binder],
        condition: &Expr,
        span: Span,
    ) -> Option<Typed> {
        let declared: usize = binders.iter().map(|binder| binder.names.len()).sum();
        let binders = self.binders(binders);
        self.uses.extend(binders.iter().map(|binder| binder.variable));
        let condition = self.formula(condition);
        if binders.len() < declared {
            return None;
        }
        let ty = self.variables[binders[0].variable.0].ty;
        let comprehension = self.shared(Comprehension::new(binders, condition), span)?;
        Some(match ty {
            Type::Element(sort) if declared == 1 => {
                Typed::Set(Collection::Such(comprehension), sort)
            }
            _ => Typed::Tuples(comprehension),
        })
    }

    pub fn shared(
        &mut self,
        comprehension: Comprehension,
        span: Span,
    ) -> Option<Arc<Comprehension>> {
        if comprehension.size > MAX_SIZE {
            let message = "this set is too large once the sets that it uses are written out";
            let diagnostic = Diagnostic::new(Code::TooLarge, span, message);
            return self.fail(diagnostic.help("use fewer layers of `let`"));
        }
        self.facts.has_comprehension = true;
        Some(Arc::new(comprehension))
    }

    /// `count` is no keyword, so a function of that name comes first.
    pub fn is_count(&self, call: &Call) -> bool {
        call.name.text == "count"
            && self.signature.called_functions().all(|(_, word)| word.name != "count")
    }

    /// Whether it can only be an integer. A numeral may also name a number or a row.
    pub fn is_integer(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Arithmetic(..) | ExprKind::Total(..) => true,
            ExprKind::Call(call) => self.is_count(call) || self.is_amount(call),
            ExprKind::Name(name) => match self.names.iter().rfind(|(own, _)| own.text == *name) {
                Some((_, Meaning::Variable(own))) => self.variables[own.0].ty == Type::Index,
                Some((_, Meaning::Alias(typed, _))) => matches!(typed, Typed::Integer(_)),
                _ => false,
            },
            _ => false,
        }
    }

    pub fn integer(&mut self, expr: &Expr) -> Option<Count> {
        match &expr.kind {
            ExprKind::Numeral(value) if *value >= TOO_LARGE => {
                let message = format!("a numeral must be less than {TOO_LARGE}");
                let diagnostic = Diagnostic::new(Code::Overflow, expr.span, message);
                self.fail(diagnostic.help("no board has so many of anything; write a smaller one"))
            }
            ExprKind::Numeral(value) => Some(Count::Literal(*value)),
            ExprKind::Arithmetic(first, rest) => {
                let mut total = self.integer(first);
                for (operator, operand) in rest {
                    let (operand, span) = (self.integer(operand), first.span.to(operand.span));
                    total =
                        total.zip(operand).and_then(|both| self.operation(*operator, both, span));
                }
                total
            }
            ExprKind::Call(call) if self.is_count(call) => self.size(call, expr.span),
            ExprKind::Call(call) if self.is_amount(call) => self.extreme(call, expr.span),
            ExprKind::Total(binders, term) => {
                self.scoped(|body| body.total(binders, term, expr.span))
            }
            ExprKind::Name(name) if self.is_integer(expr) => {
                self.mention_variable(name, expr.span);
                match self.look_up(name)? {
                    Meaning::Variable(index) => Some(Count::Index(index)),
                    Meaning::Alias(Typed::Integer(count), _) => Some(count),
                    _ => None,
                }
            }
            _ => self.infer(expr).and_then(|typed| self.as_integer(typed, expr.span)),
        }
    }

    pub fn as_integer(&mut self, typed: Typed, span: Span) -> Option<Count> {
        match typed {
            Typed::Numeral(value) => Some(Count::Literal(value)),
            Typed::Integer(count) => Some(count),
            Typed::Term(term, sort) if let Some(order) = self.order_of(sort) => {
                self.amount_of(term, order, span)
            }
            typed => self.fail(self.not_an_integer(&typed, span)),
        }
    }

    /// One side of a comparison, in which a numeral is an integer and no constant.
    pub fn side(&mut self, expr: &Expr) -> Option<Typed> {
        match expr.kind {
            ExprKind::Numeral(_) => self.integer(expr).map(Typed::Integer),
            _ if self.is_integer(expr) => self.integer(expr).map(Typed::Integer),
            _ => self.infer(expr),
        }
    }

    pub fn not_an_integer(&self, typed: &Typed, span: Span) -> Diagnostic {
        let (text, found) = (self.source(span), self.describe(typed));
        let help = match typed {
            Typed::Term(_, sort) if self.member_sort(typed).is_none() || sort.is_coordinate() => {
                "in a rule, sorts have no order and no arithmetic, since it holds for every \
                 number, row and column alike; use `=`, `in`, `linked`, or a set such as `2 of Row`"
                    .to_owned()
            }
            _ => format!("for its size, write `count({text})`"),
        };
        let message = format!("expected an integer, but `{text}` is {found}");
        Diagnostic::new(Code::SortMismatch, span, message).help(help)
    }

    fn operation(
        &mut self,
        operator: Operator,
        (a, b): (Count, Count),
        span: Span,
    ) -> Option<Count> {
        let (code, message, help) = match (operator, &a, &b) {
            (Operator::Quotient | Operator::Remainder, ..) => (
                Code::BadCount,
                "only a `kind` can divide",
                "multiply the other side instead; for an even count, write `exists [h in 0..40] { \
                 count(s) = 2 * h }`",
            ),
            (_, Count::Literal(a), Count::Literal(b)) => match operator.exact(*a, *b) {
                Some(value) => return Some(Count::Literal(value)),
                None => (Code::Overflow, "this does not fit into 64 bits", "use smaller factors"),
            },
            _ if operations(&a) + operations(&b) >= MAX_OPERATIONS => {
                (Code::TooLarge, "this sum is too long", "use fewer layers of `let`")
            }
            _ => return Some(Count::Operation(operator, Box::new(a), Box::new(b))),
        };
        self.fail(Diagnostic::new(code, span, message).help(help))
    }

    /// `count(S)`
    fn size(&mut self, call: &Call, span: Span) -> Option<Count> {
        let ([], [set]) = (&call.indices[..], &call.arguments[..]) else {
            let diagnostic = Diagnostic::new(Code::WrongArity, span, "`count` takes one set");
            return self.fail(diagnostic.help("write it like `count({x in v | candidate(x)})`"));
        };
        let (within, sort) = match self.sort_named_by(set) {
            Some(sort) => (Collection::All(sort), sort),
            None => match self.infer(set)? {
                Typed::Tuples(own) | Typed::Set(Collection::Such(own), _) => {
                    return Some(Count::Size(own));
                }
                typed => self.members_of(typed, set)?,
            },
        };
        self.note_blocks(self.signature[sort].reads_blocks, span);
        let name = Name { text: "member".to_owned(), span };
        let variable = self.hidden_variable(&name, Type::Element(sort));
        let each = vec![Binder { variable, range: Range::Elements(within) }];
        self.shared(Comprehension::new(each, Formula::truth(span)), span).map(Count::Size)
    }
}
