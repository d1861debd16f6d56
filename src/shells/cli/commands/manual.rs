//! `sudolog completions` and `sudolog man`, both made from the definitions of the arguments.

use crate::shells::cli::arguments::{Arguments, Man};
use crate::shells::cli::{Exit, Failure, Output};
use crate::wording::cannot_write;
use clap::CommandFactory;
use serde::Serialize;

#[derive(Serialize)]
struct Printed {
    text: String,
}

pub(super) fn completions(
    shell: clap_complete::Shell,
    output: &mut Output,
) -> Result<Exit, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "sudolog", &mut script);
    print(&script, output)
}

pub(super) fn man(Man { command, into }: Man, output: &mut Output) -> Result<Exit, Failure> {
    let mut all = Arguments::command().disable_help_subcommand(true);
    if let Some(folder) = into {
        let written =
            std::fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(all, &folder));
        written.map_err(|error| Failure::Message(cannot_write(folder.display(), &error)))?;
        return Ok(Exit::Success);
    }
    all.build();
    let chosen = match &command {
        Some(name) => all
            .find_subcommand(name)
            .ok_or_else(|| Failure::Message(format!("there is no command `{name}`")))?,
        None => &all,
    };
    let mut page = Vec::new();
    clap_mangen::Man::new(chosen.clone()).render(&mut page)?;
    print(&page, output)
}

fn print(text: &[u8], output: &mut Output) -> Result<Exit, Failure> {
    let text = String::from_utf8_lossy(text).into_owned();
    if output.is_json() {
        output.json(&Printed { text })?;
    } else {
        output.text(text)?;
    }
    Ok(Exit::Success)
}
