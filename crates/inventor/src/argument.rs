//! A core as a graph, with nothing in it that its refutation can do without.
//!
//! Node 0 is the supposition that the conclusion is wrong. Each other node is one candidate of one
//! *clause*, which is a slot or the guardians of a crowd. No choice of a node from each clause
//! avoids all the links. A rule that states just these clauses and links is therefore sound.

use crate::{Core, Stuck};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use sudolog_language::board::{Label, Relation, Slot};

/// A set of nodes, as bits.
pub type Nodes = u128;

pub fn nodes(mut set: Nodes) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let node = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        node
    })
}

pub fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

#[derive(Clone)]
pub struct Clause {
    /// `None` for the guardians.
    pub slot: Option<Slot>,
    /// That by which the argument enters it comes first.
    pub nodes: Vec<usize>,
}

pub struct Argument {
    pub asserts: bool,
    /// By node.
    pub labels: Vec<Label>,
    /// By node. If the conclusion asserts, a link to node 0 means that the labels are the same.
    pub links: Vec<Nodes>,
    /// In the order in which the links lead to them.
    pub clauses: Vec<Clause>,
}

fn can_fill(clauses: &[Nodes], links: &[Nodes], denied: Nodes) -> bool {
    let Some(at) = (0..clauses.len()).min_by_key(|&at| (clauses[at] & !denied).count_ones()) else {
        return true;
    };
    let others = [&clauses[..at], &clauses[at + 1..]].concat();
    nodes(clauses[at] & !denied).any(|node| can_fill(&others, links, denied | links[node]))
}

impl Argument {
    /// `allowed` gives the labels that a slot may hold, and `can_say` the links that may be used.
    /// `None` if the core is then none, or has a slot to spare.
    pub fn new(
        stuck: &Stuck,
        core: &Core,
        allowed: &dyn Fn(Slot) -> Vec<Label>,
        can_say: &dyn Fn(Label, Label) -> bool,
    ) -> Option<Argument> {
        let ((asserts, target), mut clauses) = (core.conclusion, Vec::new());
        let (mut labels, mut owners) = (vec![target], vec![usize::MAX]);
        let slots = core.slots.iter().map(|&slot| (Some(slot), allowed(slot)));
        for (slot, own) in
            slots.chain(core.crowd.iter().map(|crowd| (None, crowd.guardians.clone())))
        {
            owners.resize(labels.len() + own.len(), clauses.len());
            clauses.push(Clause { slot, nodes: (labels.len()..owners.len()).collect() });
            labels.extend(own);
        }
        if labels.len() > Nodes::BITS as usize {
            return None;
        }
        let is_link = |a: usize, b: usize| match (labels[a], labels[b]) {
            _ if owners[a] == owners[b] => false,
            (x, y) if asserts && a.min(b) == 0 => x == y,
            (x, y) => stuck.board.rights(Relation::Linked).contains(x, y) && can_say(x, y),
        };
        let around = |a| (0..labels.len()).filter(|&b| is_link(a, b)).map(|b| 1 << b).sum();
        let links = (0..labels.len()).map(around).collect();
        let mut argument = Argument { asserts, labels, links, clauses };
        if !argument.holds_without(None)
            || (0..argument.clauses.len()).any(|at| argument.holds_without(Some(at)))
        {
            return None;
        }
        argument.drop_needless_links();
        argument.clauses = argument.in_order();
        Some(argument)
    }

    fn holds_without(&self, clause: Option<usize>) -> bool {
        let kept = self.clauses.iter().enumerate().filter(|(at, _)| Some(*at) != clause);
        let clauses: Vec<Nodes> =
            kept.map(|(_, own)| own.nodes.iter().map(|node| 1 << node).sum()).collect();
        !can_fill(&clauses, &self.links, self.links[0])
    }

    /// Each link once, the lower node first.
    pub fn pairs(&self) -> Vec<(usize, usize)> {
        let from = |a: usize| nodes(self.links[a]).filter(move |&b| a < b).map(move |b| (a, b));
        (0..self.labels.len()).flat_map(from).collect()
    }

    fn drop_needless_links(&mut self) {
        for (a, b) in self.pairs().into_iter().rev() {
            self.flip(a, b);
            if !self.holds_without(None) {
                self.flip(a, b);
            }
        }
    }

    fn flip(&mut self, a: usize, b: usize) {
        self.links[a] ^= 1 << b;
        self.links[b] ^= 1 << a;
    }

    /// Depth first from the supposition, so that a chain reads as one.
    fn in_order(&self) -> Vec<Clause> {
        let (mut left, mut ordered) = (self.clauses.clone(), Vec::new());
        let mut pending: Vec<usize> = nodes(self.links[0]).collect();
        // A clause with fewer nodes is more likely to begin a chain.
        pending.sort_by_key(|node| {
            left.iter().find(|own| own.nodes.contains(node)).map(|own| usize::MAX - own.nodes.len())
        });
        while let Some(entry) = pending.pop() {
            let Some(at) = left.iter().position(|own| own.nodes.contains(&entry)) else { continue };
            let mut clause = left.remove(at);
            clause.nodes.sort_by_key(|&node| (node != entry, self.links[node] == 1));
            pending.extend(clause.nodes.iter().rev().flat_map(|&node| nodes(self.links[node])));
            ordered.push(clause);
        }
        ordered
    }

    /// A number that is the same for arguments that differ only in the names of their nodes.
    /// Each node's colour takes in those around it, round after round.
    pub fn shape(
        &self,
        of_clause: &dyn Fn(&Clause) -> u64,
        of_link: &dyn Fn(usize, usize) -> u64,
    ) -> u64 {
        let sum = |all: &mut dyn Iterator<Item = u64>| all.fold(0, u64::wrapping_add);
        let mut colours = vec![0; self.labels.len()];
        colours[0] = hash(self.asserts);
        for _ in 0..=2 * self.clauses.len() {
            let before = colours.clone();
            for (node, colour) in colours.iter_mut().enumerate() {
                let clause = self.clauses.iter().find(|own| own.nodes.contains(&node));
                let beside = clause
                    .map(|own| (of_clause(own), sum(&mut own.nodes.iter().map(|&at| before[at]))));
                let linked =
                    sum(&mut nodes(self.links[node])
                        .map(|at| hash((of_link(node, at), before[at]))));
                *colour = hash((before[node], beside, linked));
            }
        }
        sum(&mut colours.into_iter())
    }
}
