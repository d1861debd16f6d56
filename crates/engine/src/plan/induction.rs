//! Plans a group of inductive predicates, to be worked out for one context at a time.
//!
//! Each predicate has a table of the facts derived so far. A *round* runs each body as a pattern,
//! whose variables are the parameters that vary, and adds the new facts to the tables. It ends when
//! a round adds none.
//!
//! A fact can be new in a round only if one that it reads was new in the round before. So from the
//! second round on, a body F can be replaced by a narrower one, ΔF, which starts from those few
//! facts. This is *semi-naive* evaluation. Whatever satisfies F now but did not a round ago
//! satisfies ΔF, and whatever satisfies ΔF satisfies F.
//!
//! | F | ΔF |
//! |---|---|
//! | a recursive call | that fact is new |
//! | no recursive call in it | false |
//! | `A or B` | `ΔA or ΔB` |
//! | `A and B` | `ΔA and B or A and ΔB` |
//! | `exists x { A }` | `exists x { ΔA }` |
//! | `forall x { A }` | `exists x { ΔA } and forall x { A }` |
//! | any other, such as a count | F |
//!
//! # Example
//!
//! `forces(z, y)` asks for a slot of y whose other labels are all denied. Its Δ asks for a *newly*
//! denied label, a slot of that, and a y in the slot whose other labels are all denied. So a round
//! looks at four slots for each new fact, rather than at all 324.

use super::ops::*;
use super::prop::*;
use super::refutation::roles_of;
use super::{Bound, Compiler, Lowering, PlanError, Rewrite, Rewrites, SetValue, normalised};
use sudolog_language::board::{Board, Sort};
use sudolog_language::logic::{Induction, Predicate, PredicateId, Program, Type};

/// 8 MiB for the facts of one predicate in one context.
const MAX_TABLE_WORDS: usize = 1 << 20;

pub struct GroupPlan {
    pub frame: Frame,
    /// The registers of the elements and the sets in the context.
    pub context: Vec<Var>,
    pub predicates: Vec<PredicatePlan>,
    /// By predicate, if they have [roles](super::refutation): whether its labels are true.
    pub roles: Option<Vec<bool>>,
}

pub struct PredicatePlan {
    /// The registers for all its facts so far, and for those of the last round.
    pub known: Var,
    pub new: Var,
    /// The place of the fact that the loops have bound.
    pub place: Lookup,
    /// Over the facts that follow from none.
    pub from_none: Loops,
    /// Over those that follow from the known ones, and are not known yet.
    pub from_all: Loops,
    /// The same, by the Δ of the body.
    pub from_new: Option<Loops>,
}

fn induction_of(predicate: &Predicate) -> &Induction {
    predicate.induction.as_ref().expect("a group holds only inductive predicates")
}

impl GroupPlan {
    pub fn new(
        program: &Program,
        group: &Group,
        board: &Board,
        rewrites: Rewrites,
    ) -> Result<GroupPlan, PlanError> {
        let (first, mut lowering) = (&program[group.first], Lowering::new(program, board));
        let (mut context, mut indices, mut arguments) =
            (Vec::new(), group.indices.iter(), Vec::new());
        for &position in &induction_of(first).context {
            arguments.push(match first.variables[position].ty {
                Type::Index => Bound::Index(indices.next().copied().unwrap_or(0)),
                ty => {
                    let (register, bound) = lowering.parameter(ty);
                    context.push(register);
                    bound
                }
            });
        }
        let members = &induction_of(first).group;
        let heads = members.iter().map(|&id| Head::new(&mut lowering, id, &arguments));
        let mut heads = heads.collect::<Result<Vec<Head>, _>>()?;
        let tables: Vec<(Var, Var)> = heads.iter().map(|head| (head.known, head.new)).collect();
        let mut bodies = Vec::new();
        for (&id, head) in members.iter().zip(&mut heads) {
            let mut body =
                lowering.formula(&program[id].body, &program[id].variables, &mut head.env)?;
            if rewrites.has(Rewrite::NormalForm) {
                body = Prop::and(normalised(&mut lowering.build, body.conjuncts(), false));
            }
            bodies.push(body);
        }

        let only_label = |vars: &[Var]| match *vars {
            [var] if lowering.build.vars[var.0] == Holds::Element(Sort::Label) => Some(var),
            _ => None,
        };
        let of_labels: Option<Vec<_>> = (heads.iter().zip(&bodies))
            .map(|(head, body)| Some((head.known, only_label(&head.vars)?, body)))
            .collect();
        let roles = only_label(&context).zip(of_labels).and_then(|(z, all)| roles_of(z, &all));

        let (mut compiler, mut predicates) = (Compiler::new(lowering.build, rewrites), Vec::new());
        for (Head { known, new, vars, .. }, body) in heads.into_iter().zip(bodies) {
            let (facts, terms) = (Facts::Table { register: known, is_new: false }, terms_of(&vars));
            let place = Lookup::new(&facts, &terms, &compiler.build);
            let is_unknown = Prop::Atom(false, Atom::Fact(facts, terms));
            let mut loops = |body: &Prop| -> Result<Loops, PlanError> {
                // The copy gives each quantifier registers of its own.
                let body = compiler.build.substitute(body, &mut Vec::new())?;
                compiler.bound = context.clone();
                Ok(compiler.loops(&vars, &Prop::and([is_unknown.clone(), body]).into_conjuncts()))
            };
            let from_new = rewrites
                .has(Rewrite::SemiNaive)
                .then(|| loops(&delta(&body, &tables)))
                .transpose()?;
            let (from_none, from_all) = (loops(&without_facts(&body))?, loops(&body)?);
            predicates.push(PredicatePlan { known, new, place, from_none, from_all, from_new });
        }
        Ok(GroupPlan { frame: compiler.frame(), context, predicates, roles })
    }
}

/// A body as it reads in the first round, when every recursive call is false.
fn without_facts(body: &Prop) -> Prop {
    let [a, b] = [0, 1].map(|number| Term::Constant(Sort::Number, number));
    let is_recursive = |atom: &Atom| matches!(atom, Atom::Fact(Facts::Table { .. }, _));
    body.with_atoms(&|atom| is_recursive(atom).then(|| Atom::Equal(a.clone(), b.clone())))
}

fn terms_of(vars: &[Var]) -> Vec<Term> {
    vars.iter().copied().map(Term::Var).collect()
}

/// The registers of one predicate.
struct Head {
    known: Var,
    new: Var,
    /// For the parameters that vary.
    vars: Vec<Var>,
    env: Vec<Bound>,
}

impl Head {
    fn new(lowering: &mut Lowering, id: PredicateId, context: &[Bound]) -> Result<Head, PlanError> {
        let predicate = &lowering.program[id];
        let (mut env, mut vars) =
            (Lowering::environment(&predicate.variables, Vec::new()), Vec::new());
        for (&position, argument) in induction_of(predicate).context.iter().zip(context) {
            env[position] = argument.clone();
        }
        for position in induction_of(predicate).varying() {
            let (register, bound) = lowering.parameter(predicate.variables[position].ty);
            env[position] = bound;
            vars.push(register);
        }
        let [known, new] = [(); 2].map(|()| lowering.build.fresh(Holds::Table(0)));
        let place = Lookup::new(
            &Facts::Table { register: known, is_new: false },
            &terms_of(&vars),
            &lowering.build,
        );
        let words = place.row.rows().saturating_mul(place.width);
        if words > MAX_TABLE_WORDS {
            return Err(PlanError::TooManyFacts(predicate.name.span));
        }
        [known, new]
            .into_iter()
            .for_each(|table| lowering.build.vars[table.0] = Holds::Table(words));
        lowering.tables.push((id, known));
        Ok(Head { known, new, vars, env })
    }
}

impl Lowering<'_> {
    /// A register for an element or a set that comes from outside.
    pub fn parameter(&mut self, ty: Type) -> (Var, Bound) {
        match ty {
            Type::Set(sort) => {
                let var = self.build.fresh(Holds::Set(sort, None));
                (var, Bound::Set(SetValue::Stored(SetRef::Var(var))))
            }
            Type::Element(sort) => {
                let var = self.build.fresh(Holds::Element(sort));
                (var, Bound::Term(Term::Var(var)))
            }
            _ => unreachable!("only elements and sets are passed in registers"),
        }
    }
}

/// `tables` pairs each register of known facts with that of the new ones.
fn delta(prop: &Prop, tables: &[(Var, Var)]) -> Prop {
    let is_recursive = |prop: &Prop| tables.iter().any(|&(known, _)| prop.mentions(known));
    let of_all = |parts: &[Prop]| {
        let with_new = |position: usize| {
            let others = parts[..position].iter().chain(&parts[position + 1..]).cloned();
            Prop::and([delta(&parts[position], tables)].into_iter().chain(others))
        };
        Prop::or((0..parts.len()).filter(|&position| is_recursive(&parts[position])).map(with_new))
    };
    let exists = |vars: &[Var], body: Prop| {
        let block = |one: Prop| {
            Prop::Exists(true, Block { vars: vars.to_vec(), conjuncts: one.into_conjuncts() })
        };
        Prop::or(body.into_disjuncts().into_iter().map(block))
    };
    match prop {
        _ if !is_recursive(prop) => Prop::FALSE,
        Prop::Atom(true, Atom::Fact(Facts::Table { register, .. }, arguments))
            if let Some(&(_, new)) = tables.iter().find(|(known, _)| known == register) =>
        {
            Prop::Atom(
                true,
                Atom::Fact(Facts::Table { register: new, is_new: true }, arguments.clone()),
            )
        }
        Prop::Or(parts) => Prop::or(parts.iter().map(|part| delta(part, tables))),
        Prop::And(parts) => of_all(parts),
        Prop::Exists(true, block) => exists(&block.vars, of_all(&block.conjuncts)),
        // It says "for all that meet the fixed conjuncts, one of the others fails".
        Prop::Exists(false, block) => {
            let (others, fixed): (Vec<Prop>, _) =
                block.conjuncts.iter().cloned().partition(is_recursive);
            let changed =
                Prop::and(fixed.into_iter().chain([delta(&Prop::and(others).negated(), tables)]));
            Prop::and([exists(&block.vars, changed), prop.clone()])
        }
        _ => prop.clone(),
    }
}
