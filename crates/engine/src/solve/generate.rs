//! Makes minimal puzzles: fills a grid at random, then drops every given that is not needed.

use super::solutions::for_each_solution;
use crate::find::{Engine, Setup};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use sudolog_language::board::{Family, Label, Mark, State};
use sudolog_language::logic::Fuel;

pub struct Generator<'e> {
    engine: &'e Engine<'e>,
    random: ChaCha8Rng,
}

impl<'e> Generator<'e> {
    pub fn new(engine: &'e Engine<'e>, seed: u64) -> Self {
        Generator { engine, random: ChaCha8Rng::seed_from_u64(seed) }
    }

    /// The true labels of a random solution.
    pub fn solution(&mut self) -> Vec<Label> {
        let (engine, board) = (self.engine, self.engine.board());
        let mut labels: Vec<Label> =
            board.family(Family::Rc).flat_map(|cell| board.members(cell)).copied().collect();
        labels.shuffle(&mut self.random);
        let mut state = engine.load(&Setup::default()).0;
        for label in labels {
            if state.is_open(label) {
                let mut with_label = state.clone();
                if engine.assert(&mut with_label, label).is_ok()
                    && self.has_solution(with_label.clone())
                {
                    state = with_label;
                }
            }
        }
        state.marked(Mark::Value).iter().collect()
    }

    pub fn puzzle(&mut self) -> Setup {
        let mut setup = Setup { givens: self.solution(), ..Setup::default() };
        let mut order = setup.givens.clone();
        order.shuffle(&mut self.random);
        for given in order {
            setup.givens.retain(|&other| other != given);
            // It is needed exactly if some solution lacks it.
            if let (state, Ok(())) =
                self.engine.load(&Setup { eliminated: vec![given], ..setup.clone() })
                && self.has_solution(state)
            {
                setup.givens.push(given);
            }
        }
        setup.givens.sort_unstable();
        setup
    }

    fn has_solution(&self, state: State) -> bool {
        !for_each_solution(self.engine, state, &Fuel::new(u64::MAX), &mut |_| false)
    }
}
