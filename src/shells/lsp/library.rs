//! The library is built in, so an editor is sent to read-only copies of its files.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};

fn cache() -> Option<PathBuf> {
    let variable =
        |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let base = variable("XDG_CACHE_HOME").or_else(|| variable("LOCALAPPDATA"));
    Some(base.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("sudolog"))
}

pub fn is_copy(path: &Path) -> bool {
    cache().is_some_and(|cache| path.starts_with(cache))
}

/// Its folder is named after its content, so that versions do not meet.
pub fn copy(name: &str, text: &str) -> Option<PathBuf> {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    let folder = cache()?.join(format!("{:016x}", hasher.finish()));
    let path = folder.join(Path::new(name).file_name()?);
    if !path.exists() {
        std::fs::create_dir_all(&folder).ok()?;
        let mut draft = tempfile::NamedTempFile::new_in(&folder).ok()?;
        draft.write_all(text.as_bytes()).ok()?;
        let mut permissions = draft.as_file().metadata().ok()?.permissions();
        permissions.set_readonly(true);
        draft.as_file().set_permissions(permissions).ok()?;
        draft.persist(&path).ok()?;
    }
    Some(path)
}
