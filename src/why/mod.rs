//! Why a rule draws a conclusion, or why it does not.
//!
//! The engine settles whether it does. If not, the reference evaluator looks for the binding that
//! is the least [`distance`] from holding, and for a chain, the longest partial one.

mod distance;
mod leaves;
mod search;

pub use distance::Lack;
pub use search::{Failing, Miss};

use crate::board::{Label, State};
use crate::engine::{ChainQuestion, Engine};
use crate::logic::*;
use crate::reference::{Reference, Scope};
use search::{Goal, Seeker};

/// The search is repeated with each, since a low bound prunes most.
const BOUNDS: [u32; 5] = [2, 4, 6, 9, 14];
/// So many of the longest partial chains are examined for a way to go on.
const STALLS_EXAMINED: usize = 12;

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub engine: &'a Engine<'a>,
    pub state: &'a State,
    /// Without it, any conclusion would do.
    pub wanted: Option<(bool, Label)>,
    pub fuel: &'a Fuel,
}

pub enum Nearest {
    /// Of a member's own condition.
    Miss(usize, Miss),
    Stall(Stall),
}

/// A partial chain that no step or end continues.
pub struct Stall {
    pub member: usize,
    pub chain: ChainId,
    pub history: History,
    pub length: i64,
    /// Whether the rule allows no more steps before the end.
    pub is_full: bool,
    /// The clause that comes nearest. If nothing in it fails, it has the wrong length.
    pub next: Option<(usize, Miss)>,
}

/// A goal, the choices of values for its first variables, and the earlier steps if it is a clause.
type Attempt<'a> = (&'a Goal<'a>, Vec<Vec<Value>>, Option<&'a History>);

impl<'a> Question<'a> {
    /// For members that are known not to draw the conclusion.
    pub fn nearest(&self) -> Option<Nearest> {
        let members = 0..self.engine.selection.members.len();
        let (with_chains, flat): (Vec<usize>, Vec<usize>) =
            members.partition(|&member| self.rule(member).calls_chains());
        let miss = |members: &[usize], follows_chains| {
            let goals: Vec<Goal> =
                members.iter().flat_map(|&member| self.goals(member, follows_chains)).collect();
            let starts =
                goals.iter().map(|goal| (goal, vec![self.indices(goal.member)], None)).collect();
            self.least(starts).map(|(index, miss)| Nearest::Miss(goals[index].member, miss))
        };
        miss(&flat, true)
            .or_else(|| miss(&with_chains, true))
            .or_else(|| self.stall(&with_chains).map(Nearest::Stall))
            .or_else(|| miss(&with_chains, false))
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
    fn least(&self, goals: Vec<Attempt>) -> Option<(usize, Miss)> {
        // One goal must not starve the others, nor is it worth trying its rule's larger members then.
        let share = Question { fuel: &self.fuel.sibling(0), ..*self };
        let mut seekers: Vec<Seeker> =
            goals.iter().map(|(goal, ..)| Seeker::new(&share, goal)).collect();
        let mut too_large: Vec<usize> = Vec::new();
        BOUNDS.into_iter().find_map(|bound| {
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

    /// The longest partial chain of a call whose other conditions hold.
    fn stall(&self, members: &[usize]) -> Option<Stall> {
        let (mut longest, mut stalls, mut asked) = (0, Vec::new(), Vec::new());
        for goal in members.iter().rev().flat_map(|&member| self.goals(member, false)) {
            let (member, calls) =
                (goal.member, goal.patterns.iter().flat_map(|pattern| &pattern.chains));
            let mut bindings = Vec::new();
            Seeker::new(self, &goal).run(
                &mut Scope::new(goal.variables, self.indices(member), None),
                0,
                &mut |miss| {
                    bindings.push(miss.values);
                    (bindings.len() < 1_000).then_some(0)
                },
            );
            // A later call's arguments may read an earlier chain.
            for (call, values) in
                calls.take(1).flat_map(|call| bindings.iter().map(move |values| (call, values)))
            {
                let scope = Scope::new(goal.variables, values.clone(), None);
                let Some(start) = self.reference(member).start(call, &scope) else { continue };
                let key = (self.engine.member(member).rule, start.arguments.clone());
                if asked.contains(&key) {
                    continue;
                }
                asked.push(key);
                let room = scope.count(&call.length) - 1;
                let (length, histories) = self.longest_partial(member, call.chain, start, room);
                if length > longest {
                    (longest, stalls) = (length, Vec::new());
                }
                let stall = |history| Stall {
                    member,
                    chain: call.chain,
                    history,
                    length,
                    is_full: length >= room,
                    next: None,
                };
                stalls.extend(histories.into_iter().map(stall).filter(|_| length == longest));
                stalls.truncate(STALLS_EXAMINED);
            }
        }
        let next = self.nearest_clause(&stalls);
        let chosen = stalls.into_iter().nth(next.as_ref().map_or(0, |(stall, ..)| *stall))?;
        Some(Stall { next: next.map(|(_, clause, miss)| (clause, miss)), ..chosen })
    }

    fn longest_partial(
        &self,
        member: usize,
        chain: ChainId,
        start: History,
        room: i64,
    ) -> (i64, Vec<History>) {
        // It must leave some fuel for what follows.
        let fuel = self.fuel.sibling(self.fuel.left() / 4);
        let before = fuel.left();
        let of_length = |length| {
            let question = ChainQuestion {
                chain,
                arguments: &start.arguments,
                length,
                partial: true,
                most: STALLS_EXAMINED,
            };
            Some((length, self.engine.chains(member, question, self.state, &fuel)))
                .filter(|(_, found)| !found.is_empty())
        };
        let longest = (1..=room).filter_map(of_length).reduce(|_, longer| longer);
        self.fuel.burn(before - fuel.left());
        longest.unwrap_or((0, vec![start]))
    }

    /// The positions of a stall and of a clause, ends before steps.
    fn nearest_clause(&self, stalls: &[Stall]) -> Option<(usize, usize, Miss)> {
        let mut tries = Vec::new();
        for (position, stall) in stalls.iter().enumerate() {
            let clauses = self.engine.program[stall.chain].clauses.iter().enumerate();
            for (index, clause) in clauses.filter(|(_, clause)| clause.is_end || !stall.is_full) {
                let patterns = vec![&clause.pattern];
                let goal = Goal {
                    member: stall.member,
                    variables: &clause.variables,
                    patterns,
                    action: None,
                    follows_chains: false,
                };
                let mut starts = Vec::new();
                for_each_index_tuple(&clause.indices, &mut |indices| {
                    starts.push(
                        stall
                            .history
                            .arguments
                            .iter()
                            .cloned()
                            .chain(indices.iter().copied().map(Value::Index))
                            .collect(),
                    );
                    starts.len() < STALLS_EXAMINED
                });
                tries.push((!clause.is_end, position, index, goal, starts));
            }
        }
        tries.sort_by_key(|(is_step, ..)| *is_step);
        let goals = tries.iter().map(|(_, stall, _, goal, starts)| {
            (goal, starts.clone(), Some(&stalls[*stall].history))
        });
        let (chosen, miss) = self.least(goals.collect())?;
        Some((tries[chosen].1, tries[chosen].2, miss))
    }
}
