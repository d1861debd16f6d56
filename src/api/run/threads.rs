//! The threads that calls run on. Formulas may nest deeply, and every stage recurses over them,
//! so these have larger stacks than the caller's may be.

use crate::Error;

/// WebAssembly cannot start a thread, so there every call runs on the caller's.
pub const HAS_THREADS: bool = !cfg!(target_family = "wasm");

const MAIN_STACK_BYTES: usize = 256 << 20;
pub const WORKER_STACK_BYTES: usize = 64 << 20;

/// Runs the work on a thread of its own, and waits for it.
pub fn with_deep_stack<T: Send, E: Send + From<Error>>(
    work: impl FnOnce() -> Result<T, E> + Send,
) -> Result<T, E> {
    if !HAS_THREADS {
        return work();
    }
    std::thread::scope(|threads| {
        let builder = std::thread::Builder::new().stack_size(MAIN_STACK_BYTES);
        match builder.spawn_scoped(threads, work) {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(error) => Err(Error::new(format!("cannot start a thread: {error}")).into()),
        }
    })
}

/// The threads for rayon's parallel iterators, if there are any.
pub struct Pool(Option<rayon::ThreadPool>);

impl Pool {
    /// Runs work whose parallel iterators use these threads. With none, rayon runs them in turn.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}

pub fn pool(threads: usize) -> Result<Pool, Error> {
    HAS_THREADS.then(|| start_threads(threads)).transpose().map(Pool)
}

pub fn start_threads(threads: usize) -> Result<rayon::ThreadPool, Error> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads);
    let pool = builder.stack_size(WORKER_STACK_BYTES).build();
    pool.map_err(|error| Error::new(format!("cannot start the threads: {error}")))
}
