//! The Python and the JavaScript package beside the command. Each rates a file as a user's script
//! would, and prints the ratings.

use crate::measure::{Inputs, SUDOLOG, Usage, measure, median};

const PYTHON: &str = "import sudolog, sys
rows = sudolog.load(theory=sys.argv[1]).rate(open(sys.argv[2]).read().split())
print('\\n'.join(str(row.rating or 0) for row in rows))";

const STREAM: &str = "import itertools, sudolog, sys
puzzles = itertools.cycle(open(sys.argv[2]).read().split())
named = (f'{puzzle} {number}' for number, puzzle in zip(range(int(sys.argv[1])), puzzles))
print(sum(row.status == 'solved' for row in sudolog.load(theory='B').rate(named, stream=True)))";

const NODE: &str = concat!(
    "const { load } = await import('",
    env!("CARGO_MANIFEST_DIR"),
    "/bindings/wasm/js/calls.js');
const puzzles = (await import('node:fs')).readFileSync(process.argv[2], 'utf8').trim().split('\\n');
const rows = (await load({ theory: process.argv[1] })).rate(puzzles);
console.log(rows.map((row) => row.rating ?? 0).join('\\n'));"
);

pub fn run(inputs: &Inputs) {
    let Some(python) = &inputs.python else {
        return println!("needs --python, with the package installed, and `cargo web`");
    };
    let few = inputs.write("few", inputs.puzzles("cbg.tsv", 10_000));
    let many = inputs.write("many", inputs.puzzles("cbg.tsv", 10_000).repeat(10));
    for (theory, file, count) in [
        ("B", &few, 10_000),
        ("B", &many, 100_000),
        ("W", &few, 10_000),
        ("singles", &many, 100_000),
    ] {
        let command = |jobs: &[&str]| {
            measure(SUDOLOG, &[&["rate", "--quiet", "--theory", theory, file], jobs].concat())
        };
        let in_python = times(|| command(&[]), || measure(python, &["-c", PYTHON, theory, file]));
        let script = ["--input-type=module", "--eval", NODE, theory, file];
        let in_node = times(|| command(&["--jobs=1"]), || measure("node", &script));
        println!("{theory}, {count} puzzles: Python {in_python}; Node {in_node}");
    }
    for count in ["10000", "100000", "1000000"] {
        let Usage { peak_mib, output, .. } = measure(python, &["-c", STREAM, count, &few]);
        assert_eq!(output.trim(), count);
        println!("a stream of {count} puzzles in Python: {peak_mib:.0} MiB");
    }
}

/// By the clock, as the median of five pairs of runs.
fn times(command: impl Fn() -> Usage, script: impl Fn() -> Usage) -> String {
    let pair = |_| {
        let (own, other) = (command(), script());
        let rating = |line: &str| line.split('\t').nth(1).and_then(|own| own.parse().ok());
        let expected = own.output.lines().map(|line| rating(line).unwrap_or(0));
        assert!(expected.eq(other.output.lines().map(|line| line.parse::<u32>().unwrap())));
        (other.wall_seconds / own.wall_seconds, own.wall_seconds)
    };
    let (ratios, seconds): (Vec<f64>, Vec<f64>) = (0..5).map(pair).unzip();
    format!("{:.2} times the command's {:.2} s", median(ratios), median(seconds))
}
