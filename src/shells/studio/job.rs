//! One request of the page: what it sent, the rules that it means, and what goes back.

use super::work::{Answer, Work};
use crate::{Diagnostics, Error, Input, Loader, Observer, Rules, Stop};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

/// All that the page holds. An empty text stands for the default.
#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Order {
    pub name: String,
    pub source: String,
    /// The other named files that the page has edited.
    pub edited: Vec<File>,
    pub puzzle: String,
    pub kind: String,
    pub list: String,
    pub level: Option<u32>,
    pub unique: bool,
    pub conclusion: String,
    pub seed: u64,
}

#[derive(Deserialize, Serialize)]
pub struct File {
    name: String,
    source: String,
}

pub struct Job<'a> {
    pub order: Order,
    files: &'a [PathBuf],
    listener: Arc<Listener>,
    used: RefCell<Vec<File>>,
}

/// An answer, with what every answer carries.
#[derive(Serialize)]
pub struct Done {
    #[serde(flatten)]
    answer: Answer,
    warnings: Vec<String>,
    /// The files that the order's own uses, as they were read.
    used: Vec<File>,
}

/// Why there is no answer.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Failure {
    Call(Error),
    Own { error: String },
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Failure {
        Failure::Own { error: message.into() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Call(error)
    }
}

/// Collects a job's warnings, and lets the server stop it.
struct Listener {
    server: Arc<dyn Observer>,
    warnings: Mutex<Vec<String>>,
}

impl Observer for Listener {
    fn warn(&self, warning: &str) {
        self.warnings.lock().expect("nothing panics under the lock").push(warning.to_owned());
    }

    /// The editor already shows those.
    fn diagnose(&self, _: &Diagnostics) {}

    fn stop(&self) -> Option<Stop> {
        self.server.stop()
    }
}

impl<'a> Job<'a> {
    pub fn new(order: Order, files: &'a [PathBuf], server: Arc<dyn Observer>) -> Self {
        let listener = Arc::new(Listener { server, warnings: Mutex::default() });
        Job { order, files, listener, used: RefCell::default() }
    }

    pub fn run(self, work: Work) -> Result<Done, Failure> {
        let answer = work(&self)?;
        let warnings = self.listener.warnings.lock().expect("the work is over").clone();
        Ok(Done { answer, warnings, used: self.used.take() })
    }

    /// As they are on the disk now.
    pub fn named_files(&self) -> Vec<File> {
        self.files.iter().flat_map(Input::open).map(File::from).collect()
    }

    pub fn own_file(&self) -> Input {
        Input::new(&self.order.name, &self.order.source)
    }

    pub fn kind(&self) -> Option<&str> {
        chosen(&self.order.kind)
    }

    /// The library alone, with the page's options.
    pub fn library(&self, kind: Option<&str>) -> Loader {
        let mut loader = Rules::loader().without_disk().observer(self.listener.clone());
        if let Some(kind) = kind {
            loader = loader.kind(kind);
        }
        if let Some(level) = self.order.level {
            loader = loader.max_level(level);
        }
        if self.order.unique { loader.assume_unique() } else { loader }
    }

    /// The same with the page's file.
    pub fn loader(&self) -> Loader {
        self.loader_for(self.kind())
    }

    pub fn loader_for(&self, kind: Option<&str>) -> Loader {
        // The first text of a name counts, so what the page shows comes before the disk.
        let mut loader = self.library(kind).text(&self.order.name, &self.order.source);
        for File { name, source } in self.order.edited.iter().chain(&self.named_files()) {
            loader = loader.stand_in(name, source);
        }
        loader
    }

    /// Loads the rules, with the page's list as their theory.
    pub fn load(&self, mut loader: Loader) -> Result<Rules, Error> {
        if let Some(list) = chosen(&self.order.list) {
            loader = loader.theory_from(Input::new("the list of rules", list));
        }
        let rules = loader.load()?;
        self.note_used(rules.files());
        Ok(rules)
    }

    /// The same for a job that examines the listed rules, or else those of the file.
    pub fn load_subject(&self, loader: Loader) -> Result<Rules, Failure> {
        let rules = self.load(loader)?;
        if chosen(&self.order.list).is_none() && rules.own_rules().is_empty() {
            return Err(Failure::new("there is no rule in the editor, and none is listed"));
        }
        Ok(rules)
    }

    /// The first of the files that were read is the page's own.
    pub fn note_used(&self, read: &[Input]) {
        self.used.replace(read.iter().skip(1).cloned().map(File::from).collect());
    }
}

impl From<Input> for File {
    fn from(Input { name, text }: Input) -> File {
        File { name, source: text }
    }
}

/// `None` for a field of the page that is left empty.
pub fn chosen(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty())
}
