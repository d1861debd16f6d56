//! Boards with random clues: diagrams against declarations, and every stage against the reference.

use super::agreement::expanded_within;
use super::*;
use rand::seq::{IndexedRandom, SliceRandom};
use rayon::prelude::*;
use sudolog_engine::solve::{Solutions, count_solutions as count};
use sudolog_language::board::{Datum, Element, Scratch, WrittenClue};
use sudolog_language::clues::is_met;
use sudolog_language::logic::ClueType;
use sudolog_prover::prove::{Prover, Verdict};

/// Each is sound only with the clause in the comment, or not at all.
const UNSOUND: &str = "
    // and not fits(n, a, k)
    @level(1) rule any(k: Clue) {
        target a in k, n: Number where open(n, a) and fits(n, a, k) and n = least(a)
        => not candidate(n, a)
    }
    @level(1) rule inside-out(k: Clue) {
        target x: Label where open(x) and x.cell not in k and fits(x, k) => not candidate(x)
    }
    // n < least(b) + 1
    @level(1) rule steep(k: thermometer) {
        target a in k, n: Number where open(n, a) and exists b in k {
            position(b, k.line) < position(a, k.line) and n < least(b) + 2
        }
        => not candidate(n, a)
    }
    // >
    @level(1) rule full(k: cage) {
        target a in k, n: Number
        where open(n, a) and n + sum b in k { least(b) } - least(a) >= k.total
        => not candidate(n, a)
    }
    theory unsound { any, inside-out, steep, full }
";

fn random_clue(declared: &ClueType, side: u32, random: &mut ChaCha8Rng) -> WrittenClue {
    let mut free = Vec::from_iter(0..side * side);
    free.shuffle(random);
    let (mut integers, mut cells) = (Vec::new(), Vec::<Vec<Element>>::new());
    let length = random.random_range(1..=4);
    let lists = declared.parameters.iter().filter(|own| own.1 == Datum::Line).count();
    for parameter in &declared.parameters {
        let mut take = |count: usize| free.split_off(free.len() - count);
        match parameter.1 {
            Datum::Integer | Datum::Integers => {
                let most = *[3, 12].choose(random).unwrap();
                integers.push(random.random_range(1..=most));
            }
            Datum::Line if lists > 1 => cells.push(take(length)),
            datum => {
                cells.resize(1, Vec::new());
                cells[0].extend(take(if datum == Datum::Cell { 1 } else { length }));
            }
        }
    }
    WrittenClue { name: declared.name.text.clone(), integers, cells }
}

fn with_clues(checker: &Checker, shape: Shape, clues: Vec<WrittenClue>) -> Option<Arc<Layout>> {
    let variant =
        checker.kinds().into_iter().find(|&id| checker.program[id].name.text == "variant");
    let geometry = Geometry { clues, ..Geometry::grid(shape) };
    checker.lay_out(&checker.program[variant.unwrap()], geometry).ok().map(Arc::new)
}

/// A small board that has a solution. Half of its clues are of the types that have rules.
fn random_board(checker: &Checker, seed: u64) -> Arc<Layout> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let all = Vec::from_iter(&checker.program.clue_types);
    let mut usual = all.clone();
    usual.retain(|own| ["cage", "thermometer", "arrow", "greater"].contains(&&*own.name.text));
    let mut board = with_clues(checker, SMALL, Vec::new()).unwrap();
    while board.clues.len() < 4 {
        let declared = [&all, &usual][board.clues.len() % 2].choose(&mut random).unwrap();
        let mut clues = board.geometry.clues.clone();
        clues.push(random_clue(declared, 4, &mut random));
        let Some(larger) = with_clues(checker, SMALL, clues) else { continue };
        let engine = engine_on(checker, &Selection::default(), &larger, &[]);
        if !matches!(count(&engine, &engine.load(&Setup::default()).0), Solutions::None(_)) {
            board = larger;
        }
    }
    board
}

fn meets_diagrams(layout: &Layout, clue: usize, numbers: &[Element]) -> bool {
    layout.parts[layout.clues[clue].parts.clone()].iter().all(|part| {
        let bits = Vec::from_iter(part.cells.iter().map(|&cell| 1 << numbers[cell as usize]));
        part.diagram.allows(&bits, &mut Scratch::default())
    })
}

/// All 288 solutions of the empty 4×4 Sudoku, by cell.
fn small_solutions() -> Vec<Vec<Element>> {
    let block = |cell: usize| (cell / 8, cell % 4 / 2);
    (0..16).fold(vec![Vec::new()], |starts, cell| {
        let sees =
            |own: usize| own / 4 == cell / 4 || own % 4 == cell % 4 || block(own) == block(cell);
        let go_on = |start: Vec<Element>| {
            let free =
                (0..4).filter(|&number| !(0..cell).any(|own| sees(own) && start[own] == number));
            Vec::from_iter(free.map(|number| [&start[..], &[number]].concat()))
        };
        starts.into_iter().flat_map(go_on).collect()
    })
}

/// A diagram may leave out combinations that break the grid's own rules, so whole grids are tried.
#[test]
fn diagrams_links_and_slots_say_what_the_declaration_says() {
    let (checker, solutions) = (library_checker(), small_solutions());
    assert_eq!(solutions.len(), 288);
    checker.program.clue_types.par_iter().for_each(|declared| {
        let mut outcomes = BTreeSet::new();
        for seed in seeds(12) {
            let clue = random_clue(declared, 4, &mut ChaCha8Rng::seed_from_u64(seed));
            let Some(layout) = with_clues(&checker, SMALL, vec![clue.clone()]) else { continue };
            let engine = engine_on(&checker, &Selection::default(), &layout, &[]);
            for numbers in &solutions {
                let expected = is_met(&checker.program, &layout, 0, numbers);
                assert_eq!(meets_diagrams(&layout, 0, numbers), expected, "{clue:?} {numbers:?}");
                let givens = (0..).zip(numbers).map(|(cell, number)| 4 * cell + number).collect();
                let (_, fault) = engine.load(&Setup { givens, ..Setup::default() });
                assert!(!expected || fault.is_ok(), "{clue:?} {numbers:?}");
                outcomes.insert(expected);
            }
        }
        // No two numbers up to 4 make an X.
        assert!(declared.name.text == "ten" || !outcomes.is_empty(), "{}", declared.name.text);
    });
}

#[test]
fn the_count_of_solutions_is_that_of_the_declarations() {
    let (checker, solutions) = (library_checker(), small_solutions());
    seeds(60).into_par_iter().for_each(|seed| {
        let layout = random_board(&checker, seed);
        let engine = engine_on(&checker, &Selection::default(), &layout, &[]);
        let meets_all = |numbers: &&Vec<Element>| {
            (0..4).all(|own| is_met(&checker.program, &layout, own, numbers))
        };
        for first in 0..4 {
            let expected = solutions.iter().filter(|own| own[0] == first).filter(meets_all).count();
            let (state, fault) = engine.load(&Setup { givens: vec![first], ..Setup::default() });
            let found = match fault.ok().map(|()| count(&engine, &state)) {
                None | Some(Solutions::None(_)) => 0,
                Some(Solutions::One) => 1,
                Some(_) => 2,
            };
            assert_eq!(found, expected.min(2), "seed {seed}");
        }
    });
}

#[test]
fn the_engine_the_expansion_and_the_prover_agree_with_the_reference() {
    let mut checker = library_checker();
    load(&mut checker, "unsound.rules", UNSOUND);
    let all = select(&mut checker, "misfit, clue-techniques, unsound, whip[..2]", 3).members;
    let mut pairs = Vec::new();
    for (index, member) in all.into_iter().enumerate() {
        let alone = Selection { members: vec![member], ..Selection::default() };
        let plain = expanded_within(60_000, &mut checker, &alone, &format!("{index}.rules"));
        pairs.push((alone, plain.unwrap()));
    }
    let boards: Vec<_> =
        seeds(24).into_par_iter().map(|seed| random_board(&checker, seed)).collect();
    pairs.par_iter().for_each(|(original, plain)| {
        let name = checker.program.member_name(&original.members[0]);
        let (mut has_fired, mut has_erred) = (false, false);
        for (seed, layout) in (0..).zip(&boards) {
            let usual = engine_on(&checker, original, layout, &[]);
            let prover = Prover { max_level: 2, ..Prover::for_board(&usual, None) };
            let verdict = prover.prove(original.members[0].rule, &[]).unwrap();
            let is_sound = verdict.is_complete() && !matches!(verdict, Verdict::Refuted(_));
            let others = [
                engine_on(&checker, plain, layout, &[]),
                engine_on(&checker, original, layout, Rewrite::ALL),
            ];
            // One workspace for all the states, so that its tables are used.
            let mut workspace = Workspace::default();
            for (state, solution) in (0..4).map(|offset| random_state(&usual, 4 * seed + offset)) {
                let expected = complete(usual.reference_matches(&state, &Fuel::new(u64::MAX)));
                let expected = concluded(&expected.unwrap());
                let found = planned(&usual, &state, &mut workspace).unwrap();
                assert_eq!(concluded(&found), expected, "{name}, seed {seed}");
                for other in &others {
                    let found = planned(other, &state, &mut Workspace::default()).unwrap();
                    assert_eq!(concluded(&found), expected, "{name}, seed {seed}");
                }
                let errs = expected.iter().any(|(asserts, own)| solution.contains(own) != *asserts);
                assert!(!errs || !is_sound, "{name}, seed {seed}");
                has_fired |= !expected.is_empty();
                has_erred |= errs;
            }
        }
        assert_eq!(has_erred, UNSOUND.contains(&format!("rule {name}(")), "{name}");
        assert!(
            has_fired || ["outies", "inequality-chain"].contains(&&*name),
            "{name} never fired"
        );
    });
}
