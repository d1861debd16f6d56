//! Follows a long search: shows its progress on a terminal, lends it idle cores, and stops it on
//! Ctrl-C or on time.

use super::arguments::RuleOptions;
use crate::workbench::timer;
use indicatif::ProgressBar;
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use sudolog_engine::solve::Options;
use sudolog_language::logic::{Fuel, Limit, Task, Watch};

/// A search that ends sooner shows no progress.
const QUIET_START: Duration = Duration::from_millis(500);
const INTERRUPTED_STATUS: i32 = 130;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static WRITING: Mutex<()> = Mutex::new(());

/// The cores of one run.
pub struct Cores {
    /// Negative while a helper is still on a core that has got work of its own again.
    idle: AtomicIsize,
    is_cancelled: AtomicBool,
}

impl Cores {
    pub fn new(idle: usize) -> Arc<Cores> {
        Arc::new(Cores { idle: (idle as isize).into(), is_cancelled: false.into() })
    }

    pub fn occupy<T>(&self, work: impl FnOnce() -> T) -> T {
        self.idle.fetch_sub(1, Relaxed);
        let result = work();
        self.idle.fetch_add(1, Relaxed);
        result
    }

    /// Stops every search that runs on them.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}

struct Monitor {
    deadline: Option<Instant>,
    cores: Arc<Cores>,
    spinner: Option<ProgressBar>,
}

impl Monitor {
    fn new(
        limit: Option<Duration>,
        cores: Arc<Cores>,
        spinner: Option<ProgressBar>,
    ) -> Arc<Monitor> {
        let deadline = limit.and_then(|limit| Instant::now().checked_add(limit));
        Arc::new(Monitor { deadline, cores, spinner })
    }

    fn visible_spinner(&self) -> Option<&ProgressBar> {
        self.spinner.as_ref().filter(|spinner| spinner.elapsed() > QUIET_START)
    }
}

impl Watch for Monitor {
    fn wants_to_stop(&self) -> bool {
        self.visible_spinner().inspect(|spinner| spinner.tick());
        INTERRUPTED.load(Relaxed)
            || self.cores.is_cancelled()
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn cause(&self) -> Limit {
        if INTERRUPTED.load(Relaxed) || self.cores.is_cancelled() {
            Limit::Interrupt
        } else {
            Limit::Time
        }
    }

    fn report(&self, progress: &dyn Fn() -> String) {
        self.visible_spinner().inspect(|spinner| spinner.set_message(progress()));
    }

    fn hire(&self) -> usize {
        let hired = self.cores.idle.fetch_update(Relaxed, Relaxed, |idle| (idle > 0).then_some(0));
        hired.unwrap_or(0) as usize
    }

    fn run_together(&self, own: Task, helpers: Vec<Task>) {
        std::thread::scope(|threads| {
            for helper in helpers {
                let _ =
                    std::thread::Builder::new().stack_size(64 << 20).spawn_scoped(threads, helper);
            }
            own();
        });
    }

    fn dismiss(&self, helpers: usize) {
        self.cores.idle.fetch_add(helpers as isize, Relaxed);
    }
}

impl Drop for Monitor {
    fn drop(&mut self) {
        self.spinner.iter().for_each(ProgressBar::finish_and_clear);
    }
}

pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// For a command that works on one puzzle, and can print what it has when stopped.
/// The progress is cleared when the result is dropped.
pub fn attended(options: &RuleOptions, jobs: usize) -> Options {
    // If the handler cannot be set, Ctrl-C simply ends the process. So does a second one.
    let _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Relaxed) {
            std::process::exit(INTERRUPTED_STATUS);
        }
    });
    let spinner = Some(ProgressBar::new_spinner()).filter(|spinner| !spinner.is_hidden());
    let monitor = Monitor::new(options.time_limit, Cores::new(jobs - 1), spinner);
    Options { watch: Some(monitor), ..Options::within(options.budget()) }
}

/// The same for a single search, on all cores.
pub fn fuel(options: &RuleOptions) -> Fuel {
    attended(options, all_cores()).fuel()
}

/// For one puzzle of a batch, whose time starts now.
pub fn unattended(options: &RuleOptions) -> Options {
    Options { watch: timer(options.time_limit), ..Options::within(options.budget()) }
}

/// The same, with the help of cores that fall idle.
pub fn sharing(options: &RuleOptions, cores: &Arc<Cores>) -> Options {
    let monitor = Monitor::new(options.time_limit, cores.clone(), None);
    Options { watch: Some(monitor), ..Options::within(options.budget()) }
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
