//! The rules about the source that the compiler cannot keep.

use std::path::{Path, PathBuf};

/// The Rust files under a folder of the project, with their texts.
fn sources(folder: &str) -> Vec<(PathBuf, String)> {
    let (mut waiting, mut files) =
        (vec![Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)], vec![]);
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            files.push((path, text));
        }
    }
    assert!(files.len() > 10, "{folder}");
    files
}

#[test]
fn the_shells_call_only_the_public_library() {
    for (path, text) in sources("src/shells") {
        for inner in ["sudolog_", "api::", "crate::library"] {
            assert!(!text.contains(inner), "{} uses {inner}", path.display());
        }
    }
    // The shells are in the library's crate, so they could call whatever this marks.
    for (path, text) in sources("src/api") {
        assert!(!text.contains("pub(crate)"), "{}: use pub(in crate::api)", path.display());
    }
}

#[test]
fn json_is_written_from_types() {
    for (path, text) in [sources("src"), sources("crates")].concat() {
        assert!(!text.contains("json!"), "{}", path.display());
    }
}
