//! Writes down the chains of one length, once the graph has shown that there may be one.
//!
//! It first works out how far each node is from an end. It then goes depth first, and takes no step
//! after which the end is too far. For the shortest length of an exact graph, it never turns back.

use super::plan::EARLIER;
use super::reach::{NEVER, Reach};
use super::{FINISHED, Job, Move, Node};
use crate::chain::{Explored, Wanted};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// The part of the graph that one target can reach within the length.
#[derive(Default)]
struct Routes {
    moves: Vec<Move>,
    /// By node. One that is too far from the start has no moves listed.
    moves_of: Vec<Range<usize>>,
    /// By node: no way from there to the end is shorter.
    to_end: Vec<u8>,
}

#[derive(Default)]
struct Progress {
    /// The nodes from which no chain ends with so much of the length.
    dead_ends: FxHashSet<(Node, i64)>,
    chains: u64,
    /// Whether a move was left out that a longer chain might make.
    was_cut_short: bool,
}

impl Routes {
    fn after(&self, step: &Move) -> u8 {
        if step.next == FINISHED { 0 } else { self.to_end[step.next as usize] }
    }
}

impl Job<'_, '_> {
    pub(super) fn descend(&mut self, reach: &mut Reach, wanted: &mut Wanted) -> Explored {
        let (routes, length, mut progress) =
            (self.routes(reach), self.request.length, Progress::default());
        self.machine.memory.trails[self.chain.trail.0].truncate(0);
        let go_on = self.extend(&routes, &reach.first_moves, length, &mut progress, wanted);
        if go_on && !progress.was_cut_short {
            reach.longest = length as u8;
        }
        Explored { go_on, deepest: if progress.was_cut_short { length - 1 } else { 0 } }
    }

    fn routes(&mut self, reach: &Reach) -> Routes {
        let nodes = self.graph.windows.len();
        let mut routes =
            Routes { moves: Vec::new(), moves_of: vec![0..0; nodes], to_end: vec![1; nodes] };
        let (near, mut moves) =
            (reach.layers.iter().take(self.request.length as usize), Vec::new());
        let near: Vec<usize> = near.flatten().map(|&node| node as usize).collect();
        for &node in &near {
            self.allowed_moves(node as Node, reach, &mut moves);
            routes.moves_of[node] = routes.moves.len()..routes.moves.len() + moves.len();
            routes.moves.extend_from_slice(&moves);
            routes.to_end[node] = NEVER;
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed)
            && self.machine.world.fuel.burn(routes.moves.len() as u64 / 16)
        {
            for &node in near.iter().rev() {
                let moves = routes.moves[routes.moves_of[node].clone()].iter();
                let lengths = moves
                    .filter(|step| routes.after(step) != NEVER)
                    .map(|step| routes.after(step).saturating_add(step.cost).min(NEVER - 1));
                let least = lengths.min().unwrap_or(NEVER);
                has_changed |= std::mem::replace(&mut routes.to_end[node], least) != least;
            }
        }
        routes
    }

    /// Tries these moves after the trail, and returns whether to go on.
    fn extend(
        &mut self,
        routes: &Routes,
        moves: &[Move],
        remaining: i64,
        progress: &mut Progress,
        wanted: &mut Wanted,
    ) -> bool {
        let (trail, mut answers) = (self.chain.trail, Vec::new());
        self.plan.contexts[EARLIER].answer(self.machine, &mut answers);
        for step in moves.iter().filter(|step| routes.after(step) != NEVER) {
            let left = remaining - i64::from(step.cost);
            if left < routes.after(step).into() {
                progress.was_cut_short = true;
                continue;
            }
            let is_useless = if step.next == FINISHED {
                left > 0
            } else {
                progress.dead_ends.contains(&(step.next, left))
            };
            let clause = &self.plan.clauses[usize::from(step.clause)];
            let table = &self.graph.tables[clause.table];
            if is_useless || !clause.of_earlier.admits(table, step.row, self.machine, &answers) {
                continue;
            }
            let (steps, chains) = (self.machine.memory.trail(trail).len(), progress.chains);
            let words = self.machine.memory.trails[trail.0].push(clause.head.clause);
            words.copy_from_slice(table.row(step.row));
            let go_on = if step.next == FINISHED {
                progress.chains += 1;
                wanted.after(self.machine.memory.trail(trail))
            } else {
                let moves = &routes.moves[routes.moves_of[step.next as usize].clone()];
                self.extend(routes, moves, left, progress, wanted)
            };
            if !go_on {
                return false;
            }
            self.machine.memory.trails[trail.0].truncate(steps);
            if self.plan.is_exact && progress.chains == chains {
                progress.dead_ends.insert((step.next, left));
            }
        }
        self.machine.world.fuel.burn(1 + moves.len() as u64)
    }
}
