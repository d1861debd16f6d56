//! Splits "is there an instance of this rule that…" into cases, and puts one case into gates.

use super::circuit::Bit;
use super::domain::Domain;
use super::encode::{Encoder, Env, MAX_VARIANTS, Maybe, Outline, Val, Variant, variants};
use sudolog_language::board::Mark;
use sudolog_language::logic::{ChainCall, Member, Program, RuleBody, Target};

/// For one rule with one value of its indices.
pub const MAX_CASES: usize = 5_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// The instance contradicts a solution.
    Errs,
    /// It changes a state that has a solution.
    Fires,
}

/// One of a rule's targets, and an outline for each chain that it and the header call.
pub struct Case<'a> {
    pub rule: &'a RuleBody,
    pub indices: &'a [i64],
    pub target: &'a Target,
    outlines: Vec<Outline>,
}

/// What a case leaves to be read from a model.
pub struct Posed {
    pub env: Env,
    /// Each as whether it asserts, and its label.
    pub actions: Vec<(bool, Maybe)>,
}

/// The cases of one member, with every chain written out; `None` if they are too many.
pub fn unrolled<'a>(program: &'a Program, member: &'a Member) -> Option<Vec<Case<'a>>> {
    cases(program, member, |call| {
        let mut outlines = Vec::new();
        unroll(
            &variants(&program[call.chain]),
            call.partial,
            length(call, member),
            &mut Vec::new(),
            &mut outlines,
        );
        outlines
    })
}

/// Cases that cover the chains of this member at all the lengths that `members` have.
pub fn inductive<'a>(
    program: &'a Program,
    member: &'a Member,
    members: &[Member],
) -> Option<Vec<Case<'a>>> {
    cases(program, member, |call| {
        let ends = variants(&program[call.chain]).into_iter().filter(|variant| variant.is_end);
        let endings: Vec<Vec<Variant>> =
            if call.partial { vec![Vec::new()] } else { ends.map(|end| vec![end]).collect() };
        let mut outlines = Vec::new();
        for steps in endings {
            let cost = steps.first().map_or(0, |end| end.cost);
            if members.iter().any(|member| length(call, member) == cost) {
                outlines.push(Outline { has_gap: false, steps: steps.clone() });
            }
            outlines.push(Outline { has_gap: true, steps });
        }
        outlines
    })
}

fn length(call: &ChainCall, member: &Member) -> i64 {
    call.length.evaluate(&|index| member.indices[index.0])
}

fn cases<'a>(
    program: &'a Program,
    member: &'a Member,
    outlines: impl Fn(&ChainCall) -> Vec<Outline>,
) -> Option<Vec<Case<'a>>> {
    let (rule, mut cases) = (&*program[member.rule].body, Vec::new());
    for target in &rule.targets {
        let mut choices = vec![Vec::new()];
        for call in rule.pattern.chains.iter().chain(&target.pattern.chains) {
            let outlines = outlines(call);
            if outlines.len() * choices.len() > MAX_CASES
                || variants(&program[call.chain]).len() > MAX_VARIANTS
            {
                return None;
            }
            let longer = |outline: &Outline| {
                choices
                    .iter()
                    .map(|chosen| [chosen, std::slice::from_ref(outline)].concat())
                    .collect::<Vec<_>>()
            };
            choices = outlines.iter().flat_map(longer).collect();
        }
        cases.extend(choices.into_iter().map(|outlines| Case {
            rule,
            indices: &member.indices,
            target,
            outlines,
        }));
    }
    Some(cases)
}

/// Adds the outlines that continue `steps` at a cost of exactly `left`, until they are too many.
fn unroll(
    variants: &[Variant],
    partial: bool,
    left: i64,
    steps: &mut Vec<Variant>,
    outlines: &mut Vec<Outline>,
) {
    if steps.last().is_some_and(|step| step.is_end) || partial && left == 0 {
        return outlines.push(Outline { has_gap: false, steps: steps.clone() });
    }
    let fits = |step: &&Variant| match step.is_end {
        true => !partial && step.cost == left,
        false => can_finish(variants, partial, left - step.cost),
    };
    for step in variants.iter().filter(fits) {
        if outlines.len() <= MAX_CASES {
            steps.push(step.clone());
            unroll(variants, partial, left - step.cost, steps, outlines);
            steps.pop();
        }
    }
}

/// Whether some steps, and an end unless `partial`, cost exactly so much.
fn can_finish(variants: &[Variant], partial: bool, cost: i64) -> bool {
    let mut possible = vec![partial];
    for total in 1..=cost.min(MAX_CASES as i64) {
        let begins = |step: &Variant| match step.is_end {
            true => !partial && step.cost == total,
            false => step.cost <= total && possible[(total - step.cost) as usize],
        };
        possible.push(variants.iter().any(begins));
    }
    usize::try_from(cost).is_ok_and(|cost| possible.get(cost).is_none_or(|&possible| possible))
}

impl<'a> Case<'a> {
    /// Demands an instance that meets the goal; `None` if there plainly is none.
    pub fn pose<D: Domain<'a>>(&self, goal: Goal, encoder: &mut Encoder<'a, D>) -> Option<Posed> {
        let posed = self.try_pose(goal, encoder);
        encoder.require(Bit::of(posed.is_some()));
        posed
    }

    fn try_pose<D: Domain<'a>>(&self, goal: Goal, encoder: &mut Encoder<'a, D>) -> Option<Posed> {
        let indices = self.indices.iter().copied().map(Val::Index).collect();
        let mut env = Env {
            rule_indices: self.indices.len(),
            ..Env::new(&self.rule.variables, indices, None)
        };
        let outlines = &mut self.outlines.iter();
        encoder.assume(&self.rule.pattern, &mut env, outlines)?;
        encoder.assume(&self.target.pattern, &mut env, outlines)?;
        let actions = self
            .target
            .actions
            .iter()
            .filter_map(|action| Some((action.asserts, encoder.term(&action.label, &env)?)));
        let actions: Vec<(bool, Maybe)> = actions.collect();
        let domain = &mut encoder.domain;
        let meets_goal = |&(asserts, Maybe { symbol, present }): &(bool, Maybe)| {
            let holds_now = match (goal, asserts) {
                (Goal::Errs, _) => domain.is_true(symbol),
                (Goal::Fires, true) => domain.marked(Mark::Value, symbol),
                (Goal::Fires, false) => domain.marked(Mark::Candidate, symbol),
            };
            (present, holds_now.signed(!asserts))
        };
        let ways: Vec<_> = actions.iter().map(meets_goal).collect();
        let some_way = domain.circuit().any_pair(ways);
        encoder.require(some_way);
        Some(Posed { env, actions })
    }
}
