//! Gives the checker its rule files: from texts that stand in for them, or else from the disk.

use super::Input;
use std::cell::RefCell;
use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use sudolog_language::check::Files;

pub struct RuleFiles<'a> {
    /// Where two have one name, the first counts.
    stand_ins: &'a [Input],
    reads_disk: bool,
    /// Each file that was read, once.
    read: RefCell<Vec<Input>>,
    identities: RefCell<HashSet<PathBuf>>,
}

impl<'a> RuleFiles<'a> {
    pub fn new(stand_ins: &'a [Input], reads_disk: bool) -> Self {
        let (read, identities) = Default::default();
        RuleFiles { stand_ins, reads_disk, read, identities }
    }

    /// The files that were read, in order.
    pub fn into_read(self) -> Vec<Input> {
        self.read.into_inner()
    }

    /// A path that is the same for every way of naming the file.
    fn identity(&self, path: &Path) -> PathBuf {
        if self.reads_disk
            && let Ok(canonical) = path.canonicalize()
        {
            return canonical;
        }
        tidied(path)
    }
}

impl Files for RuleFiles<'_> {
    fn read(&self, path: &Path) -> Result<(PathBuf, String), String> {
        let identity = self.identity(path);
        let is_wanted = |own: &&Input| self.identity(Path::new(&own.name)) == identity;
        let file = match self.stand_ins.iter().find(is_wanted) {
            Some(stand_in) => stand_in.clone(),
            None if self.reads_disk => Input::open(path).map_err(|error| error.to_string())?,
            None => {
                let name = path.display();
                return Err(format!(
                    "`{name}` is not among the files that were named at the start"
                ));
            }
        };
        if self.identities.borrow_mut().insert(identity.clone()) {
            self.read.borrow_mut().push(file.clone());
        }
        Ok((identity, file.text))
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
