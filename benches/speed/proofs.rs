//! The time that proofs and counter-examples take.

use crate::measure::{Inputs, SUDOLOG, library, measure};
use crate::mutants;

pub fn run(inputs: &Inputs) {
    let names = library();
    let names = names.iter().map(|(name, ..)| name);
    let mut times: Vec<_> = names
        .map(|name| (measure(SUDOLOG, &["prove", "--only", name]).cpu_seconds, name))
        .collect();
    times.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (total, median) =
        (times.iter().map(|(time, _)| time).sum::<f64>(), times[times.len() / 2].0);
    println!(
        "prove, a process for each of {} rules: {total:.0} s in all, median {median:.2} s; the \
         slowest:",
        times.len()
    );
    times.iter().take(8).for_each(|(time, name)| println!("    {name}: {time:.2} s"));
    let runs = mutants::mutants()
        .into_iter()
        .map(|text| measure(SUDOLOG, &["prove", &inputs.write("mutant.rules", text)]));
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
