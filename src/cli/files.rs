//! Reads and writes whole files.

use super::Failure;
use crate::check::Files;
use std::io::Read;
use std::path::{Path, PathBuf};

/// For a rule file, or a file with one puzzle.
const MAX_FILE_BYTES: u64 = 16 << 20;

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<(PathBuf, String), String> {
        let text = read_text(std::fs::File::open(path), &path.display().to_string())?;
        Ok((path.canonicalize().unwrap_or_else(|_| path.to_owned()), text))
    }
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
    let text = super::decode::whole(&read_bytes(source, name)?);
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn reason(error: &std::io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase()
}

pub fn cannot_read(name: &str, error: &std::io::Error) -> String {
    format!("cannot read `{name}`: {}", reason(error))
}

pub fn cannot_write(name: &str, error: &std::io::Error) -> Failure {
    Failure::Message(format!("cannot write `{name}`: {}", reason(error)))
}
