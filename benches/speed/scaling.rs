//! How the cost grows with threads, and with the size of the job.

use crate::measure::{Inputs, SUDOLOG, measure, rate};
use crate::planar;

pub fn threads(inputs: &Inputs) {
    let with_class = |class: &str| {
        inputs.rows("bxb.tsv").into_iter().find(|row| row[1] == class).unwrap().remove(0) + "\n"
    };
    let (easy, hard) = (inputs.puzzles("cbg.tsv", usize::MAX), with_class("10"));
    let cases = [
        ("W, all", easy.clone(), ["--theory", "W"]),
        ("BxB, one of class 10 alone", hard.clone(), ["--classify", "BxB"]),
        ("BxB, that one and then all", hard.clone() + &easy, ["--classify", "BxB"]),
        ("BxB, all and then that one", easy + &hard, ["--classify", "BxB"]),
        ("W up to 12, one of class 2 alone", with_class("2"), ["--theory", "W[..12]"]),
    ];
    for (name, puzzles, options) in cases {
        let file = inputs.write("puzzles", puzzles);
        let [one, two] = ["1", "2"].map(|jobs| rate(jobs, &file, &options));
        assert_eq!(one.output, two.output);
        println!(
            "{name}: {:.2} s; two threads are {:.2} times as fast",
            one.wall_seconds,
            one.wall_seconds / two.wall_seconds
        );
    }
}

pub fn memory(inputs: &Inputs) {
    let all = inputs.puzzles("cbg.tsv", usize::MAX);
    for (theory, times) in [("default", 1), ("gW", 1), ("B", 1), ("B", 100)] {
        let usage = measure(
            SUDOLOG,
            &["rate", "--jobs", "2", "--theory", theory, &inputs.write("many", all.repeat(times))],
        );
        assert_eq!(usage.output.lines().count(), times * all.lines().count());
        println!(
            "{theory}, all {times} times, two threads: {:.1} s, {:.1} MiB",
            usage.cpu_seconds, usage.peak_mib
        );
    }
}

/// Each job at a size, and at ten times that.
pub fn growth(inputs: &Inputs) {
    let rules = |count: usize| -> String {
        let wing = include_str!("../../examples/wing.rules");
        (0..count).map(|index| wing.replace("wing(", &format!("wing-{index}("))).collect()
    };
    let puzzles = |count: usize| inputs.puzzles("cbg.tsv", 1_000).repeat(count / 1_000);
    let map = |regions: usize| planar::dimacs(regions, &planar::borders(regions, 1));
    type Job<'a> = (&'a [&'a str], &'a dyn Fn(usize) -> String, usize);
    let mistakes = |count: usize| rules(count).replace("sees(", "seas(");
    let jobs: [Job; 7] = [
        (&["check"], &rules, 1_000),
        (&["check", "--format", "json"], &mistakes, 1_000),
        (&["fmt", "--check"], &rules, 1_000),
        (&["rate", "--jobs", "1", "--theory", "B"], &puzzles, 10_000),
        (&["colour", "--colours", "4"], &map, 10_000),
        (&["colour", "--colours", "5"], &map, 10_000),
        (&["solve", "--kind", "map", "--theory", "singles"], &map, 1_000),
    ];
    for (arguments, text, size) in jobs {
        let [usual, tenfold] = [size, 10 * size].map(|size| {
            measure(SUDOLOG, &[arguments, &[&inputs.write("input", text(size))]].concat())
        });
        println!(
            "{}, size {size}: {:.2} s, {:.0} MiB; at ten times that, {:.1} times the time and \
             {:.1} times the memory",
            arguments.join(" "),
            usual.cpu_seconds,
            usual.peak_mib,
            tenfold.cpu_seconds / usual.cpu_seconds,
            tenfold.peak_mib / usual.peak_mib
        );
    }
}
