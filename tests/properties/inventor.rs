//! Every wording of every core is a rule that checks, fires and is sound.

use super::library::hard_states;
use super::*;
use rayon::prelude::*;
use sudolog_inventor::{Stuck, wordings};
use sudolog_prover::prove::{Prover, Verdict};

#[test]
fn each_wording_checks_draws_its_conclusion_and_is_proved() {
    let mut checker = library_checker();
    let states = hard_states(&mut checker, 16);
    let plain = engine(&checker, &Selection::default(), Shape::CLASSIC, &[]);
    let (mut shapes, mut cases) = (BTreeSet::new(), Vec::new());
    for (state, solved) in &states {
        let stuck = Stuck { board: plain.board(), state, solution: solved.marked(Mark::Value) };
        let values = Vec::from_iter(state.open().shared(stuck.solution).map(|label| (true, label)));
        for wanted in [stuck.eliminations(), values] {
            let cores =
                [stuck.cores(&wanted, &Fuel::new(2_000_000)), stuck.quick_cores(&wanted, 3)]
                    .concat();
            let all = cores
                .iter()
                .filter(|own| own.weight() <= 9)
                .flat_map(|core| wordings(&stuck, core));
            cases
                .extend(all.filter(|own| shapes.insert(own.shape)).take(4).map(|own| (own, state)));
        }
    }
    assert!(cases.len() >= 40, "{}", cases.len());
    cases.par_iter().for_each(|(wording, state)| {
        let text = String::from_iter(BTreeSet::from_iter(wording.helpers.clone()))
            + &wording.text("r", "l");
        let mut checker = checker.clone();
        load(&mut checker, "r.rules", &text);
        assert_eq!(checker.diagnostics, [], "{text}");
        let selection = select(&mut checker, "r", 64);
        let engine = engine(&checker, &selection, Shape::CLASSIC, &[]);
        let found = engine.concluding(
            0,
            Some(wording.conclusion),
            state,
            &Fuel::new(u64::MAX),
            &mut Workspace::default(),
        );
        assert!(found.unwrap().is_some(), "{text}");
        let verdict = Prover { is_known_to_fire: true, ..Prover::for_board(&engine, None) }
            .prove(selection.members[0].rule, &[]);
        assert!(matches!(verdict, Ok(Verdict::Proved(..))), "{text}");
    });
}
