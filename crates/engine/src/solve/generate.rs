//! Makes minimal puzzles: fills a grid at random, then drops every given that is not needed.

use super::solutions::{for_each_solution, only_solution};
use crate::find::{Engine, Setup};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sudolog_language::board::{Family, Label, Mark, State};
use sudolog_language::logic::Fuel;

pub struct Generator<'e> {
    engine: &'e Engine<'e>,
    random: ChaCha8Rng,
    /// Givens that every puzzle has.
    fixed: Vec<Label>,
}

/// A puzzle whose givens come in *orbits*: sets of cells that a symmetry takes into each other. It
/// has one solution, and would not without any one orbit.
#[derive(Clone)]
pub struct Sketch {
    /// The solution's labels, by orbit. Those that are given come first.
    orbits: Vec<Vec<Label>>,
    given: usize,
}

impl Sketch {
    pub fn setup(&self) -> Setup {
        Setup { givens: self.orbits[..self.given].concat(), ..Setup::default() }
    }
}

impl<'e> Generator<'e> {
    pub fn new(engine: &'e Engine<'e>, seed: u64) -> Self {
        Generator { engine, random: ChaCha8Rng::seed_from_u64(seed), fixed: Vec::new() }
    }

    /// The givens must have a solution.
    pub fn keeping(self, givens: &[Label]) -> Self {
        Generator { fixed: givens.to_vec(), ..self }
    }

    /// One of many generators for a seed, whose puzzles do not depend on those of the others.
    pub fn nth(engine: &'e Engine<'e>, seed: u64, serial: u64) -> Self {
        let mut generator = Generator::new(engine, seed);
        generator.random.set_stream(serial.wrapping_add(1));
        generator
    }

    /// The true labels of a random solution.
    pub fn solution(&mut self) -> Vec<Label> {
        let (engine, board) = (self.engine, self.engine.board());
        let mut labels: Vec<Label> =
            board.family(Family::Rc).flat_map(|cell| board.members(cell)).copied().collect();
        labels.shuffle(&mut self.random);
        let mut state = engine.load(&Setup { givens: self.fixed.clone(), ..Setup::default() }).0;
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
        for given in order.into_iter().filter(|given| !self.fixed.contains(given)) {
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

    /// The orbits are lists of cells.
    pub fn sketch(&mut self, orbits: &[Vec<u32>]) -> Sketch {
        let solution = self.solution();
        let labels = |cells: &Vec<u32>| cells.iter().map(|&cell| solution[cell as usize]).collect();
        self.pruned(Sketch { orbits: orbits.iter().map(labels).collect(), given: orbits.len() }, 0)
    }

    /// One with the same solution, a few new givens, and as few of the old ones as those allow.
    pub fn neighbour(&mut self, sketch: &Sketch) -> Sketch {
        let (mut other, given) = (sketch.clone(), sketch.given);
        other.orbits[given..].shuffle(&mut self.random);
        other.given = other.orbits.len().min(given + self.random.random_range(1..=3));
        let added = other.given - given;
        other.orbits[..other.given].rotate_right(added);
        self.pruned(other, added)
    }

    /// Drops the orbits that are not needed, in random order. The first `kept` are tried last.
    fn pruned(&mut self, mut sketch: Sketch, kept: usize) -> Sketch {
        sketch.orbits[kept..sketch.given].shuffle(&mut self.random);
        for position in (0..sketch.given).rev() {
            sketch.given -= 1;
            sketch.orbits.swap(position, sketch.given);
            let is_fixed = sketch.orbits[sketch.given].iter().any(|own| self.fixed.contains(own));
            if is_fixed || only_solution(self.engine, &sketch.setup(), None).is_err() {
                sketch.given += 1;
            }
        }
        sketch
    }

    fn has_solution(&self, state: State) -> bool {
        !for_each_solution(self.engine, state, &Fuel::new(u64::MAX), &mut |_| false)
    }
}
