//! `sudolog rate`. One thread reads, a pool rates batches, and one thread prints them in order.

mod batches;
mod rater;
mod results_file;
mod resume;
mod row;
mod settings;
mod summary;

use super::arguments::{Classification, Format, Rate};
use super::decode::Lines;
use super::watch::{self, Cores};
use super::{Exit, Failure, Output, files, load, loading, profile, puzzle, rules, tell};
use crate::workbench::rigs::{Bench, Rigs};
use batches::Batches;
use indicatif::{ProgressBar, ProgressStyle};
use rater::{Rated, Rater};
use settings::Settings;
use std::io::{IsTerminal, Read, Write};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, sync_channel};
use summary::Summary;

/// How many batches may be ahead of the one to print next.
const WINDOW: usize = 64;

struct Printer<'a> {
    sink: &'a mut (dyn Write + Send),
    progress: ProgressBar,
    summary: Summary,
}

pub(super) fn run(arguments: Rate, output: &mut Output) -> Result<Exit, Failure> {
    let Rate { file, classify, theory, kind, shard, .. } = &arguments;
    let (format, options) = (output.format, &theory.rules);
    let mut context = load(&options.files, kind)?;
    let settings = Settings::of(&arguments, format, &context);
    let usual =
        classify.map(|classify| if classify == Classification::Bxb { "B" } else { "singles" });
    usual.inspect(|usual| loading::warn_if_unused(&context, theory, usual));
    let entries = rules::entries(&mut context, "--theory", theory.list.as_deref().or(usual))?;
    let (context, max_level) = (&context, options.top_level());
    let selection = rules::selection(context, &context.layout, &entries, options, max_level)?;
    if classify.is_some() {
        loading::warn_unless_confluent(&selection);
    }
    let (name, source, size) = open(file)?;
    let progress = progress_bar(size, arguments.output.is_none());
    let mut batches = Batches::new(Lines::new(progress.wrap_read(source)), context.form, *shard);

    let jobs = arguments.work.jobs();
    let mut rater = Rater {
        rigs: Rigs {
            context,
            selection,
            classification: *classify,
            options,
            latest: Mutex::default(),
        },
        name,
        format,
        cores: Cores::new(jobs),
        profile: None,
    };
    let (mut summary, mut file) = (Summary::default(), None);
    if let Some(path) = &arguments.output {
        let resumes = arguments.resume;
        file =
            Some(resume::catch_up(path, resumes, &settings, &rater, &mut batches, &mut summary)?);
        progress.reset_eta();
    } else if format == Format::Csv {
        output.text(row::CSV_HEADER)?;
    }
    // The rows that were rated again are no part of the profile.
    rater.profile = arguments.work.profile.then(profile::start);
    let sink: &mut (dyn Write + Send) = match &mut file {
        Some(file) => file,
        None => &mut output.sink,
    };
    let mut printer = Printer { sink, progress, summary };
    watch::exit_between_lines();
    let result = match jobs {
        1 => in_turn(&rater, &mut batches, &mut printer),
        _ => in_parallel(&rater, &mut batches, jobs, &mut printer),
    };
    printer.progress.finish_and_clear();
    result?;
    if let Some(error) = batches.error {
        return Err(Failure::Message(files::cannot_read(name, &error)));
    }
    let summary = printer.summary;
    if summary.total() > 1 && !arguments.quiet {
        tell(summary.histogram());
    }
    rater.profile.inspect(|usage| tell(profile::table(usage)));
    match (summary.total(), summary.invalid()) {
        (0, _) if shard.count == 1 => tell(format_args!("warning: there is no puzzle in `{name}`")),
        (_, 0) => {}
        (all, invalid) => tell(format_args!("{invalid} of {all} entries could not be read")),
    }
    Ok(if summary.invalid() == 0 { Exit::Success } else { Exit::Negative })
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
        .map_err(|error| Failure::Message(files::cannot_read(argument, &error)))?;
    let size =
        file.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
    Ok((argument, Box::new(file), size))
}

fn progress_bar(size: Option<u64>, uses_stdout: bool) -> ProgressBar {
    // Results that scroll by on the terminal show progress well enough.
    if uses_stdout && std::io::stdout().is_terminal() {
        return ProgressBar::hidden();
    }
    let (bar, template) = match size {
        Some(size) => (ProgressBar::new(size), "{bar:30} {percent}%  {msg} rated, {eta} left"),
        None => (ProgressBar::no_length(), "{spinner} {msg} rated"),
    };
    bar.with_style(ProgressStyle::with_template(template).expect("the templates are valid"))
}

fn in_turn(rater: &Rater, batches: &mut Batches, printer: &mut Printer) -> Result<(), Failure> {
    let mut bench = None;
    batches.try_for_each(|batch| printer.print(rater.rate_all(&batch, &mut bench)))
}

fn in_parallel(
    rater: &Rater,
    batches: &mut Batches,
    jobs: usize,
    printer: &mut Printer,
) -> Result<(), Failure> {
    let pool = super::pool(Some(jobs))?;
    let benches: Vec<Mutex<Bench>> = (0..jobs).map(|_| Mutex::default()).collect();
    let (queue, pending) = sync_channel::<Receiver<Rated>>(WINDOW.max(4 * jobs));
    std::thread::scope(|threads| {
        let printing = threads.spawn(|| {
            let mut results = pending.into_iter().filter_map(|batch| batch.recv().ok());
            let printed = results.try_for_each(|rated| printer.print(rated));
            rater.cores.cancel();
            printed
        });
        let benches = &benches;
        pool.in_place_scope_fifo(move |tasks| {
            batches.all(|batch| {
                let (reply, result) = sync_channel(1);
                tasks.spawn_fifo(move |_| {
                    let bench = benches[rayon::current_thread_index().unwrap_or(0)].lock();
                    if let (Ok(mut bench), false) = (bench, rater.cores.is_cancelled()) {
                        let _ = reply.send(rater.rate_all(&batch, &mut bench));
                    }
                });
                queue.send(result).is_ok()
            })
        });
        printing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

impl Printer<'_> {
    fn print(&mut self, Rated { text, marks, messages, failure }: Rated) -> Result<(), Failure> {
        marks.into_iter().for_each(|mark| self.summary.count(mark));
        if !self.progress.is_hidden() {
            self.progress.set_message(self.summary.total().to_string());
        }
        messages.iter().for_each(|message| self.progress.suspend(|| tell(message)));
        watch::uninterrupted(|| {
            self.sink.write_all(text.as_bytes()).and_then(|()| self.sink.flush())
        })?;
        failure.map_or(Ok(()), Err)
    }
}
