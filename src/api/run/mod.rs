//! Threads, the clock, and the caller's view of a running call. The inner crates have none of
//! their own.

mod observer;
mod threads;
mod watch;

pub(super) use observer::{Counter, Muffled, Silence};
pub use observer::{Observer, Progress, Stop};
pub(super) use threads::{HAS_THREADS, pool, start_threads, with_deep_stack};
pub(super) use watch::Cores;
