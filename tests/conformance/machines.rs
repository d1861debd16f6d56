//! Runs on many machines and on old ones. GNU parallel and QEMU's user mode must be installed.

use crate::Finding;
use crate::common::{read, sudolog};
use std::path::Path;
use std::process::Command;

pub fn gnu_parallel(_: &Path) -> Vec<Finding> {
    let page = read("docs/collections.md");
    let recipe = page.split("```sh\n").find(|block| block.starts_with("parallel ")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("puzzles.txt"),
        read("examples/collection.txt") + &read("examples/easy.txt"),
    )
    .unwrap();
    let binaries = Path::new(env!("CARGO_BIN_EXE_sudolog")).parent().unwrap();
    let run = Command::new("sh")
        .args(["-ec", recipe.split("```").next().unwrap()])
        .env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()))
        .current_dir(&folder)
        .output()
        .unwrap();
    let expected =
        sudolog(&["rate", "--theory", "B", folder.path().join("puzzles.txt").to_str().unwrap()])
            .out;
    let is_same = std::fs::read_to_string(folder.path().join("rated.txt"))
        .is_ok_and(|found| found == expected);
    let differences = (!is_same).then(|| String::from_utf8_lossy(&run.stderr).into_owned());
    vec![Finding {
        name: "shards under GNU parallel".to_owned(),
        cases: 1,
        differences: differences.into_iter().collect(),
        allowed: 0,
    }]
}

/// The emulated processor lacks AVX2 and popcount, so the portable kernels run.
pub fn old_processor(_: &Path) -> Vec<Finding> {
    let cases =
        [["--theory", "W"], ["--theory", "gB"], ["--classify", "BxB"], ["--theory", "default"]];
    let differs = |options: &&[&str; 2]| {
        let arguments = [&["rate", "examples/collection.txt"], &options[..]].concat();
        let mut emulator = Command::new("qemu-x86_64");
        emulator.args(["-cpu", "qemu64", env!("CARGO_BIN_EXE_sudolog")]).args(&arguments);
        !emulator.output().is_ok_and(|run| run.stdout == sudolog(&arguments).out.as_bytes())
    };
    let finding = || Finding {
        name: "ratings without AVX2".to_owned(),
        cases: cases.len(),
        differences: cases.iter().filter(differs).map(|options| options.join(" ")).collect(),
        allowed: 0,
    };
    Vec::from_iter(cfg!(target_arch = "x86_64").then(finding))
}
