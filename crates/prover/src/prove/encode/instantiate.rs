//! Chooses instances of the universal quantifiers on a board of any size.
//!
//! Nearly every technique says "each candidate of this slot is one of those". The instance that
//! matters is the slot's true label, so that comes first; with more effort, so do all the elements
//! that the formula names.

use super::quantifiers::Universal;
use super::{Encoder, Env, Maybe, Set, Val};
use crate::prove::circuit::Bit;
use crate::prove::domain::{AnySize, Domain, Point, Symbol};
use sudolog_language::board::{Function, Mark, Relation, Sort};
use sudolog_language::logic::{Binder, Formula, FormulaKind, Range};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Effort {
    TrueLabels,
    /// The patterns' own variables, other than sets.
    Variables,
    /// Every element that the formula names.
    Named,
    /// Also the elements that those instances bring in.
    Deeper,
}

/// The axioms grow as the cube of this, so no instance is made beyond it.
const MAX_UNKNOWNS: u32 = 240;
const MAX_UNKNOWNS_DEEPER: u32 = 90;
const MAX_INSTANCES: usize = 1_500;

/// Unknowns that stand, while probing, for the quantified variable and for those bound inside it.
const SOUGHT: u32 = u32::MAX;
const INNER: u32 = u32::MAX - 1;

impl<'a> Encoder<'a, AnySize<'a>> {
    /// Adds instances and axioms; after this the formula must not grow.
    pub fn finish(&mut self, effort: Effort) {
        let named = self.domain.symbols();
        self.instantiate(&[], MAX_UNKNOWNS);
        if effort == Effort::Variables {
            let elements = self.chosen.iter().filter(|value| matches!(value, Val::Element(_)));
            let symbols: Vec<Symbol> =
                elements.map(|element| element.members()[0].symbol).collect();
            self.instantiate(&symbols, MAX_UNKNOWNS);
        } else if effort >= Effort::Named {
            self.instantiate(&named, MAX_UNKNOWNS);
        }
        if effort >= Effort::Deeper {
            self.instantiate(&self.domain.symbols(), MAX_UNKNOWNS_DEEPER);
        }
        self.order_sets_of_numbers();
        self.domain.add_axioms(effort >= Effort::Named);
    }

    /// That k + 1 cells do not fit into k numbers is hard for a SAT solver, unless it need not try
    /// the numbers in every order. So a set lists its members as they first occur among the chosen
    /// numbers, and then among the true numbers of the chosen cells.
    fn order_sets_of_numbers(&mut self) {
        let (mut sets, mut sequence, mut cells) = (Vec::new(), Vec::new(), Vec::new());
        for value in &self.chosen {
            let symbols: Vec<Symbol> = value.members().iter().map(|member| member.symbol).collect();
            match (value, symbols.first().map(|&symbol| self.domain.sort(symbol))) {
                (Val::Set(_), Some(Sort::Number)) => sets.push(symbols),
                (_, Some(Sort::Number)) => sequence.extend(symbols),
                (_, Some(Sort::Cell)) => cells.extend(symbols),
                _ => {}
            }
        }
        for cell in cells.into_iter().filter(|_| !sets.is_empty()) {
            let label = self.domain.true_along(0, self.domain.point(cell));
            sequence.push(self.domain.at(Sort::Number, label));
        }
        for pair in sets.iter().flat_map(|set| set.windows(2)) {
            let mut former_occurred = Bit::FALSE;
            for &number in &sequence {
                let [is_former, is_latter] =
                    [0, 1].map(|which| self.domain.equal(number, pair[which]));
                self.domain.circuit.require([!is_latter, former_occurred]);
                former_occurred = self.domain.circuit.or([former_occurred, is_former]);
            }
        }
    }

    fn instantiate(&mut self, named: &[Symbol], max_unknowns: u32) {
        let named: Vec<Symbol> =
            named.iter().copied().filter(|&symbol| self.is_real(symbol)).collect();
        let (mut next, mut made) = (0, 0);
        while let Some(mut universal) = self.universals.get(next).cloned() {
            for symbol in self.candidates(&universal, &named) {
                if self.domain.unknowns() > max_unknowns || made > MAX_INSTANCES {
                    return;
                } else if universal.instances.iter().all(|(known, _)| *known != symbol) {
                    made += 1;
                    let Universal { matrix, env, set, .. } = &universal;
                    let env =
                        env.with(matrix.binders[0].variable, Val::Element(Maybe::surely(symbol)));
                    let bits =
                        [self.is_member(symbol, set), !self.all_but(0, matrix.inner(), &env)];
                    universal.instances.push((symbol, self.domain.circuit.and(bits)));
                }
            }
            let failing =
                universal.instances.iter().map(|&(symbol, present)| Maybe { symbol, present });
            let mut failing: Vec<Maybe> = failing.collect();
            if universal.exceptions > 0 {
                failing = self.first_occurrences(&failing);
            }
            let failing: Vec<Bit> = failing.iter().map(|member| member.present).collect();
            let too_many = self.domain.circuit.at_least(universal.exceptions + 1, &failing);
            self.domain.circuit.require([!universal.guard, !too_many]);
            self.universals[next] = universal;
            next += 1;
        }
    }

    fn is_real(&self, symbol: Symbol) -> bool {
        self.domain.point(symbol).iter().all(|&unknown| unknown < INNER)
    }

    fn candidates(&mut self, universal: &Universal<'a>, named: &[Symbol]) -> Vec<Symbol> {
        let (sort, owner) = match universal.set {
            Set::All(sort) => (sort, None),
            Set::Members(relation, owner) => (relation.sorts().0, Some((relation, owner.symbol))),
            Set::Listed(_) => return Vec::new(),
        };
        let points = match (sort, owner) {
            (Sort::Label, Some((_, holder))) => vec![self.domain.point(holder)],
            (Sort::Label, None) if !named.is_empty() => {
                let axes = if self.domain.has_lines() { 0..3 } else { 0..1 };
                let labels: Vec<Point> = self
                    .chosen
                    .iter()
                    .flat_map(Val::members)
                    .filter(|member| self.domain.sort(member.symbol) == Sort::Label)
                    .map(|member| self.domain.point(member.symbol))
                    .collect();
                labels
                    .into_iter()
                    .take(2)
                    .flat_map(|label| axes.clone().map(move |axis| (axis, label)))
                    .map(|(axis, label)| self.domain.true_along(axis, label))
                    .collect()
            }
            (Sort::Number | Sort::Row | Sort::Column | Sort::Cell, _) => {
                self.true_labels(universal, sort, owner, named)
            }
            _ => Vec::new(),
        };
        let mut symbols: Vec<Symbol> =
            points.into_iter().map(|point| self.domain.at(sort, point)).collect();
        symbols.extend(named.iter().filter_map(|&symbol| self.domain.projection(symbol, sort)));
        symbols
    }

    /// Those of the slots whose candidates the quantifier runs through.
    fn true_labels(
        &mut self,
        Universal { matrix, env, .. }: &Universal<'a>,
        sort: Sort,
        owner: Option<(Relation, Symbol)>,
        named: &[Symbol],
    ) -> Vec<Point> {
        let sought = Val::Element(Maybe::surely(self.domain.at(sort, [SOUGHT; 3])));
        let mut read = Vec::new();
        self.probe(
            &matrix.binders[1..],
            matrix.body,
            &env.with(matrix.binders[0].variable, sought),
            &mut read,
        );
        for axis in 0..3 {
            let known = named
                .iter()
                .map(|&symbol| self.domain.point(symbol)[axis])
                .filter(|&unknown| unknown != 0);
            let filled = |point: Point| {
                let options: Vec<u32> =
                    if point[axis] == INNER { known.clone().collect() } else { vec![point[axis]] };
                options.into_iter().map(move |unknown| {
                    std::array::from_fn(|own| if own == axis { unknown } else { point[own] })
                })
            };
            read = read.into_iter().flat_map(filled).collect();
            read.sort_unstable();
            read.dedup();
        }
        let mut labels = Vec::new();
        for point in read.into_iter().take(MAX_UNKNOWNS as usize) {
            match point.map(|unknown| unknown == SOUGHT) {
                [true, false, false] => labels.push(self.domain.true_along(0, point)),
                [false, true, false] => labels.push(self.domain.true_along(1, point)),
                [false, false, true] => labels.push(self.domain.true_along(2, point)),
                [false, true, true] => {
                    let units = owner.map_or_else(|| self.units(named), |(_, unit)| vec![unit]);
                    for unit in units {
                        let slot = self.domain.slot_in(unit, point[0]);
                        labels.push(self.domain.point(slot));
                    }
                }
                _ => {}
            }
        }
        labels
    }

    fn units(&mut self, named: &[Symbol]) -> Vec<Symbol> {
        let unit = |&symbol: &Symbol| match self.domain.sort(symbol) {
            Sort::Unit => Some(symbol),
            Sort::Row => self.domain.apply(Function::RowUnit, &[symbol]),
            Sort::Column => self.domain.apply(Function::ColumnUnit, &[symbol]),
            Sort::Block => self.domain.apply(Function::BlockUnit, &[symbol]),
            _ => None,
        };
        named.iter().filter_map(unit).collect()
    }

    /// Gathers the labels that a formula asks to be candidates, as far as it builds them from
    /// numbers, rows, columns and cells.
    fn probe(&mut self, binders: &[Binder], formula: &Formula, env: &Env, read: &mut Vec<Point>) {
        if !self.domain.circuit.can_grow() {
            return;
        }
        if let Some((binder, rest)) = binders.split_first() {
            for value in self.stand_ins(binder, env) {
                self.probe(rest, formula, &env.with(binder.variable, value), read);
            }
            return;
        }
        match &formula.kind {
            FormulaKind::Marked(Mark::Candidate, label) => {
                read.extend(self.term(label, env).map(|label| self.domain.point(label.symbol)));
            }
            FormulaKind::Quantified(_, binders, body) => self.probe(binders, body, env, read),
            FormulaKind::Call(predicate, arguments) => {
                let env = self.callee(*predicate, arguments, env);
                self.probe(&[], &self.context.program[*predicate].body, &env, read);
            }
            _ => formula.children().into_iter().for_each(|child| self.probe(&[], child, env, read)),
        }
    }

    fn stand_ins(&mut self, binder: &Binder, env: &Env) -> Vec<Val> {
        let Range::Elements(within) = &binder.range else { return Vec::new() };
        let sort = match self.set(within, env) {
            Set::Listed(members) => return members.iter().copied().map(Val::Element).collect(),
            Set::All(sort) => sort,
            Set::Members(relation, _) => relation.sorts().0,
        };
        let is_plain = matches!(sort, Sort::Number | Sort::Row | Sort::Column | Sort::Cell);
        is_plain
            .then(|| Val::Element(Maybe::surely(self.domain.at(sort, [INNER; 3]))))
            .into_iter()
            .collect()
    }
}
