//! Shares a collection out: one thread reads, a pool rates batches, and one thread delivers them
//! in order. Only a bounded number of batches is ever under way.

use super::batches::Batches;
use super::engines::Held;
use super::rater::{Rated, Rater};
use crate::Error;
use crate::api::run::start_threads;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, sync_channel};

/// How many batches may be ahead of the one to deliver next.
const WINDOW: usize = 64;

pub fn run<E: From<Error> + Send>(
    rater: &Rater,
    batches: &mut Batches,
    mut deliver: impl FnMut(Rated) -> Result<(), E> + Send,
) -> Result<(), E> {
    let threads = rater.rules.settings.threads;
    if threads == 1 {
        let mut held = None;
        return batches.try_for_each(|batch| deliver(rater.rate_all(&batch, &mut held)));
    }
    let pool = start_threads(threads)?;
    let held_by_thread: &[Mutex<Option<Held>>] =
        &(0..threads).map(|_| Mutex::default()).collect::<Vec<_>>();
    let (queue, pending) = sync_channel::<Receiver<Rated>>(WINDOW.max(4 * threads));
    std::thread::scope(|scope| {
        let delivering = scope.spawn(|| {
            let mut results = pending.into_iter().filter_map(|batch| batch.recv().ok());
            let delivered = results.try_for_each(deliver);
            rater.cores.cancel();
            delivered
        });
        pool.in_place_scope_fifo(move |tasks| {
            for batch in batches {
                let (reply, result) = sync_channel(1);
                tasks.spawn_fifo(move |_| {
                    let held = held_by_thread[rayon::current_thread_index().unwrap_or(0)].lock();
                    if let (Ok(mut held), false) = (held, rater.cores.is_cancelled()) {
                        let _ = reply.send(rater.rate_all(&batch, &mut held));
                    }
                });
                if queue.send(result).is_err() {
                    break;
                }
            }
        });
        delivering.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
