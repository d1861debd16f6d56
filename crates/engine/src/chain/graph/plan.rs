//! Splits the clauses of a chain by what their conjuncts read.

use super::demands::{Columns, Context, Demands};
use super::table::TablePlan;
use crate::chain::plan::{ClauseHead, LoweredClause};
use crate::chain::window::{Recall, Window, for_each_read, recall};
use crate::plan::*;

/// A clause that is expected to have more steps than this, before any is tied to a chain, gets no
/// table.
const MAX_EXPECTED_ROWS: f64 = 1e7;
const MAX_CLAUSES: usize = 1 << 10;

/// Positions in [`GraphPlan::contexts`].
pub(super) const WINDOW: usize = 0;
pub(super) const ARGUMENTS: usize = 1;
pub(super) const BOTH: usize = 2;
pub(super) const EARLIER: usize = 3;

#[derive(Default)]
pub struct GraphPlan {
    pub(super) window: Window,
    pub(super) tables: Vec<TablePlan>,
    /// Those that share a `selection` are next to each other.
    pub(super) clauses: Vec<Clause>,
    /// What the four kinds of [`Clause`] demands ask, in their order.
    pub(super) contexts: [Context; 4],
    /// Whether windows that give the same answers have the same future, and so are one node.
    pub(super) merges_windows: bool,
    /// Whether some clause has demands [`of_both`](Clause::of_both).
    pub(super) reads_both: bool,
    /// Whether each path through the graph is a chain.
    pub is_exact: bool,
    /// Whether what a step forbids of later ones depends on that step alone.
    pub(super) has_lasting_bans: bool,
}

pub(super) struct Clause {
    pub head: ClauseHead,
    pub is_first: bool,
    pub table: usize,
    /// Clauses for which this is the same take the same rows after any window.
    pub selection: (usize, Form),
    pub of_window: Demands,
    pub of_arguments: Demands,
    pub of_both: Demands,
    /// These read steps beyond the window.
    pub of_earlier: Demands,
}

/// What a conjunct reads, besides the fields of its own step.
#[derive(Clone, Copy, PartialEq)]
struct Reads {
    trail: Recall,
    arguments: bool,
}

struct Planner<'p, 'b> {
    compiler: &'p mut Compiler<'b>,
    parameters: &'p [Var],
    trail: Var,
    forms: Forms,
    /// One register for each field, so that the formulas of different clauses can be compared.
    registers: Vec<(Var, Field)>,
    /// By table: what its steps satisfy, and its columns.
    known: Vec<(Form, Columns)>,
    plan: GraphPlan,
}

impl GraphPlan {
    /// `None` unless the clauses read steps beyond their window only to forbid something.
    pub(in crate::chain) fn new(
        compiler: &mut Compiler,
        parameters: &[Var],
        trail: Var,
        [first, later]: [&[LoweredClause]; 2],
    ) -> Option<GraphPlan> {
        let only_forbids = |conjunct: &Prop| {
            recall(conjunct, trail) < Recall::Any
                || matches!(conjunct, Prop::Exists(false, block)
                if block.vars.iter().any(|var| compiler.build.vars[var.0] == Holds::Step(trail)))
        };
        let conjuncts = || later.iter().flat_map(|clause| &clause.conjuncts);
        if !compiler.rewrites.has(Rewrite::Graphs)
            || first.len() + later.len() > MAX_CLAUSES
            || !conjuncts().all(only_forbids)
        {
            return None;
        }
        let plan = GraphPlan { is_exact: true, has_lasting_bans: true, ..GraphPlan::default() };
        let (forms, registers, known) = Default::default();
        let mut planner = Planner { compiler, parameters, trail, forms, registers, known, plan };
        let context = planner.compiler.bound.clone();
        let mut all =
            first.iter().map(|own| (own, true)).chain(later.iter().map(|own| (own, false)));
        let spent = planner.compiler.build.nodes;
        let fits = all.all(|(clause, is_first)| planner.add(clause, is_first).is_ok());
        // The chain can do without a graph, so this work does not count towards its size.
        (planner.compiler.bound, planner.compiler.build.nodes) = (context, spent);
        let Planner { mut plan, known, .. } = planner;
        for (table, (_, columns)) in plan.tables.iter_mut().zip(known) {
            table.columns = columns.sets;
        }
        plan.clauses.sort_by_key(|clause| clause.selection);
        plan.merges_windows = plan.window.has_one_step()
            && !plan.reads_both
            && plan.clauses.iter().all(|clause| clause.of_window.needs_only_answers());
        fits.then_some(plan)
    }
}

impl Planner<'_, '_> {
    fn reads(&self, prop: &Prop) -> Reads {
        Reads { trail: recall(prop, self.trail), arguments: prop.mentions_any(self.parameters) }
    }

    fn add(&mut self, clause: &LoweredClause, is_first: bool) -> Result<(), PlanError> {
        let fields: Vec<_> = clause.head.fields.iter().map(|&own| self.register(own)).collect();
        let pairs = clause.head.fields.iter().zip(&fields);
        let mut renaming = pairs.map(|(old, new)| (Term::Var(old.0), Term::Var(new.0))).collect();
        let whole =
            self.compiler.build.substitute(&Prop::And(clause.conjuncts.clone()), &mut renaming)?;
        let (mut own, mut others): (Vec<Prop>, Vec<Prop>) = (Vec::new(), Vec::new());
        for conjunct in whole.into_conjuncts() {
            let is_own =
                self.reads(&conjunct) == Reads { trail: Recall::Nothing, arguments: false };
            if is_own { &mut own } else { &mut others }.push(conjunct);
        }
        self.put_in_equals(&mut others, &fields)?;
        let table = self.table(&fields, own)?;

        let mut parts: [Vec<Prop>; 4] = Default::default();
        for conjunct in others {
            let Reads { trail, arguments } = self.reads(&conjunct);
            if trail == Recall::Recent {
                self.plan.window.include(&conjunct, self.trail, 0, self.compiler.build.board);
            }
            let part = match (trail, arguments) {
                (Recall::Recent, false) => WINDOW,
                (Recall::Nothing, _) => ARGUMENTS,
                (Recall::Recent, true) => BOTH,
                (Recall::Any, _) => EARLIER,
            };
            parts[part].push(conjunct);
        }
        for conjunct in &parts[EARLIER] {
            for_each_read(conjunct, self.trail, &mut |step, _| {
                self.plan.has_lasting_bans &= step.back == 0
                    && matches!((conjunct, step.at), (Prop::Exists(false, block), At::Var(var))
                        if block.vars.contains(&var));
            });
        }
        let selection = (table, self.forms.renamed(&self.compiler.build.vars, &parts[WINDOW], &[]));
        let [of_window, of_arguments, of_both, of_earlier] = std::array::from_fn(|part| {
            let (columns, asked) = (&mut self.known[table].1, &mut self.plan.contexts[part]);
            let conjuncts = std::mem::take(&mut parts[part]);
            Demands::new(self.compiler, conjuncts, &fields, columns, asked, &mut self.forms)
        });
        let clause = Clause {
            head: clause.head.clone(),
            is_first,
            table,
            selection,
            of_window: of_window?,
            of_arguments: of_arguments?,
            of_both: of_both?,
            of_earlier: of_earlier?,
        };
        self.plan.reads_both |= !clause.of_both.is_empty();
        self.plan.is_exact &= clause.of_earlier.is_empty();
        self.plan.clauses.push(clause);
        Ok(())
    }

    fn register(&mut self, (var, field): (Var, Field)) -> (Var, Field) {
        let (build, holds) = (&self.compiler.build, self.compiler.build.vars[var.0]);
        let is_same = |&&(own, place): &&(Var, Field)| place == field && build.vars[own.0] == holds;
        self.registers.iter().find(is_same).copied().unwrap_or_else(|| {
            self.registers.push((self.compiler.build.fresh(holds), field));
            self.registers[self.registers.len() - 1]
        })
    }

    /// After `x = previous.y`, what is said of x and the window can be said of the window alone.
    fn put_in_equals(
        &mut self,
        conjuncts: &mut Vec<Prop>,
        fields: &[(Var, Field)],
    ) -> Result<(), PlanError> {
        let vars: Vec<Var> = fields.iter().map(|own| own.0).collect();
        for &var in &vars {
            let value = |conjunct: &Prop| match conjunct {
                Prop::Atom(true, atom) => {
                    equated(atom, var).filter(|term| !term.mentions_any(&vars)).cloned()
                }
                _ => None,
            };
            let mut values =
                conjuncts.iter().enumerate().filter_map(|(at, own)| Some((at, value(own)?)));
            let Some((at, term)) = values.next() else { continue };
            let reads = self.reads(&conjuncts[at]);
            let mut substitution = vec![(Term::Var(var), term)];
            for position in (0..conjuncts.len()).filter(|&position| position != at) {
                if self.reads(&conjuncts[position]) == reads {
                    conjuncts[position] =
                        self.compiler.build.substitute(&conjuncts[position], &mut substitution)?;
                }
            }
            *conjuncts = conjuncts.drain(..).flat_map(Prop::into_conjuncts).collect();
        }
        Ok(())
    }

    /// The table of the steps that satisfy these conjuncts.
    fn table(&mut self, fields: &[(Var, Field)], own: Vec<Prop>) -> Result<usize, PlanError> {
        let form = self.forms.renamed(&self.compiler.build.vars, &own, &[]);
        let is_same = |(known, table): (&(Form, _), &TablePlan)| {
            known.0 == form
                && table.fields.len() == fields.len()
                && fields.iter().all(|field| table.fields.contains(field))
        };
        if let Some(table) = self.known.iter().zip(&self.plan.tables).position(is_same) {
            return Ok(table);
        }
        let vars: Vec<Var> = fields.iter().map(|own| own.0).collect();
        let context = std::mem::take(&mut self.compiler.bound);
        let conjuncts = self.compiler.conjuncts(&vars, &own);
        let expected = self.compiler.order(&vars, &conjuncts).rows;
        if expected.is_finite() && expected > MAX_EXPECTED_ROWS {
            return Err(PlanError::TooLarge);
        }
        let loops = self.compiler.loops(&vars, &own);
        self.compiler.bound = context;
        self.plan.tables.push(TablePlan { fields: fields.to_vec(), loops, columns: Vec::new() });
        self.known.push((form, Columns::default()));
        Ok(self.known.len() - 1)
    }
}
