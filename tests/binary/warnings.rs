//! What `check` warns of in text that is well formed but cannot do what it says.

use crate::common::{Folder, read, sudolog};

/// Each as its code and its message.
fn warnings(text: &str) -> Vec<String> {
    let folder = Folder::create();
    let run = sudolog(&["check", "--format", "json", &folder.file("a.rules", text)]);
    assert_eq!(run.status, 0, "{}", run.out);
    let (json, manual) = (run.json(), read("docs/errors.md"));
    let warning = |one: &serde_json::Value| {
        let [code, message] = ["code", "message"].map(|field| one[field].as_str().unwrap());
        assert!(manual.contains(&format!("`{code}`")), "{code} is not documented");
        format!("{code}: {message}")
    };
    json["diagnostics"].as_array().unwrap().iter().map(warning).collect()
}

#[test]
fn units_or_slots_of_different_families_are_never_equal() {
    let text = read("tests/data/faults/row-is-column.rules");
    assert_eq!(warnings(&text), ["never-holds: a row is never a column"]);
    for (atom, message) in [
        ("r != block(r, c)", "a row is never a block"),
        ("c in {r}", "a column is never a row"),
        ("distinct(r, c)", "a row is never a column"),
        ("rn(r, n) = cn(c, n)", "an rn slot is never a cn slot"),
        ("rn(r, n) is rc", "an rn slot is never an rc slot"),
    ] {
        assert_eq!(warnings(&text.replace("r = c", atom)), [format!("never-holds: {message}")]);
    }
    assert_eq!(warnings(&text.replace("r = c", "exists u: Unit { u in {r, c} }")), [""; 0]);
}

#[test]
fn a_line_of_a_kind_must_do_something_possible() {
    let no_solution =
        "no-solution: with this line, no way to fill the board keeps all the kind's axioms";
    assert_eq!(
        warnings(&read("tests/data/faults/impossible-kinds.rules")),
        [
            "idle-axiom: cell 82 does not exist: the board has cells 1 to 81",
            "idle-axiom: cell 83 does not exist: the board has cells 1 to 81",
            no_solution
        ]
    );
    for (line, warning) in [
        (
            "link x, y where x.row = y.row + 9",
            "idle-axiom: this adds no link that the board does not have already",
        ),
        (
            "link x, y where x.row = y.row and x.number = y.number",
            "idle-axiom: this adds no link that the board does not have already",
        ),
        (
            "slot again(row, number)",
            "idle-axiom: this adds no slot that the board does not have already",
        ),
        ("slot short(number) where row + column = side", no_solution),
        (
            "slot none(number) where row > side",
            "idle-axiom: this adds no slot that the board does not have already",
        ),
        (
            "link x, y where x.number = y.number and x.cell = 1 and (y.cell = 41 or y.cell = 0)",
            "idle-axiom: cell 0 does not exist: the board has cells 1 to 81",
        ),
        ("slot long(number) where cell <= 10", no_solution),
        ("link x, y where x.cell = 1 and y.cell = 2", no_solution),
    ] {
        assert_eq!(warnings(&format!("kind k extends sudoku {{ {line} }}")), [warning]);
    }
    assert_eq!(warnings(&read("examples/windoku.rules")), [""; 0]);
}

#[test]
fn an_index_must_be_within_reach() {
    let text = read("tests/data/faults/level-80.rules");
    assert_eq!(warnings(&text), ["out-of-reach: `r[2]` is out of reach: its level is 80"]);
    assert_eq!(warnings(&text.replace("1..2", "1..")), [""; 0]);
    assert_eq!(warnings(&text.replace("1..2", "2..")).len(), 1);
}
