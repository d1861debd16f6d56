//! Connects a search in the inner crates to the observer, the clock and the idle cores.

use super::threads::WORKER_STACK_BYTES;
use super::{Observer, Progress, Stop};
use crate::api::load::Settings;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};
use sudolog_engine::solve::Options;
use sudolog_language::logic::{Limit, Task, Watch};
use web_time::Instant;

/// The cores that the searches of one call share.
pub struct Cores {
    /// Negative while a helper is still on a core that has got work of its own again.
    idle: AtomicIsize,
    is_cancelled: AtomicBool,
}

impl Cores {
    pub fn new(idle: usize) -> Arc<Cores> {
        Arc::new(Cores { idle: (idle as isize).into(), is_cancelled: false.into() })
    }

    /// Counts one core as busy during the work.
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
    observer: Arc<dyn Observer>,
    deadline: Option<Instant>,
    cores: Arc<Cores>,
    /// False for one search among many, whose progress would mean nothing.
    reports: bool,
}

/// Each of these starts the clock of the time limit.
impl Settings {
    /// For the one search of a call. It reports its progress, and may use all the threads.
    pub fn search(&self) -> Options {
        let mut monitor = self.monitor(Cores::new(self.threads - 1));
        monitor.reports = true;
        self.options(monitor)
    }

    /// For one search among many, on one thread.
    pub fn side_search(&self) -> Options {
        self.search_on(&Cores::new(0))
    }

    /// For one search among many, which may borrow those of the cores that fall idle.
    pub fn search_on(&self, cores: &Arc<Cores>) -> Options {
        self.options(self.monitor(cores.clone()))
    }

    /// For work that has a budget of its own, such as a proof.
    pub fn watch(&self) -> Option<Arc<dyn Watch>> {
        self.side_search().watch
    }

    fn monitor(&self, cores: Arc<Cores>) -> Monitor {
        let deadline = self.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        Monitor { observer: self.observer.clone(), deadline, cores, reports: false }
    }

    fn options(&self, monitor: Monitor) -> Options {
        Options { watch: Some(Arc::new(monitor)), ..Options::within(self.budget_in_turns()) }
    }
}

impl Monitor {
    fn stop(&self) -> Option<Stop> {
        if self.cores.is_cancelled() {
            return Some(Stop::Interrupt);
        }
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        self.observer.stop().or(is_late.then_some(Stop::Time))
    }
}

impl Watch for Monitor {
    fn wants_to_stop(&self) -> bool {
        self.stop().is_some()
    }

    fn cause(&self) -> Limit {
        if self.stop() == Some(Stop::Time) { Limit::Time } else { Limit::Interrupt }
    }

    fn report(&self, progress: &dyn Fn() -> String) {
        if self.reports {
            self.observer.progress(Progress::Searching(progress));
        }
    }

    fn hire(&self) -> usize {
        let hired = self.cores.idle.fetch_update(Relaxed, Relaxed, |idle| (idle > 0).then_some(0));
        hired.unwrap_or(0) as usize
    }

    fn run_together(&self, own: Task, helpers: Vec<Task>) {
        std::thread::scope(|threads| {
            for helper in helpers {
                let builder = std::thread::Builder::new().stack_size(WORKER_STACK_BYTES);
                let _ = builder.spawn_scoped(threads, helper);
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
        if self.reports {
            self.observer.progress(Progress::Over);
        }
    }
}
