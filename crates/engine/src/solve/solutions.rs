//! Counts solutions by backtracking. This explains why rules stuck; it never makes a step.

use super::guide::Guide;
use crate::find::{Engine, Setup};
use std::sync::Arc;
use sudolog_language::board::{Backtrack, BitSet, Checkpoint, Label, Mark, Slot, Sort, State};
use sudolog_language::logic::{Fuel, Watch};

const MAX_GUESSES: u64 = 1_000_000;
/// The search on the packed board chooses its slots with less care, so it soon hands over.
const MAX_PACKED_GUESSES: u64 = 2_000;
/// A guess looks at every slot. All guesses together may look at so many, so a large map gets
/// fewer.
const MAX_SLOTS_SEEN: u64 = 2_500_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solutions {
    /// With a slot none of whose candidates leads to one.
    None(Slot),
    One,
    Several,
    Unknown,
}

pub fn count_solutions(engine: &Engine, state: &State) -> Solutions {
    count_watched(engine, state, None)
}

/// The same, but it gives up when the watch says so.
pub fn count_watched(engine: &Engine, state: &State, watch: Option<&Arc<dyn Watch>>) -> Solutions {
    let fuel = allowance(engine, watch);
    let on_packed_board = engine
        .packed_board()
        .and_then(|packed| packed.count_solutions(state, 2, &fuel.sibling(MAX_PACKED_GUESSES)));
    let mut count = on_packed_board.unwrap_or(0);
    if on_packed_board.is_none() {
        for_each_solution(engine, state.clone(), &fuel, &mut |_| {
            count += 1;
            count < 2
        });
    }
    match count {
        2.. => Solutions::Several,
        _ if fuel.is_out() => Solutions::Unknown,
        1 => Solutions::One,
        _ => Solutions::None(narrowest_slot(engine, state).unwrap_or(0)),
    }
}

/// The true labels of a puzzle's one solution, in order; else how many it has.
pub fn only_solution(
    engine: &Engine,
    setup: &Setup,
    watch: Option<&Arc<dyn Watch>>,
) -> Result<Vec<Label>, Solutions> {
    let packed = engine.packed_board().filter(|_| setup.eliminated.is_empty());
    let (values, cells) = ([&setup.givens[..], &setup.placed], engine.board().size(Sort::Cell));
    match packed.and_then(|packed| packed.solve(values, cells, &Fuel::new(MAX_PACKED_GUESSES))) {
        Some((0, _)) => return Err(Solutions::None(0)),
        Some((1, labels)) => return Ok(labels),
        Some(_) => return Err(Solutions::Several),
        None => {}
    }
    let ((state, loaded), fuel, mut found) =
        (engine.load(setup), allowance(engine, watch), Vec::new());
    if loaded.is_ok() {
        for_each_solution(engine, state, &fuel, &mut |solved| {
            found.push(solved.marked(Mark::Value).iter().collect());
            found.len() < 2
        });
    }
    match found.pop() {
        Some(_) if !found.is_empty() => Err(Solutions::Several),
        _ if fuel.is_out() => Err(Solutions::Unknown),
        only => only.ok_or(Solutions::None(0)),
    }
}

/// The true labels of a solution other than the one known, if a search finds one.
pub fn another_solution(
    engine: &Engine,
    state: &State,
    known: &BitSet,
    watch: Option<&Arc<dyn Watch>>,
) -> Option<BitSet> {
    let mut other = None;
    for_each_solution(engine, state.clone(), &allowance(engine, watch), &mut |solved| {
        other = Some(solved.marked(Mark::Value).clone()).filter(|found| found != known);
        other.is_none()
    });
    other
}

/// Fuel that is counted in slots looked at. It is always enough for four guesses per slot.
fn allowance(engine: &Engine, watch: Option<&Arc<dyn Watch>>) -> Fuel {
    let slots = u64::from(engine.board().size(Sort::Slot));
    let seen = (MAX_GUESSES * slots).min(MAX_SLOTS_SEEN).max(4 * slots * slots);
    Fuel::watched(seen, watch.cloned())
}

/// `visit` returns whether to go on, and so does this. Each guess burns a turn for each slot.
pub fn for_each_solution(
    engine: &Engine,
    mut state: State,
    fuel: &Fuel,
    visit: &mut dyn FnMut(&State) -> bool,
) -> bool {
    let (board, slots) = (engine.board(), engine.board().size(Sort::Slot));
    let (mut guide, mut backtrack) = (Guide::new(engine), Backtrack::new(&state));
    let mut guesses: Vec<(Checkpoint, Label)> = Vec::new();
    let mut outcome = Ok(());
    loop {
        if guide.close(&mut state, outcome) {
            match guide.slot(&state) {
                Some(_) if !fuel.burn(slots.into()) => return false,
                Some(slot) => {
                    let guess = state.first_candidate(board, slot);
                    guesses.push((backtrack.checkpoint(&state), guess));
                    outcome = engine.assert(&mut state, guess);
                    continue;
                }
                None if !visit(&state) => return false,
                None => {}
            }
        }
        let Some((before, guess)) = guesses.pop() else { return true };
        backtrack.rewind(board, &mut state, before);
        outcome = state.eliminate(board, guess);
    }
}

pub(super) fn narrowest_slot(engine: &Engine, state: &State) -> Option<Slot> {
    let open =
        (0..engine.board().size(Sort::Slot)).filter(|&slot| state.mask(Mark::Value, slot) == 0);
    open.min_by_key(|&slot| state.mask(Mark::Candidate, slot).count_ones())
}
