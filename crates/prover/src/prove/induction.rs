//! Proves a rule for chains of every length at once.
//!
//! Writing a chain out step by step proves one length, and there is no last length. But the reason
//! why a chain works does not depend on its length: each step keeps some fact true, and the end
//! draws its conclusion from that fact. So the proof has two parts.
//!
//! 1. Find facts that hold of every step, by induction on the steps (`invariants`).
//! 2. Forget all else about the steps, and prove the rule from those facts and the end (here).
//!
//! # Vocabulary
//!
//! - An *invariant* is a fact that holds of every step of every chain of one type.
//! - A *gap* stands for one or more steps, of which only their invariants are known. Whenever a
//!   formula needs "some earlier step", the gap supplies a new unknown step that obeys the
//!   invariants (`encode/trails`). Since a gap may be of any length, so may a chain that has one.
//!
//! # Example
//!
//! The whip, without the conjuncts that the proof does not need:
//!
//! ```text
//! chain whip(z: Label) {
//!     predicate ruled-out(x: Label) {
//!         not candidate(x) or linked(x, z) or exists s in earlier { linked(x, s.r) }
//!     }
//!     step (v: Slot, r: Label) { forall x in v { x = r or ruled-out(x) } }
//!     end (v: Slot) { forall x in v { ruled-out(x) } }
//! }
//! rule whip[k in 1..](z: Label) { whip[k](z) => not candidate(z) }
//! ```
//!
//! Part 1 finds the invariant "if `z` is true, then this step's `r` is true". Part 2 asks the
//! solver for a whip that errs, which means that `z` is true in the solution. Two skeletons cover
//! all lengths: `end`, and `gap, end`.
//!
//! Take the second. The end's slot `v` has a true label `x`, and the clause says that `x` is ruled
//! out. It is a candidate, being true. It is not linked to `z`, since both are true. So it is
//! linked to `s.r` for some step `s` of the gap. By the invariant `s.r` is true as well, and two
//! true labels cannot be linked. There is no such whip. The skeleton `end` is the same, without the
//! third possibility.
//!
//! The index `k` was used only as the chain's length, so this one proof covers every member.

use super::encode::{Skeleton, indexed_clauses};
use super::invariants::{Invariants, infer};
use super::methods::Inquiry;
use super::question::{self, Case};
use sudolog_language::logic::{Callee, Chain, Member, Program};

/// What induction shows never to meet the goal.
pub enum Covered {
    Nothing,
    /// The rule reads its indices for more than the length of a chain, so others need a proof too.
    ThisMember,
    AllMembers,
}

impl Inquiry<'_> {
    /// The invariants of every chain that the rule calls. `None` if it calls none, or if the budget
    /// runs out.
    pub fn invariants(&self) -> Option<Invariants> {
        let mut invariants = Invariants::new();
        for callee in self.engine.program.reached(&self.rule.body) {
            if let Callee::Chain(chain) = callee {
                let found = infer(self.context(&invariants), chain, self.known(), self.fuel)?;
                invariants.insert(chain, found);
            }
        }
        if invariants.is_empty() { None } else { Some(invariants) }
    }

    /// Tries to prove one of the `members` from the invariants, whatever the length of its chains.
    pub fn by_induction(
        &self,
        member: &Member,
        members: &[Member],
        invariants: &Invariants,
    ) -> Covered {
        let Some(cases) = cases(self.engine.program, member, members) else {
            return Covered::Nothing;
        };
        let mut covered = Covered::AllMembers;
        for case in &cases {
            match self.on_any_size(case, invariants, false) {
                None => return Covered::Nothing,
                Some(proof) if proof.reads_index => covered = Covered::ThisMember,
                Some(_) => {}
            }
        }
        covered
    }
}

/// Cases that cover the chains of this member at all the lengths that `members` have: each end
/// after a gap, and each end alone if some member is that short. A partial chain has no end.
fn cases<'a>(
    program: &'a Program,
    member: &'a Member,
    members: &[Member],
) -> Option<Vec<Case<'a>>> {
    question::cases(program, member, |call| {
        let has_length = |cost| {
            members
                .iter()
                .any(|member| call.lengths(question::length(call, member)).contains(&cost))
        };
        skeletons(&program[call.chain], call.partial, has_length)
    })
}

pub fn skeletons(chain: &Chain, partial: bool, has_length: impl Fn(i64) -> bool) -> Vec<Skeleton> {
    let ends = indexed_clauses(chain).into_iter().filter(|clause| clause.is_end);
    let endings = if partial { vec![Vec::new()] } else { ends.map(|end| vec![end]).collect() };
    let mut skeletons = Vec::new();
    for steps in endings {
        if has_length(steps.first().map_or(0, |end| end.cost)) {
            skeletons.push(Skeleton { has_gap: false, steps: steps.clone() });
        }
        if chain.clauses.iter().any(|clause| !clause.is_end) {
            skeletons.push(Skeleton { has_gap: true, steps });
        }
    }
    skeletons
}
