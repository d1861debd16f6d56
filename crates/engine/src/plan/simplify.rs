//! Builds terms, atoms and quantifiers, and simplifies each as far as it can without its context.

use super::prop::*;
use super::{Nested, PlanError};
use sudolog_language::board::{Board, Function, Relation};

/// The most nodes that a rule may have once its predicates and indices are written out.
const MAX_NODES: usize = 100_000;
/// The most nodes that an optional rewriting may make.
const MAX_OPTIONAL_NODES: usize = 20_000;
/// The longest list over which a quantifier is written out.
const MAX_UNROLLED: usize = 24;

#[derive(Clone)]
pub struct Builder<'b> {
    pub board: &'b Board,
    pub vars: Vec<Holds>,
    pub nested: Vec<Nested>,
    /// How many have been made.
    pub nodes: usize,
}

/// Pairs of what to replace and what to put instead.
pub type Substitution = Vec<(Term, Term)>;

impl<'b> Builder<'b> {
    pub fn new(board: &'b Board) -> Self {
        Builder { board, vars: Vec::new(), nested: Vec::new(), nodes: 0 }
    }

    pub fn fresh(&mut self, holds: Holds) -> Var {
        self.vars.push(holds);
        Var(self.vars.len() - 1)
    }

    /// Notes a definition that needs a plan of its own.
    pub fn nest(&mut self, nested: Nested) {
        if !self.nested.contains(&nested) {
            self.nested.push(nested);
        }
    }

    pub fn spend(&mut self) -> Result<(), PlanError> {
        self.nodes += 1;
        if self.nodes > MAX_NODES { Err(PlanError::TooLarge) } else { Ok(()) }
    }

    /// Work that a plan can do without. It has a small allowance of its own, and gives `None` if
    /// that runs out.
    pub fn attempt<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, PlanError>,
    ) -> Option<T> {
        let spent = std::mem::replace(&mut self.nodes, MAX_NODES - MAX_OPTIONAL_NODES);
        let outcome = work(self);
        self.nodes = spent;
        outcome.ok()
    }

    pub fn apply(function: Function, mut arguments: Vec<Term>) -> Term {
        match (function, arguments.as_mut_slice()) {
            (Function::RowOf, [Term::Apply(Function::Cell, parts)])
            | (Function::NumberOf, [Term::Apply(Function::Label, parts)]) => parts.swap_remove(0),
            (Function::ColumnOf, [Term::Apply(Function::Cell, parts)])
            | (Function::CellOf, [Term::Apply(Function::Label, parts)]) => parts.swap_remove(1),
            (
                Function::Cell,
                [Term::Apply(Function::RowOf, a), Term::Apply(Function::ColumnOf, b)],
            )
            | (
                Function::Label,
                [Term::Apply(Function::NumberOf, a), Term::Apply(Function::CellOf, b)],
            ) if a == b => a.swap_remove(0),
            _ => Term::Apply(function, arguments),
        }
    }

    pub fn atom(atom: Atom) -> Prop {
        let equal = |a: &Term, b: Term| Builder::atom(Atom::Equal(a.clone(), b));
        let of = |function, term: &Term| Builder::apply(function, vec![term.clone()]);
        match &atom {
            Atom::Equal(a, b) if a == b => Prop::TRUE,
            Atom::Equal(Term::Constant(..), Term::Constant(..)) => Prop::FALSE,
            Atom::Equal(Term::Apply(f, a), Term::Apply(g, b)) if f == g && f.is_constructor() => {
                Prop::and(a.iter().zip(b).map(|(a, b)| equal(a, b.clone())))
            }
            Atom::Related(
                Relation::InSlot,
                Term::Apply(Function::Label, label),
                Term::Apply(slot, parts),
            ) => {
                let in_unit = |unit| {
                    Prop::and([
                        equal(&parts[0], of(unit, &label[1])),
                        equal(&parts[1], label[0].clone()),
                    ])
                };
                match *slot {
                    Function::Rc => equal(&parts[0], label[1].clone()),
                    Function::Rn => in_unit(Function::RowOf),
                    Function::Cn => in_unit(Function::ColumnOf),
                    Function::Bn => in_unit(Function::BlockOf),
                    _ => Prop::Atom(true, atom.clone()),
                }
            }
            Atom::Related(
                Relation::InUnit,
                Term::Apply(Function::Cell, cell),
                Term::Apply(unit @ (Function::RowUnit | Function::ColumnUnit), line),
            ) => equal(&cell[usize::from(*unit == Function::ColumnUnit)], line[0].clone()),
            _ => Prop::Atom(true, atom),
        }
    }

    pub fn exists(&mut self, mut vars: Vec<Var>, body: Prop) -> Result<Prop, PlanError> {
        let (mut inside, mut outside) = (Vec::new(), Vec::new());
        let mut pending = body.into_conjuncts();
        pending.reverse();
        let is_flat = |vars: &[Var], all: &[Holds]| {
            vars.iter().all(|var| !matches!(all[var.0], Holds::Step(_)))
        };
        while let Some(conjunct) = pending.pop() {
            match conjunct {
                _ if !conjunct.mentions_any(&vars) => outside.push(conjunct),
                Prop::Exists(true, inner)
                    if is_flat(&inner.vars, &self.vars) && is_flat(&vars, &self.vars) =>
                {
                    vars.extend(inner.vars);
                    pending.extend(inner.conjuncts.into_iter().rev());
                }
                _ => inside.push(conjunct),
            }
        }
        let is_empty = |var: &Var| {
            matches!(
                self.vars[var.0],
                Holds::Element(sort)
                    if self.board.size(sort) == 0
            )
        };
        if vars.iter().any(is_empty) {
            return Ok(Prop::FALSE);
        }
        vars.retain(|&var| inside.iter().any(|conjunct| conjunct.mentions(var)));
        if !vars.is_empty() {
            outside.push(self.unrolled(Block { vars, conjuncts: inside })?);
        }
        Ok(Prop::and(outside))
    }

    /// Writes out a variable that must equal one of a few terms.
    fn unrolled(&mut self, mut block: Block) -> Result<Prop, PlanError> {
        let listed = |conjunct: &Prop, var: Var| -> Option<Vec<Term>> {
            let options = if let Prop::Or(options) = conjunct {
                &options[..]
            } else {
                std::slice::from_ref(conjunct)
            };
            let value = |option: &Prop| match option {
                Prop::Atom(true, atom) => equated(atom, var).cloned(),
                _ => None,
            };
            options
                .iter()
                .map(value)
                .collect::<Option<Vec<_>>>()
                .filter(|terms| terms.len() <= MAX_UNROLLED)
        };
        let mut pairs = block
            .conjuncts
            .iter()
            .enumerate()
            .flat_map(|pair| block.vars.iter().map(move |&var| (pair, var)));
        let Some((index, var, terms)) =
            pairs.find_map(|((index, conjunct), var)| Some((index, var, listed(conjunct, var)?)))
        else {
            return Ok(Prop::Exists(true, block));
        };
        block.conjuncts.remove(index);
        block.vars.retain(|other| *other != var);
        let mut cases = Vec::new();
        for term in terms {
            let mut substitution = Vec::new();
            let vars = self.renamed(&block.vars, &mut substitution);
            substitution.push((Term::Var(var), replaced(&term, &substitution)));
            let body = self.substitute_all(&block.conjuncts, &mut substitution)?;
            cases.push(self.exists(vars, Prop::and(body))?);
        }
        Ok(Prop::or(cases))
    }

    /// `exists` of each alternative of the body on its own, each with the `guards`.
    pub fn exists_any(
        &mut self,
        vars: Vec<Var>,
        guards: Vec<Prop>,
        body: Prop,
    ) -> Result<Prop, PlanError> {
        let Prop::Or(alternatives) = body else {
            return self.exists(vars, Prop::and(guards.into_iter().chain([body])));
        };
        let mut cases = Vec::new();
        for alternative in alternatives {
            let mut substitution = Vec::new();
            let copies = self.renamed(&vars, &mut substitution);
            let mut conjuncts = self.substitute_all(&guards, &mut substitution)?;
            conjuncts.push(self.substitute(&alternative, &mut substitution)?);
            cases.push(self.exists(copies, Prop::and(conjuncts))?);
        }
        Ok(Prop::or(cases))
    }

    pub fn count(
        &mut self,
        vars: Vec<Var>,
        body: Prop,
        min: i64,
        max: i64,
    ) -> Result<Prop, PlanError> {
        let bound = |count: i64| count.clamp(0, u32::MAX.into()) as u32;
        Ok(match (bound(min), bound(max)) {
            _ if max < min.max(0) => Prop::FALSE,
            (min, _) if body == Prop::FALSE => Prop::truth(min == 0),
            (0, u32::MAX) => Prop::TRUE,
            (1, u32::MAX) => self.exists(vars, body)?,
            (0, max) => self.count(vars, body, i64::from(max) + 1, i64::MAX)?.negated(),
            (min, max) => {
                Prop::Count(true, Block { vars, conjuncts: body.into_conjuncts() }, min, max)
            }
        })
    }

    fn renamed(&mut self, vars: &[Var], substitution: &mut Substitution) -> Vec<Var> {
        let copies: Vec<Var> = vars.iter().map(|var| self.fresh(self.vars[var.0])).collect();
        substitution
            .extend(vars.iter().zip(&copies).map(|(&old, &new)| (Term::Var(old), Term::Var(new))));
        copies
    }

    fn substitute_all(
        &mut self,
        props: &[Prop],
        substitution: &mut Substitution,
    ) -> Result<Vec<Prop>, PlanError> {
        props.iter().map(|prop| self.substitute(prop, substitution)).collect()
    }

    /// A copy with variables or fields replaced, and with new variables for its quantifiers.
    pub fn substitute(
        &mut self,
        prop: &Prop,
        substitution: &mut Substitution,
    ) -> Result<Prop, PlanError> {
        self.spend()?;
        let outer = substitution.len();
        let copy = match prop {
            Prop::Atom(sign, atom) => {
                Builder::atom(replaced_in_atom(atom, substitution)).signed(*sign)
            }
            Prop::And(parts) => Prop::and(self.substitute_all(parts, substitution)?),
            Prop::Or(parts) => Prop::or(self.substitute_all(parts, substitution)?),
            Prop::Exists(sign, block) | Prop::Count(sign, block, ..) => {
                let vars = self.renamed(&block.vars, substitution);
                let body = Prop::and(self.substitute_all(&block.conjuncts, substitution)?);
                match prop {
                    Prop::Count(_, _, min, max) => {
                        self.count(vars, body, (*min).into(), (*max).into())?
                    }
                    _ => self.exists(vars, body)?,
                }
                .signed(*sign)
            }
            // Copies of a chain are never within each other, so they can share its trail.
            Prop::Chain(sign, Block { vars, conjuncts }) => {
                let conjuncts = self.substitute_all(conjuncts, substitution)?;
                Prop::Chain(*sign, Block { vars: vars.clone(), conjuncts })
            }
            Prop::Let(register, parts) => {
                let [Prop::Count(_, block, ..), body] = &**parts else {
                    unreachable!("see `Prop::with`")
                };
                let vars = self.renamed(&block.vars, substitution);
                let conjuncts = Prop::and(self.substitute_all(&block.conjuncts, substitution)?)
                    .into_conjuncts();
                let register = self.renamed(&[*register], substitution)[0];
                Prop::with(
                    register,
                    Block { vars, conjuncts },
                    self.substitute(body, substitution)?,
                )
            }
        };
        substitution.truncate(outer);
        Ok(copy)
    }
}

/// The term that the atom says the variable equals, if the variable does not occur in it.
pub fn equated(atom: &Atom, var: Var) -> Option<&Term> {
    match atom {
        Atom::Equal(Term::Var(this), other) if *this == var && !other.mentions_any(&[var]) => {
            Some(other)
        }
        Atom::Equal(other, Term::Var(this)) if *this == var && !other.mentions_any(&[var]) => {
            Some(other)
        }
        _ => None,
    }
}

pub fn replaced(term: &Term, substitution: &Substitution) -> Term {
    match (substitution.iter().find(|(old, _)| old == term), term) {
        (Some((_, new)), _) => new.clone(),
        (None, Term::Apply(function, arguments)) => Builder::apply(
            *function,
            arguments.iter().map(|argument| replaced(argument, substitution)).collect(),
        ),
        (None, Term::Field(step, field)) => Term::Field(replaced_step(*step, substitution), *field),
        (None, _) => term.clone(),
    }
}

fn replaced_var(var: Var, substitution: &Substitution) -> Var {
    match replaced(&Term::Var(var), substitution) {
        Term::Var(new) => new,
        _ => unreachable!("sets and steps are only ever renamed"),
    }
}

fn replaced_step(step: StepRef, substitution: &Substitution) -> StepRef {
    match step.at {
        At::Var(var) => StepRef { at: At::Var(replaced_var(var, substitution)), ..step },
        _ => step,
    }
}

pub fn replaced_in_atom(atom: &Atom, substitution: &Substitution) -> Atom {
    let term = |term| replaced(term, substitution);
    let step = |step: &StepRef| replaced_step(*step, substitution);
    match atom {
        Atom::Equal(a, b) => Atom::Equal(term(a), term(b)),
        Atom::InOrder(a, b) => Atom::InOrder(term(a), term(b)),
        Atom::Related(relation, a, b) => Atom::Related(*relation, term(a), term(b)),
        Atom::Is(family, a) => Atom::Is(*family, term(a)),
        Atom::Marked(mark, a) => Atom::Marked(*mark, term(a)),
        Atom::Fits(a, b) => Atom::Fits(term(a), term(b)),
        Atom::Member(a, SetRef::Var(set)) => {
            Atom::Member(term(a), SetRef::Var(replaced_var(*set, substitution)))
        }
        Atom::Member(a, SetRef::Field(owner, field)) => {
            Atom::Member(term(a), SetRef::Field(step(owner), *field))
        }
        Atom::MadeBy(owner, clauses) => Atom::MadeBy(step(owner), *clauses),
        Atom::SameStep(a, b) => Atom::SameStep(step(a), step(b)),
        Atom::Compare(comparison, a, b) => Atom::Compare(
            *comparison,
            replaced_integer(a, substitution),
            replaced_integer(b, substitution),
        ),
        Atom::Fact(facts, arguments) => {
            Atom::Fact(facts.clone(), arguments.iter().map(term).collect())
        }
        Atom::Chain(call, arguments) => {
            Atom::Chain(call.clone(), arguments.iter().map(term).collect())
        }
        Atom::Instance(var) => Atom::Instance(replaced_var(*var, substitution)),
    }
}

fn replaced_integer(integer: &Integer, substitution: &Substitution) -> Integer {
    let side = |side| Box::new(replaced_integer(side, substitution));
    match integer {
        Integer::Literal(value) => Integer::Literal(*value),
        Integer::Size(var) => Integer::Size(replaced_var(*var, substitution)),
        Integer::Operation(operator, a, b) => Integer::Operation(*operator, side(a), side(b)),
    }
}
