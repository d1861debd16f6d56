//! Checks calls of functions, primitives and predicates, choosing among overloads.

use super::body::{Body, Role};
use super::names::{Signature, nearest, unknown};
use super::terms::{Typed, apply, fits, wider};
use crate::board::{Function, Mark, Relation, Sort};
use crate::logic::*;
use crate::syntax::ast::{Call, Expr};
use crate::syntax::{Code, Diagnostic, Span};

const FUNCTIONS: [&str; 8] = ["group", "cell", "label", "block", "rc", "rn", "cn", "bn"];
const PRIMITIVES: [&str; 5] = ["candidate", "value", "given", "linked", "distinct"];
const MAX_DISTINCT: usize = 100;

/// The ways to name a label.
const LABEL_FORMS: [&[Sort]; 3] =
    [&[Sort::Label], &[Sort::Number, Sort::Cell], &[Sort::Number, Sort::Row, Sort::Column]];

#[derive(Clone, Copy)]
enum Callee {
    Predicate { id: PredicateId, local: bool },
    Marked(Mark),
    Linked,
    Function(Function),
    BlockAt,
}

fn signature(sorts: &[Sort]) -> Signature {
    Signature {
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

fn accepts(wanted: Option<Type>, given: &Option<Typed>) -> bool {
    match (wanted, given) {
        (Some(Type::Element(wanted)), Some(Typed::Numeral(_))) => wanted <= Sort::Block,
        (Some(Type::Element(_)), Some(Typed::Undeclared(_))) => true,
        (Some(Type::Element(wanted)), Some(given)) => {
            given.sort().is_some_and(|sort| fits(sort, wanted))
        }
        (Some(Type::Set(wanted)), Some(list @ Typed::List(_))) => {
            list.member_sort().is_none_or(|sort| fits(sort, wanted))
        }
        (Some(Type::Set(wanted)), Some(given)) => given.member_sort() == Some(wanted),
        _ => true,
    }
}

pub fn describe(name: &str, signature: &Signature) -> String {
    let parameter = |kind: &Option<Type>| match kind {
        Some(Type::Element(sort)) => sort.to_string(),
        Some(Type::Set(sort)) => format!("set of {sort}"),
        _ => "?".to_owned(),
    };
    let parameters: Vec<String> = signature.parameters.iter().map(parameter).collect();
    let indices = match signature.indices {
        0 => String::new(),
        count => format!("[{}]", vec!["k"; count].join(", ")),
    };
    format!("`{name}{indices}({})`", parameters.join(", "))
}

impl Body<'_> {
    pub fn function(&mut self, call: &Call, span: Span) -> Option<Typed> {
        let name = call.name.text.as_str();
        let plain =
            |function: Function| vec![(Callee::Function(function), signature(function.sorts().0))];
        let overloads = match name {
            "label" => LABEL_FORMS[1..]
                .iter()
                .map(|sorts| (Callee::Function(Function::Label), signature(sorts)))
                .collect(),
            "block" => vec![(Callee::BlockAt, signature(&[Sort::Row, Sort::Column]))],
            "cell" => plain(Function::Cell),
            "group" => plain(Function::Alone),
            "rc" => plain(Function::Rc),
            "rn" => plain(Function::Rn),
            "cn" => plain(Function::Cn),
            "bn" => plain(Function::Bn),
            _ => {
                self.infer_all(&call.arguments);
                if !self.predicate_overloads(name).is_empty() {
                    return self.mismatch(span, "a term", "a formula");
                }
                return self.fail(unknown("function", &call.name, FUNCTIONS));
            }
        };
        if matches!(name, "block" | "bn") {
            self.facts.blocks.get_or_insert(span);
        }
        let (callee, arguments) = self.resolve(call, overloads, span)?;
        let terms = elements(arguments);
        Some(match callee {
            Callee::Function(Function::Label) => Typed::Term(label_of(terms), Sort::Label),
            Callee::Function(function) => {
                Typed::Term(Term::Apply(function, terms), function.sorts().1)
            }
            _ => Typed::Term(
                apply(Function::BlockOf, [Term::Apply(Function::Cell, terms)]),
                Sort::Block,
            ),
        })
    }

    pub fn call(&mut self, call: &Call, span: Span) -> Option<Formula> {
        let name = call.name.text.as_str();
        let overloads = self.predicate_overloads(name);
        if overloads.is_empty() && name == "distinct" {
            return self.distinct(call, span);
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
                let inherited = self
                    .chain
                    .filter(|_| local)
                    .map_or(0, |chain| self.checker.program[chain].parameters.len());
                let parameter = |index: usize| match self.variables[index].ty {
                    Type::Set(_) => Argument::Set(Collection::Variable(VarId(index))),
                    _ => Argument::Element(Term::Variable(VarId(index))),
                };
                arguments.splice(0..0, (0..inherited).map(parameter));
                FormulaKind::Call(id, arguments)
            }
            Callee::Marked(mark) => FormulaKind::Marked(mark, label_of(elements(arguments))),
            _ => {
                self.facts.blocks.get_or_insert(span);
                let [a, b] = elements(arguments).try_into().ok()?;
                FormulaKind::Related(Relation::Linked, a, b)
            }
        };
        Some(kind.at(span))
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
        let signature = Signature { indices: 1, parameters: parameters.collect() };
        let (_, mut arguments) = self.resolve(call, vec![((), signature)], span)?;
        match arguments.remove(0) {
            Argument::Index(length) => Some((length, arguments)),
            _ => None,
        }
    }

    /// Nearest first: the chain's own, each file's in scope, then the primitives.
    fn predicate_overloads(&self, name: &str) -> Vec<(Callee, Signature)> {
        let checker = self.checker;
        let locals = self.chain.and_then(|chain| checker.chain_sources[chain.0].locals.get(name));
        let locals = locals.into_iter().flatten().map(|&id| (id, true));
        let globals = checker.layers(self.scope).filter_map(|layer| layer.predicates.get(name));
        let defined = locals.chain(globals.flatten().map(|&id| (id, false)));
        let mut overloads: Vec<_> = defined
            .map(|(id, local)| (Callee::Predicate { id, local }, checker.signatures[id.0].clone()))
            .collect();
        if let Some(mark) = Mark::ALL.into_iter().find(|mark| mark.name() == name) {
            overloads.extend(LABEL_FORMS.map(|sorts| (Callee::Marked(mark), signature(sorts))));
        } else if name == "linked" {
            overloads.push((Callee::Linked, signature(&[Sort::Label, Sort::Label])));
        }
        overloads
    }

    fn infer_all(&mut self, arguments: &[Expr]) -> Vec<Option<Typed>> {
        arguments.iter().map(|argument| self.infer(argument)).collect()
    }

    /// Picks the overload that suits the most arguments. The indices lead the result.
    fn resolve<T: Copy>(
        &mut self,
        call: &Call,
        overloads: Vec<(T, Signature)>,
        span: Span,
    ) -> Option<(T, Vec<Argument>)> {
        let mut arguments: Vec<_> =
            call.indices.iter().map(|index| self.count(index).map(Argument::Index)).collect();
        let given = self.infer_all(&call.arguments);
        let possible = overloads.iter().filter(|(_, signature)| {
            signature.parameters.len() == given.len() && signature.indices == call.indices.len()
        });
        let misfits = |(_, signature): &&(T, Signature)| {
            let pairs = || signature.parameters.iter().zip(&given);
            let inexact = |(wanted, given): &(&Option<Type>, &Option<Typed>)| {
                given
                    .as_ref()
                    .and_then(Typed::sort)
                    .is_some_and(|sort| **wanted != Some(Type::Element(sort)))
            };
            (
                pairs().filter(|(wanted, given)| !accepts(**wanted, given)).count(),
                pairs().filter(inexact).count(),
            )
        };
        let Some((callee, signature)) = possible.min_by_key(misfits) else {
            return self.fail(wrong_arity(call, &overloads, span));
        };
        for ((wanted, given), expr) in signature.parameters.iter().zip(given).zip(&call.arguments) {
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
        } else if FUNCTIONS.contains(&name) {
            return self.mismatch(span, "a formula", "a term");
        } else if self.checker.find_chain(self.scope, name).is_some() {
            return self.fail(super::pattern::misplaced_chain(span));
        }
        let checker = self.checker;
        let locals =
            self.chain.into_iter().flat_map(|chain| checker.chain_sources[chain.0].locals.keys());
        let globals = checker
            .layers(self.scope)
            .flat_map(|layer| layer.predicates.keys().chain(layer.chains.keys()));
        let known = locals.chain(globals).map(String::as_str).chain(PRIMITIVES);
        let mut diagnostic = unknown("predicate", &call.name, checker.to_suggest(known));
        if checker.find_listed(self.scope, &call.name).is_ok() {
            diagnostic = diagnostic.help(format!(
                "`{name}` is a rule or theory, and a formula can call only predicates and chains"
            ));
        } else if self.role == Role::Action && nearest(name, PRIMITIVES).is_none() {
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
        let Some(sort) = given.iter().filter_map(Typed::sort).reduce(wider) else {
            return self.mismatch(call.arguments[0].span, "a term", &given[0].describe());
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

fn wrong_arity<T>(call: &Call, overloads: &[(T, Signature)], span: Span) -> Diagnostic {
    let name = &call.name.text;
    let plural = |count: usize, one: &str, many: &str| {
        format!("{count} {}", if count == 1 { one } else { many })
    };
    let given = if overloads.iter().any(|(_, signature)| signature.indices == call.indices.len()) {
        plural(call.arguments.len(), "argument", "arguments")
    } else {
        plural(call.indices.len(), "index", "indices")
    };
    let mut forms: Vec<String> =
        overloads.iter().map(|(_, signature)| describe(name, signature)).collect();
    forms.dedup();
    Diagnostic::new(Code::WrongArity, span, format!("`{name}` does not take {given}"))
        .help(format!("write {}", forms.join(" or ")))
}
