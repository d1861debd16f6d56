//! `sudolog plan`

use super::arguments::Plan;
use super::report::printable;
use super::{Exit, Failure, Output, load, rules};
use serde_json::json;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use sudolog_engine::{Engine, Explanation};

pub(super) fn run(
    Plan { list, mut rules, kind }: Plan,
    output: &mut Output,
) -> Result<Exit, Failure> {
    let is_file = list.ends_with(".rules") || list.contains('/') || Path::new(&list).is_file();
    rules.files.extend(is_file.then(|| PathBuf::from(&list)));
    let mut context = load(&rules.files, &kind)?;
    let entries = match is_file {
        true => rules::loaded_from(&context, 1),
        false => rules::entries(&mut context, "the list", Some(&list))?,
    };
    rules.assume_unique |= context.layout.is_plain_sudoku();
    let engine = rules::engine(&context, &entries, &rules)?;
    let (program, mut seen, mut plans) = (engine.program, HashSet::new(), Vec::new());
    for (index, member) in engine.selection.members.iter().enumerate() {
        // The instances of a rule have much the same plan.
        if seen.insert(member.rule) {
            let explanation =
                engine.explain(index).map_err(|fault| rules::faulty(&engine, fault))?;
            plans.push((program.member_name(member), explanation));
        }
    }
    if output.is_json() {
        let plans: Vec<_> = plans.iter().map(|(name, plan)| as_json(&engine, name, plan)).collect();
        output.line(json!({ "rules": plans, "confluent": engine.selection.confluent }))?;
        return Ok(Exit::Success);
    }
    let texts: Vec<String> =
        plans.iter().map(|(name, plan)| as_text(&engine, name, plan)).collect();
    output.text(printable(&texts.join("\n")))?;
    if !is_file && plans.len() > 1 && !engine.selection.confluent {
        output.line(
            "\nThis list is no theory declared @confluent, or has a rule that may discard \
             solutions, so `rate` starts again from the simplest rule after each step.",
        )?;
    }
    Ok(Exit::Success)
}

fn as_text(engine: &Engine, name: &str, Explanation { lines, hints }: &Explanation) -> String {
    let sources = &engine.program.sources;
    let mut text = format!("{name}\n");
    lines.iter().for_each(|line| text += &format!("  {line}\n"));
    for (span, hint) in hints {
        let (line, column) = sources.line_and_column(*span);
        let quoted = sources.quoted(*span);
        text += &format!(
            "  hint: {}:{line}:{column}: `{quoted}`\n    {hint}\n",
            sources.name(span.file)
        );
    }
    text
}

fn as_json(engine: &Engine, name: &str, plan: &Explanation) -> serde_json::Value {
    let sources = &engine.program.sources;
    let hints = plan.hints.iter().map(|(span, message)| {
        let (line, column) = sources.line_and_column(*span);
        json!({ "message": message, "file": sources.name(span.file), "line": line, "column": column })
    });
    json!({ "rule": name, "plan": plan.lines, "hints": hints.collect::<Vec<_>>() })
}
