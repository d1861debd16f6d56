//! Lifts an argument to variables for its slots and labels, which serves on any board.
//!
//! A candidate with a single link needs no name: the rule says that any other candidate of the slot
//! is linked to that one partner. So it holds for any number of them.

use super::{Item, LEMMA, Wording, action, among, body, lemma, listed};
use crate::argument::{Argument, Clause, hash, nodes};
use crate::{Core, Stuck};
use std::collections::BTreeSet;

const LETTERS: &str = "a b c d e f g h i j k l m n p q r s t u w";
/// This wording is the last resort.
const CLUTTER: usize = 20;

const HAS_ONLY: &str = "
/// The slot has just these candidates.
predicate has-only(v: Slot, labels: set of Label) {
    forall x in labels { x in v and candidate(x) } and forall x in v { candidate(x) -> x in labels }
}
";
const HAS_BESIDE: &str = "
/// The slot has these candidates, and each other one is linked to one of the rivals.
predicate has-beside(v: Slot, labels, rivals: set of Label) {
    forall x in labels { x in v and candidate(x) }
    and forall x in v { candidate(x) -> x in labels or exists y in rivals { linked(x, y) } }
}
";

/// By node: its name, or `None` if it needs none.
fn names(argument: &Argument) -> Option<Vec<Option<&'static str>>> {
    let count = argument.labels.len();
    let is_target = |node: usize| node == 0 || argument.asserts && argument.links[node] & 1 == 1;
    let (mut is_named, mut is_partner) = (vec![true; count], vec![false; count]);
    let (slots, guardians): (Vec<&Clause>, _) =
        argument.clauses.iter().partition(|own| own.slot.is_some());
    for clause in guardians.into_iter().chain(slots) {
        // One named candidate leads the search into a slot, and one out of it.
        let goes_on = |node: usize| {
            let later = argument.clauses.iter().skip_while(|own| !own.nodes.contains(&node));
            clause.nodes.len() == 2
                || later
                    .flat_map(|own| &own.nodes)
                    .any(|other| argument.links[node] >> other & 1 == 1)
        };
        let kept = clause
            .slot
            .map_or(0, |_| 1 + usize::from(clause.nodes.get(1).is_some_and(|&own| goes_on(own))));
        for &node in &clause.nodes[kept..] {
            if let [partner] = Vec::from_iter(nodes(argument.links[node]))[..]
                && is_named[partner]
                && !is_partner[node]
                && !is_target(node)
            {
                (is_named[node], is_partner[partner]) = (false, true);
            }
        }
    }
    let (mut names, mut letters) = (vec![None; count], LETTERS.split(' '));
    for &node in
        argument.clauses.iter().flat_map(|own| &own.nodes).chain([&0]).filter(|&&own| is_named[own])
    {
        names[node] = Some(if is_target(node) { "z" } else { letters.next()? });
    }
    Some(names)
}

struct Writer<'a> {
    argument: &'a Argument,
    names: Vec<Option<&'static str>>,
    /// The links that are still to be stated.
    links: BTreeSet<(usize, usize)>,
    slots: Vec<String>,
    /// Each as `v{a b}`.
    pieces: Vec<String>,
    conjuncts: Vec<String>,
    of_guardians: Vec<String>,
    helpers: Vec<&'static str>,
    /// The node at which the last chain picture ends, if that is the last conjunct.
    tail: Option<usize>,
}

impl Writer<'_> {
    fn clause(&mut self, clause: &Clause) {
        let named = Vec::from_iter(
            clause.nodes.iter().filter_map(|&node| self.names[node]).map(str::to_owned),
        );
        let unnamed = clause.nodes.iter().filter(|&&node| self.names[node].is_none());
        let partners = unnamed.flat_map(|&node| nodes(self.argument.links[node]));
        let rivals =
            Vec::from_iter(BTreeSet::from_iter(partners.filter_map(|node| self.names[node])));
        let tail = self.tail.take();
        if clause.slot.is_none() {
            let own = (!named.is_empty()).then(|| among("x", &named));
            let ways = Vec::from_iter(
                own.into_iter().chain(rivals.iter().map(|own| format!("linked(x, {own})"))),
            );
            self.conjuncts
                .extend(named.iter().filter(|own| *own != "z").map(|own| format!("{own} in o")));
            self.of_guardians.push(format!("forall x in o {{ {} }}", ways.join(" or ")));
            return self.pieces.push("{o}".to_owned());
        }
        let slot = format!("v{}", self.slots.len() + 1);
        let (piece, labels) = (format!("{slot}{{{}}}", named.join(" ")), named.join(", "));
        if let [left, right] = clause.nodes[..] {
            let goes_on =
                tail.is_some_and(|tail| self.links.remove(&(tail.min(left), tail.max(left))));
            match self.conjuncts.last_mut().filter(|_| goes_on) {
                Some(picture) => *picture = picture.replace(']', &format!(" - {piece}]")),
                None => self.conjuncts.push(format!("[{piece}]")),
            }
            self.tail = Some(right);
        } else if rivals.is_empty() {
            self.conjuncts.push(format!("has-only({slot}, {{{labels}}})"));
            self.helpers.push(HAS_ONLY);
        } else {
            self.conjuncts
                .push(format!("has-beside({slot}, {{{labels}}}, {{{}}})", rivals.join(", ")));
            self.helpers.push(HAS_BESIDE);
        }
        self.pieces.push(piece);
        self.slots.push(slot);
    }
}

pub fn word(stuck: &Stuck, core: &Core) -> Option<Wording> {
    let argument =
        &Argument::new(stuck, core, &|slot| stuck.candidates(slot).collect(), &|_, _| true)?;
    let (slots, pieces, conjuncts, of_guardians, helpers, tail) = Default::default();
    let (names, links) = (names(argument)?, argument.pairs().into_iter().collect());
    let mut writer =
        Writer { argument, names, links, slots, pieces, conjuncts, of_guardians, helpers, tail };
    argument.clauses.iter().for_each(|clause| writer.clause(clause));
    let Writer { names, links, slots, pieces, mut conjuncts, of_guardians, helpers, .. } = writer;

    let links =
        links.into_iter().filter_map(|(a, b)| names[a].zip(names[b]).filter(|(a, b)| a != b));
    let mut links =
        Vec::from_iter(links.map(|(a, b)| format!("linked({}, {})", a.min(b), a.max(b))));
    links.sort();
    links.extend(of_guardians);
    // As a target, z is looked for last, which the slots must allow.
    let has_z = |own: &String| own.split(|c: char| !c.is_alphabetic()).any(|word| word == "z");
    let is_target = !argument.asserts && !conjuncts.iter().any(has_z);
    let conditions = Vec::from_iter(links.extract_if(.., |own| is_target && has_z(own)));
    conjuncts.extend(links);
    if !is_target {
        conjuncts.insert(0, "open(z)".to_owned());
    } else if conjuncts.is_empty() {
        conjuncts.push("count(o) >= 1".to_owned());
    }
    let mut labels = BTreeSet::from_iter(names.iter().flatten().copied());
    labels.retain(|&own| own != "z" || !is_target);
    let labels = Vec::from_iter(labels);
    let header = [
        (core.crowd.is_some(), "o".to_owned(), LEMMA),
        (!slots.is_empty(), slots.join(", "), "Slot"),
        (!labels.is_empty(), labels.join(", "), "Label"),
    ];
    let header = Vec::from_iter(
        header.iter().filter(|own| own.0).map(|(_, names, sort)| format!("{names}: {sort}")),
    );
    let targets = Vec::from_iter(is_target.then(|| "z: Label".to_owned()));

    let crowd = core.crowd.as_ref();
    let lemma = match crowd {
        Some(crowd) => Some(lemma::item(stuck, crowd)?),
        None => None,
    };
    let shape = argument.shape(&|clause| clause.slot.is_some().into(), &|_, _| 0);
    Some(Wording {
        conclusion: core.conclusion,
        slots: slots.len() + crowd.map_or(0, |own| own.cells.len()),
        level: slots.len() + crowd.map_or(0, |own| own.numbers),
        clutter: CLUTTER + labels.len() + conjuncts.len(),
        shape: hash((shape, lemma.as_ref().map(|own| &own.body))),
        has_mirror: false,
        guardians: crowd.map(|own| own.guardians.clone()).unwrap_or_default(),
        helpers,
        rule: Item {
            doc: doc(argument.asserts, &slots, lemma.is_some()),
            shows: Some(pieces.join(" - ")),
            body: body(
                &header,
                &conjuncts,
                [&targets, &conditions],
                &action(argument.asserts, "z"),
            ),
        },
        lemma,
    })
}

fn doc(asserts: bool, slots: &[String], has_lemma: bool) -> String {
    let upshot = match (slots, has_lemma) {
        ([], _) => "none of the guardians could be true".to_owned(),
        ([only], false) => format!("{only} would have no candidate left"),
        (_, true) => {
            format!("each way to fill {} would rule out all the guardians", listed(slots, "and"))
        }
        ([most @ .., last], false) => format!(
            "each way to fill {} would leave {last} without a candidate",
            listed(most, "and")
        ),
    };
    format!("If z were {}, {upshot}.", if asserts { "false" } else { "true" })
}
