//! The words that the language has built in, with what each means. Sorts, functions and relations
//! come from the signature.

use super::Class;
use crate::board::{Function, Signature, Values, Word};

type Words = &'static [(&'static str, &'static str)];

const KEYWORDS: Words = &[
    ("always", "A demand on every clause of a chain, or on those of one name."),
    ("and", "Both hold."),
    ("as", "Names the steps of a chain, so that the rule can read them."),
    ("at-least", "`at-least k x: Sort { … }`: it holds for k values or more."),
    ("at-most", "`at-most k x: Sort { … }`: it holds for no more than k values."),
    ("blocks", "`without blocks` takes the mirror image in a Latin square."),
    ("by", "The arguments by which an implication chain or net concludes."),
    ("chain", "Defines a type of chain, by its steps and its ends."),
    ("clue", "Declares a type of clue: its data, what it means, and how it is drawn."),
    ("costs", "What a step adds to the length of its chain; 1 unless said."),
    ("draw", "`draw line(cells) in green with \"{gap}\"`: a part of a clue's picture."),
    ("earlier", "The steps of the chain before this one."),
    ("either", "`{either cells}` in a sentence lists them with \"or\"."),
    ("end", "A clause with which a chain can end."),
    ("every", "On a scale: the line takes every step that does not raise the rating."),
    ("exactly", "`exactly k x: Sort { … }`: it holds for just k values."),
    ("example", "A puzzle of this kind, on whose board rules are checked and proved."),
    ("exists", "`exists x: Sort { … }`: it holds for some value."),
    ("expect", "What rules must conclude in the state of a test."),
    ("extends", "Inherits the members of another chain or kind."),
    ("false", "Never holds."),
    ("first", "Holds in the first step of a chain."),
    ("for", "`says \"…\" for a in cells`: the sentence is said of each."),
    ("forall", "`forall x: Sort { … }`: it holds for every value."),
    ("in", "Membership of a slot, a unit, a group, a set or a list."),
    ("from", "`from 3 candidates`: an argument starts only in a cell that has so many."),
    ("implication-chain", "A rule that follows suppositions through slots with two candidates."),
    ("implication-net", "A rule that follows suppositions, and remembers what they rule out."),
    ("inductive", "An `inductive predicate` may call itself: it is the least relation that fits."),
    (
        "invariant",
        "What follows from an inductive predicate or a step. `prove` checks and uses it.",
    ),
    ("is", "`v is rc`, `u is Row`, `g is single`, or the clause that made a step."),
    ("kind", "Declares a kind of puzzle, or says which one a test is about."),
    ("lemma", "Says that one of some labels is true. Its name is a sort."),
    ("let", "Names a term, a set or an integer."),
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
    ("role", "`role fin = …`: names a part of the pattern, which pictures then tell apart."),
    ("rule", "A resolution rule: `condition => action`."),
    ("says", "`says \"{a} has only {x, y}\"`: the sentence that explains a step."),
    ("set", "`cells: set of u` is a set of any size."),
    ("scale", "A theory with a fixed order of trial, and a value for each step."),
    ("shows", "How a step prints."),
    ("slot", "Labels of which exactly one is true in this kind of puzzle."),
    ("some", "`=> some x: Label where …`: a lemma's claim that one of these labels is true."),
    ("sort", "The sorts that this kind of puzzle has."),
    ("start", "The fields that a chain has before its first step."),
    ("state", "The grid of a test."),
    ("step", "A clause with which a chain can go on."),
    ("strong", "The slots in which the last candidate that is left becomes true."),
    ("sum", "`sum a in cells { … }` adds up an integer; in a clue, `sum(cells)` their numbers."),
    ("target", "What the pattern acts on; every value that fits is acted on."),
    ("test", "A state, and what rules must conclude in it."),
    ("theory", "A list of rules and theories."),
    ("true", "Always holds. In an invariant, `true(x)` says that the solution has the label."),
    ("use", "Loads another rule file."),
    (
        "using",
        "The rules that a net tries when its links give no more, or a kind's default theory.",
    ),
    ("weak", "The slots in which a true candidate makes the others false."),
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

/// The calls that have no row in the signature.
const CALLS: Words = &[
    ("block", "`block(Row, Column)`: the block of that cell."),
    (
        "candidate",
        "`candidate(Label)`, `(Number, Cell)` or `(Number, Row, Column)`: it is not ruled out.",
    ),
    ("count", "`count(S)`: how many members a set has."),
    ("distinct", "`distinct(a, b, …)`: no two are equal."),
    ("fits", "`fits(Label, Clue)`: the candidates let the clue be met with the label true."),
    (
        "given",
        "`given(Label)`, `(Number, Cell)` or `(Number, Row, Column)`: it is a clue of the puzzle.",
    ),
    ("greatest", "`greatest(Cell)`: its largest candidate, in a rule about clues."),
    ("least", "`least(Cell)`: its smallest candidate, in a rule about clues."),
    ("position", "`position(a, k.line)`: where a cell stands on the line of a clue, from 1."),
    (
        "value",
        "`value(Label)`, `(Number, Cell)` or `(Number, Row, Column)`: it is known to be true.",
    ),
];

const SORTS: Words = &[("Lemma", "An instance of any lemma that the theory lists.")];

const FIELDS_OF_STEPS: Words = &[
    ("first", "The first step of a chain."),
    ("last", "The last step of a chain."),
    ("previous", "The step before."),
];

const ATTRIBUTES: Words = &[
    ("assumes", "`@assumes(unique-solution)`: the rule holds only for puzzles with one solution."),
    ("confluent", "The order in which the theory's rules apply makes no difference."),
    ("keeps", "`@keeps(one-solution)`: the rule may discard solutions, but never all."),
    ("level", "`@level(k)`: how hard the rule is. Lower levels apply first."),
    ("shows", "`@shows(…)`: how the rule's steps print."),
];

pub struct BuiltIn<'s> {
    pub word: &'s str,
    pub class: Class,
    pub meaning: &'s str,
}

/// Those that can follow a text: class by class, and then in alphabetical order.
pub fn after<'s>(signature: &'s Signature, before: &str) -> Vec<BuiltIn<'s>> {
    let mut all: Vec<BuiltIn> = unordered(signature, before).collect();
    all.sort_by_key(|built_in| (built_in.class as u8, built_in.word));
    all
}

/// What a word is after a text, if it is built in.
pub fn find<'s>(signature: &'s Signature, before: &str, word: &str) -> Option<BuiltIn<'s>> {
    unordered(signature, before).find(|built_in| built_in.word == word)
}

fn unordered<'s>(
    signature: &'s Signature,
    before: &str,
) -> Box<dyn Iterator<Item = BuiltIn<'s>> + 's> {
    let listed = |class, words: Words| {
        words.iter().map(move |&(word, meaning)| BuiltIn { word, class, meaning })
    };
    let of_row = |class, word: &'s Word| BuiltIn { word: &word.name, class, meaning: &word.doc };
    if before.ends_with('@') {
        return Box::new(listed(Class::Attribute, ATTRIBUTES));
    }
    if before.ends_with('.') && !before.ends_with("..") {
        let is_common =
            move |function: &Function| matches!(signature[*function].value, Values::By(_));
        let fields = signature
            .fields()
            .filter(move |(own, _)| is_common(own))
            .map(move |(_, word)| of_row(Class::Field, word));
        return Box::new(fields.chain(listed(Class::Field, FIELDS_OF_STEPS)));
    }
    let sorts =
        signature.common_sorts().map(move |sort| of_row(Class::Sort, &signature[sort].word));
    let functions = signature.called_functions().map(|(_, word)| word);
    let predicates = signature.predicates().map(|(_, word)| word);
    let calls = functions.chain(predicates).map(move |word| of_row(Class::Predicate, word));
    let keywords = listed(Class::Keyword, KEYWORDS).chain(listed(Class::Sort, SORTS));
    Box::new(keywords.chain(sorts).chain(calls).chain(listed(Class::Predicate, CALLS)))
}
