//! Searches walks depth first, in the order of their steps.
//!
//! Later steps depend only on the `r`s, so the search branches on those alone and picks the slots
//! and left candidates once a chain is complete. If something does read them, it branches on all.

use super::scan::{Choice, PartialChain, Previous};
use super::visited::Visited;
use crate::chain::distinct_representatives;
use crate::chain::walk::{Walk, WalkClause};
use crate::chain::{ChainPlan, Request, Wanted};
use crate::exec::Machine;
use crate::packed::{Packing, Words, by_width};
use multiversion::multiversion;
use std::ops::Range;
use sudolog_language::board::Relation;

#[derive(Default)]
pub struct Stacks {
    /// By depth, then by relation: the labels related to any `r` so far.
    pub folds: Words,
    pub choices: Vec<Choice>,
    /// By depth: the choices, all with one `r`, that the current chain may take.
    path: Vec<Range<usize>>,
    /// By depth, if the search is explicit: the slot and the index of `l`.
    taken: Vec<(u32, usize)>,
    /// By depth: the index of the previous `r`, starting with the target.
    rights: Vec<usize>,
    visited: Visited,
    /// By depth: the index of the `r` to try first.
    pub hints: Vec<u32>,
}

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
    /// How many chains have reached their length, whether or not their left candidates would do.
    completed: u64,
}

impl Stacks {
    /// Whether to go on, and the greatest length of a partial chain that was met.
    pub(in crate::chain) fn search(
        &mut self,
        packing: &Packing,
        plan: &ChainPlan,
        walk: &Walk,
        machine: &mut Machine,
        request: Request,
        wanted: &mut Wanted,
    ) -> (bool, i64) {
        let frame = walk.relations.len() * packing.width;
        self.folds.reset((request.length as usize + 1) * frame);
        self.choices.clear();
        self.path.clear();
        self.taken.clear();
        let branches_on_lefts = walk.branches_on_lefts || matches!(wanted, Wanted::All(_));
        if branches_on_lefts {
            plan.begin(machine, request.arguments);
        }
        let target = packing.index_of[request.arguments[0] as usize] as usize;
        self.rights.resize(request.length as usize + 1, 0);
        let remembers = walk.remembers
            && !branches_on_lefts
            && request.length >= if walk.reads_previous { 6 } else { 4 }
            && self.visited.begin(packing.element_of.len(), request.length as usize);
        let mut job = Job {
            remembers,
            completed: 0,
            stacks: self,
            packing,
            plan,
            walk,
            machine,
            request,
            wanted,
            target,
            branches_on_lefts,
            deepest: 0,
        };
        let go_on = if request.length == 0 {
            job.complete()
        } else {
            by_width!(packing, extend(&mut job, 0, target))
        };
        (go_on, job.deepest as i64)
    }
}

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
    let is_last = depth as i64 + 1 == job.request.length;
    let first = job.stacks.choices.len();
    let view = PartialChain {
        packing,
        target: job.target,
        folds: &job.stacks.folds[depth * frame..],
        previous: Previous::Exactly(previous),
    };
    for (number, step) in walk.moves[depth.min(1)].iter().enumerate() {
        if step.is_end == (is_last && !job.request.partial) {
            view.scan::<W>(step, number, packing.row::<W>(0, 0), &mut job.stacks.choices);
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
            go_on =
                choice.left_indices(packing).all(|left| job.try_step(depth, choice, left, descend));
            continue;
        }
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
    /// Drops the choices from `first` on whose group holds what it must not.
    #[inline]
    fn drop_repeats(&mut self, depth: usize, first: usize) {
        let (holders, element_of) =
            (self.machine.world.board.lefts(Relation::GroupInGroup), &self.packing.element_of);
        let Stacks { choices, rights, .. } = &mut *self.stacks;
        let mut kept = first;
        for at in first..choices.len() {
            let is_repeat =
                self.walk.moves[depth.min(1)][choices[at].step].grouped.is_some_and(|grouped| {
                    let avoided = &rights[usize::from(!grouped.avoids_target)
                        ..if grouped.avoids_earlier { depth + 1 } else { 1 }];
                    avoided.iter().any(|&earlier| {
                        holders
                            .contains(element_of[choices[at].right as usize], element_of[earlier])
                    })
                });
            choices[kept] = choices[at];
            kept += usize::from(!is_repeat);
        }
        choices.truncate(kept);
    }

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
        if self.completed == completed {
            self.stacks.visited.mark_dead_end(last);
        }
        self.stacks.visited.toggle(right);
        go_on
    }

    fn try_step(
        &mut self,
        depth: usize,
        choice: Choice,
        left: usize,
        descend: impl Fn(&mut Job) -> bool,
    ) -> bool {
        let (step, slot) = (&self.walk.moves[depth.min(1)][choice.step], choice.slot(self.packing));
        let repeats = |&(old_slot, old_left): &(u32, usize)| {
            step.new_slot && old_slot == slot
                || step.new_left && old_left == left
                || step.right_was_not_left && Some(old_left) == choice.right()
        };
        if self.stacks.taken.iter().any(repeats) {
            return true;
        }
        self.machine.world.fuel.burn(1);
        if let Some(residue) = &step.residue {
            for ((var, _), element) in step.fields.iter().zip(WalkClause::elements(
                self.packing,
                slot,
                left,
                choice.right(),
            )) {
                self.machine.memory.elements[var.0] = element;
            }
            if !self.machine.test(residue) {
                return true;
            }
        }
        step.write(
            self.packing,
            slot,
            left,
            choice.right(),
            &mut self.machine.memory.trails[self.plan.trail.0],
        );
        self.stacks.taken.push((slot, left));
        let go_on = descend(self);
        if go_on {
            self.stacks.taken.pop();
            self.machine.memory.trails[self.plan.trail.0].truncate(depth);
        }
        go_on
    }

    /// Hands over the chain that has reached its length, if its left candidates can be chosen.
    #[inline(never)]
    fn complete(&mut self) -> bool {
        self.deepest = self.request.length as usize;
        self.completed += 1;
        if !self.branches_on_lefts {
            let ways = |range: &Range<usize>| -> Vec<(Choice, usize)> {
                let choices = self.stacks.choices[range.clone()].iter();
                choices
                    .flat_map(|&choice| {
                        choice.left_indices(self.packing).map(move |left| (choice, left))
                    })
                    .collect()
            };
            let ways: Vec<_> = self.stacks.path.iter().map(ways).collect();
            let lefts: Vec<Vec<usize>> =
                ways.iter().map(|ways| ways.iter().map(|(_, left)| *left).collect()).collect();
            let must_differ = self.walk.moves[1].iter().any(|step| step.new_left);
            let picks = if must_differ {
                distinct_representatives(&lefts)
            } else {
                Some(vec![0; ways.len()])
            };
            let Some(picks) = picks else { return self.machine.world.fuel.burn(20) };
            self.plan.begin(self.machine, self.request.arguments);
            for (depth, (choice, left)) in
                ways.iter().zip(picks).map(|(ways, pick)| ways[pick]).enumerate()
            {
                let trail = &mut self.machine.memory.trails[self.plan.trail.0];
                self.walk.moves[depth.min(1)][choice.step].write(
                    self.packing,
                    choice.slot(self.packing),
                    left,
                    choice.right(),
                    trail,
                );
            }
        }
        self.wanted.after(self.machine.memory.trail(self.plan.trail))
    }
}
