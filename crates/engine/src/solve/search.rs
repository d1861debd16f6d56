//! Search with guessing: recursive trial and error, pruned by the theory. It finds solutions,
//! and gives no reasons for them.

use super::solutions::{for_each_solution, narrowest_slot};
use super::{Halt, Options, Solver, Step};
use crate::find::{Engine, Fault, Setup, Workspace};
use sudolog_language::board::{Backtrack, Sort, State};
use sudolog_language::logic::{Fuel, Limit};

/// The work that one guess counts as, besides that of the rules after it. A guess looks at every
/// slot, so on a large map it counts as more: one turn for every `SLOTS_PER_TURN` slots.
const GUESS_COST: u64 = 40;
const SLOTS_PER_TURN: u64 = 32;

#[derive(Default)]
pub struct Searched {
    pub solutions: u64,
    pub guesses: u64,
    /// Whether every possibility was tried.
    pub is_complete: bool,
    /// Set if a limit, rather than the caller, ended it early.
    pub limit: Option<Limit>,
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
    if engine.selection.members.is_empty() && engine.has_clues() && loaded.is_ok() {
        return Ok(without_rules(engine, state, &fuel, visit));
    }
    let mut solver = Solver::new(engine, &mut workspace, state, options, &fuel, false);
    let (mut searched, mut backtrack) = (Searched::default(), Backtrack::new(&solver.state));
    let explore = |()| solver.explore(&mut searched, &mut backtrack, visit);
    match loaded.map_err(Halt::from).and_then(explore) {
        Ok(false) => {}
        Ok(true) | Err(Halt::Contradiction(_)) => searched.is_complete = true,
        Err(Halt::OutOfFuel | Halt::Unsound(..)) => searched.limit = fuel.limit(),
        Err(Halt::Fault(fault)) => return Err(fault),
    }
    Ok(searched)
}

fn without_rules(
    engine: &Engine,
    state: State,
    fuel: &Fuel,
    visit: &mut dyn FnMut(&State) -> bool,
) -> Searched {
    let (before, mut solutions) = (fuel.left(), 0);
    let is_complete = for_each_solution(engine, state, fuel, &mut |solved| {
        solutions += 1;
        visit(solved)
    });
    let guesses = (before - fuel.left()) / u64::from(engine.board().size(Sort::Slot));
    Searched { solutions, guesses, is_complete, limit: fuel.limit() }
}

impl Solver<'_> {
    /// False if `visit` stopped it, in which case the state stays at that solution.
    fn explore(
        &mut self,
        searched: &mut Searched,
        backtrack: &mut Backtrack,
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
            self.fuel.burn(GUESS_COST.max(u64::from(board.size(Sort::Slot)) / SLOTS_PER_TURN));
            self.check_fuel()?;
            let (guess, before) =
                (self.state.first_candidate(board, slot), backtrack.checkpoint(&self.state));
            let (steps, rating) = (self.steps.len(), self.rating);
            searched.guesses += 1;
            self.record(Step::Guess { label: guess, asserts: true });
            match engine
                .assert(&mut self.state, guess)
                .map_err(Halt::from)
                .and_then(|()| self.explore(searched, backtrack, visit))
            {
                Ok(true) | Err(Halt::Contradiction(_)) => {
                    backtrack.rewind(board, &mut self.state, before);
                    self.rating = rating;
                }
                outcome => return outcome,
            }
            self.steps.truncate(steps);
            self.record(Step::Guess { label: guess, asserts: false });
            self.state.eliminate(board, guess)?;
        }
    }

    /// Goes on from where the rules stuck to some solution, marking each guess.
    pub(super) fn guess(&mut self) -> Result<(), Halt> {
        let (mut searched, mut backtrack) = (Searched::default(), Backtrack::new(&self.state));
        let outcome = self.explore(&mut searched, &mut backtrack, &mut |_| false);
        self.guesses = searched.guesses;
        outcome.map(|_| ())
    }
}
