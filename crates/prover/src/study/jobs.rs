//! Runs independent jobs side by side, on the threads that the caller's [`Watch`] lends.
//!
//! Each thread takes the next job that nobody has begun, and the results are put back in the order
//! of the jobs. Without a watch, or without idle cores, the calling thread does them all.
//! Once the watch wants to stop, no more are begun, and the caller must discard the results.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use sudolog_engine::Workspace;
use sudolog_language::logic::{Task, Watch};

/// The results of the jobs `0..count`. Each thread has a workspace of its own for its jobs.
pub fn all<T: Send>(
    threads: Option<&Arc<dyn Watch>>,
    count: usize,
    job: impl Fn(usize, &mut Workspace) -> T + Sync,
) -> Vec<T> {
    until(threads, count, job, |_| false)
}

/// Like [`all`], but the list ends with the first result for which `is_last` holds.
pub fn until<T: Send>(
    threads: Option<&Arc<dyn Watch>>,
    count: usize,
    job: impl Fn(usize, &mut Workspace) -> T + Sync,
    is_last: impl Fn(&T) -> bool + Sync,
) -> Vec<T> {
    let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(count));
    let finished = Mutex::new(Vec::new());
    let work = || {
        let mut workspace = Workspace::default();
        loop {
            let index = next.fetch_add(1, Relaxed);
            if index >= end.load(Relaxed) || threads.is_some_and(|own| own.wants_to_stop()) {
                return;
            }
            let result = job(index, &mut workspace);
            if is_last(&result) {
                end.fetch_min(index + 1, Relaxed);
            }
            finished.lock().expect("no job runs under the lock").push((index, result));
        }
    };
    match threads {
        Some(threads) => {
            let hired = threads.hire();
            let helpers = (0..hired.min(count.saturating_sub(1))).map(|_| Box::new(&work) as Task);
            threads.run_together(Box::new(&work), helpers.collect());
            threads.dismiss(hired);
        }
        None => work(),
    }
    let mut finished = finished.into_inner().expect("no job runs under the lock");
    finished.sort_by_key(|(index, _)| *index);
    finished.into_iter().take(end.into_inner()).map(|(_, result)| result).collect()
}
