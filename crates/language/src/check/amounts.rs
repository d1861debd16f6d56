//! Checks the arithmetic that a rule about clues may do: on numbers, and on the clues' integers.
//!
//! All of it is shorthand for counting. The number n is the count of the numbers up to n, and a sum
//! counts the pairs of a member and a unit of its amount. So the evaluators and the prover need
//! know nothing more than `<`.

use super::body::Body;
use super::terms::{Typed, apply};
use crate::board::{Function, FunctionSyntax, Mark, Relation, RelationSyntax, Sort};
use crate::logic::*;
use crate::syntax::ast::{self, Call, Expr, Name};
use crate::syntax::{Code, Diagnostic, Span};

fn each(variable: VarId, sort: Sort) -> Vec<Binder> {
    vec![Binder { variable, range: Range::Elements(Collection::All(sort)) }]
}

impl Body<'_> {
    /// Only then do numbers have an order, since a rule for plain Sudoku treats them all alike.
    pub fn has_clue_in_sight(&self) -> bool {
        let is_clue = |sort| self.signature.fits(sort, Sort::Clue);
        (self.variables.iter())
            .any(|own| matches!(own.ty, Type::Element(sort) | Type::Set(sort) if is_clue(sort)))
    }

    pub fn is_amount(&self, call: &Call) -> bool {
        matches!(&*call.name.text, "least" | "greatest") && self.has_clue_in_sight()
    }

    /// `a < b` for a sort, if it has an order here.
    pub fn order_of(&self, sort: Sort) -> Option<Relation> {
        match sort {
            Sort::Number if self.has_clue_in_sight() => Some(Relation::LowerNumber),
            Sort::Integer => Some(Relation::LowerInteger),
            _ => None,
        }
    }

    /// For two terms of one ordered sort.
    pub fn ordered(
        &mut self,
        comparison: Comparison,
        [a, b]: [&Typed; 2],
        span: Span,
    ) -> Option<Formula> {
        let (Typed::Term(a, sort), Typed::Term(b, other)) = (a.clone(), b.clone()) else {
            return None;
        };
        let order = self.order_of(sort).filter(|_| sort == other)?;
        self.note_blocks(true, span);
        let lower = |a, b| FormulaKind::Related(order, a, b).at(span);
        match comparison {
            Comparison::Less => Some(lower(a, b)),
            Comparison::Greater => Some(lower(b, a)),
            Comparison::AtMost => Some(lower(b, a).negated()),
            Comparison::AtLeast => Some(lower(a, b).negated()),
            Comparison::Equal => Some(FormulaKind::Equal(a, b).at(span)),
            Comparison::NotEqual => Some(FormulaKind::Equal(a, b).at(span).negated()),
        }
    }

    fn unit(&mut self, sort: Sort, span: Span) -> VarId {
        self.note_blocks(true, span);
        self.hidden_variable(&Name { text: "unit".to_owned(), span }, Type::Element(sort))
    }

    /// The value of a term of an ordered sort.
    pub fn amount_of(&mut self, term: Term, order: Relation, span: Span) -> Option<Count> {
        let unit = self.unit(order.left(), span);
        // Numbers start from 1, and integers from 0.
        let counts = match order {
            Relation::LowerNumber => {
                FormulaKind::Related(order, term, Term::Variable(unit)).at(span).negated()
            }
            _ => FormulaKind::Related(order, Term::Variable(unit), term).at(span),
        };
        self.shared(Comprehension::new(each(unit, order.left()), counts), span).map(Count::Size)
    }

    /// `least(a)` or `greatest(a)`: the smallest or the largest candidate of a cell.
    pub fn extreme(&mut self, call: &Call, span: Span) -> Option<Count> {
        let ([], [cell]) = (&call.indices[..], &call.arguments[..]) else {
            let message = format!("`{}` takes one cell", call.name.text);
            let help = "for several, write `sum a in cells { least(a) }`";
            return self.fail(Diagnostic::new(Code::WrongArity, span, message).help(help));
        };
        let cell = self.infer(cell).and_then(|own| self.fit(own, Sort::Cell, cell.span))?;
        let [unit, number] = [(); 2].map(|()| self.unit(Sort::Number, span));
        let label = apply(Function::Label, [Term::Variable(number), cell]);
        let is_lower = FormulaKind::Related(
            Relation::LowerNumber,
            Term::Variable(number),
            Term::Variable(unit),
        );
        let is_least = call.name.text == "least";
        let signed = |formula: Formula, sign: bool| if sign { formula } else { formula.negated() };
        let parts = vec![
            FormulaKind::Marked(Mark::Candidate, label).at(span),
            signed(is_lower.at(span), is_least),
        ];
        let some = FormulaKind::Quantified(
            Quantifier::Exists,
            each(number, Sort::Number),
            FormulaKind::And(parts).at(span).into(),
        );
        let counts = signed(some.at(span), !is_least);
        self.shared(Comprehension::new(each(unit, Sort::Number), counts), span).map(Count::Size)
    }

    /// `sum x in S { N }`
    pub fn total(&mut self, binders: &[ast::Binder], term: &Expr, span: Span) -> Option<Count> {
        let declared: usize = binders.iter().map(|binder| binder.names.len()).sum();
        let binders = self.binders(binders);
        self.uses.extend(binders.iter().map(|binder| binder.variable));
        let term = self.integer(term).filter(|_| binders.len() == declared)?;
        self.summed(&binders, term, span)
    }

    fn summed(&mut self, binders: &[Binder], term: Count, span: Span) -> Option<Count> {
        let joined = |operator, a, b| Some(Count::Operation(operator, Box::new(a), Box::new(b)));
        let (inner, condition) = match term {
            _ if !term.has_size() => {
                let members =
                    self.shared(Comprehension::new(binders.to_vec(), Formula::truth(span)), span)?;
                return joined(Operator::Times, term, Count::Size(members));
            }
            Count::Size(set) => (set.binders().to_vec(), set.condition().clone()),
            Count::Operation(operator @ (Operator::Plus | Operator::Minus), a, b) => {
                return joined(
                    operator,
                    self.summed(binders, *a, span)?,
                    self.summed(binders, *b, span)?,
                );
            }
            Count::Operation(Operator::Times, a, b) if !a.has_size() || !b.has_size() => {
                let (factor, rest) = if a.has_size() { (b, a) } else { (a, b) };
                return joined(Operator::Times, *factor, self.summed(binders, *rest, span)?);
            }
            _ => {
                let message = "in a rule, the terms of a sum cannot multiply two unknowns";
                return self.fail(
                    Diagnostic::new(Code::BadCount, span, message)
                        .help("take a factor out of the sum"),
                );
            }
        };
        self.shared(Comprehension::new([binders, &inner].concat(), condition), span)
            .map(Count::Size)
    }

    /// `k.cells`, of a clue that has a set or a line of that name.
    pub fn cells_of_clue(&mut self, clue: &Term, sort: Sort, field: &Name) -> Option<Typed> {
        let signature = self.signature;
        let relation = signature.relations().find(|&own| {
            own.right() == sort && matches!(&signature[own].syntax, RelationSyntax::InField(word) if word.name == field.text)
        })?;
        Some(Typed::Set(Collection::Members(relation, clue.clone()), Sort::Cell))
    }

    /// If these are the cells of a clue's parameter: the clue, its sort and the parameter's name.
    pub fn parameter_of(&self, cells: &Typed) -> Option<(Term, Sort, String)> {
        let Typed::Set(Collection::Members(relation, clue), _) = cells else { return None };
        let RelationSyntax::InField(word) = &self.signature[*relation].syntax else { return None };
        Some((clue.clone(), relation.right(), word.name.to_string()))
    }

    /// `position(a, k.line)`
    pub fn position(&mut self, [cell, line]: [&Expr; 2]) -> Option<Typed> {
        let cell = self.infer(cell).and_then(|own| self.fit(own, Sort::Cell, cell.span))?;
        let (typed, signature) = (self.infer(line)?, self.signature);
        let found = self.parameter_of(&typed).and_then(|(clue, sort, name)| {
            let function = signature.functions().find(|&own| {
                signature[own].arguments.first() == sort
                    && matches!(&signature[own].syntax, FunctionSyntax::Position(word) if word.name == name)
            })?;
            Some(Typed::Term(apply(function, [clue, cell]), Sort::Integer))
        });
        found.or_else(|| self.mismatch(line.span, "the line of a clue", &self.describe(&typed)))
    }
}
