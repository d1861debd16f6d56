//! Makes the decision diagrams of a clue.
//!
//! The more that one diagram holds, the more it shows. So the conjuncts that share cells go into one
//! part, with the links that the board has between those cells. If that gets too large, the links
//! are left out, and then each conjunct gets a part of its own. Every way allows the same solutions.

use super::ground::Grounder;
use super::residual::{FALSE, Rank, Residual, Residuals, TRUE};
use crate::board::{Board, Diagram, Edge, Element, Part, ones};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Conjuncts that reach more cells between them are not joined.
const MAX_JOINED_CELLS: usize = 25;
/// In nodes, before equal ones are merged: for a diagram that can be done without, and for any.
const MAX_OPTIONAL_NODES: usize = 8_000;
const MAX_NODES: usize = 200_000;
/// In steps, for all the clues of a puzzle.
const MAX_WORK: usize = 60_000_000;
const MAX_RESIDUALS: usize = 2_000_000;
const TOO_LARGE: &str = "its meaning is too large to work out; say it as several conditions on \
                         fewer cells, joined by `and`";

#[derive(Clone, Copy, Default)]
pub struct Work(usize);

impl Work {
    pub fn spend(&mut self, steps: usize) -> Result<(), String> {
        self.0 += steps;
        if self.0 > MAX_WORK { Err(TOO_LARGE.to_owned()) } else { Ok(()) }
    }
}

/// What is left to be met after some cells: a condition, and the numbers that each later cell may have.
type Left = (Residual, SmallVec<[u32; 10]>);

struct Builder<'b> {
    board: &'b Board,
    residuals: Residuals,
    /// By rank.
    cells: Vec<Element>,
    work: &'b mut Work,
}

pub fn of(
    board: &Board,
    grounder: Grounder,
    meaning: Residual,
    work: &mut Work,
) -> Result<Vec<Part>, String> {
    let mut builder = Builder { board, residuals: grounder.residuals, cells: grounder.cells, work };
    let parts = builder.parts(meaning);
    if builder.residuals.has_overflowed {
        return Err("its meaning has an integer that does not fit into 64 bits".to_owned());
    }
    parts
}

fn impossible<T>() -> Result<T, String> {
    Err("no numbers meet this clue".to_owned())
}

impl Builder<'_> {
    fn parts(&mut self, meaning: Residual) -> Result<Vec<Part>, String> {
        if meaning == FALSE {
            return impossible();
        }
        let mut parts = Vec::new();
        for (ranks, conjuncts) in self.components(meaning) {
            if conjuncts.len() > 1 && ranks.len() <= MAX_JOINED_CELLS {
                let joined = self.residuals.all(&conjuncts);
                if let Some(part) = self.part(joined, MAX_OPTIONAL_NODES)? {
                    parts.push(part);
                    continue;
                }
            }
            for conjunct in conjuncts {
                parts.push(self.part(conjunct, MAX_NODES)?.ok_or(TOO_LARGE)?);
            }
        }
        Ok(parts)
    }

    /// The conjuncts in groups that share no cell, each with its cells.
    fn components(&self, meaning: Residual) -> Vec<(Vec<Rank>, Vec<Residual>)> {
        let mut groups: Vec<(Vec<Rank>, Vec<Residual>)> = Vec::new();
        for conjunct in self.residuals.conjuncts(meaning) {
            let own = self.residuals.ranks(conjunct);
            let touches = |(ranks, _): &mut (Vec<Rank>, _)| {
                own.iter().any(|own| ranks.binary_search(own).is_ok())
            };
            let touching: Vec<_> =
                groups.extract_if(.., touches).chain([(own.clone(), vec![conjunct])]).collect();
            let (mut ranks, conjuncts) = (touching.into_iter())
                .reduce(|mut all, (ranks, conjuncts)| {
                    all.0.extend(ranks);
                    all.1.extend(conjuncts);
                    all
                })
                .expect("there is the new one");
            ranks.sort_unstable();
            ranks.dedup();
            groups.push((ranks, conjuncts));
        }
        groups.sort_unstable();
        groups
    }

    /// `None` if it takes more nodes even without the board's links.
    fn part(&mut self, condition: Residual, most: usize) -> Result<Option<Part>, String> {
        let ranks = self.residuals.ranks(condition);
        let cells: Vec<Element> = ranks.iter().map(|&rank| self.cells[rank as usize]).collect();
        let mut layers = self.layers(condition, &ranks, &cells, MAX_OPTIONAL_NODES)?;
        if layers.is_none() {
            layers = self.layers(condition, &ranks, &[], most)?;
        }
        let Some(layers) = layers else { return Ok(None) };
        reduced(layers).map_or_else(impossible, |diagram| Ok(Some(Part { cells, diagram })))
    }

    /// By layer and node: its edges, each with one number. The links between the `linked` cells,
    /// which are all of the part's or none, are kept to.
    fn layers(
        &mut self,
        condition: Residual,
        ranks: &[Rank],
        linked: &[Element],
        most: usize,
    ) -> Result<Option<Vec<Vec<Vec<Edge>>>>, String> {
        let side = self.board.layout.geometry.numbers();
        let all = u32::MAX >> (32 - side);
        let (mut nodes, mut layers): (Vec<Left>, Vec<Vec<_>>) =
            (vec![(condition, SmallVec::from_elem(all, ranks.len()))], Vec::new());
        let (mut count, mut splits) = (0, FxHashMap::default());
        for (layer, &rank) in ranks.iter().enumerate() {
            let leaves = |number: u32| -> Vec<u32> {
                let later = linked.iter().skip(layer + 1);
                later
                    .map(|&cell| self.board.unlinked(linked[layer] * side + number, cell, all))
                    .collect()
            };
            let leaves: Vec<Vec<u32>> = (0..side).map(leaves).collect();
            let (mut next, mut edges) = (FxHashMap::<Left, u32>::default(), Vec::new());
            for (residual, numbers) in nodes {
                self.work.spend(numbers.len() * numbers[0].count_ones() as usize)?;
                let mut own = Vec::new();
                for number in ones(numbers[0].into()) {
                    let left = self.residuals.assign(residual, rank, number);
                    let (lone, rest) =
                        splits.entry(left).or_insert_with(|| self.residuals.split(left));
                    let mut later = SmallVec::from_slice(&numbers[1..]);
                    later
                        .iter_mut()
                        .zip(&leaves[number as usize])
                        .for_each(|(own, left)| *own &= left);
                    for (rank, allowed) in lone {
                        later[ranks.partition_point(|own| own < rank) - layer - 1] &= *allowed;
                    }
                    if *rest != FALSE && !later.contains(&0) {
                        let fresh = next.len() as u32;
                        own.push(Edge {
                            numbers: 1 << number,
                            to: *next.entry((*rest, later)).or_insert(fresh),
                        });
                    }
                }
                edges.push(own);
                if count + next.len() > most || self.residuals.count() > MAX_RESIDUALS {
                    return Ok(None);
                }
            }
            count += next.len();
            let mut numbered: Vec<(Left, u32)> = next.into_iter().collect();
            numbered.sort_unstable_by_key(|(_, node)| *node);
            nodes = numbered.into_iter().map(|(left, _)| left).collect();
            layers.push(edges);
        }
        debug_assert!(nodes.iter().all(|(residual, _)| *residual == TRUE));
        Ok(Some(layers))
    }
}

/// Drops the nodes that lead nowhere, and merges those with the same edges. `None` if none is left.
fn reduced(layers: Vec<Vec<Vec<Edge>>>) -> Option<Diagram> {
    // By node of the layer below: what it has become.
    let (mut diagram, mut below) = (Diagram::default(), vec![Some(0)]);
    for layer in layers.into_iter().rev() {
        let mut known = FxHashMap::default();
        let merged = |edges: Vec<Edge>| {
            let mut own: Vec<Edge> = Vec::new();
            for Edge { numbers, to } in edges {
                let Some(to) = below[to as usize] else { continue };
                match own.iter_mut().find(|edge| edge.to == to) {
                    Some(edge) => edge.numbers |= numbers,
                    None => own.push(Edge { numbers, to }),
                }
            }
            (!own.is_empty())
                .then(|| *known.entry(own).or_insert_with_key(|own| diagram.add_node(own)))
        };
        below = layer.into_iter().map(merged).collect();
    }
    below[0].map(|_| diagram)
}
