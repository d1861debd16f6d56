//! Plans a type of chain.
//!
//! Each clause is planned twice. As a first step, it has no earlier steps, and `previous` is the
//! start. As a later step, it reads the trail. The plans for the general search are always made. If
//! the chain is a walk, the kernels' description of it is made as well.

use super::MAX_LENGTH;
use super::graph::GraphPlan;
use super::walk::{HIDDEN_WORDS, Misfit, Walk};
use super::window::{Recall, Window, recall};
use crate::exec::Machine;
use crate::plan::*;
use sudolog_language::board::Board;
use sudolog_language::logic::{ChainId, Program, for_each_index_tuple};
use sudolog_language::syntax::Span;

pub struct ChainPlan {
    pub frame: Frame,
    pub trail: Var,
    /// The clauses for the first step, and those for later ones.
    pub(super) clauses: [Vec<ClausePlan>; 2],
    /// A register, and what each step adds to it.
    pub(super) folds: Vec<(Var, Set)>,
    /// The number of words in a stored step.
    pub(super) stride: usize,
    /// Of any clause, at any place in the chain.
    pub(super) greatest_cost: i64,
    /// Whether to remember how far the partial chains of a target reach.
    pub(super) bounds_lengths: bool,
    pub(super) walk: Result<Walk, Misfit>,
    /// For a chain that is no walk: one that has a chain wherever this has.
    pub(super) widest_walk: Option<Walk>,
    pub(super) graph: Option<GraphPlan>,
    /// Set if that and the folds are all that the general search reads of a partial chain.
    pub(super) window: Option<Window>,
    parameters: Vec<Var>,
    start: Vec<(Field, ArgumentPlan)>,
}

pub(super) struct ClausePlan {
    pub head: ClauseHead,
    pub loops: Loops,
}

#[derive(Clone)]
pub(super) struct ClauseHead {
    pub clause: u8,
    pub is_end: bool,
    pub cost: i64,
    pub fields: Vec<(Var, Field)>,
}

#[derive(Clone)]
pub(super) struct LoweredClause {
    pub head: ClauseHead,
    pub conjuncts: Vec<Prop>,
    /// By conjunct: where it comes from.
    pub spans: Vec<Span>,
    /// The fields that have been replaced by terms.
    pub derived: Vec<(Field, Term)>,
}

impl LoweredClause {
    pub fn take_conjuncts(&mut self) -> Vec<(Prop, Span)> {
        self.spans.resize(self.conjuncts.len(), Span::default());
        self.conjuncts.drain(..).zip(self.spans.drain(..)).collect()
    }

    pub fn add_conjuncts(&mut self, conjuncts: Vec<Prop>, span: Span) {
        self.conjuncts.extend(conjuncts);
        self.spans.resize(self.conjuncts.len(), span);
    }
}

impl ChainPlan {
    pub fn new(
        program: &Program,
        id: ChainId,
        board: &Board,
        rewrites: Rewrites,
    ) -> Result<ChainPlan, PlanError> {
        let chain = &program[id];
        let table = FieldTable::new(chain, board);
        let mut lowering = Lowering::new(program, board);
        let trail = lowering.new_trail(id, false, false);
        let (parameters, arguments): (Vec<Var>, Vec<Bound>) =
            chain.parameters.iter().map(|parameter| lowering.parameter(parameter.ty)).unzip();
        let (mut start_values, mut start) = (vec![Bound::Nothing; chain.fields.len()], Vec::new());
        let env = Lowering::environment(&chain.start_variables, arguments.clone());
        for (field, value) in &chain.start {
            start_values[field.0] = lowering.argument(value, &chain.start_variables, &env)?;
            start.push((
                table.fields[field.0],
                lowering
                    .lowered_argument(start_values[field.0].clone(), chain.fields[field.0].ty)?,
            ));
        }
        let mut lower =
            |position| lower_clauses(&mut lowering, id, &table, &arguments, position, rewrites);
        let (first, later) =
            (lower(Position::First(start_values))?, lower(Position::Later(trail))?);

        let mut compiler = Compiler::new(lowering.build, rewrites);
        compiler.bound = [&parameters[..], &[trail]].concat();
        let both = [&first[..], &later];
        let walk = Walk::recognise(&mut compiler, &parameters, &start, trail, table.stride, both);
        let has_hidden_fields = walk.as_ref().is_ok_and(|walk| walk.has_hidden_fields);
        let widest_walk =
            if walk.is_err() { Walk::widest(&compiler, &parameters, trail, both) } else { None };
        let graph = GraphPlan::new(&mut compiler, &parameters, trail, both);
        let costs = first.iter().chain(&later).map(|clause| clause.head.cost);
        let greatest_cost = costs.max().unwrap_or(1);
        let (mut folds, mut window) =
            (Vec::new(), rewrites.has(Rewrite::DeadEnds).then(Window::default));
        let mut plan_all = |clauses: Vec<LoweredClause>| -> Result<Vec<_>, _> {
            clauses
                .into_iter()
                .map(|clause| plan_clause(&mut compiler, clause, trail, &mut folds, &mut window))
                .collect()
        };
        let clauses = [plan_all(first)?, plan_all(later)?];
        if let Some(window) = &mut window {
            let gains = folds.iter().flat_map(|fold| &fold.conjuncts);
            gains.for_each(|conjunct| window.include(conjunct, trail, 1, board));
        }
        let folds = folds
            .into_iter()
            .map(|fold| (fold.set, compiler.set(fold.member, &fold.conjuncts)))
            .collect();
        let start =
            start.into_iter().map(|(field, value)| (field, compiler.argument(value))).collect();
        Ok(ChainPlan {
            frame: compiler.frame(),
            trail,
            clauses,
            folds,
            stride: table.stride + if has_hidden_fields { HIDDEN_WORDS } else { 0 },
            greatest_cost,
            bounds_lengths: rewrites.has(Rewrite::Lengths),
            walk,
            widest_walk,
            graph,
            window,
            parameters,
            start,
        })
    }

    /// Whether each chain of a call is also found by a trial of this label over singles.
    pub fn is_within_trials(&self, call: &ChainStage, target: &Term) -> bool {
        let walk = self.walk.as_ref().ok().or(self.widest_walk.as_ref());
        let is_on_target = |walk: &Walk| walk.target_of(&call.terms()) == Some(Some(target));
        !call.partial && walk.is_some_and(|walk| walk.is_within_trials() && is_on_target(walk))
    }

    /// Loads the arguments, and starts the trail.
    pub(super) fn begin(&self, machine: &mut Machine, arguments: &[u64]) {
        self.parameters
            .iter()
            .fold(arguments, |rest, &parameter| machine.memory.copy_in(parameter, rest));
        machine.memory.trails[self.trail.0].restart(arguments, self.stride);
        let mut words = Vec::new();
        for (field, value) in &self.start {
            words.clear();
            machine.argument_words(value, &mut words);
            let start = machine.memory.trails[self.trail.0].last_mut();
            start[field.offset..][..words.len()].copy_from_slice(&words);
        }
    }
}

fn lower_clauses(
    lowering: &mut Lowering,
    id: ChainId,
    table: &FieldTable,
    arguments: &[Bound],
    position: Position,
    rewrites: Rewrites,
) -> Result<Vec<LoweredClause>, PlanError> {
    lowering.position = Some(position);
    let mut lowered = Vec::new();
    for (index, clause) in lowering.program[id].clauses.iter().enumerate() {
        let mut tuples = Vec::new();
        for_each_index_tuple(&clause.indices, &mut |indices| {
            tuples.push(indices.to_vec());
            lowering.build.spend().is_ok()
        });
        lowering.build.spend()?;
        for indices in tuples {
            let bound = arguments.iter().cloned().chain(indices.into_iter().map(Bound::Index));
            let mut env = Lowering::environment(&clause.variables, bound.collect());
            let cost = count(&clause.cost, &env);
            if !(1..=MAX_LENGTH).contains(&cost) {
                continue;
            }
            let mut pattern = lowering.pattern(&clause.pattern, &clause.variables, &mut env)?;
            if rewrites.has(Rewrite::NormalForm) {
                pattern.normalise(&mut lowering.build, true);
            }
            let LoweredPattern { vars, conjuncts, spans, .. } = pattern;
            let fields = vars
                .into_iter()
                .zip(clause.fields.iter().map(|field| table.fields[field.0]))
                .collect();
            if conjuncts != [Prop::FALSE] {
                lowered.push(LoweredClause {
                    head: ClauseHead { clause: index as u8, is_end: clause.is_end, cost, fields },
                    conjuncts,
                    spans,
                    derived: Vec::new(),
                });
            }
        }
    }
    Ok(lowered)
}

fn plan_clause(
    compiler: &mut Compiler,
    clause: LoweredClause,
    trail: Var,
    folds: &mut Vec<Fold>,
    window: &mut Option<Window>,
) -> Result<ClausePlan, PlanError> {
    let fixed = compiler.bound.clone();
    let mut condition = Prop::And(clause.conjuncts);
    if compiler.rewrites.has(Rewrite::Folds) {
        condition = extract_folds(&mut compiler.build, condition, &fixed, folds)?;
    }
    window.take_if(|_| recall(&condition, trail) == Recall::Any);
    window.iter_mut().for_each(|window| window.include(&condition, trail, 0, compiler.build.board));
    let vars: Vec<Var> = clause.head.fields.iter().map(|(var, _)| *var).collect();
    let loops = compiler.loops(&vars, &condition.into_conjuncts());
    compiler.bound = fixed;
    Ok(ClausePlan { head: clause.head, loops })
}
