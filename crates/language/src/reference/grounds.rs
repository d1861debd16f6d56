//! The grounds of a step: the facts, nested chains and instances of lemmas that it rests on.
//!
//! These take a search to find, so a step lists them, in an order in which each follows from those
//! before it. To *check* a list, the formulas are evaluated as usual, but with no search: wherever
//! finding a fact, a chain or an instance would help, only those that are cited count. More of them
//! could only help further, so what holds by the cited ones holds outright.
//!
//! A fact that needs no other, such as "z forces z", is *evident* and is not listed.
//!
//! To *find* the list, the rule is evaluated with a [`Finder`](super::Finder), and each ground that
//! helped is noted. The same is done for each of those, where a fact may use only facts of earlier
//! rounds. Then the grounds are taken away one at a time, from the last to the first, and put back
//! if something fails. So none can be spared, though another list might be shorter.
//!
//! # Example
//!
//! With `forces` and `denied` as in the manual, take a z that is linked to `n1r1c1`, where the
//! cell's other candidate is `n2r1c1`. `forces(z, z)` is evident. `denied(z, n1r1c1)` follows from
//! that, and `forces(z, n2r1c1)` from this one, since the cell's absent labels are evidently denied.

use super::definitions::{ChainRequest, Fact};
use super::{Reference, Scope};
use crate::board::Marks;
use crate::logic::*;
use std::cell::RefCell;

#[derive(Default)]
pub(super) struct Inquest<'a> {
    /// If set, only these grounds count. Else the finder's do.
    pub cited: Option<&'a [&'a Ground]>,
    /// A group of predicates, and the round from which its facts do not count.
    too_late: Option<(PredicateId, usize)>,
    /// The grounds that have helped.
    helped: RefCell<Vec<Ground>>,
}

impl Inquest<'_> {
    pub fn noted(&self) -> usize {
        self.helped.borrow().len()
    }

    pub fn forget_since(&self, noted: usize) {
        self.helped.borrow_mut().truncate(noted);
    }
}

pub(super) fn cited_chains<'g>(
    cited: &'g [&Ground],
    request: &ChainRequest,
) -> impl Iterator<Item = &'g History> {
    cited.iter().filter_map(|ground| match ground {
        Ground::Chain { chain, length, partial, history }
            if (*chain, *length, *partial) == (request.chain, request.length, request.partial)
                && history.arguments == request.arguments =>
        {
            Some(history)
        }
        _ => None,
    })
}

/// A ground, or the step itself, with the grounds that it used.
struct Supported {
    ground: Option<Ground>,
    used: Vec<Ground>,
}

impl<'a, S: Marks> Reference<'a, S> {
    fn with_inquest<'i>(&self, inquest: Inquest<'i>) -> Reference<'i, S>
    where
        'a: 'i,
    {
        let plain: Reference<'i, S> = self.plain();
        Reference { inquest: Some(inquest), ..plain }
    }

    /// An evaluator for which only these grounds count. The caller has checked them.
    pub fn citing<'i>(&self, cited: &'i [&'i Ground]) -> Reference<'i, S>
    where
        'a: 'i,
    {
        self.with_inquest(Inquest { cited: Some(cited), ..Inquest::default() })
    }

    pub(super) fn note(&self, ground: impl FnOnce() -> Ground) {
        if let Some(inquest) = &self.inquest {
            inquest.helped.borrow_mut().push(ground());
        }
    }

    pub(super) fn has_ground(&self, inquest: &Inquest, fact: Fact) -> bool {
        let late = inquest.too_late.filter(|(group, _)| *group == self.group_of(fact.0));
        let late = late.map_or(usize::MAX, |(_, round)| round);
        if late == 0 {
            return false;
        }
        // A finder spares most facts the test for being evident, since only those of round 0 can be.
        let round = self.finder.as_ref().map(|finder| finder.round(fact.0, &fact.1));
        if matches!(round, None | Some(Some(0))) && self.is_evident(&fact) {
            return true;
        }
        let is_it = |ground: &&Ground| matches!(ground, Ground::Fact(id, values) if *id == fact.0 && *values == fact.1);
        let holds = match inquest.cited {
            Some(cited) => cited.iter().any(is_it),
            None => round.flatten().is_some_and(|round| round < late),
        };
        if holds {
            self.note(|| Ground::Fact(fact.0, fact.1));
        }
        holds
    }

    fn is_evident(&self, fact: &Fact) -> bool {
        if let Some(&known) = self.known().evident.borrow().get(fact) {
            return known;
        }
        let too_late = Some((self.group_of(fact.0), 0));
        let inquest = Inquest { cited: Some(&[]), too_late, ..Inquest::default() };
        let is_evident = self.with_inquest(inquest).body_holds(fact);
        self.known().evident.borrow_mut().insert(fact.clone(), is_evident);
        is_evident
    }

    /// The instances over which a variable ranges, in a formula of this polarity.
    pub(super) fn instances_that_count(
        &self,
        lemmas: Lemmas,
        polarity: Polarity,
    ) -> Vec<LemmaInstance> {
        let cited = self.inquest.as_ref().and_then(|inquest| inquest.cited);
        let Some(cited) = cited.filter(|_| polarity == Polarity::Positive) else {
            return self.lemma_instances(lemmas).to_vec();
        };
        let mut instances: Vec<LemmaInstance> = Vec::new();
        for ground in cited {
            if let Ground::Instance(instance) = ground
                && [Lemmas::Listed, Lemmas::Named(instance.member.rule)].contains(&lemmas)
                && instances.iter().all(|other| other.guardians != instance.guardians)
            {
                instances.push(instance.clone());
            }
        }
        instances
    }

    /// Notes the instances of lemmas among the values of some variables, and perhaps the other
    /// values as witnesses.
    pub(super) fn note_binding(&self, binders: &[Binder], is_witness: bool, scope: &Scope) {
        if self.inquest.is_none() || scope.polarity != Polarity::Positive {
            return;
        }
        for binder in binders {
            let value = &scope.values[binder.variable.0];
            if let (Range::Instances(lemmas), Value::Set(guardians)) = (&binder.range, value) {
                let mut instances = self.instances_that_count(*lemmas, scope.polarity).into_iter();
                if let Some(instance) = instances.find(|own| own.guardians == *guardians) {
                    self.note(|| Ground::Instance(instance));
                }
            } else if is_witness && let Some(Variable { name, ty, .. }) = witnessed(binder, scope) {
                self.note(|| Ground::Witness { name: name.clone(), ty: *ty, value: value.clone() });
            }
        }
    }

    /// A step need not name a witness. But if it does, no other value is tried.
    pub(super) fn may_be_witness(&self, binders: &[Binder], scope: &Scope) -> bool {
        let Some(cited) = self.inquest.as_ref().and_then(|inquest| inquest.cited) else {
            return true;
        };
        binders.iter().all(|binder| {
            let Some(variable) = witnessed(binder, scope) else { return true };
            let named = cited.iter().filter_map(|ground| match ground {
                Ground::Witness { name, ty, value }
                    if *name == variable.name && *ty == variable.ty =>
                {
                    Some(value)
                }
                _ => None,
            });
            let mut named = named.peekable();
            named.peek().is_none() || named.any(|value| *value == scope.values[binder.variable.0])
        })
    }

    /// Whether a ground holds. An evaluator that is [`citing`](Self::citing) those before it
    /// checks it without a search.
    pub fn is_sound(&self, ground: &Ground) -> bool {
        match ground {
            Ground::Witness { .. } => true,
            Ground::Fact(predicate, arguments) => self.body_holds(&(*predicate, arguments.clone())),
            Ground::Chain { chain, length, partial, history } => {
                self.lengths_of(*chain, *partial, history).contains(length)
            }
            Ground::Instance(LemmaInstance { member, binding, guardians }) => {
                let lemma = &self.program[member.rule].body;
                let mut scope = Scope::new(&lemma.variables, binding.clone(), None);
                self.satisfies(&lemma.pattern, &mut scope)
                    && self.guardians(lemma, &scope).is_some_and(|own| own == *guardians)
            }
        }
    }

    /// The grounds of a step, each after those that it needs, and none of which can be spared.
    /// The evaluator must have a finder. `None` if the step does not hold, or the fuel ran out.
    pub fn grounds_of(&self, rule: &RuleBody, step: &Instance) -> Option<Vec<Ground>> {
        // What a ground, or else the step, uses if it holds.
        let trace = |ground: Option<&Ground>, inquest: Inquest| {
            let tracing = self.with_inquest(inquest);
            let holds =
                ground.map_or_else(|| tracing.supports(rule, step), |own| tracing.is_sound(own));
            let helped = tracing.inquest.map(|inquest| inquest.helped.into_inner());
            helped.filter(|_| holds && !self.fuel.is_out())
        };
        let searching = |ground: Option<Ground>| {
            let too_late = match (&ground, &self.finder) {
                (Some(Ground::Fact(id, arguments)), Some(finder)) => {
                    Some((self.group_of(*id), finder.round(*id, arguments)?))
                }
                _ => None,
            };
            let used = trace(ground.as_ref(), Inquest { too_late, ..Inquest::default() })?;
            Some(Supported { ground, used })
        };
        let mut list = in_order_of_use(searching)?;

        let citing = |list: &[Supported], position: usize| {
            let cited: Vec<&Ground> = list[..position].iter().flat_map(|own| &own.ground).collect();
            let inquest = Inquest { cited: Some(&cited), ..Inquest::default() };
            trace(list[position].ground.as_ref(), inquest)
        };
        for position in (0..list.len() - 1).rev() {
            let spare = list.remove(position);
            let is_user =
                |user: &usize| spare.ground.iter().any(|own| list[*user].used.contains(own));
            let users = (position..list.len()).filter(is_user);
            let rechecked = users.map(|user| Some((user, citing(&list, user)?)));
            match rechecked.collect::<Option<Vec<_>>>() {
                Some(users) => users.into_iter().for_each(|(user, used)| list[user].used = used),
                None => list.insert(position, spare),
            }
        }
        let mut grounds = Vec::new();
        for used in citing(&list, list.len() - 1)? {
            if matches!(used, Ground::Witness { .. }) && !grounds.contains(&used) {
                grounds.push(used);
            }
        }
        grounds.extend(list.into_iter().flat_map(|own| own.ground));
        Some(grounds)
    }
}

/// The variable, if a step names its value.
fn witnessed<'v>(binder: &Binder, scope: &Scope<'v>) -> Option<&'v Variable> {
    let is_shown = matches!(binder.range, Range::Elements(_) | Range::Subsets(..) | Range::Sets(_));
    scope.witnessed.filter(|_| is_shown).map(|variables| &variables[binder.variable.0])
}

/// All that the step rests on, each after what it uses, and then the step itself.
fn in_order_of_use(
    support: impl Fn(Option<Ground>) -> Option<Supported>,
) -> Option<Vec<Supported>> {
    let (mut list, mut path): (Vec<Supported>, _) = (Vec::new(), vec![support(None)?]);
    while let Some(last) = path.last() {
        let is_listed =
            |ground: &Ground| list.iter().any(|own| own.ground.as_ref() == Some(ground));
        let is_due =
            |ground: &&Ground| !matches!(ground, Ground::Witness { .. }) && !is_listed(ground);
        match last.used.iter().find(is_due) {
            Some(next) => path.push(support(Some(next.clone()))?),
            None => list.extend(path.pop()),
        }
    }
    Some(list)
}
