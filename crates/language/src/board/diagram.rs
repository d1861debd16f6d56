//! A decision diagram: a set of combinations of numbers that is not listed, but held as a graph.
//!
//! There is a layer for each cell. A path from the root to the end takes one edge in each layer, and
//! each edge bears some numbers. Combinations that can go on in the same ways share a node, so the
//! 362,880 ways to fill a cage of nine cells take 512 nodes.

use std::ops::Range;

#[derive(Debug)]
pub struct Diagram {
    /// By node: its edges. Node 0 is the end, and the last is the root. Edges lead to lower nodes.
    nodes: Vec<Range<u32>>,
    edges: Vec<Edge>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    /// As bits.
    pub numbers: u32,
    pub to: u32,
}

/// By node: whether it leads to the end, once that is known.
#[derive(Default)]
pub struct Scratch(Vec<Option<bool>>);

struct Walk<'w> {
    diagram: &'w Diagram,
    numbers: &'w [u32],
    known: &'w mut [Option<bool>],
    found: &'w mut [u32],
    /// In this layer and the later ones there is nothing more to find.
    complete: usize,
}

impl Default for Diagram {
    fn default() -> Diagram {
        Diagram { nodes: vec![Range::default()], edges: Vec::new() }
    }
}

impl Diagram {
    /// The new node is the root until another is added.
    pub fn add_node(&mut self, edges: &[Edge]) -> u32 {
        let start = self.edges.len() as u32;
        self.edges.extend(edges);
        self.nodes.push(start..self.edges.len() as u32);
        self.root()
    }

    pub fn root(&self) -> u32 {
        self.nodes.len() as u32 - 1
    }

    #[inline]
    pub fn edges(&self, node: u32) -> &[Edge] {
        let Range { start, end } = self.nodes[node as usize];
        &self.edges[start as usize..end as usize]
    }

    /// Whether some combination takes one of these numbers in each layer.
    pub fn allows(&self, numbers: &[u32], scratch: &mut Scratch) -> bool {
        self.walk(numbers, &mut [], scratch)
    }

    /// The same, and it sets `found` to the numbers that occur in such combinations.
    pub fn supports(&self, numbers: &[u32], found: &mut [u32], scratch: &mut Scratch) -> bool {
        found.fill(0);
        self.walk(numbers, found, scratch)
    }

    fn walk(&self, numbers: &[u32], found: &mut [u32], Scratch(known): &mut Scratch) -> bool {
        known.clear();
        known.resize(self.nodes.len(), None);
        known[0] = Some(true);
        Walk { diagram: self, numbers, known, complete: found.len(), found }.visit(self.root(), 0)
    }
}

impl Walk<'_> {
    fn visit(&mut self, node: u32, layer: usize) -> bool {
        let mut leads_to_end = false;
        for &Edge { numbers, to } in self.diagram.edges(node) {
            let numbers = numbers & self.numbers[layer];
            if numbers != 0 && self.known[to as usize].unwrap_or_else(|| self.visit(to, layer + 1))
            {
                leads_to_end = true;
                if layer < self.complete {
                    self.found[layer] |= numbers;
                }
                while self.complete > layer
                    && self.found[self.complete - 1] == self.numbers[self.complete - 1]
                {
                    self.complete -= 1;
                }
                if layer >= self.complete {
                    break;
                }
            }
        }
        self.known[node as usize] = Some(leads_to_end);
        leads_to_end
    }
}
