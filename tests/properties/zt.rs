//! The engine's zt-whips and zt-braids are those of the reference evaluator, over sound theories
//! and unsound ones.

use super::random_rules::Writer;
use super::*;
use rayon::prelude::*;

/// The unsound ones contradict a state in each way that there is.
const STEPS: &str = "
    @level(1)
    rule guess(v: Slot, x, y in v) {
        x != y and open(x) and open(y) and exactly 2 z in v { candidate(z) } => value(x)
    }
    @level(1)
    rule both(a: Cell, m, n: Number) { bivalue(a, m, n) => value(m, a) and value(n, a) }
    @level(1)
    rule twins(a, b: Cell, m, n: Number) {
        bivalue(a, m, n) and bivalue(b, m, n) and a != b => value(m, a) and value(n, b)
    }
    @level(2)
    rule revive(a: Cell, m, n, o: Number) {
        bivalue(a, m, n) and not candidate(o, a) and forall b in a.block { not value(o, b) }
        => value(o, a)
    }
    @level(1)
    rule spoil(a: Cell, m, n: Number) {
        bivalue(a, m, n)
        target b in a.row where b != a
        => not candidate(m, b)
    }
    // With `a` and `b` exchanged, it concludes the same but depends on other candidates.
    @level(1)
    rule lopsided(a, b: Cell, n: Number) {
        exactly 2 m: Number { candidate(m, a) } and sees(a, b) and open(n, a) and open(n, b)
        => not candidate(n, a) and not candidate(n, b)
    }
    rule inner-braid = zt-braid(naked-single)
    rule inner-whip = zt-whip(naked-single)";

/// How many targets there were, by what became of them.
#[derive(Default)]
struct Tally {
    /// By a chain with at least one step.
    eliminated: usize,
    /// Of those, the ones that are true in the solution.
    wrongly: usize,
    spared: usize,
}

/// Compares each length on its own, since a list of matches has only the shortest chains.
fn compare(form: &str, theory: &str, random_rule: &str, max_length: u32, seed: u64) -> Tally {
    let (mut checker, mut tally) = (library_checker(), Tally::default());
    let text = format!("{random_rule}\nrule outer = {form}({theory})");
    load(&mut checker, "zt.rules", &format!("{STEPS}\n{text}"));
    // Only a random rule can be too much work.
    let fuel = if random_rule.is_empty() { u64::MAX } else { 3_000_000 };
    for member in select(&mut checker, "outer", max_length).members {
        let length = member.level;
        let selection = Selection { members: vec![member], ..Selection::default() };
        let engine = engine(&checker, &selection, SMALL, &[]);
        let (state, solution) = random_state(&engine, seed);
        let expected = complete(engine.reference_matches(&state, &Fuel::new(fuel)));
        let found =
            complete(engine.matches(&state, &Fuel::new(fuel), &mut Workspace::default()).unwrap());
        let Some((expected, found)) = expected.zip(found) else { break };
        let expected = concluded(&expected);
        assert_eq!(concluded(&found), expected, "seed {seed}, length {length}:{text}");
        if length > 1 {
            tally.eliminated += expected.len();
            tally.wrongly += expected.iter().filter(|(_, label)| solution.contains(label)).count();
            tally.spared += state.open().iter().count() - expected.len();
        }
    }
    tally
}

/// Adds up the comparisons, which must have met both outcomes.
fn over_seeds(count: u64, compare: impl Fn(u64) -> Tally + Send + Sync) -> Tally {
    let total = seeds(count).into_par_iter().map(compare).reduce(Tally::default, |a, b| Tally {
        eliminated: a.eliminated + b.eliminated,
        wrongly: a.wrongly + b.wrongly,
        spared: a.spared + b.spared,
    });
    assert!(total.eliminated > 0 && total.spared > 0, "the comparison proves little");
    total
}

#[test]
fn over_sound_theories() {
    for form in ["zt-whip", "zt-braid"] {
        for (theory, max_length) in [("singles", 4), ("S", 3)] {
            assert_eq!(
                over_seeds(4, |seed| compare(form, theory, "", max_length, seed)).wrongly,
                0
            );
        }
    }
}

#[test]
fn over_unsound_theories() {
    for form in ["zt-whip", "zt-braid"] {
        for theory in ["guess", "both, spoil", "twins, naked-single", "revive, spoil", "lopsided"] {
            let tally = over_seeds(4, |seed| compare(form, theory, "", 3, seed));
            assert!(tally.wrongly > 0, "{form}({theory})");
        }
    }
}

#[test]
fn over_random_rules() {
    for form in ["zt-whip", "zt-braid"] {
        let tally = over_seeds(20, |seed| {
            compare(form, "random, naked-single", &Writer::new(seed).flat_rule(), 3, seed)
        });
        assert!(tally.wrongly > 0, "{form}");
    }
}

#[test]
fn over_chains() {
    for form in ["zt-whip", "zt-braid"] {
        for theory in ["whip", "inner-braid", "inner-whip"] {
            assert_eq!(over_seeds(4, |seed| compare(form, theory, "", 3, seed)).wrongly, 0);
        }
    }
}
