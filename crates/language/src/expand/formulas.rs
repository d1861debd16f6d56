//! Expands formulas, and the variables that they bind.

use super::plain::{Declaration, Plain, fresh_name};
use super::terms::{Meaning, Steps, count, position, steps_of};
use super::{Expanded, Expander, Refusal};
use crate::board::{Family, Sort};
use crate::logic::*;

/// One way to bind some variables: by new plain ones, by known terms, or by both.
#[derive(Clone)]
pub struct Case {
    pub env: Vec<Meaning>,
    pub declared: Vec<Declaration>,
    pub conjuncts: Vec<Plain>,
}

/// When a variable over a list becomes one case per item.
#[derive(Clone, Copy, PartialEq)]
pub enum Unroll {
    Never,
    /// For counting, where no item may be met twice.
    IfDistinct,
    Always,
}

impl Case {
    pub fn of(env: Vec<Meaning>) -> Case {
        Case { env, declared: Vec::new(), conjuncts: Vec::new() }
    }

    pub fn require(&mut self, conjunct: Plain) {
        match conjunct {
            Plain::And(parts) => parts.into_iter().for_each(|part| self.require(part)),
            _ if self.conjuncts.contains(&conjunct) => {}
            _ => self.conjuncts.push(conjunct),
        }
    }

    pub fn is_possible(&self) -> bool {
        !self.conjuncts.contains(&Plain::FALSE)
    }
}

/// Every way to pick `size` of the numbers below `count` in ascending order, with or without repeats.
fn picks(
    count: usize,
    size: usize,
    repeats: bool,
    from: usize,
) -> Box<dyn Iterator<Item = Vec<usize>>> {
    if size == 0 {
        return Box::new(std::iter::once(Vec::new()));
    }
    let last = if repeats { count } else { (count + 1).saturating_sub(size) };
    Box::new((from..last).flat_map(move |first| {
        picks(count, size - 1, repeats, first + usize::from(!repeats))
            .map(move |rest| [vec![first], rest].concat())
    }))
}

impl Expander<'_> {
    pub(super) fn formula(
        &mut self,
        formula: &Formula,
        variables: &[Variable],
        env: &[Meaning],
        earlier: Option<&Steps>,
    ) -> Expanded<Plain> {
        self.spend(1)?;
        let world = self.world;
        let term = |term| world.term(term, env, earlier);
        let mut expand = |formula| self.formula(formula, variables, env, earlier);
        Ok(match &formula.kind {
            FormulaKind::Equal(a, b) => world.equal(&term(a), &term(b)),
            FormulaKind::Related(relation, a, b) => world.related(*relation, &term(a), &term(b)),
            FormulaKind::Is(family, a) => world.is(*family, &term(a)),
            FormulaKind::Marked(mark, a) => match term(a) {
                Meaning::Term(label) => Plain::Atom(format!("{}({label})", mark.name())),
                _ => Plain::FALSE,
            },
            FormulaKind::Fits(label, clue) => match (term(label), term(clue)) {
                (Meaning::Term(label), Meaning::Term(clue)) => {
                    Plain::Atom(format!("fits({label}, {clue})"))
                }
                _ => Plain::FALSE,
            },
            FormulaKind::Member(a, set) => {
                let set = self.collection(set, variables, env, earlier);
                self.member(&term(a), &set)?
            }
            FormulaKind::Compare(comparison, a, b) => {
                self.compare(*comparison, [a, b], variables, env, earlier)?
            }
            FormulaKind::Chain(call, rest) => {
                let (outer, mut alternatives) = (self.names.clone(), Vec::new());
                for mut case in
                    self.chain_cases(call, variables, Case::of(env.to_vec()), earlier)?
                {
                    let rest = self.formula(rest, variables, &case.env, earlier)?;
                    case.require(rest);
                    alternatives.push(Plain::quantified(
                        "exists",
                        case.declared,
                        Plain::and(case.conjuncts),
                    ));
                }
                self.names = outer;
                Plain::or(alternatives)
            }
            FormulaKind::First => Plain::truth(earlier.is_some_and(|steps| steps.len() == 1)),
            FormulaKind::MadeBy(step, clauses) => Plain::truth(
                steps_of(step.trail, env, earlier)[position(step, env, earlier)]
                    .0
                    .is_some_and(|clause| clauses >> clause & 1 == 1),
            ),
            FormulaKind::SameStep(a, b) => {
                Plain::truth(position(a, env, earlier) == position(b, env, earlier))
            }
            FormulaKind::Not(inner) => expand(inner)?.negated(),
            FormulaKind::And(parts) => {
                Plain::and(parts.iter().map(expand).collect::<Expanded<Vec<_>>>()?)
            }
            FormulaKind::Or(parts) => {
                Plain::or(parts.iter().map(expand).collect::<Expanded<Vec<_>>>()?)
            }
            FormulaKind::Implies(a, b) => expand(a)?.implies(expand(b)?),
            FormulaKind::Iff(a, b) => {
                Plain::Arrow(Box::new(expand(a)?), "<->", Box::new(expand(b)?))
            }
            FormulaKind::Call(id, arguments) => {
                let predicate = &self.program[*id];
                let mut inner: Vec<Meaning> = arguments
                    .iter()
                    .map(|argument| self.argument(argument, variables, env, earlier))
                    .collect();
                self.spend(format!("{inner:?}").len() / 200)?;
                if predicate.induction.is_some() {
                    return self.fact(*id, &inner);
                }
                inner.resize(predicate.variables.len(), Meaning::Nothing);
                self.formula(&predicate.body, &predicate.variables, &inner, earlier)?
            }
            FormulaKind::Quantified(quantifier, binders, body) => {
                let outer = self.names.clone();
                let at_least = |this: &mut Self, count: i64| {
                    this.at_least(count, binders, body, variables, env, earlier)
                };
                let expanded = match quantifier.map(|bound| count(bound, env)) {
                    Quantifier::ForAll => self.for_all(binders, body, variables, env, earlier)?,
                    Quantifier::Exists => at_least(self, 1)?,
                    Quantifier::AtLeast(count) => at_least(self, count)?,
                    Quantifier::AtMost(count) => at_least(self, count.saturating_add(1))?.negated(),
                    Quantifier::Exactly(count) => Plain::and([
                        at_least(self, count)?,
                        at_least(self, count.saturating_add(1))?.negated(),
                    ]),
                };
                self.names = outer;
                expanded
            }
        })
    }

    fn for_all(
        &mut self,
        binders: &[Binder],
        body: &Formula,
        variables: &[Variable],
        env: &[Meaning],
        earlier: Option<&Steps>,
    ) -> Expanded<Plain> {
        let mut parts = Vec::new();
        for case in
            self.cases(binders, variables, Case::of(env.to_vec()), earlier, Unroll::Always, "")?
        {
            let body = self.formula(body, variables, &case.env, earlier)?;
            parts.push(Plain::quantified(
                "forall",
                case.declared,
                Plain::and(case.conjuncts).implies(body),
            ));
        }
        Ok(Plain::and(parts))
    }

    /// So many different bindings satisfy the body.
    pub(super) fn at_least(
        &mut self,
        needed: i64,
        binders: &[Binder],
        body: &Formula,
        variables: &[Variable],
        env: &[Meaning],
        earlier: Option<&Steps>,
    ) -> Expanded<Plain> {
        let unroll = if needed == 1 { Unroll::Always } else { Unroll::IfDistinct };
        if needed > 1
            && binders.iter().any(|own| matches!(own.range, Range::Instances(Lemmas::Named(_))))
        {
            return Err(Refusal::Count);
        }
        let mut copies: Vec<Vec<Case>> = Vec::new();
        for _ in 0..needed {
            self.spend(1 + copies.len())?;
            let outer = Case::of(env.to_vec());
            copies.push(self.cases(binders, variables, outer, earlier, unroll, "")?);
        }
        // All copies are declared first, so that no quantifier in a body takes one of their names.
        for case in copies.iter_mut().flatten() {
            let body = self.formula(body, variables, &case.env, earlier)?;
            case.require(body);
        }
        let cases = copies.first().map_or(&[][..], Vec::as_slice);
        let mut alternatives = Vec::new();
        for pick in
            picks(cases.len(), copies.len(), cases.iter().any(|case| !case.declared.is_empty()), 0)
        {
            self.spend(1 + pick.len() * pick.len())?;
            let chosen: Vec<&Case> =
                copies.iter().zip(&pick).map(|(cases, &index)| &cases[index]).collect();
            let mut conjuncts: Vec<Plain> =
                chosen.iter().flat_map(|case| case.conjuncts.clone()).collect();
            for pair in picks(pick.len(), 2, false, 0).filter(|pair| pick[pair[0]] == pick[pair[1]])
            {
                let mut same = Vec::new();
                for Binder { variable, .. } in binders {
                    let [a, b] = [0, 1].map(|which| &chosen[pair[which]].env[variable.0]);
                    same.push(match (a, b) {
                        (Meaning::Named(a), Meaning::Named(b)) => {
                            Plain::Infix(a.clone(), "=", b.clone())
                        }
                        _ => self.world.equal(a, b),
                    });
                }
                conjuncts.push(Plain::and(same).negated());
            }
            let declared = chosen.iter().flat_map(|case| case.declared.clone()).collect();
            alternatives.push(Plain::quantified("exists", declared, Plain::and(conjuncts)));
        }
        Ok(Plain::or(alternatives))
    }

    /// `suffix` goes on the names of the new variables.
    pub(super) fn cases(
        &mut self,
        binders: &[Binder],
        variables: &[Variable],
        so_far: Case,
        earlier: Option<&Steps>,
        unroll: Unroll,
        suffix: &str,
    ) -> Expanded<Vec<Case>> {
        let Some((Binder { variable, range }, rest)) = binders.split_first() else {
            return Ok(vec![so_far]);
        };
        let (Variable { name, ty, .. }, env) = (&variables[variable.0], &so_far.env);
        let mut case = so_far.clone();
        let values: Box<dyn Iterator<Item = Meaning>> = match (range, *ty) {
            (Range::Indices(low, high), _) => {
                Box::new((count(low, env)..=count(high, env)).map(Meaning::Index))
            }
            (Range::Steps(trail), _) => {
                Box::new((1..steps_of(*trail, env, earlier).len()).map(Meaning::Step))
            }
            (Range::Elements(within), Type::Element(sort)) => {
                match self.collection(within, variables, env, earlier) {
                    Meaning::List(items, distinct)
                        if unroll == Unroll::Always || unroll == Unroll::IfDistinct && distinct =>
                    {
                        Box::new(items.into_iter())
                    }
                    within => Box::new(
                        self.declare(&format!("{name}{suffix}"), sort, &within, &mut case)?
                            .into_iter(),
                    ),
                }
            }
            (Range::Subsets(size, within), Type::Set(sort)) => match (
                usize::try_from(count(size, env)),
                self.collection(within, variables, env, earlier),
            ) {
                (Err(_), _) => Box::new(std::iter::empty()),
                (Ok(size), Meaning::List(items, true)) if unroll != Unroll::Never => {
                    Box::new(picks(items.len(), size, false, 0).map(move |pick| {
                        Meaning::List(pick.into_iter().map(|at| items[at].clone()).collect(), true)
                    }))
                }
                (Ok(size), within) => {
                    let mut members: Vec<Meaning> = Vec::new();
                    for number in 1..=size {
                        self.spend(number)?;
                        let member = self.declare(
                            &format!("{name}{suffix}-{number}"),
                            sort,
                            &within,
                            &mut case,
                        )?;
                        case.require(member.as_ref().map_or(Plain::FALSE, |member| {
                            Plain::and(
                                members
                                    .iter()
                                    .map(|other| self.world.equal(other, member).negated()),
                            )
                        }));
                        members.extend(member);
                    }
                    Box::new(std::iter::once(Meaning::List(members, true)))
                }
            },
            (Range::Sets(within), Type::Set(sort)) => {
                let within = self.collection(within, variables, env, earlier);
                let range = format!("set of {}", self.set_text(&within, sort)?);
                Box::new(std::iter::once(self.declare_set(
                    &format!("{name}{suffix}"),
                    range,
                    &mut case,
                )))
            }
            (Range::Instances(Lemmas::Listed), _) => {
                let name = format!("{name}{suffix}");
                Box::new(std::iter::once(self.declare_set(&name, "Lemma".to_owned(), &mut case)))
            }
            (Range::Instances(lemmas), _) => {
                let mut cases = Vec::new();
                for case in self.instance_cases(*lemmas, *variable, &so_far)? {
                    cases.extend(self.cases(rest, variables, case, earlier, unroll, suffix)?);
                }
                return Ok(cases);
            }
            _ => unreachable!("a binder's range suits its variable"),
        };
        let mut cases = Vec::new();
        if !case.is_possible() {
            return Ok(cases);
        }
        for value in values {
            self.spend(1)?;
            let mut case = case.clone();
            case.env[variable.0] = value;
            cases.extend(self.cases(rest, variables, case, earlier, unroll, suffix)?);
        }
        Ok(cases)
    }

    /// Keeps variables that are declared later from taking the names of its quantifiers.
    pub(super) fn reserve_names(&mut self, condition: &Plain) {
        self.names
            .extend(crate::syntax::words(&condition.layout(0)).into_iter().map(str::to_owned));
    }

    /// A new variable for a member of `within`; `None` if the sort is empty.
    pub(super) fn declare(
        &mut self,
        name: &str,
        sort: Sort,
        within: &Meaning,
        case: &mut Case,
    ) -> Expanded<Option<Meaning>> {
        let world = self.world;
        let mut variable = |name: &str, sort| {
            let name = fresh_name(name, "-", &mut self.names);
            case.declared.push(Declaration::new(name.clone(), world.sort(sort), world.signature));
            name
        };
        let named =
            |sort| format!("{name}-{}", world.signature.sort_name(world.sort(sort)).to_lowercase());
        let meaning = match sort {
            Sort::Block if !world.mirror.blocks => return Ok(None),
            Sort::Unit if world.moves_numbers() => return Err(Refusal::MixedUnit),
            Sort::Cell if world.moves_numbers() => Meaning::Pair(
                variable(&named(Sort::Row), Sort::Row),
                variable(&named(Sort::Column), Sort::Column),
            ),
            _ => Meaning::Term(variable(name, sort)),
        };
        let membership = self.member(&meaning, within)?;
        self.reserve_names(&membership);
        case.require(membership);
        if !world.mirror.blocks {
            match sort {
                Sort::Unit => case.require(world.is(Family::Block, &meaning).negated()),
                Sort::Slot => case.require(world.is(Family::Bn, &meaning).negated()),
                Sort::Group => case.require(world.is(Family::Single, &meaning)),
                _ => {}
            }
        }
        Ok(Some(meaning))
    }
}
