//! The queue of steps to try. The target is its first entry.

/// A possible step: the label that is the sole survivor of a slot, or a group that holds all of
/// them.
#[derive(Clone, Copy, Default)]
pub struct Survivor {
    pub index: u32,
    /// The position of the slot's guard.
    pub guard: u32,
}

#[derive(Default)]
pub struct Queue {
    /// Only the first `length` count, so to go back is just to lower the length.
    pub entries: Vec<Survivor>,
    pub length: usize,
    /// By index: where it was queued last. This is never cleared, so the entry there must be
    /// checked.
    pub places: Vec<u32>,
}

impl Queue {
    /// Adds a survivor, unless the queue has its index at place `from` or later.
    ///
    /// Whether it does is hard to predict, so this takes no branch: the entry is always written,
    /// and the length grows by 0 or 1.
    #[inline(always)]
    pub fn offer(&mut self, survivor: Survivor, from: usize) {
        let place = self.places[survivor.index as usize] as usize;
        let is_there = (place.wrapping_sub(from) < self.length - from)
            & (self.entries[place].index == survivor.index);
        self.entries[self.length] = survivor;
        self.places[survivor.index as usize] = if is_there { place } else { self.length } as u32;
        self.length += usize::from(!is_there);
    }
}
