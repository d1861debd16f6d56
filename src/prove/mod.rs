//! Decides whether a rule follows from the axioms, with a SAT solver.
//!
//! A rule is unsound exactly if there is a solution, a propagated state that agrees with it, and an
//! instance whose action does not. `encode` puts that question into gates, over one of two
//! domains. On a board of any size it can only prove, and it does so for chains of any length by
//! induction. On the whole board, with chains written out, it proves or refutes.

mod circuit;
mod counterexample;
mod domain;
mod encode;
mod invariants;
mod methods;
mod question;
mod witness;

pub use counterexample::Counterexample;
pub use methods::Reach;

use crate::board::State;
use crate::engine::{Engine, Fault};
use crate::logic::{Formula, Fuel, Interval, MAX_LEVEL, Member, NeedsFinder, RuleId, Watch, ZtId};
use methods::{Finding, Inquiry};
use question::Goal;
use std::sync::Arc;

/// In conflicts.
const QUICK_LOOK: u64 = 5_000;
const CONFLICTS_PER_VARIANT: u64 = 20_000;

pub struct Prover<'a> {
    /// For its program and its board; its selection is not used.
    pub engine: &'a Engine<'a>,
    /// For each rule; building a formula counts too.
    pub conflicts: u64,
    /// Where to stop with a rule that has no last member, if induction fails.
    pub max_level: u32,
    pub grants_assumptions: bool,
    pub watch: Option<Arc<dyn Watch>>,
}

#[derive(Clone, Debug)]
pub struct Scope {
    pub reach: Reach,
    /// The last member of the highest level covered, unless all are.
    pub up_to: Option<Member>,
}

pub enum Verdict {
    /// With whether the rule was also seen to fire.
    Proved(Scope, bool),
    Refuted(Box<Counterexample>),
    /// It changes no state that has a solution.
    Vacuous(Scope),
    Unknown(Doubt),
}

#[derive(Clone, Copy, Debug)]
pub enum Doubt {
    Budget,
    Witness,
    /// A rule of a zt-whip's or zt-braid's theory is not proved in full.
    Step(RuleId),
}

enum Survey {
    Never(Scope),
    Sometimes(Option<Box<Counterexample>>),
    Unknown(Doubt),
}

impl Verdict {
    pub fn name(&self) -> &'static str {
        match self {
            Verdict::Proved(..) => "proved",
            Verdict::Refuted(_) => "refuted",
            Verdict::Vacuous(_) => "vacuous",
            Verdict::Unknown(_) => "unknown",
        }
    }
}

/// An exchange of numbers may break a variant's own axioms, so there a uniqueness rule must be proved.
pub fn carries_over(engine: &Engine, rule: RuleId) -> bool {
    let prover = Prover {
        engine,
        conflicts: CONFLICTS_PER_VARIANT,
        max_level: 0,
        grants_assumptions: true,
        watch: None,
    };
    !engine.program[rule].body.assumes_unique
        || engine.board().layout.is_plain_sudoku()
        || matches!(prover.full_reach(rule, &[]), Ok(Some(_)))
}

/// Whether only the limit on levels ends a rule's members, which come by level.
pub fn is_endless(members: &[Member]) -> bool {
    members
        .last()
        .is_some_and(|last| last.indices.contains(&MAX_LEVEL) || i64::from(last.level) == MAX_LEVEL)
}

impl Prover<'_> {
    /// The intervals bound its first indices.
    pub fn prove(&self, id: RuleId, intervals: &[Interval]) -> Result<Verdict, Fault> {
        if let Some(zt) = self.engine.program[id].body.zt {
            return self.prove_zt(zt);
        }
        let members = self.members(id, intervals)?;
        let fires = self.engine.is_propagation(id) || self.fires_readily(id, &members);
        Ok(match self.survey(id, &members, Goal::Errs, &[]) {
            Survey::Unknown(doubt) => Verdict::Unknown(doubt),
            Survey::Sometimes(example) => {
                example.map_or(Verdict::Unknown(Doubt::Budget), Verdict::Refuted)
            }
            Survey::Never(scope) if fires => Verdict::Proved(scope, true),
            Survey::Never(scope) => match self.survey(id, &members, Goal::Fires, &[]) {
                Survey::Never(own) if own.up_to.is_none() || scope.up_to.is_some() => {
                    Verdict::Vacuous(own)
                }
                firing => Verdict::Proved(scope, matches!(firing, Survey::Sometimes(_))),
            },
        })
    }

    /// Most rules fire in the first state that the solver tries.
    fn fires_readily(&self, id: RuleId, members: &[Member]) -> bool {
        let fuel = self.fuel();
        let inquiry = self.inquiry(id, Goal::Fires, &[], &fuel);
        members.first().is_some_and(|member| {
            let cases = question::unrolled(self.engine.program, member).unwrap_or_default();
            cases.first().is_some_and(|case| {
                matches!(inquiry.on_whole_board(member, case, QUICK_LOOK), Finding::Sometimes(_))
            })
        })
    }

    /// A state in which the member fires, with as little eliminated as possible.
    pub fn state_for(&self, member: &Member) -> Option<State> {
        let fuel = self.fuel();
        let inquiry =
            Inquiry { wants_example: true, ..self.inquiry(member.rule, Goal::Fires, &[], &fuel) };
        question::unrolled(self.engine.program, member)?.iter().find_map(|case| {
            match inquiry.on_whole_board(member, case, QUICK_LOOK) {
                Finding::Sometimes(example) => Some(example?.state),
                _ => None,
            }
        })
    }

    #[cfg(test)]
    pub fn refutes_on_whole_board(&self, member: &Member) -> bool {
        let fuel = self.fuel();
        let inquiry = self.inquiry(member.rule, Goal::Errs, &[], &fuel);
        let cases = question::unrolled(self.engine.program, member).unwrap_or_default();
        cases.iter().any(|case| {
            matches!(inquiry.on_whole_board(member, case, u64::MAX), Finding::Sometimes(_))
        })
    }

    fn fuel(&self) -> Fuel {
        Fuel::watched(self.conflicts.saturating_mul(circuit::CONFLICT), self.watch.clone())
    }

    fn inquiry<'i>(
        &'i self,
        id: RuleId,
        goal: Goal,
        omitted: &'i [&'i Formula],
        fuel: &'i Fuel,
    ) -> Inquiry<'i> {
        let (engine, grants_assumption) = (self.engine, self.grants_assumptions);
        Inquiry {
            engine,
            rule: &engine.program[id],
            goal,
            omitted,
            grants_assumption,
            wants_example: goal == Goal::Errs,
            fuel,
        }
    }

    /// Conjuncts of a rule that is proved in full, and of its chains' clauses, which can all be
    /// left out together.
    pub fn unneeded(&self, id: RuleId, intervals: &[Interval]) -> Result<Vec<&Formula>, Fault> {
        let (program, members) = (self.engine.program, self.members(id, intervals)?);
        let body = &program[id].body;
        let mut chains: Vec<_> = body.chain_calls().map(|call| call.chain).collect();
        chains.sort_unstable();
        chains.dedup();
        let clauses = chains.into_iter().flat_map(|chain| &program[chain].clauses);
        let conjuncts: Vec<&Formula> = body
            .patterns()
            .chain(clauses.map(|clause| &clause.pattern))
            .flat_map(|pattern| &pattern.conjuncts)
            .flat_map(Formula::conjuncts)
            .collect();
        let (mut omitted, mut unneeded) = (Vec::new(), Vec::new());
        for (index, conjunct) in conjuncts.iter().enumerate() {
            // Clauses that share a text, as a step and an end made from it do, lose it together.
            let same = |other: &&&Formula| other.span == conjunct.span;
            let without =
                [omitted.clone(), conjuncts.iter().filter(same).copied().collect()].concat();
            if !conjuncts[..index].iter().any(|other| same(&other))
                && let Survey::Never(Scope { up_to: None, .. }) =
                    self.survey(id, &members, Goal::Errs, &without)
            {
                omitted = without;
                unneeded.push(*conjunct);
            }
        }
        Ok(unneeded)
    }

    /// By level, whatever that is.
    fn members(&self, id: RuleId, intervals: &[Interval]) -> Result<Vec<Member>, Fault> {
        let mut members = self.engine.program.members_of(id, intervals, MAX_LEVEL as u32)?;
        members.sort_by_key(|member| member.level);
        Ok(members)
    }

    /// If the target were true, sound steps would keep that solution and meet no contradiction.
    fn prove_zt(&self, zt: ZtId) -> Result<Verdict, Fault> {
        let (program, mut reach) = (self.engine.program, Reach::FULL);
        let (mut steps, mut finder) =
            (program.listed_rules(&program[zt].entries), NeedsFinder::new(program));
        steps.retain(|(id, _)| finder.of(*id).lacking(&self.engine.board().layout).is_none());
        for (id, intervals) in steps {
            match self.full_reach(id, &intervals)? {
                Some(own) if !program[id].body.keeps_one => reach = reach.and(own),
                _ => return Ok(Verdict::Unknown(Doubt::Step(id))),
            }
        }
        // Its shortest form, a target that empties a slot, needs no step and so always can fire.
        Ok(Verdict::Proved(Scope { reach, up_to: None }, true))
    }

    /// If the rule is sound with all its members: how far that is shown.
    fn full_reach(&self, id: RuleId, intervals: &[Interval]) -> Result<Option<Reach>, Fault> {
        let scope = match self.engine.program[id].body.zt.map(|zt| self.prove_zt(zt)).transpose()? {
            Some(Verdict::Proved(scope, _)) => scope,
            None if let Survey::Never(scope) =
                self.survey(id, &self.members(id, intervals)?, Goal::Errs, &[]) =>
            {
                scope
            }
            _ => return Ok(None),
        };
        Ok(scope.up_to.is_none().then_some(scope.reach))
    }

    /// Whether any member meets the goal.
    fn survey(&self, id: RuleId, members: &[Member], goal: Goal, omitted: &[&Formula]) -> Survey {
        let fuel = self.fuel();
        let inquiry = self.inquiry(id, goal, omitted, &fuel);
        let mut invariants = inquiry.invariants();
        let mut scope = Scope { reach: Reach::FULL, up_to: None };
        let cut_short = |scope: Scope| {
            if scope.up_to.is_some() {
                Survey::Never(scope)
            } else {
                Survey::Unknown(Doubt::Budget)
            }
        };
        for level in members.chunk_by(|a, b| a.level == b.level) {
            for member in level {
                match invariants
                    .as_ref()
                    .and_then(|invariants| inquiry.by_induction(member, members, invariants))
                {
                    Some(true) => return Survey::Never(Scope { up_to: None, ..scope }),
                    Some(false) => continue,
                    None => invariants = None,
                }
                if is_endless(members) && member.level > self.max_level && scope.up_to.is_some() {
                    return cut_short(scope);
                }
                match inquiry.by_cases(member) {
                    Finding::Never(reach) => scope.reach = scope.reach.and(reach),
                    Finding::Sometimes(example) => return Survey::Sometimes(example),
                    Finding::NeedsWitness => return Survey::Unknown(Doubt::Witness),
                    Finding::Unknown => return cut_short(scope),
                }
            }
            scope.up_to = level.last().cloned();
        }
        Survey::Never(Scope { up_to: None, ..scope })
    }
}
