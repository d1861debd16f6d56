//! The fixed cost of a run.

use crate::measure::{Inputs, SUDOLOG, measure, median};

const RUNS: u32 = 100;

/// The CPU time of one run in milliseconds, as the mean of many.
fn milliseconds(program: &str, arguments: &[&str]) -> f64 {
    let script = format!("for _ in {{1..{RUNS}}}; do \"$@\"; done");
    let command = [&["-c", &script, "bash", program], arguments].concat();
    measure("bash", &command).cpu_seconds * 1000.0 / f64::from(RUNS)
}

/// Prints the medians of five rounds, in which the programs take turns.
fn compare(work: &str, unit: &str, programs: &[&str], time: impl Fn(&str) -> f64) {
    let round = |_| programs.iter().map(|program| time(program)).collect();
    let rounds: Vec<Vec<f64>> = (0..5).map(round).collect();
    println!("{work}: {:.1} {unit}", median(rounds.iter().map(|round| round[0]).collect()));
    for (other, program) in programs.iter().enumerate().skip(1) {
        let time = median(rounds.iter().map(|round| round[other]).collect());
        let ratio = median(rounds.iter().map(|round| round[other] / round[0]).collect());
        println!("    {program}: {time:.1} {unit}; {ratio:.1} times as long");
    }
}

pub fn run(inputs: &Inputs) {
    let programs: Vec<&str> = [SUDOLOG].into_iter().chain(inputs.baseline.as_deref()).collect();
    let commands: [&[&str]; 4] = [
        &["--version"],
        &["solve", "examples/easy.txt"],
        &["solve", "--max-level", "1", "examples/hard.txt"],
        &["check", "examples/x-wing.rules"],
    ];
    for command in commands {
        compare(&command.join(" "), "ms", &programs, |program| milliseconds(program, command));
    }
}
