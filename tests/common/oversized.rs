//! Input that would take for ever, or all the memory, without the limits.

pub struct Case {
    pub name: &'static str,
    /// `{}` stands for a file that holds the text.
    pub arguments: &'static [&'static str],
    pub text: String,
    pub status: i32,
    /// What the answer or the refusal says.
    pub words: &'static str,
}

/// A map of side × side squares.
pub fn chessboard(side: usize) -> String {
    let region = |at: usize| {
        let before = [(at >= side).then(|| at - side), (!at.is_multiple_of(side)).then(|| at - 1)];
        let names: Vec<String> = before.iter().flatten().map(|other| format!("v{other}")).collect();
        format!("v{at}: {}\n", names.join(", "))
    };
    (0..side * side).map(region).collect()
}

fn derived(indices: impl Iterator<Item = usize>) -> String {
    let rule = |index: usize| format!("rule r{index} = r{} with Row <-> Column\n", index - 1);
    indices.map(rule).chain(["/// A single.\nrule r0 = naked-single\n".to_owned()]).collect()
}

pub fn cases(line_length: usize) -> Vec<Case> {
    let case = |name, arguments, text, status, words| Case { name, arguments, text, status, words };
    let rule = |condition: &str| {
        format!(
            "predicate p0(x: Label) {{ open(x) }}\n@level(1) rule r(x: Label) {{ p0(x) and \
             {condition} => value(x) }}\n"
        )
    };
    let layers = |count, body: &str| -> String {
        let layer = |index: usize| {
            format!(
                "predicate p{index}(x: Label) {{ {} }}\n",
                body.replace('?', &format!("p{}(x)", index - 1))
            )
        };
        (1..=count).map(layer).chain([rule(&format!("p{count}(x)"))]).collect()
    };
    let endless = "chain again(z: Label) {
        step (x: Label) { candidate(x) and linked(x, z) }
        end (x: Label) { exists s, t in earlier { linked(s.x, t.x) and value(t.x) and linked(x, s.x) } }
    }
    rule r[k in 1..](z: Label) { open(z) and again[k](z) => not candidate(z) }";
    let forty = "@level(1) rule r(s: 40 of Label, z: Label) {
        exactly 17 x in s { exists y in s { linked(x, y) and value(x) and value(y) and y != z } }
        => not candidate(z)
    }";
    let (check, solve) = (
        &["check", "{}"][..],
        &["solve", "--rules", "{}", "--theory", "singles,r", "examples/hard.txt"][..],
    );
    let kind = |index: usize| {
        format!(
            "kind k{index} extends k{} {{ relation r{index}(a, b) = a.row = b.row }}\n",
            index - 1
        )
    };
    let kinds = "kind k0 extends latin {}\n".to_owned() + &(1..2_000).map(kind).collect::<String>();
    let on_map: [&[&str]; 2] = [
        &["solve", "--kind", "map", "--theory", "singles", "{}"],
        &["search", "--kind", "map", "{}"],
    ];
    let map = chessboard(130);
    let wide = "inductive predicate wide(a, b, c, d: Label) { a = b or wide(b, c, d, a) }\n";
    let cube = "count({a, b, c: Label | linked(a, b) and linked(b, c)})";
    vec![
        case(
            "any set of cells",
            solve,
            rule("exists cells: set of Cell { x.cell in cells }"),
            2,
            "too many to list",
        ),
        case(
            "facts about four labels",
            solve,
            wide.to_owned() + &rule("wide(x, x, x, x)"),
            2,
            "too many possible facts",
        ),
        case(
            "a product of large counts",
            solve,
            rule(&format!("{cube} * {cube} * {cube} > 0")),
            2,
            "[overflow]",
        ),
        case(
            "200,000 brackets",
            check,
            rule(&format!("{}open(x){}", "(".repeat(200_000), ")".repeat(200_000))),
            1,
            "too-large",
        ),
        case(
            "200,000 `not`s",
            check,
            rule(&format!("{}open(x)", "not ".repeat(200_000))),
            1,
            "too-large",
        ),
        case("40 predicates that double", check, layers(40, "? <-> ?"), 1, "too-large"),
        case("3,000 predicates in a row", check, layers(3_000, "?"), 1, "too-large"),
        case(
            "two billion indices",
            check,
            rule("forall [j in 1..2000000000] { at-least j y: Label { linked(x, y) } }"),
            1,
            "too-large",
        ),
        case(
            "64³ instances",
            check,
            "rule r[i in 1.., j in 1.., k in 1..](x: Label) { open(x) => value(x) }".to_owned(),
            1,
            "too-large",
        ),
        case("an import cycle", check, "use \"input\"".to_owned(), 1, "import-cycle"),
        case("`40 of Label`", solve, forty.to_owned(), 3, "limit"),
        case("a chain that repeats a step", solve, endless.to_owned(), 3, "limit"),
        case("a huge line, to rate", &["rate", "{}"], "1".repeat(line_length), 1, "far too long"),
        case(
            "a huge line, to solve",
            &["solve", "{}"],
            "1".repeat(line_length),
            2,
            "larger than 16 MiB",
        ),
        case(
            "four billion regions",
            &["colour", "{}"],
            "p edge 4000000000 1\ne 1 2".to_owned(),
            2,
            "at most 131072 regions",
        ),
        case("20,000 rules, each derived from the last", check, derived(1..20_000), 0, "0 errors"),
        case("the same, last first", check, derived((1..20_000).rev()), 0, "0 errors"),
        case("2,000 kinds, each extending the last", check, kinds, 1, "too-large"),
        case("a map of 130×130 regions, to solve", on_map[0], map.clone(), 1, "several solutions"),
        case("the same, to search", on_map[1], map, 0, "1 found"),
        case("the empty grid", &["solve", "{}"], ".".repeat(81), 1, "several solutions"),
        case("the empty 25×25 grid", &["solve", "{}"], ".".repeat(625), 1, "stuck"),
    ]
}
