//! Chains and nets that the whip's kernels do not serve.

use crate::measure::{Inputs, SUDOLOG, measure, median, ratio};

const TWO_STEPS: &str = "
    use \"FILE\"
    rule two-steps[k in 1..](z: Label) { open(z) and short-memory[k](z) => not candidate(z) }";

/// A case of HoDoKu's regression library, if it has one of these codes. `match` reads it as it is.
fn has_code(line: &str, codes: &[&str]) -> bool {
    line.starts_with(':') && line.split([':', '-']).nth(1).is_some_and(|code| codes.contains(&code))
}

/// The time that `match` takes to list every conclusion in a state.
pub fn bounded_memory(inputs: &Inputs) {
    let cases = std::fs::read(inputs.data.join("hodoku-reglib.txt")).unwrap();
    let cases = String::from_utf8_lossy(&cases);
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/short-memory.rules");
    let (two_steps, chains) =
        (inputs.write("two.rules", TWO_STEPS.replace("FILE", example)), inputs.wordings("chains"));
    let puzzle = &inputs.rows("cbg.tsv")[0][0];
    let solved = measure(SUDOLOG, &["solve", "--format", "json", puzzle]).output;
    let solved = serde_json::from_str::<serde_json::Value>(&solved).unwrap()["solution"].take();
    let solved = solved.as_str().unwrap();
    for (rules, rule, codes) in [
        (&chains, "grouped-aic", &["0709", "0710", "0711"][..]),
        (&chains, "als-chain", &["0902", "0903"]),
        (&chains, "nice-loop", &["0706", "0707"]),
        (&two_steps, "two-steps", &["0706", "0707", "0708"]),
    ] {
        let run = |state: &str| measure(SUDOLOG, &["match", "--rules", rules, rule, state]);
        let runs: Vec<_> = cases.lines().filter(|line| has_code(line, codes)).map(run).collect();
        let idle = median((0..5).map(|_| 1000.0 * run(solved).cpu_seconds).collect());
        let limits = runs.iter().filter(|usage| usage.messages.contains("limit")).count();
        let times: Vec<f64> = runs.iter().map(|usage| 1000.0 * usage.cpu_seconds).collect();
        let slowest = times.iter().copied().fold(0.0, f64::max);
        println!(
            "{rule}, {} states: median {:.0} ms, slowest {slowest:.0} ms, {limits} limits; a solved \
             grid takes {idle:.0} ms",
            runs.len(),
            median(times),
        );
    }
}

pub fn net(inputs: &Inputs) {
    let file = inputs.sample("cbg.tsv", usize::MAX);
    let [trials, net] = [["--classify", "te-depth"], ["--theory", "singles,forcing-net"]]
        .map(|options| [&["rate", "--jobs", "1", &file], &options[..]].concat());
    let mut ratio = ratio([(SUDOLOG, &trials), (SUDOLOG, &net)]);
    // The net's level stands for depth 1.
    ratio.outputs[1] = ratio.outputs[1].replace("\t16\n", "\t1\n");
    println!("forcing-net, beside trials over singles: {ratio}");
}
