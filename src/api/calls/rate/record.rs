//! All that can change a row of `rate`, apart from its puzzle. The results file has no room for
//! it, since programs parse that line by line, so it is kept in a hidden file beside it.

use super::{Format, Options};
use crate::api::load::Settings;
use crate::wording::cannot_read;
use crate::{Input, Rules, Shortcut};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

const NEXT_SHORTCUT: &str = " --without ";

#[derive(Serialize, Deserialize)]
pub struct RunRecord {
    /// Of sudolog, and so of its library.
    version: String,
    /// Each option that is not at its default, as it is typed.
    options: BTreeMap<String, String>,
    /// In the order of loading, with those that they `use`.
    rule_files: Vec<RuleFile>,
}

#[derive(Serialize, Deserialize)]
struct RuleFile {
    /// For messages only, since a file may be moved.
    name: String,
    text: String,
}

impl RunRecord {
    pub fn of(rules: &Rules, options: &Options, format: Format) -> RunRecord {
        let file =
            |Input { name, text }: &Input| RuleFile { name: name.clone(), text: text.clone() };
        RunRecord {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            options: as_typed(rules, options, format),
            rule_files: rules.files().iter().map(file).collect(),
        }
    }

    /// Where that of a results file is kept. The dot keeps it out of patterns such as `part-*`.
    pub fn path_for(results: &Path) -> PathBuf {
        let results = results.canonicalize().unwrap_or_else(|_| results.to_owned());
        let mut name = std::ffi::OsString::from(".");
        name.push(results.file_name().unwrap_or_default());
        name.push(".sudolog");
        results.with_file_name(name)
    }

    /// `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<RunRecord>, String> {
        let name = path.display().to_string();
        match std::fs::read(path) {
            Ok(bytes) => serde_json::from_slice(&bytes)
                .map(|record: RunRecord| Some(record.with_current_names()))
                .map_err(|error| format!("`{name}` is damaged: {error}")),
            Err(error)
                if [ErrorKind::NotFound, ErrorKind::InvalidFilename].contains(&error.kind()) =>
            {
                Ok(None)
            }
            Err(error) => Err(cannot_read(&name, &error)),
        }
    }

    /// A shortcut may have had another name when the record was written.
    fn with_current_names(mut self) -> RunRecord {
        if let Some(names) = self.options.get_mut("--without")
            && let Ok(shortcuts) =
                names.split(NEXT_SHORTCUT).map(str::parse).collect::<Result<Vec<_>, _>>()
        {
            *names = joined(&shortcuts);
        }
        self
    }

    /// All at once or not at all, for those who may read the results.
    pub fn write(&self, path: &Path, results: &std::fs::File) -> std::io::Result<()> {
        let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        writeln!(draft, "{}", serde_json::to_string_pretty(self)?)?;
        draft.as_file().set_permissions(results.metadata()?.permissions())?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    }

    pub fn has_same_version(&self, earlier: &RunRecord) -> bool {
        self.version == earlier.version
    }

    /// In words, what the earlier run had and this one has not.
    pub fn differences(&self, earlier: &RunRecord) -> Vec<String> {
        let mut differences = Vec::new();
        let names: BTreeSet<&String> = self.options.keys().chain(earlier.options.keys()).collect();
        for name in names {
            let typed = |record: &RunRecord| match record.options.get(name) {
                Some(value) => format!("{name} {value}").trim_end().to_owned(),
                None => format!("no {name}"),
            };
            if self.options.get(name) != earlier.options.get(name) {
                differences.push(format!(
                    "it had {}, and this run has {}",
                    typed(earlier),
                    typed(self)
                ));
            }
        }
        let texts = |record: &RunRecord| -> Vec<String> {
            record.rule_files.iter().map(|file| file.text.clone()).collect()
        };
        if texts(self) == texts(earlier) {
            return differences;
        }
        if self.file_names() == earlier.file_names() {
            for (now, then) in self.rule_files.iter().zip(&earlier.rule_files) {
                if now.text != then.text {
                    differences.push(format!("the rule file `{}` has changed", now.name));
                }
            }
        } else {
            let (then, now) = (earlier.file_names(), self.file_names());
            differences.push(format!("it had {then}, and this run has {now}"));
        }
        differences
    }

    fn file_names(&self) -> String {
        let names: Vec<String> =
            self.rule_files.iter().map(|file| format!("`{}`", file.name)).collect();
        if names.is_empty() {
            "no rule files".to_owned()
        } else {
            format!("the rules of {}", names.join(", "))
        }
    }
}

/// A default counts as not given, so that to spell it out changes nothing.
fn as_typed(rules: &Rules, options: &Options, format: Format) -> BTreeMap<String, String> {
    // Taken apart in full, so that a new option cannot be forgotten here.
    let Options { classify, shard, profile: _ } = options;
    let Settings {
        kind,
        colours,
        blocks,
        alphabet,
        max_level,
        assume_unique,
        budget,
        time_limit,
        without,
        threads: _,
        observer: _,
    } = &rules.settings;

    // A time limit lifts the usual budget, unless that is asked for.
    let budget = budget.filter(|&budget| budget != Settings::USUAL_BUDGET || time_limit.is_some());
    let options = [
        ("--theory", rules.theory.as_ref().map(|own| own.text.replace(char::is_whitespace, ""))),
        ("--classify", classify.map(|own| own.name().to_owned())),
        ("--max-level", max_level.map(|level| level.to_string())),
        ("--assume-unique", assume_unique.then(String::new)),
        ("--budget", budget.map(|budget| budget.to_string())),
        ("--time-limit", time_limit.map(|limit| limit.as_secs_f64().to_string())),
        ("--without", (!without.is_empty()).then(|| joined(without))),
        ("--kind", kind.clone().filter(|kind| kind != "sudoku")),
        ("--colours", colours.map(|colours| colours.to_string())),
        ("--blocks", blocks.map(|blocks| blocks.to_string())),
        ("--alphabet", alphabet.map(|alphabet| alphabet.to_string())),
        ("--shard", Some(shard.to_string())),
        ("--format", Some(format!("{format:?}").to_lowercase())),
    ];
    options.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
}

fn joined(shortcuts: &[Shortcut]) -> String {
    let names: BTreeSet<&str> = shortcuts.iter().map(|shortcut| shortcut.name()).collect();
    Vec::from_iter(names).join(NEXT_SHORTCUT)
}
