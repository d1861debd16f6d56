//! Settles one case: on a board of any size, which can only prove, or on the whole board.

use super::Obstacle;
use super::circuit::SatResult;
use super::counterexample::{Counterexample, Draft, REPLAY_FUEL};
use super::domain::{AnySize, WholeBoard};
use super::encode::{Context, Effort, Encoder, Val};
use super::invariants::Invariants;
use super::question::{self, Case, Goal};
use sudolog_engine::Engine;
use sudolog_language::kinds::Guarantees;
use sudolog_language::logic::{Formula, Fuel, Member, Rule};

/// For one case on a board of any size, so that the whole board still gets its turn.
const MAX_CONFLICTS_ANY_SIZE: u64 = 60_000;
/// How many models may turn out to have several solutions.
const MAX_DRAFTS: usize = 200;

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

/// A proof that a case cannot occur on a board of any size.
pub struct Proof {
    /// If not, the same proof holds for every value of the rule's indices.
    pub reads_index: bool,
}

/// An instance that meets the goal.
pub struct Hit {
    /// Set if the inquiry wants one.
    pub example: Option<Box<Counterexample>>,
}

impl Inquiry<'_> {
    pub(super) fn context<'c>(&'c self, invariants: &'c Invariants) -> Context<'c> {
        Context { program: self.engine.program, omitted: self.omitted, invariants }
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
            match (Inquiry { max_conflicts, ..*self }).on_whole_board(member, case) {
                Finding::Sometimes(example) => Some(Hit { example }),
                _ => None,
            }
        })
    }

    /// Tries to prove that the case cannot occur, with ever more instances of its quantifiers.
    /// `by_witness` adds that the rule's witness fails.
    pub(super) fn on_any_size(
        &self,
        case: &Case,
        invariants: &Invariants,
        by_witness: bool,
    ) -> Option<Proof> {
        for effort in [Effort::TrueLabels, Effort::Variables, Effort::Named, Effort::Deeper] {
            let mut encoder =
                Encoder::new(self.context(invariants), AnySize::new(self.known(), self.fuel));
            let posed = case.pose(self.goal, &mut encoder);
            if by_witness && let Some(posed) = posed {
                let fails = encoder.witness_may_fail(&self.rule.body, &posed)?;
                encoder.require(fails);
            }
            encoder.finish(effort);
            let answer = encoder.domain.circuit.solve(&[], MAX_CONFLICTS_ANY_SIZE);
            match answer {
                SatResult::Unsatisfiable => {
                    return Some(Proof { reads_index: encoder.reads_index });
                }
                SatResult::Satisfiable => {}
                SatResult::Unknown => break,
            }
        }
        None
    }

    /// Decides a case on the engine's board.
    ///
    /// If the rule assumes that there is one solution, a model refutes it only if it can be made
    /// into a puzzle with one solution. Where that fails, the solver is asked for a model whose
    /// solution differs in the part that stayed ambiguous, up to [`MAX_DRAFTS`] times.
    pub fn on_whole_board(&self, member: &Member, case: &Case) -> Finding {
        let (engine, invariants, body) = (self.engine, Invariants::new(), &*self.rule.body);
        let board = WholeBoard::new(engine.board(), engine.mirrored(self.rule.mirror), self.fuel);
        let mut encoder = Encoder::new(self.context(&invariants), board);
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
                (SatResult::Satisfiable, _) if !self.wants_example => {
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
            let mut draft = Draft::from_model(engine, member, self.goal, &encoder, posed, &fuel);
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
