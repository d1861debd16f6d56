//! All that can change a row of `rate`, apart from its puzzle. The results file has no room for
//! it, since programs parse that line by line, so it is kept in a hidden file beside it.

use crate::shells::cli::arguments::{Format, KindOptions, Rate, RuleOptions};
use crate::shells::cli::{Context, files};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use sudolog_language::syntax::FileId;

#[derive(Serialize, Deserialize)]
pub struct Settings {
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

impl Settings {
    pub fn of(arguments: &Rate, format: Format, context: &Context) -> Settings {
        let sources = &context.program.sources;
        let mut rule_files = Vec::new();
        for file in
            (0..sources.next_file().0).map(FileId).filter(|&file| !context.is_library_file(file))
        {
            // The name of the kind is among the sources too, for its messages.
            if sources.name(file) != "--kind" {
                let (name, text) = (sources.name(file).to_owned(), sources.text(file).to_owned());
                rule_files.push(RuleFile { name, text });
            }
        }
        let version = env!("CARGO_PKG_VERSION").to_owned();
        Settings { version, options: options(arguments, format), rule_files }
    }

    /// Where those of a results file are kept. The dot keeps it out of patterns such as `part-*`.
    pub fn path_for(results: &Path) -> PathBuf {
        let results = results.canonicalize().unwrap_or_else(|_| results.to_owned());
        let mut name = std::ffi::OsString::from(".");
        name.push(results.file_name().unwrap_or_default());
        name.push(".sudolog");
        results.with_file_name(name)
    }

    /// `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Settings>, String> {
        let name = path.display().to_string();
        match std::fs::read(path) {
            Ok(bytes) => serde_json::from_slice(&bytes)
                .map(Some)
                .map_err(|error| format!("`{name}` is damaged: {error}")),
            Err(error)
                if [ErrorKind::NotFound, ErrorKind::InvalidFilename].contains(&error.kind()) =>
            {
                Ok(None)
            }
            Err(error) => Err(files::cannot_read(&name, &error)),
        }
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

    pub fn has_same_version(&self, earlier: &Settings) -> bool {
        self.version == earlier.version
    }

    /// In words, what the earlier run had and this one has not.
    pub fn differences(&self, earlier: &Settings) -> Vec<String> {
        let mut differences = Vec::new();
        let names: BTreeSet<&String> = self.options.keys().chain(earlier.options.keys()).collect();
        for name in names {
            let typed = |settings: &Settings| match settings.options.get(name) {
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
        let texts = |settings: &Settings| -> Vec<String> {
            settings.rule_files.iter().map(|file| file.text.clone()).collect()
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
fn options(arguments: &Rate, format: Format) -> BTreeMap<String, String> {
    // Taken apart in full, so that a new option cannot be forgotten here.
    let Rate { file: _, output: _, resume: _, quiet: _, work: _, shard, classify, theory, kind } =
        arguments;
    let KindOptions { kind, colours, blocks, alphabet } = kind;
    let RuleOptions { files: _, max_level, assume_unique, budget, time_limit, without } =
        &theory.rules;

    let rewrites: BTreeSet<String> = without.iter().map(|own| own.names()[0].to_owned()).collect();
    let is_usual_budget = theory.rules.budget() == RuleOptions::default().budget();
    let options = [
        ("--theory", theory.list.as_ref().map(|list| list.replace(char::is_whitespace, ""))),
        ("--classify", classify.map(word)),
        ("--max-level", max_level.map(|level| level.to_string())),
        ("--assume-unique", assume_unique.then(String::new)),
        // A time limit lifts the usual budget, unless that is asked for.
        (
            "--budget",
            budget
                .filter(|_| !is_usual_budget || time_limit.is_some())
                .map(|budget| budget.to_string()),
        ),
        ("--time-limit", time_limit.map(|limit| limit.as_secs_f64().to_string())),
        ("--without", (!rewrites.is_empty()).then(|| Vec::from_iter(rewrites).join(" --without "))),
        ("--kind", kind.clone().filter(|kind| kind != "sudoku")),
        ("--colours", colours.map(|colours| colours.to_string())),
        ("--blocks", blocks.map(|shape| format!("{}x{}", shape.block_height, shape.block_width))),
        ("--alphabet", alphabet.map(String::from)),
        ("--shard", Some(format!("{}/{}", shard.index + 1, shard.count))),
        ("--format", Some(word(format))),
    ];
    options.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
}

fn word(value: impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
