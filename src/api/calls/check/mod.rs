//! Reports every mistake in rule files.

pub(in crate::api) mod faults;
mod kinds;

use crate::api::run::with_deep_stack;
use crate::wording::counted;
use crate::{Diagnostics, Error, Input, Loader, Severity};
use serde::Serialize;

/// What checking found. It displays as a count; the diagnostics display themselves.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// Errors and warnings.
    pub diagnostics: Diagnostics,
    /// How many own rules the files have.
    #[serde(skip)]
    pub rules: usize,
    /// The names of the kinds of puzzle, the library's too.
    #[serde(skip)]
    pub kinds: Vec<String>,
    /// The files that were read, as in [`Rules::files`](crate::Rules::files).
    #[serde(skip)]
    pub files: Vec<Input>,
    /// Why the others could not be read.
    #[serde(skip)]
    pub unreadable: Vec<String>,
}

impl Loader {
    /// Checks the files, and also plans their rules and reads their tests, which loading does not.
    /// Their mistakes are its result. It fails only if there are files and none can be read.
    pub fn check(self) -> Result<Checked, Error> {
        with_deep_stack(|| {
            let files = self.read_files();
            if files.read.is_empty() && !files.unreadable.is_empty() {
                return Err(Error::new(files.unreadable.join("\nerror: ")));
            }
            let (program, kinds) = (&files.checker.program, files.checker.kind_names());
            Ok(Checked {
                diagnostics: Diagnostics::new(&program.sources, faults::all(&files.checker)),
                rules: files.own_rules.len(),
                kinds: kinds.into_iter().map(str::to_owned).collect(),
                files: files.read,
                unreadable: files.unreadable,
            })
        })
    }
}

impl std::fmt::Display for Checked {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let errors = counted(self.diagnostics.count(Severity::Error), "error");
        let warnings = counted(self.diagnostics.count(Severity::Warning), "warning");
        writeln!(f, "{} checked: {errors}, {warnings}", counted(self.rules, "rule"))
    }
}
