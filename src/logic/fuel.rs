//! A budget of work, counted in loop turns so that it runs out at the same point on every machine.

use std::cell::Cell;

pub struct Fuel(Cell<i64>);

impl Fuel {
    pub fn new(amount: u64) -> Fuel {
        Fuel(Cell::new(amount.min(i64::MAX as u64) as i64))
    }

    /// False once it has run out. Loops then stop early, and their results mean nothing.
    #[inline(always)]
    pub fn burn(&self, amount: u64) -> bool {
        self.0.set(self.0.get() - amount as i64);
        self.0.get() >= 0
    }

    pub fn is_out(&self) -> bool {
        self.0.get() < 0
    }

    pub fn left(&self) -> u64 {
        self.0.get().max(0) as u64
    }

    pub fn refill(&self, amount: u64) {
        self.0.set(Fuel::new(amount).0.get());
    }
}
