//! The prover against exhaustive search, against the engine, and against itself.

use super::agreement::expanded;
use super::exhaustive::has_instance;
use super::mutants::{mutants, originals};
use super::random_rules::Writer;
use super::*;
use rayon::prelude::*;
use sudolog_language::board::Mirror;
use sudolog_language::logic::{Lemmas, RuleId};
use sudolog_prover::prove::{Prover, Verdict};

fn prover<'e>(engine: &'e Engine<'e>, conflicts: u64) -> Prover<'e> {
    Prover { conflicts, max_level: 3, ..Prover::for_board(engine, None) }
}

/// The text's last rule, if it has no errors.
fn checked(text: &str) -> Option<(Checker, RuleId)> {
    let mut checker = crate::library_checker();
    checker.load(Path::new("mutant.rules"), &Text(text)).unwrap();
    if checker.has_errors() {
        return None;
    }
    let rule = *checker.loaded_rules().last()?;
    Some((checker, rule))
}

fn all_of(checker: &Checker, rule: RuleId) -> Selection {
    Selection {
        members: checker.program.members_of(rule, &[], 64).unwrap(),
        ..Selection::default()
    }
}

#[test]
fn on_the_small_board_verdicts_agree_with_exhaustive_search() {
    let texts: Vec<String> = originals().map(str::to_owned).chain(mutants()).collect();
    let verdicts = texts.par_iter().filter_map(|text| {
        let (mut checker, rule) = checked(text)?;
        let mut flat = all_of(&checker, rule);
        if checker.program[rule].body.calls_chains() {
            flat = expanded(&mut checker, &flat, "plain.rules").unwrap();
        }
        let engine = engine(&checker, &Selection::default(), SMALL, &[]);
        let exists =
            |must_err| flat.members.iter().any(|member| has_instance(&engine, member, must_err));
        let expected = if exists(true) {
            "refuted"
        } else if exists(false) {
            "proved"
        } else {
            "vacuous"
        };
        assert_eq!(prover(&engine, 1_000_000).prove(rule, &[]).unwrap().name(), expected, "{text}");
        Some(expected)
    });
    let verdicts: Vec<&str> = verdicts.collect();
    let count = |name| verdicts.iter().filter(|&&verdict| verdict == name).count();
    assert!(verdicts[..originals().count()].iter().all(|&verdict| verdict == "proved"));
    assert!(verdicts.len() >= 100 + originals().count(), "{}", verdicts.len());
    assert!(count("refuted") > 50 && count("proved") > 20 && count("vacuous") > 3, "{verdicts:?}");
}

/// A proof for every size must hold on this board too, and the engine must find no error in a rule
/// that is proved.
fn cross_check(count: u64, write: fn(&mut Writer) -> String) -> usize {
    let is_proved = |&seed: &u64| {
        let text = write(&mut Writer::new(seed));
        let mut checker = crate::library_checker();
        load(&mut checker, "random.rules", &text);
        let selection = select(&mut checker, "random", 64);
        let engine = engine(&checker, &selection, SMALL, &[]);
        // A rule over `Lemma` is proved only for lemmas that are.
        let (lemmas, rules): (Vec<_>, Vec<_>) = selection
            .rules(&checker.program)
            .into_iter()
            .partition(|&own| checker.program[own].body.is_lemma());
        for lemma in lemmas {
            let Ok(Some(_)) = prover(&engine, 30_000).full_reach(lemma, &[]) else { return false };
            for (state, solution) in (0..10).map(|offset| random_state(&engine, seed * 10 + offset))
            {
                let fuel = Fuel::new(u64::MAX);
                let instances = engine
                    .guided_reference(Mirror::NONE, &state, &fuel)
                    .lemma_instances(Lemmas::Named(lemma));
                let is_true = |label: &Label| solution.contains(label);
                assert!(
                    instances.iter().all(|own| own.guardians.iter().any(is_true)),
                    "seed {seed}:\n{text}"
                );
            }
        }
        let rule = rules[0];
        let (Verdict::Proved(scope, _) | Verdict::Vacuous(scope)) =
            prover(&engine, 30_000).prove(rule, &[]).unwrap()
        else {
            return false;
        };
        let members = selection
            .members
            .iter()
            .filter(|member| scope.shortfall.is_none_or(|covered| member.level <= covered.level));
        if scope.reach.is_general {
            for member in members.clone() {
                assert!(
                    !prover(&engine, 30_000).refutes_on_whole_board(member),
                    "seed {seed}:\n{text}"
                );
            }
        }
        for (state, solution) in (0..10).map(|offset| random_state(&engine, seed * 10 + offset)) {
            let steps = planned(&engine, &state, &mut Workspace::default()).unwrap_or_default();
            let covered = steps.partition_point(|step| step.member < members.clone().count());
            let is_right = |&(asserts, label): &(bool, Label)| solution.contains(&label) == asserts;
            assert!(concluded(&steps[..covered]).iter().all(is_right), "seed {seed}:\n{text}");
        }
        true
    };
    seeds(count).into_par_iter().filter(is_proved).count()
}

#[test]
fn what_is_proved_of_random_rules_holds() {
    let proved = cross_check(100, Writer::flat_rule)
        + cross_check(16, Writer::walk)
        + cross_check(8, Writer::general_chain)
        + cross_check(4, Writer::grouped_walk);
    assert!(proved > 50, "{proved}");
}

#[test]
fn what_is_proved_of_random_definitions_holds() {
    let proved = cross_check(60, Writer::rule_with_sets)
        + cross_check(30, Writer::rule_with_induction)
        + cross_check(30, Writer::rule_with_lemma)
        + cross_check(10, Writer::rule_with_nested_chain);
    assert!(proved > 20, "{proved}");
}
