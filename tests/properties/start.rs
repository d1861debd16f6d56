//! The shortcuts at the start of a run, and of each puzzle, change no result.

use super::*;
use rand::seq::IndexedRandom;
use sudolog_engine::solve::{self, Options, Solutions, Status};
use sudolog_formats::input::{example_layout, form_of};
use sudolog_language::check::Part;
use sudolog_language::logic::Listed;

fn lazy_checker() -> Checker {
    Checker::with_lazy_library(library_files::FILES)
}

#[test]
fn the_table_of_contents_has_every_item_with_its_doc_comment() {
    let contents = |checker: &Checker| {
        let program = &checker.program;
        let listed = |listed| match listed {
            Listed::Rule(id) => (program[id].span, program[id].doc.to_string()),
            Listed::Theory(id) => (program[id].span, program[id].doc.clone()),
        };
        let mut all: Vec<_> = checker.visible().into_iter().map(listed).collect();
        for (name, _) in checker.visible_definitions() {
            let namesakes = checker.definitions(program.sources.slice(name)).into_iter();
            all.extend(namesakes.map(|(doc, span)| (span, doc.to_owned())));
        }
        all.extend(checker.kinds().into_iter().map(|id| (program[id].span, String::new())));
        all
    };
    let mut lazy = lazy_checker();
    lazy.reach(Part::Named("map"));
    assert_eq!(lazy.kind_names(), library_checker().kind_names());
    lazy.reach(Part::Whole);
    assert_eq!(lazy.diagnostics, []);
    assert_eq!(contents(&lazy), contents(&library_checker()));
}

#[test]
fn each_item_of_the_library_checks_when_it_is_reached_alone() {
    let mut whole = library_checker();
    let listed = whole.visible().into_iter().map(|listed| whole.program.listed_name(listed).span);
    let defined = whole.visible_definitions().into_iter().map(|(name, _)| name);
    let names: BTreeSet<String> =
        listed.chain(defined).map(|name| whole.program.sources.slice(name).to_owned()).collect();
    for name in names {
        let mut lazy = lazy_checker();
        lazy.reach(Part::Named(&name));
        assert_eq!(lazy.diagnostics, [], "{name}");
        if whole.listed_named(&name).is_some() {
            let [few, all] = [&mut lazy, &mut whole].map(|checker| {
                let members = select(checker, &name, 8).members.into_iter();
                Vec::from_iter(members.map(|own| (checker.program.member_name(&own), own.level)))
            });
            assert_eq!(few, all);
        }
    }
}

#[test]
fn names_that_have_not_been_reached_are_still_suggested() {
    let text = "theory t { xy-wnig }
                chain c extends braad { }
                kind k extends diagonall { }
                rule r(a, b: Cell, x: Label) { seez(a, b) and whipp[2](x) => not candidate(x) }
                rule s(x: Label) { exists o: tridagonn { x in o } => not candidate(x) }";
    let [lazy, whole] = [lazy_checker(), library_checker()].map(|mut checker| {
        checker.load(Path::new("typos.rules"), &Text(text)).unwrap();
        checker.diagnostics
    });
    assert_eq!(lazy, whole);
    let suggestions = lazy.iter().flat_map(|own| &own.help).filter(|help| help.contains("mean"));
    assert_eq!(suggestions.count(), 6, "{lazy:?}");
}

/// `solve` relies on it.
#[test]
fn the_default_theory_begins_with_the_singles() {
    let mut checker = library_checker();
    let singles = select(&mut checker, "singles", 0).members;
    assert!(singles.len() > 1 && select(&mut checker, "default", 64).members.starts_with(&singles));
}

/// Some labels of a solution, and in one of three an open label besides, which may be false.
fn clues(engine: &Engine, seed: u64) -> Setup {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut setup = Setup { givens: Generator::new(engine, seed).solution(), ..Setup::default() };
    let share = random.random_range(0.25..0.5);
    setup.givens.retain(|_| random.random_bool(share));
    let open: Vec<Label> = engine.load(&setup).0.open().iter().collect();
    setup.placed.extend(open.choose(&mut random).filter(|_| seed.is_multiple_of(3)));
    setup
}

#[test]
fn the_packed_board_changes_no_state_rating_or_count() {
    let mut checker = library_checker();
    load(&mut checker, "late.rules", "@level(2) rule late = naked-single");
    let sudoku = &checker.program[checker.sudoku()];
    let grid = |shape| sudolog_language::kinds::lay_out(sudoku, Geometry::grid(shape)).unwrap();
    let mut layouts = vec![grid(SMALL), grid(SIX)];
    for kind in ["sudoku", "latin", "diagonal", "map"] {
        let kind = checker.kind_named("the test", kind).unwrap();
        layouts.push(
            example_layout(&checker, &checker.program[kind], form_of(&checker.program[kind]))
                .unwrap(),
        );
    }
    let selections = ["singles", "late", "basics"].map(|list| select(&mut checker, list, 64));
    let mut statuses = Vec::new();
    for layout in layouts.into_iter().map(Arc::new) {
        for selection in &selections {
            let engines = [&[][..], &[Rewrite::PackedBoard]]
                .map(|off| engine_on(&checker, selection, &layout, off));
            for seed in seeds(60) {
                let setup = clues(&engines[0], seed);
                let max_level = (seed % 4 == 1).then_some(1);
                let options = Options { max_level, ..Options::within(u64::MAX) };
                let whole = |state: State| {
                    let masks =
                        [Mark::Candidate, Mark::Value].map(|mark| state.masks(mark).to_vec());
                    (masks, state.lone_slots().clone(), state)
                };
                let [packed, plain] = engines.each_ref().map(|engine| {
                    let outcome =
                        solve::rate(engine, &mut Workspace::default(), &setup, &options).unwrap();
                    let (state, loaded) = engine.load(&setup);
                    (outcome.status, outcome.rating, whole(outcome.state), whole(state), loaded)
                });
                assert!(packed == plain, "{}, seed {seed}", layout.kind);
                statuses.push(plain.0);
            }
        }
    }
    for status in [Status::Solved, Status::Stuck(Solutions::One), Status::Stuck(Solutions::Several)]
    {
        assert!(statuses.contains(&status), "{status:?}");
    }
    assert!(statuses.iter().any(|status| matches!(status, Status::NoSolution(_))));
    assert!(statuses.iter().any(|status| matches!(status, Status::Contradiction(_))));
}
