//! Says the library's rules in other words, as different authors might.
//!
//! A rule is `read` from its core form into a `tree`, rewritten by a few laws that keep its
//! meaning, and printed. The wording has the level of the original, and the same conclusions on
//! every propagated state. It may print its steps in another way.

mod chains;
mod formulas;
mod print;
mod read;
mod survivors;
mod tree;
mod variables;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::HashSet;
use sudolog_language::check::Checker;
use sudolog_language::logic::{Listed, RuleId};
use tree::{Kind, Tree};

const SUBJECTS: &str = "
    naked-single hidden-single-in-a-row hidden-single-in-a-block pointing-in-a-row claiming-in-a-row
    naked-subset-in-a-row[2] naked-subset-in-a-row[3] naked-subset-in-a-block[4]
    hidden-subset-in-a-row[2] hidden-subset-in-a-block[2] hidden-subset-in-a-block[3]
    fish-in-rows[2] fish-in-rows[3] finned-fish-in-rows[2] finned-fish-in-rows[3]
    skyscraper-in-rows two-string-kite empty-rectangle-with-a-column xy-wing xyz-wing w-wing
    unique-rectangle-1 unique-rectangle-2-in-rows unique-rectangle-3-in-rows[1]
    unique-rectangle-4-in-rows bug-plus-one als-xz[1,2] als-xz[2,3] sue-de-coq-in-a-row[2,1,1]
    msls[4,4] x-chain[..4] remote-pairs[..6] xy-chain[..5] hxy-chain-rn[..5] xyt-chain[..5]
    xyz-chain[..4] xyzt-chain[..4] nrc-chain[..4] nrct-chain[..4] nrcz-chain[..4] nrczt-chain[..4]
    lr-lasso[..4] rl-lasso[..4] bivalue-chain[..4] z-chain[..4] t-whip[..4] whip-rn[..4] whip[..4]
    braid[..4] g-whip[..3] g-braid[..3] continuous-nice-loop[..4] discontinuous-nice-loop[..4]
    forcing-whip[..1,..2] colour-trap colour-wrap cell-forcing-chains forcing-net";

/// Rewrites one node, if it applies there.
type Law = fn(&Tree, &mut Author) -> Option<Tree>;

/// They are applied in this order, since the later ones hide what the earlier ones look for.
const LAWS: &[(&str, Law)] = &[
    ("survivors-counted", survivors::counted),
    ("survivors-in-pairs", survivors::in_pairs),
    ("survivors-both-ways", survivors::both_ways),
    ("first-for-start", chains::first_for_start),
    ("spare-parameter", chains::spare_parameter),
    ("spare-field", chains::spare_field),
    ("slot-under-exists", chains::slot_under_exists),
    ("variables-for-set", variables::variables_for_set),
    ("label-for-two-variables", variables::label_for_two_variables),
    ("label-for-one-variable", variables::label_for_one_variable),
    ("coordinates", variables::coordinates),
    ("bound-as-condition", variables::bound_as_condition),
    ("variable-order", variables::order),
    ("field-order", chains::field_order),
    ("list-written-out", formulas::list_written_out),
    ("two-implications", formulas::two_implications),
    ("counting-quantifier", formulas::counting_quantifier),
    ("size-of-set", formulas::size_of_set),
    ("dual-quantifier", formulas::dual_quantifier),
    ("implication", formulas::implication),
    ("contraposition", formulas::contraposition),
    ("de-morgan", formulas::de_morgan),
    ("flip", formulas::flip),
    ("conjunct-order", formulas::order),
];

pub struct Subject {
    /// An entry of a theory, such as `whip[..4]`.
    pub original: String,
    /// The entry that means the same once a wording is loaded.
    pub reworded: String,
    rule: RuleId,
    /// Empty for a chain rule, whose indices stay open.
    indices: Vec<i64>,
}

pub fn subjects(checker: &mut Checker) -> Vec<Subject> {
    let subject = |original: &str| {
        let entry = checker.entries("the subject", original).unwrap().remove(0);
        let Listed::Rule(rule) = entry.listed else { panic!("`{original}` is a theory") };
        let (bounds, indices) = match original.find("[..") {
            Some(bracket) => (&original[bracket..], Vec::new()),
            None => ("", entry.intervals.iter().map(|interval| interval.low).collect()),
        };
        let reworded = format!("reworded{bounds}");
        Subject { original: original.to_owned(), reworded, rule, indices }
    };
    SUBJECTS.split_whitespace().map(subject).collect()
}

/// A rule file that defines the rule `reworded`. Its first line names the laws that were used.
pub fn reword(checker: &Checker, subject: &Subject, seed: u64) -> String {
    let mut author = Author { random: ChaCha8Rng::seed_from_u64(seed), names: HashSet::new() };
    let (mut file, has_inlined) = read::file(&checker.program, subject, &mut author);
    let mut laws = if has_inlined { vec!["inlining"] } else { Vec::new() };

    let mut chosen: Vec<usize> = (0..LAWS.len()).collect();
    chosen.retain(|&law| file.any(&mut |node| LAWS[law].1(node, &mut author.clone()).is_some()));
    chosen.shuffle(&mut author.random);
    chosen.truncate(author.random.random_range(1..=5));
    chosen.sort_unstable();
    for (name, law) in chosen.into_iter().map(|law| LAWS[law]) {
        let mut attempts = (0..8).map(|_| apply(law, &file, &mut author));
        if let Some(changed) = attempts.find(|attempt| *attempt != file) {
            file = changed;
            laws.push(name);
        }
    }
    format!("// {}, by: {}\n\n{file}", subject.original, laws.join(", "))
}

/// Applies a law at about half of the places where it can.
fn apply(law: Law, tree: &Tree, author: &mut Author) -> Tree {
    if matches!(tree.kind, Kind::Action | Kind::Witness) {
        return tree.clone();
    }
    let tree = tree.map(|part| apply(law, part, author));
    if author.toss() { law(&tree, author).unwrap_or(tree) } else { tree }
}

/// Makes the choices, and names the variables.
#[derive(Clone)]
struct Author {
    random: ChaCha8Rng,
    names: HashSet<String>,
}

impl Author {
    fn toss(&mut self) -> bool {
        self.random.random_bool(0.5)
    }

    fn pick<T>(&mut self, options: impl IntoIterator<Item = T>) -> Option<T> {
        let mut options: Vec<T> = options.into_iter().collect();
        options.shuffle(&mut self.random);
        options.pop()
    }

    /// No name is given twice in a file, so that substitution captures nothing.
    fn fresh(&mut self, stem: &str) -> Tree {
        let (mut name, mut number) = (stem.to_owned(), 1);
        while !self.names.insert(name.clone()) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        tree::name(&name)
    }
}
