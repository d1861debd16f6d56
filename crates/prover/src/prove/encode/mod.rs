//! Turns core formulas into gates, over either domain.
//!
//! A formula is always encoded with a *sign*: true to claim that it holds, false to claim that it
//! fails. `not` flips the sign, so negations travel down to the atoms. The result is a bit that
//! stands for the claim, with one guarantee: whenever the claim is right, the solver *may* set the
//! bit. On the whole board it may set it only then. On a board of any size the encoding can be
//! *looser*, and let it set the bit for a wrong claim too; at worst the bit is just `TRUE`. That
//! gives the solver more models, so it can lose a proof, but never make a wrong one.
//!
//! This is why the bit for "fails" is encoded on its own, and is not the negation of the bit for
//! "holds": negating a loose bit would forbid models that are real.

mod counts;
mod definitions;
mod instantiate;
mod pigeonholes;
mod quantifiers;
mod sets;
mod terms;
mod trails;

pub use definitions::Recipe;
pub use instantiate::Effort;
pub use pigeonholes::Counting;
pub use terms::{Env, Maybe, Set, Val};
pub use trails::{
    IndexedClause, MAX_INDEXED_CLAUSES, Skeleton, StepId, TrailId, has_short_list, has_spokesmen,
    indexed_clauses,
};

use super::circuit::Bit;
use super::domain::{Domain, Symbol};
use super::facts::Facts;
use super::invariants::Invariants;
use quantifiers::{Choice, Universal};
use std::collections::HashMap;
use sudolog_language::logic::{
    Binder, Formula, FormulaKind, Pattern, Predicate, PredicateId, Program, Range, Trail,
};
use trails::{StepData, TrailData};

/// What stays the same through all the questions about one rule.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub program: &'a Program,
    /// Conjuncts to read as true.
    pub omitted: &'a [&'a Formula],
    pub invariants: &'a Invariants,
    /// Where the invariants of inductive predicates come from, if any are wanted.
    pub facts: Option<&'a Facts<'a>>,
    /// How often, one within another, an inductive predicate is replaced by its body.
    pub unfoldings: u32,
    /// Whether a set that is chosen by counting is taken as unknown (see `sets`).
    pub skims: bool,
    pub counting: Counting,
    /// Set if an example is wanted, rather than a proof.
    pub recipe: Option<Recipe<'a>>,
}

pub struct Encoder<'a, D> {
    pub context: Context<'a>,
    pub domain: D,
    /// The values of patterns' own variables, in order, as far as they are symbols of their own.
    pub chosen: Vec<Val>,
    /// Whether the formulas so far would differ for other indices of the rule.
    pub reads_index: bool,
    pub has_skimmed: bool,
    steps: Vec<StepData>,
    trails: Vec<TrailData>,
    /// The universal quantifiers whose range cannot be listed.
    universals: Vec<Universal<'a>>,
    calls: HashMap<(PredicateId, bool, Env), Bit>,
    implicit: Vec<sets::Implicit<'a>>,
    spokesmen: Vec<sets::Spokesman>,
    /// The symbol that each `exists` has chosen.
    witnesses: Vec<(&'a Binder, Symbol)>,
    /// Those of them that a `forall` made from the same quantifier is applied to.
    hints: Vec<(&'a Binder, Symbol)>,
    inequalities: Vec<counts::Inequality<'a>>,
    /// What is demanded, is demanded only if this is set: a nested chain need not exist.
    guard: Bit,
}

impl<'a, D: Domain<'a>> Encoder<'a, D> {
    pub fn new(context: Context<'a>, domain: D) -> Self {
        let (chosen, steps, trails, universals, calls, implicit, inequalities) = Default::default();
        let (reads_index, guard) = (false, Bit::TRUE);
        Encoder {
            context,
            domain,
            chosen,
            reads_index,
            has_skimmed: false,
            steps,
            trails,
            universals,
            calls,
            implicit,
            inequalities,
            spokesmen: Vec::new(),
            witnesses: Vec::new(),
            hints: Vec::new(),
            guard,
        }
    }

    pub fn compares_sizes(&self) -> bool {
        !self.inequalities.is_empty()
    }

    pub fn require(&mut self, bit: Bit) {
        let unless = (self.guard != Bit::TRUE).then_some(!self.guard);
        self.domain.circuit().require(unless.into_iter().chain([bit]));
    }

    /// Gives a pattern's variables new symbols and demands its condition, with its chains as
    /// in the skeletons. `None` if it plainly cannot hold.
    pub fn assume<'o>(
        &mut self,
        pattern: &'a Pattern,
        env: &mut Env,
        skeletons: &mut dyn Iterator<Item = &'o Skeleton>,
    ) -> Option<()> {
        for binder in &pattern.binders {
            let Choice { value, fits } = self.pick(binder, env)?;
            self.require(fits);
            if self.guard == Bit::TRUE
                && matches!(binder.range, Range::Elements(_) | Range::Subsets(..))
            {
                self.chosen.push(value.clone());
            }
            env.values[binder.variable.0] = value;
        }
        for (call, skeleton) in pattern.chains.iter().zip(skeletons) {
            let arguments = call.arguments.iter().map(|argument| self.argument(argument, env));
            let arguments = arguments.collect();
            env.values[call.trail.0] =
                Val::Trail(self.assume_chain(call.chain, arguments, skeleton)?);
        }
        for conjunct in pattern.conjuncts.iter().flat_map(Formula::conjuncts) {
            if !self.context.omitted.iter().any(|omitted| std::ptr::eq(*omitted, conjunct)) {
                let holds = self.formula(conjunct, true, env);
                self.require(holds);
            }
        }
        Some(())
    }

    /// A bit that may be set whenever the formula has the sign.
    pub fn formula(&mut self, formula: &'a Formula, sign: bool, env: &Env) -> Bit {
        if !self.domain.circuit().can_grow() {
            return Bit::TRUE;
        }
        match &formula.kind {
            FormulaKind::Not(inner) => self.formula(inner, !sign, env),
            FormulaKind::And(parts) => {
                self.junction(sign, parts.iter().map(|part| (part, sign)), env)
            }
            FormulaKind::Or(parts) => {
                self.junction(!sign, parts.iter().map(|part| (part, sign)), env)
            }
            FormulaKind::Implies(a, b) => self.junction(!sign, [(&**a, !sign), (&**b, sign)], env),
            FormulaKind::Iff(a, b) => {
                let cases = [true, false]
                    .map(|case| self.junction(true, [(&**a, case), (&**b, case == sign)], env));
                self.domain.circuit().or(cases)
            }
            FormulaKind::Quantified(quantifier, binders, body) => {
                self.quantified(quantifier, binders, body, sign, env)
            }
            FormulaKind::Call(predicate, arguments) => {
                let key = (*predicate, sign, self.callee(*predicate, arguments, env));
                if let Some(&known) = self.calls.get(&key) {
                    return known;
                }
                let bit = match &self.context.program[*predicate] {
                    Predicate { induction: Some(_), .. } => self.fact(*predicate, sign, &key.2),
                    Predicate { body, .. } => self.formula(body, sign, &key.2),
                };
                self.calls.insert(key, bit);
                bit
            }
            FormulaKind::Chain(call, rest) if sign => self.nested_chain(call, rest, env),
            FormulaKind::Chain(..) => Bit::TRUE,
            FormulaKind::Compare(comparison, a, b) => {
                self.compare(if sign { *comparison } else { comparison.negated() }, a, b, env)
            }
            FormulaKind::SameStep(a, b) => match (self.step(a, env), self.step(b, env)) {
                (first, second) if first == second => Bit::of(sign),
                _ if a.trail != b.trail || self.has_gap(env.trail(a.trail)) => Bit::TRUE,
                _ => Bit::of(!sign),
            },
            atom => self.atom(atom, env).unwrap_or(Bit::FALSE).signed(sign),
        }
    }

    /// If `all`, whether all the parts have their signs; else whether any has.
    fn junction(
        &mut self,
        all: bool,
        parts: impl IntoIterator<Item = (&'a Formula, bool)>,
        env: &Env,
    ) -> Bit {
        let mut bits = Vec::new();
        for (part, sign) in parts {
            bits.push(self.formula(part, sign, env).signed(all));
            if bits.last() == Some(&Bit::FALSE) {
                break;
            }
        }
        self.domain.circuit().and(bits).signed(all)
    }

    /// `None` if a term has no value.
    fn atom(&mut self, atom: &'a FormulaKind, env: &Env) -> Option<Bit> {
        let bits = match atom {
            FormulaKind::Equal(a, b) => {
                let (a, b) = (self.term(a, env)?, self.term(b, env)?);
                vec![a.present, b.present, self.domain.equal(a.symbol, b.symbol)]
            }
            FormulaKind::Related(relation, a, b) => {
                let (a, b) = (self.term(a, env)?, self.term(b, env)?);
                vec![a.present, b.present, self.domain.related(*relation, a.symbol, b.symbol)]
            }
            FormulaKind::Is(family, a) => {
                let a = self.term(a, env)?;
                vec![a.present, self.domain.is(*family, a.symbol)]
            }
            FormulaKind::Marked(mark, a) => {
                let a = self.term(a, env)?;
                vec![a.present, self.domain.marked(*mark, a.symbol)]
            }
            FormulaKind::Fits(a, b) => {
                let (a, b) = (self.term(a, env)?, self.term(b, env)?);
                vec![a.present, b.present, self.domain.fits(a.symbol, b.symbol)]
            }
            FormulaKind::Member(a, set) => {
                let (a, set) = (self.term(a, env)?, self.set(set, env));
                vec![a.present, self.is_member(a.symbol, &set)]
            }
            FormulaKind::First => {
                vec![Bit::of(self.steps_of(env.trail(Trail::Earlier)).is_empty())]
            }
            FormulaKind::MadeBy(step, clauses) => {
                let step = self.step(step, env);
                let made = self.steps[step.0].made_by.iter().enumerate();
                let listed = made.filter(|(clause, _)| clauses >> clause & 1 == 1);
                vec![self.domain.circuit().or(listed.map(|(_, bit)| *bit))]
            }
            _ => unreachable!("`formula` handles all that is not an atom"),
        };
        Some(self.domain.circuit().and(bits))
    }
}
