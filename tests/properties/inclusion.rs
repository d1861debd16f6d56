//! What the prover says of subsumption and stability, against what the rules conclude.

use super::*;
use rayon::prelude::*;
use sudolog_prover::prove::{Flattened, Inclusion, Prover};

const ODD_RULES: &str = "
    @level(2) rule careless-pair(a, b: Cell, x, y: Number) {
        bivalue(a, x, y) and bivalue(b, x, y) and a != b
        target t: Cell where sees(t, a) and sees(t, b)
        => not candidate(x, t)
    }
    @level(1) rule two-places(n: Number, a, b: Cell) {
        conjugate(n, a, b)
        target t: Cell where sees(t, a) and sees(t, b)
        => not candidate(n, t)
    }
    @level(1) rule beside-a-given(x: Label) {
        open(x) and exists y: Label { given(y) and y.row = x.row }
        and forall y in rc(x.cell) { y = x or not candidate(y) }
        => value(x)
    }
";
const LISTS: [&str; 12] = [
    "naked-single",
    "singles",
    "beside-a-given",
    "pointing",
    "block-interactions",
    "two-places",
    "whip[1]",
    "naked-pairs",
    "careless-pair",
    "x-wing",
    "bivalue-chain[2]",
    "whip[..2]",
];

#[test]
fn a_subsumption_holds_in_random_states_and_an_escape_is_real() {
    let mut checker = library_checker();
    load(&mut checker, "odd.rules", ODD_RULES);
    let selections = LISTS.map(|list| select(&mut checker, list, 64));
    let flat = selections.each_ref().map(|own| Flattened::add(&mut checker, &own.members));
    let engines = selections.each_ref().map(|own| engine(&checker, own, SMALL, &[]));
    let drawn = |at: usize, state: &State| {
        concluded(&complete(engines[at].reference_matches(state, &Fuel::new(u64::MAX))).unwrap())
    };
    let states = Vec::from_iter(seeds(60).map(|seed| random_state(&engines[0], seed).0));
    let in_states = |at| {
        let mut workspace = Workspace::default();
        Vec::from_iter(
            states
                .iter()
                .map(|own| concluded(&planned(&engines[at], own, &mut workspace).unwrap())),
        )
    };
    let samples = Vec::from_iter((0..LISTS.len()).map(in_states));
    let is_proved = |&(narrow, wide): &(usize, usize)| {
        let names = (LISTS[narrow], LISTS[wide]);
        let prover = Prover { conflicts: 200_000, ..Prover::for_board(&engines[0], None) };
        match prover.includes(&flat[wide], &flat[narrow], &[]).unwrap() {
            Inclusion::Proved { .. } => {
                assert!(
                    samples[narrow]
                        .iter()
                        .zip(&samples[wide])
                        .all(|(own, other)| own.is_subset(other)),
                    "{names:?}"
                );
                true
            }
            Inclusion::Refuted(escape) => {
                let has = |at| drawn(at, &escape.state).contains(&escape.conclusion);
                assert!(has(narrow) && !has(wide), "{names:?}");
                false
            }
            Inclusion::Unknown(_) => panic!("{names:?}"),
        }
    };
    let pairs =
        Vec::from_iter((0..LISTS.len()).flat_map(|a| (0..a).flat_map(move |b| [(a, b), (b, a)])));
    let proved: Vec<_> =
        pairs.into_par_iter().filter(is_proved).map(|(a, b)| (LISTS[a], LISTS[b])).collect();
    for pair in [
        ("beside-a-given", "naked-single"),
        ("two-places", "whip[1]"),
        ("naked-pairs", "careless-pair"),
    ] {
        assert!(proved.contains(&pair), "{pair:?}");
    }
    assert!(!proved.contains(&("careless-pair", "whip[..2]")));
}

#[test]
fn a_stable_theory_has_in_its_stuck_states_all_that_it_concluded_before() {
    let mut checker = library_checker();
    load(&mut checker, "odd.rules", ODD_RULES);
    for (list, is_stable) in [
        ("singles", true),
        ("basics", true),
        ("singles, naked-pairs", true),
        ("singles, two-places", true),
        // Each of these can lose its pattern to a smaller one that the theory lacks.
        ("naked-pairs", false),
        ("naked-single, two-places", false),
        ("singles, naked-triplets-in-a-row", false),
    ] {
        let (selection, mut own) = (select(&mut checker, list, 64), checker.clone());
        let theory = Flattened::add(&mut own, &selection.members);
        let lasting = theory.lasting(&mut own.program);
        let engine = engine(&own, &selection, SIX, &[]);
        let small = [super::engine(&own, &selection, SMALL, &[])];
        let prover =
            Prover { conflicts: 500_000, small_boards: &small, ..Prover::for_board(&engine, None) };
        assert_eq!(
            matches!(prover.is_stable(&theory, &lasting), Ok(Inclusion::Proved { .. })),
            is_stable,
            "{list}"
        );
        let workspace = &mut Workspace::default();
        for seed in seeds(if is_stable { 30 } else { 0 }) {
            let ((mut state, solution), mut random) =
                (random_state(&engine, seed), ChaCha8Rng::seed_from_u64(seed));
            let earlier = concluded(&planned(&engine, &state, workspace).unwrap());
            for label in
                state.open().iter().filter(|own| !solution.contains(own) && random.random_bool(0.1))
            {
                state.eliminate(engine.board(), label).unwrap();
            }
            while let Some(step) = planned(&engine, &state, workspace).unwrap().pop() {
                engine.apply(&mut state, &step.instance.conclusions).unwrap();
            }
            assert!(earlier.iter().all(|&(_, label)| !state.is_open(label)), "{list}, seed {seed}");
        }
    }
}
