//! Runs the examples of the README and of `docs/`.
//!
//! In a `console` block, each `$` line is run by the shell and must print the lines after it, where
//! `…` stands for any number of lines. A `rules` block must be a part of a file of the project, or
//! pass `check` on its own. A `rust` block must be a part of `examples/embed.rs`.

use crate::common::{Folder, files_in, read, sudolog};
use rayon::prelude::*;
use std::path::Path;
use std::process::Command;

fn blocks(language: &str) -> Vec<(String, String)> {
    let pages = [vec!["README.md".to_owned()], files_in("docs", ".md")].concat();
    let fence = format!("```{language}\n");
    let of_page = |page: String| -> Vec<_> {
        read(&page)
            .split(&fence)
            .skip(1)
            .map(|rest| (page.clone(), rest.split("```").next().unwrap().to_owned()))
            .collect()
    };
    let blocks: Vec<_> = pages.into_iter().flat_map(of_page).collect();
    assert!(!blocks.is_empty());
    blocks
}

fn fits(expected: &[&str], found: &[&str]) -> bool {
    match expected.split_first() {
        None => found.is_empty(),
        Some((&"…", rest)) => (0..=found.len()).any(|skipped| fits(rest, &found[skipped..])),
        Some((line, rest)) => {
            found.first().is_some_and(|first| first.trim_end() == line.trim_end())
                && fits(rest, &found[1..])
        }
    }
}

#[test]
#[cfg(unix)]
fn commands_print_what_the_manual_shows() {
    let binaries = Path::new(env!("CARGO_BIN_EXE_sudolog")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let check = |(page, block): &(String, String)| {
        let mut wrong = Vec::new();
        for example in format!("\n{block}").split("\n$ ").skip(1) {
            let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
            let mut shell = Command::new("sh");
            shell
                .args(["-c", &format!("exec 2>&1; {command}")])
                .env("PATH", &path)
                .current_dir(env!("CARGO_MANIFEST_DIR"));
            let found = String::from_utf8(shell.output().unwrap().stdout).unwrap();
            if !fits(&expected.lines().collect::<Vec<_>>(), &found.lines().collect::<Vec<_>>()) {
                wrong.push(format!("{page}: $ {command}\n{found}"));
            }
        }
        wrong
    };
    let wrong: Vec<String> = blocks("console").par_iter().with_max_len(1).flat_map(check).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn rust_is_real() {
    let example = read("examples/embed.rs").replace("\n    ", "\n");
    for (page, block) in blocks("rust") {
        assert!(example.contains(&block), "{page}:\n{block}");
    }
}

#[test]
fn the_paths_that_contributors_are_sent_to_exist() {
    let pages =
        read("docs/architecture.md") + &read("docs/testing.md") + &read("docs/shortcuts.md");
    let folders = ["bindings/", "crates/", "grammar/", "rules/", "src/", "tests/", "web/"];
    let quoted = pages.split('`').skip(1).step_by(2);
    let paths: Vec<&str> =
        quoted.filter(|text| folders.iter().any(|folder| text.starts_with(folder))).collect();
    assert!(paths.len() > 30);
    for path in paths {
        assert!(Path::new(env!("CARGO_MANIFEST_DIR")).join(path).exists(), "{path}");
    }
}

#[test]
fn rules_are_real() {
    let sources: String = [files_in("rules", ".rules"), files_in("examples", ".rules")]
        .concat()
        .iter()
        .map(|file| read(file))
        .collect();
    let folder = Folder::create();
    for (page, block) in blocks("rules").into_iter().filter(|(_, block)| !sources.contains(block)) {
        let run = sudolog(&["check", &folder.file("block.rules", &block)]);
        assert_eq!(run.status, 0, "{page}:\n{}", run.err);
    }
}

#[test]
#[cfg(unix)]
fn every_command_has_an_example_that_runs_a_page_and_completions() {
    let (help, completions, manual) =
        (sudolog(&["--help"]).out, sudolog(&["completions", "fish"]).out, read("docs/commands.md"));
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let commands: Vec<&str> = listed.filter(|command| *command != "help").collect();
    assert!(commands.len() > 20);
    for command in commands {
        let help = sudolog(&[command, "--help"]).out;
        let example =
            help.lines().find_map(|line| line.strip_prefix("Example")?.split_once(": ")).unwrap().1;
        assert!(
            example.contains(command)
                && completions.contains(command)
                && manual.contains(&format!("| `{command}")),
            "{command}"
        );
        assert!(sudolog(&["man", command]).out.contains(&format!(".TH sudolog-{command} 1")));
        // These wait for a client, write a file, or take long.
        if !["studio", "lsp", "colour", "compare", "analyze"].contains(&command) {
            let script =
                example.replace("sudolog ", concat!("'", env!("CARGO_BIN_EXE_sudolog"), "' "));
            let run = Command::new("sh")
                .args(["-c", &script])
                .current_dir(env!("CARGO_MANIFEST_DIR"))
                .output()
                .unwrap();
            assert_eq!(run.status.code(), Some(i32::from(command == "why")), "{example}");
        }
    }
}
