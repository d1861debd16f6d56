//! `sudolog rate`. One thread reads, a pool rates batches, and one thread prints them in order.

use super::arguments::{Classification, Rate};
use super::decode::{Line, Lines};
use super::outcome::{status_name, uniqueness_warning, verdict};
use super::report::printable;
use super::rigs::{Bench, Rigs};
use super::{Context, Exit, Failure, Output, puzzle, rules, tell, watch};
use crate::engine::Fault;
use crate::input::{Mistake, Reader, Record};
use crate::logic::MAX_LEVEL;
use crate::solve::Status;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use std::io::{IsTerminal, Read, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, sync_channel};

/// Batches grow to this size, so that a short file of hard puzzles is still shared out.
const MAX_BATCH: usize = 32;
/// How many batches may be ahead of the one to print next.
const WINDOW: usize = 256;

#[derive(Default)]
struct Rated {
    text: String,
    messages: Vec<String>,
    puzzles: u64,
    invalid: u64,
}

struct Rater<'a> {
    rigs: Rigs<'a>,
    name: &'a str,
    is_json: bool,
}

struct Printer<'a> {
    output: &'a mut Output,
    progress: ProgressBar,
    puzzles: u64,
    invalid: u64,
}

pub(super) fn run(
    Rate { file, jobs, classify, theory, kind }: Rate,
    output: &mut Output,
) -> Result<Exit, Failure> {
    let mut context = Context::load(&theory.rules.files, &kind)?;
    let usual =
        classify.map(|classify| if classify == Classification::Bxb { "B" } else { "singles" });
    usual.inspect(|usual| rules::warn_if_unused(&context, &theory, usual));
    let entries = rules::entries(&mut context, "--theory", theory.list.as_deref().or(usual))?;
    let (context, options) = (&context, &theory.rules);
    let selection = rules::selection(
        context,
        &context.layout,
        &entries,
        options,
        options.max_level.unwrap_or(MAX_LEVEL as u32),
    )?;
    if classify.is_some() {
        rules::warn_unless_confluent(&selection);
    }
    let rigs =
        Rigs { context, selection, classification: classify, options, latest: Mutex::default() };
    let (name, source, size) = open(&file)?;
    let progress = progress_bar(size);
    let lines = Lines::new(progress.wrap_read(source));
    let rater = Rater { rigs, name, is_json: output.is_json() };
    let mut printer = Printer { output, progress, puzzles: 0, invalid: 0 };
    let jobs = jobs
        .map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from);
    let result = if jobs == 1 {
        rater.in_turn(lines, &mut printer)
    } else {
        rater.in_parallel(lines, jobs, &mut printer)
    };
    printer.progress.finish_and_clear();
    result?;
    match (printer.puzzles, printer.invalid) {
        (0, _) => tell(format_args!("warning: there is no puzzle in `{name}`")),
        (_, 0) => {}
        (all, invalid) => tell(format_args!("{invalid} of {all} entries could not be read")),
    }
    Ok(if printer.invalid == 0 { Exit::Success } else { Exit::Negative })
}

/// Its name, its bytes, and how many they are.
type Source<'a> = (&'a str, Box<dyn Read + 'a>, Option<u64>);

fn open(argument: &str) -> Result<Source<'_>, Failure> {
    if argument == "-" {
        return Ok(("standard input", Box::new(std::io::stdin()), None));
    } else if puzzle::is_text(argument) {
        return Ok(("the puzzle", Box::new(argument.as_bytes()), None));
    }
    let file = std::fs::File::open(argument)
        .map_err(|error| Failure::Message(rules::cannot_read(argument, &error)))?;
    let size =
        file.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
    Ok((argument, Box::new(file), size))
}

fn progress_bar(size: Option<u64>) -> ProgressBar {
    // Results that scroll by on the terminal show progress well enough.
    if std::io::stdout().is_terminal() {
        return ProgressBar::hidden();
    }
    let (bar, template) = match size {
        Some(size) => (ProgressBar::new(size), "{bar:30} {percent}%  {msg} rated, {eta} left"),
        None => (ProgressBar::no_length(), "{spinner} {msg} rated"),
    };
    bar.with_style(ProgressStyle::with_template(template).expect("the templates are valid"))
}

impl<'a> Rater<'a> {
    fn faulty(&self, fault: Fault) -> Failure {
        Failure::of(&self.rigs.context.program.sources, std::slice::from_ref(&fault))
    }

    fn in_turn(&self, lines: Lines, printer: &mut Printer) -> Result<(), Failure> {
        let mut workspace = None;
        self.for_each_batch(lines, |batch| {
            printer.print(
                self.rate_all(&batch, &mut workspace).map_err(|fault| self.faulty(fault))?,
            )?;
            Ok(true)
        })
    }

    fn in_parallel(&self, lines: Lines, jobs: usize, printer: &mut Printer) -> Result<(), Failure> {
        let pool = super::pool(Some(jobs))?;
        let workspaces: Vec<Mutex<Bench>> = (0..jobs).map(|_| Mutex::default()).collect();
        let stopped = AtomicBool::new(false);
        let (queue, pending) = sync_channel::<Receiver<Result<Rated, Fault>>>(WINDOW);
        std::thread::scope(|threads| {
            let printing = threads.spawn(|| {
                let mut results = pending.into_iter().filter_map(|batch| batch.recv().ok());
                let printed = results.try_for_each(|rated| {
                    printer.print(rated.map_err(|fault| self.faulty(fault))?)
                });
                stopped.store(true, Relaxed);
                printed
            });
            let (workspaces, stopped) = (&workspaces, &stopped);
            let read = pool.in_place_scope_fifo(move |tasks| {
                self.for_each_batch(lines, |batch| {
                    let (reply, result) = sync_channel(1);
                    tasks.spawn_fifo(move |_| {
                        if let (Ok(mut workspace), false) = (
                            workspaces[rayon::current_thread_index().unwrap_or(0)].lock(),
                            stopped.load(Relaxed),
                        ) {
                            let _ = reply.send(self.rate_all(&batch, &mut workspace));
                        }
                    });
                    Ok(queue.send(result).is_ok())
                })
            });
            printing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(read)
        })
    }

    /// `visit` returns whether to go on.
    fn for_each_batch(
        &self,
        mut lines: Lines,
        mut visit: impl FnMut(Vec<Record>) -> Result<bool, Failure>,
    ) -> Result<(), Failure> {
        let (mut reader, mut batch, mut sent) =
            (Reader::new(self.rigs.context.form), Vec::new(), 0);
        loop {
            match lines.read() {
                Ok(Some(Line::Text(line))) => reader.read(&line, &mut batch),
                Ok(Some(Line::TooLong)) => {
                    reader.refuse("this line is far too long to hold a puzzle", &mut batch)
                }
                end => {
                    reader.finish(&mut batch);
                    visit(batch)?;
                    return end
                        .map(|_| ())
                        .map_err(|error| Failure::Message(rules::cannot_read(self.name, &error)));
                }
            }
            if batch.len() > (sent / 64).min(MAX_BATCH - 1)
                || lines.is_drained() && !batch.is_empty()
            {
                sent += batch.len();
                if !visit(std::mem::take(&mut batch))? {
                    return Ok(());
                }
            }
        }
    }

    fn rate_all(&self, batch: &[Record], workspace: &mut Bench<'a>) -> Result<Rated, Fault> {
        let mut rated = Rated::default();
        batch.iter().try_for_each(|record| self.rate(record, workspace, &mut rated))?;
        Ok(rated)
    }

    fn rate(
        &self,
        record: &Record,
        workspace: &mut Bench<'a>,
        rated: &mut Rated,
    ) -> Result<(), Fault> {
        rated.puzzles += 1;
        let equipped = record.puzzle.as_ref().map_err(Clone::clone).and_then(|puzzle| {
            let equipped = self
                .rigs
                .equip(workspace, &puzzle.terrain)
                .map_err(|message| Mistake::on(record.line, message))?;
            Ok((equipped, &puzzle.setup))
        });
        let (status, rating, message) = match equipped {
            Err(mistake) => {
                rated.invalid += 1;
                rated.messages.push(format!(
                    "{}:{}:{}: {}",
                    self.name,
                    mistake.line,
                    mistake.columns.start + 1,
                    mistake.message
                ));
                ("invalid", None, Some(mistake.message.clone()))
            }
            Ok(((rig, workspaces), setup)) => {
                let warning = self
                    .rigs
                    .options
                    .assume_unique
                    .then(|| uniqueness_warning(&rig.engine, setup))
                    .flatten();
                rated.messages.extend(
                    warning.map(|warning| format!("{}:{}: {warning}", self.name, record.line)),
                );
                let outcome = rig.rate(workspaces, setup, &watch::unattended(self.rigs.options))?;
                match outcome {
                    outcome if outcome.status == Status::Solved => {
                        ("solved", Some(outcome.rating), None)
                    }
                    outcome => {
                        let status = if status_name(outcome.status) == "stuck" {
                            "unsolved"
                        } else {
                            status_name(outcome.status)
                        };
                        let verdict = verdict(&rig.engine, &outcome);
                        let alarm = || format!("{}:{}: {verdict}", self.name, record.line);
                        rated.messages.extend(outcome.culprit.is_some().then(alarm));
                        (status, None, Some(verdict))
                    }
                }
            }
        };
        rated.text += &if self.is_json {
            json!({ "line": record.line, "puzzle": record.text, "status": status, "rating": rating, "message": message, "rest": record.rest }).to_string()
        } else {
            let rating = rating.map_or_else(|| status.to_owned(), |rating| rating.to_string());
            let tab = if record.rest.is_empty() { "" } else { "\t" };
            printable(&format!("{}\t{rating}{tab}{}", record.text.replace('\t', " "), record.rest))
        };
        rated.text.push('\n');
        Ok(())
    }
}

impl Printer<'_> {
    fn print(&mut self, rated: Rated) -> Result<(), Failure> {
        self.puzzles += rated.puzzles;
        self.invalid += rated.invalid;
        self.progress.set_message(self.puzzles.to_string());
        rated.messages.iter().for_each(|message| self.progress.suspend(|| tell(message)));
        self.output.text(rated.text)?;
        Ok(self.output.sink.flush()?)
    }
}
