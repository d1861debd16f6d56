//! How long oversized input takes to be answered or refused, with 2 GB of address space.

use crate::measure::{Inputs, SUDOLOG, measure};
use crate::oversized::{Case, cases};

pub fn run(inputs: &Inputs) {
    for Case { name, arguments, text, status, words } in cases(1 << 30) {
        let file = inputs.write("input", text);
        let arguments: Vec<&str> =
            arguments.iter().map(|&own| if own == "{}" { &file } else { own }).collect();
        let script = ["-c", "ulimit -v 2000000; \"$@\" 2>&1; echo $?", "sh", SUDOLOG];
        let usage = measure("sh", &[&script, &arguments[..]].concat());
        assert!(
            usage.output.contains(words) && usage.output.ends_with(&format!("{status}\n")),
            "{name}: {:.2000}",
            usage.output
        );
        println!("{name}: {:.2} s, {:.0} MiB", usage.wall_seconds, usage.peak_mib);
    }
}
