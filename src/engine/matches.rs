//! Lists the instances of rules in one state.

use super::run::Sink;
use super::{Engine, Fault, Workspace};
use crate::board::{Element, Label, State};
use crate::logic::{Conclusions, Fuel, Instance, Kind, RuleBody, RuleId, Value};
use crate::reference::Reference;
use std::collections::{BTreeMap, HashMap, HashSet};

pub const MAX_MATCHES: usize = 100_000;

/// An instance of a member of the selection.
pub struct Found {
    pub member: usize,
    pub instance: Instance,
}

/// The elements of a binding by sort, whichever variables hold them.
type Ingredients = Vec<(crate::board::Sort, Element)>;

struct Collector<'a> {
    rule: &'a RuleBody,
    /// For a chain rule: what its shorter instances have concluded.
    concluded: Option<&'a mut HashSet<(bool, Label)>>,
    /// Bindings that differ only in the order of their variables are one pattern.
    patterns: BTreeMap<(Conclusions, Ingredients, usize), Vec<Value>>,
    room: usize,
}

impl Sink for Collector<'_> {
    fn wants(&self, conclusions: &Conclusions) -> bool {
        self.concluded
            .as_ref()
            .is_none_or(|known| conclusions.iter().any(|conclusion| !known.contains(&conclusion)))
    }

    fn take(&mut self, Instance { conclusions, binding }: Instance) -> bool {
        self.concluded.iter_mut().for_each(|known| known.extend(conclusions.iter()));
        let mut ingredients = Vec::new();
        for (variable, value) in self.rule.variables.iter().zip(&binding) {
            match (variable.kind, value) {
                (Kind::Element(sort), Value::Element(element)) => {
                    ingredients.push((sort, *element))
                }
                (Kind::Set(sort), Value::Set(members)) => {
                    ingredients.extend(members.iter().map(|&member| (sort, member)))
                }
                _ => {}
            }
        }
        ingredients.sort_unstable();
        // A query lists every binding.
        let serial = if self.rule.targets.is_empty() { self.patterns.len() } else { 0 };
        let known = self
            .patterns
            .entry((conclusions, ingredients, serial))
            .or_insert_with(|| binding.clone());
        *known = binding.min(std::mem::take(known));
        self.patterns.len() <= self.room
    }
}

/// Gathers all that a member concludes.
struct Union(Vec<Conclusions>);

impl Sink for Union {
    fn wants(&self, conclusions: &Conclusions) -> bool {
        !self.0.contains(conclusions)
    }

    fn take(&mut self, instance: Instance) -> bool {
        self.0.push(instance.conclusions);
        self.0.len() < 1_000
    }
}

impl Engine<'_> {
    /// Every instance, but of a chain rule only a shortest per conclusion. The flag is false if
    /// the list was cut short by one of the limits.
    pub fn matches(
        &self,
        state: &State,
        fuel: &Fuel,
        workspace: &mut Workspace,
    ) -> Result<(Vec<Found>, bool), Fault> {
        let mut fault = None;
        let (found, is_complete) = self.collect(fuel, |member, sink| {
            fault = fault.take().or_else(|| self.run(member, state, fuel, workspace, sink).err());
        });
        fault.map_or(Ok((found, is_complete && !workspace.take_overflow())), Err)
    }

    /// The same, by the reference evaluator.
    pub fn reference_matches(&self, state: &State, fuel: &Fuel) -> (Vec<Found>, bool) {
        self.collect(fuel, |member, sink| {
            let (member, program) = (self.member(member), self.program);
            let reference = Reference {
                program,
                board: self.mirrored(program[member.rule].mirror),
                state,
                fuel,
            };
            let instances =
                reference.instances(&program[member.rule].body, &member.indices).into_iter();
            instances
                .take_while(|_| !fuel.is_out())
                .all(|instance| !sink.wants(&instance.conclusions) || sink.take(instance));
        })
    }

    fn collect(
        &self,
        fuel: &Fuel,
        mut run: impl FnMut(usize, &mut dyn Sink),
    ) -> (Vec<Found>, bool) {
        let mut found = Vec::new();
        let mut concluded: HashMap<RuleId, HashSet<_>> = HashMap::new();
        for (member, selected) in self.selection.members.iter().enumerate() {
            let rule = &self.program[selected.rule].body;
            let is_chain_rule = rule.calls_chains() && !rule.targets.is_empty();
            let concluded = is_chain_rule.then(|| concluded.entry(selected.rule).or_default());
            let mut collector = Collector {
                rule,
                concluded,
                patterns: BTreeMap::new(),
                room: MAX_MATCHES - found.len(),
            };
            run(member, &mut collector);
            let mut instances: Vec<_> = collector
                .patterns
                .into_iter()
                .map(|((conclusions, ..), binding)| Instance { conclusions, binding })
                .collect();
            instances.sort();
            found.extend(instances.into_iter().map(|instance| Found { member, instance }));
            if found.len() > MAX_MATCHES || fuel.is_out() {
                found.truncate(MAX_MATCHES);
                return (found, false);
            }
        }
        (found, true)
    }

    /// What many instances of a member conclude; nothing only if it has none.
    pub fn conclusions(
        &self,
        member: usize,
        state: &State,
        fuel: &Fuel,
        workspace: &mut Workspace,
    ) -> Result<Vec<Conclusions>, Fault> {
        let mut union = Union(Vec::new());
        self.run(member, state, fuel, workspace, &mut union)?;
        Ok(union.0)
    }
}
