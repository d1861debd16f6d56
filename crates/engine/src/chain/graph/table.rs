//! All the steps of one state that meet a clause's demands on their own fields.

use crate::exec::{Machine, World};
use crate::plan::{Field, Loops, Set, Var};
use sudolog_language::board::{Element, ones};

/// A state that needs more than this is left to the general search.
const MAX_ROWS: usize = 1 << 16;
const MAX_ENTRIES: usize = 1 << 21;
const MAX_WORK: u64 = 1 << 23;

pub struct TablePlan {
    pub fields: Vec<(Var, Field)>,
    pub loops: Loops,
    /// Each gives a few elements for each step, such as the other candidates of its slot.
    pub columns: Vec<Set>,
}

/// Lists of numbers, end to end.
#[derive(Default)]
pub struct Lists {
    /// By list, and one past the last.
    starts: Vec<u32>,
    entries: Vec<u32>,
}

#[derive(Default)]
pub struct Column {
    pub by_row: Lists,
    pub by_element: Lists,
    /// The elements that some row has, as bits, and the rows that have none.
    pub used: Vec<u64>,
    pub empty_rows: Vec<u32>,
}

#[derive(Default)]
pub struct Table {
    stride: usize,
    rows: u32,
    /// The rows, each as a step is stored in a trail.
    words: Vec<u64>,
    pub columns: Vec<Column>,
}

impl Lists {
    #[inline]
    pub fn get(&self, list: u32) -> &[u32] {
        &self.entries[self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize]
    }
}

impl Column {
    /// Fills the rest from `by_row`, for a sort of this size.
    fn index(&mut self, size: u32) {
        let (Lists { starts, entries }, by_row) = (&mut self.by_element, &self.by_row);
        starts.clear();
        starts.resize(size as usize + 2, 0);
        by_row.entries.iter().for_each(|&element| starts[element as usize + 2] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        entries.resize(by_row.entries.len(), 0);
        self.empty_rows.clear();
        self.used.clear();
        self.used.resize(size.div_ceil(64) as usize, 0);
        for row in 0..by_row.starts.len() as u32 - 1 {
            self.empty_rows.extend(by_row.get(row).is_empty().then_some(row));
            for &element in by_row.get(row) {
                self.used[element as usize / 64] |= 1 << (element % 64);
                entries[starts[element as usize + 1] as usize] = row;
                starts[element as usize + 1] += 1;
            }
        }
    }
}

impl Table {
    /// False if there are too many steps, or they take too long to find.
    pub fn fill(&mut self, plan: &TablePlan, stride: usize, machine: &mut Machine) -> bool {
        (self.stride, self.rows) = (stride, 0);
        self.words.clear();
        self.columns.resize_with(plan.columns.len(), Column::default);
        for Column { by_row, .. } in &mut self.columns {
            by_row.entries.clear();
            by_row.starts.clear();
            by_row.starts.push(0);
        }
        let (outer, mut set) = (machine.world.fuel, Vec::new());
        let allowance = MAX_WORK.min(outer.left());
        let fuel = outer.sibling(allowance);
        let mut machine = Machine::new(World { fuel: &fuel, ..machine.world }, machine.memory);
        let is_complete = machine.run(&plan.loops, &mut |machine| {
            self.add(plan, machine, &mut set);
            self.rows as usize <= MAX_ROWS
                && self.columns.iter().all(|own| own.by_row.entries.len() <= MAX_ENTRIES)
        });
        outer.burn(allowance - fuel.left());
        self.columns.iter_mut().zip(&plan.columns).for_each(|(own, set)| own.index(set.size));
        is_complete && !fuel.is_out()
    }

    /// Adds the step that the machine has bound.
    fn add(&mut self, plan: &TablePlan, machine: &mut Machine, set: &mut Vec<u64>) {
        let at = self.words.len();
        self.words.resize(at + self.stride, 0);
        for (var, field) in &plan.fields {
            machine.memory.copy_out(*var, &mut self.words[at + field.offset..]);
        }
        self.rows += 1;
        for (Column { by_row, .. }, column) in self.columns.iter_mut().zip(&plan.columns) {
            if let Some(term) = column.op.sole_member() {
                by_row.entries.push(machine.term(term));
            } else {
                set.clear();
                machine.append_set(column, set);
                by_row.entries.extend(members(set));
            }
            by_row.starts.push(by_row.entries.len() as u32);
        }
    }

    pub fn len(&self) -> u32 {
        self.rows
    }

    #[inline]
    pub fn row(&self, row: u32) -> &[u64] {
        &self.words[row as usize * self.stride..][..self.stride]
    }
}

pub fn members(set: &[u64]) -> impl Iterator<Item = Element> {
    (0..).zip(set).flat_map(|(index, &word)| ones(word).map(move |bit| index * 64 + bit))
}
