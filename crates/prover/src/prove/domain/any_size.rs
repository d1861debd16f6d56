//! A board of any size. Every element comes down to an unknown number, row and column, of which
//! only equality is known, and whether two rows share a band or two columns a stack.
//!
//! A block or a unit is given by one of its cells. A slot is given by its true label, and a group
//! by its true label if it has one. What holds of these is added by `axioms`.
//!
//! That covers the signature's basic symbols. Any other relation is left uninterpreted: the solver
//! may choose whether it holds, so a proof is good for whatever it means. A rule's own variables may
//! also be clues, of which all that is known is that a true label fits them. Any other sort, function
//! or family makes the domain decline, and the question goes to the whole board.

use super::{Domain, Symbol};
use crate::prove::circuit::{Bit, Circuit};
use std::collections::{BTreeMap, HashMap};
use sudolog_language::board::{Family, Function, Mark, Relation, Sort};
use sudolog_language::kinds::Guarantees;
use sudolog_language::logic::Fuel;

/// A number, a row and a column, each an unknown numbered from 1. Where one does not matter it is
/// 0, which stands for any element.
pub type Point = [u32; 3];

/// Which family a slot is of: that of a cell, or of a number in a row, a column or a block.
/// Units use the last three; a group is single, or lies along a row, or along a column.
type Families = [Bit; 4];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Thing {
    pub sort: Sort,
    pub families: Families,
    pub point: Point,
}

/// The five equivalences between unknowns.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Same {
    Number,
    Row,
    Column,
    Band,
    Stack,
}

/// A slot or a group of none of the four families is one of the kind's own, of which nothing is
/// known but that it holds its true label. Without bands, `Same::Band` holds between cells of one
/// block.
pub struct AnySize<'f> {
    pub circuit: Circuit<'f>,
    pub known: Guarantees,
    /// The sorts of the clues that may get symbols. Since such a sort may be empty, nothing may be
    /// claimed of all its elements, nor counted.
    pub clue_sorts: Vec<Sort>,
    /// For the links that only the kind knows of.
    pub(super) further_links: BTreeMap<[Point; 2], Bit>,
    /// For the relations that have no axioms.
    pub(super) uninterpreted: BTreeMap<(Relation, [Symbol; 2]), Bit>,
    memberships: HashMap<(Thing, Point), Bit>,
    /// Those whose block matters, if blocks have any shape.
    pub(super) cells: Vec<Point>,
    unknowns: u32,
    pub(super) things: Vec<Thing>,
    symbols: HashMap<Thing, Symbol>,
    slots: HashMap<(Families, Point), Symbol>,
    pub(super) pairs: BTreeMap<(Same, u32, u32), Bit>,
    /// By mark.
    pub(super) marks: [BTreeMap<Point, Bit>; 3],
    pub(super) truths: BTreeMap<Point, Bit>,
}

const NO_FAMILY: Families = [Bit::FALSE; 4];

fn only(family: usize) -> Families {
    std::array::from_fn(|index| Bit::of(index == family))
}

/// Which of a number, a row and a column an element of the sort needs.
fn needs(sort: Sort) -> [bool; 3] {
    match sort {
        Sort::Number => [true, false, false],
        Sort::Row => [false, true, false],
        Sort::Column => [false, false, true],
        Sort::Block | Sort::Cell | Sort::Unit => [false, true, true],
        Sort::Label | Sort::Slot | Sort::Group => [true; 3],
        // A clue is told from others by a bit in place of its families.
        _ => [false; 3],
    }
}

impl<'f> AnySize<'f> {
    pub fn new(known: Guarantees, fuel: &'f Fuel) -> Self {
        let (things, symbols, slots, pairs, marks, truths) = Default::default();
        let circuit = Circuit::new(fuel);
        AnySize {
            circuit,
            known,
            clue_sorts: Vec::new(),
            further_links: BTreeMap::new(),
            uninterpreted: BTreeMap::new(),
            cells: Vec::new(),
            memberships: HashMap::new(),
            unknowns: 0,
            things,
            symbols,
            slots,
            pairs,
            marks,
            truths,
        }
    }

    pub fn has_lines(&self) -> bool {
        self.known.has_lines
    }

    pub fn unknowns(&self) -> u32 {
        self.unknowns
    }

    pub fn point(&self, symbol: Symbol) -> Point {
        self.things[symbol.0].point
    }

    /// Every symbol so far.
    pub fn symbols(&self) -> Vec<Symbol> {
        (0..self.things.len()).map(Symbol).collect()
    }

    /// The number, row, column, block, cell or label at a point.
    pub fn at(&mut self, sort: Sort, point: Point) -> Symbol {
        self.thing(sort, NO_FAMILY, point)
    }

    /// The element of another sort that a symbol settles, if it does: a cell's row, say.
    pub fn projection(&mut self, symbol: Symbol, sort: Sort) -> Option<Symbol> {
        if self.sort(symbol) == sort {
            return Some(symbol);
        }
        let is_given_by_point = match sort {
            Sort::Number | Sort::Row | Sort::Column | Sort::Cell | Sort::Label => true,
            Sort::Block => self.known.has_blocks,
            _ => false,
        };
        let point = self.point(symbol);
        if !is_given_by_point || (0..3).any(|axis| needs(sort)[axis] && point[axis] == 0) {
            return None;
        }
        Some(self.at(sort, point))
    }

    /// The slot of a number in a unit.
    pub fn slot_in(&mut self, unit: Symbol, number: u32) -> Symbol {
        let Thing { sort, families, point: [_, row, column] } = self.things[unit.0];
        if sort != Sort::Unit {
            // Something else that holds cells need not have each number in it.
            self.circuit.decline();
        }
        self.slot(families, [number, row, column])
    }

    /// The slots that hold a label; `None` if the kind may have others besides these.
    pub fn slots_of(&mut self, label: Point) -> Option<Vec<Symbol>> {
        let Guarantees { has_lines, has_blocks, has_more_slots, .. } = self.known;
        let families =
            (0..).zip([true, has_lines, has_lines, has_blocks]).filter(|(_, exists)| *exists);
        (!has_more_slots).then(|| {
            families.map(|(family, _)| self.thing(Sort::Slot, only(family), label)).collect()
        })
    }

    /// The labels of which a formula has asked whether they are true.
    pub fn labels_in_question(&self) -> Vec<Point> {
        self.truths.keys().copied().collect()
    }

    /// The true label on the line along an axis through a point.
    pub fn true_along(&mut self, axis: usize, mut point: Point) -> Point {
        point[axis] = 0;
        let slot = self.slot(only([0, 2, 1][axis]), point);
        self.point(slot)
    }

    fn thing(&mut self, sort: Sort, families: Families, point: Point) -> Symbol {
        let point = std::array::from_fn(|axis| if needs(sort)[axis] { point[axis] } else { 0 });
        let (thing, things) = (Thing { sort, families, point }, &mut self.things);
        *self.symbols.entry(thing).or_insert_with(|| {
            things.push(thing);
            Symbol(things.len() - 1)
        })
    }

    fn unknown(&mut self) -> u32 {
        self.unknowns += 1;
        self.unknowns
    }

    /// The slot of that family through a point.
    fn slot(&mut self, families: Families, through: Point) -> Symbol {
        if let Some(&known) = self.slots.get(&(families, through)) {
            return known;
        }
        // The families of slot within which the number, the row and the column vary.
        let varies: [&[usize]; 3] = [&[0], &[2, 3], &[1, 3]];
        let point = std::array::from_fn(|axis| {
            let is_fixed = varies[axis].iter().all(|&family| families[family] == Bit::FALSE);
            if is_fixed { through[axis] } else { self.unknown() }
        });
        let (lies_in, is_true) = (self.share(families, point, through), self.truth(point));
        self.circuit.require([lies_in]);
        self.circuit.require([is_true]);
        let slot = self.thing(Sort::Slot, families, point);
        self.slots.insert((families, through), slot);
        slot
    }

    pub(super) fn truth(&mut self, label: Point) -> Bit {
        *self.truths.entry(label).or_insert_with(|| self.circuit.fresh())
    }

    pub(super) fn same(&mut self, same: Same, a: u32, b: u32) -> Bit {
        if a == b {
            return Bit::TRUE;
        }
        *self.pairs.entry((same, a.min(b), a.max(b))).or_insert_with(|| self.circuit.fresh())
    }

    fn cell_number(&mut self, [_, row, column]: Point) -> u32 {
        let cell = [0, row, column];
        if let Some(known) = self.cells.iter().position(|&known| known == cell) {
            return known as u32;
        }
        self.cells.push(cell);
        self.cells.len() as u32 - 1
    }

    fn agree(&mut self, ways: &[Same], a: Point, b: Point) -> Bit {
        let axis = |same: Same| [0, 1, 2, 1, 2][same as usize];
        let bits: Vec<Bit> = ways
            .iter()
            .map(|&way| match way {
                Same::Band | Same::Stack if !self.known.has_bands => {
                    let [a, b] = [a, b].map(|point| self.cell_number(point));
                    self.same(Same::Band, a, b)
                }
                _ => self.same(way, a[axis(way)], b[axis(way)]),
            })
            .collect();
        self.circuit.and(bits)
    }

    /// Whether two points agree in the ways listed for whichever family holds.
    fn by_family(&mut self, families: Families, ways: [&[Same]; 4], a: Point, b: Point) -> Bit {
        let possible = families.into_iter().zip(ways).filter(|(family, _)| *family != Bit::FALSE);
        let pairs: Vec<_> =
            possible.map(|(family, ways)| (family, self.agree(ways, a, b))).collect();
        self.circuit.any_pair(pairs)
    }

    pub(super) fn coincide(&mut self, a: Point, b: Point) -> Bit {
        self.agree(&[Same::Number, Same::Row, Same::Column], a, b)
    }

    fn share(&mut self, families: Families, a: Point, b: Point) -> Bit {
        use Same::*;
        let ways: [&[Same]; 4] =
            [&[Row, Column], &[Number, Row], &[Number, Column], &[Number, Band, Stack]];
        self.by_family(families, ways, a, b)
    }

    pub(super) fn linked(&mut self, a: Point, b: Point) -> Bit {
        let Guarantees { has_lines, has_blocks, has_more_links, .. } = self.known;
        let mut shares = self.share([true, has_lines, has_lines, has_blocks].map(Bit::of), a, b);
        if has_more_links {
            let further = *self
                .further_links
                .entry([a.min(b), a.max(b)])
                .or_insert_with(|| self.circuit.fresh());
            shares = self.circuit.or([shares, further]);
        }
        let coincide = self.coincide(a, b);
        self.circuit.and([shares, !coincide])
    }

    /// A new bit, which can be set only if all these are of a kind's own.
    fn if_own(&mut self, things: &[Thing]) -> Bit {
        if !self.known.has_more_slots || things.iter().any(|thing| thing.sort == Sort::Unit) {
            return Bit::FALSE;
        }
        let free = self.circuit.fresh();
        self.circuit
            .and(things.iter().flat_map(|thing| thing.families).map(|family| !family).chain([free]))
    }

    /// Whether a point lies in a unit, a slot or a group.
    pub(super) fn contains(&mut self, holder: Thing, point: Point) -> Bit {
        let in_own = self
            .memberships
            .get(&(holder, point))
            .copied()
            .unwrap_or_else(|| self.if_own(&[holder]));
        self.memberships.insert((holder, point), in_own);
        let ways = [self.contains_by_family(holder, point), in_own];
        if point == holder.point { Bit::TRUE } else { self.circuit.or(ways) }
    }

    fn contains_by_family(&mut self, holder: Thing, point: Point) -> Bit {
        use Same::*;
        let ways: [&[Same]; 4] = match holder.sort {
            Sort::Slot => return self.share(holder.families, point, holder.point),
            Sort::Unit => [&[], &[Row], &[Column], &[Band, Stack]],
            _ => [&[Number, Row, Column], &[Number, Row, Stack], &[Number, Band, Column], &[]],
        };
        self.by_family(holder.families, ways, point, holder.point)
    }
}

impl<'f> Domain<'f> for AnySize<'f> {
    const IS_WHOLE: bool = false;

    fn circuit(&mut self) -> &mut Circuit<'f> {
        &mut self.circuit
    }

    fn sort(&self, symbol: Symbol) -> Sort {
        self.things[symbol.0].sort
    }

    fn fresh(&mut self, sort: Sort) -> Option<Symbol> {
        let Guarantees { has_lines, has_blocks, has_more_slots, .. } = self.known;
        let possible = match sort {
            _ if self.clue_sorts.contains(&sort) => {
                let identity = [self.circuit.fresh(); 4];
                return Some(self.thing(sort, identity, [0; 3]));
            }
            _ if !sort.is_basic() => {
                self.circuit.decline();
                return None;
            }
            Sort::Block if !has_blocks => return None,
            Sort::Unit => 1..3 + usize::from(has_blocks),
            Sort::Slot => 0..1 + 2 * usize::from(has_lines) + usize::from(has_blocks),
            Sort::Group => 0..1 + 2 * usize::from(has_blocks && !has_more_slots),
            _ => 0..0,
        };
        let mut families = NO_FAMILY;
        if !possible.is_empty() {
            let cases = self
                .circuit
                .one_of(possible.len() + usize::from(has_more_slots && sort != Sort::Unit));
            families[possible.clone()].copy_from_slice(&cases[..possible.len()]);
        }
        let point = needs(sort).map(|is_needed| if is_needed { self.unknown() } else { 0 });
        if sort == Sort::Slot {
            let is_true = self.truth(point);
            self.circuit.require([is_true]);
        }
        Some(self.thing(sort, families, point))
    }

    fn apply(&mut self, function: Function, arguments: &[Symbol]) -> Option<Symbol> {
        if function.result() == Sort::Clue {
            return Some(self.thing(Sort::Clue, self.things[arguments[0].0].families, [0; 3]));
        } else if !function.is_basic() {
            self.circuit.decline();
            return None;
        }
        // Two arguments never need the same axis.
        let on = |axis: usize| arguments.iter().map(|&symbol| self.point(symbol)[axis]).sum();
        let (point, sort) = (std::array::from_fn(on), function.result());
        Some(match function {
            Function::BlockOf if !self.known.has_blocks => return None,
            Function::Rc => self.slot(only(0), point),
            Function::Rn => self.slot(only(1), point),
            Function::Cn => self.slot(only(2), point),
            Function::Bn => self.slot(only(3), point),
            Function::Alone => self.thing(sort, only(0), point),
            Function::RowUnit => self.thing(sort, only(1), point),
            Function::ColumnUnit => self.thing(sort, only(2), point),
            Function::BlockUnit => self.thing(sort, only(3), point),
            _ => self.at(sort, point),
        })
    }

    fn equal(&mut self, a: Symbol, b: Symbol) -> Bit {
        let (a, b) = (self.things[a.0], self.things[b.0]);
        match a.sort {
            Sort::Block => self.agree(&[Same::Band, Same::Stack], a.point, b.point),
            Sort::Unit | Sort::Slot | Sort::Group => {
                let families = std::array::from_fn(|family| {
                    self.circuit.and([a.families[family], b.families[family]])
                });
                let ways = [
                    self.contains_by_family(Thing { families, ..a }, b.point),
                    self.if_own(&[a, b]),
                ];
                self.circuit.or(ways)
            }
            _ if !a.sort.is_basic() && a != b => self.circuit.fresh(),
            _ => self.coincide(a.point, b.point),
        }
    }

    fn related(&mut self, relation: Relation, left: Symbol, right: Symbol) -> Bit {
        let (a, b) = (self.things[left.0], self.things[right.0]);
        let [single, along_row, along_column, _] = a.families;
        let [_, rows, columns, blocks] = b.families;
        let fits = match relation {
            Relation::Linked => return self.linked(a.point, b.point),
            // A group's fourth family is false, so this serves for slots and groups alike.
            Relation::GroupInSlot | Relation::GroupInGroup if self.known.has_more_slots => {
                let ways = [single, self.if_own(&[a])];
                self.circuit.or(ways)
            }
            Relation::GroupInSlot | Relation::GroupInGroup => {
                let ways = [
                    (single, Bit::TRUE),
                    (along_row, rows),
                    (along_column, columns),
                    (blocks, Bit::TRUE),
                ];
                self.circuit.any_pair(ways)
            }
            Relation::InSlot | Relation::InUnit | Relation::InGroup => Bit::TRUE,
            _ => {
                let atom = self.uninterpreted.entry((relation, [left, right]));
                return *atom.or_insert_with(|| self.circuit.fresh());
            }
        };
        let contains = self.contains(b, a.point);
        self.circuit.and([fits, contains])
    }

    fn is(&mut self, family: Family, a: Symbol) -> Bit {
        let thing = self.things[a.0];
        match family {
            Family::Rc | Family::Single => thing.families[0],
            Family::Rn | Family::Row => thing.families[1],
            Family::Cn | Family::Column => thing.families[2],
            Family::Bn | Family::Block => thing.families[3],
            Family::Extra => self.if_own(&[thing]),
            _ => {
                self.circuit.decline();
                self.circuit.fresh()
            }
        }
    }

    fn marked(&mut self, mark: Mark, label: Symbol) -> Bit {
        let label = self.point(label);
        *self.marks[mark as usize].entry(label).or_insert_with(|| self.circuit.fresh())
    }

    fn fits(&mut self, label: Symbol, _: Symbol) -> Bit {
        let (fits, is_true) = (self.circuit.fresh(), self.is_true(label));
        self.circuit.require([!is_true, fits]);
        fits
    }

    fn is_true(&mut self, label_or_group: Symbol) -> Bit {
        self.truth(self.point(label_or_group))
    }

    fn elements(&mut self, sort: Sort, _: Option<(Relation, Symbol)>) -> Option<Vec<Symbol>> {
        if self.clue_sorts.contains(&sort) {
            self.circuit.decline();
        }
        None
    }
}
