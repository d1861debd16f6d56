//! Works through a list of items, such as targets or trials, with the result that one thread would
//! get.
//!
//! The items are taken in order on the caller's thread. Once they have proved heavy, the fuel's
//! [`Watch`] is asked for idle cores. Each thread then takes the next item that has not been begun,
//! so items may finish in any order. But their results, and the fuel that they spent, are *counted*
//! strictly in order, and only as far as one thread would have gone. The engine itself starts no
//! threads: the watch does.
//!
//! An [`Agenda`] gets the results as they are counted, and says which items are still needed.
//!
//! # Example
//!
//! We want the first of the targets a, b, c and d that has a chain, and b and c both have one.
//! Three threads begin a, b and c. Say that c finishes first. Its result must wait, and its thread
//! begins d. Then a finishes without a chain, and is counted. When b finishes, it is counted too,
//! and the agenda says to stop. The work on d is broken off. The answer is b, and only a and b are
//! charged to the budget.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};
use sudolog_language::board::Element;
use sudolog_language::logic::{Fuel, Limit, Task, Watch};

/// Helpers are asked for after so many loop turns. Starting them takes about a tenth as long.
const HEAVY: u64 = 30_000;

/// What is to be done, given the results so far.
pub trait Agenda: Send {
    type Job;
    type Result: Send;

    /// `None` if the item can be skipped.
    fn job(&self, item: Element) -> Option<Self::Job>;
    /// Returns whether to go on.
    fn record(&mut self, item: Element, result: Self::Result) -> bool;
}

/// The scratch space of each thread: the caller's own, and spare ones for helpers, made when
/// needed.
pub struct Workers<'a, S> {
    pub own: &'a mut S,
    pub spare: &'a mut Vec<S>,
    pub make: &'a dyn Fn() -> S,
    /// Whether the items are known to be heavy, so that helpers are asked for at once.
    pub are_needed: bool,
}

/// Stops at the end of the items, when the agenda says so, or when the fuel runs out.
pub fn race<A: Agenda, S: Send>(
    agenda: &mut A,
    mut items: impl Iterator<Item = Element>,
    Workers { own, spare, make, are_needed }: Workers<S>,
    fuel: &Fuel,
    work: impl Fn(&mut S, A::Job, &Fuel) -> A::Result + Sync,
) {
    let mut asked_at = fuel.left() + if are_needed { HEAVY } else { 0 };
    loop {
        if asked_at - fuel.left() >= HEAVY {
            asked_at = fuel.left();
            if let Some(watch) = fuel.watch()
                && let helpers @ 1.. = watch.hire()
            {
                spare.resize_with(helpers.max(spare.len()), make);
                let items: Vec<Element> = items.collect();
                share(agenda, &items, own, &mut spare[..helpers], fuel, watch, &work);
                return watch.dismiss(helpers);
            }
        }
        let Some((item, job)) = items.find_map(|item| Some((item, agenda.job(item)?))) else {
            return;
        };
        let result = work(own, job, fuel);
        if fuel.is_out() || !agenda.record(item, result) {
            return;
        }
    }
}

/// A watch that also stops the work that has turned out not to be needed.
struct SharedWatch {
    watch: Arc<dyn Watch>,
    is_over: AtomicBool,
}

impl Watch for SharedWatch {
    fn wants_to_stop(&self) -> bool {
        self.is_over.load(Relaxed) || self.watch.wants_to_stop()
    }

    fn cause(&self) -> Limit {
        self.watch.cause()
    }

    fn hire(&self) -> usize {
        self.watch.hire()
    }

    fn dismiss(&self, helpers: usize) {
        self.watch.dismiss(helpers);
    }

    fn run_together(&self, own: Task, helpers: Vec<Task>) {
        self.watch.run_together(own, helpers);
    }
}

/// What the threads share, under a lock.
struct Ledger<'a, A: Agenda> {
    agenda: &'a mut A,
    items: &'a [Element],
    /// How many items have been handed out, and how many have been counted.
    begun: usize,
    counted: usize,
    /// By position: what is done but not counted; `None` for an item that was skipped.
    waiting: BTreeMap<usize, Option<Done<A::Result>>>,
    /// The fuel that the counted items have left, or the limit that one of them met.
    fuel: Result<u64, Limit>,
}

struct Done<R> {
    result: R,
    /// The fuel that it took, or the limit that it met.
    spent: Result<u64, Limit>,
}

impl<A: Agenda> Ledger<'_, A> {
    /// Counts the results that are next in order, and returns whether to go on.
    fn count(&mut self) -> bool {
        while let Some(done) = self.waiting.remove(&self.counted) {
            let item = self.items[self.counted];
            // A result counted since this item was begun may have made it needless.
            if let Some(Done { result, spent }) = done
                && self.agenda.job(item).is_some()
            {
                self.fuel =
                    self.fuel.and_then(|left| left.checked_sub(spent?).ok_or(Limit::Budget));
                if self.fuel.is_err() || !self.agenda.record(item, result) {
                    return false;
                }
            }
            self.counted += 1;
        }
        true
    }
}

fn share<A: Agenda, S: Send>(
    agenda: &mut A,
    items: &[Element],
    own: &mut S,
    helpers: &mut [S],
    fuel: &Fuel,
    watch: &Arc<dyn Watch>,
    work: &(impl Fn(&mut S, A::Job, &Fuel) -> A::Result + Sync),
) {
    fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
        mutex.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }
    let shared = Arc::new(SharedWatch { watch: watch.clone(), is_over: false.into() });
    let (waiting, left) = (BTreeMap::new(), fuel.left());
    let ledger =
        Mutex::new(Ledger { agenda, items, begun: 0, counted: 0, waiting, fuel: Ok(left) });
    let run = |worker: &mut S| {
        let mut books = lock(&ledger);
        while !shared.is_over.load(Relaxed)
            && let Some(&item) = items.get(books.begun)
            && let Ok(left) = books.fuel
        {
            let (position, job) = (books.begun, books.agenda.job(item));
            books.begun += 1;
            drop(books);
            let done = job.map(|job| {
                let fuel = Fuel::watched(left, Some(shared.clone()));
                let result = work(worker, job, &fuel);
                Done { result, spent: fuel.limit().map_or(Ok(left - fuel.left()), Err) }
            });
            books = lock(&ledger);
            books.waiting.insert(position, done);
            if !shared.is_over.load(Relaxed) && !books.count() {
                shared.is_over.store(true, Relaxed);
            }
        }
    };
    let run = &run;
    let helpers = helpers.iter_mut().map(|worker| Box::new(move || run(worker)) as Task);
    watch.run_together(Box::new(|| run(own)), helpers.collect());
    match lock(&ledger).fuel {
        Ok(now) => fuel.burn(left - now),
        Err(limit) => fuel.give_up(limit),
    };
}
