//! Says which rules to load, and loads them.

use super::{Error, Rules, with_deep_stack};
use crate::workbench::files::Texts;
use crate::workbench::{self, Context, Failure, KindOptions, rules};
use std::path::PathBuf;
use std::sync::Arc;
use sudolog_language::check::Checker;
use sudolog_language::logic::MAX_LEVEL;

/// Chooses what [`Rules`] are to hold. Each method is like the option of that name.
#[derive(Clone, Debug, Default)]
pub struct Loader {
    paths: Vec<PathBuf>,
    texts: Vec<(PathBuf, String)>,
    theory: Option<String>,
    kind: Option<String>,
    max_level: Option<u32>,
    assume_unique: bool,
    budget: Option<u32>,
}

impl Loader {
    /// Adds a rule file.
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.paths.push(path.into());
        self
    }

    /// Adds a text, as if a file of that name held it.
    pub fn text(mut self, name: &str, text: &str) -> Self {
        self.texts.push((name.into(), text.to_owned()));
        self.file(name)
    }

    /// The rules to use, as in `basics,whip[..5]`. By default: the loaded rules, then `default`.
    pub fn theory(self, list: &str) -> Self {
        Loader { theory: Some(list.to_owned()), ..self }
    }

    /// The kind of puzzle, if it is not Sudoku.
    pub fn kind(self, name: &str) -> Self {
        Loader { kind: Some(name.to_owned()), ..self }
    }

    /// Leaves out the rules above this level.
    pub fn max_level(self, level: u32) -> Self {
        Loader { max_level: Some(level.min(MAX_LEVEL as u32)), ..self }
    }

    /// Admits the rules that hold only for puzzles with one solution.
    pub fn assume_unique(self) -> Self {
        Loader { assume_unique: true, ..self }
    }

    /// The work allowed per puzzle, in millions of search steps.
    pub fn budget(self, millions: u32) -> Self {
        Loader { budget: Some(millions), ..self }
    }

    /// Reads and checks the rules. Warnings are dropped.
    pub fn load(self) -> Result<Rules, Error> {
        let Loader { paths, texts, theory, kind, max_level, assume_unique, budget } = self;
        with_deep_stack(move || {
            let (mut checker, files) = (
                Checker::with_library(crate::library::FILES),
                Texts { texts: &texts, reads_disk: true },
            );
            paths
                .iter()
                .try_for_each(|path| checker.load(path, &files))
                .map_err(Failure::Message)?;
            let kind = KindOptions { kind, ..KindOptions::default() };
            let mut context = Context::new(checker, &kind, Arc::new(|_| {}))?;
            let entries = rules::entries(&mut context, "the theory", theory.as_deref())?;
            Ok(Rules {
                subject: theory.map_or_else(|| rules::loaded(&context), |_| entries.clone()),
                context,
                theory: entries,
                options: workbench::RuleOptions {
                    max_level,
                    assume_unique,
                    budget,
                    ..Default::default()
                },
                is_kind_chosen: kind.kind.is_some(),
            })
        })
    }
}
