//! The shortcuts of long chains and of trials, and the threads, change no result.

use super::*;
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use sudolog_engine::solve::{self, Options, Rung};
use sudolog_language::logic::Task;
use sudolog_language::logic::Watch;

const OF_TRIALS: [Rewrite; 5] =
    [Rewrite::PackedTrials, Rewrite::Resume, Rewrite::Settled, Rewrite::Solution, Rewrite::Sweep];

/// A state with no givens, in which trials have much to do. It may have no solution, or several.
fn scattered(engine: &Engine, seed: u64, share_gone: f64) -> Setup {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let solution = Generator::new(engine, seed).solution();
    let is_gone = |label: &Label| {
        random.random_bool(if solution.contains(label) { 0.01 } else { share_gone })
    };
    Setup { eliminated: (0..216).filter(is_gone).collect(), ..Setup::default() }
}

#[test]
fn trials_reach_the_same_state_without_each_shortcut() {
    let mut checker = crate::library_checker();
    load(&mut checker, "lone.rules", "@confluent theory lone { naked-single }");
    for (theory, trials) in
        [("singles", 1), ("singles", 2), ("lone", 2), ("B[..2]", 1), ("basics", 1)]
    {
        let selection = select(&mut checker, theory, 64);
        let offs = OF_TRIALS.chunks(1).chain([&[][..], &OF_TRIALS]);
        let engines: Vec<_> = offs.map(|off| engine(&checker, &selection, SIX, off)).collect();
        let options = Options { trials, ..Options::within(u64::MAX) };
        let used = seeds(24).into_par_iter().filter(|&seed| {
            let setup = scattered(&engines[0], seed, 0.6 - 0.1 * f64::from(trials));
            let outcome = |engine| {
                let outcome =
                    solve::rate(engine, &mut Workspace::default(), &setup, &options).unwrap();
                let is_open =
                    matches!(outcome.status, solve::Status::Solved | solve::Status::Stuck(_));
                is_open.then(|| (outcome.state.open(), outcome.depth))
            };
            let outcomes: Vec<_> = engines.iter().map(outcome).collect();
            assert!(outcomes.iter().all(|other| *other == outcomes[0]), "{theory}, seed {seed}");
            outcomes[0].as_ref().is_some_and(|(_, depth)| *depth == trials)
        });
        assert!(used.count() > 0, "{theory}, depth {trials}");
    }
}

/// Always has two helpers to lend, and counts how often.
#[derive(Default)]
struct Lender(AtomicUsize);

impl Watch for Lender {
    fn wants_to_stop(&self) -> bool {
        false
    }

    fn hire(&self) -> usize {
        self.0.fetch_add(1, Relaxed);
        2
    }

    fn run_together(&self, own: Task, helpers: Vec<Task>) {
        std::thread::scope(|threads| {
            helpers.into_iter().for_each(|helper| drop(threads.spawn(helper)));
            own();
        });
    }
}

#[test]
fn threads_change_neither_a_path_nor_a_class() {
    let mut checker = crate::library_checker();
    let form = sudolog_formats::input::Form { has_bands: true, ..Default::default() };
    let read = |text: &str| sudolog_formats::input::read_one(text, form).unwrap().setup;
    let (hard, harder) = (
        read(include_str!("../../examples/hard.txt")),
        read(include_str!("../../examples/harder.txt")),
    );
    // Without their shortcuts, whips are heavy enough to be shared out.
    for (theory, trials, setup, off) in [
        ("W", 0, &hard, &[Rewrite::RightsFirst, Rewrite::Solution, Rewrite::Saturate][..]),
        ("singles, s-whip[..5]", 0, &hard, &[]),
        ("B[..3]", 1, &harder, &[]),
    ] {
        let selection = select(&mut checker, theory, 64);
        let (engine, lender) =
            (engine(&checker, &selection, Shape::CLASSIC, off), Arc::new(Lender::default()));
        let [alone, helped] = [None, Some(lender.clone() as Arc<dyn Watch>)].map(|watch| {
            let (options, workspace) =
                (Options { trials, watch, ..Options::within(u64::MAX) }, &mut Workspace::default());
            let path = solve::solve(&engine, workspace, setup, &options).unwrap().steps;
            let ladder = (0..4).map(|level| Rung { depth: trials, max_level: Some(level) });
            let class = solve::classify(&engine, ladder, workspace, setup, &options).unwrap();
            (
                path.iter().map(solve::Step::conclusions).collect::<Vec<_>>(),
                class.rating,
                class.state.open(),
            )
        });
        assert!(alone == helped, "{theory}");
        assert!(alone.0.len() > 5 && lender.0.load(Relaxed) > 0, "{theory} was too easy");
    }
}
