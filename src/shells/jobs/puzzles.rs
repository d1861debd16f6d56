//! The jobs that run rules on a puzzle, or look for a puzzle.

use super::editing::units;
use super::players::Board;
use super::{Answer, Failure, Job, chosen};
use crate::{Film, Place, Rules, Status, colour, generate, invent, matches, show, solve, why};
use serde::Serialize;

/// Without a level from the page, chains are matched so far.
const USUAL_LEVEL: u32 = 8;
/// The theories beside which a puzzle is looked for, in turn, and how many puzzles each gets.
const COMPANIONS: [(&str, u64); 3] = [("default", 400), ("basics", 400), ("singles", 5_000)];

#[derive(Serialize)]
pub struct Reasons {
    /// All of it, as the command prints it.
    text: String,
    message: String,
    note: Option<String>,
    chain: Option<String>,
    film: Option<Film>,
    fixes: Vec<Located<why::Fix>>,
    failing: Vec<Located<why::Conjunct>>,
}

#[derive(Serialize)]
struct Located<T> {
    #[serde(flatten)]
    item: T,
    /// In words.
    advice: Option<String>,
    /// Only if it is in the page's own file.
    range: Option<[usize; 2]>,
}

/// Mistakes in the rules do not keep a grid from showing.
pub fn show(job: &Job) -> Result<Answer, Failure> {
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
    let options = show::Options { film: true, extended: false };
    let mut state = rules.show(&job.order.puzzle, &options)?;
    Ok(Answer::State { film: state.film.take(), board: Board::of(state) })
}

/// The page's level, or else one that leaves out no rule that the author has asked for.
fn level(job: &Job) -> Result<u32, Failure> {
    if let Some(level) = job.order.level {
        return Ok(level);
    }
    let levels = job.load_subject(job.loader())?.chosen()?.into_iter().map(|rule| rule.level);
    let needed = if chosen(&job.order.list).is_some() { levels.min() } else { levels.max() };
    Ok(needed.unwrap_or(0).max(USUAL_LEVEL))
}

/// Fails if no rule can run, and warns of each of the file's own that cannot.
fn runnable(job: &Job, rules: Rules) -> Result<Rules, Failure> {
    let (all, own) = (rules.chosen()?, rules.own_rules());
    if all.iter().all(|rule| rule.left_out.is_some())
        && let Some(reason) = all.first().and_then(|rule| rule.left_out.clone())
    {
        return Err(Failure::new(reason));
    }
    let left_out =
        all.iter().filter(|rule| own.contains(&&*rule.name)).flat_map(|rule| &rule.left_out);
    left_out.for_each(|reason| job.warn(reason));
    Ok(rules)
}

pub fn matches(job: &Job) -> Result<Answer, Failure> {
    let level = level(job)?;
    let rules = runnable(job, job.load_subject(job.loader().max_level(level))?)?;
    let options = matches::Options { film: true, ..Default::default() };
    let mut found = rules.matches_with(&job.order.puzzle, &options)?;
    if found.max_level == Some(level)
        && let Some(film) = &mut found.film
    {
        film.set_summary(format!("{}, up to level {level}", film.summary()));
    }
    Ok(Answer::Film { film: found.film })
}

/// The field Rules; else the chosen rule or all of the file's, with `default`.
fn solving_rules(job: &Job) -> Result<Rules, Failure> {
    let with_default = chosen(&job.order.rule).map(|rule| format!("{rule},default"));
    Ok(job.load(job.loader(), chosen(&job.order.list).or(with_default.as_deref()))?)
}

/// A map is coloured, which takes a search.
pub fn solve(job: &Job) -> Result<Answer, Failure> {
    let rules = job.load(job.loader(), chosen(&job.order.list))?;
    if rules.is_for_maps() {
        let options = colour::Options { film: true, ..Default::default() };
        return Ok(Answer::Film { film: rules.colour(&job.order.puzzle, &options)?.film });
    }
    let adds_default = chosen(&job.order.list).is_none() && chosen(&job.order.rule).is_some();
    let rules = if adds_default { solving_rules(job)? } else { rules };
    let own = rules.own_rules();
    let left_out = rules.chosen()?.into_iter().filter(|rule| own.contains(&&*rule.name));
    left_out.flat_map(|rule| rule.left_out).for_each(|reason| job.warn(&reason));
    let options = solve::Options { film: true, ..Default::default() };
    let path = rules.solve_with(&job.order.puzzle, &options)?;
    Ok(Answer::Path { stuck: path.status == Status::Stuck, film: path.film })
}

pub fn invent(job: &Job) -> Result<Answer, Failure> {
    let options = invent::Options { conclusion: None, film: true };
    let invent::Invention { message, text, mut rules, film, .. } =
        solving_rules(job)?.invent(&job.order.puzzle, &options)?;
    Ok(Answer::Invented { message, source: text, state: rules.pop().map(|own| own.state), film })
}

pub fn why(job: &Job) -> Result<Answer, Failure> {
    let conclusion = chosen(&job.order.conclusion).map(str::to_owned);
    let options = why::Options { conclusion, film: true, ..Default::default() };
    let rules = runnable(job, job.load_subject(job.loader())?)?;
    let answer = rules.why(&job.order.puzzle, &options)?;
    let (name, source) = (&job.order.name, &job.order.source);
    let range = |Place { file, line, column }: &Place, text: &str| {
        let line_start: usize = source.split_inclusive('\n').take(line - 1).map(str::len).sum();
        let before = source[line_start..].chars().take(column - 1).map(char::len_utf8);
        let start = line_start + before.sum::<usize>();
        (file == name).then(|| units(source, start..start + text.len()))
    };
    let text = answer.to_string();
    let fix = |item: why::Fix| Located {
        range: range(&item.place, &item.old),
        advice: Some(item.advice()),
        item,
    };
    let failing =
        |item: why::Conjunct| Located { range: range(&item.place, &item.text), advice: None, item };
    Ok(Answer::Reasons(Box::new(Reasons {
        text,
        message: answer.message,
        note: answer.note,
        chain: answer.chain,
        film: answer.film,
        fixes: answer.fixes.into_iter().map(fix).collect(),
        failing: answer.nearest.failing.into_iter().map(failing).collect(),
    })))
}

/// A puzzle whose path uses one of the rules. If simpler rules always go first, they are left out.
pub fn generate(job: &Job) -> Result<Answer, Failure> {
    let level = level(job)?;
    let subject = runnable(job, job.load_subject(job.loader().max_level(level))?)?;
    let needed = job.subject().map_or_else(|| subject.own_rules().join(","), str::to_owned);
    let mut tried = 0;
    for (companion, tries) in COMPANIONS {
        let rules =
            job.loader().theory(&format!("{needed},{companion}")).max_level(level).load()?;
        let (seed, needs) = (job.order.seed, Some(needed.clone()));
        let options = generate::Options { seed, needs, tries, film: true, ..Default::default() };
        let mut made = None;
        rules.generate(&options, |puzzle| {
            made = Some(puzzle);
            Ok::<_, Failure>(())
        })?;
        if let Some(generate::Puzzle { puzzle, film, steps_before, .. }) = made {
            if tried > 0 {
                job.warn(&format!(
                    "Beside `default`, simpler rules went first in all {} puzzles that were tried. \
                     This path has only `{companion}` beside yours.",
                    COMPANIONS[0].1
                ));
            }
            return Ok(Answer::Puzzle { puzzle, film, frame: steps_before });
        } else if job.is_stopped() {
            return Err(Failure::new("no puzzle needed it in the time allowed; see --time-limit"));
        }
        tried += tries;
    }
    Err(Failure::new(format!(
        "none of {tried} puzzles needed it, even with only singles beside it: it is rare, or \
         singles always go first, or it never fires; Prove tells if it never does"
    )))
}
