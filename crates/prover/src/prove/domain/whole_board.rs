//! One board, exactly: a symbol has a selector for each element that it may be, and each label
//! has a bit for each mark and for the solution. Only this domain can refute.

use super::{Domain, Symbol, clues};
use crate::prove::circuit::{Bit, Circuit};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use sudolog_engine::Setup;
use sudolog_language::board::{Board, Element, Family, Function, Label, Mark, Relation, Sort};
use sudolog_language::logic::Fuel;

/// In ascending order of elements. Exactly one selector is true.
pub(super) type Options = Rc<[(Element, Bit)]>;

pub struct WholeBoard<'f> {
    pub circuit: Circuit<'f>,
    /// The board of the axioms.
    pub real: &'f Board,
    /// The board as the rule's mirror shows it.
    pub seen: &'f Board,
    /// By mark and label.
    pub(super) marks: [Vec<Bit>; 3],
    /// By label.
    pub solution: Vec<Bit>,
    pub(super) symbols: Vec<(Sort, Options)>,
    constants: HashMap<(Sort, Element), Symbol>,
    applications: HashMap<(Function, Vec<Symbol>), Symbol>,
    lookups: HashMap<(Mark, Symbol), Bit>,
    /// Whether every sort, function, relation and family that it was asked about is basic.
    pub is_all_basic: bool,
}

impl<'f> WholeBoard<'f> {
    pub fn new(real: &'f Board, seen: &'f Board, fuel: &'f Fuel) -> Self {
        let mut circuit = Circuit::new(fuel);
        let labels = 0..real.size(Sort::Label);
        let mut bits = || labels.clone().map(|_| circuit.fresh()).collect::<Vec<_>>();
        let [solution, candidates, values, givens] = [bits(), bits(), bits(), bits()];
        for slot in 0..real.size(Sort::Slot) {
            circuit.require(real.members(slot).iter().map(|&label| solution[label as usize]));
        }
        for label in labels {
            let x = label as usize;
            circuit.require([!givens[x], values[x]]);
            circuit.require([!values[x], solution[x]]);
            circuit.require([!solution[x], candidates[x]]);
            for y in real.rights(Relation::Linked).row(label).iter().map(|&other| other as usize) {
                circuit.require([!values[x], !candidates[y]]);
                if x < y {
                    circuit.require([!solution[x], !solution[y]]);
                }
            }
        }
        for part in &real.layout.parts {
            let is_met =
                clues::is_met(&mut circuit, real, part, &|_, label| solution[label as usize]);
            circuit.require([is_met]);
        }
        let (symbols, constants, applications, lookups) = Default::default();
        let marks = [candidates, values, givens];
        WholeBoard {
            circuit,
            real,
            seen,
            marks,
            solution,
            symbols,
            constants,
            applications,
            lookups,
            is_all_basic: true,
        }
    }

    pub fn mark(&self, mark: Mark, label: Label) -> Bit {
        self.marks[mark as usize][label as usize]
    }

    pub fn constant(&mut self, sort: Sort, element: Element) -> Symbol {
        let (symbols, options) = (&mut self.symbols, [(element, Bit::TRUE)]);
        *self.constants.entry((sort, element)).or_insert_with(|| {
            symbols.push((sort, options.into()));
            Symbol(symbols.len() - 1)
        })
    }

    /// In the model just found.
    pub fn element(&self, symbol: Symbol) -> Element {
        let options = self.options(symbol);
        let chosen = options.iter().find(|(_, selector)| self.circuit.value(*selector));
        chosen.expect("one selector is true").0
    }

    /// The state in the model just found.
    pub fn setup(&self) -> Setup {
        let those = |mark, sign| {
            let labels = 0..self.real.size(Sort::Label);
            Vec::from_iter(
                labels.filter(|&label| self.circuit.value(self.mark(mark, label)) == sign),
            )
        };
        let (givens, mut placed) = (those(Mark::Given, true), those(Mark::Value, true));
        placed.retain(|label| !givens.contains(label));
        Setup { givens, placed, eliminated: those(Mark::Candidate, false) }
    }

    pub fn selector(&self, symbol: Symbol, element: Element) -> Bit {
        let options = &self.symbols[symbol.0].1;
        let position = options.binary_search_by_key(&element, |option| option.0);
        position.map_or(Bit::FALSE, |position| options[position].1)
    }

    fn options(&self, symbol: Symbol) -> Options {
        self.symbols[symbol.0].1.clone()
    }

    fn add(&mut self, sort: Sort, options: Options) -> Symbol {
        if let [(element, _)] = options[..] {
            return self.constant(sort, element);
        }
        self.symbols.push((sort, options));
        Symbol(self.symbols.len() - 1)
    }

    /// Whether the element that the symbol stands for has a property.
    fn select(&mut self, a: Symbol, mut property: impl FnMut(&mut Self, Element) -> Bit) -> Bit {
        let mut pairs = Vec::new();
        for &(element, selector) in self.options(a).iter() {
            if !self.circuit.can_grow() {
                break;
            }
            pairs.push((selector, property(self, element)));
        }
        self.circuit.any_pair(pairs)
    }

    fn is_among(&mut self, a: Symbol, elements: &[Element]) -> Bit {
        let selectors: Vec<Bit> =
            elements.iter().map(|&element| self.selector(a, element)).collect();
        self.circuit.or(selectors)
    }

    fn has_fewer_options(&self, a: Symbol, b: Symbol) -> bool {
        self.symbols[a.0].1.len() <= self.symbols[b.0].1.len()
    }
}

impl<'f> Domain<'f> for WholeBoard<'f> {
    const IS_WHOLE: bool = true;

    fn circuit(&mut self) -> &mut Circuit<'f> {
        &mut self.circuit
    }

    fn sort(&self, symbol: Symbol) -> Sort {
        self.symbols[symbol.0].0
    }

    fn fresh(&mut self, sort: Sort) -> Option<Symbol> {
        self.is_all_basic &= sort.is_basic();
        let size = self.seen.size(sort);
        if size == 0 {
            return None;
        }
        let options = (0..).zip(self.circuit.one_of(size as usize)).collect();
        Some(self.add(sort, options))
    }

    fn apply(&mut self, function: Function, arguments: &[Symbol]) -> Option<Symbol> {
        self.is_all_basic &= function.is_basic();
        let key = (function, arguments.to_vec());
        if !self.seen.defines(function) || self.applications.contains_key(&key) {
            return self.applications.get(&key).copied();
        }
        let seconds = arguments.get(1).map_or([(0, Bit::TRUE)].into(), |&b| self.options(b));
        let mut ways: BTreeMap<Element, Vec<(Bit, Bit)>> = BTreeMap::new();
        for &(a, first) in self.options(arguments[0]).iter() {
            for &(b, second) in seconds.iter() {
                ways.entry(self.seen.apply(function, a, b)).or_default().push((first, second));
            }
        }
        let options = ways.into_iter().map(|(result, ways)| (result, self.circuit.any_pair(ways)));
        let options = options.collect();
        let symbol = self.add(function.result(), options);
        self.applications.insert(key, symbol);
        Some(symbol)
    }

    fn equal(&mut self, a: Symbol, b: Symbol) -> Bit {
        let (few, many) = if self.has_fewer_options(a, b) { (a, b) } else { (b, a) };
        if a == b { Bit::TRUE } else { self.select(few, |me, element| me.selector(many, element)) }
    }

    fn related(&mut self, relation: Relation, a: Symbol, b: Symbol) -> Bit {
        self.is_all_basic &= relation.is_basic();
        let (few, many, table) = if self.has_fewer_options(a, b) {
            (a, b, self.seen.rights(relation))
        } else {
            (b, a, self.seen.lefts(relation))
        };
        self.select(few, |me, element| me.is_among(many, table.row(element)))
    }

    fn is(&mut self, family: Family, a: Symbol) -> Bit {
        self.is_all_basic &= family.is_basic();
        let family = self.seen.family(family);
        self.select(a, |_, element| Bit::of(family.contains(&element)))
    }

    fn marked(&mut self, mark: Mark, label: Symbol) -> Bit {
        if let Some(&known) = self.lookups.get(&(mark, label)) {
            return known;
        }
        let bit = self.select(label, |me, label| me.mark(mark, label));
        self.lookups.insert((mark, label), bit);
        bit
    }

    fn fits(&mut self, label: Symbol, clue: Symbol) -> Bit {
        self.select(clue, |me, clue| me.select(label, |me, label| me.label_fits(label, clue)))
    }

    fn is_true(&mut self, label_or_group: Symbol) -> Bit {
        // A label's number is also that of its group.
        let groups = self.seen.lefts(Relation::InGroup);
        self.select(label_or_group, |me, group| {
            me.circuit.or(groups.row(group).iter().map(|&label| me.solution[label as usize]))
        })
    }

    fn elements(&mut self, sort: Sort, owner: Option<(Relation, Symbol)>) -> Option<Vec<Symbol>> {
        self.is_all_basic &=
            sort.is_basic() && owner.is_none_or(|(relation, _)| relation.is_basic());
        let mut elements: Vec<Element> = match owner {
            None => (0..self.seen.size(sort)).collect(),
            Some((relation, owner)) => {
                let members = |&(owner, _): &(Element, Bit)| self.seen.lefts(relation).row(owner);
                self.options(owner).iter().flat_map(members).copied().collect()
            }
        };
        elements.sort_unstable();
        elements.dedup();
        Some(elements.into_iter().map(|element| self.constant(sort, element)).collect())
    }
}
