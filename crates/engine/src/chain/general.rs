//! The general search, which runs any type of chain.
//!
//! Each clause is planned as a flat pattern, whose variables are the fields of a step. Running it
//! after a partial chain lists the steps that can come next. The search adds one of them to the
//! trail, goes deeper, and then takes it back. A clause is tried only if its cost fits: an end must
//! use up exactly what remains of the length, and a step must leave room for an end.
//!
//! Most clauses read the earlier steps in the form `exists s in earlier { F(x, s) }`. That becomes
//! a *fold*: a set of x to which each step adds once (see `plan/folds.rs`). Any other use of
//! `earlier` reads the trail itself.
//!
//! The folds and the [window](super::window) are then all that later clauses can read. So once a
//! partial chain has led nowhere, any other that leaves the same is a *dead end* too.
//!
//! # Example
//!
//! Take a chain whose steps cost 1 or 2 and whose end costs 1, and a request for length 4. With 4
//! remaining, the steps of both costs are listed. After a step of cost 2, 2 remain, so only steps
//! of cost 1 fit. After one of those, 1 remains, and only ends are listed. Each end found completes
//! a chain.

use super::plan::{ChainPlan, ClausePlan};
use super::{Explored, Request, Wanted};
use crate::exec::{Machine, Trail};
use rustc_hash::FxHashSet;
use sudolog_language::logic::Limit;

/// Steps waiting to be tried may take this many words.
const MAX_PENDING_WORDS: usize = 1 << 24;
/// The dead ends are forgotten when they take more words than this.
const MAX_DEAD_END_WORDS: usize = 1 << 19;

/// Says how the search from a partial chain would end, if it knows that no chain can be finished
/// within so much more length.
pub(super) type Outlook<'o> = &'o mut dyn FnMut(&Trail, i64) -> Option<Explored>;

struct Job<'j, 'v> {
    request: Request<'j>,
    wanted: &'j mut Wanted<'v>,
    outlook: Outlook<'j>,
}

#[derive(Default)]
pub struct Stacks {
    /// The steps still to try, at every depth. They are listed before any is followed, since
    /// following one reuses the clause's registers.
    pending: Vec<u64>,
    /// The folds as they were before each step of the trail.
    saved_folds: Vec<u64>,
    /// Each is a length, a window and the folds.
    dead_ends: FxHashSet<Box<[u64]>>,
    /// The same of each partial chain that is being followed, end to end.
    keys: Vec<u64>,
    chains: u64,
    deepest: i64,
}

impl Stacks {
    pub(super) fn search(
        &mut self,
        plan: &ChainPlan,
        machine: &mut Machine,
        request: Request,
        wanted: &mut Wanted,
        outlook: Outlook,
    ) -> Explored {
        self.pending.clear();
        self.saved_folds.clear();
        self.dead_ends.clear();
        self.keys.clear();
        self.deepest = 0;
        plan.begin(machine, request.arguments);
        plan.folds.iter().for_each(|(register, _)| machine.memory.sets[register.0].fill(0));
        let go_on = self.extend(plan, machine, &mut Job { request, wanted, outlook }, 0);
        Explored { go_on, deepest: self.deepest }
    }

    /// Tries every way to go on from a trail of this length, and returns whether to go on.
    fn extend(
        &mut self,
        plan: &ChainPlan,
        machine: &mut Machine,
        job: &mut Job,
        length: i64,
    ) -> bool {
        self.deepest = self.deepest.max(length);
        let (request, remaining) = (job.request, job.request.length - length);
        if remaining == 0 {
            self.chains += 1;
            return job.wanted.after(machine.memory.trail(plan.trail));
        }
        let steps = machine.memory.trail(plan.trail).len();
        if steps > 0
            && let Some(hopeless) = (job.outlook)(machine.memory.trail(plan.trail), remaining)
        {
            self.deepest = self.deepest.max(length + hopeless.deepest);
            return hopeless.go_on;
        }
        let stride = plan.stride.max(1);
        for clause in &plan.clauses[steps.min(1)] {
            let cost = clause.head.cost;
            let fits = if request.partial {
                !clause.head.is_end && cost <= remaining
            } else if clause.head.is_end {
                cost == remaining
            } else {
                cost < remaining
            };
            if !fits {
                continue;
            }
            let first = self.pending.len();
            if !self.list(clause, stride, machine) {
                return false;
            }
            for at in (first..self.pending.len()).step_by(stride) {
                let step = machine.memory.trails[plan.trail.0].push(clause.head.clause);
                step.copy_from_slice(&self.pending[at..at + plan.stride]);
                self.extend_folds(plan, machine);
                let go_on = self.unless_dead_end(plan, machine, job, length + cost);
                self.restore_folds(plan, machine);
                if !go_on {
                    return false;
                }
                machine.memory.trails[plan.trail.0].truncate(steps);
            }
            self.pending.truncate(first);
        }
        true
    }

    /// Like [`Stacks::extend`], after a step.
    fn unless_dead_end(
        &mut self,
        plan: &ChainPlan,
        machine: &mut Machine,
        job: &mut Job,
        length: i64,
    ) -> bool {
        let Some(window) = plan.window.as_ref().filter(|_| length < job.request.length) else {
            return self.extend(plan, machine, job, length);
        };
        let (at, chains) = (self.keys.len(), self.chains);
        self.keys.push(length as u64);
        window.read(machine.memory.trail(plan.trail), &mut self.keys);
        for (register, _) in &plan.folds {
            self.keys.extend_from_slice(&machine.memory.sets[register.0]);
        }
        let is_known = self.dead_ends.contains(&self.keys[at..]);
        let go_on = is_known || self.extend(plan, machine, job, length);
        if !is_known && go_on && self.chains == chains {
            if self.dead_ends.len() * (self.keys.len() - at) > MAX_DEAD_END_WORDS {
                self.dead_ends.clear();
            }
            self.dead_ends.insert(self.keys[at..].into());
        }
        self.keys.truncate(at);
        go_on
    }

    /// Adds the steps that a clause allows to those pending. False if the fuel or the room ran out.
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
            let at = self.saved_folds.len();
            machine.append_set(gain, &mut self.saved_folds);
            for (word, saved) in
                machine.memory.sets[register.0].iter_mut().zip(&mut self.saved_folds[at..])
            {
                (*word, *saved) = (*word | *saved, *word);
            }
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
