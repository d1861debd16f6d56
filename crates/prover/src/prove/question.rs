//! Splits "is there an instance of this rule that meets the goal?" into cases, and puts one case
//! into gates.
//!
//! Within a case, the form of the instance is fixed and only its elements are unknown. For
//! `whip[3]` there is one case, with the skeleton `step, step, end`. If a chain has two step
//! clauses `a` and `b` of cost 1, length 3 has four: `a, a, end`, `a, b, end`, `b, a, end` and `b,
//! b, end`.

use super::circuit::Bit;
use super::domain::Domain;
use super::encode::{
    Encoder, Env, IndexedClause, MAX_INDEXED_CLAUSES, Maybe, Skeleton, Val, indexed_clauses,
};
use sudolog_language::board::Mark;
use sudolog_language::logic::{Chain, ChainCall, Member, Program, RuleBody, Target};

/// The most cases that one member may have.
pub const MAX_CASES: usize = 5_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// The instance contradicts a solution.
    Errs,
    /// It changes a state that has a solution.
    Fires,
}

/// One of a rule's targets, and a skeleton for each chain that it and the header call.
pub struct Case<'a> {
    pub rule: &'a RuleBody,
    pub indices: &'a [i64],
    /// `None` for a lemma.
    pub target: Option<&'a Target>,
    skeletons: Vec<Skeleton>,
}

/// What a case leaves to be read from a model.
pub struct Posed {
    pub env: Env,
    /// Each as whether it asserts, and its label.
    pub actions: Vec<(bool, Maybe)>,
}

/// The cases of one member, with every chain written out; `None` if they are too many.
pub fn unrolled<'a>(program: &'a Program, member: &'a Member) -> Option<Vec<Case<'a>>> {
    cases(program, member, |call| skeletons(&program[call.chain], call, length(call, member)))
}

/// Those of all the chains that a call asks for. The list ends once they [`are_too_many`].
pub fn skeletons(chain: &Chain, call: &ChainCall, length: i64) -> Vec<Skeleton> {
    let (clauses, mut skeletons) = (indexed_clauses(chain), Vec::new());
    for (tried, length) in call.lengths(length).enumerate() {
        if tried > MAX_CASES {
            // The longer ones are not listed, so the list must not pass as complete.
            skeletons.resize(MAX_CASES + 1, Skeleton { has_gap: false, steps: Vec::new() });
        }
        if skeletons.len() > MAX_CASES {
            break;
        }
        unroll(&clauses, call.partial, length, &mut Vec::new(), &mut skeletons);
    }
    skeletons
}

pub fn are_too_many(chain: &Chain, cases: usize) -> bool {
    cases > MAX_CASES || indexed_clauses(chain).len() > MAX_INDEXED_CLAUSES
}

pub fn length(call: &ChainCall, member: &Member) -> i64 {
    call.length.evaluate(&|index| member.indices[index.0])
}

/// A case for each target and each choice of skeletons; `None` if they are too many.
pub fn cases<'a>(
    program: &'a Program,
    member: &'a Member,
    skeletons: impl Fn(&ChainCall) -> Vec<Skeleton>,
) -> Option<Vec<Case<'a>>> {
    let (rule, mut cases) = (&*program[member.rule].body, Vec::new());
    for target in rule.targets.iter().map(Some).chain(rule.is_lemma().then_some(None)) {
        let mut choices = vec![Vec::new()];
        for call in
            rule.pattern.chains.iter().chain(target.iter().flat_map(|own| &own.pattern.chains))
        {
            let skeletons = skeletons(call);
            if are_too_many(&program[call.chain], skeletons.len() * choices.len()) {
                return None;
            }
            let longer = |skeleton: &Skeleton| {
                choices
                    .iter()
                    .map(|chosen| [chosen, std::slice::from_ref(skeleton)].concat())
                    .collect::<Vec<_>>()
            };
            choices = skeletons.iter().flat_map(longer).collect();
        }
        cases.extend(choices.into_iter().map(|skeletons| Case {
            rule,
            indices: &member.indices,
            target,
            skeletons,
        }));
    }
    Some(cases)
}

/// Adds the skeletons that continue `steps` at a cost of exactly `left`, until they are too many.
fn unroll(
    indexed_clauses: &[IndexedClause],
    partial: bool,
    left: i64,
    steps: &mut Vec<IndexedClause>,
    skeletons: &mut Vec<Skeleton>,
) {
    if steps.last().is_some_and(|step| step.is_end) || partial && left == 0 {
        return skeletons.push(Skeleton { has_gap: false, steps: steps.clone() });
    }
    let fits = |step: &&IndexedClause| {
        if step.is_end {
            !partial && step.cost == left
        } else {
            can_finish(indexed_clauses, partial, left - step.cost)
        }
    };
    for step in indexed_clauses.iter().filter(fits) {
        if skeletons.len() <= MAX_CASES {
            steps.push(step.clone());
            unroll(indexed_clauses, partial, left - step.cost, steps, skeletons);
            steps.pop();
        }
    }
}

/// Whether some steps, and an end unless `partial`, cost exactly so much.
fn can_finish(indexed_clauses: &[IndexedClause], partial: bool, cost: i64) -> bool {
    let mut possible = vec![partial];
    for total in 1..=cost.min(MAX_CASES as i64) {
        let begins = |step: &IndexedClause| {
            if step.is_end {
                !partial && step.cost == total
            } else {
                step.cost <= total && possible[(total - step.cost) as usize]
            }
        };
        possible.push(indexed_clauses.iter().any(begins));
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
        let skeletons = &mut self.skeletons.iter();
        encoder.assume(&self.rule.pattern, &mut env, skeletons)?;
        let Some(target) = self.target else {
            // A lemma errs if none of its guardians is true, and fires whenever it holds.
            if let Some(claim) = self.rule.claim.as_ref().filter(|_| goal == Goal::Errs) {
                let errs = encoder.formula(&claim.denial, true, &env);
                encoder.require(errs);
            }
            return Some(Posed { env, actions: Vec::new() });
        };
        encoder.assume(&target.pattern, &mut env, skeletons)?;
        let actions = target
            .actions
            .iter()
            .filter_map(|action| Some((action.asserts, encoder.term(&action.label, &env)?)));
        let actions: Vec<(bool, Maybe)> = actions.collect();
        let domain = &mut encoder.domain;
        // To assert a label errs if it is false, and fires if it is no value. To eliminate one errs
        // if it is true, and fires if it is a candidate.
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
