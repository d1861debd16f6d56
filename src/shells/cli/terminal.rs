//! The user's side of a running call: warnings and progress on standard error, and Ctrl-C.

use crate::wording::printable;
use crate::{Diagnostics, Observer, Progress, Stop};
use indicatif::{ProgressBar, ProgressStyle};
use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

/// A search that ends sooner shows no progress.
const QUIET_START: Duration = Duration::from_millis(500);
const INTERRUPTED_STATUS: i32 = 130;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static WRITING: Mutex<()> = Mutex::new(());
/// The line of progress that is on show. A message must clear it first.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);
/// For the one search of a command, if standard error is a terminal.
static SPINNER: OnceLock<ProgressBar> = OnceLock::new();

pub struct Terminal;

impl Observer for Terminal {
    fn warn(&self, warning: &str) {
        tell(warning);
    }

    fn diagnose(&self, warnings: &Diagnostics) {
        tell_diagnostics(warnings);
    }

    fn stop(&self) -> Option<Stop> {
        if let Some(spinner) = visible_spinner() {
            spinner.tick();
        }
        INTERRUPTED.load(Relaxed).then_some(Stop::Interrupt)
    }

    fn progress(&self, progress: Progress) {
        match progress {
            Progress::Searching(place) => {
                if let Some(spinner) = visible_spinner() {
                    spinner.set_message(place());
                }
            }
            Progress::Counted { done, total, things } => {
                let template = format!("{{bar:30}} {{pos}} of {{len}} {things}");
                let new = || styled(ProgressBar::new(total as u64), &template);
                bar().get_or_insert_with(new).set_position(done as u64);
            }
            Progress::Over => clear_progress(),
        }
    }
}

fn bar() -> MutexGuard<'static, Option<ProgressBar>> {
    BAR.lock().unwrap_or_else(PoisonError::into_inner)
}

fn visible_spinner() -> Option<&'static ProgressBar> {
    SPINNER.get().filter(|spinner| !spinner.is_finished() && spinner.elapsed() > QUIET_START)
}

pub fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    bar.with_style(ProgressStyle::with_template(template).expect("the template is valid"))
}

/// Keeps messages from running into this line of progress.
pub fn show_progress(progress: &ProgressBar) {
    *bar() = Some(progress.clone());
}

pub fn clear_progress() {
    if let Some(bar) = bar().take() {
        bar.finish_and_clear();
    }
}

/// Whether a stream is a terminal whose user has not asked for plain text.
pub fn takes_colour(stream: impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

pub fn tell(message: impl Display) {
    write_error(printable(&message.to_string()));
}

pub fn tell_diagnostics(diagnostics: &Diagnostics) {
    let has_colour = takes_colour(std::io::stderr());
    write_error(if has_colour { diagnostics.coloured() } else { diagnostics.to_string() });
}

/// That standard error is closed is no reason to stop.
fn write_error(message: String) {
    let write = || _ = writeln!(std::io::stderr(), "{message}");
    let is_spinner_unseen = SPINNER.get().is_some() && visible_spinner().is_none();
    match &*bar() {
        Some(bar) if !is_spinner_unseen => bar.suspend(write),
        _ => write(),
    }
}

/// Makes Ctrl-C stop the call, which then prints what it has. A second Ctrl-C ends the process, and
/// so does the first if the handler cannot be set.
pub fn stop_on_interrupt() {
    let _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Relaxed) {
            std::process::exit(INTERRUPTED_STATUS);
        }
    });
}

/// The same with a spinner, for a command that works on one puzzle.
pub fn attend() {
    stop_on_interrupt();
    let spinner = ProgressBar::new_spinner();
    if !spinner.is_hidden() {
        show_progress(SPINNER.get_or_init(|| spinner));
    }
}

/// Makes Ctrl-C wait for what is [`uninterrupted`], unless a reader holds that up for a second.
pub fn exit_between_lines() {
    let _ = ctrlc::set_handler(|| {
        std::thread::spawn(|| {
            std::thread::sleep(Duration::from_secs(1));
            std::process::exit(INTERRUPTED_STATUS);
        });
        uninterrupted(|| std::process::exit(INTERRUPTED_STATUS))
    });
}

pub fn uninterrupted<T>(write: impl FnOnce() -> T) -> T {
    let _writing = WRITING.lock();
    write()
}
