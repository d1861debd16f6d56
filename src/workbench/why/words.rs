//! The answer as text, and as JSON.

use super::Answer;
use crate::board::{Board, Element, Function, State};
use crate::engine::Engine;
use crate::notation::{self, grid};
use crate::why::{Failing, Lack};
use crate::workbench::outcome::step_json;
use crate::workbench::report;
use serde_json::json;

impl Answer {
    /// Each conjunct that fails, with its parts and what they lack.
    fn conjuncts(&self) -> impl Iterator<Item = (Vec<&Failing>, Vec<Lack>)> {
        let spans: std::collections::BTreeSet<_> =
            self.failing.iter().map(|failing| failing.conjunct).collect();
        spans.into_iter().map(|span| {
            let parts: Vec<&Failing> =
                self.failing.iter().filter(|failing| failing.conjunct == span).collect();
            let lacks: std::collections::BTreeSet<Lack> =
                parts.iter().flat_map(|part| part.lacks.clone()).collect();
            (parts, lacks.into_iter().collect())
        })
    }

    pub fn text(&self, engine: &Engine, state: &State) -> String {
        let (board, sources) = (engine.board(), &engine.program.sources);
        let pairs: Vec<String> =
            self.binding.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        let binding = (!pairs.is_empty()).then(|| format!("    {}", pairs.join(", ")));
        let lines = [
            Some(&self.headline),
            self.note.as_ref(),
            self.chain.as_ref(),
            self.lead.as_ref(),
            binding.as_ref(),
        ];
        let mut text: String =
            lines.into_iter().flatten().map(|line| report::printable(line) + "\n").collect();
        for (parts, lacks) in self.conjuncts() {
            let (conjunct, reason) = (parts[0].conjunct, reason(board, &lacks));
            let mut labels = vec![(conjunct, &*reason)];
            labels.extend(
                parts
                    .iter()
                    .filter(|part| part.part != conjunct)
                    .map(|part| (part.part, "this part fails")),
            );
            labels.dedup();
            let words = sources.slice(conjunct).split_whitespace().collect::<Vec<_>>().join(" ");
            text += &report::underline(sources, "Fails", &words, labels);
        }
        if !self.failing.is_empty() {
            let cell_of = |lack: &Lack| board.apply(Function::CellOf, lack.label, 0);
            let breaking: Vec<Element> =
                self.failing.iter().flat_map(|failing| &failing.lacks).map(cell_of).collect();
            let sign = |cell| {
                if breaking.contains(&cell) {
                    "@"
                } else if self.cells.contains(&cell) {
                    "*"
                } else {
                    " "
                }
            };
            text += "* marks the pattern, and @ what breaks it.\n";
            text += &grid::picture(board, state, &sign);
        }
        text
    }

    pub fn json(&self, engine: &Engine) -> serde_json::Value {
        let (board, sources) = (engine.board(), &engine.program.sources);
        let conjunct = |(parts, lacks): (Vec<&Failing>, Vec<Lack>)| {
            let (span, labels) = (parts[0].conjunct, |is_wanted| {
                notation::label_names(
                    board,
                    lacks.iter().filter(|lack| lack.is_wanted == is_wanted).map(|lack| lack.label),
                )
            });
            let (line, column) = sources.line_and_column(span);
            json!({
                "file": sources.name(span.file), "line": line, "column": column, "text": sources.slice(span),
                "message": reason(board, &lacks), "extra": labels(false), "missing": labels(true),
            })
        };
        let pair = |(name, value): &(String, String)| (name.clone(), json!(value));
        json!({
            "concludes": self.concludes,
            "message": self.headline,
            "note": self.note,
            "step": self.step.as_ref().map(|step| step_json(engine, step)),
            "chain": self.chain,
            "binding": serde_json::Map::from_iter(self.binding.iter().map(pair)),
            "failing": self.conjuncts().map(conjunct).collect::<Vec<_>>(),
        })
    }
}

fn reason(board: &Board, lacks: &[Lack]) -> String {
    let group = |lacks: &[Lack]| {
        let (names, mark) = (
            notation::label_names(board, lacks.iter().map(|lack| lack.label)).join(", "),
            lacks[0].mark.name(),
        );
        match (lacks.len(), lacks[0].is_wanted) {
            (1, true) => format!("{names} is not a {mark}"),
            (1, false) => format!("{names} is a {mark}"),
            (_, true) => format!("{names} are not {mark}s"),
            (_, false) => format!("{names} are {mark}s"),
        }
    };
    let groups: Vec<String> =
        lacks.chunk_by(|a, b| (a.mark, a.is_wanted) == (b.mark, b.is_wanted)).map(group).collect();
    if groups.is_empty() {
        "false for these values".to_owned()
    } else {
        format!("false, since {}", groups.join(" and "))
    }
}
