//! A budget of work, counted in loop turns so that it runs out at the same point on every machine.

use std::any::Any;
use std::cell::Cell;
use std::sync::Arc;

/// How many turns pass between two looks at the watch.
const ROUND: u64 = 1 << 14;

/// What ended a search before it had its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Limit {
    Budget,
    Time,
    /// The user stopped it.
    Interrupt,
    /// A chain could go on beyond the greatest length.
    Length,
    /// There are more results than a list may hold.
    Results,
    /// The alternatives that wait to be tried take too much room.
    Memory,
    /// Arithmetic on counts went beyond 64 bits.
    Overflow,
}

/// Lets a shell follow a long search, stop it, and lend it threads.
pub trait Watch: Any + Send + Sync {
    fn wants_to_stop(&self) -> bool;
    /// Why, once it does.
    fn cause(&self) -> Limit {
        Limit::Time
    }
    /// Says where the search stands.
    fn report(&self, _progress: &dyn Fn() -> String) {}
    /// Takes the cores that are idle, and says how many they are.
    fn hire(&self) -> usize {
        0
    }
    /// Gives them back.
    fn dismiss(&self, _helpers: usize) {}
    /// Runs `own` on this thread and each of `helpers` on a hired core, and waits for them all.
    /// A helper that cannot be started is dropped, so `own` must be able to do all the work.
    fn run_together(&self, own: Task, _helpers: Vec<Task>) {
        own();
    }
}

pub type Task<'a> = Box<dyn FnOnce() + Send + 'a>;

pub struct Fuel {
    /// What is left of this round; negative once all is spent.
    round: Cell<i64>,
    reserve: Cell<u64>,
    /// Set once all is spent.
    limit: Cell<Option<Limit>>,
    watch: Option<Arc<dyn Watch>>,
}

impl Fuel {
    pub fn new(amount: u64) -> Fuel {
        Fuel::watched(amount, None)
    }

    pub fn watched(amount: u64, watch: Option<Arc<dyn Watch>>) -> Fuel {
        let reserve = Cell::new(amount.min(i64::MAX as u64));
        Fuel { round: Cell::new(0), reserve, limit: Cell::new(None), watch }
    }

    /// A budget of its own, under the same watch.
    pub fn sibling(&self, amount: u64) -> Fuel {
        Fuel::watched(amount, self.watch.clone())
    }

    /// False once it has run out. Loops then stop early, and their results mean nothing.
    #[inline(always)]
    pub fn burn(&self, amount: u64) -> bool {
        self.round.set(self.round.get().saturating_sub_unsigned(amount));
        self.round.get() >= 0 || self.next_round()
    }

    #[cold]
    fn next_round(&self) -> bool {
        match (self.stop(), self.reserve.get().checked_add_signed(self.round.get())) {
            (None, Some(left)) => {
                self.round.set(left.min(ROUND) as i64);
                self.reserve.set(left - left.min(ROUND));
                true
            }
            (stop, _) => self.give_up(stop.unwrap_or(Limit::Budget)),
        }
    }

    /// Spends all that is left, because of a limit. Like `burn`, it then gives false.
    pub fn give_up(&self, limit: Limit) -> bool {
        self.round.set(-1);
        self.reserve.set(0);
        self.limit.set(self.limit.get().or(Some(limit)));
        false
    }

    /// The first limit that it met.
    pub fn limit(&self) -> Option<Limit> {
        self.limit.get()
    }

    pub fn is_out(&self) -> bool {
        self.round.get() < 0
    }

    /// Why the watch ends the work, if it does.
    pub fn stop(&self) -> Option<Limit> {
        let watch = self.watch.as_ref()?;
        watch.wants_to_stop().then(|| watch.cause())
    }

    pub fn report(&self, progress: &dyn Fn() -> String) {
        self.watch.iter().for_each(|watch| watch.report(progress));
    }

    pub fn watch(&self) -> Option<&Arc<dyn Watch>> {
        self.watch.as_ref()
    }

    #[inline]
    pub fn left(&self) -> u64 {
        self.round.get().max(0) as u64 + self.reserve.get()
    }

    pub fn refill(&self, amount: u64) {
        self.round.set(0);
        self.limit.set(None);
        self.reserve.set(amount.min(i64::MAX as u64));
    }
}
