//! Why a rule draws a conclusion, or why it does not.
//!
//! The engine settles whether it does. If not, the reference evaluator looks for the binding that
//! is the least [`distance`] from holding, and for a chain, the longest partial one.

mod distance;
mod leaves;
mod search;
mod stall;

pub use distance::Lack;
pub use search::{Failing, Miss};
pub use stall::Stall;

use search::{Goal, Seeker};
use sudolog_engine::Engine;
use sudolog_language::board::{Label, State};
use sudolog_language::logic::*;
use sudolog_language::reference::{Reference, Scope};

/// The search is repeated with each, since a low bound prunes most.
const BOUNDS: [u32; 5] = [2, 4, 6, 9, 14];
/// One conjunct about positions may fail.
const ONE_SLIP: [u32; 1] = [distance::GEOMETRY];

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub engine: &'a Engine<'a>,
    pub state: &'a State,
    /// Without it, any conclusion would do.
    pub wanted: Option<(bool, Label)>,
    pub fuel: &'a Fuel,
    /// Whether to suspect only the rule, and no candidate.
    trusts_state: bool,
}

pub enum Nearest {
    /// Of a member's own condition.
    Miss(usize, Miss),
    Stall(Stall),
}

/// A goal, the choices of values for its first variables, and the earlier steps if it is a clause.
type Attempt<'a> = (&'a Goal<'a>, Vec<Vec<Value>>, Option<&'a History>);

impl<'a> Question<'a> {
    pub fn new(
        engine: &'a Engine<'a>,
        state: &'a State,
        wanted: Option<(bool, Label)>,
        fuel: &'a Fuel,
    ) -> Self {
        Question { engine, state, wanted, fuel, trusts_state: false }
    }

    /// For members that are known not to draw the conclusion.
    pub fn nearest(&self) -> Vec<Nearest> {
        let members = 0..self.engine.selection.members.len();
        let (with_chains, flat): (Vec<usize>, Vec<usize>) =
            members.partition(|&member| self.rule(member).calls_chains());
        let nearest = self
            .miss(&flat, true, &BOUNDS)
            .or_else(|| self.miss(&with_chains, true, &BOUNDS))
            .or_else(|| self.stall(&with_chains).map(Nearest::Stall))
            .or_else(|| self.miss(&with_chains, false, &BOUNDS));
        // If that blames candidates, the mistake may well be in the rule instead.
        let blames_state = matches!(
            &nearest,
            Some(Nearest::Miss(_, miss)) if miss.failing.iter().any(|own| !own.lacks.is_empty())
        );
        let trusting = Question { trusts_state: true, ..*self };
        nearest
            .into_iter()
            .chain(blames_state.then(|| trusting.miss(&flat, true, &ONE_SLIP)).flatten())
            .collect()
    }

    fn miss(&self, members: &[usize], follows_chains: bool, bounds: &[u32]) -> Option<Nearest> {
        let goals: Vec<Goal> =
            members.iter().flat_map(|&member| self.goals(member, follows_chains)).collect();
        let attempts = goals.iter().map(|goal| (goal, vec![self.indices(goal.member)], None));
        self.least(attempts.collect(), bounds)
            .map(|(index, miss)| Nearest::Miss(goals[index].member, miss))
    }

    fn rule(&self, member: usize) -> &'a RuleBody {
        &self.engine.program[self.engine.member(member).rule].body
    }

    fn indices(&self, member: usize) -> Vec<Value> {
        self.engine.member(member).indices.iter().copied().map(Value::Index).collect()
    }

    fn reference(&self, member: usize) -> Reference<'a> {
        let (program, Question { state, fuel, .. }) = (self.engine.program, self);
        Reference {
            program,
            board: self.engine.mirrored(program[self.engine.member(member).rule].mirror),
            state,
            fuel,
        }
    }

    /// One for each action that could be the one.
    fn goals(&self, member: usize, follows_chains: bool) -> Vec<Goal<'a>> {
        let rule = self.rule(member);
        let actions = rule
            .targets
            .iter()
            .flat_map(|target| target.actions.iter().map(move |action| (target, action)));
        let fitting = actions
            .filter(|(_, action)| self.wanted.is_none_or(|(asserts, _)| asserts == action.asserts));
        let goal = |(target, action): (&'a Target, &'a Action)| Goal {
            member,
            variables: &rule.variables,
            patterns: vec![&rule.pattern, &target.pattern],
            action: Some(action),
            follows_chains,
        };
        fitting.map(goal).collect()
    }

    /// The nearest miss of any goal, with that goal's position.
    fn least(&self, goals: Vec<Attempt>, bounds: &[u32]) -> Option<(usize, Miss)> {
        // One goal must not starve the others, nor is it worth trying its rule's larger members then.
        let share = Question { fuel: &self.fuel.sibling(0), ..*self };
        let mut seekers: Vec<Seeker> =
            goals.iter().map(|(goal, ..)| Seeker::new(&share, goal)).collect();
        let mut too_large: Vec<usize> = Vec::new();
        bounds.iter().find_map(|&bound| {
            let mut best: Option<(usize, Miss)> = None;
            for (index, ((goal, starts, earlier), seeker)) in
                goals.iter().zip(&mut seekers).enumerate()
            {
                let rule = |member: usize| self.engine.member(member).rule;
                if too_large
                    .iter()
                    .any(|&member| member <= goal.member && rule(member) == rule(goal.member))
                {
                    continue;
                }
                let amount = self.fuel.left() / 4;
                share.fuel.refill(amount);
                for start in starts {
                    let Some(bound) =
                        best.as_ref().map_or(Some(bound), |(_, miss)| miss.cost.checked_sub(1))
                    else {
                        continue;
                    };
                    seeker.run(
                        &mut Scope::new(goal.variables, start.clone(), *earlier),
                        bound,
                        &mut |miss| {
                            let lower = miss.cost.checked_sub(1);
                            best = Some((index, miss));
                            lower
                        },
                    );
                }
                self.fuel.burn(amount - share.fuel.left());
                too_large.extend(share.fuel.is_out().then_some(goal.member));
            }
            best
        })
    }
}
