//! Goes through a rule's members, by level, to learn whether any of them meets a goal.
//!
//! Induction comes first, since it settles every length at once. Where it fails, each member is
//! split into cases. A case that cannot be proved for every board is tried on the whole board,
//! which can take all the budget. So before that, small boards are searched for a counter-example.

use super::facts::Facts;
use super::induction::Covered;
use super::methods::{Finding, Inquiry, Reach};
use super::question::{self, Goal};
use super::recorder::Topic;
use super::{Counterexample, Doubt, Obstacle, Prover, QUICK_SEARCH, SIDE_BUDGET, Scope, Shortfall};
use std::cell::OnceCell;
use sudolog_language::logic::{Formula, Member, RuleId};

/// A rule, with the indices that were asked about.
pub struct Subject {
    pub rule: RuleId,
    /// By level.
    pub members: Vec<Member>,
    /// Whether an index has no upper bound.
    pub is_endless: bool,
    /// Whether there are other members, whose levels are too high to run.
    pub has_more: bool,
}

/// Whether any member of a rule meets the goal.
pub enum Survey {
    Never(Scope),
    /// With an example, if the goal is a mistake.
    Sometimes(Option<Box<Counterexample>>),
    Unknown(Doubt),
}

impl Scope {
    /// Whether it has all the members that another has.
    pub(super) fn covers(&self, other: &Scope) -> bool {
        match (self.shortfall, other.shortfall) {
            (None, _) => true,
            (Some(_), None) => false,
            (Some(own), Some(other)) => own.level >= other.level,
        }
    }
}

impl Prover<'_> {
    pub(super) fn survey(&self, subject: &Subject, goal: Goal, omitted: &[&Formula]) -> Survey {
        let fuel = self.fuel(self.conflicts);
        let inquiry = self.inquiry(subject.rule, goal, &fuel);
        let facts = Facts::new(inquiry.known(), &fuel);
        let inquiry = Inquiry { omitted, facts: Some(&facts), ..inquiry };
        let _topic = (goal == Goal::Fires).then(|| Topic::aside(&fuel));
        let on_small_board = OnceCell::new();
        let mut is_refuted = |unproved: &[Member]| {
            let example =
                on_small_board.get_or_init(|| self.on_small_boards(inquiry, subject, unproved));
            example.is_some() && !self.is_board_chosen
        };
        let survey = self.on_own_board(inquiry, subject, &mut is_refuted);
        match (survey, on_small_board.into_inner().flatten()) {
            (Survey::Never(scope), Some(example))
                if self.is_board_chosen && scope.shortfall.is_none() =>
            {
                Survey::Never(Scope { fails_on: Some(example.layout), ..scope })
            }
            (survey @ Survey::Sometimes(_), _) | (survey, None) => survey,
            (_, Some(example)) => {
                // Users know their own board best, so show the mistake there if that is easy.
                let fuel = &self.fuel(SIDE_BUDGET);
                let own = Inquiry { fuel, ..inquiry }
                    .quick_search(&example.member, QUICK_SEARCH)
                    .and_then(|hit| hit.example);
                Survey::Sometimes(Some(own.unwrap_or(example)))
            }
        }
    }

    /// Goes through the members on every board, or else on the engine's own. Before it tries the
    /// whole board, it calls `is_refuted` with the members that are still unproved. If that says
    /// yes, it stops without an answer.
    fn on_own_board(
        &self,
        inquiry: Inquiry,
        subject: &Subject,
        is_refuted: &mut dyn FnMut(&[Member]) -> bool,
    ) -> Survey {
        let (members, mut invariants) = (&subject.members, inquiry.invariants());
        let (mut scope, mut proved_to) = (Scope::whole(Reach::FULL), None);
        let stop = |scope, proved_to: Option<u32>, obstacle| match proved_to {
            Some(level) => {
                Survey::Never(Scope { shortfall: Some(Shortfall { level, obstacle }), ..scope })
            }
            None => Survey::Unknown(Doubt::Obstacle(obstacle)),
        };
        for (position, member) in members.iter().enumerate() {
            if position > 0 && members[position - 1].level < member.level {
                proved_to = Some(members[position - 1].level);
            }
            if let Some(known) = &invariants {
                let _topic = inquiry.claim_by_induction();
                match inquiry.by_induction(member, members, known) {
                    Covered::AllMembers => return Survey::Never(scope),
                    Covered::ThisMember => continue,
                    Covered::Nothing => invariants = None,
                }
            }
            if proved_to.is_some() && self.is_too_high(subject, member) {
                return stop(scope, proved_to, Obstacle::MaxLevel);
            }
            let Some(cases) = question::unrolled(self.engine.program, member) else {
                return stop(scope, proved_to, Obstacle::Cases);
            };
            for case in &cases {
                let _topic = inquiry.claim_on_every_board(member);
                let finding = match inquiry.on_every_board(case) {
                    Some(own) => Finding::Never(own),
                    None if is_refuted(&members[position..]) => {
                        return Survey::Unknown(Doubt::Obstacle(Obstacle::Unconfirmed));
                    }
                    None => {
                        let _topic = inquiry.claim_on_whole_board(member);
                        inquiry.on_whole_board(member, case)
                    }
                };
                match finding {
                    Finding::Never(own) => {
                        if scope.reach.is_general && !own.is_general {
                            scope.general_to = proved_to;
                        }
                        scope.reach = scope.reach.and(own);
                    }
                    Finding::Sometimes(example) => return Survey::Sometimes(example),
                    Finding::NeedsWitness => return Survey::Unknown(Doubt::Witness),
                    Finding::Unknown(obstacle) => return stop(scope, proved_to, obstacle),
                }
            }
        }
        if subject.has_more || members.is_empty() {
            return stop(scope, members.last().map(|last| last.level), Obstacle::OutOfReach);
        }
        Survey::Never(scope)
    }

    fn is_too_high(&self, subject: &Subject, member: &Member) -> bool {
        subject.is_endless && member.level > self.max_level.max(subject.members[0].level)
    }

    /// A counter-example to the simplest of these members that a small board refutes.
    fn on_small_boards(
        &self,
        inquiry: Inquiry,
        subject: &Subject,
        members: &[Member],
    ) -> Option<Box<Counterexample>> {
        if inquiry.goal != Goal::Errs {
            return None;
        }
        let fuels: Vec<_> = self.small_boards.iter().map(|_| self.fuel(SIDE_BUDGET)).collect();
        members.iter().take_while(|member| !self.is_too_high(subject, member)).find_map(|member| {
            let mut boards = self.small_boards.iter().zip(&fuels);
            boards.find_map(|(engine, fuel)| {
                Inquiry { engine, fuel, ..inquiry }.quick_search(member, QUICK_SEARCH)?.example
            })
        })
    }
}
