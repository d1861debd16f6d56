//! `invent` on puzzles of depth 3, and mining.

use crate::measure::{Inputs, SUDOLOG, measure, median};
use rayon::prelude::*;
use serde_json::Value;

const NAMED: &str = "S,skyscraper,two-string-kite,empty-rectangle,xy-wing,xyz-wing,w-wing";

/// Each process has one thread, and they run side by side.
pub fn single(inputs: &Inputs) {
    let rows = inputs.rows("tridagon.tsv");
    let invent = |row: &Vec<String>| {
        let options = ["invent", "--theory", "SW", "--max-level", "8", "--format", "json", &row[0]];
        let run = measure(SUDOLOG, &options);
        (serde_json::from_str::<Value>(&run.output).unwrap(), run.cpu_seconds)
    };
    let (mut answers, seconds): (Vec<Value>, Vec<f64>) =
        rows.par_iter().filter(|row| row[2] == "3").map(invent).unzip();
    let (all, slowest) = (answers.len(), seconds.iter().copied().fold(0.0, f64::max));
    answers.retain(|own| own["status"] == "invented");
    let text = |own: &Value| own.as_str().unwrap().to_owned();
    let fires_elsewhere = |(at, answer): &(usize, &Value)| {
        let file = inputs.write(&format!("{at}.rules"), text(&answer["text"]));
        // The states of the same size of rule come first, which only saves time.
        let mut others =
            Vec::from_iter(answers.iter().filter(|own| own != answer).map(|own| &own["rules"][0]));
        others.sort_by_key(|own| own["slots"] != answer["rules"][0]["slots"]);
        others.iter().any(|own| {
            let state = inputs.write(&format!("{at}.txt"), text(&own["state"]));
            measure(SUDOLOG, &["match", "--rules", &file, "invention", &state])
                .output
                .contains("==>")
        })
    };
    println!(
        "{} of {all} get a rule, {} with a lemma; median {:.1} s, slowest {slowest:.1} s; {} fire in another of these states",
        answers.len(),
        answers.iter().filter(|own| text(&own["text"]).contains("\nlemma ")).count(),
        median(seconds),
        answers.par_iter().enumerate().filter(fires_elsewhere).count()
    );
}

pub fn mining(inputs: &Inputs) {
    let all = inputs.puzzles("cbg.tsv", 10_000);
    let lines = Vec::from_iter(all.split_inclusive('\n'));
    let (first, others) = (
        inputs.write("first", lines[..1_000].concat()),
        inputs.write("others", lines[1_000..].concat()),
    );
    let mined = measure(SUDOLOG, &["invent", "--theory", "S", "--puzzles", &first, "--count", "6"]);
    println!(
        "mined in {:.0} s:\n{}",
        mined.wall_seconds,
        mined.output.split("\ntest ").next().unwrap()
    );
    let file = inputs.write("mined.rules", mined.output);
    for theory in ["S", NAMED, "S,invented"] {
        let run =
            measure(SUDOLOG, &["rate", "--quiet", "--rules", &file, "--theory", theory, &others]);
        let solved = run.output.lines().filter(|line| !line.contains("unsolved")).count();
        println!("{theory} solves {solved} of the other 9,000, in {:.1} s", run.wall_seconds);
    }
}
