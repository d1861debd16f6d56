//! Chains. An outline says which clause makes each step. It may begin with a *gap*: any number of
//! steps, at least one, of which nothing is known but the chain's invariants.

use super::{Encoder, Env, Maybe, Set, Val};
use crate::prove::circuit::Bit;
use crate::prove::domain::{Domain, WholeBoard};
use sudolog_language::logic::{
    Chain, ChainId, Clause, FieldId, History, PastStep, Range, Step, StepAt, Type, Value, Variable,
    for_each_index_tuple,
};

pub const MAX_VARIANTS: usize = 10_000;
const MAX_MEMBERS: i64 = 9;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StepId(pub(super) usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TrailId(usize);

/// A clause with values for its indices.
#[derive(Clone)]
pub struct Variant {
    pub clause: usize,
    pub indices: Vec<i64>,
    pub cost: i64,
    pub is_end: bool,
}

#[derive(Clone)]
pub struct Outline {
    pub has_gap: bool,
    pub steps: Vec<Variant>,
}

pub(super) struct StepData {
    /// By clause.
    pub made_by: Vec<Bit>,
    fields: Vec<Val>,
    /// Within a gap it is made when first asked for.
    previous: Option<StepId>,
}

#[derive(Clone)]
pub(super) struct TrailData {
    chain: ChainId,
    arguments: Vec<Val>,
    /// The start; if there is a gap, its first and last steps, which may be one; then the others.
    steps: Vec<StepId>,
    has_gap: bool,
}

/// The list is complete only if it is no longer than [`MAX_VARIANTS`].
pub fn variants(chain: &Chain) -> Vec<Variant> {
    let mut variants = Vec::new();
    for (clause, Clause { indices, cost, is_end, .. }) in chain.clauses.iter().enumerate() {
        for_each_index_tuple(indices, &mut |values| {
            let cost = cost.evaluate(&|variable| values[variable.0 - indices[0].variable.0]);
            let variant = Variant { clause, indices: values.to_vec(), cost, is_end: *is_end };
            variants.extend((cost >= 1).then_some(variant));
            variants.len() <= MAX_VARIANTS
        });
    }
    variants
}

/// A gap needs a short list of symbols for every set that a step may read.
pub fn can_have_gap(chain: &Chain) -> bool {
    let is_set = |variable: &Variable| matches!(variable.ty, Type::Set(_));
    !chain.parameters.iter().any(is_set)
        && !chain.start.iter().any(|(field, _)| is_set(&chain.fields[field.0]))
        && (0..chain.fields.len())
            .flat_map(|field| sizes(chain, FieldId(field)))
            .all(|size| size <= MAX_MEMBERS)
}

/// How many members a field has, in each variant in which it is a set.
fn sizes(chain: &Chain, field: FieldId) -> Vec<i64> {
    let size = |variant: Variant| {
        let clause = &chain.clauses[variant.clause];
        let position = clause.fields.iter().position(|&own| own == field)?;
        let Range::Subsets(size, _) = &clause.pattern.binders[position].range else { return None };
        Some(size.evaluate(&|variable| variant.indices[variable.0 - clause.indices[0].variable.0]))
    };
    variants(chain).into_iter().filter_map(size).collect()
}

impl<'a, D: Domain<'a>> Encoder<'a, D> {
    /// `None` if there plainly is no such chain.
    pub fn assume_chain(
        &mut self,
        id: ChainId,
        arguments: Vec<Val>,
        outline: &Outline,
    ) -> Option<TrailId> {
        let chain = &self.context.program[id];
        for argument in &arguments {
            match argument {
                Val::Nothing => return None,
                Val::Element(element) => self.require(element.present),
                _ => {}
            }
        }
        let mut fields = vec![Val::Nothing; chain.fields.len()];
        for (field, value) in &chain.start {
            fields[field.0] =
                self.argument(value, &Env::new(&chain.parameters, arguments.clone(), None));
        }
        let made_by = vec![Bit::FALSE; chain.clauses.len()];
        let start =
            self.add_step(StepData { made_by, fields, previous: Some(StepId(self.steps.len())) });
        let mut trail =
            TrailData { chain: id, arguments, steps: vec![start], has_gap: outline.has_gap };
        if outline.has_gap {
            for previous in [Some(start), None] {
                let step = self.step_of_gap(&trail, false);
                self.steps[step.0].previous = previous;
                trail.steps.push(step);
            }
        }
        for variant in &outline.steps {
            let clause = &chain.clauses[variant.clause];
            let mut env = Env::new(
                &clause.variables,
                trail.arguments.clone(),
                Some(self.add_trail(trail.clone())),
            );
            for (binder, &index) in clause.indices.iter().zip(&variant.indices) {
                env.values[binder.variable.0] = Val::Index(index);
            }
            self.assume(&clause.pattern, &mut env, &mut std::iter::empty())?;
            let mut fields = vec![Val::Nothing; chain.fields.len()];
            for (field, binder) in clause.fields.iter().zip(&clause.pattern.binders) {
                fields[field.0] = env.values[binder.variable.0].clone();
            }
            let made_by =
                (0..chain.clauses.len()).map(|clause| Bit::of(clause == variant.clause)).collect();
            let step =
                self.add_step(StepData { made_by, fields, previous: trail.steps.last().copied() });
            trail.steps.push(step);
        }
        Some(self.add_trail(trail))
    }

    /// Whether each of its chain's invariants holds of a trail's last step.
    pub fn invariants_at_last(&mut self, trail: TrailId) -> Vec<Bit> {
        let trail = self.trails[trail.0].clone();
        self.invariants_at(&trail, trail.steps[trail.steps.len() - 1])
    }

    fn invariants_at(&mut self, trail: &TrailData, step: StepId) -> Vec<Bit> {
        let first = trail.steps.get(1).unwrap_or(&step);
        let (first, own) = (&self.steps[first.0].fields, &self.steps[step.0].fields);
        let invariants = self.context.invariants.get(&trail.chain).into_iter().flatten();
        invariants
            .map(|invariant| invariant.holds(&mut self.domain, &trail.arguments, first, own))
            .collect()
    }

    /// Some step of the gap; or, if `may_be_start`, perhaps the start.
    fn step_of_gap(&mut self, trail: &TrailData, may_be_start: bool) -> StepId {
        let chain = &self.context.program[trail.chain];
        let steps = chain.clauses.iter().filter(|clause| !clause.is_end).count();
        let mut cases = self.domain.circuit().one_of(steps + usize::from(may_be_start));
        let made_by: Vec<Bit> = chain
            .clauses
            .iter()
            .map(|clause| if clause.is_end { Bit::FALSE } else { cases.remove(0) })
            .collect();
        let is_start = cases.pop().unwrap_or(Bit::FALSE);
        let mut fields = Vec::new();
        for (index, field) in chain.fields.iter().enumerate() {
            let holders = chain
                .clauses
                .iter()
                .zip(&made_by)
                .filter(|(clause, _)| clause.fields.contains(&FieldId(index)));
            let at_start = self.steps[trail.steps[0].0].fields[index].clone();
            fields.push(match (field.ty, at_start) {
                (Type::Element(sort), at_start) => {
                    self.domain.fresh(sort).map_or(Val::Nothing, |symbol| {
                        let mut has: Vec<Bit> = holders.map(|(_, made)| *made).collect();
                        if let (Val::Element(at_start), true) = (at_start, may_be_start) {
                            let is_same = self.domain.equal(symbol, at_start.symbol);
                            self.domain.circuit().require([!is_start, is_same]);
                            has.push(self.domain.circuit().and([is_start, at_start.present]));
                        }
                        Val::Element(Maybe { symbol, present: self.domain.circuit().or(has) })
                    })
                }
                (Type::Set(sort), _) => {
                    let sizes = sizes(chain, FieldId(index));
                    let has = self.domain.circuit().or(holders.map(|(_, made)| *made));
                    // Members may be equal, so a longer list covers the smaller sets too.
                    let member = |_| {
                        let present =
                            if sizes.contains(&0) { self.domain.circuit().fresh() } else { has };
                        Some(Maybe { symbol: self.domain.fresh(sort)?, present })
                    };
                    let widest = sizes.iter().copied().max().unwrap_or(0);
                    Val::Set(Set::Listed((0..widest).filter_map(member).collect()))
                }
                _ => Val::Nothing,
            });
        }
        let step = self.add_step(StepData { made_by, fields, previous: None });
        for holds in self.invariants_at(trail, step) {
            self.domain.circuit().require([is_start, holds]);
        }
        step
    }

    fn add_step(&mut self, step: StepData) -> StepId {
        self.steps.push(step);
        StepId(self.steps.len() - 1)
    }

    fn add_trail(&mut self, trail: TrailData) -> TrailId {
        self.trails.push(trail);
        TrailId(self.trails.len() - 1)
    }

    pub(super) fn has_gap(&self, trail: TrailId) -> bool {
        self.trails[trail.0].has_gap
    }

    pub(super) fn steps_of(&self, trail: TrailId) -> &[StepId] {
        &self.trails[trail.0].steps[1..]
    }

    /// Steps that the trail has, but of a gap only the two ends.
    pub(super) fn known_steps(&self, trail: TrailId) -> Vec<(Val, Bit)> {
        self.steps_of(trail).iter().map(|&step| (Val::Step(step), Bit::TRUE)).collect()
    }

    /// Steps one of which is whichever step the solver needs.
    pub(super) fn any_step(&mut self, trail: TrailId) -> Vec<(Val, Bit)> {
        let mut steps = self.known_steps(trail);
        if self.has_gap(trail) {
            let step = self.step_of_gap(&self.trails[trail.0].clone(), false);
            steps.splice(..2, [(Val::Step(step), Bit::TRUE)]);
        }
        steps
    }

    pub(super) fn step(&mut self, step: &Step, env: &Env) -> StepId {
        let trail = self.trails[env.trail(step.trail).0].clone();
        let last = trail.steps.len() - 1;
        let mut at = match step.at {
            StepAt::First => trail.steps[last.min(1)],
            StepAt::Last => trail.steps[last],
            StepAt::Variable(variable) => match env.values[variable.0] {
                Val::Step(step) => step,
                _ => trail.steps[0],
            },
        };
        for _ in 0..step.back {
            let previous =
                self.steps[at.0].previous.unwrap_or_else(|| self.step_of_gap(&trail, true));
            self.steps[at.0].previous = Some(previous);
            at = previous;
        }
        at
    }

    pub(super) fn field(&mut self, step: &Step, field: FieldId, env: &Env) -> Val {
        let step = self.step(step, env);
        self.steps[step.0].fields[field.0].clone()
    }
}

impl Encoder<'_, WholeBoard<'_>> {
    /// In the model just found, for a value without gaps.
    pub fn decoded(&self, value: &Val) -> Value {
        let all = |values: &[Val]| values.iter().map(|value| self.decoded(value)).collect();
        match value {
            Val::Nothing | Val::Step(_) => Value::Nothing,
            Val::Index(index) => Value::Index(*index),
            Val::Element(element) => Value::Element(self.domain.element(element.symbol)),
            Val::Set(set) => {
                let mut members = match set {
                    Set::All(sort) => (0..self.domain.seen.size(*sort)).collect(),
                    Set::Members(relation, owner) => self
                        .domain
                        .seen
                        .lefts(*relation)
                        .row(self.domain.element(owner.symbol))
                        .to_vec(),
                    Set::Listed(members) => {
                        members.iter().map(|member| self.domain.element(member.symbol)).collect()
                    }
                };
                members.sort_unstable();
                members.dedup();
                Value::Set(members)
            }
            Val::Trail(trail) => {
                let past = |step: &StepId| PastStep {
                    clause: self.steps[step.0].made_by.iter().position(|&made| made == Bit::TRUE),
                    fields: all(&self.steps[step.0].fields),
                };
                let TrailData { arguments, steps, .. } = &self.trails[trail.0];
                Value::Trail(History {
                    arguments: all(arguments),
                    steps: steps.iter().map(past).collect(),
                })
            }
        }
    }
}
