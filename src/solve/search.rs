//! Search with guessing: recursive trial and error, pruned by the theory. It finds solutions,
//! and gives no reasons for them.

use super::solutions::narrowest_slot;
use super::{Halt, Options, Solver, Step};
use crate::board::State;
use crate::engine::{Engine, Fault, Setup, Workspace};

/// The work that one guess counts as, besides that of the rules after it.
const GUESS_COST: u64 = 40;

pub struct Searched {
    pub solutions: u64,
    pub guesses: u64,
    /// Whether every possibility was tried.
    pub is_complete: bool,
    /// Whether a limit, rather than the caller, ended it early.
    pub met_limit: bool,
}

/// `visit` gets each solution, and says whether to go on.
pub fn search(
    engine: &Engine,
    setup: &Setup,
    options: &Options,
    visit: &mut dyn FnMut(&State) -> bool,
) -> Result<Searched, Fault> {
    let (state, loaded) = engine.load(setup);
    let (mut workspace, fuel) = (Workspace::default(), options.fuel());
    let mut solver = Solver::new(engine, &mut workspace, state, options, &fuel, false);
    let mut searched = Searched { solutions: 0, guesses: 0, is_complete: false, met_limit: false };
    match loaded.map_err(Halt::from).and_then(|()| solver.explore(&mut searched, visit)) {
        Ok(false) => {}
        Ok(true) | Err(Halt::Contradiction(_)) => searched.is_complete = true,
        Err(Halt::OutOfFuel | Halt::Unsound(..)) => searched.met_limit = true,
        Err(Halt::Fault(fault)) => return Err(fault),
    }
    Ok(searched)
}

impl Solver<'_> {
    /// False if `visit` stopped it, in which case the state stays at that solution.
    fn explore(
        &mut self,
        searched: &mut Searched,
        visit: &mut dyn FnMut(&State) -> bool,
    ) -> Result<bool, Halt> {
        let (engine, board) = (self.engine, self.engine.board());
        loop {
            self.advance()?;
            let Some(slot) = narrowest_slot(engine, &self.state) else {
                searched.solutions += 1;
                self.fuel.report(&|| {
                    format!("{} solutions, {} guesses", searched.solutions, searched.guesses)
                });
                return Ok(visit(&self.state));
            };
            self.fuel.burn(GUESS_COST);
            self.check_fuel()?;
            let (guess, before, steps, rating) = (
                self.state.first_candidate(board, slot),
                self.state.clone(),
                self.steps.len(),
                self.rating,
            );
            searched.guesses += 1;
            self.steps
                .extend(self.keeps_path.then_some(Step::Guess { label: guess, asserts: true }));
            match engine
                .assert(&mut self.state, guess)
                .map_err(Halt::from)
                .and_then(|()| self.explore(searched, visit))
            {
                Ok(true) | Err(Halt::Contradiction(_)) => {
                    (self.state, self.rating) = (before, rating)
                }
                outcome => return outcome,
            }
            self.steps.truncate(steps);
            self.steps
                .extend(self.keeps_path.then_some(Step::Guess { label: guess, asserts: false }));
            self.state.eliminate(board, guess)?;
        }
    }

    /// Goes on from where the rules stuck to some solution, marking each guess.
    pub(super) fn guess(&mut self) -> Result<(), Halt> {
        let mut searched =
            Searched { solutions: 0, guesses: 0, is_complete: false, met_limit: false };
        let outcome = self.explore(&mut searched, &mut |_| false);
        self.guesses = searched.guesses;
        outcome.map(|_| ())
    }
}
