//! Plans a type of chain.
//!
//! Each clause is planned twice. As a first step, it has no earlier steps, and `previous` is the
//! start. As a later step, it reads the trail. The plans for the general search are always made. If
//! the chain is a walk, the kernels' description of it is made as well.

use super::MAX_LENGTH;
use super::walk::{Misfit, Walk};
use crate::exec::Machine;
use crate::plan::*;
use sudolog_language::board::Board;
use sudolog_language::logic::{Chain, ChainId, Program, for_each_index_tuple};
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

pub(super) struct LoweredClause {
    pub head: ClauseHead,
    pub conjuncts: Vec<Prop>,
    /// By conjunct: where it comes from.
    pub spans: Vec<Span>,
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
        let walk = Walk::recognise(&mut compiler, &parameters, &start, trail, [&first, &later]);
        let costs = first.iter().chain(&later).map(|clause| clause.head.cost);
        let greatest_cost = costs.max().unwrap_or(1);
        let mut folds = Vec::new();
        let mut plan_all = |clauses: Vec<LoweredClause>| -> Result<Vec<_>, _> {
            clauses
                .into_iter()
                .map(|clause| plan_clause(&mut compiler, clause, &mut folds))
                .collect()
        };
        let clauses = [plan_all(first)?, plan_all(later)?];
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
            stride: table.stride,
            greatest_cost,
            bounds_lengths: rewrites.has(Rewrite::Lengths),
            walk,
            parameters,
            start,
        })
    }

    /// Whether each of its chains is also found by a trial over singles.
    pub fn is_within_trials(&self) -> bool {
        self.walk.as_ref().is_ok_and(Walk::is_within_trials)
    }

    /// How a call is searched, and hints on what slows it.
    pub fn explain(&self, chain: &Chain, call: &ChainStage) -> Explanation {
        match &self.walk {
            Ok(walk) => {
                let hint = "part of this is not a fixed demand on one field, so it is tested step \
                            by step, and orders of the same steps are searched apart";
                let hints = walk.residues().map(|span| (span, hint.to_owned())).collect();
                let methods = walk.methods(call.partial, call.named);
                Explanation { lines: methods.into_iter().map(str::to_owned).collect(), hints }
            }
            Err(Misfit { flaw, clause, unread }) => {
                let fields = clause.map(|clause| &chain.clauses[usize::from(clause)]);
                let field = fields.and_then(|clause| {
                    Some(clause.variables[clause.pattern.binders.first()?.variable.0].span)
                });
                let hint = format!(
                    "`{}` is no walk from slot to slot, which would be tens of times as fast: {}",
                    chain.name.text,
                    flaw.explanation()
                );
                let span = unread.last().copied().or(field).unwrap_or(chain.name.span);
                let method = "the general search: each sequence of steps, by nested loops";
                Explanation { lines: vec![method.to_owned()], hints: vec![(span, hint)] }
            }
        }
    }

    /// Loads the arguments, and starts the trail.
    pub(super) fn begin(&self, machine: &mut Machine, arguments: &[u64]) {
        self.parameters
            .iter()
            .fold(arguments, |rest, &parameter| machine.memory.copy_in(parameter, rest));
        let mut start = vec![0; self.stride];
        for (field, value) in &self.start {
            let mut words = Vec::new();
            machine.argument_words(value, &mut words);
            start[field.offset..][..words.len()].copy_from_slice(&words);
        }
        machine.memory.trails[self.trail.0].restart(arguments, self.stride).copy_from_slice(&start);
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
                });
            }
        }
    }
    Ok(lowered)
}

fn plan_clause(
    compiler: &mut Compiler,
    clause: LoweredClause,
    folds: &mut Vec<Fold>,
) -> Result<ClausePlan, PlanError> {
    let fixed = compiler.bound.clone();
    let mut condition = Prop::And(clause.conjuncts);
    if compiler.rewrites.has(Rewrite::Folds) {
        condition = extract_folds(&mut compiler.build, condition, &fixed, folds)?;
    }
    let vars: Vec<Var> = clause.head.fields.iter().map(|(var, _)| *var).collect();
    let loops = compiler.loops(&vars, &condition.into_conjuncts());
    compiler.bound = fixed;
    Ok(ClausePlan { head: clause.head, loops })
}
