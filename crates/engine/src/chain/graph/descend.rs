//! Writes down the chains of one length, once the graph has shown that there may be one.
//!
//! It first works out how far each node is from an end. It then goes depth first, and takes no step
//! after which the end is too far. For the shortest length of an exact graph, it never turns back.

use super::bottlenecks::{Bans, Outlook};
use super::plan::EARLIER;
use super::reach::{NEVER, Reach};
use super::{FINISHED, Job, Move, Node};
use crate::chain::{Explored, Wanted};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// To follow one partial chain takes about as long as to work out the bans of so many moves.
const MOVES_PER_VISIT: usize = 4;

/// The part of the graph that one target can reach within the length.
#[derive(Default)]
pub struct Routes {
    pub moves: Vec<Move>,
    /// By node. One that is too far from the start has no moves listed.
    pub moves_of: Vec<Range<usize>>,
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
    /// How many more partial chains may be followed. `None` for any number.
    patience: Option<usize>,
    /// If set, a partial chain is followed only if an end can be reached in spite of them.
    bans: Option<Bans>,
}

impl Routes {
    pub fn from(&self, node: Node) -> &[Move] {
        &self.moves[self.moves_of[node as usize].clone()]
    }

    /// Whether a move that may lead to an end goes beyond the part that is listed.
    pub fn leaves(&self, step: &Move) -> bool {
        step.next != FINISHED && self.from(step.next).is_empty()
    }

    pub fn after(&self, step: &Move) -> u8 {
        if step.next == FINISHED { 0 } else { self.to_end[step.next as usize] }
    }
}

impl Job<'_, '_> {
    pub(super) fn descend(&mut self, reach: &mut Reach, wanted: &mut Wanted) -> Explored {
        let length = self.request.length;
        let routes = self.routes(reach, length);
        let is_doubtful = !self.plan.is_exact && self.plan.has_lasting_bans;
        let patience = is_doubtful.then_some(routes.moves.len() / MOVES_PER_VISIT);
        let mut progress = Progress { patience, ..Progress::default() };
        self.machine.memory.trails[self.chain.trail.0].truncate(0);
        let mut go_on = self.extend(&routes, &reach.first_moves, length, &mut progress, wanted);
        if !go_on && progress.chains == 0 && progress.patience == Some(0) {
            self.machine.memory.trails[self.chain.trail.0].truncate(0);
            let bans = Some(self.bans(&routes, &reach.first_moves));
            progress = Progress { bans, ..Progress::default() };
            go_on = self.extend(&routes, &reach.first_moves, length, &mut progress, wanted);
        }
        if go_on && !progress.was_cut_short {
            reach.longest = length as u8;
        }
        reach.failures += u32::from(progress.chains == 0 && is_doubtful);
        Explored { go_on, deepest: if progress.was_cut_short { length - 1 } else { 0 } }
    }

    /// Bounds the length of a target's chains by what their steps forbid, over the whole graph.
    /// `None` if that is too large, or the fuel ran out.
    pub(super) fn sharpen(&mut self, reach: &mut Reach) -> Option<()> {
        let longest = i64::from(NEVER - 1);
        reach.failures += 1;
        self.advance(reach, longest)?;
        let (routes, mut answers) = (self.routes(reach, longest), Vec::new());
        self.machine.memory.trails[self.chain.trail.0].truncate(0);
        self.plan.contexts[EARLIER].answer(self.machine, &mut answers);
        let mut bans = self.bans(&routes, &reach.first_moves);
        match self.outlook(&mut bans, &routes, (&reach.first_moves, &answers), longest) {
            Outlook::AtLeast(steps) => reach.least = steps,
            Outlook::TooFar => {}
            Outlook::Never => reach.longest = 0,
        }
        Some(())
    }

    fn routes(&mut self, reach: &Reach, length: i64) -> Routes {
        let nodes = self.graph.windows.len();
        let mut routes =
            Routes { moves: Vec::new(), moves_of: vec![0..0; nodes], to_end: vec![1; nodes] };
        let (near, mut moves) = (reach.layers.iter().take(length as usize), Vec::new());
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
                let moves = routes.from(node as Node).iter();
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
        if let Some(bans) = &mut progress.bans {
            let outlook = self.outlook(bans, routes, (moves, &answers), remaining);
            progress.was_cut_short |= matches!(outlook, Outlook::TooFar);
            if !matches!(outlook, Outlook::AtLeast(_)) {
                return !self.machine.world.fuel.is_out();
            }
        } else if let Some(patience) = progress.patience.as_mut().filter(|_| progress.chains == 0) {
            let Some(less) = patience.checked_sub(1) else { return false };
            *patience = less;
        }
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
                self.extend(routes, routes.from(step.next), left, progress, wanted)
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
