//! The verdict on one rule, in words and as JSON.

use super::shown::Shown;
use crate::workbench::outcome::limit_text;
use crate::workbench::{Context, RuleOptions, rules};
use serde_json::{Value, json};
use std::sync::Arc;
use sudolog_engine::Found;
use sudolog_language::board::Layout;
use sudolog_language::logic::{Count, Interval, Limit, MAX_LEVEL, Member, RuleId, Selection};
use sudolog_language::syntax::Span;
use sudolog_prover::prove::{Doubt, MAX_CASES, MAX_CLAUSES, Obstacle, Scope, Shortfall, Verdict};

pub struct Report<'a> {
    pub context: &'a Context,
    pub layout: Arc<Layout>,
    /// Whether the kind is Sudoku at every size, under whatever name.
    pub is_plain_sudoku: bool,
    pub rule: RuleId,
    /// The bounds on its indices that were asked about, and its members within them.
    pub intervals: Vec<Interval>,
    pub members: Vec<Member>,
    /// Whether the time ran out, if only after the verdict.
    pub is_late: bool,
    pub verdict: Verdict,
    /// If they were asked for, and the rule is proved in full.
    pub unneeded: Option<Vec<Span>>,
}

impl Report<'_> {
    pub fn scope(&self) -> Option<String> {
        let (Verdict::Proved(scope, _) | Verdict::Vacuous(scope)) = &self.verdict else {
            return None;
        };
        let boards = match scope.reach.is_general {
            true if self.is_plain_sudoku => "every board size".to_owned(),
            true => format!("every board of the kind {}", self.layout.kind),
            false => format!("this board ({})", self.board(&self.layout)),
        };
        let keeps_one = self.context.program[self.rule].body.keeps_one;
        let assumption = match scope.reach.uses_witness {
            false => "",
            true if keeps_one => ", keeping one solution",
            true => ", assuming a unique solution",
        };
        Some(format!("{boards}{}{assumption}", self.indices(scope.shortfall)))
    }

    fn board(&self, layout: &Layout) -> String {
        let (kind, side) = (&layout.kind, layout.geometry.numbers());
        match layout.geometry.shape {
            Some(_) if self.is_plain_sudoku => format!("{side}×{side}"),
            Some(_) => format!("{kind}, {side}×{side}"),
            None => format!("{kind}, {} regions, {side} colours", layout.geometry.cells()),
        }
    }

    /// The part of the scope that says which of the rule's members it covers.
    fn indices(&self, shortfall: Option<Shortfall>) -> String {
        let (program, body) = (&self.context.program, &self.context.program[self.rule].body);
        let all = program.members_of(self.rule, &[], MAX_LEVEL as u32).unwrap_or_default();
        let is_covered = |member: &&Member| shortfall.is_none_or(|own| member.level <= own.level);
        let covered: Vec<&Member> = self.members.iter().filter(is_covered).collect();
        let [has_more, asks_more] =
            [&[], &self.intervals[..]].map(|own| program.out_of_reach(self.rule, own).is_some());
        if shortfall.is_none() && covered.len() == all.len() && has_more == asks_more {
            let is_endless = body.calls_chains() && program.is_endless(self.rule, &[]);
            return if is_endless { ", every length" } else { "" }.to_owned();
        }
        // The members come in the order of their indices, which need not be that of their levels.
        if let ([first, ..], [.., last]) = (&covered[..], &covered[..])
            && let ([low], [high]) = (&first.indices[..], &last.indices[..])
            && high - low + 1 == covered.len() as i64
        {
            let is_length = body.zt.is_some()
                || body.chain_calls().any(|call| matches!(call.length, Count::Index(_)));
            let lowest = program.first_member(self.rule, &[], 0);
            let from = if lowest.is_some_and(|lowest| lowest.indices == [*low]) {
                String::new()
            } else {
                format!("from {low} ")
            };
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

    fn remark(&self) -> Option<String> {
        let program = &self.context.program;
        Some(match &self.verdict {
            Verdict::Proved(scope, fires) => return self.remark_on_proof(scope, *fires),
            Verdict::Refuted(example) => {
                let (own, asked) = (&example.layout, &self.context.layout);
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
            Verdict::Unknown(Doubt::Witness) if program[self.rule].body.witness.is_some() => {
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
        } else if self.is_late && self.unneeded.is_some() {
            remarks.push(format!("more conjuncts may be unneeded: {}", limit_text(Limit::Time)));
        } else if self.is_late && !fires {
            remarks.push(limit_text(Limit::Time));
        }
        (!remarks.is_empty()).then(|| remarks.join("; "))
    }

    pub fn shown(&self) -> Option<Shown<'_>> {
        let Verdict::Refuted(example) = &self.verdict else { return None };
        let selection = Selection { members: vec![example.member.clone()], ..Selection::default() };
        let engine =
            rules::engine_on(self.context, &example.layout, selection, &RuleOptions::default());
        Some(Shown {
            engine,
            example,
            step: Found { member: 0, instance: example.instance.clone(), refutation: None },
        })
    }

    /// The file, the line and the text.
    fn conjunct(&self, span: Span) -> (&str, usize, String) {
        let sources = &self.context.program.sources;
        (sources.name(span.file), sources.line_and_column(span).0, sources.quoted(span))
    }

    pub fn summary(&self) -> String {
        let mut text =
            format!("{}: {}", self.context.program[self.rule].name.text, self.verdict.name());
        text.extend(self.scope().map(|scope| format!(" for {scope}")));
        text.extend(self.remark().map(|remark| format!(": {remark}")));
        text
    }

    pub fn text(&self) -> String {
        let mut text = self.summary() + "\n";
        text.extend(self.shown().map(|shown| shown.picture()));
        if self.unneeded.as_ref().is_some_and(Vec::is_empty) {
            text += "    no conjunct could be left out\n";
        }
        for (file, line, conjunct) in
            self.unneeded.iter().flatten().map(|span| self.conjunct(*span))
        {
            text += &format!("    not needed, at {file}:{line}: {conjunct}\n");
        }
        crate::workbench::report::printable(&text)
    }

    pub fn json(&self) -> Value {
        let conjunct = |span: &Span| {
            let (file, line, text) = self.conjunct(*span);
            json!({ "file": file, "line": line, "text": text })
        };
        json!({
            "rule": self.context.program[self.rule].name.text,
            "verdict": self.verdict.name(),
            "scope": self.scope(),
            "complete": self.verdict.is_complete(),
            "message": self.remark(),
            "counterexample": self.shown().map(|shown| shown.json()),
            "unneeded": self.unneeded.as_ref().map(|spans| spans.iter().map(conjunct).collect::<Vec<_>>()),
        })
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
        Obstacle::Unconfirmed => {
            "the prover can only approximate this condition, and finds no real counter-example"
                .to_owned()
        }
    }
}
