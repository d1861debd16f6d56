//! How far a chain gets, and what stops it.

use super::search::{Miss, Problem, Search};
use super::{Attempt, BOUNDS, Best, Question};
use sudolog_engine::ChainQuestion;
use sudolog_language::logic::*;
use sudolog_language::reference::Scope;

/// So many of the longest partial chains are examined for a way to go on.
const STALLS_EXAMINED: usize = 12;

/// A partial chain that no step or end continues.
pub struct Stall {
    pub member: usize,
    pub chain: ChainId,
    pub history: History,
    pub length: i64,
    /// Whether the rule allows no more steps before the end.
    pub is_full: bool,
    /// The step and the end that come nearest, each with its clause. One in which nothing fails
    /// has the wrong length.
    pub next: Vec<(usize, Miss)>,
}

/// The longest partial chains for one choice of arguments.
struct Longest {
    length: i64,
    histories: Vec<History>,
}

/// The clause that comes nearest to continuing one of several stalls.
struct Continuation {
    /// The position of that stall.
    stall: usize,
    clause: usize,
    miss: Miss,
}

impl Question<'_> {
    /// The longest partial chain of a call whose other conditions hold.
    pub(super) fn stall(&self, members: &[usize]) -> Option<Stall> {
        let (mut longest, mut stalls, mut asked) = (0, Vec::new(), Vec::new());
        for problem in members.iter().rev().flat_map(|&member| self.problems(member, false)) {
            let (member, calls) =
                (problem.member, problem.patterns.iter().flat_map(|pattern| &pattern.chains));
            let mut bindings = Vec::new();
            Search::new(self, &problem).run(
                &mut Scope::new(problem.variables, self.indices(member), None),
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
                let scope = Scope::new(problem.variables, values.clone(), None);
                let Some(start) = self.reference(member).start(call, &scope) else { continue };
                let key = (self.engine.member(member).rule, start.arguments.clone());
                if asked.contains(&key) {
                    continue;
                }
                asked.push(key);
                let room = scope.count(&call.length) - 1;
                let Longest { length, histories } =
                    self.longest_partial(member, call.chain, start, room);
                if length > longest {
                    (longest, stalls) = (length, Vec::new());
                }
                let stall = |history| Stall {
                    member,
                    chain: call.chain,
                    history,
                    length,
                    is_full: length >= room,
                    next: Vec::new(),
                };
                if length == longest {
                    stalls.extend(histories.into_iter().map(stall));
                }
                stalls.truncate(STALLS_EXAMINED);
            }
        }
        let step = self.nearest_clause(&stalls, false);
        let end = if step.is_none() { self.nearest_clause(&stalls, true) } else { None };
        let chosen =
            stalls.into_iter().nth(step.as_ref().or(end.as_ref()).map_or(0, |next| next.stall))?;
        let end = end.or_else(|| self.nearest_clause(std::slice::from_ref(&chosen), true));
        let next = step.into_iter().chain(end).map(|next| (next.clause, next.miss)).collect();
        Some(Stall { next, ..chosen })
    }

    fn longest_partial(&self, member: usize, chain: ChainId, start: History, room: i64) -> Longest {
        // It must leave some fuel for what follows.
        let fuel = self.fuel.sibling(self.fuel.left() / 4);
        let before = fuel.left();
        let mut longest = Longest { length: 0, histories: vec![start.clone()] };
        for length in 1..=room {
            let question = ChainQuestion {
                chain,
                arguments: &start.arguments,
                length,
                partial: true,
                most: STALLS_EXAMINED,
            };
            let histories = self.engine.chains(member, question, self.state, &fuel);
            if !histories.is_empty() {
                longest = Longest { length, histories };
            }
        }
        self.fuel.burn(before - fuel.left());
        longest
    }

    /// Searches the end clauses, or else the step clauses.
    fn nearest_clause(&self, stalls: &[Stall], is_end: bool) -> Option<Continuation> {
        let mut tries = Vec::new();
        for (position, stall) in stalls.iter().enumerate() {
            let clauses = self.engine.program[stall.chain].clauses.iter().enumerate();
            for (index, clause) in
                clauses.filter(|(_, clause)| clause.is_end == is_end && (is_end || !stall.is_full))
            {
                let patterns = vec![&clause.pattern];
                let problem = Problem {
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
                tries.push((position, index, problem, starts));
            }
        }
        let attempts = tries.iter().map(|(stall, _, problem, starts)| Attempt {
            problem,
            starts: starts.clone(),
            earlier: Some(&stalls[*stall].history),
        });
        let Best { index, miss } = self.least(attempts.collect(), &BOUNDS)?;
        let (stall, clause, ..) = tries[index];
        Some(Continuation { stall, clause, miss })
    }
}
