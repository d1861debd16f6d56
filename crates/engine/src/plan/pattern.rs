//! Plans a pattern: loops over its variables, with its chain calls in between.

use super::lower::count;
use super::ops::*;
use super::prop::*;
use super::{
    Bound, Builder, Compiler, Lowering, PlanError, Rewrite, Substitution, equated, replaced,
};
use sudolog_language::logic::{ChainId, Pattern, Type, Variable};
use sudolog_language::syntax::Span;

#[derive(Clone)]
pub struct LoweredPattern {
    pub vars: Vec<Var>,
    pub conjuncts: Vec<Prop>,
    /// By conjunct, as lowered: where it comes from.
    pub spans: Vec<Span>,
    pub calls: Vec<LoweredCall>,
    /// The variables that must be bound first, and those that must be bound last, in order.
    pub leading: Vec<Var>,
    pub trailing: Vec<Var>,
}

#[derive(Clone)]
pub struct LoweredCall {
    call: NestedCall,
    named: bool,
    arguments: Vec<LoweredArgument>,
    has_arguments: Prop,
}

#[derive(Clone)]
pub enum LoweredArgument {
    Element(Term),
    /// The values of the variable that satisfy the formula.
    Set(Var, Prop),
}

#[derive(Debug)]
pub enum ArgumentPlan {
    Element(Term),
    Set(Set),
}

#[derive(Debug)]
pub struct ChainStage {
    pub chain: ChainId,
    /// The least and the greatest length that will do.
    pub shortest: i64,
    pub length: i64,
    pub partial: bool,
    pub trail: Var,
    /// Whether the rule names it with `as` to read its steps, so that every chain must be listed.
    pub named: bool,
    pub arguments: Vec<ArgumentPlan>,
}

impl ChainStage {
    /// Its arguments, with `None` for a set.
    pub fn terms(&self) -> Vec<Option<&Term>> {
        let terms = self.arguments.iter().map(|argument| match argument {
            ArgumentPlan::Element(term) => Some(term),
            ArgumentPlan::Set(_) => None,
        });
        terms.collect()
    }
}

/// Each chain call follows some loops; the `last` loops come after them all.
#[derive(Debug)]
pub struct PatternPlan {
    pub calls: Vec<(Loops, ChainStage)>,
    pub last: Loops,
}

impl Lowering<'_> {
    pub fn pattern(
        &mut self,
        pattern: &Pattern,
        variables: &[Variable],
        env: &mut [Bound],
    ) -> Result<LoweredPattern, PlanError> {
        let Block { vars, conjuncts } = self.bind(&pattern.binders, variables, env)?;
        let mut calls = Vec::new();
        for call in &pattern.chains {
            let (mut arguments, mut have_values) = (Vec::new(), Vec::new());
            for (argument, parameter) in
                call.arguments.iter().zip(&self.program[call.chain].parameters)
            {
                let bound = self.argument(argument, variables, env)?;
                have_values.push(self.is_defined(&bound));
                arguments.push(self.lowered_argument(bound, parameter.ty)?);
            }
            let trail = self.new_trail(call.chain, !call.partial, call.partial);
            env[call.trail.0] = Bound::Trail(trail);
            let (lengths, named) = (call.lengths(count(&call.length, env)), call.named);
            let call = NestedCall { chain: call.chain, lengths, partial: call.partial, trail };
            calls.push(LoweredCall {
                call,
                named,
                arguments,
                has_arguments: Prop::and(have_values),
            });
        }
        let mut conjuncts = Prop::and(conjuncts).into_conjuncts();
        let header = pattern.binders.first().map(|binder| variables[binder.variable.0].span);
        let mut spans = vec![header.unwrap_or_default(); conjuncts.len()];
        for conjunct in pattern.conjuncts.iter().flat_map(|conjunct| conjunct.conjuncts()) {
            conjuncts.extend(self.formula(conjunct, variables, env)?.into_conjuncts());
            spans.resize(conjuncts.len(), conjunct.span);
        }
        let (conjuncts, leading, trailing) =
            (Prop::and(conjuncts).into_conjuncts(), Vec::new(), Vec::new());
        Ok(LoweredPattern { vars, conjuncts, spans, calls, leading, trailing })
    }

    /// The condition under which an argument has a value.
    fn is_defined(&self, argument: &Bound) -> Prop {
        match argument {
            Bound::Term(term) => self.has_value(term),
            Bound::Set(_) => Prop::TRUE,
            _ => Prop::FALSE,
        }
    }

    pub fn lowered_argument(
        &mut self,
        bound: Bound,
        ty: Type,
    ) -> Result<LoweredArgument, PlanError> {
        Ok(match (bound, ty) {
            (Bound::Term(term), _) => LoweredArgument::Element(term),
            (Bound::Set(set), Type::Set(sort)) => {
                let Block { vars, conjuncts } = self.members(&set, sort)?;
                LoweredArgument::Set(vars[0], Prop::and(conjuncts))
            }
            // It has no value, so any element will do.
            _ => LoweredArgument::Element(Term::Constant(sudolog_language::board::Sort::Number, 0)),
        })
    }
}

impl LoweredPattern {
    /// Only for reading what they say of the variables. They are not to be planned.
    pub fn calls_as_conjuncts(&self) -> Vec<Prop> {
        let mut conjuncts = Vec::new();
        for LoweredCall { call, arguments, .. } in &self.calls {
            conjuncts.extend(arguments.iter().map(|argument| match argument {
                LoweredArgument::Element(term) => {
                    Prop::Atom(true, Atom::Chain(call.clone(), vec![term.clone()]))
                }
                LoweredArgument::Set(_, prop) => prop.clone(),
            }));
        }
        conjuncts
    }

    pub fn substitute(
        &mut self,
        build: &mut Builder,
        substitution: &mut Substitution,
    ) -> Result<(), PlanError> {
        for conjunct in &mut self.conjuncts {
            *conjunct = build.substitute(conjunct, substitution)?;
        }
        for argument in self.calls.iter_mut().flat_map(|call| &mut call.arguments) {
            match argument {
                LoweredArgument::Element(term) => *term = replaced(term, substitution),
                LoweredArgument::Set(_, prop) => *prop = build.substitute(prop, substitution)?,
            }
        }
        Ok(())
    }

    /// The lists of variables that its conjuncts put in order, and that all differ.
    pub fn distinct_and_in_order(&self) -> Vec<Vec<Var>> {
        let mut lists: Vec<Vec<Var>> = Vec::new();
        for conjunct in &self.conjuncts {
            let Prop::Atom(true, Atom::InOrder(Term::Var(x), Term::Var(y))) = *conjunct else {
                continue;
            };
            match lists.iter_mut().find(|list| list.last() == Some(&x)) {
                Some(list) => list.push(y),
                None => lists.push(vec![x, y]),
            }
        }
        // They are interchangeable, so if two of them differ, all do.
        let differ = |list: &Vec<Var>, conjunct: &Prop| matches!(conjunct, Prop::Atom(false, atom) if equated(atom, list[0]) == Some(&Term::Var(list[1])));
        lists.retain(|list| self.conjuncts.iter().any(|conjunct| differ(list, conjunct)));
        lists
    }
}

impl LoweredArgument {
    fn mentions(&self, var: Var) -> bool {
        match self {
            LoweredArgument::Element(term) => term.mentions_any(&[var]),
            LoweredArgument::Set(_, prop) => prop.mentions(var),
        }
    }
}

impl Compiler<'_> {
    /// Leaves the pattern's variables bound, for what runs inside it. It may skip the matches for
    /// which the `purpose` does not hold.
    pub fn pattern(&mut self, pattern: LoweredPattern, purpose: Option<&Prop>) -> PatternPlan {
        let LoweredPattern { vars, mut conjuncts, mut calls, leading, trailing, .. } = pattern;
        let trails_of = |calls: &[LoweredCall]| -> Vec<Var> {
            calls.iter().map(|call| call.call.trail).collect()
        };
        // A later call is searched again for each chain of an earlier one. There are fewer short
        // chains than long ones, so those go first.
        let reads_chain = |argument: &LoweredArgument| {
            trails_of(&calls).into_iter().any(|trail| argument.mentions(trail))
        };
        if self.rewrites.has(Rewrite::Reorder)
            && !calls.iter().flat_map(|call| &call.arguments).any(reads_chain)
        {
            calls.sort_by_key(|own| *own.call.lengths.end());
        }
        let trails = trails_of(&calls);
        // A variable that depends on a chain's steps is cheaper to bind once those are known.
        let is_argument = |var: Var| {
            calls.iter().flat_map(|call| &call.arguments).any(|argument| argument.mentions(var))
        };
        let reads_steps = |var: Var| {
            conjuncts
                .iter()
                .any(|conjunct| conjunct.mentions(var) && conjunct.mentions_any(&trails))
        };
        let (late, mut early): (Vec<Var>, Vec<Var>) =
            vars.iter().partition(|&&var| reads_steps(var) && !is_argument(var));
        let mut planned = Vec::new();
        for (index, LoweredCall { call, named, arguments, has_arguments }) in
            calls.into_iter().enumerate()
        {
            let unbound = [&late[..], &trails[index..]].concat();
            let mut ready: Vec<Prop> =
                conjuncts.extract_if(.., |conjunct| !conjunct.mentions_any(&unbound)).collect();
            ready.extend(has_arguments.into_conjuncts());
            let loops = self.loops(&std::mem::take(&mut early), &ready);
            let arguments = arguments.into_iter().map(|argument| self.argument(argument)).collect();
            let (NestedCall { chain, partial, trail, .. }, (shortest, length)) =
                (call.clone(), call.lengths.into_inner());
            self.bound.push(trail);
            planned.push((
                loops,
                ChainStage { chain, shortest, length, partial, trail, named, arguments },
            ));
        }
        PatternPlan {
            calls: planned,
            last: self.loops_for(
                &[early, late].concat(),
                &conjuncts,
                purpose,
                [&leading, &trailing],
            ),
        }
    }

    pub fn argument(&mut self, argument: LoweredArgument) -> ArgumentPlan {
        match argument {
            LoweredArgument::Element(term) => ArgumentPlan::Element(term),
            LoweredArgument::Set(member, prop) => {
                ArgumentPlan::Set(self.set(member, &prop.into_conjuncts()))
            }
        }
    }
}
