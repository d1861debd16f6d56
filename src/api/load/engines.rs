//! Makes an engine for the rules that a list and the options select, on one board.

use super::{Rules, Settings};
use crate::Error;
use crate::api::report::outcome::uniqueness_warning;
use std::sync::Arc;
use sudolog_engine::plan::Rewrites;
use sudolog_engine::{Engine, Setup};
use sudolog_language::board::Layout;
use sudolog_language::check::Checker;
use sudolog_language::logic::{Entry, Interval, Lemmas, Listed, NeedsFinder, RuleId, Selection};
use sudolog_language::syntax::{Code, Diagnostic, Span};
use sudolog_prover::prove::{Prover, carries_over};

/// What a search needs of the rules that prune it, if it is to show that it has missed nothing.
#[derive(Clone, Copy, PartialEq)]
pub enum Keeps {
    EverySolution,
    OneSolution,
}

impl Rules {
    pub(in crate::api) fn engine(
        &self,
        layout: &Arc<Layout>,
        entries: &[Entry],
    ) -> Result<Engine<'_>, Error> {
        self.engine_with(layout, entries, &self.settings)
    }

    /// An engine for the singles that the default theory begins with, if they solve the puzzle.
    /// The path is then the same, and the rest of that theory need not even be read.
    pub(in crate::api) fn engine_of_singles(
        &self,
        layout: &Arc<Layout>,
        setup: &Setup,
    ) -> Option<Engine<'_>> {
        // On a large board, an engine that is built in vain would cost more than this can save.
        let checker = self.checker_of_singles().filter(|_| Arc::ptr_eq(layout, &self.example))?;
        if checker.program[self.kind].theory.is_some() {
            return None;
        }
        let singles = [Entry::whole(checker.library_name("singles"))];
        let selection = checker.program.select(&singles, 0, false).ok()?;
        let engine = build(checker, layout, selection, &self.settings);
        let (mut state, loaded) = engine.load(setup);
        loaded
            .and_then(|()| engine.close_singles(&mut state, engine.leading_singles().slots()))
            .ok()?;
        state.is_solved().then_some(engine)
    }

    /// Like [`Rules::engine`], but under other options than the loader's.
    pub(in crate::api) fn engine_with(
        &self,
        layout: &Arc<Layout>,
        entries: &[Entry],
        settings: &Settings,
    ) -> Result<Engine<'_>, Error> {
        self.warn_of_missing_lemmas(entries);
        Ok(build(self.checker(), layout, self.select(layout, entries, settings)?, settings))
    }

    /// Refuses an entry none of whose rules fits the kind, and warns of one that needs uniqueness.
    pub(in crate::api) fn select(
        &self,
        layout: &Layout,
        entries: &[Entry],
        settings: &Settings,
    ) -> Result<Selection, Error> {
        let (program, mut needs) = (self.program(), NeedsFinder::new(self.program()));
        // An entry without a place is one that the user did not write.
        for entry in entries.iter().filter(|entry| entry.span != Span::default()) {
            let name = &program.listed_name(entry.listed).text;
            let rules = program.listed_rules(std::slice::from_ref(entry));
            let mut lacks = rules.iter().map(|(rule, _)| needs.of(*rule).lacking_in_kind(layout));
            if let Some(Some(what)) = lacks.next()
                && lacks.all(|lack| lack.is_some())
            {
                let kind = &layout.kind;
                let message = format!("`{name}` needs {what}, which the kind `{kind}` lacks");
                let help = match what {
                    "the sort `Clue`" => "give a puzzle that has clues, or --kind variant",
                    _ => {
                        "rules that speak only of labels, slots and links, such as whips, serve every kind"
                    }
                };
                let mistake = Diagnostic::new(Code::WrongKind, entry.span, message).help(help);
                return Err(Error::of(&program.sources, vec![mistake]));
            }
            let all_assume_unique = rules.iter().all(|(id, _)| program[*id].body.assumes_unique);
            let is_scale =
                matches!(entry.listed, Listed::Theory(id) if program[id].scale.is_some());
            if is_scale && entries.len() > 1 {
                self.warn(&format!(
                    "warning: beside other rules, `{name}` is a plain theory without its order and \
                     values; to add a rule to the scale, copy it from `sudolog list {name}`"
                ));
            } else if settings.assume_unique {
                continue;
            } else if !rules.is_empty() && all_assume_unique {
                self.warn(&format!("warning: `{name}` runs only under --assume-unique"));
            } else if is_scale && rules.iter().any(|(id, _)| program[*id].body.assumes_unique) {
                self.warn(&format!(
                    "warning: without --assume-unique, `{name}` lacks its uniqueness rules, and may rate higher"
                ));
            }
        }
        program.select(entries, settings.top_level(), settings.assume_unique).map_err(self.faulty())
    }

    fn warn_of_missing_lemmas(&self, entries: &[Entry]) {
        let program = self.program();
        let listed = program.listed_rules(entries);
        let mut rules = listed.iter().map(|(id, _)| &program[*id]);
        if !rules.clone().any(|rule| rule.body.is_lemma())
            && let Some(rule) = rules.find(|rule| rule.body.lemmas.contains(&Lemmas::Listed))
        {
            self.warn(&format!(
                "warning: `{}` uses the lemmas that are listed with it, and there are none",
                rule.name.text
            ));
        }
    }

    /// The same engine without the rules that are not shown to keep so much on its board. A search
    /// finds the same solutions without them, only more slowly. Each gets a warning.
    pub(in crate::api) fn proved_only<'r>(
        &'r self,
        engine: Engine<'r>,
        keeps: Keeps,
    ) -> Engine<'r> {
        let (program, members) = (self.program(), &engine.selection.members);
        let grants_assumptions = keeps == Keeps::OneSolution;
        let prover =
            Prover { grants_assumptions, ..Prover::for_board(&engine, self.settings.watch()) };
        let is_proved = |rule: RuleId| {
            let own: Vec<usize> =
                (0..members.len()).filter(|&at| members[at].rule == rule).collect();
            let firsts = own.iter().filter_map(|&at| members[at].indices.first().copied());
            let asked = firsts.max().map(|high| Interval { high, ..Interval::ANY });
            !program[rule].body.assumes_unique
                && (own.iter().all(|&member| engine.is_within_trials(member))
                    || matches!(prover.full_reach(rule, asked.as_slice()), Ok(Some(_))))
        };
        let mut unproved: Vec<RuleId> = members.iter().map(|member| member.rule).collect();
        unproved.sort_unstable();
        unproved.dedup();
        unproved.retain(|&rule| !is_proved(rule));
        if unproved.is_empty() {
            return engine;
        }
        let mut selection = Selection { confluent: false, ..engine.selection.clone() };
        for rule in unproved {
            selection.bar(rule);
            self.warn(&format!(
                "warning: the search does without `{}`, which is not proved to keep {}",
                program[rule].name.text,
                if grants_assumptions { "a solution" } else { "every solution" }
            ));
        }
        build(self.checker(), &engine.board().layout, selection, &self.settings)
    }

    /// Returns the warning, if there is one.
    pub(in crate::api) fn warn_unless_unique(
        &self,
        engine: &Engine,
        setup: &Setup,
    ) -> Option<&str> {
        let warning = self.settings.assume_unique.then(|| uniqueness_warning(engine, setup))??;
        self.warn(warning);
        Some(warning)
    }

    pub(in crate::api) fn warn_unless_confluent(&self, selection: &Selection) {
        if !selection.confluent {
            self.warn(
                "warning: this theory is not declared @confluent, or has a rule that may discard \
                 solutions, so what trial and error over it finds may depend on the order of its \
                 steps",
            );
        }
    }
}

/// Outside plain Sudoku, a uniqueness rule runs only if the prover shows that it still holds.
pub fn build<'c>(
    checker: &'c Checker,
    layout: &Arc<Layout>,
    mut selection: Selection,
    settings: &Settings,
) -> Engine<'c> {
    let without: Vec<_> = settings.without.iter().map(|shortcut| shortcut.0).collect();
    let make = |selection| {
        let rewrites = Rewrites::without(&without);
        Engine::new(&checker.program, checker.propagation(), selection, layout.clone(), rewrites)
    };
    if selection.assumes_unique && !layout.is_plain_sudoku() {
        selection.fit(&checker.program, layout);
        let (plain, watch) = (make(Selection::default()), settings.watch());
        for rule in selection.rules(&checker.program) {
            if !carries_over(&plain, rule, watch.as_ref()) {
                selection.bar(rule);
            }
        }
    }
    make(selection)
}

/// An engine with no rules, which can still load and print states.
pub fn without_rules<'c>(checker: &'c Checker, layout: &Arc<Layout>) -> Engine<'c> {
    build(checker, layout, Selection::default(), &Settings::default())
}
