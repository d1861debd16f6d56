//! The library's rules in other words conclude what the originals do, and get their searches.

use super::reworder::{reword, subjects};
use super::*;
use rayon::prelude::*;

/// Whether the last member is run as a single, and whether as a walk.
fn searches(engine: &Engine) -> [bool; 2] {
    let plan = engine.explain(engine.selection.members.len() - 1, false).unwrap().lines.concat();
    ["a single", "a walk from slot to slot"].map(|search| plan.contains(search))
}

/// On how many states the wording fired.
fn compare(seed: u64) -> usize {
    let mut checker = library_checker();
    let mut all = subjects(&mut checker);
    let subject = all.swap_remove(seed as usize % all.len());
    let text = reword(&checker, &subject, seed);
    load(&mut checker, "reworded.rules", &text);
    let selections =
        [&subject.original, &subject.reworded].map(|list| select(&mut checker, list, 64));
    let mut fired = 0;
    for shape in [SMALL, SIX] {
        let [original, reworded] =
            selections.each_ref().map(|selection| engine(&checker, selection, shape, &[]));
        assert_eq!(searches(&reworded), searches(&original), "seed {seed}:\n{text}");
        let [mut first, mut second] = <[Workspace; 2]>::default();
        for state_seed in seed * 4..seed * 4 + 4 {
            let state = random_state(&original, state_seed).0;
            let expected = concluded(&planned(&original, &state, &mut first).unwrap());
            let found = planned(&reworded, &state, &mut second).map(|found| concluded(&found));
            assert_eq!(found.as_ref(), Some(&expected), "seed {seed}:\n{text}");
            if shape == SMALL
                && let Some(found) =
                    complete(reworded.reference_matches(&state, &Fuel::new(200_000)))
            {
                assert_eq!(concluded(&found), expected, "seed {seed}, by the reference:\n{text}");
            }
            fired += usize::from(!expected.is_empty());
        }
    }
    fired
}

#[test]
fn wordings_conclude_what_the_library_does() {
    let fired: usize = seeds(174).into_par_iter().map(compare).sum();
    assert!(fired > 2 * seeds(174).count(), "they fired on only {fired} states");
}
