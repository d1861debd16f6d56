//! The ordered search: builds a walk's chains step by step, depth first, and checks every demand.
//!
//! At each depth, `scan` lists the *choices*: a slot, its `r`, and the labels that could be its
//! `l`. The walk has a few relations, such as "linked". For each, a set called a *fold* holds the
//! labels that are so related to any `r` so far, and grows with each step.
//!
//! In most walks a later step reads nothing of an earlier one but its `r`. The only other tie is
//! that the `l`s may have to differ. So the search branches on the `r`s alone: choices with the
//! same `r` are followed once, together. Only when a chain has reached its length are the slots and
//! the `l`s picked, by a bipartite [matching](crate::chain::matching). If that fails, the search
//! goes on.
//!
//! Other walks do read more, and a rule that says `as c` needs every chain. Then the search
//! *branches on lefts* too: it follows each slot and each `l` on its own.
//!
//! # Example
//!
//! Cells A = {1, 2}, B = {2, 3} and C = {1, 2, 3} share a row with the target D1. For `whip[3]`:
//!
//! ```text
//! depth   previous r   ruled out so far    choices
//!   0     D1           A1 C1               A{1 2}
//!   1     A2           A1 C1 B2 C2         B{2 3}, C{2 3}
//!   2     B3           A1 C1 B2 C2 C3      the end C{3 .}
//! ```
//!
//! C1 and C2 are ruled out as well, but only C3 is linked to the previous `r`, so it must be the
//! end's `l`. The `l`s A1, B2 and C3 all differ, and the whip is complete. Had it failed, the
//! search would have gone back to depth 1 and tried `C{2 3}`.

use super::scan::{Choice, PackedStep, PartialChain, Previous};
use super::visited::Visited;
use crate::chain::walk::{Walk, WalkClause};
use crate::chain::{ChainPlan, Explored, Request, Wanted, distinct_representatives};
use crate::exec::Machine;
use crate::packed::{Packing, Words, by_width};
use multiversion::multiversion;
use std::ops::Range;
use sudolog_language::board::Relation;

/// The work that a matching counts as if it fails.
const MATCHING_COST: u64 = 20;

#[derive(Default)]
pub struct Stacks {
    /// By depth, then by relation: the labels related to any `r` so far.
    pub folds: Words,
    /// Those of every depth, end to end.
    pub choices: Vec<Choice>,
    /// By depth, if it branches on rights alone: the choices that have the current chain's `r`.
    path: Vec<Range<usize>>,
    /// By depth, if it branches on lefts: the current chain's step.
    taken: Vec<PackedStep>,
    /// The indices of the target and of the current chain's `r`s.
    rights: Vec<usize>,
    visited: Visited,
    /// By depth: the index of the `r` to try first, as the rights-first search found it.
    pub hints: Vec<u32>,
}

/// One search. Its methods return whether to go on.
struct Job<'a, 'w, 'v> {
    stacks: &'a mut Stacks,
    packing: &'a Packing,
    plan: &'a ChainPlan,
    walk: &'a Walk,
    machine: &'a mut Machine<'w>,
    request: Request<'a>,
    wanted: &'a mut Wanted<'v>,
    target: usize,
    branches_on_lefts: bool,
    remembers: bool,
    deepest: usize,
    /// How many chains have reached their length, whether or not their `l`s could be picked.
    completed: u64,
}

impl Stacks {
    pub(in crate::chain) fn search(
        &mut self,
        packing: &Packing,
        plan: &ChainPlan,
        walk: &Walk,
        machine: &mut Machine,
        request: Request,
        wanted: &mut Wanted,
    ) -> Explored {
        let frame = walk.relations.len() * packing.width;
        self.folds.reset((request.length as usize + 1) * frame);
        self.choices.clear();
        self.path.clear();
        self.taken.clear();
        let branches_on_lefts = walk.branches_on_lefts || matches!(wanted, Wanted::All { .. });
        if branches_on_lefts {
            plan.begin(machine, request.arguments);
        }
        let target = packing.index_of[request.arguments[walk.targets[0]] as usize] as usize;
        self.rights.resize(request.length as usize + 1, 0);
        // In shorter chains, too few orders of the same steps meet for remembering to pay.
        let remembers_from = if walk.reads_previous { 6 } else { 4 };
        let remembers = walk.remembers
            && !branches_on_lefts
            && request.length >= remembers_from
            && self.visited.begin(packing.element_of.len(), request.length as usize);
        let mut job = Job {
            stacks: self,
            packing,
            plan,
            walk,
            machine,
            request,
            wanted,
            target,
            branches_on_lefts,
            remembers,
            deepest: 0,
            completed: 0,
        };
        let go_on = if request.length == 0 {
            job.complete()
        } else {
            by_width!(packing, extend(&mut job, 0, target))
        };
        Explored { go_on, deepest: job.deepest as i64 }
    }
}

/// Tries every way to go on from `depth` steps. `previous` is the index of the last `r`, or of the
/// target if there is none.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn extend<const W: usize>(job: &mut Job, depth: usize, previous: usize) -> bool {
    let (packing, walk, width) = (job.packing, job.walk, job.packing.width::<W>());
    let frame = walk.relations.len() * width;
    job.deepest = job.deepest.max(depth);
    job.stacks.rights[depth] = previous;
    if depth > 0 {
        let (before, now) =
            job.stacks.folds[(depth - 1) * frame..][..2 * frame].split_at_mut(frame);
        for &relation in &walk.folded {
            let (before, now) =
                (&before[relation * width..][..width], &mut now[relation * width..][..width]);
            let more = packing.row::<W>(relation, previous);
            (0..width).for_each(|w| now[w] = before[w] | more[w]);
        }
    }

    // List the choices, with the hinted one first.
    let is_last = depth as i64 + 1 == job.request.length;
    let first = job.stacks.choices.len();
    let chain = PartialChain {
        packing,
        target: job.target,
        folds: &job.stacks.folds[depth * frame..],
        previous: Previous::Exactly(previous),
    };
    for (position, clause) in walk.clauses_at(depth).iter().enumerate() {
        if clause.is_end == (is_last && !job.request.partial) {
            chain.scan::<W>(clause, position, packing.nothing::<W>(), &mut job.stacks.choices);
        }
    }
    if walk.has_groups {
        job.drop_repeats(depth, first);
    }
    let end = job.stacks.choices.len();
    if let Some(&hint) = job.stacks.hints.get(depth)
        && let Some(at) = (first..end).find(|&at| job.stacks.choices[at].right == hint)
    {
        job.stacks.choices[first..=at].rotate_right(1);
    }

    let mut go_on = job.machine.world.fuel.burn(1);
    let mut next = first;
    while go_on && next < end {
        let (choice, start) = (job.stacks.choices[next], next);
        let descend = |job: &mut Job| {
            if is_last {
                job.complete()
            } else {
                extend::<W>(job, depth + 1, choice.right as usize)
            }
        };
        next += 1;
        if job.branches_on_lefts {
            let clause = &walk.clauses_at(depth)[choice.clause];
            go_on = choice.steps(packing).all(|step| job.try_step(depth, clause, step, descend));
            continue;
        }
        // Bring together the choices that have this `r`.
        for later in start + 1..end {
            if job.stacks.choices[later].right == choice.right {
                job.stacks.choices.swap(next, later);
                next += 1;
            }
        }
        job.stacks.path.push(start..next);
        go_on = if job.remembers && !is_last {
            job.unless_dead_end(choice.right as usize, descend)
        } else {
            descend(job)
        };
        job.stacks.path.pop();
    }
    job.stacks.choices.truncate(first);
    go_on
}

impl Job<'_, '_, '_> {
    /// Drops the choices from `first` on whose group holds the target or an earlier `r`, if their
    /// clause forbids that.
    #[inline]
    fn drop_repeats(&mut self, depth: usize, first: usize) {
        let subgroups = self.machine.world.board.lefts(Relation::GroupInGroup);
        let (clauses, element_of) = (self.walk.clauses_at(depth), &self.packing.element_of);
        let Stacks { choices, rights, .. } = &mut *self.stacks;
        let mut kept = first;
        for at in first..choices.len() {
            let choice = choices[at];
            let is_repeat = clauses[choice.clause].grouped.is_some_and(|grouped| {
                let from = if grouped.avoids_target { 0 } else { 1 };
                let to = if grouped.avoids_earlier { depth + 1 } else { 1 };
                let group = element_of[choice.right as usize];
                rights[from..to].iter().any(|&held| subgroups.contains(group, element_of[held]))
            });
            choices[kept] = choice;
            kept += usize::from(!is_repeat);
        }
        choices.truncate(kept);
    }

    /// Goes on with this `r`, unless the same set of `r`s has led nowhere in another order.
    #[inline(always)]
    fn unless_dead_end(&mut self, right: usize, descend: impl Fn(&mut Job) -> bool) -> bool {
        if self.stacks.visited.holds(right) {
            // With a repeated `r`, the set no longer tells how long the chain is.
            self.remembers = false;
            let go_on = descend(self);
            self.remembers = true;
            return go_on;
        }
        let (last, completed) = (if self.walk.reads_previous { right } else { 0 }, self.completed);
        self.stacks.visited.toggle(right);
        let go_on = self.stacks.visited.is_dead_end(last) || descend(self);
        // A chain whose `l`s could not be picked is no dead end, since another order has other
        // `l`s.
        if self.completed == completed {
            self.stacks.visited.mark_dead_end(last);
        }
        self.stacks.visited.toggle(right);
        go_on
    }

    /// When branching on lefts: checks what the scan could not, adds the step to the trail, and
    /// goes on.
    fn try_step(
        &mut self,
        depth: usize,
        clause: &WalkClause,
        step: PackedStep,
        descend: impl Fn(&mut Job) -> bool,
    ) -> bool {
        let repeats = |earlier: &PackedStep| {
            clause.new_slot && earlier.slot == step.slot
                || clause.new_left && earlier.left == step.left
                || clause.right_was_not_left && Some(earlier.left) == step.right
        };
        if self.stacks.taken.iter().any(repeats) {
            return true;
        }
        self.machine.world.fuel.burn(1);
        if let Some(residue) = &clause.residue {
            for ((var, _), element) in clause.fields.iter().zip(step.elements(self.packing)) {
                self.machine.memory.elements[var.0] = element;
            }
            if !self.machine.holds(residue) {
                return true;
            }
        }
        step.write(clause, self.packing, self.machine, self.plan.trail);
        self.stacks.taken.push(step);
        let go_on = descend(self);
        if go_on {
            self.stacks.taken.pop();
            self.machine.memory.trails[self.plan.trail.0].truncate(depth);
        }
        go_on
    }

    /// Hands over the chain that has reached its length, if its `l`s can be picked.
    #[inline(never)]
    fn complete(&mut self) -> bool {
        self.deepest = self.request.length as usize;
        self.completed += 1;
        if !self.branches_on_lefts && !self.pick_lefts() {
            return self.machine.world.fuel.burn(MATCHING_COST);
        }
        self.wanted.after(self.machine.memory.trail(self.plan.trail))
    }

    /// Picks a slot and an `l` for each `r`, and writes the trail. False if the `l`s must differ
    /// and cannot.
    fn pick_lefts(&mut self) -> bool {
        let (packing, walk) = (self.packing, self.walk);
        // By depth: each step that the chain can have there, with its clause.
        let mut options: Vec<Vec<(&WalkClause, PackedStep)>> = Vec::new();
        for (depth, range) in self.stacks.path.iter().enumerate() {
            let mut steps = Vec::new();
            for choice in &self.stacks.choices[range.clone()] {
                let clause = &walk.clauses_at(depth)[choice.clause];
                steps.extend(choice.steps(packing).map(|step| (clause, step)));
            }
            options.push(steps);
        }
        let picks = if walk.clauses_at(1).iter().any(|clause| clause.new_left) {
            let lefts: Vec<Vec<usize>> = options
                .iter()
                .map(|steps| steps.iter().map(|(_, step)| step.left).collect())
                .collect();
            let Some(picks) = distinct_representatives(&lefts) else { return false };
            picks
        } else {
            vec![0; options.len()]
        };
        self.plan.begin(self.machine, self.request.arguments);
        for (steps, pick) in options.iter().zip(picks) {
            let (clause, step) = steps[pick];
            step.write(clause, packing, self.machine, self.plan.trail);
        }
        true
    }
}
