//! The answer as text, and as JSON.

use super::{Answer, Finding};
use crate::workbench::outcome::step_json;
use crate::workbench::report::{printable, underline};
use serde_json::{Map, Value, json};
use std::collections::BTreeSet;
use sudolog_engine::Engine;
use sudolog_formats::notation::{self, grid};
use sudolog_language::board::{Board, Element, Function, State};
use sudolog_prover::why::{Failing, Lack};

impl Answer {
    pub fn text(&self, engine: &Engine, state: &State) -> String {
        let lines = [Some(&self.headline), self.note.as_ref(), self.chain.as_ref()];
        let mut text: String =
            lines.into_iter().flatten().map(|line| printable(line) + "\n").collect();
        text.extend(self.findings.iter().map(|finding| finding.text(engine)));
        let drawn = self.findings.first().filter(|first| !first.failing.is_empty());
        text + &drawn.map(|first| first.grid(engine.board(), state)).unwrap_or_default()
    }

    pub fn json(&self, engine: &Engine) -> Value {
        let mut json = self.findings.first().unwrap_or(&Finding::default()).json(engine);
        json["concludes"] = json!(self.concludes);
        json["message"] = json!(self.headline);
        json["note"] = json!(self.note);
        json["step"] = json!(self.step.as_ref().map(|step| step_json(engine, step)));
        json["chain"] = json!(self.chain);
        json["others"] = self.findings.iter().skip(1).map(|other| other.json(engine)).collect();
        json
    }
}

impl Finding {
    /// Each conjunct that fails, with its parts and what they lack.
    fn conjuncts(&self) -> impl Iterator<Item = (Vec<&Failing>, Vec<Lack>)> {
        let spans: BTreeSet<_> = self.failing.iter().map(|failing| failing.conjunct).collect();
        spans.into_iter().map(|span| {
            let parts: Vec<&Failing> =
                self.failing.iter().filter(|failing| failing.conjunct == span).collect();
            let lacks: BTreeSet<Lack> = parts.iter().flat_map(|part| part.lacks.clone()).collect();
            (parts, lacks.into_iter().collect())
        })
    }

    fn text(&self, engine: &Engine) -> String {
        let pairs: Vec<String> =
            self.binding.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        let binding = (!pairs.is_empty()).then(|| format!("    {}", pairs.join(", ")));
        let mut text: String =
            self.lead.iter().chain(&binding).map(|line| printable(line) + "\n").collect();
        for (parts, lacks) in self.conjuncts() {
            let (conjunct, reason) = (parts[0].conjunct, reason(engine.board(), &lacks));
            let inner = parts.iter().map(|failing| failing.part).filter(|part| *part != conjunct);
            let mut labels = vec![(conjunct, &*reason)];
            labels.extend(inner.map(|part| (part, "this part fails")));
            labels.dedup();
            let sources = &engine.program.sources;
            text += &underline(sources, "Fails", &sources.quoted(conjunct), labels);
        }
        text
    }

    fn grid(&self, board: &Board, state: &State) -> String {
        let lacks = self.failing.iter().flat_map(|failing| &failing.lacks);
        let breaking: Vec<Element> =
            lacks.map(|lack| board.apply(Function::CellOf, lack.label, 0)).collect();
        let sign = |cell| match (breaking.contains(&cell), self.cells.contains(&cell)) {
            (true, _) => "@",
            (_, true) => "*",
            _ => " ",
        };
        let rest = if breaking.is_empty() { "" } else { ", and @ what breaks it" };
        format!("* marks the pattern of the nearest{rest}.\n{}", grid::picture(board, state, &sign))
    }

    fn json(&self, engine: &Engine) -> Value {
        let (board, sources) = (engine.board(), &engine.program.sources);
        let conjunct = |(parts, lacks): (Vec<&Failing>, Vec<Lack>)| {
            let labels = |is_wanted| {
                let chosen = lacks.iter().filter(|lack| lack.is_wanted == is_wanted);
                notation::label_names(board, chosen.map(|lack| lack.label))
            };
            let (span, (line, column)) =
                (parts[0].conjunct, sources.line_and_column(parts[0].conjunct));
            json!({
                "file": sources.name(span.file),
                "line": line,
                "column": column,
                "text": sources.slice(span),
                "message": reason(board, &lacks),
                "extra": labels(false),
                "missing": labels(true),
            })
        };
        let pair = |(name, value): &(String, String)| (name.clone(), json!(value));
        json!({
            "binding": Map::from_iter(self.binding.iter().map(pair)),
            "failing": self.conjuncts().map(conjunct).collect::<Vec<_>>(),
        })
    }
}

fn reason(board: &Board, lacks: &[Lack]) -> String {
    let group = |lacks: &[Lack]| {
        let names = notation::label_names(board, lacks.iter().map(|lack| lack.label)).join(", ");
        let not = if lacks[0].is_wanted { "not " } else { "" };
        match (lacks[0].mark, lacks.len()) {
            (None, _) => format!("it fails for {names}"),
            (Some(mark), 1) => format!("{names} is {not}a {}", mark.name()),
            (Some(mark), _) => format!("{names} are {not}{}s", mark.name()),
        }
    };
    let groups = lacks.chunk_by(|a, b| (a.mark, a.is_wanted) == (b.mark, b.is_wanted));
    match groups.map(group).collect::<Vec<_>>().join(" and ") {
        groups if groups.is_empty() => "false for these values".to_owned(),
        groups => format!("false, since {groups}"),
    }
}
