//! Picks the rows of a table that suit a *context*: a window, some arguments, or both.
//!
//! Most conjuncts tie a step to its context through one element. "Every other candidate of the slot
//! is linked to `previous.r`" says that two sets have no label in common: the other candidates,
//! which depend only on the step, and the labels that are not linked, which depend only on the
//! context. That is a [`Join`]. The first set is a column of the table, and the second is found
//! once for all rows. So to test a row takes a few bit tests.

use super::table::{Table, members};
use crate::exec::Machine;
use crate::plan::*;
use std::ops::RangeInclusive;
use sudolog_language::board::Sort;

/// How many elements of a row's column may be in a set.
struct Join {
    column: usize,
    context: Set,
    /// Where that set starts among those of all the joins, in words.
    offset: usize,
    count: RangeInclusive<u32>,
}

#[derive(Default)]
pub struct Demands {
    /// The conjuncts that read no field.
    guard: Option<Test>,
    /// If the first needs an element, the rows are looked up by it.
    joins: Vec<Join>,
    /// The conjuncts that are no joins, and the registers from which they read the fields.
    rest: Option<(Test, Vec<(Var, Field)>)>,
}

/// A join as formulas about the element x.
struct Split {
    x: Var,
    of_step: Vec<Prop>,
    of_context: Vec<Prop>,
    count: RangeInclusive<u32>,
}

/// The columns of one table, as they are planned.
#[derive(Default)]
pub struct Columns {
    pub sets: Vec<Set>,
    known: Vec<Form>,
}

impl Demands {
    /// `compiler.bound` must be the variables of the context.
    pub fn new(
        compiler: &mut Compiler,
        conjuncts: Vec<Prop>,
        fields: &[(Var, Field)],
        columns: &mut Columns,
        forms: &mut Forms,
    ) -> Result<Demands, PlanError> {
        let (context, vars) = (compiler.bound.clone(), Vec::from_iter(fields.iter().map(|own| own.0)));
        let (mut guards, mut splits, mut rest) = (Vec::new(), Vec::<Split>::new(), Vec::new());
        let mut by_field = vec![Vec::new(); vars.len()];
        for conjunct in conjuncts {
            let read: Vec<usize> = (0..vars.len()).filter(|&at| conjunct.mentions(vars[at])).collect();
            let is_element = |at: usize| matches!(compiler.build.vars[vars[at].0], Holds::Element(_));
            match read[..] {
                [] => guards.push(conjunct),
                _ if let Some(split) = split(&compiler.build, &conjunct, &vars, &context) => {
                    splits.push(split)
                }
                [at] if is_element(at) && !conjunct.searches_for(vars[at]) => by_field[at].push(conjunct),
                _ => rest.push(conjunct),
            }
        }
        for (&field, conjuncts) in vars.iter().zip(by_field).filter(|(_, own)| !own.is_empty()) {
            let x = compiler.build.fresh(compiler.build.vars[field.0]);
            let mut renaming = vec![(Term::Var(field), Term::Var(x))];
            let of_context = compiler.build.substitute(&Prop::and(conjuncts), &mut renaming)?;
            let of_step = vec![Prop::Atom(true, Atom::Equal(Term::Var(x), Term::Var(field)))];
            splits.push(Split { x, of_step, of_context: of_context.into_conjuncts(), count: 1..=1 });
        }
        let share = |split: &Split| match split.count.start() {
            0 => 1.0,
            _ => probability(&compiler.build, &Prop::And(split.of_context.clone())).min(0.99),
        };
        splits.sort_by(|a, b| share(a).total_cmp(&share(b)));

        let mut demands = Demands::default();
        let mut offset = 0;
        for Split { x, of_step, of_context, count } in splits {
            let set = compiler.set(x, &of_context);
            let property = Prop::Exists(true, Block { vars: vec![x], conjuncts: of_step.clone() });
            let form = forms.of(&compiler.build.vars, &property, true);
            let column = columns.known.iter().position(|&known| known == form).unwrap_or_else(|| {
                compiler.bound.clone_from(&vars);
                columns.sets.push(compiler.set(x, &of_step));
                columns.known.push(form);
                compiler.bound.clone_from(&context);
                columns.known.len() - 1
            });
            let width = set.size.div_ceil(64) as usize;
            demands.joins.push(Join { column, context: set, offset, count });
            offset += width;
        }
        demands.guard = (!guards.is_empty()).then(|| compiler.tests(guards));
        if !rest.is_empty() {
            compiler.bound.extend(&vars);
            demands.rest = Some((compiler.tests(rest), fields.to_vec()));
            compiler.bound = context;
        }
        Ok(demands)
    }

    pub fn is_empty(&self) -> bool {
        self.guard.is_none() && self.joins.is_empty() && self.rest.is_none()
    }

    /// Finds the sets of the joins, for the machine's context. False if no row can suit it.
    #[inline]
    pub fn prepare(&self, machine: &mut Machine, contexts: &mut Vec<u64>) -> bool {
        if self.guard.as_ref().is_some_and(|guard| !machine.test(guard)) {
            return false;
        }
        contexts.clear();
        self.joins.iter().for_each(|join| machine.append_set(&join.context, contexts));
        true
    }

    /// Tests a row, once the sets are prepared.
    #[inline]
    pub fn admits(&self, table: &Table, row: u32, machine: &mut Machine, contexts: &[u64]) -> bool {
        let holds = |join: &Join| {
            let (set, own) = (&contexts[join.offset..], table.columns[join.column].by_row.get(row));
            let shared = own.iter().map(|&x| (set[x as usize / 64] >> (x % 64) & 1) as u32);
            join.count.contains(&shared.sum())
        };
        self.joins.iter().all(holds)
            && self.rest.as_ref().is_none_or(|(test, fields)| {
                for (var, field) in fields {
                    machine.memory.copy_in(*var, &table.row(row)[field.offset..]);
                }
                machine.world.fuel.burn(1) && machine.test(test)
            })
    }

    /// Lists the rows that suit the machine's context, in order.
    pub fn select(
        &self,
        table: &Table,
        machine: &mut Machine,
        contexts: &mut Vec<u64>,
        rows: &mut Vec<u32>,
    ) {
        rows.clear();
        if table.len() == 0 || !self.prepare(machine, contexts) {
            return;
        }
        match self.joins.first().filter(|join| !join.count.contains(&0)) {
            Some(join) => {
                let elements = members(&contexts[..join.context.size.div_ceil(64) as usize]);
                let by_element = &table.columns[join.column].by_element;
                elements.for_each(|element| rows.extend_from_slice(by_element.get(element)));
            }
            None => rows.extend(0..table.len()),
        }
        machine.world.fuel.burn(1 + rows.len() as u64 / 8);
        rows.retain(|&row| self.admits(table, row, machine, contexts));
        rows.sort_unstable();
        rows.dedup();
    }
}

/// Reads a quantifier as a join, by the variable that makes the column shortest.
fn split(build: &Builder, conjunct: &Prop, fields: &[Var], context: &[Var]) -> Option<Split> {
    let (block, count) = match conjunct {
        Prop::Exists(true, block) => (block, 1..=u32::MAX),
        Prop::Exists(false, block) => (block, 0..=0),
        Prop::Count(true, block, min, max) if block.vars.len() == 1 => (block, *min..=*max),
        Prop::Count(false, block, min @ 1.., u32::MAX) if block.vars.len() == 1 => {
            (block, 0..=min - 1)
        }
        _ => return None,
    };
    let by = |&x: &Var| {
        let Holds::Element(sort) = build.vars[x.0] else { return None };
        // The variables that are tied to the context, other than through x.
        let mut tied = context.to_vec();
        let (mut of_step, mut of_context) = (block.conjuncts.clone(), Vec::new());
        while let Some(at) = of_step.iter().position(|own| own.mentions_any(&tied)) {
            let own = of_step.remove(at);
            tied.extend(block.vars.iter().filter(|&&var| var != x && own.mentions(var)));
            of_context.push(own);
        }
        if of_context.iter().any(|own| own.mentions_any(fields) || own.searches_for(x)) {
            return None;
        }
        let (theirs, ours): (Vec<Var>, Vec<Var>) = block.vars.iter().partition(|var| tied.contains(var));
        let (of_step, of_context) = (of_one(x, &ours, of_step), of_one(x, &theirs, of_context));
        Some((column_length(build, sort, &of_step), Split { x, of_step, of_context, count: count.clone() }))
    };
    let splits = block.vars.iter().filter_map(by).filter(|(length, _)| *length <= MAX_COLUMN);
    splits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, split)| split)
}

/// A column that is expected to have more elements in a row is slower than the conjunct itself.
const MAX_COLUMN: f64 = 32.0;

fn column_length(build: &Builder, sort: Sort, conjuncts: &[Prop]) -> f64 {
    f64::from(build.board.size(sort)) * probability(build, &Prop::And(conjuncts.to_vec()))
}
