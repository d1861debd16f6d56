//! Why a call could not run, in the words of the bindings.

use serde::Serialize;
use sudolog::{Diagnostic, Error};

/// The library's messages name the command line's options. These stand for them here.
const OPTIONS: &[(&str, &str)] = &[
    ("--kind jigsaw", "kind=\"jigsaw\""),
    ("--kind map", "kind=\"map\""),
    ("--classify SE", "classify=\"SE\""),
    ("--theory '", "theory='"),
    ("--rules", "`file`"),
    ("--after", "`after`"),
    ("--alphabet", "`alphabet`"),
    ("--as-braids", "`as_braids`"),
    ("--assume-unique", "`assume_unique`"),
    ("--blocks", "`blocks`"),
    ("--budget", "`budget`"),
    ("--classify", "`classify`"),
    ("--colours", "`colours`"),
    ("--fewest-steps", "`fewest_steps`"),
    ("--kind", "`kind`"),
    ("--max-level", "`max_level`"),
    ("--needs", "`needs`"),
    ("--requires", "`requires`"),
    ("--step", "`step`"),
    ("--theory", "`theory`"),
    ("--time-limit", "`time_limit`"),
    ("--trials", "`trials`"),
    ("--tries", "`tries`"),
];

#[derive(Debug, Serialize)]
pub struct Failure {
    /// With excerpts of the texts that are at fault.
    pub message: String,
    pub diagnostics: Vec<Diagnostic>,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Failure {
        Failure { message: message.into(), diagnostics: Vec::new() }
    }

    /// For a panic.
    pub fn bug(cause: &str) -> Failure {
        Failure::new(format!("sudolog has a bug: {cause}"))
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a failure is plain data")
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        let diagnostics = error.diagnostics().into_iter().flat_map(|all| all.iter()).collect();
        Failure { message: reworded(error.to_string().trim_end()), diagnostics }
    }
}

/// An error or a warning, with the options by their names in the bindings.
pub fn reworded(message: &str) -> String {
    OPTIONS.iter().fold(message.to_owned(), |text, (option, name)| text.replace(option, name))
}
