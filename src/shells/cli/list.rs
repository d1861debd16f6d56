//! `sudolog list`

use super::arguments::List;
use super::report::printable;
use super::{Exit, Failure, Output, load, rules};
use serde_json::{Value, json};
use sudolog_language::check::Checker;
use sudolog_language::logic::{Entry, Listed, MAX_LEVEL, Program};
use sudolog_language::syntax::Span;

pub(super) fn run(List { name, files }: List, output: &mut Output) -> Result<Exit, Failure> {
    let mut checker = load(&files, &Default::default())?;
    match name {
        Some(name) => print_source(&mut checker, &name, output)?,
        None => print_index(&checker, output)?,
    }
    Ok(Exit::Success)
}

fn doc_and_span(program: &Program, listed: Listed) -> (String, Span) {
    match listed {
        Listed::Rule(rule) => (program[rule].doc.to_string(), program[rule].span),
        Listed::Theory(theory) => (program[theory].doc.clone(), program[theory].span),
    }
}

/// The lowest and the highest level.
fn levels(program: &Program, listed: Listed) -> Option<(u32, u32)> {
    let keeps_one = matches!(listed, Listed::Rule(rule) if program[rule].body.keeps_one);
    let members =
        program.select(&[Entry::whole(listed)], MAX_LEVEL as u32, !keeps_one).ok()?.members;
    Some((members.first()?.level, members.last()?.level))
}

fn print_index(checker: &Checker, output: &mut Output) -> Result<(), Failure> {
    let (program, visible) = (&checker.program, checker.visible());
    if output.is_json() {
        let describe = |listed: &Listed| {
            let ((doc, span), levels) = (doc_and_span(program, *listed), levels(program, *listed));
            let (name, file) =
                (&program.listed_name(*listed).text, program.sources.name(span.file));
            json!({
                "name": name,
                "level": levels.map(|levels| levels.0),
                "max_level": levels.map(|levels| levels.1),
                "doc": doc,
                "file": file,
            })
        };
        let (rules, theories): (Vec<Listed>, Vec<Listed>) =
            visible.iter().partition(|listed| matches!(listed, Listed::Rule(_)));
        let [rules, theories] =
            [rules, theories].map(|list| list.iter().map(describe).collect::<Vec<Value>>());
        let kinds =
            program.kinds.iter().map(|kind| json!({ "name": kind.name.text, "doc": kind.doc }));
        return output.line(
            json!({ "rules": rules, "theories": theories, "kinds": kinds.collect::<Vec<_>>() }),
        );
    }
    let width = visible
        .iter()
        .map(|&listed| program.listed_name(listed).text.chars().count())
        .max()
        .unwrap_or(0);
    let mut file = None;
    for listed in visible {
        let (doc, span) = doc_and_span(program, listed);
        if file.replace(span.file) != Some(span.file) {
            output.line(format_args!("{}", program.sources.name(span.file)))?;
        }
        let levels = match levels(program, listed) {
            None => String::new(),
            Some((low, high)) if low == high => low.to_string(),
            Some((low, high)) if i64::from(high) == MAX_LEVEL => format!("{low}.."),
            Some((low, high)) => format!("{low}..{high}"),
        };
        let kind = if matches!(listed, Listed::Rule(_)) { "rule" } else { "theory" };
        let doc = printable(&doc.replace('\n', " "));
        let summary = doc.split_inclusive(". ").next().unwrap_or_default();
        output.line(
            format!("  {kind:6} {:width$} {levels:5} {summary}", program.listed_name(listed).text)
                .trim_end(),
        )?;
    }
    output.line("kinds of puzzle")?;
    for kind in &program.kinds {
        output.line(
            format!(
                "  kind   {:width$}       {}",
                kind.name.text,
                printable(&kind.doc.replace('\n', " "))
            )
            .trim_end(),
        )?;
    }
    Ok(())
}

/// A chain and a rule often share a name; this prints all that have it.
fn print_source(checker: &mut Checker, name: &str, output: &mut Output) -> Result<(), Failure> {
    let entries = match rules::entries(checker, "the name", Some(name)) {
        Err(_) if !checker.definitions(name).is_empty() => Vec::new(),
        entries => entries?,
    };
    let program = &checker.program;
    let defined = checker.definitions(name).into_iter();
    let mut definitions: Vec<_> = defined.map(|(doc, span)| (doc.to_owned(), span)).collect();
    definitions.extend(entries.iter().map(|entry| doc_and_span(program, entry.listed)));
    let (mut texts, mut objects) = (Vec::new(), Vec::new());
    for (doc, span) in definitions {
        let (file, line, source) = (
            program.sources.name(span.file),
            program.sources.line_and_column(span).0,
            program.sources.slice(span),
        );
        let comment: String = doc.lines().map(|line| format!("/// {line}\n")).collect();
        texts.push(printable(&format!("// {file}:{line}\n{comment}{source}")));
        objects.push(json!({ "file": file, "line": line, "doc": doc, "source": source }));
    }
    if output.is_json() {
        output.line(json!({ "name": name, "definitions": objects }))
    } else {
        output.line(texts.join("\n\n"))
    }
}
