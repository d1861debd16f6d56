//! What the page can ask for, each as a call of the library. `web/studio/server.js` asks.

use super::job::{Failure, File, Job, chosen};
use crate::editor::{self, Class};
use crate::{Diagnostic, Film, Proof, Verdict, generate, matches, prove, show, solve, why};
use serde::Serialize;

/// Without a level from the page, chains are matched so far.
const MATCH_LEVEL: u32 = 8;
const MAX_DIAGNOSTICS: usize = 100;

pub type Work = fn(&Job) -> Result<Answer, Failure>;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    Start {
        files: Vec<File>,
        library: Vec<String>,
        keywords: Vec<String>,
        sorts: Vec<String>,
        sample: Sample,
    },
    Files {
        files: Vec<File>,
    },
    Source {
        source: String,
    },
    Checked {
        diagnostics: Vec<Marked>,
        kinds: Vec<String>,
    },
    Film {
        film: Option<Film>,
    },
    Proofs {
        proofs: Vec<Judgement>,
    },
    Text {
        text: String,
    },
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
pub struct Marked {
    #[serde(flatten)]
    diagnostic: Diagnostic,
    /// In UTF-16 units, as JavaScript counts; only if it is in the page's own file.
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<[usize; 2]>,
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

pub fn named(name: &str) -> Option<Work> {
    Some(match name {
        "start" => start,
        "files" => files,
        "library" => library,
        "check" => check,
        "format" => format,
        "show" => show,
        "match" => matches,
        "solve" => solve,
        "prove" => prove,
        "why" => why,
        "generate" => generate,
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
        sample: Sample {
            source: include_str!("../../../examples/wing.rules"),
            puzzle: include_str!("../../../examples/wing.txt"),
        },
    })
}

fn files(job: &Job) -> Result<Answer, Failure> {
    Ok(Answer::Files { files: job.named_files() })
}

fn library(job: &Job) -> Result<Answer, Failure> {
    let name = &job.order.list;
    match editor::library_excerpt(name.trim()) {
        Some(source) => Ok(Answer::Source { source }),
        None => Err(Failure::new(format!("the library has no rule or theory named `{name}`"))),
    }
}

fn check(job: &Job) -> Result<Answer, Failure> {
    let (checked, file) = (job.loader().check()?, job.own_file());
    job.note_used(&checked.files);
    let units_before = |offset| file.text[..offset].encode_utf16().count();
    let ranges = checked.diagnostics.ranges_in(&file);
    let mut diagnostics = Vec::new();
    for (diagnostic, bytes) in checked.diagnostics.iter().zip(ranges).take(MAX_DIAGNOSTICS) {
        let range = bytes.map(|bytes| [bytes.start, bytes.end].map(units_before));
        diagnostics.push(Marked { diagnostic, range });
    }
    Ok(Answer::Checked { diagnostics, kinds: checked.kinds })
}

fn format(job: &Job) -> Result<Answer, Failure> {
    Ok(Answer::Source { source: crate::format(&job.own_file())? })
}

/// Mistakes in the rules do not keep a grid from showing.
fn show(job: &Job) -> Result<Answer, Failure> {
    let rules = match job.loader().load() {
        Ok(rules) => {
            job.note_used(rules.files());
            rules
        }
        Err(_) => {
            job.note_used(&job.loader().check()?.files);
            job.library(job.kind()).load()?
        }
    };
    let state = rules.show(&job.order.puzzle, &show::Options { film: true, extended: false })?;
    Ok(Answer::Film { film: state.film })
}

fn matches(job: &Job) -> Result<Answer, Failure> {
    let level = job.order.level.unwrap_or(MATCH_LEVEL);
    let rules = job.load_subject(job.loader().max_level(level))?;
    let options = matches::Options { film: true, ..Default::default() };
    let mut found = rules.matches_with(&job.order.puzzle, &options)?;
    if found.max_level == Some(level)
        && let Some(film) = &mut found.film
    {
        film.set_summary(format!("{}, up to level {level}", film.summary()));
    }
    Ok(Answer::Film { film: found.film })
}

fn solve(job: &Job) -> Result<Answer, Failure> {
    let options = solve::Options { film: true, ..Default::default() };
    Ok(Answer::Film { film: job.load(job.loader())?.solve_with(&job.order.puzzle, &options)?.film })
}

fn prove(job: &Job) -> Result<Answer, Failure> {
    let options = prove::Options { film: true, ..Default::default() };
    let mut proofs = Vec::new();
    // Where no kind is named, a rule that Sudoku cannot run is proved for a kind that can.
    let loader = job.loader_for(job.kind().filter(|&kind| kind != "sudoku"));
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

fn why(job: &Job) -> Result<Answer, Failure> {
    let conclusion = chosen(&job.order.conclusion).map(str::to_owned);
    let options = why::Options { conclusion, ..Default::default() };
    let answer = job.load_subject(job.loader())?.why(&job.order.puzzle, &options)?;
    Ok(Answer::Text { text: answer.to_string() })
}

/// A puzzle whose path under those rules and `default` uses one of them.
fn generate(job: &Job) -> Result<Answer, Failure> {
    let subject = job.load_subject(job.loader())?;
    let needed = match chosen(&job.order.list) {
        Some(list) => list.to_owned(),
        None => subject.own_rules().join(","),
    };
    let level = job.order.level.unwrap_or(MATCH_LEVEL);
    let rules = job.loader().theory(&format!("{needed},default")).max_level(level).load()?;
    let options = generate::Options {
        seed: job.order.seed,
        needs: Some(needed),
        tries: u64::MAX,
        film: true,
        ..Default::default()
    };
    let mut made = None;
    rules.generate(&options, |puzzle| {
        made = Some(puzzle);
        Ok::<_, Failure>(())
    })?;
    match made {
        Some(generate::Puzzle { puzzle, film, steps_before, .. }) => {
            Ok(Answer::Puzzle { puzzle, film, frame: steps_before })
        }
        None => Err(Failure::new(
            "no puzzle needed it in the time allowed; `sudolog generate --needs` can try a weaker \
             theory",
        )),
    }
}
