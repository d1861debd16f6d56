//! Tries to prove one case on a board of any size, by ever larger formulas.
//!
//! Each attempt has more instances of the quantifiers than the one before. If the case compares
//! sizes of sets, the pigeonhole arguments that may apply are first put to the test one by one.

use super::circuit::SatResult;
use super::claims;
use super::domain::AnySize;
use super::encode::{Context, Counting, Effort, Encoder};
use super::invariants::Invariants;
use super::methods::Inquiry;
use super::question::Case;
use sudolog_language::board::Sort;

/// For one attempt, so that the whole board still gets its turn.
const MAX_CONFLICTS: u64 = 60_000;
/// An unsound rule with counts keeps the solver busy, and is best left to a small board.
const MAX_CONFLICTS_WITH_COUNTS: u64 = 5_000;

/// A proof that a case cannot occur on a board of any size.
pub struct Proof {
    /// If not, the same proof holds for every value of the rule's indices.
    pub reads_index: bool,
}

struct Attempts<'a> {
    inquiry: &'a Inquiry<'a>,
    case: &'a Case<'a>,
    /// Adds that the rule's witness fails.
    by_witness: bool,
    reads_index: bool,
    has_skimmed: bool,
    /// How many pigeonhole arguments the last formula offered.
    arguments: usize,
    /// Whether the case itself compares sizes, and whether its arguments have been tried.
    compares_sizes: bool,
    has_counted: bool,
}

impl Inquiry<'_> {
    pub(super) fn on_any_size(
        &self,
        case: &Case,
        invariants: &Invariants,
        by_witness: bool,
    ) -> Option<Proof> {
        let mut attempts = Attempts {
            inquiry: self,
            case,
            by_witness,
            reads_index: false,
            has_skimmed: false,
            arguments: 0,
            compares_sizes: false,
            has_counted: false,
        };
        let context = self.context(invariants);
        let is_proved = attempts.prove(Context { skims: true, ..context })
            || attempts.has_skimmed && attempts.prove(context);
        is_proved.then_some(Proof { reads_index: attempts.reads_index })
    }
}

impl<'a> Attempts<'a> {
    fn prove(&mut self, context: Context<'a>) -> bool {
        // A bit for each argument that has been shown to have no heavy label.
        let mut light = 0;
        self.has_counted = false;
        for effort in [Effort::TrueLabels, Effort::Variables, Effort::Named, Effort::Deeper] {
            let (counting, unfoldings) =
                (Counting::ByQuantifiers(light), (effort >= Effort::Named).into());
            let direct = Context { counting, unfoldings, ..context };
            let mut answer = self.solve(direct, effort);
            if answer == SatResult::Unsatisfiable {
                return true;
            }
            let arguments = if effort == Effort::TrueLabels { self.arguments } else { 0 };
            for argument in 0..arguments {
                let mut is_impossible = |counting| {
                    self.solve(Context { counting, ..context }, effort) == SatResult::Unsatisfiable
                };
                if is_impossible(Counting::Heavy(argument)) {
                    light |= 1 << argument;
                    if is_impossible(Counting::Light(light)) {
                        return true;
                    }
                }
            }
            self.has_counted = true;
            // Counting was only a hope, so the plain way still gets all its conflicts.
            if answer == SatResult::Unknown && arguments > 0 && !self.compares_sizes {
                answer = self.solve(direct, effort);
            }
            match answer {
                SatResult::Unsatisfiable => return true,
                SatResult::Unknown => break,
                _ => {}
            }
        }
        false
    }

    fn solve(&mut self, context: Context<'a>, effort: Effort) -> SatResult {
        let Inquiry { rule, goal, fuel, .. } = *self.inquiry;
        let is_heavy = matches!(context.counting, Counting::Heavy(_));
        let _topic = is_heavy.then(|| claims::no_heavy_label(fuel));
        let mut encoder = Encoder::new(context, AnySize::new(self.inquiry.known(), fuel));
        if !rule.body.prints_from_state {
            let signature = &context.program.signature;
            encoder
                .domain
                .clue_sorts
                .extend(signature.sorts().filter(|&own| signature.fits(own, Sort::Clue)));
        }
        let posed = self.case.pose(goal, &mut encoder);
        if self.by_witness
            && let Some(posed) = posed
        {
            let Some(fails) = encoder.witness_may_fail(&rule.body, &posed) else {
                return SatResult::Unknown;
            };
            encoder.require(fails);
        }
        self.arguments = encoder.finish(effort);
        self.reads_index |= encoder.reads_index;
        self.has_skimmed |= encoder.has_skimmed;
        self.compares_sizes = encoder.compares_sizes();
        let may_count = self.arguments > 0 && (self.compares_sizes || !self.has_counted);
        let conflicts = if may_count { MAX_CONFLICTS_WITH_COUNTS } else { MAX_CONFLICTS };
        encoder.domain.circuit.solve(&[], conflicts)
    }
}
