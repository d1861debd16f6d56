//! Lowers sets and their sizes.
//!
//! A comprehension is never built for its own sake: `y in {x | F}` is lowered as F of y. A size
//! that is compared with a constant is lowered as the quantifiers `at-least` and `at-most` are, so
//! both wordings get the same plan.

use super::{Bound, Lowered, Lowering, count};
use crate::plan::PlanError;
use crate::plan::estimate::choices;
use crate::plan::prop::*;
use std::sync::Arc;
use sudolog_language::board::{Relation, Sort};
use sudolog_language::logic::{
    Binder, Collection, Comparison, Comprehension, Count, FormulaKind, Linear, MAX_LEVEL, Operator,
    Range, Variable,
};
use sudolog_language::syntax::Span;

/// The largest sort whose subsets may all be tried.
const MAX_ELEMENTS_OF_ANY_SET: u32 = 25;

#[derive(Clone, Debug)]
pub enum SetValue {
    All,
    Members(Relation, Term),
    List(Vec<Term>),
    Stored(SetRef),
    Such(Arc<Closure>),
}

/// A comprehension, with what its free variables stand for.
#[derive(Debug)]
pub struct Closure {
    comprehension: Arc<Comprehension>,
    variables: Vec<Variable>,
    env: Vec<Bound>,
}

/// An integer, and a bound on how far from 0 it can be.
struct Bounded {
    integer: Integer,
    reach: f64,
}

impl Lowering<'_> {
    pub fn set(
        &mut self,
        collection: &Collection,
        variables: &[Variable],
        env: &[Bound],
    ) -> Lowered<SetValue> {
        let bound = match collection {
            Collection::All(_) => return Ok(SetValue::All),
            Collection::Variable(variable) => env[variable.0].clone(),
            Collection::Field(step, field) => self.field(step, *field, env),
            Collection::Members(relation, owner) => self
                .term(owner, env)?
                .map_or(Bound::Nothing, |owner| Bound::Set(SetValue::Members(*relation, owner))),
            Collection::List(items) => {
                let items =
                    items.iter().map(|item| self.term(item, env)).collect::<Lowered<Vec<_>>>()?;
                return Ok(SetValue::List(items.into_iter().flatten().collect()));
            }
            Collection::Such(comprehension) => {
                let (comprehension, variables) = (comprehension.clone(), variables.to_vec());
                return Ok(SetValue::Such(Arc::new(Closure {
                    comprehension,
                    variables,
                    env: env.to_vec(),
                })));
            }
            Collection::Solution => unreachable!("only the prover reads the solution"),
        };
        Ok(if let Bound::Set(set) = bound { set } else { SetValue::List(Vec::new()) })
    }

    pub fn member(&mut self, term: &Term, set: &SetValue) -> Lowered<Prop> {
        Ok(match set {
            SetValue::All => self.has_value(term),
            SetValue::Members(relation, owner) => {
                self.guarded(Atom::Related(*relation, term.clone(), owner.clone()))
            }
            SetValue::List(items) => Prop::or(
                items.iter().map(|item| self.guarded(Atom::Equal(term.clone(), item.clone()))),
            ),
            SetValue::Stored(set) => self.guarded(Atom::Member(term.clone(), *set)),
            SetValue::Such(closure) => {
                let Closure { comprehension, variables, env } = &**closure;
                let ((variable, source), mut env) = (comprehension.source(), env.clone());
                let source = self.set(source, variables, &env)?;
                env[variable.0] = Bound::Term(term.clone());
                let condition = self.formula(comprehension.condition(), variables, &mut env)?;
                Prop::and([self.member(term, &source)?, condition])
            }
        })
    }

    /// A new variable, and what makes it a member of the set.
    pub fn members(&mut self, set: &SetValue, sort: Sort) -> Lowered<Block> {
        let member = self.build.fresh(Holds::Element(sort));
        Ok(Block {
            vars: vec![member],
            conjuncts: self.member(&Term::Var(member), set)?.into_conjuncts(),
        })
    }

    pub(super) fn is_subset(&mut self, set: Var, within: &SetValue, sort: Sort) -> Lowered<Prop> {
        let Block { vars, mut conjuncts } =
            self.members(&SetValue::Stored(SetRef::Var(set)), sort)?;
        conjuncts.push(self.member(&Term::Var(vars[0]), within)?.negated());
        Ok(self.build.exists(vars, Prop::and(conjuncts))?.negated())
    }

    /// A variable for a subset of any size from one up. What that demands joins the `guards`.
    pub(super) fn any_subset(
        &mut self,
        within: &SetValue,
        sort: Sort,
        span: Span,
        guards: &mut Vec<Prop>,
    ) -> Lowered<Var> {
        let size = self.build.board.size(sort);
        if matches!(within, SetValue::All) && size > MAX_ELEMENTS_OF_ANY_SET {
            return Err(PlanError::TooManySets(span, size));
        }
        let var = self.build.fresh(Holds::Set(sort, None));
        let Block { vars, conjuncts } = self.members(&SetValue::Stored(SetRef::Var(var)), sort)?;
        guards.extend([
            self.is_subset(var, within, sort)?,
            self.build.exists(vars, Prop::and(conjuncts))?,
        ]);
        Ok(var)
    }

    /// The variables of a comprehension, and all that they must satisfy.
    fn solutions(
        &mut self,
        set: &Comprehension,
        variables: &[Variable],
        env: &mut [Bound],
    ) -> Lowered<Block> {
        let Block { vars, conjuncts: mut all } = self.bind(set.binders(), variables, env)?;
        if !all.contains(&Prop::FALSE) {
            all.push(self.formula(set.condition(), variables, env)?);
        }
        Ok(Block { vars, conjuncts: Prop::and(all).into_conjuncts() })
    }

    pub(super) fn compare(
        &mut self,
        comparison: Comparison,
        [a, b]: [&Count; 2],
        span: Span,
        variables: &[Variable],
        env: &mut [Bound],
    ) -> Lowered<Prop> {
        let is_negated = comparison == Comparison::NotEqual;
        let plain = if is_negated { Comparison::Equal } else { comparison };
        let mut sums = plain.inequalities(a, b, &|index| count(&Count::Index(index), env));
        for Linear { constant, sizes } in sums.iter_mut().flatten() {
            sizes.retain(|(factor, set)| {
                let known =
                    self.fixed_size(set, env).and_then(|size| factor.checked_mul(size.into()));
                known
                    .and_then(|known| constant.checked_add(known))
                    .map(|sum| *constant = sum)
                    .is_none()
            });
        }
        if let Some(sums) = &sums {
            if sums.iter().all(|sum| sum.sizes.is_empty()) {
                return Ok(Prop::truth(sums.iter().all(|sum| sum.constant >= 0) != is_negated));
            }
            let ranges = sums.iter().map(Linear::sizes_that_reach_zero).collect::<Option<Vec<_>>>();
            let shared =
                ranges.into_iter().flatten().reduce(|a, b| (a.0, a.1.max(b.1), a.2.min(b.2)));
            if let Some((set, min, max)) = shared {
                let Block { vars, conjuncts } = self.solutions(set, variables, env)?;
                return Ok(self
                    .build
                    .count(vars, Prop::and(conjuncts), min, max)?
                    .signed(!is_negated));
            }
        }
        let mut sizes = Vec::new();
        let a = self.integer(a, span, variables, env, &mut sizes)?.integer;
        let b = self.integer(b, span, variables, env, &mut sizes)?.integer;
        let compared = Prop::Atom(true, Atom::Compare(comparison, a, b));
        Ok(sizes
            .into_iter()
            .rfold(compared, |body, (register, block)| Prop::with(register, block, body)))
    }

    /// The size of a whole set variable such as `cells: 3 of u`.
    fn fixed_size(&self, set: &Comprehension, env: &[Bound]) -> Option<u32> {
        if let [Binder { range: Range::Elements(Collection::Variable(whole)), .. }] = set.binders()
            && matches!(&set.condition().kind, FormulaKind::And(parts) if parts.is_empty())
            && let Bound::Set(SetValue::Stored(SetRef::Var(register))) = env[whole.0]
            && let Holds::Set(_, size) = self.build.vars[register.0]
        {
            return size;
        }
        None
    }

    /// Each size gets a register, which is added to `sizes` with what it counts.
    fn integer(
        &mut self,
        integer: &Count,
        span: Span,
        variables: &[Variable],
        env: &mut [Bound],
        sizes: &mut Vec<(Var, Block)>,
    ) -> Lowered<Bounded> {
        let bounded = match integer {
            Count::Size(set) => {
                let (block, register) =
                    (self.solutions(set, variables, env)?, self.build.fresh(Holds::Size));
                let most = |&var: &Var| match self.build.vars[var.0] {
                    Holds::Step(_) => 2.0 * MAX_LEVEL as f64,
                    Holds::Instance(_) => u32::MAX.into(),
                    _ => choices(&self.build, var),
                };
                let reach = block.vars.iter().map(most).product::<f64>().min(u32::MAX.into());
                sizes.push((register, block));
                Bounded { integer: Integer::Size(register), reach }
            }
            Count::Operation(operator, a, b) => {
                let a = self.integer(a, span, variables, env, sizes)?;
                let b = self.integer(b, span, variables, env, sizes)?;
                Bounded {
                    reach: if *operator == Operator::Times {
                        a.reach * b.reach
                    } else {
                        a.reach + b.reach
                    },
                    integer: Integer::Operation(
                        *operator,
                        Box::new(a.integer),
                        Box::new(b.integer),
                    ),
                }
            }
            _ => {
                let value = count(integer, env);
                Bounded { integer: Integer::Literal(value), reach: (value as f64).abs() }
            }
        };
        // Half of the range leaves room for the rounding of the bound.
        if bounded.reach < (i64::MAX / 2) as f64 {
            Ok(bounded)
        } else {
            Err(PlanError::Overflow(span))
        }
    }
}
