//! Writes a pattern out: as a rule, and in the words of its doc comment.

use super::pattern::{Holding, Pattern, Tie, Variable};
use super::{Item, action, among, body, listed};
use std::collections::BTreeSet;
use sudolog_language::board::Sort;

/// For one sort.
struct Words {
    sort: &'static str,
    noun: &'static str,
    set: &'static str,
    /// For the only variable, or for a member of the set.
    one: &'static str,
    /// For several, parted by spaces.
    several: &'static str,
    /// For a variable of a quantifier or of the target.
    any: &'static str,
}

fn words(sort: Sort) -> Words {
    let (sort, noun, set, one, several, any) = match sort {
        Sort::Number => ("Number", "number", "numbers", "n", "x y z w v p q", "m"),
        Sort::Row => ("Row", "row", "rows", "r", "r1 r2 r3 r4 r5 r6", "i"),
        Sort::Column => ("Column", "column", "columns", "c", "c1 c2 c3 c4 c5 c6", "j"),
        _ => ("Cell", "cell", "cells", "s", "a b c d e f g h i j k l", "t"),
    };
    Words { sort, noun, set, one, several, any }
}

impl Pattern {
    /// `None` if there are too many of one sort.
    fn names(&self) -> Option<Vec<String>> {
        let name = |variable: Variable| {
            let (sort, all) = (self.sorts[variable], 0..self.sorts.len());
            let Words { one, several, any, .. } = words(sort);
            let alike =
                Vec::from_iter(all.filter(|&own| self.sorts[own] == sort && !self.is_target(own)));
            match alike
                .iter()
                .filter(|&&own| self.set_of(own).is_none())
                .position(|&own| own == variable)
            {
                None if self.is_target(variable) => Some(any),
                Some(at) if alike.len() > 1 || sort == Sort::Cell => several.split(' ').nth(at),
                _ => Some(one),
            }
        };
        (0..self.sorts.len()).map(|variable| name(variable).map(str::to_owned)).collect()
    }

    /// With how many variables and ties it has.
    pub fn item(&self) -> Option<(Item, usize)> {
        let writer = Writer { pattern: self, names: self.names()? };
        // The members of a set all give the same words.
        let once = |mut all: Vec<(String, String)>| -> (Vec<String>, Vec<String>) {
            let mut seen = BTreeSet::new();
            all.retain(|own| seen.insert(own.0.clone()));
            all.into_iter().unzip()
        };
        let ties = |of_target: bool| {
            let mut own =
                Vec::from_iter(self.ties.iter().filter(|tie| self.is_target(tie.1) == of_target));
            own.sort_by_key(|tie| self.sorts[tie.0] != Sort::Cell);
            once(own.into_iter().filter_map(|&tie| writer.tie(tie)).collect())
        };
        let (holdings, facts) = once(self.holdings.iter().map(|own| writer.holding(own)).collect());
        let ((conjuncts, relations), (conditions, _)) = (ties(false), ties(true));
        let (header, variables) = writer.header();
        let targets = Vec::from_iter(self.action.iter().filter_map(|&own| writer.target(own)));
        let arguments = writer.each(&self.action).join(", ");
        let relations = (!relations.is_empty()).then(|| listed(&relations, "and"));
        let in_unit = self
            .sets
            .iter()
            .any(|set| writer.is_in_one_unit(set))
            .then(|| "they lie in one unit".to_owned());
        let premises = facts.into_iter().chain(in_unit).chain(relations);
        let item = Item {
            doc: format!(
                "Suppose that {}. Then {}.",
                Vec::from_iter(premises).join("; "),
                writer.upshot()
            ),
            shows: self.sets.is_empty().then(|| writer.shows()),
            body: body(
                &header,
                &[holdings, conjuncts.clone()].concat(),
                [&targets, &conditions],
                &action(self.asserts, &arguments),
            ),
        };
        Some((item, variables + conjuncts.len() + conditions.len()))
    }
}

struct Writer<'p> {
    pattern: &'p Pattern,
    names: Vec<String>,
}

/// Each method that gives a pair gives a formula, and the same in words.
impl Writer<'_> {
    fn words(&self, variable: Variable) -> Words {
        words(self.pattern.sorts[variable])
    }

    fn each(&self, variables: &[Variable]) -> Vec<String> {
        variables.iter().map(|&own| self.names[own].clone()).collect()
    }

    fn is_folded(&self, variable: Variable) -> bool {
        self.pattern.set_of(variable).is_some()
    }

    /// As in `n in numbers`.
    fn member(&self, variable: Variable) -> String {
        format!("{} in {}", self.names[variable], self.words(variable).set)
    }

    /// The set of a folded variable, as in "the 2 cells".
    fn counted(&self, variable: Variable) -> String {
        let size = self.pattern.set_of(variable).map_or(0, <[_]>::len);
        format!("the {size} {}", self.words(variable).set)
    }

    /// As in "a", or "each of the 2 cells".
    fn spoken(&self, variable: Variable) -> String {
        match self.is_folded(variable) {
            true => format!("each of {}", self.counted(variable)),
            false => self.names[variable].clone(),
        }
    }

    fn is_in_one_unit(&self, set: &[Variable]) -> bool {
        self.pattern.sorts[set[0]] == Sort::Cell
            && self.pattern.ties.contains(&Tie::new(set[0], set[1]))
    }

    /// With how many variables it declares.
    fn header(&self) -> (Vec<String>, usize) {
        let (pattern, mut binders, mut count) = (self.pattern, Vec::new(), 0);
        for sort in [Sort::Cell, Sort::Row, Sort::Column, Sort::Number] {
            let is_plain = |&own: &Variable| {
                pattern.sorts[own] == sort && !self.is_folded(own) && !pattern.is_target(own)
            };
            let (plain, words) =
                (Vec::from_iter((0..self.names.len()).filter(is_plain)), words(sort));
            binders.extend(
                (!plain.is_empty())
                    .then(|| format!("{}: {}", self.each(&plain).join(", "), words.sort)),
            );
            count += plain.len();
            for set in pattern.sets.iter().filter(|set| pattern.sorts[set[0]] == sort) {
                let within = if self.is_in_one_unit(set) { "u" } else { words.sort };
                binders.extend((within == "u").then(|| "u: Unit".to_owned()));
                binders.push(format!("{}: {} of {within}", words.set, set.len()));
                count += 1 + usize::from(within == "u");
            }
        }
        (binders, count)
    }

    fn target(&self, variable: Variable) -> Option<String> {
        match self.pattern.is_target(variable) {
            true => Some(format!("{}: {}", self.names[variable], self.words(variable).sort)),
            false => self.is_folded(variable).then(|| self.member(variable)),
        }
    }

    fn holding(&self, Holding { keys, along, values }: &Holding) -> (String, String) {
        let (Words { sort, set, any, .. }, is_set) =
            (self.words(values[0]), self.is_folded(values[0]));
        let (key, names) = (&self.names[keys[0]], self.each(values));
        let folded = keys.iter().filter(|&&own| self.is_folded(own));
        let mut binders = Vec::from_iter(folded.map(|&own| self.member(own)));
        let mut label = self.each(keys);
        label.insert(*along, any.to_owned());
        let candidate = format!("candidate({})", label.join(", "));
        let allowed = if is_set { format!("{any} in {set}") } else { among(any, &names) };
        let formula = match (sort, keys.len(), &names[..]) {
            ("Cell", _, [a, b]) => format!("conjugate({key}, {a}, {b})"),
            ("Number", 1, [x, y]) if !is_set => format!("bivalue({key}, {x}, {y})"),
            _ if self.pattern.is_exact => {
                binders.push(format!("{any}: {sort}"));
                format!("{candidate} <-> {allowed}")
            }
            _ => format!(
                "at-least 2 {any}: {sort} {{ {candidate} }} and forall {any}: {sort} {{ {candidate} -> {allowed} }}"
            ),
        };
        let (keys, values) = (
            Vec::from_iter(keys.iter().map(|&own| self.spoken(own))),
            match is_set {
                true => self.counted(values[0]),
                false => listed(&names, "and"),
            },
        );
        let fact = match (sort, &keys[..]) {
            ("Number", [cell]) => format!("{cell} has only {values}"),
            ("Number", [row, column]) => {
                format!("the cell in {row} and {column} has only {values}")
            }
            (_, [number, line]) => format!("in {line}, {number} fits only in {values}"),
            _ => format!("{} fits only in {values} in some unit", keys[0]),
        };
        (
            if binders.is_empty() {
                formula
            } else {
                format!("forall {} {{ {formula} }}", binders.join(", "))
            },
            fact,
        )
    }

    /// `None` if the header or a holding says it already.
    fn tie(&self, Tie(a, b): Tie) -> Option<(String, String)> {
        let (pattern, is_of_cells) = (self.pattern, self.pattern.sorts[a] == Sort::Cell);
        let is_pair = |own: &Holding| {
            own.keys.len() == 1
                && own.values.len() == 2
                && own.values.contains(&a)
                && own.values.contains(&b)
        };
        if pattern.holdings.iter().any(is_pair)
            || pattern.set_of(a).is_some_and(|set| set.contains(&b))
        {
            return None;
        }
        let (a, b) = if self.is_folded(a) || pattern.is_target(b) { (b, a) } else { (a, b) };
        let (first, second, set) = (&self.names[a], &self.names[b], self.words(b).set);
        let formula = match (is_of_cells, self.is_folded(b)) {
            (true, false) => format!("sees({first}, {second})"),
            (true, true) => format!("forall {} {{ sees({first}, {second}) }}", self.member(b)),
            (false, false) => format!("{first} != {second}"),
            (false, true) => format!("{first} not in {set}"),
        };
        Some((
            formula,
            format!(
                "{first} {} {}",
                if is_of_cells { "sees" } else { "differs from" },
                self.spoken(b)
            ),
        ))
    }

    fn upshot(&self) -> String {
        let pattern = self.pattern;
        let spoken = |&own: &Variable| {
            let Words { noun, set, .. } = self.words(own);
            let tied = pattern.ties.iter().filter(|tie| tie.1 == own).map(|tie| self.spoken(tie.0));
            match pattern.sorts[own] {
                _ if self.is_folded(own) => format!("any of those {set}"),
                _ if !pattern.is_target(own) => self.names[own].clone(),
                Sort::Cell => format!(
                    "a cell that sees {}",
                    listed(&Vec::from_iter(BTreeSet::from_iter(tied)), "and")
                ),
                _ => format!("any other {noun}"),
            }
        };
        let parts = Vec::from_iter(pattern.action.iter().map(spoken));
        format!(
            "{}{} {} {}",
            if parts.len() > 2 { "the cell in " } else { "" },
            parts[1..].join(" and "),
            if pattern.asserts { "is" } else { "cannot be" },
            parts[0]
        )
    }

    fn shows(&self) -> String {
        let link = |own: &Holding| {
            format!("{}{{{}}}", self.names[own.keys[0]], self.each(&own.values).join(" "))
        };
        Vec::from_iter(self.pattern.holdings.iter().map(link)).join(" - ")
    }
}
