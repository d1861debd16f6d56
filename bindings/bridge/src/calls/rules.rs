//! The calls that prove and study rules.

use crate::arguments::required;
use crate::{Arguments, Each, Failure, Reply};
use sudolog::{MAX_LEVEL, Rules, Sample, analyze, compare, prove};

type Outcome = Result<Reply, Failure>;

/// A sample is held in memory.
const MAX_SAMPLE: u64 = 1_000_000;

/// With the library alone, a call that examines rules would find nothing, and not say why.
pub fn require_subject(rules: &Rules) -> Result<(), Failure> {
    if rules.chosen()?.is_empty() {
        return Err(Failure::new(
            "there is no rule to work on; load some, or name them in `theory`",
        ));
    }
    Ok(())
}

pub fn prove(rules: &Rules, mut arguments: Arguments, each: Each<Reply>) -> Result<(), Failure> {
    let mut options = prove::Options::default();
    options.on = arguments.input("on", "the puzzle")?;
    options.unneeded = arguments.flag("unneeded")?;
    options.no_assumptions = arguments.flag("no_assumptions")?;
    options.budget = arguments.number("budget", 1..=u32::MAX.into())?.unwrap_or(options.budget);
    options.max_level =
        arguments.number("max_level", 0..=MAX_LEVEL.into())?.unwrap_or(options.max_level);
    if !cfg!(target_family = "wasm") {
        options.certificates = arguments.string("certificates")?.map(Into::into);
    }
    options.film = arguments.flag("film")?;
    arguments.finish()?;
    require_subject(rules)?;
    rules.prove_with(&options)?.rules.into_iter().try_for_each(|mut proof| {
        let film = proof.refutation.as_mut().and_then(|refutation| refutation.film.take());
        each(Reply::of(&proof, film))
    })
}

pub fn compare(rules: &Rules, mut arguments: Arguments) -> Outcome {
    let (a, b) = (required("a", arguments.list("a"))?, required("b", arguments.list("b"))?);
    let mut options = compare::Options::default();
    options.base = arguments.list("base")?.unwrap_or(options.base);
    options.sample = sample(&mut arguments)?;
    arguments.finish()?;
    Ok(Reply::of(&rules.compare(&a, &b, &options)?, None))
}

pub fn analyze(rules: &Rules, mut arguments: Arguments) -> Outcome {
    let name = required("name", arguments.list("name"))?;
    let mut options = analyze::Options::default();
    options.as_theory = arguments.flag("as_theory")?;
    options.orders = arguments.number("orders", 1..=u32::MAX.into())?.unwrap_or(options.orders);
    options.sample = sample(&mut arguments)?;
    arguments.finish()?;
    Ok(Reply::of(&rules.analyze(&name, &options)?, None))
}

fn sample(arguments: &mut Arguments) -> Result<Sample, Failure> {
    let mut sample = Sample::default();
    sample.puzzles = arguments.input("puzzles", "the puzzles")?;
    sample.count = arguments.number("count", 1..=MAX_SAMPLE)?;
    sample.seed = arguments.number("seed", 0..=u64::MAX)?.unwrap_or(0);
    Ok(sample)
}

pub fn test(rules: &Rules, arguments: Arguments) -> Outcome {
    arguments.finish()?;
    Ok(Reply::of(&rules.test()?, None))
}

pub fn expand(rules: &Rules, arguments: Arguments) -> Outcome {
    arguments.finish()?;
    require_subject(rules)?;
    Ok(Reply::of(&rules.expand()?, None))
}

pub fn plan(rules: &Rules, arguments: Arguments) -> Outcome {
    arguments.finish()?;
    require_subject(rules)?;
    Ok(Reply::of(&rules.plan()?, None))
}

pub fn list(rules: &Rules, arguments: Arguments) -> Outcome {
    arguments.finish()?;
    Ok(Reply::of(&rules.list()?, None))
}

pub fn source(rules: &Rules, mut arguments: Arguments) -> Outcome {
    let name = required("name", arguments.string("name"))?;
    arguments.finish()?;
    Ok(Reply::of(&rules.source(&name)?, None))
}
