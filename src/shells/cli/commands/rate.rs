//! `sudolog rate`

use super::{Outcome, negative_if};
use crate::rate::{self, Row, Status};
use crate::shells::cli::arguments::{Format, Rate};
use crate::shells::cli::terminal::{self, tell};
use crate::shells::cli::{Failure, Output, sources};
use crate::wording::cannot_read;
use indicatif::ProgressBar;
use std::io::{IsTerminal, Read, Write};

struct Source<'a> {
    name: &'a str,
    bytes: Box<dyn Read + Send + 'a>,
    /// If it is known.
    size: Option<u64>,
}

pub fn run(arguments: Rate, output: &mut Output) -> Outcome {
    let Rate { file, output: path, resume, shard, quiet, work, classify, theory, kind } = arguments;
    let rules = kind.apply(theory.loader()).threads(work.jobs()).load()?;
    let options =
        rate::Options { classify: classify.map(Into::into), shard, profile: work.profile };
    let format = match output.format {
        Format::Json => rate::Format::Json,
        Format::Csv => rate::Format::Csv,
        _ => rate::Format::Text,
    };
    let Source { name, bytes, size } = open(&file)?;
    let progress = progress_bar(size, path.is_none());
    let mut collection = rules.collection(name, progress.wrap_read(bytes), &options)?;
    let sink: &mut (dyn Write + Send) = match path {
        Some(path) => &mut collection.results_file(&path, format, resume)?,
        None => {
            output.text(format.header())?;
            &mut output.sink
        }
    };

    progress.reset_eta();
    terminal::show_progress(&progress);
    terminal::exit_between_lines();
    let mut rated = collection.rows_so_far();
    let summary = collection.rate(|rows: &[Row]| -> Result<(), Failure> {
        rated += rows.len() as u64;
        if !progress.is_hidden() {
            progress.set_message(rated.to_string());
        }
        let lines: String = rows.iter().map(|row| row.to_line(format)).collect();
        Ok(terminal::uninterrupted(|| {
            sink.write_all(lines.as_bytes()).and_then(|()| sink.flush())
        })?)
    });
    terminal::clear_progress();

    let summary = summary?;
    let (all, invalid) = (summary.total(), summary.with_status(Status::Invalid));
    if all > 1 && !quiet {
        tell(&summary);
    }
    summary.profile.iter().for_each(tell);
    if invalid > 0 {
        tell(format_args!("{invalid} of {all} entries could not be read"));
    }
    Ok(negative_if(invalid > 0))
}

fn open(argument: &str) -> Result<Source<'_>, Failure> {
    if argument == "-" {
        let bytes = Box::new(std::io::stdin());
        return Ok(Source { name: sources::STANDARD_INPUT, bytes, size: None });
    } else if sources::is_puzzle_itself(argument) {
        return Ok(Source { name: "the puzzle", bytes: Box::new(argument.as_bytes()), size: None });
    }
    let file = std::fs::File::open(argument)
        .map_err(|error| Failure::Message(cannot_read(argument, &error)))?;
    let size = file.metadata().ok().filter(|own| own.is_file()).map(|own| own.len());
    Ok(Source { name: argument, bytes: Box::new(file), size })
}

fn progress_bar(size: Option<u64>, uses_stdout: bool) -> ProgressBar {
    // Results that scroll by on the terminal show progress well enough.
    if uses_stdout && std::io::stdout().is_terminal() {
        return ProgressBar::hidden();
    }
    match size {
        Some(size) => {
            terminal::styled(ProgressBar::new(size), "{bar:30} {percent}%  {msg} rated, {eta} left")
        }
        None => terminal::styled(ProgressBar::no_length(), "{spinner} {msg} rated"),
    }
}
