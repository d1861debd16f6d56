//! Tells in polynomial time that no chain can end without a step that an earlier one forbids.
//!
//! The graph leaves out what earlier steps forbid, such as a label that is used twice. So it may
//! have paths to an end, none of which is a chain, and to try them all takes exponential time.
//!
//! Here each node carries the *bans* that every path to it has met. They start as those of the first
//! path that arrives, and shrink as others do. A move is made only if those bans allow it. A real
//! chain has met at least the same bans, so each of its moves is made, in as many rounds or fewer.
//!
//! # Example
//!
//! All paths from a target lead through the label x into a tangle, and the only way from there to an
//! end uses x again. Every node of the tangle then has the ban on x, so that way stays shut.

use super::descend::Routes;
use super::plan::EARLIER;
use super::reach::NEVER;
use super::{FINISHED, Job, Move, Node};

/// Bans are the bits in which the answers about earlier steps differ from those at the start.
#[derive(Default)]
pub struct Bans {
    at_start: Vec<u64>,
    /// By clause and row: where that step's own bans begin in `of_steps`.
    places: Vec<Vec<u32>>,
    of_steps: Vec<u64>,
    /// By node.
    of_nodes: Vec<u64>,
    /// By node: the round in which it is next followed, or was last. 0 if it has not been reached.
    rounds: Vec<u8>,
}

/// How a search for an end came out.
pub enum Outlook {
    /// No chain takes fewer steps.
    AtLeast(i64),
    /// None is short enough.
    TooFar,
    Never,
}

impl Job<'_, '_> {
    /// Works out what each step of the routes bans. The trail must be at its start.
    pub(super) fn bans(&mut self, routes: &Routes, first_moves: &[Move]) -> Bans {
        let (mut bans, mut answers) = (Bans::default(), Vec::new());
        let (earlier, trail) = (&self.plan.contexts[EARLIER], self.chain.trail.0);
        earlier.answer(self.machine, &mut bans.at_start);
        let tables = self.plan.clauses.iter().map(|clause| &self.graph.tables[clause.table]);
        bans.places = tables.map(|table| vec![u32::MAX; table.len() as usize]).collect();
        for step in first_moves.iter().chain(&routes.moves).filter(|step| step.next != FINISHED) {
            let place = &mut bans.places[usize::from(step.clause)][step.row as usize];
            if *place == u32::MAX {
                *place = bans.of_steps.len() as u32;
                let clause = &self.plan.clauses[usize::from(step.clause)];
                let words = self.machine.memory.trails[trail].push(clause.head.clause);
                words.copy_from_slice(self.graph.tables[clause.table].row(step.row));
                earlier.answer(self.machine, &mut answers);
                self.machine.memory.trails[trail].truncate(0);
                bans.of_steps.extend(answers.iter().zip(&bans.at_start).map(|(a, b)| a ^ b));
            }
        }
        bans.of_nodes.resize(routes.moves_of.len() * bans.at_start.len(), 0);
        bans
    }

    /// Looks for an end within `most` steps. It starts with these moves, after a trail that gives
    /// these answers about earlier steps.
    pub(super) fn outlook(
        &self,
        bans: &mut Bans,
        routes: &Routes,
        (moves, answers): (&[Move], &[u64]),
        most: i64,
    ) -> Outlook {
        let (width, mut answers, mut outlook) = (answers.len(), answers.to_vec(), Outlook::Never);
        bans.rounds.clear();
        bans.rounds.resize(routes.moves_of.len(), 0);
        let (mut due, mut next): (Vec<Option<Node>>, _) = (vec![None], Vec::new());
        for round in 1..=most {
            for node in due.drain(..) {
                let moves = node.map_or(moves, |node| routes.from(node));
                if let Some(node) = node {
                    let own = bans.of_nodes[node as usize * width..].iter().zip(&bans.at_start);
                    answers
                        .iter_mut()
                        .zip(own)
                        .for_each(|(word, (ban, start))| *word = ban ^ start);
                }
                self.machine.world.fuel.burn(1 + moves.len() as u64);
                for step in moves.iter().filter(|step| routes.after(step) != NEVER) {
                    let clause = &self.plan.clauses[usize::from(step.clause)];
                    if !clause.of_earlier.fits(&self.graph.tables[clause.table], step.row, &answers)
                    {
                        continue;
                    } else if round + i64::from(routes.after(step)) > most || routes.leaves(step) {
                        outlook = Outlook::TooFar;
                    } else if step.next == FINISHED {
                        return Outlook::AtLeast(round);
                    } else if bans.arrive(step, &answers, round as u8) {
                        next.push(Some(step.next));
                    }
                }
            }
            if next.is_empty() {
                break;
            }
            std::mem::swap(&mut due, &mut next);
        }
        outlook
    }
}

impl Bans {
    /// Notes a path that makes this move. True if its node is to be added to the next round.
    #[inline]
    fn arrive(&mut self, step: &Move, answers: &[u64], round: u8) -> bool {
        let (node, width) = (step.next as usize, answers.len());
        let own =
            &self.of_steps[self.places[usize::from(step.clause)][step.row as usize] as usize..];
        let is_new = self.rounds[node] == 0;
        let (known, mut lost) = (&mut self.of_nodes[node * width..][..width], u64::from(is_new));
        if is_new {
            known.fill(u64::MAX);
        }
        for (((known, answer), start), own) in
            known.iter_mut().zip(answers).zip(&self.at_start).zip(own)
        {
            let met = answer ^ start | own;
            lost |= *known & !met;
            *known &= met;
        }
        lost != 0 && std::mem::replace(&mut self.rounds[node], round + 1) <= round
    }
}
