//! Measures speed and memory; `docs/performance.md` holds the results.
//! Run it as `cargo bench --bench speed -- DATA_FOLDER [SHC_JAR]`, on Linux with GNU time.

#[path = "../tests/common/mutants.rs"]
mod mutants;
#[path = "../tests/common/planar.rs"]
mod planar;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

const SUDOLOG: &str = env!("CARGO_BIN_EXE_sudolog");

struct Usage {
    cpu_seconds: f64,
    peak_mib: f64,
    output: String,
}

/// The CPU time and peak memory of a whole process.
fn measure(program: &str, arguments: &[&str]) -> Usage {
    let run = Command::new("time")
        .args(["-f", "%U %S %M", program])
        .args(arguments)
        .stdin(Stdio::null())
        .output()
        .expect("GNU time is installed");
    let report = String::from_utf8_lossy(&run.stderr);
    let figures: Vec<f64> =
        report.lines().last().unwrap().split(' ').map(|figure| figure.parse().unwrap()).collect();
    Usage {
        cpu_seconds: figures[0] + figures[1],
        peak_mib: figures[2] / 1024.0,
        output: String::from_utf8_lossy(&run.stdout).into_owned(),
    }
}

/// The best of three.
fn rate(file: &str, options: &[&str]) -> Usage {
    let runs =
        (0..3).map(|_| measure(SUDOLOG, &[&["rate", "--jobs", "1", file], options].concat()));
    runs.min_by(|a, b| a.cpu_seconds.total_cmp(&b.cpu_seconds)).unwrap()
}

/// The median of nine runs, from process start to exit.
fn milliseconds(arguments: &[&str]) -> f64 {
    let once = |_| {
        let start = Instant::now();
        Command::new(SUDOLOG).args(arguments).output().unwrap();
        start.elapsed().as_secs_f64() * 1000.0
    };
    let mut times: Vec<f64> = (0..9).map(once).collect();
    times.sort_by(f64::total_cmp);
    times[4]
}

fn against_shc(jar: &str, file: &str, ours: &Usage) {
    let answers = format!("{file}.shc");
    // It waits for a key after any error, hence the time limit.
    let peer = measure(
        "timeout",
        &[
            "600",
            "java",
            "-jar",
            jar,
            "B",
            "-max-length",
            "16",
            "-input",
            file,
            "-output",
            &answers,
        ],
    );
    let answers = std::fs::read_to_string(answers).unwrap();
    assert!(
        answers.lines().skip(1).map(str::trim).eq(ours.output.lines().map(|line| &line[82..])),
        "the ratings differ"
    );
    println!(
        "SHC on the same: {:.1} s, {:.0} MiB; sudolog is {:.0} times as fast",
        peer.cpu_seconds,
        peer.peak_mib,
        peer.cpu_seconds / ours.cpu_seconds
    );
}

fn flat_rules(state: &str) {
    let loading = milliseconds(&["show", state]);
    let list: serde_json::Value =
        serde_json::from_str(&measure(SUDOLOG, &["list", "--format", "json"]).output).unwrap();
    let is_flat = |rule: &&serde_json::Value| {
        rule["max_level"].as_u64() < Some(16) && !rule["name"].as_str().unwrap().contains("loop")
    };
    let names = list["rules"]
        .as_array()
        .unwrap()
        .iter()
        .filter(is_flat)
        .map(|rule| rule["name"].as_str().unwrap());
    let mut times: Vec<_> = names
        .map(|name| (milliseconds(&["match", "--assume-unique", name, state]) - loading, name))
        .collect();
    times.sort_by(|a, b| b.0.total_cmp(&a.0));
    println!(
        "match of one flat rule, beyond {loading:.0} ms of loading; the slowest of {}:",
        times.len()
    );
    times.iter().take(6).for_each(|(time, name)| println!("    {name}: {time:.1} ms"));
}

fn proofs(write: &dyn Fn(&str, String) -> String) {
    let list: serde_json::Value =
        serde_json::from_str(&measure(SUDOLOG, &["list", "--format", "json"]).output).unwrap();
    let names = list["rules"].as_array().unwrap().iter().map(|rule| rule["name"].as_str().unwrap());
    let mut times: Vec<_> = names
        .map(|name| (measure(SUDOLOG, &["prove", "--only", name]).cpu_seconds, name))
        .collect();
    times.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (total, median) =
        (times.iter().map(|(time, _)| time).sum::<f64>(), times[times.len() / 2].0);
    println!(
        "prove, a process for each of {} rules: {total:.0} s in all, median {median:.2} s; the slowest:",
        times.len()
    );
    times.iter().take(8).for_each(|(time, name)| println!("    {name}: {time:.2} s"));
    let runs = mutants::mutants()
        .into_iter()
        .map(|text| measure(SUDOLOG, &["prove", &write("mutant.rules", text)]));
    let mut times: Vec<f64> =
        runs.filter(|run| run.output.contains(": refuted")).map(|run| run.cpu_seconds).collect();
    times.sort_by(f64::total_cmp);
    println!(
        "counter-examples to {} mutants: nine in ten within {:.2} s, all within {:.2} s",
        times.len(),
        times[times.len() * 9 / 10],
        times[times.len() - 1]
    );
}

fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

fn maps(data: &Path, write: &dyn Fn(&str, String) -> String) {
    let colour = |file: &str, options: &[&str]| {
        let usage = measure(SUDOLOG, &[&["colour", "--format", "json", file], options].concat());
        (serde_json::from_str::<serde_json::Value>(&usage.output).unwrap(), usage)
    };
    let planar =
        |regions, seed| write("map.col", planar::dimacs(regions, &planar::borders(regions, seed)));
    let graphs = std::fs::read_dir(data.join("dimacs"))
        .unwrap()
        .map(|entry| colour(entry.unwrap().path().to_str().unwrap(), &[]).1.cpu_seconds);
    println!("the slowest DIMACS graph: {:.2} s", graphs.fold(0.0, f64::max));
    for (regions, colours) in [(1_000, "4"), (10_000, "4"), (10_000, "5")] {
        let runs: Vec<_> =
            (0..11).map(|seed| colour(&planar(regions, seed), &["--colours", colours])).collect();
        assert!(runs.iter().all(|(outcome, _)| outcome["status"] == "solved"));
        let seconds: Vec<f64> = runs.iter().map(|(_, usage)| usage.cpu_seconds).collect();
        let (slowest, memory) = (
            seconds.iter().copied().fold(0.0, f64::max),
            runs.iter().map(|(_, usage)| usage.peak_mib).fold(0.0, f64::max),
        );
        println!(
            "{regions} regions, {colours} colours: median {:.2} s, slowest {slowest:.2} s, {memory:.0} MiB",
            median(seconds)
        );
    }
    for skip in ["exchange", "free-choice", "safe", "split"] {
        let options =
            ["--skip", "exchange", "--skip", skip, "--theory", "singles", "--budget", "20"];
        let trials = |file: &str| colour(file, &options).0["trials"].as_f64().unwrap();
        let on_maps: Vec<f64> = (0..41).map(|seed| trials(&planar(150, seed))).collect();
        let on_graph = trials(data.join("dimacs/myciel4.col").to_str().unwrap());
        println!(
            "trials without {skip}: on 41 maps of 150 regions, median {} and {} in all; on myciel4, {on_graph}",
            median(on_maps.clone()),
            on_maps.iter().sum::<f64>()
        );
    }
}

fn main() {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let Some(data) = arguments.first() else {
        return eprintln!("give the folder that holds cbg.tsv, and perhaps the path of SHC.jar");
    };
    let table = std::fs::read_to_string(Path::new(data).join("cbg.tsv")).unwrap();
    let puzzles: Vec<&str> = table.lines().skip(1).map(|line| &line[..81]).collect();
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: String| {
        let path = folder.path().join(name).to_str().unwrap().to_owned();
        std::fs::write(&path, text).unwrap();
        path
    };
    let (all, first) = (
        write("all.txt", puzzles.join("\n")),
        write("first.txt", puzzles[..2000].join("\n") + "\n"),
    );

    let braids = rate(&first, &["--theory", "B"]);
    println!("B, first 2,000: {:.2} s, {:.0} MiB", braids.cpu_seconds, braids.peak_mib);
    arguments.get(1).inspect(|jar| against_shc(jar, &first, &braids));
    let whips = rate(&first, &["--theory", "W"]);
    let copy = rate(&first, &["--rules", "tests/data/copies.rules", "--theory", "singles,lash"]);
    println!(
        "W, first 2,000: {:.2} s; a user's copy of the whip takes {:.2} times that",
        whips.cpu_seconds,
        copy.cpu_seconds / whips.cpu_seconds
    );
    let default = measure(SUDOLOG, &["rate", "--jobs", "1", &all]);
    println!(
        "default, all {}: {:.2} ms a puzzle",
        puzzles.len(),
        default.cpu_seconds * 1000.0 / puzzles.len() as f64
    );
    let solving: f64 =
        puzzles.iter().step_by(50).map(|puzzle| milliseconds(&["solve", puzzle])).sum();
    println!(
        "solve with default, every 50th, a process each: {:.1} ms",
        solving / puzzles.len().div_ceil(50) as f64
    );
    println!("solve of an easy puzzle: {:.0} ms", milliseconds(&["solve", "examples/easy.txt"]));
    proofs(&write);
    maps(Path::new(data), &write);
    let stuck = measure(SUDOLOG, &["solve", "--theory", "singles", puzzles[1]]).output;
    flat_rules(&write(
        "state.txt",
        stuck.lines().filter(|line| line.starts_with('|')).collect::<Vec<_>>().join("\n"),
    ));
}
