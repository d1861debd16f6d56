//! zt-whips, zt-braids, and trial and error.

use super::library::hard_states;
use super::*;
use rayon::prelude::*;
use sudolog_engine::Refutation;
use sudolog_engine::solve::{self, Options, Status, Step};
use sudolog_language::board::Contradiction;
use sudolog_language::logic::{History, Member, PastStep, Value};
use sudolog_language::reference::Reference;

const RULES: &str = "
    rule singles-whip = zt-whip(singles)
    rule singles-braid = zt-braid(singles)
    rule basics-braid = zt-braid(basics)";

fn checker() -> Checker {
    let mut checker = crate::library_checker();
    load(&mut checker, "zt.rules", RULES);
    checker
}

#[test]
fn over_singles_they_are_whips_and_braids() {
    let mut checker = checker();
    let states = hard_states(&mut checker, 25);
    for (plain, zt) in [("whip", "singles-whip"), ("braid", "singles-braid")] {
        let selections = [plain, zt].map(|list| select(&mut checker, list, 5));
        let engines =
            selections.each_ref().map(|selection| engine(&checker, selection, Shape::CLASSIC, &[]));
        let counts = states.par_iter().map(|(state, _)| {
            let [plain, zt] = engines.each_ref().map(|engine| {
                summary(engine, planned(engine, state, &mut Workspace::default()).unwrap())
            });
            assert_eq!(plain, zt);
            plain.iter().filter(|(member, _)| *member >= 3).count()
        });
        assert!(counts.sum::<usize>() > 100);
    }
}

/// Applies rules until none applies; also says whether one above level 2 did.
fn closed(engine: &Engine, mut state: State) -> (State, bool) {
    let (fuel, mut workspace, mut is_hard) = (Fuel::new(u64::MAX), Workspace::default(), false);
    let members = 0..engine.selection.members.len();
    while let Some(step) = members
        .clone()
        .find_map(|member| engine.first(member, &state, &fuel, &mut workspace).unwrap())
    {
        engine.apply(&mut state, &step.instance.conclusions).unwrap();
        is_hard |= engine.member(step.member).level > 2;
    }
    (state, is_hard)
}

/// Puzzles with several solutions, so that where the rules stop is not a foregone conclusion.
fn loose_puzzles(engine: &Engine) -> Vec<Setup> {
    let loosened = |seed| {
        let mut setup = Generator::new(engine, seed).puzzle();
        setup.givens.remove(seed as usize % setup.givens.len());
        setup
    };
    seeds(150).into_par_iter().map(loosened).collect()
}

#[test]
fn trials_reach_what_braids_over_the_same_theory_reach() {
    let mut checker = checker();
    for (theory, braids) in [
        ("singles", "singles-braid"),
        ("singles", "braid"),
        ("basics", "basics-braid"),
        ("basics", "g-braid"),
        ("S", "s-braid"),
    ] {
        let selections = [theory.to_owned(), format!("{theory}, {braids}")]
            .map(|list| select(&mut checker, &list, 64));
        let [base, with_braids] =
            selections.each_ref().map(|selection| engine(&checker, selection, SIX, &[]));
        let unhurried = engine(&checker, &selections[0], SIX, &[Rewrite::Settled, Rewrite::Sweep]);
        let options = Options { trials: 1, ..Options::within(u64::MAX) };
        let hard = loose_puzzles(&base).into_par_iter().filter(|setup| {
            let (state, is_hard) = closed(&with_braids, base.load(setup).0);
            for engine in [&base, &unhurried] {
                let tried =
                    solve::rate(engine, &mut Workspace::default(), setup, &options).unwrap();
                assert!(
                    tried.state == state && !state.is_solved(),
                    "{theory}, {braids}: {setup:?}"
                );
            }
            is_hard
        });
        assert!(hard.count() >= 5, "{theory}");
    }
}

/// Whether the reference evaluator takes a refutation by singles for the library's own braid.
fn is_library_braid(engine: &Engine, braids: &[Member], braid: &Refutation, state: &State) -> bool {
    let (board, Contradiction::EmptySlot(emptied)) = (engine.board(), braid.end) else {
        return false;
    };
    let mut steps = vec![PastStep {
        clause: None,
        fields: vec![Value::Nothing, Value::Nothing, Value::Element(braid.target)],
    }];
    for (position, left) in braid.lefts.iter().map(|left| left.unwrap()).enumerate() {
        let (clause, slot, right) =
            braid.steps.get(position).map_or((1, emptied, Value::Nothing), |step| {
                let (slot, _) = engine.entry(step, Some(left)).unwrap();
                (0, slot, Value::Element(step.instance.conclusions.values[0]))
            });
        steps.push(PastStep {
            clause: Some(clause),
            fields: vec![Value::Element(slot), Value::Element(left), right],
        });
    }
    let (member, target) = (&braids[braid.steps.len()], Value::Element(braid.target));
    let binding = [
        Value::Index(member.indices[0]),
        target.clone(),
        Value::Trail(History { arguments: vec![target], steps }),
    ];
    let fuel = Fuel::new(u64::MAX);
    let reference = Reference::new(engine.program, board, state, &fuel);
    reference
        .conclusions_of(&engine.program[member.rule].body, &binding)
        .is_some_and(|found| found.eliminations == [braid.target])
}

#[test]
fn each_trial_becomes_a_braid_with_no_step_to_spare() {
    let mut checker = checker();
    let braids = select(&mut checker, "braid", 64).members;
    for theory in ["singles", "S", "B[..2]"] {
        let selection = select(&mut checker, theory, 64);
        let engine = engine(&checker, &selection, Shape::CLASSIC, &[]);
        let options = Options { trials: 1, as_braids: true, ..Options::within(u64::MAX) };
        let counts = seeds(48).into_par_iter().map(|seed| {
            let (setup, fuel) = (Generator::new(&engine, seed).puzzle(), Fuel::new(u64::MAX));
            let outcome =
                solve::solve(&engine, &mut Workspace::default(), &setup, &options).unwrap();
            assert_eq!((outcome.status, outcome.depth), (Status::Solved, 0));
            let mut state = engine.load(&setup).0;
            let braids = outcome.steps.iter().filter(|step| {
                if let Step::Braid(braid) = step {
                    let replayed = |steps: &[Found]| {
                        engine
                            .refute(braid.target, steps, &state, &fuel)
                            .map(|replayed| replayed.steps.len())
                    };
                    assert_eq!(replayed(&braid.steps), Some(braid.steps.len()));
                    assert!(braid.steps.is_empty() || replayed(&braid.steps[1..]).is_none());
                    assert!(
                        theory != "singles" || is_library_braid(&engine, &braids, braid, &state)
                    );
                    let elsewhere = Refutation {
                        target: outcome
                            .state
                            .marked(Mark::Value)
                            .shared(&state.open())
                            .next()
                            .unwrap(),
                        ..braid.clone()
                    };
                    assert!(
                        engine.refute(elsewhere.target, &elsewhere.steps, &state, &fuel).is_none()
                    );
                    assert!(
                        theory != "singles"
                            || !is_library_braid(&engine, &braids, &elsewhere, &state)
                    );
                }
                engine.apply(&mut state, &step.conclusions()).unwrap();
                matches!(step, Step::Braid(_))
            });
            braids.count()
        });
        assert!(counts.sum::<usize>() > 10, "{theory}");
    }
}

#[test]
fn search_counts_the_288_grids_of_size_four_under_any_theory() {
    let mut checker = checker();
    for theory in ["naked-single", "singles", "S", "W[..3]"] {
        let selection = select(&mut checker, theory, 64);
        let mut grids = BTreeSet::new();
        let mut keep =
            |state: &State| grids.insert(state.marked(Mark::Value).iter().collect::<Vec<_>>());
        let searched = solve::search(
            &engine(&checker, &selection, SMALL, &[]),
            &Setup::default(),
            &Options::within(u64::MAX),
            &mut keep,
        )
        .unwrap();
        assert_eq!((searched.solutions, searched.is_complete), (288, true));
    }
}

#[test]
fn a_rule_that_is_barred_from_a_board_is_no_step_of_a_zt_chain_either() {
    let mut checker = checker();
    let (mut selection, single) =
        (select(&mut checker, "singles-braid", 2), select(&mut checker, "naked-single", 0));
    let steps_over = |selection: &Selection| {
        let engine = engine(&checker, selection, SMALL, &[]);
        engine.inner(0).unwrap().unwrap().engine.selection.members.len()
    };
    let (before, rule) = (steps_over(&selection), single.members[0].rule);
    assert!(selection.rules(&checker.program).contains(&rule));
    selection.bar(rule);
    assert_eq!(steps_over(&selection), before - 1);
}
