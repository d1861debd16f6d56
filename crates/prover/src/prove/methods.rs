//! Settles one case: on a board of any size (`attempts`), which can only prove, or on the whole board.

use super::Obstacle;
use super::circuit::SatResult;
use super::counterexample::{Counterexample, Draft, REPLAY_FUEL};
use super::domain::WholeBoard;
use super::encode::{Context, Counting, Encoder, Recipe, Val};
use super::facts::Facts;
use super::invariants::Invariants;
use super::question::{self, Case, Goal};
use sudolog_engine::Engine;
use sudolog_language::kinds::Guarantees;
use sudolog_language::logic::{Callee, Formula, Fuel, Lemmas, Member, NeedsFinder, Rule, RuleId};

/// How many models may turn out to have several solutions.
const MAX_DRAFTS: usize = 200;
/// The depths of derivation with which an example is looked for, in turn.
const DEPTHS: [u32; 3] = [2, 4, 7];
/// How many lemmas, or members of one, are tried for an example.
const MAX_LEMMAS_TRIED: usize = 3;

/// The question whether a rule ever meets a goal, and the means to answer it.
#[derive(Clone, Copy)]
pub struct Inquiry<'a> {
    pub engine: &'a Engine<'a>,
    pub guarantees: Guarantees,
    pub rule: &'a Rule,
    pub goal: Goal,
    /// Conjuncts to read as true.
    pub omitted: &'a [&'a Formula],
    /// Whether the rule's `@assumes` or `@keeps` counts.
    pub grants_assumption: bool,
    pub wants_example: bool,
    /// How many conflicts one case may take on the whole board.
    pub max_conflicts: u64,
    pub fuel: &'a Fuel,
    pub facts: Option<&'a Facts<'a>>,
}

/// How far a proof reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reach {
    /// Whether it is for every board of the kind, or just this one.
    pub is_general: bool,
    pub uses_witness: bool,
}

impl Reach {
    pub const FULL: Reach = Reach { is_general: true, uses_witness: false };

    pub fn and(self, other: Reach) -> Reach {
        Reach {
            is_general: self.is_general && other.is_general,
            uses_witness: self.uses_witness || other.uses_witness,
        }
    }
}

/// Whether some instance in a case meets the goal.
pub enum Finding {
    Never(Reach),
    /// With an example, if one is wanted.
    Sometimes(Option<Box<Counterexample>>),
    /// It errs in a state that has other solutions, and no witness shows that it always does.
    NeedsWitness,
    Unknown(Obstacle),
}

/// An instance that meets the goal.
pub struct Hit {
    /// Set if the inquiry wants one.
    pub example: Option<Box<Counterexample>>,
}

impl Inquiry<'_> {
    pub(super) fn context<'c>(&'c self, invariants: &'c Invariants) -> Context<'c> {
        let (program, omitted, facts) = (self.engine.program, self.omitted, self.facts);
        Context {
            program,
            omitted,
            invariants,
            facts,
            unfoldings: 0,
            skims: false,
            counting: Counting::ByQuantifiers(0),
            recipe: None,
        }
    }

    /// What may be assumed of every board, as the rule's mirror shows it.
    pub(super) fn known(&self) -> Guarantees {
        if self.rule.mirror.blocks { self.guarantees } else { self.guarantees.without_blocks() }
    }

    pub(super) fn assumes(&self) -> bool {
        self.goal == Goal::Errs
            && self.grants_assumption
            && (self.rule.body.assumes_unique || self.rule.body.keeps_one)
    }

    /// How far a proof reaches, if one shows that the case cannot be on any board of the kind.
    pub fn on_every_board(&self, case: &Case) -> Option<Reach> {
        let holds = |by_witness| self.on_any_size(case, &Invariants::new(), by_witness).is_some();
        if holds(false) {
            Some(Reach::FULL)
        } else if self.assumes() && holds(true) {
            Some(Reach { uses_witness: true, ..Reach::FULL })
        } else {
            None
        }
    }

    /// Searches the whole board for an instance of the member that meets the goal, and gives up on
    /// each case after so many conflicts. `None` therefore proves nothing.
    pub fn quick_search(&self, member: &Member, max_conflicts: u64) -> Option<Hit> {
        let _topic = super::recorder::Topic::aside(self.fuel);
        let cases = question::unrolled(self.engine.program, member)?;
        cases.iter().take_while(|_| !self.fuel.is_out()).find_map(|case| {
            match (Inquiry { max_conflicts, ..*self }).example(member, case) {
                Finding::Sometimes(example) => Some(Hit { example }),
                _ => None,
            }
        })
    }

    /// Decides a case on the engine's board.
    pub fn on_whole_board(&self, member: &Member, case: &Case) -> Finding {
        let invariants = Invariants::new();
        let context = Context { unfoldings: 1, ..self.context(&invariants) };
        match self.search_board(context, member, case) {
            Finding::Unknown(Obstacle::Invariant) => match self.example(member, case) {
                found @ Finding::Sometimes(_) => found,
                _ => {
                    Finding::Unknown(self.fuel.stop().map_or(Obstacle::Invariant, Obstacle::Limit))
                }
            },
            finding => finding,
        }
    }

    /// Searches the engine's board. Only [`Finding::Sometimes`] means anything.
    fn example(&self, member: &Member, case: &Case) -> Finding {
        let (program, body, invariants) = (self.engine.program, &self.rule.body, Invariants::new());
        if !body.has_grounds {
            return self.search_board(self.context(&invariants), member, case);
        }
        let is_inductive = |callee: &Callee| matches!(callee, Callee::Predicate(id) if program[*id].induction.is_some());
        let is_deep = program.reached(body).iter().any(is_inductive) || !body.lemmas.is_empty();
        let theories =
            if body.lemmas.contains(&Lemmas::Listed) { self.simplest_lemmas() } else { Vec::new() };
        let members =
            body.lemmas.iter().map(|&lemmas| program.lemma_members(lemmas, &theories).len());
        for unfoldings in DEPTHS.into_iter().take(if is_deep { DEPTHS.len() } else { 1 }) {
            for choice in 0..members.clone().max().unwrap_or(1).min(MAX_LEMMAS_TRIED) {
                let theory =
                    theories.get(choice..=choice).unwrap_or(&theories[..theories.len().min(1)]);
                let recipe = Some(Recipe { member: choice, theory });
                let finding = self.search_board(
                    Context { unfoldings, recipe, ..self.context(&invariants) },
                    member,
                    case,
                );
                if matches!(finding, Finding::Sometimes(_)) || self.fuel.is_out() {
                    return finding;
                }
            }
        }
        Finding::Unknown(Obstacle::Invariant)
    }

    /// Lemmas that can stand for `Lemma` in an example: those that assume nothing, fewest variables first.
    fn simplest_lemmas(&self) -> Vec<Member> {
        let (program, mut finder) = (self.engine.program, NeedsFinder::new(self.engine.program));
        let mut lemmas: Vec<RuleId> = (0..program.rules.len()).map(RuleId).collect();
        lemmas.retain(|&id| {
            let body = &program[id].body;
            body.is_lemma()
                && !body.assumes_unique
                && finder.of(id).lacking(&self.engine.board().layout).is_none()
        });
        lemmas.sort_by_key(|&id| (program[id].body.pattern.binders.len(), program[id].span));
        lemmas.into_iter().filter_map(|id| program.first_member(id, &[], 0)).collect()
    }

    /// Encodes a case on the engine's board, and solves it.
    ///
    /// If the rule assumes that there is one solution, a model refutes it only if it can be made
    /// into a puzzle with one solution. Where that fails, the solver is asked for a model whose
    /// solution differs in the part that stayed ambiguous, up to [`MAX_DRAFTS`] times.
    fn search_board(&self, context: Context, member: &Member, case: &Case) -> Finding {
        let (engine, body) = (self.engine, &*self.rule.body);
        let board = WholeBoard::new(engine.board(), engine.mirrored(self.rule.mirror), self.fuel);
        let mut encoder = Encoder::new(context, board);
        let posed = case.pose(self.goal, &mut encoder);

        let assumes = self.assumes();
        if assumes && let Some(posed) = &posed {
            let fails = encoder.witness_fails(body, posed);
            encoder.require(fails);
        }
        let chosen = encoder.chosen.iter().flat_map(Val::members).map(|member| member.symbol);
        encoder.domain.break_symmetry(&chosen.collect::<Vec<_>>());
        for drafts in 0..MAX_DRAFTS {
            let answer = encoder.domain.circuit.solve(&[], self.max_conflicts);
            let posed = match (answer, &posed) {
                // The model may have facts or instances that meet their invariants, but are not real.
                (SatResult::Satisfiable, _) if body.has_grounds && context.recipe.is_none() => {
                    return Finding::Unknown(Obstacle::Invariant);
                }
                (SatResult::Satisfiable, _) if !self.wants_example && !body.prints_from_state => {
                    return Finding::Sometimes(None);
                }
                (SatResult::Satisfiable, Some(posed)) => posed,
                (SatResult::Unsatisfiable, _) if drafts > 0 => break,
                (SatResult::Unsatisfiable, _) => {
                    return Finding::Never(Reach {
                        is_general: false,
                        uses_witness: assumes && body.witness.is_some(),
                    });
                }
                _ => return Finding::Unknown(encoder.domain.circuit.obstacle()),
            };
            let fuel = self.fuel.sibling(REPLAY_FUEL);
            let with_lemmas =
                context.recipe.map(|recipe| engine.with_members(recipe.theory.to_vec()));
            let mut draft = Draft::from_model(
                with_lemmas.as_ref().unwrap_or(engine),
                member,
                self.goal,
                &encoder,
                posed,
                &fuel,
            );
            if !self.wants_example {
                return if draft.errs() {
                    Finding::Sometimes(None)
                } else {
                    Finding::Unknown(Obstacle::Unconfirmed)
                };
            }
            let ambiguous = if assumes && draft.errs() { draft.pin_solution() } else { Vec::new() };
            if ambiguous.is_empty() {
                return match draft.simplified(assumes) {
                    Some(example) => Finding::Sometimes(Some(Box::new(example))),
                    None => {
                        Finding::Unknown(fuel.stop().map_or(Obstacle::Unconfirmed, Obstacle::Limit))
                    }
                };
            }
            let domain = &mut encoder.domain;
            domain
                .circuit
                .require(ambiguous.into_iter().map(|label| !domain.solution[label as usize]));
        }
        Finding::NeedsWitness
    }
}
