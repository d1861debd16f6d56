//! Builds the tables of a board from its layout, as seen through a mirror.

use super::{
    Axis, Board, Element, Function, FunctionTable, Layout, Mirror, Place, Sort, Table, groups,
};
use std::sync::Arc;

/// Translates between the coordinates that a mirrored rule sees and the real ones.
struct View<'a> {
    layout: &'a Layout,
    mirror: Mirror,
    /// How many numbers there are; a map's cells count as rows of that length.
    side: u32,
    /// 0 for a map.
    lines: u32,
}

/// A number, a row and a column.
type Triple = [Element; 3];

impl Board {
    pub fn new(layout: Arc<Layout>, mirror: Mirror) -> Board {
        let side = layout.geometry.numbers();
        let view = View {
            layout: &layout,
            mirror,
            side,
            lines: layout.geometry.shape.map_or(0, |_| side),
        };
        let mut places = view.places();
        let size = |sort: Sort| places[sort as usize].len() as u32;
        let (labels, slots) = (size(Sort::Label), size(Sort::Slot));

        let members = Table::new(
            labels,
            layout.slots[..slots as usize].iter().map(|(_, labels)| labels.iter().copied()),
        );
        let slots_of = members.transposed(labels);
        let links = links(&slots_of, &members, if mirror.blocks { &layout.links } else { &[] });
        let position =
            |label, slot| members.row(slot).partition_point(|&other| other < label) as u32;
        let positions = (0..labels)
            .map(|label| slots_of.row(label).iter().map(move |&slot| position(label, slot)));
        let positions = Table::new(64, positions);
        let units_of = (0..size(Sort::Cell)).map(|cell| view.units_of(cell));
        let units_of = Table::new(size(Sort::Unit), units_of);
        let cells_of = units_of.transposed(size(Sort::Unit));

        let tabulate = |function: Function| {
            let arguments = function.sorts().0;
            let stride = arguments.get(1).map_or(1, |&sort| size(sort));
            let count = if function != Function::Alone && size(function.sorts().1) == 0 {
                0
            } else {
                size(arguments[0]) * stride
            };
            let values =
                (0..count).filter_map(|index| view.apply(function, index / stride, index % stride));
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
        let families = view.families();
        Board {
            layout,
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
            families,
            positions,
            places,
            elements: Default::default(),
        }
    }
}

fn links(slots_of: &Table, members: &Table, further: &[(Element, Element)]) -> Table {
    let sharing = |label| {
        slots_of
            .row(label)
            .iter()
            .flat_map(|&slot| members.row(slot))
            .copied()
            .filter(move |&other| other != label)
    };
    let mut rows: Vec<Vec<Element>> =
        (0..slots_of.keys()).map(|label| sharing(label).collect()).collect();
    further.iter().for_each(|&(x, y)| rows[x as usize].push(y));
    for row in &mut rows {
        row.sort_unstable();
        row.dedup();
    }
    Table::new(slots_of.keys(), rows)
}

impl View<'_> {
    fn blocks(&self) -> u32 {
        if self.mirror.blocks && !self.layout.blocks.is_empty() { self.side } else { 0 }
    }

    /// Without its blocks a grid is a Latin square, whatever else its kind adds.
    fn slots(&self) -> u32 {
        if self.mirror.blocks { self.layout.slots.len() as u32 } else { 3 * self.side * self.side }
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
        (self.blocks() > 0).then(|| self.layout.blocks[(row * self.side + column) as usize])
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
        [0, 2, 1][free as usize] * self.lines * self.side
    }

    fn block_slot(&self, block: Element, number: Element) -> Element {
        (3 * self.side + block) * self.side + number
    }

    fn units_of(&self, cell: Element) -> impl Iterator<Item = Element> + use<> {
        let block = self.apply(Function::BlockOf, cell, 0).map(|block| 2 * self.side + block);
        [cell / self.side, self.side + cell % self.side]
            .into_iter()
            .take(self.lines as usize * 2)
            .chain(block)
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
        let (lines, cells) = (self.lines, self.layout.geometry.cells());
        let slots = |free| {
            let count = if free == Axis::Number { cells } else { lines * lines };
            self.first_slot(free)..self.first_slot(free) + count
        };
        let [numbers, rows, columns] = self.mirror.axes;
        vec![
            0..lines,
            lines..2 * lines,
            2 * lines..2 * lines + self.blocks(),
            slots(numbers),
            slots(columns),
            slots(rows),
            3 * lines * lines..(3 * lines + self.blocks()) * lines,
            self.layout.usual_slots().min(self.slots())..self.slots(),
            0..cells * self.side,
        ]
    }

    fn places(&self) -> Vec<Vec<Place>> {
        let along = |axis: Axis| -> Vec<Place> {
            let place = |index: u32| match axis {
                Axis::Number => Place { number: 1 << index, ..Place::default() },
                Axis::Row => Place { row: 1 << index, ..Place::default() },
                Axis::Column => Place { column: 1 << index, ..Place::default() },
            };
            (0..if axis == Axis::Number { self.side } else { self.lines }).map(place).collect()
        };
        let product = |majors: &[Place], minors: &[Place]| -> Vec<Place> {
            majors.iter().flat_map(|major| minors.iter().map(|&minor| major.and(minor))).collect()
        };
        let blocks: Vec<Place> = (0..self.blocks())
            .map(|index| Place { block: 1 << index, ..Place::default() })
            .collect();
        let slots: Vec<Place> =
            self.layout.slots[..self.slots() as usize].iter().map(|(place, _)| *place).collect();
        let real_cells = &slots[..self.layout.geometry.cells() as usize];
        let labels = product(real_cells, &along(Axis::Number));
        let [numbers, rows, columns] = self.mirror.axes.map(along);
        let cells = if self.lines == 0 { real_cells.to_vec() } else { product(&rows, &columns) };
        let units = [&rows[..], &columns, &blocks].concat();
        vec![numbers, rows, columns, blocks, cells, units, labels, slots]
    }
}
