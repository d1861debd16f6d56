//! Checks the numbers and the conditions in one line of a kind. They see the line's own cells or
//! labels, and the relations that the kind has declared so far.

use super::Checker;
use super::arithmetic::is_number;
use super::body::{Body, Meaning, Role};
use super::kinds::{Checked, mistake};
use super::names::unknown;
use super::terms::{Typed, apply};
use crate::board::{Function, Sort};
use crate::logic::*;
use crate::syntax::ast::{Call, Expr, ExprKind, Name};
use crate::syntax::{Code, Diagnostic, Span};

/// Of a number or a condition, since it is worked out for each label or each pair of them.
const MAX_SIZE: usize = 500;
const RELATION_HELP: &str = "write it like `near(x, y)`";

impl<'c> Body<'c> {
    /// For a line about one cell or label, which has no name.
    pub fn about_one(checker: &'c Checker, kind: &'c PuzzleKind, sort: Sort) -> Self {
        let mut body = Body { kind: Some(kind), ..Body::new(checker, &[], Role::Definition) };
        body.hidden_variable(&kind.name, Type::Element(sort));
        body
    }

    /// For a line about two. If they have one name, it means the first.
    pub fn about_two(
        checker: &'c Checker,
        kind: &'c PuzzleKind,
        sort: Sort,
        names: &[Name; 2],
    ) -> Self {
        let mut body = Body { kind: Some(kind), ..Body::new(checker, &[], Role::Definition) };
        for name in names {
            let variable = body.hidden_variable(name, Type::Element(sort));
            if body.look_up(&name.text).is_none() {
                body.bind_name(name, Meaning::Variable(variable));
            }
        }
        body
    }

    pub fn whole_number(&mut self, expr: &Expr) -> Checked<Count> {
        self.whole(expr, |body, kind| body.number(kind, expr))
    }

    pub fn whole_condition(&mut self, expr: &Expr) -> Checked<Formula> {
        self.whole(expr, |body, _| body.try_formula(expr))
    }

    /// Gives only the first mistake, since the others tend to repeat it.
    fn whole<T>(
        &mut self,
        expr: &Expr,
        check: impl FnOnce(&mut Self, &PuzzleKind) -> Option<T>,
    ) -> Checked<T> {
        let kind = self.kind.expect("this is a line of a kind");
        if size(kind, expr) > MAX_SIZE {
            let message = "this is too long once its relations are written out";
            return mistake(Code::TooLarge, expr.span, message, "make it simpler");
        }
        let checked = check(self, kind);
        match self.report.first() {
            Some(first) => Err(Box::new(first.clone())),
            None => Ok(checked.expect("a failure comes with a report")),
        }
    }

    /// The only atom of a kind, other than a comparison.
    pub fn call_of_relation(&mut self, kind: &PuzzleKind, expr: &Expr) -> Option<FormulaKind> {
        if is_number(kind, expr) {
            self.number(kind, expr)?;
            let message = "expected a condition, but this is a number";
            let diagnostic =
                Diagnostic::new(Code::SortMismatch, self.span_to_report(expr), message);
            return self.fail(diagnostic.help("compare it with something"));
        }
        if let ExprKind::Call(call) = &expr.kind {
            return self.relation(kind, call, expr.span);
        }
        let message = "this belongs in a rule, not in a kind";
        let help =
            "a kind compares numbers and calls its own relations, with `and`, `or` and `not`";
        self.fail(Diagnostic::new(Code::Syntax, expr.span, message).help(help))
    }

    fn relation(&mut self, kind: &PuzzleKind, call: &Call, span: Span) -> Option<FormulaKind> {
        let Some(id) = kind.relation_named(&call.name.text) else {
            let known = kind.relations.iter().map(|relation| &*relation.predicate.name.text);
            return self.fail(unknown("relation", &call.name, known));
        };
        let ([], [a, b]) = (&call.indices[..], &call.arguments[..]) else {
            let diagnostic = Diagnostic::new(Code::WrongArity, span, "a relation takes two cells");
            return self.fail(diagnostic.help(RELATION_HELP));
        };
        let cells = [self.cell(a)?, self.cell(b)?];
        Some(FormulaKind::Call(id, cells.map(Argument::Element).into()))
    }

    /// A label stands for its cell, with or without `.cell`.
    fn cell(&mut self, expr: &Expr) -> Option<Term> {
        let owner = match &expr.kind {
            ExprKind::Name(_) => expr,
            ExprKind::Field(owner, field) if field.text == "cell" => owner,
            _ => {
                let diagnostic =
                    Diagnostic::new(Code::SortMismatch, expr.span, "a relation takes cells");
                return self.fail(diagnostic.help(RELATION_HELP));
            }
        };
        match self.subject(owner)? {
            Typed::Term(label, Sort::Label) => Some(apply(Function::CellOf, [label])),
            cell => self.fit(cell, Sort::Cell, owner.span),
        }
    }

    /// One of the two that the line names.
    pub fn subject(&mut self, expr: &Expr) -> Option<Typed> {
        if matches!(&expr.kind, ExprKind::Name(name) if self.look_up(name).is_some()) {
            return self.infer(expr);
        }
        let name = Name { text: self.source(expr.span).to_owned(), span: expr.span };
        let help =
            "a `link` or a `relation` names two; elsewhere write plain `row`, `number` and so on";
        self.fail(unknown("variable", &name, []).help(help))
    }
}

/// How many operands and operators it has, with the relations that it calls written out.
pub fn size(kind: &PuzzleKind, expr: &Expr) -> usize {
    let sum = |parts: &[Expr]| parts.iter().map(|part| size(kind, part)).sum::<usize>();
    match &expr.kind {
        ExprKind::Not(inner) => 1 + size(kind, inner),
        ExprKind::Connective(_, _, parts) => parts.len() - 1 + sum(parts),
        ExprKind::Compare(_, left, right) => 1 + size(kind, left) + size(kind, right),
        ExprKind::Arithmetic(first, rest) => {
            let operations = rest.iter().map(|(_, operand)| 1 + size(kind, operand));
            size(kind, first) + operations.sum::<usize>()
        }
        ExprKind::Call(call) => match kind.relation_named(&call.name.text) {
            Some(id) => 1 + kind.relations[id.0].size,
            None => 1 + sum(&call.arguments),
        },
        _ => 1,
    }
}
