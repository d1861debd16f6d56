//! The three ways to settle a question about a rule, from the one that shows most.

use super::Obstacle;
use super::circuit::Answer;
use super::counterexample::{Counterexample, Draft, REPLAY_FUEL};
use super::domain::{AnySize, WholeBoard};
use super::encode::{Context, Effort, Encoder, Val};
use super::invariants::{Invariants, infer};
use super::question::{self, Case, Goal};
use sudolog_engine::Engine;
use sudolog_language::kinds::Guarantees;
use sudolog_language::logic::{Formula, Fuel, Member, Rule};

/// For one case on a board of any size, so that the whole board still gets its turn.
const MAX_CONFLICTS_ANY_SIZE: u64 = 60_000;
/// How many models may turn out to have several solutions.
const MAX_DRAFTS: usize = 200;

#[derive(Clone, Copy)]
pub struct Inquiry<'a> {
    pub engine: &'a Engine<'a>,
    pub guarantees: Guarantees,
    pub rule: &'a Rule,
    pub goal: Goal,
    pub omitted: &'a [&'a Formula],
    /// Whether the rule's `@assumes` or `@keeps` counts.
    pub grants_assumption: bool,
    pub wants_example: bool,
    /// How many conflicts one case may take on the whole board.
    pub patience: u64,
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

pub enum Finding {
    Never(Reach),
    /// With an example, if one is wanted.
    Sometimes(Option<Box<Counterexample>>),
    /// It errs in a state that has other solutions, and no witness shows that it always does.
    NeedsWitness,
    Unknown(Obstacle),
}

impl Inquiry<'_> {
    fn context<'c>(&'c self, invariants: &'c Invariants) -> Context<'c> {
        Context { program: self.engine.program, omitted: self.omitted, invariants }
    }

    fn known(&self) -> Guarantees {
        if self.rule.mirror.blocks { self.guarantees } else { self.guarantees.without_blocks() }
    }

    fn assumes(&self) -> bool {
        self.goal == Goal::Errs
            && self.grants_assumption
            && (self.rule.body.assumes_unique || self.rule.body.keeps_one)
    }

    /// Those of every chain that the rule calls, if it calls any.
    pub fn invariants(&self) -> Option<Invariants> {
        let mut invariants = Invariants::new();
        for call in self.rule.body.chain_calls() {
            if !invariants.contains_key(&call.chain) {
                let found = infer(self.context(&invariants), call.chain, self.known(), self.fuel)?;
                invariants.insert(call.chain, found);
            }
        }
        Some(invariants).filter(|invariants| !invariants.is_empty())
    }

    /// If induction shows that the member never meets the goal: whether that goes for all members.
    pub fn by_induction(
        &self,
        member: &Member,
        members: &[Member],
        invariants: &Invariants,
    ) -> Option<bool> {
        let cases = question::inductive(self.engine.program, member, members)?;
        cases.iter().try_fold(true, |for_all, case| {
            Some(!self.on_any_size(case, invariants, false)? && for_all)
        })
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

    /// The first case of a member that meets the goal on the whole board, if a look of so many
    /// conflicts at each finds one.
    pub fn look(&self, member: &Member, patience: u64) -> Option<Option<Box<Counterexample>>> {
        let cases = question::unrolled(self.engine.program, member)?;
        cases.iter().take_while(|_| !self.fuel.is_out()).find_map(|case| {
            match (Inquiry { patience, ..*self }).on_whole_board(member, case) {
                Finding::Sometimes(example) => Some(example),
                _ => None,
            }
        })
    }

    /// If the case cannot be on a board of any size: whether the proof read the rule's indices.
    fn on_any_size(&self, case: &Case, invariants: &Invariants, by_witness: bool) -> Option<bool> {
        for effort in [Effort::TrueLabels, Effort::Variables, Effort::Named, Effort::Deeper] {
            let mut encoder =
                Encoder::new(self.context(invariants), AnySize::new(self.known(), self.fuel));
            if let Some(posed) = case.pose(self.goal, &mut encoder).filter(|_| by_witness) {
                let fails = encoder.witness_may_fail(&self.rule.body, &posed)?;
                encoder.require(fails);
            }
            encoder.finish(effort);
            let answer = encoder.domain.circuit.solve(&[], MAX_CONFLICTS_ANY_SIZE);
            match answer {
                Answer::Unsatisfiable => return Some(encoder.reads_index),
                Answer::Satisfiable => {}
                Answer::Unknown => break,
            }
        }
        None
    }

    pub fn on_whole_board(&self, member: &Member, case: &Case) -> Finding {
        let (engine, invariants, body) = (self.engine, Invariants::new(), &*self.rule.body);
        let board = WholeBoard::new(engine.board(), engine.mirrored(self.rule.mirror), self.fuel);
        let mut encoder = Encoder::new(self.context(&invariants), board);
        let posed = case.pose(self.goal, &mut encoder);

        let assumes = self.assumes();
        if let Some(posed) = posed.as_ref().filter(|_| assumes) {
            let fails = encoder.witness_fails(body, posed);
            encoder.require(fails);
        }
        let chosen = encoder.chosen.iter().flat_map(Val::members).map(|member| member.symbol);
        encoder.domain.break_symmetry(&chosen.collect::<Vec<_>>());
        for drafts in 0..MAX_DRAFTS {
            let answer = encoder.domain.circuit.solve(&[], self.patience);
            let posed = match (answer, &posed) {
                (Answer::Satisfiable, _) if !self.wants_example => {
                    return Finding::Sometimes(None);
                }
                (Answer::Satisfiable, Some(posed)) => posed,
                (Answer::Unsatisfiable, _) if drafts > 0 => break,
                (Answer::Unsatisfiable, _) => {
                    return Finding::Never(Reach {
                        is_general: false,
                        uses_witness: assumes && body.witness.is_some(),
                    });
                }
                _ => return Finding::Unknown(encoder.domain.circuit.obstacle()),
            };
            let fuel = self.fuel.sibling(REPLAY_FUEL);
            let mut draft = Draft::from_model(engine, member, self.goal, &encoder, posed, &fuel);
            let loose = if assumes && draft.errs() { draft.pin_solution() } else { Vec::new() };
            if loose.is_empty() {
                return match draft.simplified(assumes) {
                    Some(example) => Finding::Sometimes(Some(Box::new(example))),
                    None => {
                        Finding::Unknown(fuel.stop().map_or(Obstacle::Unconfirmed, Obstacle::Limit))
                    }
                };
            }
            let domain = &mut encoder.domain;
            domain.circuit.require(loose.into_iter().map(|label| !domain.solution[label as usize]));
        }
        Finding::NeedsWitness
    }
}
