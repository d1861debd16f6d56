//! `rate --resume` goes on only under the rules and options that made the file.

use crate::common::{Folder, Run, read, sudolog};

struct Job {
    folder: Folder,
    input: String,
    output: String,
}

impl Job {
    fn new() -> Job {
        let folder = Folder::create();
        let puzzles: Vec<String> =
            read("examples/collection.txt").lines().take(13).map(str::to_owned).collect();
        let (input, output) = (folder.file("in.txt", puzzles.join("\n")), folder.file("out", ""));
        Job { folder, input, output }
    }

    fn resume(&self, options: &[&str]) -> Run {
        sudolog(&[&["rate", "-q", "--resume", "-o", &self.output, &self.input], options].concat())
    }

    fn results(&self) -> String {
        std::fs::read_to_string(&self.output).unwrap()
    }

    /// Leaves all but the last row and a half. Returns the whole.
    fn interrupt(&self) -> String {
        let whole = self.results();
        self.folder.file("out", &whole[..whole.len() - 120]);
        whole
    }

    fn assert_refused(&self, options: &[&str], reason: &str) {
        let (before, run) = (self.results(), self.resume(options));
        assert!(run.status == 2 && run.err.contains(reason), "{options:?}: {}", run.err);
        assert_eq!(self.results(), before);
    }
}

#[test]
fn other_options_are_refused_by_name() {
    let job = Job::new();
    job.resume(&["--theory", "B"]);
    let whole = job.interrupt();
    job.assert_refused(&["--theory", "W"], "it had --theory B, and this run has --theory W");
    job.assert_refused(&[], "it had --theory B, and this run has no --theory");
    let others = [
        "--max-level 9",
        "--assume-unique",
        "--classify BxB",
        "--budget 7",
        "--time-limit 90",
        "--without walks",
        "--kind latin",
        "--blocks 3x3",
        "--shard 1/2",
        "--format csv",
    ];
    for other in others {
        let options: Vec<&str> = ["--theory", "B"].into_iter().chain(other.split(' ')).collect();
        job.assert_refused(&options, &format!("this run has {other}"));
    }
    let run = job.resume(&["--theory=B", "-j1", "--budget", "500", "--kind", "sudoku"]);
    assert_eq!((run.status, &*run.err, job.results()), (0, "", whole));
}

#[test]
fn a_record_may_have_the_released_name_of_a_shortcut() {
    let (job, options) = (Job::new(), ["--theory", "basics", "--without", "tally"]);
    job.resume(&options);
    let whole = job.interrupt();
    let record = std::fs::read_to_string(job.output.replace("/out", "/.out.sudolog")).unwrap();
    assert!(record.contains("walks"));
    job.folder.file(".out.sudolog", record.replace("walks", "tally"));
    assert_eq!((job.resume(&options).status, job.results()), (0, whole));
}

#[test]
fn rule_files_count_by_their_content() {
    let (job, rules) = (Job::new(), read("examples/x-wing.rules"));
    let main = job.folder.file("main.rules", "use \"used.rules\"\n");
    job.folder.file("used.rules", &rules);
    job.resume(&["--rules", &main]);
    let whole = job.interrupt();
    job.assert_refused(&[], "this run has no rule files");
    job.folder.file("used.rules", rules.replace("@level(2)", "@level(3)") + "// Changed.\n");
    job.assert_refused(&["--rules", &main], "used.rules` has changed");

    let elsewhere = Folder::create();
    elsewhere.file("used.rules", &rules);
    let moved = elsewhere.file("moved.rules", "use \"used.rules\"\n");
    assert_eq!((job.resume(&["--rules", &moved]).status, job.results()), (0, whole));
}

#[test]
fn a_file_without_a_record_is_rated_again() {
    for format in ["text", "json", "csv"] {
        let (job, options) = (Job::new(), ["--theory", "B", "--format", format]);
        job.folder.file("out", sudolog(&[&["rate", &job.input], &options[..]].concat()).out);
        let whole = job.interrupt();
        job.assert_refused(
            &["--theory", "singles", "--format", format],
            "this run gets `unsolved`",
        );
        let run = job.resume(&options);
        assert!(run.status == 0 && run.err.contains("rows were rated again"), "{}", run.err);
        assert_eq!(job.results(), whole);
        job.assert_refused(&["--theory", "W", "--format", format], "it had --theory B");
    }
}

#[test]
fn a_record_does_not_outlive_its_results() {
    let job = Job::new();
    job.resume(&["--theory", "B"]);
    job.folder.file(
        "out",
        sudolog(&[
            "rate",
            "--theory",
            "singles",
            "--max-level",
            "0",
            "--kind",
            "latin",
            &job.input,
        ])
        .out,
    );
    job.assert_refused(&["--theory", "B"], "it has `unsolved` for line");
    std::fs::remove_file(&job.output).unwrap();
    assert_eq!(job.resume(&["--theory", "S"]).status, 0);
    job.assert_refused(&["--theory", "B"], "it had --theory S");
}

#[test]
fn an_option_may_have_its_value_attached() {
    let easy = read("examples/easy.txt")[..81].replace(['.', '0'], "-");
    let path = sudolog(&["solve", "-j", "1", &easy]).out;
    for arguments in [["-j1", &*easy], ["-j=1", &easy], ["--jobs=1", &easy], [&easy, "-j1"]] {
        let run = sudolog(&[&["solve"], &arguments[..]].concat());
        assert_eq!((run.status, &run.out), (0, &path), "{arguments:?}");
    }
    assert_eq!(sudolog(&["search", "-n3", &format!("{:-<80}1", "")]).out.lines().count(), 3);
    assert!(sudolog(&["solve", "-j0", &easy]).err.contains("invalid value '0' for '--jobs"));
}
