//! `sudolog lsp` and `sudolog studio`

use super::files::{self, Disk};
use super::{Exit, Failure, Output, arguments, report};
use crate::shells::studio::Studio;
use serde_json::json;
use sudolog_language::check::Files;

pub(super) fn lsp() -> Result<Exit, Failure> {
    match crate::shells::lsp::serve() {
        Ok(true) => Ok(Exit::Success),
        Ok(false) => Ok(Exit::Negative),
        Err(error) => {
            Err(Failure::Message(format!("the exchange with the editor broke off: {error}")))
        }
    }
}

pub(super) fn studio(arguments: arguments::Studio, output: &mut Output) -> Result<Exit, Failure> {
    let arguments::Studio { files: named, port, time_limit } = arguments;
    named.iter().try_for_each(|file| Disk.read(file).map(drop)).map_err(Failure::Message)?;
    let studio = Studio::open(port, named, time_limit).map_err(|error| {
        Failure::Message(format!(
            "cannot listen on that port: {}; see --port",
            files::reason(&error)
        ))
    })?;
    let address = format!("http://127.0.0.1:{}/", studio.port);
    match output.is_json() {
        true => output.line(json!({ "address": address }))?,
        false => output.line(format_args!("The studio is at {address} until Ctrl-C."))?,
    }
    output.flush()?;
    report::use_colour(false);
    studio.serve();
    Ok(Exit::Success)
}
