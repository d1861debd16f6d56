//! `sudolog completions` and `sudolog man`, both made from the definitions of the arguments.

use super::arguments::{Arguments, Man};
use super::{Exit, Failure, Output, files};
use clap::CommandFactory;
use serde_json::json;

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
        written.map_err(|error| files::cannot_write(&folder.display().to_string(), &error))?;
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
    match (String::from_utf8_lossy(text), output.is_json()) {
        (text, true) => output.line(json!({ "text": text }))?,
        (text, false) => output.text(text)?,
    }
    Ok(Exit::Success)
}
