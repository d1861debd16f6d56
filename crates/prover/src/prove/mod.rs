//! Decides whether a rule is sound, with a SAT solver.
//!
//! A rule is unsound exactly if three things exist together: a solution, a propagated state that
//! agrees with it, and an instance of the rule in that state whose action contradicts the solution.
//! The prover writes this down as a Boolean formula. If that cannot be satisfied, the rule is
//! proved.
//!
//! There are three methods. `survey` tries them in turn, since each shows less than the one before.
//!
//! | Method | Covers | Can refute | Explained in |
//! |---|---|---|---|
//! | induction | every size of board, and chains of every length | no | `induction`, `invariants` |
//! | instantiation | every size of board, one length at a time | no | `encode/instantiate` |
//! | the whole board | one board, one length at a time | yes | `domain`, `counterexample` |
//!
//! The first two give the solver only some of the facts about boards. If it finds a model there,
//! that may be no real board, so nothing follows and the next method gets its turn.
//!
//! In all three, an inductive predicate stands for its invariants (`facts`), and a lemma for its
//! claim (`encode/definitions`). Counting arguments have an axiom of their own
//! (`encode/pigeonholes`).
//!
//! `inclusion` asks other questions of the same formulas: whether some rules reach all that others
//! do, and whether a theory is stable.
//!
//! # Vocabulary
//!
//! - A *member* of a rule is the rule with values for its indices, such as `whip[3]`.
//! - The *goal* is what an instance is asked to do: contradict a solution or, to show that a rule
//!   is not vacuous, just change the state.
//! - A *case* is one formula for the solver. It fixes a member, one of its targets, and a skeleton
//!   for each chain that is called (`question`).
//! - A *skeleton* says which clause makes each step of a chain, and leaves the fields unknown.
//! - A *symbol* is an element, such as a row, that the solver has yet to choose.
//! - A *conflict* is a dead end of the solver. Budgets count those, so a verdict is the same on
//!   every machine.

mod attempts;
mod certificate;
mod circuit;
mod claims;
mod counterexample;
mod domain;
mod encode;
mod facts;
mod inclusion;
mod induction;
mod invariants;
mod memory;
mod methods;
mod question;
mod recorder;
mod survey;
mod witness;

pub use certificate::Certificate;
pub use circuit::MAX_CLAUSES;
pub use counterexample::Counterexample;
pub use inclusion::{Escape, Flattened, Inclusion};
pub use memory::Memory;
pub use methods::Reach;
pub use question::MAX_CASES;

use facts::Facts;
use methods::Inquiry;
use question::Goal;
use std::sync::Arc;
use sudolog_engine::{Engine, Fault};
use sudolog_language::board::{Layout, Sort, State};
use sudolog_language::kinds::Guarantees;
use sudolog_language::logic::{
    Callee, Formula, Fuel, Interval, Lemmas, Limit, MAX_LEVEL, Member, NeedsFinder, RuleId,
    SchemeId, Watch,
};
use sudolog_language::syntax::Span;
use survey::{Subject, Survey};

/// In conflicts, for each question that is asked beside the proof: whether the rule fires, and
/// whether a small board refutes it. It does not depend on the budget, so that a larger budget
/// neither delays a proof nor changes it into another verdict.
const SIDE_BUDGET: u64 = 20_000;
/// In conflicts, for one case of such a question.
const QUICK_SEARCH: u64 = 5_000;
/// In conflicts, for the first try at making a rule fire.
const FIRST_TRY: u64 = 300;
/// To show that a rule never fires can be far harder than its proof. A conflict takes longer on a
/// larger board, so one case gets this many, divided by the number of labels.
const VACUITY_EFFORT: u64 = 1_500_000;
/// In conflicts, for a proof that a command needs before it can start.
const BOARD_BUDGET: u64 = 20_000;

#[derive(Clone)]
pub struct Prover<'a> {
    /// For its program and its board; its selection is not used.
    pub engine: &'a Engine<'a>,
    /// What holds of all the boards that a general proof is to cover.
    pub guarantees: Guarantees,
    /// Some of those boards, on which a counter-example is quick to find.
    pub small_boards: &'a [Engine<'a>],
    /// Whether the user asks about the engine's board. A proof for it then stands, although
    /// another board refutes the rule.
    pub is_board_chosen: bool,
    /// The budget for each rule. Building a formula is charged to it too.
    pub conflicts: u64,
    /// Where to stop with a rule that has no last member, if induction fails.
    pub max_level: u32,
    pub grants_assumptions: bool,
    /// Whether the rule has been seen to fire in a state of this board that has a solution.
    pub is_known_to_fire: bool,
    pub watch: Option<Arc<dyn Watch>>,
    pub memory: Option<&'a Memory>,
}

/// What a proof covers.
#[derive(Clone, Debug)]
pub struct Scope {
    pub reach: Reach,
    /// Where the proof stops, if it does not cover all the indices that were asked about.
    pub shortfall: Option<Shortfall>,
    /// If it is for one board only: the level up to which it holds on every board all the same.
    pub general_to: Option<u32>,
    /// A board of the kind, other than the chosen one, on which the rule is refuted.
    pub fails_on: Option<Arc<Layout>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Shortfall {
    /// The highest level whose members are all covered.
    pub level: u32,
    pub obstacle: Obstacle,
}

/// Why the prover went no further.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    Limit(Limit),
    MaxLevel,
    /// The other members are above the highest level that runs.
    OutOfReach,
    /// A formula has more than [`MAX_CLAUSES`].
    Clauses,
    /// A member's chains can be made in more than [`MAX_CASES`] ways.
    Cases,
    /// The encoding is looser than the rule, and the reference evaluator rejected its model.
    Unconfirmed,
    /// What is known of its inductive predicates and lemmas does not prove it, and no small
    /// derivation refutes it.
    Invariant,
}

pub enum Verdict {
    /// With whether the rule was also seen to fire.
    Proved(Scope, bool),
    Refuted(Box<Counterexample>),
    /// It changes no state that has a solution.
    Vacuous(Scope),
    Unknown(Doubt),
}

/// Why a verdict is unknown.
#[derive(Clone, Copy, Debug)]
pub enum Doubt {
    Obstacle(Obstacle),
    /// The rule makes an assumption, and its witness is missing or does not work.
    Witness,
    /// A rule of a zt-whip's or zt-braid's theory is not proved in full.
    Step(RuleId),
    /// It is sound if this lemma is, but that is not proved in full.
    Lemma(RuleId),
}

impl Scope {
    fn whole(reach: Reach) -> Scope {
        Scope { reach, shortfall: None, general_to: None, fails_on: None }
    }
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

    /// Whether it settles the question for all the indices that were asked about.
    pub fn is_complete(&self) -> bool {
        match self {
            Verdict::Proved(scope, _) | Verdict::Vacuous(scope) => scope.shortfall.is_none(),
            Verdict::Refuted(_) => true,
            Verdict::Unknown(_) => false,
        }
    }
}

/// Whether a rule may be used on the engine's board. A uniqueness rule relies on exchanging numbers
/// to get a second solution, which may break the further constraints of a variant such as diagonal
/// Sudoku. So on any board but plain Sudoku, such a rule must first be proved. Clues hardly
/// ever allow the exchange everywhere, so with them that is not tried.
pub fn carries_over(engine: &Engine, rule: RuleId, watch: Option<&Arc<dyn Watch>>) -> bool {
    !engine.program[rule].body.assumes_unique
        || engine.board().layout.is_plain_sudoku()
        || !engine.has_clues()
            && matches!(
                Prover::for_board(engine, watch.cloned()).full_reach(rule, &[]),
                Ok(Some(_))
            )
}

impl<'a> Prover<'a> {
    /// One that asks about the engine's board alone, and gives up soon.
    pub fn for_board(engine: &'a Engine<'a>, watch: Option<Arc<dyn Watch>>) -> Prover<'a> {
        Prover {
            engine,
            guarantees: Guarantees::of_board(&engine.board().layout),
            small_boards: &[],
            is_board_chosen: true,
            conflicts: BOARD_BUDGET,
            max_level: 0,
            grants_assumptions: true,
            is_known_to_fire: false,
            watch,
            memory: None,
        }
    }

    /// Proves or refutes a rule. The intervals bound its first indices, as `..4` does in
    /// `whip[..4]`.
    pub fn prove(&self, id: RuleId, intervals: &[Interval]) -> Result<Verdict, Fault> {
        if let Some(zt) = self.engine.program[id].body.scheme {
            return self.prove_scheme(zt);
        }
        let subject = self.subject(id, intervals)?;
        Ok(match self.survey_of_errors(&subject, intervals) {
            Survey::Unknown(doubt) => Verdict::Unknown(doubt),
            Survey::Sometimes(example) => {
                Verdict::Refuted(example.expect("a mistake comes with its example"))
            }
            Survey::Never(scope) => match self.reach_of_lemmas(id)? {
                Ok(reach) => {
                    self.unless_vacuous(&subject, Scope { reach: scope.reach.and(reach), ..scope })
                }
                Err(lemma) => Verdict::Unknown(Doubt::Lemma(lemma)),
            },
        })
    }

    /// How far the lemmas that a rule names are proved; else the first that is not.
    fn reach_of_lemmas(&self, id: RuleId) -> Result<Result<Reach, RuleId>, Fault> {
        let mut reach = Reach::FULL;
        for &lemmas in &self.engine.program[id].body.lemmas {
            if let Lemmas::Named(lemma) = lemmas {
                let Some(own) = self.full_reach(lemma, &[])? else { return Ok(Err(lemma)) };
                reach = reach.and(own);
            }
        }
        Ok(Ok(reach))
    }

    /// The `invariant` lines that a rule's proof would use, but which do not follow by induction.
    pub fn dropped_invariants(&self, id: RuleId, intervals: &[Interval]) -> Vec<Span> {
        let (program, fuel) = (self.engine.program, self.fuel(self.conflicts));
        let states_any = |callee: Callee| match callee {
            Callee::Predicate(own) => {
                program[own].induction.as_ref().is_some_and(|own| !own.invariants.is_empty())
            }
            Callee::Chain(own) => {
                program[own].clauses.iter().any(|clause| !clause.invariants.is_empty())
            }
            Callee::Lemmas(_) => false,
        };
        if !program.reached(&program[id].body).into_iter().any(states_any) {
            return Vec::new();
        }
        let inquiry = self.inquiry(id, Goal::Errs, &fuel);
        let facts = Facts::new(inquiry.known(), &fuel);
        let inquiry = Inquiry { facts: Some(&facts), ..inquiry };
        let mut spans = invariants::dropped(program, &inquiry.invariants().unwrap_or_default());
        // Those of a predicate are worked out when a formula first calls it.
        let first = program.first_member(id, intervals, 0);
        for case in first.iter().filter_map(|member| question::unrolled(program, member)).flatten()
        {
            inquiry.on_every_board(&case);
        }
        spans.extend(facts.dropped(program));
        spans.sort_unstable();
        spans.dedup();
        spans
    }

    /// The verdict on a rule that is sound within the scope.
    fn unless_vacuous(&self, subject: &Subject, scope: Scope) -> Verdict {
        // Most rules fire in the first state that the solver tries.
        let fires_readily = |engine: &Engine, max_conflicts| {
            let fuel = self.fuel(SIDE_BUDGET);
            let inquiry = Inquiry { engine, ..self.inquiry(subject.rule, Goal::Fires, &fuel) };
            inquiry.quick_search(&subject.members[0], max_conflicts).is_some()
        };
        // A derivation or an instance of a lemma makes a far smaller formula on a small board.
        let mut small_first =
            self.small_boards.iter().filter(|_| self.engine.program[subject.rule].body.has_grounds);
        if self.is_known_to_fire
            || self.engine.is_propagation(subject.rule)
            || small_first.any(|small| fires_readily(small, FIRST_TRY))
            || fires_readily(self.engine, FIRST_TRY)
        {
            return Verdict::Proved(scope, true);
        }
        match (Prover { conflicts: SIDE_BUDGET, ..self.clone() }).survey(subject, Goal::Fires, &[])
        {
            Survey::Never(own) if own.covers(&scope) => Verdict::Vacuous(own),
            Survey::Sometimes(_) => Verdict::Proved(scope, true),
            _ => Verdict::Proved(
                scope,
                self.small_boards.iter().any(|small| fires_readily(small, QUICK_SEARCH)),
            ),
        }
    }

    /// A state in which the member fires, with as little eliminated as possible.
    pub fn state_for(&self, member: &Member) -> Option<State> {
        let fuel = self.fuel(self.conflicts);
        let inquiry =
            Inquiry { wants_example: true, ..self.inquiry(member.rule, Goal::Fires, &fuel) };
        Some(inquiry.quick_search(member, QUICK_SEARCH)?.example?.state)
    }

    /// Searches the whole board alone. The tests use it to check that what is proved for every size
    /// has no counter-example here.
    pub fn refutes_on_whole_board(&self, member: &Member) -> bool {
        let fuel = self.fuel(self.conflicts);
        self.inquiry(member.rule, Goal::Errs, &fuel).quick_search(member, u64::MAX).is_some()
    }

    fn fuel(&self, conflicts: u64) -> Fuel {
        Fuel::watched(conflicts.saturating_mul(circuit::CONFLICT), self.watch.clone())
    }

    fn inquiry<'i>(&'i self, id: RuleId, goal: Goal, fuel: &'i Fuel) -> Inquiry<'i> {
        Inquiry {
            engine: self.engine,
            guarantees: self.guarantees,
            rule: &self.engine.program[id],
            goal,
            omitted: &[],
            grants_assumption: self.grants_assumptions,
            wants_example: goal == Goal::Errs,
            max_conflicts: match goal {
                Goal::Errs => u64::MAX,
                Goal::Fires => VACUITY_EFFORT / u64::from(self.engine.board().size(Sort::Label)),
            },
            fuel,
            facts: None,
        }
    }

    /// Conjuncts of a rule that is proved in full, and of its chains' clauses, which can all be
    /// left out together while the proof reaches as far.
    pub fn unneeded(
        &self,
        id: RuleId,
        intervals: &[Interval],
        reach: Reach,
    ) -> Result<Vec<&'a Formula>, Fault> {
        let (program, subject) = (self.engine.program, self.subject(id, intervals)?);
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
        // The reference evaluator runs the whole rule, so it could confirm no counter-example to
        // a shortened one. Hence the small boards are of no use.
        let prover = Prover { small_boards: &[], ..self.clone() };
        let (mut omitted, mut unneeded) = (Vec::new(), Vec::new());
        for (index, conjunct) in conjuncts.iter().enumerate() {
            // One conjunct of the source may stand in two clauses, such as a step and an end made
            // from it. Its copies are left out together.
            let same = |other: &&&Formula| other.span == conjunct.span;
            let without =
                [omitted.clone(), conjuncts.iter().filter(same).copied().collect()].concat();
            if !conjuncts[..index].iter().any(|other| same(&other))
                && let Survey::Never(scope) = prover.survey(&subject, Goal::Errs, &without)
                && scope.shortfall.is_none()
                && (scope.reach.is_general || !reach.is_general)
            {
                omitted = without;
                unneeded.push(*conjunct);
            }
        }
        Ok(unneeded)
    }

    fn subject(&self, rule: RuleId, intervals: &[Interval]) -> Result<Subject, Fault> {
        let program = self.engine.program;
        let mut members = program.members_of(rule, intervals, MAX_LEVEL as u32)?;
        members.sort_by_key(|member| member.level);
        Ok(Subject {
            rule,
            members,
            is_endless: program.is_endless(rule, intervals),
            has_more: program.out_of_reach(rule, intervals).is_some(),
        })
    }

    /// A zt-whip or zt-braid supposes its target, and applies the rules of a theory until they meet
    /// a contradiction. If the target were true in a solution, sound rules would keep that solution
    /// and meet none. So it is sound if every rule of the theory keeps every solution. The same holds
    /// of an implication chain or net: in a solution one of its cases is true, with all its facts.
    fn prove_scheme(&self, zt: SchemeId) -> Result<Verdict, Fault> {
        let (program, mut reach) = (self.engine.program, Reach::FULL);
        let mut finder = NeedsFinder::new(program);
        for (id, intervals) in program.listed_rules(&program[zt].entries) {
            let needs = finder.of(id);
            if needs.lacking(&self.engine.board().layout).is_some() {
                // It does not run on this board, but may on another that has such slots or clues.
                reach.is_general &= !(needs.own_slots && self.guarantees.has_more_slots
                    || needs.clues && self.guarantees.has_clues);
                continue;
            }
            match self.full_reach(id, &intervals)? {
                Some(own) if !(own.uses_witness && program[id].body.keeps_one) => {
                    reach = reach.and(own)
                }
                _ => return Ok(Verdict::Unknown(Doubt::Step(id))),
            }
        }
        // Its shortest form, a target that empties a slot, needs no step and so always can fire.
        Ok(Verdict::Proved(Scope::whole(reach), true))
    }

    /// If the rule is sound with all its members that can run: how far that is shown.
    pub fn full_reach(&self, id: RuleId, intervals: &[Interval]) -> Result<Option<Reach>, Fault> {
        if let Some(zt) = self.engine.program[id].body.scheme {
            let Verdict::Proved(scope, _) = self.prove_scheme(zt)? else { return Ok(None) };
            return Ok(Some(scope.reach));
        }
        let subject = Subject { has_more: false, ..self.subject(id, intervals)? };
        Ok(match self.survey_of_errors(&subject, intervals) {
            Survey::Never(Scope { reach, shortfall: None, .. }) => {
                self.reach_of_lemmas(id)?.ok().map(|own| own.and(reach))
            }
            _ => None,
        })
    }
}
