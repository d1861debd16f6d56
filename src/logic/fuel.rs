//! A budget of work, counted in loop turns so that it runs out at the same point on every machine.

use std::cell::Cell;
use std::sync::Arc;

/// How many turns pass between two looks at the watch.
const ROUND: u64 = 1 << 14;

/// Lets a shell follow a long search, stop it, and lend it threads.
pub trait Watch: Send + Sync {
    fn wants_to_stop(&self) -> bool;
    /// Says where the search stands.
    fn report(&self, _progress: &dyn Fn() -> String) {}
    /// Takes the cores that are idle, and says how many they are.
    fn hire(&self) -> usize {
        0
    }
    /// Gives them back.
    fn dismiss(&self, _helpers: usize) {}
}

pub struct Fuel {
    /// What is left of this round; negative once all is spent.
    round: Cell<i64>,
    reserve: Cell<u64>,
    watch: Option<Arc<dyn Watch>>,
}

impl Fuel {
    pub fn new(amount: u64) -> Fuel {
        Fuel::watched(amount, None)
    }

    pub fn watched(amount: u64, watch: Option<Arc<dyn Watch>>) -> Fuel {
        Fuel { round: Cell::new(0), reserve: Cell::new(amount.min(i64::MAX as u64)), watch }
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
        let left =
            self.reserve.get().checked_add_signed(self.round.get()).filter(|_| !self.was_stopped());
        self.round.set(left.map_or(-1, |left| left.min(ROUND) as i64));
        self.reserve.set(left.map_or(0, |left| left - left.min(ROUND)));
        left.is_some()
    }

    pub fn is_out(&self) -> bool {
        self.round.get() < 0
    }

    /// Whether the watch, rather than the budget, ends the work.
    pub fn was_stopped(&self) -> bool {
        self.watch.as_ref().is_some_and(|watch| watch.wants_to_stop())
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
        self.reserve.set(amount.min(i64::MAX as u64));
    }
}
