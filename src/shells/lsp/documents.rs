//! The documents that are open, and their analyses for as long as those are up to date.

use super::answers::Document;
use super::library;
use super::positions::Lines;
use super::uris::path_of;
use crate::editor::{Analysis, Files};
use gen_lsp_types::{TextDocumentContentChangeEvent as Change, Uri};
use std::collections::{BTreeMap, HashMap};

#[derive(Default)]
pub struct Documents {
    /// By URI, in order, so that diagnostics are always sent in the same order.
    texts: BTreeMap<String, String>,
    /// Dropped on any change, since a file may use another.
    analyses: HashMap<Uri, Analysis>,
    are_diagnostics_outdated: bool,
}

impl Documents {
    pub fn open(&mut self, uri: Uri, text: String) {
        self.texts.insert(uri.0, text);
        self.forget_analyses();
    }

    pub fn change(&mut self, uri: &Uri, changes: Vec<Change>) {
        let Some(text) = self.texts.get_mut(&uri.0) else { return };
        for change in changes {
            match change {
                Change::TextDocumentContentChangeWholeDocument(whole) => *text = whole.text,
                Change::TextDocumentContentChangePartial(part) => {
                    let lines = Lines::of(text);
                    let start = lines.offset(part.range.start);
                    let end = lines.offset(part.range.end).max(start);
                    text.replace_range(start..end, &part.text);
                }
            }
        }
        self.forget_analyses();
    }

    /// Returns whether it was open.
    pub fn close(&mut self, uri: &Uri) -> bool {
        self.forget_analyses();
        self.texts.remove(&uri.0).is_some()
    }

    pub fn forget_analyses(&mut self) {
        self.analyses.clear();
        self.are_diagnostics_outdated = true;
    }

    /// Not every editor reports changes to files that it has not opened.
    pub fn look_at_disk(&mut self) {
        if self.analyses.values().any(Analysis::is_outdated) {
            self.forget_analyses();
        }
    }

    /// `None` if it is neither open nor on the disk.
    pub fn get(&mut self, uri: &Uri) -> Option<Document<'_>> {
        if !self.analyses.contains_key(uri) {
            let mut files = Files::on_disk();
            for (open, text) in &self.texts {
                files = files.text(path_of(open), text);
            }
            self.analyses.insert(uri.clone(), files.analyze(path_of(&uri.0)).ok()?);
        }
        Some(Document::new(uri.clone(), &self.analyses[uri]))
    }

    /// The URIs whose diagnostics may have changed since the last call.
    pub fn take_outdated(&mut self) -> Vec<Uri> {
        if !self.are_diagnostics_outdated {
            return Vec::new();
        }
        self.are_diagnostics_outdated = false;
        self.texts.keys().filter(|uri| !library::is_copy(&path_of(uri))).cloned().map(Uri).collect()
    }
}
