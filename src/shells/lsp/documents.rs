//! The documents that are open, and their analyses for as long as those are up to date.

use super::answers::Document;
use super::library;
use super::positions::{Lines, path_of};
use crate::workbench::files::Texts;
use serde_json::Value;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use sudolog_language::check::{Checker, Files};
use sudolog_language::ide::Analysis;

/// A file's length and time of change; `None` while it is missing.
type Stamp = Option<(u64, Option<SystemTime>)>;

#[derive(Default)]
pub struct Documents {
    /// By URI.
    texts: BTreeMap<String, String>,
    /// Dropped on any change, since a file may use another.
    analyses: BTreeMap<String, Analysis>,
    /// Each file that those analyses asked for, as it was then.
    stamps: RefCell<BTreeMap<PathBuf, Stamp>>,
    has_news: bool,
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()))
}

/// Notes each file that is read.
struct Stamping<'a> {
    files: Texts<'a>,
    stamps: &'a RefCell<BTreeMap<PathBuf, Stamp>>,
}

impl Files for Stamping<'_> {
    fn read(&self, path: &Path) -> Result<(PathBuf, String), String> {
        self.stamps.borrow_mut().entry(path.to_owned()).or_insert_with(|| stamp(path));
        self.files.read(path)
    }
}

impl Documents {
    pub fn open(&mut self, uri: &str, text: &str) {
        self.texts.insert(uri.to_owned(), text.to_owned());
        self.forget_analyses();
    }

    /// Each change replaces a range, or else the whole text.
    pub fn change(&mut self, uri: &str, changes: &[Value]) {
        let Some(text) = self.texts.get_mut(uri) else { return };
        for change in changes {
            let Some(new_text) = change["text"].as_str() else { continue };
            let lines = Lines::of(text);
            let [start, end] = ["start", "end"].map(|side| lines.offset(&change["range"][side]));
            let (start, end) = start.zip(end).unwrap_or((0, text.len()));
            text.replace_range(start..end.max(start), new_text);
        }
        self.forget_analyses();
    }

    /// Returns whether it was open.
    pub fn close(&mut self, uri: &str) -> bool {
        self.forget_analyses();
        self.texts.remove(uri).is_some()
    }

    pub fn forget_analyses(&mut self) {
        self.analyses.clear();
        self.stamps.get_mut().clear();
        self.has_news = true;
    }

    /// Not every editor reports changes to files that it has not opened.
    pub fn look_at_disk(&mut self) {
        if self.stamps.get_mut().iter().any(|(path, known)| stamp(path) != *known) {
            self.forget_analyses();
        }
    }

    pub fn get<'a>(&'a mut self, uri: &'a str) -> Option<Document<'a>> {
        if !self.analyses.contains_key(uri) {
            let texts: Vec<_> =
                self.texts.iter().map(|(uri, text)| (path_of(uri), text.clone())).collect();
            let files = Texts { texts: &texts, reads_disk: true };
            let files = Stamping { files, stamps: &self.stamps };
            let analysis =
                Analysis::of(Checker::for_editing(crate::library::FILES), &path_of(uri), &files);
            self.analyses.insert(uri.to_owned(), analysis.ok()?);
        }
        let analysis = &self.analyses[uri];
        Some(Document { uri, analysis, lines: Lines::of(analysis.text()) })
    }

    /// The URIs whose diagnostics may have changed since the last call.
    pub fn take_outdated(&mut self) -> Vec<String> {
        if !std::mem::take(&mut self.has_news) {
            return Vec::new();
        }
        self.texts.keys().filter(|uri| !library::is_copy(&path_of(uri))).cloned().collect()
    }
}
