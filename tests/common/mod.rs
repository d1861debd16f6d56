//! Runs the real binary.

// Each test program uses its own part of this.
#![allow(dead_code)]

use serde_json::Value;
use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, Stdio};

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|_| panic!("not JSON: {}{}", self.out, self.err))
    }

    /// The second column of what `rate` printed.
    pub fn ratings(&self) -> Vec<String> {
        self.out.lines().map(|line| line.split('\t').nth(1).unwrap_or("").to_owned()).collect()
    }

    /// What the steps of `match --format json` conclude, as `-n5r1c2` and `+n5r1c2`.
    pub fn conclusions(&self) -> BTreeSet<String> {
        let json = self.json();
        let steps = json["steps"].as_array().unwrap_or_else(|| panic!("no steps: {}", self.err));
        let signed = |field: &'static str, sign: char| {
            steps
                .iter()
                .flat_map(move |step| step[field].as_array().unwrap())
                .map(move |label| format!("{sign}{}", label.as_str().unwrap()))
        };
        signed("values", '+').chain(signed("eliminations", '-')).collect()
    }
}

pub fn sudolog(arguments: &[&str]) -> Run {
    sudolog_reading(arguments, b"")
}

pub fn sudolog_reading(arguments: &[&str], input: &[u8]) -> Run {
    let mut child = Command::new(env!("CARGO_BIN_EXE_sudolog"))
        .args(arguments)
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|threads| {
        threads.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let run = Run {
        status: output.status.code().unwrap_or(-1),
        out: text(output.stdout),
        err: text(output.stderr),
    };
    assert!((0..=3).contains(&run.status), "sudolog {arguments:?} crashed: {}", run.err);
    run
}

/// A folder that is removed when this is dropped.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn create() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    /// Writes a file, and returns its path.
    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.0.path().join(name);
        std::fs::write(&path, content).unwrap();
        path.to_str().unwrap().to_owned()
    }
}

/// A file of the project.
pub fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The files in a folder of the project that have this extension, in order.
pub fn files_in(folder: &str, extension: &str) -> Vec<String> {
    let entries = std::fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let names =
        entries.map(|entry| format!("{folder}/{}", entry.unwrap().file_name().to_str().unwrap()));
    let mut names: Vec<String> = names.filter(|name| name.ends_with(extension)).collect();
    names.sort();
    assert!(!names.is_empty(), "no {extension} files in {folder}");
    names
}
