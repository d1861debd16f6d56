//! Checks terms: finds what an expression is, then fits it to what its place needs.

use super::body::{Body, Meaning, Role};
use super::names::{nearest, unknown};
use crate::board::{Function, Relation, Sort};
use crate::logic::*;
use crate::syntax::ast::{Expr, ExprKind, Name};
use crate::syntax::{Code, Diagnostic, Span};
use std::sync::Arc;

/// `let` copies terms, so that a few lines could otherwise make one of any size.
const MAX_TERM_SIZE: usize = 200;
const TUPLES: &str = "a set of combinations";

#[derive(Clone)]
pub enum Typed {
    Term(Term, Sort),
    Set(Collection, Sort),
    /// Its sort, and that of the next two, comes from where it is used.
    List(Vec<(Typed, Span)>),
    Numeral(i64),
    Undeclared(String),
    Step(Step, ChainId),
    Trail(Trail, ChainId),
    Integer(Count),
    /// A comprehension whose members are not elements, so that it can only be counted.
    Tuples(Arc<Comprehension>),
}

impl Typed {
    pub fn sort(&self) -> Option<Sort> {
        match self {
            Typed::Term(_, sort) => Some(*sort),
            _ => None,
        }
    }
}

pub fn apply<const N: usize>(function: Function, arguments: [Term; N]) -> Term {
    Term::Apply(function, arguments.into())
}

fn size(term: &Term) -> usize {
    match term {
        Term::Apply(_, arguments) => 1 + arguments.iter().map(size).sum::<usize>(),
        _ => 1,
    }
}

impl Body<'_> {
    /// The sort of the members, if this is a collection and that is evident.
    pub fn member_sort(&self, typed: &Typed) -> Option<Sort> {
        match typed {
            Typed::Set(_, sort) => Some(*sort),
            Typed::Term(_, sort) => self.signature.members_of(*sort).map(Relation::left),
            Typed::List(items) => self.widest(items.iter().map(|(item, _)| item)),
            _ => None,
        }
    }

    /// The sort in which to compare some terms.
    pub fn widest<'t>(&self, terms: impl IntoIterator<Item = &'t Typed>) -> Option<Sort> {
        terms.into_iter().filter_map(Typed::sort).reduce(|a, b| self.signature.wider(a, b))
    }

    pub fn describe(&self, typed: &Typed) -> String {
        match typed {
            Typed::Term(_, sort) => format!("a {}", self.signature.sort_name(*sort)),
            Typed::Set(_, sort) => format!("a set of {}", self.signature.sort_name(*sort)),
            Typed::List(_) => "a list".to_owned(),
            Typed::Numeral(_) => "a numeral".to_owned(),
            Typed::Undeclared(_) => "of unknown sort".to_owned(),
            Typed::Step(..) => "a step".to_owned(),
            Typed::Trail(..) => "a chain's steps".to_owned(),
            Typed::Integer(_) => "an integer".to_owned(),
            Typed::Tuples(_) => TUPLES.to_owned(),
        }
    }

    pub fn infer(&mut self, expr: &Expr) -> Option<Typed> {
        let typed = match &expr.kind {
            ExprKind::Name(name) => self.name(name, expr.span)?,
            ExprKind::Numeral(value) => {
                self.constant(expr.span)?;
                Typed::Numeral(*value)
            }
            ExprKind::Field(owner, field) => {
                self.infer(owner).and_then(|typed| self.field(typed, owner, field))?
            }
            ExprKind::Arithmetic(..) | ExprKind::Total(..) | ExprKind::Call(_)
                if self.is_integer(expr) =>
            {
                Typed::Integer(self.integer(expr)?)
            }
            ExprKind::Call(call)
                if let ("position", [cell, line]) = (&*call.name.text, &call.arguments[..]) =>
            {
                self.position([cell, line])?
            }
            ExprKind::Comprehension(binders, condition) => {
                self.scoped(|body| body.comprehension(binders, condition, expr.span))?
            }
            ExprKind::Call(call) => self.function(call, expr.span)?,
            ExprKind::List(items) => {
                let items: Vec<_> = items.iter().map(|item| self.element(item)).collect();
                Typed::List(items.into_iter().collect::<Option<_>>()?)
            }
            _ => return self.mismatch(expr.span, "a term", "a formula"),
        };
        if matches!(&typed, Typed::Term(term, _) if size(term) > MAX_TERM_SIZE) {
            let diagnostic = Diagnostic::new(Code::TooLarge, expr.span, "this term is too large");
            return self.fail(diagnostic.help("give a part of it a variable of its own"));
        }
        Some(typed)
    }

    fn element(&mut self, item: &Expr) -> Option<(Typed, Span)> {
        match self.infer(item)? {
            Typed::List(_) => self.mismatch(item.span, "one member", "a list"),
            typed => Some((typed, item.span)),
        }
    }

    pub fn fit(&mut self, typed: Typed, wanted: Sort, span: Span) -> Option<Term> {
        match typed {
            Typed::Term(term, sort) if sort == wanted => Some(term),
            Typed::Term(term, sort)
                if let Some(function) = self.signature.conversion(sort, wanted) =>
            {
                Some(apply(function, [term]))
            }
            Typed::Numeral(value) if wanted.is_coordinate() => {
                Some(Term::Constant(wanted, (value as u32).wrapping_sub(1), span))
            }
            Typed::Undeclared(text) if self.look_up(&text).is_some() => {
                let typed = self.name(&text, span)?;
                self.fit(typed, wanted, span)
            }
            Typed::Undeclared(text) => {
                let variable = self.hidden_variable(&Name { text, span }, Type::Element(wanted));
                self.implicit.push(variable);
                Some(Term::Variable(variable))
            }
            other => {
                let wanted = format!("a {}", self.signature.sort_name(wanted));
                self.mismatch(span, &wanted, &self.describe(&other))
            }
        }
    }

    /// Reads a set, a list, a slot or a unit as a collection of members of one sort.
    pub fn collection(&mut self, typed: Typed, wanted: Sort, span: Span) -> Option<Collection> {
        match typed {
            Typed::Set(collection, sort) if sort == wanted => Some(collection),
            Typed::List(items) => {
                let terms: Vec<_> =
                    items.into_iter().map(|(item, span)| self.fit(item, wanted, span)).collect();
                terms.into_iter().collect::<Option<_>>().map(Collection::List)
            }
            typed if let Some(relation) = self.membership(&typed, wanted) => {
                self.note_blocks(self.signature[relation].reads_blocks, span);
                Some(Collection::Members(relation, self.fit(typed, relation.right(), span)?))
            }
            typed => {
                let wanted = format!("a set of {}", self.signature.sort_name(wanted));
                self.mismatch(span, &wanted, &self.describe(&typed))
            }
        }
    }

    /// The relation by which a term holds members of the wanted sort. For a term that has no
    /// members, or no sort as yet, it is that of the first sort which has such members.
    fn membership(&self, holder: &Typed, wanted: Sort) -> Option<Relation> {
        let signature = self.signature;
        if self.member_sort(holder).is_some() {
            let own = signature.members_of(holder.sort()?)?;
            return if own.left() == wanted { Some(own) } else { None };
        }
        let mut all = signature.sorts().filter_map(|sort| signature.members_of(sort));
        all.find(|relation| relation.left() == wanted)
    }

    pub fn argument(&mut self, typed: Typed, wanted: Type, span: Span) -> Option<Argument> {
        match wanted {
            Type::Element(sort) => self.fit(typed, sort, span).map(Argument::Element),
            Type::Set(sort) => self.collection(typed, sort, span).map(Argument::Set),
            _ => None,
        }
    }

    pub fn mismatch<T>(&mut self, span: Span, wanted: &str, found: &str) -> Option<T> {
        let text = self.source(span);
        let help = match (wanted, found) {
            ("a Cell" | "a Number" | "a Row" | "a Column" | "a Block", "a Label")
            | ("a Row" | "a Column" | "a Block", "a Cell") => {
                format!("write `{text}.{}`", wanted[2..].to_lowercase())
            }
            ("a Label", "a Cell") => format!("a label is a number in a cell: `label(n, {text})`"),
            ("a Group", "a Label") => format!("the group of one label is `group({text})`"),
            ("a Cell", "a Number" | "a numeral") => "to say that a cell has a number, write \
                                                     `value(n, a)` or `candidate(n, a)`"
                .to_owned(),
            ("a Slot", "a Cell") => format!("the slot of a cell is `rc({text})`"),
            ("a formula", "of unknown sort") => "a query is a formula, such as `bivalue(a, x, \
                                                 y)`; to find a rule's instances, use `match`"
                .to_owned(),
            (_, TUPLES) => "`count(…)` can count it; a set whose members can be used has one \
                            variable, which is an element"
                .to_owned(),
            (_, "of unknown sort") => {
                format!("declare it before the query, as in `{text}: Label where …`")
            }
            _ => format!("put {wanted} here, or check the order of the arguments"),
        };
        let message = format!("expected {wanted}, but `{text}` is {found}");
        self.fail(
            Diagnostic::new(Code::SortMismatch, span, message)
                .label(format!("this is {found}"))
                .help(help),
        )
    }

    fn name(&mut self, name: &str, span: Span) -> Option<Typed> {
        let last = Step { trail: Trail::Earlier, at: StepAt::Last, back: 0 };
        self.mention_variable(name, span);
        match (self.look_up(name), name, self.chain) {
            (Some(Meaning::Variable(variable)), ..) => self.variable(variable, span),
            (Some(Meaning::Alias(typed, _)), ..) => Some(typed),
            (Some(Meaning::Unknown), ..) => None,
            (None, "previous", Some(chain)) => Some(Typed::Step(last, chain)),
            (None, "earlier", Some(chain)) => Some(Typed::Trail(Trail::Earlier, chain)),
            _ if let Some(region) = self.regions.iter().position(|region| region == name) => {
                Some(Typed::Term(Term::Constant(Sort::Cell, region as u32, span), Sort::Cell))
            }
            _ => match named_constant(
                &if self.role == Role::Query { name.to_lowercase() } else { name.to_owned() },
                span,
            ) {
                Some(constant) => self.constant(span).map(|()| constant),
                None if self.role == Role::Query => Some(Typed::Undeclared(name.to_owned())),
                None => self.fail(self.undeclared(&Name { text: name.to_owned(), span })),
            },
        }
    }

    pub fn variable(&mut self, variable: VarId, span: Span) -> Option<Typed> {
        Some(match self.variables[variable.0].ty {
            Type::Element(sort) => Typed::Term(Term::Variable(variable), sort),
            Type::Set(sort) => Typed::Set(Collection::Variable(variable), sort),
            Type::Trail(chain) => Typed::Trail(Trail::Named(variable), chain),
            Type::Step(chain, trail) => {
                Typed::Step(Step { trail, at: StepAt::Variable(variable), back: 0 }, chain)
            }
            Type::Index => return self.mismatch(span, "a term", "an index, which only counts"),
        })
    }

    fn undeclared(&self, name: &Name) -> Diagnostic {
        let known = || self.names.iter().map(|(name, _)| name.text.as_str());
        let text = &name.text;
        if self.role == Role::Action {
            let near =
                nearest(text, known()).map(|near| format!("did you mean `{near}`? If not, "));
            let message =
                format!("the action speaks of `{text}`, which the condition does not bind");
            return Diagnostic::new(Code::UnboundActionVariable, name.span, message).help(
                near.unwrap_or_default() + "declare it in the rule's header or with `target`",
            );
        }
        let diagnostic = unknown("variable", name, known());
        match text.as_str() {
            "previous" | "earlier" => {
                diagnostic.help(format!("`{text}` has a meaning only inside a chain"))
            }
            _ if self.chain.is_some_and(|chain| {
                self.checker.program[chain].fields.iter().any(|field| field.name == *text)
            }) =>
            {
                diagnostic.help(format!(
                    "`{text}` is a field, but not of every clause that reads this: use `always \
                     step {{ … }}`, or pass it as a parameter"
                ))
            }
            _ if text.contains('-') && known().any(|known| text.starts_with(known)) => {
                diagnostic.help("a name may hold hyphens, so subtraction needs spaces: `k - 1`")
            }
            _ => diagnostic,
        }
    }

    /// Notes a constant, and fails if this is a rule.
    fn constant(&mut self, span: Span) -> Option<()> {
        let (code, place) = match self.role {
            Role::Condition => (Code::ConstantInCondition, "a condition"),
            Role::Action => (Code::ConstantInAction, "an action"),
            Role::Definition | Role::Invariant | Role::Query => {
                self.facts.constants.push(span);
                return Some(());
            }
        };
        self.fail(constant_error(code, place, self.source(span), span))
    }
}

pub fn constant_error(code: Code, place: &str, text: &str, span: Span) -> Diagnostic {
    let message = format!(
        "{place} cannot name `{text}`: a rule holds for every number, row, column and block alike"
    );
    Diagnostic::new(code, span, message)
        .label("a constant")
        .help("use a variable; constants belong in queries and tests")
}

/// Reads the names of nrc notation: `n5`, `r1c2`, `n5r1c2`, `r1n5`, `b2n5` and so on.
fn named_constant(name: &str, span: Span) -> Option<Typed> {
    let mut letters = String::new();
    let mut parts = Vec::new();
    let mut rest = name;
    while let Some(letter) = rest.chars().next() {
        let sort = [Sort::Number, Sort::Row, Sort::Column, Sort::Block]["nrcb".find(letter)?];
        let end = rest[1..].find(|c: char| !c.is_ascii_digit()).map_or(rest.len(), |end| end + 1);
        let index: u32 = rest[1..end].parse().ok()?;
        parts.push((Term::Constant(sort, index.wrapping_sub(1), span), sort));
        letters.push(letter);
        rest = &rest[end..];
    }
    let part = |index: usize| parts[index].0.clone();
    let (term, sort) = match letters.as_str() {
        "n" | "r" | "c" | "b" => parts[0].clone(),
        "rc" => (apply(Function::Cell, [part(0), part(1)]), Sort::Cell),
        "rn" => (apply(Function::Rn, [part(0), part(1)]), Sort::Slot),
        "cn" => (apply(Function::Cn, [part(0), part(1)]), Sort::Slot),
        "bn" => (apply(Function::Bn, [part(0), part(1)]), Sort::Slot),
        "nrc" => (
            apply(Function::Label, [part(0), apply(Function::Cell, [part(1), part(2)])]),
            Sort::Label,
        ),
        _ => return None,
    };
    Some(Typed::Term(term, sort))
}
