//! Residuals: what is left to be said of a clue once some of its cells have numbers.
//!
//! Each is simplified as it is made, and equal ones are made only once. So after 1, 4 and after
//! 2, 3 the same is left of a sum, and a diagram needs one node for both. A condition is an integer
//! that is 1 or 0. Cells are known by their *ranks*, which give the order in which they get numbers.

use crate::logic::{Comparison, Operator};
use rustc_hash::FxHashMap;

pub type Residual = u32;
pub type Rank = u32;

pub const FALSE: Residual = 0;
pub const TRUE: Residual = 1;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    Constant(i64),
    Number(Rank),
    /// The cell has one of these numbers, as bits. Every condition on one cell takes this form.
    Among(Rank, u32),
    /// A constant, and terms with their factors.
    Sum(i64, Vec<(Residual, i64)>),
    Max(Vec<Residual>),
    Apply(Function, [Residual; 2]),
    IsZero(Residual),
    IsNegative(Residual),
    Not(Residual),
    All(Vec<Residual>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Function {
    Times,
    Quotient,
    Remainder,
    Power,
}

struct Entry {
    node: Node,
    /// No value lies outside these.
    bounds: [i64; 2],
    /// The least and the greatest that it reads.
    ranks: [Rank; 2],
}

pub struct Residuals {
    side: u32,
    entries: Vec<Entry>,
    known: FxHashMap<Node, Residual>,
    assigned: FxHashMap<(Residual, u32), Residual>,
    /// If set, no result is to be trusted.
    pub has_overflowed: bool,
}

impl Residuals {
    pub fn new(side: u32) -> Residuals {
        let (entries, known, assigned) = Default::default();
        let mut all = Residuals { side, entries, known, assigned, has_overflowed: false };
        all.constant(0);
        all.constant(1);
        all
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    fn node(&self, residual: Residual) -> &Node {
        &self.entries[residual as usize].node
    }

    fn bounds(&self, residual: Residual) -> [i64; 2] {
        self.entries[residual as usize].bounds
    }

    pub fn value(&self, residual: Residual) -> Option<i64> {
        if let Node::Constant(value) = self.node(residual) { Some(*value) } else { None }
    }

    fn children(node: &Node) -> Vec<Residual> {
        match node {
            Node::Constant(_) | Node::Number(_) | Node::Among(..) => Vec::new(),
            Node::Sum(_, terms) => terms.iter().map(|term| term.0).collect(),
            Node::Max(parts) | Node::All(parts) => parts.clone(),
            Node::Apply(_, parts) => parts.to_vec(),
            Node::IsZero(inner) | Node::IsNegative(inner) | Node::Not(inner) => vec![*inner],
        }
    }

    fn add(&mut self, node: Node, bounds: [i64; 2]) -> Residual {
        if let Some(&known) = self.known.get(&node) {
            return known;
        }
        let wider = |[least, greatest]: [Rank; 2], child: Residual| {
            let own = self.entries[child as usize].ranks;
            [least.min(own[0]), greatest.max(own[1])]
        };
        let ranks = match node {
            Node::Number(rank) | Node::Among(rank, _) => [rank; 2],
            _ => Residuals::children(&node).into_iter().fold([Rank::MAX, 0], wider),
        };
        self.known.insert(node.clone(), self.entries.len() as Residual);
        self.entries.push(Entry { node, bounds, ranks });
        self.entries.len() as Residual - 1
    }

    fn exact(&mut self, value: Option<i64>) -> i64 {
        self.has_overflowed |= value.is_none();
        value.unwrap_or(0)
    }

    pub fn constant(&mut self, value: i64) -> Residual {
        self.add(Node::Constant(value), [value; 2])
    }

    pub fn number(&mut self, rank: Rank) -> Residual {
        self.add(Node::Number(rank), [1, self.side.into()])
    }

    fn among(&mut self, rank: Rank, numbers: u32) -> Residual {
        match numbers.count_ones() {
            0 => FALSE,
            count if count == self.side => TRUE,
            _ => self.add(Node::Among(rank, numbers), [0, 1]),
        }
    }

    /// Of terms, each with a factor.
    pub fn sum(&mut self, mut constant: i64, parts: &[(Residual, i64)]) -> Residual {
        let mut terms: Vec<(Residual, i64)> = Vec::new();
        for &(part, factor) in parts {
            let alone = [(part, 1)];
            let (own, inner) = match self.node(part) {
                Node::Constant(value) => (*value, &[][..]),
                Node::Sum(own, inner) => (*own, &inner[..]),
                _ => (0, &alone[..]),
            };
            let is_exact = inner.iter().all(|(_, own)| own.checked_mul(factor).is_some());
            terms.extend(inner.iter().map(|&(term, own)| (term, own.saturating_mul(factor))));
            let total = own.checked_mul(factor).and_then(|own| own.checked_add(constant));
            constant = self.exact(total.filter(|_| is_exact));
        }
        terms.sort_unstable();
        let mut merged = Vec::with_capacity(terms.len());
        for same in terms.chunk_by(|a, b| a.0 == b.0) {
            let factor =
                self.exact(same.iter().try_fold(0, |sum: i64, own| sum.checked_add(own.1)));
            merged.extend((factor != 0).then_some((same[0].0, factor)));
        }
        let bound = |end: usize| {
            let reach = |&(term, factor): &(Residual, i64)| {
                self.bounds(term)[end ^ usize::from(factor < 0)].checked_mul(factor)
            };
            let sum = merged.iter().try_fold(constant, |sum, own| sum.checked_add(reach(own)?));
            sum.unwrap_or([i64::MIN, i64::MAX][end])
        };
        match (constant, &merged[..]) {
            (_, []) => self.constant(constant),
            (0, &[(term, 1)]) => term,
            _ => {
                let bounds = [bound(0), bound(1)];
                self.add(Node::Sum(constant, merged), bounds)
            }
        }
    }

    /// There must be a part.
    pub fn max(&mut self, parts: &[Residual]) -> Residual {
        let bound = |end: usize| parts.iter().map(|&own| self.bounds(own)[end]).max().unwrap_or(0);
        let bounds = [bound(0), bound(1)];
        let surest = parts.iter().copied().find(|&own| self.bounds(own)[0] == bounds[0]);
        let mut kept: Vec<Residual> = surest.into_iter().chain(parts.iter().copied()).collect();
        kept.retain(|&own| Some(own) == surest || self.bounds(own)[1] > bounds[0]);
        kept.sort_unstable();
        kept.dedup();
        if let [only] = kept[..] { only } else { self.add(Node::Max(kept), bounds) }
    }

    /// A division by 0 gives 0, as does a negative power.
    pub fn apply(&mut self, function: Function, [a, b]: [Residual; 2]) -> Residual {
        let value = match (function, self.value(a), self.value(b)) {
            (Function::Times, Some(factor), _) => return self.sum(0, &[(b, factor)]),
            (Function::Times, _, Some(factor)) => return self.sum(0, &[(a, factor)]),
            (Function::Times, ..) => {
                let products = self.bounds(a).map(|a| self.bounds(b).map(|b| a.saturating_mul(b)));
                let mut products = products.concat();
                products.sort_unstable();
                return self.add(Node::Apply(function, [a, b]), [products[0], products[3]]);
            }
            (Function::Quotient | Function::Remainder, _, Some(0)) => Some(0),
            (Function::Power, _, Some(..0)) => Some(0),
            (Function::Quotient, Some(a), Some(b)) => Operator::Quotient.exact(a, b),
            (Function::Remainder, Some(a), Some(b)) => Operator::Remainder.exact(a, b),
            (Function::Power, Some(a), Some(b)) => a.checked_pow(b.min(u32::MAX.into()) as u32),
            _ => return self.add(Node::Apply(function, [a, b]), [i64::MIN, i64::MAX]),
        };
        let value = self.exact(value);
        self.constant(value)
    }

    pub fn compare(&mut self, comparison: Comparison, a: Residual, b: Residual) -> Residual {
        let (a, b) = match comparison {
            Comparison::Greater | Comparison::AtMost => (b, a),
            _ => (a, b),
        };
        let difference = self.sum(0, &[(a, 1), (b, -1)]);
        let holds = match comparison {
            Comparison::Equal | Comparison::NotEqual => self.is_zero(difference),
            _ => self.is_negative(difference),
        };
        match comparison {
            Comparison::Equal | Comparison::Less | Comparison::Greater => holds,
            _ => self.not(holds),
        }
    }

    fn is_zero(&mut self, inner: Residual) -> Residual {
        match self.bounds(inner) {
            [0, 0] => TRUE,
            [least, greatest] if least > 0 || greatest < 0 => FALSE,
            _ => self.test(Node::IsZero(inner), inner, |value| value == 0),
        }
    }

    fn is_negative(&mut self, inner: Residual) -> Residual {
        match self.bounds(inner) {
            [_, greatest] if greatest < 0 => TRUE,
            [least, _] if least >= 0 => FALSE,
            _ => self.test(Node::IsNegative(inner), inner, |value| value < 0),
        }
    }

    fn test(&mut self, node: Node, inner: Residual, holds: fn(i64) -> bool) -> Residual {
        let [least, greatest] = self.entries[inner as usize].ranks;
        if least != greatest {
            return self.add(node, [0, 1]);
        }
        let mut numbers = 0;
        for number in 0..self.side {
            let value = self.assign(inner, least, number);
            numbers |= u32::from(self.value(value).is_some_and(holds)) << number;
        }
        self.among(least, numbers)
    }

    pub fn not(&mut self, inner: Residual) -> Residual {
        match *self.node(inner) {
            Node::Constant(value) => Residual::from(value == 0),
            Node::Among(rank, numbers) => self.among(rank, !numbers & u32::MAX >> (32 - self.side)),
            Node::Not(twice) => twice,
            _ => self.add(Node::Not(inner), [0, 1]),
        }
    }

    pub fn all(&mut self, parts: &[Residual]) -> Residual {
        let (mut rest, mut lone) = (Vec::new(), Vec::new());
        for part in parts.iter().flat_map(|&part| self.conjuncts(part)) {
            match *self.node(part) {
                Node::Among(rank, numbers) => lone.push((rank, numbers)),
                _ => rest.push(part),
            }
        }
        lone.sort_unstable();
        for same in lone.chunk_by(|a, b| a.0 == b.0) {
            rest.push(self.among(same[0].0, same.iter().fold(!0, |all, own| all & own.1)));
        }
        rest.sort_unstable();
        rest.dedup();
        match rest[..] {
            [] => TRUE,
            [only] | [only @ FALSE, ..] => only,
            _ => self.add(Node::All(rest), [0, 1]),
        }
    }

    pub fn conjuncts(&self, residual: Residual) -> Vec<Residual> {
        match self.node(residual) {
            Node::All(parts) => parts.clone(),
            _ if residual == TRUE => Vec::new(),
            _ => vec![residual],
        }
    }

    /// What a condition says of single cells, and the rest of it.
    pub fn split(&mut self, residual: Residual) -> (Vec<(Rank, u32)>, Residual) {
        let (mut lone, mut rest) = (Vec::new(), self.conjuncts(residual));
        rest.retain(|&part| {
            let Node::Among(rank, numbers) = *self.node(part) else { return true };
            lone.push((rank, numbers));
            false
        });
        (lone, self.all(&rest))
    }

    /// In ascending order.
    pub fn ranks(&self, residual: Residual) -> Vec<Rank> {
        let (mut pending, mut seen, mut ranks) =
            (vec![residual], rustc_hash::FxHashSet::default(), Vec::new());
        while let Some(next) = pending.pop() {
            if let Node::Number(rank) | Node::Among(rank, _) = self.node(next) {
                ranks.push(*rank);
            }
            pending.extend(
                Residuals::children(self.node(next)).into_iter().filter(|&own| seen.insert(own)),
            );
        }
        ranks.sort_unstable();
        ranks.dedup();
        ranks
    }

    /// What is left once a cell has a number, counted from 0. It must read no lower rank.
    pub fn assign(&mut self, residual: Residual, rank: Rank, number: u32) -> Residual {
        if self.entries[residual as usize].ranks[0] != rank {
            return residual;
        } else if let Some(&known) = self.assigned.get(&(residual, number)) {
            return known;
        }
        let node = self.node(residual).clone();
        let mut parts = Residuals::children(&node);
        parts.iter_mut().for_each(|part| *part = self.assign(*part, rank, number));
        let left = match node {
            Node::Constant(_) => residual,
            Node::Number(_) => self.constant(i64::from(number) + 1),
            Node::Among(_, numbers) => numbers >> number & 1,
            Node::Sum(constant, mut terms) => {
                terms.iter_mut().zip(parts).for_each(|(term, part)| term.0 = part);
                self.sum(constant, &terms)
            }
            Node::Max(_) => self.max(&parts),
            Node::Apply(function, _) => self.apply(function, [parts[0], parts[1]]),
            Node::IsZero(_) => self.is_zero(parts[0]),
            Node::IsNegative(_) => self.is_negative(parts[0]),
            Node::Not(_) => self.not(parts[0]),
            Node::All(_) => self.all(&parts),
        };
        self.assigned.insert((residual, number), left);
        left
    }
}
