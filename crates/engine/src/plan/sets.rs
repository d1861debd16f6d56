//! Compiles "the values of x for which this holds" into operations on whole sets.

use super::compile::take_ready;
use super::cover::Conjunct;
use super::estimate::choices;
use super::ops::*;
use super::prop::*;
use super::simplify::equated;
use super::slot_masks::SlotMasks;
use super::{Builder, Compiler, Rewrite, probability};
use sudolog_language::board::Function;

/// A union over an inner variable pays while it takes at most this many turns per value of x.
const UNION_TURNS_PER_VALUE: f64 = 3.0;

impl Compiler<'_> {
    pub fn set(&mut self, x: Var, conjuncts: &[Prop]) -> Set {
        Set::new(
            self.build.board.size(Term::Var(x).sort(&self.build.vars)),
            self.set_op(x, conjuncts),
        )
    }

    pub fn set_op(&mut self, x: Var, conjuncts: &[Prop]) -> SetOp {
        let plain =
            conjuncts.iter().filter(|conjunct| !conjunct.has_quantifier() && conjunct.mentions(x));
        let expected = choices(&self.build, x)
            * plain.map(|conjunct| probability(&self.build, conjunct)).product::<f64>();
        let (mut parts, mut filters) = (Vec::new(), Vec::new());
        for conjunct in conjuncts {
            match self.whole_set(x, conjunct, expected) {
                Some(part) => parts.push(part),
                None => filters.push(conjunct.clone()),
            }
        }
        let is_compound = parts.len() > 1 || !filters.is_empty();
        let mut set = SetOp::all(parts);
        if !filters.is_empty() {
            set = self.filter(set, x, filters);
        }
        if is_compound { self.remembered(x, &Prop::And(conjuncts.to_vec()), set) } else { set }
    }

    fn filter(&mut self, set: SetOp, x: Var, props: Vec<Prop>) -> SetOp {
        SetOp::Filter(Box::new(set), x, Box::new(self.with_bound(x, |this| this.tests(props))))
    }

    fn remembered(&mut self, x: Var, prop: &Prop, set: SetOp) -> SetOp {
        match self.memo(prop, Some(x)) {
            Some(memo) => SetOp::Memo(memo, Box::new(set)),
            None => set,
        }
    }

    /// The set of the x that satisfy a formula. `None` if it is better to test x value by value,
    /// given that `expected` values will be left to test.
    fn whole_set(&mut self, x: Var, prop: &Prop, expected: f64) -> Option<SetOp> {
        if !prop.mentions(x) {
            return Some(SetOp::If(Box::new(self.test(prop))));
        }
        // A search is made only for the values that the other conjuncts leave.
        if !self.rewrites.has(Rewrite::Bitsets) || prop.searches_for(x) {
            return None;
        }
        match prop {
            Prop::Atom(sign, atom) => Some(self.atom_set(x, atom)?.signed(*sign)),
            Prop::And(parts) => Some(self.set_op(x, parts)),
            Prop::Or(parts) => {
                let set = SetOp::Or(
                    parts
                        .iter()
                        .map(|part| self.whole_set(x, part, expected))
                        .collect::<Option<_>>()?,
                );
                Some(self.remembered(x, prop, set))
            }
            Prop::Exists(_, block)
                if self.short_row(block).is_some_and(|own| own.row.known.mentions_any(&[x])) =>
            {
                None
            }
            Prop::Exists(sign, block) => {
                let conjuncts = self.conjuncts(&block.vars, &block.conjuncts);
                let without_x: Vec<Conjunct> = conjuncts
                    .iter()
                    .filter(|conjunct| !conjunct.free.contains(&x))
                    .cloned()
                    .collect();
                let order = self.order(&block.vars, &without_x);
                if order.rows > UNION_TURNS_PER_VALUE * expected.max(2.0)
                    && self.rewrites.has(Rewrite::Reorder)
                {
                    return None;
                }
                let set = self.union(x, &order.vars, conjuncts);
                Some(self.remembered(x, prop, set).signed(*sign))
            }
            Prop::Chain(sign, block) if self.rewrites.has(Rewrite::ChainSets) => {
                let set = self.over_chains(x, block);
                Some(self.remembered(x, prop, set).signed(*sign))
            }
            Prop::Count(..) | Prop::Chain(..) | Prop::Let(..) => None,
        }
    }

    fn union(&mut self, x: Var, order: &[Var], mut conjuncts: Vec<Conjunct>) -> SetOp {
        let ready = take_ready(&mut conjuncts, order);
        let mut parts = if ready.is_empty() { Vec::new() } else { vec![self.set_op(x, &ready)] };
        if let Some((&var, rest)) = order.split_first() {
            parts.push(if conjuncts.iter().any(|conjunct| conjunct.free.contains(&x)) {
                let domain = self.domain(var, take_ready(&mut conjuncts, &[rest, &[x]].concat()));
                match (domain, self.with_bound(var, |this| this.union(x, rest, conjuncts))) {
                    (Domain::Elements(_, set), SetOp::Single(Term::Var(own))) if own == var => {
                        set.op
                    }
                    (domain, inner) => SetOp::Union(Box::new(domain), Box::new(inner)),
                }
            } else {
                SetOp::If(Box::new(self.exists(order.to_vec(), conjuncts)))
            });
        }
        SetOp::all(parts)
    }

    fn atom_set(&mut self, x: Var, atom: &Atom) -> Option<SetOp> {
        let is_x = |term: &Term| *term == Term::Var(x);
        let is_known = |term: &Term| !term.mentions_any(&[x]);
        Some(match atom {
            _ if let Some(other) = equated(atom, x) => SetOp::Single(other.clone()),
            Atom::Related(relation, left, right) if is_x(left) && is_known(right) => {
                SetOp::Lefts(*relation, right.clone())
            }
            Atom::Related(relation, left, right) if is_known(left) && is_x(right) => {
                SetOp::Rights(*relation, left.clone())
            }
            Atom::InOrder(low, high) if is_x(low) && is_known(high) => SetOp::UpTo(high.clone()),
            Atom::InOrder(low, high) if is_known(low) && is_x(high) => {
                SetOp::Below(low.clone()).signed(false)
            }
            Atom::Is(family, term) if is_x(term) => SetOp::Range(self.build.board.family(*family)),
            Atom::Member(term, set) if is_x(term) => SetOp::Stored(*set),
            Atom::Fact(facts, arguments)
                if arguments
                    .split_last()
                    .is_some_and(|(last, others)| is_x(last) && others.iter().all(is_known)) =>
            {
                SetOp::Facts(Box::new(Lookup::new(facts, arguments, &self.build)))
            }
            Atom::Marked(mark, term) if is_x(term) => SetOp::Marked(*mark),
            Atom::Marked(mark, term)
                if let Some(masks) = SlotMasks::find(&self.build, *mark, term, x) =>
            {
                // Several masks take longer to put together than a memo takes to read.
                let (prop, is_several) = (Prop::Atom(true, atom.clone()), masks.per_row > 1);
                let set = SetOp::SlotMasks(*mark, masks);
                if is_several { self.remembered(x, &prop, set) } else { set }
            }
            Atom::Equal(a, b)
                if let Some(parts) = componentwise(a, b, x).or_else(|| componentwise(b, a, x)) =>
            {
                self.set_op(x, &parts.into_conjuncts())
            }
            _ => {
                let prop = Prop::Atom(true, atom.clone());
                let memo = self.memo(&prop, Some(x))?;
                SetOp::Memo(memo, Box::new(self.filter(SetOp::And(Vec::new()), x, vec![prop])))
            }
        })
    }
}

/// `label(x, a) = y` as `x = y.number and a = y.cell`, and the same for cells.
fn componentwise(built: &Term, other: &Term, x: Var) -> Option<Prop> {
    let (projections, parts) = match built {
        Term::Apply(Function::Cell, parts) => ([Function::RowOf, Function::ColumnOf], parts),
        Term::Apply(Function::Label, parts) => ([Function::NumberOf, Function::CellOf], parts),
        _ => return None,
    };
    let equal = |(projection, part): (Function, &Term)| {
        Builder::atom(Atom::Equal(part.clone(), Builder::apply(projection, vec![other.clone()])))
    };
    if other.mentions_any(&[x]) {
        return None;
    }
    Some(Prop::and(projections.into_iter().zip(parts).map(equal)))
}
