//! Rules that try one chain on each label of a set, and eliminate the labels that have it.

use super::plan::RulePlan;
use super::{Engine, Fault, Workspace, chain_index};
use crate::chain::{Request, Search};
use crate::exec::{Machine, World};
use crate::plan::{ArgumentPlan, Domain};
use crate::race::{Agenda, Workers, race};
use smallvec::SmallVec;
use sudolog_language::board::{BitSet, Label, State};
use sudolog_language::logic::Fuel;

/// Waits for the first target that has a chain.
struct First(Option<Label>);

impl Agenda for First {
    type Job = Label;
    type Result = bool;

    fn job(&self, target: Label) -> Option<Label> {
        Some(target)
    }

    fn record(&mut self, target: Label, has_chain: bool) -> bool {
        self.0 = has_chain.then_some(target);
        !has_chain
    }
}

impl Engine<'_> {
    /// For a rule of this form: the set of its targets.
    pub fn chain_targets(
        &self,
        member: usize,
        state: &State,
        fuel: &Fuel,
        workspace: &mut Workspace,
    ) -> Result<Option<BitSet>, Fault> {
        let plan = self.plan(member)?;
        if !plan.targeted {
            return Ok(None);
        }
        let [(loops, _)] = &plan.pattern.calls[..] else { return Ok(None) };
        let [Domain::Elements(_, targets)] = &loops.domains[..] else { return Ok(None) };
        Ok(Some(self.in_world(member, state, fuel, workspace, |world, workspace| {
            let mut machine =
                Machine::new(world, &mut self.equip(member, plan, world, workspace).0.memory);
            if machine.holds(loops) {
                BitSet::from_words(&machine.set_words(targets))
            } else {
                BitSet::default()
            }
        })))
    }

    /// Whether the members before this one include the same rule for every shorter length, with the
    /// same condition. Any shorter chain that turns up then justifies the elimination too.
    pub fn lists_shorter(&self, member: usize) -> bool {
        let Ok(plan) = self.plan(member) else { return false };
        *plan.lists_shorter.get_or_init(|| {
            let same_rule =
                (0..member).filter(|&other| self.member(other).rule == self.member(member).rule);
            let alike = same_rule
                .filter_map(|other| self.plan(other).ok())
                .filter(|other| other.condition == plan.condition);
            let calls = alike.flat_map(RulePlan::calls).chain(plan.calls());
            calls.zip(1..).all(|(call, length)| call.length == length)
        })
    }

    /// The first of these labels that has the member's chain. They must be among its
    /// `chain_targets`.
    pub fn first_with_chain(
        &self,
        member: usize,
        mut targets: impl Iterator<Item = Label>,
        or_shorter: bool,
        state: &State,
        fuel: &Fuel,
        workspace: &mut Workspace,
    ) -> Result<Option<Label>, Fault> {
        let call = &self.plan(member)?.pattern.calls[0].1;
        let board = self.mirrored(self.program[self.member(member).rule].mirror);
        let (plan, mut own) = self.take_search(call.chain, board, &mut workspace.searches);
        let has_chain = |search: &mut Search, target: Label, world: World| {
            let (length, partial) = (call.length, call.partial);
            let value = |argument: &ArgumentPlan| match argument {
                ArgumentPlan::Element(term) => term.evaluate(board, &|_| target).into(),
                ArgumentPlan::Set(_) => unreachable!("such a rule passes no set"),
            };
            let arguments: SmallVec<[u64; 4]> = call.arguments.iter().map(value).collect();
            let request = Request { arguments: &arguments, length, partial, or_shorter };
            search.find(plan, world, request).is_some()
        };
        let (pool, mut first) = (chain_index(call.chain, board.mirror), First(None));
        if plan.frame.nested.is_empty() {
            let workers = Workers {
                own: &mut own,
                spare: &mut workspace.searches[pool],
                make: &|| Box::new(Search::new(plan, board)),
                are_needed: false,
            };
            race(&mut first, targets, workers, fuel, |search, target, fuel| {
                has_chain(search, target, World::bare(board, state, fuel))
            });
        } else {
            // Other threads would each have to find the facts and the instances again.
            first.0 = self.in_world(member, state, fuel, workspace, |world, _| {
                targets.find(|&target| has_chain(&mut own, target, world))
            });
        }
        workspace.searches[pool].push(own);
        Ok(first.0)
    }

    /// How many of the first members, up to `most`, eliminate only what a trial over singles
    /// refutes.
    pub fn members_within_trials(&self, most: usize) -> usize {
        (0..most.min(self.plans.len())).take_while(|&member| self.is_within_trials(member)).count()
    }

    /// Whether a member is sound by its shape: a single, or a chain that a trial over singles
    /// finds.
    pub fn is_within_trials(&self, member: usize) -> bool {
        let mirror = self.program[self.member(member).rule].mirror;
        self.plan(member).is_ok_and(|plan| {
            let is_within = |call: &crate::plan::ChainStage| {
                let (chain, target) =
                    (self.chain_plan(call.chain, mirror), &plan.targets[0].actions[0].1);
                chain.is_ok_and(|chain| chain.is_within_trials(call, target))
            };
            plan.single.is_some() || plan.targeted && plan.calls().all(is_within)
        })
    }
}
