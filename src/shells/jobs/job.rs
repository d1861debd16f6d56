//! One request of the page: what it sent, the rules that it means, and what goes back.

use super::{Answer, Work};
use crate::{Diagnostics, Error, Film, Input, Loader, Observer, Rules, Stop};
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
    /// The one rule or theory of the file that is meant, unless there is a list.
    pub rule: String,
    /// The list to compare with.
    pub other: String,
    /// In the source, in UTF-16 units.
    pub position: usize,
    pub level: Option<u32>,
    pub unique: bool,
    pub conclusion: String,
    pub seed: u64,
    /// The player's numbers and marks.
    pub grid: String,
    /// How many hints they have had for that grid.
    pub stage: usize,
    /// Puzzles to rate.
    pub collection: String,
    /// How to rate them, as `rate --classify` names it.
    pub classify: String,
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
    Call {
        #[serde(flatten)]
        error: Box<Error>,
        /// Of a puzzle that contradicts itself.
        #[serde(skip_serializing_if = "Option::is_none")]
        film: Option<Box<Film>>,
    },
    Own {
        error: String,
    },
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Failure {
        Failure::Own { error: message.into() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Call { film: error.film().cloned().map(Box::new), error: Box::new(error) }
    }
}

/// Collects a job's warnings, and lets the server stop it.
struct Listener {
    server: Arc<dyn Observer>,
    warnings: Mutex<Vec<String>>,
}

impl Observer for Listener {
    fn warn(&self, warning: &str) {
        let mut warnings = self.warnings.lock().expect("nothing panics under the lock");
        if !warnings.iter().any(|known| known == warning) {
            warnings.push(warning.to_owned());
        }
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
        // Sudoku is the default, which a puzzle with clues or a rule about them may overrule.
        chosen(&self.order.kind).filter(|&kind| kind != "sudoku")
    }

    /// The library alone, with the page's options.
    pub fn library(&self, kind: Option<&str>) -> Loader {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let mut loader =
            Rules::loader().without_disk().threads(cores).observer(self.listener.clone());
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

    /// The page's file first. The first text of a name counts, so edits come before the disk.
    pub fn texts(&self) -> Vec<Input> {
        let named = self.named_files();
        let others = self.order.edited.iter().chain(&named);
        let others = others.map(|File { name, source }| Input::new(name, source));
        [self.own_file()].into_iter().chain(others).collect()
    }

    pub fn loader_for(&self, kind: Option<&str>) -> Loader {
        let loader = self.library(kind).file(&self.order.name);
        self.texts().iter().fold(loader, |loader, own| loader.stand_in(&own.name, &own.text))
    }

    /// The rules that a job examines, unless those are all of the file's.
    pub fn subject(&self) -> Option<&str> {
        chosen(&self.order.list).or(chosen(&self.order.rule))
    }

    pub fn load(&self, mut loader: Loader, theory: Option<&str>) -> Result<Rules, Error> {
        if let Some(list) = theory {
            loader = loader.theory_from(Input::new("the list of rules", list));
        }
        let rules = loader.load()?;
        self.note_used(rules.files());
        Ok(rules)
    }

    pub fn load_subject(&self, loader: Loader) -> Result<Rules, Failure> {
        let rules = self.load(loader, self.subject())?;
        if self.subject().is_none() && rules.own_rules().is_empty() {
            return Err(Failure::new("there is no rule in the editor, and none is listed"));
        }
        Ok(rules)
    }

    pub fn warn(&self, warning: &str) {
        self.listener.warn(warning);
    }

    pub fn is_stopped(&self) -> bool {
        self.listener.stop().is_some()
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
