//! The verdict on one rule, in words that claim exactly what was shown.

use super::Question;
use crate::api::report::outcome::limit_text;
use sudolog_language::board::Layout;
use sudolog_language::logic::{Callee, Count, Lemmas, Limit, MAX_LEVEL, Member, Program};
use sudolog_language::syntax::Span;
use sudolog_prover::prove::{Doubt, MAX_CASES, MAX_CLAUSES, Obstacle, Scope, Shortfall, Verdict};

pub(super) struct Finding<'a> {
    pub program: &'a Program,
    pub question: &'a Question,
    /// The board that the caller has in mind, which the rule may not fit.
    pub asked: &'a Layout,
    /// Whether the kind is Sudoku at every size, under whatever name.
    pub is_plain_sudoku: bool,
    /// The rule's members within the bounds of the question.
    pub members: Vec<Member>,
    /// Whether the time ran out, if only after the verdict.
    pub is_late: bool,
    pub lists_unneeded: bool,
    pub dropped_invariants: Vec<Span>,
    pub verdict: &'a Verdict,
}

impl Finding<'_> {
    pub fn scope(&self) -> Option<String> {
        let (Verdict::Proved(scope, _) | Verdict::Vacuous(scope)) = self.verdict else {
            return None;
        };
        let layout = &self.question.layout;
        let boards = if !scope.reach.is_general {
            format!("this board ({})", self.board(layout))
        } else if self.is_plain_sudoku {
            "every board size".to_owned()
        } else {
            format!("every board of the kind {}", layout.kind)
        };
        let keeps_one = self.program[self.question.rule].body.keeps_one;
        let assumption = match (scope.reach.uses_witness, keeps_one) {
            (false, _) => "",
            (true, true) => ", keeping one solution",
            (true, false) => ", assuming a unique solution",
        };
        let has_any_lemma = self.program[self.question.rule].body.lemmas.contains(&Lemmas::Listed);
        let lemmas = if has_any_lemma { ", over any lemmas that are proved" } else { "" };
        Some(format!("{boards}{}{lemmas}{assumption}", self.indices(scope.shortfall)))
    }

    fn board(&self, layout: &Layout) -> String {
        let (kind, side) = (&layout.kind, layout.geometry.numbers());
        let clues = match layout.clues.len() {
            0 => String::new(),
            1 => ", with its clue".to_owned(),
            count => format!(", with its {count} clues"),
        };
        match layout.geometry.shape {
            None if layout.geometry.has_holes => {
                format!("{kind}, {} cells{clues}", layout.geometry.cells())
            }
            Some(_) if self.is_plain_sudoku => format!("{side}×{side}"),
            Some(_) => format!("{kind}, {side}×{side}{clues}"),
            None => format!("{kind}, {} regions, {side} colours", layout.geometry.cells()),
        }
    }

    /// The part of the scope that says which of the rule's members it covers.
    fn indices(&self, shortfall: Option<Shortfall>) -> String {
        let (program, body) = (self.program, &self.program[self.question.rule].body);
        let all = program.members_of(self.question.rule, &[], MAX_LEVEL as u32).unwrap_or_default();
        let is_covered = |member: &&Member| shortfall.is_none_or(|own| member.level <= own.level);
        let covered: Vec<&Member> = self.members.iter().filter(is_covered).collect();
        let [has_more, asks_more] = [&[], &self.question.intervals[..]]
            .map(|own| program.out_of_reach(self.question.rule, own).is_some());
        if shortfall.is_none() && covered.len() == all.len() && has_more == asks_more {
            let mut reached = program.reached(body).into_iter();
            let calls_chains =
                body.calls_chains() || reached.any(|own| matches!(own, Callee::Chain(_)));
            let is_endless = calls_chains && program.is_endless(self.question.rule, &[]);
            return if is_endless { ", every length" } else { "" }.to_owned();
        }
        // The members come in the order of their indices, which need not be that of their levels.
        if let ([first, ..], [.., last]) = (&covered[..], &covered[..])
            && let ([low], [high]) = (&first.indices[..], &last.indices[..])
            && high - low + 1 == covered.len() as i64
        {
            let is_length = body.scheme.is_some()
                || body.chain_calls().any(|call| matches!(call.length, Count::Index(_)));
            let lowest = program.first_member(self.question.rule, &[], 0);
            let from = if lowest.is_some_and(|lowest| lowest.indices == [*low]) {
                String::new()
            } else {
                format!("from {low} ")
            };
            if low == high && !from.is_empty() {
                return format!(", {} {high}", if is_length { "length" } else { "index" });
            }
            return format!(
                ", {} {from}up to {high}",
                if is_length { "lengths" } else { "indices" }
            );
        }
        let level = covered.iter().map(|member| member.level).max().unwrap_or(0);
        if self.members.len() == all.len() {
            format!(", levels up to {level}")
        } else {
            format!(", the indices asked for, up to level {level}")
        }
    }

    pub fn remark(&self) -> Option<String> {
        let sources = &self.program.sources;
        let dropped = self.dropped_invariants.iter().map(|&span| {
            let (file, (line, _)) = (sources.name(span.file), sources.line_and_column(span));
            format!(
                "the invariant `{}` ({file}:{line}) was not shown by induction, and is not used",
                sources.quoted(span)
            )
        });
        let remarks: Vec<String> = self.remark_on_verdict().into_iter().chain(dropped).collect();
        (!remarks.is_empty()).then(|| remarks.join("; "))
    }

    fn remark_on_verdict(&self) -> Option<String> {
        let program = self.program;
        Some(match self.verdict {
            Verdict::Proved(scope, fires) => return self.remark_on_proof(scope, *fires),
            Verdict::Refuted(example) => {
                let (own, asked) = (&example.layout, self.asked);
                if own.kind == asked.kind && own.geometry == asked.geometry {
                    return None;
                }
                format!("the counter-example is on another board ({})", self.board(own))
            }
            Verdict::Vacuous(_) => "it never changes a state that has a solution".to_owned(),
            Verdict::Unknown(Doubt::Obstacle(obstacle)) => obstacle_text(*obstacle),
            Verdict::Unknown(Doubt::Step(step)) => format!(
                "its steps may be `{}`, which is not proved to keep every solution",
                program[*step].name.text
            ),
            Verdict::Unknown(Doubt::Lemma(lemma)) => {
                format!(
                    "it rests on the lemma `{}`, which is not proved",
                    program[*lemma].name.text
                )
            }
            Verdict::Unknown(Doubt::Witness)
                if program[self.question.rule].body.witness.is_some() =>
            {
                "it can discard a solution, and its `witness` does not always give another"
                    .to_owned()
            }
            Verdict::Unknown(Doubt::Witness) => {
                "it can discard a solution; give it a `witness` that shows another".to_owned()
            }
        })
    }

    fn remark_on_proof(&self, scope: &Scope, fires: bool) -> Option<String> {
        let mut remarks = Vec::new();
        if let Some(level) = scope.general_to {
            remarks.push(format!("up to level {level} it holds on every board"));
        }
        if let Some(other) = &scope.fails_on {
            let board = self.board(other);
            remarks.push(format!("it is refuted on another board ({board}), as `prove` shows without --on and --blocks"));
        }
        if !fires {
            remarks.push("no state was found in which it fires".to_owned());
        }
        if let Some(Shortfall { obstacle, .. }) = scope.shortfall {
            let danger =
                if obstacle == Obstacle::OutOfReach { "" } else { ", though `solve` would use it" };
            remarks.push(format!(
                "beyond its scope it is unproved{danger}: {}",
                obstacle_text(obstacle)
            ));
        } else if self.is_late && self.lists_unneeded {
            remarks.push(format!("more conjuncts may be unneeded: {}", limit_text(Limit::Time)));
        } else if self.is_late && !fires {
            remarks.push(limit_text(Limit::Time));
        }
        (!remarks.is_empty()).then(|| remarks.join("; "))
    }

    pub fn summary(&self) -> String {
        let mut text =
            format!("{}: {}", self.program[self.question.rule].name.text, self.verdict.name());
        text.extend(self.scope().map(|scope| format!(" for {scope}")));
        text.extend(self.remark().map(|remark| format!(": {remark}")));
        text
    }
}

fn obstacle_text(obstacle: Obstacle) -> String {
    match obstacle {
        Obstacle::Limit(limit) => limit_text(limit),
        Obstacle::MaxLevel => {
            "induction failed, and higher levels were not tried; see --max-level".to_owned()
        }
        Obstacle::OutOfReach => {
            format!("its other indices give levels above {MAX_LEVEL}, which never run")
        }
        Obstacle::Clauses => {
            format!("a formula would have over {MAX_CLAUSES} clauses; --on picks a smaller board")
        }
        Obstacle::Cases => format!(
            "the steps of one length can be chosen in over {MAX_CASES} ways; --only can bound the length"
        ),
        Obstacle::Invariant => {
            "it does not follow from the invariants and the lemmas' claims, and no small \
             counter-example was found; if it is sound, state an `invariant` that says why"
                .to_owned()
        }
        Obstacle::Unconfirmed => {
            "the prover can only approximate this condition, and finds no real counter-example"
                .to_owned()
        }
    }
}
