//! Checks a given instance, without searching for another.

use super::{Reference, Scope};
use crate::logic::*;

impl Reference<'_> {
    /// What the rule concludes with these values for its header, if they satisfy its condition.
    /// If the binding holds the chains of a target, that is just what those chains support.
    pub fn conclusions_of(&self, rule: &RuleBody, binding: &[Value]) -> Option<Conclusions> {
        let mut scope = Scope::new(&rule.variables, binding.to_vec(), None);
        if !self.satisfies(&rule.pattern, &mut scope) {
            return None;
        }
        let targets: Vec<&Target> = match rule.chained_target(binding) {
            Some(target) => vec![target],
            None => rule.targets.iter().filter(|target| target.pattern.chains.is_empty()).collect(),
        };
        let mut conclusions = Conclusions::default();
        for target in targets {
            let Pattern { binders, chains, conjuncts } = &target.pattern;
            let conjuncts: Vec<&Formula> = conjuncts.iter().flat_map(Formula::conjuncts).collect();
            self.for_each_binding(binders, &conjuncts, &mut scope, &mut |scope| {
                if chains.iter().all(|call| self.is_chain(call, scope)) {
                    self.act(target, scope, &mut conclusions);
                }
                true
            });
        }
        Some(conclusions)
    }

    fn satisfies(&self, pattern: &Pattern, scope: &mut Scope) -> bool {
        pattern.binders.iter().all(|binder| self.is_in_range(binder, scope))
            && pattern.conjuncts.iter().all(|conjunct| self.holds(conjunct, scope))
            && pattern.chains.iter().all(|call| self.is_chain(call, scope))
    }

    fn is_in_range(&self, binder: &Binder, scope: &Scope) -> bool {
        match (&binder.range, &scope.values[binder.variable.0]) {
            (Range::Elements(Collection::All(sort)), Value::Element(element)) => {
                *element < self.board.size(*sort)
            }
            (Range::Elements(within), Value::Element(element)) => {
                scope.members(self.board, within).contains(element)
            }
            (Range::Subsets(size, within), Value::Set(members)) => {
                let within = scope.members(self.board, within);
                members.len() as i64 == scope.count(size)
                    && members.iter().all(|member| within.contains(member))
            }
            _ => false,
        }
    }

    fn is_chain(&self, call: &ChainCall, scope: &Scope) -> bool {
        let Value::Trail(history) = &scope.values[call.trail.0] else { return false };
        // The lengths that the steps so far may have, since a clause's indices are not recorded.
        let mut lengths = vec![0];
        for position in 1..history.steps.len() {
            let costs = self.costs(call, history, position);
            lengths = lengths
                .iter()
                .flat_map(|length| costs.iter().map(move |cost| length + cost))
                .collect();
            lengths.sort_unstable();
            lengths.dedup();
        }
        call.arguments
            .iter()
            .map(|argument| scope.argument(self.board, argument))
            .eq(history.arguments.iter().cloned())
            && (call.partial || history.steps.len() > 1)
            && lengths.contains(&scope.count(&call.length))
    }

    /// The costs at which a step satisfies its clause.
    fn costs(&self, call: &ChainCall, history: &History, position: usize) -> Vec<i64> {
        let step = &history.steps[position];
        let is_end = !call.partial && position + 1 == history.steps.len();
        let clause = step.clause.map(|clause| &self.program[call.chain].clauses[clause]);
        let Some(clause) = clause.filter(|clause| clause.is_end == is_end) else {
            return Vec::new();
        };
        let earlier = history.before(position);
        let mut scope = Scope::of_step(clause, &earlier, step);
        let mut costs = Vec::new();
        self.for_each_binding(&clause.indices, &[], &mut scope, &mut |scope| {
            if self.satisfies(&clause.pattern, scope) {
                costs.push(scope.count(&clause.cost));
            }
            true
        });
        costs
    }
}
