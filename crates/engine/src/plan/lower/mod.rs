//! Lowers core formulas to the planner's: predicates are written out and indices get values.

mod calls;
mod sets;

pub use sets::SetValue;

use super::prop::*;
use super::{Builder, FieldTable, Nested, PlanError, START};
use sudolog_language::board::Board;
use sudolog_language::logic::{
    self, Argument, Binder, ChainId, Count, Formula, FormulaKind, PredicateId, Type,
};
use sudolog_language::logic::{Program, Quantifier, Range, StepAt, Trail, Variable};

type Lowered<T> = Result<T, PlanError>;

/// What a variable of a definition stands for.
#[derive(Clone, Debug, Default)]
pub enum Bound {
    /// A term without a value, or a set without members.
    #[default]
    Nothing,
    Term(Term),
    Set(SetValue),
    Index(i64),
    Step(Var),
    Trail(Var),
}

/// Where in its chain the clause being lowered stands.
#[derive(Clone)]
pub enum Position {
    /// With the value that `start` gives each field.
    First(Vec<Bound>),
    Later(Var),
}

struct TrailInfo {
    var: Var,
    table: FieldTable,
    /// A bit for each clause that can have made one of its steps.
    clauses: u64,
    may_be_empty: bool,
}

pub struct Lowering<'a> {
    pub program: &'a Program,
    pub build: Builder<'a>,
    pub position: Option<Position>,
    /// While an inductive group is planned: the register for the facts of each of its predicates.
    pub tables: Vec<(PredicateId, Var)>,
    trails: Vec<TrailInfo>,
}

impl<'a> Lowering<'a> {
    pub fn new(program: &'a Program, board: &'a Board) -> Self {
        Lowering {
            program,
            build: Builder::new(board),
            position: None,
            tables: Vec::new(),
            trails: Vec::new(),
        }
    }

    /// The environment of a definition whose first variables are bound.
    pub fn environment(variables: &[Variable], mut first: Vec<Bound>) -> Vec<Bound> {
        first.resize(variables.len(), Bound::Nothing);
        first
    }

    pub fn new_trail(&mut self, chain: ChainId, with_end: bool, may_be_empty: bool) -> Var {
        let (var, chain) = (self.build.fresh(Holds::Trail), &self.program[chain]);
        let possible =
            chain.clauses.iter().enumerate().filter(|(_, clause)| with_end || !clause.is_end);
        let clauses = possible.map(|(index, _)| 1 << index).sum();
        self.trails.push(TrailInfo {
            var,
            table: FieldTable::new(chain, self.build.board),
            clauses,
            may_be_empty,
        });
        var
    }

    pub fn formula(
        &mut self,
        formula: &Formula,
        variables: &[Variable],
        env: &mut [Bound],
    ) -> Lowered<Prop> {
        self.build.spend()?;
        let mut lower = |formula| self.formula(formula, variables, env);
        Ok(match &formula.kind {
            FormulaKind::Not(inner) => lower(inner)?.negated(),
            FormulaKind::And(parts) => {
                Prop::and(parts.iter().map(lower).collect::<Lowered<Vec<_>>>()?)
            }
            FormulaKind::Or(parts) => {
                Prop::or(parts.iter().map(lower).collect::<Lowered<Vec<_>>>()?)
            }
            FormulaKind::Implies(a, b) => Prop::or([lower(a)?.negated(), lower(b)?]),
            FormulaKind::Iff(a, b) => Prop::and([
                Prop::or([lower(a)?.negated(), lower(b)?]),
                Prop::or([lower(b)?.negated(), lower(a)?]),
            ]),
            FormulaKind::Quantified(quantifier, binders, body) => {
                self.quantified(quantifier, binders, body, variables, env)?
            }
            FormulaKind::Member(a, set) => {
                let set = self.set(set, variables, env)?;
                self.term(a, env)?.map_or(Ok(Prop::FALSE), |a| self.member(&a, &set))?
            }
            FormulaKind::Compare(comparison, a, b) => {
                self.compare(*comparison, [a, b], formula.span, variables, env)?
            }
            FormulaKind::Chain(call, rest) => self.nested_chain(call, rest, variables, env)?,
            FormulaKind::Call(id, arguments) => {
                let predicate = &self.program[*id];
                let arguments = arguments
                    .iter()
                    .map(|argument| self.argument(argument, variables, env))
                    .collect::<Lowered<_>>()?;
                if let Some(induction) = &predicate.induction {
                    return self.fact(*id, induction, arguments);
                }
                self.formula(
                    &predicate.body,
                    &predicate.variables,
                    &mut Self::environment(&predicate.variables, arguments),
                )?
            }
            atom => self.atom(atom, env)?.unwrap_or(Prop::FALSE),
        })
    }

    /// `None` if one of its terms has no value.
    fn atom(&mut self, atom: &FormulaKind, env: &[Bound]) -> Lowered<Option<Prop>> {
        let atom = match atom {
            FormulaKind::Equal(a, b) => {
                self.term(a, env)?.zip(self.term(b, env)?).map(|(a, b)| Atom::Equal(a, b))
            }
            FormulaKind::Related(r, a, b) => {
                self.term(a, env)?.zip(self.term(b, env)?).map(|(a, b)| Atom::Related(*r, a, b))
            }
            FormulaKind::Is(family, a) => self.term(a, env)?.map(|a| Atom::Is(*family, a)),
            FormulaKind::Marked(mark, a) => self.term(a, env)?.map(|a| Atom::Marked(*mark, a)),
            FormulaKind::Fits(a, b) => {
                self.term(a, env)?.zip(self.term(b, env)?).map(|(a, b)| Atom::Fits(a, b))
            }
            FormulaKind::MadeBy(step, clauses) => {
                self.step(step, env).map(|step| Atom::MadeBy(step, *clauses))
            }
            FormulaKind::SameStep(a, b) => match self.step(a, env).zip(self.step(b, env)) {
                Some((a, b)) => Some(Atom::SameStep(a, b)),
                None => return Ok(Some(Prop::TRUE)),
            },
            FormulaKind::First => {
                return Ok(Some(Prop::truth(matches!(self.position, Some(Position::First(_))))));
            }
            _ => unreachable!("`formula` handles the connectives"),
        };
        Ok(atom.map(|atom| self.guarded(atom)))
    }

    /// The atom, and that the steps which it reads have those fields.
    fn guarded(&self, atom: Atom) -> Prop {
        let guards: Vec<Prop> = atom.terms().map(|term| self.has_value(term)).collect();
        Prop::and(guards.into_iter().chain([Builder::atom(atom)]))
    }

    pub fn has_value(&self, term: &Term) -> Prop {
        match term {
            Term::Apply(_, arguments) => {
                Prop::and(arguments.iter().map(|argument| self.has_value(argument)))
            }
            Term::Field(step, field) => {
                let trail = self.trail_info(step.trail);
                let may_be_start =
                    step.back > 0 || trail.may_be_empty && !matches!(step.at, At::Var(_));
                let origins = trail.clauses | u64::from(may_be_start) << START;
                if origins & !field.filled_by == 0 {
                    Prop::TRUE
                } else {
                    Prop::Atom(true, Atom::MadeBy(*step, field.filled_by))
                }
            }
            _ => Prop::TRUE,
        }
    }

    fn quantified(
        &mut self,
        quantifier: &Quantifier<Count>,
        binders: &[Binder],
        body: &Formula,
        variables: &[Variable],
        env: &mut [Bound],
    ) -> Lowered<Prop> {
        if let Some((Binder { variable, range: Range::Indices(low, high) }, rest)) =
            binders.split_first()
        {
            let mut cases = Vec::new();
            for index in count(low, env)..=count(high, env) {
                self.build.spend()?;
                env[variable.0] = Bound::Index(index);
                cases.push(self.quantified(quantifier, rest, body, variables, env)?);
            }
            return Ok(if matches!(quantifier, Quantifier::ForAll) {
                Prop::and(cases)
            } else {
                Prop::or(cases)
            });
        }
        let Block { vars, conjuncts: guards } = self.bind(binders, variables, env)?;
        let body = if guards.contains(&Prop::FALSE) {
            Prop::FALSE
        } else {
            self.formula(body, variables, env)?
        };
        let (min, max) = match quantifier.map(|bound| count(bound, env)) {
            Quantifier::ForAll => {
                return Ok(self.build.exists_any(vars, guards, body.negated())?.negated());
            }
            Quantifier::Exists => return self.build.exists_any(vars, guards, body),
            Quantifier::Exactly(count) => (count, count),
            Quantifier::AtLeast(count) => (count, i64::MAX),
            Quantifier::AtMost(count) => (0, count),
        };
        self.build.count(vars, Prop::and(guards.into_iter().chain([body])), min, max)
    }

    /// Gives each binder a register. The block's conjuncts are what their ranges demand.
    pub fn bind(
        &mut self,
        binders: &[Binder],
        variables: &[Variable],
        env: &mut [Bound],
    ) -> Lowered<Block> {
        let (mut vars, mut guards) = (Vec::new(), Vec::new());
        for Binder { variable, range } in binders {
            let (var, bound) = match (range, variables[variable.0].ty) {
                (Range::Elements(within), Type::Element(sort)) => {
                    let (var, within) =
                        (self.build.fresh(Holds::Element(sort)), self.set(within, variables, env)?);
                    guards.push(self.member(&Term::Var(var), &within)?);
                    (var, Bound::Term(Term::Var(var)))
                }
                (Range::Subsets(size, within), Type::Set(sort)) => {
                    let size = u32::try_from(count(size, env))
                        .ok()
                        .filter(|&size| size <= self.build.board.size(sort));
                    let (var, within) = (
                        self.build.fresh(Holds::Set(sort, Some(size.unwrap_or(0)))),
                        self.set(within, variables, env)?,
                    );
                    guards
                        .extend([Prop::truth(size.is_some()), self.is_subset(var, &within, sort)?]);
                    (var, Bound::Set(SetValue::Stored(SetRef::Var(var))))
                }
                (Range::Sets(within), Type::Set(sort)) => {
                    let within = self.set(within, variables, env)?;
                    let var =
                        self.any_subset(&within, sort, variables[variable.0].span, &mut guards)?;
                    (var, Bound::Set(SetValue::Stored(SetRef::Var(var))))
                }
                (Range::Instances(lemmas), _) => {
                    let var = self.build.fresh(Holds::Instance(*lemmas));
                    self.build.nest(Nested::Lemmas(*lemmas));
                    guards.push(Prop::Atom(true, Atom::Instance(var)));
                    (var, Bound::Set(SetValue::Stored(SetRef::Var(var))))
                }
                (Range::Steps(trail), _) => {
                    let Some(trail) = self.trail(*trail, env) else {
                        return Ok(Block { vars: Vec::new(), conjuncts: vec![Prop::FALSE] });
                    };
                    let var = self.build.fresh(Holds::Step(trail));
                    guards.push(Prop::Atom(
                        true,
                        Atom::MadeBy(StepRef { trail, at: At::Var(var), back: 0 }, u64::MAX),
                    ));
                    (var, Bound::Step(var))
                }
                _ => unreachable!("a binder's range suits its variable"),
            };
            env[variable.0] = bound;
            vars.push(var);
        }
        Ok(Block { vars, conjuncts: guards })
    }

    pub fn argument(
        &mut self,
        argument: &Argument,
        variables: &[Variable],
        env: &[Bound],
    ) -> Lowered<Bound> {
        Ok(match argument {
            Argument::Element(term) => self.term(term, env)?.map_or(Bound::Nothing, Bound::Term),
            Argument::Set(collection) => Bound::Set(self.set(collection, variables, env)?),
            Argument::Index(index) => Bound::Index(count(index, env)),
        })
    }

    pub fn term(&mut self, term: &logic::Term, env: &[Bound]) -> Lowered<Option<Term>> {
        let board = self.build.board;
        let bound = match term {
            logic::Term::Variable(variable) => env[variable.0].clone(),
            logic::Term::Field(step, field) => self.field(step, *field, env),
            logic::Term::Constant(sort, element, span) if *element >= board.size(*sort) => {
                return Err(PlanError::OffBoard(*span));
            }
            logic::Term::Constant(sort, element, _) => {
                return Ok(Some(Term::Constant(*sort, *element)));
            }
            logic::Term::Apply(function, arguments) => {
                let arguments: Option<Vec<Term>> = arguments
                    .iter()
                    .map(|argument| self.term(argument, env))
                    .collect::<Lowered<_>>()?;
                if !board.defines(*function) {
                    return Ok(None);
                }
                return Ok(arguments.map(|arguments| Builder::apply(*function, arguments)));
            }
        };
        let Bound::Term(term) = bound else { return Ok(None) };
        // A term can double in size with each predicate that it is passed to, so each copy counts
        // towards the limit on the size of a rule.
        if matches!(term, Term::Apply(..)) {
            let mut spent = Ok(());
            term.visit_vars(&mut |_| spent = self.build.spend());
            spent?;
        }
        Ok(Some(term))
    }

    fn field(&self, step: &logic::Step, field: logic::FieldId, env: &[Bound]) -> Bound {
        match (self.step(step, env), &self.position) {
            (Some(step), _) => match self.trail_info(step.trail).table.fields[field.0] {
                field if field.is_set => Bound::Set(SetValue::Stored(SetRef::Field(step, field))),
                field => Bound::Term(Term::Field(step, field)),
            },
            (None, Some(Position::First(start))) => start[field.0].clone(),
            (None, _) => Bound::Nothing,
        }
    }

    /// `None` at the first step of a chain, where every earlier step is the start.
    fn step(&self, step: &logic::Step, env: &[Bound]) -> Option<StepRef> {
        let at = match step.at {
            StepAt::First => At::First,
            StepAt::Last => At::Last,
            StepAt::Variable(variable) => match env[variable.0] {
                Bound::Step(var) => At::Var(var),
                _ => return None,
            },
        };
        Some(StepRef { trail: self.trail(step.trail, env)?, at, back: step.back })
    }

    fn trail(&self, trail: Trail, env: &[Bound]) -> Option<Var> {
        match (trail, &self.position) {
            (Trail::Earlier, Some(Position::Later(var))) => Some(*var),
            (Trail::Named(variable), _) if let Bound::Trail(var) = env[variable.0] => Some(var),
            _ => None,
        }
    }

    fn trail_info(&self, var: Var) -> &TrailInfo {
        self.trails
            .iter()
            .find(|trail| trail.var == var)
            .expect("every trail comes from `new_trail`")
    }
}

pub fn count(count: &Count, env: &[Bound]) -> i64 {
    count.evaluate(&|variable| match env[variable.0] {
        Bound::Index(index) => index,
        _ => 0,
    })
}
