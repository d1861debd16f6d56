//! Checks calls of functions, primitives and predicates, choosing among overloads.

use super::Checker;
use super::body::{Body, Role};
use super::names::{CallForm, nearest, unknown};
use super::terms::{Typed, apply};
use crate::board::{Function, Mark, Relation, Sort};
use crate::logic::*;
use crate::syntax::ast::{Call, Expr};
use crate::syntax::{Code, Diagnostic, Span};

const MAX_DISTINCT: usize = 100;

/// The ways to name a label.
const LABEL_FORMS: [&[Sort]; 3] =
    [&[Sort::Label], &[Sort::Number, Sort::Cell], &[Sort::Number, Sort::Row, Sort::Column]];

#[derive(Clone, Copy)]
enum Callee {
    Predicate {
        id: PredicateId,
        local: bool,
    },
    Marked(Mark),
    Fits,
    Relation(Relation),
    Function(Function),
    /// `block(r, c)`, which is short for `cell(r, c).block`.
    BlockAt,
}

fn call_form(sorts: &[Sort]) -> CallForm {
    CallForm {
        indices: 0,
        parameters: sorts.iter().map(|&sort| Some(Type::Element(sort))).collect(),
    }
}

/// The label that one of the `LABEL_FORMS` names.
fn label_of(mut terms: Vec<Term>) -> Term {
    if terms.len() == 3 {
        let cell = Term::Apply(Function::Cell, terms.split_off(1));
        terms.push(cell);
    }
    if terms.len() == 2 { Term::Apply(Function::Label, terms) } else { terms.remove(0) }
}

fn elements(arguments: Vec<Argument>) -> Vec<Term> {
    let element = |argument| match argument {
        Argument::Element(term) => Some(term),
        _ => None,
    };
    arguments.into_iter().filter_map(element).collect()
}

impl Checker {
    pub(super) fn describe_call(&self, name: &str, form: &CallForm) -> String {
        let parameter = |ty: &Option<Type>| ty.map_or("?".to_owned(), |ty| self.type_in_words(ty));
        let parameters: Vec<String> = form.parameters.iter().map(parameter).collect();
        let indices = match form.indices {
            0 => String::new(),
            count => format!("[{}]", vec!["k"; count].join(", ")),
        };
        format!("`{name}{indices}({})`", parameters.join(", "))
    }
}

impl<'c> Body<'c> {
    pub fn function(&mut self, call: &Call, span: Span) -> Option<Typed> {
        let name = call.name.text.as_str();
        let overloads = self.function_overloads(name);
        if overloads.is_empty() {
            self.infer_all(&call.arguments);
            if !self.predicate_overloads(name).is_empty() {
                return self.mismatch(span, "a term", "a formula");
            }
            return self.fail(unknown("function", &call.name, self.function_names()));
        }
        let (callee, arguments) = self.resolve(call, overloads, span)?;
        let terms = elements(arguments);
        let (function, term) = match callee {
            Callee::Function(Function::Label) => (Function::Label, label_of(terms)),
            Callee::Function(function) => (function, Term::Apply(function, terms)),
            _ => {
                let cell = Term::Apply(Function::Cell, terms);
                (Function::BlockOf, apply(Function::BlockOf, [cell]))
            }
        };
        self.note_blocks(self.signature[function].reads_blocks, span);
        Some(Typed::Term(term, function.result()))
    }

    /// The signature's, then the shorthands that take a cell as its row and its column.
    fn function_overloads(&self, name: &str) -> Vec<(Callee, CallForm)> {
        let mut overloads = Vec::new();
        for (function, word) in self.signature.called_functions() {
            if word.name == name {
                let sorts = self.signature[function].arguments.to_vec();
                overloads.push((Callee::Function(function), call_form(&sorts)));
            }
        }
        match name {
            "label" => {
                overloads.push((Callee::Function(Function::Label), call_form(LABEL_FORMS[2])))
            }
            "block" => overloads.push((Callee::BlockAt, call_form(&[Sort::Row, Sort::Column]))),
            _ => {}
        }
        overloads
    }

    fn function_names(&self) -> impl Iterator<Item = &'c str> + use<'c> {
        self.signature.called_functions().map(|(_, word)| &*word.name).chain(["block"])
    }

    /// The predicates that no file defines.
    fn primitive_names(&self) -> impl Iterator<Item = &'c str> + use<'c> {
        let relations = self.signature.predicates().map(|(_, word)| &*word.name);
        relations.chain(Mark::ALL.map(Mark::name)).chain(["distinct", "fits"])
    }

    pub fn call(&mut self, call: &Call, span: Span) -> Option<Formula> {
        let name = call.name.text.as_str();
        let overloads = self.predicate_overloads(name);
        if overloads.is_empty() && name == "distinct" {
            return self.distinct(call, span);
        }
        if overloads.is_empty() && name == "true" {
            return self.truth(call, span);
        }
        if call.is_up_to && !overloads.is_empty() {
            let message = format!("`{name}` is no chain, so it takes no `..`");
            let help = format!("write `exists [k in 1..4] {{ {name}[k](…) }}`");
            return self.fail(Diagnostic::new(Code::BadIndex, span, message).help(help));
        }
        if overloads.is_empty() || self.checker.is_broken(self.scope, name) {
            self.infer_all(&call.arguments);
            call.indices.iter().for_each(|index| drop(self.count(index)));
            return self.no_such_predicate(call, span);
        }
        let (callee, mut arguments) = self.resolve(call, overloads, span)?;
        let kind = match callee {
            Callee::Predicate { id, local } => {
                self.facts.calls.push((id, span));
                self.checker.mention(call.name.span, self.checker.program[id].name.span, || {
                    super::Referent::Predicate
                });
                let inherited = match self.chain {
                    Some(chain) if local => self.checker.program[chain].parameters.len(),
                    _ => 0,
                };
                let parameter = |index: usize| match self.variables[index].ty {
                    Type::Set(_) => Argument::Set(Collection::Variable(VarId(index))),
                    _ => Argument::Element(Term::Variable(VarId(index))),
                };
                arguments.splice(0..0, (0..inherited).map(parameter));
                FormulaKind::Call(id, arguments)
            }
            Callee::Marked(mark) => FormulaKind::Marked(mark, label_of(elements(arguments))),
            Callee::Fits => {
                let mut terms = elements(arguments);
                let clue = terms.pop()?;
                FormulaKind::Fits(label_of(terms), clue)
            }
            Callee::Relation(relation) => {
                self.note_blocks(self.signature[relation].reads_blocks, span);
                let terms = elements(arguments);
                FormulaKind::Related(relation, terms.first()?.clone(), terms.last()?.clone())
            }
            Callee::Function(_) | Callee::BlockAt => unreachable!("these are not predicates"),
        };
        Some(kind.at(span))
    }

    /// `true(x)`: the solution has the label.
    fn truth(&mut self, call: &Call, span: Span) -> Option<Formula> {
        let overloads = LABEL_FORMS.map(|sorts| ((), call_form(sorts)));
        let ((), arguments) = self.resolve(call, overloads.into(), span)?;
        if self.role != Role::Invariant {
            let message = "only an invariant can ask whether a label is true in the solution";
            let help = "a rule sees only the state: write `value(…)` or `candidate(…)`";
            return self.fail(Diagnostic::new(Code::BadInvariant, span, message).help(help));
        }
        Some(FormulaKind::Member(label_of(elements(arguments)), Collection::Solution).at(span))
    }

    /// Whether a call names a predicate that the enclosing chain defines.
    pub fn is_local(&self, name: &str) -> bool {
        self.chain
            .is_some_and(|chain| self.checker.chain_sources[chain.0].locals.contains_key(name))
    }

    /// The length and the arguments of a call of a chain.
    pub fn chain_arguments(
        &mut self,
        chain: ChainId,
        call: &Call,
        span: Span,
    ) -> Option<(Count, Vec<Argument>)> {
        let parameters =
            self.checker.program[chain].parameters.iter().map(|parameter| Some(parameter.ty));
        let form = CallForm { indices: 1, parameters: parameters.collect() };
        let (_, mut arguments) = self.resolve(call, vec![((), form)], span)?;
        match arguments.remove(0) {
            Argument::Index(length) => Some((length, arguments)),
            _ => None,
        }
    }

    /// Nearest first: the chain's own, each file's in scope, then the primitives.
    fn predicate_overloads(&self, name: &str) -> Vec<(Callee, CallForm)> {
        let checker = self.checker;
        let locals = self.chain.and_then(|chain| checker.chain_sources[chain.0].locals.get(name));
        let locals = locals.into_iter().flatten().map(|&id| (id, true));
        let globals = checker.layers(self.scope).filter_map(|layer| layer.predicates.get(name));
        let defined = locals.chain(globals.flatten().map(|&id| (id, false)));
        let mut overloads: Vec<_> = defined
            .map(|(id, local)| (Callee::Predicate { id, local }, checker.call_forms[id.0].clone()))
            .collect();
        if let Some(mark) = Mark::ALL.into_iter().find(|mark| mark.name() == name) {
            overloads.extend(LABEL_FORMS.map(|sorts| (Callee::Marked(mark), call_form(sorts))));
        }
        if name == "fits" {
            overloads.extend(
                LABEL_FORMS
                    .map(|sorts| (Callee::Fits, call_form(&[sorts, &[Sort::Clue]].concat()))),
            );
        }
        for (relation, word) in self.signature.predicates() {
            if word.name == name {
                let sorts = self.signature[relation].arguments.to_vec();
                overloads.push((Callee::Relation(relation), call_form(&sorts)));
            }
        }
        overloads
    }

    fn infer_all(&mut self, arguments: &[Expr]) -> Vec<Option<Typed>> {
        arguments.iter().map(|argument| self.infer(argument)).collect()
    }

    fn accepts(&self, wanted: Option<Type>, given: &Option<Typed>) -> bool {
        let fits = |sort, wanted| self.signature.fits(sort, wanted);
        match (wanted, given) {
            (Some(Type::Element(wanted)), Some(Typed::Numeral(_))) => wanted.is_coordinate(),
            (Some(Type::Element(_)), Some(Typed::Undeclared(_))) => true,
            (Some(Type::Element(wanted)), Some(given)) => {
                given.sort().is_some_and(|sort| fits(sort, wanted))
            }
            (Some(Type::Set(wanted)), Some(list @ Typed::List(_))) => {
                self.member_sort(list).is_none_or(|sort| fits(sort, wanted))
            }
            (Some(Type::Set(wanted)), Some(given)) => self.member_sort(given) == Some(wanted),
            _ => true,
        }
    }

    /// Picks the overload that suits the most arguments. The indices lead the result.
    fn resolve<T: Copy>(
        &mut self,
        call: &Call,
        overloads: Vec<(T, CallForm)>,
        span: Span,
    ) -> Option<(T, Vec<Argument>)> {
        let mut arguments: Vec<_> =
            call.indices.iter().map(|index| self.count(index).map(Argument::Index)).collect();
        let given = self.infer_all(&call.arguments);
        let possible = overloads.iter().filter(|(_, form)| {
            form.parameters.len() == given.len() && form.indices == call.indices.len()
        });
        let misfits = |(_, form): &&(T, CallForm)| {
            let pairs = || form.parameters.iter().zip(&given);
            let inexact = |(wanted, given): &(&Option<Type>, &Option<Typed>)| {
                given
                    .as_ref()
                    .and_then(Typed::sort)
                    .is_some_and(|sort| **wanted != Some(Type::Element(sort)))
            };
            (
                pairs().filter(|(wanted, given)| !self.accepts(**wanted, given)).count(),
                pairs().filter(inexact).count(),
            )
        };
        let Some((callee, form)) = possible.min_by_key(misfits) else {
            return self.fail(wrong_arity(self.checker, call, &overloads, span));
        };
        for ((wanted, given), expr) in form.parameters.iter().zip(given).zip(&call.arguments) {
            arguments.push(
                wanted
                    .zip(given)
                    .and_then(|(wanted, given)| self.argument(given, wanted, expr.span)),
            );
        }
        Some((*callee, arguments.into_iter().collect::<Option<_>>()?))
    }

    fn no_such_predicate(&mut self, call: &Call, span: Span) -> Option<Formula> {
        let name = call.name.text.as_str();
        if self.checker.is_broken(self.scope, name) {
            return None;
        } else if self.function_names().any(|function| function == name) {
            return self.mismatch(span, "a formula", "a term");
        } else if name == "count" {
            let message = "expected a formula, but this is an integer";
            let diagnostic = Diagnostic::new(Code::SortMismatch, span, message);
            return self.fail(diagnostic.help("compare it with something, as in `count(s) >= 2`"));
        }
        let checker = self.checker;
        let locals =
            self.chain.into_iter().flat_map(|chain| checker.chain_sources[chain.0].locals.keys());
        let globals = checker
            .layers(self.scope)
            .flat_map(|layer| layer.predicates.keys().chain(layer.chains.keys()));
        let known = locals.chain(globals).map(String::as_str).chain(self.primitive_names());
        let known = known.chain(checker.unreached.names(&["predicate", "chain"]));
        let mut diagnostic = unknown("predicate", &call.name, checker.to_suggest(known));
        if checker.layers(self.scope).any(|layer| layer.lemmas.contains_key(name)) {
            diagnostic = diagnostic.help(format!(
                "`{name}` is a lemma, whose name is a sort: write `exists o: {name} {{ … }}`"
            ));
        } else if checker.find_listed(self.scope, &call.name).is_ok() {
            diagnostic = diagnostic.help(format!(
                "`{name}` is a rule or theory, and a formula can call only predicates and chains"
            ));
        } else if self.role == Role::Action && nearest(name, self.primitive_names()).is_none() {
            diagnostic = diagnostic.help("an action is `value(…)` or `not candidate(…)`");
        }
        self.fail(diagnostic)
    }

    fn distinct(&mut self, call: &Call, span: Span) -> Option<Formula> {
        let given: Vec<Typed> =
            self.infer_all(&call.arguments).into_iter().collect::<Option<_>>()?;
        if !(2..=MAX_DISTINCT).contains(&given.len()) || !call.indices.is_empty() {
            let message = format!("`distinct` takes from 2 to {MAX_DISTINCT} terms, and no index");
            return self.fail(
                Diagnostic::new(Code::WrongArity, span, message).help("write `distinct(a, b, c)`"),
            );
        }
        let Some(sort) = self.widest(&given) else {
            return self.mismatch(call.arguments[0].span, "a term", &self.describe(&given[0]));
        };
        let items = given.into_iter().zip(call.arguments.iter().map(|argument| argument.span));
        let Collection::List(terms) = self.collection(Typed::List(items.collect()), sort, span)?
        else {
            return None;
        };
        let pairs = terms
            .iter()
            .enumerate()
            .flat_map(|(index, a)| terms[index + 1..].iter().map(move |b| (a, b)));
        let differ =
            pairs.map(|(a, b)| FormulaKind::Equal(a.clone(), b.clone()).at(span).negated());
        Some(FormulaKind::And(differ.collect()).at(span))
    }
}

fn wrong_arity<T>(
    checker: &Checker,
    call: &Call,
    overloads: &[(T, CallForm)],
    span: Span,
) -> Diagnostic {
    let name = &call.name.text;
    let plural = |count: usize, one: &str, many: &str| {
        format!("{count} {}", if count == 1 { one } else { many })
    };
    let given = if overloads.iter().any(|(_, form)| form.indices == call.indices.len()) {
        plural(call.arguments.len(), "argument", "arguments")
    } else {
        plural(call.indices.len(), "index", "indices")
    };
    let mut forms: Vec<String> =
        overloads.iter().map(|(_, form)| checker.describe_call(name, form)).collect();
    forms.dedup();
    Diagnostic::new(Code::WrongArity, span, format!("`{name}` does not take {given}"))
        .help(format!("write {}", forms.join(" or ")))
}
