//! Reads and writes whole files.

use super::Failure;
use std::io::{Read, Write};
use std::path::{Component, Path, PathBuf};
use sudolog_language::check::Files;

/// For a rule file, or a file with one puzzle.
const MAX_FILE_BYTES: u64 = 16 << 20;

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<(PathBuf, String), String> {
        let text = read_text(std::fs::File::open(path), &path.display().to_string())?;
        Ok((path.canonicalize().unwrap_or_else(|_| path.to_owned()), text))
    }
}

/// Texts that stand in for files, such as those open in an editor.
pub struct Texts<'a> {
    pub texts: &'a [(PathBuf, String)],
    /// Whether other files may be read from the disk.
    pub reads_disk: bool,
}

impl Files for Texts<'_> {
    fn read(&self, path: &Path) -> Result<(PathBuf, String), String> {
        let identity = |path: &Path| {
            path.canonicalize().ok().filter(|_| self.reads_disk).unwrap_or_else(|| tidied(path))
        };
        let wanted = identity(path);
        match self.texts.iter().find(|(own, _)| identity(own) == wanted) {
            Some((_, text)) => Ok((wanted, text.clone())),
            None if self.reads_disk => Disk.read(path),
            None => Err(format!(
                "`{}` is not among the files that were named at the start",
                path.display()
            )),
        }
    }
}

/// Without `.`, and without `..` after a name.
fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            _ => tidy.push(part),
        }
    }
    tidy
}

/// Replaces a file's content all at once or not at all, through any link, keeping its permissions.
pub fn replace(path: &Path, text: &str) -> std::io::Result<()> {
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

pub fn read_bytes(source: std::io::Result<impl Read>, name: &str) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    source
        .and_then(|source| source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| cannot_read(name, &error))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(format!("`{name}` is larger than {} MiB", MAX_FILE_BYTES >> 20));
    }
    Ok(bytes)
}

/// The text without a byte-order mark, and with every line ending as LF.
pub fn read_text(source: std::io::Result<impl Read>, name: &str) -> Result<String, String> {
    let bytes = read_bytes(source, name)?;
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(format!("`{name}` is a workbook or an archive; save it as CSV, or unpack it"));
    }
    let text = super::decode::whole(&bytes);
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

pub fn reason(error: &std::io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase()
}

pub fn cannot_read(name: &str, error: &std::io::Error) -> String {
    format!("cannot read `{name}`: {}", reason(error))
}

pub fn cannot_write(name: &str, error: &std::io::Error) -> Failure {
    Failure::Message(format!("cannot write `{name}`: {}", reason(error)))
}
