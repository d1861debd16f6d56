//! Builds the tables of a Sudoku board, as seen through a mirror.

use super::{Axis, Board, Element, Function, FunctionTable, Mirror, Place, Sort, Table, groups};

/// The dimensions of a block, which fix those of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub block_height: u32,
    pub block_width: u32,
}

impl Shape {
    pub const CLASSIC: Shape = Shape { block_height: 3, block_width: 3 };

    pub fn side(self) -> u32 {
        self.block_height * self.block_width
    }
}

/// Translates between the coordinates that a mirrored rule sees and the real ones.
struct Geometry {
    shape: Shape,
    mirror: Mirror,
    side: u32,
}

/// A number, a row and a column.
type Triple = [Element; 3];

impl Board {
    pub fn sudoku(shape: Shape, mirror: Mirror) -> Board {
        let geometry = Geometry { shape, mirror, side: shape.side() };
        let mut places = geometry.places();
        let size = |sort: Sort| places[sort as usize].len() as u32;
        let (labels, slots) = (size(Sort::Label), size(Sort::Slot));

        let slots_of = Table::new(slots, (0..labels).map(|label| geometry.slots_of(label)));
        let members = slots_of.transposed(slots);
        let links = Table::new(labels, (0..labels).map(|label| peers(label, &slots_of, &members)));
        let position =
            |label, slot| members.row(slot).partition_point(|&other| other < label) as u32;
        let positions = (0..labels)
            .map(|label| slots_of.row(label).iter().map(move |&slot| position(label, slot)));
        let positions = Table::new(geometry.side, positions);
        let units_of = (0..size(Sort::Cell)).map(|cell| geometry.units_of(cell));
        let units_of = Table::new(size(Sort::Unit), units_of);
        let cells_of = units_of.transposed(size(Sort::Unit));

        let tabulate = |function: Function| {
            let arguments = function.sorts().0;
            let stride = arguments.get(1).map_or(1, |&sort| size(sort));
            let values = (0..size(arguments[0]) * stride)
                .filter_map(|index| geometry.apply(function, index / stride, index % stride));
            FunctionTable { stride, values: values.collect() }
        };
        let functions = Function::ALL.into_iter().map(tabulate).collect();

        let groups = groups::find(&slots_of, &members);
        let groups_of = groups.transposed(labels);
        let in_slots = groups::holders(&groups, &slots_of, slots);
        let in_groups = groups::holders(&groups, &groups_of, groups.keys());
        let (of_slots, of_groups) =
            (in_slots.transposed(slots), in_groups.transposed(groups.keys()));
        let place = |group| {
            groups.row(group).iter().fold(Place::default(), |place, &label| {
                place.and(places[Sort::Label as usize][label as usize])
            })
        };
        places.push((0..groups.keys()).map(place).collect());
        Board {
            shape,
            mirror,
            functions,
            relations: vec![
                [slots_of, members],
                [units_of, cells_of],
                [links.clone(), links],
                [groups_of, groups],
                [in_slots, of_slots],
                [in_groups, of_groups],
            ],
            families: geometry.families(),
            positions,
            places,
            elements: Default::default(),
        }
    }
}

fn peers(label: Element, slots_of: &Table, members: &Table) -> Vec<Element> {
    let sharing = slots_of.row(label).iter().flat_map(|&slot| members.row(slot));
    let mut peers: Vec<Element> = sharing.copied().filter(|&other| other != label).collect();
    peers.sort_unstable();
    peers.dedup();
    peers
}

impl Geometry {
    fn blocks(&self) -> u32 {
        if self.mirror.blocks { self.side } else { 0 }
    }

    fn real(&self, seen: Triple) -> Triple {
        let mut real = [0; 3];
        for (axis, coordinate) in self.mirror.axes.into_iter().zip(seen) {
            real[axis as usize] = coordinate;
        }
        real
    }

    fn real_triple(&self, label: Element) -> Triple {
        let side = self.side;
        [label % side, label / side / side, label / side % side]
    }

    fn seen(&self, label: Element) -> Triple {
        let real = self.real_triple(label);
        self.mirror.axes.map(|axis| real[axis as usize])
    }

    fn block(&self, [_, row, column]: Triple) -> Option<Element> {
        let Shape { block_height, block_width } = self.shape;
        self.mirror.blocks.then_some(row / block_height * block_height + column / block_width)
    }

    /// The real slot along which `free` varies: the rc slots come first, then rn, cn and bn.
    fn slot(&self, free: Axis, [number, row, column]: Triple) -> Element {
        let (major, minor) = match free {
            Axis::Number => (row, column),
            Axis::Column => (row, number),
            Axis::Row => (column, number),
        };
        self.first_slot(free) + major * self.side + minor
    }

    fn first_slot(&self, free: Axis) -> Element {
        [0, 2, 1][free as usize] * self.side * self.side
    }

    fn block_slot(&self, block: Element, number: Element) -> Element {
        (3 * self.side + block) * self.side + number
    }

    fn slots_of(&self, label: Element) -> impl Iterator<Item = Element> + use<> {
        let real = self.real_triple(label);
        let lines = [Axis::Number, Axis::Column, Axis::Row].map(|free| self.slot(free, real));
        lines.into_iter().chain(self.block(real).map(|block| self.block_slot(block, real[0])))
    }

    fn units_of(&self, cell: Element) -> impl Iterator<Item = Element> + use<> {
        let block = self.apply(Function::BlockOf, cell, 0).map(|block| 2 * self.side + block);
        [cell / self.side, self.side + cell % self.side].into_iter().chain(block)
    }

    fn apply(&self, function: Function, a: Element, b: Element) -> Option<Element> {
        let side = self.side;
        let [numbers, rows, columns] = self.mirror.axes;
        Some(match function {
            Function::Cell => a * side + b,
            Function::Label => {
                let [number, row, column] = self.real([a, b / side, b % side]);
                (row * side + column) * side + number
            }
            Function::RowOf => a / side,
            Function::ColumnOf => a % side,
            Function::BlockOf => self.block(self.real([0, a / side, a % side]))?,
            Function::NumberOf => self.seen(a)[0],
            Function::CellOf => self.seen(a)[1] * side + self.seen(a)[2],
            Function::Rc => self.slot(numbers, self.real([0, a / side, a % side])),
            Function::Rn => self.slot(columns, self.real([b, a, 0])),
            Function::Cn => self.slot(rows, self.real([b, 0, a])),
            Function::Bn => self.block_slot(a, b),
            Function::RowUnit | Function::Alone => a,
            Function::ColumnUnit => side + a,
            Function::BlockUnit => 2 * side + a,
        })
    }

    fn families(&self) -> Vec<std::ops::Range<Element>> {
        let side = self.side;
        let slots = |free| self.first_slot(free)..self.first_slot(free) + side * side;
        let [numbers, rows, columns] = self.mirror.axes;
        vec![
            0..side,
            side..2 * side,
            2 * side..2 * side + self.blocks(),
            slots(numbers),
            slots(columns),
            slots(rows),
            self.block_slot(0, 0)..self.block_slot(self.blocks(), 0),
            0..side.pow(3),
        ]
    }

    fn places(&self) -> Vec<Vec<Place>> {
        let along = |axis: Axis| -> Vec<Place> {
            let place = |index: u32| match axis {
                Axis::Number => Place { number: 1 << index, ..Place::default() },
                Axis::Row => Place { row: 1 << index, ..Place::default() },
                Axis::Column => Place { column: 1 << index, ..Place::default() },
            };
            (0..self.side).map(place).collect()
        };
        let product = |majors: &[Place], minors: &[Place]| -> Vec<Place> {
            majors.iter().flat_map(|major| minors.iter().map(|&minor| major.and(minor))).collect()
        };
        let blocks: Vec<Place> = (0..self.blocks())
            .map(|index| Place { block: 1 << index, ..Place::default() })
            .collect();
        let [n, r, c] = Mirror::NONE.axes.map(along);
        let slots = [product(&r, &c), product(&r, &n), product(&c, &n), product(&blocks, &n)];
        let labels = product(&slots[0], &n);
        let [numbers, rows, columns] = self.mirror.axes.map(along);
        let cells = product(&rows, &columns);
        let units = [&rows[..], &columns, &blocks].concat();
        vec![numbers, rows, columns, blocks, cells, units, labels, slots.concat()]
    }
}
