//! The depth-first search that runs any chain type, one planned clause at a time.

use super::plan::{ChainPlan, ClausePlan};
use super::{Request, Wanted};
use crate::exec::Machine;
use sudolog_language::logic::Limit;

/// Steps waiting to be tried may take this many words.
const MAX_PENDING_WORDS: usize = 1 << 24;

#[derive(Default)]
pub struct Stacks {
    /// The steps still to try, at every depth. They are listed before any is followed, since
    /// following one reuses the clause's registers.
    pending: Vec<u64>,
    saved_folds: Vec<u64>,
    deepest: i64,
}

impl Stacks {
    /// Whether to go on, and the greatest length of a partial chain that was met.
    pub(super) fn search(
        &mut self,
        plan: &ChainPlan,
        machine: &mut Machine,
        request: Request,
        wanted: &mut Wanted,
    ) -> (bool, i64) {
        self.pending.clear();
        self.saved_folds.clear();
        self.deepest = 0;
        plan.begin(machine, request.arguments);
        plan.folds.iter().for_each(|(register, _)| machine.memory.sets[register.0].fill(0));
        (self.extend(plan, machine, request, 0, wanted), self.deepest)
    }

    fn extend(
        &mut self,
        plan: &ChainPlan,
        machine: &mut Machine,
        request: Request,
        length: i64,
        wanted: &mut Wanted,
    ) -> bool {
        self.deepest = self.deepest.max(length);
        let left = request.length - length;
        if left == 0 {
            return wanted.after(machine.memory.trail(plan.trail));
        }
        let fits = |clause: &&ClausePlan| match clause.head.is_end {
            true => clause.head.cost == left && !request.partial,
            false => clause.head.cost < left + i64::from(request.partial),
        };
        let steps = machine.memory.trail(plan.trail).len();
        let stride = plan.stride.max(1);
        plan.clauses[steps.min(1)].iter().filter(fits).all(|clause| {
            let first = self.pending.len();
            let go_on = self.list(clause, stride, machine)
                && (first..self.pending.len()).step_by(stride).all(|at| {
                    machine.memory.trails[plan.trail.0]
                        .push(clause.head.clause)
                        .copy_from_slice(&self.pending[at..at + plan.stride]);
                    self.extend_folds(plan, machine);
                    let go_on =
                        self.extend(plan, machine, request, length + clause.head.cost, wanted);
                    self.restore_folds(plan, machine);
                    if go_on {
                        machine.memory.trails[plan.trail.0].truncate(steps);
                    }
                    go_on
                });
            self.pending.truncate(first);
            go_on
        })
    }

    fn list(&mut self, clause: &ClausePlan, stride: usize, machine: &mut Machine) -> bool {
        let fuel = machine.world.fuel;
        machine.run(&clause.loops, &mut |machine| {
            let at = self.pending.len();
            self.pending.resize(at + stride, 0);
            for (var, field) in &clause.head.fields {
                machine.memory.copy_out(*var, &mut self.pending[at + field.offset..]);
            }
            at < MAX_PENDING_WORDS || fuel.give_up(Limit::Memory)
        }) && fuel.burn(4)
    }

    fn extend_folds(&mut self, plan: &ChainPlan, machine: &mut Machine) {
        for (register, gain) in &plan.folds {
            self.saved_folds.extend_from_slice(&machine.memory.sets[register.0]);
            machine.extend_set(*register, gain);
        }
    }

    fn restore_folds(&mut self, plan: &ChainPlan, machine: &mut Machine) {
        for (register, _) in plan.folds.iter().rev() {
            let set = &mut machine.memory.sets[register.0];
            let at = self.saved_folds.len() - set.len();
            set.copy_from_slice(&self.saved_folds[at..]);
            self.saved_folds.truncate(at);
        }
    }
}
