//! How the cost grows with threads, and with the size of the job.

use crate::measure::{Inputs, SUDOLOG, Usage, measure, median};
use crate::planar;

/// One thread and two take turns, since a shared machine's speed drifts.
pub fn threads(inputs: &Inputs) {
    let all = inputs.puzzles("cbg.tsv", usize::MAX);
    let deep =
        inputs.rows("te-depth.tsv").into_iter().find(|row| row[1] == "3").unwrap().remove(0) + "\n";
    let over_subsets = ["--classify", "te-depth", "--theory", "S"];
    let cases: [(&str, String, &[&str], usize); 4] = [
        ("W, all", all.clone(), &["--theory", "W"], 7),
        ("depth over S, one of depth 3 and then all", deep.clone() + &all, &over_subsets, 3),
        ("depth over S, that one alone", deep, &over_subsets, 3),
        ("BxB, one of eleven's", inputs.puzzles("eleven.tsv", 1), &["--classify", "BxB"], 7),
    ];
    for (name, puzzles, options, count) in cases {
        let file = inputs.write("puzzles", puzzles);
        let run = |jobs| measure(SUDOLOG, &[&["rate", "--jobs", jobs, &file], options].concat());
        // Two whole runs side by side show what the machine's second core is worth.
        let twice = || {
            let command = [
                "-c",
                "\"$@\" >/dev/null & \"$@\"; wait",
                "sh",
                SUDOLOG,
                "rate",
                "--jobs",
                "1",
                &file,
            ];
            measure("sh", &[&command, options].concat())
        };
        let rounds: Vec<_> = (0..count).map(|_| [run("1"), run("2"), twice()]).collect();
        assert!(rounds.iter().all(|[one, two, _]| one.output == two.output));
        let middle = |figure: fn(&[Usage; 3]) -> f64| median(rounds.iter().map(figure).collect());
        println!(
            "{name}: {:.2} s; two threads are {:.2} times as fast, and keep {:.2} cores busy; two \
             processes {:.2}",
            middle(|[one, ..]| one.wall_seconds),
            middle(|[one, two, _]| one.wall_seconds / two.wall_seconds),
            middle(|[_, two, _]| two.cpu_seconds / two.wall_seconds),
            middle(|[one, _, twice]| 2.0 * one.wall_seconds / twice.wall_seconds),
        );
    }
}

/// The peak under each of the library's main theories, and for a hundred times the puzzles.
pub fn memory(inputs: &Inputs) {
    let quick = ["S", "W", "gW", "gB", "SW", "default", "B"].map(|theory| (theory, 10_000, 1));
    let others = [("B", 10_000, 100), ("singles,named-patterns", 500, 1), ("all", 500, 1)];
    for (theory, count, times) in quick.into_iter().chain(others) {
        let file = inputs.write("many", inputs.puzzles("cbg.tsv", count).repeat(times));
        let usage = measure(SUDOLOG, &["rate", "--jobs", "2", "--theory", theory, &file]);
        assert_eq!(usage.output.lines().count(), times * count);
        println!(
            "{theory}, {} puzzles, two threads: {:.1} s, {:.1} MiB",
            times * count,
            usage.cpu_seconds,
            usage.peak_mib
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
