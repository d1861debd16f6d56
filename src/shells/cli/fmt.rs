//! `sudolog fmt`

use super::arguments::Fmt;
use super::report::printable;
use super::{Exit, Failure, Output, files, tell_rendered};
use serde_json::json;
use std::path::{Path, PathBuf};
use sudolog_language::syntax::{self, Sources};

pub(super) fn run(Fmt { paths, check }: Fmt, output: &mut Output) -> Result<Exit, Failure> {
    let (mut exit, mut results, mut found) = (Exit::Success, Vec::new(), Vec::new());
    paths.iter().try_for_each(|path| gather(path, &mut found))?;
    for path in found {
        let (name, is_piped) = (path.display().to_string(), path == Path::new("-"));
        let outcome = formatted(&path, &name).and_then(|(text, is_changed)| {
            if is_changed && !check && !is_piped {
                files::replace(&path, &text).map_err(|error| files::cannot_write(&name, &error))?;
            }
            Ok((text, is_changed))
        });
        let mut result = outcome.as_ref().map_or_else(
            Failure::json,
            |(text, is_changed)| json!({ "changed": is_changed, "text": is_piped.then_some(text) }),
        );
        result["file"] = json!(name);
        results.push(result);
        match outcome {
            Err(failure) => {
                let is_mistake = matches!(failure, Failure::Diagnostics { .. });
                tell_rendered(if is_mistake {
                    format!("{failure}\n{} is left as it is", printable(&name))
                } else {
                    printable(&format!("error: {failure}"))
                });
                exit = exit.max(if is_mistake { Exit::Negative } else { Exit::CannotRun });
            }
            Ok((text, is_changed)) => {
                exit = exit.max(if is_changed && check { Exit::Negative } else { Exit::Success });
                if !output.is_json() && is_piped && !check {
                    output.text(text)?;
                } else if !output.is_json() && is_changed {
                    output.line(printable(&format!(
                        "{name}: {}",
                        if check { "not formatted" } else { "formatted" }
                    )))?;
                }
            }
        }
    }
    if output.is_json() {
        output.line(json!({ "files": results }))?;
    }
    Ok(exit)
}

/// A file, or the rule files within a folder. Links and hidden names in a folder are not followed.
fn gather(path: &Path, found: &mut Vec<PathBuf>) -> Result<(), Failure> {
    if !path.is_dir() {
        found.push(path.to_owned());
        return Ok(());
    }
    let entries =
        path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<PathBuf> = entries.map_err(|error| {
        Failure::Message(files::cannot_read(&path.display().to_string(), &error))
    })?;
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

/// The text, and whether it differs from the file's.
fn formatted(path: &Path, name: &str) -> Result<(String, bool), Failure> {
    let bytes = match name {
        "-" => files::read_bytes(Ok(std::io::stdin()), "standard input"),
        _ => files::read_bytes(std::fs::File::open(path), name),
    };
    let text = String::from_utf8(bytes.map_err(Failure::Message)?)
        .ok()
        .filter(|text| !text.contains('\0'));
    let text = text.ok_or_else(|| {
        Failure::Message(format!("`{name}` is not UTF-8, so it is left as it is"))
    })?;
    let mut sources = Sources::default();
    let file = sources.add(name, text);
    let formatted =
        syntax::format(&sources, file).map_err(|mistakes| Failure::of(&sources, &mistakes))?;
    let is_changed = formatted != sources.text(file);
    Ok((formatted, is_changed))
}
