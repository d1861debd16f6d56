//! The loaded rules, and the lists that choose among them.

use super::wider::Wider;
use super::{Loader, MAX_COLOURS, Settings};
use crate::wording::printable;
use crate::{Diagnostics, Error, Input, Observer};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use sudolog_engine::Fault;
use sudolog_formats::input::{Form, example_layout, form_of};
use sudolog_language::board::Layout;
use sudolog_language::check::{Checker, Part};
use sudolog_language::logic::{Entry, KindId, Listed, Program, RuleId};

/// Checked rules, ready to run. They can be shared between threads.
///
/// Each command of the `sudolog` program is a method of theirs, or of the [`Loader`].
#[derive(Clone)]
pub struct Rules {
    pub(in crate::api) files: Files,
    pub(in crate::api) settings: Settings,
    pub(in crate::api) kind: KindId,
    /// How puzzles of that kind are read.
    pub(in crate::api) form: Form,
    /// The board of the kind's example, which serves where no puzzle is given.
    pub(in crate::api) example: Arc<Layout>,
    /// If the loader was given one.
    pub(in crate::api) theory: Option<NamedTheory>,
    /// Set while the files' checker lacks the default theory: a copy of it that has that, made on
    /// first use.
    with_default: Option<Arc<OnceLock<Checker>>>,
    pub(super) wider: Wider,
    pub(super) of_other_kind: Wider,
}

/// The library with the rule files on top of it, whatever mistakes those have.
#[derive(Clone)]
pub struct Files {
    pub checker: Checker,
    /// The imports and the files that were added, in the order of loading.
    pub paths: Vec<PathBuf>,
    /// The files that were added, without those that they `use` and the imports.
    pub own_names: Vec<String>,
    pub own_rules: Vec<RuleId>,
    pub read: Vec<Input>,
    /// Why some could not be read.
    pub unreadable: Vec<String>,
}

#[derive(Clone)]
pub struct NamedTheory {
    pub text: String,
    pub entries: Vec<Entry>,
}

impl Rules {
    /// Starts from the built-in library.
    pub fn loader() -> Loader {
        Loader::default()
    }

    /// A copy with another observer, so that one call can be followed or stopped apart from others.
    pub fn observed_by(&self, observer: Arc<dyn Observer>) -> Rules {
        let mut rules = self.clone();
        rules.settings.observer = observer;
        rules
    }

    /// The rule files that were read, with those that they `use`, in the order of reading.
    pub fn files(&self) -> &[Input] {
        &self.files.read
    }

    /// The names of the rules that the added files define themselves.
    pub fn own_rules(&self) -> Vec<&str> {
        self.files.own_rules.iter().map(|&rule| &*self.program()[rule].name.text).collect()
    }

    pub(in crate::api) fn new(
        mut files: Files,
        theory: Option<Input>,
        settings: Settings,
    ) -> Result<Rules, Error> {
        let checker = &mut files.checker;
        if checker.has_errors() {
            return Err(Error::of(&checker.program.sources, checker.diagnostics.clone()));
        } else if !checker.diagnostics.is_empty() {
            let warnings = Diagnostics::new(&checker.program.sources, checker.diagnostics.clone());
            settings.observer.diagnose(&warnings);
        }
        let kind = match &settings.kind {
            Some(name) => checker
                .kind_named("--kind", name)
                .map_err(|mistake| Error::of(&checker.program.sources, vec![*mistake]))?,
            None => checker.sudoku(),
        };
        let mut with_default = None;
        if theory.is_none() {
            checker.reach(Part::Named("singles"));
            if files.read.is_empty() {
                with_default = Some(Arc::default());
            } else {
                checker.reach(Part::Named("default"));
            }
        }
        let form = form_for(form_of(&checker.program[kind]), &settings)?;
        let example =
            example_layout(checker, &checker.program[kind], form).map_err(Error::new)?.into();
        let mut rules = Rules {
            files,
            settings,
            kind,
            form,
            example,
            theory: None,
            with_default,
            wider: Wider::default(),
            of_other_kind: Wider::default(),
        };
        if let Some(list) = theory {
            rules.theory = Some(NamedTheory { entries: rules.resolve(&list)?, text: list.text });
        }
        Ok(rules)
    }
}

/// For the calls.
impl Rules {
    /// A copy for another kind. `origin` is what messages call the source of its name.
    pub(super) fn for_kind(&self, origin: &str, name: String) -> Result<Rules, Error> {
        let mut rules = self.clone();
        let found = rules.checker_mut().kind_named(origin, &name);
        let checker = rules.checker();
        let kind = found.map_err(|mistake| Error::of(&checker.program.sources, vec![*mistake]))?;
        let form = form_for(form_of(&checker.program[kind]), &self.settings)?;
        let example =
            example_layout(checker, &checker.program[kind], form).map_err(Error::new)?.into();
        rules.settings.kind = Some(name);
        Ok(Rules { kind, form: Form { is_picked: true, ..form }, example, ..rules })
    }

    /// A copy for work on another board than the kind's example.
    pub(in crate::api) fn on_board(&self, example: Arc<Layout>) -> Rules {
        Rules { example, ..self.clone() }
    }

    pub(in crate::api) fn checker(&self) -> &Checker {
        let Some(with_default) = &self.with_default else { return &self.files.checker };
        with_default.get_or_init(|| {
            let mut checker = self.files.checker.clone();
            checker.reach(Part::Named("default"));
            checker
        })
    }

    /// If the theory is `default`: a checker that has its singles, and need have no more of it.
    pub(super) fn checker_of_singles(&self) -> Option<&Checker> {
        self.with_default.is_some().then_some(&self.files.checker)
    }

    pub(in crate::api) fn checker_mut(&mut self) -> &mut Checker {
        if self.with_default.is_some() {
            self.files.checker = self.checker().clone();
        }
        (self.with_default, self.wider, self.of_other_kind) = Default::default();
        &mut self.files.checker
    }

    pub(in crate::api) fn program(&self) -> &Program {
        &self.checker().program
    }

    /// The warning may quote the input, so it is made printable.
    pub(in crate::api) fn warn(&self, warning: &str) {
        self.settings.observer.warn(&printable(warning));
    }

    /// For `map_err`, where a rule turns out to be too large to run.
    pub(in crate::api) fn faulty(&self) -> impl Fn(Fault) -> Error {
        |fault| Error::of(&self.program().sources, vec![*fault])
    }

    /// Looks up a list of rules and theories. This changes the rules, since they keep the list's
    /// text for messages; so a call that takes a list works on a copy.
    pub(in crate::api) fn resolve(&mut self, list: &Input) -> Result<Vec<Entry>, Error> {
        let Input { name, text } = list;
        if text.contains('/') || text.ends_with(".rules") || text.ends_with(".txt") {
            return Err(Error::new(format!(
                "{name} takes names of rules and theories, but `{text}` looks like a file; a rule \
                 file goes after --rules, and a puzzle after the list"
            )));
        }
        match self.checker_mut().entries(name, text) {
            Ok(entries) if entries.is_empty() => {
                Err(Error::new(format!("{name} names no rule or theory")))
            }
            Ok(entries) => Ok(entries),
            Err(mistakes) => Err(Error::of(&self.program().sources, mistakes)),
        }
    }

    /// What a call examines: the named theory, else the own rules.
    pub(in crate::api) fn subject(&self) -> Vec<Entry> {
        match &self.theory {
            Some(theory) => theory.entries.clone(),
            None => self.files.own_rules.iter().map(|&id| Entry::whole(Listed::Rule(id))).collect(),
        }
    }

    /// Whether a theory was named, or a file loaded.
    pub(in crate::api) fn has_subject(&self) -> bool {
        self.theory.is_some() || self.checker().has_loaded_files()
    }

    /// What messages call the subject.
    pub(in crate::api) fn subject_name(&self) -> String {
        match &self.theory {
            Some(theory) => theory.text.clone(),
            None => self.files.own_names.join(", "),
        }
    }

    /// What a call solves with: the named theory, else the own rules and the kind's default.
    pub(in crate::api) fn solving_theory(&self) -> Vec<Entry> {
        let mut entries = self.subject();
        if self.theory.is_none() {
            let of_kind = self.program()[self.kind].theory;
            entries.push(Entry::whole(of_kind.unwrap_or_else(|| self.checker().default_theory())));
        }
        entries
    }

    /// For a call whose usual theory leaves the own rules out, which gets a warning. Unless
    /// that theory is `singles`, the rules must be [knowing](Rules::knowing) it.
    pub(in crate::api) fn theory_or(&self, usual: &str) -> Vec<Entry> {
        if let Some(theory) = &self.theory {
            return theory.entries.clone();
        }
        let entry = self.known_entry(usual);
        let is_own =
            !self.checker().is_library_file(self.program().listed_name(entry.listed).span.file);
        if !self.files.own_rules.is_empty() && !is_own {
            self.warn(&format!(
                "warning: the theory here is `{usual}`; to use loaded rules, name them in --theory"
            ));
        }
        vec![entry]
    }

    /// A rule or theory that the library has, unless a loaded file has one of that name.
    pub(in crate::api) fn known_entry(&self, name: &str) -> Entry {
        Entry::whole(self.checker().listed_named(name).expect("the library defines it"))
    }
}

/// The kind's way of reading puzzles, as the options change it.
fn form_for(usual: Form, settings: &Settings) -> Result<Form, Error> {
    let Settings { colours, blocks, alphabet, .. } = *settings;
    if colours.is_some() && !usual.is_map || blocks.is_some() && !usual.has_bands {
        return Err(Error::new(
            "--colours is for maps (--kind map), and --blocks for grids with rectangular blocks",
        ));
    } else if colours.is_some_and(|colours| !(1..=MAX_COLOURS).contains(&colours)) {
        return Err(Error::new(format!("a map has from 1 to {MAX_COLOURS} colours")));
    }
    let (shape, alphabet) = (blocks.map(|blocks| blocks.0), alphabet.map(|alphabet| alphabet.0));
    Ok(Form { colours, shape, alphabet, ..usual })
}

impl std::fmt::Debug for Rules {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Rules").finish_non_exhaustive()
    }
}
