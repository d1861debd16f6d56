//! Loads the rule files that a command names.

use super::arguments::{KindOptions, Theory};
use super::files::Disk;
use super::{Context, Failure, tell, tell_rendered};
use std::path::PathBuf;
use std::sync::Arc;
use sudolog_language::check::Checker;
use sudolog_language::logic::Selection;

/// The library and the files, with whatever mistakes those have; and why some could not be read.
pub fn load_leniently(files: &[PathBuf]) -> (Checker, Vec<String>) {
    let mut checker = Checker::with_library(crate::library::FILES);
    let unreadable = files.iter().filter_map(|file| checker.load(file, &Disk).err()).collect();
    (checker, unreadable)
}

pub fn load(files: &[PathBuf], kind: &KindOptions) -> Result<Context, Failure> {
    let (checker, unreadable) = load_leniently(files);
    match unreadable.into_iter().next() {
        Some(message) => Err(Failure::Message(message)),
        None => Context::new(checker, kind, Arc::new(|warning| tell_rendered(warning))),
    }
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
            "warning: this theory is not declared @confluent, or has a rule that may discard \
             solutions, so what trial and error over it finds may depend on the order of its steps",
        );
    }
}
