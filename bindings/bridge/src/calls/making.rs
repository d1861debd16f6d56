//! `generate`

use crate::{Arguments, Each, Failure, Reply};
use sudolog::generate::{Options, Symmetry};
use sudolog::{Observer, Rules};

const SYMMETRIES: [(&str, Symmetry); 4] = [
    ("rotational", Symmetry::Rotational),
    ("diagonal", Symmetry::Diagonal),
    ("mirror", Symmetry::Mirror),
    ("quarter", Symmetry::Quarter),
];

pub fn generate(
    rules: &Rules,
    observer: &dyn Observer,
    mut arguments: Arguments,
    each: Each<Reply>,
) -> Result<(), Failure> {
    let mut options = Options::default();
    options.count = arguments.number("count", 0..=u64::MAX)?.unwrap_or(1);
    options.on = arguments.input("on", "the puzzle")?;
    options.seed = arguments.number("seed", 0..=u64::MAX)?.unwrap_or(0);
    options.symmetry = arguments.choice("symmetry", &SYMMETRIES)?;
    options.rating = arguments.parsed("rating")?;
    options.classify = arguments.parsed("classify")?;
    options.requires = arguments.list("requires")?;
    options.needs = arguments.list("needs")?;
    options.as_test = arguments.flag("as_test")?;
    if let Some(tries) = arguments.number("tries", 0..=u64::MAX)? {
        (options.tries, options.climbs) = (tries, tries);
    }
    options.rates = true;
    arguments.finish()?;
    let made = rules.generate(&options, |puzzle| each(Reply::of(&puzzle, None)))?;
    if made < options.count {
        observer.warn(&format!(
            "only {made} of {} puzzles were made before the tries or the time ran out; raise \
             `tries` or `time_limit`, or ask for less",
            options.count
        ));
    }
    Ok(())
}
