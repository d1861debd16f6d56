//! Says which rules to load, and with which options.

use super::rules::Files;
use super::{Alphabet, Blocks, MAX_LEVEL, Rules, Settings, Shortcut};
use crate::api::input::RuleFiles;
use crate::api::run::{HAS_THREADS, with_deep_stack};
use crate::{Error, Input, Observer};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use sudolog_language::check::Checker;

/// Chooses what [`Rules`] are to hold. Most methods are like the option of the same name.
#[derive(Clone, Default)]
pub struct Loader {
    imports: Vec<PathBuf>,
    paths: Vec<PathBuf>,
    stand_ins: Vec<Input>,
    shuns_disk: bool,
    theory: Option<Input>,
    settings: Settings,
}

impl Loader {
    /// Adds a rule file. Its rules are among the *own rules*, which are used by default.
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.paths.push(path.into());
        self
    }

    /// Adds a text, as if a file of that name held it.
    pub fn text(self, name: &str, text: &str) -> Self {
        self.stand_in(name, text).file(name)
    }

    /// Adds a rule file for its names only. Its rules are not among the own rules.
    pub fn import(mut self, path: impl Into<PathBuf>) -> Self {
        self.imports.push(path.into());
        self
    }

    /// Lets a text stand in for the file of that name, should a rule file `use` it.
    /// Of two with one name, the first counts.
    pub fn stand_in(mut self, name: &str, text: &str) -> Self {
        self.stand_ins.push(Input::new(name, text));
        self
    }

    /// Reads no rule file from the disk. This is for rules that come from someone else.
    pub fn without_disk(self) -> Self {
        Loader { shuns_disk: true, ..self }
    }

    /// The rules to use, as in `basics,whip[..5]`. By default: the own rules, then `default`.
    pub fn theory(self, list: &str) -> Self {
        self.theory_from(Input::new("the theory", list))
    }

    /// The same, with a name for the list in messages.
    pub fn theory_from(self, list: Input) -> Self {
        Loader { theory: Some(list), ..self }
    }

    /// The kind of puzzle, if it is not Sudoku.
    pub fn kind(mut self, name: &str) -> Self {
        self.settings.kind = Some(name.to_owned());
        self
    }

    /// How many colours a map has. By default: as its text says, else 4.
    pub fn colours(mut self, colours: u32) -> Self {
        self.settings.colours = Some(colours);
        self
    }

    /// The shape of the blocks. By default: as the grid's bars show, else wider than tall.
    pub fn blocks(mut self, blocks: Blocks) -> Self {
        self.settings.blocks = Some(blocks);
        self
    }

    /// The symbols of a grid above side 9. By default: as the puzzle shows.
    pub fn alphabet(mut self, alphabet: Alphabet) -> Self {
        self.settings.alphabet = Some(alphabet);
        self
    }

    /// Leaves out the rules above this level.
    pub fn max_level(mut self, level: u32) -> Self {
        self.settings.max_level = Some(level.min(MAX_LEVEL));
        self
    }

    /// Admits the rules that hold only for puzzles with one solution.
    pub fn assume_unique(mut self) -> Self {
        self.settings.assume_unique = true;
        self
    }

    /// The work allowed per puzzle, in millions of search steps.
    pub fn budget(mut self, millions: u32) -> Self {
        self.settings.budget = Some(millions);
        self
    }

    /// The time allowed per puzzle, or per rule that is proved. It lifts the usual budget.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.settings.time_limit = Some(limit);
        self
    }

    /// Switches off an optimisation, which changes no answer.
    pub fn without(mut self, shortcut: Shortcut) -> Self {
        self.settings.without.push(shortcut);
        self
    }

    /// How many threads one call may use. By default, and always in WebAssembly: one.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = if HAS_THREADS { threads.clamp(1, 1024) } else { 1 };
        self
    }

    /// Who hears the warnings and the progress, and can stop a call. By default: nobody.
    pub fn observer(mut self, observer: Arc<dyn Observer>) -> Self {
        self.settings.observer = observer;
        self
    }

    /// Reads and checks the rules.
    pub fn load(self) -> Result<Rules, Error> {
        with_deep_stack(move || {
            let files = self.read_files();
            if let Some(first) = files.unreadable.first() {
                return Err(Error::new(first));
            }
            Rules::new(files, self.theory, self.settings)
        })
    }

    /// Goes on after a mistake, and after a file that cannot be read.
    pub(in crate::api) fn read_files(&self) -> Files {
        let mut checker = Checker::with_lazy_library(crate::library::FILES);
        let source = RuleFiles::new(&self.stand_ins, !self.shuns_disk);
        let mut unreadable = Vec::new();
        for path in self.imports.iter().chain(&self.paths) {
            unreadable.extend(checker.load(path, &source).err());
        }
        Files {
            paths: [&self.imports[..], &self.paths].concat(),
            own_rules: checker.loaded_rules_of(self.paths.len()),
            own_names: self.paths.iter().map(|path| path.display().to_string()).collect(),
            read: source.into_read(),
            unreadable,
            checker,
        }
    }
}

// The observer would take these from it, and release 0.1 had them.
impl std::panic::UnwindSafe for Loader {}
impl std::panic::RefUnwindSafe for Loader {}

impl std::fmt::Debug for Loader {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut loader = f.debug_struct("Loader");
        loader.field("paths", &self.paths).field("theory", &self.theory).finish_non_exhaustive()
    }
}
