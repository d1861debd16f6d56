//! Loads rule files, and makes an engine for the rules that the options select.

use super::arguments::{Rules, Theory};
use super::files::Disk;
use super::{Context, Failure, report, tell};
use crate::board::Layout;
use crate::check::Checker;
use crate::engine::{Engine, Fault};
use crate::logic::{Entry, Listed, MAX_LEVEL, NeedsFinder, Selection};
use crate::plan::Rewrites;
use crate::prove::carries_over;
use crate::syntax::{Code, Diagnostic};
use std::path::PathBuf;
use std::sync::Arc;

/// The library and the files, with whatever mistakes those have.
pub fn load_leniently(files: &[PathBuf]) -> (Checker, Vec<String>) {
    let mut checker = Checker::with_library();
    let unreadable = files.iter().filter_map(|file| checker.load(file, &Disk).err()).collect();
    (checker, unreadable)
}

pub fn load(files: &[PathBuf]) -> Result<Checker, Failure> {
    let (checker, unreadable) = load_leniently(files);
    if let Some(message) = unreadable.into_iter().next() {
        return Err(Failure::Message(message));
    } else if checker.has_errors() {
        return Err(Failure::of(&checker.program.sources, &checker.diagnostics));
    } else if !checker.diagnostics.is_empty() {
        tell(report::render(&checker.program.sources, &checker.diagnostics).trim_end());
    }
    Ok(checker)
}

/// Without a list: the loaded files' rules, then `default`.
pub fn entries(
    checker: &mut Checker,
    origin: &str,
    list: Option<&str>,
) -> Result<Vec<Entry>, Failure> {
    let Some(list) = list else {
        let listed =
            checker.loaded_rules().into_iter().map(Listed::Rule).chain([checker.default_theory()]);
        return Ok(listed.map(Entry::whole).collect());
    };
    if list.contains('/') || list.ends_with(".rules") || list.ends_with(".txt") {
        let message = format!(
            "{origin} takes names of rules and theories, but `{list}` looks like a file; a rule file goes after --rules, and a puzzle after the list"
        );
        return Err(Failure::Message(message));
    }
    match checker.entries(origin, list) {
        Ok(entries) if entries.is_empty() => {
            Err(Failure::Message(format!("{origin} names no rule or theory")))
        }
        Ok(entries) => Ok(entries),
        Err(diagnostics) => Err(Failure::of(&checker.program.sources, &diagnostics)),
    }
}

pub fn engine<'c>(
    context: &'c Context,
    entries: &[Entry],
    options: &Rules,
) -> Result<Engine<'c>, Failure> {
    bounded_engine(context, entries, options, options.max_level.unwrap_or(MAX_LEVEL as u32))
}

pub fn bounded_engine<'c>(
    context: &'c Context,
    entries: &[Entry],
    options: &Rules,
    max_level: u32,
) -> Result<Engine<'c>, Failure> {
    Ok(engine_for(
        context,
        selection(context, &context.layout, entries, options, max_level)?,
        options,
    ))
}

/// Refuses an entry none of whose rules fits the kind, and warns of one that needs uniqueness.
pub fn selection(
    checker: &Checker,
    layout: &Layout,
    entries: &[Entry],
    options: &Rules,
    max_level: u32,
) -> Result<Selection, Failure> {
    let (program, mut finder) = (&checker.program, NeedsFinder::new(&checker.program));
    for entry in entries.iter().filter(|entry| entry.span != Default::default()) {
        let (name, rules) = (
            &program.listed_name(entry.listed).text,
            program.listed_rules(std::slice::from_ref(entry)),
        );
        let lacks: Option<Vec<_>> =
            rules.iter().map(|(rule, _)| finder.of(*rule).lacking(layout)).collect();
        if let Some(what) = lacks.as_ref().and_then(|lacks| lacks.first()) {
            let message = format!("`{name}` needs {what}, which the kind `{}` lacks", layout.kind);
            let help =
                "rules that speak only of labels, slots and links, such as whips, serve every kind";
            return Err(Failure::of(
                &program.sources,
                &[Diagnostic::new(Code::WrongKind, entry.span, message).help(help)],
            ));
        } else if !rules.is_empty()
            && !options.assume_unique
            && rules.iter().all(|(rule, _)| program[*rule].body.assumes_unique)
        {
            tell(format_args!("warning: `{name}` runs only under --assume-unique"));
        }
    }
    program
        .select(entries, max_level, options.assume_unique)
        .map_err(|error| Failure::of(&program.sources, &[*error]))
}

pub fn engine_for<'c>(context: &'c Context, selection: Selection, options: &Rules) -> Engine<'c> {
    engine_on(context, &context.layout, selection, options)
}

pub fn engine_on<'c>(
    checker: &'c Checker,
    layout: &Arc<Layout>,
    mut selection: Selection,
    options: &Rules,
) -> Engine<'c> {
    let make = |selection| {
        Engine::new(
            &checker.program,
            checker.propagation(),
            selection,
            layout.clone(),
            Rewrites::without(&options.without),
        )
    };
    if selection.assumes_unique && !layout.is_plain_sudoku() {
        selection.fit(&checker.program, layout);
        let (plain, mut verdicts) = (make(Selection::default()), std::collections::HashMap::new());
        selection.members.retain(|member| {
            *verdicts.entry(member.rule).or_insert_with(|| carries_over(&plain, member.rule))
        });
    }
    make(selection)
}

pub fn faulty(engine: &Engine, fault: Fault) -> Failure {
    Failure::of(&engine.program.sources, std::slice::from_ref(&fault))
}

/// For a command whose usual theory leaves the loaded rules out.
pub fn warn_if_unused(checker: &Checker, theory: &Theory, usual: &str) {
    if theory.list.is_none() && !checker.loaded_rules().is_empty() {
        tell(format_args!(
            "warning: the theory here is `{usual}`; to use loaded rules, name them in --theory"
        ));
    }
}

pub fn warn_unless_confluent(selection: &Selection) {
    if !selection.confluent {
        tell(
            "warning: this theory is not declared @confluent, so what trial and error over it finds may depend on the order of its steps",
        );
    }
}
