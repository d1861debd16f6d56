//! Input beyond the limits, and a machine that fails. `benches/` measures how long they take.
#![cfg(target_os = "linux")]

use crate::common::{Folder, read, sudolog};
use crate::oversized::{Case, cases, chessboard};
use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

/// The status, and all that was printed. In the script, `"$@"` is sudolog with the arguments.
fn in_shell(script: &str, arguments: &[&str]) -> (i32, String) {
    let mut shell = Command::new("sh");
    shell.args(["-c", script, "sh", env!("CARGO_BIN_EXE_sudolog")]).args(arguments);
    let run = shell.current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    (
        run.status.code().unwrap_or(-1),
        String::from_utf8_lossy(&[run.stdout, run.stderr].concat()).into_owned(),
    )
}

#[test]
fn oversized_input_ends_in_an_answer_or_a_refusal_within_2_gb() {
    for Case { name, arguments, text, status, words } in cases(20 << 20) {
        let folder = Folder::create();
        let file = folder.file("input", text);
        let mut arguments: Vec<&str> =
            arguments.iter().map(|&own| if own == "{}" { &file } else { own }).collect();
        arguments.extend(arguments.contains(&"--rules").then_some("--budget=20"));
        let (found, printed) = in_shell("ulimit -v 2000000; exec \"$@\"", &arguments);
        assert!(found == status && printed.contains(words), "{name}: {found}, {printed:.2000}");
    }
}

#[test]
fn a_message_names_the_one_limit_that_was_hit() {
    const NAMES: [&str; 4] = ["--budget", "--time-limit", "--max-level", "at most 100000"];
    let (folder, empty) = (Folder::create(), ".".repeat(81));
    let endless = "chain again(z: Label) {
            step (x: Label) { x = z }
            end (x: Label) { exists s, t in earlier { s.x != t.x and t.x != x } }
        }
        rule again[k in 1..](z: Label) { open(z) and again[k](z) => not candidate(z) }
        rule copy = bug-plus-one";
    let rules = folder.file("a.rules", endless);
    let (hard, soon) = ("examples/harder.txt", "--time-limit=0.000001");
    for (arguments, limit) in [
        (&["solve", "--budget=1", "--theory", "w-whip", hard][..], 0),
        (&["solve", soon, "--theory", "w-whip", hard], 1),
        (&["match", "--budget=1", "w-whip", hard], 0),
        (&["match", soon, "w-whip", hard], 1),
        (&["match", "--rules", &rules, "again", &empty], 2),
        (&["query", "x, y: Label where x != y", hard], 3),
        (&["search", "--count", "--budget=1", &empty], 0),
        (&["search", "--count", soon, &empty], 1),
        (&["why", soon, "w-whip", hard], 1),
        (&["prove", "--only", "copy", "--budget=1", "--jobs=1", &rules], 0),
        (&["prove", "--only", "copy", soon, &rules], 1),
    ] {
        let run = sudolog(arguments);
        let printed = run.out + &run.err;
        let named: Vec<usize> = (0..4).filter(|&at| printed.contains(NAMES[at])).collect();
        assert_eq!((run.status, named), (3, vec![limit]), "{arguments:?}: {printed:.2000}");
    }
}

/// The limit on CPU time ends a run that ignores its own, so that this fails rather than hangs.
#[test]
fn a_proof_on_a_large_map_keeps_to_its_time_limit() {
    let folder = Folder::create();
    let map = folder.file("map.txt", chessboard(100));
    let text = "@level(1) rule rash(x, y, w: Label) { linked(x, y) and linked(y, w) and open(w) => value(x) }";
    let rash = folder.file("a.rules", text);
    for (subject, expected) in [("--only=whip", "whip: proved"), (&rash, "rash: refuted")] {
        let arguments = ["prove", "--kind", "map", "--on", &map, "--time-limit", "5", subject];
        let (status, printed) = in_shell("ulimit -t 60; exec \"$@\"", &arguments);
        let is_late = status == 3 && printed.contains("--time-limit");
        assert!(printed.starts_with(expected) || is_late, "{status}: {printed:.500}");
    }
}

#[test]
fn a_full_disk_or_an_unreadable_file_is_an_error() {
    for arguments in [
        &["rate", "examples/collection.txt"][..],
        &["solve", "examples/easy.txt"],
        &["solve", "--format", "html", "examples/easy.txt"],
        &["generate", "--count", "1000000"],
        &["search", "--all", &".".repeat(81)],
        &["completions", "bash"],
    ] {
        let (status, printed) = in_shell("exec \"$@\" >/dev/full", arguments);
        assert!(status == 2 && printed.contains("no space left"), "{arguments:?}: {printed}");
    }
    for command in ["solve", "rate", "check", "colour", "prove", "test", "studio"] {
        for file in ["examples/missing.txt", "examples"] {
            let (status, printed) = in_shell("exec \"$@\"", &[command, file]);
            assert!(status == 2 && printed.contains("cannot read"), "{command} {file}: {printed}");
        }
    }
}

fn started(arguments: &[&str]) -> (std::process::Child, BufReader<std::process::ChildStdout>) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sudolog"));
    let mut child =
        command.args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap());
    assert!(output.read_line(&mut String::new()).unwrap() > 0);
    (child, output)
}

#[test]
fn a_closed_pipe_ends_quietly_and_ctrl_c_leaves_whole_lines() {
    let folder = Folder::create();
    let many = folder.file("many", read("examples/collection.txt").repeat(2_000));
    for arguments in [&["rate", "--theory", "B", &many][..], &["generate", "--count", "100000000"]]
    {
        let (child, output) = started(arguments);
        drop(output);
        let run = child.wait_with_output().unwrap();
        assert!(run.status.success() && run.stderr.is_empty(), "{arguments:?}");

        let ((mut child, mut output), mut rest) = (started(arguments), String::new());
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -INT {}", child.id())])
                .status()
                .unwrap()
                .success()
        );
        output.read_to_string(&mut rest).unwrap();
        assert!(!child.wait().unwrap().success());
        assert!(rest.split_inclusive('\n').all(|line| line.len() > 81 && line.ends_with('\n')));
    }
}
