//! What the SVG holds. `web/tests/` drives the pages in a browser.

use crate::common::{Folder, read, sudolog};

fn svg(arguments: &[&str]) -> String {
    let run = sudolog(&[arguments, &["--format", "svg"]].concat());
    assert!(run.out.starts_with("<svg"), "{}", run.err);
    run.out
}

/// How many there are on the board, since the legend has one more.
fn count(svg: &str, class: &str) -> usize {
    svg.matches(&format!("class=\"{class}\"")).count().saturating_sub(1)
}

#[test]
fn a_whip_shows_each_role_in_each_space() {
    for space in ["rc", "rn", "cn", "bn"] {
        let svg =
            svg(&["solve", "--theory", "W", "examples/hard.txt", "--step", "35", "--space", space]);
        let classes = [
            "sign left",
            "sign right",
            "sign eliminated",
            "sign z-extra",
            "sign t-extra",
            "arrow strong",
            "arrow weak",
        ];
        assert_eq!(classes.map(|class| count(&svg, class)), [7, 6, 1, 2, 3, 6, 7], "{space}");
    }
    assert_eq!(
        sudolog(&["solve", "examples/easy.txt", "--format", "svg", "--step", "999"]).status,
        2
    );
}

#[test]
fn a_users_rule_draws_itself() {
    let fish =
        svg(&["match", "--rules", "examples/x-wing.rules", "my-x-wing", "examples/state.txt"]);
    assert!(count(&fish, "sign pattern") == 4 && fish.contains("If two rows have a number"));
    let folder = Folder::create();
    let unprinted = folder.file(
        "a.rules",
        read("examples/short-memory.rules").replace("shows v{l r}", "").replace("shows v{l .}", ""),
    );
    let chain = svg(&["match", "--rules", &unprinted, "short-memory[2]", "examples/state.txt"]);
    assert!(count(&chain, "sign left") == 2 && chain.contains("If r3c9=4, then"));
}

#[test]
fn counter_examples_maps_and_other_sizes_draw() {
    let refuted = svg(&["prove", "examples/unsound.rules"]);
    assert_eq!((count(&refuted, "sign wrong"), count(&refuted, "solution")), (1, 81));
    let map = svg(&["solve", "--kind", "map", "--colours", "2", "a = 1: b\nb: c"]);
    assert!(count(&map, "sign placed") == 1 && map.contains(">c</text>"));
    assert!(svg(&["solve", "examples/six.txt"]).contains(">r6</text>"));
}

#[test]
fn markup_stays_text() {
    let folder = Folder::create();
    let rules = read("examples/x-wing.rules")
        .replace("/// If two", "/// <b>&</script> two")
        .replace("@shows(", "@shows(\"<i>\" ");
    let arguments =
        ["match", "--rules", &folder.file("a.rules", rules), "my-x-wing", "examples/state.txt"];
    for text in [svg(&arguments), sudolog(&[&arguments[..], &["--format", "html"]].concat()).out] {
        assert!(
            text.contains("/script")
                && !text.contains("<b>")
                && !text.contains("<i>")
                && !text.contains("&</")
        );
    }
}

#[test]
fn the_grounds_of_a_step_are_drawn() {
    let of = |list, state| svg(&["match", "--rules", "examples/inventions.rules", list, state]);
    let chains = of("every-way[1]", "examples/state.txt");
    assert_eq!(["arrow strong", "arrow weak"].map(|class| count(&chains, class)), [2, 2]);
    let net = of("dead-end", "examples/state.txt");
    assert_eq!(["sign left", "sign right"].map(|class| count(&net, class)), [9, 6]);
    assert_eq!(count(&of("sees-every-guardian", "examples/guardians.txt"), "sign pattern"), 3);
}
