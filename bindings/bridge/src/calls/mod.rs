//! The table of calls. Each takes its arguments, and gives a result, or one for each of many things.

mod inventing;
mod making;
mod puzzles;
mod rules;

use crate::arguments::required;
use crate::loading::{TEXT_NAME, with_files};
use crate::{Arguments, Each, Failure, Reply};
use sudolog::{Observer, Rules};

/// The observer is that of the rules. It hears if a result falls short of what was asked for.
pub fn call(
    rules: &Rules,
    observer: &dyn Observer,
    name: &str,
    arguments: Arguments,
    each: Each<Reply>,
) -> Result<(), Failure> {
    let one = match name {
        "prove" => return rules::prove(rules, arguments, each),
        "generate" => return making::generate(rules, observer, arguments, each),
        "solve" => puzzles::solve,
        "match" => puzzles::matches,
        "why" => puzzles::why,
        "hint" => puzzles::hint,
        "verify" => puzzles::verify,
        "search" => puzzles::search,
        "query" => puzzles::query,
        "show" => puzzles::show,
        "colour" => puzzles::colour,
        "compare" => rules::compare,
        "subsumed" => inventing::subsumed,
        "invent" => inventing::invent,
        "mine" => inventing::mine,
        "analyze" => rules::analyze,
        "test" => rules::test,
        "expand" => rules::expand,
        "plan" => rules::plan,
        "list" => rules::list,
        "source" => rules::source,
        _ => return Err(no_call(name)),
    };
    each(one(rules, arguments)?)
}

/// The calls on rule files that may have mistakes.
pub fn call_without_rules(name: &str, mut arguments: Arguments) -> Result<Reply, Failure> {
    match name {
        "check" => {
            let loader = with_files(&mut arguments)?;
            arguments.finish()?;
            let checked = loader.check()?;
            if let Some(message) = checked.unreadable.first() {
                return Err(Failure::new(message));
            }
            let mut reply = Reply::of(&checked, None);
            reply.text.insert_str(0, &checked.diagnostics.to_string());
            Ok(reply)
        }
        "format" => {
            let text = sudolog::format(&required("text", arguments.input("text", TEXT_NAME))?)?;
            Ok(Reply::of(&text, None))
        }
        _ => Err(no_call(name)),
    }
}

fn no_call(name: &str) -> Failure {
    Failure::new(format!("there is no call named `{name}`"))
}
