//! A rule over coordinates: what its slots hold, and how its variables are tied. Variables that can
//! change places are folded into sets.

use std::collections::BTreeSet;
use sudolog_language::board::Sort;

pub type Variable = usize;

/// A slot and its candidates. A label is its keys, with one of the values put in at `along`.
#[derive(Clone)]
pub struct Holding {
    pub keys: Vec<Variable>,
    pub along: usize,
    pub values: Vec<Variable>,
}

/// Two cells see each other, or two variables of another sort differ.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tie(pub Variable, pub Variable);

impl Tie {
    pub fn new(a: Variable, b: Variable) -> Tie {
        Tie(a.min(b), a.max(b))
    }
}

pub struct Pattern {
    /// By variable.
    pub sorts: Vec<Sort>,
    pub holdings: Vec<Holding>,
    pub ties: BTreeSet<Tie>,
    pub asserts: bool,
    /// The coordinates of the conclusion's label.
    pub action: Vec<Variable>,
    /// Whether each slot has all its values, rather than two or more.
    pub is_exact: bool,
    /// At most one of each sort.
    pub sets: Vec<Vec<Variable>>,
}

impl Pattern {
    /// Only the conclusion can have a variable that no slot has.
    pub fn is_target(&self, variable: Variable) -> bool {
        !self
            .holdings
            .iter()
            .any(|own| own.keys.contains(&variable) || own.values.contains(&variable))
    }

    fn can_change_places(&self, a: Variable, b: Variable) -> bool {
        let conditions = |image: &dyn Fn(Variable) -> Variable| {
            let holding = |own: &Holding| {
                let values = BTreeSet::from_iter(own.values.iter().copied().map(image));
                (Vec::from_iter(own.keys.iter().copied().map(image)), own.along, values)
            };
            let ties = BTreeSet::from_iter(
                self.ties.iter().map(|&Tie(x, y)| Tie::new(image(x), image(y))),
            );
            (BTreeSet::from_iter(self.holdings.iter().map(holding)), ties)
        };
        let swapped = |own| {
            if own == a {
                b
            } else if own == b {
                a
            } else {
                own
            }
        };
        self.sorts[a] == self.sorts[b] && conditions(&swapped) == conditions(&|own| own)
    }

    pub fn fold(&mut self) {
        for first in 0..self.sorts.len() {
            let (sort, all) = (self.sorts[first], 0..self.sorts.len());
            let set = Vec::from_iter(all.filter(|&other| self.can_change_places(first, other)));
            // `conjugate` takes no set of cells.
            let can_say = |own: &Holding| {
                !own.values.contains(&first) || own.values.len() == set.len() && sort != Sort::Cell
            };
            let is_first = !self.sets.iter().any(|own| self.sorts[own[0]] == sort);
            if set.len() > 1 && is_first && self.holdings.iter().all(can_say) {
                self.sets.push(set);
            }
        }
        if !self.sets.is_empty() {
            self.holdings.iter_mut().for_each(|own| own.values.sort_unstable());
        }
    }

    pub fn set_of(&self, variable: Variable) -> Option<&[Variable]> {
        self.sets.iter().find(|set| set.contains(&variable)).map(|set| &set[..])
    }
}
