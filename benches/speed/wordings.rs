//! What a rule costs when it is said in other words.

use crate::measure::{Inputs, SUDOLOG, Usage, measure, median, ratio};
use crate::reworder::{Subject, reword, subjects};
use sudolog_language::check::Checker;

const WORDINGS_OF_EACH: u64 = 18;
/// Each subject rates so many puzzles that it takes about this long.
const SECONDS: f64 = 0.2;
const TOLERANCE: f64 = 1.5;

/// The better of two runs, which are cut off after ten seconds.
fn rate(file: &str, rules: &str, theory: &str) -> Usage {
    let options = ["--jobs", "1", "--assume-unique", "--rules", rules, "--theory", theory, file];
    let run = || measure("timeout", &[&["10", SUDOLOG, "rate"], &options[..]].concat());
    std::cmp::min_by(run(), run(), |a, b| a.cpu_seconds.total_cmp(&b.cpu_seconds))
}

/// Each wording's time over the original's, with its first line.
fn of_subject(inputs: &Inputs, checker: &Checker, subject: &Subject) -> Vec<(f64, String)> {
    // Beside the library's singles, a wording of one would have nothing to do.
    let base = if subject.original.contains("-single") { "" } else { "singles," };
    let [original, reworded] =
        [&subject.original, &subject.reworded].map(|own| format!("{base}{own}"));
    let (all, none) = (inputs.puzzles("cbg.tsv", usize::MAX).repeat(4), inputs.write("none", ""));
    let first = |count: usize| inputs.write("some", &all[..(82 * count).min(all.len())]);
    let mut count = 10;
    while 82 * count < all.len() && rate(&first(count), &none, &original).cpu_seconds < SECONDS {
        count += count / 2;
    }
    let file = first(count);
    let usual: Vec<Usage> = (0..3).map(|_| rate(&file, &none, &original)).collect();
    let seconds = median(usual.iter().map(|usage| usage.cpu_seconds).collect());
    let compare = |seed| {
        let text = reword(checker, subject, seed);
        let usage = rate(&file, &inputs.write("reworded.rules", &text), &reworded);
        assert!(usual[0].output.starts_with(&usage.output), "the ratings differ:\n{text}");
        let remark = if usage.output == usual[0].output { "" } else { "unfinished, " };
        let laws = text.lines().next().unwrap();
        (usage.cpu_seconds / seconds, format!("{remark}seed {seed} {laws}"))
    };
    (0..WORDINGS_OF_EACH).map(compare).collect()
}

pub fn generated(inputs: &Inputs) {
    let mut checker = Checker::with_library(crate::library_files::FILES);
    let subjects = subjects(&mut checker);
    let mut all: Vec<_> =
        subjects.iter().flat_map(|subject| of_subject(inputs, &checker, subject)).collect();
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    let slow = all.partition_point(|(ratio, _)| *ratio > TOLERANCE);
    let middle = median(all.iter().map(|(ratio, _)| *ratio).collect());
    println!("{} wordings: median {middle:.2}; {slow} above {TOLERANCE}; the worst:", all.len());
    all.iter().take(slow.max(3)).for_each(|(ratio, laws)| println!("    {ratio:.2} {laws}"));
}

/// Rules as their authors first wrote them, each beside the one that it is most like.
pub fn by_authors(inputs: &Inputs) {
    for (rules, count, usual, other) in [
        ("whips", 2_000, "W", "singles,counted"),
        ("whips", 2_000, "W", "singles,both-ways"),
        ("whips", 2_000, "W", "singles,spare-parameter"),
        ("patterns", 2_000, "singles,braid", "counted-single,braid"),
        ("patterns", 10_000, "singles,fish-in-rows[3]", "singles,swordfish-by-labels"),
        ("patterns", 200, "singles,tridagon", "singles,tridagon-by-numbers"),
        ("chains", 1_000, "singles,g-whip[..4]", "singles,pincer[..4]"),
        ("chains", 1_000, "singles,g-whip[..8]", "singles,pincer[..8]"),
    ] {
        let (rules, file) = (inputs.wordings(rules), inputs.sample("cbg.tsv", count));
        let [first, second] = [usual, other]
            .map(|theory| ["rate", "--jobs", "1", "--rules", &rules, "--theory", theory, &file]);
        let ratio = ratio([(SUDOLOG, &first), (SUDOLOG, &second)]);
        println!("{other}, beside {usual}: {ratio}");
    }
}
