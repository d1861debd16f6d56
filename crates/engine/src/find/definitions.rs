//! Runs the definitions that are nested in a rule: inductive predicates, lemmas, and the chains
//! that formulas call.
//!
//! Each has a plan of its own, made on first use and shared by all threads. What they find depends
//! only on the state, so a thread keeps it until the state changes, for all the rules that ask.

use super::plan::RulePlan;
use super::{Engine, Searches, Workspace, chain_index};
use crate::chain::{MAX_LENGTH, Request, Search};
use crate::exec::{Definitions, Derived, Instances, Machine, Memory, Trail, World};
use crate::plan::{
    Facts, Frame, Group, GroupPlan, Nested, NestedCall, PlanError, Rewrite, Term, refutes,
};
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};
use sudolog_language::board::{BitSet, Mirror, Sort, State};
use sudolog_language::logic::{Fuel, Instance, LemmaInstance, Lemmas, Limit, Member};

/// The facts that a thread keeps may take this many words, 16 MiB. Then it starts afresh.
const MAX_KEPT_WORDS: usize = 1 << 21;
const MAX_INSTANCES: usize = 100_000;

/// Plans that are made on first use.
pub(super) struct Plans<Key, Plan>(Mutex<HashMap<Key, Result<Arc<Plan>, PlanError>>>);

impl<Key, Plan> Default for Plans<Key, Plan> {
    fn default() -> Self {
        Plans(Mutex::default())
    }
}

impl<Key: Eq + Hash + Clone, Plan> Plans<Key, Plan> {
    fn get(
        &self,
        key: &Key,
        make: impl FnOnce() -> Result<Plan, PlanError>,
    ) -> Result<Arc<Plan>, PlanError> {
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = all().get(key) {
            return known.clone();
        }
        // Without the lock, since one plan may need another.
        let made = make().map(Arc::new);
        all().entry(key.clone()).or_insert(made).clone()
    }
}

/// What one thread keeps of the nested definitions.
#[derive(Default)]
pub(super) struct Kept {
    /// That of the state in which the facts and the instances were found.
    revision: u64,
    groups: Vec<KeptGroup>,
    words: usize,
    instances: HashMap<Lemmas, Arc<Instances>>,
    of_members: HashMap<Member, Arc<Instances>>,
    memories: HashMap<Member, Memory>,
    /// By chain and mirror.
    pub searches: Vec<Searches>,
}

struct KeptGroup {
    group: Group,
    mirror: Mirror,
    plan: Arc<GroupPlan>,
    /// Taken out while in use.
    memory: Option<Memory>,
    by_context: HashMap<Vec<u64>, Arc<Derived>>,
    /// Mostly, one context is asked about many times in a row.
    latest: Option<(Vec<u64>, Arc<Derived>)>,
}

pub(super) struct Definer<'e> {
    pub engine: &'e Engine<'e>,
    pub kept: RefCell<Box<Kept>>,
}

impl Engine<'_> {
    /// Lends the world that a member runs in.
    pub(super) fn in_world<T>(
        &self,
        member: usize,
        state: &State,
        fuel: &Fuel,
        workspace: &mut Workspace,
        run: impl FnOnce(World, &mut Workspace) -> T,
    ) -> T {
        let rule = &self.program[self.member(member).rule];
        let world = World::bare(self.mirrored(rule.mirror), state, fuel);
        if !self.plan(member).is_ok_and(|plan| plan.has_nested) {
            return run(world, workspace);
        }
        let definer =
            Definer { engine: self, kept: workspace.kept.take().unwrap_or_default().into() };
        let result = run(World { definitions: &definer, ..world }, workspace);
        workspace.kept = Some(definer.kept.into_inner());
        result
    }

    /// Plans all that a plan has nested in it, so that a fault shows before anything runs.
    pub(super) fn prepare_nested(&self, frame: &Frame, mirror: Mirror) -> Result<(), PlanError> {
        frame.nested.iter().try_for_each(|nested| match nested {
            Nested::Group(group) => self.group_plan(group, mirror).map(drop),
            Nested::Chain(chain) => self.chain_plan(*chain, mirror).map(drop),
            Nested::Lemmas(lemmas) => self
                .lemma_members(*lemmas)
                .iter()
                .try_for_each(|member| self.lemma_plan(member).map(drop)),
        })
    }

    /// Whether a rule's condition holds only of labels that a trial over singles refutes.
    pub(super) fn is_refutation(&self, plan: &RulePlan) -> bool {
        let Some(z) = plan.supposed else { return false };
        refutes(&plan.condition, z, &|facts, arguments| {
            let (Facts::Of { group, member, .. }, [supposed, label]) = (facts, arguments) else {
                return None;
            };
            let role = self.group_plan(group, Mirror::NONE).ok()?.roles.as_ref()?[*member];
            (*supposed == Term::Var(z)).then(|| (label.clone(), role))
        })
    }

    fn group_plan(&self, group: &Group, mirror: Mirror) -> Result<Arc<GroupPlan>, PlanError> {
        self.group_plans.get(&(group.clone(), mirror.index()), || {
            let plan = GroupPlan::new(self.program, group, self.mirrored(mirror), self.rewrites)?;
            self.prepare_nested(&plan.frame, mirror).map(|()| plan)
        })
    }

    fn lemma_members(&self, lemmas: Lemmas) -> Vec<Member> {
        self.program.lemma_members(lemmas, &self.selection.members)
    }

    fn lemma_plan(&self, member: &Member) -> Result<Arc<RulePlan>, PlanError> {
        self.lemma_plans.get(member, || self.make_plan(member))
    }
}

impl Definer<'_> {
    /// Forgets what was found in another state.
    fn kept(&self, world: World) -> std::cell::RefMut<'_, Box<Kept>> {
        let (mut kept, revision) = (self.kept.borrow_mut(), world.state.revision());
        let is_stale = std::mem::replace(&mut kept.revision, revision) != revision;
        if is_stale {
            kept.instances.clear();
            kept.of_members.clear();
        }
        if is_stale || kept.words > MAX_KEPT_WORDS {
            kept.words = 0;
            for own in &mut kept.groups {
                own.by_context.clear();
                own.latest = None;
            }
        }
        kept
    }

    /// Whether what has just been found may be kept. It is not all there is if the fuel ran out.
    fn may_keep(&self, world: World) -> bool {
        self.engine.rewrites.has(Rewrite::SharedSearches) && !world.fuel.is_out()
    }

    /// Runs `search` for each length, until it returns false.
    fn by_length(
        &self,
        world: World,
        call: &NestedCall,
        arguments: &[u64],
        mut run: impl FnMut(&mut Search, &crate::chain::ChainPlan, Request) -> bool,
    ) -> bool {
        let (engine, partial) = (self.engine, call.partial);
        let mut kept = self.kept.borrow_mut();
        kept.searches.resize_with(engine.chains.len(), Vec::new);
        let (plan, mut search) = engine.take_search(call.chain, world.board, &mut kept.searches);
        drop(kept);
        // One length beyond the greatest is enough to report that limit.
        let mut lengths = call.lengths.clone().take(MAX_LENGTH as usize + 2);
        let go_on = lengths.all(|length| {
            run(&mut search, plan, Request { arguments, length, partial, or_shorter: false })
        });
        self.kept.borrow_mut().searches[chain_index(call.chain, world.board.mirror)].push(search);
        go_on
    }

    pub fn instances_of(&self, world: World, member: &Member) -> Arc<Instances> {
        if let Some(known) = self.kept(world).of_members.get(member) {
            return known.clone();
        }
        let plan =
            self.engine.lemma_plan(member).expect("it is planned with the rules that use it");
        let memory = self.kept.borrow_mut().memories.remove(member);
        let mut memory = memory.unwrap_or_else(|| Memory::new(&plan.frame, world.board));
        let (lemma, mut found) = (&self.engine.program[member.rule].body, BTreeMap::new());
        Machine::new(world, &mut memory).run(&plan.pattern.last, &mut |machine| {
            let Instance { binding, .. } = plan.lemma_instance(lemma, machine);
            let guardians = lemma.guardians(&binding).unwrap_or_default().to_vec();
            // The least binding stands for all, so that the choice does not depend on the plan.
            let least = found.entry(guardians).or_insert_with(|| binding.clone());
            *least = binding.min(std::mem::take(least));
            found.len() <= MAX_INSTANCES || world.fuel.give_up(Limit::Results)
        });
        let of_member =
            |(guardians, binding)| LemmaInstance { member: member.clone(), binding, guardians };
        let instances = packed(world, found.into_iter().map(of_member).collect());
        let mut kept = self.kept.borrow_mut();
        kept.memories.insert(member.clone(), memory);
        kept.of_members.extend(self.may_keep(world).then(|| (member.clone(), instances.clone())));
        instances
    }
}

fn packed(world: World, instances: Vec<LemmaInstance>) -> Arc<Instances> {
    let as_set = |instance: &LemmaInstance| {
        let mut set = BitSet::empty(world.board.size(Sort::Label));
        instance.guardians.iter().for_each(|&label| set.insert(label));
        set
    };
    Arc::new(Instances { guardians: instances.iter().map(as_set).collect(), instances })
}

impl Definitions for Definer<'_> {
    fn derived(&self, world: World, group: &Group, context: &[u64]) -> Arc<Derived> {
        let (mut kept, mirror) = (self.kept(world), world.board.mirror);
        let position =
            kept.groups.iter().position(|own| own.group == *group && own.mirror == mirror);
        let position = position.unwrap_or_else(|| {
            let plan =
                self.engine.group_plan(group, mirror).expect("it is planned with its callers");
            let (memory, by_context, latest) = Default::default();
            kept.groups.push(KeptGroup {
                group: group.clone(),
                mirror,
                plan,
                memory,
                by_context,
                latest,
            });
            kept.groups.len() - 1
        });
        let own = &mut kept.groups[position];
        if let Some((_, latest)) = own.latest.as_ref().filter(|(known, _)| known == context) {
            return latest.clone();
        }
        let (known, plan, memory) =
            (own.by_context.get(context).cloned(), own.plan.clone(), own.memory.take());
        drop(kept);
        let mut memory = memory.unwrap_or_else(|| Memory::new(&plan.frame, world.board));
        let is_new = known.is_none();
        let derived = known
            .unwrap_or_else(|| Arc::new(Machine::new(world, &mut memory).derive(&plan, context)));

        let mut kept = self.kept.borrow_mut();
        kept.groups[position].memory = Some(memory);
        if is_new && self.may_keep(world) {
            let facts = derived.rounds.iter().map(|round| 2 * round.len());
            kept.words += derived.tables.iter().map(Vec::len).chain(facts).sum::<usize>();
            kept.groups[position].by_context.insert(context.to_vec(), derived.clone());
        }
        kept.groups[position].latest =
            (!world.fuel.is_out()).then(|| (context.to_vec(), derived.clone()));
        derived
    }

    fn has_chain(&self, world: World, call: &NestedCall, arguments: &[u64]) -> bool {
        !self.by_length(world, call, arguments, |search, plan, request| {
            search.find(plan, world, request).is_none()
        })
    }

    fn for_each_chain(
        &self,
        world: World,
        call: &NestedCall,
        arguments: &[u64],
        visit: &mut dyn FnMut(&Trail) -> bool,
    ) -> bool {
        self.by_length(world, call, arguments, |search, plan, request| {
            search.for_each(plan, world, request, false, visit)
        })
    }

    fn instances(&self, world: World, lemmas: Lemmas) -> Arc<Instances> {
        if let Some(known) = self.kept(world).instances.get(&lemmas) {
            return known.clone();
        }
        let mut all: Vec<LemmaInstance> = Vec::new();
        for member in self.engine.lemma_members(lemmas) {
            all.extend_from_slice(&self.instances_of(world, &member).instances);
        }
        all.sort_by(|a, b| a.guardians.cmp(&b.guardians));
        all.dedup_by(|a, b| a.guardians == b.guardians);
        let all = packed(world, all);
        self.kept
            .borrow_mut()
            .instances
            .extend(self.may_keep(world).then(|| (lemmas, all.clone())));
        all
    }
}
