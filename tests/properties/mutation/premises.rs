//! What the shortcuts of trials and ratings take for granted of a rule, held against the steps that
//! the reference evaluator finds for each member.

use std::collections::BTreeSet;
use sudolog_engine::{Engine, Workspace};
use sudolog_language::board::{BitSet, Sort, State};
use sudolog_language::logic::{Conclusions, Fuel};

/// If a member passes for sound by its shape, a trial over singles refutes the opposite of each of
/// its conclusions.
pub fn trials_refute(engine: &Engine, state: &State, steps: &[BTreeSet<Conclusions>]) -> bool {
    let (board, slots) = (engine.board(), BitSet::full(engine.board().size(Sort::Slot)));
    let is_refuted = |(asserts, label)| {
        let mut trial = state.clone();
        let supposed =
            if asserts { trial.eliminate(board, label) } else { engine.assert(&mut trial, label) };
        supposed.and_then(|()| engine.close_singles(&mut trial, &slots)).is_err()
    };
    let sound = (0..steps.len()).filter(|&member| engine.is_within_trials(member));
    sound.flat_map(|member| &steps[member]).flat_map(Conclusions::iter).all(is_refuted)
}

/// A sweep skips the targets whose trials take too many rounds.
pub fn hopeless_have_none(
    engine: &Engine,
    workspace: &mut Workspace,
    state: &State,
    steps: &[BTreeSet<Conclusions>],
) -> bool {
    steps.iter().enumerate().all(|(member, steps)| {
        let hopeless = engine.hopeless_targets(member, state, workspace);
        steps.iter().flat_map(Conclusions::iter).all(|(_, label)| !hopeless.contains(label))
    })
}

/// A sweep accepts a shorter chain. It must then find one that the theory has, and miss none.
pub fn shorter_will_do(
    engine: &Engine,
    workspace: &mut Workspace,
    state: &State,
    steps: &[BTreeSet<Conclusions>],
) -> bool {
    let fuel = Fuel::new(u64::MAX);
    (0..steps.len()).all(|member| {
        let Some(targets) = engine.chain_targets(member, state, &fuel, workspace).unwrap() else {
            return true;
        };
        let or_shorter = engine.lists_shorter(member);
        targets.iter().all(|target| {
            let has = |steps: &BTreeSet<_>| steps.contains(&Conclusions::eliminating(target));
            let one = std::iter::once(target);
            match engine.first_with_chain(member, one, or_shorter, state, &fuel, workspace).unwrap()
            {
                Some(_) => steps[..=member].iter().any(has),
                None => !has(&steps[member]),
            }
        })
    })
}
