//! Puzzles with clues: `search` beside CP-SAT, and `solve`.

use crate::measure::{Inputs, SUDOLOG, measure, median};

const DRIVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/cp_sat.py");

fn spread(seconds: Vec<f64>) -> String {
    let (sum, slowest) = (seconds.iter().sum::<f64>(), seconds.iter().copied().fold(0.0, f64::max));
    format!("median {:.3} s, slowest {slowest:.2} s, in all {sum:.2} s", median(seconds))
}

pub fn run(inputs: &Inputs) {
    let variants = inputs.rows("fpuzzles.tsv");
    match &inputs.python {
        Some(python) => beside_cp_sat(inputs, python, &variants),
        None => println!("CP-SAT needs --python, with the package ortools"),
    }
    let column =
        |rows: Vec<Vec<String>>, at: usize| rows.iter().map(|row| row[at].clone()).collect();
    let kakuros = std::fs::read_dir(inputs.data.join("kakuro")).unwrap();
    let collections: [(&str, Vec<String>); 3] = [
        ("fpuzzles.tsv", column(variants, 4)),
        ("tatham.tsv", column(inputs.rows("tatham.tsv"), 2)),
        ("kakuro", kakuros.map(|own| own.unwrap().path().display().to_string()).collect()),
    ];
    for (name, puzzles) in collections {
        let runs =
            Vec::from_iter(puzzles.iter().map(|own| measure(SUDOLOG, &["solve", "-j1", own])));
        let solved = runs.iter().filter(|own| own.output.contains("\nsolved, ")).count();
        let times = spread(runs.iter().map(|own| own.cpu_seconds).collect());
        println!("solve, {name}: {solved} of {} solved; {times}", runs.len());
    }
}

fn beside_cp_sat(inputs: &Inputs, python: &str, variants: &[Vec<String>]) {
    let (mut own_times, mut peer_times) = (Vec::new(), Vec::new());
    for row in variants {
        let (solution, puzzle) = (&row[3], &row[4]);
        let own = measure(SUDOLOG, &["search", "--all", puzzle]);
        assert_eq!(own.output.trim(), solution);
        let shown = inputs.write("shown", measure(SUDOLOG, &["show", puzzle]).output);
        let peer = measure(python, &[DRIVER, &shown]).output;
        let seconds = peer.strip_prefix(&format!("{solution} 1 ")).expect("CP-SAT agrees");
        own_times.push(own.cpu_seconds);
        peer_times.push(seconds.trim().parse().unwrap());
    }
    let faster = own_times.iter().zip(&peer_times).filter(|(own, peer)| own < peer).count();
    println!("search: {}\nCP-SAT: {}", spread(own_times), spread(peer_times));
    println!("search is faster on {faster} of {}", variants.len());
}
