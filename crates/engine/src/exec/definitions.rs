//! What a plan asks of the definitions that are nested in it, and the rounds that derive facts.

use super::{Machine, Trail, World};
use crate::plan::{Facts, Group, GroupPlan, Lookup, NestedCall, PredicatePlan, Term};
use smallvec::SmallVec;
use std::sync::Arc;
use sudolog_language::board::BitSet;
use sudolog_language::logic::{LemmaInstance, Lemmas};

/// With more new facts than this, it is quicker to run a whole body than to start from each.
const MANY_NEW_FACTS: usize = 128;

/// An argument is one word for an element, and its words for a set.
pub trait Definitions {
    fn derived(&self, world: World, group: &Group, context: &[u64]) -> Arc<Derived>;
    fn has_chain(&self, world: World, call: &NestedCall, arguments: &[u64]) -> bool;
    /// False if `visit` stopped it, or the fuel ran out.
    fn for_each_chain(
        &self,
        world: World,
        call: &NestedCall,
        arguments: &[u64],
        visit: &mut dyn FnMut(&Trail) -> bool,
    ) -> bool;
    fn instances(&self, world: World, lemmas: Lemmas) -> Arc<Instances>;
}

/// The facts of a group of inductive predicates, in one context.
pub struct Derived {
    /// By predicate of the group.
    pub tables: Vec<Vec<u64>>,
    /// By round: its new facts, each as its predicate and its bit in that table.
    pub rounds: Vec<Vec<(usize, usize)>>,
}

/// Those of some lemmas, one for each set of guardians.
#[derive(Default)]
pub struct Instances {
    pub instances: Vec<LemmaInstance>,
    /// In the same order.
    pub guardians: Vec<BitSet>,
}

pub(super) struct Undefined;

impl Definitions for Undefined {
    fn derived(&self, _: World, _: &Group, _: &[u64]) -> Arc<Derived> {
        unreachable!("this plan has nothing nested")
    }

    fn has_chain(&self, _: World, _: &NestedCall, _: &[u64]) -> bool {
        unreachable!("this plan has nothing nested")
    }

    fn for_each_chain(
        &self,
        _: World,
        _: &NestedCall,
        _: &[u64],
        _: &mut dyn FnMut(&Trail) -> bool,
    ) -> bool {
        unreachable!("this plan has nothing nested")
    }

    fn instances(&self, _: World, _: Lemmas) -> Arc<Instances> {
        unreachable!("this plan has nothing nested")
    }
}

impl Machine<'_> {
    /// The words of some arguments.
    pub(super) fn passed(&self, arguments: &[Term]) -> SmallVec<[u64; 4]> {
        let mut words = SmallVec::new();
        for argument in arguments {
            match argument {
                Term::Var(var) if !self.memory.sets[var.0].is_empty() => {
                    words.extend_from_slice(&self.memory.sets[var.0])
                }
                _ => words.push(self.term(argument).into()),
            }
        }
        words
    }

    /// Reads the row of facts that a lookup names. Its words may be followed by others.
    pub(super) fn with_row<T>(&self, lookup: &Lookup, read: impl FnOnce(&[u64]) -> T) -> T {
        let start = self.row(&lookup.row) * lookup.width;
        match &lookup.facts {
            Facts::Table { register, .. } => read(&self.memory.sets[register.0][start..]),
            Facts::Of { group, member, .. } => {
                let derived = self.world.definitions.derived(
                    self.world,
                    group,
                    &self.passed(&lookup.context),
                );
                read(&derived.tables[*member][start..])
            }
        }
    }

    /// Runs rounds until one derives nothing. The memory must be that of the plan.
    pub fn derive(&mut self, plan: &GroupPlan, context: &[u64]) -> Derived {
        plan.context.iter().fold(context, |rest, &register| self.memory.copy_in(register, rest));
        for PredicatePlan { known, new, .. } in &plan.predicates {
            self.memory.sets[known.0].fill(0);
            self.memory.sets[new.0].fill(0);
        }
        let words: usize =
            plan.predicates.iter().map(|own| self.memory.sets[own.known.0].len()).sum();
        let mut rounds: Vec<Vec<(usize, usize)>> = Vec::new();
        while self.world.fuel.burn(1 + words as u64 / 16) {
            let mut facts = Vec::new();
            for (member, PredicatePlan { place, from_none, from_all, from_new, .. }) in
                plan.predicates.iter().enumerate()
            {
                let loops = match (rounds.last(), from_new) {
                    (None, Some(_)) => from_none,
                    (Some(last), Some(from_new)) if last.len() <= MANY_NEW_FACTS => from_new,
                    _ => from_all,
                };
                self.run(loops, &mut |this| {
                    let column = place.column.as_ref().map_or(0, |column| this.term(column));
                    facts.push((member, this.row(&place.row) * place.width * 64 + column as usize));
                    true
                });
            }
            if facts.is_empty() {
                break;
            }
            plan.predicates.iter().for_each(|own| self.memory.sets[own.new.0].fill(0));
            for &(member, bit) in &facts {
                let PredicatePlan { known, new, .. } = &plan.predicates[member];
                [known, new]
                    .into_iter()
                    .for_each(|table| self.memory.sets[table.0][bit / 64] |= 1 << (bit % 64));
            }
            rounds.push(facts);
        }
        let tables = plan.predicates.iter().map(|own| self.memory.sets[own.known.0].clone());
        Derived { tables: tables.collect(), rounds }
    }
}
