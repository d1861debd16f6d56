//! The values of terms, as symbols.

use super::{Encoder, StepId, TrailId};
use crate::prove::circuit::Bit;
use crate::prove::domain::{Domain, Symbol};
use std::cell::Cell;
use std::rc::Rc;
use sudolog_language::board::{Mark, Relation, Sort};
use sudolog_language::logic::{
    Argument, Collection, Count, PredicateId, Term, Trail, VarId, Variable,
};

/// An element that may be absent. A step has only the fields of its own clause, and for a step of a
/// gap the solver chooses the clause.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Maybe {
    pub symbol: Symbol,
    pub present: Bit,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Set {
    All(Sort),
    Members(Relation, Maybe),
    /// Two of them may be equal.
    Listed(Rc<[Maybe]>),
    /// The labels that are candidates.
    Candidates,
    /// The labels of the solution.
    Solution,
    /// A comprehension, or a set of unknown size, by its position in the encoder's list.
    Implicit(usize),
}

/// What a variable stands for while a formula is encoded: a `Value`, with symbols for its elements.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Val {
    Nothing,
    Element(Maybe),
    Set(Set),
    Index(i64),
    Step(StepId),
    Trail(TrailId),
}

/// The values of one definition's variables.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Env {
    pub values: Vec<Val>,
    pub earlier: Option<TrailId>,
    /// How many of the first values are indices of the rule.
    pub rule_indices: usize,
    /// How many bodies of inductive predicates have been opened on the way here.
    pub unfoldings: u32,
}

impl Maybe {
    pub fn surely(symbol: Symbol) -> Maybe {
        Maybe { symbol, present: Bit::TRUE }
    }
}

impl Val {
    /// The element, or the members of a listed set.
    pub fn members(&self) -> &[Maybe] {
        match self {
            Val::Element(element) => std::slice::from_ref(element),
            Val::Set(Set::Listed(members)) => members,
            _ => &[],
        }
    }
}

impl Env {
    /// `values` are those of the first variables.
    pub fn new(variables: &[Variable], mut values: Vec<Val>, earlier: Option<TrailId>) -> Env {
        values.resize(variables.len(), Val::Nothing);
        Env { values, earlier, rule_indices: 0, unfoldings: 0 }
    }

    pub fn with(&self, variable: VarId, value: Val) -> Env {
        let mut env = self.clone();
        env.values[variable.0] = value;
        env
    }

    pub(super) fn trail(&self, trail: Trail) -> TrailId {
        match trail {
            Trail::Earlier => {
                self.earlier.expect("the checker allows `earlier` only inside chains")
            }
            Trail::Named(variable) => match self.values[variable.0] {
                Val::Trail(trail) => trail,
                _ => unreachable!("a trail is bound before it is read"),
            },
        }
    }
}

impl<'a, D: Domain<'a>> Encoder<'a, D> {
    pub fn term(&mut self, term: &Term, env: &Env) -> Option<Maybe> {
        let value = match term {
            Term::Variable(variable) => env.values[variable.0].clone(),
            Term::Field(step, field) => self.field(step, *field, env),
            Term::Constant(..) => unreachable!("the checker keeps constants out of rules"),
            Term::Apply(function, arguments) => {
                let arguments = arguments.iter().map(|argument| self.term(argument, env));
                let arguments: Vec<Maybe> = arguments.collect::<Option<_>>()?;
                let symbols: Vec<Symbol> =
                    arguments.iter().map(|argument| argument.symbol).collect();
                let present =
                    self.domain.circuit().and(arguments.iter().map(|argument| argument.present));
                return Some(Maybe { symbol: self.domain.apply(*function, &symbols)?, present });
            }
        };
        if let Val::Element(element) = value { Some(element) } else { None }
    }

    pub(super) fn set(&mut self, collection: &'a Collection, env: &Env) -> Set {
        let value = match collection {
            Collection::All(sort) => return Set::All(*sort),
            Collection::Solution => return Set::Solution,
            Collection::Such(comprehension) => return self.comprehension(comprehension, env),
            Collection::List(terms) => {
                return Set::Listed(terms.iter().filter_map(|term| self.term(term, env)).collect());
            }
            Collection::Members(relation, owner) => self
                .term(owner, env)
                .map_or(Val::Nothing, |owner| Val::Set(Set::Members(*relation, owner))),
            Collection::Variable(variable) => env.values[variable.0].clone(),
            Collection::Field(step, field) => self.field(step, *field, env),
        };
        if let Val::Set(set) = value { set } else { Set::Listed([].into()) }
    }

    pub(super) fn is_member(&mut self, symbol: Symbol, set: &Set) -> Bit {
        let pairs: Vec<(Bit, Bit)> = match set {
            Set::All(_) => return Bit::TRUE,
            Set::Candidates => return self.domain.marked(Mark::Candidate, symbol),
            Set::Solution => return self.domain.is_true(symbol),
            Set::Implicit(position) => return self.is_implicit_member(symbol, *position),
            Set::Members(relation, owner) => {
                vec![(owner.present, self.domain.related(*relation, symbol, owner.symbol))]
            }
            Set::Listed(members) => members
                .iter()
                .map(|member| (member.present, self.domain.equal(symbol, member.symbol)))
                .collect(),
        };
        self.domain.circuit().any_pair(pairs)
    }

    pub(super) fn count(&mut self, count: &Count, env: &Env) -> i64 {
        let reads_index = Cell::new(self.reads_index);
        let value = count.evaluate(&|variable| {
            reads_index.set(reads_index.get() || variable.0 < env.rule_indices);
            if let Val::Index(index) = env.values[variable.0] { index } else { 0 }
        });
        self.reads_index = reads_index.get();
        value
    }

    pub(super) fn argument(&mut self, argument: &'a Argument, env: &Env) -> Val {
        match argument {
            Argument::Element(term) => self.term(term, env).map_or(Val::Nothing, Val::Element),
            Argument::Set(collection) => Val::Set(self.set(collection, env)),
            Argument::Index(count) => Val::Index(self.count(count, env)),
        }
    }

    pub(super) fn callee(
        &mut self,
        predicate: PredicateId,
        arguments: &'a [Argument],
        env: &Env,
    ) -> Env {
        let arguments = arguments.iter().map(|argument| self.argument(argument, env)).collect();
        let variables = &self.context.program[predicate].variables;
        Env { unfoldings: env.unfoldings, ..Env::new(variables, arguments, env.earlier) }
    }
}
