//! Follows a long search: shows its progress on a terminal, and stops it on Ctrl-C or on time.

use super::arguments::Rules;
use crate::logic::Watch;
use crate::solve::Options;
use indicatif::ProgressBar;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A search that ends sooner shows no progress.
const QUIET_START: Duration = Duration::from_millis(500);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

struct Deadline(Option<Instant>);

impl Watch for Deadline {
    fn wants_to_stop(&self) -> bool {
        self.0.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

pub struct Monitor {
    deadline: Deadline,
    spinner: ProgressBar,
}

impl Watch for Monitor {
    fn wants_to_stop(&self) -> bool {
        if self.spinner.elapsed() > QUIET_START {
            self.spinner.tick();
        }
        INTERRUPTED.load(Relaxed) || self.deadline.wants_to_stop()
    }

    fn report(&self, progress: &dyn Fn() -> String) {
        if !self.spinner.is_hidden() && self.spinner.elapsed() > QUIET_START {
            self.spinner.set_message(progress());
        }
    }
}

impl Drop for Monitor {
    fn drop(&mut self) {
        self.spinner.finish_and_clear();
    }
}

fn deadline(limit: Option<Duration>) -> Deadline {
    Deadline(limit.and_then(|limit| Instant::now().checked_add(limit)))
}

/// A watch whose time starts now.
pub fn timer(limit: Option<Duration>) -> Option<Arc<dyn Watch>> {
    limit.map(|_| Arc::new(deadline(limit)) as Arc<dyn Watch>)
}

/// For a command that works on one puzzle, and can print what it has when stopped.
/// The progress is cleared when the result is dropped.
pub fn attended(options: &Rules) -> Options {
    // If the handler cannot be set, Ctrl-C simply ends the process. So does a second one.
    let _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Relaxed) {
            std::process::exit(130);
        }
    });
    let monitor =
        Monitor { deadline: deadline(options.time_limit), spinner: ProgressBar::new_spinner() };
    Options { watch: Some(Arc::new(monitor)), ..Options::within(options.budget()) }
}

/// For one puzzle of a batch, whose time starts now.
pub fn unattended(options: &Rules) -> Options {
    Options { watch: timer(options.time_limit), ..Options::within(options.budget()) }
}
