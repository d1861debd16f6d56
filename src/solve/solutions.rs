//! Counts solutions by backtracking. This explains why rules stuck; it never makes a step.

use crate::board::{BitSet, Mark, Slot, Sort, State, ones};
use crate::engine::Engine;
use crate::logic::Fuel;

const MAX_GUESSES: u64 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solutions {
    /// With a slot none of whose candidates leads to one.
    None(Slot),
    One,
    Several,
    Unknown,
}

pub fn count_solutions(engine: &Engine, state: &State) -> Solutions {
    let fuel = Fuel::new(MAX_GUESSES);
    let mut count = 0;
    for_each_solution(engine, state.clone(), &fuel, &mut |_| {
        count += 1;
        count < 2
    });
    match count {
        2.. => Solutions::Several,
        _ if fuel.is_out() => Solutions::Unknown,
        1 => Solutions::One,
        _ => Solutions::None(narrowest_slot(engine, state).unwrap_or(0)),
    }
}

/// The true labels of a solution other than the one known, if a search finds one.
pub fn another_solution(engine: &Engine, state: &State, known: &BitSet) -> Option<BitSet> {
    let mut other = None;
    for_each_solution(engine, state.clone(), &Fuel::new(MAX_GUESSES), &mut |solved| {
        other = Some(solved.marked(Mark::Value).clone()).filter(|found| found != known);
        other.is_none()
    });
    other
}

/// `visit` returns whether to go on, and so does this.
pub fn for_each_solution(
    engine: &Engine,
    mut state: State,
    fuel: &Fuel,
    visit: &mut dyn FnMut(&State) -> bool,
) -> bool {
    if engine.close_singles(&mut state, &BitSet::full(engine.board().size(Sort::Slot))).is_err() {
        return true;
    }
    let Some(slot) = narrowest_slot(engine, &state) else { return visit(&state) };
    ones(state.mask(Mark::Candidate, slot)).all(|position| {
        let mut guess = state.clone();
        let is_possible =
            engine.assert(&mut guess, engine.board().members(slot)[position as usize]).is_ok();
        fuel.burn(1) && (!is_possible || for_each_solution(engine, guess, fuel, visit))
    })
}

pub(super) fn narrowest_slot(engine: &Engine, state: &State) -> Option<Slot> {
    let open =
        (0..engine.board().size(Sort::Slot)).filter(|&slot| state.mask(Mark::Value, slot) == 0);
    open.min_by_key(|&slot| state.mask(Mark::Candidate, slot).count_ones())
}
