//! The time that colouring takes, and the trials that each kind of move saves.

use crate::measure::{Inputs, SUDOLOG, measure, median};
use crate::planar;

pub fn run(inputs: &Inputs) {
    let colour = |file: &str, options: &[&str]| {
        let usage = measure(SUDOLOG, &[&["colour", "--format", "json", file], options].concat());
        (serde_json::from_str::<serde_json::Value>(&usage.output).unwrap(), usage)
    };
    let planar = |regions, seed| {
        inputs.write("map.col", planar::dimacs(regions, &planar::borders(regions, seed)))
    };
    let graphs = std::fs::read_dir(inputs.data.join("dimacs"))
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
            "{regions} regions, {colours} colours: median {:.2} s, slowest {slowest:.2} s, \
             {memory:.0} MiB",
            median(seconds)
        );
    }
    for skip in ["exchange", "free-choice", "safe", "split"] {
        let options =
            ["--skip", "exchange", "--skip", skip, "--theory", "singles", "--budget", "20"];
        let trials = |file: &str| colour(file, &options).0["trials"].as_f64().unwrap();
        let on_maps: Vec<f64> = (0..41).map(|seed| trials(&planar(150, seed))).collect();
        let on_graph = trials(inputs.data.join("dimacs/myciel4.col").to_str().unwrap());
        println!(
            "trials without {skip}: on 41 maps of 150 regions, median {} and {} in all; on \
             myciel4, {on_graph}",
            median(on_maps.clone()),
            on_maps.iter().sum::<f64>()
        );
    }
}
