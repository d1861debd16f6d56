//! Times whole processes.

use std::path::PathBuf;
use std::process::{Command, Stdio};

pub const SUDOLOG: &str = env!("CARGO_BIN_EXE_sudolog");

pub struct Usage {
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    pub peak_mib: f64,
    pub output: String,
    pub messages: String,
}

/// What the measurements work with.
pub struct Inputs {
    pub data: PathBuf,
    pub jar: Option<String>,
    /// Another build of sudolog.
    pub baseline: Option<String>,
    /// A hand-written solver. It takes a theory and a file of puzzles, and writes a line for each
    /// puzzle, which ends in `unsolved` if the theory does not solve it.
    pub solver: Option<String>,
    /// The rater skfr.
    pub skfr: Option<String>,
    /// The example program of tdoku, which takes a limit and reads puzzles from standard input.
    pub tdoku: Option<String>,
    /// An interpreter that has the Python package, or ortools.
    pub python: Option<String>,
    pub folder: tempfile::TempDir,
}

impl Inputs {
    /// Writes a scratch file, and returns its path.
    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) -> String {
        let path = self.folder.path().join(name).to_str().unwrap().to_owned();
        std::fs::write(&path, text).unwrap();
        path
    }

    /// The rows of a table of the data, as their fields.
    pub fn rows(&self, table: &str) -> Vec<Vec<String>> {
        let text = std::fs::read_to_string(self.data.join(table)).unwrap();
        text.lines().skip(1).map(|row| row.split('\t').map(str::to_owned).collect()).collect()
    }

    /// The first so many puzzles of a table, one on each line.
    pub fn puzzles(&self, table: &str, count: usize) -> String {
        self.rows(table).iter().take(count).map(|row| format!("{}\n", row[0])).collect()
    }

    /// A file of those.
    pub fn sample(&self, table: &str, count: usize) -> String {
        self.write("sample", self.puzzles(table, count))
    }

    /// A rule file of the folder `wordings`, which lies beside the data.
    pub fn wordings(&self, name: &str) -> String {
        self.data.join(format!("../wordings/{name}.rules")).to_str().unwrap().to_owned()
    }
}

/// Needs bash, whose `time` counts milliseconds, and GNU time, which gives the peak memory.
pub fn measure(program: &str, arguments: &[&str]) -> Usage {
    let run = Command::new("bash")
        .args(["-c", "TIMEFORMAT='%U %S %R'; time env time -f %M \"$@\"", "bash", program])
        .args(arguments)
        .stdin(Stdio::null())
        .output()
        .unwrap();
    let messages = String::from_utf8_lossy(&run.stderr).into_owned();
    let figures: Vec<f64> =
        messages.split_whitespace().rev().take(4).map(|figure| figure.parse().unwrap()).collect();
    let [wall_seconds, system, user, peak] = figures[..] else { panic!("{messages}") };
    let output = String::from_utf8_lossy(&run.stdout).into_owned();
    Usage { cpu_seconds: user + system, wall_seconds, peak_mib: peak / 1024.0, output, messages }
}

/// The best of three, on one thread.
pub fn rate(file: &str, options: &[&str]) -> Usage {
    let runs =
        (0..3).map(|_| measure(SUDOLOG, &[&["rate", "--jobs", "1", file], options].concat()));
    runs.min_by(|a, b| a.wall_seconds.total_cmp(&b.wall_seconds)).unwrap()
}

/// How many times as long one command takes as another.
pub struct Ratio {
    times: f64,
    /// Of each command.
    pub outputs: [String; 2],
}

impl std::fmt::Display for Ratio {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [first, second] = &self.outputs;
        let pairs = || first.lines().zip(second.lines());
        let (differences, all) = (pairs().filter(|(a, b)| a != b).count(), first.lines().count());
        assert!(all > 0 && all == second.lines().count(), "a command has not finished");
        write!(f, "{:.2} times as long; {differences} of {all} lines differ", self.times)
    }
}

/// The second command's time over the first's, as the median of three pairs of runs.
pub fn ratio(commands: [(&str, &[&str]); 2]) -> Ratio {
    let pair = |_| commands.map(|(program, arguments)| measure(program, arguments));
    let mut pairs: Vec<[Usage; 2]> = (0..3).map(pair).collect();
    let times = median(pairs.iter().map(|[a, b]| b.cpu_seconds / a.cpu_seconds).collect());
    Ratio { times, outputs: pairs.remove(0).map(|usage| usage.output) }
}

pub fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

/// The library's rules, each with its lowest and its highest level.
pub fn library() -> Vec<(String, u64, u64)> {
    let list: serde_json::Value =
        serde_json::from_str(&measure(SUDOLOG, &["list", "--format", "json"]).output).unwrap();
    let rule = |rule: &serde_json::Value| {
        let [low, high] = ["level", "max_level"].map(|field| rule[field].as_u64().unwrap());
        (rule["name"].as_str().unwrap().to_owned(), low, high)
    };
    list["rules"].as_array().unwrap().iter().map(rule).collect()
}
