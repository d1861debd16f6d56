//! Makes an engine for the rules that the options select.

use super::{Context, Failure, RuleOptions, timer};
use std::sync::Arc;
use sudolog_engine::plan::Rewrites;
use sudolog_engine::{Engine, Fault};
use sudolog_language::board::Layout;
use sudolog_language::check::Checker;
use sudolog_language::logic::{Entry, Interval, Listed, NeedsFinder, RuleId, Selection};
use sudolog_language::syntax::{Code, Diagnostic};
use sudolog_prover::prove::{Prover, carries_over};

/// The loaded files' own rules.
pub fn loaded(checker: &Checker) -> Vec<Entry> {
    loaded_from(checker, usize::MAX)
}

/// The same for the last so many of those files.
pub fn loaded_from(checker: &Checker, files: usize) -> Vec<Entry> {
    checker.loaded_rules_of(files).into_iter().map(Listed::Rule).map(Entry::whole).collect()
}

/// Without a list: those, then `default`.
pub fn entries(
    checker: &mut Checker,
    origin: &str,
    list: Option<&str>,
) -> Result<Vec<Entry>, Failure> {
    let Some(list) = list else {
        return Ok([loaded(checker), vec![Entry::whole(checker.default_theory())]].concat());
    };
    if list.contains('/') || list.ends_with(".rules") || list.ends_with(".txt") {
        let message = format!(
            "{origin} takes names of rules and theories, but `{list}` looks like a file; a rule \
             file goes after --rules, and a puzzle after the list"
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
    options: &RuleOptions,
) -> Result<Engine<'c>, Failure> {
    bounded_engine(context, entries, options, options.top_level())
}

pub fn bounded_engine<'c>(
    context: &'c Context,
    entries: &[Entry],
    options: &RuleOptions,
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
    context: &Context,
    layout: &Layout,
    entries: &[Entry],
    options: &RuleOptions,
    max_level: u32,
) -> Result<Selection, Failure> {
    let (program, mut finder) = (&context.program, NeedsFinder::new(&context.program));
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
            (context.warn)(&format!("warning: `{name}` runs only under --assume-unique"));
        }
    }
    program
        .select(entries, max_level, options.assume_unique)
        .map_err(|error| Failure::of(&program.sources, &[*error]))
}

pub fn engine_for<'c>(
    context: &'c Context,
    selection: Selection,
    options: &RuleOptions,
) -> Engine<'c> {
    engine_on(context, &context.layout, selection, options)
}

pub fn engine_on<'c>(
    checker: &'c Checker,
    layout: &Arc<Layout>,
    mut selection: Selection,
    options: &RuleOptions,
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
        let (plain, timer) = (make(Selection::default()), timer(options.time_limit));
        for rule in selection.rules(&checker.program) {
            if !carries_over(&plain, rule, timer.as_ref()) {
                selection.bar(rule);
            }
        }
    }
    make(selection)
}

/// What a search needs of the rules that prune it, if it is to show that it has missed nothing.
#[derive(Clone, Copy, PartialEq)]
pub enum Keeps {
    EverySolution,
    OneSolution,
}

/// The same engine without the rules that are not shown to keep so much on its board. A search
/// finds the same solutions without them, only more slowly. Each gets a warning.
pub fn proved_only<'c>(
    context: &'c Context,
    engine: Engine<'c>,
    keeps: Keeps,
    options: &RuleOptions,
) -> Engine<'c> {
    let (program, members) = (&context.program, &engine.selection.members);
    let grants_assumptions = keeps == Keeps::OneSolution;
    let prover =
        Prover { grants_assumptions, ..Prover::for_board(&engine, timer(options.time_limit)) };
    let is_proved = |rule: RuleId| {
        let own: Vec<usize> = (0..members.len()).filter(|&at| members[at].rule == rule).collect();
        let firsts = own.iter().filter_map(|&at| members[at].indices.first().copied());
        let asked = firsts.max().map(|high| Interval { high, ..Interval::ANY });
        !program[rule].body.assumes_unique
            && (own.iter().all(|&member| engine.is_within_trials(member))
                || matches!(prover.full_reach(rule, asked.as_slice()), Ok(Some(_))))
    };
    let mut rules: Vec<RuleId> = members.iter().map(|member| member.rule).collect();
    rules.sort_unstable();
    rules.dedup();
    rules.retain(|&rule| !is_proved(rule));
    if rules.is_empty() {
        return engine;
    }
    let mut selection = Selection { confluent: false, ..engine.selection.clone() };
    for rule in rules {
        selection.bar(rule);
        (context.warn)(&format!(
            "warning: the search does without `{}`, which is not proved to keep {}",
            program[rule].name.text,
            if grants_assumptions { "a solution" } else { "every solution" }
        ));
    }
    engine_on(context, &engine.board().layout, selection, options)
}

pub fn faulty(engine: &Engine, fault: Fault) -> Failure {
    Failure::of(&engine.program.sources, std::slice::from_ref(&fault))
}
