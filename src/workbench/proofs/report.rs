//! The verdict on one rule, in words and as JSON.

use super::shown::Shown;
use crate::board::Layout;
use crate::engine::Found;
use crate::logic::{Count, MAX_LEVEL, Member, RuleId, Selection};
use crate::prove::{self, Doubt, Scope, Verdict};
use crate::syntax::Span;
use crate::workbench::{Context, RuleOptions, rules};
use serde_json::{Value, json};
use std::sync::Arc;

pub struct Report<'a> {
    pub context: &'a Context,
    pub layout: Arc<Layout>,
    pub rule: RuleId,
    /// Those of its members that were asked about.
    pub members: Vec<Member>,
    pub verdict: Verdict,
    /// If they were asked for, and the rule is proved in full.
    pub unneeded: Option<Vec<Span>>,
}

impl Report<'_> {
    pub fn scope(&self) -> Option<String> {
        let (Verdict::Proved(Scope { reach, up_to }, _) | Verdict::Vacuous(Scope { reach, up_to })) =
            &self.verdict
        else {
            return None;
        };
        let (rule, layout) = (&self.context.program[self.rule], &self.layout);
        let (kind, side) = (&layout.kind, layout.terrain.numbers());
        let boards = match (reach.is_general, layout.terrain.shape) {
            (true, Some(_)) if layout.is_plain_sudoku() => "every board size".to_owned(),
            (false, Some(_)) if layout.is_plain_sudoku() => format!("this board ({side}×{side})"),
            (true, _) => format!("every board of the kind {kind}"),
            (false, Some(_)) => format!("this board ({kind}, {side}×{side})"),
            (false, None) => {
                format!("this board ({kind}, {} regions, {side} colours)", layout.terrain.cells())
            }
        };
        let is_length = rule.body.zt.is_some()
            || rule.body.pattern.chains.iter().any(|call| matches!(call.length, Count::Index(_)));
        let all =
            self.context.program.members_of(self.rule, &[], MAX_LEVEL as u32).unwrap_or_default();
        let last =
            up_to.as_ref().or(self.members.last().filter(|_| self.members.len() < all.len()));
        let from = self
            .members
            .first()
            .filter(|first| all.first().is_some_and(|lowest| lowest.indices != first.indices));
        let from = from.map(|first| format!("from {} ", first.indices[0])).unwrap_or_default();
        let lengths = match last.map(|last| (&last.indices[..], last.level)) {
            None if rule.body.calls_chains() && prove::is_endless(&all) => {
                ", every length".to_owned()
            }
            None => String::new(),
            Some(([index], _)) => {
                format!(", {} {from}up to {index}", if is_length { "lengths" } else { "indices" })
            }
            Some((_, level)) if self.members.len() == all.len() => {
                format!(", levels up to {level}")
            }
            Some((_, level)) => format!(", the indices asked for, up to level {level}"),
        };
        let assumption = match (reach.uses_witness, rule.body.keeps_one) {
            (false, _) => "",
            (true, true) => ", keeping one solution",
            (true, false) => ", assuming a unique solution",
        };
        Some(format!("{boards}{lengths}{assumption}"))
    }

    fn remark(&self) -> Option<String> {
        let program = &self.context.program;
        Some(match self.verdict {
            Verdict::Proved(Scope { up_to: Some(_), .. }, true) => {
                "beyond that it is unproved, though `solve` would use it".to_owned()
            }
            Verdict::Proved(_, true) | Verdict::Refuted(_) => return None,
            Verdict::Proved(_, false) => "no state was found in which it fires".to_owned(),
            Verdict::Vacuous(_) => "it never changes a state that has a solution".to_owned(),
            Verdict::Unknown(Doubt::Budget) => {
                "the budget or the time ran out; see --budget".to_owned()
            }
            Verdict::Unknown(Doubt::Step(step)) => format!(
                "its steps may be `{}`, which is not proved to keep every solution",
                program[step].name.text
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

    pub fn shown(&self) -> Option<Shown<'_>> {
        let Verdict::Refuted(example) = &self.verdict else { return None };
        let selection = Selection { members: vec![example.member.clone()], ..Selection::default() };
        let engine =
            rules::engine_on(self.context, &self.layout, selection, &RuleOptions::default());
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
            "message": self.remark(),
            "counterexample": self.shown().map(|shown| shown.json()),
            "unneeded": self.unneeded.as_ref().map(|spans| spans.iter().map(conjunct).collect::<Vec<_>>()),
        })
    }
}
