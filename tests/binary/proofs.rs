//! `prove`, and the safety net.

use crate::common::{Folder, read, sudolog};
use serde_json::Value;

/// The exit status, and what is said of the text's last rule.
pub fn prove(text: &str, options: &[&str]) -> (i32, Value) {
    let folder = Folder::create();
    let run =
        sudolog(&[&["prove", "--format", "json", &folder.file("a.rules", text)], options].concat());
    (run.status, run.json()["rules"].as_array().unwrap().last().unwrap().clone())
}

pub fn verdict(text: &str, options: &[&str]) -> String {
    let (status, proof) = prove(text, options);
    format!(
        "{status} {} {}",
        proof["verdict"].as_str().unwrap(),
        proof["scope"].as_str().unwrap_or("")
    )
    .trim()
    .to_owned()
}

#[test]
fn chains_with_other_fields_are_proved_by_induction() {
    let cells = "
        chain cells(n: Number, t: Cell) {
            start a = t, y = n
            step (a: Cell, x, y: Number) { bivalue(a, x, y) and x = previous.y and sees(a, \
                 previous.a) }
            end: step and { y = n and sees(a, t) }
        }
        rule cells[k in 2..](n: Number, t: Cell) { cells[k](n, t) => not candidate(n, t) }";
    let untargeted = "
        chain both-ends() {
            step (v: Slot, l, r: Label) { [v{l r}] and (first or linked(l, previous.r)) }
            end: step and { true }
        }
        rule both-ends[k in 2..](t: Label) {
            open(t) and both-ends[k]() as c and linked(t, c.first.l) and linked(t, c.last.r) => \
                      not candidate(t)
        }";
    let sets = "
        chain sets(n: Number, t: Cell) {
            predicate blocked(x: Number, a: Cell) {
                x = n and sees(a, t) or exists s in earlier { x = s.y and forall b in s.cells { \
                sees(a, b) } }
            }
            step[j in 1..2] (y: Number, u: Unit, cells: j of u) costs j {
                forall a in u { candidate(y, a) -> a in cells or blocked(y, a) }
            }
            end (a: Cell) { forall x: Number { candidate(x, a) -> blocked(x, a) } }
        }
        rule sets[k in 1..](n: Number, t: Cell) { sets[k](n, t) => not candidate(n, t) }";
    for text in [cells, untargeted, sets] {
        assert_eq!(verdict(text, &[]), "0 proved every board size, every length", "{text}");
    }
}

#[test]
fn a_mistake_deep_in_a_chain_is_not_proved_away() {
    let text = "
        chain late extends whip {
            predicate ruled-out(x: Label) {
                not candidate(x) or linked(x, z) or exists s in earlier { linked(x, s.r) }
                or at-least 3 s in earlier { candidate(s.r) } and exists s in earlier { linked(x, \
                s.l) }
            }
        }
        rule late[k in 1..](z: Label) { open(z) and late[k](z) => not candidate(z) }";
    assert_eq!(verdict(text, &["--max-level", "2"]), "3 proved every board size, lengths up to 2");
    assert_eq!(
        verdict(text, &["--only", "late[..3]"]),
        "0 proved every board size, lengths up to 3"
    );
    assert_eq!(prove(text, &[]).1["counterexample"]["step"]["rule"], "late[4]");
}

#[test]
fn what_holds_only_at_this_size_is_claimed_only_for_it() {
    let text = "@level(0) rule eight(n: Number, a: Cell) {
        open(a) and at-least 8 m: Number { m != n and not candidate(m, a) } => value(n, a) }";
    assert_eq!(verdict(text, &[]), "0 proved this board (9×9)");
}

#[test]
fn a_spent_budget_proves_nothing() {
    assert_eq!(verdict("rule copy = bug-plus-one", &["--budget", "1"]), "3 unknown");
}

#[test]
fn a_rule_that_cannot_fire_is_vacuous() {
    let text = "@level(1) rule never(x, y: Label) { value(x) and value(y) and linked(x, y) => not \
                candidate(x) }";
    assert_eq!(verdict(text, &[]), "1 vacuous every board size");
}

#[test]
fn a_uniqueness_rule_needs_its_assumption_and_a_witness() {
    let in_four_blocks = read("examples/unsound.rules");
    let sound = in_four_blocks.replace("and open(d)", "and open(d) and a.block = b.block");
    assert_eq!(verdict(&sound, &[]), "1 proved this board (9×9), assuming a unique solution");
    assert_eq!(prove(&sound, &["--no-assumptions"]).1["verdict"], "refuted");
    assert_eq!(prove(&sound.replace("@assumes(unique-solution)", ""), &[]).1["verdict"], "refuted");
    assert_eq!(prove(&sound.replace("    witness", "//"), &[]).1["verdict"], "unknown");
    assert_eq!(
        prove(&sound.replace("x.cell in {a, b, c, d}", "x.cell in {a, b}"), &[]).1["verdict"],
        "unknown"
    );
    let state = prove(&in_four_blocks, &[]).1["counterexample"]["state"].take();
    assert_eq!(sudolog(&["search", "--count", state.as_str().unwrap()]).out.trim(), "1");
}

#[test]
fn a_rule_may_discard_solutions_if_it_keeps_one() {
    let text = "
        @level(2) @keeps(one-solution)
        rule pick(a, b, c, d: Cell, n1, n2: Number) {
            rectangle(a, b, c, d, n1, n2) and bivalue(c, n1, n2) and bivalue(d, n1, n2) => \
                value(n1, a)
            witness x: Label where corner(x, a, b, c, d, n1, n2)
        }";
    assert_eq!(verdict(text, &[]), "0 proved this board (9×9), keeping one solution");
    let twice = "@level(0) @keeps(one-solution) @shows(v) rule any(v: Slot) { open(v) target x in \
                 v where open(x) => not candidate(x) }";
    let folder = Folder::create();
    let verify = |step| {
        sudolog(&["verify", "--rules", &folder.file("a.rules", twice), "examples/state.txt", step])
            .status
    };
    assert_eq!(["any: r1c4 ==> r1c4≠2", "any: r1c4 ==> r1c4≠2, r1c4≠3"].map(verify), [0, 1]);
    assert_eq!(verdict(&text.replace("and bivalue(d, n1, n2)", ""), &[]), "1 refuted");
}

#[test]
fn a_counterexample_becomes_a_test_that_fails_until_the_rule_is_mended() {
    let (folder, text) = (Folder::create(), read("examples/unsound.rules"));
    let tests = sudolog(&["prove", "--as-test", "examples/unsound.rules"]).out;
    let outcome =
        |text: &str| sudolog(&["test", &folder.file("a.rules", format!("{text}\n{tests}"))]).out;
    assert!(outcome(&text).ends_with("0 passed, 2 failed\n"));
    let mended = text
        .replace("c1 != c2", "r1 != r2")
        .replace("and open(d)", "and open(d) and a.block = b.block");
    assert!(outcome(&mended).ends_with("2 passed, 0 failed\n"));
}

#[test]
fn a_state_that_pencil_marks_cannot_express_still_replays() {
    let text = "@level(1) rule placed(x, y: Label) { value(x) and not given(x) and open(y) and \
                x.row = y.row => not candidate(y) }";
    let (folder, state) = (Folder::create(), prove(text, &[]).1["counterexample"]["state"].take());
    let matched = sudolog(&[
        "match",
        "--rules",
        &folder.file("a.rules", text),
        "placed",
        state.as_str().unwrap(),
    ]);
    assert!(matched.out.starts_with("placed: "), "{}", matched.err);
}

#[test]
fn a_zt_rule_is_only_as_good_as_its_steps() {
    let text = read("examples/unsound.rules") + "rule over = zt-braid(singles, careless-x-wing)";
    assert!(prove(&text, &[]).1["message"].as_str().unwrap().contains("`careless-x-wing`"));
}

#[test]
fn an_unsound_rule_passes_neither_as_new_nor_as_pruning() {
    let rules = ["--rules", "examples/unsound.rules"];
    let compared =
        sudolog(&[&["compare", "careless-x-wing", "x-wing", "--count", "5"], &rules[..]].concat());
    assert!(compared.status == 1 && compared.out.contains("careless-x-wing is unsound"));
    let searched = sudolog(
        &[&["search", "--theory", "singles,careless-x-wing", "examples/hard.txt"], &rules[..]]
            .concat(),
    );
    assert!(searched.status == 2 && searched.err.contains("unsound"));
}

#[test]
fn the_net_names_the_first_wrong_step_however_the_puzzle_is_solved() {
    let rules = [
        "--rules",
        "examples/unsound.rules",
        "--theory",
        "singles,careless-x-wing",
        "examples/hard.txt",
    ];
    let solved = sudolog(&[&["solve", "--format", "json"], &rules[..]].concat()).json();
    assert_eq!(solved["status"], "contradiction");
    assert_eq!(solved["steps"].as_array().unwrap().last(), Some(&solved["unsound"]));
    for options in [&[][..], &["--classify", "te-depth"]] {
        let rated = sudolog(&[&["rate"], options, &rules].concat());
        assert_eq!(rated.ratings(), ["contradiction"]);
        assert!(rated.err.contains(solved["unsound"]["text"].as_str().unwrap()), "{}", rated.err);
    }
}
