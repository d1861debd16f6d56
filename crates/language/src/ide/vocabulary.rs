//! The words that the language has built in, with what each means.

use super::Class;

type Words = &'static [(&'static str, &'static str)];

const KEYWORDS: Words = &[
    ("always", "A demand on every clause of a chain, or on those of one name."),
    ("and", "Both hold."),
    ("as", "Names the steps of a chain, so that the rule can read them."),
    ("at-least", "`at-least k x: Sort { … }`: it holds for k values or more."),
    ("at-most", "`at-most k x: Sort { … }`: it holds for no more than k values."),
    ("blocks", "`without blocks` takes the mirror image in a Latin square."),
    ("chain", "Defines a type of chain, by its steps and its ends."),
    ("costs", "What a step adds to the length of its chain; 1 unless said."),
    ("earlier", "The steps of the chain before this one."),
    ("end", "A clause with which a chain can end."),
    ("exactly", "`exactly k x: Sort { … }`: it holds for just k values."),
    ("example", "A puzzle of this kind, on whose board rules are checked and proved."),
    ("exists", "`exists x: Sort { … }`: it holds for some value."),
    ("expect", "What rules must conclude in the state of a test."),
    ("extends", "Inherits the members of another chain or kind."),
    ("false", "Never holds."),
    ("first", "Holds in the first step of a chain."),
    ("forall", "`forall x: Sort { … }`: it holds for every value."),
    ("in", "Membership of a slot, a unit, a group, a set or a list."),
    ("is", "`v is rc`, `u is Row`, `g is single`, or the clause that made a step."),
    ("kind", "Declares a kind of puzzle, or says which one a test is about."),
    ("let", "Names a term."),
    ("link", "Pairs of labels that cannot both be true in this kind of puzzle."),
    ("never", "These conclusions must not be reached."),
    ("not", "It does not hold."),
    ("nothing", "The rules must not fire."),
    ("of", "`k of Cell` is a set of k cells, and `set of Cell` one of any size."),
    ("or", "One or both hold."),
    ("partial", "A chain that has not ended."),
    ("predicate", "Names a part of a condition."),
    ("previous", "The step before this one, or the start."),
    ("read", "It comes from the puzzle's file."),
    ("relation", "A relation between cells in this kind of puzzle."),
    ("rule", "A resolution rule: `condition => action`."),
    ("set", "`set of Cell` is a parameter that takes a set of any size."),
    ("shows", "How a step prints."),
    ("slot", "Labels of which exactly one is true in this kind of puzzle."),
    ("sort", "The sorts that this kind of puzzle has."),
    ("start", "The fields that a chain has before its first step."),
    ("state", "The grid of a test."),
    ("step", "A clause with which a chain can go on."),
    ("target", "What the pattern acts on; every value that fits is acted on."),
    ("test", "A state, and what rules must conclude in it."),
    ("theory", "A list of rules and theories."),
    ("true", "Always holds."),
    ("use", "Loads another rule file."),
    ("where", "The condition on a target."),
    ("with", "A mirror image, in which two sorts change places."),
    ("without", "`without blocks` takes the mirror image in a Latin square."),
    (
        "witness",
        "The labels to exchange for another solution; `prove` needs it for a uniqueness rule.",
    ),
    ("zt-braid", "The braids whose steps are instances of these rules."),
    ("zt-whip", "The whips whose steps are instances of these rules."),
];

const SORTS: Words = &[
    ("Block", "A block of the grid."),
    ("Cell", "A cell, with `.row`, `.column` and `.block`."),
    ("Column", "A column of the grid."),
    ("Group", "One label, or one number in the cells where a block meets a line."),
    ("Label", "A number in a cell, with `.number`, `.cell`, `.row`, `.column` and `.block`."),
    ("Number", "A number that a cell can take."),
    ("Row", "A row of the grid."),
    ("Slot", "Labels of which exactly one is true: a cell, or a number in a unit."),
    ("Unit", "A row, a column or a block."),
];

const FUNCTIONS: Words = &[
    ("block", "`block(Row, Column)`: the block of that cell."),
    ("bn", "`bn(Block, Number)`: the slot of a number in a block."),
    (
        "candidate",
        "`candidate(Label)`, `(Number, Cell)` or `(Number, Row, Column)`: it is not ruled out.",
    ),
    ("cell", "`cell(Row, Column)`: where they cross."),
    ("cn", "`cn(Column, Number)`: the slot of a number in a column."),
    ("distinct", "`distinct(a, b, …)`: no two are equal."),
    (
        "given",
        "`given(Label)`, `(Number, Cell)` or `(Number, Row, Column)`: it is a clue of the puzzle.",
    ),
    ("group", "`group(Label)`: the group of that one label."),
    ("label", "`label(Number, Cell)` or `(Number, Row, Column)`: the number in that cell."),
    ("linked", "`linked(Label, Label)`: they differ, and cannot both be true."),
    ("rc", "`rc(Cell)`: the slot of a cell."),
    ("rn", "`rn(Row, Number)`: the slot of a number in a row."),
    (
        "value",
        "`value(Label)`, `(Number, Cell)` or `(Number, Row, Column)`: it is known to be true.",
    ),
];

const FIELDS: Words = &[
    ("block", "The block of a cell or a label."),
    ("cell", "The cell of a label."),
    ("column", "The column of a cell or a label."),
    ("first", "The first step of a chain."),
    ("last", "The last step of a chain."),
    ("number", "The number of a label."),
    ("previous", "The step before."),
    ("row", "The row of a cell or a label."),
];

const ATTRIBUTES: Words = &[
    ("assumes", "`@assumes(unique-solution)`: the rule holds only for puzzles with one solution."),
    ("confluent", "The order in which the theory's rules apply makes no difference."),
    ("keeps", "`@keeps(one-solution)`: the rule may discard solutions, but never all."),
    ("level", "`@level(k)`: how hard the rule is. Lower levels apply first."),
    ("shows", "`@shows(…)`: how the rule's steps print."),
];

/// Those that can follow a text, each with its class and its meaning.
pub fn after(before: &str) -> impl Iterator<Item = (&'static str, Class, &'static str)> {
    let lists: &[(Words, Class)] = match before.chars().next_back() {
        Some('@') => &[(ATTRIBUTES, Class::Attribute)],
        Some('.') if !before.ends_with("..") => &[(FIELDS, Class::Field)],
        _ => &[(KEYWORDS, Class::Keyword), (SORTS, Class::Sort), (FUNCTIONS, Class::Predicate)],
    };
    lists.iter().flat_map(|&(words, class)| {
        words.iter().map(move |&(word, meaning)| (word, class, meaning))
    })
}
