//! What the studio's page can ask for, each as a call of the library. `web/studio/server.js` asks,
//! through the studio's server or through a worker that runs this as WebAssembly.

mod editing;
mod job;
mod players;
mod puzzles;

use crate::editor::{self, Class};
use crate::{Film, Observer, Proof, Verdict, compare, prove};
use job::{Failure, File, Job, chosen};
use serde::Serialize;
use std::path::PathBuf;
use std::sync::Arc;

pub type Work = fn(&Job) -> Result<Answer, Failure>;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    Start {
        files: Vec<File>,
        library: Vec<String>,
        keywords: Vec<String>,
        sorts: Vec<String>,
        /// The library's.
        kinds: Vec<String>,
        sample: Sample,
    },
    Files {
        files: Vec<File>,
    },
    Source {
        source: String,
    },
    Checked {
        diagnostics: Vec<editing::Marked>,
        kinds: Vec<String>,
    },
    Film {
        film: Option<Film>,
    },
    Path {
        film: Option<Film>,
        /// If so, the page offers to invent a rule.
        stuck: bool,
    },
    Invented {
        message: String,
        /// Empty if there is no rule.
        source: String,
        /// That in which it fires.
        state: Option<String>,
        film: Option<Film>,
    },
    State {
        film: Option<Film>,
        /// `None` for a map or a Kakuro.
        board: Option<players::Board>,
    },
    Hint {
        status: crate::hint::Status,
        message: String,
        /// Those to shade, if the stage tells them.
        cells: Vec<String>,
        film: Option<Film>,
    },
    Ratings {
        chart: String,
        summary: String,
        rows: String,
    },
    Proofs {
        proofs: Vec<Judgement>,
    },
    Compared {
        text: String,
        /// For each list: a state in which only it draws some conclusion.
        witnesses: [Option<compare::Witness>; 2],
    },
    Meaning {
        meaning: Option<editing::Meaning>,
    },
    Choices(editing::Choices),
    Reasons(Box<puzzles::Reasons>),
    Puzzle {
        puzzle: String,
        film: Option<Film>,
        frame: usize,
    },
}

/// What the page opens with when no file is named.
#[derive(Serialize)]
pub struct Sample {
    source: &'static str,
    puzzle: &'static str,
}

#[derive(Serialize)]
pub struct Judgement {
    verdict: Verdict,
    complete: bool,
    summary: String,
    counterexample: Option<Counterexample>,
}

#[derive(Serialize)]
struct Counterexample {
    film: Option<Film>,
    state: String,
    test: String,
}

/// How a job went, as the status of an HTTP response and its JSON.
pub struct Reply {
    pub status: u16,
    pub json: String,
}

impl Reply {
    fn new(status: u16, body: &impl Serialize) -> Reply {
        Reply { status, json: serde_json::to_string(body).expect("answers are plain data") }
    }
}

/// Runs a job on the page's order, which is JSON. It may read only those files.
/// `None` if no job has that name.
pub fn answer_job(
    name: &str,
    order: &[u8],
    files: &[PathBuf],
    observer: Arc<dyn Observer>,
) -> Option<Reply> {
    let work = named(name)?;
    Some(match serde_json::from_slice(order) {
        Ok(order) => match Job::new(order, files, observer).run(work) {
            Ok(done) => Reply::new(200, &done),
            Err(failure) => Reply::new(422, &failure),
        },
        Err(error) => Reply::new(400, &Failure::new(format!("cannot read the request: {error}"))),
    })
}

fn named(name: &str) -> Option<Work> {
    Some(match name {
        "start" => start,
        "files" => files,
        "library" => editing::library,
        "check" => editing::check,
        "format" => editing::format,
        "hover" => editing::hover,
        "complete" => editing::complete,
        "show" => puzzles::show,
        "match" => puzzles::matches,
        "solve" => puzzles::solve,
        "invent" => puzzles::invent,
        "why" => puzzles::why,
        "generate" => puzzles::generate,
        "hint" => players::hint,
        "rate" => players::rate,
        "prove" => prove,
        "compare" => compare,
        _ => return None,
    })
}

fn start(job: &Job) -> Result<Answer, Failure> {
    let index = crate::Rules::loader().load()?.list()?;
    let words = |class| {
        let all = editor::built_in_words().into_iter();
        all.filter(|word| word.class == class).map(|word| word.text).collect()
    };
    Ok(Answer::Start {
        files: job.named_files(),
        library: index.rules.into_iter().chain(index.theories).map(|item| item.name).collect(),
        keywords: words(Class::Keyword),
        sorts: words(Class::Sort),
        kinds: crate::Rules::loader().check()?.kinds,
        sample: Sample {
            source: include_str!("../../../examples/wing.rules"),
            puzzle: include_str!("../../../examples/wing.txt"),
        },
    })
}

fn files(job: &Job) -> Result<Answer, Failure> {
    Ok(Answer::Files { files: job.named_files() })
}

fn prove(job: &Job) -> Result<Answer, Failure> {
    let options = prove::Options { film: true, ..Default::default() };
    let mut proofs = Vec::new();
    let loader = job.loader();
    for proof in job.load_subject(loader)?.prove_with(&options)?.rules {
        let Proof { verdict, complete, summary, refutation, .. } = proof;
        let counterexample = refutation.map(|example| Counterexample {
            film: example.film,
            state: example.state,
            test: example.test,
        });
        proofs.push(Judgement { verdict, complete, summary, counterexample });
    }
    Ok(Answer::Proofs { proofs })
}

fn compare(job: &Job) -> Result<Answer, Failure> {
    let Some(other) = chosen(&job.order.other) else {
        return Err(Failure::new(
            "type the rules to compare with beside Compare, such as `whip[..3]`",
        ));
    };
    let rules = job.load_subject(job.loader())?;
    let own = job.subject().map_or_else(|| rules.own_rules().join(","), str::to_owned);
    let found = rules.compare(&own, other, &compare::Options::default())?;
    Ok(Answer::Compared { text: found.to_string(), witnesses: [found.a.witness, found.b.witness] })
}
