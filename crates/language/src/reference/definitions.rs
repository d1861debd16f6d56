//! The meaning of what takes a search of its own: inductive predicates, nested chains and lemmas.
//!
//! # Inductive predicates
//!
//! A *fact* is an inductive predicate with values for its parameters. To decide one, it is put on a
//! list of open facts, all of which are taken to be false. Then their bodies are evaluated, round
//! after round. A body that holds makes its fact true for the next round, and a fact that a body
//! asks about joins the list. More truth never makes a body false, so once a round changes nothing,
//! the true facts are the least relation that satisfies the bodies.

use super::{Reference, Scope};
use crate::board::Marks;
use crate::logic::*;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

/// From one set of arguments, at one length.
const MAX_CHAINS: usize = 10_000;

/// A chain, its arguments and its length, and whether it is partial and named.
type CallKey = (ChainId, Vec<Value>, i64, [bool; 2]);

pub(super) type Fact = (PredicateId, Vec<Value>);

pub struct ChainRequest<'a> {
    pub chain: ChainId,
    pub arguments: &'a [Value],
    pub length: i64,
    pub partial: bool,
}

/// The same searches, by a faster evaluator, in the same state.
pub trait Finder {
    /// The round in which a fact is first derived, if it ever is. Its body holds by the facts of
    /// earlier rounds.
    fn round(&self, predicate: PredicateId, arguments: &[Value]) -> Option<usize>;
    /// Visits chains until `visit` returns false, and then returns false too.
    fn chains(&self, request: ChainRequest, visit: &mut dyn FnMut(&History) -> bool) -> bool;
    /// One for each set of guardians.
    fn instances(&self, lemmas: Lemmas) -> Rc<[LemmaInstance]>;
}

/// What has been worked out in this state.
#[derive(Default)]
pub(super) struct Known {
    settled: RefCell<HashMap<Fact, bool>>,
    /// By the first predicate of each group that is being worked out: its open facts.
    open: RefCell<HashMap<PredicateId, BTreeMap<Fact, bool>>>,
    instances: RefCell<HashMap<Lemmas, Rc<[LemmaInstance]>>>,
    chains: RefCell<HashMap<CallKey, Rc<[History]>>>,
    /// Whether a fact holds without any ground.
    pub evident: RefCell<HashMap<Fact, bool>>,
}

impl<'a, S: Marks> Reference<'a, S> {
    pub(super) fn known(&self) -> &Rc<Known> {
        self.known.get_or_init(Rc::default)
    }

    /// The same evaluator, but one that neither traces nor checks grounds.
    pub(super) fn plain(&self) -> Reference<'a, S> {
        let (finder, known) = (self.finder.clone(), self.known().clone().into());
        Reference { finder, known, inquest: None, lists_chains: false, ..*self }
    }

    pub(super) fn group_of(&self, predicate: PredicateId) -> PredicateId {
        self.program[predicate].induction.as_ref().map_or(predicate, |own| own.group[0])
    }

    pub(super) fn body_holds(&self, (predicate, arguments): &Fact) -> bool {
        let Predicate { variables, body, .. } = &self.program[*predicate];
        self.fuel.burn(1) && self.holds(body, &mut Scope::new(variables, arguments.clone(), None))
    }

    pub(super) fn is_fact(
        &self,
        predicate: PredicateId,
        arguments: Vec<Value>,
        polarity: Polarity,
    ) -> bool {
        let fact = (predicate, arguments);
        match (&self.inquest, &self.finder) {
            (Some(inquest), _) if polarity == Polarity::Positive => self.has_ground(inquest, fact),
            (_, Some(finder)) => finder.round(predicate, &fact.1).is_some(),
            _ => self.is_derivable(fact),
        }
    }

    fn is_derivable(&self, fact: Fact) -> bool {
        let (Known { settled, open, .. }, group) = (&**self.known(), self.group_of(fact.0));
        if let Some(&holds) = settled.borrow().get(&fact) {
            return holds;
        } else if let Some(facts) = open.borrow_mut().get_mut(&group) {
            return *facts.entry(fact).or_insert(false);
        }
        open.borrow_mut().insert(group, BTreeMap::from([(fact.clone(), false)]));
        let (plain, mut before) = (self.plain(), BTreeMap::new());
        while before != open.borrow()[&group] && !self.fuel.is_out() {
            before = open.borrow()[&group].clone();
            let waiting = before.iter().filter(|(_, holds)| !**holds).map(|(fact, _)| fact);
            let derived: Vec<&Fact> = waiting.filter(|fact| plain.body_holds(fact)).collect();
            let mut open = open.borrow_mut();
            open.entry(group)
                .or_default()
                .extend(derived.into_iter().map(|own| (own.clone(), true)));
        }
        let facts = open.borrow_mut().remove(&group).unwrap_or_default();
        let holds = facts[&fact];
        if !self.fuel.is_out() {
            settled.borrow_mut().extend(facts);
        }
        holds
    }

    /// Whether there is a chain for the call with which `rest` holds.
    pub(super) fn has_chain(
        &self,
        call: &ChainCall,
        scope: &mut Scope,
        rest: &mut dyn FnMut(&mut Scope) -> bool,
    ) -> bool {
        let Some(start) = self.start(call, scope) else { return false };
        let (chain, partial, mut found) = (call.chain, call.partial, false);
        for length in call.lengths(scope.count(&call.length)) {
            let mut visit = |history: &History| {
                scope.values[call.trail.0] = Value::Trail(history.clone());
                found = rest(scope);
                if found && length > 0 {
                    self.note(|| Ground::Chain {
                        chain,
                        length,
                        partial,
                        history: history.clone(),
                    });
                }
                !found
            };
            let request = ChainRequest { chain, arguments: &start.arguments, length, partial };
            match (self.inquest.as_ref().and_then(|inquest| inquest.cited), &self.finder) {
                (Some(cited), _) if length > 0 => {
                    super::grounds::cited_chains(cited, &request).all(visit)
                }
                (None, Some(finder)) if length > 0 => finder.chains(request, &mut visit),
                _ => self.all_chains(call, &start, length).iter().all(visit),
            };
            if found || !self.fuel.burn(1) {
                break;
            }
        }
        found
    }

    /// If nothing reads their steps, the first stands for all.
    fn all_chains(&self, call: &ChainCall, start: &History, length: i64) -> Rc<[History]> {
        let key = (call.chain, start.arguments.clone(), length, [call.partial, call.named]);
        if let Some(known) = self.known().chains.borrow().get(&key) {
            return known.clone();
        }
        let mut all = Vec::new();
        self.plain().extend(call, start, length, &mut |history| {
            all.push(history.clone());
            call.named && (all.len() < MAX_CHAINS || self.fuel.give_up(Limit::Memory))
        });
        let all: Rc<[History]> = all.into();
        if !self.fuel.is_out() {
            self.known().chains.borrow_mut().insert(key, all.clone());
        }
        all
    }

    /// One for each set of guardians.
    pub fn lemma_instances(&self, lemmas: Lemmas) -> Rc<[LemmaInstance]> {
        if let Some(known) = self.known().instances.borrow().get(&lemmas) {
            return known.clone();
        }
        let instances = match &self.finder {
            Some(finder) => finder.instances(lemmas),
            None => {
                let (plain, mut by_guardians) = (self.plain(), BTreeMap::new());
                for member in self.program.lemma_members(lemmas, self.theory) {
                    for instance in plain.instances_of_lemma(&member) {
                        by_guardians.entry(instance.guardians.clone()).or_insert(instance);
                    }
                }
                by_guardians.into_values().collect()
            }
        };
        if !self.fuel.is_out() {
            self.known().instances.borrow_mut().insert(lemmas, instances.clone());
        }
        instances
    }

    fn instances_of_lemma(&self, member: &Member) -> Vec<LemmaInstance> {
        let lemma = &self.program[member.rule].body;
        let of_lemma = |Instance { binding, .. }| LemmaInstance {
            member: member.clone(),
            guardians: lemma.guardians(&binding).unwrap_or_default().to_vec(),
            binding,
        };
        self.instances(lemma, &member.indices).into_iter().map(of_lemma).collect()
    }
}
