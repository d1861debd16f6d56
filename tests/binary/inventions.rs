//! Sets, inductive predicates, lemmas and nested chains, from the rule file to the proof.

use crate::common::{Folder, read, sudolog};
use crate::paths::verify;
use crate::proofs::{prove, verdict};
use rayon::prelude::*;

const EXAMPLES: &str = "examples/inventions.rules";
const STATE: &str = "examples/state.txt";
const GUARDIANS: &str = "examples/guardians.txt";

fn steps(list: &str, state: &str) -> Vec<String> {
    let run = sudolog(&["match", "--rules", EXAMPLES, list, state]);
    assert!(run.status == 0 && !run.out.is_empty(), "{list}: {}", run.err);
    run.out.lines().map(str::to_owned).collect()
}

#[test]
fn each_example_is_refuted_without_a_conjunct_that_it_needs() {
    let slips = [
        ("crowded-cell", "b != a and ", ""),
        ("crowded-cell", "a in u and ", ""),
        ("crowded-cell", " and count(rivals) + 1 = count(numbers)", ""),
        ("crowded-cell", " and t not in rivals", ""),
        ("dead-end", " and linked(y, x)", ""),
        ("dead-end", "forces(z, y) and ", ""),
        ("dead-end", "x = y or denied(z, x)", "x = y or not value(x)"),
        ("crowded", " and x.number not in numbers", " and x.number in numbers"),
        ("crowded", "3 of u", "2 of u"),
        ("sees-every-guardian", "forall x in o", "exists x in o"),
        ("every-way", " and linked(t, c.last.r)", ""),
        ("every-way", "and forall x in v { not", "and exists x in v { not"),
    ];
    slips.par_iter().for_each(|(rule, before, after)| {
        let text = read(EXAMPLES);
        assert!(text.contains(before), "{before}");
        let found = verdict(&text.replacen(before, after, 1), &["--only", rule]);
        assert_eq!(found, "1 refuted", "{rule} without `{before}`");
    });
}

#[test]
fn counting_arguments_are_proved_for_every_size() {
    let proofs = sudolog(&["prove", "--format", "json", "tests/data/counting.rules"]).json();
    let scopes: Vec<_> =
        proofs["rules"].as_array().unwrap().iter().map(|own| &own["scope"]).collect();
    assert_eq!(scopes, ["every board size"; 7], "{proofs}");
    for (rule, before, after) in [
        ("any-naked-subset", "= count(cells)", "= count(cells) + 1"),
        ("any-fish", "= count(rows)", ">= count(rows)"),
        ("hall", ") > count(", ") >= count("),
        ("parity", "    odd(x, y, a, b)\n", "    even(x, y, a, b)\n"),
    ] {
        let text = read("tests/data/counting.rules").replacen(before, after, 1);
        assert_eq!(verdict(&text, &["--only", rule]), "1 refuted", "{rule}");
    }
}

#[test]
fn a_stated_invariant_is_used_only_if_it_holds() {
    let text = |invariant: &str| {
        format!(
            "inductive predicate spreads(seeds: set of Label, y: Label) {{
                y in seeds
                or exists x, l: Label {{ spreads(seeds, x) and linked(x, l) and nrc-conjugate(l, y) }}
                {invariant}
            }}
            @level(2) rule r(z, t: Label) {{ spreads({{z}}, t) and linked(t, z) => not candidate(z) }}"
        )
    };
    let right = text("invariant forall x in seeds { true(x) } -> true(y)");
    assert_eq!(verdict(&right, &[]), "0 proved every board size");
    let (status, proof) = prove(&text("invariant true(y)"), &["--budget", "20"]);
    assert_eq!((status, &proof["verdict"]), (3, &"unknown".into()));
    assert!(proof["message"].as_str().unwrap().contains("`true(y)`"), "{proof}");
}

#[test]
fn a_rule_is_not_proved_before_its_lemma() {
    let text = "
        @assumes(unique-solution)
        lemma no-witness(x: Label) {
            open(x) and forall v: Slot { open(v) -> exactly 2 y in v { candidate(y) and y != x } }
            => some y in {x}
        }
        @level(1) rule r(o: no-witness) { count(o) = 1 target x in o => value(x) }";
    let (status, proof) = prove(text, &["--budget", "20"]);
    assert_eq!(status, 3, "{proof}");
    assert!(proof["message"].as_str().unwrap().contains("the lemma `no-witness`"), "{proof}");
    let with_witness = text.replace("in {x}", "in {x} witness y: Label where open(y) and y != x");
    assert!(verdict(&with_witness, &["--blocks", "2x2"]).starts_with("0 proved"));
}

#[test]
fn rules_that_share_a_lemma_get_the_verdicts_that_they_get_alone() {
    let names = ["trusts-it", "too-crowded", "x-wing-in-rows", "s-whip"];
    let proofs = |list: &str| {
        let options = ["--rules", "examples/unsound-lemma.rules", "--only", list];
        let mut json = sudolog(&[&["prove", "--format", "json"], &options[..]].concat()).json();
        json["rules"].take().as_array().unwrap().clone()
    };
    let together = proofs(&names.join(","));
    assert_eq!(together, Vec::from_iter(names.into_iter().flat_map(proofs)));
    assert!(
        ["proved", "refuted"].iter().all(|word| together.iter().any(|own| own["verdict"] == *word))
    );
}

#[test]
fn a_search_does_without_a_lemma_that_is_not_proved() {
    let options = [
        "--rules",
        "examples/unsound-lemma.rules",
        "--theory",
        "singles,too-crowded,lone-guardian",
    ];
    let run = sudolog(
        &[&["search", "--all", "--format", "json", "examples/hard.txt"], &options[..]].concat(),
    );
    assert_eq!(run.json()["count"], 1);
    assert!(run.err.contains("does without `too-crowded`"), "{}", run.err);
}

#[test]
fn a_rule_over_the_listed_lemmas_says_if_there_are_none() {
    let warning = |list| sudolog(&["match", list, GUARDIANS]).err.contains("there are none");
    assert!(warning("or-whip[1]") && !warning("tridagon,or-whip[1]"));
}

#[test]
fn generate_finds_a_puzzle_for_a_lemma_and_writes_a_test_that_passes() {
    let generate =
        |theory, needs| sudolog(&["generate", "--as-test", "--theory", theory, "--needs", needs]);
    let folder = Folder::create();
    for (theory, needs) in [
        ("basics,crowded-pair,or-whip[..2]", "crowded-pair"),
        ("basics,crowded-pair", "crowded-pair,or-whip[..2]"),
    ] {
        let run = generate(theory, needs);
        assert!(run.out.contains("expect crowded-pair, or-whip["), "{}{}", run.out, run.err);
        assert!(!run.err.contains("warning"), "{}", run.err);
        assert_eq!(sudolog(&["test", &folder.file("a.rules", run.out)]).status, 0);
    }
    assert!(generate("basics", "crowded-pair").err.contains("list a rule that uses it"));
}

#[test]
fn an_or_whip_goes_through_its_lemma() {
    let all = steps("crowded-pair,or-whip[..2]", GUARDIANS);
    let mut whips = all.iter().filter(|step| step.starts_with("or-whip")).peekable();
    assert!(
        whips.peek().is_some() && whips.all(|step| step.contains(": {") || step.contains("- {"))
    );
}

#[test]
fn a_ground_by_a_lemma_that_is_not_loaded_is_unread() {
    let step = steps("crowded,or-whip[1]", GUARDIANS).pop().unwrap();
    assert!(sudolog(&["verify", GUARDIANS, &step]).out.starts_with("unread"));
}

#[test]
fn grounds_are_verified_and_damaged_ones_are_not() {
    let cases = [
        ("dead-end", STATE, "r1c6≠6", "forces(n6r1c6, n6r8c5), ", ""),
        ("dead-end", STATE, "r1c6≠6", "v = r1n2", "v = r2n2"),
        ("every-way[1]", STATE, "r3c9≠4", "r5n4{c5 c9}", "r5n3{c4 c9}"),
        ("every-way[1]", STATE, "r3c9≠4", ", (partial whip[1](n8r2c5): r2n4{c5 c9})", ""),
        ("crowded,or-whip[1]", GUARDIANS, "r4c2≠4", "r6c2=4 or ", ""),
        ("crowded,or-whip[1]", GUARDIANS, "r4c2≠4", "{n5 n8}", "{n4 n8}"),
        ("crowded", GUARDIANS, "r6c2=4 or r7c2=4 or r9c2=4", " or r9c2=4", ""),
    ];
    for (list, state, ending, before, after) in cases {
        let all = steps(list, state);
        let step = all.iter().find(|step| step.ends_with(&format!("==> {ending}"))).unwrap();
        let check = |text: &str| verify(state, text, &["--rules", EXAMPLES]);
        assert!(["valid", "empty"].contains(&&*check(step)), "{step}: {}", check(step));
        assert!(step.contains(before), "{step}");
        assert!(
            check(&step.replacen(before, after, 1)).starts_with("1: "),
            "{step} with `{after}`"
        );
    }
}

#[test]
fn why_gives_both_sides_of_a_comparison() {
    let run = sudolog(&["why", "--rules", EXAMPLES, "crowded-cell", GUARDIANS, "r4c2!=1"]);
    assert!(run.out.contains("false, since it compares 1 with 2"), "{}", run.out);
}

#[test]
fn a_derived_chain_adds_parameters_and_shows_any_pieces() {
    let text = r#"
        chain about(n: Number) extends whip {
            step (v: Slot, l, r: Label) shows "in" v "to" r {
                enters(v, l) and r in v and not ruled-out(r) and r != z
                and forall x in v { x = r or ruled-out(x) }
            }
            always { l.number = n }
        }
        rule about[k in 2..2](z: Label) { open(z) and about[k](z, z.number) => not candidate(z) }"#;
    let folder = Folder::create();
    let rules = folder.file("a.rules", text);
    let run = sudolog(&["match", "--rules", &rules, "about", STATE]);
    assert_eq!(run.out, "about[2]: in r2n4 to n4r2c5 - r5n4{c5 .} ==> r3c9≠4\n", "{}", run.err);
    assert_eq!(verify(STATE, &run.out, &["--rules", &rules]), "valid");
}

#[test]
fn the_new_words_are_still_names() {
    let text = "
        predicate some(count: Label) { open(count) }
        predicate count(inductive, invariant: Label) { linked(inductive, invariant) }
        predicate inductive(lemma: Label) { let invariant = lemma some(invariant) }
        predicate invariant(some: Label) { inductive(some) }
        chain lemma(count: Label) {
            end some (lemma: Slot, inductive: Label) shows lemma{inductive .} {
                inductive in lemma and candidate(inductive)
                and forall some in lemma { candidate(some) -> count(some, count) }
            }
        }
        rule lemma[count in 1..1](some: Label) {
            invariant(some) and lemma[count](some) => not candidate(some)
        }
        rule count = lemma with Row <-> Column
        theory some { lemma, count }
        theory inductive { some }";
    let folder = Folder::create();
    let rules = folder.file("a.rules", text);
    let of = |list| {
        sudolog(&["match", "--format", "json", "--rules", &rules, list, "examples/hard.txt"])
            .conclusions()
    };
    assert!(!of("whip[1]").is_empty() && of("inductive") == of("whip[1]"));
    assert_eq!(sudolog(&["fmt", &rules]).status, 0);
    assert_eq!(of("inductive"), of("whip[1]"));
}
