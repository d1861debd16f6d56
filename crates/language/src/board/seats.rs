//! Where each label stands in the masks of its slots.

use super::{Board, Label, Slot, Sort};

#[derive(Clone, Copy)]
pub struct Seat {
    pub slot: Slot,
    pub bit: u64,
}

pub struct Seats {
    /// By label, and one past the last.
    starts: Vec<u32>,
    seats: Vec<Seat>,
}

impl Seats {
    pub fn new(board: &Board) -> Seats {
        let (mut starts, mut seats) = (vec![0], Vec::new());
        for label in 0..board.size(Sort::Label) {
            let position = |slot| board.members(slot).partition_point(|&other| other < label);
            let seat = |&slot: &Slot| Seat { slot, bit: 1 << position(slot) };
            seats.extend(board.slots_of(label).iter().map(seat));
            starts.push(seats.len() as u32);
        }
        Seats { starts, seats }
    }

    #[inline]
    pub fn of(&self, label: Label) -> &[Seat] {
        let label = label as usize;
        &self.seats[self.starts[label] as usize..self.starts[label + 1] as usize]
    }
}
