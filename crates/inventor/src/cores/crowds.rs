//! Finds *crowds*: cells that cannot all take numbers from a small set, whatever the candidates are.
//! Their other candidates are the guardians of a lemma.
//!
//! The cells are the nodes of a graph, whose edges join those that share a unit. The question is
//! which parts of it cannot be coloured with so many colours. The cells without guardians can, since
//! the puzzle has a solution. So others are added, those with the fewest guardians first.

use super::{Conclusion, Core, Stuck};
use crate::argument::{Nodes, nodes};
use sudolog_language::board::{Element, Function, Label, Sort};
use sudolog_language::logic::Fuel;
use sudolog_language::reference::subsets;

const MAX_NUMBERS: usize = 4;
const MAX_GUARDIANS: usize = 4;
/// How many slots may lead from a conclusion to the guardians.
const MAX_FURTHER_SLOTS: usize = 3;
const MAX_CELLS: usize = 20;
/// The fuel that one choice of a colour burns.
const CHOICE: u64 = 2;

#[derive(Clone)]
pub struct Crowd {
    pub numbers: usize,
    pub cells: Vec<Element>,
    /// The pairs of cells that must differ, by their positions.
    pub edges: Vec<(usize, usize)>,
    pub guardians: Vec<Label>,
}

struct Graph<'f> {
    colours: usize,
    cells: Vec<Element>,
    /// By node.
    guardians: Vec<Vec<Label>>,
    neighbours: Vec<Nodes>,
    fuel: &'f Fuel,
}

impl Graph<'_> {
    /// A node with fewer neighbours than there are colours can always be coloured last.
    fn kernel(&self, mut part: Nodes) -> Nodes {
        let is_loose = |part: Nodes, node: usize| {
            ((self.neighbours[node] & part).count_ones() as usize) < self.colours
        };
        while let Some(node) = nodes(part).find(|&node| is_loose(part, node)) {
            part &= !(1 << node);
        }
        part
    }

    /// By colour, `barred` has the nodes that cannot take it. Without fuel, the answer is yes.
    fn can_colour(&self, part: Nodes, barred: [Nodes; MAX_NUMBERS]) -> bool {
        let lost = |&node: &usize| barred.iter().filter(|own| *own >> node & 1 == 1).count();
        let Some(node) = nodes(part).max_by_key(lost).filter(|_| self.fuel.burn(CHOICE)) else {
            return true;
        };
        // The colours that are not used yet are all alike.
        let last =
            barred.iter().position(|&own| own == 0).unwrap_or(MAX_NUMBERS).min(self.colours - 1);
        (0..=last).filter(|&colour| barred[colour] >> node & 1 == 0).any(|colour| {
            let mut barred = barred;
            barred[colour] |= self.neighbours[node] | 1 << node;
            self.can_colour(part & !(1 << node), barred)
        })
    }

    fn is_crowded(&self, part: Nodes) -> bool {
        !self.can_colour(self.kernel(part), [0; MAX_NUMBERS])
    }

    /// Each set of these nodes that has just so many guardians.
    fn choices(&self, among: Nodes, guardians: usize) -> Vec<Nodes> {
        if guardians == 0 {
            return vec![0];
        }
        let beginning_with = |node: usize| {
            let (left, later) = (
                guardians.checked_sub(self.guardians[node].len()),
                among >> node >> 1 << node << 1,
            );
            left.into_iter()
                .flat_map(move |left| self.choices(later, left))
                .map(move |rest| rest | 1 << node)
        };
        nodes(among).flat_map(beginning_with).collect()
    }

    fn crowds(&self, guardians: usize) -> Vec<Crowd> {
        let all = self.kernel((0..self.cells.len()).map(|node| 1 << node).sum());
        let free: Nodes =
            nodes(all).filter(|&node| self.guardians[node].is_empty()).map(|node| 1 << node).sum();
        let mut choices = self.choices(all & !free, guardians);
        choices.retain(|&added| {
            self.fuel.burn(1)
                && self.kernel(free | added) & added == added
                && self.is_crowded(free | added)
        });
        let crowds = choices.into_iter().map(|added| self.least(free | added));
        crowds
            .filter(|own| own.guardians.len() == guardians && own.cells.len() <= MAX_CELLS)
            .collect()
    }

    /// Drops every node and edge that a crowded part can do without.
    fn least(&self, mut part: Nodes) -> Crowd {
        for node in nodes(part) {
            if self.is_crowded(part & !(1 << node)) {
                part &= !(1 << node);
            }
        }
        let (kept, mut edges) = (Vec::from_iter(nodes(part)), Vec::new());
        let mut graph = Graph {
            cells: Vec::new(),
            guardians: Vec::new(),
            neighbours: self.neighbours.clone(),
            ..*self
        };
        let flip = |graph: &mut Graph, a: usize, b: usize| {
            graph.neighbours[a] ^= 1 << b;
            graph.neighbours[b] ^= 1 << a;
        };
        for (first, &a) in kept.iter().enumerate() {
            for (second, &b) in kept.iter().enumerate().skip(first + 1) {
                if graph.neighbours[a] >> b & 1 == 1 {
                    flip(&mut graph, a, b);
                    if !graph.is_crowded(part) {
                        flip(&mut graph, a, b);
                        edges.push((first, second));
                    }
                }
            }
        }
        Crowd {
            numbers: self.colours,
            cells: kept.iter().map(|&node| self.cells[node]).collect(),
            edges,
            guardians: kept.iter().flat_map(|&node| self.guardians[node].clone()).collect(),
        }
    }
}

impl Stuck<'_> {
    /// The cores that use a crowd, with as few guardians as will do.
    pub(super) fn through_crowds(&self, wanted: &[Conclusion], fuel: &Fuel) -> Vec<Core> {
        let numbers = Vec::from_iter(0..self.board.size(Sort::Number));
        let sets = (2..=MAX_NUMBERS as i64).flat_map(|size| subsets(numbers.clone(), size));
        let graphs: Vec<Graph> = sets.map(|set| self.graph(&set, fuel)).collect();
        let with_guardians = |count: usize| {
            let mut cores = Vec::new();
            for crowd in
                graphs.iter().take_while(|_| !fuel.is_out()).flat_map(|graph| graph.crowds(count))
            {
                for &conclusion in wanted.iter().take_while(|_| fuel.burn(200)) {
                    cores.extend(self.by_singles(conclusion, Some(&crowd), MAX_FURTHER_SLOTS + 1));
                }
            }
            cores
        };
        (1..=MAX_GUARDIANS).map(with_guardians).find(|cores| !cores.is_empty()).unwrap_or_default()
    }

    /// Of the cells that have at least two of the numbers.
    fn graph<'f>(&self, numbers: &[Element], fuel: &'f Fuel) -> Graph<'f> {
        let (board, mut cells, mut guardians) = (self.board, Vec::new(), Vec::new());
        for cell in (0..board.size(Sort::Cell)).filter(|_| fuel.burn(1)) {
            let is_among =
                |&label: &Label| numbers.contains(&board.apply(Function::NumberOf, label, 0));
            // The slots of the cells come first.
            let (inside, outside): (Vec<_>, Vec<_>) = self.candidates(cell).partition(is_among);
            if inside.len() >= 2
                && outside.len() <= MAX_GUARDIANS
                && cells.len() < Nodes::BITS as usize
            {
                cells.push(cell);
                guardians.push(outside);
            }
        }
        let around = |&a: &Element| {
            let sees = |(_, b): &(usize, &Element)| self.shared_units(a, **b).next().is_some();
            cells.iter().enumerate().filter(sees).map(|(node, _)| 1 << node).sum()
        };
        let neighbours = cells.iter().map(around).collect();
        Graph { colours: numbers.len(), cells, guardians, neighbours, fuel }
    }

    /// What two different cells have in common, each by the name of its field.
    pub(crate) fn shared_units(
        &self,
        a: Element,
        b: Element,
    ) -> impl Iterator<Item = &'static str> {
        let fields = [
            (Function::BlockOf, "block"),
            (Function::RowOf, "row"),
            (Function::ColumnOf, "column"),
        ];
        let is_shared = move |function| {
            let [first, second] = [a, b].map(|cell| self.board.value_of(function, cell, 0));
            a != b && first.is_some() && first == second
        };
        fields.into_iter().filter(move |own| is_shared(own.0)).map(|own| own.1)
    }
}
