//! Makes mutants. It picks a rule, and edits the text of a formula that the rule depends on: it
//! drops or negates it, puts another in its place, or swaps one of its variables or words.

use super::super::random_rules::Writer;
use super::super::{Text, load};
use super::boards::KINDS;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeSet;
use std::path::Path;
use sudolog_language::check::Checker;
use sudolog_language::logic::{
    Formula, FormulaKind, Pattern, Program, Rule, RuleId, Selection, Variable,
};
use sudolog_language::syntax::Span;

macro_rules! texts {
    ($($path:literal),* $(,)?) => { &[$(include_str!(concat!("../../../", $path, ".rules"))),*] };
}

const FLAT: &[&str] = texts![
    "rules/singles",
    "rules/interactions",
    "rules/subsets",
    "rules/finned-fish",
    "rules/single-digit",
    "rules/wings",
    "rules/almost-locked-sets",
    "rules/uniqueness",
    "rules/colouring",
    "tests/data/textbook",
];
/// The files with most to go wrong are listed twice.
const CHAINS: &[&str] = texts![
    "rules/whips",
    "rules/whips",
    "rules/grouped-chains",
    "rules/modern-chains",
    "rules/classic-chains",
    "rules/loops",
    "tests/data/shapes",
    "tests/data/shapes",
];
/// It goes above each file, so that its predicates can be damaged too.
const PRELUDE: &str = include_str!("../../../rules/prelude.rules");

/// Any of these may be put for another of its row.
const WORDS: &[&[&str]] = &[
    &["candidate", "open", "value", "given"],
    &["linked", "latin-linked", "nrc-conjugate"],
    &["forall", "exists", "exactly 1", "at-most 1", "at-least 2"],
    &["and", "or"],
    &["or", "->", "<->"],
    &["=", "!="],
    &["in", "not in"],
    &["row", "column", "block"],
    &["rc", "rn", "bn"],
    &["z", "previous.r", "earlier.first.r"],
    &["previous", "previous.previous", "earlier.first"],
    &["1", "2", "3"],
];

pub struct Mutant {
    pub checker: Checker,
    /// The first few members of the rule; there is at least one.
    pub selection: Selection,
    seed: u64,
    original: String,
    text: String,
}

/// A formula in the text, and the variables of the definition that it is part of.
struct Site<'p> {
    formula: &'p Formula,
    variables: &'p [Variable],
}

impl Mutant {
    pub fn new(seed: u64, members: usize, only_chains: bool) -> Mutant {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let source = source(&mut random, only_chains);
        Mutant::of(&source, seed, members, random, |rule| !only_chains || rule.body.calls_chains())
    }

    /// A mutant of one rule of this text.
    pub fn named(source: &str, name: &str, seed: u64, members: usize) -> Mutant {
        let random = ChaCha8Rng::seed_from_u64(seed);
        Mutant::of(source, seed, members, random, |rule| rule.name.text == name)
    }

    fn of(
        source: &str,
        seed: u64,
        members: usize,
        mut random: ChaCha8Rng,
        suits: impl Fn(&Rule) -> bool,
    ) -> Mutant {
        let original = format!("{PRELUDE}{KINDS}{source}");
        let mut base = crate::library_checker();
        load(&mut base, "original.rules", &original);
        let mut rules = base.loaded_rules();
        let mut needs = sudolog_language::logic::NeedsFinder::new(&base.program);
        rules.retain(|&rule| suits(&base.program[rule]) && !needs.of(rule).clues);
        let rule = *rules.choose(&mut random).unwrap();
        let (name, sites) = (&base.program[rule].name, sites(&base.program, rule));
        // Many edits are ill-sorted. The last resort is the rule as it is.
        for edits in
            (0..40).map(|attempt| [1, 1, 2, 1, 3][(seed + attempt) as usize % 5]).chain([0])
        {
            let text = edited(&original, &sites, edits, &mut random);
            let mut checker = crate::library_checker();
            checker.load(Path::new("mutant.rules"), &Text(&text)).unwrap();
            if checker.has_errors() || edits > 0 && text == original {
                continue;
            }
            let entries = checker.entries("the list", &name.text).unwrap();
            let mut selection = checker
                .program
                .select(&entries, 64, base.program[rule].body.assumes_unique)
                .unwrap();
            selection.members.truncate(members);
            return Mutant { checker, selection, seed, original, text };
        }
        unreachable!("the original loads")
    }
}

fn source(random: &mut ChaCha8Rng, only_chains: bool) -> String {
    let mut writer = Writer::new(random.random());
    match random.random_range(if only_chains { 5..20 } else { 0..20 }) {
        0 => writer.flat_rule(),
        1..5 => FLAT.choose(random).unwrap().to_string(),
        5..9 => writer.walk(),
        9 => writer.grouped_walk(),
        10 => writer.general_chain(),
        _ => CHAINS.choose(random).unwrap().to_string(),
    }
}

/// The formulas of the rule's own file on which it depends. One of the prelude's counts for less,
/// since so many rules share them.
fn sites(program: &Program, id: RuleId) -> Vec<Site<'_>> {
    let body = &program[id].body;
    let mut patterns: Vec<(&Pattern, &[Variable])> =
        body.patterns().map(|pattern| (pattern, &body.variables[..])).collect();
    let clauses = body.chain_calls().flat_map(|call| &program[call.chain].clauses);
    patterns.extend(clauses.map(|clause| (&clause.pattern, &clause.variables[..])));
    let mut pending: Vec<Site> = Vec::new();
    for (pattern, variables) in patterns {
        pending.extend(pattern.conjuncts.iter().map(|formula| Site { formula, variables }));
    }
    let (mut sites, mut called) = (Vec::new(), BTreeSet::new());
    while let Some(Site { formula, variables }) = pending.pop() {
        pending.extend(formula.children().into_iter().map(|formula| Site { formula, variables }));
        if let FormulaKind::Call(callee, _) = formula.kind
            && called.insert(callee)
        {
            let callee = &program[callee];
            pending.push(Site { formula: &callee.body, variables: &callee.variables });
        }
        if formula.span.file == program[id].span.file {
            let weight = if formula.span.start < PRELUDE.len() { 1 } else { 4 };
            sites.extend((0..weight).map(|_| Site { formula, variables }));
        }
    }
    sites
}

fn edited(original: &str, sites: &[Site], count: usize, random: &mut ChaCha8Rng) -> String {
    let mut edits: Vec<(Span, String)> = Vec::new();
    for site in sites.sample(random, count).collect::<Vec<_>>() {
        let (span, new) = edit(original, site, sites, random);
        if edits.iter().all(|(other, _)| other.end <= span.start || span.end <= other.start) {
            edits.push((span, new));
        }
    }
    edits.sort();
    let mut text = original.to_owned();
    edits.iter().rev().for_each(|(span, new)| text.replace_range(span.start..span.end, new));
    text
}

/// A part of the text, and what to put in its place.
fn edit(text: &str, site: &Site, sites: &[Site], random: &mut ChaCha8Rng) -> (Span, String) {
    let of = |site: &Site| &text[site.formula.span.start..site.formula.span.end];
    let (span, old) = (site.formula.span, of(site));
    let names: Vec<&str> = site.variables.iter().map(|variable| &*variable.name).collect();
    match random.random_range(0..10) {
        0 => (span, "true".to_owned()),
        1 => (span, "false".to_owned()),
        2 => (span, format!("(not ({old}))")),
        3 => {
            let is_near = |other: &&Site| std::ptr::eq(other.variables, site.variables);
            let near: Vec<&Site> = sites.iter().filter(is_near).collect();
            (span, format!("({})", of(near.choose(random).unwrap())))
        }
        4..7 => swap(span, old, &[&names], random),
        _ => swap(span, old, WORDS, random),
    }
}

/// Puts another word of its row in the place of one word.
fn swap(span: Span, text: &str, rows: &[&[&str]], random: &mut ChaCha8Rng) -> (Span, String) {
    let mut options = Vec::new();
    for word in text.split(|c: char| c.is_whitespace() || "(){}[],.".contains(c)) {
        let start = word.as_ptr() as usize - text.as_ptr() as usize;
        let others = rows.iter().filter(|row| row.contains(&word)).flat_map(|row| row.iter());
        let others = others.filter(|other| **other != word);
        options
            .extend(others.map(|other| (span.part(start..start + word.len()), other.to_string())));
    }
    options.choose(random).cloned().unwrap_or((span, "true".to_owned()))
}

/// Its seed, and the lines that differ from the original's. A random rule is shown whole.
impl std::fmt::Display for Mutant {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        writeln!(f, "the mutant of seed {}", self.seed)?;
        let is_new = |line: &&str| !self.original.contains(line) || line.contains("chain c(");
        self.text.lines().filter(is_new).try_for_each(|line| writeln!(f, "+ {line}"))
    }
}
