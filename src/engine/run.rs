//! Runs a planned rule, and hands its instances to a sink.

use super::plan::RulePlan;
use super::{Engine, Fault, Refutation, Searches, Workspace, chain_index};
use crate::board::{Label, Mirror, State};
use crate::chain::{ChainPlan, Request, Search};
use crate::exec::{Machine, Memory, World};
use crate::logic::{Conclusions, Fuel, Instance, RuleBody, Value};
use crate::plan::*;

pub trait Sink: Send {
    /// Asked before the work of finding a chain, or of copying a binding.
    fn wants(&self, conclusions: &Conclusions) -> bool;
    /// Returns whether to go on.
    fn take(&mut self, instance: Instance, refutation: Option<Box<Refutation>>) -> bool;
}

/// Keeps the instance whose conclusions come first.
pub struct Least {
    pub best: Option<Instance>,
    pub refutation: Option<Box<Refutation>>,
    /// Whether instances arrive in that order anyway.
    pub is_sorted: bool,
    /// The label that it is known to eliminate.
    pub only: Option<Label>,
}

impl Sink for Least {
    fn wants(&self, conclusions: &Conclusions) -> bool {
        self.best.as_ref().is_none_or(|best| *conclusions <= best.conclusions)
            && self.only.is_none_or(|label| conclusions.eliminations == [label])
    }

    fn take(&mut self, instance: Instance, refutation: Option<Box<Refutation>>) -> bool {
        if self.best.as_ref().is_none_or(|best| instance < *best) {
            (self.best, self.refutation) = (Some(instance), refutation);
        }
        !self.is_sorted
    }
}

struct Runner<'r> {
    engine: &'r Engine<'r>,
    rule: &'r RuleBody,
    plan: &'r RulePlan,
    searches: &'r mut [Searches],
}

type Visit<'v, 'r, 'w> = &'v mut dyn FnMut(&mut Runner<'r>, &mut Machine<'w>) -> bool;

impl Engine<'_> {
    pub(super) fn run(
        &self,
        member: usize,
        state: &State,
        fuel: &Fuel,
        workspace: &mut Workspace,
        sink: &mut dyn Sink,
    ) -> Result<(), Fault> {
        if self.inner(member)?.is_some() {
            return self.run_zt(member, state, fuel, workspace, sink);
        }
        let (plan, world) = (self.plan(member)?, self.world(member, state, fuel));
        let (memory, searches) = self.equip(member, plan, world, workspace);
        let mut runner = Runner {
            engine: self,
            rule: &self.program[self.member(member).rule].body,
            plan,
            searches,
        };
        runner.instances(&mut Machine::new(world, memory), sink);
        Ok(())
    }

    pub(super) fn equip<'w>(
        &self,
        member: usize,
        plan: &RulePlan,
        world: World,
        workspace: &'w mut Workspace,
    ) -> (&'w mut Memory, &'w mut [Searches]) {
        workspace.memories.resize_with(self.plans.len(), || None);
        workspace.searches.resize_with(self.chains.len(), Vec::new);
        (
            workspace.memories[member].get_or_insert_with(|| Memory::new(&plan.frame, world.board)),
            &mut workspace.searches,
        )
    }

    pub(super) fn take_search(
        &self,
        call: &ChainStage,
        world: World,
        searches: &mut [Searches],
    ) -> (&ChainPlan, Box<Search>) {
        let mirror: Mirror = world.board.mirror;
        let plan =
            self.chain_plan(call.chain, mirror).expect("a rule's chains are planned with it");
        (
            plan,
            searches[chain_index(call.chain, mirror)]
                .pop()
                .unwrap_or_else(|| Box::new(Search::new(plan, world))),
        )
    }
}

impl<'r> Runner<'r> {
    fn instances(&mut self, machine: &mut Machine, sink: &mut dyn Sink) -> bool {
        let pattern = &self.plan.pattern;
        match pattern.calls.first() {
            // Nothing reads the chains, so they can wait until the conclusions are known to matter.
            Some((loops, _)) if pattern.calls.iter().all(|(_, call)| !call.named) => {
                machine.run(loops, &mut |machine| self.conclude(machine, sink, true))
            }
            _ => self.matches(pattern, 0, machine, &mut |this, machine| {
                this.conclude(machine, sink, false)
            }),
        }
    }

    /// Runs a pattern from its `stage`th chain call on.
    fn matches<'w>(
        &mut self,
        pattern: &PatternPlan,
        stage: usize,
        machine: &mut Machine<'w>,
        visit: Visit<'_, 'r, 'w>,
    ) -> bool {
        match pattern.calls.get(stage) {
            None => machine.run(&pattern.last, &mut |machine| visit(self, machine)),
            Some((loops, _)) => {
                machine.run(loops, &mut |machine| self.chains(pattern, stage, machine, visit))
            }
        }
    }

    fn chains<'w>(
        &mut self,
        pattern: &PatternPlan,
        stage: usize,
        machine: &mut Machine<'w>,
        visit: Visit<'_, 'r, 'w>,
    ) -> bool {
        let (call, world) = (&pattern.calls[stage].1, machine.world);
        let mut arguments = Vec::new();
        call.arguments.iter().for_each(|argument| machine.argument_words(argument, &mut arguments));
        let request = Request {
            arguments: &arguments,
            length: call.length,
            partial: call.partial,
            or_shorter: false,
        };
        let (plan, mut search) = self.engine.take_search(call, world, self.searches);
        let mut go_on_with = |trail: &crate::exec::Trail| {
            machine.memory.trails[call.trail.0].copy_from(trail);
            self.matches(pattern, stage + 1, machine, visit)
        };
        let go_on = match call.named {
            true => search.for_each(plan, world, request, &mut go_on_with),
            false => search.find(plan, world, request).is_none_or(go_on_with),
        };
        self.searches[chain_index(call.chain, world.board.mirror)].push(search);
        go_on && !world.fuel.is_out()
    }

    /// Applies the targets to a match of the pattern, whose chains may still be `pending`.
    fn conclude(&mut self, machine: &mut Machine, sink: &mut dyn Sink, pending: bool) -> bool {
        let (plan, state) = (self.plan, machine.world.state);
        let mut conclusions = Conclusions::default();
        let mut go_on = true;
        for target in &plan.targets {
            go_on = go_on
                && self.matches(&target.pattern, 0, machine, &mut |this, machine| {
                    target.actions.iter().for_each(|(asserts, label)| {
                        conclusions.add(state, *asserts, machine.term(label))
                    });
                    !this.rule.keeps_one
                        || this.offer(std::mem::take(&mut conclusions), machine, sink, pending)
                });
        }
        // A query has no targets, and every match counts.
        go_on
            && (conclusions.is_empty() && !plan.targets.is_empty()
                || self.offer(conclusions, machine, sink, pending))
    }

    fn offer(
        &mut self,
        conclusions: Conclusions,
        machine: &mut Machine,
        sink: &mut dyn Sink,
        pending: bool,
    ) -> bool {
        if !sink.wants(&conclusions) {
            return true;
        }
        let plan = self.plan;
        let mut give = |this: &mut Runner, machine: &mut Machine| {
            !machine.world.fuel.is_out()
                && sink.take(
                    Instance { conclusions: conclusions.clone(), binding: this.binding(machine) },
                    None,
                )
        };
        if pending {
            self.chains(&plan.pattern, 0, machine, &mut give)
        } else {
            give(self, machine)
        }
    }

    /// The values of the header's variables, and the chains found last.
    fn binding(&self, machine: &Machine) -> Vec<Value> {
        let value = |var: &Var| machine.memory.value(*var, self.plan.frame.vars[var.0]);
        let mut binding = vec![Value::Nothing; self.plan.registers.len()];
        for variable in self
            .rule
            .indices
            .iter()
            .chain(&self.rule.pattern.binders)
            .map(|binder| binder.variable.0)
        {
            binding[variable] = match &self.plan.registers[variable] {
                Bound::Term(Term::Var(var)) | Bound::Set(SetValue::Stored(SetRef::Var(var))) => {
                    value(var)
                }
                Bound::Index(index) => Value::Index(*index),
                _ => Value::Nothing,
            };
        }
        for call in self.rule.chain_calls() {
            if let Bound::Trail(var) = self.plan.registers[call.trail.0]
                && machine.memory.trail(var).has_begun()
            {
                binding[call.trail.0] = Value::Trail(
                    machine
                        .memory
                        .trail(var)
                        .history(&self.engine.program[call.chain], machine.world.board),
                );
            }
        }
        binding
    }
}
