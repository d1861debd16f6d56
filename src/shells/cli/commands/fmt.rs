//! `sudolog fmt`

use super::{Outcome, negative_if};
use crate::Input;
use crate::shells::cli::arguments::Fmt;
use crate::shells::cli::terminal::{tell, tell_diagnostics};
use crate::shells::cli::{Exit, Failure, Output};
use crate::wording::{cannot_read, cannot_write, printable};
use serde::Serialize;
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(Serialize)]
struct Report {
    files: Vec<FileReport>,
}

#[derive(Serialize)]
struct FileReport {
    file: String,
    #[serde(flatten)]
    outcome: FileOutcome,
}

#[derive(Serialize)]
#[serde(untagged)]
enum FileOutcome {
    Formatted {
        changed: bool,
        /// Only of standard input.
        text: Option<String>,
    },
    Failed(Failure),
}

pub fn run(Fmt { paths, check }: Fmt, output: &mut Output) -> Outcome {
    let (mut exit, mut files, mut found) = (Exit::Success, Vec::new(), Vec::new());
    paths.iter().try_for_each(|path| gather(path, &mut found))?;
    for path in found {
        let file = path.display().to_string();
        let outcome = format(&path, &file, check).unwrap_or_else(FileOutcome::Failed);
        exit = exit.max(announce(&file, &outcome, check, output)?);
        files.push(FileReport { file, outcome });
    }
    if output.is_json() {
        output.json(&Report { files })?;
    }
    Ok(exit)
}

fn format(path: &Path, name: &str, only_checks: bool) -> Result<FileOutcome, Failure> {
    let is_piped = name == "-";
    let file = if is_piped {
        Input::read_verbatim(name, std::io::stdin())?
    } else {
        let opened = std::fs::File::open(path);
        Input::read_verbatim(
            name,
            opened.map_err(|error| Failure::Message(cannot_read(name, &error)))?,
        )?
    };
    let text = crate::format(&file)?;
    let changed = text != file.text;
    if changed && !only_checks && !is_piped {
        replace(path, &text).map_err(|error| Failure::Message(cannot_write(name, &error)))?;
    }
    Ok(FileOutcome::Formatted { changed, text: is_piped.then_some(text) })
}

fn announce(name: &str, outcome: &FileOutcome, only_checks: bool, output: &mut Output) -> Outcome {
    match outcome {
        FileOutcome::Failed(failure) => {
            let Some(diagnostics) = failure.diagnostics() else {
                tell(format_args!("error: {failure}"));
                return Ok(Exit::CannotRun);
            };
            tell_diagnostics(diagnostics);
            tell(format_args!("{name} is left as it is"));
            Ok(Exit::Negative)
        }
        FileOutcome::Formatted { changed, text } => {
            match text {
                _ if output.is_json() => {}
                Some(text) if !only_checks => output.text(text)?,
                _ if *changed => {
                    let state = if only_checks { "not formatted" } else { "formatted" };
                    output.line(printable(&format!("{name}: {state}")))?;
                }
                _ => {}
            }
            Ok(negative_if(*changed && only_checks))
        }
    }
}

/// A file, or the rule files within a folder. Links and hidden names in a folder are not followed.
fn gather(path: &Path, found: &mut Vec<PathBuf>) -> Result<(), Failure> {
    if !path.is_dir() {
        found.push(path.to_owned());
        return Ok(());
    }
    let entries =
        path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<PathBuf> =
        entries.map_err(|error| Failure::Message(cannot_read(path.display(), &error)))?;
    entries.sort();
    entries.retain(|entry| {
        let is_hidden =
            entry.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !entry.is_symlink()
            && !is_hidden
            && (entry.is_dir() || entry.extension().is_some_and(|end| end == "rules"))
    });
    entries.iter().try_for_each(|entry| gather(entry, found))
}

/// Replaces a file's content all at once or not at all, through any link, keeping its permissions.
fn replace(path: &Path, text: &str) -> std::io::Result<()> {
    let path = path.canonicalize()?;
    let permissions = path.metadata()?.permissions();
    if permissions.readonly() {
        return Err(std::io::ErrorKind::PermissionDenied.into());
    }
    let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().set_permissions(permissions)?;
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|refusal| refusal.error)
}
