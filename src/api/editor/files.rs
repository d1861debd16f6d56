//! Says where rule files come from, and notes which were read, so that a change can be seen.

use super::Analysis;
use crate::api::input::RuleFiles;
use crate::api::run::with_deep_stack;
use crate::{Error, Input};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use sudolog_language::check::{self, Checker};
use sudolog_language::ide;

/// The rule files that an analysis may read: unsaved texts first, and then perhaps the disk.
#[derive(Clone, Debug)]
pub struct Files {
    texts: Vec<Input>,
    reads_disk: bool,
}

impl Files {
    /// A file that has no [text](Files::text) is read from the disk.
    pub fn on_disk() -> Files {
        Files { texts: Vec::new(), reads_disk: true }
    }

    /// Only the [texts](Files::text) can be read. The disk is never looked at.
    pub fn in_memory() -> Files {
        Files { texts: Vec::new(), reads_disk: false }
    }

    /// Lets a text stand in for a file, which need not exist. Of two for one file, the first counts.
    pub fn text(mut self, path: impl AsRef<Path>, text: impl Into<String>) -> Files {
        self.texts.push(Input::new(path.as_ref().display().to_string(), text));
        self
    }

    /// Checks a file and those that it uses. It fails only if that file cannot be read: mistakes
    /// are among the [diagnostics](Analysis::diagnostics).
    pub fn analyze(&self, path: impl AsRef<Path>) -> Result<Analysis, Error> {
        let path = path.as_ref();
        with_deep_stack(|| {
            let reader = Reader { files: self, stamps: RefCell::default() };
            let checker = Checker::for_editing(crate::library::FILES);
            let checked = ide::Analysis::of(checker, path, &reader).map_err(Error::new)?;
            Ok(Analysis::new(checked, reader.stamps.into_inner()))
        })
    }
}

/// Enough about a file on the disk to tell that it has changed.
#[derive(PartialEq)]
pub(super) enum Stamp {
    Missing,
    Present { length: u64, modified: Option<SystemTime> },
}

impl Stamp {
    pub(super) fn of(path: &Path) -> Stamp {
        match path.metadata() {
            Ok(file) => Stamp::Present { length: file.len(), modified: file.modified().ok() },
            Err(_) => Stamp::Missing,
        }
    }
}

/// Hands files to the checker, and keeps a stamp of each.
struct Reader<'a> {
    files: &'a Files,
    stamps: RefCell<BTreeMap<PathBuf, Stamp>>,
}

impl check::Files for Reader<'_> {
    fn read(&self, path: &Path) -> Result<(PathBuf, String), String> {
        // The stamp comes first, so that a change during the reading shows later.
        if self.files.reads_disk {
            self.stamps.borrow_mut().entry(path.to_owned()).or_insert_with(|| Stamp::of(path));
        }
        RuleFiles::new(&self.files.texts, self.files.reads_disk).read(path)
    }
}
