//! `sudolog lsp` and `sudolog studio`

use crate::Input;
use crate::shells::cli::{Exit, Failure, Output, arguments};
use crate::shells::studio::Studio;
use crate::wording::reason;
use serde::Serialize;

#[derive(Serialize)]
struct Listening {
    address: String,
}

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
    named.iter().try_for_each(|file| Input::open(file).map(drop))?;
    let studio = Studio::open(port, named, time_limit).map_err(|error| {
        Failure::Message(format!("cannot listen on that port: {}; see --port", reason(&error)))
    })?;
    let address = format!("http://127.0.0.1:{}/", studio.port);
    if output.is_json() {
        output.json(&Listening { address })?;
    } else {
        output.line(format_args!("The studio is at {address} until Ctrl-C."))?;
    }
    output.flush()?;
    studio.serve();
    Ok(Exit::Success)
}
