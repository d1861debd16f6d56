//! Plans one rule, with values for its indices.

use super::changes::Footprint;
use super::ground::Single;
use crate::exec::Machine;
use crate::plan::*;
use sudolog_language::board::{BitSet, Board, Mark, Sort};
use sudolog_language::logic::{ChainId, Instance, Program, RuleBody, Value};

pub struct RulePlan {
    pub frame: Frame,
    pub pattern: PatternPlan,
    pub targets: Vec<TargetPlan>,
    /// Set for a lemma.
    guardians: Option<Set>,
    /// By variable of the rule.
    pub registers: Vec<Bound>,
    /// Set if the rule says that the last candidate of certain slots is a value.
    pub single: Option<Single>,
    /// Whether the rule has the form "for each label z of some set: if z has this chain, eliminate
    /// z".
    pub targeted: bool,
    /// Set if it can be matched again just where the state has changed.
    pub footprint: Option<Footprint>,
    /// Whether it, or a chain that it calls, has a definition [nested](Frame::nested) in it.
    pub has_nested: bool,
    /// What the header's variables must satisfy, for comparing one rule's instances.
    pub condition: Vec<Prop>,
    /// The answer of `Engine::lists_shorter`.
    pub lists_shorter: std::sync::OnceLock<bool>,
}

pub struct TargetPlan {
    pub pattern: PatternPlan,
    /// Whether each asserts, and its label.
    pub actions: Vec<(bool, Term)>,
}

/// A rule before its loops are chosen.
pub struct LoweredRule<'a> {
    pub build: Builder<'a>,
    pub pattern: LoweredPattern,
    pub targets: Vec<(LoweredPattern, Vec<(bool, Term)>)>,
    pub guardians: Option<Block>,
    pub registers: Vec<Bound>,
}

impl<'a> LoweredRule<'a> {
    pub fn new(
        program: &'a Program,
        rule: &RuleBody,
        indices: &[i64],
        board: &'a Board,
    ) -> Result<Self, PlanError> {
        let mut lowering = Lowering::new(program, board);
        let mut registers = Lowering::environment(
            &rule.variables,
            indices.iter().copied().map(Bound::Index).collect(),
        );
        let pattern = lowering.pattern(&rule.pattern, &rule.variables, &mut registers)?;
        let mut targets = Vec::new();
        for target in &rule.targets {
            let mut pattern = lowering.pattern(&target.pattern, &rule.variables, &mut registers)?;
            let mut actions = Vec::new();
            for action in &target.actions {
                if let Some(label) = lowering.term(&action.label, &registers)? {
                    pattern.conjuncts.extend(lowering.has_value(&label).into_conjuncts());
                    actions.push((action.asserts, label));
                }
            }
            targets.push((pattern, actions));
        }
        let mut guardians = None;
        if let Some(claim) = &rule.claim {
            let set = lowering.set(&claim.guardians, &rule.variables, &registers)?;
            guardians = Some(lowering.members(&set, Sort::Label)?);
        }
        Ok(LoweredRule { build: lowering.build, pattern, targets, guardians, registers })
    }

    /// All that the rule says of its header's variables, as conjuncts. `None` if it calls chains.
    fn whole(&self) -> Option<Vec<Prop>> {
        let mut patterns = self.targets.iter().map(|(own, _)| own).chain([&self.pattern]);
        if patterns.any(|pattern| !pattern.calls.is_empty()) {
            return None;
        }
        let acts = |(target, actions): &(LoweredPattern, Vec<(bool, Term)>)| {
            // No condition has a count without variables, so the actions are never taken for one.
            let actions = Block { vars: Vec::new(), conjuncts: vec![is_news(actions)] };
            let conjuncts = [&target.conjuncts[..], &[Prop::Count(true, actions, 1, 1)]].concat();
            Prop::Exists(true, Block { vars: target.vars.clone(), conjuncts })
        };
        let guards = self.guardians.iter().map(|block| Prop::Exists(true, block.clone()));
        let effects = Prop::Or(self.targets.iter().map(acts).chain(guards).collect());
        Some([&self.pattern.conjuncts[..], &[effects]].concat())
    }
}

/// That one of the actions would change the state.
fn is_news(actions: &[(bool, Term)]) -> Prop {
    let changes = |(asserts, label): &(bool, Term)| {
        let mark = if *asserts { Mark::Value } else { Mark::Candidate };
        Prop::Atom(!asserts, Atom::Marked(mark, label.clone()))
    };
    Prop::or(actions.iter().map(changes))
}

impl RulePlan {
    pub fn new(
        program: &Program,
        rule: &RuleBody,
        indices: &[i64],
        board: &Board,
        rewrites: Rewrites,
    ) -> Result<RulePlan, PlanError> {
        let mut lowered = LoweredRule::new(program, rule, indices, board)?;
        if rewrites.has(Rewrite::NormalForm) {
            lowered.pattern.normalise(&mut lowered.build, false);
            lowered
                .targets
                .iter_mut()
                .for_each(|(own, _)| own.normalise(&mut lowered.build, false));
        }
        let whole = lowered.whole().filter(|_| !rule.is_query());
        let single =
            if rewrites.has(Rewrite::Singles) { Single::recognise(&lowered) } else { None };
        let LoweredRule { build, mut pattern, mut targets, guardians, registers } = lowered;
        if let Some(whole) = whole.as_ref().filter(|_| rewrites.has(Rewrite::Symmetry)) {
            pattern.conjuncts.extend(orderings(&build.vars, &pattern.vars, whole));
        }
        let is_plain = matches!(
            &targets[..],
            [(target, _)]
                if target.vars.is_empty() && target.calls.is_empty()
        );
        for (target, actions) in &mut targets {
            target.conjuncts.push(is_news(actions));
            if is_plain {
                pattern.conjuncts.append(&mut target.conjuncts);
            }
        }
        let condition = pattern.conjuncts.clone();
        let mut compiler = Compiler::new(build, rewrites);
        let concludes = |(target, _): &(LoweredPattern, _)| {
            Prop::Exists(true, Block { vars: target.vars.clone(), conjuncts: target.conjuncts.clone() })
        };
        let has_targets = whole.is_some() && !targets.is_empty();
        let purpose = has_targets.then(|| Prop::or(targets.iter().map(concludes)));
        let pattern = compiler.pattern(pattern, purpose.as_ref());
        let guardians = guardians.map(|block| compiler.set(block.vars[0], &block.conjuncts));
        let outer = compiler.bound.len();
        let plan_target = |(pattern, actions)| {
            compiler.bound.truncate(outer);
            TargetPlan { pattern: compiler.pattern(pattern, None), actions }
        };
        let targets = targets.into_iter().map(plan_target).collect();
        let is_flat = compiler.build.nested.is_empty() && rewrites.has(Rewrite::Changes);
        let whole = whole.filter(|_| is_flat && guardians.is_none());
        let mut plan = RulePlan {
            frame: compiler.frame(),
            footprint: whole.and_then(|whole| Footprint::new(&pattern.last, Prop::And(whole))),
            pattern,
            targets,
            guardians,
            registers,
            single,
            targeted: false,
            has_nested: false,
            condition,
            lists_shorter: Default::default(),
        };
        if std::env::var("DUMP").is_ok() { eprintln!("PLAN {:?}\nTARGETS {:?}", plan.pattern, plan.targets.iter().map(|t| &t.pattern).collect::<Vec<_>>()); }
        plan.targeted = rewrites.has(Rewrite::Targets) && is_plain && plan.is_targeted();
        Ok(plan)
    }

    fn is_targeted(&self) -> bool {
        let [(Loops { domains, .. }, call)] = &self.pattern.calls[..] else { return false };
        let [Domain::Elements(z, _)] = &domains[..] else { return false };
        !call.named
            && call.shortest == call.length
            && call.terms().iter().all(Option::is_some)
            && self.targets[0].actions == [(false, Term::Var(*z))]
    }

    /// The values of the header's variables, in the match that the machine has bound.
    pub fn binding(&self, rule: &RuleBody, machine: &Machine) -> Vec<Value> {
        let mut binding = vec![Value::Nothing; self.registers.len()];
        for variable in
            rule.indices.iter().chain(&rule.pattern.binders).map(|binder| binder.variable.0)
        {
            binding[variable] = match &self.registers[variable] {
                Bound::Term(Term::Var(var)) | Bound::Set(SetValue::Stored(SetRef::Var(var))) => {
                    machine.memory.value(*var, self.frame.vars[var.0])
                }
                Bound::Index(index) => Value::Index(*index),
                _ => Value::Nothing,
            };
        }
        binding
    }

    /// That match of a lemma, with its guardians.
    pub fn lemma_instance(&self, lemma: &RuleBody, machine: &mut Machine) -> Instance {
        let mut binding = self.binding(lemma, machine);
        if let Some((claim, guardians)) = lemma.claim.as_ref().zip(self.guardians.as_ref()) {
            let guardians = BitSet::from_words(&machine.set_words(guardians));
            binding[claim.variable.0] = Value::Set(guardians.iter().collect());
        }
        Instance { conclusions: Default::default(), binding }
    }

    pub fn calls(&self) -> impl Iterator<Item = &ChainStage> {
        let patterns =
            std::iter::once(&self.pattern).chain(self.targets.iter().map(|target| &target.pattern));
        patterns.flat_map(|pattern| &pattern.calls).map(|(_, call)| call)
    }

    pub fn chains(&self) -> impl Iterator<Item = ChainId> {
        self.calls().map(|call| call.chain)
    }
}
