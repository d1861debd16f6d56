//! Texts that come in: puzzles, paths, rule files and lists of rules.

#[cfg_attr(target_family = "wasm", path = "decode_wasm.rs")]
pub(super) mod decode;
mod files;
pub(super) mod lines;

pub(super) use files::RuleFiles;

use super::Error;
use crate::wording::cannot_read;
use std::borrow::Cow;
use std::io::Read;
use std::path::Path;
use sudolog_formats::input::{self, maps};

/// For a rule file, or a file with one puzzle. Only `rate` streams its input.
const MAX_BYTES: u64 = 16 << 20;

/// A text, with the name by which messages call it. A plain string converts into "the puzzle".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    /// Such as the path of its file, or the option that it was given to.
    pub name: String,
    /// What it says.
    pub text: String,
}

impl Input {
    /// Names a text.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Input {
        Input { name: name.into(), text: text.into() }
    }

    /// Reads a file, in whatever encoding and with whatever line endings it was saved.
    pub fn open(path: impl AsRef<Path>) -> Result<Input, Error> {
        let name = path.as_ref().display().to_string();
        match std::fs::File::open(path) {
            Ok(file) => Input::read(&name, file),
            Err(error) => Err(Error::new(cannot_read(name, &error))),
        }
    }

    /// The same for any source of bytes.
    pub fn read(name: &str, source: impl Read) -> Result<Input, Error> {
        let bytes = bytes(name, source)?;
        if bytes.starts_with(b"PK\x03\x04") {
            let advice = "save it as CSV, or unpack it";
            return Err(Error::new(format!("`{name}` is a workbook or an archive; {advice}")));
        }
        Ok(Input::new(name, decode::whole(&bytes).replace("\r\n", "\n").replace('\r', "\n")))
    }

    /// Reads a text that is to be written back, and so must not change on the way in.
    pub fn read_verbatim(name: &str, source: impl Read) -> Result<Input, Error> {
        match String::from_utf8(bytes(name, source)?) {
            Ok(text) if !text.contains('\0') => Ok(Input::new(name, text)),
            _ => Err(Error::new(format!("`{name}` is not UTF-8, so it is left as it is"))),
        }
    }

    /// Whether a text looks like a puzzle, if perhaps a damaged one, rather than a file's name.
    pub fn looks_like_puzzle(text: &str) -> bool {
        let cells = text.chars().filter(|c| c.is_ascii_digit() || ".*_-".contains(*c)).count();
        let is_mostly_cells = cells * 2 > text.len() && !text.contains('/');
        is_mostly_cells
            || cells > 60
            || text.contains(": ")
            || text.contains('\n')
            || maps::is_one_line(text)
            || input::is_game(text)
            || text.contains("; ")
            || input::kind_of(text, &|_, _| false).is_some()
    }
}

impl From<&str> for Input {
    fn from(text: &str) -> Input {
        Input::new("the puzzle", text)
    }
}

impl From<&String> for Input {
    fn from(text: &String) -> Input {
        Input::from(text.as_str())
    }
}

fn bytes(name: &str, source: impl Read) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    if let Err(error) = source.take(MAX_BYTES + 1).read_to_end(&mut bytes) {
        return Err(Error::new(cannot_read(name, &error)));
    }
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::new(format!("`{name}` is larger than {} MiB", MAX_BYTES >> 20)));
    }
    Ok(bytes)
}

/// No format has a use for NUL, which pads files and each letter of unmarked UTF-16.
fn without_nul(text: Cow<str>) -> String {
    if text.contains('\0') { text.replace('\0', "") } else { text.into_owned() }
}
