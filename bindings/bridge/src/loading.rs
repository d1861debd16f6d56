//! The arguments that make a [`Loader`].

use crate::{Arguments, Failure};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;
use sudolog::{Input, Loader, MAX_COLOURS, MAX_LEVEL, Observer, Rules};

/// What messages call rules that were given as a string.
pub const TEXT_NAME: &str = "text.rules";

pub fn load(mut arguments: Arguments, observer: Arc<dyn Observer>) -> Result<Rules, Failure> {
    let loader = with_files(&mut arguments)?;
    let loader = with_options(loader, &mut arguments)?;
    arguments.finish()?;
    Ok(loader.observer(observer).load()?)
}

pub fn with_files(arguments: &mut Arguments) -> Result<Loader, Failure> {
    let mut loader = Rules::loader();
    let expected = "a mapping from names to texts";
    let uses = arguments
        .take("uses", expected, |all| BTreeMap::<String, String>::deserialize(all).ok())?;
    for (name, text) in uses.unwrap_or_default() {
        loader = loader.stand_in(&name, &crate::decode(&name, text.as_bytes())?);
    }
    if cfg!(target_family = "wasm") {
        loader = loader.without_disk();
    } else {
        loader = arguments.strings("file")?.into_iter().fold(loader, Loader::file);
    }
    let text = arguments.input("text", TEXT_NAME)?;
    Ok(pass(loader, text, |loader, Input { name, text }| loader.text(&name, &text)))
}

fn with_options(mut loader: Loader, arguments: &mut Arguments) -> Result<Loader, Failure> {
    let seconds = |value: &serde_json::Value| {
        Duration::try_from_secs_f64(value.as_f64()?).ok().filter(|limit| !limit.is_zero())
    };
    let time_limit = arguments.take("time_limit", "a number of seconds above 0", seconds)?;
    loader = pass(loader, time_limit, Loader::time_limit);
    loader = pass(loader, arguments.list("theory")?.as_deref(), Loader::theory);
    loader = pass(loader, arguments.string("kind")?.as_deref(), Loader::kind);
    loader = pass(loader, arguments.number("max_level", 0..=MAX_LEVEL.into())?, Loader::max_level);
    loader = pass(loader, arguments.number("budget", 1..=u32::MAX.into())?, Loader::budget);
    loader = pass(loader, arguments.number("colours", 1..=MAX_COLOURS.into())?, Loader::colours);
    loader = pass(loader, arguments.parsed("blocks")?, Loader::blocks);
    loader = pass(loader, arguments.parsed("alphabet")?, Loader::alphabet);
    if arguments.flag("assume_unique")? {
        loader = loader.assume_unique();
    }
    for shortcut in arguments.strings("without")? {
        loader = loader.without(shortcut.parse()?);
    }
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    Ok(loader.threads(arguments.number("jobs", 1..=1024)?.unwrap_or(cores)))
}

/// Passes an option on, if it was given.
fn pass<T>(loader: Loader, option: Option<T>, set: impl FnOnce(Loader, T) -> Loader) -> Loader {
    match option {
        Some(value) => set(loader, value),
        None => loader,
    }
}
