//! Names the certificates of proofs, and writes them into a folder.

use crate::Error;
use crate::wording::{cannot_read, cannot_write};
use std::collections::HashSet;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use sudolog_prover::prove::Certificate;

/// For each of the two parts of a name, since file systems allow 255 bytes in all.
const MAX_PART_BYTES: usize = 100;

/// Where the certificates of one rule go.
pub struct Destination<'a> {
    folder: &'a Path,
    /// Begins the name of each.
    prefix: String,
}

/// Makes the folder ready, and gives a destination for each of the rules. The folder must be new or
/// empty, so that no file is overwritten and none from an earlier run passes for one of this run.
pub fn prepare<'a, 'r>(
    folder: &'a Path,
    rules: impl Iterator<Item = &'r str>,
) -> Result<Vec<Destination<'a>>, Error> {
    let name = folder.display();
    let refuse = |fault| {
        Err(Error::new(format!("`{name}` {fault}; certificates need a new or empty folder")))
    };
    if folder.as_os_str().is_empty() || folder == "-" || folder.exists() && !folder.is_dir() {
        return refuse("is not a folder");
    }
    let unwritable = |error| Error::new(cannot_write(&name, &error));
    fs::create_dir_all(folder).map_err(unwritable)?;
    let mut entries = folder.read_dir().map_err(|error| Error::new(cannot_read(&name, &error)))?;
    if entries.next().is_some() {
        return refuse("is not empty");
    }
    // Proofs can take long, so find out now whether they can be saved.
    tempfile::tempfile_in(folder).map_err(unwritable)?;

    let mut taken = HashSet::new();
    let destination = |rule| {
        let plain = name_part(rule);
        let (mut prefix, mut copy) = (plain.clone(), 1);
        // Some file systems do not tell capitals from small letters.
        while !taken.insert(prefix.to_lowercase()) {
            copy += 1;
            prefix = format!("{plain}+{copy}");
        }
        Destination { folder, prefix }
    };
    Ok(rules.map(destination).collect())
}

impl Destination<'_> {
    /// Returns their names, without the extensions.
    pub fn write(&self, certificates: &[Certificate]) -> Result<Vec<String>, Error> {
        let (mut names, width) = (Vec::new(), certificates.len().to_string().len());
        for (number, certificate) in (1..).zip(certificates) {
            let title = name_part(&certificate.claim.title);
            let name = format!("{}_{number:0width$}_{title}", self.prefix);
            self.create(&format!("{name}.cnf"), certificate.dimacs())?;
            self.create(&format!("{name}.drat"), certificate.drat())?;
            names.push(name);
        }
        Ok(names)
    }

    fn create(&self, name: &str, content: impl Display) -> Result<(), Error> {
        let path = self.folder.join(name);
        let written = File::create_new(&path).and_then(|file| {
            let mut writer = BufWriter::new(file);
            write!(writer, "{content}")?;
            writer.flush()
        });
        written.map_err(|error| Error::new(cannot_write(path.display(), &error)))
    }
}

/// The letters and digits of a text, with hyphens between its words.
fn name_part(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut part = words.collect::<Vec<_>>().join("-");
    part.truncate(part.floor_char_boundary(MAX_PART_BYTES));
    part
}
