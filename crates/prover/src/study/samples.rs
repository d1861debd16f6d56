//! States to experiment on.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sudolog_engine::solve::{self, Generator, Options};
use sudolog_engine::{Engine, Fault, Setup, Workspace};
use sudolog_language::board::{BitSet, Mark, Sort, State};

/// The states along a puzzle's path in which a rule above level 0 was needed, and the last.
pub fn hard_states(
    engine: &Engine,
    workspace: &mut Workspace,
    setup: &Setup,
    options: &Options,
) -> Result<Vec<State>, Fault> {
    let (mut state, mut outcome) = engine.load(setup);
    let mut states = Vec::new();
    for step in solve::solve(engine, workspace, setup, options)?
        .steps
        .into_iter()
        .filter_map(solve::Step::into_found)
    {
        if engine.member(step.member).level > 0 {
            states.push(state.clone());
        }
        outcome = engine.apply(&mut state, &step.instance.conclusions);
    }
    if outcome.is_ok() && !state.is_solved() {
        states.push(state);
    }
    Ok(states)
}

/// Two solutions and some stray candidates: a state without singles, in which chains abound.
pub fn rich_in_chains(engine: &Engine, seed: u64) -> State {
    let (mut generator, mut random) =
        (Generator::new(engine, seed), ChaCha8Rng::seed_from_u64(seed));
    let (kept, strays) =
        ([generator.solution(), generator.solution()].concat(), random.random_range(0.02..0.1));
    let blank = engine.load(&Setup::default()).0;
    let eliminated = blank
        .marked(Mark::Candidate)
        .iter()
        .filter(|label| !kept.contains(label) && !random.random_bool(strays));
    let mut state = engine.load(&Setup { eliminated: eliminated.collect(), ..Setup::default() }).0;
    engine
        .close_singles(&mut state, &BitSet::full(engine.board().size(Sort::Slot)))
        .expect("it has solutions");
    state
}
