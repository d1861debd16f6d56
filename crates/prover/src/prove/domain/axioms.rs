//! The axioms of a board of any size, for just the labels and unknowns that a formula mentions.
//! Leaving an instance out can lose a proof, but never make a wrong one.

use super::Domain;
use super::any_size::{AnySize, Point, Same};
use crate::prove::circuit::Bit;
use std::collections::{BTreeMap, BTreeSet};
use sudolog_language::board::{Mark, Sort};

/// Each congruence has a clause for every pair of atoms.
const MAX_ATOMS_COMPARED: usize = 60;

fn listed(atoms: &BTreeMap<Point, Bit>) -> Vec<(Point, Bit)> {
    atoms.iter().map(|(label, bit)| (*label, *bit)).collect()
}

impl AnySize<'_> {
    /// If `thorough`, also says that equal labels have equal marks, which few proofs need.
    pub fn add_axioms(&mut self, thorough: bool) {
        for (label, given) in listed(&self.marks[Mark::Given as usize]) {
            let values = &mut self.marks[Mark::Value as usize];
            let value = *values.entry(label).or_insert_with(|| self.circuit.fresh());
            self.circuit.require([!given, value]);
        }
        let marks = self.marks.each_ref().map(listed);
        let [candidates, values, _] = &marks;
        for &(label, value) in values {
            let is_true = self.truth(label);
            self.circuit.require([!value, is_true]);
        }
        let mut groups = self.things.clone();
        groups.retain(|thing| thing.sort == Sort::Group && thing.families[0] != Bit::TRUE);
        let own: Vec<Bit> = groups.iter().map(|group| self.truth(group.point)).collect();
        let truths = listed(&self.truths);
        self.for_pairs(&truths, &truths, |me, x, y| (me.linked(x, y), false));
        self.for_pairs(&truths, &truths, |me, x, y| (me.coincide(x, y), true));
        self.for_pairs(&truths, candidates, |me, x, y| (me.coincide(x, y), true));
        for (group, own) in groups.into_iter().zip(own) {
            self.for_pairs(&truths, &[(group.point, own)], |me, x, _| {
                (me.contains(group, x), true)
            });
        }
        if thorough {
            self.for_pairs(values, candidates, |me, x, y| (me.linked(x, y), false));
            for atoms in &marks {
                self.for_pairs(atoms, atoms, |me, x, y| (me.coincide(x, y), true));
            }
            self.add_congruence_of_links();
            self.add_congruence_of_uninterpreted();
        }
        self.add_equivalences();
    }

    fn add_congruence_of_links(&mut self) {
        let links: Vec<([Point; 2], Bit)> = self
            .further_links
            .iter()
            .map(|(ends, bit)| (*ends, *bit))
            .take(MAX_ATOMS_COMPARED)
            .collect();
        for (&([a, b], first), &([c, d], second)) in
            links.iter().flat_map(|first| links.iter().map(move |second| (first, second)))
        {
            for (c, d) in [(c, d), (d, c)] {
                let clause = [!self.coincide(a, c), !self.coincide(b, d), !first, second];
                self.circuit.require(clause);
            }
        }
    }

    /// All that is known of such a relation: it says the same of equal arguments.
    fn add_congruence_of_uninterpreted(&mut self) {
        let atoms: Vec<_> =
            self.uninterpreted.clone().into_iter().take(MAX_ATOMS_COMPARED).collect();
        for &((relation, [a, b]), first) in &atoms {
            for &((other, [c, d]), second) in &atoms {
                if relation == other {
                    let clause = [!self.equal(a, c), !self.equal(b, d), !first, second];
                    self.circuit.require(clause);
                }
            }
        }
    }

    /// If the first atom holds, and the condition, then the second has the sign given with that.
    fn for_pairs(
        &mut self,
        firsts: &[(Point, Bit)],
        seconds: &[(Point, Bit)],
        condition: impl Fn(&mut Self, Point, Point) -> (Bit, bool),
    ) {
        for &(x, first) in firsts {
            for &(y, second) in seconds {
                if !self.circuit.can_grow() {
                    return;
                }
                let (applies, sign) = condition(self, x, y);
                self.circuit.require([!first, !applies, second.signed(sign)]);
            }
        }
    }

    fn add_equivalences(&mut self) {
        self.add_transitivity(Same::Number);
        if !self.known.has_bands {
            self.add_transitivity(Same::Band);
            for (a, b) in self.edges(Same::Band) {
                let clause = [
                    !self.coincide(self.cells[a as usize], self.cells[b as usize]),
                    self.same(Same::Band, a, b),
                ];
                self.circuit.require(clause);
            }
        }
        for (fine, coarse) in [(Same::Row, Same::Band), (Same::Column, Same::Stack)] {
            self.add_transitivity(fine);
            if self.known.has_bands && !self.edges(coarse).is_empty() {
                for (a, b) in self.edges(fine) {
                    let clause = [!self.same(fine, a, b), self.same(coarse, a, b)];
                    self.circuit.require(clause);
                }
                self.add_transitivity(coarse);
            }
        }
    }

    fn edges(&self, same: Same) -> Vec<(u32, u32)> {
        self.pairs
            .range((same, 0, 0)..=(same, u32::MAX, u32::MAX))
            .map(|(&(_, a, b), _)| (a, b))
            .collect()
    }

    /// Takes away the unknown with the fewest neighbours, again and again, closing the triangles
    /// around it. That is enough (Bryant and Velev, "Boolean satisfiability with transitivity
    /// constraints").
    fn add_transitivity(&mut self, same: Same) {
        let mut graph: BTreeMap<u32, BTreeSet<u32>> = BTreeMap::new();
        for (a, b) in self.edges(same) {
            graph.entry(a).or_default().insert(b);
            graph.entry(b).or_default().insert(a);
        }
        while let Some(&a) = graph.keys().min_by_key(|unknown| graph[unknown].len())
            && self.circuit.can_grow()
        {
            let around = graph.remove(&a).unwrap_or_default();
            for &b in &around {
                let neighbours = graph.entry(b).or_default();
                neighbours.remove(&a);
                neighbours.extend(around.iter().filter(|&&c| c != b));
                for &c in around.range(..b) {
                    let [ab, ac, bc] = [(a, b), (a, c), (b, c)].map(|(x, y)| self.same(same, x, y));
                    self.circuit.require([!ab, !ac, bc]);
                    self.circuit.require([!ab, ac, !bc]);
                    self.circuit.require([ab, !ac, !bc]);
                }
            }
        }
    }
}
