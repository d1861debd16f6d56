//! Runs the loop over a set variable whose values are [listed](Listed) once in a state.
//!
//! The lists of one variable share a memo table. That starts with the state's revision. Then come,
//! for each row of the key, where its list starts and ends, and then the sets.

use super::Machine;
use super::bits::Bits;
use super::loops::AnyLoop;
use super::terms::Coder;
use crate::plan::{Listed, Subsets, Var};
use std::ops::Range;

struct Lists {
    table: usize,
    rows: usize,
    var: Var,
    sets: AnyLoop,
}

impl Lists {
    /// Where the words of a row's sets lie. `None` if the fuel ran out.
    #[inline]
    fn of_row(&self, row: usize, machine: &mut Machine) -> Option<Range<usize>> {
        let (table, at) = (&mut machine.memory.memos[self.table], 1 + 2 * row);
        if table.first() != Some(&machine.revision) {
            table.clear();
            table.resize(1 + 2 * self.rows, 0);
            table[0] = machine.revision;
        }
        if table[at] == 0 {
            let start = table.len();
            (self.sets)(machine, &mut |machine| {
                let memory = &mut *machine.memory;
                memory.memos[self.table].extend_from_slice(&memory.sets[self.var.0]);
                true
            });
            if machine.world.fuel.is_out() {
                return None;
            }
            let table = &mut machine.memory.memos[self.table];
            (table[at], table[at + 1]) = (start as u64, table.len() as u64);
        }
        let table = &machine.memory.memos[self.table];
        Some(table[at] as usize..table[at + 1] as usize)
    }
}

impl Coder<'_> {
    pub(super) fn listed<B: Bits>(self, plan: &Subsets, listed: &Listed) -> AnyLoop {
        let (size, var, row) = (plan.within.size, plan.var, self.row(&listed.key));
        let (rows, sets) = (listed.key.rows(), self.subsets::<B>(&listed.sets));
        let lists = Lists { table: listed.table, rows, var, sets };
        let [within, including] =
            [&plan.within.op, &plan.including].map(|op| self.set::<B>(op, size));
        let tests: Vec<_> =
            [&plan.prune, &plan.test].into_iter().filter_map(|own| self.optional(own)).collect();
        Box::new(move |machine, visit| {
            let Some(places) = lists.of_row(row(machine), machine) else { return false };
            if places.is_empty() {
                return true;
            }
            let (within, including) = (within(machine), including(machine));
            let bounds = || within.words().iter().zip(including.words());
            machine.world.fuel.burn(1 + places.len() as u64 / 8)
                && places.step_by(B::width(size)).all(|at| {
                    let set = B::load(size, &machine.memory.memos[lists.table][at..]);
                    let misfit =
                        |(own, (may, must)): (&u64, (&u64, &u64))| own & !may | must & !own;
                    if set.words().iter().zip(bounds()).any(|word| misfit(word) != 0) {
                        return true;
                    }
                    set.store(&mut machine.memory.sets[var.0]);
                    machine.world.fuel.burn(1)
                        && (!tests.iter().all(|test| test(machine)) || visit(machine))
                })
        })
    }
}
